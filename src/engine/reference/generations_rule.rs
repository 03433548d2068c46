//! One generation under a two-state or Generations rule, in the words of docs/rules.md.

use crate::world::{Cell, Color, GenerationsRule, Heading, World, generations::Block};

/// The next world has no timers and no movers.
pub fn step(old: &World, rule: GenerationsRule) -> World {
    let size = old.size();
    let mut new = World::empty(size, old.rule, old.edges);
    (new.seed, new.generation) = (old.seed, old.generation + 1);
    let [old_background, new_background] =
        [old.generation, new.generation].map(|generation| rule.has_white_background(generation));

    for (i, &color) in old.colors().iter().enumerate() {
        let at = size.point(i);
        let [nw, n, ne, w, e, sw, s, se] =
            Heading::READING_ORDER.map(|to| size.step(old.edges, at, to));
        let block = [nw, n, ne, w, Some(at), e, sw, s, se].into_iter().fold(0, |block, place| {
            let is_white =
                place.and_then(|it| old.cell(it)).is_some_and(|it| it.color == Color::White);
            block << 1 | Block::from(is_white != old_background)
        });
        let next = match color {
            Color::Empty | Color::White if rule.table().makes_white(block) != new_background => {
                Color::White
            }
            Color::Empty => Color::Empty,
            _ if color as u8 + 1 >= rule.states() => Color::Empty,
            _ => color.evolved(),
        };
        new.set_cell(at, Cell::fresh(next));
    }
    new
}
