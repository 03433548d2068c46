//! The messages that the controller's notices and a pasted pattern bring up.

use std::sync::Arc;

use super::{
    action::Action,
    toasts::{PASTE, PASTED_NOTES, Toasts, WORLD},
    widgets::counted,
};
use crate::{
    controller::{Notice, RecordingRequest, Request, UserDataRequest, recording_name},
    engine::Setup,
    formats::{FormatError, Pasted, PatternInfo},
    platform::IS_BROWSER,
    session::Gesture,
    world::{Command, Pattern},
};

impl Toasts {
    /// Shows the notice's message, if it has one.
    pub fn announce(&mut self, notice: &Notice) {
        let change = |request| Action::Request(Request::UserData(request));
        match notice {
            Notice::Info(text) => self.info(text),
            Notice::Error(text) => self.error(text),
            Notice::WorldError(text) => self.about(WORLD, |toasts| toasts.error(text)),
            Notice::Library(patterns) => {
                let text =
                    format!("This is a library of {}.", counted(patterns.len() as u64, "pattern"));
                self.offer(text, "Import them", change(UserDataRequest::Add(patterns.clone())));
            }
            &Notice::Added { added, known } => {
                let known =
                    if known > 0 { format!("; {known} already there") } else { String::new() };
                self.info(format!(
                    "Added {} to the library{known}.",
                    counted(added as u64, "pattern")
                ));
            }
            Notice::Removed(patterns) => {
                let what = match &patterns[..] {
                    [only] => format!("“{}”", only.name),
                    all => counted(all.len() as u64, "pattern"),
                };
                self.offer(
                    format!("Removed {what}."),
                    "Put it back",
                    change(UserDataRequest::Add(patterns.clone())),
                );
            }
            Notice::FavoriteAdded(name) => {
                self.info(format!("“{name}” is now among the favorites, under Presets."))
            }
            Notice::FavoriteRemoved(favorite) => {
                let undo = change(UserDataRequest::AddFavorite(favorite.clone()));
                self.offer(format!("Removed “{}”.", favorite.name), "Put it back", undo);
            }
            Notice::Foreign(path, overrides, cause) => {
                let keeps_rule = matches!(cause, FormatError::Topology { .. });
                let button = if keeps_rule {
                    "Open with the current edges"
                } else {
                    "Open under the current rule"
                };
                let need = cause.unsupported_feature().unwrap_or_default();
                let text = format!("Cannot open {}: it needs {need}.", path.display());
                let open =
                    Action::OpenAnyway { path: path.clone(), overrides: *overrides, keeps_rule };
                self.about(WORLD, |toasts| toasts.offer(text, button, open));
            }
            Notice::Opened(file) => {
                self.forget_paste();
                self.offer_notes(WORLD, &file.about);
            }
            Notice::RecordingDeleted(path, contents) => {
                let undo = RecordingRequest::PutBack(path.clone(), contents.clone());
                let text = format!("Deleted “{}”.", recording_name(path));
                self.offer(text, "Put it back", Action::Request(Request::Recordings(undo)));
            }
            Notice::Recorded(path) => {
                let text = match IS_BROWSER {
                    true => "Recorded. File > Save the recording downloads it.".into(),
                    false => format!("Recorded {}", path.display()),
                };
                self.offer(text, "Replay", Action::open(path.clone()));
            }
            _ => {}
        }
    }

    /// Shows any notes and warnings about pasting on this board, and returns the pattern if it can be placed at
    /// once.
    pub fn announce_paste(
        &mut self,
        pasted: Result<Pasted, FormatError>,
        (board, board_generation): (Setup, u64),
    ) -> Option<Arc<Pattern>> {
        self.forget_paste();
        let Pasted { pattern, rule, generation, objection, warnings, about } = match pasted {
            Ok(pasted) if pasted.pattern.is_blank() => {
                self.replace(PASTE, "The clipboard's pattern has no living cells.".into());
                return None;
            }
            Ok(pasted) => pasted,
            Err(error) => {
                let reason = error
                    .unsupported_feature()
                    .map_or(error.to_string(), |need| format!("it needs {need}."));
                self.about(PASTE, |toasts| toasts.error(format!("Cannot paste: {reason}")));
                return None;
            }
        };
        warnings.into_iter().for_each(|warning| self.info(warning));
        let (name, width, height) = (about.title(), pattern.width(), pattern.height());
        if width > board.size.width() || height > board.size.height() {
            self.info(format!(
                "{name} is {width}x{height}, so some of it will fall off the board."
            ));
        }
        if rule.is_some_and(|it| it.has_odd_phase(generation) != it.has_odd_phase(board_generation))
        {
            let text = "Under its rule odd and even generations differ, and this one is of the other kind.";
            self.about(PASTE, |toasts| toasts.offer(text, "Step once", Action::STEP));
        }
        self.offer_notes(PASTED_NOTES, &about);
        if let Some(need) = objection.and_then(|error| error.unsupported_feature()) {
            let text = format!("{name} needs {need}, so it cannot run here as it was meant to.");
            self.about(PASTE, |toasts| {
                toasts.offer(text, "Paste its cells", Action::StartPasting(pattern.into()))
            });
            return None;
        }
        if let Some(rule) = rule.filter(|&rule| rule != board.rule) {
            let use_rule = Action::command(Command::SetRule(rule), Gesture::Begins);
            self.about(PASTE, |toasts| {
                toasts.offer(format!("{name} was made for {rule}."), "Use that rule", use_rule)
            });
        }
        Some(pattern.into())
    }

    pub fn forget_paste(&mut self) {
        self.forget(PASTE);
        self.forget(PASTED_NOTES);
    }

    fn offer_notes(&mut self, topic: &'static str, about: &PatternInfo) {
        if !about.comments.trim().is_empty() {
            let text = format!("{} comes with notes.", about.title());
            self.about(topic, |toasts| {
                toasts.offer(text, "Read them", Action::About(Some(about.clone())))
            });
        }
    }
}
