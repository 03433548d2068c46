//! Small worlds that each show one part of the rules.

use super::{Color, Edges, Point, Shape, Shot, Size, Symmetry, World};

pub struct Lesson {
    pub title: &'static str,
    pub sentence: &'static str,
    /// By then the world has shown what the sentence says.
    pub generations: u64,
    rule: &'static str,
    draw: fn(&mut World),
}

impl Lesson {
    /// The size is that of the `conway` preset, so the next preset does not keep it.
    const BOARD: Size = Size::clamped(60, 40);
    /// The corners of the part of the board in which everything happens.
    pub const STAGE: (Point, Point) = (Point { x: 16, y: 11 }, Point { x: 43, y: 28 });

    pub const ALL: [Self; 5] = [
        Self {
            title: "Birth and survival",
            sentence: "Three neighbors of one color give birth to a cell, and two or three keep it alive.",
            generations: 48,
            rule: "B3/S23",
            draw: |world| {
                stamp(world, 19, 12, Color::White, &[".o.", "..o", "ooo"]);
                stamp(world, 37, 15, Color::White, &["ooo"]);
                stamp(world, 19, 24, Color::White, &[".oo.", "o..o", ".oo."]);
            },
        },
        Self {
            title: "Evolution",
            sentence: "A cell with four neighbors of its color takes the next color of the rainbow.",
            generations: 72,
            rule: "B3/S23/E4/D5",
            draw: |world| stamp(world, 28, 18, Color::White, &["ooo"; 3]),
        },
        Self {
            title: "Spores",
            sentence: "A cell that has long stood still sends out a spore, which wanders off.",
            generations: 39,
            rule: "B3/S23/E4/D5/R20/M",
            draw: |world| stamp(world, 29, 19, Color::Green, &["oo"; 2]),
        },
        Self {
            title: "Takeover",
            sentence: "A spore that meets another color gives its own to that whole group.",
            generations: 32,
            rule: "B/S012345678/R300/M",
            draw: |world| {
                let heart = [
                    ".ooo.ooo.",
                    "ooooooooo",
                    "ooooooooo",
                    "ooooooooo",
                    ".ooooooo.",
                    "..ooooo..",
                    "...ooo...",
                    "....o....",
                ];
                stamp(world, 33, 16, Color::White, &heart);
                let (from, to) = (Point::new(17, 21), Point::new(35, 19));
                let shot = Shot { from, to, color: Color::Magenta, count: 1, seed: 0 };
                world.set_movers(shot.movers(world.size(), Symmetry::None, world.rng()));
            },
        },
        Self {
            title: "Fights",
            sentence: "A cell that has long stood still converts the lower colors beside it.",
            generations: 60,
            rule: "B/S012345678/R3/F",
            draw: |world| {
                for (left, right, color) in [(21, 35, Color::Red), (36, 38, Color::Blue)] {
                    world.write(
                        Shape::Block(Point::new(left, 15), Point::new(right, 24))
                            .spans(world.size(), color),
                    );
                }
            },
        },
    ];

    pub fn world(&self) -> World {
        let rule = self.rule.parse().expect("a test plays every lesson");
        let mut world = World::empty(Self::BOARD, rule, Edges::Wall);
        (self.draw)(&mut world);
        world
    }
}

fn stamp(world: &mut World, left: i32, top: i32, color: Color, rows: &[&str]) {
    for (y, row) in (top..).zip(rows) {
        for (x, _) in (left..).zip(row.bytes()).filter(|&(_, mark)| mark == b'o') {
            world.set_cell(Point::new(x, y), super::Cell::fresh(color));
        }
    }
}
