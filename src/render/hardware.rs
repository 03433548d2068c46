//! Finds the hardware that computes a world and draws it, and falls back when a device fails.

use futures_lite::future::try_zip;

use super::self_check;
use crate::engine::{
    AdapterQueue, EngineChoice, EngineError, Gpu, Processor, SelfCheck,
    gpu::{Adapter, Display},
};

/// How frames come out when no adapter can draw.
const PLAIN_FRAMES: &str = "the whole board without camera or pointer";

#[derive(Clone, Default)]
pub struct Hardware {
    pub processor: Processor,
    /// The device that draws. If a GPU computes, it is the same one.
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

/// Whether some work needs a device to draw with, even if the CPU computes.
pub enum DisplayNeed {
    None,
    /// The work can draw flat frames on the CPU instead.
    Optional,
    /// The work shows its frames in a window, whose handle OpenGL needs.
    Required(Option<Display>),
}

/// The engine and the adapters that some work may use.
#[derive(Clone)]
pub struct HardwareRequest {
    pub engine: EngineChoice,
    adapters: AdapterScope,
}

#[derive(Clone)]
enum AdapterScope {
    All,
    Named(String),
    /// Only the adapter of a window, if it has one.
    SameAs(Option<Adapter>),
}

impl HardwareRequest {
    /// Allows every adapter, or only the one with this name or index.
    pub fn new(engine: EngineChoice, adapter: Option<&str>) -> Self {
        let adapters = adapter.map_or(AdapterScope::All, |name| AdapterScope::Named(name.into()));
        Self { engine: engine.with_adapter(adapter), adapters }
    }

    /// Allows a second device on a window's adapter, so that a fault in the work spares the window.
    pub fn beside(engine: EngineChoice, window: Option<&Gpu>) -> Self {
        Self { engine, adapters: AdapterScope::SameAs(window.map(|gpu| gpu.adapter.clone())) }
    }

    async fn adapters(&self, need: &DisplayNeed) -> Result<AdapterQueue, EngineError> {
        let window = if let DisplayNeed::Required(handle) = need { handle.clone() } else { None };
        match &self.adapters {
            // Listing the adapters loads their drivers, which the CPU engine alone does not need.
            _ if !self.engine.tries_gpu() && matches!(need, DisplayNeed::None) => {
                Ok(AdapterQueue::of([]))
            }
            AdapterScope::All => AdapterQueue::new(None, window).await,
            AdapterScope::Named(name) => AdapterQueue::new(Some(name), window).await,
            AdapterScope::SameAs(Some(adapter)) => {
                Ok(AdapterQueue::of(adapter.for_second_device().await))
            }
            AdapterScope::SameAs(None) => Ok(AdapterQueue::of([])),
        }
    }

    /// Does `work` on the first adapter that passes `trial`, or else on the CPU. If a device fails during
    /// the work, the work starts again on the next. `note` gets one line for each step down.
    pub async fn run<T, E: From<EngineError>>(
        &self,
        need: DisplayNeed,
        note: &dyn Fn(String),
        trial: impl AsyncFn(&Gpu) -> Result<(), E>,
        mut work: impl AsyncFnMut(&Hardware) -> Result<T, E>,
    ) -> Result<T, E> {
        let all = self.adapters(&need).await?;
        let mut computers = all.for_computing(self.engine);
        while let Some(gpu) = computers.find(&trial).await? {
            computers.take_fallback_note(&gpu.adapter.title()).map(note);
            match gpu.guard(work(&Hardware::all_on(&gpu))).await {
                Err(_) if computers.note_failure(&gpu) => {}
                result => return result,
            }
        }
        let Some(processor) = self.engine.on_host() else {
            return Err(computers.into_error().into());
        };
        // This is present until the user has been told why no GPU computes.
        let mut unexplained =
            Some(computers).filter(|it| self.engine.tries_gpu() && !it.prefers_cpu());
        let mut displays =
            if matches!(need, DisplayNeed::None) { AdapterQueue::of([]) } else { all };
        while let Some(gpu) =
            displays.find_display(async |gpu| self_check(gpu, &processor).await).await?
        {
            match unexplained.take() {
                Some(computers) => note(computers.into_fallback_note("the CPU engine")),
                None => _ = displays.take_fallback_note(&gpu.adapter.title()).map(note),
            }
            let hardware = Hardware { processor: processor.clone(), display: Some(gpu.clone()) };
            match gpu.guard(work(&hardware)).await {
                Err(_) if displays.note_failure(&gpu) => {}
                result => return result,
            }
        }
        match (need, unexplained) {
            (DisplayNeed::None, computers) => {
                _ = computers.map(|it| note(it.into_fallback_note("the CPU engine")))
            }
            (DisplayNeed::Required(_), _) => return Err(displays.into_error().into()),
            _ if matches!(self.adapters, AdapterScope::Named(_)) => {
                return Err(displays.into_error().into());
            }
            (DisplayNeed::Optional, Some(computers)) => {
                let instead = &format!("the CPU, which draws {PLAIN_FRAMES}");
                note(
                    displays
                        .take_fallback_note(instead)
                        .unwrap_or_else(|| computers.into_fallback_note(instead)),
                )
            }
            (DisplayNeed::Optional, None) => {
                note(displays.into_fallback_note(&format!("drawing {PLAIN_FRAMES}")))
            }
        }
        work(&Hardware { processor, display: None }).await
    }
}

/// Prepares a device that is showing frames to compute too, which can take a slow shader compiler many
/// seconds. Returns `None` if `choice` prefers the CPU engine to that device.
///
/// A failed self-check makes a device unusable, so the checks run on a second device of the same adapter.
pub async fn prepare_to_compute(
    mut display: Gpu,
    choice: EngineChoice,
) -> Result<Option<Gpu>, EngineError> {
    if AdapterQueue::of([display.adapter.clone()]).for_computing(choice).is_empty() {
        return Ok(None);
    }
    let trial = async |gpu: &Gpu| {
        let processor = Processor::Gpu(gpu.clone());
        try_zip(gpu.self_check(&SelfCheck::ALL), self_check(gpu, &processor)).await.map(drop)
    };
    let second = AdapterQueue::of(display.adapter.for_second_device().await);
    let Some(checked) = second.best_gpu(choice, trial).await? else { return Ok(None) };
    // The checks have used every stage, so no compilation is left to delay a playing world.
    display.copy_pipelines_from(&checked).await.map(|()| Some(display))
}
