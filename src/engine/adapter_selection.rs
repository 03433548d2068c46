//! Tries the adapters in order until one works.

use std::collections::VecDeque;

use super::{
    EngineChoice, EngineError, Gpu,
    gpu::{Adapter, Display, fault_injection::InjectedFaults},
};
use crate::platform::IS_BROWSER;

/// The adapters that have yet to be tried, and why the others were passed over.
#[derive(Clone)]
pub struct AdapterQueue {
    waiting: VecDeque<Adapter>,
    failures: Vec<(Adapter, EngineError)>,
    display: Option<Display>,
    wanted: Option<String>,
    /// How many adapters were listed at first, and whether those that can only draw may still be added.
    listed: usize,
    may_grow: bool,
    /// Whether adapters that are slower than the CPU engine are skipped, and whether one has been.
    skips_software: bool,
    has_skipped: bool,
}

impl AdapterQueue {
    /// Lists only the adapter with this index or with this text in its name, or without `wanted` all, best
    /// first.
    pub async fn new(wanted: Option<&str>, display: Option<Display>) -> Result<Self, EngineError> {
        InjectedFaults::from_environment()?;
        let all = Adapter::all(display.as_ref()).await;
        let adapters = match wanted {
            Some(wanted) if !all.is_empty() => return Ok(Self::of([Adapter::pick(&all, wanted)?])),
            _ => Self::of(all),
        };
        Ok(Self { display, wanted: wanted.map(String::from), may_grow: true, ..adapters })
    }

    pub fn of(adapters: impl IntoIterator<Item = Adapter>) -> Self {
        let waiting: VecDeque<_> = adapters.into_iter().collect();
        Self {
            listed: waiting.len(),
            waiting,
            failures: Vec::new(),
            display: None,
            wanted: None,
            may_grow: false,
            skips_software: false,
            has_skipped: false,
        }
    }

    /// Keeps only the adapters that may compute under this choice of engine.
    pub fn for_computing(&self, choice: EngineChoice) -> Self {
        let mut adapters = Self { skips_software: choice == EngineChoice::Auto, ..self.clone() };
        adapters.waiting.retain(|adapter| choice.tries_gpu() && adapter.may_compute());
        let able = adapters.waiting.len();
        let is_slow = |it: &Adapter| it.is_slower_than_cpu(it.raw.get_info().device_type);
        adapters.waiting.retain(|adapter| !(adapters.skips_software && is_slow(adapter)));
        Self { has_skipped: adapters.waiting.len() < able, ..adapters }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Returns the first device that passes `trial`, or `None` if `choice` prefers the CPU engine.
    pub async fn best_gpu(
        self,
        choice: EngineChoice,
        trial: impl AsyncFn(&Gpu) -> Result<(), EngineError>,
    ) -> Result<Option<Gpu>, EngineError> {
        let mut computers = self.for_computing(choice);
        match computers.find(trial).await? {
            None if !computers.prefers_cpu() => Err(computers.into_error()),
            found => Ok(found),
        }
    }

    /// Like [`find`](Self::find), for a trial that only draws. OpenGL's adapters are tried last.
    pub async fn find_display(
        &mut self,
        trial: impl AsyncFn(&Gpu) -> Result<(), EngineError>,
    ) -> Result<Option<Gpu>, EngineError> {
        let trial = async |gpu: &Gpu| trial(gpu).await.map(|()| gpu.clone());
        match self.first(&trial).await? {
            None if std::mem::take(&mut self.may_grow) => {
                let rest = Adapter::draw_only(self.display.as_ref(), self.listed).await;
                self.waiting = match &self.wanted {
                    Some(wanted) if !rest.is_empty() => [Adapter::pick(&rest, wanted)?].into(),
                    _ => rest.into(),
                };
                self.first(trial).await
            }
            found => Ok(found),
        }
    }

    /// Opens adapters until `trial` succeeds on one, and returns `None` when they run out. An error
    /// that is not the device's fault ends the search.
    pub async fn find<E: From<EngineError>>(
        &mut self,
        trial: impl AsyncFn(&Gpu) -> Result<(), E>,
    ) -> Result<Option<Gpu>, E> {
        let calibrated = async |gpu: &Gpu| {
            trial(gpu).await?;
            Ok::<_, E>(gpu.clone().calibrated().await?)
        };
        while let Some(gpu) = self.first(&calibrated).await? {
            if !(self.skips_software && gpu.adapter.is_slower_than_cpu(gpu.kind)) {
                return Ok(Some(gpu));
            }
            self.has_skipped = true;
        }
        Ok(None)
    }

    async fn first<E: From<EngineError>>(
        &mut self,
        trial: impl AsyncFn(&Gpu) -> Result<Gpu, E>,
    ) -> Result<Option<Gpu>, E> {
        while let Some(adapter) = self.waiting.pop_front() {
            match Gpu::on(&adapter).await {
                Ok(gpu) => match gpu.guard(trial(&gpu)).await {
                    Err(_) if self.note_failure(&gpu) => {}
                    result => return result.map(Some),
                },
                Err(error) => self.failures.push((adapter, error)),
            }
        }
        Ok(None)
    }

    /// Returns the error that says why no adapter was found.
    pub fn into_error(mut self) -> EngineError {
        self.take_failure().unwrap_or(EngineError::NoAdapter)
    }

    /// Returns whether the device has had a fault, and if so records that.
    pub fn note_failure(&mut self, gpu: &Gpu) -> bool {
        let fault = gpu.check().err().map(|fault| (gpu.adapter.clone(), fault));
        fault.map(|failure| self.failures.push(failure)).is_some()
    }

    /// Whether no adapter was chosen only because the CPU engine is faster, which the user need not be told.
    pub fn prefers_cpu(&self) -> bool {
        self.has_skipped && self.failures.is_empty()
    }

    /// Returns all the failures since the last call, as one error.
    pub(super) fn take_failure(&mut self) -> Option<EngineError> {
        let mut failures = self.failures.drain(..).map(|(adapter, error)| match error {
            EngineError::Unsuitable { reason, .. } => (adapter, reason),
            error => (adapter, error.to_string()),
        });
        let (first, reason) = failures.next()?;
        let add = |reasons, (adapter, reason): (Adapter, _)| {
            format!("{reasons}; nor can {}: {reason}", adapter.title())
        };
        Some(first.unsuitable(failures.fold(reason, add)))
    }

    /// Returns the note for a fallback to `instead` when no adapter was found.
    pub fn into_fallback_note(mut self, instead: &str) -> String {
        self.take_fallback_note(instead).unwrap_or_else(|| no_driver_note(instead))
    }

    /// Returns the note for a fallback to `instead`, if any adapter has failed.
    pub fn take_fallback_note(&mut self, instead: &str) -> Option<String> {
        let failure = self.take_failure()?;
        let more = if IS_BROWSER { "" } else { "; `sporelife doctor` says more" };
        Some(format!("falling back to {instead}, because {failure}{more}"))
    }
}

/// Returns the note for a fallback to `instead` on a machine where no adapter can compute.
pub fn no_driver_note(instead: &str) -> String {
    let lack = if IS_BROWSER {
        "this browser has no WebGPU"
    } else {
        "no Vulkan, Metal or Direct3D 12 driver was found"
    };
    format!("falling back to {instead}, because {lack}")
}
