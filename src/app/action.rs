//! Everything that a button, a menu, a key or a dialog can ask for.

use std::{path::PathBuf, sync::Arc};

use super::{
    export_settings::ExportSettings,
    show::Worlds,
    tools::{Tool, ToolOptions},
};
use crate::{
    controller::{Edit, Request, Transform},
    export::FrameSize,
    formats::{NamedPattern, Overrides, PatternInfo, Script, link},
    record::Timing,
    render::Look,
    search::SearchGoal,
    session::Gesture,
    storage::Autosave,
    world::{Color, Command, Palette, Pattern, Preset, Recipe, Rule, Symmetry, WorldOptions},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// This request goes to the controller unchanged.
    Request(Request),
    RandomFill,
    /// Fills the selection, or else the board, at random from this seed.
    Fill(u32),
    /// Starts this rule and soup. The board keeps its size unless that came from a preset or from growth.
    Start(Recipe),
    /// Starts the soup that a link describes.
    StartLinked(WorldOptions),
    /// Starts the world of a link that has edits.
    StartScript(Box<Script>),
    TakeRule(Rule),
    Surprise,
    Mutate,
    /// Asks for a name, and adds the recipe to the favorites under it.
    AddFavorite(Recipe),
    /// Does the same for the board's rule and the soup that its world came from, or else the fill controls'
    /// soup.
    AddBoardToFavorites,
    ToggleExplorer,
    Explore(ExplorerTab),
    AskGeneration,
    Preset(&'static Preset),
    /// Applies a preset's rule and soup to the present board.
    Try(&'static Preset),
    /// Opens a file that was refused, under the board's rule. If it `keeps_rule`, it takes the board's edges
    /// instead.
    OpenAnyway {
        path: PathBuf,
        /// The overrides with which the file was refused.
        overrides: Overrides,
        keeps_rule: bool,
    },
    /// Clears the board, and chooses the rule, the tool and the mirrors for drawing a mandala.
    Mandala,
    /// Puts the world of the lesson with this number on the board.
    Lesson(usize),
    Record,
    /// Shows or hides the list of recordings.
    Recordings,
    /// Asks for a recording's new name.
    RenameRecording(PathBuf),
    /// Trims or speeds up the replay that is on screen.
    Retime(Timing),
    /// Sets the frame size of exports. An exact size gives the board's area the same shape.
    Frame(FrameSize),

    ConfigureExport(Box<ExportSettings>),
    Color(Color),
    Tool(Tool),
    ToolOptions(ToolOptions),
    AskText,
    /// Writes words across a cleared board, in this many colors, under a rule that lets them bloom.
    Write(String, u8),
    /// Attaches words to the pointer, with capitals this many cells tall.
    Stamp(String, u32),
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
    PastePicture(Arc<egui::ColorImage>),
    Delete,
    Transform(Transform),
    /// Adds the selection to the pattern library under this name.
    AddToLibrary(String),
    /// Finds out what the selection is.
    Identify,
    PickPattern(NamedPattern),
    /// Asks for a pattern's new name.
    RenamePattern(NamedPattern),
    RenameGroup(Rule),
    /// Attaches the pattern to the pointer, so that a click places it.
    StartPasting(Arc<Pattern>),

    ZoomIn,
    ZoomOut,
    Fit,
    Grid,
    Look(Look),
    /// Shows and exports recordings in their own looks again.
    RecordedLook,
    CycleLook,
    /// Chooses a palette, or with `None` the look's own.
    Palette(Option<Palette>),
    EditColors,
    StrobeGuard,
    HideOverlay,
    FullScreen,
    /// Fills the screen with one world after another.
    Show(Worlds),
    /// Shows or hides the settings in the compact layout.
    Settings,

    AskPath(FilePurpose),
    Chosen(FilePurpose, PathBuf),
    CopyLink,
    /// Copies an `<iframe>` that shows the world without controls.
    CopyEmbedded,
    CopyCommand,
    Export,
    Patterns,
    Help,
    /// Shows a pattern's name and comments. `None` means the pattern that was opened.
    About(Option<PatternInfo>),
    Benchmark,
    StartBenchmark {
        quick: bool,
    },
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
    /// Saves a world that could not be autosaved, before the window closes.
    SaveElsewhere,
    Page,
    /// Saves a copy of the replay, or else of the last recording.
    Recording,
    /// With [`FrameSize::Automatic`], the screenshot has the pixels that the board has on screen.
    Screenshot(FrameSize),
    Export,
    Plot,
    /// Exports the library's group of this rule, or else all its groups.
    Library(Option<Rule>),
    SaveCard,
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
    pub const SCREENSHOT: Self = Self::AskPath(FilePurpose::Screenshot(FrameSize::Automatic));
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
