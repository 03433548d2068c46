//! How the window starts.

use std::path::PathBuf;

use crate::{
    conductor::Opening,
    platform::Platform,
    render::Look,
    world::{Preset, Size, Soup, World},
};

/// A screen or window this many logical pixels wide, or fewer, is small.
pub const SMALL_WIDTH: f32 = 768.0;

pub struct Launch {
    /// Makes the first world, given the size that suits the screen.
    pub generate: Box<dyn FnOnce(Size) -> World + Send>,
    /// A file that was named on the command line, and what it holds.
    pub file: Option<(PathBuf, Opening)>,
    pub look: Option<Look>,
    pub preset: &'static Preset,
    /// What "Random fill" starts out with. Its symmetry is the tools' too.
    pub soup: Soup,
    pub record_to: Option<PathBuf>,
    pub data_folder: Option<PathBuf>,
    pub platform: Platform,
}

pub fn default_size(small_screen: bool) -> Size {
    if small_screen { Size::clamped(100, 150) } else { Size::default() }
}
