//! The facts that the card and the Markdown table both state. These are made to be posted, so they leave out
//! the report's notes and the kernel's version, which can name a user, a host or a path.

use super::report::{BenchReport, EngineKind, Results, overall};
use crate::bench::Workload;

impl BenchReport {
    /// Returns the program's version, the day, and the system.
    pub(super) fn describe_run(&self) -> String {
        let day = self.date.split('T').next().unwrap_or_default();
        let system: Vec<_> =
            self.os.split(", ").filter(|part| !part.starts_with("kernel ")).collect();
        format!("Version {} · {day} · {}", self.version, system.join(", "))
    }

    /// Returns the name of what an engine ran on, and its details.
    pub(super) fn describe_hardware(&self, engine: EngineKind) -> (String, String) {
        match self.adapter.as_ref().filter(|_| engine == EngineKind::Gpu) {
            Some(adapter) => {
                let kind = adapter.software.then_some("software driver, not a real GPU");
                let details = [kind.unwrap_or_default(), &adapter.backend, &adapter.driver];
                let details: Vec<_> = details.into_iter().filter(|it| !it.is_empty()).collect();
                (adapter.name.clone(), details.join(" · "))
            }
            None => (self.cpu.clone(), self.cpu_setup.clone().unwrap_or_default()),
        }
    }

    pub(super) fn describe_score(&self) -> String {
        let names = Workload::NAMED.iter().map(Workload::name).collect::<Vec<_>>().join(", ");
        match self.engines().iter().any(|(_, results)| results.score.is_some()) {
            true => format!("A score is the geometric mean of generations a second over: {names}."),
            false => format!("There is no score, which takes all of these workloads: {names}."),
        }
    }

    pub(super) fn is_verified(&self) -> bool {
        self.scores().all(|score| score.verified.is_some())
    }

    pub(super) fn describe_verification(&self) -> String {
        let runs: usize = self.scores().map(|score| score.seconds.len()).sum();
        let noisy = match self.scores().filter(|score| score.noisy).count() {
            0 => String::new(),
            count => {
                format!(" In {count} of {} rows their times were noisy.", self.scores().count())
            }
        };
        let verdict = match self.is_verified() {
            true => {
                format!("Digests verified: {runs} of {runs} timed runs ended with the right world.")
            }
            false => "Digests not verified: a world of your own needs --verify.".into(),
        };
        verdict + &noisy
    }
}

impl Results {
    /// The geometric mean of the cell updates a second of the workloads that the score covers.
    pub(super) fn mean_cell_updates(&self) -> Option<f64> {
        overall(|name| Some(self.workload(name)?.cell_updates_per_second))
    }
}
