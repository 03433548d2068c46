//! The window, on a desktop or in a page.
//!
//! It runs egui and never waits for the world, which the [conductor](crate::conductor) owns.
//! Each frame it takes the conductor's report, shows it through panels and dialogs that return
//! actions, and turns the actions into requests.

mod action;
mod appearance;
mod dialogs;
mod discover;
mod earlier;
mod error;
mod explorer;
mod frame;
mod habits;
mod input_queue;
mod job;
mod keys;
mod launch;
mod lens;
mod listen;
mod panels;
mod paste;
mod perform;
#[cfg(not(target_family = "wasm"))]
mod placement;
mod plot_file;
mod quitting;
mod screenshot;
mod share;
mod shell;
mod state;
mod style;
mod surface;
#[cfg(test)]
mod tests;
mod toasts;
mod tools;
mod under_way;
mod values;
mod view;
mod viewport;
mod widgets;
#[cfg(not(target_family = "wasm"))]
mod window;

pub use error::AppError;
pub use launch::Launch;
#[cfg(not(target_family = "wasm"))]
pub use window::run;
#[cfg(target_family = "wasm")]
pub use {
    action::Action,
    launch::is_small,
    shell::Shell,
    surface::{Pane, Surface},
    toasts::WORLD,
};
