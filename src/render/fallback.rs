//! Doing a job without a window on the best hardware that works.

use super::{Hardware, check};
use crate::engine::{AdapterQueue, EngineChoice, EngineError, Gpu};

/// How frames come out when no adapter can draw.
const PLAIN_FRAMES: &str = "the whole board without camera or pointer";

/// Where a job may end up.
pub struct Fallback<'a> {
    pub choice: EngineChoice,
    /// With one, no other adapter is tried.
    pub adapter: Option<&'a str>,
    /// Whether the job wants a display even if the host computes.
    pub draws: bool,
    /// Is told of each step down, in one line.
    pub note: &'a dyn Fn(String),
}

impl Fallback<'_> {
    /// Does `work` on the first adapter that passes `trial`, or else on the host. If a device then
    /// fails, the work starts over on the next. `lineup` is only awaited if an adapter is needed.
    pub async fn run<T, E: From<EngineError>>(
        &self,
        adapters: impl Future<Output = Result<AdapterQueue, EngineError>>,
        trial: impl AsyncFn(&Gpu) -> Result<(), E>,
        mut work: impl AsyncFnMut(&Hardware) -> Result<T, E>,
    ) -> Result<T, E> {
        let choice = self.choice.with_adapter(self.adapter);
        let tries_gpu = choice.tries_gpu();
        let all = if tries_gpu || self.draws { adapters.await? } else { AdapterQueue::of([]) };
        let mut computers = all.for_computing(choice);
        while let Some((gpu, ())) = computers.find(&trial).await? {
            computers.take_fallback_note(&gpu.adapter.title()).map(self.note);
            match gpu.guard(work(&Hardware::all_on(&gpu))).await {
                Err(_) if computers.note_failure(&gpu) => {}
                outcome => return outcome,
            }
        }
        let Some(processor) = choice.on_host() else {
            return Err(computers.into_error().into());
        };
        let mut unexplained = Some(computers).filter(|it| tries_gpu && !it.prefers_cpu());

        let mut displays = if self.draws { all } else { AdapterQueue::of([]) };
        while let Some((gpu, ())) =
            displays.find_display(async |gpu| check(gpu, &processor).await).await?
        {
            match unexplained.take() {
                Some(computers) => (self.note)(computers.into_fallback_note("the CPU engine")),
                None => _ = displays.take_fallback_note(&gpu.adapter.title()).map(self.note),
            }
            let hardware = Hardware { processor: processor.clone(), display: Some(gpu.clone()) };
            match gpu.guard(work(&hardware)).await {
                Err(_) if displays.note_failure(&gpu) => {}
                outcome => return outcome,
            }
        }
        match (unexplained, self.draws) {
            (_, true) if self.adapter.is_some() => return Err(displays.into_error().into()),
            (Some(computers), true) => {
                let instead = &format!("the CPU, which draws {PLAIN_FRAMES}");
                (self.note)(
                    displays
                        .take_fallback_note(instead)
                        .unwrap_or_else(|| computers.into_fallback_note(instead)),
                )
            }
            (Some(computers), false) => (self.note)(computers.into_fallback_note("the CPU engine")),
            (None, true) => {
                (self.note)(displays.into_fallback_note(&format!("drawing {PLAIN_FRAMES}")))
            }
            (None, false) => {}
        }
        work(&Hardware { processor, display: None }).await
    }
}
