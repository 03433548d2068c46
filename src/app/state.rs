//! The interface's state, its start and its end. It needs no window, so tests can drive it.

use std::{collections::HashMap, path::PathBuf, sync::Arc, time::Duration};

use futures_lite::future::Boxed;

use super::{
    appearance::Appearance,
    autosave_list::AutosaveList,
    dialogs::Dialogs,
    error::AppError,
    explorer::{Explorer, Finds},
    export_settings::ExportSettings,
    jobs::{JobKind, Jobs},
    keys::{self, Binding, Focus},
    launch::{Launch, default_size},
    panels::Panels,
    permissions::Conditions,
    preferences::Preferences,
    presentation::Presentation,
    progress::ProgressBars,
    quitting::Quitting,
    show::Show,
    style,
    toasts::{LAST_WORLD, REPLACED, Toasts},
    tools::{Tool, Tools},
    viewport::Viewport,
};
use crate::{
    compositor::PlacedContent,
    controller::{
        ControllerHandle, Edit, LoadedFile, RecordingRequest, Request, Start, StatusReport,
        UserDataRequest,
    },
    engine::{EngineChoice, Gpu},
    job::Progress,
    platform::{IS_BROWSER, Platform, wait_for},
    record::{ClipSettings, ViewState},
    render::{BACKDROP, FrameContent, Hardware, Scene},
    storage::{Favorite, Settings},
    world::{Color, Preset, Size, WorldOptions},
};

/// At this many points a cell, a spore and its trail stand out from the cells.
const FIRST_CELL_SIZE: f32 = 6.0;

/// What only the real window can do.
#[derive(Default)]
pub struct WindowCommands {
    pub paste: bool,
    pub toggle_full_screen: bool,
    /// There is a question that the user must see, even if the window is minimized.
    pub attention: bool,
    /// The window must close, with this result.
    pub end: Option<Result<(), AppError>>,
}

/// The latest that the controller has reported.
#[derive(Default)]
pub struct ControllerState {
    /// This is `None` until the first world is ready.
    pub report: Option<StatusReport>,
    pub in_progress: Vec<Arc<Progress>>,
    pub autosaves: AutosaveList,
    pub favorites: Vec<Favorite>,
}

/// What the app was started with.
pub struct Environment {
    pub context: egui::Context,
    pub platform: Platform,
    pub gpu: Option<Gpu>,
    /// The graphics API that a page draws with.
    pub web_graphics: Option<&'static str>,
    pub bindings: Vec<Binding>,
    pub default_size: Size,
    /// No file was named, so the last session's world is offered.
    pub is_fresh: bool,
    pub is_touch: bool,
    pub is_embedded: bool,
    pub data_folder: Option<PathBuf>,
    pub keeps_settings: bool,
}

pub struct App {
    pub environment: Environment,
    pub controller: ControllerHandle,
    pub latest: ControllerState,
    pub tools: Tools,
    pub viewport: Viewport,
    pub appearance: Appearance,
    pub panels: Panels,
    /// What a link asks for, until its world is on screen.
    pub presentation: Option<Presentation>,
    pub show: Option<Show>,
    /// This ends when the last show's controllers have finished.
    closing_show: Option<Boxed<()>>,
    pub explorer: Option<Explorer>,
    /// What Explore showed when it closed, which it shows again.
    pub last_finds: Option<Finds>,
    /// The line that invites a newcomer to draw is on screen.
    pub is_inviting: bool,
    pub dialogs: Dialogs,
    pub export: ExportSettings,
    /// A recording whose trim or frame has changed. Its file is written once the pointer is released.
    pub unsaved_clip: Option<(PathBuf, ClipSettings)>,
    /// What each recording's header said when it was last read.
    pub clips_in_files: HashMap<PathBuf, ClipSettings>,
    pub toasts: Toasts,
    pub progress_bars: ProgressBars,
    pub jobs: Jobs,
    /// The focus at the end of the last frame, because Esc takes it away before the next begins.
    pub focus: Focus,
    pub window_commands: WindowCommands,
    pub quitting: Quitting,
    pub preferences: Preferences,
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
        let Launch {
            mut choices,
            seed,
            mut file,
            mut presentation,
            record_to,
            data_folder,
            platform,
            ..
        } = launch;
        style::apply(context, launch.is_touch);
        // The world that was asked for is the show's first, and the board behind the show has the default one.
        let show = presentation.show.take().map(|worlds| {
            let given = file.take().unwrap_or(LoadedFile::Soup(std::mem::take(&mut choices)));
            (launch.first_of_show.unwrap_or(Box::new(|_| Some(given))), worlds)
        });
        presentation.plays = match launch.starts_paused {
            true => Some(false),
            false => presentation.plays.or(launch.is_embedded.then_some(true)),
        };
        if let Some(LoadedFile::Soup(linked)) = file {
            (choices, file) = (linked, None);
        }
        let is_fresh = file.is_none();
        let script = match file.take_if(|file| matches!(file, LoadedFile::Script(_))) {
            Some(LoadedFile::Script(script)) => Some(script),
            _ => None,
        };
        let environment = Environment {
            context: context.clone(),
            platform: platform.clone(),
            gpu: hardware.display.clone(),
            web_graphics: hardware.display.as_ref().filter(|_| IS_BROWSER).map(web_graphics),
            bindings: keys::bindings(),
            default_size: default_size(small_screen),
            is_fresh,
            is_touch: launch.is_touch,
            is_embedded: launch.is_embedded,
            data_folder: data_folder.clone(),
            keeps_settings: launch.settings.is_some(),
        };
        let is_first_start = launch.settings.as_ref().is_some_and(Settings::is_empty);
        let preferences = Preferences::new(launch.settings.unwrap_or_default());
        let mut appearance = Appearance::new(presentation.look, preferences.look());
        appearance.preferred_palette = preferences.palette("palette");
        launch.palette.into_iter().for_each(|palette| appearance.show_palette(palette));
        let (look, palette) = (Some(appearance.own_look()), appearance.own_palette());
        let view_state = ViewState { look, palette, ..ViewState::default() };
        let origin =
            script.as_ref().map_or(choices.origin(environment.default_size, seed), |it| it.origin);
        let start = Start { hardware, origin, loaded: file, view_state, data_folder };
        let mut app = Self {
            jobs: Jobs::new(context, platform.disk.clone()),
            controller: ControllerHandle::start(start, platform, wake),
            latest: ControllerState::default(),
            tools: Tools::new(),
            viewport: Viewport::new(environment.default_size),
            appearance,
            panels: Panels::new(),
            presentation: None,
            show: None,
            closing_show: None,
            explorer: None,
            last_finds: None,
            is_inviting: false,
            dialogs: Dialogs::new(launch.file_picker),
            export: ExportSettings::new(),
            unsaved_clip: None,
            clips_in_files: HashMap::new(),
            toasts: Toasts::default(),
            progress_bars: ProgressBars::default(),
            focus: Focus::Board,
            window_commands: WindowCommands::default(),
            quitting: Quitting::default(),
            preferences,
            environment,
        };
        app.tools.symmetry = origin.recipe.soup.symmetry;
        app.panels.fill_like(origin.recipe.soup);
        app.refresh_lists();
        if launch.engine.tries_gpu() {
            // A page cannot exit with an error, so it continues on the CPU engine.
            let is_required = launch.engine == EngineChoice::Gpu && !IS_BROWSER;
            app.controller.send(Request::Engine { choice: launch.engine, is_required });
        }
        let plays = is_fresh || script.is_some();
        script
            .into_iter()
            .for_each(|script| app.controller.send(Request::Edit(Edit::Script(script))));
        if record_to.is_some() {
            app.controller.send(Request::StartRecording(record_to));
        }
        // Whoever names a world, by an option or a link, wants to see all of it.
        if is_first_start
            && is_fresh
            && show.is_none()
            && choices == WorldOptions::default()
            && presentation.camera.is_none()
        {
            app.introduce();
        }
        app.panels.are_hidden = presentation.hides_controls || launch.is_embedded;
        app.viewport.keeps_framing = launch.is_embedded;
        if let Some((first, worlds)) = show {
            app.apply_preferences(Preset::DEFAULT);
            app.start_show(Some(first), worlds, presentation);
        } else {
            if presentation.plays == Some(false) {
                app.controller.send(Request::Play(false));
            }
            app.presentation = Some(presentation);
            if plays {
                app.set_up_for(choices.preset());
            }
            app.apply_preferences(choices.preset());
        }
        launch.settings_error.into_iter().for_each(|text| app.toasts.error(text));
        app
    }

    /// Reloads the favorites and the autosaves, which another window may have changed. It is called
    /// whenever a menu or Explore opens, or the window gets the focus.
    pub fn refresh_lists(&mut self) {
        if self.environment.data_folder.is_some() {
            self.controller.send(Request::UserData(UserDataRequest::ListFavorites));
            self.controller.send(Request::ListAutosaves);
        }
    }

    /// Shows the world from near, with an invitation. Any stored setting keeps that from happening again.
    fn introduce(&mut self) {
        (self.is_inviting, self.viewport.wanted_cell_size) = (true, Some(FIRST_CELL_SIZE));
        self.save_preferences([("introduced".into(), "true".into())].into());
    }

    fn apply_preferences(&mut self, preset: &Preset) {
        self.tools.color = self.preferences.color().unwrap_or(self.tools.color);
        self.dialogs.colors.edited = self.preferences.palette("edited palette");
        self.panels.folded.extend(self.preferences.folded());
        self.preferences
            .speed()
            .into_iter()
            .for_each(|speed| self.controller.send(Request::Speed(speed)));
        // The classic preset sets its own grid and tool.
        if !preset.is_classic() {
            self.appearance.grid = self.preferences.grid();
            self.preferences.tool().into_iter().for_each(|tool| self.tools.choose(tool));
        }
    }

    /// Stores the preferences that have changed, together with `changes`.
    pub fn save_preferences(&mut self, mut changes: Settings) {
        if let Some(report) = &self.latest.report {
            changes.extend(self.preferences.changes(
                report.speed,
                &self.appearance,
                &self.tools,
                &self.panels,
                self.dialogs.colors.edited,
            ));
        }
        let files = std::mem::take(&mut self.preferences.new_files)
            .into_iter()
            .map(UserDataRequest::AddRecentFile);
        if self.environment.keeps_settings {
            let changes = (!changes.is_empty()).then_some(UserDataRequest::SaveSettings(changes));
            files.chain(changes).for_each(|change| self.controller.send(Request::UserData(change)));
        }
    }

    pub fn save_clip(&mut self) {
        // A page can write to its storage, but not to a file that the user has picked.
        let is_writable = |path: &PathBuf| !IS_BROWSER || path.components().count() > 1;
        let unsaved = self.unsaved_clip.take().filter(|_| self.environment.data_folder.is_some());
        if let Some((path, clip)) = unsaved.filter(|(path, _)| is_writable(path)) {
            self.controller.send(Request::Recordings(RecordingRequest::KeepClip(path, clip)));
        }
    }

    /// Chooses the tool and the grid that go with a preset, and whether it plays.
    pub fn set_up_for(&mut self, preset: &Preset) {
        self.appearance.grid = preset.is_classic();
        self.tools.choose(if preset.is_classic() { Tool::Toggle } else { Tool::default() });
        let asked_for = self.presentation.as_ref().and_then(|it| it.plays);
        self.controller.send(Request::Play(asked_for.unwrap_or(!preset.is_classic())));
    }

    pub fn send_tool_requests(&mut self) {
        for request in self.tools.take_requests() {
            if matches!(request, Request::Edit(_)) {
                self.toasts.forget(LAST_WORLD);
                self.toasts.forget(REPLACED);
            }
            self.controller.send(request);
        }
    }

    pub fn conditions(&self, report: &StatusReport) -> Conditions {
        Conditions {
            is_replay: report.replay.is_some(),
            is_exploring: self.explorer.is_some(),
            is_benchmarking: self.jobs.is_running(JobKind::Benchmark),
            is_exporting: self.is_exporting(),
            is_recording: report.recording,
            can_undo: report.can_undo,
            can_redo: report.can_redo,
            can_step_back: report.rewind.0 > 0,
            has_selection: self.tools.selection.is_some(),
            can_transform: self.tools.can_transform(),
            has_recording: report.replay.is_some() || self.export.last_recording.is_some(),
            has_favorites: !self.latest.favorites.is_empty(),
            has_notes: report.source.as_ref().is_some_and(|file| !file.about.is_empty()),
        }
    }

    pub fn is_exporting(&self) -> bool {
        self.jobs.is_running(JobKind::Export)
    }

    /// How the board is shown, without the pointer.
    pub fn view_state(&self, report: &StatusReport) -> ViewState {
        ViewState {
            framing: self.viewport.camera.shown.framing(),
            grid: self.appearance.has_grid(report),
            look: Some(self.appearance.look(report)),
            palette: self.appearance.chosen_palette(report),
            ..ViewState::default()
        }
    }

    /// The board as it is on screen.
    pub fn scene(&self) -> Option<Scene> {
        let report = self.latest.report.as_ref()?;
        let palette = self.appearance.palette(report);
        Some(Scene {
            board: report.board.clone()?,
            camera: self.viewport.camera.shown,
            look: self.appearance.look(report),
            palette,
            grid: self.appearance.has_grid(report),
            diamonds: true,
            backdrop: if self.environment.is_embedded {
                palette.srgb(Color::Empty)
            } else {
                BACKDROP
            },
        })
    }

    /// What the board's area shows at `time` since the start: a show, Explore's grid, or else the board.
    pub fn content(&self, time: Duration) -> Option<PlacedContent> {
        if let Some(show) = &self.show {
            let (content, corner) = (show.content.clone()?, glam::UVec2::ZERO);
            return Some(PlacedContent { content, corner, guarded_at: Some(time) });
        }
        let (content, corner) = match self.explorer.as_ref().and_then(|it| it.content.clone()) {
            Some(grid) => grid,
            None => (FrameContent::Board(self.scene()?.into()), self.viewport.corner),
        };
        Some(PlacedContent {
            content,
            corner,
            guarded_at: self.appearance.has_strobe_guard.then_some(time),
        })
    }

    pub fn drop_show(&mut self) {
        if let Some(show) = self.show.take() {
            self.closing_show = Some(Box::pin(show.close()));
        }
    }

    /// Waits for the files that are being saved, cancels all other jobs, and waits for the controller to finish.
    pub fn close(&mut self) {
        self.save_preferences(Settings::new());
        self.save_clip();
        let closed = self.controller.close();
        self.explorer = None;
        self.drop_show();
        self.closing_show.take().into_iter().for_each(wait_for);
        if let Some(error) = self.jobs.finish() {
            self.window_commands.end = Some(Err(AppError::Failed(error.to_string())));
        }
        wait_for(closed);
    }
}

fn web_graphics(gpu: &Gpu) -> &'static str {
    if gpu.adapter.raw.get_info().backend == wgpu::Backend::Gl { "WebGL2" } else { "WebGPU" }
}

/// Closing on drop means that not even a panic in the interface skips the autosave.
impl Drop for App {
    fn drop(&mut self) {
        self.close();
    }
}
