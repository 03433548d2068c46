//! WebGPU and WebGL2.

use std::time::Duration;

use web_sys::HtmlCanvasElement;

use super::js;

const POLL: Duration = Duration::from_millis(2);

/// Each adapter has its own, because a canvas that has given one kind of context gives no other.
#[derive(Clone)]
pub struct Canvas {
    pub element: HtmlCanvasElement,
    is_webgl: bool,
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

/// WebGL finishes nothing unless it is asked.
#[derive(Default)]
pub struct Watcher;

impl Watcher {
    pub fn watch(
        &self,
        (device, canvas, _): (wgpu::Device, Canvas, wgpu::SubmissionIndex),
        _shows_frames: bool,
        is_over: impl Fn() -> bool + 'static,
        then: impl FnOnce(Result<(), String>) + 'static,
    ) {
        wasm_bindgen_futures::spawn_local(async move {
            while !is_over() {
                futures_timer::Delay::new(POLL).await;
                if canvas.is_lost() {
                    return then(Err("its context was lost".into()));
                } else if let Err(error) = device.poll(wgpu::PollType::Poll) {
                    return then(Err(error.to_string()));
                }
            }
            then(Ok(()));
        });
    }
}
