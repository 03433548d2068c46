//! The window's swap chain.

use std::sync::Arc;

use winit::window::Window;

use super::error::AppError;
use crate::{
    conductor::Hardware,
    engine::{Check, EngineError, Gpu, Lineup, gpu::Adapter},
    render::{self, Layer, Painter, Scene},
};

pub struct Surface {
    pub gpu: Gpu,
    pub painter: Painter,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

impl Surface {
    /// On the best adapter that can both show a world and compute it, or failing that only show it.
    /// An adapter that was asked for must do both. Also returns why it is not the best that there is.
    pub async fn best(
        window: &Arc<Window>,
        wanted: Option<&str>,
    ) -> Result<(Self, Hardware, Option<String>), AppError> {
        let mut lineup = Lineup::new(wanted).await?;
        let mut displays = if wanted.is_none() { lineup.clone() } else { Lineup::of([]) };
        let show = async |gpu: &Gpu| render::check(gpu).await.and_then(|()| Self::new(window, gpu));
        let compute = async |gpu: &Gpu| {
            gpu.prove(&Check::ALL).await?;
            show(gpu).await
        };
        let (computes, (gpu, surface)) = match lineup.find(compute).await? {
            Some(found) => (true, found),
            None => match displays.find(show).await? {
                Some(found) => (false, found),
                None => return Err(lineup.into_error().into()),
            },
        };
        let instead = if computes { gpu.adapter.title() } else { "the CPU engine".into() };
        Ok((surface, Hardware { gpu: Some(gpu), computes }, lineup.take_excuse(&instead)))
    }

    fn new(window: &Arc<Window>, gpu: &Gpu) -> Result<Self, EngineError> {
        let Adapter { instance, raw: adapter, .. } = &gpu.adapter;
        let surface = instance.create_surface(window.clone()).map_err(|error| gpu.reject(error))?;
        let mut configuration = surface
            .get_default_config(adapter, 1, 1)
            .ok_or_else(|| gpu.reject("it cannot draw to this display"))?;

        // The shaders write sRGB values themselves, so that colors are the same on any surface.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(adapter).formats;
        configuration.format = plain
            .into_iter()
            .find(|format| offered.contains(format))
            .unwrap_or(configuration.format);
        configuration.view_formats = vec![configuration.format.remove_srgb_suffix()];
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        gpu.will_show_frames();
        let mut surface = Self {
            gpu: gpu.clone(),
            painter: Painter::new(gpu, configuration.view_formats[0]),
            window: window.clone(),
            surface,
            configuration,
            is_configured: false,
        };
        surface.fit_window().map(|_| surface)
    }

    /// Returns whether the window has any room.
    fn fit_window(&mut self) -> Result<bool, EngineError> {
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        let size = self.window.inner_size();
        let size = (size.width.min(most), size.height.min(most));
        let has_room = size.0 > 0 && size.1 > 0;
        let fits = size == (self.configuration.width, self.configuration.height);
        if has_room && !(fits && self.is_configured) {
            (self.configuration.width, self.configuration.height) = size;
            let _turn = self.gpu.hold_submissions();
            self.surface.configure(&self.gpu.device, &self.configuration);
            self.is_configured = true;
        }
        self.gpu.check().map(|()| has_room)
    }

    /// Shows a frame if the window can take one. Returns whether to try again at once.
    pub fn present(
        &mut self,
        scene: Option<&Scene<'_>>,
        layer: &Layer,
    ) -> Result<bool, EngineError> {
        use wgpu::CurrentSurfaceTexture as Current;
        self.gpu.check()?;
        if !self.fit_window()? {
            return Ok(false);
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
                self.surface =
                    self.gpu.adapter.instance.create_surface(self.window.clone()).map_err(lost)?;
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
