use std::sync::Arc;

use glam::IVec2;

use super::{
    Color, Edges, Pattern, Point, Rule, Shape, Size, Soup, Span, Symmetry, World,
    shape::eraser_spans,
};

/// A change to a world. Tools, undo, recordings and tests all use commands, and
/// [`Engine::apply`](crate::engine::Engine::apply) is the one function that carries them out.
///
/// A command holds resolved values, so it means the same whenever it is replayed. Edited cells get timer 0, and
/// edits are clipped at the board's edges, on a torus too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Computes this many generations.
    Advance(u64),
    /// Gives a shape's cells one color, which may be empty. Movers stay.
    Paint {
        /// The cells.
        shape: Shape,
        /// Their new color.
        color: Color,
    },
    /// Removes the cells and movers under a disc that is dragged along a path.
    Erase {
        /// The disc's centers, joined by lines.
        path: Vec<Point>,
        /// The disc's width in cells.
        diameter: u8,
    },
    /// Writes a pattern's living cells and leaves the rest.
    Paste {
        /// The cells.
        pattern: Arc<Pattern>,
        /// Where its top-left corner goes.
        at: Point,
    },
    /// Changes the rule, and leaves cells, timers and movers. Growing edges become walls if the rule
    /// forbids them.
    SetRule(Rule),
    /// Changes the edges, and leaves cells and timers. Growing edges remove the movers, and are refused
    /// under a rule that forbids them.
    SetEdges(Edges),
    /// Changes the board's size, keeping its top-left corner.
    Resize(Size),
    /// Starts again from a soup, with its seed, at generation 0.
    Fill(Soup),
    /// Starts again from an empty board at generation 0.
    Clear,
    /// Replaces the whole world.
    Load(Arc<World>),
    /// Paints, erases or pastes, with the mirror images of the cells that this covers on the board.
    /// Where two images meet, the higher color wins.
    Mirrored {
        /// The mirrors to apply.
        symmetry: Symmetry,
        /// A command that draws no cells does nothing here.
        edit: Box<Command>,
    },
}

impl Command {
    pub(crate) fn mirrored(self, symmetry: Symmetry) -> Self {
        match symmetry {
            Symmetry::None => self,
            _ => Self::Mirrored { symmetry, edit: self.into() },
        }
    }

    /// Adds `by` to each of its points.
    pub(crate) fn shift(&mut self, by: IVec2) {
        let shift = |point: &mut Point| *point = point.shifted(by);
        match self {
            Self::Paint { shape: Shape::Path(path), .. } | Self::Erase { path, .. } => {
                path.iter_mut().for_each(shift)
            }
            Self::Paint {
                shape: Shape::Rectangle(a, b) | Shape::Oval(a, b) | Shape::Block(a, b),
                ..
            } => [a, b].into_iter().for_each(shift),
            Self::Paste { at, .. } => shift(at),
            Self::Mirrored { edit, .. } => edit.shift(by),
            _ => {}
        }
    }

    pub(crate) fn removes_movers(&self) -> bool {
        match self {
            Self::Mirrored { edit, .. } => edit.removes_movers(),
            _ => matches!(self, Self::Erase { .. }),
        }
    }

    /// The cells that it draws on a board of this size, as sorted spans that do not overlap.
    pub(crate) fn spans(&self, size: Size) -> Vec<Span> {
        match self {
            Self::Paint { shape, color } => shape.spans(size, *color),
            Self::Erase { path, diameter } => eraser_spans(path, *diameter, size),
            Self::Paste { pattern, at } => pattern.spans(*at, size).collect(),
            Self::Mirrored { symmetry, edit } => symmetry.images(size, edit.spans(size)),
            _ => Vec::new(),
        }
    }

    /// The memory that its points or its pattern take.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Paste { pattern, .. } => pattern.bytes(),
            Self::Paint { shape: Shape::Path(path), .. } | Self::Erase { path, .. } => {
                size_of_val(&path[..])
            }
            Self::Mirrored { edit, .. } => size_of::<Self>() + edit.bytes(),
            _ => 0,
        }
    }

    /// Whether the command replaces the world, so that no cell carries over.
    pub(crate) fn starts_over(&self) -> bool {
        matches!(self, Self::Clear | Self::Fill(_) | Self::Load(_))
    }
}
