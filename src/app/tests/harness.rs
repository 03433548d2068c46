//! Drives an app that has no window, as a user would.

use std::{
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use egui::{Key, Modifiers};
use egui_kittest::{Harness, kittest::Queryable};

use crate::{
    app::{Launch, action::Action, jobs::JobKind, state::App},
    controller::StatusReport,
    platform::Platform,
    render::{Hardware, place_of},
    testing::{HANG_LIMIT, block_on},
    world::{Point, Preset, PresetChoice, World, WorldOptions},
};

pub struct Window {
    pub harness: Harness<'static, Option<App>>,
    pub folder: tempfile::TempDir,
    /// Gets a message whenever a frame is wanted at once.
    repaints: Receiver<()>,
}

impl Window {
    /// The `conway` preset's blinker, paused, under `rule`.
    pub fn new(rule: &str) -> Self {
        Self::sized([1280.0, 900.0], rule, tempfile::tempdir().unwrap())
    }

    pub fn sized(size: [f32; 2], rule: &str, folder: tempfile::TempDir) -> Self {
        Self::on(Hardware::default(), size, rule, folder)
    }

    pub fn on(hardware: Hardware, size: [f32; 2], rule: &str, folder: tempfile::TempDir) -> Self {
        Self::launched(hardware, size, Self::launch(rule, &folder), folder)
    }

    pub fn launch(rule: &str, folder: &tempfile::TempDir) -> Launch {
        let preset = Preset::named("conway").map(PresetChoice::Preset);
        let choices = WorldOptions {
            preset,
            rule: rule.parse().ok(),
            seed: Some(0),
            ..WorldOptions::default()
        };
        Launch::new(choices, Platform::system(), Some(folder.path().into()))
    }

    pub fn launched(
        hardware: Hardware,
        size: [f32; 2],
        launch: Launch,
        folder: tempfile::TempDir,
    ) -> Self {
        let (mut launch, (repaint, repaints)) = (Some(launch), mpsc::channel());
        let frame = move |ui: &mut egui::Ui, app: &mut Option<App>| {
            let start = || {
                let (context, repaint) = (ui.ctx().clone(), repaint.clone());
                context.set_request_repaint_callback(move |request| {
                    _ = request.delay.is_zero().then(|| repaint.send(()))
                });
                App::new(ui.ctx(), hardware.clone(), launch.take().unwrap(), false, move || {
                    context.request_repaint()
                })
            };
            app.get_or_insert_with(start).frame(ui, 0.0);
        };
        let harness =
            Harness::builder().with_size(size).with_step_dt(0.05).build_ui_state(frame, None);
        let mut window = Self { harness, folder, repaints };
        window.settle();
        window
    }

    pub fn app(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    pub fn report(&mut self) -> StatusReport {
        self.app().latest.report.clone().unwrap()
    }

    pub fn perform(&mut self, action: Action) {
        self.app().perform(action);
        self.settle();
    }

    /// Runs frames until `done`. Like a real window, it runs the next one only when the app asks for it.
    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + HANG_LIMIT;
        loop {
            self.repaints.try_iter().count();
            self.harness.step();
            if done(self) {
                return;
            }
            let left = deadline.saturating_duration_since(Instant::now());
            assert!(left > Duration::ZERO, "the window never reached that state");
            let delay =
                self.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay;
            _ = self.repaints.recv_timeout(delay.min(left));
        }
    }

    /// Waits until the controller has handled every request, and the results have been acted on and drawn.
    pub fn settle(&mut self) {
        for _ in 0..3 {
            self.until(|window| {
                let app = window.app();
                app.latest.in_progress.is_empty()
                    && ![JobKind::Save, JobKind::Share, JobKind::Paste]
                        .into_iter()
                        .any(|it| app.jobs.is_running(it))
                    && !app.viewport.camera.is_animating()
                    && app
                        .latest
                        .report
                        .as_ref()
                        .is_some_and(|it| it.handled == app.controller.sent())
            });
        }
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.settle();
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn type_into(&mut self, label: &str, text: &str) {
        self.harness.get_by_label(label).focus();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.into()));
        self.settle();
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Drags between two shares of a widget's width.
    pub fn slide(&mut self, label: &str, from: f32, to: f32) {
        let rect = self.harness.get_by_label(label).rect().shrink2(egui::vec2(6.0, 0.0));
        self.drag_through(
            [from, from.midpoint(to), to].map(|share| rect.lerp_inside([share, 0.5])),
        );
    }

    pub fn drag(&mut self, from: Point, to: Point) {
        let scale = self.harness.ctx.pixels_per_point();
        let viewport = &self.app().viewport;
        let on_screen = |cell: Point| {
            let pixel =
                viewport.corner.as_dvec2() + viewport.camera.shown.to_pixel(place_of(cell) + 0.5);
            egui::Pos2::from(pixel.as_vec2().to_array())
        };
        let points = [from, from, to].map(|cell| on_screen(cell) / scale);
        self.drag_through(points);
    }

    pub fn drag_through(&mut self, [start, middle, end]: [egui::Pos2; 3]) {
        self.harness.hover_at(start);
        self.harness.drag_at(start);
        self.harness.hover_at(middle);
        self.harness.hover_at(end);
        self.harness.drop_at(end);
        self.settle();
    }

    pub fn paste(&mut self, text: &str) {
        self.harness.event(egui::Event::Paste(text.into()));
        self.settle();
        self.settle();
    }

    /// Performs the action, and returns the text that it copies to the clipboard.
    pub fn copied(&mut self, action: Action) -> String {
        self.app().perform(action);
        self.next_copy()
    }

    pub fn next_copy(&mut self) -> String {
        let text = std::cell::RefCell::new(None);
        self.until(|window| {
            for command in &window.harness.output().platform_output.commands {
                if let egui::OutputCommand::CopyText(copied) = command {
                    text.replace(Some(copied.clone()));
                }
            }
            text.borrow().is_some()
        });
        text.take().unwrap()
    }

    /// Writes a file, and opens it.
    pub fn open(&mut self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
        self.perform(Action::open(self.path(name).into()));
    }

    /// Closes the window, and opens another with the same data folder, on a small soup.
    pub fn reopened(self) -> Self {
        let Self { harness, folder, .. } = self;
        drop(harness);
        let choices = WorldOptions { size: "30x30".parse().ok(), ..WorldOptions::default() };
        let launch = Launch { choices, starts_paused: true, ..Self::launch("", &folder) };
        Self::launched(Hardware::default(), [1280.0, 900.0], launch, folder)
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn rule(&mut self) -> String {
        self.report().setup.rule.to_string()
    }

    pub fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    pub fn world(&mut self) -> World {
        self.settle();
        let world = block_on(self.app().controller.snapshot()).unwrap().unpacked();
        self.app().toasts = Default::default();
        self.settle();
        world
    }
}
