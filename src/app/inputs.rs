//! Sliders and number fields that a finger can scroll past, and whose typing Esc undoes.

use std::ops::RangeInclusive;

use egui::{DragValue, Pos2, Response, Slider, Ui, emath::Numeric};

/// A finger that has gone this many points is swiping, and no longer tapping.
pub const TAP_SLOP: f32 = 10.0;

/// What the pointer that is down is doing.
#[derive(Clone, Copy, Default, PartialEq)]
enum Swipe {
    /// The pointer is a mouse, a tap or a sideways swipe, so it sets the control under it.
    #[default]
    Setting,
    /// A finger has landed here, and may still become a tap or a swipe.
    Undecided(Pos2),
    Scrolling,
}

fn swipe(context: &egui::Context) -> Swipe {
    context.data(|data| data.get_temp(egui::Id::NULL)).unwrap_or_default()
}

/// Call this at the start of each frame.
pub fn follow_swipe(context: &egui::Context) {
    let old = swipe(context);
    let new = context.input(|input| {
        let (pointer, at) = (&input.pointer, input.pointer.interact_pos().unwrap_or_default());
        match old {
            _ if pointer.any_pressed() && input.any_touches() => Swipe::Undecided(at),
            _ if pointer.any_pressed() || !(pointer.any_down() || pointer.any_released()) => {
                Swipe::Setting
            }
            Swipe::Undecided(start) if start.distance(at) > TAP_SLOP => {
                let way = (at - start).abs();
                if way.y > way.x { Swipe::Scrolling } else { Swipe::Setting }
            }
            Swipe::Undecided(_) if pointer.any_released() => Swipe::Setting,
            _ => old,
        }
    });
    context.data_mut(|data| data.insert_temp(egui::Id::NULL, new));
}

/// A control that senses drags hides them from the panel around it, so this scrolls the panel for it.
fn scroll_with(ui: &Ui, response: Response) -> Response {
    if swipe(ui.ctx()) == Swipe::Scrolling && (response.dragged() || response.drag_stopped()) {
        let delta = egui::vec2(0.0, ui.input(|input| input.pointer.delta().y));
        ui.scroll_with_delta_animation(delta, egui::style::ScrollAnimation::none());
    }
    response
}

/// A slider for whole numbers. With `is_filled` its rail is colored up to the handle.
pub fn slider<T: Numeric>(
    ui: &mut Ui,
    value: &mut T,
    range: RangeInclusive<T>,
    is_filled: bool,
) -> Response {
    // A very small window leaves a slider less than no room, which egui does not accept.
    ui.spacing_mut().slider_width = ui.spacing().slider_width.max(0.0);
    let may_change = swipe(ui.ctx()) == Swipe::Setting;
    let access = |new: Option<f64>| {
        *value = new.filter(|_| may_change).map_or(*value, T::from_f64);
        value.to_f64()
    };
    let slider = Slider::from_get_set(range.start().to_f64()..=range.end().to_f64(), access);
    let response =
        ui.add(slider.integer().show_value(false).smart_aim(false).trailing_fill(is_filled));
    scroll_with(ui, response)
}

/// A number field. Typed text takes effect with Enter, or when the field loses the focus other than by Esc.
pub fn number<T: Numeric>(
    ui: &mut Ui,
    value: &mut T,
    shape: impl for<'a> FnOnce(DragValue<'a>) -> DragValue<'a>,
) -> Response {
    let mut new = *value;
    let response = ui.add(shape(DragValue::new(&mut new).update_while_editing(false)));
    if !response.dragged() || swipe(ui.ctx()) == Swipe::Setting {
        *value = new;
    }
    scroll_with(ui, response)
}
