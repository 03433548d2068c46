//! Progress bars over the board, for any work that takes long.

use std::{sync::Arc, time::Duration};

use egui::{Align2, Rect, Ui};

use crate::{job::Progress, platform::CancelToken};

/// Work gets a bar after this long, and the bar is redrawn this often. On a software driver each frame slows
/// the work.
const BAR_DELAY: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct ProgressBars {
    /// Cancels the work that has a bar and that the world is waiting for.
    blocking_work: Option<CancelToken>,
}

impl ProgressBars {
    /// Returns whether there was such work. Background work is left alone, so that a stray key cannot cancel a
    /// save.
    pub fn cancel_blocking_work(&self) -> bool {
        self.blocking_work.as_ref().map(CancelToken::request).is_some()
    }

    pub fn show<'a>(
        &mut self,
        context: &egui::Context,
        area: Rect,
        all: impl Iterator<Item = &'a Arc<Progress>>,
    ) {
        let mut long = Vec::new();
        for progress in all {
            let left = BAR_DELAY.checked_sub(progress.started.elapsed());
            context.request_repaint_after(left.unwrap_or(BAR_DELAY));
            long.extend(left.is_none().then_some(progress));
        }
        self.blocking_work = long.iter().rfind(|it| it.blocks_world).map(|it| it.cancel.clone());
        if long.is_empty() {
            return;
        }
        let place = egui::Area::new(egui::Id::unique("progress"))
            .pivot(Align2::CENTER_TOP)
            .fixed_pos(area.center_top() + egui::vec2(0.0, 8.0));
        place.order(egui::Order::Foreground).fade_in(false).accessible_name("Progress").show(
            context,
            |ui| {
                egui::Frame::popup(ui.style()).inner_margin(8).show(ui, |ui| {
                    ui.set_width((area.width() - 32.0).clamp(200.0, 380.0));
                    long.into_iter().for_each(|progress| progress_bar(ui, progress));
                })
            },
        );
    }
}

/// Shows a bar and a Cancel button. Work of unknown length shows its seconds so far.
fn progress_bar(ui: &mut Ui, progress: &Progress) {
    let state = progress.state();
    let share = state.steps.map(|(done, total)| done as f32 / total.max(1) as f32);
    let done = share.map(|share| format!("{:.0}%", share * 100.0));
    let done = done.unwrap_or_else(|| format!("{:.1} s", progress.started.elapsed().as_secs_f32()));
    let bar =
        egui::ProgressBar::new(share.unwrap_or_default()).text(format!("{}, {done}", state.text()));
    ui.horizontal(|ui| {
        if ui.add_enabled(!progress.cancel.is_requested(), egui::Button::new("Cancel")).clicked() {
            progress.cancel.request();
        }
        ui.add(bar).accessible_name(state.label);
    });
}
