//! One frame of the interface.

use super::{
    action::Action,
    inputs,
    keys::{self, Focus},
    launch::is_small,
    state::App,
    view::View,
};
use crate::{
    controller::{Request, StatusReport},
    engine::Setup,
};

impl App {
    pub fn frame(&mut self, ui: &mut egui::Ui, frames_per_second: f64) {
        self.listen();
        let context = self.environment.context.clone();
        inputs::follow_swipe(&context);
        let mut area = ui.max_rect();
        if let Some(report) = self.latest.report.clone() {
            let is_modal = context.memory(|memory| memory.top_modal_layer().is_some());
            let is_covered = is_modal || egui::Popup::is_any_open(&context);
            let was_covered = std::mem::replace(&mut self.viewport.is_covered, is_covered);
            let has_gained_focus =
                context.input(|it| it.events.contains(&egui::Event::WindowFocused(true)));
            if has_gained_focus || is_covered && !was_covered {
                self.refresh_lists();
            }
            self.take_keys_and_drops(&report);
            let mut actions = self.show_controls(ui, &report, frames_per_second);
            if self.explorer.is_none() {
                self.show_board(ui, &report);
                area = self.viewport.room;
            }
            self.toasts.follow_world(&report, self.controller.sent());
            actions.extend(self.toasts.show(&context, area));
            actions.into_iter().for_each(|action| self.perform(action, &report));
            if report.handled == self.controller.sent()
                && !context.input(|input| input.pointer.any_down())
            {
                self.save_preferences(Default::default());
            }
        }
        let jobs = [
            self.jobs.share_format.as_ref().map(|job| &job.progress),
            self.jobs.paste.as_ref().map(|job| &job.progress),
            self.jobs.find.as_ref().map(|job| &job.progress),
        ];
        let jobs =
            self.jobs.files.iter().map(|job| &job.progress).chain(jobs.into_iter().flatten());
        let all: Vec<_> = self.latest.in_progress.iter().chain(jobs).cloned().collect();
        self.in_progress.show(&context, area, &all);
        self.focus = Focus::of(&context);
    }

    fn take_keys_and_drops(&mut self, report: &StatusReport) {
        let context = self.environment.context.clone();
        let dropped = context
            .input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        if let Some(path) = dropped {
            self.perform(Action::open(path), report);
        }
        if self.focus == Focus::Text || context.text_edit_focused() || self.viewport.is_covered {
            return;
        }
        for event in context.input(|input| input.events.clone()) {
            if let egui::Event::Paste(text) = event {
                self.paste(text);
                self.take_pasted();
            }
        }
        let is_busy = !self.latest.in_progress.is_empty();
        for action in keys::actions(&context, &self.environment.bindings, self.focus, is_busy) {
            let finds_a_world = matches!(action, Action::Surprise | Action::Mutate);
            if self.explorer.is_none() || action.needs_no_board() || finds_a_world {
                self.perform(action, report);
            }
        }
    }

    fn show_controls(
        &mut self,
        ui: &mut egui::Ui,
        report: &StatusReport,
        frames_per_second: f64,
    ) -> Vec<Action> {
        let (room, is_touch) = (ui.available_size(), self.environment.is_touch);
        let view = View {
            report,
            sent: self.controller.sent(),
            tools: &self.tools,
            bindings: &self.environment.bindings,
            earlier: &self.latest.earlier,
            favorites: &self.latest.favorites,
            recordings: &self.latest.recordings,
            recent: self.preferences.recent.paths(),
            is_exploring: self.explorer.is_some(),
            appearance: &self.appearance,
            clip: self.dialogs.export.options,
            has_recording: self.dialogs.export.recording.is_some(),
            compact: is_small(room, is_touch),
            is_touch,
            web_graphics: self.environment.web_graphics,
            frames_per_second,
        };
        let mut actions = self.panels.show(ui, &view);
        actions.extend(self.explorer.as_mut().and_then(|explorer| explorer.show(ui, &view)));
        actions.extend(self.dialogs.show(ui.ctx(), &view));
        actions.extend(self.quitting.show(ui.ctx()));
        actions
    }

    fn show_board(&mut self, ui: &mut egui::Ui, report: &StatusReport) {
        let setup @ Setup { size: board, .. } = report.setup_on_screen();
        self.viewport.lay_out(ui, setup, self.dialogs.export.frame());
        self.viewport.interact(ui, report.replay.is_none().then_some(&mut self.tools));
        self.send_tool_requests();
        let overlay = self.tools.overlay(self.viewport.place(), board);
        if let Some((pointer, view_state)) = self.viewport.show(
            ui,
            overlay,
            (self.appearance.look(report), self.appearance.grid),
            report.replay.as_ref().map(|it| &it.view_state),
        ) {
            self.controller.send(Request::Watch(pointer, view_state));
        }
    }
}
