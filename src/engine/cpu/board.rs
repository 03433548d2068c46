//! The CPU engine's world, and its conversion from and to a [`PackedWorld`].

use super::{
    Tuning,
    fly::Landings,
    grid::{Grid, WORD_CELLS, Word},
    planes::{LINE_WORDS, Planes},
    stagnate::{Actors, Converted},
};
use crate::{
    engine::Setup,
    world::{
        Cell, Color, PackedWorld, Pattern, Point, Region, Span,
        bits::{living, number_at},
        packed::{self, PackedMover, row_words, unpack_place},
    },
};

/// The state of a band of rows, which is one core's unit of work.
#[derive(Clone, Default)]
pub struct Band {
    /// The movers that were recently over the band. They may be anywhere, but most are near its cache lines.
    pub movers: Vec<PackedMover>,
    /// How many of the movers are from before this generation.
    pub flying: usize,
    pub landings: Landings,
    /// The actors in the band's first and last row, which can affect other bands.
    pub border_actors: Vec<Actors>,
    pub converted: Converted,
}

#[derive(Clone)]
pub struct Board {
    pub setup: Setup,
    pub generation: u64,
    /// See [`PackedWorld::clock`].
    pub clock: u32,
    pub cells: Planes<4>,
    /// Where a generation puts its result.
    pub next: Planes<4>,
    pub timers: Planes<9>,
    /// The cells that movers have claimed. It is clear between generations.
    pub claimed: Planes<1>,
    pub bands: Vec<Band>,
    pub band_rows: usize,
    /// When one of these two is set it is certain to be true, and less needs to be computed.
    pub all_white: bool,
    pub timers_zero: bool,
}

impl Board {
    pub fn of(world: &PackedWorld, tuning: &Tuning) -> Self {
        let setup = Setup::of_packed(world);
        let Grid { height, row_words: words, .. } = Grid::of(&setup);
        let stride = words.div_ceil(LINE_WORDS);
        let band_rows = tuning.band_rows(stride, height);
        let mut bands = vec![Band::default(); height.div_ceil(band_rows)];
        assign_to_bands(&world.movers, &mut bands, band_rows);
        let across = row_words(world.size) as usize;
        Self {
            setup,
            generation: world.generation,
            clock: world.clock,
            cells: widen(&world.cells, across, stride),
            next: Planes::zeroed(stride, height),
            timers: widen(&world.timers, across, stride),
            claimed: Planes::zeroed(stride, height),
            bands,
            band_rows,
            all_white: world.is_all_white(),
            timers_zero: world.has_blank_timers(),
        }
    }

    pub fn packed(&self) -> PackedWorld {
        let Self { setup: Setup { size, rule, edges, seed, offset }, generation, clock, .. } =
            *self;
        let (cells, timers) = (self.narrowed(&self.cells), self.narrowed(&self.timers));
        let movers = self.movers().collect();
        PackedWorld { size, rule, edges, seed, offset, generation, clock, cells, timers, movers }
    }

    pub fn narrowed<const N: usize>(&self, planes: &Planes<N>) -> Vec<[u32; N]> {
        let size = self.setup.size;
        narrow(planes, Point::new(0, 0), size.point(size.cells() - 1))
    }

    pub fn movers(&self) -> impl Iterator<Item = PackedMover> {
        self.bands.iter().flat_map(|band| band.movers.iter().copied())
    }

    pub fn mover_count(&self) -> usize {
        self.bands.iter().map(|band| band.movers.len()).sum()
    }

    pub fn reassign_movers(&mut self) {
        let mut strays = Vec::new();
        for (band, top) in self.bands.iter_mut().zip((0..).step_by(self.band_rows)) {
            let rows = top..top + self.band_rows as i32;
            strays.extend(
                band.movers.extract_if(.., |mover| !rows.contains(&unpack_place(mover.place).y)),
            );
        }
        assign_to_bands(&strays, &mut self.bands, self.band_rows);
    }

    /// The spans are sorted, and do not overlap.
    pub fn write(&mut self, spans: &[Span], removes_movers: bool) {
        for span in spans {
            for (x, mask) in span.words(WORD_CELLS as u32) {
                let word = Word { x: x as usize, y: span.y as usize };
                self.cells.paint(word, span.color as u32, mask);
                self.timers.paint(word, self.clock.wrapping_neg(), mask);
            }
            self.all_white &= span.color <= Color::White;
        }
        if removes_movers {
            for band in &mut self.bands {
                band.movers.retain(|mover| !Span::any_covers(spans, unpack_place(mover.place)));
            }
        }
    }

    pub fn cell(&self, point: Point) -> Cell {
        let (word, bit) = Word::of(point);
        let [color, offset] =
            [number_at(self.cells.word(word), bit), number_at(self.timers.word(word), bit)];
        packed::cell_of(color, offset, self.clock)
    }

    pub fn living_bounds(&self) -> Option<Region> {
        let (cells, words) = (&self.cells, Grid::of(&self.setup).row_words);
        let rows =
            cells.range().map(|y| (0..words).map(move |x| living(cells.word(Word { x, y }))));
        packed::bounds_of_rows(rows, WORD_CELLS as u32)
    }

    pub fn region(&self, low: Point, high: Point) -> Pattern {
        packed::pattern_in(&narrow(&self.cells, low, high), low, high)
    }
}

fn assign_to_bands(movers: &[PackedMover], bands: &mut [Band], band_rows: usize) {
    for &mover in movers {
        bands[unpack_place(mover.place).y as usize / band_rows].movers.push(mover);
    }
}

/// Makes planes from packed words, `across` to a row. Each pair of 32-bit words becomes one 64-bit word.
fn widen<const N: usize>(words: &[[u32; N]], across: usize, stride: usize) -> Planes<N> {
    let mut planes = Planes::zeroed(stride, words.len() / across);
    for (y, words) in words.chunks(across).enumerate() {
        for (block, words) in planes.row_mut(y).iter_mut().zip(words.chunks(2 * LINE_WORDS)) {
            for (digit, line) in block.iter_mut().enumerate() {
                let halves: &mut [u32; 2 * LINE_WORDS] = bytemuck::must_cast_mut(line);
                halves.iter_mut().zip(words).for_each(|(half, word)| *half = word[digit]);
            }
        }
    }
    planes
}

/// The packed words that hold the rectangle between two cells.
fn narrow<const N: usize>(planes: &Planes<N>, low: Point, high: Point) -> Vec<[u32; N]> {
    let [columns, rows] = packed::words_between(low, high);
    let mut words = Vec::with_capacity(columns.len() * rows.len());
    for y in rows {
        words.extend(columns.clone().map(|x| {
            let pair = planes.word(Word { x: x as usize / 2, y: y as usize });
            pair.map(|plane| (plane >> (x % 2 * 32)) as u32)
        }));
    }
    words
}
