//! Brings patterns, pictures and words to the pointer.

use std::sync::Arc;

use crate::app::{
    action::Action,
    jobs::{JobKind, JobResult},
    state::App,
};
use crate::{
    compositor::Lettering,
    engine::Setup,
    formats::{
        self, FormatError, NamedPattern, Pasted, PatternInfo, picture::Picture, rule_syntax,
    },
    platform::HEAVY,
    session::Gesture,
    world::{Command, Preset, Rule},
};

impl App {
    pub(super) fn pick_pattern(
        &mut self,
        NamedPattern { name, rule, cells, description, .. }: NamedPattern,
    ) {
        self.dialogs.library.open = false;
        self.read_pattern(cells.len(), move || {
            let mut pasted = formats::read_pattern(&format!(
                "x = 0, rule = {}\n{cells}",
                rule_syntax::for_file(rule)
            ))?;
            pasted.about = PatternInfo {
                name: Some(name),
                comments: description.map(|it| it + "\n").unwrap_or_default(),
            };
            Ok(pasted)
        });
    }

    pub(super) fn paste_picture(&mut self, image: Arc<egui::ColorImage>, board: Setup) {
        self.offer_lasting_rule(Rule::FOR_PICTURES, board);
        self.read_pattern(image.pixels().len().max(board.size.cells()), move || {
            let pixels = bytemuck::cast_slice(image.pixels());
            Ok(Picture::of_premultiplied(image.resolution().map(|side| side as u32), pixels)?
                .pasted(board.size))
        });
    }

    pub(super) fn stamp(&mut self, text: &str, height: u32, board: Setup) {
        match Lettering::new(text, None) {
            Ok(words) => {
                self.offer_lasting_rule(Preset::BLOOM.rule(), board);
                self.perform(Action::StartPasting(words.sized(height, self.tools.color).into()));
            }
            Err(error) => self.toasts.error(error),
        }
    }

    fn offer_lasting_rule(&mut self, rule: Rule, board: Setup) {
        if board.rule != rule {
            let use_rule = Action::command(Command::SetRule(rule), Gesture::Begins);
            self.toasts.offer(
                "There is a rule under which it would last, and change slowly.",
                "Use that rule",
                use_rule,
            );
        }
    }

    /// A short text is read at once, so that a click just after the paste already places the pattern.
    pub(super) fn read_pattern(
        &mut self,
        bytes: usize,
        read: impl FnOnce() -> Result<Pasted, FormatError> + Send + 'static,
    ) {
        self.jobs.abandon(JobKind::Paste);
        if bytes < HEAVY {
            self.finish_job(JobResult::Pasted(read()))
        } else {
            self.jobs.read_pattern(read)
        }
    }
}
