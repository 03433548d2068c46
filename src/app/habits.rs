//! The settings that outlast a visit. The strobe guard is not among them: each visit starts with it on.

use super::{
    appearance::Appearance,
    tools::{Tool, Tools},
};
use crate::{
    conductor::{Link, Report, Request, Shelving, speeds},
    record::Speed,
    render::{Figure, Look},
    store::Settings,
    world::{Color, Preset},
};

const TOOLS: [(&str, Tool); 7] = [
    ("pen", Tool::Pen),
    ("toggle", Tool::Toggle),
    ("line", Tool::Figure(Figure::Line)),
    ("rectangle", Tool::Figure(Figure::Rectangle)),
    ("oval", Tool::Figure(Figure::Oval)),
    ("select", Tool::Select),
    ("pan", Tool::Pan),
];

/// The settings as they were last seen.
#[derive(Default)]
pub struct Habits(Option<Settings>);

fn name_of(speed: Speed) -> String {
    if let Speed::PerSecond(speed) = speed { speed.to_string() } else { "max".into() }
}

/// A value that means nothing here is passed over.
pub fn take_up(
    settings: &Settings,
    preset: &Preset,
    appearance: &mut Appearance,
    tools: &mut Tools,
    link: &mut Link,
) {
    let is = |name: &str, value: &str| settings.get(name).is_some_and(|it| it == value);
    if let Some(look) = Look::ALL.into_iter().find(|look| is("look", look.name())) {
        appearance.prefer(look);
    }
    if let Some(speed) = speeds().into_iter().find(|&speed| is("speed", &name_of(speed))) {
        link.send(Request::Speed(speed));
    }
    tools.color =
        Color::LIVING.into_iter().find(|it| is("color", it.name())).unwrap_or(tools.color);
    // That preset has its own.
    if !preset.is_classic() {
        appearance.grid = is("grid", "true");
        TOOLS
            .into_iter()
            .filter(|(name, _)| is("tool", name))
            .for_each(|(_, tool)| tools.choose(tool));
    }
}

impl Habits {
    /// Has what has changed since the last call written.
    pub fn keep(
        &mut self,
        report: &Report,
        appearance: &Appearance,
        tools: &Tools,
        link: &mut Link,
    ) {
        if report.handled != link.sent() {
            return;
        }
        let tool = TOOLS.into_iter().find(|(_, tool)| tool == tools.tool());
        let now = [
            ("look", appearance.own_look().name().into()),
            ("grid", appearance.grid.to_string()),
            ("speed", name_of(report.speed)),
            ("color", tools.color.name().into()),
        ];
        let now = now.into_iter().chain(tool.map(|(name, _)| ("tool", name.into())));
        let mut changes: Settings = now.map(|(name, value)| (name.into(), value)).collect();
        let seen = self.0.get_or_insert_with(|| changes.clone());
        changes.retain(|name, value| seen.get(name) != Some(value));
        if !changes.is_empty() {
            seen.extend(changes.clone());
            link.send(Request::Shelve(Shelving::Remember(changes)));
        }
    }
}
