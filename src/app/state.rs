//! The interface's state, and one frame of it. It needs no window, so tests can drive it.

use std::path::PathBuf;

use super::{
    AppError, Launch, SMALL_WIDTH,
    actions::{self, Action, Binding},
    default_size,
    dialogs::Dialogs,
    driver::{Driver, Edit, Hardware, Link, Notice, Opening, Purpose, Report, Request},
    notices::Toasts,
    panels::{self, Drafts},
    population::PopulationLog,
    tools::{Tool, Tools},
    viewport::Viewport,
};
use crate::{
    engine::Gpu,
    formats::{self, Output, rle},
    record::Shot,
    render::{Camera, Framing, Scene, cell_at},
    session::Gesture,
    world::{Command, Point, Preset},
};

/// What only the real window can do.
#[derive(Default)]
pub struct Wishes {
    pub paste: bool,
    pub toggle_full_screen: bool,
    pub quit: bool,
}

pub struct App {
    // Dialogs hold background jobs, which must end before the driver does.
    pub dialogs: Dialogs,
    pub link: Link,
    pub context: egui::Context,
    pub gpu: Option<Gpu>,
    pub report: Report,
    pub tools: Tools,
    pub viewport: Viewport,
    pub toasts: Toasts,
    pub drafts: Drafts,
    pub population: PopulationLog,
    pub bindings: Vec<Binding>,
    pub overlay_hidden: bool,
    pub small_screen: bool,
    pub frames_per_second: f64,
    /// Where Save writes without asking. Starting on another world forgets it.
    pub save_path: Option<PathBuf>,
    pub wishes: Wishes,
    /// Why the window must close.
    pub failure: Option<String>,
    look: (Option<Point>, Shot),
    /// The camera that a replay last asked for. Until it asks for another, the viewer may look around.
    replay_framing: Option<Framing>,
}

impl App {
    /// Without a GPU it runs on the CPU engine and has no board to draw.
    pub fn new(
        context: &egui::Context,
        hardware: Hardware,
        launch: Launch,
        small_screen: bool,
    ) -> Result<Self, AppError> {
        panels::set_style(context);
        let Launch { generate, opening, preset, soup, record_to, data_folder } = launch;
        let is_fresh = opening.is_none();
        let (world, warnings, opening) = match opening {
            Some(Opening::World(opened)) => (opened.world, opened.warnings, None),
            other => (generate(default_size(small_screen)), Vec::new(), other),
        };
        let focus = if is_fresh { None } else { world.live_bounds() };
        let mut driver = Driver::new(hardware.clone(), world, data_folder.clone())?;
        driver.tell(warnings);
        if let Some(opening) = opening {
            driver.open(opening);
        }
        let waker = context.clone();
        let link = Link::start(driver, move || waker.request_repaint());
        let report = link.peek();
        let mut app = Self {
            dialogs: Dialogs::new(data_folder.as_deref()),
            link,
            context: context.clone(),
            gpu: hardware.gpu,
            tools: Tools::new(),
            viewport: Viewport::new(report.setup.size),
            toasts: Toasts::default(),
            drafts: Drafts::new(report.setup, soup),
            population: PopulationLog::default(),
            bindings: actions::bindings(),
            overlay_hidden: false,
            small_screen,
            frames_per_second: 0.0,
            save_path: None,
            wishes: Wishes::default(),
            failure: None,
            look: Default::default(),
            replay_framing: None,
            report,
        };
        if let Some(path) = app.report.previous_session.clone().filter(|_| is_fresh) {
            app.toasts.offer(
                "The world of your last session was saved.",
                "Restore it",
                Action::OpenPath(path),
            );
        }
        hardware.excuse.into_iter().for_each(|excuse| app.toasts.error(excuse));
        app.viewport.focus = focus;
        if record_to.is_some() {
            app.link.send(Request::StartRecording(record_to));
        }
        if is_fresh {
            app.set_up_for(preset);
        }
        Ok(app)
    }

    /// The tool, the grid and the playing that go with a preset.
    pub fn set_up_for(&mut self, preset: &Preset) {
        self.viewport.grid = preset.classic;
        self.tools.choose(if preset.classic { Tool::Toggle } else { Tool::Pen });
        self.play(!preset.classic);
    }

    pub fn play(&mut self, playing: bool) {
        self.report.playing = playing;
        self.link.send(Request::Play(playing));
    }

    pub fn command(&mut self, command: Command, gesture: Gesture) {
        match command {
            Command::SetRule(rule) => self.report.setup.rule = rule,
            Command::SetEdges(edges) => self.report.setup.edges = edges,
            Command::Clear | Command::Fill(_) => self.save_path = None,
            _ => {}
        }
        self.link.send(Request::Edit(Edit::Command(command, gesture)));
    }

    pub fn scene(&self) -> Option<Scene<'_>> {
        let Viewport { camera, corner, grid, .. } = self.viewport;
        let grid = grid || self.report.replay.as_ref().is_some_and(|replay| replay.shot.grid);
        self.report.board.as_ref().map(|board| Scene {
            board,
            camera,
            corner,
            grid,
            diamonds: true,
        })
    }

    pub fn frame(&mut self, ui: &mut egui::Ui) {
        let is_modal = self.context.memory(|memory| memory.top_modal_layer().is_some());
        self.viewport.is_covered = is_modal || egui::Popup::is_any_open(&self.context);
        self.listen();
        self.take_keys_and_drops();
        if !self.overlay_hidden {
            panels::show(self, ui, ui.available_width() <= SMALL_WIDTH);
        }
        self.show_board(ui);
        self.show_dialogs();
        if let Some(action) = self.toasts.show(&self.context, self.viewport.rect) {
            self.perform(action);
        }
    }

    /// Takes in the driver's report and notices.
    pub fn listen(&mut self) {
        let (mut report, notices) = self.link.receive();
        if !self.link.is_current(&report) {
            // The controls keep what they have just been set to until the driver has caught up.
            let Report { setup, playing, speed, .. } = self.report;
            (report.setup.rule, report.setup.edges, report.playing, report.speed) =
                (setup.rule, setup.edges, playing, speed);
        }
        if report.setup.size != self.report.setup.size {
            (self.drafts.size, self.tools.selection) =
                ([report.setup.size.width(), report.setup.size.height()], None);
        }
        if report.status.spawn_limited_generations > 0
            && self.report.status.spawn_limited_generations == 0
        {
            self.toasts
                .info("The mover limit was reached, so a generation's new spores were dropped.");
        }
        self.population.add(report.census.0, report.census.1.population);
        self.report = report;
        notices.into_iter().for_each(|notice| self.take_notice(notice));
    }

    fn take_notice(&mut self, notice: Notice) {
        match notice {
            Notice::Info(text) => self.toasts.info(text),
            Notice::Error(text) => self.toasts.error(text),
            Notice::Fatal(text) => self.failure = Some(text),
            Notice::Copied(pattern, Purpose::Clipboard) => {
                self.context.copy_text(rle::pattern_text(&pattern, self.report.setup.rule))
            }
            Notice::Copied(pattern, Purpose::Carry) => self.tools.carry(pattern),
            Notice::Copied(pattern, Purpose::Library(name)) => self.keep_in_library(name, &pattern),
            Notice::Snapshot(world) => self.export_world(*world),
            Notice::Library(patterns) => {
                self.toasts.offer(
                    format!(
                        "This is a library of {}.",
                        panels::counted(patterns.len() as u64, "pattern")
                    ),
                    "Import them",
                    Action::Import(patterns),
                );
            }
            Notice::Opened(path) => {
                self.save_path = None;
                if self.report.replay.is_some() {
                    self.dialogs.export.offer_recording(path);
                }
            }
            Notice::Living(region) => self.viewport.focus = Some(region),
            Notice::Foreign(path, what) => {
                let text = format!("Cannot open {}: it needs {what}.", path.display());
                self.toasts.offer(text, "Open under this rule", Action::OpenAnyway(path));
            }
            Notice::Saved(path) => {
                self.toasts.info(format!("Saved {}", path.display()));
                if Output::for_path(&path) == Some(Output::Spore) {
                    self.save_path = Some(path);
                }
            }
            Notice::Recorded(path) => {
                self.toasts.offer(
                    format!("Recorded {}", path.display()),
                    "Replay",
                    Action::OpenPath(path.clone()),
                );
                self.dialogs.export.offer_recording(path);
            }
        }
    }

    fn take_keys_and_drops(&mut self) {
        let context = self.context.clone();
        if let Some(path) = context
            .input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            self.perform(Action::OpenPath(path));
        }
        if context.text_edit_focused() || self.viewport.is_covered {
            return;
        }
        for event in context.input(|input| input.events.clone()) {
            if let egui::Event::Paste(text) = event {
                self.paste(&text);
            }
        }
        for action in actions::from_keys(&context, &self.bindings) {
            self.perform(action);
        }
    }

    pub fn paste(&mut self, text: &str) {
        match formats::read_pattern(text) {
            Ok(pattern) if pattern.is_blank() => {
                self.toasts.info("The clipboard's pattern has no living cells.")
            }
            Ok(pattern) => self.tools.choose(Tool::Paste(pattern.into())),
            Err(error) => self.toasts.error(format!("Cannot paste: {error}")),
        }
    }

    fn show_board(&mut self, ui: &mut egui::Ui) {
        let board = self.report.setup.size;
        self.viewport.interact(ui, board, self.report.replay.is_none().then_some(&mut self.tools));
        self.send_tool_requests();

        let place = self.viewport.place();
        let shot = Shot {
            overlay: self.tools.overlay(place, board),
            framing: self.viewport.camera.framing(),
            grid: self.viewport.grid,
        };
        let replayed = self.report.replay.as_ref().map(|replay| &replay.shot);
        let wanted = replayed.map(|shot| shot.framing);
        if let Some(framing) = wanted.filter(|_| wanted != self.replay_framing) {
            self.viewport.camera = Camera::showing(board, self.viewport.camera.viewport(), framing);
        }
        self.replay_framing = wanted;
        self.viewport.paint(ui, &replayed.unwrap_or(&shot).overlay, replayed.is_some());

        let look = (place.map(cell_at), shot);
        if look != self.look {
            self.link.send(Request::Look(look.0, look.1.clone()));
            self.look = look;
        }
    }

    pub fn send_tool_requests(&mut self) {
        self.tools.take_requests().into_iter().for_each(|request| self.link.send(request));
    }
}
