//! A world as bit planes: the form in which engines compute it, and in which it travels and is kept.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::IVec2;

use super::{
    Cell, Color, Edges, Heading, Mover, Pattern, Point, Region, Rule, Size, Span, World,
    bits::{living, number_at, set_bits},
    bounds_of,
};

/// A *word* is this many cells of a row, the leftmost in the lowest bit.
pub const WORD_CELLS: u32 = 32;
pub const TIMER_BITS: u32 = 9;
/// The CPU engine lets timers run past their maximum for this many generations before it clamps them.
pub const CLAMP_PERIOD: u32 = 128;
const _: () = assert!(Cell::MAX_TIMER as u32 + CLAMP_PERIOD < 1 << TIMER_BITS);

/// A word of cells, as one number for each bit of their colors. Past a row's end they are empty.
pub type Planes = [u32; 4];
/// A word of timers as bit planes, each timer minus the clock, modulo 512. An empty cell's value means nothing,
/// and a living one's may have run past [`Cell::MAX_TIMER`].
pub type TimerPlanes = [u32; TIMER_BITS as usize];

pub fn row_words(size: Size) -> u32 {
    size.width().div_ceil(WORD_CELLS)
}

pub fn board_words(size: Size) -> u32 {
    row_words(size) * size.height()
}

/// A rectangle of words: its columns, and its rows.
pub type WordRange = [Range<u32>; 2];

/// The words that hold a rectangle of cells.
pub fn words_between(low: Point, high: Point) -> WordRange {
    [low.x as u32 / WORD_CELLS..high.x as u32 / WORD_CELLS + 1, low.y as u32..high.y as u32 + 1]
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackedWorld {
    pub size: Size,
    pub rule: Rule,
    pub edges: Edges,
    pub seed: u32,
    /// See [`Setup::offset`](crate::engine::Setup::offset).
    pub offset: IVec2,
    pub generation: u64,
    /// The clock rises with each generation in which timers run, so that a survivor's stored timer need not
    /// change.
    pub clock: u32,
    pub cells: Vec<Planes>,
    pub timers: Vec<TimerPlanes>,
    /// The movers, in no particular order.
    pub movers: Vec<PackedMover>,
}

impl PackedWorld {
    pub fn of(world: &World) -> Self {
        let (size, &World { rule, edges, seed, generation, .. }) = (world.size(), world);
        let colors: &[u8] = bytemuck::cast_slice(world.colors());
        let timer_planes = |timers: &[u16]| {
            let mut planes = TimerPlanes::default();
            if timers.iter().fold(0, |any, timer| any | timer) != 0 {
                planes[..8]
                    .copy_from_slice(&to_planes::<8>(timers.iter().map(|&timer| timer as u8)));
                [planes[8]] = to_planes(timers.iter().map(|&timer| (timer >> 8) as u8));
            }
            planes
        };
        Self {
            size,
            rule,
            edges,
            seed,
            offset: IVec2::ZERO,
            generation,
            clock: 0,
            cells: words(size, colors).map(|word| to_planes(word.iter().copied())).collect(),
            timers: words(size, world.timers()).map(timer_planes).collect(),
            movers: world.movers().iter().map(Into::into).collect(),
        }
    }

    pub fn unpacked(&self) -> World {
        let mut world = World::empty(self.size, self.rule, self.edges);
        (world.seed, world.generation) = (self.seed, self.generation);
        let (colors, timers) = world.board_mut();
        let plain = words_mut(self.size, colors).zip(words_mut(self.size, timers));
        for ((colors, timers), (&cells, offsets)) in plain.zip(self.cells.iter().zip(&self.timers))
        {
            for bit in set_bits(living(cells)) {
                Cell { color: colors[bit as usize], timer: timers[bit as usize] } =
                    cell_in(cells, offsets, self.clock, bit);
            }
        }
        world.set_movers(self.movers.iter().map(|&mover| mover.into()).collect());
        world
    }

    /// The smallest rectangle around the living cells.
    pub fn living_bounds(&self) -> Option<Region> {
        let rows = self.cells.chunks(row_words(self.size) as usize);
        bounds_of_rows(rows.map(|row| row.iter().map(|&word| living(word).into())), WORD_CELLS)
    }

    /// Returns the world on another board, with `shift` added to each cell's coordinates, and with no movers.
    /// Every living cell must land on that board.
    pub fn moved(&self, size: Size, shift: IVec2) -> Self {
        Self {
            size,
            offset: self.offset.wrapping_sub(shift),
            cells: moved_planes(&self.cells, self.size, size, shift),
            timers: moved_planes(&self.timers, self.size, size, shift),
            movers: Vec::new(),
            ..*self
        }
    }

    /// Whether the two have the same colors and timers in the same places on the plane, whatever their
    /// clocks and their boards.
    pub fn has_same_cells(&self, other: &Self) -> bool {
        if (self.size, self.offset) != (other.size, other.offset) {
            let shift = self.offset.wrapping_sub(other.offset);
            let bounds = self.living_bounds().map(|it| (it.0.shifted(shift), it.1.shifted(shift)));
            return bounds == other.living_bounds()
                && self.moved(other.size, shift).has_same_cells(other);
        }
        let same_timers = |(&cells, (ours, theirs))| {
            set_bits(living(cells)).all(|bit| {
                cell_in(cells, ours, self.clock, bit) == cell_in(cells, theirs, other.clock, bit)
            })
        };
        self.cells == other.cells
            && self.cells.iter().zip(self.timers.iter().zip(&other.timers)).all(same_timers)
    }

    /// Whether no cell or mover has a color above white.
    pub fn is_all_white(&self) -> bool {
        self.cells.iter().all(|&[_, twos, fours, eights]| twos | fours | eights == 0)
            && self.movers.iter().all(|&mover| Mover::from(mover).color == Color::White)
    }

    /// Whether every timer is stored as 0.
    pub fn has_blank_timers(&self) -> bool {
        self.clock == 0 && self.timers.iter().all(|planes| *planes == TimerPlanes::default())
    }
}

/// The smallest rectangle around the set bits of some rows of words, each of `word_cells` bits.
pub fn bounds_of_rows<Row>(rows: impl Iterator<Item = Row>, word_cells: u32) -> Option<Region>
where
    Row: DoubleEndedIterator<Item = u64> + ExactSizeIterator,
{
    bounds_of((0..).zip(rows).filter_map(|(y, row)| {
        let mut words = row.enumerate().filter(|&(_, word)| word != 0);
        let first = words.next()?;
        let last = words.next_back().unwrap_or(first);
        let cell = |x: usize, bit: u32| Point::new((x as u32 * word_cells + bit) as i32, y);
        Some((cell(first.0, first.1.trailing_zeros()), cell(last.0, last.1.ilog2())))
    }))
}

fn moved_planes<const N: usize>(
    words: &[[u32; N]],
    from: Size,
    to: Size,
    shift: IVec2,
) -> Vec<[u32; N]> {
    let mut moved = vec![[0; N]; board_words(to) as usize];
    let (skipped, bits) =
        ((-shift.x).div_euclid(WORD_CELLS as i32), (-shift.x).rem_euclid(WORD_CELLS as i32));
    let new_rows = moved.chunks_mut(row_words(to) as usize).skip(shift.y.max(0) as usize);
    let old_rows = words.chunks(row_words(from) as usize).skip((-shift.y).max(0) as usize);
    for (new, old) in new_rows.zip(old_rows) {
        let word = |x: i32| old.get(x as usize).unwrap_or(const { &[0; N] });
        for (x, planes) in (skipped..).zip(new) {
            let (low, high) = (word(x), word(x + 1));
            *planes = std::array::from_fn(|i| {
                ((u64::from(high[i]) << WORD_CELLS | u64::from(low[i])) >> bits) as u32
            });
        }
    }
    moved
}

fn words<T>(size: Size, values: &[T]) -> impl Iterator<Item = &[T]> {
    values.chunks(size.width() as usize).flat_map(|row| row.chunks(WORD_CELLS as usize))
}

fn words_mut<T>(size: Size, values: &mut [T]) -> impl Iterator<Item = &mut [T]> {
    values.chunks_mut(size.width() as usize).flat_map(|row| row.chunks_mut(WORD_CELLS as usize))
}

/// The low `N` bits of up to a word of values, as planes.
fn to_planes<const N: usize>(values: impl Iterator<Item = u8>) -> [u32; N] {
    let mut bytes = [0; WORD_CELLS as usize];
    bytes.iter_mut().zip(values).for_each(|(byte, value)| *byte = value);
    std::array::from_fn(|bit| {
        // The product gathers the lowest bit of each of eight bytes in its top byte.
        let gather = |eight: &[u8; 8]| {
            let lowest = u64::from_le_bytes(*eight) >> bit & 0x0101_0101_0101_0101;
            (lowest.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
        };
        bytes.as_chunks().0.iter().rfold(0, |plane, eight| plane << 8 | gather(eight))
    })
}

/// Whether rows of words, which span these columns of a board, have only colors that exist, and no cell
/// past the end of a row.
pub fn are_possible(words: &[Planes], columns: Range<u32>, size: Size) -> bool {
    let past_end = |x: u32| u32::MAX.checked_shl(size.width() - x * WORD_CELLS).unwrap_or(0);
    let (last, beyond) = (columns.len() - 1, past_end(columns.end - 1));
    let above_nine =
        words.iter().fold(0, |any, [_, twos, fours, eights]| any | eights & (twos | fours));
    above_nine == 0 && words.iter().skip(last).step_by(last + 1).all(|&it| living(it) & beyond == 0)
}

/// One cell of a word.
pub fn cell_in(cells: Planes, offsets: &TimerPlanes, clock: u32, bit: u32) -> Cell {
    cell_of(number_at(cells, bit), number_at(*offsets, bit), clock)
}

/// Makes a cell from its stored color and timer.
pub fn cell_of(color: u32, offset: u32, clock: u32) -> Cell {
    let color = Color::from_number(color as u8).unwrap_or_default();
    let timer = offset.wrapping_add(clock) % (1 << TIMER_BITS);
    Cell { color, timer: if color.is_alive() { Cell::MAX_TIMER.min(timer as u16) } else { 0 } }
}

/// The rectangle between two cells, from the words that it lies in.
pub fn pattern_in(words: &[Planes], low: Point, high: Point) -> Pattern {
    let (left, right) = (low.x as u32, high.x as u32);
    let rows = (0..).zip(words.chunks((right / WORD_CELLS - left / WORD_CELLS + 1) as usize));
    let spans = rows.flat_map(|(y, row)| {
        let words = (left - left % WORD_CELLS..).step_by(WORD_CELLS as usize).zip(row);
        words.flat_map(move |(first, &cells)| {
            set_bits(living(cells)).filter_map(move |bit| {
                let x = Some(first + bit).filter(|x| (left..=right).contains(x))? - left;
                Some(Span {
                    y,
                    start: x,
                    end: x + 1,
                    color: Color::from_number(number_at(cells, bit) as u8)?,
                })
            })
        })
    });
    Pattern::from_spans(right - left + 1, (high.y - low.y + 1) as u32, spans)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct PackedMover {
    /// See [`pack_place`].
    pub place: u32,
    /// Heading, color and age, from the lowest byte up.
    pub traits: u32,
    pub id: u32,
}

impl PackedMover {
    /// Whether a board of this size could have it.
    pub fn is_possible(self, size: Size) -> bool {
        let mover = Mover::from(self);
        let is_valid = mover.color.is_alive() && mover.age <= Mover::ARMED_AGE;
        is_valid && size.index(mover.at).is_some() && Self::from(&mover) == self
    }
}

pub fn pack_place(point: Point) -> u32 {
    point.x as u32 | (point.y as u32) << 16
}

pub fn unpack_place(place: u32) -> Point {
    Point::new((place & 0xffff) as i32, (place >> 16) as i32)
}

impl From<&Mover> for PackedMover {
    fn from(mover: &Mover) -> Self {
        let traits = u32::from_le_bytes([mover.heading as u8, mover.color as u8, mover.age, 0]);
        Self { place: pack_place(mover.at), traits, id: mover.id }
    }
}

impl From<PackedMover> for Mover {
    fn from(packed: PackedMover) -> Self {
        let [heading, color, age, _] = packed.traits.to_le_bytes();
        Self {
            at: unpack_place(packed.place),
            heading: Heading::N.turned(heading.into()),
            color: Color::from_number(color).unwrap_or_default(),
            age,
            id: packed.id,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_world, seeded};

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn packing_keeps_the_whole_world(world in any_world()) {
            let packed = PackedWorld::of(&world);
            prop_assert_eq!(packed.is_all_white(), world.is_all_white());
            prop_assert_eq!(packed.has_blank_timers(), !world.has_running_timers());
            prop_assert!(are_possible(&packed.cells, 0..row_words(world.size()), world.size()));
            prop_assert!(packed.movers.iter().all(|mover| mover.is_possible(world.size())));
            prop_assert_eq!(packed.living_bounds(), world.living_bounds());
            prop_assert_eq!(packed.unpacked(), world);
        }

        #[test]
        fn a_world_that_is_moved_and_moved_back_keeps_its_cells(world in any_world(), x in 0..70, y in 0..9) {
            let (packed, shift) = (PackedWorld::of(&world), IVec2::new(x, y));
            let moved = packed.moved(Size::clamped(220, 90), shift);
            let plain = moved.unpacked();
            for point in (0..world.size().cells()).map(|i| world.size().point(i)) {
                prop_assert_eq!(plain.cell(point.shifted(shift)), world.cell(point));
            }
            prop_assert_eq!(plain.population(), world.population());
            prop_assert!(moved.has_same_cells(&packed) && packed.has_same_cells(&moved));
            let elsewhere = PackedWorld { offset: moved.offset + 1, ..moved };
            prop_assert_eq!(elsewhere.has_same_cells(&packed), world.living_bounds().is_none());
        }
    }

    #[test]
    fn a_tenth_color_or_a_cell_past_the_end_of_a_row_is_impossible() {
        let with = |word| are_possible(&[[0; 4], [0; 4], [0; 4], word], 0..2, Size::clamped(40, 4));
        assert_eq!(
            [[1 << 7, 0, 0, 1 << 7], [1 << 8, 0, 0, 0], [0, 1, 0, 1]].map(with),
            [true, false, false]
        );
    }
}
