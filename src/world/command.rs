use std::sync::Arc;

use glam::IVec2;

use super::{
    Color, Edges, Pattern, Point, Rule, Shape, Shot, Size, Soup, Span, Symmetry, World,
    shape::brush_spans,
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
    /// Gives one color to the group or the empty region at a cell. On a torus it crosses the edges.
    Bucket {
        /// A cell of the group or the region.
        at: Point,
        /// Its new color, which may be empty.
        color: Color,
    },
    /// Adds armed movers, as far as the mover limit allows. Growing edges become walls.
    Shoot(Shot),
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
    /// Where two images meet, the higher color wins. A bucket or a shot is repeated at the images of its points.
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

    /// Returns the command without its mirrors, and those.
    pub(crate) fn unmirrored(&self) -> (&Self, Symmetry) {
        match self {
            Self::Mirrored { symmetry, edit } => (edit, *symmetry),
            _ => (self, Symmetry::None),
        }
    }

    /// The points of a stroke, if the command is one.
    pub(crate) fn path_mut(&mut self) -> Option<&mut Vec<Point>> {
        match self {
            Self::Paint { shape, .. } => shape.path_mut(),
            Self::Erase { path, .. } => Some(path),
            Self::Mirrored { edit, .. } => edit.path_mut(),
            _ => None,
        }
    }

    /// Adds `by` to each of its points.
    pub(crate) fn shift(&mut self, by: IVec2) {
        let shift = |point: &mut Point| *point = point.shifted(by);
        match self {
            Self::Paint { shape, .. } => shape.for_each_point(shift),
            Self::Erase { path, .. } => path.iter_mut().for_each(shift),
            Self::Paste { at, .. } | Self::Bucket { at, .. } => shift(at),
            Self::Shoot(Shot { from, to, .. }) => [from, to].into_iter().for_each(shift),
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
            Self::Erase { path, diameter } => brush_spans(path, *diameter, size, Color::Empty),
            Self::Paste { pattern, at } => pattern.spans(*at, size).collect(),
            Self::Mirrored { symmetry, edit } => symmetry.images(size, edit.spans(size)),
            _ => Vec::new(),
        }
    }

    /// An estimate of the steps that [`spans`](Self::spans) takes.
    pub(crate) fn work(&self, size: Size) -> usize {
        match self.unmirrored().0 {
            Self::Paint { shape: Shape::Scatter { within, .. }, .. } if within.bytes() == 0 => {
                size.cells()
            }
            // Each point of a path may cost as much as a board's height of rows.
            _ => self.bytes().saturating_mul(size.height() as usize),
        }
    }

    /// The memory that its points or its pattern take.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Paste { pattern, .. } => pattern.bytes(),
            Self::Paint { shape, .. } => shape.bytes(),
            Self::Erase { path, .. } => size_of_val(&path[..]),
            Self::Mirrored { edit, .. } => size_of::<Self>() + edit.bytes(),
            _ => 0,
        }
    }

    /// Whether the command replaces the world, so that no cell carries over.
    pub(crate) fn starts_over(&self) -> bool {
        matches!(self, Self::Clear | Self::Fill(_) | Self::Load(_))
    }
}
