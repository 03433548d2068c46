//! The structs that the shaders share with the host. shaders/shared/types.wgsl and bindings.wgsl
//! describe the fields, and a test compares the offsets.

use bytemuck::{Pod, Zeroable};

use super::shaders::TILE_ROWS;
use crate::world::{Color, Heading, Mover, Point, Size};

pub const WORD_CELLS: u32 = 32;

/// 32 cells, as one word for each bit of their colors.
pub type Planes = [u32; 4];

/// The timers of 32 cells, each minus the clock, as one word for each bit.
pub type TimerPlanes = [u32; TIMER_BITS as usize];
pub const TIMER_BITS: u32 = 9;

pub fn row_words(size: Size) -> u32 {
    size.width().div_ceil(WORD_CELLS)
}

pub fn tiles(size: Size) -> u32 {
    row_words(size) * size.height().div_ceil(TILE_ROWS)
}

pub fn board_words(size: Size) -> u32 {
    row_words(size) * size.height()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct CountSet([u32; 12]);

impl CountSet {
    pub fn new(counts: impl Iterator<Item = u8>) -> Self {
        let mut terms = [0; 12];
        // A term is the parity of the members whose bits are all among its own.
        for count in counts.map(usize::from) {
            (0..10).filter(|term| term & count == count).for_each(|term| terms[term] ^= u32::MAX);
        }
        Self(terms)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub birth: CountSet,
    pub survival: CountSet,
    pub evolution: CountSet,
    pub evolution_first: u32,
    pub has_timers: u32,
    pub has_movers: u32,
    pub has_fights: u32,
    pub rate: u32,
    pub wraps: u32,
    pub width: u32,
    pub height: u32,
    pub row_words: u32,
    pub strip_shift: u32,
    pub life_strip_rows: u32,
    pub mover_limit: u32,
    pub seed: u32,
    pub stop_at: u32,
    pub patch_count: u32,
    pub probe: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Status {
    pub mover_draw: [u32; 4],
    pub generation: u32,
    pub movers: u32,
    pub mover_side: u32,
    pub limited_generations: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Control {
    pub status: Status,
    pub flying: u32,
    pub spawned: u32,
    pub queued: [u32; 2],
    pub flood_side: u32,
    pub held: u32,
    pub cells_ran: u32,
    pub clock: u32,
    pub next_clock: u32,
    pub population: [u32; 9],
    pub probed_color: u32,
    pub probed_timer: u32,
}

/// Only the shaders look inside these.
pub type StripNotes = [u32; 4];
pub type Tile = [u32; 6];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Patch {
    pub cells: Planes,
    pub word: u32,
    pub mask: u32,
    pub padding: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PackedMover {
    pub place: u32,
    pub traits: u32,
    pub id: u32,
}

pub fn pack_place(point: Point) -> u32 {
    point.x as u32 | (point.y as u32) << 16
}

pub fn unpack_color(number: u32) -> Color {
    Color::from_number(number as u8).unwrap_or_default()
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
            at: Point::new((packed.place & 0xffff) as i32, (packed.place >> 16) as i32),
            heading: Heading::N.turned(heading.into()),
            color: unpack_color(color.into()),
            age,
            id: packed.id,
        }
    }
}

/// Up to 32 values as bit planes.
pub fn to_planes<T: Copy + Into<u32>, const N: usize>(values: &[T]) -> [u32; N] {
    let mut planes = [0; N];
    for (i, &value) in values.iter().enumerate().filter(|&(_, &value)| value.into() != 0) {
        (0..).zip(&mut planes).for_each(|(bit, plane)| *plane |= (value.into() >> bit & 1) << i);
    }
    planes
}

/// The value of one cell in some bit planes.
pub fn value_at(planes: &[u32], bit: usize) -> u32 {
    planes.iter().rfold(0, |value, plane| value << 1 | plane >> bit & 1)
}

/// The positions of the living cells of a word.
pub fn living(planes: Planes) -> impl Iterator<Item = usize> {
    let mut left = planes.iter().fold(0, |any, plane| any | plane);
    std::iter::from_fn(move || {
        let bit = std::num::NonZero::new(left)?.trailing_zeros();
        left &= left - 1;
        Some(bit as usize)
    })
}
