//! Short messages over the board, some with a button.

use std::time::Duration;

use egui::{Align2, Rect};

use super::{action::Action, widgets::target};
use crate::controller::{StatusReport, WorldId};

/// Messages on this topic are dropped when another world is opened or started.
pub const WORLD: &str = "world";

/// The topic of the offer to restore the last session's world.
pub const LAST_WORLD: &str = "last world";
/// The topic of the offer to undo a start that replaced a drawing. It is dropped at the next edit.
pub const REPLACED: &str = "replaced";
/// Messages on these topics are dropped at the next paste.
pub const PASTE: &str = "paste";
pub const PASTED_NOTES: &str = "pasted notes";

struct Toast {
    text: String,
    is_error: bool,
    /// The message stays until it is dismissed or answered.
    stays: bool,
    offer: Option<(&'static str, Action)>,
    /// The next message on the same topic replaces this one.
    topic: Option<&'static str>,
    /// When it was first shown, on egui's clock.
    shown: Option<f64>,
    world: Subject,
}

/// The world that a message is about. It may have been requested and not be on screen yet.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Unknown,
    /// The world as it is after this many requests.
    After(u64),
    Known(WorldId),
}

#[derive(Default)]
pub struct Toasts(Vec<Toast>);

impl Toasts {
    const MAX_SHOWN: usize = 4;

    pub fn info(&mut self, text: impl ToString) {
        self.push(text.to_string(), false, None);
    }

    /// Shows a message that stays until it is dismissed, because the user may be away when it comes.
    pub fn warn(&mut self, text: impl ToString) {
        self.info(text);
        self.0.last_mut().into_iter().for_each(|toast| toast.stays = true);
    }

    pub fn replace(&mut self, topic: &'static str, text: String) {
        self.about(topic, |toasts| toasts.info(text));
    }

    /// The message that `say` adds takes the place of any other on the topic.
    pub fn about(&mut self, topic: &'static str, say: impl FnOnce(&mut Self)) {
        self.forget(topic);
        say(self);
        self.0.last_mut().into_iter().for_each(|toast| toast.topic = Some(topic));
    }

    pub fn forget(&mut self, topic: &'static str) {
        self.0.retain(|toast| toast.topic != Some(topic));
    }

    /// Drops the plain messages, which may no longer be true after an undo.
    pub fn forget_remarks(&mut self) {
        self.0.retain(|toast| toast.stays || toast.offer.is_some());
    }

    pub fn keep_only_errors(&mut self) {
        self.0.retain(|toast| toast.is_error);
    }

    /// Drops the messages about a world that is gone. Errors and offers on other topics stay.
    pub fn follow_world(&mut self, report: &StatusReport, sent: u64) {
        self.0.retain_mut(|toast| {
            if toast.world == Subject::Unknown {
                toast.world = Subject::After(sent);
            }
            if matches!(toast.world, Subject::After(requests) if requests <= report.handled) {
                toast.world = Subject::Known(report.world);
            }
            let is_of_world = toast.topic == Some(WORLD) || !toast.stays && toast.offer.is_none();
            !(is_of_world && matches!(toast.world, Subject::Known(world) if world != report.world))
        });
    }

    /// Shows an error, which stays until it is dismissed.
    pub fn error(&mut self, text: impl ToString) {
        self.push(text.to_string(), true, None);
    }

    pub fn offer(&mut self, text: impl ToString, button: &'static str, action: Action) {
        self.0.retain(|toast| toast.offer.as_ref().is_none_or(|(other, _)| *other != button));
        self.push(text.to_string(), false, Some((button, action)));
    }

    /// An offer that stays until it is answered.
    pub fn ask(&mut self, text: impl ToString, button: &'static str, action: Action) {
        self.offer(text, button, action);
        self.0.last_mut().into_iter().for_each(|toast| toast.stays = true);
    }

    #[cfg(target_family = "wasm")]
    pub fn texts(&self) -> Vec<&str> {
        self.0.iter().map(|toast| toast.text.as_str()).collect()
    }

    fn push(&mut self, mut text: String, is_error: bool, offer: Option<(&'static str, Action)>) {
        if let Some(first) = text.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        self.0.retain(|toast| toast.text != text);
        self.0.push(Toast {
            text,
            is_error,
            stays: is_error,
            offer,
            topic: None,
            shown: None,
            world: Subject::Unknown,
        });
        if self.0.len() > Self::MAX_SHOWN {
            let is_question = |toast: &Toast| toast.stays && toast.offer.is_some();
            self.0.remove(self.0.iter().position(|toast| !is_question(toast)).unwrap_or_default());
        }
    }

    /// Returns the offer that was taken, if any.
    pub fn show(&mut self, context: &egui::Context, area: Rect) -> Option<Action> {
        let now = context.input(|input| input.time);
        self.0.retain_mut(|toast| {
            let lifetime =
                if toast.offer.is_some() { 15.0 } else { 2.5 + toast.text.len() as f64 / 20.0 };
            let left = *toast.shown.get_or_insert(now) + lifetime - now;
            if !toast.stays && left > 0.0 {
                context.request_repaint_after(Duration::from_secs_f64(left));
            }
            toast.stays || left > 0.0
        });
        let mut taken = None;
        if !self.0.is_empty() {
            let id = egui::Id::unique("toasts");
            let place = egui::Area::new(id)
                .pivot(Align2::CENTER_BOTTOM)
                .fixed_pos(area.center_bottom() - egui::vec2(0.0, 8.0));
            let height = |context: &egui::Context| {
                context.memory(|it| it.area_rect(id).map(|rect| rect.height()))
            };
            let before = height(context);
            place.order(egui::Order::Foreground).fade_in(false).accessible_name("Messages").show(
                context,
                |ui| {
                    ui.set_width((area.width() - 16.0).clamp(200.0, 460.0));
                    self.0.retain(|toast| !toast.show(ui, &mut taken));
                },
            );
            // The stack is placed by its height in the last frame, so a new height needs another frame.
            if height(context) != before {
                context.request_repaint();
            }
        }
        taken
    }
}

impl Toast {
    /// Returns whether the message should be removed.
    fn show(&self, ui: &mut egui::Ui, taken: &mut Option<Action>) -> bool {
        let color =
            if self.is_error { ui.visuals().error_fg_color } else { ui.visuals().text_color() };
        let sides = egui::Sides::new().shrink_left().wrap();
        egui::Frame::popup(ui.style())
            .inner_margin(8)
            .show(ui, |ui| {
                let buttons = |ui: &mut egui::Ui| {
                    let dismissed = ui
                        .add(egui::Button::new("🗙").small().min_size(target(ui, 0.0, 0.0)))
                        .accessible_name("Dismiss")
                        .clicked();
                    let offer =
                        self.offer.as_ref().filter(|(button, _)| ui.button(*button).clicked());
                    *taken = offer.map(|(_, action)| action.clone()).or(taken.take());
                    dismissed || offer.is_some()
                };
                sides.show(ui, |ui| ui.colored_label(color, &self.text), buttons).1
            })
            .inner
    }
}
