//! The window, on a desktop or in a page.
//!
//! It runs egui and never waits for the world, which the [conductor](crate::controller) owns.
//! Each frame it takes the conductor's report, shows it through panels and dialogs that return
//! actions, and turns the actions into requests.

mod action;
mod appearance;
mod autosave_list;
mod camera_animation;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod dialogs;
mod discover;
mod error;
mod explorer;
mod frame;
mod input_queue;
mod inputs;
mod job;
mod keys;
mod launch;
mod notices;
mod panels;
mod paste;
mod perform;
mod plot_file;
mod preferences;
mod progress;
mod quitting;
mod runner;
mod screenshot;
mod share;
mod state;
mod style;
mod surface;
#[cfg(test)]
mod tests;
mod toasts;
mod tools;
mod view;
mod viewport;
mod widgets;

#[cfg(not(target_family = "wasm"))]
pub use desktop::run;
pub use error::AppError;
pub use launch::Launch;
#[cfg(target_family = "wasm")]
pub use {
    action::Action,
    launch::is_small,
    runner::AppRunner,
    surface::{Surface, WindowHandle},
    toasts::WORLD,
};
