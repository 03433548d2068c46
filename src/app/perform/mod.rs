//! What each action does.

mod pasting;
mod presenting;
mod recordings;
mod sharing;
mod starting;

use sharing::page_address;

use super::{
    action::{Action, FilePurpose},
    dialogs::Question,
    export_settings::ExportSource,
    jobs::{JobKind, JobResult},
    permissions::{Refusal, Scope},
    presentation::Presentation,
    quitting::Quitting,
    state::App,
    toasts::{LAST_WORLD, REPLACED, WORLD},
    tools::Tool,
};
use crate::{
    bench_runner::{BenchJob, Engines, Plan},
    controller::{CopyPurpose, Edit, Request, StatusReport, UserDataRequest},
    engine::EngineChoice,
    formats::{
        self,
        link::{self, ShareFormat},
    },
    platform::{IS_BROWSER, random_seed, reserve_clipboard},
    record::Speed,
    render::{HardwareRequest, Look},
    search::{FoundRule, SearchGoal},
    session::Gesture,
    world::{Command, Lesson, Point, Preset},
};

impl App {
    /// Does what the action asks for, if it is allowed.
    pub fn perform(&mut self, action: Action) {
        let Some(report) = self.latest.report.clone() else {
            return match action {
                Action::Request(request) => self.controller.send(request),
                Action::ShowError(text) => self.toasts.error(text),
                Action::Quit => self.window_commands.end = Some(Ok(())),
                _ => {}
            };
        };
        match self.conditions(&report).check(&action) {
            // A report that lags behind the requests may not know yet of an edit that can be undone.
            Err(Refusal::EndOfHistory) if report.handled < self.controller.sent() => {
                self.run(action, &report)
            }
            Err(refusal) => refusal.message().into_iter().for_each(|text| self.toasts.info(text)),
            Ok(()) => self.run(action, &report),
        }
        self.send_tool_requests();
        self.environment.context.request_repaint();
    }

    fn run(&mut self, action: Action, report: &StatusReport) {
        if action.scope() != Scope::Window {
            self.close_explorer();
            self.panels.drop_bad_text(&self.latest.favorites);
        }
        if action.scope() == Scope::Opening {
            self.drop_show();
        }
        // A rule that is found late must not replace what the user has gone on to.
        let is_search = matches!(action, Action::Surprise | Action::Mutate);
        if !is_search
            && (matches!(action.scope(), Scope::Starting | Scope::Opening)
                || matches!(
                    action,
                    Action::ToggleExplorer | Action::Explore(_) | Action::StartBenchmark { .. }
                ))
        {
            self.jobs.abandon(JobKind::Search);
        }
        let replaces_drawing = report.is_edited
            && matches!(
                action,
                Action::Preset(_)
                    | Action::Start(_)
                    | Action::Try(_)
                    | Action::Lesson(_)
                    | Action::Mandala
            );
        self.dispatch(action, report);
        if replaces_drawing {
            self.offer_drawing_back();
        }
    }

    fn offer_drawing_back(&mut self) {
        self.toasts.about(REPLACED, |toasts| {
            toasts.offer(
                "That replaced your drawing. It can be undone.",
                "Bring it back",
                Action::UNDO,
            )
        });
    }

    fn dispatch(&mut self, action: Action, report: &StatusReport) {
        let board = report.setup_on_screen().size;
        let replayed = || report.replay.as_ref().map(|replay| replay.path.clone());
        match action {
            Action::Request(Request::PlayOrPause) if let Some(show) = &mut self.show => {
                show.is_paused ^= true
            }
            Action::Request(request) => self.request(request),
            Action::RandomFill => self.run(Action::Fill(random_seed()), report),
            Action::Fill(seed) if self.tools.selection.is_some() => {
                self.tools.fill_selection(self.fill_with(seed))
            }
            Action::Fill(seed) => {
                self.command(Command::Fill(self.fill_with(seed)), Gesture::Begins)
            }
            Action::Preset(preset) => {
                self.start(preset.recipe(random_seed()), preset, report.setup)
            }
            Action::Start(recipe) => self.start(recipe, Preset::DEFAULT, report.setup),
            Action::StartLinked(options) => {
                let origin = options.origin(self.environment.default_size, random_seed());
                self.start_from(Edit::Start(origin), origin.recipe.soup, options.preset())
            }
            Action::StartScript(script) => {
                let soup = script.origin.recipe.soup;
                self.start_from(Edit::Script(script), soup, Preset::DEFAULT)
            }
            Action::TakeRule(rule) => {
                self.command(Command::SetRule(rule), Gesture::Begins);
                self.request(Request::Play(true));
            }
            Action::Surprise => self.jobs.search(SearchGoal::Surprises),
            Action::Mutate => self.jobs.search(SearchGoal::Neighbors(self.current_recipe(report))),
            Action::AddFavorite(recipe) => self.dialogs.ask(Question::Name(recipe)),
            Action::AddBoardToFavorites => {
                self.dialogs.ask(Question::Name(self.current_recipe(report)))
            }
            Action::ToggleExplorer if self.explorer.is_some() => self.close_explorer(),
            Action::ToggleExplorer => _ = self.open_explorer(report),
            Action::Explore(topic) => self.open_explorer(report).turn_to(topic),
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
            Action::Lesson(number) => self.start_lesson(&Lesson::ALL[number]),
            Action::Mandala => self.set_up_mandala(),
            Action::Retime(timing) => self.change_export(replayed(), report, |export| {
                replayed().into_iter().for_each(|path| *export.timing_mut(&path) = timing)
            }),
            Action::Frame(size) => self.change_export(replayed(), report, |it| it.size = size),
            Action::ConfigureExport(settings) => {
                let recording = settings.recording(report).map(Into::into);
                self.change_export(recording, report, |export| *export = *settings)
            }
            Action::Recordings => {
                self.dialogs.recordings.open ^= true;
                self.list_recordings();
            }
            Action::RenameRecording(path) => self.dialogs.ask(Question::RecordingName(path)),
            Action::Record if report.recording => self.request(Request::StopRecording),
            Action::Record => self.request(Request::StartRecording(None)),

            Action::Color(color) => self.tools.choose_color(color),
            Action::Tool(tool) => self.tools.choose(tool),
            Action::ToolOptions(options) => self.tools.options = options,
            Action::AskText => (self.dialogs.text.open, self.dialogs.help_open) = (true, false),
            Action::Write(text, colors) => {
                self.jobs.write_words(text, board, self.tools.color, colors)
            }
            Action::Stamp(text, height) => self.stamp(&text, height, report.setup),
            Action::CycleEraser => self.tools.cycle_eraser(),
            Action::Mirror(symmetry) => self.tools.mirror(symmetry),
            Action::CycleMirror => self.tools.cycle_mirror(),
            Action::CycleZoom => self.tools.cycle_zoom(),
            Action::Cancel
                if self.progress_bars.cancel_blocking_work() || self.dialogs.close_one() => {}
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
            Action::Identify => self.tools.copy(CopyPurpose::Identify),
            Action::PasteText(text) => {
                self.read_pattern(text.len(), move || formats::read_pattern(&text))
            }
            Action::PastePicture(image) => self.paste_picture(image, report.setup),
            Action::PickPattern(pattern) => self.pick_pattern(pattern),
            Action::RenamePattern(pattern) => self.dialogs.ask(Question::PatternName(pattern)),
            Action::RenameGroup(rule) => self.dialogs.ask(Question::GroupName(rule)),
            Action::StartPasting(pattern) => {
                self.tools.choose(Tool::Paste(pattern));
                if self.environment.is_touch {
                    self.toasts.info("Tap the board to place it, and then pick a tool.");
                }
            }
            Action::ZoomIn => self.viewport.zoom_by(2.0),
            Action::ZoomOut => self.viewport.zoom_by(0.5),
            Action::Fit => {
                self.viewport.fills = false;
                self.viewport.camera.goal.fit()
            }
            Action::Grid => self.appearance.grid ^= true,
            Action::Look(look) => self.choose_look(look, report),
            Action::RecordedLook if report.replay.is_some() => {
                self.appearance.use_looks_of_replay()
            }
            Action::RecordedLook => self.appearance.use_looks_of_last_recording(),
            Action::CycleLook => self.choose_look(self.appearance.look(report).next(), report),
            Action::Palette(palette) => self.appearance.choose_palette(palette),
            Action::EditColors => self.dialogs.colors.open ^= true,
            Action::StrobeGuard => self.appearance.has_strobe_guard ^= true,
            Action::HideOverlay => {
                self.panels.are_hidden ^= true;
                if self.panels.are_hidden && !self.environment.is_touch {
                    self.toasts.info("H brings the controls back.");
                }
            }
            Action::FullScreen => self.window_commands.toggle_full_screen = true,
            Action::Show(worlds) => self.start_show(None, worlds, Presentation::default()),
            Action::Settings => self.panels.shows_settings ^= true,

            Action::AskPath(purpose) => {
                self.dialogs.ask_for_path(purpose, None, &self.environment.context)
            }
            Action::Chosen(purpose, path) => self.use_chosen_file(purpose, path, report),
            Action::CopyLink => self.share(ShareFormat::Link(page_address()), None, report),
            Action::CopyEmbedded => self.share_embedded(report),
            Action::CopyCommand => self.share(ShareFormat::Command, None, report),
            Action::Export => {
                if report.replay.is_some() {
                    self.export.source = ExportSource::Replay;
                }
                // A view is exported at the speed at which it plays.
                if let (false, Speed::PerSecond(speed)) = (self.dialogs.export_open, report.speed) {
                    self.export.speed = speed;
                }
                self.dialogs.export_open = true;
            }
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
            Action::StartBenchmark { quick } => {
                self.request(Request::Play(false));
                // The worlds in Help would play on, and slow the benchmark.
                self.dialogs.help_open = false;
                let hardware =
                    HardwareRequest::beside(EngineChoice::Gpu, self.environment.gpu.as_ref());
                let plan = if quick { Plan::Quick } else { Plan::Everything };
                let (runs, engines) = (None, Engines::Available);
                self.jobs.benchmark(BenchJob { plan, runs, verify: false, hardware, engines });
            }
            Action::ShowError(text) => self.toasts.error(text),
            Action::Quit if self.is_exporting() => {
                (self.quitting, self.window_commands.attention) =
                    (Quitting::AskingAboutExport, true)
            }
            Action::Quit | Action::QuitDespiteExport => {
                self.controller.send(self.quitting.wait_for(None))
            }
            Action::QuitUnsaved => {
                self.quitting = Quitting::Agreed;
                self.window_commands.end.get_or_insert(Ok(()));
            }
        }
    }

    pub fn finish_job(&mut self, result: JobResult) {
        let Some(board) = self.latest.report.as_ref().map(|it| (it.setup, it.status.generation))
        else {
            return;
        };
        match result {
            JobResult::Message(text) => self.toasts.info(text),
            JobResult::Warning(text) => self.toasts.warn(text),
            JobResult::Shared(Some((text, what))) => self.copy_shared(text, what),
            JobResult::Shared(None) => {
                let (button, purpose) = if IS_BROWSER {
                    ("Save as a page", FilePurpose::Page)
                } else {
                    ("Save it", FilePurpose::Save)
                };
                let text = "This world is too large to copy as text. A file holds it.";
                self.toasts.offer(text, button, Action::AskPath(purpose));
            }
            JobResult::Pasted(pasted) => {
                if let Some(pattern) = self.toasts.announce_paste(pasted, board) {
                    self.perform(Action::StartPasting(pattern));
                }
            }
            JobResult::LeftShow(world) if self.show.is_some() => self.end_show(world),
            JobResult::LeftShow(_) => {}
            JobResult::Written(cells, at) => self.start_from_words(cells, at),
            JobResult::Found(None) => self.toasts.info("Nothing near this rule is lively."),
            JobResult::Found(Some(FoundRule { recipe, change, .. })) => {
                let (action, text) = match change.is_empty() {
                    true => (Action::Start(recipe), format!("A surprise: {}", recipe.rule)),
                    false => (
                        Action::TakeRule(recipe.rule),
                        format!("Mutated: {change}, to {}", recipe.rule),
                    ),
                };
                self.perform(action);
                self.toasts.replace("find", text);
            }
            JobResult::Identified(identity) => self.dialogs.identity.open(*identity),
            JobResult::Benchmarked(report) => self.dialogs.benchmark.set_report(*report),
        }
    }

    fn request(&mut self, request: Request) {
        if let Request::Thumbnail(autosave) = &request {
            self.latest.autosaves.await_picture(autosave.fingerprint);
        }
        if matches!(request, Request::Open(..) | Request::Restore(..)) {
            self.toasts.forget(WORLD);
        }
        if let Request::Open(path, _) = &request
            && let Some(text) = path.to_str().filter(|text| link::fragment(text).is_some())
            && !self.follow_link(text)
        {
            return;
        }
        if matches!(request, Request::Restore(..)) {
            self.toasts.forget(LAST_WORLD);
        }
        if matches!(request, Request::Edit(_) | Request::Open(..) | Request::Restore(..)) {
            self.toasts.forget(REPLACED);
        }
        if matches!(request, Request::Edit(Edit::Undo)) {
            self.toasts.forget_remarks();
        }
        // A stroke or a figure must not continue in a different world from the one it began in.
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

    fn choose_look(&mut self, look: Look, report: &StatusReport) {
        self.appearance.choose(look);
        self.toasts.replace(
            "look",
            match look == Look::Age && report.setup.rule.rate.is_none() {
                true => "Age: this rule has no timers, so its cells do not age.".into(),
                false => format!("{}: {}.", look.name(), look.summary()),
            },
        );
    }
}
