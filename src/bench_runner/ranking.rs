//! Ranks a report's scores among the reference results, which are the reports in `benches/references`.

use super::{
    report::{BenchReport, EngineKind},
    saved::SavedReport,
};

/// Each machine's name, and its report.
const REFERENCES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/references.rs"));

/// A ranking has at most this many reference results: those nearest to the report's best score.
const MOST_REFERENCES: usize = 6;

pub struct RankingEntry {
    pub label: String,
    pub engine: EngineKind,
    pub score: f64,
    pub is_reference: bool,
}

impl BenchReport {
    /// Returns this report's scores and comparable reference results, best first. A report without a score has
    /// no ranking.
    pub(super) fn ranking(&self) -> Vec<RankingEntry> {
        let parsed = |&(name, bytes)| Some((name, SavedReport::parse(bytes).ok()?));
        self.ranking_among(&REFERENCES.iter().filter_map(parsed).collect::<Vec<_>>())
    }

    fn ranking_among(&self, references: &[(&str, SavedReport)]) -> Vec<RankingEntry> {
        let scored =
            self.engines().into_iter().filter_map(|(engine, it)| Some((engine, it, it.score?)));
        let Some((_, best, best_score)) = scored.clone().max_by(|a, b| a.2.total_cmp(&b.2)) else {
            return vec![];
        };
        let mut entries = Vec::new();
        for (machine, saved) in references {
            let is_software = saved.adapter.as_ref().is_some_and(|adapter| adapter.software);
            for (engine, rates) in
                [(EngineKind::Gpu, &saved.gpu_engine), (EngineKind::Cpu, &saved.cpu_engine)]
            {
                entries.extend(rates.ratio_of(best).map(|ratio| RankingEntry {
                    label: label(machine, engine, is_software),
                    engine,
                    score: best_score / ratio,
                    is_reference: true,
                }));
            }
        }
        let distance = |entry: &RankingEntry| (entry.score / best_score).ln().abs();
        entries.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        entries.truncate(MOST_REFERENCES);

        let is_software = self.adapter.as_ref().is_some_and(|adapter| adapter.software);
        entries.extend(scored.map(|(engine, _, score)| RankingEntry {
            label: label("This machine", engine, is_software),
            engine,
            score,
            is_reference: false,
        }));
        entries.sort_by(|a, b| b.score.total_cmp(&a.score));
        entries
    }
}

fn label(machine: &str, engine: EngineKind, has_software_adapter: bool) -> String {
    let is_emulated = engine == EngineKind::Gpu && has_software_adapter;
    format!("{machine}: {engine} engine{}", if is_emulated { ", software driver" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench_runner::tests::report_with_rates;

    fn saved(report: &BenchReport) -> SavedReport {
        SavedReport::parse(&serde_json::to_vec(report).unwrap()).unwrap()
    }

    #[test]
    fn every_reference_result_is_a_report_of_the_scored_workloads() {
        assert!(!REFERENCES.is_empty());
        for &(name, bytes) in REFERENCES {
            let reference = (name, SavedReport::parse(bytes).unwrap());
            let ranking = report_with_rates(1.0, 1.0).ranking_among(&[reference]);
            assert!(ranking.iter().any(|entry| entry.is_reference), "{name}");
        }
    }

    #[test]
    fn only_a_score_of_the_same_work_is_ranked() {
        let same = report_with_rates(400.0, 25.0);
        let [mut fewer, mut changed] = [same.clone(), same.clone()];
        for report in [&mut fewer, &mut changed] {
            report.gpu_engine = Default::default();
        }
        fewer.cpu_engine.workloads.pop();
        changed.cpu_engine.workloads[2].digest.push('0');
        let references =
            [("Same", saved(&same)), ("Fewer", saved(&fewer)), ("Changed", saved(&changed))];
        let ranking = report_with_rates(100.0, 50.0).ranking_among(&references);
        let rows: Vec<_> =
            ranking.iter().map(|it| format!("{:.0} {}", it.score, it.label)).collect();
        assert_eq!(
            rows,
            [
                "400 Same: GPU engine",
                "100 This machine: GPU engine",
                "50 This machine: CPU engine",
                "25 Same: CPU engine"
            ]
        );
        fewer.cpu_engine.compute_score();
        assert!(fewer.ranking_among(&references).is_empty());
    }

    #[test]
    fn of_many_reference_results_the_nearest_are_shown() {
        let rates = [1.0, 90.0, 1e6, 110.0, 130.0];
        let references = rates.map(|rate| ("Other", saved(&report_with_rates(rate, rate))));
        let ranking = report_with_rates(100.0, 100.0).ranking_among(&references);
        assert_eq!(ranking.len(), MOST_REFERENCES + 2);
        assert!(ranking.iter().all(|entry| (89.0..131.0).contains(&entry.score)));
    }
}
