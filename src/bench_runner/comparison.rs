//! Ratios to an earlier report.

use super::{
    report::{BenchReport, Results},
    saved::{Rates, SavedReport},
};

impl Results {
    fn compare_with(&mut self, earlier: &Rates) {
        let rates = || earlier.workloads.iter().chain(&earlier.sweep).chain(&earlier.steady);
        for score in self.workloads.iter_mut().chain(&mut self.sweep).chain(&mut self.steady) {
            score.ratio = rates().find_map(|rate| rate.ratio_of(score));
        }
        self.score_ratio = earlier.ratio_of(self);
    }
}

impl BenchReport {
    pub fn compare_with(&mut self, earlier: &SavedReport) {
        self.gpu_engine.compare_with(&earlier.gpu_engine);
        self.cpu_engine.compare_with(&earlier.cpu_engine);
        for (ours, theirs) in
            [(&mut self.frames, &earlier.frames), (&mut self.glow_frames, &earlier.glow_frames)]
        {
            if let Some(frames) = ours {
                frames.ratio = theirs.as_ref().and_then(|rate| rate.ratio_of(frames));
            }
        }
        const NOTHING_ALIKE: &str =
            "The other report has none of these workloads, so there are no ratios.";
        self.notes.retain(|note| note != NOTHING_ALIKE);
        if self.scores().all(|score| score.ratio.is_none()) {
            self.notes.push(NOTHING_ALIKE.into());
        }
        let adapter = earlier.adapter.as_ref().map(|adapter| adapter.name.clone());
        let facts = [earlier.date.clone(), earlier.cpu.clone(), adapter];
        self.compared_with = Some(facts.into_iter().flatten().collect::<Vec<_>>().join("; "));
    }
}
