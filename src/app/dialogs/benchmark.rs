//! `sporelife bench`, from the window.

use std::cell::Cell;

use crate::{
    app::{job::Job, state::App},
    bench::{BenchError, Plan, Report, Runner, Workload},
    engine::Gpu,
};

#[derive(Default)]
pub struct BenchmarkDialog {
    pub open: bool,
    job: Option<Job<Result<Report, BenchError>>>,
    results: String,
}

impl App {
    pub(super) fn show_benchmark(&mut self) {
        match Job::finished(&mut self.dialogs.benchmark.job) {
            Some(Ok(Ok(report))) => {
                (self.dialogs.benchmark.results, self.dialogs.benchmark.open) =
                    (report.to_string(), true)
            }
            Some(Ok(Err(BenchError::Cancelled))) | None => {}
            Some(Ok(Err(error))) => self.toasts.error(error),
            Some(Err(panic)) => self.show_outcome(Some(Err(panic))),
        }
        let mut open = self.dialogs.benchmark.open;
        self.window("Benchmark", 720.0).open(&mut open).show(&self.context.clone(), |ui| {
            ui.label("Runs fixed workloads on this adapter and checks every result. Your world is paused meanwhile.");
            if let Some(job) = &self.dialogs.benchmark.job {
                return job.show(ui);
            }
            ui.horizontal(|ui| {
                if ui.button("Start").clicked() {
                    self.start_benchmark();
                }
                let results = &self.dialogs.benchmark.results;
                if !results.is_empty() && ui.button("Copy the results").clicked() {
                    ui.ctx().copy_text(results.clone());
                }
            });
            let results = egui::RichText::new(&self.dialogs.benchmark.results).monospace().size(12.0);
            egui::ScrollArea::both().show(ui, |ui| ui.add(egui::Label::new(results).extend()));
        });
        self.dialogs.benchmark.open = open;
    }

    fn start_benchmark(&mut self) {
        let Some(adapter) = self.gpu.as_ref().map(|gpu| gpu.adapter.clone()) else { return };
        self.play(false);
        self.dialogs.benchmark.job = Some(Job::start(&self.context, move |job| {
            let (begun, all) =
                (Cell::new(0.0), (Workload::NAMED.len() + Workload::SWEEP.len() + 1) as f32);
            let announce =
                |name: &str| job.report(begun.replace(begun.get() + 1.0) / all, name.into());
            // On a device of its own, whose faults are not the window's.
            let gpu = Gpu::on(&adapter)?;
            Plan::Everything.try_out(&gpu)?;
            Runner {
                gpu: &gpu,
                runs: Runner::DEFAULT_RUNS,
                verify: false,
                cancel: &job.cancel,
                announce: &announce,
            }
            .run(Plan::Everything)
        }));
    }
}
