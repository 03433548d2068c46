//! Formats a report as text tables.

use std::fmt::{self, Formatter};

use super::{
    numbers::{human, percent, times},
    report::{BenchReport, HistoryTime, Results, Score},
};
use crate::engine::AdapterSummary;

impl BenchReport {
    fn heading(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "Sporelife {}, {}\nOS: {}\nCPU: {}",
            self.version, self.date, self.os, self.cpu
        )?;
        if let Some(setup) = &self.cpu_setup {
            writeln!(f, "CPU engine: {setup}")?;
        }
        if let Some(AdapterSummary { name, backend, driver, software, .. }) = &self.adapter {
            writeln!(f, "Adapter: {name}\nBack end: {backend}\nDriver: {driver}")?;
            if *software {
                writeln!(f, "This is a software driver: the figures measure the CPU, not a GPU.")?;
            }
        }
        if let Some(earlier) = &self.compared_with {
            writeln!(f, "Ratios are to: {earlier}")?;
        }
        let scores = self.engines().into_iter().filter_map(|(engine, results)| {
            let ratio = results.score_ratio.map(|ratio| format!(" ({})", times(Some(ratio))));
            Some(format!("{engine} engine {}{}", human(results.score?), ratio.unwrap_or_default()))
        });
        match scores.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => Ok(()),
            scores => writeln!(f, "\nScore: {scores}\n{}", self.describe_score()),
        }
    }

    fn ranking_table(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ranking = self.ranking();
        if !ranking.is_empty() {
            writeln!(f, "\nBeside reference results")?;
        }
        ranking.iter().try_for_each(|entry| {
            let mark = if entry.is_reference { ' ' } else { '>' };
            writeln!(f, "{mark}{:>9}  {}", human(entry.score), entry.label)
        })
    }

    fn table(
        &self,
        f: &mut Formatter<'_>,
        title: &str,
        part: fn(&Results) -> &[Score],
    ) -> fmt::Result {
        let engines = self.engines();
        let columns = |[rate, updates, spread, ratio]: [String; 4]| {
            let ratio = self.compared_with.as_ref().map(|_| format!("{ratio:>7}"));
            format!("{rate:>12}{updates:>9}{spread:>7}{}", ratio.unwrap_or_default())
        };
        let rows = self.longest(part);
        if rows.is_empty() {
            return Ok(());
        }
        write!(f, "\n{title:<14}{:>11}{:>6}", "size", "gens")?;
        for (engine, _) in &engines {
            let names = [&format!("{engine} gens/s"), "cells/s", "spread", "ratio"];
            f.write_str(&columns(names.map(String::from)))?;
        }
        writeln!(f, "  digest")?;

        for Score { name, width, height, generations, verified, .. } in rows {
            write!(f, "{name:<14}{:>11} {generations:>5}", format!("{width}x{height}"))?;
            let mut noisy = Vec::new();
            for &(engine, results) in &engines {
                let score = part(results).iter().find(|score| score.name == *name);
                noisy.extend(score.filter(|score| score.noisy).map(|_| engine.to_string()));
                f.write_str(&columns(score.map_or(["-"; 4].map(String::from), |score| {
                    let [rate, updates] =
                        [score.generations_per_second, score.cell_updates_per_second].map(human);
                    [rate, updates, percent(score.spread), times(score.ratio)]
                })))?;
            }
            f.write_str(match verified {
                Some("cpu") => "  equals the reference's",
                Some(_) => "  verified",
                None if engines.len() > 1 => "  alike, unchecked (use --verify)",
                None => "  unchecked (use --verify)",
            })?;
            match noisy.join(" and ") {
                none if none.is_empty() => writeln!(f)?,
                engines => writeln!(f, "  ! noisy: {engines}")?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for BenchReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.heading(f)?;
        self.ranking_table(f)?;
        self.table(f, "workload", |results| &results.workloads)?;
        self.table(f, "young soup", |results| &results.sweep)?;
        self.table(f, "steady state", |results| &results.steady)?;
        if !self.passes.is_empty() {
            writeln!(f, "\nTime by GPU pass, in microseconds a generation")?;
        }
        for passes in self.passes.chunk_by(|a, b| a.workload == b.workload) {
            let each = passes
                .iter()
                .map(|it| format!("{} {}", it.pass, human(it.microseconds_per_generation)));
            writeln!(f, "{:<16}{}", passes[0].workload, each.collect::<Vec<_>>().join(", "))?;
        }
        for (look, frames) in [("flat", &self.frames), ("glow", &self.glow_frames)] {
            let Some(Score { width, height, generations_per_second, spread, noisy, ratio, .. }) =
                *frames
            else {
                continue;
            };
            let rate = human(generations_per_second);
            let spread =
                spread.map(|_| format!(", spread {}", percent(spread))).unwrap_or_default();
            let ratio = ratio.map(|_| format!(", ratio {}", times(ratio))).unwrap_or_default();
            writeln!(
                f,
                "\nOne generation of {width}x{height} and a 1280x800 frame in {look}: {rate} frames a \
                 second{spread}{ratio}{}",
                if noisy { "  ! noisy" } else { "" }
            )?;
        }
        for HistoryTime { width, height, undo_seconds: undo, step_back_seconds: step } in
            &self.history
        {
            writeln!(
                f,
                "\nAt {width}x{height} an undo takes {undo:.2} s, and a step back up to {step:.2} s"
            )?;
        }
        if self.scores().any(|score| score.noisy) {
            writeln!(
                f,
                "\nThe runs of a noisy row were far apart. Close other programs, or use more --runs."
            )?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "\n{note}"))
    }
}
