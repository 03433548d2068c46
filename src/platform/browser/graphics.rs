//! WebGPU and WebGL2.

use std::{cell::RefCell, time::Duration};

use web_sys::HtmlCanvasElement;

use super::js;

const POLL: Duration = Duration::from_millis(2);

/// Each adapter has a canvas of its own, because a canvas that has given one kind of context gives no other.
#[derive(Clone)]
pub struct Canvas {
    pub element: HtmlCanvasElement,
    is_webgl: bool,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { element: js::new_canvas(), is_webgl: false }
    }
}

impl Canvas {
    /// wgpu knows of a lost WebGPU device, and not of a lost WebGL context.
    pub fn is_lost(&self) -> bool {
        self.is_webgl && js::has_lost_context(&self.element)
    }
}

pub async fn adapters_of(
    instance: &wgpu::Instance,
    backends: wgpu::Backends,
) -> Vec<(wgpu::Adapter, Canvas)> {
    let canvas = Canvas { element: js::new_canvas(), is_webgl: backends == wgpu::Backends::GL };
    // WebGL has no adapter but a canvas's context.
    let target = canvas.is_webgl.then(|| wgpu::SurfaceTarget::Canvas(canvas.element.clone()));
    let Ok(surface) = target.map(|target| instance.create_surface(target)).transpose() else {
        return Vec::new();
    };
    let wanted = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        compatible_surface: surface.as_ref(),
        ..Default::default()
    };
    Vec::from_iter(instance.request_adapter(&wanted).await.map(|found| (found, canvas)))
}

/// A submission that has not finished.
struct PendingSubmission {
    device: wgpu::Device,
    queue: wgpu::Queue,
    canvas: Canvas,
    is_over: Box<dyn Fn() -> bool>,
    then: Box<dyn FnOnce(Result<(), String>)>,
}

thread_local! {
    /// The pending submissions. This is `Some` while a task is polling them.
    static PENDING: RefCell<Option<Vec<PendingSubmission>>> = const { RefCell::new(None) };
}

#[derive(Default)]
pub struct DevicePoller;

impl DevicePoller {
    pub fn watch(
        &self,
        (device, queue, canvas, _): (wgpu::Device, wgpu::Queue, Canvas, wgpu::SubmissionIndex),
        _shows_frames: bool,
        is_over: impl Fn() -> bool + 'static,
        then: impl FnOnce(Result<(), String>) + 'static,
    ) {
        let (is_over, then) = (Box::new(is_over), Box::new(then));
        PENDING.with_borrow_mut(|all| {
            let start_polling = || {
                wasm_bindgen_futures::spawn_local(poll_pending());
                Vec::new()
            };
            all.get_or_insert_with(start_polling).push(PendingSubmission {
                device,
                queue,
                canvas,
                is_over,
                then,
            });
        });
    }
}

/// Polls each device once per iteration. Devices are told apart by their canvases.
async fn poll_pending() {
    loop {
        futures_timer::Delay::new(POLL).await;
        let (mut polled, mut waiting) = (Vec::new(), Vec::new());
        for watched in PENDING.replace(Some(Vec::new())).unwrap_or_default() {
            let mut outcome = Ok(());
            if !(watched.is_over)() && !polled.contains(&watched.canvas.element) {
                outcome = watched.poll().map(|()| polled.push(watched.canvas.element.clone()));
            }
            match outcome.is_err() || (watched.is_over)() {
                true => (watched.then)(outcome),
                false => waiting.push(watched),
            }
        }
        waiting.extend(PENDING.take().into_iter().flatten());
        if waiting.is_empty() {
            return;
        }
        PENDING.set(Some(waiting));
    }
}

impl PendingSubmission {
    /// WebGL finishes nothing unless it is polled. Firefox's WebGPU looks for finished work whenever
    /// something is submitted, and otherwise only ten times a second.
    fn poll(&self) -> Result<(), String> {
        if self.canvas.is_lost() {
            return Err("its context was lost".into());
        } else if !self.canvas.is_webgl {
            self.queue.submit([]);
        }
        self.device.poll(wgpu::PollType::Poll).map(drop).map_err(|error| error.to_string())
    }
}
