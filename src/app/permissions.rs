//! Decides whether an action is allowed now. Buttons and menus ask this to know whether they are enabled, and
//! every action, whether from them or from a key, is checked again as it is performed.

use super::{
    action::{Action, FilePurpose},
    show::Worlds,
};
use crate::controller::{Edit, Request};

/// All that the decision depends on.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub is_replay: bool,
    pub is_exploring: bool,
    pub is_benchmarking: bool,
    pub is_exporting: bool,
    pub is_recording: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    pub can_step_back: bool,
    pub has_selection: bool,
    pub can_transform: bool,
    pub has_recording: bool,
    pub has_notes: bool,
    pub has_favorites: bool,
}

/// Why an action is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Replay,
    Benchmark,
    Export,
    /// Explore hides the board that the action is for.
    BoardHidden,
    /// The history has nowhere to go in that direction.
    EndOfHistory,
    NothingToActOn,
}

impl Refusal {
    /// What to tell a user who tried anyway, if the reason may not be plain to see.
    pub fn message(self) -> Option<&'static str> {
        match self {
            Self::Replay => Some("This is a replay: take over from here first."),
            Self::Benchmark => {
                Some("That must wait until the benchmark has ended, or is cancelled.")
            }
            Self::Export => Some("That must wait until the export has ended, or is cancelled."),
            Self::BoardHidden | Self::EndOfHistory | Self::NothingToActOn => None,
        }
    }
}

/// What an action touches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Only the window's own state, so that Explore stays open.
    Window,
    /// Dialogs and files, with the world left as it is.
    Files,
    /// The camera, the panels or the speed.
    View,
    /// Playing and stepping, of the user's world or of a replay.
    Playing,
    /// The cells of the user's own world, or the tools that edit them.
    Editing,
    /// Another rule or another start for the user's own world.
    Starting,
    /// What is on screen, whether that is a replay or not.
    Opening,
}

impl Action {
    #[rustfmt::skip]
    pub fn scope(&self) -> Scope {
        use Action as A;
        match self {
            A::Request(Request::UserData(_) | Request::Thumbnail(_)) | A::AddFavorite(_) | A::Explore(_)
            | A::ToggleExplorer | A::Cancel | A::Look(_) | A::RecordedLook | A::CycleLook | A::StrobeGuard
            | A::FullScreen | A::Help | A::ShowError(_) | A::ConfigureExport(_) | A::Quit
            | A::Palette(_) | A::EditColors | A::Request(Request::Recordings(_)) | A::RenameRecording(_) => Scope::Window,

            A::Request(Request::Speed(_) | Request::ChangeSpeed { .. }) | A::ZoomIn | A::ZoomOut | A::Fit
            | A::Grid | A::HideOverlay => Scope::View,

            A::Request(Request::Play(_) | Request::PlayOrPause | Request::Step { .. } | Request::Seek(_))
            | A::Request(Request::AcceptFlashing(true)) => Scope::Playing,

            A::Request(Request::Edit(_)) | A::RandomFill | A::Fill(_) | A::AskGeneration | A::Color(_)
            | A::Tool(_) | A::CycleEraser | A::CycleZoom | A::Mirror(_) | A::CycleMirror | A::SelectAll
            | A::Cut | A::Copy | A::Paste | A::PasteText(_) | A::PastePicture(_) | A::Delete | A::Transform(_)
            | A::AddToLibrary(_) | A::Identify | A::ToolOptions(_) | A::AskText | A::Write(..) | A::Stamp(..) => Scope::Editing,

            A::Start(_) | A::TakeRule(_) | A::Surprise | A::Mutate | A::Preset(_) | A::Try(_) | A::Mandala
            | A::Lesson(_) | A::Show(_) | A::PickPattern(_) | A::StartPasting(_) => Scope::Starting,

            A::Request(Request::Open(..) | Request::Restore(..) | Request::TakeOver | Request::CloseReplay)
            | A::Request(Request::Engine { .. }) | A::OpenAnyway { .. } | A::StartLinked(_) | A::StartScript(_)
            | A::AskPath(FilePurpose::Open) | A::Chosen(FilePurpose::Open, _) => Scope::Opening,

            #[cfg(target_family = "wasm")]
            A::Request(Request::Autosave) => Scope::Files,
            A::Request(Request::AcceptFlashing(false) | Request::Offset(_) | Request::Watch(..) | Request::Copy(..))
            | A::Request(Request::Snapshot(_) | Request::ListAutosaves | Request::PrepareToClose | Request::Save)
            | A::Request(Request::SaveElsewhere(_) | Request::SaveAs(..) | Request::Retime(_) | Request::Script(_))
            | A::Request(Request::StartRecording(_) | Request::StopRecording)
            | A::AddBoardToFavorites | A::Record | A::Recordings | A::Retime(_) | A::Frame(_) | A::Settings
            | A::AskPath(_) | A::Chosen(..) | A::CopyLink | A::CopyEmbedded | A::CopyCommand | A::Export | A::Patterns
            | A::RenamePattern(_) | A::RenameGroup(_) | A::About(_) | A::Benchmark | A::StartBenchmark { .. } | A::QuitDespiteExport | A::QuitUnsaved => Scope::Files,
        }
    }
}

impl Conditions {
    pub fn check(&self, action: &Action) -> Result<(), Refusal> {
        use Action as A;
        let require = |holds: bool, refusal| if holds { Ok(()) } else { Err(refusal) };
        self.check_scope(match action {
            // In a replay, an undo closes the replay.
            A::Request(Request::Edit(Edit::Undo)) if self.is_replay => Scope::Opening,
            A::ToggleExplorer | A::Explore(_) if !self.is_exploring => Scope::Starting,
            _ => action.scope(),
        })?;
        match action {
            A::Request(Request::Edit(Edit::Undo)) => require(self.can_undo, Refusal::EndOfHistory),
            A::Request(Request::Edit(Edit::Redo)) => require(self.can_redo, Refusal::EndOfHistory),
            A::Request(Request::Step { forward: false }) => {
                require(self.is_replay || self.can_step_back, Refusal::EndOfHistory)
            }
            A::Cut | A::Copy | A::Delete | A::AddToLibrary(_) | A::Identify => {
                require(self.has_selection, Refusal::NothingToActOn)
            }
            A::Transform(_) => require(self.can_transform, Refusal::NothingToActOn),
            A::AskPath(FilePurpose::Recording) => {
                require(self.has_recording, Refusal::NothingToActOn)
            }
            A::Show(Worlds::Favorites) => require(self.has_favorites, Refusal::NothingToActOn),
            A::About(None) => require(self.has_notes, Refusal::NothingToActOn),
            A::Request(Request::Speed(_) | Request::ChangeSpeed { .. }) => {
                require(!self.is_replay, Refusal::Replay)
            }
            A::Record => require(!self.is_replay || self.is_recording, Refusal::Replay),
            // An export would spoil a benchmark's figures, and the window runs only one of each.
            A::StartBenchmark { .. }
            | A::AskPath(FilePurpose::Export)
            | A::Chosen(FilePurpose::Export, _) => {
                require(!self.is_benchmarking, Refusal::Benchmark)?;
                require(!self.is_exporting, Refusal::Export)
            }
            _ => Ok(()),
        }
    }

    pub fn check_scope(&self, scope: Scope) -> Result<(), Refusal> {
        match scope {
            Scope::Playing | Scope::Editing | Scope::Starting | Scope::Opening
                if self.is_benchmarking =>
            {
                Err(Refusal::Benchmark)
            }
            Scope::Editing | Scope::Starting if self.is_replay => Err(Refusal::Replay),
            Scope::View | Scope::Playing | Scope::Editing if self.is_exploring => {
                Err(Refusal::BoardHidden)
            }
            _ => Ok(()),
        }
    }
}
