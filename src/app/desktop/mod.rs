//! The winit loop. It draws only when something asks it to, and otherwise sleeps.

mod file_picker;
mod identity;
mod placement;
mod show_mode;
mod visibility;

use std::{io::Write, path::PathBuf, rc::Rc, sync::Arc, time::Duration};

use egui_winit::accesskit_winit;
use show_mode::ShowMode;
use visibility::Visibility;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    window::{Fullscreen, Window, WindowId},
};

use super::{
    action::Action,
    error::AppError,
    launch::{Launch, is_small},
    quitting::Quitting,
    runner::AppRunner,
    surface::{Surface, WindowHandle},
};
use crate::{
    controller::Notice,
    engine::gpu::{Adapter, Display},
    platform::{Instant, block_on, on_opened_file},
    storage::{self, Settings},
};

const PREFERRED_SIZE: LogicalSize<f32> = LogicalSize::new(1280.0, 800.0);

/// A show whose device is lost opens its window again. After each failure it waits twice as long, within these
/// bounds.
const REOPEN_DELAYS: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(30));

enum Signal {
    RepaintAt(Instant),
    /// The controller has something new to show.
    Updates,
    /// X11 has hidden or shown the window.
    Mapped(bool),
    Accessibility(accesskit_winit::WindowEvent),
    /// The user has opened a file with this program in the system's file manager.
    Open(PathBuf),
    Close,
}

impl From<accesskit_winit::Event> for Signal {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Accessibility(event.window_event)
    }
}

/// Runs the window until it is closed. `on_start` is given a function that closes it.
pub fn run(
    launch: Launch,
    adapter: Option<&str>,
    on_start: impl FnOnce(Box<dyn Fn() + Send + Sync>),
) -> Result<(), AppError> {
    let event_loop = EventLoop::with_user_event().build().map_err(no_display)?;
    let closer = event_loop.create_proxy();
    on_start(Box::new(move || _ = closer.send_event(Signal::Close)));
    let opener = event_loop.create_proxy();
    on_opened_file(move |path| _ = opener.send_event(Signal::Open(path)));
    let mut handler = Handler {
        launch: Some(launch),
        adapter,
        proxy: event_loop.create_proxy(),
        open: None,
        reopening: None,
        outcome: Ok(()),
    };
    let ended = event_loop.run_app(&mut handler);
    handler.outcome.and(ended.map_err(no_display))
}

/// winit's own text names a line of its source, so it only goes to the log.
fn no_display(error: impl std::error::Error) -> AppError {
    log::error!("{error}");
    AppError::NoDisplay
}

/// When and how to open the window of a show again.
struct Reopening {
    due: Instant,
    delay: Duration,
    launch: Box<dyn Fn() -> Launch>,
}

struct Handler<'a> {
    launch: Option<Launch>,
    adapter: Option<&'a str>,
    proxy: EventLoopProxy<Signal>,
    open: Option<OpenWindow>,
    reopening: Option<Reopening>,
    outcome: Result<(), AppError>,
}

impl ApplicationHandler<Signal> for Handler<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self
            .launch
            .take()
            .map(|launch| OpenWindow::new(event_loop, launch, self.adapter, self.proxy.clone()))
        {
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
            (Signal::RepaintAt(time), Some(open)) => open.runner.repaint_at(time),
            (Signal::Updates, Some(open)) => open.runner.show_updates(),
            (Signal::Mapped(is_mapped), Some(open)) => {
                open.visibility.is_unmapped = !is_mapped;
                open.runner.repaint_at(Instant::now());
            }
            (Signal::Accessibility(event), Some(open)) => open.handle_accessibility(event),
            (Signal::Open(path), Some(open)) => {
                open.runner.app.perform(Action::open(path));
                open.runner.repaint_at(Instant::now());
            }
            (Signal::Close, _) => event_loop.exit(),
            (_, None) => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let is_open = |open: &&mut OpenWindow| open.window.id() == id && !event_loop.exiting();
        let Some(open) = self.open.as_mut().filter(is_open) else { return };
        if matches!(event, WindowEvent::Moved(_) | WindowEvent::Resized(_)) {
            open.placement.extend(placement::of(&open.window));
        }
        open.visibility.note(&event);
        open.is_destroyed |= event == WindowEvent::Destroyed;
        match event {
            WindowEvent::CloseRequested => open.runner.app.perform(Action::Quit),
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => open.frame(),
            WindowEvent::Occluded(_) => open.window.request_redraw(),
            _ if open.input.on_window_event(&open.window, &event).repaint => {
                open.runner.repaint_at(Instant::now())
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.keep_show_going(event_loop);
        let Some(open) = &mut self.open else { return };
        if open.runner.next_frame.take_if(|time| *time <= Instant::now()).is_some() {
            // Some systems never ask a hidden window to draw.
            if open.runner.is_hidden { open.frame() } else { open.window.request_redraw() }
        }
        if open.has_lost_show() {
            return event_loop.set_control_flow(ControlFlow::Poll);
        } else if open.runner.app.window_commands.end.is_some() {
            event_loop.exit();
        }
        event_loop.set_control_flow(
            open.runner.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
        );
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(open) = self.open.take() {
            self.outcome = open.close();
        }
    }
}

impl Handler<'_> {
    /// Replaces the window of a show that has lost its device.
    fn keep_show_going(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(open) = self.open.take_if(|open| open.has_lost_show()) {
            self.reopening = open.runner.app.launcher_to_resume_show().map(|it| Reopening {
                due: Instant::now(),
                delay: REOPEN_DELAYS.0,
                launch: Box::new(it),
            });
            if let Err(error) = open.close() {
                _ = writeln!(
                    std::io::stderr(),
                    "note: the show starts again on the CPU engine: {error}"
                );
            }
        }
        let Some(Reopening { due, delay, launch }) = &mut self.reopening else { return };
        if Instant::now() >= *due {
            self.open =
                OpenWindow::new(event_loop, launch(), self.adapter, self.proxy.clone()).ok();
            (*due, *delay) = (Instant::now() + *delay, REOPEN_DELAYS.1.min(2 * *delay));
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(*due));
        self.reopening.take_if(|_| self.open.is_some());
    }
}

impl WindowHandle for Arc<Window> {
    fn size(&self) -> [u32; 2] {
        self.inner_size().into()
    }

    fn display(&self) -> Option<Display> {
        Some(self.clone())
    }

    fn target(&self, _: &Adapter) -> wgpu::SurfaceTarget<'static> {
        self.clone().into()
    }

    fn will_present(&self) {
        self.pre_present_notify();
    }
}

struct OpenWindow {
    runner: AppRunner,
    input: egui_winit::State,
    window: Arc<Window>,
    visibility: Visibility,
    /// The placement is noted at each move, because a destroyed window can no longer be asked for it.
    placement: Settings,
    is_destroyed: bool,
    show_mode: Option<ShowMode>,
}

impl OpenWindow {
    fn new(
        event_loop: &ActiveEventLoop,
        launch: Launch,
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
        let attributes = identity::window_attributes()
            // AccessKit must be set up before the window is first shown.
            .with_visible(false)
            .with_inner_size(size)
            // Leaves the system room for its title bar and panels.
            .with_maximized(screen.height < PREFERRED_SIZE.height + 100.0)
            .with_min_inner_size(LogicalSize::new(320, 400));
        let settings = launch.settings.clone().unwrap_or_default();
        let attributes =
            placement::restored(attributes, &settings, (screen, event_loop.available_monitors()));
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_display)?);
        let (context, repainter) = (egui::Context::default(), proxy.clone());
        context.set_request_repaint_callback(move |request| {
            if let Some(time) = Instant::now().checked_add(request.delay) {
                _ = repainter.send_event(Signal::RepaintAt(time));
            }
        });

        let scale = window.scale_factor() as f32;
        let mut input = egui_winit::State::new(
            context.clone(),
            egui::ViewportId::ROOT,
            &window,
            Some(scale),
            None,
            None,
        );

        input.init_accesskit(event_loop, &window, proxy.clone());
        let watcher = proxy.clone();
        visibility::watch_mapping(&window, move |is_mapped| {
            watcher.send_event(Signal::Mapped(is_mapped)).is_ok()
        });
        window.set_visible(true);
        // The show's first board takes the window's shape, so that must be the screen's by then.
        let show_mode = launch.presentation.show.is_some().then(|| ShowMode::enter(&window));

        let handle: Rc<dyn WindowHandle> = Rc::new(window.clone());
        let (surface, hardware, fallback_note) =
            block_on(Surface::best(&handle, launch.engine, adapter))?;
        let launch = Launch { file_picker: Some(file_picker::pick_file), ..launch };
        let wake = move || _ = proxy.send_event(Signal::Updates);

        if let Some(Notice::Error(text) | Notice::Info(text)) = &fallback_note {
            _ = writeln!(std::io::stderr(), "note: {text}");
        }
        let is_small = is_small(egui::vec2(screen.width, screen.height), false);
        let mut runner =
            AppRunner::new(&context, (surface, hardware, fallback_note), launch, is_small, wake);

        let millihertz = monitor
            .and_then(|monitor| monitor.refresh_rate_millihertz())
            .unwrap_or_default()
            .max(60_000);
        runner.shortest_frame = Duration::from_secs(950) / millihertz;
        Ok(Self {
            runner,
            input,
            visibility: Visibility::default(),
            window,
            placement: Settings::new(),
            is_destroyed: false,
            show_mode,
        })
    }

    /// egui describes its controls only while a screen reader is listening.
    fn handle_accessibility(&mut self, event: accesskit_winit::WindowEvent) {
        use accesskit_winit::WindowEvent as Event;
        match event {
            Event::InitialTreeRequested => self.input.egui_ctx().enable_accesskit(),
            Event::ActionRequested(request) => self.input.on_accesskit_action_request(request),
            Event::AccessibilityDeactivated => self.input.egui_ctx().disable_accesskit(),
        }
        self.runner.repaint_at(Instant::now());
    }

    fn has_lost_show(&self) -> bool {
        let app = &self.runner.app;
        app.show.is_some() && matches!(app.window_commands.end, Some(Err(AppError::Lost(_))))
    }

    fn frame(&mut self) {
        let Self { runner, input, window, visibility, show_mode, .. } = self;
        let output = runner.frame(input.take_egui_input(window), visibility.is_hidden());
        input.handle_platform_output(window, output);
        match runner.app.show {
            Some(_) => _ = show_mode.get_or_insert_with(|| ShowMode::enter(window)),
            None => show_mode.take().into_iter().for_each(|mode| mode.leave(window)),
        }
        if std::mem::take(&mut runner.app.window_commands.toggle_full_screen) {
            window.set_fullscreen(window.fullscreen().xor(Some(Fullscreen::Borderless(None))));
        }
        if std::mem::take(&mut runner.app.window_commands.attention) {
            window.set_minimized(false);
            window.focus_window();
        }
        if std::mem::take(&mut runner.app.window_commands.paste) {
            let text = input.clipboard_text().filter(|text| !text.is_empty()).map(Action::pasted);
            let pasted =
                text.or_else(|| Some(Action::PastePicture(input.clipboard_image()?.into())));
            runner.app.perform(pasted.unwrap_or(Action::PasteText(String::new())));
        }
        if let Some(title) = runner.new_title() {
            window.set_title(title);
        }
    }

    /// Waits for the controller to finish, and returns any error that came too late to be shown.
    fn close(mut self) -> Result<(), AppError> {
        // X11 reports a move only if there is a window manager.
        if !self.is_destroyed {
            self.placement.extend(placement::of(&self.window));
        }
        self.window.set_visible(false);
        let app = &mut self.runner.app;
        app.save_preferences(self.placement);
        app.close();
        let (mut outcome, mut errors) =
            (app.window_commands.end.take().unwrap_or(Ok(())), Vec::new());
        for notice in app.controller.updates().notices {
            match notice {
                Notice::Lost(text) => outcome = Err(AppError::Lost(text)),
                Notice::Error(text) | Notice::Ended(Some(text)) if !errors.contains(&text) => {
                    errors.push(text)
                }
                Notice::Recorded(path) => {
                    _ = writeln!(std::io::stderr(), "recorded {}", storage::shown(&path))
                }
                _ => {}
            }
        }
        match errors.is_empty() || app.quitting == Quitting::Agreed {
            true => outcome,
            false => outcome.and(Err(AppError::Failed(errors.join("\n")))),
        }
    }
}
