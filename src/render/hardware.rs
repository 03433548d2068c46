//! What computes a world, and what draws it.

use futures_lite::future::try_zip;

use super::check;
use crate::engine::{AdapterQueue, EngineChoice, EngineError, Gpu, Processor, SelfCheck};

#[derive(Clone, Default)]
pub struct Hardware {
    pub processor: Processor,
    /// If a GPU computes, it is this one. Without one there is no board to draw.
    pub display: Option<Gpu>,
}

impl Hardware {
    pub fn all_on(gpu: &Gpu) -> Self {
        Self { processor: Processor::Gpu(gpu.clone()), display: Some(gpu.clone()) }
    }

    pub fn draws_on_cpu(&self) -> bool {
        self.display.as_ref().is_some_and(|gpu| gpu.summary().software)
    }
}

/// Gets a device that is showing frames ready to compute too, which can take a slow compiler many
/// seconds. Gives `None` if `choice` prefers the CPU engine to it.
///
/// A failed check ends a device, so the checks first run on a second one from the same adapter.
pub async fn prepare_to_compute(
    mut display: Gpu,
    choice: EngineChoice,
) -> Result<Option<Gpu>, EngineError> {
    if AdapterQueue::of([display.adapter.clone()]).for_computing(choice).is_empty() {
        return Ok(None);
    }
    let mut adapters =
        AdapterQueue::for_second_device(Some(display.adapter.clone())).await.for_computing(choice);
    let trial = async |gpu: &Gpu| {
        try_zip(gpu.self_check(&SelfCheck::ALL), check(gpu, &Processor::Gpu(gpu.clone())))
            .await
            .map(drop)
    };
    let Some((proven, ())) = adapters.find(trial).await? else {
        return if adapters.prefers_cpu() { Ok(None) } else { Err(adapters.into_error()) };
    };
    // The checks have reached every stage, so none is left to keep a playing world waiting.
    display.copy_pipelines_from(&proven).await.map(|()| Some(display))
}
