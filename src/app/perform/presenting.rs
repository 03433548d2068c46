//! Shows a world as a link or a command asks, and starts, runs and ends a show.

use std::path::Path;

use crate::{
    app::{
        action::Action,
        error::AppError,
        jobs::JobKind,
        keys::{self, Focus},
        launch::Launch,
        presentation::{LinkedCamera, Presentation},
        show::{self, FirstWorld, Playlist, Show, SlideSettings, Worlds},
        state::App,
        toasts::WORLD,
        widgets::{target, to_pixels},
    },
    compositor::color32,
    controller::{Edit, LoadedFile, Request, StatusReport},
    formats::{Overrides, link},
    render::Hardware,
    session::Gesture,
    world::{Color, Command, World, WorldOptions},
};

impl App {
    /// Takes what a link that is being opened says about its view. Returns whether its world is to be opened
    /// on the board.
    pub(super) fn follow_link(&mut self, link: &str) -> bool {
        let presentation = match Presentation::of_link(link) {
            Ok(presentation) => presentation,
            Err(error) => {
                self.toasts.about(WORLD, |toasts| toasts.error(error));
                return false;
            }
        };
        link::palette_in(link).into_iter().for_each(|it| self.appearance.show_palette(it));
        let Some(worlds) = presentation.show.clone() else {
            self.presentation = Some(presentation).filter(|it| *it != Presentation::default());
            return true;
        };
        match LoadedFile::read(
            &*self.environment.platform.disk,
            Path::new(link),
            &Overrides::default(),
        ) {
            Ok(first) => self.start_show(Some(Box::new(|_| Some(first))), worlds, presentation),
            Err(error) => self.toasts.about(WORLD, |toasts| toasts.error(error)),
        }
        false
    }

    /// Applies a link's view once its world is on screen. None of it becomes a preference.
    pub fn apply_presentation(&mut self, report: &StatusReport) {
        let is_on_screen = report.handled == self.controller.sent()
            && report.setup_on_screen().size == report.setup.size;
        if report.flash_warning && self.environment.is_embedded && is_on_screen {
            // Nobody could answer the question, and the strobe guard cannot be turned off here.
            self.controller.send(Request::AcceptFlashing(true));
        }
        let Some(presentation) = self.presentation.take_if(|_| is_on_screen) else { return };
        self.panels.are_hidden |= presentation.hides_controls;
        match presentation.camera {
            Some(LinkedCamera::Showing(framing)) => self.viewport.wanted_framing = Some(framing),
            Some(LinkedCamera::Filling) => self.viewport.fills = true,
            None => {}
        }
        presentation.plays.into_iter().for_each(|plays| self.controller.send(Request::Play(plays)));
        self.take_look_and_speed(&presentation);
    }

    fn take_look_and_speed(&mut self, presentation: &Presentation) {
        presentation.look.into_iter().for_each(|look| self.appearance.choose(look));
        presentation
            .speed
            .into_iter()
            .for_each(|speed| self.controller.send(Request::Speed(speed)));
        self.preferences.ignore_next_changes();
    }

    /// A `first` world that is only the default soup was not asked for, so the playlist begins at once.
    pub fn start_show(
        &mut self,
        first: Option<FirstWorld>,
        worlds: Worlds,
        presentation: Presentation,
    ) {
        let is_asked_for =
            |it: &LoadedFile| !matches!(it, LoadedFile::Soup(it) if *it == WorldOptions::default());
        let first = first.map(|make| Box::new(move |board| make(board).filter(is_asked_for)) as _);
        let (platform, folder) =
            (self.environment.platform.clone(), self.environment.data_folder.clone());
        let each = presentation.each.unwrap_or(show::USUAL_TIME_EACH);
        let mut show = Show::new(first, Playlist::new(worlds, platform, folder), each);
        show.is_paused = self.environment.is_embedded && presentation.plays == Some(false);
        self.show = Some(show);
        self.take_look_and_speed(&presentation);
        self.tools.end_drag();
        self.controller.send(Request::Play(false));
    }

    /// Runs a frame of the show, in place of the board and all its controls.
    pub fn show_frame(&mut self, ui: &mut egui::Ui, report: &StatusReport) {
        let (screen, context) = (ui.ctx().viewport_rect(), ui.ctx().clone());
        let (look, palette) = (self.appearance.look(report), self.appearance.palette(report));
        let settings = SlideSettings {
            hardware: Hardware {
                processor: report.engine.clone(),
                display: self.environment.gpu.clone(),
            },
            platform: self.environment.platform.clone(),
            look,
            palette,
            speed: report.speed,
            board: show::board_for(screen.size()),
            pixels: to_pixels(screen.max, ui).round().max(glam::DVec2::ONE),
        };
        let Some(show) = &mut self.show else { return };
        // The first world must not start before the report has the show's speed.
        if (show.content.is_some() || report.handled == self.controller.sent())
            && let Err(reason) = show.frame(ui, &settings)
        {
            self.window_commands.end = Some(Err(AppError::Lost(reason)));
        }
        if show.content.is_none() {
            ui.painter().rect_filled(screen, 0.0, color32(palette, Color::Empty));
        }
        let mut actions = keys::actions(&context, &self.environment.bindings, Focus::Board, false);
        // A touch screen has no Esc key.
        if self.environment.is_touch && show.has_visitor() {
            let place = egui::Area::new(egui::Id::unique("leave"))
                .anchor(egui::Align2::RIGHT_TOP, [-8.0, 8.0]);
            let button = egui::Button::new("Leave the show").min_size(target(ui, 0.0, 0.0));
            actions.extend(
                place.show(&context, |ui| ui.add(button)).inner.clicked().then_some(Action::Cancel),
            );
        }
        for action in actions {
            match action {
                Action::Cancel | Action::Show(_) => self.leave_show(),
                Action::Quit => self.perform(action),
                _ if action == Action::STEP => self.show.iter_mut().for_each(Show::skip),
                _ => {}
            }
        }
    }

    /// Asks for the show's world. The show goes on until that has been read, and `end_show` is called then.
    pub fn leave_show(&mut self) {
        if self.jobs.is_running(JobKind::LeaveShow) {
            return;
        }
        match self.show.as_mut().map(Show::snapshot) {
            Some(Some(snapshot)) => self.jobs.leave_show(snapshot),
            Some(None) => self.end_show(None),
            None => {}
        }
    }

    /// Puts the show's last world on the board, in a way that can be undone.
    pub(super) fn end_show(&mut self, world: Option<World>) {
        self.drop_show();
        self.toasts.forget_remarks();
        if let Some(world) = world {
            if self.latest.report.as_ref().is_some_and(|report| report.is_edited) {
                self.offer_drawing_back();
            }
            self.controller.send(Request::CloseReplay);
            self.tools.selection = None;
            self.controller
                .send(Request::Edit(Edit::Command(Command::Load(world.into()), Gesture::Begins)));
            self.controller.send(Request::Play(true));
            self.viewport.camera.goal.fit();
        }
    }

    /// Returns a function that says how to start the program again so that the show goes on, if there is one. It starts on the CPU
    /// engine, because the GPU may have been what failed.
    pub fn launcher_to_resume_show(&self) -> Option<impl Fn() -> Launch + use<>> {
        let (show, environment) = (self.show.as_ref()?, &self.environment);
        let presentation = Presentation {
            look: Some(self.appearance.own_look()),
            speed: self.latest.report.as_ref().map(|report| report.speed),
            plays: Some(!show.is_paused),
            show: Some(show.playlist.worlds.clone()),
            each: Some(show.each),
            ..Presentation::default()
        };
        let (platform, folder) = (environment.platform.clone(), environment.data_folder.clone());
        let (palette, is_touch, is_embedded) =
            (self.appearance.own_palette(), environment.is_touch, environment.is_embedded);
        Some(move || Launch {
            presentation: presentation.clone(),
            palette,
            is_touch,
            is_embedded,
            ..Launch::new(WorldOptions::default(), platform.clone(), folder.clone())
        })
    }
}
