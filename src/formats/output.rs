use std::{
    io::{self, Write},
    path::Path,
};

use super::{plaintext, png_file, rle, spore};
use crate::world::{Edges, Palette, Rule, World};

/// A format that a world can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// A `.spore` save, which holds the whole world.
    Spore,
    /// RLE, which holds the colors, the rule, the board and the generation.
    Rle,
    /// A `.cells` file, which holds only which cells live.
    Cells,
    /// A picture of the board and its movers, which also holds the whole world.
    Png {
        /// Pixels along a cell's side.
        scale: u32,
    },
}

impl Output {
    /// The format that a file name's extension asks for. A picture has one pixel a cell.
    pub fn for_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "spore" => Some(Self::Spore),
            "rle" => Some(Self::Rle),
            "cells" => Some(Self::Cells),
            "png" => Some(Self::Png { scale: 1 }),
            _ => None,
        }
    }

    /// Writes the world.
    pub fn write(self, world: &World, out: &mut impl Write) -> io::Result<()> {
        self.write_in(Palette::CLASSIC, world, out)
    }

    /// Writes the world, and any picture of it in these colors.
    pub fn write_in(self, palette: Palette, world: &World, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Spore => spore::write(world, out, flate2::Compression::default()),
            Self::Rle => rle::write_world(world, out),
            Self::Cells => plaintext::write_cells(world, out),
            Self::Png { scale } => png_file::write_png(world, scale, palette, out),
        }
    }

    /// Describes in a sentence what this format would lose of the world, if anything.
    pub fn losses(self, world: &World) -> Option<String> {
        let (timers, movers) = (world.has_running_timers(), !world.movers().is_empty());
        let seed = world.seed != 0 && (world.rule.movers || movers);
        let has_no_state =
            |states: u8| world.population().iter().skip(usize::from(states) - 1).any(|&it| it > 0);
        // The next generation would remove any timers and movers too, so only this is worth saying.
        if self == Self::Rle && world.rule.states().is_some_and(has_no_state) {
            return Some(
                "Golly refuses colors beyond the rule's states, which the next generation removes"
                    .into(),
            );
        }
        let (name, dropped) = match self {
            Self::Spore | Self::Png { .. } => return None,
            Self::Rle => ("RLE", vec![(timers, "timers"), (movers, "spores"), (seed, "the seed")]),

            Self::Cells => (
                ".cells",
                vec![
                    (!world.is_all_white(), "colors"),
                    (timers, "timers"),
                    (movers, "spores"),
                    (world.rule != Rule::CONWAY, "the rule"),
                    (world.generation != 0, "the generation"),
                    (world.edges != Edges::Grow, "the board's size and edges"),
                ],
            ),
        };
        let dropped: Vec<_> =
            dropped.into_iter().filter_map(|(has, what)| has.then_some(what)).collect();
        (!dropped.is_empty())
            .then(|| format!("{name} drops {}; a .spore file keeps everything", dropped.join(", ")))
    }
}
