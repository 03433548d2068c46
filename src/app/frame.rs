//! One frame of the interface: it shows the controller's latest report, and performs what the user asks for.

use super::{
    action::{Action, FilePurpose},
    error::AppError,
    inputs,
    keys::{self, Focus},
    launch::is_small,
    permissions::Scope,
    quitting::Quitting,
    state::App,
    toasts::LAST_WORLD,
    view::View,
    viewport::show_invitation,
};
use crate::{
    compositor::cell_at,
    controller::{Notice, Request, StatusReport, Updates},
    record::ViewState,
    world::{Color, Edges},
};

impl App {
    pub fn frame(&mut self, ui: &mut egui::Ui, frames_per_second: f64) {
        self.take_updates();
        let context = self.environment.context.clone();
        context
            .accesskit_node_builder(egui::accesskit_root_id(), |node| node.set_label("Sporelife"));
        inputs::follow_swipe(&context);
        let mut area = ui.max_rect();
        if self.show.is_some() {
            if let Some(report) = self.latest.report.clone() {
                self.show_frame(ui, &report);
            }
            return;
        }
        if let Some(report) = self.latest.report.clone() {
            self.apply_presentation(&report);
            let is_modal = context.memory(|memory| memory.top_modal_layer().is_some());
            let is_covered = is_modal || egui::Popup::is_any_open(&context);
            let was_covered = std::mem::replace(&mut self.viewport.is_covered, is_covered);
            let has_gained_focus =
                context.input(|it| it.events.contains(&egui::Event::WindowFocused(true)));
            if has_gained_focus || is_covered && !was_covered {
                self.refresh_lists();
            }
            self.take_keys_and_drops(&context);
            let mut actions = self.show_controls(ui, &report, frames_per_second);
            if self.explorer.is_none() {
                self.show_board(ui, &report);
                area = self.viewport.room;
            }
            self.toasts.follow_world(&report, self.controller.sent());
            if self.environment.is_embedded {
                self.toasts.keep_only_errors();
            }
            actions.extend(self.toasts.show(&context, area));
            actions.into_iter().for_each(|action| self.perform(action));
            if report.handled == self.controller.sent()
                && !context.input(|input| input.pointer.any_down())
            {
                self.save_preferences(Default::default());
                self.save_clip();
            }
        }
        self.progress_bars.show(
            &context,
            area,
            self.latest.in_progress.iter().chain(self.jobs.progress()),
        );
        self.focus = Focus::of(&context);
    }

    fn take_updates(&mut self) {
        let Updates { report, notices, in_progress } = self.controller.updates();
        if let Some(report) = &report {
            self.follow_board(report);
            self.take_report(report);
        }
        (self.latest.report, self.latest.in_progress) = (report, in_progress);
        notices.into_iter().for_each(|notice| self.take_notice(notice));
        for result in self.jobs.take_results() {
            match result {
                Ok(result) => self.finish_job(result),
                Err(error) => self.toasts.error(error),
            }
        }
        if self.quitting == Quitting::AskingAboutExport && !self.is_exporting() {
            self.quitting = Quitting::No;
        }
        // A show would hide the question.
        if self.window_commands.attention {
            self.drop_show();
        }
    }

    /// Keeps the camera and the tools on their cells as a board grows. Any other resize drops the selection.
    fn follow_board(&mut self, report: &StatusReport) {
        let Some(before) = &self.latest.report else { return };
        let (old, new) = (before.setup_on_screen(), report.setup_on_screen());
        let shift = old.offset.wrapping_sub(new.offset);
        let is_on_one_plane =
            before.world == report.world && [old.edges, new.edges].contains(&Edges::Grow);
        if (old.size, old.offset) == (new.size, new.offset) {
            return;
        } else if is_on_one_plane {
            self.tools.follow_cells(new.size, shift);
            self.viewport.camera.jump(|camera| camera.follow_cells(new.size, shift));
        } else {
            self.tools.selection = None;
        }
        self.controller.send(Request::Offset(new.offset));
    }

    fn take_report(&mut self, report: &StatusReport) {
        let before = self.latest.report.as_ref();
        let was_limited = before.is_some_and(|before| before.status.spawn_limited_generations > 0);
        if report.status.spawn_limited_generations > 0 && !was_limited {
            self.toasts
                .info("The spore limit was reached, so a generation's new spores were dropped.");
        }
        if let Some(saved) =
            report.file.as_ref().filter(|_| before.is_none_or(|it| it.file != report.file))
        {
            self.preferences.note_file(saved);
        }
        // Under a two-state or Generations rule, whatever is drawn in another color only dies.
        let has_states = |report: &StatusReport| report.setup.rule.generations.is_some();
        if has_states(report) && !before.is_some_and(has_states) {
            self.tools.color = Color::White;
        }
        // The first report is left out, so that `--look` applies to a recording that is opened with it.
        let replayed =
            |report: &StatusReport| report.replay.as_ref().map(|replay| replay.path.clone());
        if before.is_some_and(|before| replayed(before) != replayed(report)) {
            self.appearance.use_looks_of_replay();
        }
    }

    pub fn take_notice(&mut self, notice: Notice) {
        self.toasts.announce(&notice);
        // A link that cannot be opened changes nothing.
        if matches!(notice, Notice::WorldError(_) | Notice::Foreign(..)) {
            self.presentation = None;
        }
        let is_quitting = matches!(self.quitting, Quitting::Waiting { .. });
        match notice {
            // The error may be about a save, so the window stays open for it to be read.
            Notice::Error(_) | Notice::WorldError(_) if is_quitting => {
                (self.quitting, self.window_commands.attention) = (Quitting::No, true)
            }
            Notice::Closable(Ok(()))
                if self.quitting == (Quitting::Waiting { elsewhere: true }) =>
            {
                self.perform(Action::QuitUnsaved)
            }
            Notice::Closable(Ok(())) if is_quitting => {
                _ = self.window_commands.end.get_or_insert(Ok(()))
            }
            Notice::Closable(Err(problem)) => {
                (self.quitting, self.window_commands.attention) =
                    (Quitting::AskingAboutWorld(problem), true)
            }
            Notice::Ended(reason) => {
                self.window_commands.end = Some(reason.map(AppError::Failed).map_or(Ok(()), Err))
            }
            Notice::Lost(text) => self.window_commands.end = Some(Err(AppError::Lost(text))),
            Notice::Autosaves(autosaves) => {
                let is_offered = self.latest.autosaves.set(autosaves) && self.environment.is_fresh;
                if let Some(last) = self.latest.autosaves.last_session().filter(|_| is_offered) {
                    let text = "The world of your last session was saved.";
                    self.toasts.about(LAST_WORLD, |toasts| {
                        toasts.ask(text, "Restore it", Action::restore(last))
                    });
                }
            }
            Notice::Thumbnail(file, picture) => {
                self.latest.autosaves.set_picture(&self.environment.context, file, picture)
            }
            Notice::Copied(text) => self.environment.context.copy_text(text),
            Notice::Specimen(specimen) => self.jobs.identify(*specimen),
            Notice::Carried(pattern) => self.tools.carry(pattern),
            Notice::Selected((low, high)) => {
                if let Some((report, selection)) =
                    self.latest.report.as_ref().zip(self.tools.selection.as_mut())
                {
                    let to_board = -report.setup_on_screen().offset;
                    *selection = (low.shifted(to_board), high.shifted(to_board));
                }
            }
            Notice::Soup(options) => self.perform(Action::StartLinked(options)),
            Notice::Script(script) => self.perform(Action::StartScript(script)),
            Notice::Patterns(patterns) => self.dialogs.library.set_patterns(patterns),
            Notice::Added { .. } => self.dialogs.library.open_at_top(),
            Notice::Favorites(favorites) => self.latest.favorites = favorites,
            Notice::Recordings(listed) => self.dialogs.recordings.set_list(listed),
            Notice::RecordingDetails(path, details) => {
                self.dialogs.recordings.set_details(&self.environment.context, path, details)
            }
            Notice::RecordingRenamed { from, to } => self.recording_moved(&from, Some(to)),
            Notice::RecordingDeleted(path, _) => self.recording_moved(&path, None),
            Notice::Living(region) => self.viewport.focus = Some(region),
            Notice::Opened(file) => {
                file.from.path().into_iter().for_each(|path| self.preferences.note_file(path));
                let soup = self.latest.report.as_ref().and_then(|report| report.soup);
                soup.into_iter().for_each(|soup| self.panels.fill_like(soup));
            }
            Notice::NeedsPath(reason) => {
                self.dialogs.ask_for_path(FilePurpose::Save, reason, &self.environment.context)
            }
            Notice::Replaying(path, clip) => self.replay_began(path, clip),
            Notice::Recorded(path) => self.recording_ended(path),
            _ => {}
        }
    }

    fn take_keys_and_drops(&mut self, context: &egui::Context) {
        let dropped = context
            .input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        let mut actions = Vec::from_iter(dropped.map(Action::open));
        if !(self.focus == Focus::Text || context.text_edit_focused() || self.viewport.is_covered) {
            let is_busy = !self.latest.in_progress.is_empty();
            actions.extend(keys::actions(context, &self.environment.bindings, self.focus, is_busy));
        }
        actions.into_iter().for_each(|action| self.perform(action));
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
            conditions: self.conditions(report),
            sent: self.controller.sent(),
            tools: &self.tools,
            bindings: &self.environment.bindings,
            autosaves: &self.latest.autosaves,
            favorites: &self.latest.favorites,
            recent: self.preferences.recent.paths(),
            appearance: &self.appearance,
            export: &self.export,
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
        let (setup, can_edit) =
            (report.setup_on_screen(), self.conditions(report).check_scope(Scope::Editing).is_ok());
        self.viewport.lay_out(ui, setup, self.export.frame());
        self.viewport.interact(ui, can_edit.then_some(&mut self.tools));
        self.send_tool_requests();
        let overlay = self.tools.overlay(self.viewport.place(), setup.size);
        let replayed = report.replay.as_ref().map(|it| &it.view_state);
        self.viewport.show(ui, &overlay, self.appearance.palette(report), replayed);
        self.is_inviting &= !report.is_edited && report.world.start == 0 && report.replay.is_none();
        if self.is_inviting {
            show_invitation(ui, self.viewport.rect);
        }
        let view_state =
            ViewState { overlay, grid: self.appearance.grid, ..self.view_state(report) };
        self.controller.watch(self.viewport.place().map(cell_at), view_state);
    }
}
