//! Taking a pattern in hand, from the clipboard or from the library.

use std::sync::Arc;

use super::{action::Action, job::Job, state::App, tools::Tool};
use crate::{
    controller::Request,
    formats::{self, FormatError, NamedPattern, Pasted, link, rule_syntax},
    session::Gesture,
    world::{Command, Pattern},
};

/// The topics of what holds only until the next paste.
const PASTE: &str = "paste";
const PASTED_NOTES: &str = "pasted notes";

impl App {
    pub fn paste(&mut self, text: String) {
        if link::fragment(&text).is_some() {
            self.close_explorer();
            self.request(Request::Open(text.into(), Default::default()));
        } else {
            self.read_pattern(text.len(), move || formats::read_pattern(&text));
        }
    }

    pub fn pick(&mut self, NamedPattern { name, rule, cells }: NamedPattern) {
        self.dialogs.library.open = false;
        self.read_pattern(cells.len(), move || {
            let rule = rule_syntax::for_file(rule);
            let mut pasted = formats::read_pattern(&format!("x = 0, rule = {rule}\n{cells}"))?;
            pasted.about.name = Some(name);
            Ok(pasted)
        });
    }

    fn read_pattern(
        &mut self,
        bytes: usize,
        read: impl FnOnce() -> Result<Pasted, FormatError> + Send + 'static,
    ) {
        let say = |error: FormatError| {
            error
                .unsupported_feature()
                .map_or(error.to_string(), |need| format!("it needs {need}."))
        };
        self.jobs
            .paste
            .get_or_insert_with(|| Job::start("Pasting", bytes, move |_| read().map_err(say)));
    }

    pub fn take_pasted(&mut self) {
        let is_wanted =
            self.jobs.paste.as_ref().is_some_and(|job| !job.progress.cancel.is_requested());
        let Some(outcome) = Job::finished(&mut self.jobs.paste).filter(|_| is_wanted) else {
            return;
        };
        self.forget_paste();
        match outcome {
            Ok(pasted) if pasted.pattern.is_blank() => {
                self.toasts.replace(PASTE, "The clipboard's pattern has no living cells.".into())
            }
            Ok(pasted) => self.offer_pasted(pasted),
            Err(error) => {
                self.toasts.about(PASTE, |toasts| toasts.error(format!("Cannot paste: {error}")))
            }
        }
    }

    pub fn forget_paste(&mut self) {
        self.toasts.forget(PASTE);
        self.toasts.forget(PASTED_NOTES);
    }

    fn offer_pasted(&mut self, Pasted { pattern, rule, objection, warnings, about }: Pasted) {
        let Some(setup) = self.latest.report.as_ref().map(|report| report.setup) else { return };
        let name = about.title();
        warnings.into_iter().for_each(|warning| self.toasts.info(warning));
        let (width, height, pattern) = (pattern.width(), pattern.height(), Arc::new(pattern));
        if width > setup.size.width() || height > setup.size.height() {
            self.toasts.info(format!(
                "{name} is {width}x{height}, so some of it will fall off the board."
            ));
        }
        self.offer_notes(PASTED_NOTES, &about);
        if let Some(need) = objection.and_then(|error| error.unsupported_feature()) {
            let text = format!("{name} needs {need}, so it cannot run here as it was meant to.");
            return self.toasts.about(PASTE, |toasts| {
                toasts.offer(text, "Paste its cells", Action::StartPasting(pattern))
            });
        }
        self.start_pasting(pattern);
        if let Some(rule) = rule.filter(|&rule| rule != setup.rule) {
            let use_rule = Action::command(Command::SetRule(rule), Gesture::Begins);
            let text = format!("{name} was made for {rule}.");
            self.toasts.about(PASTE, |toasts| toasts.offer(text, "Use that rule", use_rule));
        }
    }

    pub fn start_pasting(&mut self, pattern: Arc<Pattern>) {
        self.tools.choose(Tool::Paste(pattern));
        if self.environment.is_touch {
            self.toasts.info("Tap the board to place it, and then pick a tool.");
        }
    }
}
