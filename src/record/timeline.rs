//! Where a recording is at each time, and what its frames show beside the world.

use std::ops::Range;

use glam::{DVec2, IVec2};

use super::Millis;
use crate::{
    compositor::{Overlay, Preview},
    engine::Setup,
    render::{Framing, Look},
    session::Position,
    world::{Digest, Palette, Symmetry},
};

/// Everything but the world that a frame shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ViewState {
    pub overlay: Overlay,
    pub framing: Framing,
    pub grid: bool,
    /// This is `None` if a recording does not name a look.
    pub look: Option<Look>,
    /// This is `None` if the look has its own colors.
    pub palette: Option<Palette>,
}

impl ViewState {
    /// Returns the state with `by` added to each of its positions.
    pub fn shifted(self, by: IVec2) -> Self {
        Self { overlay: self.overlay.shifted(by), framing: self.framing.shifted(by), ..self }
    }
}

/// A line's place in time and in the history.
#[derive(Clone)]
pub struct TimelineEntry {
    pub time: Millis,
    /// The generations since the line before, as positions.
    pub advanced: Range<Position>,
    /// Whether the generations passed evenly over that time, and not in one step at its end.
    pub evenly: bool,
    /// The position after the line's own action.
    pub position: Position,
}

#[derive(Clone)]
pub struct Checkpoint {
    pub time: Millis,
    pub position: Position,
    pub line: usize,
    pub digest: Digest,
}

/// Values that each hold from a time on, after easing in for a while.
#[derive(Clone, Default)]
pub struct Track<T>(Vec<(Millis, Millis, T)>);

impl<T: Clone + Default> Track<T> {
    pub fn push(&mut self, time: Millis, easing: Millis, value: T) {
        self.0.push((time, easing, value));
    }

    /// The value before, the value now, and how far the change has got.
    fn change_at(&self, time: Millis) -> (T, T, f64) {
        let begun = &self.0[..self.0.partition_point(|key| key.0 <= time)];
        let value =
            |back: usize| begun.iter().nth_back(back).map(|key| key.2.clone()).unwrap_or_default();
        let easing = begun.last().filter(|&&(start, length, _)| start > 0 && time < start + length);
        (
            value(1),
            value(0),
            easing.map_or(1.0, |&(start, length, _)| (time - start) as f64 / length as f64),
        )
    }

    fn at(&self, time: Millis) -> T {
        self.change_at(time).1
    }

    fn changes(&self) -> impl Iterator<Item = Range<Millis>> {
        self.0.iter().map(|&(start, length, _)| start..start + length)
    }
}

/// The timeline's coordinates are on the plane, so they stay on their cells as a board grows.
#[derive(Clone, Default)]
pub struct Timeline {
    pub moments: Vec<TimelineEntry>,
    pub checkpoints: Vec<Checkpoint>,
    pub pointer: Track<Option<DVec2>>,
    pub camera: Track<Framing>,
    pub tool: Track<Preview>,
    pub guides: Track<Symmetry>,
    pub grid: Track<bool>,
    pub look: Track<Option<Look>>,
    pub palette: Track<Option<Palette>>,
}

impl Timeline {
    pub fn duration(&self) -> Millis {
        self.moments.last().map_or(0, |moment| moment.time)
    }

    pub fn position(&self, time: Millis) -> Position {
        let (past, future) =
            self.moments.split_at(self.moments.partition_point(|moment| moment.time <= time));
        let (since, position) = past.last().map_or((0, 0), |last| (last.time, last.position));
        let Some(next) = future.first().filter(|next| next.evenly) else { return position };
        let all = u128::from(next.advanced.end - next.advanced.start);
        match (all * u128::from(time - since) / u128::from(next.time - since)) as u64 {
            0 => position,
            passed => next.advanced.start + passed - 1,
        }
    }

    /// Returns the camera's view in the coordinates of this board.
    pub fn framing(&self, time: Millis, board: Setup) -> Framing {
        let (old, new, share) = self.camera.change_at(time);
        old.shifted(-board.offset).toward(new.shifted(-board.offset), share, board.size)
    }

    /// Returns the view state in the coordinates of this board.
    pub fn view_state(&self, time: Millis, board: Setup) -> ViewState {
        let (old_pointer, pointer, share) = self.pointer.change_at(time);
        let pointer = pointer.map(|new| old_pointer.map_or(new, |old| old.lerp(new, share)));
        let overlay =
            Overlay { pointer, preview: self.tool.at(time), symmetry: self.guides.at(time) };
        ViewState {
            overlay: overlay.shifted(-board.offset),
            framing: self.framing(time, board),
            grid: self.grid.at(time),
            look: self.look.at(time),
            palette: self.palette.at(time),
        }
    }

    /// Yields every look that the recording uses.
    pub fn looks(&self) -> impl Iterator<Item = Look> {
        self.look.0.iter().filter_map(|key| key.2)
    }

    /// Returns the periods, in order, in which the recording is paused and nothing happens to the world, the
    /// camera or the look. A moving pointer counts as idle too, unless it is aiming or dragging out a figure.
    pub fn idle(&self) -> Vec<Range<Millis>> {
        let before =
            [(0, 0)].into_iter().chain(self.moments.iter().map(|it| (it.time, it.position)));
        let world = before.zip(&self.moments).filter_map(|((since, position), moment)| {
            let start = if moment.evenly { since } else { moment.time };
            (moment.evenly || moment.position != position).then_some(start..moment.time)
        });
        let is_pulling = |change: &Range<Millis>| {
            matches!(self.tool.at(change.start), Preview::Figure(..) | Preview::Aim(..))
        };
        let mut busy: Vec<_> = (world.chain(self.camera.changes()).chain(self.look.changes()))
            .chain(self.palette.changes())
            .chain(self.pointer.changes().filter(is_pulling))
            .chain(std::iter::once(self.duration()..self.duration()))
            .collect();
        busy.sort_by_key(|stretch| stretch.start);
        let mut reached = 0;
        let gap = |stretch: Range<Millis>| {
            let gap = reached..stretch.start;
            reached = reached.max(stretch.end);
            Some(gap).filter(|gap| !gap.is_empty())
        };
        busy.into_iter().filter_map(gap).collect()
    }
}
