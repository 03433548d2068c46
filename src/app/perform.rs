//! What each action does.

use super::{
    actions::Action,
    default_size,
    dialogs::Errand,
    driver::{Edit, Purpose, Request},
    panels::next_speed,
    random_seed,
    state::App,
    tools::Tool,
};
use crate::{
    formats::{Output, Overrides},
    record::Speed,
    session::Gesture,
    world::{Command, Point, Preset, Soup},
};

impl App {
    /// Whether its button is live.
    pub fn can(&self, action: &Action) -> bool {
        let is_live = self.report.replay.is_none();
        match action {
            Action::Undo => self.report.can_undo,
            Action::Redo => self.report.can_redo,
            Action::StepBack => !is_live || self.report.rewind.0 > 0,
            Action::Cut | Action::Copy | Action::Delete => {
                is_live && self.tools.selection.is_some()
            }
            Action::Turn(_) => is_live && self.tools.can_turn(),
            Action::Clear
            | Action::RandomFill
            | Action::Paste
            | Action::SelectAll
            | Action::Preset(_) => is_live,
            Action::Record => is_live || self.report.recording,
            _ => true,
        }
    }

    pub fn perform(&mut self, action: Action) {
        let board = self.report.setup.size;
        match action {
            Action::PlayPause => self.play(!self.report.playing),
            Action::Step => self.pause_and(Request::Step { forward: true }),
            Action::StepBack => self.pause_and(Request::Step { forward: false }),
            Action::Faster => self.set_speed(next_speed(self.report.speed, true)),
            Action::Slower => self.set_speed(next_speed(self.report.speed, false)),
            Action::Clear => self.command(Command::Clear, Gesture::Begins),
            Action::RandomFill => self.command(
                Command::Fill(Soup { seed: random_seed(), ..self.drafts.soup }),
                Gesture::Begins,
            ),
            Action::Undo => self.pause_and(Request::Edit(Edit::Undo)),
            Action::Redo => self.pause_and(Request::Edit(Edit::Redo)),
            Action::UseRule(rule) => self.command(Command::SetRule(rule), Gesture::Begins),
            Action::Preset(preset) => self.load_preset(preset),

            Action::Color(color) => self.tools.choose_color(color),
            Action::Tool(tool) => self.tools.choose(tool),
            Action::CycleEraser => self.tools.cycle_eraser(),
            Action::CycleZoom => self.tools.cycle_zoom(),
            Action::Cancel if self.dialogs.close_one() => {}
            Action::Cancel => self.tools.cancel(),
            Action::SelectAll => {
                self.tools.choose(Tool::Select);
                self.tools.selection = Some((Point::default(), board.point(board.cells() - 1)));
            }
            Action::Cut => {
                self.tools.copy(Purpose::Clipboard);
                self.tools.delete();
            }
            Action::Copy => self.tools.copy(Purpose::Clipboard),
            Action::Paste => self.wishes.paste = true,
            Action::Delete => self.tools.delete(),
            Action::Turn(turn) => {
                if !self.tools.turn(turn, board) {
                    self.toasts.info("Turned, the selection would not fit on the board.");
                }
            }

            Action::ZoomIn => self.viewport.zoom_by(2.0),
            Action::ZoomOut => self.viewport.zoom_by(0.5),
            Action::Fit => self.viewport.camera.fit(),
            Action::Grid => self.viewport.grid ^= true,
            Action::HideOverlay => {
                self.overlay_hidden ^= true;
                if self.overlay_hidden {
                    self.toasts.info("H brings the controls back.");
                }
            }
            Action::FullScreen => self.wishes.toggle_full_screen = true,

            Action::Open => self.ask_for_path(Errand::Open),
            Action::OpenPath(path) => self.link.send(Request::Open(path, Overrides::default())),
            Action::OpenAnyway(path) => {
                let (rule, edges) = (Some(self.report.setup.rule), Some(self.report.setup.edges));
                self.link
                    .send(Request::Open(path, Overrides { rule, edges, ..Overrides::default() }));
            }
            Action::Save => match self.save_path.clone() {
                Some(path) => self.link.send(Request::Save(path, Output::Spore)),
                None => self.ask_for_path(Errand::Save),
            },
            Action::SaveAs => self.ask_for_path(Errand::Save),
            Action::Screenshot => self.ask_for_path(Errand::Screenshot),
            Action::Export => self.dialogs.export.open = true,
            Action::Record if self.report.recording => self.link.send(Request::StopRecording),
            Action::Record => self.link.send(Request::StartRecording(None)),
            Action::Patterns => self.toggle_library(),
            Action::Import(patterns) => self.add_to_library(patterns),
            Action::Help => self.dialogs.help_open ^= true,
            Action::Benchmark => self.dialogs.benchmark.open = true,
            Action::Quit => self.wishes.quit = true,
        }
        self.send_tool_requests();
        self.context.request_repaint();
    }

    pub fn pause_and(&mut self, request: Request) {
        self.tools.end_drag();
        self.send_tool_requests();
        self.report.playing = false;
        self.link.send(request);
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.report.speed = speed;
        self.link.send(Request::Speed(speed));
    }

    /// A preset without a size of its own keeps the board's, unless that was another preset's.
    fn load_preset(&mut self, preset: &'static Preset) {
        let current = Some(self.report.setup.size)
            .filter(|&size| Preset::ALL.iter().all(|other| other.size() != Some(size)));
        let size = preset.size().or(current).unwrap_or(default_size(self.small_screen));
        (self.drafts.soup.percent, self.drafts.soup.colors) = (preset.percent, preset.colors);
        self.link.send(Request::Edit(Edit::Preset(preset, size, random_seed())));
        self.save_path = None;
        self.set_up_for(preset);
    }
}
