//! How the window starts.

use std::path::PathBuf;

use crate::{
    controller::Opening,
    engine::Choice,
    platform::{Platform, random_seed},
    render::Look,
    storage::{Settings, SettingsFile, StoreError},
    world::{Choices, Size},
};

pub struct Launch {
    pub choices: Choices,
    /// Unless they have one.
    pub seed: u32,
    /// A file to start with, and what it holds.
    pub file: Option<(PathBuf, Opening)>,
    pub look: Option<Look>,
    pub engine: Choice,
    pub record_to: Option<PathBuf>,
    /// With these, changes to them are kept too.
    pub settings: Option<Settings>,
    /// What was wrong with their file.
    pub complaint: Option<String>,
    pub is_touch: bool,
    /// Nothing moves until the user says so.
    pub is_still: bool,
    pub data_folder: Option<PathBuf>,
    pub platform: Platform,
}

impl Launch {
    /// Reads the settings. Nothing that is wrong with them stops a start.
    pub fn new(choices: Choices, platform: Platform, data_folder: Option<PathBuf>) -> Self {
        let read = |file: SettingsFile| {
            let aside = file.set_aside_if_damaged()?;
            let complaint = aside
                .map(|path| format!("The settings were damaged, and are now {}", path.display()));
            Ok::<_, StoreError>((Some(file.read()?), complaint))
        };
        let file =
            data_folder.as_ref().map(|folder| SettingsFile::new(platform.disk.clone(), folder));
        let (settings, complaint) = file
            .map_or(Ok((None, None)), read)
            .unwrap_or_else(|error| (None, Some(error.to_string())));
        Self {
            choices,
            seed: random_seed(),
            file: None,
            look: None,
            engine: Choice::Cpu,
            record_to: None,
            settings,
            complaint,
            is_touch: false,
            is_still: false,
            data_folder,
            platform,
        }
    }
}

/// Of a screen or a window, in logical pixels. Controls for fingers also need height.
pub fn is_small(room: egui::Vec2, is_touch: bool) -> bool {
    room.x <= 768.0 || is_touch && room.y <= 500.0
}

pub fn default_size(small_screen: bool) -> Size {
    if small_screen { Size::clamped(100, 150) } else { Size::default() }
}
