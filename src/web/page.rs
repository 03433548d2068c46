//! The application in a tab: starting it, its frames, and starting it again if its device is lost.

use std::{cell::RefCell, rc::Rc, time::Duration};

use egui::{Event, Key, OutputCommand};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::{
    dom::{self, BrowserWindow},
    input::PendingInput,
    script::NO_WEBGPU,
    startup_world::{self, Startup, StartupWorld},
    stash::Stash,
};
use crate::{
    app::{Action, AppError, AppRunner, Launch, Surface, WORLD, WindowHandle, is_small},
    controller::Request,
    engine::EngineChoice,
    platform::{Instant, Platform, grant_last_slice, js, pick_file, spawn_future},
    storage::SlotId,
    world::Preset,
};

const NO_GRAPHICS: &str = "Sporelife draws through WebGPU or WebGL2, and this browser offers neither. \
    Turn on hardware acceleration in its settings, or try a current Chrome, Edge, Firefox or Safari.";
/// The page restarts after at most this many lost devices.
const MAX_LOSSES: u32 = 3;
const SHOW_RESTART_DELAY: Duration = Duration::from_secs(2);
const MAX_FRAMES_IN_EVENT: u32 = 8;

thread_local! {
    static PAGE: RefCell<Option<Page>> = const { RefCell::new(None) };
}

struct Page {
    runner: AppRunner,
    startup_world: StartupWorld,
    stash: Stash,
    pending_input: PendingInput,
    losses: u32,
}

/// Why the page starts again, and from what.
struct Loss {
    reason: String,
    rescued: Option<SlotId>,
    count: u32,
    show: Option<Launch>,
}

/// Does nothing while there is no page, or from within one of its own calls.
fn with_page<T>(work: impl FnOnce(&mut Page) -> T) -> Option<T> {
    PAGE.with(|page| {
        let mut page = page.try_borrow_mut().ok()?;
        let page = page.as_mut()?;
        let outcome = work(page);
        if let Some(time) = page.runner.next_frame {
            dom::request_frame((time - Instant::now()).as_secs_f64() * 1000.0);
        }
        Some(outcome)
    })
}

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| dom::crash(&panic.to_string())));
}

#[wasm_bindgen]
pub async fn start() {
    open(StartupWorld::new(), None).await;
}

async fn open(mut startup_world: StartupWorld, mut loss: Option<Loss>) {
    let handle: Rc<dyn WindowHandle> = Rc::new(BrowserWindow);
    let (surface, hardware, fallback_note) = loop {
        match Surface::best(&handle, EngineChoice::Cpu, None).await {
            Ok(best) => break best,
            Err(_) if loss.as_ref().is_some_and(|it| it.show.is_some()) => wait_for_driver().await,
            Err(AppError::NoAdapter) => return dom::show_message(NO_GRAPHICS),
            Err(error) => {
                return dom::show_message(&format!("Sporelife cannot draw here: {error}"));
            }
        }
    };
    dom::mount(&surface.gpu.adapter.canvas.element);
    let engine = match if loss.is_some() { Ok(EngineChoice::Cpu) } else { startup_world::engine() }
    {
        Ok(EngineChoice::Gpu) if !surface.gpu.adapter.may_compute() => Err(NO_WEBGPU),
        engine => engine,
    };
    let context = egui::Context::default();
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.set_request_repaint_callback(|it| dom::request_frame(it.delay.as_secs_f64() * 1000.0));

    let Startup { launch, resumed_at, unopened } = match loss.as_mut().and_then(|it| it.show.take())
    {
        Some(launch) => Startup { launch, resumed_at: None, unopened: None },
        None => startup_world.choose(loss.as_ref().and_then(|it| it.rescued)).await,
    };
    let (size, _) = BrowserWindow::measure();
    let is_small = is_small(size, launch.is_touch);
    let launch =
        Launch { engine: engine.unwrap_or_default(), file_picker: Some(pick_file), ..launch };
    let wake = || _ = with_page(Page::take_updates);
    let mut runner =
        AppRunner::new(&context, (surface, hardware, fallback_note), launch, is_small, wake);

    let toasts = &mut runner.app.toasts;
    engine.err().into_iter().for_each(|problem| toasts.error(problem));
    match (&loss, unopened, resumed_at) {
        (Some(Loss { reason, .. }), ..) => {
            toasts.error(format!("{reason}. The world goes on, on the CPU engine."))
        }
        (None, Some(problem), _) => toasts.about(WORLD, |toasts| toasts.error(problem)),
        (None, None, Some(generation)) => toasts.about(WORLD, |toasts| {
            let text = format!("Your world was kept, at generation {generation}.");
            toasts.offer(text, "New soup", Action::Preset(Preset::DEFAULT));
        }),
        (None, None, None) => {}
    }
    let losses = loss.map_or(0, |loss| loss.count);
    PAGE.set(Some(Page {
        runner,
        startup_world,
        stash: Stash::default(),
        pending_input: PendingInput::default(),
        losses,
    }));
    dom::request_frame(0.0);
}

/// A show never gives up, so it must leave the driver time to recover between its attempts.
async fn wait_for_driver() {
    let clock = Platform::system().clock;
    clock.sleep_until(clock.now() + SHOW_RESTART_DELAY).await;
}

impl Page {
    fn take_updates(&mut self) {
        self.startup_world.follow(&self.runner.app.controller);
        self.stash.empty_if_saved(&self.runner.app.controller);
        self.runner.show_updates();
    }

    /// Runs a frame. During the user's event the interface only takes its input, and nothing is drawn.
    fn frame(&mut self, is_in_event: bool) {
        let (size, ratio) = BrowserWindow::measure();
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size)),
            events: std::mem::take(&mut self.pending_input.events),
            focused: !self.pending_input.is_unfocused,
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(ratio);
        let is_lost =
            self.runner.surface.gpu.check().map_err(|fault| AppError::Lost(fault.to_string()));
        if let Err(error) = is_lost {
            self.runner.app.window_commands.end.get_or_insert(Err(error));
            return;
        }
        let output = self.runner.frame(input, is_in_event);

        let app = &self.runner.app;
        if let Some(report) = &app.latest.report {
            dom::name_engine(report.engine.title());
            dom::set_playing(app.show.as_ref().map_or(report.playing, |show| !show.is_paused));
        }
        if !app.environment.is_embedded {
            dom::show_cursor(output.cursor_icon);
            dom::set_showing(app.show.is_some());
        }
        dom::announce(&self.runner.app.toasts.texts().join("\n"));
        if let Some(ime) = &output.ime {
            dom::reveal_field(ime.rect.top(), ime.rect.bottom());
        }
        dom::set_typing(output.ime.is_some());
        self.runner.new_title().into_iter().for_each(dom::set_title);
        for command in output.commands {
            if let OutputCommand::CopyText(text) = command {
                js::write_clipboard(&text, is_in_event);
            }
        }
        if std::mem::take(&mut self.runner.app.window_commands.toggle_full_screen) {
            dom::toggle_full_screen();
        }
        if std::mem::take(&mut self.runner.app.window_commands.paste) {
            let reading = JsFuture::from(js::read_clipboard());
            spawn_future(|| async {
                let text = reading.await.ok().and_then(|text| text.as_string());
                with_page(|page| page.pending_input.events.extend(text.map(Event::Paste)));
                dom::request_frame(0.0);
            });
        }
    }

    /// Ends the app after a lost device. The controller rebuilds the world on the CPU, and autosaves it.
    async fn end(mut self) {
        let Some(Err(error)) = self.runner.app.window_commands.end.take() else {
            return dom::show_message("Sporelife has stopped. Reload the page to start it again.");
        };
        self.runner.app.controller.close().await;
        let Self { runner, mut startup_world, losses, .. } = self;
        startup_world.follow(&runner.app.controller);
        let rescued = {
            let mut autosave_queue = runner.app.controller.autosave_queue();
            autosave_queue.newest.map(|lineage| autosave_queue.slot(lineage).id)
        };
        let show = runner.app.launcher_to_resume_show().map(|launch| launch());
        // wgpu panics as it clears up after a lost WebGL context.
        std::mem::forget(runner.surface);
        let reason = error.to_string().lines().next().unwrap_or_default().to_owned();
        if show.is_some() {
            wait_for_driver().await;
        } else if losses >= MAX_LOSSES {
            return dom::show_message(&format!(
                "Sporelife has stopped, because {reason}. Reload the page to go on with your world."
            ));
        }
        open(
            startup_world,
            Some(Loss { reason, rescued, count: losses + u32::from(show.is_none()), show }),
        )
        .await;
    }
}

#[wasm_bindgen]
pub fn frame() {
    let (started, shown) = (Instant::now(), JsFuture::from(js::next_task()));
    with_page(|page| page.frame(false));
    // A browser with no GPU goes on to draw the frame on this thread.
    wasm_bindgen_futures::spawn_local(async move {
        _ = shown.await;
        with_page(|page| page.runner.frame_cost = started.elapsed());
    });
    let ended = PAGE
        .with_borrow_mut(|page| page.take_if(|page| page.runner.app.window_commands.end.is_some()));
    if let Some(page) = ended {
        dom::show_message("Starting again…");
        spawn_future(|| page.end());
    }
}

/// Acts on the pending input while the browser is still in the user's event.
///
/// Safari allows the file picker, the clipboard, full screen and its keyboard only then.
#[wasm_bindgen(js_name = actOnInput)]
pub fn act_on_input() {
    with_page(|page| {
        // A click is spread over several frames, and what it sets off may need one more.
        for _ in 0..MAX_FRAMES_IN_EVENT {
            page.frame(true);
            if page.runner.input.is_empty() {
                break;
            }
        }
        page.frame(true);
    });
    dom::request_frame(0.0);
}

/// Takes an [`Input`](super::input::Input) as JSON. Returns whether the browser should leave it to the page.
#[wasm_bindgen(js_name = handleInput)]
pub fn handle_input(json: &str) -> bool {
    let take_in = |Page { runner, pending_input, .. }: &mut Page| {
        let event = pending_input.take_in(serde_json::from_str(json).ok()?)?;
        runner.repaint_at(Instant::now());
        let &Event::Key { key, modifiers, .. } = event else { return Some(true) };
        let is_function_key = (Key::F1..=Key::F12).contains(&key);
        let is_plain = !(modifiers.command || modifiers.ctrl || modifiers.alt || is_function_key);
        let mut shortcuts =
            runner.app.environment.bindings.iter().flat_map(|binding| &binding.keys);
        let is_bound =
            shortcuts.any(|it| it.logical_key == key && modifiers.matches_exact(it.modifiers));
        let edits_text = runner.app.environment.context.text_edit_focused()
            && matches!(key, Key::ArrowLeft | Key::ArrowRight | Key::Backspace);
        // On a Mac these can need the Option key.
        let is_bracket = matches!(key, Key::OpenBracket | Key::CloseBracket) && !modifiers.command;
        let is_ours = is_plain || is_bound || edits_text || is_bracket;
        pending_input.events.pop_if(|_| !is_ours);
        Some(is_ours)
    };
    with_page(take_in).flatten().unwrap_or_default()
}

fn perform(action: Action) {
    with_page(|page| page.runner.app.perform(action));
}

/// Opens a file that has been received under this name.
#[wasm_bindgen(js_name = openFile)]
pub fn open_file(name: String) {
    perform(Action::open(name.into()));
}

/// Opens the link in this address. It is passed in, because the page's own address may have been rewritten
/// since.
#[wasm_bindgen(js_name = followLink)]
pub fn follow_link(address: &str) {
    startup_world::link_in(address).into_iter().for_each(open_file);
}

#[wasm_bindgen(js_name = playOrPause)]
pub fn play_or_pause() {
    perform(Action::PLAY_OR_PAUSE);
}

#[wasm_bindgen(js_name = leaveShow)]
pub fn leave_show() {
    with_page(|page| page.runner.app.leave_show());
}

#[wasm_bindgen(js_name = showError)]
pub fn show_error(text: String) {
    perform(Action::ShowError(text));
}

/// Makes the last input take effect, and its world be read, as soon as the caller returns to the browser.
#[wasm_bindgen(js_name = prepareToClose)]
pub fn prepare_to_close() {
    act_on_input();
    with_page(|page| page.runner.app.controller.send(Request::Autosave));
    grant_last_slice();
}

/// Autosaves when the page is hidden or is about to close, after which it may never run again. Returns whether
/// closing would lose nothing.
#[wasm_bindgen(js_name = keepWorld)]
pub fn keep_world() -> bool {
    let keep = |Page { runner: AppRunner { app, .. }, startup_world, stash, .. }: &mut Page| {
        app.controller.send(Request::Autosave);
        startup_world.follow(&app.controller);
        stash.fill(&app.controller) && !app.is_exporting()
    };
    with_page(keep).unwrap_or(true)
}
