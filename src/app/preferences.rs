//! The settings that outlast a session. The strobe guard is not among them, so every session starts with it on.

use std::path::{Path, PathBuf};

use super::{
    appearance::Appearance,
    panels::Panels,
    tools::{Tool, Tools},
};
use crate::{
    compositor::Figure,
    controller::speeds,
    platform::IS_BROWSER,
    record::Speed,
    render::Look,
    storage::{Recent, Settings},
    world::{Color, Palette},
};

const TOOLS: [(&str, Tool); 11] = [
    ("brush", Tool::Brush),
    ("spray", Tool::Spray),
    ("bucket", Tool::Bucket),
    ("gun", Tool::Gun),
    ("pen", Tool::Pen),
    ("toggle", Tool::Toggle),
    ("line", Tool::Figure(Figure::Line)),
    ("rectangle", Tool::Figure(Figure::Rectangle)),
    ("oval", Tool::Figure(Figure::Oval)),
    ("select", Tool::Select),
    ("pan", Tool::Pan),
];

/// A stored value that this version does not understand is ignored.
#[derive(Default)]
pub struct Preferences {
    /// The settings as they were at the start.
    stored: Settings,
    /// The settings as they were last seen. Only changes from these are stored, so a value that a command-line
    /// option or a preset chose at the start does not become a preference.
    seen: Option<Settings>,
    pub recent: Recent,
    /// The recent files that have not been stored yet, oldest first.
    pub new_files: Vec<PathBuf>,
}

impl Preferences {
    pub fn new(stored: Settings) -> Self {
        Self { recent: Recent::of(&stored), stored, ..Self::default() }
    }

    fn is(&self, name: &str, value: &str) -> bool {
        self.stored.get(name).is_some_and(|it| it == value)
    }

    pub fn look(&self) -> Option<Look> {
        Look::ALL.into_iter().find(|look| self.is("look", look.name()))
    }

    pub fn palette(&self, name: &str) -> Option<Palette> {
        self.stored.get(name)?.parse().ok()
    }

    pub fn speed(&self) -> Option<Speed> {
        speeds().into_iter().find(|&speed| self.is("speed", &speed.to_string()))
    }

    pub fn color(&self) -> Option<Color> {
        Color::LIVING.into_iter().find(|color| self.is("color", color.name()))
    }

    pub fn tool(&self) -> Option<Tool> {
        TOOLS.into_iter().find(|(name, _)| self.is("tool", name)).map(|(_, tool)| tool)
    }

    pub fn grid(&self) -> bool {
        self.is("grid", "true")
    }

    /// A newcomer has no need of the board's section.
    pub fn folded(&self) -> impl Iterator<Item = String> {
        self.stored
            .get("folded")
            .map_or("Board", String::as_str)
            .split_whitespace()
            .map(String::from)
    }

    /// Adds a recent file, except in a page, which cannot read a file again by its name.
    pub fn note_file(&mut self, path: &Path) {
        if let Some(path) =
            std::path::absolute(path).ok().filter(|path| !IS_BROWSER && path.to_str().is_some())
        {
            self.recent.add(path.clone());
            self.new_files.push(path);
        }
    }

    /// Keeps the values that apply at the next call of [`changes`](Self::changes) from being stored.
    pub fn ignore_next_changes(&mut self) {
        self.seen = None;
    }

    /// Returns the settings that have changed since the last call.
    pub fn changes(
        &mut self,
        speed: Speed,
        appearance: &Appearance,
        tools: &Tools,
        panels: &Panels,
        edited_palette: Option<Palette>,
    ) -> Settings {
        let tool = TOOLS.into_iter().find(|(_, tool)| tool == tools.tool());
        let text = |palette: Option<Palette>| palette.map(|it| it.to_string()).unwrap_or_default();
        let now = [
            ("palette", text(appearance.preferred_palette)),
            ("edited palette", text(edited_palette)),
            ("look", appearance.own_look().name().into()),
            ("grid", appearance.grid.to_string()),
            ("speed", speed.to_string()),
            ("color", tools.color.name().into()),
            ("folded", Vec::from_iter(panels.folded.iter().map(String::as_str)).join(" ")),
        ];
        let now = now.into_iter().chain(tool.map(|(name, _)| ("tool", name.into())));
        let mut changes: Settings = now.map(|(name, value)| (name.into(), value)).collect();
        let seen = self.seen.get_or_insert_with(|| changes.clone());
        changes.retain(|name, value| seen.get(name) != Some(value));
        seen.extend(changes.clone());
        changes
    }
}
