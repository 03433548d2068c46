//! Finds the cells that the bucket fills, a run at a time.

use std::ops::Range;

use super::{Color, Pattern, Point, Span};

/// Returns the groups and the empty regions at some points of a board, as sorted spans of `color`. Those that have the
/// color already are left out.
///
/// A group's cells touch at sides or corners, as they do for a spore. An empty region's touch only at sides, so that a
/// diagonal line encloses it.
pub fn fill(board: &Pattern, wraps: bool, points: &[Point], color: Color) -> Vec<Span> {
    let runs = Runs::of(board);
    let (width, height) = (board.width() as i32, board.height() as i32);
    let mut is_filled = vec![false; runs.all.len()];
    let mut waiting: Vec<usize> =
        points.iter().flat_map(|point| runs.within(point.y, point.x..point.x + 1)).collect();
    waiting.retain(|&index| runs.all[index].color != color);
    while let Some(index) = waiting.pop() {
        if std::mem::replace(&mut is_filled[index], true) {
            continue;
        }
        let Span { y, start, end, color: own } = runs.all[index];
        let (y, start, end) = (y as i32, start as i32, end as i32);
        for dy in -1..=1 {
            let reach = i32::from(dy == 0 || own.is_alive());
            let row = if wraps { (y + dy).rem_euclid(height) } else { y + dy };
            let shifts: &[i32] = if wraps { &[-width, 0, width] } else { &[0] };
            for shift in shifts {
                let touching = runs.within(row, start - reach + shift..end + reach + shift);
                waiting.extend(touching.filter(|&it| runs.all[it].color == own && !is_filled[it]));
            }
        }
    }
    let filled = runs.all.iter().zip(is_filled).filter(|&(_, is_filled)| is_filled);
    filled.map(|(&run, _)| Span { color, ..run }).collect()
}

/// A whole board as runs of one color, the empty ones too.
struct Runs {
    all: Vec<Span>,
    rows: Vec<Range<usize>>,
}

impl Runs {
    fn of(board: &Pattern) -> Self {
        let (mut all, mut rows, mut living) =
            (Vec::new(), Vec::new(), board.own_spans().peekable());
        for y in 0..board.height() {
            let (first, mut x) = (all.len(), 0);
            let gap =
                |start, end| (start < end).then_some(Span { y, start, end, color: Color::Empty });
            while let Some(run) = living.next_if(|run| run.y == y) {
                all.extend(gap(x, run.start).into_iter().chain([run]));
                x = run.end;
            }
            all.extend(gap(x, board.width()));
            rows.push(first..all.len());
        }
        Self { all, rows }
    }

    /// Returns the indices of the runs that have a cell in these columns of a row. Either may be off the board.
    fn within(&self, y: i32, columns: Range<i32>) -> Range<usize> {
        let row = self.rows.get(y as usize).cloned().unwrap_or_default();
        let count =
            |is_before: &dyn Fn(&Span) -> bool| self.all[row.clone()].partition_point(is_before);
        let first = count(&|run| run.end as i32 <= columns.start);
        row.start + first..row.start + count(&|run| (run.start as i32) < columns.end)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{testing::*, world::*};

    fn filled(world: &World, point: Point, color: Color) -> World {
        let (board, mut world) = (world.region(at(0, 0), at(9999, 9999)), world.clone());
        world.write(fill(&board, world.edges == Edges::Wrap, &[point], color));
        world
    }

    #[test]
    fn a_diagonal_line_is_one_group_and_holds_an_empty_region() {
        let world = drawn("B3/S23", &["..2..", ".2.2.", "2...2", ".222."]);
        let fill = |point| picture(&filled(&world, point, Color::Green)).join(" ");
        assert_eq!(fill(at(2, 2)), "..2.. .252. 25552 .222.");
        assert_eq!(fill(at(2, 0)), "..5.. .5.5. 5...5 .555.");
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn filling_by_runs_equals_filling_cell_by_cell(world in any_world(), point in any_point(), color in any_color()) {
            let mut expected = world.clone();
            let own = world.cell(point).map(|cell| cell.color).filter(|&own| own != color);
            let mut waiting = Vec::from_iter(own.map(|_| point));
            while let Some(cell) = waiting.pop() {
                if expected.cell(cell).map(|it| it.color) == own {
                    expected.set_cell(cell, Cell::fresh(color));
                    let headings = Heading::ALL.into_iter().step_by(if own == Some(Color::Empty) { 2 } else { 1 });
                    waiting.extend(headings.filter_map(|heading| world.size().step(world.edges, cell, heading)));
                }
            }
            prop_assert_eq!(filled(&world, point, color), expected);
        }
    }
}
