//! The window's swap chain.

use std::sync::Arc;

use winit::window::Window;

use super::AppError;
use crate::{
    engine::{EngineError, Gpu},
    render::{Layer, Painter, Scene},
};

pub struct Surface {
    pub gpu: Gpu,
    pub painter: Painter,
    instance: wgpu::Instance,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

impl Surface {
    pub fn new(window: &Arc<Window>, adapter: Option<&str>) -> Result<Self, AppError> {
        let instance = Gpu::instance();
        // Without a driver there is no surface either, and the driver is the thing to say.
        let surface = instance.create_surface(window.clone());
        let gpu = Gpu::open_for(&instance, adapter, surface.as_ref().ok())?;
        let surface = surface.map_err(|error| AppError::NoDisplay(error.to_string()))?;
        let cannot_show = || EngineError::Unsuitable {
            adapter: gpu.summary().name,
            reason: "it cannot draw to this display".into(),
        };
        let mut configuration =
            surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(cannot_show)?;

        // The shaders write sRGB values themselves, so that colors are the same on any surface.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(&gpu.adapter).formats;
        configuration.format = plain
            .into_iter()
            .find(|format| offered.contains(format))
            .unwrap_or(configuration.format);
        configuration.view_formats = vec![configuration.format.remove_srgb_suffix()];
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let painter = Painter::new(&gpu, configuration.view_formats[0]);
        Ok(Self {
            gpu,
            painter,
            instance,
            window: window.clone(),
            surface,
            configuration,
            is_configured: false,
        })
    }

    /// Shows a frame if the window can take one. Returns whether to try again at once.
    pub fn present(
        &mut self,
        scene: Option<&Scene<'_>>,
        layer: &Layer,
    ) -> Result<bool, EngineError> {
        use wgpu::CurrentSurfaceTexture as Current;
        self.gpu.poll(None)?;
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        let size = self.window.inner_size();
        let size = (size.width.min(most), size.height.min(most));
        if size.0 == 0 || size.1 == 0 {
            return Ok(false);
        }
        if !self.is_configured || size != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height) = size;
            let _turn = self.gpu.hold_submissions();
            self.surface.configure(&self.gpu.device, &self.configuration);
            self.gpu.check()?;
        }

        let current = self.surface.get_current_texture();
        self.is_configured =
            matches!(current, Current::Success(_) | Current::Timeout | Current::Occluded);
        let frame = match current {
            Current::Success(frame) | Current::Suboptimal(frame) => frame,
            Current::Occluded => return Ok(false),
            Current::Lost => {
                let lost =
                    |error: wgpu::CreateSurfaceError| EngineError::DeviceLost(error.to_string());
                self.surface = self.instance.create_surface(self.window.clone()).map_err(lost)?;
                return Ok(true);
            }
            Current::Timeout | Current::Outdated | Current::Validation => {
                return self.gpu.check().map(|()| true);
            }
        };
        let format = self.configuration.view_formats.first().copied();
        let target = frame
            .texture
            .create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
        self.gpu.submit(self.painter.paint(&target, scene, layer));
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        Ok(false)
    }
}
