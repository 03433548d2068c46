//! Going down the list of adapters until one works.

use std::collections::VecDeque;

use super::{EngineError, Gpu, gpu::Adapter};

/// The adapters that have yet to be tried, and why the others were passed over.
#[derive(Clone)]
pub struct Lineup {
    waiting: VecDeque<Adapter>,
    failures: Vec<(Adapter, EngineError)>,
}

impl Lineup {
    /// The adapter with this index, or with this text in its name, alone; or else all, best first.
    pub async fn new(wanted: Option<&str>) -> Result<Self, EngineError> {
        let all = Adapter::all().await;
        Ok(match wanted {
            Some(wanted) if !all.is_empty() => Self::of([Adapter::pick(&all, wanted)?]),
            _ => Self::of(all),
        })
    }

    pub fn of(adapters: impl IntoIterator<Item = Adapter>) -> Self {
        Self { waiting: adapters.into_iter().collect(), failures: Vec::new() }
    }

    /// Opens adapters until `trial` succeeds on one, and gives `None` when they run out. An error
    /// that is no fault of the device ends the search.
    pub async fn find<T, E: From<EngineError>>(
        &mut self,
        mut trial: impl AsyncFnMut(&Gpu) -> Result<T, E>,
    ) -> Result<Option<(Gpu, T)>, E> {
        while let Some(adapter) = self.waiting.pop_front() {
            match Gpu::on(&adapter).await {
                Ok(gpu) => match gpu.guard(trial(&gpu)).await {
                    Ok(value) => return Ok(Some((gpu, value))),
                    Err(_) if self.blames(&gpu) => {}
                    Err(error) => return Err(error),
                },
                Err(error) => self.failures.push((adapter, error)),
            }
        }
        Ok(None)
    }

    /// Why none was found.
    pub fn into_error(mut self) -> EngineError {
        self.take_failure().unwrap_or(EngineError::NoAdapter)
    }

    /// Whether the device has had a fault, which is then noted.
    pub fn blames(&mut self, gpu: &Gpu) -> bool {
        let fault = gpu.check().err().map(|fault| (gpu.adapter.clone(), fault));
        fault.map(|failure| self.failures.push(failure)).is_some()
    }

    /// All that has gone wrong since the last call, as one error.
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

    /// The line that tells of a fall back to `instead`, if anything was passed over.
    pub fn take_excuse(&mut self, instead: &str) -> Option<String> {
        let failure = self.take_failure()?;
        Some(format!("falling back to {instead}, because {failure}; `sporelife doctor` says more"))
    }
}
