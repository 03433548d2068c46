//! What each action does.

use std::{path::PathBuf, sync::Arc};

use super::{
    action::{Action, FilePurpose},
    dialogs::Question,
    explorer::{Explorer, Finds, TileContext},
    export_settings::ExportSource,
    jobs::{Contents, JobKind, JobResult},
    permissions::{Refusal, Scope},
    quitting::Quitting,
    state::{App, Environment},
    toasts::{LAST_WORLD, REPLACED, WORLD},
    tools::Tool,
};
use crate::{
    analysis::SampleFormat,
    bench_runner::{BenchJob, Engines, Plan, SavedReport},
    compositor::{Figure, Lettering},
    controller::{CopyPurpose, Edit, Request, StatusReport, UserDataRequest},
    engine::{EngineChoice, Setup},
    formats::{
        self, FormatError, NamedPattern, Output, Pasted, browser_library,
        link::{self, ShareFormat, split_off_engine},
        picture::Picture,
        rule_syntax,
    },
    platform::{HEAVY, IS_BROWSER, own_address, random_seed, reserve_clipboard},
    record::Speed,
    render::{HardwareRequest, Look},
    search::{FoundRule, SearchGoal},
    session::Gesture,
    world::{Command, Edges, Lesson, Origin, Pattern, Point, Preset, Recipe, Rule, Soup, Symmetry},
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
        // A rule that is found late must not replace what the user has gone on to.
        let is_search = matches!(action, Action::Surprise | Action::Mutate);
        if !is_search
            && (matches!(action.scope(), Scope::Starting | Scope::Opening)
                || matches!(
                    action,
                    Action::ToggleExplorer | Action::Explore(_) | Action::StartBenchmark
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
            self.toasts.about(REPLACED, |toasts| {
                toasts.offer(
                    "That replaced your drawing. It can be undone.",
                    "Bring it back",
                    Action::UNDO,
                )
            });
        }
    }

    fn dispatch(&mut self, action: Action, report: &StatusReport) {
        let board = report.setup_on_screen().size;
        match action {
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
            Action::Retime(timing) => {
                self.export
                    .timings
                    .extend(report.replay.as_ref().map(|replay| (replay.path.clone(), timing)));
                self.request(Request::Retime(timing));
            }
            Action::Frame(size) => self.export.size = size,
            Action::ConfigureExport(settings) => {
                self.export = *settings;
                let timing = report.replay.as_ref().map(|replay| self.export.timing(&replay.path));
                timing.into_iter().for_each(|timing| self.request(Request::Retime(timing)));
            }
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
            Action::Fit => self.viewport.camera.goal.fit(),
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
            Action::Settings => self.panels.shows_settings ^= true,

            Action::AskPath(purpose) => {
                self.dialogs.ask_for_path(purpose, None, &self.environment.context)
            }
            Action::Chosen(purpose, path) => self.use_chosen_file(purpose, path, report),
            Action::CopyLink => {
                // The link leaves out the engine, because what suits this machine may not suit the one that
                // opens it.
                self.share(
                    ShareFormat::Link(split_off_engine(&own_address().unwrap_or_default()).0),
                    report,
                )
            }
            Action::CopyCommand => self.share(ShareFormat::Command, report),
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
            Action::StartBenchmark => {
                self.request(Request::Play(false));
                let hardware =
                    HardwareRequest::beside(EngineChoice::Gpu, self.environment.gpu.as_ref());
                let (plan, runs, engines) =
                    (Plan::Everything, BenchJob::DEFAULT_RUNS, Engines::Available);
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
        let Some(board) = self.latest.report.as_ref().map(|report| report.setup) else { return };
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
        if let Request::Open(path, _) = &request {
            let linked = path.to_str().and_then(link::palette_in);
            linked.into_iter().for_each(|palette| self.appearance.show_palette(palette));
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

    fn start_lesson(&mut self, lesson: &Lesson) {
        self.command(Command::Load(lesson.world().into()), Gesture::Begins);
        self.request(Request::Play(false));
        self.dialogs.help_open = false;
        self.viewport.camera.goal.fit();
        self.toasts.info(format!("{} Play it, or step through it.", lesson.sentence));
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

    /// Puts words on a cleared board, and hands the user the spore gun in another color.
    fn start_from_words(&mut self, cells: Pattern, at: Point) {
        self.command(Command::Clear, Gesture::Begins);
        self.command(Command::SetRule(Preset::BLOOM.rule()), Gesture::Continues);
        self.command(Command::Paste { pattern: cells.into(), at }, Gesture::Continues);
        self.set_up_for(Preset::BLOOM);
        self.tools.choose(Tool::Gun);
        self.tools.color = self.tools.color.after(5);
        self.viewport.camera.goal.fit();
        self.toasts.info(
            "Now drag at a letter to shoot spores. A spore gives its color to all that it hits.",
        );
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

    /// The soup that the fill controls are set to.
    fn fill_with(&self, seed: u32) -> Soup {
        Soup {
            seed,
            first_color: self.tools.color,
            symmetry: self.tools.symmetry,
            ..self.panels.soup()
        }
    }

    /// The board's rule, with the soup that its world came from if that is known.
    pub fn current_recipe(&self, report: &StatusReport) -> Recipe {
        Recipe::of_soup(report.setup.rule, report.soup.unwrap_or(self.fill_with(report.setup.seed)))
    }

    fn open_explorer(&mut self, report: &StatusReport) -> &mut Explorer {
        let current = self.current_recipe(report);
        self.explorer.get_or_insert_with(|| {
            self.tools.cancel();
            self.controller.send(Request::Play(false));
            let Environment { gpu, context, platform, .. } = &self.environment;
            let tiles = TileContext {
                display: gpu.clone(),
                clock: platform.clock.clone(),
                context: context.clone(),
            };
            // The seed is short, so that it is easy to note down.
            let finds =
                self.last_finds.take().unwrap_or_else(|| Finds::new(random_seed() % 100_000));
            Explorer::new(current, report.playing, finds, tiles)
        })
    }

    fn close_explorer(&mut self) {
        if let Some(explorer) = self.explorer.take() {
            if explorer.was_playing {
                self.controller.send(Request::Play(true));
            }
            self.last_finds = Some(explorer.finds);
        }
    }

    /// A preset without a size of its own keeps the board's size, unless that came from another preset or from
    /// growth.
    fn start(&mut self, recipe: Recipe, preset: &Preset, Setup { size: board, edges, .. }: Setup) {
        let is_own =
            edges != Edges::Grow && Preset::ALL.iter().all(|other| other.size() != Some(board));
        let size =
            preset.size().unwrap_or(if is_own { board } else { self.environment.default_size });
        self.start_from(
            Edit::Start(Origin { recipe, size, edges: Edges::Wall }),
            recipe.soup,
            preset,
        );
    }

    fn start_from(&mut self, start: Edit, soup: Soup, preset: &Preset) {
        self.toasts.forget(WORLD);
        self.toasts.forget_paste();
        self.panels.fill_like(soup);
        self.request(Request::Edit(start));
        self.tools.mirror(soup.symmetry);
        self.viewport.camera.goal.fit();
        self.set_up_for(preset);
    }

    fn pick_pattern(&mut self, NamedPattern { name, rule, cells, .. }: NamedPattern) {
        self.dialogs.library.open = false;
        self.read_pattern(cells.len(), move || {
            let mut pasted = formats::read_pattern(&format!(
                "x = 0, rule = {}\n{cells}",
                rule_syntax::for_file(rule)
            ))?;
            pasted.about.name = Some(name);
            Ok(pasted)
        });
    }

    fn paste_picture(&mut self, image: Arc<egui::ColorImage>, board: Setup) {
        self.offer_lasting_rule(board);
        self.read_pattern(image.pixels().len().max(board.size.cells()), move || {
            let pixels = bytemuck::cast_slice(image.pixels());
            Ok(Picture::of_premultiplied(image.resolution().map(|side| side as u32), pixels)?
                .pasted(board.size))
        });
    }

    fn stamp(&mut self, text: &str, height: u32, board: Setup) {
        match Lettering::new(text, None) {
            Ok(words) => {
                self.offer_lasting_rule(board);
                self.perform(Action::StartPasting(words.sized(height, self.tools.color).into()));
            }
            Err(error) => self.toasts.error(error),
        }
    }

    fn offer_lasting_rule(&mut self, board: Setup) {
        if board.rule != Preset::BLOOM.rule() {
            let use_rule = Action::command(Command::SetRule(Preset::BLOOM.rule()), Gesture::Begins);
            self.toasts.offer(
                "Under the rule “bloom” it would last, and grow slowly.",
                "Use that rule",
                use_rule,
            );
        }
    }

    /// A short text is read at once, so that a click just after the paste already places the pattern.
    fn read_pattern(
        &mut self,
        bytes: usize,
        read: impl FnOnce() -> Result<Pasted, FormatError> + Send + 'static,
    ) {
        self.jobs.abandon(JobKind::Paste);
        if bytes < HEAVY {
            self.finish_job(JobResult::Pasted(read()))
        } else {
            self.jobs.read_pattern(read)
        }
    }

    fn share(&mut self, format: ShareFormat, report: &StatusReport) {
        let palette = self.appearance.chosen_palette(report);
        if let Some(origin) = report.origin.filter(|_| !self.controller.is_outdated(report)) {
            return self.copy_shared(format.to_soup(origin, palette), "this world from its start");
        }
        reserve_clipboard();
        self.jobs.share(format, palette, self.controller.script(), self.controller.snapshot());
    }

    fn copy_shared(&mut self, text: String, what: &str) {
        let caveat = if text.starts_with("file:") {
            " It leads to a file on this device: to send a world, save it as a page."
        } else if text.starts_with('#') {
            " Paste it into Sporelife, or after the address of a Sporelife page."
        } else {
            ""
        };
        self.toasts.replace("copied", format!("Copied. It opens {what}.{caveat}"));
        self.environment.context.copy_text(text);
    }

    fn use_chosen_file(&mut self, purpose: FilePurpose, path: PathBuf, report: &StatusReport) {
        let replayed = report.replay.as_ref().map(|replay| replay.path.clone());
        match purpose {
            FilePurpose::Open => self.run(Action::open(path), report),
            FilePurpose::Save => {
                let output = Output::for_path(&path).unwrap_or(Output::Spore);
                self.request(Request::SaveAs(path, output));
            }
            FilePurpose::SaveElsewhere => self.controller.send(self.quitting.wait_for(Some(path))),
            FilePurpose::Screenshot => {
                if let Some((gpu, scene)) = self.environment.gpu.clone().zip(self.scene()) {
                    self.jobs.screenshot(path, gpu, scene, self.controller.snapshot());
                }
            }
            FilePurpose::Page => {
                let contents = self.contents(replayed);
                self.jobs.save_page(path, contents);
            }
            FilePurpose::Recording => {
                if let Some(recording) = replayed.or(self.export.last_recording.clone()) {
                    self.jobs.copy_file(recording, path);
                }
            }
            FilePurpose::Plot => {
                let (plot, setup, format) =
                    (report.plot.clone(), report.setup, SampleFormat::for_path(&path));
                self.jobs.write_file(path, move |out| plot.write(format, setup, out));
            }
            FilePurpose::Library(only) => self.export_library(path, only),
            FilePurpose::SaveReport => {
                if let Some(results) = self.dialogs.benchmark.report.clone() {
                    self.jobs.write_file(path, move |out| results.write(out));
                }
            }
            FilePurpose::CompareReport => {
                match SavedReport::read(&*self.environment.platform.disk, &path) {
                    Ok(saved) => self.dialogs.benchmark.compare_with(saved),
                    Err(error) => self.toasts.error(error),
                }
            }
            FilePurpose::Export => self.start_export(path, report),
        }
    }

    fn export_library(&mut self, path: PathBuf, only: Option<Rule>) {
        let patterns = self.dialogs.library.patterns().to_vec();
        let mut rules =
            patterns.iter().map(|it| it.rule).filter(|&rule| only.is_none_or(|it| it == rule));
        if let Some(rule) = rules.find(|&rule| !browser_library::can_run(rule)) {
            self.toasts.warn(format!(
                "The browser game cannot run {rule}, and will take the nearest rule that it has. Sporelife reads it back exactly."
            ));
        }
        let since_1970 = web_time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let now =
            jiff::Timestamp::from_millisecond(since_1970.as_millis() as i64).unwrap_or_default();
        self.jobs.write_file(path, move |out| browser_library::write(&patterns, only, now, out));
    }

    /// The recording if there is one, and else the world on screen.
    fn contents(&mut self, recording: Option<PathBuf>) -> Contents {
        recording.map_or_else(|| Contents::World(self.controller.snapshot()), Contents::Recording)
    }

    fn start_export(&mut self, path: PathBuf, report: &StatusReport) {
        // The export's own device may fail where the window's has not, and the CPU engine then takes over.
        let engine =
            if report.engine.gpu().is_some() { EngineChoice::Auto } else { report.engine.choice() };
        let hardware = HardwareRequest::beside(engine, self.environment.gpu.as_ref());
        let contents = self.contents(self.export.recording(report).map(Into::into));
        let view = (self.export.generations, self.export.speed, self.view_state(report));
        self.jobs.export(
            path,
            contents,
            view,
            self.export.options(report, &self.appearance),
            hardware,
        );
        self.dialogs.export_open = false;
    }
}
