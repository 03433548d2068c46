//! What each action does.

use std::path::PathBuf;

use super::{
    action::{Action, FilePurpose},
    dialogs::Question,
    plot_file,
    quitting::Quitting,
    state::App,
    toasts::{LAST_WORLD, WORLD},
    tools::Tool,
};
use crate::{
    compositor::Figure,
    controller::{CopyPurpose, Delivery, Edit, Request, StatusReport, UserDataRequest},
    formats::{
        Output, Overrides,
        link::{ShareFormat, split_off_engine},
    },
    platform::{own_address, random_seed, reserve_clipboard},
    render::Look,
    search::SearchGoal,
    session::Gesture,
    world::{Command, Point, Preset, Symmetry},
};

impl App {
    pub fn perform(&mut self, action: Action, report: &StatusReport) {
        let board = report.setup_on_screen().size;
        if !action.needs_no_board() {
            self.close_explorer();
            self.panels.drop_bad_text();
        }
        match action {
            Action::Request(request) => self.request(request),
            Action::RandomFill => return self.perform(Action::Fill(random_seed()), report),
            Action::Fill(seed) => {
                self.command(Command::Fill(self.fill_with(seed)), Gesture::Begins)
            }
            Action::Preset(preset) => {
                self.start(preset.recipe(random_seed()), preset, report.setup)
            }
            Action::Start(recipe) => self.start(recipe, Preset::DEFAULT, report.setup),
            Action::TakeRule(rule) => self.take_rule(rule),
            Action::Surprise => self.look_for(SearchGoal::Surprises),
            Action::Mutate => self.look_for(SearchGoal::Neighbors(self.current_recipe(report))),
            Action::AddFavorite(recipe) => self.dialogs.ask(Question::Name(recipe)),
            Action::AddBoardToFavorites => {
                self.dialogs.ask(Question::Name(self.current_recipe(report)))
            }
            Action::ToggleExplorer if self.explorer.is_some() => self.close_explorer(),
            Action::ToggleExplorer if report.replay.is_some() => {}
            Action::ToggleExplorer => self.open_explorer(report),
            Action::Explore(topic) => self.explorer.iter_mut().for_each(|it| it.turn_to(topic)),
            Action::AskGeneration => self.dialogs.ask(Question::Generation),
            Action::Try(preset) => {
                let soup = preset.recipe(random_seed()).soup;
                self.command(Command::Fill(soup), Gesture::Begins);
                self.command(Command::SetRule(preset.rule()), Gesture::Continues);
                self.request(Request::Play(true));
                self.viewport.camera.goal.fit();
            }
            Action::OpenAnyway { path, mut overrides, keeps_rule } => {
                match keeps_rule {
                    true => overrides.edges = Some(report.setup.edges),
                    false => overrides.rule = Some(report.setup.rule),
                }
                self.request(Request::Open(path, overrides));
            }
            Action::Mandala => self.set_up_mandala(),
            Action::Retime(timing) => {
                self.dialogs.export.options.timing = timing;
                self.request(Request::Retime(timing));
            }
            Action::Frame(size) => self.dialogs.export.options.size = size,
            Action::Record if report.recording => self.request(Request::StopRecording),
            Action::Record => self.request(Request::StartRecording(None)),

            Action::Color(color) => self.tools.choose_color(color),
            Action::Tool(tool) => self.tools.choose(tool),
            Action::CycleEraser => self.tools.cycle_eraser(),
            Action::Mirror(symmetry) => self.tools.mirror(symmetry),
            Action::CycleMirror => self.tools.cycle_mirror(),
            Action::CycleZoom => self.tools.cycle_zoom(),
            Action::Cancel
                if self.in_progress.cancel_blocking_work() || self.dialogs.close_one() => {}
            Action::Cancel if self.explorer.is_some() => self.close_explorer(),
            Action::Cancel => self.tools.cancel(),
            Action::SelectAll => {
                self.tools.choose(Tool::Select);
                self.tools.selection = Some((Point::default(), board.point(board.cells() - 1)));
            }
            Action::Cut => {
                self.copy_selection();
                self.tools.delete();
            }
            Action::Copy => self.copy_selection(),
            Action::Paste => self.window_commands.paste = true,
            Action::Delete => self.tools.delete(),
            Action::Transform(transform) => {
                if !self.tools.transform(transform, board) {
                    self.toasts.info("Turned, the selection would not fit on the board.");
                }
            }
            Action::AddToLibrary(name) => self.tools.copy(CopyPurpose::Library(name)),
            Action::PickPattern(pattern) => self.pick(pattern),
            Action::StartPasting(pattern) => self.start_pasting(pattern),

            Action::ZoomIn => self.viewport.zoom_by(2.0),
            Action::ZoomOut => self.viewport.zoom_by(0.5),
            Action::Fit => self.viewport.camera.goal.fit(),
            Action::Grid => self.appearance.grid ^= true,
            Action::Look(look) => self.choose_look(look, report),
            Action::CycleLook => self.choose_look(self.appearance.look(report).next(), report),
            Action::StrobeGuard => self.appearance.has_strobe_guard ^= true,
            Action::HideOverlay => {
                self.panels.are_hidden ^= true;
                if self.panels.are_hidden && !self.environment.is_touch {
                    self.toasts.info("H brings the controls back.");
                }
            }
            Action::FullScreen => self.window_commands.toggle_full_screen = true,
            Action::Settings => self.panels.shows_settings ^= true,

            Action::AskPath(purpose) => {
                self.dialogs.ask_for_path(purpose, None, &self.environment.context)
            }
            Action::Chosen(purpose, path) => self.use_chosen_file(purpose, path, report),
            Action::CopyLink => {
                // What suits this machine may not suit the one that opens the link.
                let link =
                    ShareFormat::Link(split_off_engine(&own_address().unwrap_or_default()).0);
                self.share(Delivery::ShareFormat(link), report)
            }
            Action::CopyCommand => self.share(Delivery::ShareFormat(ShareFormat::Command), report),
            Action::Export => self.dialogs.export.open_at(report.speed),
            Action::Patterns => {
                self.dialogs.library.open ^= true;
                if self.dialogs.library.open {
                    self.request(Request::UserData(UserDataRequest::List));
                }
            }
            Action::About(about) => {
                let opened = report.source.as_ref().map(|source| source.about.clone());
                self.dialogs.about = about.or(opened).filter(|about| !about.is_empty());
            }
            Action::Help => self.dialogs.help_open ^= true,
            Action::Benchmark => self.dialogs.benchmark.open = true,
            Action::Inform(text) => self.toasts.info(text),
            Action::ShowError(text) => self.toasts.error(text),
            Action::Quit if self.dialogs.export.is_running() => {
                (self.quitting, self.window_commands.attention) =
                    (Quitting::AskingAboutExport, true)
            }
            Action::Quit | Action::QuitDespiteExport => {
                self.controller.send(self.quitting.wait_for(None))
            }
            Action::QuitUnsaved => self.close_as_agreed(),
        }
        self.send_tool_requests();
        self.environment.context.request_repaint();
    }

    pub fn close_as_agreed(&mut self) {
        self.quitting = Quitting::Agreed;
        self.window_commands.end.get_or_insert(Ok(()));
    }

    pub fn request(&mut self, request: Request) {
        if let Request::Thumbnail(autosave) = &request {
            self.latest.earlier.await_picture(autosave.fingerprint);
        }
        if matches!(request, Request::Open(..) | Request::Restore(..)) {
            self.toasts.forget(WORLD);
        }
        if matches!(request, Request::Restore(..)) {
            self.toasts.forget(LAST_WORLD);
        }
        if matches!(request, Request::Edit(Edit::Undo)) {
            self.toasts.forget_remarks();
        }
        // A stroke or a figure cannot go on in another world than it began in.
        if matches!(
            request,
            Request::Step { .. } | Request::Edit(_) | Request::Open(..) | Request::Restore(..)
        ) {
            self.tools.end_drag();
        }
        self.send_tool_requests();
        self.controller.send(request);
    }

    fn command(&mut self, command: Command, gesture: Gesture) {
        self.request(Request::Edit(Edit::Command(command, gesture)));
    }

    fn copy_selection(&mut self) {
        if self.tools.selection.is_some() {
            reserve_clipboard();
        }
        self.tools.copy(CopyPurpose::Clipboard);
    }

    fn set_up_mandala(&mut self) {
        self.command(Command::Clear, Gesture::Begins);
        self.command(Command::SetRule(Preset::CRYSTALS.rule()), Gesture::Continues);
        self.set_up_for(Preset::CRYSTALS);
        self.tools.choose(Tool::Figure(Figure::Oval));
        self.tools.mirror(Symmetry::Eightfold);
        self.viewport.camera.goal.fit();
        self.toasts
            .info("Drag out some rings and boxes, and watch them grow. Try other colors too.");
    }

    fn choose_look(&mut self, look: Look, report: &StatusReport) {
        self.appearance.choose(look);
        self.dialogs.export.options.look = report.replay.as_ref().map(|_| look);
        self.toasts.replace(
            "look",
            match look == Look::Age && report.setup.rule.rate.is_none() {
                true => "Age: this rule has no timers, so its cells never ripen.".into(),
                false => format!("{}: {}.", look.name(), look.summary()),
            },
        );
    }

    fn use_chosen_file(&mut self, purpose: FilePurpose, path: PathBuf, report: &StatusReport) {
        match purpose {
            FilePurpose::Open => self.request(Request::Open(path, Overrides::default())),
            FilePurpose::Save => {
                let output = Output::for_path(&path).unwrap_or(Output::Spore);
                self.request(Request::SaveAs(path, output));
            }
            FilePurpose::SaveElsewhere => self.controller.send(self.quitting.wait_for(Some(path))),
            FilePurpose::Screenshot => self.share(Delivery::Screenshot(path), report),
            FilePurpose::Page => self.share(Delivery::Page(path), report),
            FilePurpose::Recording => self.save_recording(path),
            FilePurpose::Plot => {
                match plot_file::save(&*self.environment.platform.disk, &path, report) {
                    Ok(()) => self.toasts.info(format!("Saved {}", path.display())),
                    Err(error) => self.toasts.error(error.to_string()),
                }
            }
            FilePurpose::SaveReport => {
                match self.dialogs.benchmark.save(&*self.environment.platform.disk, &path) {
                    Ok(()) => self.toasts.info(format!("Saved {}", path.display())),
                    Err(error) => self.toasts.error(error.to_string()),
                }
            }
            FilePurpose::CompareReport => {
                if let Err(error) =
                    self.dialogs.benchmark.compare_with(&*self.environment.platform.disk, &path)
                {
                    self.toasts.error(error.to_string());
                }
            }
            FilePurpose::Export => {
                let export = &mut self.dialogs.export;
                match export.chosen_recording() {
                    Some(take) => {
                        export.export_recording(take, path, self.environment.platform.disk.clone())
                    }
                    None => self.share(Delivery::Export(path, self.viewport.view_state()), report),
                }
            }
        }
    }
}
