//! The window's swap chain.

use std::{cell::RefCell, rc::Rc};

use super::error::AppError;
use crate::{
    compositor::{Layer, Painter, PlacedContent},
    controller::Notice,
    engine::{
        EngineChoice, EngineError, Gpu,
        gpu::{Adapter, Display},
        no_driver_note,
    },
    render::{DisplayNeed, Hardware, HardwareRequest, Presenter},
};

/// A window, or a page.
pub trait WindowHandle {
    /// Returns the size in pixels.
    fn size(&self) -> [u32; 2];
    fn display(&self) -> Option<Display>;
    fn target(&self, adapter: &Adapter) -> wgpu::SurfaceTarget<'static>;
    fn will_present(&self) {}
}

pub struct Surface {
    pub gpu: Gpu,
    pub painter: Painter,
    window: Rc<dyn WindowHandle>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

impl Surface {
    /// Creates a surface on the best adapter that can show a world, and returns a note if a better one failed.
    /// The CPU engine computes at first, even if that adapter will take over.
    pub async fn best(
        window: &Rc<dyn WindowHandle>,
        choice: EngineChoice,
        adapter: Option<&str>,
    ) -> Result<(Self, Hardware, Option<Notice>), AppError> {
        let note = RefCell::new(None);
        let show = async |hardware: &Hardware| {
            let gpu = hardware.display.as_ref().ok_or(EngineError::NoAdapter)?;
            Ok::<_, EngineError>((Self::new(window, gpu)?, hardware.clone()))
        };
        let request = HardwareRequest::new(choice.on_host().unwrap_or_default().choice(), adapter);
        let (need, keep_note) =
            (DisplayNeed::Required(window.display()), |text| _ = note.replace(Some(text)));
        let (surface, hardware) = request.run(need, &keep_note, async |_| Ok(()), show).await?;
        let passed_over = note.take().map(Notice::Error);
        let note = match choice {
            _ if surface.gpu.adapter.may_compute() => passed_over,
            EngineChoice::Gpu => return Err(AppError::NoGpuEngine),
            EngineChoice::Auto => {
                passed_over.or(Some(Notice::Info(no_driver_note("the CPU engine"))))
            }
            EngineChoice::Cpu | EngineChoice::Reference => passed_over,
        };
        Ok((surface, hardware, note))
    }

    fn new(window: &Rc<dyn WindowHandle>, gpu: &Gpu) -> Result<Self, EngineError> {
        let Adapter { instance, raw: adapter, .. } = &gpu.adapter;
        let surface = instance
            .create_surface(window.target(&gpu.adapter))
            .map_err(|error| gpu.reject(error))?;
        let mut configuration = surface
            .get_default_config(adapter, 1, 1)
            .ok_or_else(|| gpu.reject("it cannot draw to this display"))?;

        // The shaders write sRGB values themselves, so that colors are the same on any surface.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(adapter);
        configuration.usage = Presenter::target_usage(gpu) & offered.usages;
        configuration.format = offered
            .formats
            .into_iter()
            .find(|format| plain.contains(format))
            .unwrap_or(configuration.format);
        let view_format = configuration.format.remove_srgb_suffix();
        // OpenGL allows no list of view formats at all.
        configuration
            .view_formats
            .extend((view_format != configuration.format).then_some(view_format));
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        gpu.will_show_frames();
        let mut surface = Self {
            gpu: gpu.clone(),
            painter: Painter::new(gpu, view_format),
            window: window.clone(),
            surface,
            configuration,
            is_configured: false,
        };
        surface.fit_window().map(|_| surface)
    }

    /// Resizes the surface to the window, and returns whether that has any area.
    fn fit_window(&mut self) -> Result<bool, EngineError> {
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        let size: (u32, u32) = self.window.size().map(|side| side.min(most)).into();
        let has_room = size.0 > 0 && size.1 > 0;
        let fits = size == (self.configuration.width, self.configuration.height);
        if has_room && !(fits && self.is_configured) {
            (self.configuration.width, self.configuration.height) = size;
            let _lock = self.gpu.lock_submissions();
            self.surface.configure(&self.gpu.device, &self.configuration);
            self.is_configured = true;
        }
        self.gpu.check().map(|()| has_room)
    }

    /// Shows a frame if the window can take one. Returns whether another should follow at once.
    pub fn present(
        &mut self,
        placed: Option<&PlacedContent>,
        layer: Layer,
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
                let adapter = &self.gpu.adapter;
                self.surface =
                    adapter.instance.create_surface(self.window.target(adapter)).map_err(lost)?;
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
        self.gpu.submit(self.painter.paint(&target, placed, layer)?);
        self.window.will_present();
        self.gpu.queue.present(frame);
        Ok(self.painter.presenter.is_easing())
    }
}
