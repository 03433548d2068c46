//! The timers of a row of tiles.
//!
//! A timer is stored less the clock, and only from the cell's first survival. So nothing is written for a cell that
//! goes on surviving, nor for one that blinks, and both can sleep.

use fearless_simd::{Level, dispatch, prelude::*};

use super::plane::{
    Planes, RowMask, TILE_SIDE, Vector, Word, nonzero_rows, row_bit, splat, splat_each, vectors,
};
use crate::world::{
    Cell,
    bits::{add, all_if, at_least, living, overlay, solid},
    packed::CLAMP_PERIOD,
};

const MAX_TIMER: u64 = Cell::MAX_TIMER as u64;

/// The values that are needed to read and write timers in one generation.
#[derive(Clone, Copy)]
pub struct TimerClock {
    /// See [`PackedWorld::clock`](crate::world::PackedWorld::clock). It has 64 bits here, because a tile may sleep
    /// for any length of time.
    pub now: u64,
    pub rate: u64,
    /// The timing wheels have as many slots as the rate, so a timer that is 0 at one slot reaches the rate when the
    /// clock comes back to it. These are the slots of now and of the generation before.
    pub slot: usize,
    pub previous_slot: usize,
    /// What is stored now for a timer of 0, of 1 and of the rate.
    at_zero: [Word; 9],
    at_one: [Word; 9],
    at_rate: [Word; 9],
}

impl TimerClock {
    pub fn new(now: u64, rate: u16) -> Self {
        let rate = u64::from(rate);
        let [slot, previous_slot] = [now, now + rate - 1].map(|clock| (clock % rate) as usize);
        let [at_zero, at_one, at_rate] = [0, 1, rate].map(|timer| offset_of(timer, now));
        Self { now, rate, slot, previous_slot, at_zero, at_one, at_rate }
    }
}

/// What is stored for a timer at a clock.
#[inline(always)]
fn offset_of(timer: u64, clock: u64) -> [Word; 9] {
    solid(timer.wrapping_sub(clock) as u32)
}

/// The timers of one tile.
#[derive(Clone)]
#[repr(C)]
pub struct Timers {
    /// The clock when an offset was last written, and when no timer was above its maximum.
    written_at: u64,
    clamped_at: u64,
    /// The planes [`RUNNING`] and [`STAGNANT`].
    flags: Planes<2>,
    /// The binary digits of each timer less the clock, modulo 512.
    offsets: Planes<9>,
}

/// The cells that have an offset. All others have timer 0, and if alive they blink or are awake.
const RUNNING: usize = 0;
/// The running cells whose timers have reached the rate.
const STAGNANT: usize = 1;

impl Timers {
    /// Makes timers that are all 0.
    #[cold]
    pub fn new(clock: u64) -> Box<Self> {
        Box::new(Self {
            written_at: clock,
            clamped_at: clock,
            flags: Planes::EMPTY,
            offsets: Planes::EMPTY,
        })
    }

    /// Makes timers from the offsets of some cells. They need a rate before they can run.
    pub fn of(cells: &Planes<4>, offsets: Planes<9>, clock: u64) -> Box<Self> {
        let mut timers = Self::new(clock);
        (timers.flags, timers.offsets) = (Planes::from_fn(|y| [living(cells.row(y)), 0]), offsets);
        dispatch!(Level::baseline(), simd => timers.clamp(simd, clock));
        timers
    }

    /// Returns the offsets of all the cells, with no timer above the maximum.
    pub fn offsets_at(&self, clock: u64) -> Planes<9> {
        let mut timers = self.clone();
        dispatch!(Level::baseline(), simd => timers.clamp(simd, clock));
        (0..TILE_SIDE).for_each(|y| {
            timers.offsets.overlay(y, offset_of(0, clock), !self.flags.row(y)[RUNNING])
        });
        timers.offsets
    }

    #[inline(always)]
    pub fn stagnant<S: Simd>(&self, simd: S, y: usize) -> Vector<S> {
        self.flags.load_plane(simd, STAGNANT, y)
    }

    #[inline(always)]
    pub fn stagnant_in_row(&self, y: usize) -> Word {
        self.flags.row(y)[STAGNANT]
    }

    #[inline(always)]
    pub fn prefetch(&self, rows: RowMask) {
        self.flags.prefetch(rows);
        self.offsets.prefetch(rows);
    }

    /// The cells from row y on whose timers are `value` or more at `clock`.
    #[inline(always)]
    fn reached<S: Simd>(&self, simd: S, y: usize, value: u64, clock: u64) -> Vector<S> {
        // By now the timers may have run past 512, but they had not when they were last written.
        let (none, then) = (splat(simd, 0), splat_each(simd, solid(self.written_at as u32)));
        let value = splat_each(simd, solid(value.saturating_sub(clock - self.written_at) as u32));
        at_least(&add(self.offsets.load(simd, y), &then, none), &value, !none)
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, y: usize, cells: Vector<S>, digits: &[Vector<S>; 9]) {
        for (plane, &digit) in digits.iter().enumerate() {
            self.offsets.store_plane(
                plane,
                y,
                overlay(self.offsets.load_plane(simd, plane, y), digit, cells),
            );
        }
    }

    #[inline(always)]
    fn clamp<S: Simd>(&mut self, simd: S, clock: u64) {
        let most = splat_each(simd, offset_of(MAX_TIMER, clock));
        for y in vectors::<S>(RowMask::MAX) {
            self.set(simd, y, self.reached(simd, y, MAX_TIMER, clock), &most);
        }
        (self.written_at, self.clamped_at) = (clock, clock);
    }

    /// Finds the stagnant cells under a new rate, and returns the rows with other running timers.
    #[inline(always)]
    fn apply_rate<S: Simd>(&mut self, simd: S, rate: u64, clock: u64) -> RowMask {
        let mut rows = 0;
        for y in vectors::<S>(RowMask::MAX) {
            let (running, reached) =
                (self.flags.load_plane(simd, RUNNING, y), self.reached(simd, y, rate, clock));
            self.flags.store_plane(STAGNANT, y, running & reached);
            rows |= nonzero_rows::<S>(running & !reached, y);
        }
        rows
    }

    /// Sets timers to 0 in a row that the next generation will compute.
    #[inline(always)]
    pub fn stop(&mut self, y: usize, cells: Word) {
        self.flags.paint(y, cells, 0);
    }

    /// Does the same for the rows from y on.
    #[inline(always)]
    pub fn stop_vector<S: Simd>(&mut self, simd: S, y: usize, cells: Vector<S>) {
        let [running, stagnant] = self.flags.load(simd, y);
        self.flags.store(y, [running & !cells, stagnant & !cells]);
    }

    /// Sets the timers of some stagnant cells to 0, and leaves them running. The tile must have just ticked.
    #[inline(always)]
    fn restart(&mut self, y: usize, cells: Word, clock: &TimerClock) {
        self.offsets.overlay(y, clock.at_zero, cells);
        self.flags.overlay(y, [self.flags.row(y)[RUNNING], 0], cells);
    }

    /// Marks as stagnant the cells of `candidates` that reach the rate if they survive this generation, and returns
    /// their rows.
    #[inline(always)]
    fn come_due<S: Simd>(&mut self, simd: S, candidates: RowMask, clock: &TimerClock) -> RowMask {
        let (at_rate, mut rows) = (splat_each(simd, clock.at_rate), 0);
        for y in vectors::<S>(candidates) {
            let [running, stagnant] = self.flags.load(simd, y);
            let mut unequal = stagnant;
            for (&offset, &digit) in self.offsets.load(simd, y).iter().zip(&at_rate) {
                unequal |= offset ^ digit;
            }
            self.flags.store_plane(STAGNANT, y, stagnant | (running & !unequal));
            rows |= nonzero_rows::<S>(running & !unequal, y);
        }
        rows
    }

    /// Does a generation for the computed `rows`, in which only the `survivors` keep their timers. Returns the rows
    /// in which a timer has started.
    #[inline(always)]
    fn tick<S: Simd>(
        &mut self,
        simd: S,
        (survivors, rows): (&Planes<1>, RowMask),
        clock: &TimerClock,
    ) -> RowMask {
        if clock.now - self.clamped_at >= u64::from(CLAMP_PERIOD) {
            self.clamp(simd, clock.now);
        }
        let (stagnant_at_once, at_one) =
            (splat(simd, all_if(clock.rate == 1)), splat_each(simd, clock.at_one));
        let mut started_rows = 0;
        for y in vectors::<S>(rows) {
            let ([survived], [running, stagnant]) =
                (survivors.load(simd, y), self.flags.load(simd, y));
            self.flags.store(y, [survived, survived & (stagnant | stagnant_at_once)]);
            self.set(simd, y, survived & !running, &at_one);
            started_rows |= nonzero_rows::<S>(survived & !running, y);
        }
        self.written_at = clock.now;
        started_rows
    }
}

#[derive(Clone, Default)]
pub struct TimerRow {
    /// This is empty while the board has no timers. A tile that has none has all its timers at 0.
    pub tiles: Vec<Option<Box<Timers>>>,
    /// A timing wheel. Each slot lists the tiles, and their rows, in which a timer was 0 at that slot.
    wheel: Vec<Vec<(usize, RowMask)>>,
}

impl TimerRow {
    pub fn tile(&self, x: usize) -> Option<&Timers> {
        self.tiles.get(x)?.as_deref()
    }

    #[inline(always)]
    pub fn tile_mut(&mut self, x: usize) -> Option<&mut Timers> {
        self.tiles.get_mut(x)?.as_deref_mut()
    }

    /// See [`Timers::stop`].
    #[inline(always)]
    pub fn stop(&mut self, x: usize, y: usize, cells: Word) {
        if let Some(timers) = self.tile_mut(x) {
            timers.stop(y, cells);
        }
    }

    /// See [`Timers::restart`].
    #[inline(always)]
    pub fn restart(&mut self, x: usize, y: usize, cells: Word, clock: &TimerClock) {
        if let Some(timers) = self.tile_mut(x) {
            timers.restart(y, cells, clock);
            self.schedule(clock.slot, x, row_bit(y));
        }
    }

    /// See [`Timers::tick`].
    #[inline(always)]
    pub fn tick<S: Simd>(
        &mut self,
        simd: S,
        x: usize,
        survivors: (&Planes<1>, RowMask),
        clock: &TimerClock,
    ) -> RowMask {
        let started = self.tiles[x]
            .get_or_insert_with(|| Timers::new(clock.now))
            .tick(simd, survivors, clock);
        self.schedule(clock.previous_slot, x, started);
        started
    }

    #[inline(always)]
    fn schedule(&mut self, slot: usize, x: usize, rows: RowMask) {
        match self.wheel[slot].last_mut() {
            Some((last, all)) if *last == x => *all |= rows,
            _ if rows != 0 => self.wheel[slot].push((x, rows)),
            _ => {}
        }
    }

    #[inline(always)]
    pub fn may_come_due(&self, clock: &TimerClock) -> bool {
        !self.wheel[clock.slot].is_empty()
    }

    /// Marks the cells that become stagnant if they survive this generation, and passes on their tiles and rows. Those
    /// rows must then be computed.
    #[inline(always)]
    pub fn come_due<S: Simd>(
        &mut self,
        simd: S,
        clock: &TimerClock,
        prefetches: bool,
        mut wake: impl FnMut(usize, RowMask),
    ) {
        let entries = &mut self.wheel[clock.slot];
        for (i, &(x, rows)) in entries.iter().enumerate() {
            if let Some(&(x, rows)) = entries.get(i + 1).filter(|_| prefetches)
                && let Some(timers) = &self.tiles[x]
            {
                timers.prefetch(rows);
            }
            if let Some(timers) = &mut self.tiles[x] {
                wake(x, timers.come_due(simd, rows, clock));
            }
        }
        entries.clear();
    }

    /// Prepares `columns` tiles for a new rate. Until the wheel has turned once, a timer may come due at any slot.
    pub fn apply_rate(&mut self, columns: usize, rate: u64, clock: u64) {
        self.tiles.resize(columns, None);
        let tiles =
            self.tiles.iter_mut().enumerate().filter_map(|(x, timers)| Some((x, timers.as_mut()?)));
        let entries = tiles.map(|(x, timers)| {
            (x, dispatch!(Level::baseline(), simd => timers.apply_rate(simd, rate, clock)))
        });
        self.wheel = vec![entries.filter(|&(_, rows)| rows != 0).collect(); rate as usize];
    }
}
