//! The parts of the interface. It needs no window, so tests can drive it.

use std::{path::PathBuf, sync::Arc, time::Duration};

use super::{
    appearance::Appearance,
    autosave_list::EarlierWorlds,
    dialogs::Dialogs,
    error::AppError,
    explorer::Explorer,
    job::Job,
    keys::{self, Binding, Focus},
    launch::{Launch, default_size},
    panels::Panels,
    preferences::Habits,
    progress::UnderWay,
    quitting::Quitting,
    style,
    toasts::{LAST_WORLD, Toasts},
    tools::{Tool, Tools},
    viewport::Viewport,
};
use crate::{
    controller::{Link, Opening, Progress, Report, Request, Shelving, Start},
    engine::{Choice, Gpu},
    formats::Pasted,
    platform::{IS_BROWSER, Platform, wait_for},
    render::{BACKDROP, Hardware, Scene, Staged, Subject},
    search::Find,
    storage::{Favorite, Settings},
    world::{Preset, Size},
};

/// What only the real window can do.
#[derive(Default)]
pub struct Wishes {
    pub paste: bool,
    pub toggle_full_screen: bool,
    /// There is a question that the user must see, even if the window is minimized.
    pub attention: bool,
    /// The window must close, and how that came about.
    pub end: Option<Result<(), AppError>>,
}

/// What the conductor has said.
#[derive(Default)]
pub struct Heard {
    /// Absent until the first world is there.
    pub report: Option<Report>,
    pub under_way: Vec<Arc<Progress>>,
    pub earlier: EarlierWorlds,
    pub favorites: Vec<Favorite>,
    pub recordings: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Jobs {
    /// Their outcomes are what to tell the user.
    pub files: Vec<Job<String>>,
    /// Its outcome is the text, unless that is too long.
    pub invitation: Option<Job<Option<String>>>,
    pub paste: Option<Job<Pasted>>,
    pub find: Option<Job<Find>>,
}

/// What the app was started with.
pub struct Fixtures {
    pub context: egui::Context,
    pub platform: Platform,
    pub gpu: Option<Gpu>,
    /// What a page draws through.
    pub web_graphics: Option<&'static str>,
    pub bindings: Vec<Binding>,
    pub default_size: Size,
    /// No file was named, so the last session's world is offered.
    pub is_fresh: bool,
    pub is_touch: bool,
    pub has_data_folder: bool,
    pub keeps_settings: bool,
}

pub struct App {
    pub fixtures: Fixtures,
    pub link: Link,
    pub heard: Heard,
    pub tools: Tools,
    pub viewport: Viewport,
    pub appearance: Appearance,
    pub panels: Panels,
    pub explorer: Option<Explorer>,
    pub dialogs: Dialogs,
    pub toasts: Toasts,
    pub under_way: UnderWay,
    pub jobs: Jobs,
    /// As the last frame ended, since Esc takes the focus away before the next begins.
    pub focus: Focus,
    pub wishes: Wishes,
    pub quitting: Quitting,
    pub habits: Habits,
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
        let Launch { mut choices, seed, mut file, look, record_to, data_folder, platform, .. } =
            launch;
        style::apply(context, launch.is_touch);
        if let Some((_, Opening::Soup(linked))) = file {
            (choices, file) = (linked, None);
        }
        let fixtures = Fixtures {
            context: context.clone(),
            platform: platform.clone(),
            gpu: hardware.display.clone(),
            web_graphics: hardware.display.as_ref().filter(|_| IS_BROWSER).map(web_graphics),
            bindings: keys::bindings(),
            default_size: default_size(small_screen),
            is_fresh: file.is_none(),
            is_touch: launch.is_touch,
            has_data_folder: data_folder.is_some(),
            keeps_settings: launch.settings.is_some(),
        };
        let (size, mut dialogs) = (fixtures.default_size, Dialogs::new(&hardware));
        let mut habits = Habits::new(launch.settings.unwrap_or_default());
        if let Some((path, Opening::Recording(_))) = &file {
            habits.note_file(path);
            dialogs.export.offer_recording(path.clone());
        }
        let (appearance, opening) =
            (Appearance::new(look, habits.look()), file.map(|(_, opening)| opening));
        let origin = choices.origin(size, seed);
        let soup = origin.recipe.soup;
        let start = Start { hardware, origin, opening, look: appearance.own_look(), data_folder };
        let mut app = Self {
            link: Link::start(start, platform, wake),
            heard: Heard::default(),
            tools: Tools::new(),
            viewport: Viewport::new(size),
            appearance,
            panels: Panels::new(soup),
            explorer: None,
            dialogs,
            toasts: Toasts::default(),
            under_way: UnderWay::default(),
            jobs: Jobs::default(),
            focus: Focus::Board,
            wishes: Wishes::default(),
            quitting: Quitting::default(),
            habits,
            fixtures,
        };
        app.tools.symmetry = soup.symmetry;
        app.refresh_lists();
        if launch.engine.tries_gpu() {
            // A page has no error to exit with, and can as well go on.
            let is_required = launch.engine == Choice::Gpu && !IS_BROWSER;
            app.link.send(Request::Engine { choice: launch.engine, is_required });
        }
        if record_to.is_some() {
            app.link.send(Request::StartRecording(record_to));
        }
        if app.fixtures.is_fresh {
            app.set_up_for(choices.preset());
        }
        if launch.is_still {
            app.link.send(Request::Play(false));
        }
        app.take_up_habits(choices.preset());
        launch.complaint.into_iter().for_each(|complaint| app.toasts.error(complaint));
        app
    }

    /// Another window may have changed them, so this is for whenever a menu opens or the window gets the focus.
    pub fn refresh_lists(&mut self) {
        if self.fixtures.has_data_folder {
            self.link.send(Request::Shelve(Shelving::ListFavorites));
            self.link.send(Request::Shelve(Shelving::ListRecordings));
            self.link.send(Request::ListAutosaves);
        }
    }

    fn take_up_habits(&mut self, preset: &Preset) {
        self.tools.color = self.habits.color().unwrap_or(self.tools.color);
        self.panels.folded.extend(self.habits.folded());
        self.habits.speed().into_iter().for_each(|speed| self.link.send(Request::Speed(speed)));
        // That preset has its own.
        if !preset.is_classic() {
            self.appearance.grid = self.habits.grid();
            self.habits.tool().into_iter().for_each(|tool| self.tools.choose(tool));
        }
    }

    /// Has those that have changed written, with any others.
    pub fn keep_habits(&mut self, mut changes: Settings) {
        if let Some(report) = &self.heard.report {
            changes.extend(self.habits.changes(
                report.speed,
                &self.appearance,
                &self.tools,
                &self.panels,
            ));
        }
        let files =
            std::mem::take(&mut self.habits.new_files).into_iter().map(Shelving::RememberFile);
        if self.fixtures.keeps_settings {
            let changes = (!changes.is_empty()).then_some(Shelving::Remember(changes));
            files.chain(changes).for_each(|change| self.link.send(Request::Shelve(change)));
        }
    }

    /// The tool, the grid and the playing that go with a preset.
    pub fn set_up_for(&mut self, preset: &Preset) {
        self.appearance.grid = preset.is_classic();
        self.tools.choose(if preset.is_classic() { Tool::Toggle } else { Tool::Pen });
        self.link.send(Request::Play(!preset.is_classic()));
    }

    pub fn send_tool_requests(&mut self) {
        for request in self.tools.take_requests() {
            if matches!(request, Request::Edit(_)) {
                self.toasts.forget(LAST_WORLD);
            }
            self.link.send(request);
        }
    }

    /// The file of the recording that is on screen.
    pub fn replayed(&self) -> Option<&PathBuf> {
        self.heard.report.as_ref()?.replay.as_ref().and(self.dialogs.export.recording.as_ref())
    }

    pub fn scene(&self) -> Option<Scene> {
        let report = self.heard.report.as_ref()?;
        Some(Scene {
            board: report.board.clone()?,
            camera: self.viewport.lens.shown,
            look: self.appearance.look(report),
            grid: self.appearance.grid
                || report.replay.as_ref().is_some_and(|replay| replay.shot.grid),
            diamonds: true,
            backdrop: BACKDROP,
        })
    }

    /// For a frame at this time, by any clock.
    pub fn staged(&self, now: Duration) -> Option<Staged> {
        let guarded_at = self.appearance.has_strobe_guard.then_some(now);
        let (subject, corner) = match self.explorer.as_ref().and_then(|it| it.subject.clone()) {
            Some(grid) => grid,
            None => (Subject::Board(self.scene()?.into()), self.viewport.corner),
        };
        Some(Staged { subject, corner, guarded_at })
    }

    pub fn note_easing(&mut self, is_easing: bool, now: Duration) {
        if self.appearance.note_easing(is_easing, now) {
            self.toasts
                .info("This flashes, so it is being eased. View > Strobe guard turns that off.");
        }
    }

    /// Lets the conductor finish, while the jobs are cancelled.
    pub fn close(&mut self) {
        self.keep_habits(Settings::new());
        let closed = self.link.close();
        self.explorer = None;
        (self.dialogs, self.jobs) = (Dialogs::new(&Hardware::default()), Jobs::default());
        wait_for(closed);
    }
}

fn web_graphics(gpu: &Gpu) -> &'static str {
    if gpu.adapter.raw.get_info().backend == wgpu::Backend::Gl { "WebGL2" } else { "WebGPU" }
}

/// So that not even a panic in the interface skips the autosave.
impl Drop for App {
    fn drop(&mut self) {
        self.close();
    }
}
