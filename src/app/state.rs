//! The parts of the interface. It needs no window, so tests can drive it.

use std::sync::Arc;

use super::{
    dialogs::Dialogs,
    error::AppError,
    job::Job,
    keys::{self, Binding},
    launch::{Launch, default_size},
    panels::Panels,
    style,
    toasts::Toasts,
    tools::{Tool, Tools},
    under_way::UnderWay,
    viewport::Viewport,
};
use crate::{
    conductor::{Link, Progress, Report, Request, Start},
    engine::Gpu,
    platform::{Platform, block_on},
    render::Hardware,
    render::Scene,
    store::Autosave,
    world::{Pattern, Preset, Size},
};

/// What only the real window can do.
#[derive(Default)]
pub struct Wishes {
    pub paste: bool,
    pub toggle_full_screen: bool,
    /// The window must close, and how that came about.
    pub end: Option<Result<(), AppError>>,
}

/// What the conductor has said.
#[derive(Default)]
pub struct Heard {
    /// Absent until the first world is there.
    pub report: Option<Report>,
    pub under_way: Vec<Arc<Progress>>,
    pub autosaves: Vec<Autosave>,
}

#[derive(Default)]
pub struct Jobs {
    pub screenshot: Option<Job<String>>,
    pub paste: Option<Job<Pattern>>,
}

/// What the app was started with.
pub struct Fixtures {
    pub context: egui::Context,
    pub platform: Platform,
    pub gpu: Option<Gpu>,
    pub bindings: Vec<Binding>,
    pub default_size: Size,
    /// No file was named, so the last session's world is offered.
    pub is_fresh: bool,
}

pub struct App {
    pub fixtures: Fixtures,
    pub link: Link,
    pub heard: Heard,
    pub tools: Tools,
    pub viewport: Viewport,
    pub panels: Panels,
    pub dialogs: Dialogs,
    pub toasts: Toasts,
    pub under_way: UnderWay,
    pub jobs: Jobs,
    pub wishes: Wishes,
}

impl App {
    /// `wake` is called, from any thread, whenever there is something new to show.
    pub fn new(
        context: &egui::Context,
        hardware: Hardware,
        launch: Launch,
        small_screen: bool,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        style::apply(context);
        let Launch { generate, opening, preset, soup, record_to, data_folder, platform } = launch;
        let fixtures = Fixtures {
            context: context.clone(),
            platform: platform.clone(),
            gpu: hardware.display.clone(),
            bindings: keys::bindings(),
            default_size: default_size(small_screen),
            is_fresh: opening.is_none(),
        };
        let (size, dialogs) = (fixtures.default_size, Dialogs::new(&hardware));
        let start =
            Start { hardware, generate: Box::new(move || generate(size)), opening, data_folder };
        let mut app = Self {
            link: Link::start(start, platform, wake),
            heard: Heard::default(),
            tools: Tools::new(),
            viewport: Viewport::new(size),
            panels: Panels::new(soup),
            dialogs,
            toasts: Toasts::default(),
            under_way: UnderWay::default(),
            jobs: Jobs::default(),
            wishes: Wishes::default(),
            fixtures,
        };
        if record_to.is_some() {
            app.link.send(Request::StartRecording(record_to));
        }
        if app.fixtures.is_fresh {
            app.set_up_for(preset);
        }
        app
    }

    /// The tool, the grid and the playing that go with a preset.
    pub fn set_up_for(&mut self, preset: &Preset) {
        self.viewport.grid = preset.classic;
        self.tools.choose(if preset.classic { Tool::Toggle } else { Tool::Pen });
        self.link.send(Request::Play(!preset.classic));
    }

    pub fn send_tool_requests(&mut self) {
        self.tools.take_requests().into_iter().for_each(|request| self.link.send(request));
    }

    pub fn scene(&self) -> Option<Scene<'_>> {
        let (report, Viewport { camera, corner, grid, .. }) =
            (self.heard.report.as_ref()?, &self.viewport);
        let grid = *grid || report.replay.as_ref().is_some_and(|replay| replay.shot.grid);
        Some(Scene {
            board: report.board.as_ref()?,
            camera: *camera,
            corner: *corner,
            grid,
            diamonds: true,
        })
    }

    /// Lets the conductor finish, while the jobs are cancelled.
    pub fn close(&mut self) {
        let closed = self.link.close();
        (self.dialogs, self.jobs) = (Dialogs::new(&Hardware::default()), Jobs::default());
        block_on(closed);
    }
}

/// So that not even a panic in the interface skips the autosave.
impl Drop for App {
    fn drop(&mut self) {
        self.close();
    }
}
