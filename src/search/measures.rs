//! Measurements of a world over a window of generations. docs/exploring.md defines each one.

use crate::{
    engine::{EngineError, Simulation},
    world::{
        Color, PackedWorld, Sample,
        bits::{colored, living},
        packed::{Planes, WORD_CELLS, row_words},
    },
};

/// The number of generations in a window.
pub const WINDOW: u64 = 60;
/// Flashes come in bursts, so they are counted for longer.
const FLASH_WINDOW: u64 = 5 * WINDOW;
/// The side of a block of cells. With smaller blocks, fine noise would score as well as structure.
const BLOCK: u32 = 16;
/// A change of the whole board's mean luminance, or of its red, that counts as half a flash.
const SWING: f64 = 0.05;

/// Cells in each of the ten states.
type Histogram = [u32; 10];

#[derive(Clone, Copy, Debug, Default)]
pub struct Measures {
    /// Shares of the board: alive, under a spore, and changed by the last generation.
    pub living: f64,
    pub spores: f64,
    pub churn: f64,
    /// The rule is a Generations rule. Its dying cells change in every generation, so only white counts for churn.
    pub has_dying_cells: bool,
    /// Each color's share of the living cells.
    pub colors: [f64; 9],
    /// In bits: the entropy of the board's states, the part of it that lies between blocks, and the
    /// entropy of the living colors.
    pub entropy: f64,
    pub structure: f64,
    pub variety: f64,
    /// The cells that would have to change to give each block its earlier shares, for each living one.
    pub drift: f64,
    /// The half flashes in a window, averaged over a longer time.
    pub swings: f64,
}

impl Measures {
    /// Advances `generations`, which is at least one, and measures the last window of them.
    pub async fn take(simulation: &mut Simulation, generations: u64) -> Result<Self, EngineError> {
        simulation.advance(generations.saturating_sub(FLASH_WINDOW)).await?;
        simulation.set_sample_log(Some(1)).await?;
        simulation.advance(generations.min(FLASH_WINDOW).saturating_sub(WINDOW)).await?;
        let earlier = blocks(&simulation.packed().await?);
        simulation.advance(generations.min(WINDOW) - 1).await?;
        let before = simulation.packed().await?;
        simulation.advance(1).await?;
        let (log, world) = (simulation.take_samples(), simulation.packed().await?);
        simulation.set_sample_log(None).await?;

        let (cells, blocks) = (world.size.cells() as f64, blocks(&world));
        let whole: Histogram = std::array::from_fn(|state| blocks.iter().map(|it| it[state]).sum());
        let alive = cells - f64::from(whole[0]);
        let has_dying_cells = world.rule.states().is_some_and(|states| states > 2);
        let changed = |(&old, &new): (&Planes, &Planes)| {
            let white = |cells| colored(cells, Color::White as usize);
            let changed = match has_dying_cells {
                true => white(old) ^ white(new),
                false => living(std::array::from_fn(|i| old[i] ^ new[i])),
            };
            f64::from(changed.count_ones())
        };
        let moved = |(old, new): (&Histogram, &Histogram)| {
            f64::from(old.iter().zip(new).map(|(old, new)| old.saturating_sub(*new)).sum::<u32>())
        };
        let within = blocks.iter().map(unbiased_bits).sum::<f64>() / cells;
        Ok(Self {
            living: alive / cells,
            spores: world.movers.len() as f64 / cells,
            churn: before.cells.iter().zip(&world.cells).map(changed).sum::<f64>() / cells,
            has_dying_cells,
            colors: std::array::from_fn(|i| f64::from(whole[i + 1]) / alive.max(1.0)),
            entropy: bits(&whole) / cells,
            structure: (bits(&whole) / cells - within).max(0.0),
            variety: bits(&whole[1..]) / alive.max(1.0),
            drift: earlier.iter().zip(&blocks).map(moved).sum::<f64>() / alive.max(1.0),
            swings: swings(&log, cells) as f64 * WINDOW as f64
                / (log.len() as f64).max(WINDOW as f64),
        })
    }
}

/// The entropy of some counts, times their sum.
fn bits(counts: &[u32]) -> f64 {
    let total = f64::from(counts.iter().sum::<u32>());
    let present = counts.iter().filter(|&&count| count > 0).map(|&count| f64::from(count));
    present.map(|count| count * (total / count).log2()).sum()
}

/// A block is too small to show all its entropy, so noise would seem to have structure. This adds
/// Miller and Madow's correction.
fn unbiased_bits(block: &Histogram) -> f64 {
    let states = block.iter().filter(|&&count| count > 0).count() as f64;
    bits(block) + (states - 1.0) / (2.0 * std::f64::consts::LN_2)
}

fn blocks(world: &PackedWorld) -> Vec<Histogram> {
    let (size, across) = (world.size, world.size.width().div_ceil(BLOCK));
    let mut blocks = vec![Histogram::default(); (across * size.height().div_ceil(BLOCK)) as usize];
    for (y, words) in (0..).zip(world.cells.chunks(row_words(size) as usize)) {
        let row = &mut blocks[(y / BLOCK * across) as usize..][..across as usize];
        for (block, left) in row.iter_mut().zip((0..).step_by(BLOCK as usize)) {
            let cells = words[(left / WORD_CELLS) as usize];
            let within = ((1 << BLOCK.min(size.width() - left)) - 1) << (left % WORD_CELLS);
            block[0] += (within & !living(cells)).count_ones();
            for (color, count) in block.iter_mut().enumerate().skip(1) {
                *count += (within & colored(cells, color)).count_ones();
            }
        }
    }
    blocks
}

/// How often the board's mean luminance or its red turns around, whichever does so more.
fn swings(log: &[Sample], cells: f64) -> usize {
    let signals: [fn([f64; 3]) -> f64; 2] = [
        |[red, green, blue]| 0.2126 * red + 0.7152 * green + 0.0722 * blue,
        |[red, green, blue]| (red - green - blue).max(0.0),
    ];
    let count = |signal: fn([f64; 3]) -> f64| {
        let light = |color: Color| color.srgb().map(|level| (f64::from(level) / 255.0).powi(2));
        let weights = Color::LIVING.map(|color| signal(light(color)) / cells);
        let (mut low, mut high, mut rose, mut swings) = (f64::MAX, f64::MIN, None, 0);
        for sample in log {
            let counts = sample.population.iter().zip(weights);
            let value: f64 = counts.map(|(&count, weight)| count as f64 * weight).sum();
            (low, high) = (low.min(value), high.max(value));
            if value - low >= SWING || high - value >= SWING {
                let rises = value - low >= SWING;
                swings += usize::from(rose.replace(rises) != Some(rises));
                (low, high) = (value, value);
            }
        }
        swings
    };
    signals.into_iter().map(count).max().unwrap_or_default()
}
