//! The window, on a desktop or in a page.
//!
//! It runs egui and never waits for the world, which the [controller](crate::controller) owns. Each frame,
//! `frame` shows the controller's latest report through panels and dialogs. Those and the keys return
//! actions, `permissions` decides which are allowed, and `perform` turns them into requests and jobs.

mod action;
mod appearance;
mod autosave_list;
mod camera_animation;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod dialogs;
mod error;
mod explorer;
mod export_settings;
mod frame;
mod input_queue;
mod inputs;
mod jobs;
mod keys;
mod launch;
mod notices;
mod panels;
mod perform;
mod permissions;
mod preferences;
mod presentation;
mod progress;
mod quitting;
mod runner;
mod show;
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

pub use error::AppError;
pub use launch::Launch;
pub use presentation::Presentation;
#[cfg(target_family = "wasm")]
pub use {
    action::Action,
    launch::is_small,
    runner::AppRunner,
    surface::{Surface, WindowHandle},
    toasts::WORLD,
};
#[cfg(not(target_family = "wasm"))]
pub use {desktop::run, presentation::SECONDS_EACH, show::Worlds};
