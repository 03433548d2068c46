//! Phase 1: every mover flies, settles, strikes or disappears.

use super::{
    grid::{Grid, Word},
    planes::Planes,
};
use crate::world::{
    Heading, Mover, Point,
    bits::{all_if, number_at},
    packed::{PackedMover, pack_place, unpack_place},
    random::{Rng, Stream},
};

/// A cell, and the color that wants it.
#[derive(Clone, Copy)]
pub struct Claim {
    pub cell: Point,
    pub color: u32,
}

#[derive(Clone, Default)]
pub struct Landings {
    pub settled: Vec<Claim>,
    pub struck: Vec<Claim>,
}

/// Keeps the movers that are still in flight, and adds the claims of the others to `landings`.
pub fn fly(
    grid: &Grid,
    rng: Rng,
    old: &Planes<4>,
    movers: &mut Vec<PackedMover>,
    landings: &mut Landings,
) {
    movers.retain_mut(|mover| {
        let here = unpack_place(mover.place);
        let [heading, color, age, _] = mover.traits.to_le_bytes();
        let heading = steer(grid, here, heading, rng.draw(Stream::Turn, mover.id));
        let (dx, dy) = heading.offset();
        let ahead = Point::new(here.x + dx, here.y + dy);

        let area = Neighborhood::of(grid, old, [here, ahead], color.into());
        if area.same_color & area.bit(here) != 0 {
            return false;
        }
        let armed = all_if(age == Mover::ARMED_AGE) as u32;
        let (near, far) = (area.around(here) & armed, area.around(ahead) & armed);
        let stays = (area.living & (near | area.bit(ahead))) | (area.same_color & far) != 0;
        let other_colors = area.living & !area.same_color & if stays { near } else { far };
        if !stays && other_colors == 0 {
            let age = Mover::ARMED_AGE.min(age + 1);
            mover.place = pack_place(grid.wrapped(ahead));
            mover.traits = u32::from_le_bytes([heading as u8, color, age, 0]);
            return true;
        }

        let claim = |cell| Claim { cell: grid.wrapped(cell), color: color.into() };
        landings.settled.push(claim(if stays { here } else { ahead }));
        if other_colors != 0 {
            landings.struck.push(claim(area.cell(other_colors.trailing_zeros())));
        }
        false
    });
}

/// The heading after a random turn and any bounce off a wall.
fn steer(grid: &Grid, cell: Point, heading: u8, roll: u32) -> Heading {
    let turn = i32::from(roll % 20 < 3) * 2 - i32::from(roll % 20 < 6);
    let mut steered = i32::from(heading) + turn;
    let (dx, dy) = Heading::N.turned(steered).offset();
    let [at_side, at_end] = grid.is_off(Point::new(cell.x + dx, cell.y + dy));
    // Mirrors east and west, then north and south.
    if at_side && !grid.wraps {
        steered = -steered;
    }
    if at_end && !grid.wraps {
        steered = 4 - steered;
    }
    Heading::N.turned(steered)
}

/// The 4x4 cells that hold the neighbors of both ends of a step, as masks in reading order.
struct Neighborhood {
    /// The top-left cell. It may be off the board.
    corner: Point,
    living: u32,
    same_color: u32,
}

impl Neighborhood {
    fn of(grid: &Grid, board: &Planes<4>, [a, b]: [Point; 2], color: u32) -> Self {
        let mut area = Self {
            corner: Point::new(a.x.min(b.x) - 1, a.y.min(b.y) - 1),
            living: 0,
            same_color: 0,
        };
        let planes = area.read_interior(grid, board).unwrap_or_else(|| area.read(grid, board));
        let mut unlike = 0;
        for (digit, plane) in planes.into_iter().enumerate() {
            area.living |= plane;
            unlike |= plane ^ all_if(color >> digit & 1 != 0) as u32;
        }
        area.same_color = area.living & !unlike;
        area
    }

    /// Reads a neighborhood that lies wholly on the board.
    fn read_interior(&self, grid: &Grid, board: &Planes<4>) -> Option<[u32; 4]> {
        let (x, y) = (usize::try_from(self.corner.x).ok()?, usize::try_from(self.corner.y).ok()?);
        (x + 4 <= grid.width && y + 4 <= grid.height).then(|| {
            let (Word { x: column, .. }, bit) = Word::of(self.corner);
            let mut planes = [0; 4];
            for dy in 0..4 {
                let mut cells = board.word(Word { x: column, y: y + dy }).map(|plane| plane >> bit);
                if bit > 60 {
                    let beyond = board.word(Word { x: column + 1, y: y + dy });
                    (0..4).for_each(|digit| cells[digit] |= beyond[digit] << (64 - bit));
                }
                (0..4).for_each(|digit| planes[digit] |= (cells[digit] as u32 & 15) << (4 * dy));
            }
            planes
        })
    }

    #[cold]
    fn read(&self, grid: &Grid, board: &Planes<4>) -> [u32; 4] {
        let mut planes = [0; 4];
        for place in (0..16).filter(|&i| grid.wraps || grid.is_off(self.cell(i)) == [false; 2]) {
            let (word, bit) = Word::of(grid.wrapped(self.cell(place)));
            let color = number_at(board.word(word), bit);
            (0..4).for_each(|digit| planes[digit] |= (color >> digit & 1) << place);
        }
        planes
    }

    fn cell(&self, place: u32) -> Point {
        Point::new(self.corner.x + place as i32 % 4, self.corner.y + place as i32 / 4)
    }

    fn bit(&self, cell: Point) -> u32 {
        1 << (4 * (cell.y - self.corner.y) + cell.x - self.corner.x)
    }

    fn around(&self, cell: Point) -> u32 {
        0b0111_0101_0111 * (self.bit(cell) >> 5)
    }
}
