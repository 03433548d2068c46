//! The winit loop. It draws only when something asks it to, and otherwise sleeps.

use std::{
    io::{IsTerminal, Write},
    sync::Arc,
    time::Duration,
};

use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    window::{Fullscreen, Window, WindowId},
};

use super::{
    error::AppError,
    launch::{Launch, SMALL_WIDTH},
    state::App,
    surface::Surface,
    widgets::counted,
};
use crate::{
    conductor::{Meter, Notice, Report},
    engine::{Choice, EngineError},
    platform::{Instant, Visibility, block_on, catch_panic},
    record::Speed,
    render::Layer,
};

const PREFERRED_SIZE: LogicalSize<f32> = LogicalSize::new(1280.0, 800.0);
const TITLE_INTERVAL: Duration = Duration::from_millis(500);
/// A window that nobody sees draws nothing. This often, it still takes keys and keeps its title.
const HIDDEN_INTERVAL: Duration = Duration::from_millis(200);
/// At full speed, frames that a software driver draws cost generations. Input still gets its own at once.
const FLAT_OUT_INTERVAL: Duration = Duration::from_millis(92);

enum Signal {
    RepaintAt(Instant),
    /// The conductor has something new to show.
    News,
    Close,
}

/// Runs the window until it is closed. `on_start` is given a function that closes it.
pub fn run(
    launch: Launch,
    choice: Choice,
    adapter: Option<&str>,
    on_start: impl FnOnce(Box<dyn Fn() + Send + Sync>),
) -> Result<(), AppError> {
    let event_loop = EventLoop::with_user_event().build().map_err(no_display)?;
    let closer = event_loop.create_proxy();
    on_start(Box::new(move || _ = closer.send_event(Signal::Close)));
    let mut handler = Handler {
        launch: Some(launch),
        choice,
        adapter,
        proxy: event_loop.create_proxy(),
        open: None,
        outcome: Ok(()),
    };
    let ended = event_loop.run_app(&mut handler);
    handler.outcome.and(ended.map_err(no_display))
}

/// winit puts a path into its own sources before the reason.
fn no_display(error: impl ToString) -> AppError {
    let text = error.to_string();
    let reason = text
        .split_once(".rs:")
        .and_then(|(_, rest)| rest.split_once(": "))
        .map_or(&*text, |(_, reason)| reason);
    AppError::NoDisplay(reason.trim_end_matches('.').into())
}

/// A slider ignores a tap whose press and release fall in one frame, so the release waits for the next.
fn split_off_quick_release(events: &mut Vec<egui::Event>) -> Vec<egui::Event> {
    let mut is_pressed = false;
    let release = events.iter().position(|event| match *event {
        egui::Event::PointerButton { pressed, .. } => {
            std::mem::replace(&mut is_pressed, pressed) && !pressed
        }
        _ => false,
    });
    events.split_off(release.unwrap_or(events.len()))
}

struct Handler<'a> {
    launch: Option<Launch>,
    choice: Choice,
    adapter: Option<&'a str>,
    proxy: EventLoopProxy<Signal>,
    open: Option<OpenWindow>,
    outcome: Result<(), AppError>,
}

impl ApplicationHandler<Signal> for Handler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| {
            OpenWindow::new(event_loop, launch, self.choice, self.adapter, self.proxy.clone())
        }) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
            None => {}
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: Signal) {
        match (signal, &mut self.open) {
            (Signal::RepaintAt(time), Some(open)) => open.repaint_at(time),
            (Signal::News, Some(open)) => open.show_news(),
            (Signal::RepaintAt(_) | Signal::News, None) => {}
            (Signal::Close, _) => event_loop.exit(),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|_| !event_loop.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => open.frame(),
            WindowEvent::Occluded(is_occluded) => {
                open.visibility.is_occluded = is_occluded;
                open.window.request_redraw();
            }
            _ if open.input.on_window_event(&open.window, &event).repaint => {
                open.repaint_at(Instant::now())
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        if open.next_frame.take_if(|time| *time <= Instant::now()).is_some() {
            // Some systems never ask a hidden window to draw.
            if open.is_hidden { open.frame() } else { open.window.request_redraw() }
        }
        if open.app.wishes.end.is_some() {
            event_loop.exit();
        }
        event_loop
            .set_control_flow(open.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(open) = self.open.take() {
            self.outcome = open.close();
        }
    }
}

struct OpenWindow {
    app: App,
    surface: Surface,
    input: egui_winit::State,
    window: Arc<Window>,
    visibility: Visibility,
    /// As of the last frame.
    is_hidden: bool,
    /// Where nothing waits for the display's refresh, this keeps frames from starving the simulation.
    shortest_frame: Duration,
    draws_on_cpu: bool,
    opened: Instant,
    last_frame: Instant,
    next_frame: Option<Instant>,
    frames: Meter,
    title: (String, Instant),
}

impl OpenWindow {
    fn new(
        event_loop: &ActiveEventLoop,
        launch: Launch,
        choice: Choice,
        adapter: Option<&str>,
        proxy: EventLoopProxy<Signal>,
    ) -> Result<Self, AppError> {
        let monitor =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let screen = monitor
            .as_ref()
            .map(|monitor| monitor.size().to_logical::<f32>(monitor.scale_factor()));
        let screen = screen.filter(|screen| screen.width > 0.0).unwrap_or(PREFERRED_SIZE);
        let size = LogicalSize::new(
            screen.width.min(PREFERRED_SIZE.width),
            screen.height.min(PREFERRED_SIZE.height),
        );
        let attributes = Window::default_attributes()
            .with_title("Sporelife")
            .with_inner_size(size)
            // Leaves the system room for its title bar and panels.
            .with_maximized(screen.height < PREFERRED_SIZE.height + 100.0)
            .with_min_inner_size(LogicalSize::new(320, 400));
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_display)?);
        let (surface, hardware, excuse) = block_on(Surface::best(&window, choice, adapter))?;
        if let Some(advice) =
            hardware.processor.advice().filter(|_| std::io::stderr().is_terminal())
        {
            _ = writeln!(std::io::stderr(), "note: {advice}");
        }

        let (context, waker) = (egui::Context::default(), proxy.clone());
        context.set_request_repaint_callback(move |request| {
            if let Some(time) = Instant::now().checked_add(request.delay) {
                _ = proxy.send_event(Signal::RepaintAt(time));
            }
        });
        let texture_side = surface.gpu.device.limits().max_texture_dimension_2d.min(8192) as usize;
        let scale = window.scale_factor() as f32;
        let input = egui_winit::State::new(
            context.clone(),
            egui::ViewportId::ROOT,
            &window,
            Some(scale),
            None,
            Some(texture_side),
        );
        let draws_on_cpu = hardware.draws_on_cpu();
        let wake = move || _ = waker.send_event(Signal::News);
        let mut app = App::new(&context, hardware, launch, screen.width <= SMALL_WIDTH, wake);
        if let Some(Notice::Error(text) | Notice::Info(text)) = &excuse {
            _ = writeln!(std::io::stderr(), "note: {text}");
        }
        match excuse {
            Some(Notice::Error(text)) => app.toasts.error(text),
            Some(Notice::Info(text)) => app.toasts.info(text),
            _ => {}
        }
        app.dialogs.has_system_dialogs = true;

        let millihertz = monitor
            .and_then(|monitor| monitor.refresh_rate_millihertz())
            .unwrap_or_default()
            .max(60_000);
        let now = Instant::now();
        Ok(Self {
            app,
            draws_on_cpu,
            surface,
            input,
            visibility: Visibility::of(&window),
            is_hidden: false,
            window,
            shortest_frame: Duration::from_secs(950) / millihertz,
            opened: now,
            last_frame: now,
            next_frame: Some(now),
            frames: Meter::default(),
            title: (String::new(), now),
        })
    }

    fn repaint_at(&mut self, time: Instant) {
        let time = time.max(
            self.last_frame + if self.is_hidden { HIDDEN_INTERVAL } else { self.shortest_frame },
        );
        self.next_frame = Some(self.next_frame.map_or(time, |next| next.min(time)));
    }

    /// Whether frames take their time from the generations.
    fn spares_cores(&self) -> bool {
        let is_flat_out = |report: &Report| report.playing && report.speed == Speed::Unlimited;
        self.draws_on_cpu && self.app.heard.report.as_ref().is_some_and(is_flat_out)
    }

    fn show_news(&mut self) {
        let wait = if self.spares_cores() { FLAT_OUT_INTERVAL } else { Duration::ZERO };
        self.repaint_at(self.last_frame + wait);
    }

    fn frame(&mut self) {
        (self.last_frame, self.next_frame) = (Instant::now(), None);
        self.is_hidden = self.visibility.is_hidden(&self.window);
        let context = self.app.fixtures.context.clone();
        let mut input = self.input.take_egui_input(&self.window);
        self.input.egui_input_mut().events = split_off_quick_release(&mut input.events);
        if !self.input.egui_input().events.is_empty() {
            self.repaint_at(self.last_frame);
        }
        let mut output = context.run_ui(input, |ui| self.app.frame(ui, self.frames.rate()));
        let layer = self.surface.painter.prepare(&context, &mut output);
        self.input.handle_platform_output(&self.window, output.platform_output);
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        if let Some(time) = delay.and_then(|delay| self.last_frame.checked_add(delay)) {
            self.repaint_at(time);
        }
        if self.is_hidden {
            // Not every system tells when it is shown again.
            self.repaint_at(self.last_frame);
        } else {
            self.draw(layer);
        }
        self.grant_wishes();
        self.update_title();
    }

    fn draw(&mut self, layer: Layer) {
        log::trace!("drawing a frame");
        self.frames.count(self.last_frame, 1);
        let staged = self.app.staged(self.last_frame - self.opened);
        let presented = catch_panic(|| self.surface.present(staged.as_ref(), layer));
        let is_easing = self.surface.painter.presenter.is_easing();
        if is_easing != self.app.appearance.easing_since.is_some() {
            self.repaint_at(self.last_frame);
        }
        self.app.note_easing(is_easing, self.last_frame - self.opened);
        match presented.unwrap_or_else(|panic| Err(EngineError::Graphics(panic.to_string()))) {
            Ok(true) => self.show_news(),
            Ok(false) => {}
            // The conductor finds the device gone as it closes, and rescues the world.
            Err(error) => {
                let fault = self.surface.gpu.fail(error);
                self.app.wishes.end.get_or_insert(Err(AppError::Lost(fault.to_string())));
            }
        }
    }

    fn grant_wishes(&mut self) {
        if std::mem::take(&mut self.app.wishes.toggle_full_screen) {
            self.window
                .set_fullscreen(self.window.fullscreen().xor(Some(Fullscreen::Borderless(None))));
        }
        if std::mem::take(&mut self.app.wishes.paste) {
            let text = self.input.clipboard_text().unwrap_or_default();
            self.app.paste(text);
            self.repaint_at(self.last_frame);
        }
    }

    fn update_title(&mut self) {
        let Some(report) = &self.app.heard.report else { return };
        let (generation, cells) = (report.census.0, report.census.1.iter().sum::<u64>());
        let state = if report.playing { "playing" } else { "paused" };
        let mode = if report.recording {
            ", recording"
        } else if report.replay.is_some() {
            ", replay"
        } else {
            ""
        };
        let file = report.file.as_deref().and_then(|path| path.file_name());
        let file = file.map(|name| format!(", {}", name.display())).unwrap_or_default();
        let title = format!(
            "Sporelife: generation {generation}, {}, {state}{mode}{file}",
            counted(cells, "cell")
        );
        if title != self.title.0 && (!report.playing || self.title.1.elapsed() >= TITLE_INTERVAL) {
            self.window.set_title(&title);
            self.title = (title, Instant::now());
        }
    }

    /// Lets the conductor finish, and passes on what it could no longer show.
    fn close(mut self) -> Result<(), AppError> {
        self.window.set_visible(false);
        self.app.close();
        let mut outcome = self.app.wishes.end.take().unwrap_or(Ok(()));
        for notice in self.app.link.news().notices {
            match notice {
                Notice::Lost(text) => outcome = Err(AppError::Lost(text)),
                Notice::Error(text) | Notice::Ended(Some(text)) => {
                    outcome = outcome.and(Err(AppError::Failed(text)))
                }
                Notice::Recorded(path) => {
                    _ = writeln!(std::io::stderr(), "recorded {}", path.display())
                }
                _ => {}
            }
        }
        outcome
    }
}
