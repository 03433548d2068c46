//! `sporelife bench`, from the window.

use std::{cell::Cell, path::Path};

use super::floating::Floating;
use crate::{
    app::{
        action::{Action, Errand},
        job::Job,
        widgets::progress_bar,
    },
    bench::{BenchError, Earlier, Plan, Report, Runner},
    controller::{Progress, Request},
    engine::{Gpu, Lineup, Processor, gpu::Adapter},
    platform::Disk,
    storage::StoreError,
};

pub struct BenchmarkDialog {
    pub open: bool,
    adapter: Option<Adapter>,
    /// Its outcome is the report, unless it was cancelled.
    job: Option<Job<Option<Report>>>,
    pub report: Option<Report>,
    /// What every report is compared with from now on.
    earlier: Option<Earlier>,
}

impl BenchmarkDialog {
    pub fn new(adapter: Option<Adapter>) -> Self {
        Self { open: false, adapter, job: None, report: None, earlier: None }
    }

    pub fn save(&self, disk: &dyn Disk, path: &Path) -> Result<(), StoreError> {
        self.report.as_ref().map_or(Ok(()), |report| report.save(disk, path))
    }

    pub fn compare_with(&mut self, disk: &dyn Disk, path: &Path) -> Result<(), StoreError> {
        self.earlier = Some(Earlier::read(disk, path)?);
        self.compare();
        Ok(())
    }

    fn compare(&mut self) {
        if let Some((report, earlier)) = self.report.as_mut().zip(self.earlier.as_ref()) {
            report.compare_with(earlier);
        }
    }

    pub fn show(&mut self, context: &egui::Context) -> Option<Action> {
        let mut action = None;
        match Job::finished(&mut self.job) {
            Some(Ok(Some(report))) => {
                (self.report, self.open) = (Some(report), true);
                self.compare();
            }
            Some(Err(error)) => action = Some(Action::Complain(error)),
            Some(Ok(None)) | None => {}
        }
        if self.job.is_some() {
            context.request_repaint_after_secs(0.5);
        }
        Floating::new(context, "Benchmark", 900.0).show(&mut self.open, |ui| {
            ui.label("Runs fixed workloads on each engine that works here, and checks every result. Your world is paused meanwhile.");
            if let Some(job) = &self.job {
                return progress_bar(ui, &job.progress);
            }
            let text = self.report.as_ref().map(Report::to_string).unwrap_or_default();
            ui.horizontal_wrapped(|ui| {
                if ui.button("Start").clicked() {
                    self.job = Some(start(self.adapter.clone()));
                    action = Some(Action::Request(Request::Play(false)));
                }
                if self.report.is_none() {
                    return;
                }
                if ui.button("Copy the results").clicked() {
                    ui.ctx().copy_text(text.clone());
                }
                for (label, errand) in [("Save the results…", Errand::SaveReport), ("Compare with…", Errand::CompareReport)] {
                    if ui.button(label).clicked() {
                        action = Some(Action::AskPath(errand));
                    }
                }
            });
            let results = egui::RichText::new(text).monospace().size(12.0);
            egui::ScrollArea::both().show(ui, |ui| ui.add(egui::Label::new(results).extend()));
        });
        action
    }
}

fn start(adapter: Option<Adapter>) -> Job<Option<Report>> {
    Job::run("Starting", async move |progress| {
        let report = progress.cancel.unless(measure(adapter, progress)).await;
        report.transpose().map_err(|error| error.to_string())
    })
}

/// An adapter that can only draw leaves the CPU engine to be measured alone.
async fn measure(adapter: Option<Adapter>, progress: &Progress) -> Result<Report, BenchError> {
    let begun = Cell::new(0.0);
    let announce = &|name: &str| {
        progress.set_label(name);
        progress.set_share(begun.replace(begun.get() + 1.0) / Runner::ALL as f32);
    };
    let mut lineup = Lineup::apart_from(adapter).await;
    let gpu = lineup.find(async |gpu: &Gpu| Plan::Everything.try_out(gpu).await).await?;
    let on_gpu = gpu.map(|(gpu, ())| Processor::Gpu(gpu));
    let processors = &on_gpu.into_iter().chain([Processor::cpu()]).collect::<Vec<_>>();
    let runner = Runner { processors, runs: Runner::DEFAULT_RUNS, verify: false, announce };
    let mut report = runner.run(Plan::Everything).await?;
    report.notes.extend(lineup.take_excuse("the CPU engine alone"));
    Ok(report)
}
