//! A window that floats over the board, and fits the screen.

use egui::{Context, Id, Ui, Window};

use crate::app::{style, widgets::target};

/// A window's top is just under the menu bar.
const TOP: f32 = 48.0;

pub struct Floating<'a> {
    context: &'a Context,
    title: &'a str,
    window: Window<'a>,
}

impl<'a> Floating<'a> {
    pub fn new(context: &'a Context, title: &'a str, width: f32) -> Self {
        let screen = context.content_rect();
        let width = width.min(screen.width() - 32.0).max(200.0);
        let window = Window::new(title)
            .id(Id::unique(title))
            .collapsible(false)
            .default_pos(egui::pos2(screen.center().x - width / 2.0 - 8.0, TOP))
            .default_width(width)
            .max_width(width);
        Self { context, title, window }
    }

    pub fn shaped(self, shape: impl FnOnce(Window<'a>) -> Window<'a>) -> Self {
        Self { window: shape(self.window), ..self }
    }

    /// Makes the window as near to this height as the screen allows. On a touch screen it cannot be resized by
    /// hand, so there it follows the screen's rotation.
    pub fn tall(self, height: f32) -> Self {
        let room = self.context.content_rect().height().max(200.0) - TOP;
        match style::is_touch(&self.context.global_style()) {
            true => {
                let height = height.min(room - 8.0);
                self.shaped(|it| it.min_height(height).max_height(height))
            }
            false => self.shaped(|it| it.default_height(height.min(room - 92.0))),
        }
    }

    pub fn show<T>(self, open: &'a mut bool, content: impl FnOnce(&mut Ui) -> T) -> Option<T> {
        if !style::is_touch(&self.context.global_style()) {
            let shown = self.window.open(open).show(self.context, content)?;
            // egui lets the title bar take the focus, and gives it no name.
            self.context.accesskit_node_builder(
                Id::unique(self.title).with("__title_click"),
                |node| {
                    node.set_role(egui::Role::TitleBar);
                    node.set_label("Move the window");
                },
            );
            return shown.inner;
        }
        // The cross in egui's own title bar is too small for a finger.
        let window = open.then(|| self.window.title_bar(false))?;
        let titled = |ui: &mut Ui| {
            *open = !title_row(ui, self.title).clicked();
            content(ui)
        };
        window.show(self.context, titled)?.inner
    }
}

/// Returns the response of the close button.
fn title_row(ui: &mut Ui, title: &str) -> egui::Response {
    let close = egui::Button::new("🗙").min_size(target(ui, 0.0, 0.0));
    let (_, close) = egui::Sides::new().show(ui, |ui| ui.heading(title), |ui| ui.add(close));
    ui.separator();
    close.accessible_name("Close window")
}
