//! What the interface and the conductor say to each other.

use std::{path::PathBuf, sync::Arc};

use glam::IVec2;

use super::{
    population_history::PlotData, provenance::OpenedFile, thumbnail::Thumbnail, version::WorldId,
};
use crate::{
    analysis::settling::Outcome,
    engine::{EngineChoice, Processor, Setup, Status, gpu::BoardTextures},
    formats::{FormatError, NamedPattern, Output, Overrides},
    record::{Millis, Speed, Timing, ViewState},
    session::Gesture,
    storage::{Autosave, Favorite, Fingerprint, Settings, SlotId, SlotState},
    world::{
        Cell, Color, Command, Origin, PackedWorld, Pattern, Point, Region, Soup, Symmetry,
        WorldOptions,
    },
};

/// A change to the user's own world. Those that depend on what the cells are now become commands in
/// the conductor, which alone knows.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Command(Command, Gesture),
    /// The first cell of a gesture flips between empty and this color, and the rest follow it.
    Toggle(Vec<Point>, Color, Symmetry, Gesture),
    /// Lifts a region's cells, and puts them down changed with their top-left corner at a point.
    Move(Region, Transform, Point),
    Start(Origin),
    Undo,
    Redo,
    /// To a step of [`StatusReport::rewind`].
    Rewind(u64),
    /// To a generation: by computing, or back through the history as far as that has this world.
    GoTo(u64),
}

impl Edit {
    /// Whether it goes through the history or ahead of it, and changes no cell by hand.
    pub fn moves_in_time(&self) -> bool {
        matches!(self, Self::Undo | Self::Redo | Self::Rewind(_) | Self::GoTo(_))
    }

    /// Adds `by` to each of its points.
    pub(super) fn shift(&mut self, by: IVec2) {
        let shift = |point: &mut Point| *point = point.shifted(by);
        match self {
            Self::Command(command, _) => command.shift(by),
            Self::Toggle(path, ..) => path.iter_mut().for_each(shift),
            Self::Move((low, high), _, at) => [low, high, at].into_iter().for_each(shift),
            _ => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transform {
    None,
    Clockwise,
    LeftToRight,
    TopToBottom,
}

impl Transform {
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
pub enum CopyPurpose {
    Clipboard,
    Carry,
    Library(String),
}

/// Where the controller sends a snapshot.
#[derive(Clone, Debug)]
pub struct SnapshotSender(pub async_channel::Sender<Arc<PackedWorld>>);

impl PartialEq for SnapshotSender {
    fn eq(&self, other: &Self) -> bool {
        self.0.same_channel(&other.0)
    }
}

/// Something to do with what the data folder holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UserDataRequest {
    List,
    Add(Vec<NamedPattern>),
    Remove(NamedPattern),
    ListFavorites,
    ListRecordings,
    AddFavorite(Favorite),
    RemoveFavorite(Favorite),
    SaveSettings(Settings),
    AddRecentFile(PathBuf),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Edit(Edit),
    Play(bool),
    PlayOrPause,
    AcceptFlashing(bool),
    Speed(Speed),
    /// To about twice or half.
    ChangeSpeed {
        faster: bool,
    },
    /// The world goes on with its history, on the old engine until the new one is ready.
    Engine {
        choice: EngineChoice,
        /// Whether the window is to close if that engine fails to start.
        is_required: bool,
    },
    /// One generation, or one moment of a replay.
    Step {
        forward: bool,
    },
    /// The points in the requests that follow are on the board that had this offset. A growing board
    /// may have moved on by the time that they are served.
    Offset(IVec2),
    /// The cell under the pointer, and how the world is shown.
    Watch(Option<Point>, ViewState),
    Copy(Region, CopyPurpose),
    Snapshot(SnapshotSender),
    Open(PathBuf, Overrides),
    /// An autosave.
    Restore(SlotId, SlotState),
    ListAutosaves,
    Thumbnail(Box<Autosave>),
    /// Now, because a page may be closed without another word.
    #[cfg(target_family = "wasm")]
    Autosave,
    /// Keeps all that the window has, and [tells](Notice::Closable) whether it may close. Work before it
    /// is cut short as it is by the closing itself.
    PrepareToClose,
    /// Likewise, but writes the worlds that could not be autosaved to this file, and to numbered ones beside it.
    SaveElsewhere(PathBuf),
    /// To the file of this line of the history, if it has one.
    Save,
    SaveAs(PathBuf, Output),
    UserData(UserDataRequest),
    /// Without a path, to a new file in the data folder.
    StartRecording(Option<PathBuf>),
    StopRecording,
    Seek(Millis),
    Retime(Timing),
    TakeOver,
    CloseReplay,
}

impl Request {
    pub(super) fn is_rewind(&self) -> bool {
        matches!(self, Self::Edit(Edit::Rewind(_)))
    }

    pub(super) fn only_describes_view(&self) -> bool {
        matches!(self, Self::Watch(..) | Self::Offset(_))
    }

    pub(super) fn is_save(&self) -> bool {
        matches!(self, Self::Save | Self::SaveAs(..))
    }

    /// Whether it makes nothing that could be lost.
    pub(super) fn only_navigates(&self) -> bool {
        match self {
            Self::Edit(edit) => edit.moves_in_time(),
            _ => matches!(self, Self::Step { .. } | Self::Open(..) | Self::Restore(..)),
        }
    }

    /// What to call it while it takes long, if it can.
    pub(super) fn label(&self) -> Option<&'static str> {
        Some(match self {
            Self::Edit(Edit::Undo) => "Undoing",
            Self::Edit(Edit::Redo) => "Redoing",
            Self::Edit(Edit::Rewind(_)) | Self::Step { forward: false } => "Rewinding",
            Self::Edit(Edit::GoTo(_)) => "Going there",
            Self::Edit(Edit::Command(Command::Resize(_), _)) => "Resizing",
            Self::Edit(Edit::Command(Command::Fill(_), _) | Edit::Start(..)) => "Filling",
            Self::Edit(_) => "Editing",
            Self::Step { forward: true } => "Stepping",
            Self::Copy(..) | Self::Snapshot(_) | Self::TakeOver => "Copying",
            Self::Open(..) | Self::Restore(..) => "Opening",
            Self::Save | Self::SaveAs(..) | Self::PrepareToClose | Self::SaveElsewhere(_) => {
                "Saving"
            }
            Self::StartRecording(_) | Self::StopRecording => "Recording",
            _ => return None,
        })
    }
}

pub enum Notice {
    Info(String),
    Error(String),
    /// The conductor, or the engine that was required, never started, and why, unless it was told not to.
    Ended(Option<String>),
    /// The simulation broke down, and the window must close.
    Lost(String),
    /// Newest first. The first such notice has only those of other sessions.
    Autosaves(Vec<Autosave>),
    Thumbnail(Fingerprint, Thumbnail),
    /// Or why closing now would lose a world.
    Closable(Result<(), String>),
    /// Text for the clipboard.
    Copied(String),
    Carried(Arc<Pattern>),
    /// Where on the plane an undo or a redo has put cells that were moved.
    Selected(Region),

    /// An opened link turned out to name a soup.
    Soup(WorldOptions),
    /// An opened file turned out to be a library.
    Library(Vec<NamedPattern>),
    /// What the user's library holds.
    Patterns(Vec<NamedPattern>),
    Added {
        added: usize,
        known: usize,
    },
    Removed(NamedPattern),
    Favorites(Vec<Favorite>),
    /// Those in the data folder, newest first.
    Recordings(Vec<PathBuf>),
    /// With the name that it got.
    FavoriteAdded(String),
    FavoriteRemoved(Favorite),
    Replaying(PathBuf),
    /// Where an opened world's living cells are.
    Living(Region),
    /// An error that holds only while this world is on screen, such as why it cannot grow, or why a file
    /// did not take its place.
    WorldError(String),
    /// The file would open under another rule or with other edges, as the error says.
    Foreign(PathBuf, Overrides, FormatError),
    Opened(Arc<OpenedFile>),
    /// This line of the history has no file to be saved to, and why, if it had one.
    NeedsPath(Option<String>),
    Recorded(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GpuEngine {
    /// The display can only draw.
    Unavailable,
    Available,
    /// It is to take over once it has passed its checks.
    Preparing,
}

/// How things stand.
#[derive(Clone)]
pub struct StatusReport {
    /// How many requests it takes into account.
    pub handled: u64,
    pub world: WorldId,
    pub setup: Setup,
    pub status: Status,
    pub engine: Processor,
    pub gpu_engine: GpuEngine,
    pub board: Option<BoardTextures>,
    /// The world has stopped, and the picture and the numbers are still of a moment before.
    pub is_catching_up: bool,
    /// With the generation at which it was taken.
    pub census: (u64, [u64; 9]),
    pub plot: PlotData,
    pub outcome: Outcome,
    /// The cell under the pointer.
    pub pointed: Option<(Point, Cell)>,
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
    /// The file of this line of the history.
    pub file: Option<PathBuf>,
    /// Present if nothing but generations has changed the world on screen since.
    pub origin: Option<Origin>,
    /// What it began as, however it has been edited or restored since.
    pub soup: Option<Soup>,
    /// Since it was started or opened.
    #[cfg(target_family = "wasm")]
    pub is_edited: bool,
    pub source: Option<Arc<OpenedFile>>,
    pub replay: Option<ReplayReport>,
}

impl StatusReport {
    /// That of the picture, which can be a moment behind a board that grows.
    pub fn setup_on_screen(&self) -> Setup {
        self.board.as_ref().map_or(self.setup, |board| board.setup)
    }
}

#[derive(Clone)]
pub struct ReplayReport {
    pub path: PathBuf,
    pub time: Millis,
    pub duration: Millis,
    /// How long the clip is that its timing makes of it.
    pub clip: Millis,
    pub view_state: ViewState,
}
