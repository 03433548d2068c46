//! Finding an adapter, opening it, and turning its failures into errors.

use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use super::{kernels::Kernels, tuning::Tuning};
use crate::engine::EngineError;

/// An adapter, described for people and for scripts.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct AdapterSummary {
    /// The name that its driver gives it.
    pub name: String,
    /// `vulkan`, `metal` or `dx12`.
    pub backend: String,
    /// The driver's name and version.
    pub driver: String,
    /// `discrete`, `integrated`, `virtual`, `software` or `other`.
    pub kind: &'static str,
    /// Whether it is a driver that runs on the CPU.
    pub software: bool,
}

impl AdapterSummary {
    fn of(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        Self {
            name: info.name,
            backend: info.backend.to_string(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            kind: rank_and_kind(info.device_type).1,
            software: info.device_type == wgpu::DeviceType::Cpu,
        }
    }
}

impl fmt::Display for AdapterSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}, {}, {}]", self.name, self.kind, self.backend, self.driver)
    }
}

fn rank_and_kind(device_type: wgpu::DeviceType) -> (u8, &'static str) {
    match device_type {
        wgpu::DeviceType::DiscreteGpu => (0, "discrete"),
        wgpu::DeviceType::IntegratedGpu => (1, "integrated"),
        wgpu::DeviceType::VirtualGpu => (2, "virtual"),
        wgpu::DeviceType::Other => (3, "other"),
        wgpu::DeviceType::Cpu => (4, "software"),
    }
}

/// An open graphics device. Clones share it, and the shaders compiled for it.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) tuning: Tuning,
    pub(super) kernels: Arc<Kernels>,
    fault: Arc<OnceLock<String>>,
    submitting: Arc<Mutex<()>>,
}

impl Gpu {
    /// The machine's adapters, best first. An adapter's index is its place in this list.
    pub fn adapters() -> Vec<AdapterSummary> {
        ranked_adapters(&Self::instance()).iter().map(AdapterSummary::of).collect()
    }

    /// Opens the adapter with this index, or with this text in its name, or else the best one.
    pub fn open(wanted: Option<&str>) -> Result<Self, EngineError> {
        Self::open_for(&Self::instance(), wanted, None)
    }

    /// The adapter that was opened.
    pub fn summary(&self) -> AdapterSummary {
        AdapterSummary::of(&self.adapter)
    }

    pub(crate) fn instance() -> wgpu::Instance {
        wgpu::Instance::new(
            wgpu::InstanceDescriptor {
                backends: wgpu::Backends::PRIMARY,
                // No validation of indirect calls: the one indirect draw is always within bounds.
                flags: wgpu::InstanceFlags::empty(),
                ..wgpu::InstanceDescriptor::new_without_display_handle()
            }
            .with_env(),
        )
    }

    /// Like [`Gpu::open`], but the best adapter is one that can show `surface`.
    pub(crate) fn open_for(
        instance: &wgpu::Instance,
        wanted: Option<&str>,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, EngineError> {
        let adapters = ranked_adapters(instance);
        let can_show =
            |adapter: &&wgpu::Adapter| surface.is_none_or(|s| adapter.is_surface_supported(s));
        let adapter = match wanted {
            Some(wanted) if !adapters.is_empty() => pick(&adapters, wanted)?,
            _ => adapters.iter().find(can_show).ok_or(EngineError::NoAdapter)?,
        };
        Self::with_limits(adapter, adapter.limits())
    }

    pub(crate) fn with_limits(
        adapter: &wgpu::Adapter,
        limits: wgpu::Limits,
    ) -> Result<Self, EngineError> {
        let info = adapter.get_info();
        let unsuitable =
            |reason: String| EngineError::Unsuitable { adapter: info.name.clone(), reason };
        Kernels::check_limits(&limits).map_err(unsuitable)?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("sporelife"),
            // Only the benchmark's time by pass uses this.
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }))
        .map_err(|error| unsuitable(error.to_string()))?;

        // The first fault explains the rest, so it is the one that is kept.
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, why| {
            _ = on_loss.set(format!("it was lost. {why}").trim().into());
        });
        Ok(Self {
            adapter: adapter.clone(),
            kernels: Arc::new(Kernels::new(&device)),
            tuning: Tuning::for_device(info.device_type),
            device,
            queue,
            fault,
            submitting: Arc::default(),
        })
    }

    /// Fails once the device has been lost or has reported any error.
    pub(crate) fn check(&self) -> Result<(), EngineError> {
        self.fault.get().map_or(Ok(()), |fault| Err(EngineError::DeviceLost(fault.clone())))
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let label = Some(label);
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn texture(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Binds `resources` at bindings 0, 1, 2 and so on.
    pub(crate) fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    pub(crate) fn submit(&self, encoder: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
        let commands = encoder.finish();
        let _turn = self.hold_submissions();
        self.queue.submit([commands])
    }

    /// Keeps other threads from submitting, which a surface needs while it is configured.
    pub(crate) fn hold_submissions(&self) -> MutexGuard<'_, ()> {
        self.submitting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for everything that has been submitted or written so far.
    pub(crate) fn drain(&self) -> Result<(), EngineError> {
        self.poll(Some(self.submit(self.encoder())))
    }

    /// Runs the callbacks of finished work, after waiting for `submission` if there is one.
    pub(crate) fn poll(
        &self,
        submission: Option<wgpu::SubmissionIndex>,
    ) -> Result<(), EngineError> {
        self.check()?;
        let how = match submission {
            Some(_) => wgpu::PollType::Wait { submission_index: submission, timeout: None },
            None => wgpu::PollType::Poll,
        };
        // wgpu panics if the device is lost during this very call.
        let failure = match catch_unwind(AssertUnwindSafe(|| self.device.poll(how))) {
            Ok(Ok(_)) => return self.check(),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "it was lost".into(),
        };
        Err(EngineError::DeviceLost(self.fault.get_or_init(|| failure).clone()))
    }
}

fn ranked_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.sort_by_key(|adapter| rank_and_kind(adapter.get_info().device_type));
    adapters
}

fn pick<'a>(adapters: &'a [wgpu::Adapter], wanted: &str) -> Result<&'a wgpu::Adapter, EngineError> {
    let name = |adapter: &wgpu::Adapter| adapter.get_info().name;
    let by_index = wanted.parse().ok().and_then(|index: usize| adapters.get(index));
    // Longer numbers are models, as in `4090`.
    let is_index = wanted.len() <= 2 && wanted.parse::<usize>().is_ok();
    let named =
        |adapter: &&wgpu::Adapter| name(adapter).to_lowercase().contains(&wanted.to_lowercase());
    let found = if is_index { by_index } else { adapters.iter().find(named) };
    found.ok_or_else(|| {
        let choices =
            adapters.iter().enumerate().map(|(i, adapter)| format!("{i} ({})", name(adapter)));
        EngineError::UnknownAdapter {
            wanted: wanted.into(),
            choices: choices.collect::<Vec<_>>().join(", "),
        }
    })
}
