//! The window.
//!
//! Two threads share it. The [`driver`] owns the world and may block on the device. The other runs
//! winit and egui and never waits for it: it sends requests, and draws from the driver's last report.

mod actions;
mod dialogs;
mod driver;
mod job;
mod notices;
mod panels;
mod perform;
mod population;
mod state;
mod surface;
#[cfg(test)]
mod tests;
mod tools;
mod viewport;
mod window;

use std::{
    hash::{BuildHasher, RandomState},
    path::PathBuf,
};

pub use driver::Opening;
pub use window::run;

use crate::{
    engine::EngineError,
    session::SessionError,
    world::{Preset, Size, Soup, World},
};

/// A screen or window this many logical pixels wide, or fewer, is small.
const SMALL_WIDTH: f32 = 768.0;

/// How the window starts.
pub struct Launch {
    /// Makes the first world, given the size that suits the screen.
    pub generate: Box<dyn Fn(Size) -> World>,
    /// A file that was named on the command line.
    pub opening: Option<Opening>,
    pub preset: &'static Preset,
    /// What "Random fill" starts out with.
    pub soup: Soup,
    pub record_to: Option<PathBuf>,
    pub data_folder: Option<PathBuf>,
}

const INSTEAD: &str = "`sporelife run --generations 1000 --out board.png` and `sporelife export \
     --out demo.gif` need no window";

#[derive(Debug, thiserror::Error)]
pub enum AppError {
    #[error("cannot open a window: {0}\nStart it on a desktop, or under `xvfb-run`; {INSTEAD}")]
    NoDisplay(String),
    #[error("{}\nWithout one, {INSTEAD}", EngineError::NoAdapter)]
    NoAdapter,
    #[error(transparent)]
    Engine(EngineError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error("{0}")]
    Stopped(String),
    /// The window closed by itself.
    #[error("{0}")]
    Lost(String),
}

impl From<EngineError> for AppError {
    fn from(error: EngineError) -> Self {
        if error == EngineError::NoAdapter { Self::NoAdapter } else { Self::Engine(error) }
    }
}

pub fn random_seed() -> u32 {
    RandomState::new().hash_one(()) as u32
}

fn default_size(small_screen: bool) -> Size {
    if small_screen { Size::clamped(100, 150) } else { Size::default() }
}
