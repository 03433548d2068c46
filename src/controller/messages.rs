//! The requests that the interface sends to the controller, and the reports and notices that come back.

use std::{path::PathBuf, sync::Arc};

use glam::IVec2;

use super::{
    population_history::PlotData, provenance::OpenedFile, thumbnail::Thumbnail, version::WorldId,
};
use crate::{
    analysis::Specimen,
    analysis::settling::Outcome,
    engine::{EngineChoice, Processor, Setup, Status, gpu::BoardTextures},
    formats::{FormatError, NamedPattern, Output, Overrides, Script},
    record::{ClipSettings, Millis, Speed, Timing, ViewState},
    session::Gesture,
    storage::{Autosave, Favorite, Fingerprint, Settings, SlotId, SlotState},
    world::{
        Cell, Color, Command, Origin, PackedWorld, Pattern, Point, Region, Rule, Soup, Symmetry,
        WorldOptions,
    },
};

/// A change to the user's own world. An edit that depends on the present cells is turned into commands by the
/// controller, because only it knows those cells.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Command(Command, Gesture),
    /// The first cell of a gesture flips between empty and this color, and the rest follow it.
    Toggle(Vec<Point>, Color, Symmetry, Gesture),
    /// Lifts a region's cells, transforms them, and puts them down with their top-left corner at a point.
    Move(Region, Transform, Point),
    Start(Origin),
    /// Starts a world, and plays the commands of a link on it.
    Script(Box<Script>),
    Undo,
    Redo,
    /// Goes to a step of [`StatusReport::rewind`].
    Rewind(u64),
    /// Goes to a generation, either by computing or by going back through this world's history.
    GoTo(u64),
}

impl Edit {
    /// Whether the edit only moves backward or forward in time, and changes no cell by hand.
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
    Identify,
}

/// Where the controller sends the answer to a request.
#[derive(Clone, Debug)]
pub struct Reply<T>(pub async_channel::Sender<T>);

impl<T> PartialEq for Reply<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.same_channel(&other.0)
    }
}

/// A change to, or a listing of, the files in the data folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UserDataRequest {
    List,
    Add(Vec<NamedPattern>),
    Remove(Vec<NamedPattern>),
    Rename(NamedPattern, String),
    RenameGroup(Rule, String),
    ListFavorites,
    AddFavorite(Favorite),
    RemoveFavorite(Favorite),
    SaveSettings(Settings),
    AddRecentFile(PathBuf),
}

/// A change to, or a question about, finished recordings. Each change is answered with the new list.
#[derive(Clone, Debug, PartialEq)]
pub enum RecordingRequest {
    List,
    Describe(PathBuf),
    /// Writes the trim and the frame into a recording, which need not be in the data folder.
    KeepClip(PathBuf, ClipSettings),
    Rename(PathBuf, String),
    Delete(PathBuf),
    /// Writes a deleted recording again.
    PutBack(PathBuf, Arc<[u8]>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedRecording {
    pub path: PathBuf,
    pub date: Option<jiff::Timestamp>,
}

pub struct RecordingDetails {
    pub duration: Millis,
    /// The length after trimming and speeding up.
    pub clip_length: Millis,
    pub picture: Thumbnail,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Edit(Edit),
    Play(bool),
    PlayOrPause,
    AcceptFlashing(bool),
    Speed(Speed),
    /// Changes the speed to about twice or half.
    ChangeSpeed {
        faster: bool,
    },
    /// Switches engines. The world keeps its history, and stays on the old engine until the new one is ready.
    Engine {
        choice: EngineChoice,
        /// Whether the window is to close if that engine fails to start.
        is_required: bool,
    },
    /// Steps by one generation, or by one moment of a replay.
    Step {
        forward: bool,
    },
    /// The points in the requests that follow are on the board that had this offset. A growing board may have
    /// another offset by the time that they are served.
    Offset(IVec2),
    /// The cell under the pointer, and how the world is shown.
    Watch(Option<Point>, ViewState),
    Copy(Region, CopyPurpose),
    Snapshot(Reply<Arc<PackedWorld>>),
    /// Asks for the start of the world on screen and the commands since, if they are known.
    Script(Reply<Script>),
    Open(PathBuf, Overrides),
    /// Restores an autosave.
    Restore(SlotId, SlotState),
    ListAutosaves,
    Thumbnail(Box<Autosave>),
    /// Autosaves now, because a page may be closed without any further warning.
    #[cfg(target_family = "wasm")]
    Autosave,
    /// Autosaves everything, and [reports](Notice::Closable) whether the window may close. Earlier requests are
    /// cut short as they would be by closing.
    PrepareToClose,
    /// Does the same, but writes the worlds that could not be autosaved to this file, and to numbered ones
    /// beside it.
    SaveElsewhere(PathBuf),
    /// Saves to the present lineage's file, if it has one.
    Save,
    SaveAs(PathBuf, Output),
    UserData(UserDataRequest),
    Recordings(RecordingRequest),
    /// Without a path, the recording goes to a new file in the data folder.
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

    /// A snapshot counts as a save, because it may be for a file such as a screenshot.
    pub(super) fn is_save(&self) -> bool {
        matches!(self, Self::Save | Self::SaveAs(..) | Self::Snapshot(_))
    }

    /// Whether the request makes nothing that could be lost.
    pub(super) fn only_navigates(&self) -> bool {
        match self {
            Self::Edit(edit) => edit.moves_in_time(),
            _ => matches!(self, Self::Step { .. } | Self::Open(..) | Self::Restore(..)),
        }
    }

    /// The label of the request's progress bar, if it can take long.
    pub(super) fn label(&self) -> Option<&'static str> {
        Some(match self {
            Self::Edit(Edit::Undo) => "Undoing",
            Self::Edit(Edit::Redo) => "Redoing",
            Self::Edit(Edit::Rewind(_)) | Self::Step { forward: false } => "Rewinding",
            Self::Edit(Edit::GoTo(_)) => "Going there",
            Self::Edit(Edit::Command(Command::Resize(_), _)) => "Resizing",
            Self::Edit(Edit::Command(Command::Fill(_), _) | Edit::Start(..)) => "Filling",
            Self::Edit(Edit::Script(_)) => "Opening",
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
    /// The controller or the required engine never started. There is no reason if the window closed first.
    Ended(Option<String>),
    /// The simulation has failed, and the window must close.
    Lost(String),
    /// The autosaves, newest first. The first such notice has only those of other sessions.
    Autosaves(Vec<Autosave>),
    Thumbnail(Fingerprint, Thumbnail),
    /// The window may close, or else closing now would lose a world for this reason.
    Closable(Result<(), String>),
    /// Text for the clipboard.
    Copied(String),
    Carried(Arc<Pattern>),
    /// The selected cells, to be identified.
    Specimen(Box<Specimen>),
    /// An undo or a redo of a move has put the selected cells in this region of the plane.
    Selected(Region),

    /// An opened link turned out to name a soup.
    Soup(WorldOptions),
    /// An opened link turned out to hold a start and commands.
    Script(Box<Script>),
    /// An opened file turned out to be a library.
    Library(Vec<NamedPattern>),
    /// The patterns in the user's library.
    Patterns(Vec<NamedPattern>),
    Added {
        added: usize,
        known: usize,
    },
    Removed(Vec<NamedPattern>),
    Favorites(Vec<Favorite>),
    /// The recordings in the data folder, newest first.
    Recordings(Vec<ListedRecording>),
    /// What a recording holds, or why it cannot be played.
    RecordingDetails(PathBuf, Result<RecordingDetails, String>),
    RecordingRenamed {
        from: PathBuf,
        to: PathBuf,
    },
    /// The file's contents come with it, so that it can be put back.
    RecordingDeleted(PathBuf, Arc<[u8]>),
    /// A favorite was added under this name.
    FavoriteAdded(String),
    FavoriteRemoved(Favorite),
    Replaying(PathBuf, ClipSettings),
    /// Where an opened world's living cells are.
    Living(Region),
    /// An error that applies only while this world is on screen, such as why it cannot grow, or why a file
    /// could not replace it.
    WorldError(String),
    /// The file would open under another rule or with other edges, as the error says.
    Foreign(PathBuf, Overrides, FormatError),
    Opened(Arc<OpenedFile>),
    /// The present lineage has no file to be saved to. If it had one, this says why that cannot be used.
    NeedsPath(Option<String>),
    Recorded(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GpuEngine {
    /// The window's device can only draw.
    Unavailable,
    Available,
    /// The GPU engine will take over once it has passed its self-checks.
    Preparing,
}

/// The controller's state, as the interface shows it.
#[derive(Clone)]
pub struct StatusReport {
    /// The number of requests that the report reflects.
    pub handled: u64,
    pub world: WorldId,
    pub setup: Setup,
    pub status: Status,
    pub engine: Processor,
    pub gpu_engine: GpuEngine,
    pub board: Option<BoardTextures>,
    /// The world has stopped, but the board textures and the counts are still of an earlier generation.
    pub is_catching_up: bool,
    /// The generation of the last census, and its count of each living color.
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
    /// The file that the present lineage is saved to.
    pub file: Option<PathBuf>,
    /// The soup that the world on screen started from, if nothing but generations has changed it since.
    pub origin: Option<Origin>,
    /// The soup that the world started from, however it has been edited or restored since.
    pub soup: Option<Soup>,
    /// The world has been edited since it was started or opened.
    pub is_edited: bool,
    pub source: Option<Arc<OpenedFile>>,
    pub replay: Option<ReplayReport>,
}

impl StatusReport {
    /// Returns the setup of the board textures, which can be a moment behind a board that grows.
    pub fn setup_on_screen(&self) -> Setup {
        self.board.as_ref().map_or(self.setup, |board| board.setup)
    }
}

#[derive(Clone)]
pub struct ReplayReport {
    pub path: PathBuf,
    pub time: Millis,
    pub duration: Millis,
    /// The length of the replay after trimming and speeding up.
    pub clip: Millis,
    pub view_state: ViewState,
}
