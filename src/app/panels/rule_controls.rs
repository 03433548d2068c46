//! The controls that both families of rules use.

use std::ops::RangeInclusive;

use egui::Ui;

use crate::{
    app::{inputs::slider, widgets::row},
    world::Counts,
};

/// Says in plain words what the control above does.
pub fn meaning(ui: &mut Ui, text: &str) {
    ui.add_space(-5.0);
    ui.label(egui::RichText::new(text).size(11.0).color(egui::Color32::from_gray(0x98)));
}

/// Labels the two columns of the ranges below.
pub fn range_heading(ui: &mut Ui) {
    ui.add_space(-10.0);
    row(ui, "", |ui| {
        let width = (ui.spacing().slider_width - ui.spacing().item_spacing.x) / 2.0;
        let half = egui::vec2(width, ui.spacing().interact_size.y);
        for end in ["min", "max"] {
            ui.add_sized(half, egui::Label::new(egui::RichText::new(end).weak()));
        }
    });
    ui.add_space(-8.0);
}

/// Sliders for a minimum and a maximum. Returns the new maximum if it was raised.
pub fn range(
    ui: &mut Ui,
    label: &str,
    counts: &mut Counts,
    allowed: RangeInclusive<u8>,
) -> Option<u8> {
    let old = counts.bounds();
    let (mut low, mut high) = old.clone().map_or((0, 0), |bounds| bounds.into_inner());
    row(ui, label, |ui| {
        ui.spacing_mut().slider_width =
            (ui.spacing().slider_width - ui.spacing().item_spacing.x) / 2.0;
        let mut slider = |value: &mut u8, end: &str| {
            let name = format!("{label} {end}");
            slider(ui, value, allowed.clone(), false)
                .accessible_name(&name)
                .on_hover_text(name)
                .changed()
        };
        // Each end pushes the other ahead of it.
        let low_moved = slider(&mut low, "minimum");
        high = high.max(low);
        let changed = slider(&mut high, "maximum") || low_moved;
        low = low.min(high);
        if changed {
            *counts = (low..=high).collect();
        }
        ui.add(
            egui::Label::new(match *counts {
                set if set.is_empty() => "none".into(),
                set if set == (low..=high).collect() => format!("{low}–{high}"),
                set => set.iter().map(|count| count.to_string()).collect::<Vec<_>>().join(","),
            })
            .truncate(),
        );
        changed.then_some(high).filter(|high| old.is_none_or(|old| high > old.end()))
    })
}
