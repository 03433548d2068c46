//! How the window starts.

use std::path::PathBuf;

use super::{presentation::Presentation, show::FirstWorld};
use crate::{
    controller::LoadedFile,
    engine::EngineChoice,
    platform::{Platform, random_seed},
    storage::{Settings, SettingsFile, StorageError},
    world::{Palette, Size, WorldOptions},
};

/// Opens the system's dialog with a title, for writing a file with one of the extensions or, with none, for
/// opening.
pub type FilePicker = fn(&str, &[&str]) -> futures_lite::future::Boxed<Option<PathBuf>>;

pub struct Launch {
    pub choices: WorldOptions,
    /// The seed to use if the options have none.
    pub seed: u32,
    pub file: Option<LoadedFile>,
    pub presentation: Presentation,
    /// A show begins with this in place of the world of `file` or `choices`.
    pub first_of_show: Option<FirstWorld>,
    pub palette: Option<Palette>,
    pub engine: EngineChoice,
    pub record_to: Option<PathBuf>,
    /// The stored settings. If this is `None`, changes to the settings are not stored either.
    pub settings: Option<Settings>,
    /// What was wrong with the settings file.
    pub settings_error: Option<String>,
    pub is_touch: bool,
    /// The world is a part of another page, and takes no input.
    pub is_embedded: bool,
    /// Nothing moves until the user says so.
    pub starts_paused: bool,
    pub data_folder: Option<PathBuf>,
    pub file_picker: Option<FilePicker>,
    pub platform: Platform,
}

impl Launch {
    /// Reads the settings. A damaged settings file does not stop the start.
    pub fn new(choices: WorldOptions, platform: Platform, data_folder: Option<PathBuf>) -> Self {
        let read = |file: SettingsFile| {
            let aside = file.set_aside_if_damaged()?;
            let settings_error = aside
                .map(|path| format!("The settings were damaged, and are now {}", path.display()));
            Ok::<_, StorageError>((Some(file.read()?), settings_error))
        };
        let file =
            data_folder.as_ref().map(|folder| SettingsFile::new(platform.disk.clone(), folder));
        let (settings, settings_error) = file
            .map_or(Ok((None, None)), read)
            .unwrap_or_else(|error| (None, Some(error.to_string())));
        Self {
            choices,
            seed: random_seed(),
            file: None,
            presentation: Presentation::default(),
            first_of_show: None,
            palette: None,
            engine: EngineChoice::Cpu,
            record_to: None,
            settings,
            settings_error,
            is_touch: false,
            is_embedded: false,
            starts_paused: false,
            data_folder,
            file_picker: None,
            platform,
        }
    }
}

/// Whether a screen or window of this size, in logical pixels, is small. Touch controls also need more height.
pub fn is_small(room: egui::Vec2, is_touch: bool) -> bool {
    room.x <= 768.0 || is_touch && room.y <= 500.0
}

pub fn default_size(small_screen: bool) -> Size {
    if small_screen { Size::clamped(100, 150) } else { Size::default() }
}
