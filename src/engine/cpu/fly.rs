//! Phase 1: every mover flies, settles, strikes or disappears.
//!
//! A mover looks at the 4x4 cells that hold the neighbors of both ends of its step. They are read as masks of 16 bits,
//! in reading order.

use super::{
    band::{Band, Claim, Outbox, Seeds, Step},
    cells::{CellRow, word_at},
    grid::{Grid, WordPlace},
    plane::{TILE_SIDE, Word, row_bit},
    work,
};
use crate::world::{
    Heading, Mover, Point,
    bits::{all_if, living, number_at},
    packed::{PackedMover, pack_place, unpack_place},
    random::Stream,
};

impl Band<'_> {
    /// Flies the band's movers. Their claims, and those that leave their row of tiles, go to the outbox.
    #[inline(always)]
    pub fn fly(&mut self, outbox: &mut Outbox) {
        let step = *self.step;
        for (tile_row, row) in self.tile_rows().zip(&mut *self.rows) {
            let (movers, mut kept) = (&mut row.movers[..], 0);
            for i in 0..movers.len() {
                match fly(&step, movers[i], outbox) {
                    Some(mover) if tile_row_of(mover) == tile_row => {
                        (movers[kept], kept) = (mover, kept + 1)
                    }
                    Some(mover) => outbox.movers.push(mover),
                    None => {}
                }
            }
            outbox.work += work::MOVER * movers.len();
            row.work += work::MOVER * movers.len();
            row.movers.truncate(kept);
        }
    }

    /// Takes from the outbox the movers and the claims that are over this band.
    #[inline(always)]
    pub fn take_landings(&mut self, outbox: &mut Outbox) {
        outbox.movers.retain(|&mover| {
            self.row_mut(tile_row_of(mover)).map(|row| row.movers.push(mover)).is_none()
        });
        outbox.settled.retain(|&claim| {
            let (word, _) = WordPlace::of(claim.cell);
            let Some(row) = self.row_mut(word.tile_row()) else { return true };
            row.settled.push(claim);
            row.awake.insert(word.x);
            false
        });
    }
}

#[inline(always)]
pub fn tile_row_of(mover: PackedMover) -> usize {
    unpack_place(mover.place).y as usize / TILE_SIDE
}

/// A step along one heading, and where its ends lie in the 4x4 cells.
struct Course {
    step: (i32, i32),
    to_corner: (i32, i32),
    here: u32,
    ahead: u32,
}

static COURSES: [Course; 8] = {
    let mut courses = [const { Course { step: (0, 0), to_corner: (0, 0), here: 0, ahead: 0 } }; 8];
    let mut heading = 0;
    while heading < 8 {
        let step @ (dx, dy) = Heading::ALL[heading].offset();
        let (x, y) = (1 + (dx < 0) as i32, 1 + (dy < 0) as i32);
        courses[heading] = Course {
            step,
            to_corner: (-x, -y),
            here: 1 << (4 * y + x),
            ahead: 1 << (4 * (y + dy) + x + dx),
        };
        heading += 1;
    }
    courses
};

/// Returns the mover if it is still in flight.
#[inline(always)]
fn fly(
    Step { grid, old, rng, .. }: &Step,
    mover: PackedMover,
    outbox: &mut Outbox,
) -> Option<PackedMover> {
    let (here, [heading, color, age, _]) = (unpack_place(mover.place), mover.traits.to_le_bytes());
    let roll = rng.draw(Stream::Turn, mover.id) % 20;
    let mut heading =
        (usize::from(heading) + usize::from(roll < 3) * 2 + usize::from(roll < 6) * 7) % 8;
    let from_here = |(dx, dy): (i32, i32)| Point::new(here.x + dx, here.y + dy);

    let (mut corner, mut ahead) =
        (from_here(COURSES[heading].to_corner), from_here(COURSES[heading].step));
    let is_within = |place: i32, side: usize| {
        (place as usize % TILE_SIDE <= TILE_SIDE - 4) & (place as usize <= side - 4)
    };
    let digits = if is_within(corner.x, grid.width) & is_within(corner.y, grid.height) {
        read_within_tile(old, corner)
    } else {
        heading = bounced(grid, heading, ahead);
        (corner, ahead) =
            (from_here(COURSES[heading].to_corner), grid.wrapped(from_here(COURSES[heading].step)));
        read_across_tiles(grid, old, corner)
    };
    let traits = u32::from_le_bytes([heading as u8, color, Mover::ARMED_AGE.min(age + 1), 0]);
    let flown = PackedMover { place: pack_place(ahead), traits, ..mover };
    if digits == 0 {
        return Some(flown);
    }

    let any_digit =
        |digits: u64| (digits | digits >> 16 | digits >> 32 | digits >> 48) as u16 as u32;
    let color_digits =
        side_by_side([0, 1, 2, 3].map(|digit| all_if(color >> digit & 1 != 0)), 0, 0xffff);
    let (living, same_color) = (any_digit(digits), !any_digit(digits ^ color_digits));
    let (course, armed) = (&COURSES[heading], all_if(age == Mover::ARMED_AGE) as u32);
    let [near, far] =
        [course.here, course.ahead].map(|cell| (0b0111_0101_0111 * (cell >> 5)) & armed);
    let stays = (living & (near | course.ahead)) | (same_color & far) != 0;
    let other_colors = living & !same_color & if stays { near } else { far };
    if same_color & course.here != 0 {
        return None;
    } else if !stays && other_colors == 0 {
        return Some(flown);
    }

    let color = color.into();
    outbox.settled.push(Claim { cell: if stays { here } else { ahead }, color });
    if other_colors != 0 {
        let (word, bit) =
            WordPlace::of(grid.wrapped(cell_of(corner, other_colors.trailing_zeros())));
        let (rows, victim) = (row_bit(word.y), number_at(word_at(old, word), bit));
        outbox.strikes.push(Seeds {
            x: word.x,
            tile_row: word.tile_row(),
            rows,
            columns: 1 << bit,
            victim,
            color,
        });
    }
    None
}

/// The heading after any bounce off a wall, for a step that would lead to `ahead`.
#[inline(always)]
fn bounced(grid: &Grid, mut heading: usize, ahead: Point) -> usize {
    let [at_side, at_end] = grid.is_off(ahead);
    // Mirrors east and west, then north and south.
    if at_side && !grid.wraps {
        heading = 8 - heading;
    }
    if at_end && !grid.wraps {
        heading = 12 - heading;
    }
    heading % 8
}

#[inline(always)]
fn cell_of(corner: Point, place: u32) -> Point {
    Point::new(corner.x + place as i32 % 4, corner.y + place as i32 / 4)
}

/// Returns the four digits of the 4x4 cells' colors, side by side.
#[inline(always)]
fn read_within_tile(cells: &[CellRow], corner: Point) -> u64 {
    let (word, bit) = WordPlace::of(corner);
    let tile = &cells[word.tile_row()].tile(word.x).cells;
    let rows = [tile.row(word.y), tile.row(word.y + 1), tile.row(word.y + 2), tile.row(word.y + 3)];
    // Most movers are over empty cells.
    if living(rows.map(living)) >> bit & 15 == 0 {
        return 0;
    }
    (0..4).fold(0, |digits, dy| digits | side_by_side(rows[dy], bit, 15) << (4 * dy))
}

/// Does the same for any corner, which may be off the board. It reads as many columns at a time as lie in one tile.
#[inline(always)]
fn read_across_tiles(grid: &Grid, cells: &[CellRow], corner: Point) -> u64 {
    let (mut digits, mut column) = (0, 0);
    while column < 4 {
        let (WordPlace { x, .. }, bit) = WordPlace::of(grid.wrapped(cell_of(corner, column)));
        let count = (grid.last_bit(x) + 1 - bit).min(4 - column);
        for dy in 0..4 {
            let cell = cell_of(corner, 4 * dy + column);
            let mask = ((1 << count) - 1) & all_if(grid.wraps || grid.is_off(cell) == [false; 2]);
            let word = word_at(cells, WordPlace { x, y: grid.wrapped(cell).y as usize });
            digits |= side_by_side(word, bit, mask) << (4 * dy + column);
        }
        column += count;
    }
    digits
}

/// Puts the masked cells from `bit` on, of each of a word's digits, 16 bits apart.
#[inline(always)]
fn side_by_side(digits: [Word; 4], bit: u32, mask: Word) -> u64 {
    (0..4).fold(0, |all, digit| all | (digits[digit] >> bit & mask) << (16 * digit))
}
