//! What a desktop window and a page have in common: when to draw, a frame, and the title.

use std::time::Duration;

use super::{
    error::AppError, input_queue::InputQueue, launch::Launch, state::App, surface::Surface,
    widgets::counted,
};
use crate::{
    compositor::Layer,
    controller::{Notice, RateMeter, StatusReport},
    engine::EngineError,
    platform::{Instant, catch_panic},
    record::Speed,
    render::Hardware,
};

const TITLE_INTERVAL: Duration = Duration::from_millis(500);
/// A hidden window draws nothing, but it handles keys and updates its title this often.
const HIDDEN_INTERVAL: Duration = Duration::from_millis(200);
/// Frames that a software driver draws cost generations, so at full speed they are spaced within these bounds.
/// Input still gets a frame at once.
const FULL_SPEED_INTERVALS: (Duration, Duration) =
    (Duration::from_millis(70), Duration::from_secs(1));

pub struct AppRunner {
    pub app: App,
    pub surface: Surface,
    /// Whether the window was hidden in the last frame.
    pub is_hidden: bool,
    /// Where nothing waits for the display's refresh, this keeps frames from starving the simulation.
    pub shortest_frame: Duration,
    /// How long a frame holds up the simulation, where the two share a thread.
    pub frame_cost: Duration,
    pub next_frame: Option<Instant>,
    draws_on_cpu: bool,
    max_texture_side: usize,
    opened: Instant,
    last_frame: Instant,
    frames: RateMeter,
    pub input: InputQueue,
    title: (String, Instant),
}

impl AppRunner {
    /// Takes the result of [`Surface::best`]. `wake` must cause a call of [`Self::show_updates`].
    pub fn new(
        context: &egui::Context,
        (surface, hardware, fallback_note): (Surface, Hardware, Option<Notice>),
        launch: Launch,
        small_screen: bool,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let (draws_on_cpu, now) = (hardware.draws_on_cpu(), Instant::now());
        let mut app = App::new(context, hardware, launch, small_screen, wake);
        fallback_note.into_iter().for_each(|note| app.take_notice(note));
        Self {
            app,
            max_texture_side: surface.gpu.device.limits().max_texture_dimension_2d.min(8192)
                as usize,
            surface,
            is_hidden: false,
            shortest_frame: Duration::ZERO,
            frame_cost: Duration::ZERO,
            next_frame: Some(now),
            draws_on_cpu,
            opened: now,
            last_frame: now,
            frames: RateMeter::default(),
            input: InputQueue::default(),
            title: (String::new(), now),
        }
    }

    pub fn repaint_at(&mut self, time: Instant) {
        let time = time.max(
            self.last_frame + if self.is_hidden { HIDDEN_INTERVAL } else { self.shortest_frame },
        );
        self.next_frame = Some(self.next_frame.map_or(time, |next| next.min(time)));
    }

    /// Whether drawing frames slows the simulation, so that they should be rationed.
    fn limits_frame_rate(&self) -> bool {
        let is_at_full_speed =
            |report: &StatusReport| report.playing && report.speed == Speed::Unlimited;
        self.draws_on_cpu && self.app.latest.report.as_ref().is_some_and(is_at_full_speed)
    }

    pub fn show_updates(&mut self) {
        let interval = (3 * self.frame_cost).clamp(FULL_SPEED_INTERVALS.0, FULL_SPEED_INTERVALS.1);
        let wait = if self.limits_frame_rate() { interval } else { Duration::ZERO };
        self.repaint_at(self.last_frame + wait);
    }

    pub fn frame(&mut self, mut input: egui::RawInput, is_hidden: bool) -> egui::PlatformOutput {
        (self.last_frame, self.next_frame, self.is_hidden) = (Instant::now(), None, is_hidden);
        input.time = Some((self.last_frame - self.opened).as_secs_f64());
        input.max_texture_side = Some(self.max_texture_side);
        input.events = self.input.next_frame(input.events);

        let context = self.app.environment.context.clone();
        let mut output = context.run_ui(input, |ui| self.app.frame(ui, self.frames.rate()));
        let layer = self.surface.painter.prepare(&context, &mut output);
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        if let Some(time) = delay.and_then(|delay| self.last_frame.checked_add(delay)) {
            self.repaint_at(time);
        }
        // Not every system tells when a hidden window is shown again.
        if is_hidden || !self.input.is_empty() {
            self.repaint_at(self.last_frame);
        }
        if !is_hidden {
            self.draw(layer);
        }
        output.platform_output
    }

    fn draw(&mut self, layer: Layer) {
        if let Some(StatusReport { board: Some(board), engine, .. }) = &self.app.latest.report {
            log::trace!(
                "drawing a frame of generation {} from engine {}",
                board.generation,
                engine.name()
            );
        }
        self.frames.count(self.last_frame, 1);
        let (now, placed) =
            (self.last_frame - self.opened, self.app.content(self.last_frame - self.opened));
        let presented = catch_panic(|| self.surface.present(placed.as_ref(), layer));
        let is_easing = self.surface.painter.presenter.is_easing();
        if is_easing != self.app.appearance.easing_since.is_some() {
            self.repaint_at(self.last_frame);
        }
        if self.app.appearance.note_easing(is_easing, now) {
            self.app
                .toasts
                .info("This flashes, so it is being eased. View > Strobe guard turns that off.");
        }
        match presented.unwrap_or_else(|panic| Err(EngineError::Graphics(panic.to_string()))) {
            Ok(true) => self.show_updates(),
            Ok(false) => {}
            // The controller will find the device lost as it closes, and will save the world.
            Err(error) => {
                let fault = self.surface.gpu.fail(error);
                self.app.window_commands.end.get_or_insert(Err(AppError::Lost(fault.to_string())));
            }
        }
    }

    /// Returns the window's title if it is time to change it.
    pub fn new_title(&mut self) -> Option<&str> {
        let report = self.app.latest.report.as_ref().filter(|report| !report.is_catching_up)?;
        let (generation, cells) = (report.census.0, report.census.1.iter().sum::<u64>());
        let state = if report.playing { "playing" } else { "paused" };
        let mode = if report.recording {
            ", recording"
        } else if report.replay.is_some() {
            ", replay"
        } else {
            ""
        };
        let opened = report
            .source
            .as_ref()
            .and_then(|source| source.from.path())
            .or(report.replay.as_ref().map(|replay| &replay.path));
        let file =
            report.file.as_ref().map(|path| ("", path)).or(opened.map(|path| ("from ", path)));
        let file =
            file.and_then(|(word, path)| Some(format!(", {word}{}", path.file_name()?.display())));
        let file = file.unwrap_or_default();
        let title = match self.app.show {
            Some(_) => "Sporelife: show".into(),
            None => format!(
                "Sporelife: generation {generation}, {}, {state}{mode}{file}",
                counted(cells, "cell")
            ),
        };
        let is_due =
            title != self.title.0 && (!report.playing || self.title.1.elapsed() >= TITLE_INTERVAL);
        is_due.then(|| {
            self.title = (title, Instant::now());
            self.title.0.as_str()
        })
    }
}
