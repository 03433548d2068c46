//! An open device, and the faults that end its use.

use std::sync::{
    Arc, Mutex, MutexGuard, OnceLock,
    atomic::{AtomicBool, Ordering},
};

use futures_lite::future::Boxed;
use futures_util::future::OptionFuture;

use super::{
    Adapter, AdapterSummary,
    completion::{Completion, RoundTrip},
    kernels::Kernels,
    shaders::Module,
    tuning::Tuning,
};
use crate::{
    engine::EngineError,
    platform::{Clock, DevicePoller, Panic, SystemClock, catch_panic, catch_panic_async, lock},
};

/// Every read-back ends with these bytes, which show that its submission ran to the end.
pub(super) const END_MARKER: [u8; 4] = *b"done";

/// An open graphics device. Clones share it, and the shaders compiled for it.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) adapter: Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// The kind of device, as the adapter reports it or as it has been measured.
    pub(crate) kind: wgpu::DeviceType,
    pub(crate) tuning: Tuning,
    pub(crate) clock: Arc<dyn Clock>,
    pub(super) round_trip: Arc<RoundTrip>,
    pub(super) kernels: Arc<Kernels>,
    pub(super) end_marker: wgpu::Buffer,
    /// The first fault explains the rest, so it is the one that is kept.
    fault: Arc<OnceLock<EngineError>>,
    /// Why the device failed a self-check, which says more than any fault that the check met.
    rejection: Arc<OnceLock<EngineError>>,
    submitting: Arc<Mutex<()>>,
    watcher: Arc<DevicePoller>,
    shows_frames: Arc<AtomicBool>,
    /// Counts the bytes read back, plus a kibibyte for each workgroup, so that tests can bound the work.
    #[cfg(test)]
    pub(crate) traffic: Arc<std::sync::atomic::AtomicU64>,
}

impl Gpu {
    /// The adapter that was opened.
    pub fn summary(&self) -> AdapterSummary {
        self.adapter.summary()
    }

    /// Opens a new device, which has not passed any self-check yet.
    pub(crate) async fn on(adapter: &Adapter) -> Result<Self, EngineError> {
        catch_panic_async(Self::with_limits(adapter, adapter.raw.limits()))
            .await
            .unwrap_or_else(|panic| Err(adapter.unsuitable(format_args!("it met {panic}"))))
    }

    pub(crate) async fn with_limits(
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
        let (device, queue) = request.await.map_err(|error| adapter.unsuitable(error))?;

        let gpu = Self::with_device(adapter.clone(), device, queue);
        let (on_error, on_loss) = (gpu.fault.clone(), gpu.fault.clone());
        gpu.device
            .on_uncaptured_error(Arc::new(move |error| _ = on_error.set(graphics_error(error))));
        gpu.device.set_device_lost_callback(move |_, why| {
            _ = on_loss.set(EngineError::DeviceLost(format!("it was lost. {why}").trim().into()));
        });
        Ok(gpu)
    }

    pub(in crate::engine) fn with_device(
        adapter: Adapter,
        device: wgpu::Device,
        queue: wgpu::Queue,
    ) -> Self {
        let end_marker = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("seal"),
            size: END_MARKER.len() as u64,
            usage: wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        queue.write_buffer(&end_marker, 0, &END_MARKER);
        Self {
            clock: Arc::new(SystemClock),
            round_trip: Arc::default(),
            kernels: Arc::default(),
            kind: adapter.raw.get_info().device_type,
            tuning: Tuning::for_adapter(&adapter.raw.get_info()),
            device,
            queue,
            adapter,
            end_marker,
            fault: Arc::default(),
            rejection: Arc::default(),
            submitting: Arc::default(),
            watcher: Arc::default(),
            shows_frames: Arc::default(),
            #[cfg(test)]
            traffic: Arc::default(),
        }
    }

    /// Fails once the device has had any fault.
    pub(crate) fn check(&self) -> Result<(), EngineError> {
        if self.adapter.canvas.is_lost() {
            _ = self.fault.set(EngineError::DeviceLost("its context was lost".into()));
        }
        match self.rejection.get().or(self.fault.get()) {
            // Calls on a lost device can fail validation before the loss is reported.
            Some(EngineError::Graphics(_)) if self.is_lost() => {
                Err(EngineError::DeviceLost("it was lost".into()))
            }
            fault => fault.cloned().map_or(Ok(()), Err),
        }
    }

    fn is_lost(&self) -> bool {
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

    /// Ends all use of a device that has reported something that cannot be true.
    pub(super) fn fail_as_corrupt(&self, what: &str) -> EngineError {
        self.fail(EngineError::DeviceLost(format!("it reported {what}")))
    }

    /// Whether the two are clones.
    pub(crate) fn is_same_device(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.kernels, &other.kernels)
    }

    /// Ends all use of a device that has failed a check.
    pub(crate) fn reject(&self, reason: impl ToString) -> EngineError {
        self.rejection.get_or_init(|| self.adapter.unsuitable(reason)).clone()
    }

    /// Does some work on the device, and makes a panic in it the device's fault.
    pub(crate) async fn guard<T, E: From<EngineError>>(
        &self,
        work: impl Future<Output = Result<T, E>>,
    ) -> Result<T, E> {
        catch_panic_async(work)
            .await
            .unwrap_or_else(|panic| Err(self.fail(EngineError::Graphics(panic.to_string())).into()))
    }

    /// Runs `work` at once inside error scopes, so that its errors leave the device in use. The future waits
    /// for the scopes' result. Running out of memory gives `None`, and hides the validation errors that follow
    /// from it.
    pub(crate) fn scoped<T, W: FnOnce() -> T>(
        &self,
        work: W,
    ) -> impl Future<Output = Result<Option<T>, EngineError>> + use<T, W> {
        let (outcome, memory_check) = self.in_scopes(work);
        async move {
            let has_room = memory_check.await?;
            let panicked = |panic| EngineError::Graphics(format!("{panic}"));
            has_room.then(|| outcome.map_err(panicked)).transpose()
        }
    }

    /// The outcome of some work, and whether the device had the memory for it.
    pub(super) fn in_scopes<T>(
        &self,
        work: impl FnOnce() -> T,
    ) -> (Result<T, Panic>, Boxed<Result<bool, EngineError>>) {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [internal, invalid, full] =
            [Internal, Validation, OutOfMemory].map(|kind| self.device.push_error_scope(kind));
        let outcome = catch_panic(work);
        let [full, invalid, internal] = [full, invalid, internal].map(|scope| scope.pop());
        let latency = Some(self.adapter.faults.latency()).filter(|time| !time.is_zero());
        let delay = latency.map(|time| self.clock.sleep_until(self.clock.now() + time));
        let memory_check = async move {
            OptionFuture::from(delay).await;
            match [full.await, invalid.await, internal.await] {
                [Some(_), ..] => Ok(false),
                [_, Some(error), _] | [.., Some(error)] => Err(graphics_error(error)),
                _ => Ok(true),
            }
        };
        (outcome, Box::pin(memory_check))
    }

    pub(crate) fn compile(&self, module: Module) -> wgpu::ShaderModule {
        let Module { name, mut source } = module;
        self.adapter.faults.compile(name, &mut source);
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(name), source };
        // The counter that naga adds to every loop makes FXC up to twice as slow. It stays on the other
        // back ends, because lavapipe and SwiftShader compute wrong worlds without it.
        let force_loop_bounding = self.device.adapter_info().backend != wgpu::Backend::Dx12;
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding, ..Default::default() };
        // SAFETY: Only our own shaders are compiled, and all their loops end. Bounds are still checked.
        unsafe { self.device.create_shader_module_trusted(descriptor, checks) }
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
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
        let _lock = self.lock_submissions();
        self.queue.submit([commands])
    }

    /// Keeps other threads from submitting, which a surface needs while it is configured.
    pub(crate) fn lock_submissions(&self) -> MutexGuard<'_, ()> {
        lock(&self.submitting)
    }

    /// Makes several submissions through the handle that `work` is given, with no frame between them.
    pub(super) fn submit_together<T>(&self, work: impl FnOnce(&Self) -> T) -> T {
        let _lock = self.lock_submissions();
        work(&Self { submitting: Arc::default(), ..self.clone() })
    }

    /// Marks the device as one that shows frames. From now on nothing may wait inside wgpu, which would hold up
    /// a frame.
    pub(crate) fn will_show_frames(&self) {
        self.shows_frames.store(true, Ordering::Relaxed);
    }

    /// Makes sure that the completion's channel closes, either by the submission's callback or by a fault.
    pub(super) fn watch(
        &self,
        submission: wgpu::SubmissionIndex,
        in_flight: async_channel::Sender<()>,
    ) {
        let (fault, canvas) = (self.fault.clone(), self.adapter.canvas.clone());
        let watched = (fault.clone(), in_flight.clone());
        let is_over = move || watched.0.get().is_some() || watched.1.is_closed();
        let then = move |outcome: Result<(), String>| {
            if let Err(why) = outcome {
                _ = fault.set(EngineError::DeviceLost(why));
            }
            if fault.get().is_some() {
                in_flight.close();
            }
        };
        let shows_frames = self.shows_frames.load(Ordering::Relaxed);
        let watched = (self.device.clone(), self.queue.clone(), canvas, submission);
        self.watcher.watch(watched, shows_frames, is_over, then);
    }

    /// Waits until the device has done all that it has been given, frames included.
    pub(crate) async fn drain(&self) -> Result<(), EngineError> {
        Completion::to(self, self.encoder(), None).arrival().await;
        self.check()
    }

    #[cfg(test)]
    pub(super) fn count_traffic(&self, amount: u64) {
        self.traffic.fetch_add(amount, Ordering::Relaxed);
    }
}

/// wgpu spreads an error over many lines. The log gets all of them, and the user's message is one line.
fn graphics_error(error: wgpu::Error) -> EngineError {
    const LONGEST: usize = 300;
    log::error!("{error}");
    let text = error.to_string();
    let text = text.split_once("Caused by:").map_or(&*text, |(_, cause)| cause);
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // After this corner character comes an excerpt of the shader's source.
    let line = line.split('┌').next().unwrap_or_default().trim_end();
    EngineError::Graphics(line.chars().take(LONGEST).collect())
}
