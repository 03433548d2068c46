//! An open device, and the faults that end its use.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Adapter, AdapterSummary, kernels::Kernels, shaders::Module, tuning::Tuning};
use crate::{engine::EngineError, platform::catch_panic};

/// Every read-back ends with these bytes, which show that its submission ran to the end.
pub(super) const SEAL: [u8; 4] = *b"done";

/// An open graphics device. Clones share it, and the shaders compiled for it.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) adapter: Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) tuning: Tuning,
    pub(super) kernels: Arc<Kernels>,
    pub(super) seal: wgpu::Buffer,
    /// The first fault explains the rest, so it is the one that is kept.
    fault: Arc<OnceLock<EngineError>>,
    /// Why it failed a check, which says more than the fault that the check may have met.
    rejection: Arc<OnceLock<EngineError>>,
    submitting: Arc<Mutex<()>>,
}

impl Gpu {
    /// The machine's adapters, best first. An adapter's index is its place in this list.
    pub fn adapters() -> Vec<AdapterSummary> {
        Adapter::all().iter().map(Adapter::summary).collect()
    }

    /// The adapter that was opened.
    pub fn summary(&self) -> AdapterSummary {
        self.adapter.summary()
    }

    /// A new device, which has proved nothing yet.
    pub(crate) fn on(adapter: &Adapter) -> Result<Self, EngineError> {
        catch_panic(|| Self::with_limits(adapter, adapter.raw.limits()))
            .unwrap_or_else(|panic| Err(adapter.unsuitable(format_args!("it met {panic}"))))
    }

    pub(crate) fn with_limits(
        adapter: &Adapter,
        limits: wgpu::Limits,
    ) -> Result<Self, EngineError> {
        let request = adapter.raw.request_device(&wgpu::DeviceDescriptor {
            label: Some("sporelife"),
            // Only the benchmark's time by pass uses this.
            required_features: adapter.raw.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        });
        let (device, queue) =
            pollster::block_on(request).map_err(|error| adapter.unsuitable(error))?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(complaint(error))));
        device.set_device_lost_callback(move |_, why| {
            _ = on_loss.set(EngineError::DeviceLost(format!("it was lost. {why}").trim().into()));
        });
        let seal = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("seal"),
            size: SEAL.len() as u64,
            usage: wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        queue.write_buffer(&seal, 0, &SEAL);
        Ok(Self {
            adapter: adapter.clone(),
            kernels: Arc::default(),
            tuning: Tuning::for_adapter(&adapter.raw.get_info()),
            device,
            queue,
            seal,
            fault,
            rejection: Arc::default(),
            submitting: Arc::default(),
        })
    }

    /// Fails once the device has had any fault.
    pub(crate) fn check(&self) -> Result<(), EngineError> {
        match self.rejection.get().or(self.fault.get()) {
            // What is asked of a lost device can be called invalid before the loss is told.
            Some(EngineError::Graphics(_)) if self.is_gone() => {
                Err(EngineError::DeviceLost("it was lost".into()))
            }
            fault => fault.cloned().map_or(Ok(()), Err),
        }
    }

    fn is_gone(&self) -> bool {
        let probe = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: wgpu::MAP_ALIGNMENT,
            usage: wgpu::BufferUsages::MAP_WRITE,
            mapped_at_creation: true,
        });
        probe.get_mapped_range(..).is_err()
    }

    /// Ends all use of the device, and returns its first fault.
    pub(crate) fn fail(&self, fault: EngineError) -> EngineError {
        let first = self.fault.get_or_init(|| fault);
        self.check().err().unwrap_or_else(|| first.clone())
    }

    /// Ends all use of a device that has failed a check.
    pub(crate) fn reject(&self, reason: impl ToString) -> EngineError {
        self.rejection.get_or_init(|| self.adapter.unsuitable(reason)).clone()
    }

    /// Does some work on the device, and makes a panic in it the device's fault.
    pub(crate) fn guard<T, E: From<EngineError>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        catch_panic(work)
            .unwrap_or_else(|panic| Err(self.fail(EngineError::Graphics(panic.to_string())).into()))
    }

    /// Does some work whose errors are its own, and leave the device in use. Running out of memory
    /// gives `None`: that also makes what uses the memory invalid, which is not worth telling.
    pub(crate) fn apart<T>(&self, work: impl FnOnce() -> T) -> Result<Option<T>, EngineError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [internal, invalid, full] =
            [Internal, Validation, OutOfMemory].map(|kind| self.device.push_error_scope(kind));
        let outcome = catch_panic(work);
        match [full, invalid, internal].map(|scope| pollster::block_on(scope.pop())) {
            [Some(_), ..] => Ok(None),
            [_, Some(error), _] | [.., Some(error)] => Err(complaint(error)),
            _ => outcome.map(Some).map_err(|panic| EngineError::Graphics(panic.to_string())),
        }
    }

    pub(crate) fn compile(&self, module: Module) -> wgpu::ShaderModule {
        let Module { name, mut source } = module;
        self.adapter.sabotage.compile(name, &mut source);
        let source = wgpu::ShaderSource::Wgsl(source.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source })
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
        let failure = match catch_panic(|| self.device.poll(how)) {
            Ok(Ok(_)) => return self.check(),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "it was lost".into(),
        };
        Err(self.fail(EngineError::DeviceLost(failure)))
    }
}

/// wgpu lays its errors out over many lines. The log gets them whole, and the message on one.
fn complaint(error: wgpu::Error) -> EngineError {
    const LONGEST: usize = 400;
    log::error!("{error}");
    let text = error.to_string();
    let text = text.split_once("Caused by:").map_or(&*text, |(_, cause)| cause);
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // What follows this corner is a picture of the shader's source.
    let line = line.split('┌').next().unwrap_or_default().trim_end();
    EngineError::Graphics(line.chars().take(LONGEST).collect())
}
