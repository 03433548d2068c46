//! Counts over generations, as SVG.

use std::io::{self, Write};

use indicatif::HumanCount;
use plotters::{coord::Shift, prelude::*};

use crate::world::{Color as CellColor, Sample};

/// A picture with more charts than this would be unreadable.
pub const MAX_CHARTS: usize = 36;

/// The nine colors, and the spores.
const LINES: usize = 10;
const BACKGROUND: RGBColor = RGBColor(0x18, 0x19, 0x1e);
const FOREGROUND: RGBColor = RGBColor(0xc8, 0xc8, 0xc8);
const SPORES: RGBColor = RGBColor(0x88, 0x8c, 0x98);
/// Pixels above and below the charts.
const BANNER: u32 = 40;

/// Chooses the top of the vertical axis from each generation's highest count. A soup's first few generations
/// are far higher than all the rest, so they are cut off.
pub fn ceiling(peaks: impl DoubleEndedIterator<Item = (u64, f64)> + Clone) -> f64 {
    let generations = || peaks.clone().map(|(generation, _)| generation);
    let (first, last) = generations().next().zip(generations().next_back()).unwrap_or_default();
    let highest_from = |start| {
        peaks.clone().filter(|&(at, _)| at >= start).map(|(_, peak)| peak).fold(0.0, f64::max)
    };
    let (all, later) = (highest_from(first), highest_from(first + (last - first) / 12));
    let is_spike = all > 1.5 * later && later > all / 100.0;
    (if is_spike { 1.3 * later } else { 1.05 * all }).max(1.0)
}

/// The means of some runs, and their spread.
pub struct Chart {
    title: String,
    points: Vec<Point>,
    runs: u32,
    /// The generations of the points that are not joined to the one before.
    pub breaks: Vec<u64>,
}

#[derive(Default)]
struct Point {
    generation: u64,
    sums: [f64; LINES],
    squares: [f64; LINES],
}

impl Chart {
    pub fn new(title: String) -> Self {
        Self { title, points: Vec::new(), runs: 0, breaks: Vec::new() }
    }

    /// Every run must have been sampled at the same generations.
    pub fn add(&mut self, run: &[Sample]) {
        self.points.resize_with(run.len(), Point::default);
        for (point, sample) in self.points.iter_mut().zip(run) {
            point.generation = sample.generation;
            for (line, &count) in sample.population.iter().chain([&sample.movers]).enumerate() {
                point.sums[line] += count as f64;
                point.squares[line] += (count as f64).powi(2);
            }
        }
        self.runs += 1;
    }

    /// The mean and the standard deviation of a sample.
    fn spread(&self, point: &Point, line: usize) -> (f64, f64) {
        let runs = f64::from(self.runs);
        let mean = point.sums[line] / runs;
        let squares = (point.squares[line] - runs * mean * mean).max(0.0);
        (mean, (squares / (runs - 1.0).max(1.0)).sqrt())
    }

    fn peaks(&self) -> impl DoubleEndedIterator<Item = (u64, f64)> + Clone {
        self.points.iter().map(|point| {
            let tops = (0..LINES).map(|line| self.spread(point, line)).map(|(mean, by)| mean + by);
            (point.generation, tops.fold(0.0, f64::max))
        })
    }

    fn draw(&self, area: &Area<'_>, top: f64) -> Drawn {
        let ends = self.points.first().zip(self.points.last());
        let (first, last) =
            ends.map_or((0, 0), |(first, last)| (first.generation, last.generation));
        // The axis counts from the first generation, because a float cannot tell very large generations apart.
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, text(16))
            .margin(12)
            .margin_right(28)
            .x_label_area_size(40)
            .y_label_area_size(68)
            .build_cartesian_2d(0.0..(last - first).max(1) as f64, 0.0..top)?;
        let whole = |base: u64, value: f64| match value.fract() == 0.0 {
            true => HumanCount(base.saturating_add(value as u64)).to_string(),
            false => String::new(),
        };
        chart
            .configure_mesh()
            .x_labels(6)
            .y_labels(6)
            .max_light_lines(0)
            .bold_line_style(FOREGROUND.mix(0.1))
            .axis_style(FOREGROUND.mix(0.5))
            .label_style(text(12))
            .x_desc("generation")
            .x_label_formatter(&|&since| whole(first, since))
            .y_label_formatter(&|&count| whole(0, count))
            .draw()?;

        for line in (0..LINES).filter(|&line| self.points.iter().any(|it| it.sums[line] > 0.0)) {
            let (_, color) = key(line);
            let place = |point: &Point, deviations: f64| {
                let (mean, deviation) = self.spread(point, line);
                ((point.generation - first) as f64, (mean + deviations * deviation).clamp(0.0, top))
            };
            let is_cut_off = |point: &Point| self.spread(point, line).0 > top;
            let are_joined = |a: &Point, b: &Point| {
                !(self.breaks.contains(&b.generation) || is_cut_off(a) && is_cut_off(b))
            };
            for part in self.points.chunk_by(are_joined).filter(|part| !part.iter().all(is_cut_off))
            {
                if self.runs > 1 {
                    let below = part.iter().rev().map(|it| place(it, -1.0));
                    let band: Vec<_> = part.iter().map(|it| place(it, 1.0)).chain(below).collect();
                    chart.draw_series([Polygon::new(band, color.mix(0.18))])?;
                }
                let means = LineSeries::new(part.iter().map(|it| place(it, 0.0)), color.filled());
                chart.draw_series(means.point_size(if part.len() == 1 { 2 } else { 0 }))?;
            }
        }
        Ok(())
    }
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

fn text(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&FOREGROUND)
}

fn key(line: usize) -> (&'static str, RGBColor) {
    CellColor::LIVING.get(line).map_or(("spores", SPORES), |color| {
        let [red, green, blue] = color.srgb();
        (color.name(), RGBColor(red, green, blue))
    })
}

/// All the charts have one scale, so that they can be compared.
pub fn write_svg(heading: &str, charts: &[Chart], out: &mut dyn Write) -> io::Result<()> {
    let (columns, (width, height)) = match charts.len() {
        0 | 1 => (1, (900, 460)),
        2 | 4 => (2, (480, 320)),
        _ => (3, (440, 300)),
    };
    let rows = charts.len().div_ceil(columns).max(1);
    let top = charts.iter().map(|chart| ceiling(chart.peaks())).fold(1.0, f64::max);
    let peak = charts.iter().flat_map(Chart::peaks).map(|(_, peak)| peak).fold(0.0, f64::max);
    let heading = match peak > top {
        true => format!(
            "{heading} The first generations are cut off: they reach {}.",
            HumanCount(peak as u64)
        ),
        false => heading.into(),
    };

    let (mut svg, size) =
        (String::new(), (width * columns as u32, height * rows as u32 + 2 * BANNER));
    let mut draw = || -> Drawn {
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        area.fill(&BACKGROUND)?;
        area.draw(&Text::new(heading.as_str(), (16, 14), text(14)))?;
        for (x, (name, color)) in (80..).step_by(80).zip((0..LINES).map(key)) {
            let y = (size.1 - BANNER + 10) as i32;
            area.draw(&Rectangle::new([(x, y), (x + 10, y + 10)], color.filled()))?;
            area.draw(&Text::new(name, (x + 15, y), text(13)))?;
        }
        let areas = area.margin(BANNER, BANNER, 0, 0).split_evenly((rows, columns));
        charts.iter().zip(&areas).try_for_each(|(chart, area)| chart.draw(area, top))?;
        area.present()
    };
    draw().map_err(io::Error::other)?;
    out.write_all(svg.as_bytes())
}
