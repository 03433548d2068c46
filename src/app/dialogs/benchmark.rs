//! `sporelife bench`, from the window.

use std::cell::Cell;

use crate::{
    app::{
        action::Action,
        job::Job,
        widgets::{floating, progress_bar},
    },
    bench::{BenchError, Plan, Runner, Workload},
    conductor::{Progress, Request},
    engine::{Gpu, gpu::Adapter},
    platform::{HEAVY, block_on},
};

pub struct BenchmarkDialog {
    pub open: bool,
    adapter: Option<Adapter>,
    /// Its outcome is the report, unless it was cancelled.
    job: Option<Job<Option<String>>>,
    results: String,
}

impl BenchmarkDialog {
    pub fn new(adapter: Option<Adapter>) -> Self {
        Self { open: false, adapter, job: None, results: String::new() }
    }

    pub fn show(&mut self, context: &egui::Context) -> Option<Action> {
        let mut action = None;
        match Job::finished(&mut self.job) {
            Some(Ok(Some(report))) => (self.results, self.open) = (report, true),
            Some(Err(error)) => action = Some(Action::Complain(error)),
            Some(Ok(None)) | None => {}
        }
        if self.job.is_some() {
            context.request_repaint_after_secs(0.5);
        }
        floating(context, "Benchmark", 720.0).open(&mut self.open).show(context, |ui| {
            ui.label("Runs fixed workloads on this adapter and checks every result. Your world is paused meanwhile.");
            if let Some(job) = &self.job {
                return progress_bar(ui, &job.progress);
            }
            ui.horizontal(|ui| {
                if ui.button("Start").clicked() {
                    self.job = self.adapter.clone().map(start);
                    action = Some(Action::Request(Request::Play(false)));
                }
                if !self.results.is_empty() && ui.button("Copy the results").clicked() {
                    ui.ctx().copy_text(self.results.clone());
                }
            });
            let results = egui::RichText::new(&self.results).monospace().size(12.0);
            egui::ScrollArea::both().show(ui, |ui| ui.add(egui::Label::new(results).extend()));
        });
        action
    }
}

fn start(adapter: Adapter) -> Job<Option<String>> {
    Job::start("Starting", HEAVY, move |progress| {
        let report = block_on(progress.cancel.unless(measure(&adapter, progress)));
        report.transpose().map_err(|error| error.to_string())
    })
}

async fn measure(adapter: &Adapter, progress: &Progress) -> Result<String, BenchError> {
    let (begun, all) = (Cell::new(0.0), (Workload::NAMED.len() + Workload::SWEEP.len() + 1) as f32);
    let announce = &|name: &str| {
        progress.set_label(name);
        progress.set_share(begun.replace(begun.get() + 1.0) / all);
    };
    let gpu = &Gpu::on(adapter).await?;
    Plan::Everything.try_out(gpu).await?;
    let runner = Runner { gpu, runs: Runner::DEFAULT_RUNS, verify: false, announce };
    Ok(runner.run(Plan::Everything).await?.to_string())
}
