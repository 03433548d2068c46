//! One generation under a nine-color rule, in the order and the words of docs/rules.md.

use std::collections::{BTreeMap, HashSet};

use crate::world::{
    Cell, Color, Edges, Heading, Mover, Point, Rule, World,
    random::{Rng, Stream},
};

pub struct Step {
    pub world: World,
    pub spawns_dropped: bool,
    /// The numbers of the cells in struck groups, and of those that fighters converted.
    pub struck: Vec<usize>,
    pub fought: Vec<usize>,
}

pub fn step(old: &World) -> Step {
    let mut claims = Claims::default();
    let mut movers: Vec<Mover> =
        old.movers().iter().filter_map(|&mover| fly(old, mover, &mut claims)).collect();

    let mut spawns = Vec::new();
    let mut world = live(old, &claims, &mut spawns);
    let fought = act(old, &mut world, &mut spawns);

    let spawns_dropped = movers.len() + spawns.len() > old.size().mover_limit();
    if !spawns_dropped {
        movers.append(&mut spawns);
    }
    world.set_movers(movers);
    world.generation += 1;
    Step { world, spawns_dropped, struck: claims.struck.iter().map(|&(i, _)| i).collect(), fought }
}

#[derive(Default)]
struct Claims {
    /// The highest color that claims each cell, by the cell's index.
    highest: BTreeMap<usize, Color>,
    struck: HashSet<(usize, Color)>,
}

impl Claims {
    fn claim(&mut self, world: &World, at: Point, color: Color) {
        let highest = self.highest.entry(index(world, at)).or_default();
        *highest = color.max(*highest);
    }

    fn strike(&mut self, old: &World, at: Point, color: Color) {
        let group_color = color_at(old, at);
        let mut frontier = vec![at];
        while let Some(cell) = frontier.pop() {
            if self.struck.insert((index(old, cell), color)) {
                self.claim(old, cell, color);
                frontier.extend(neighbors(old, cell).filter(|&n| color_at(old, n) == group_color));
            }
        }
    }
}

/// Phase 1. Returns the mover if it is still in flight.
fn fly(old: &World, mover: Mover, claims: &mut Claims) -> Option<Mover> {
    let Mover { at: p, color, .. } = mover;
    let armed = mover.age == Mover::ARMED_AGE;
    let seen_from = |cell| armed.then(|| neighbors(old, cell)).into_iter().flatten();
    let other_color =
        |cell| seen_from(cell).find(|&n| ![Color::Empty, color].contains(&color_at(old, n)));
    let has_same_color = |cell| seen_from(cell).any(|n| color_at(old, n) == color);

    if color_at(old, p) == color {
        return None;
    }
    let (heading, q) = steer(old, mover);
    let (landing, struck) = if let Some(other_color) = other_color(p) {
        (p, Some(other_color))
    } else if has_same_color(p) || color_at(old, q).is_alive() || has_same_color(q) {
        (p, None)
    } else if let Some(other_color) = other_color(q) {
        (q, Some(other_color))
    } else {
        return Some(Mover { at: q, heading, age: (mover.age + 1).min(Mover::ARMED_AGE), ..mover });
    };
    claims.claim(old, landing, color);
    if let Some(other_color) = struck {
        claims.strike(old, other_color, color);
    }
    None
}

/// The mover's heading after its random turn and any bounce, and the next cell along it.
fn steer(old: &World, mover: Mover) -> (Heading, Point) {
    let mut heading = mover.heading.turned(old.rng().turn(mover.id));
    if old.edges != Edges::Wrap {
        let bounce =
            |at: i32, step: i32, side: u32| if (at + step) as u32 >= side { -step } else { step };
        let (dx, dy) = heading.offset();
        let dx = bounce(mover.at.x, dx, old.size().width());
        let dy = bounce(mover.at.y, dy, old.size().height());
        heading = Heading::from_offset(dx, dy).expect("a mirrored step is a step");
    }
    (heading, old.size().step(old.edges, mover.at, heading).expect("a bounce stays on the board"))
}

/// Phase 2. Returns the board `mid`.
fn live(old: &World, claims: &Claims, spawns: &mut Vec<Mover>) -> World {
    let rule = &old.rule;
    let mut mid = World::empty(old.size(), old.rule, old.edges);
    (mid.seed, mid.generation) = (old.seed, old.generation);
    for at in points(old) {
        let around = neighbor_colors(old, at);
        let i = index(old, at);
        let color = old.colors()[i];
        let cell = if color.is_alive() {
            match fate(rule, color, count(around, color)) {
                Fate::Dies => Cell::default(),
                Fate::Evolves if color == Color::Magenta && rule.movers => {
                    if !claims.highest.contains_key(&i) {
                        spawns.extend(spawn(old, old.rng(), at, Color::White));
                    }
                    Cell::default()
                }
                Fate::Evolves => Cell::fresh(color.evolved()),
                Fate::Survives if rule.rate.is_none() => Cell::fresh(color),
                Fate::Survives => Cell { color, timer: old.timers()[i] + 1 },
            }
        } else {
            Cell::fresh(birth(rule, around))
        };
        mid.set_cell(at, cell);
    }
    for (&i, &color) in &claims.highest {
        mid.set_cell(old.size().point(i), Cell::fresh(color));
    }
    mid
}

enum Fate {
    Dies,
    Evolves,
    Survives,
}

fn fate(rule: &Rule, color: Color, same_color: u8) -> Fate {
    let survives = rule.survival.contains(same_color);
    let evolution_wins = color == Color::Magenta || rule.evolution_first || !survives;
    if same_color >= rule.death {
        Fate::Dies
    } else if rule.evolution.contains(same_color) && evolution_wins {
        Fate::Evolves
    } else if survives {
        Fate::Survives
    } else {
        Fate::Dies
    }
}

/// The lowest color whose count is in B, or empty.
fn birth(rule: &Rule, around: [Color; 8]) -> Color {
    // Without birth on 0, only a color that is present can be born.
    let candidates: &[Color] = match rule.flashes() {
        true => &Color::LIVING,
        false if around == [Color::Empty; 8] => &[],
        false => &around,
    };
    let is_born = |&color: &Color| color.is_alive() && rule.birth.contains(count(around, color));
    candidates.iter().copied().filter(is_born).min().unwrap_or(Color::Empty)
}

/// Phase 3, in place on `mid`. Colors change only at the end, once everyone has acted.
/// Returns the cells that were converted.
fn act(old: &World, mid: &mut World, spawns: &mut Vec<Mover>) -> Vec<usize> {
    let Rule { rate: Some(rate), movers, fights, .. } = old.rule else { return Vec::new() };
    let stagnant: Vec<usize> =
        (0..old.size().cells()).filter(|&i| mid.timers()[i] >= rate).collect();
    let mut attacks = Vec::new();
    for i in stagnant {
        let (at, color) = (old.size().point(i), mid.colors()[i]);
        let may_spawn = movers && count(neighbor_colors(old, at), color) >= 3;
        if let Some(mover) = may_spawn.then(|| spawn(mid, old.rng(), at, color)).flatten() {
            spawns.push(mover);
        } else if fights && color != Color::White {
            attacks.extend(neighbors(mid, at).map(|neighbor| (neighbor, color)));
        } else {
            continue;
        }
        mid.set_cell(at, Cell::fresh(color));
    }
    let mut converted = Vec::new();
    for (at, color) in attacks {
        if (Color::White..color).contains(&color_at(mid, at)) {
            mid.set_cell(at, Cell::fresh(color));
            converted.push(index(mid, at));
        }
    }
    converted
}

fn spawn(board: &World, rng: Rng, from: Point, color: Color) -> Option<Mover> {
    let openings = Heading::ALL.into_iter().filter_map(|heading| {
        let at = board.size().step(board.edges, from, heading)?;
        (!color_at(board, at).is_alive()).then_some((heading, at))
    });
    let i = index(board, from) as u32;
    let pick = rng.draw(Stream::SpawnHeading, i).checked_rem(openings.clone().count() as u32)?;
    let (heading, at) = openings.clone().nth(pick as usize)?;
    Some(Mover { at, heading, color, age: 0, id: rng.draw(Stream::SpawnId, i) })
}

fn points(world: &World) -> impl Iterator<Item = Point> + use<> {
    let (width, height) = (world.size().width() as i32, world.size().height() as i32);
    (0..height).flat_map(move |y| (0..width).map(move |x| Point { x, y }))
}

fn index(world: &World, at: Point) -> usize {
    at.y as usize * world.size().width() as usize + at.x as usize
}

fn color_at(world: &World, at: Point) -> Color {
    world.colors()[index(world, at)]
}

/// Yields the neighbors in reading order.
fn neighbors(world: &World, at: Point) -> impl Iterator<Item = Point> {
    Heading::READING_ORDER.into_iter().filter_map(move |to| world.size().step(world.edges, at, to))
}

/// A neighbor beyond a wall is given as empty, which no color counts.
fn neighbor_colors(world: &World, at: Point) -> [Color; 8] {
    let mut colors = [Color::Empty; 8];
    for (color, heading) in colors.iter_mut().zip(Heading::ALL) {
        if let Some(neighbor) = world.size().step(world.edges, at, heading) {
            *color = color_at(world, neighbor);
        }
    }
    colors
}

fn count(around: [Color; 8], color: Color) -> u8 {
    around.iter().filter(|&&neighbor| neighbor == color).count() as u8
}
