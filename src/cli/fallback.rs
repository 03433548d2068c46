//! Running a command on the best adapter that works, and at last on the CPU.

use super::console::say;
use crate::engine::{EngineError, Gpu, Lineup};

/// Where a command may end up.
pub struct Fallback<'a> {
    /// With one, no other adapter is tried, nor the CPU.
    pub adapter: Option<&'a str>,
    /// What it is called to do the work on the CPU, if that is allowed.
    pub cpu: Option<&'a str>,
}

impl Fallback<'_> {
    /// Does `work` on the first adapter that passes `trial`. If that device then fails, the work
    /// starts over on the next. Each step down is told in one line.
    pub async fn run<T>(
        &self,
        trial: impl AsyncFn(&Gpu) -> anyhow::Result<()>,
        mut work: impl AsyncFnMut(Option<&Gpu>) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let mut lineup = Lineup::new(self.adapter).await?;
        while let Some((gpu, ())) = lineup.find(&trial).await? {
            if let Some(excuse) = lineup.take_excuse(&gpu.adapter.title()) {
                say("note", excuse);
            }
            match gpu.guard(work(Some(&gpu))).await {
                Err(_) if lineup.blames(&gpu) => {}
                outcome => return outcome,
            }
        }
        let Some(cpu) = self.cpu.filter(|_| self.adapter.is_none()) else {
            return Err(lineup.into_error().into());
        };
        let no_adapter = || format!("falling back to {cpu}, because {}", EngineError::NoAdapter);
        say("note", lineup.take_excuse(cpu).unwrap_or_else(no_adapter));
        work(None).await
    }
}
