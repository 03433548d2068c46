//! Phase 1: every mover flies, settles, strikes or disappears.

use super::{
    bits::{all_if, number_at},
    grid::{Grid, Word},
    planes::Planes,
};
use crate::world::{
    Heading, Mover, Point,
    packed::{PackedMover, pack_place, unpack_place},
    random::{Dice, Stream},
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
    dice: Dice,
    old: &Planes<4>,
    movers: &mut Vec<PackedMover>,
    landings: &mut Landings,
) {
    movers.retain_mut(|mover| {
        let here = unpack_place(mover.place);
        let [heading, color, age, _] = mover.traits.to_le_bytes();
        let heading = steer(grid, here, heading, dice.draw(Stream::Turn, mover.id));
        let (dx, dy) = heading.offset();
        let ahead = Point::new(here.x + dx, here.y + dy);

        let sight = Sight::of(grid, old, [here, ahead], color.into());
        if sight.kin & sight.bit(here) != 0 {
            return false;
        }
        let armed = all_if(age == Mover::ARMED_AGE) as u32;
        let (near, far) = (sight.around(here) & armed, sight.around(ahead) & armed);
        let stays = (sight.living & (near | sight.bit(ahead))) | (sight.kin & far) != 0;
        let foes = sight.living & !sight.kin & if stays { near } else { far };
        if !stays && foes == 0 {
            let age = Mover::ARMED_AGE.min(age + 1);
            mover.place = pack_place(grid.wrapped(ahead));
            mover.traits = u32::from_le_bytes([heading as u8, color, age, 0]);
            return true;
        }

        let claim = |cell| Claim { cell: grid.wrapped(cell), color: color.into() };
        landings.settled.push(claim(if stays { here } else { ahead }));
        if foes != 0 {
            landings.struck.push(claim(sight.cell(foes.trailing_zeros())));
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
struct Sight {
    /// The first of them. It may be off the board.
    corner: Point,
    living: u32,
    kin: u32,
}

impl Sight {
    fn of(grid: &Grid, board: &Planes<4>, [a, b]: [Point; 2], color: u32) -> Self {
        let mut sight =
            Self { corner: Point::new(a.x.min(b.x) - 1, a.y.min(b.y) - 1), living: 0, kin: 0 };
        let planes = sight.read_inland(grid, board).unwrap_or_else(|| sight.read(grid, board));
        let mut unlike = 0;
        for (digit, plane) in planes.into_iter().enumerate() {
            sight.living |= plane;
            unlike |= plane ^ all_if(color >> digit & 1 != 0) as u32;
        }
        sight.kin = sight.living & !unlike;
        sight
    }

    /// For a sight that lies wholly on the board.
    fn read_inland(&self, grid: &Grid, board: &Planes<4>) -> Option<[u32; 4]> {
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
