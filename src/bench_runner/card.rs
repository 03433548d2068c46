//! Draws a report as a picture to post. The layout is in units of which the card has 1200 by 675.

use egui::Align;
use glam::DVec2;
use vello_cpu::kurbo::{BezPath, Circle, Line, Point, Rect};

use super::{
    numbers::human,
    report::{BenchReport, EngineKind, Results, Score},
};
use crate::{
    compositor::{Canvas, Label},
    render::Image,
};

/// The width of a saved card, in pixels.
pub const CARD_WIDTH: u32 = 1600;

const SIZE: DVec2 = DVec2::new(1200.0, 675.0);
/// The panel of the engines' scores, that of the size sweep, and that of the bars.
const SCORES: Rect = Rect::new(32.0, 96.0, 592.0, 372.0);
const SWEEP: Rect = Rect::new(608.0, 96.0, 1168.0, 372.0);
const BARS: Rect = Rect::new(32.0, 388.0, 1168.0, 608.0);
const PADDING: f64 = 20.0;

const BACKGROUND: [u8; 3] = [0x0e, 0x0f, 0x14];
const PANEL: [u8; 3] = [0x1a, 0x1c, 0x24];
const GRID: [u8; 3] = [0x30, 0x33, 0x40];
const REFERENCE: [u8; 3] = [0x5c, 0x62, 0x76];
const BRIGHT: [u8; 3] = [0xf2, 0xf3, 0xf7];
const DIM: [u8; 3] = [0xa8, 0xad, 0xbd];
const GREEN: [u8; 3] = [0x5f, 0xdc, 0x8c];
const RED: [u8; 3] = [0xff, 0x5a, 0x5f];
const ORANGE: [u8; 3] = [0xff, 0xa9, 0x40];
const BLUE: [u8; 3] = [0x4d, 0xb8, 0xff];
const PURPLE: [u8; 3] = [0xb8, 0x84, 0xff];

const SMALL: Label = Label::new(14.0, DIM);

struct Bar {
    label: String,
    value: f64,
    /// A reference result has no engine's color.
    color: Option<[u8; 3]>,
}

impl BenchReport {
    /// Draws the card, this many pixels wide.
    pub fn card(&self, width: u32) -> Image {
        let mut canvas = Canvas::new(SIZE, f64::from(width) / SIZE.x, BACKGROUND);
        for panel in [SCORES, SWEEP, BARS] {
            canvas.fill(panel.to_rounded_rect(12.0), PANEL);
        }
        draw_logo(&mut canvas, Point::new(32.0, 26.0));
        canvas.write((94.0, 20.0), "Sporelife benchmark", Label::new(30.0, BRIGHT));
        canvas.write((95.0, 58.0), &self.describe_run(), SMALL.within(1070.0));

        let engines = self.engines();
        let pitch = SCORES.height() / engines.len() as f64;
        for (row, &(engine, results)) in engines.iter().enumerate() {
            self.draw_score(&mut canvas, SCORES.y0 + pitch * (row as f64 + 0.5), engine, results);
        }
        draw_sweep(&mut canvas, &engines);
        let (title, bars) = self.bars();
        draw_bars(&mut canvas, title, &bars);

        let verdict = Label::new(15.0, if self.is_verified() { GREEN } else { RED });
        canvas.write((34.0, 619.0), &self.describe_verification(), verdict);
        canvas.write((34.0, 641.0), &self.describe_score(), SMALL);
        canvas.finish()
    }

    /// Draws an engine's hardware and figures around the height `middle`.
    fn draw_score(&self, canvas: &mut Canvas, middle: f64, engine: EngineKind, results: &Results) {
        let (left, right) = (SCORES.x0 + PADDING, SCORES.x1 - PADDING);
        let (name, details) = self.describe_hardware(engine);
        let (color, width) = (color_of(engine), right - left);
        canvas.write((left, middle - 56.0), &name, Label::new(20.0, BRIGHT).within(width));
        canvas.write((left, middle - 31.0), &details, SMALL.within(width));

        let fastest =
            results.workloads.iter().map(|it| it.cell_updates_per_second).fold(0.0, f64::max);
        let figures = [
            (0.0, results.score, format!("score of the {engine} engine"), 44.0),
            (0.41, results.mean_cell_updates(), "cell updates/s, mean".into(), 28.0),
            (0.72, Some(fastest), "cell updates/s, best".into(), 28.0),
        ];
        for (share, figure, caption, size) in figures {
            let (x, text) = (left + share * width, figure.map_or("–".into(), human));
            canvas.write((x, middle + 35.0 - size), &text, Label::new(size, color));
            canvas.write((x, middle + 40.0), &caption, SMALL);
        }
    }

    /// Returns the ranking, or for a report without a score the rates of its workloads.
    fn bars(&self) -> (&'static str, Vec<Bar>) {
        let ranking = self.ranking();
        if ranking.is_empty() {
            let bars = self.engines().into_iter().flat_map(|(engine, results)| {
                results.workloads.iter().map(
                    move |Score { name, width, height, generations_per_second, .. }| Bar {
                        label: format!("{name}, {width}x{height}: {engine} engine"),
                        value: *generations_per_second,
                        color: Some(color_of(engine)),
                    },
                )
            });
            return ("Generations a second", bars.collect());
        }
        let bars = ranking.into_iter().map(|entry| Bar {
            color: (!entry.is_reference).then(|| color_of(entry.engine)),
            label: entry.label,
            value: entry.score,
        });
        ("Score, beside reference results", bars.collect())
    }
}

fn color_of(engine: EngineKind) -> [u8; 3] {
    if engine == EngineKind::Gpu { ORANGE } else { BLUE }
}

/// Draws the glider of the program's icon.
fn draw_logo(canvas: &mut Canvas, corner: Point) {
    for (x, y, color) in [(1, 0, RED), (2, 1, ORANGE), (2, 2, GREEN), (1, 2, BLUE), (0, 2, PURPLE)]
    {
        let cell = corner + (f64::from(x) * 17.0, f64::from(y) * 17.0);
        canvas.fill(Rect::from_origin_size(cell, (14.0, 14.0)).to_rounded_rect(3.5), color);
    }
}

/// Plots cell updates a second against the board's size. Both axes are logarithmic.
fn draw_sweep(canvas: &mut Canvas, engines: &[(EngineKind, &Results)]) {
    let title = "Cell updates a second by board size, for a young soup";
    canvas.write((SWEEP.x0 + PADDING, SWEEP.y0 + 13.0), title, Label::new(15.0, BRIGHT));
    let rows = || engines.iter().flat_map(|(_, results)| &results.sweep);
    if rows().next().is_none() {
        return canvas.write(
            SWEEP.center(),
            "The size sweep was not run.",
            SMALL.aligned(Align::Center),
        );
    }
    let range = |of: fn(&Score) -> f64| {
        rows().map(of).fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)))
    };
    let (smallest, largest) = range(|row| f64::from(row.width).log2());
    let (slowest, fastest) = range(|row| row.cell_updates_per_second.log10());
    let (bottom, top) = (slowest.floor(), fastest.floor() + 1.0);
    let plot = Rect::new(SWEEP.x0 + 84.0, SWEEP.y0 + 52.0, SWEEP.x1 - PADDING, SWEEP.y1 - 38.0);
    // The sizes leave room on the right for the engines' names.
    let x_of =
        |side: f64| plot.x0 + plot.width() * (side - smallest + 0.25) / (largest - smallest + 0.75);
    let y_of = |rate: f64| plot.y1 - plot.height() * (rate - bottom) / (top - bottom);

    for exponent in bottom as i32..=top as i32 {
        let y = y_of(exponent.into());
        canvas.stroke(Line::new((plot.x0, y), (plot.x1, y)), 1.0, GRID);
        canvas.write(
            (plot.x0 - 10.0, y - 8.0),
            &human(10f64.powi(exponent)),
            SMALL.aligned(Align::Max),
        );
    }
    for exponent in smallest as u32..=largest as u32 {
        let (at, side) = ((x_of(exponent.into()), plot.y1 + 9.0), 1u32 << exponent);
        canvas.write(at, &format!("{side}x{side}"), SMALL.aligned(Align::Center));
    }
    let mut last_name_at = None::<f64>;
    for &(engine, results) in engines {
        let point_of = |row: &Score| {
            Point::new(x_of(f64::from(row.width).log2()), y_of(row.cell_updates_per_second.log10()))
        };
        let points: Vec<_> = results.sweep.iter().map(point_of).collect();
        let ([first, ..], [.., last]) = (&points[..], &points[..]) else { continue };
        let mut line = BezPath::new();
        line.move_to(*first);
        for &point in &points {
            line.line_to(point);
            canvas.fill(Circle::new(point, 4.5), color_of(engine));
        }
        canvas.stroke(line, 2.5, color_of(engine));
        // Two lines that end close together must not have their names on top of each other.
        let crowded = last_name_at.replace(last.y).filter(|other| (last.y - other).abs() < 16.0);
        let y = crowded.map_or(last.y, |other| other + 16f64.copysign(last.y - other));
        canvas.write(
            (last.x + 11.0, y - 8.0),
            &engine.to_string(),
            Label::new(14.0, color_of(engine)),
        );
    }
}

fn draw_bars(canvas: &mut Canvas, title: &str, bars: &[Bar]) {
    let (left, top) = (BARS.x0 + PADDING, BARS.y0 + 40.0);
    canvas.write((left, BARS.y0 + 13.0), title, Label::new(15.0, BRIGHT));
    let pitch = ((BARS.y1 - 10.0 - top) / bars.len() as f64).min(32.0);
    let longest = bars.iter().map(|bar| bar.value).fold(0.0, f64::max);
    for (row, Bar { label, value, color }) in bars.iter().enumerate() {
        let middle = top + pitch * (row as f64 + 0.5);
        let text = Label::new(15f64.min(0.8 * pitch), color.unwrap_or(DIM));
        let (text_top, end) =
            (middle - 0.58 * text.size, SWEEP.x0 + (470.0 * value / longest).max(2.0));
        canvas.write((left, text_top), label, text.within(SCORES.x1 - left));
        let shape = Rect::new(SWEEP.x0, middle - 0.32 * pitch, end, middle + 0.32 * pitch);
        canvas.fill(shape.to_rounded_rect(3.0), color.unwrap_or(REFERENCE));
        canvas.write((end + 8.0, text_top), &human(*value), text);
    }
}
