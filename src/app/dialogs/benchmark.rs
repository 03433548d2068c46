//! The dialog that starts a benchmark and shows its report.

use egui::Button;

use super::floating::Floating;
use crate::{
    app::{
        action::{Action, FilePurpose},
        view::View,
    },
    bench_runner::{BenchReport, SavedReport},
};

#[derive(Default)]
pub struct BenchmarkDialog {
    pub open: bool,
    pub report: Option<BenchReport>,
    /// The saved report that every new one is compared with.
    baseline: Option<SavedReport>,
}

impl BenchmarkDialog {
    pub fn set_report(&mut self, mut report: BenchReport) {
        self.baseline.iter().for_each(|baseline| report.compare_with(baseline));
        (self.report, self.open) = (Some(report), true);
    }

    pub fn compare_with(&mut self, baseline: SavedReport) {
        self.report.iter_mut().for_each(|report| report.compare_with(&baseline));
        self.baseline = Some(baseline);
    }

    pub fn show(&mut self, context: &egui::Context, view: &View<'_>) -> Option<Action> {
        let mut action = None;
        Floating::new(context, "Benchmark", 900.0).show(&mut self.open, |ui| {
            ui.label("Runs fixed workloads on each engine that works here, and checks every result. Your world is paused meanwhile.");
            let text = self.report.as_ref().map(BenchReport::to_string).unwrap_or_default();
            ui.horizontal_wrapped(|ui| {
                action = view.text_button(ui, Button::new("Start"), Action::StartBenchmark { quick: true });
                if self.report.is_none() {
                    return;
                }
                if ui.button("Copy the results").clicked() {
                    ui.ctx().copy_text(text.clone());
                }
                for (label, purpose) in [("Save the results…", FilePurpose::SaveReport), ("Compare with…", FilePurpose::CompareReport)] {
                    action = view.text_button(ui, Button::new(label), Action::AskPath(purpose)).or(action.take());
                }
            });
            let results = egui::RichText::new(text).monospace().size(12.0);
            egui::ScrollArea::both().show(ui, |ui| ui.add(egui::Label::new(results).extend()));
        });
        action
    }
}
