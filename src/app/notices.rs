//! Taking in what the conductor and the jobs have to say.

use super::{
    action::{Action, FilePurpose},
    error::AppError,
    job::Job,
    quitting::Quitting,
    state::App,
    toasts::{LAST_WORLD, WORLD},
    widgets::counted,
};
use crate::{
    controller::{Notice, OpenedFile, Request, StatusReport, Updates, UserDataRequest},
    formats::{FormatError, PatternInfo},
    platform::IS_BROWSER,
    storage::Autosave,
    world::{Edges, Region},
};

impl App {
    pub fn listen(&mut self) {
        let Updates { report, notices, in_progress } = self.controller.updates();
        if let Some(report) = &report {
            self.take_report(report);
        }
        (self.latest.report, self.latest.in_progress) = (report, in_progress);
        notices.into_iter().for_each(|notice| self.take_notice(notice));

        for outcome in Job::all_finished(&mut self.jobs.files) {
            match outcome {
                Ok(text) => self.toasts.info(text),
                Err(error) => self.toasts.error(error),
            }
        }
        self.take_pasted();
        self.take_find();
        self.take_invitation();
    }

    /// The view and the tools stay on their cells as a board grows. Any other change of size starts afresh.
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

    fn follow_selection(&mut self, (low, high): Region) {
        if let Some((report, selection)) =
            self.latest.report.as_ref().zip(self.tools.selection.as_mut())
        {
            let to_board = -report.setup_on_screen().offset;
            *selection = (low.shifted(to_board), high.shifted(to_board));
        }
    }

    fn take_report(&mut self, report: &StatusReport) {
        self.follow_board(report);
        let before = self.latest.report.as_ref();
        let was_limited = before.is_some_and(|before| before.status.spawn_limited_generations > 0);
        if report.status.spawn_limited_generations > 0 && !was_limited {
            self.toasts
                .info("The spore limit was reached, so a generation's new spores were dropped.");
        }
        if let Some(saved) = report
            .file
            .as_ref()
            .filter(|&file| before.is_none_or(|it| it.file.as_ref() != Some(file)))
        {
            self.preferences.note_file(saved);
        }
        self.dialogs.export.engine = report.engine.choice();
        self.appearance.note(report);
    }

    fn take_autosaves(&mut self, autosaves: Vec<Autosave>) {
        let is_offered = self.latest.earlier.set(autosaves) && self.environment.is_fresh;
        if let Some(restore) =
            self.latest.earlier.last_session().filter(|_| is_offered).map(Action::restore)
        {
            let text = "The world of your last session was saved.";
            self.toasts.about(LAST_WORLD, |toasts| toasts.ask(text, "Restore it", restore));
        }
    }

    fn take_opened(&mut self, OpenedFile { from, about }: &OpenedFile) {
        from.path().into_iter().for_each(|path| self.preferences.note_file(path));
        if let Some(soup) = self.latest.report.as_ref().and_then(|report| report.soup) {
            self.panels.fill_like(soup);
        }
        self.forget_paste();
        self.offer_notes(WORLD, about);
    }

    pub fn offer_notes(&mut self, topic: &'static str, about: &PatternInfo) {
        if !about.comments.trim().is_empty() {
            let text = format!("{} comes with notes.", about.title());
            let read = Action::About(Some(about.clone()));
            self.toasts.about(topic, |toasts| toasts.offer(text, "Read them", read));
        }
    }

    pub fn take_notice(&mut self, notice: Notice) {
        let import = |patterns| Action::Request(Request::UserData(UserDataRequest::Add(patterns)));
        // It may be about a save, so the window stays open for it to be read.
        if matches!(notice, Notice::Error(_) | Notice::WorldError(_))
            && self.quitting == Quitting::Waiting
        {
            (self.quitting, self.window_commands.attention) = (Quitting::No, true);
        }
        match notice {
            Notice::Info(text) => self.toasts.info(text),
            Notice::Error(text) => self.toasts.error(text),
            Notice::Ended(reason) => {
                self.window_commands.end = Some(reason.map(AppError::Failed).map_or(Ok(()), Err))
            }
            Notice::Lost(text) => self.window_commands.end = Some(Err(AppError::Lost(text))),
            Notice::Autosaves(autosaves) => self.take_autosaves(autosaves),
            Notice::Thumbnail(file, picture) => {
                self.latest.earlier.set_picture(&self.environment.context, file, picture)
            }
            Notice::Closable(Ok(())) if self.quitting == Quitting::Waiting => {
                self.close_as_agreed()
            }
            Notice::Closable(Ok(())) => {}
            Notice::Closable(Err(problem)) => {
                (self.quitting, self.window_commands.attention) =
                    (Quitting::AskingAboutWorld(problem), true)
            }
            Notice::Copied(text) => self.environment.context.copy_text(text),
            Notice::Carried(pattern) => self.tools.carry(pattern),
            Notice::Selected(region) => self.follow_selection(region),
            Notice::Snapshot(world, delivery) => self.deliver(world, delivery),
            Notice::Soup(choices) => self.start_linked(choices),
            Notice::Library(patterns) => {
                let text =
                    format!("This is a library of {}.", counted(patterns.len() as u64, "pattern"));
                self.toasts.offer(text, "Import them", import(patterns));
            }
            Notice::Patterns(patterns) => self.dialogs.library.set_patterns(patterns),
            Notice::Added { added, known } => {
                let known =
                    if known > 0 { format!("; {known} already there") } else { String::new() };
                self.toasts.info(format!(
                    "Added {} to the library{known}.",
                    counted(added as u64, "pattern")
                ));
                self.dialogs.library.open = true;
            }
            Notice::Removed(pattern) => self.toasts.offer(
                format!("Removed “{}”.", pattern.name),
                "Put it back",
                import(vec![pattern]),
            ),
            Notice::Favorites(favorites) => self.latest.favorites = favorites,
            Notice::Recordings(recordings) => self.latest.recordings = recordings,
            Notice::WorldError(text) => self.toasts.about(WORLD, |toasts| toasts.error(text)),
            Notice::FavoriteAdded(name) => {
                self.toasts.info(format!("“{name}” is now among the presets."))
            }
            Notice::FavoriteRemoved(favorite) => self.toasts.offer(
                format!("Removed “{}”.", favorite.name),
                "Put it back",
                Action::Request(Request::UserData(UserDataRequest::AddFavorite(favorite))),
            ),
            Notice::Replaying(path) => {
                self.preferences.note_file(&path);
                self.dialogs.export.offer_recording(path);
                self.controller.send(Request::Retime(self.dialogs.export.options.timing));
            }
            Notice::Living(region) => self.viewport.focus = Some(region),
            Notice::Foreign(path, overrides, cause) => {
                let keeps_rule = matches!(cause, FormatError::Topology { .. });
                let button = if keeps_rule {
                    "Open with the current edges"
                } else {
                    "Open under the current rule"
                };
                let text = format!(
                    "Cannot open {}: it needs {}.",
                    path.display(),
                    cause.unsupported_feature().unwrap_or_default()
                );
                self.toasts.about(WORLD, |toasts| {
                    toasts.offer(text, button, Action::OpenAnyway { path, overrides, keeps_rule })
                });
            }
            Notice::Opened(source) => self.take_opened(&source),
            Notice::NeedsPath(reason) => {
                self.dialogs.ask_for_path(FilePurpose::Save, reason, &self.environment.context)
            }
            Notice::Recorded(path) => {
                let text = match IS_BROWSER {
                    true => "Recorded. File > Save the recording downloads it.".into(),
                    false => format!("Recorded {}", path.display()),
                };
                self.toasts.offer(text, "Replay", Action::open(path.clone()));
                self.latest.recordings.retain(|other| *other != path);
                self.latest.recordings.insert(0, path.clone());
                self.dialogs.export.offer_recording(path);
            }
        }
    }
}
