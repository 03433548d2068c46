//! `sporelife bench`, from the window.

use std::{cell::Cell, path::Path};

use super::floating::Floating;
use crate::{
    app::{
        action::{Action, FilePurpose},
        job::Job,
        widgets::progress_bar,
    },
    bench_runner::{BenchError, BenchReport, BenchRunner, Plan, SavedReport},
    controller::{Progress, Request},
    engine::{AdapterQueue, Gpu, Processor, gpu::Adapter},
    platform::Disk,
    storage::StorageError,
};

pub struct BenchmarkDialog {
    pub open: bool,
    adapter: Option<Adapter>,
    /// Its outcome is the report, unless it was cancelled.
    job: Option<Job<Option<BenchReport>>>,
    pub report: Option<BenchReport>,
    /// What every report is compared with from now on.
    earlier: Option<SavedReport>,
}

impl BenchmarkDialog {
    pub fn new(adapter: Option<Adapter>) -> Self {
        Self { open: false, adapter, job: None, report: None, earlier: None }
    }

    pub fn save(&self, disk: &dyn Disk, path: &Path) -> Result<(), StorageError> {
        self.report.as_ref().map_or(Ok(()), |report| report.save(disk, path))
    }

    pub fn compare_with(&mut self, disk: &dyn Disk, path: &Path) -> Result<(), StorageError> {
        self.earlier = Some(SavedReport::read(disk, path)?);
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
            Some(Err(error)) => action = Some(Action::ShowError(error)),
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
            let text = self.report.as_ref().map(BenchReport::to_string).unwrap_or_default();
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
                for (label, purpose) in [("Save the results…", FilePurpose::SaveReport), ("Compare with…", FilePurpose::CompareReport)] {
                    if ui.button(label).clicked() {
                        action = Some(Action::AskPath(purpose));
                    }
                }
            });
            let results = egui::RichText::new(text).monospace().size(12.0);
            egui::ScrollArea::both().show(ui, |ui| ui.add(egui::Label::new(results).extend()));
        });
        action
    }
}

fn start(adapter: Option<Adapter>) -> Job<Option<BenchReport>> {
    Job::run("Starting", async move |progress| {
        let report = progress.cancel.unless(measure(adapter, progress)).await;
        report.transpose().map_err(|error| error.to_string())
    })
}

/// An adapter that can only draw leaves the CPU engine to be measured alone.
async fn measure(adapter: Option<Adapter>, progress: &Progress) -> Result<BenchReport, BenchError> {
    let begun = Cell::new(0.0);
    let announce = &|name: &str| {
        progress.set_label(name);
        progress.set_share(begun.replace(begun.get() + 1.0) / BenchRunner::ALL as f32);
    };
    let mut adapters = AdapterQueue::of(
        futures_util::future::OptionFuture::from(adapter.as_ref().map(Adapter::for_second_device))
            .await
            .flatten(),
    );
    let gpu = adapters.find(async |gpu: &Gpu| Plan::Everything.self_check(gpu).await).await?;
    let on_gpu = gpu.map(Processor::Gpu);
    let processors = &on_gpu.into_iter().chain([Processor::cpu()]).collect::<Vec<_>>();
    let runner =
        BenchRunner { processors, runs: BenchRunner::DEFAULT_RUNS, verify: false, announce };
    let mut report = runner.run(Plan::Everything).await?;
    report.notes.extend(adapters.take_fallback_note("the CPU engine alone"));
    Ok(report)
}
