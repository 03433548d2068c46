//! Everything that a button, a menu, a key or a dialog can ask for.

use std::{path::PathBuf, sync::Arc};

use super::{export_settings::ExportSettings, tools::Tool};
use crate::{
    controller::{Edit, Request, Transform},
    export::FrameSize,
    formats::{NamedPattern, Overrides, PatternInfo, link},
    record::Timing,
    render::Look,
    search::SearchGoal,
    session::Gesture,
    storage::Autosave,
    world::{Color, Command, Pattern, Preset, Recipe, Rule, Symmetry, WorldOptions},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Goes to the conductor as it is.
    Request(Request),
    RandomFill,
    /// With a seed.
    Fill(u32),
    /// On a board of the present size.
    Start(Recipe),
    /// Starts the soup that a link describes.
    StartLinked(WorldOptions),
    TakeRule(Rule),
    Surprise,
    Mutate,
    /// Asks for a name to keep it under.
    AddFavorite(Recipe),
    /// Likewise, for the board's rule and seed, and the fill's soup.
    AddBoardToFavorites,
    ToggleExplorer,
    Explore(ExplorerTab),
    AskGeneration,
    Preset(&'static Preset),
    /// A preset's rule and soup, on the board as it is.
    Try(&'static Preset),
    /// Under the present rule, or if it `keeps_rule` with the present edges.
    OpenAnyway {
        path: PathBuf,
        /// Those that it has been tried with.
        overrides: Overrides,
        keeps_rule: bool,
    },
    /// An empty board, and all that it takes to draw one.
    Mandala,
    Record,
    /// Trims or speeds up the replay that is on screen.
    Retime(Timing),
    /// Of exports. An exact one gives the board's area its shape.
    Frame(FrameSize),

    ConfigureExport(Box<ExportSettings>),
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
    /// Asks the system for the clipboard, which comes back as [`Action::pasted`].
    Paste,
    PasteText(String),
    Delete,
    Transform(Transform),
    /// The selection, in the library under this name.
    AddToLibrary(String),
    PickPattern(NamedPattern),
    /// Takes it in hand, to be put down.
    StartPasting(Arc<Pattern>),

    ZoomIn,
    ZoomOut,
    Fit,
    Grid,
    Look(Look),
    /// Shows and exports recordings in their own looks again.
    RecordedLook,
    CycleLook,
    StrobeGuard,
    HideOverlay,
    FullScreen,
    /// In the compact layout.
    Settings,

    AskPath(FilePurpose),
    Chosen(FilePurpose, PathBuf),
    CopyLink,
    CopyCommand,
    Export,
    Patterns,
    Help,
    /// Without one, of the pattern that was opened.
    About(Option<PatternInfo>),
    Benchmark,
    StartBenchmark,
    ShowError(String),
    Quit,
    QuitDespiteExport,
    QuitUnsaved,
}

/// What Explore shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExplorerTab {
    Found(SearchGoal),
    Presets,
    Favorites,
}

/// Why a path is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilePurpose {
    Open,
    Save,
    /// What could not be autosaved, before the window closes.
    SaveElsewhere,
    Page,
    /// A copy of the last one.
    Recording,
    Screenshot,
    Export,
    Plot,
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
    pub const BACK_TO_START: Self = Self::Request(Request::Edit(Edit::GoTo(0)));

    pub fn command(command: Command, gesture: Gesture) -> Self {
        Self::Request(Request::Edit(Edit::Command(command, gesture)))
    }

    pub fn restore(autosave: &Autosave) -> Self {
        Self::Request(Request::Restore(autosave.slot.id, autosave.state))
    }

    /// A pasted link opens its world, and any other text is read as a pattern.
    pub fn pasted(text: String) -> Self {
        if link::fragment(&text).is_some() {
            Self::open(text.into())
        } else {
            Self::PasteText(text)
        }
    }

    pub fn open(path: PathBuf) -> Self {
        Self::Request(Request::Open(path, Overrides::default()))
    }
}
