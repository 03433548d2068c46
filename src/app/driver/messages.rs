//! What the interface and the driver say to each other.

use std::{path::PathBuf, sync::Arc};

use crate::{
    engine::{Census, Gpu, Setup, Status, gpu::BoardHandle},
    formats::{Document, FormatError, NamedPattern, Opened, Output, Overrides},
    record::{Millis, Recording, Shot, Speed},
    session::Gesture,
    world::{Color, Command, Pattern, Point, Preset, Size, World},
};

/// What the window runs on.
#[derive(Clone, Default)]
pub struct Hardware {
    /// Without one there is no board to draw.
    pub gpu: Option<Gpu>,
    /// Whether it also computes. Otherwise the CPU engine does.
    pub computes: bool,
    /// Why it is not the best that the machine has.
    pub excuse: Option<String>,
}

impl Hardware {
    pub fn engine_gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref().filter(|_| self.computes)
    }
}

/// A file, read and ready.
pub enum Opening {
    World(Opened),
    Recording(Box<Recording>),
    Library(Vec<NamedPattern>),
}

impl Opening {
    pub fn of(document: Document) -> Result<Self, FormatError> {
        Ok(match document {
            Document::World(opened) => Self::World(opened),
            Document::Library(patterns) => Self::Library(patterns),
            Document::Recording(text) => Self::Recording(Recording::parse(&text)?.into()),
        })
    }
}

/// A rectangle of cells, by its top-left and bottom-right corners.
pub type Region = (Point, Point);

/// A change to the live world. Those that depend on what the cells are now become commands in the
/// driver, which alone knows.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Command(Command, Gesture),
    /// The first cell of a gesture flips between empty and this color, and the rest follow it.
    Toggle(Vec<Point>, Color, Gesture),
    /// Lifts a region's cells, and puts them down changed with their top-left corner at a point.
    Move(Region, Turn, Point),
    Preset(&'static Preset, Size, u32),
    Undo,
    Redo,
    /// To a step of [`Report::rewind`].
    Rewind(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    None,
    Clockwise,
    LeftToRight,
    TopToBottom,
}

impl Turn {
    pub fn of(self, pattern: &Pattern) -> Pattern {
        match self {
            Self::None => pattern.clone(),
            Self::Clockwise => pattern.rotated(),
            Self::LeftToRight => pattern.mirrored(),
            Self::TopToBottom => pattern.flipped(),
        }
    }
}

/// Why the interface wants a region's cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    Clipboard,
    Carry,
    Library(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Edit(Edit),
    Play(bool),
    AcceptFlashing(bool),
    Speed(Speed),
    /// One generation, or one moment of a replay.
    Step {
        forward: bool,
    },
    /// The cell under the pointer, and what a recording should show.
    Look(Option<Point>, Shot),
    Copy(Region, Purpose),
    Snapshot,
    Open(PathBuf, Overrides),
    Save(PathBuf, Output),
    /// Without a path, to a new file in the data folder.
    StartRecording(Option<PathBuf>),
    StopRecording,
    Seek(Millis),
    ReplayRate(f64),
    TakeOver,
    CloseReplay,
}

pub enum Notice {
    Info(String),
    Error(String),
    /// The device is gone, and the window must close.
    Fatal(String),
    Copied(Arc<Pattern>, Purpose),
    Snapshot(Box<World>),
    Library(Vec<NamedPattern>),
    Opened(PathBuf),
    /// Where an opened world's living cells are.
    Living(Region),
    /// The file would open under another rule or with other edges.
    Foreign(PathBuf, String),
    Saved(PathBuf),
    Recorded(PathBuf),
}

/// How things stand.
#[derive(Clone)]
pub struct Report {
    /// How many requests it takes into account.
    pub handled: u64,
    pub setup: Setup,
    pub status: Status,
    pub board: Option<BoardHandle>,
    /// With the generation at which it was taken.
    pub census: (u64, Census),
    pub playing: bool,
    pub speed: Speed,
    pub generations_per_second: f64,
    /// Playing has stopped before a rule with birth on 0.
    pub flash_warning: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    /// The present step of the history, and the last.
    pub rewind: (u64, u64),
    pub recording: bool,
    /// The world that the session before this one ended with.
    pub previous_session: Option<PathBuf>,
    pub replay: Option<ReplayReport>,
}

#[derive(Clone)]
pub struct ReplayReport {
    pub time: Millis,
    pub duration: Millis,
    pub rate: f64,
    pub shot: Shot,
}
