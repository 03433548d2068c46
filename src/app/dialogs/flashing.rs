//! Warns of flashing before a rule with birth on 0 plays.

use crate::{
    app::{action::Action, widgets},
    controller::Request,
};

pub fn show(context: &egui::Context) -> Option<Action> {
    let modal = widgets::modal("Flash warning").show(context, |ui| {
        ui.set_width(280.0);
        ui.heading("This rule flashes");
        ui.label(
            "With birth on 0 the whole board changes color every generation. That can be \
             harmful to people who are sensitive to flashing light. The strobe guard in the View menu \
             eases it, unless it is turned off.",
        );
        let answers = [(false, "Stay paused"), (true, "Play anyway")];
        ui.horizontal(|ui| answers.map(|(play, label)| ui.button(label).clicked().then_some(play)))
            .inner
    });
    let answer = modal.inner.into_iter().flatten().next().or(modal.should_close().then_some(false));
    answer.map(|play| Action::Request(Request::AcceptFlashing(play)))
}
