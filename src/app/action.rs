//! Everything that a button, a menu, a key or a dialog can ask for.

use std::path::PathBuf;

use super::tools::Tool;
use crate::{
    conductor::{Edit, Request, Turn},
    export::FrameSize,
    formats::{NamedPattern, Overrides},
    record::Timing,
    render::Look,
    session::Gesture,
    world::{Color, Command, Preset, Symmetry},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Goes to the conductor as it is.
    Request(Request),
    RandomFill,
    Preset(&'static Preset),
    /// A preset's rule and soup, on the board as it is.
    Try(&'static Preset),
    /// Under the present rule and edges.
    OpenAnyway(PathBuf),
    /// An empty board, and all that it takes to draw one.
    Mandala,
    Record,
    /// Of the clip that the last recording makes.
    Retime(Timing),
    /// Of exports. An exact one gives the board's area its shape.
    Frame(FrameSize),

    Color(Color),
    Tool(Tool),
    CycleEraser,
    CycleZoom,
    Mirror(Symmetry),
    CycleMirror,
    Cancel,
    SelectAll,
    Cut,
    Copy,
    Paste,
    Delete,
    Turn(Turn),
    /// The selection, in the library under this name.
    Keep(String),
    Pick(NamedPattern),

    ZoomIn,
    ZoomOut,
    Fit,
    Grid,
    Look(Look),
    CycleLook,
    StrobeGuard,
    HideOverlay,
    FullScreen,
    /// In the compact layout.
    Settings,

    AskPath(Errand),
    Chosen(Errand, PathBuf),
    Export,
    Patterns,
    Help,
    Benchmark,
    Say(String),
    Complain(String),
    Quit,
}

/// Why a path is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    Open,
    Save,
    Screenshot,
    Export,
    SaveReport,
    CompareReport,
}

impl Action {
    pub const PLAY_OR_PAUSE: Self = Self::Request(Request::PlayOrPause);
    pub const STEP: Self = Self::Request(Request::Step { forward: true });
    pub const STEP_BACK: Self = Self::Request(Request::Step { forward: false });
    pub const CLEAR: Self =
        Self::Request(Request::Edit(Edit::Command(Command::Clear, Gesture::Begins)));
    pub const UNDO: Self = Self::Request(Request::Edit(Edit::Undo));
    pub const REDO: Self = Self::Request(Request::Edit(Edit::Redo));
    pub const SAVE: Self = Self::Request(Request::Save);

    pub fn command(command: Command, gesture: Gesture) -> Self {
        Self::Request(Request::Edit(Edit::Command(command, gesture)))
    }

    pub fn open(path: PathBuf) -> Self {
        Self::Request(Request::Open(path, Overrides::default()))
    }
}
