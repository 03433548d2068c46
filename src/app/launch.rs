//! How the window starts.

use std::path::PathBuf;

use crate::{
    conductor::Opening,
    platform::{Platform, random_seed},
    render::Look,
    store::Settings,
    world::{Choices, Size},
};

/// A screen or window this many logical pixels wide, or fewer, is small.
pub const SMALL_WIDTH: f32 = 768.0;
/// So is one that is this low, and is worked by touch.
pub const SMALL_HEIGHT: f32 = 500.0;

pub struct Launch {
    pub choices: Choices,
    /// Unless they have one.
    pub seed: u32,
    /// A file to start with, and what it holds.
    pub file: Option<(PathBuf, Opening)>,
    pub look: Option<Look>,
    pub record_to: Option<PathBuf>,
    /// With these, changes to them are kept too.
    pub settings: Option<Settings>,
    pub is_touch: bool,
    /// Nothing moves until the user says so.
    pub is_still: bool,
    pub data_folder: Option<PathBuf>,
    pub platform: Platform,
}

impl Launch {
    pub fn new(choices: Choices, platform: Platform, data_folder: Option<PathBuf>) -> Self {
        Self {
            choices,
            seed: random_seed(),
            file: None,
            look: None,
            record_to: None,
            settings: None,
            is_touch: false,
            is_still: false,
            data_folder,
            platform,
        }
    }
}

pub fn default_size(small_screen: bool) -> Size {
    if small_screen { Size::clamped(100, 150) } else { Size::default() }
}
