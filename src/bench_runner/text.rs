//! Formats a report as text tables.

use std::fmt::{self, Formatter};

use super::report::{BenchReport, HistoryTime, Results, Score};
use crate::engine::AdapterSummary;

/// Formats a rate with three significant digits or more, and never an exponent.
fn human(rate: f64) -> String {
    let units = [
        (0.9995e12, 1e12, " T"),
        (0.9995e9, 1e9, " G"),
        (0.9995e6, 1e6, " M"),
        (99_999.5, 1e3, " k"),
    ];
    let (_, unit, suffix) =
        units.into_iter().find(|&(from, ..)| rate >= from).unwrap_or((0.0, 1.0, ""));
    let number = rate / unit;
    let decimals = [99.95, 9.995].iter().filter(|&&below| number < below).count();
    format!("{number:.decimals$}{suffix}")
}

fn times(ratio: Option<f64>) -> String {
    ratio.map_or("-".into(), |ratio| format!("{ratio:.2}x"))
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.0}%", share * 100.0))
}

impl BenchReport {
    /// Returns the engines that were measured.
    fn engines(&self) -> Vec<(&'static str, &Results)> {
        let both = [("GPU", &self.gpu_engine), ("CPU", &self.cpu_engine)];
        both.into_iter().filter(|(_, results)| !results.workloads.is_empty()).collect()
    }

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
            scores => writeln!(f, "\nScore: {scores}"),
        }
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
        // An adapter may have no room for the last rows.
        let rows = engines.iter().map(|(_, results)| part(results)).max_by_key(|rows| rows.len());
        let Some(rows) = rows.filter(|rows| !rows.is_empty()) else { return Ok(()) };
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
                noisy.extend(score.filter(|score| score.noisy).map(|_| engine));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_read_as_people_write_them() {
        let rates =
            [0.256, 9.996, 82.04, 1065.4, 99_999.4, 99_999.6, 999_600.0, 2.4e8, 1.234e9, 1.17e13];
        let texts = [
            "0.26", "10.0", "82.0", "1065", "99999", "100 k", "1.00 M", "240 M", "1.23 G", "11.7 T",
        ];
        assert_eq!(rates.map(human), texts);
    }
}
