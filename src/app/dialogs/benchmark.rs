//! The dialog that starts a benchmark and shows its report.

use egui::{Button, ColorImage, TextureHandle, TextureOptions, Ui};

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
    /// The report as text tables.
    text: String,
    is_copied: bool,
    /// The report's card, as it was last drawn.
    card: Option<TextureHandle>,
}

impl BenchmarkDialog {
    pub fn set_report(&mut self, mut report: BenchReport) {
        self.baseline.iter().for_each(|baseline| report.compare_with(baseline));
        (self.text, self.is_copied) = (report.to_string(), false);
        (self.report, self.card, self.open) = (Some(report), None, true);
    }

    pub fn compare_with(&mut self, baseline: SavedReport) {
        self.baseline = Some(baseline);
        self.report.take().into_iter().for_each(|report| self.set_report(report));
    }

    pub fn show(&mut self, context: &egui::Context, view: &View<'_>) -> Option<Action> {
        let mut action = None;
        let Self { open, report, text, is_copied, card, .. } = self;
        Floating::new(context, "Benchmark", 900.0).show(open, |ui| {
            ui.label("Runs fixed workloads on each engine that works here, and checks every result. It takes about half a minute, or the long one several. Your world is paused meanwhile.");
            let mut button = |ui: &mut Ui, label, its_action| {
                action = view.text_button(ui, Button::new(label), its_action).or(action.take());
            };
            ui.horizontal_wrapped(|ui| {
                button(ui, "Start", Action::StartBenchmark { quick: true });
                button(ui, "Start the long one", Action::StartBenchmark { quick: false });
                let Some(report) = report else { return };
                if ui.button(if *is_copied { "Copied the table" } else { "Copy the table" }).clicked() {
                    *is_copied = true;
                    ui.ctx().copy_text(report.markdown());
                }
                button(ui, "Save the card…", Action::AskPath(FilePurpose::SaveCard));
                button(ui, "Save the results…", Action::AskPath(FilePurpose::SaveReport));
                button(ui, "Compare with…", Action::AskPath(FilePurpose::CompareReport));
            });
            let Some(report) = report else { return };
            let (width, room) = (ui.available_width(), context.content_rect().bottom() - ui.cursor().top());
            let height = (room - 90.0).clamp(80.0, 0.75 * width + 200.0);
            egui::ScrollArea::both().min_scrolled_height(height).max_height(height).show(ui, |ui| {
                show_card(ui, report, card, width - 16.0);
                let results = egui::RichText::new(&*text).monospace().size(12.0);
                ui.add(egui::Label::new(results).extend());
            });
        });
        action
    }
}

/// The card is drawn at the screen's own resolution, which keeps its text sharp. Its width goes in steps, so that
/// resizing the dialog seldom draws it again.
fn show_card(ui: &mut Ui, report: &BenchReport, card: &mut Option<TextureHandle>, width: f32) {
    const STEP: usize = 32;
    let pixels =
        ((width * ui.pixels_per_point()) as usize / STEP * STEP).clamp(8 * STEP, 64 * STEP);
    card.take_if(|card| card.resolution()[0] != pixels);
    let card = card.get_or_insert_with(|| {
        let image = report.card(pixels as u32);
        let image =
            ColorImage::from_rgba_unmultiplied(image.size().map(|it| it as usize), image.rgba());
        ui.ctx().load_texture("benchmark card", image, TextureOptions::LINEAR)
    });
    let size = card.resolution_vec2() / ui.pixels_per_point();
    ui.add(egui::Image::new((card.id(), size)).alt_text("The results as a card"));
}
