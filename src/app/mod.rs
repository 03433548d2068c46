//! The window.
//!
//! It runs winit and egui and never waits for the world, which the [conductor](crate::conductor) owns.
//! Each frame it takes the conductor's report, shows it through panels and dialogs that return
//! actions, and turns the actions into requests.

mod action;
mod appearance;
mod dialogs;
mod discover;
mod error;
mod explorer;
mod frame;
mod job;
mod keys;
mod launch;
mod lens;
mod listen;
mod panels;
mod perform;
mod plot_file;
mod screenshot;
mod state;
mod style;
mod surface;
#[cfg(test)]
mod tests;
mod toasts;
mod tools;
mod under_way;
mod view;
mod viewport;
mod widgets;
mod window;

pub use error::AppError;
pub use launch::Launch;
pub use window::run;
