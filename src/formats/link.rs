//! A world in the fragment of an address, or on a command line. docs/sharing.md has the format.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use percent_encoding::percent_decode_str;

use super::{FormatError, Script, excerpt, rle, rule_syntax, spore, text};
use crate::world::{Origin, Palette, Preset, PresetChoice, Rule, Size, Soup, World, WorldOptions};

const VERSION: u64 = 2;
/// A link with none of these, and with a nine-color rule, is written as version 1, so that older pages open it too.
const NEW_IN_VERSION_2: [&str; 3] = ["color", "palette", "edits"];
/// Chat programs and mail cut longer links, and Windows longer commands.
const LONGEST_LINK: usize = 32_000;
const LONGEST_COMMAND: usize = 8000;
/// Browsers take no longer address.
const LONGEST_READ: usize = 2 << 20;

const OPTIONS: [&str; 9] =
    ["preset", "rule", "size", "soup", "colors", "color", "symmetry", "seed", "edges"];

/// These say how the window shows the link's world. They are new in version 2, and the window reads their values.
pub const VIEW_OPTIONS: [&str; 7] = ["controls", "look", "speed", "camera", "play", "show", "each"];

/// A link holds the options of a soup, perhaps with the edits since, or a world with options that override its own.
pub struct Link {
    pub choices: WorldOptions,
    pub world: Option<World>,
    pub script: Option<Script>,
}

/// Returns what follows the `#`, if that names one of our options. Any address, or none, may come before it.
pub fn fragment(text: &str) -> Option<&str> {
    let (address, fragment) = text::trimmed(text).split_once('#')?;
    let is_ours =
        |name| matches!(name, "v" | "palette") || is_of_world(name) || VIEW_OPTIONS.contains(&name);
    let mut pairs = fragment.split(char::is_whitespace).next()?.split('&');
    let is_link =
        pairs.any(|pair| pair.split_once('=').map_or(pair == "show", |(name, _)| is_ours(name)));
    let is_remark = || address.contains(['\n', '\r']) || rle::header_line(text).is_some();
    (is_link && !is_remark()).then_some(fragment)
}

fn pairs(fragment: &str) -> impl Iterator<Item = (&str, &str)> + Clone {
    let pairs = fragment.split('&').filter(|pair| !pair.is_empty());
    pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")))
}

fn is_of_world(name: &str) -> bool {
    matches!(name, "world" | "edits") || OPTIONS.contains(&name)
}

/// Whether some text is a link that says which world to open, and not only how to show it.
#[cfg(target_family = "wasm")]
pub fn names_world(text: &str) -> bool {
    fragment(text).is_some_and(|fragment| pairs(fragment).any(|(name, _)| is_of_world(name)))
}

/// Returns the value of an option in some text, if that is a link. Its world is not read.
pub fn option_in(text: &str, option: &str) -> Option<String> {
    let fragment = fragment(text)?.replace(char::is_whitespace, "");
    let (_, value) = pairs(&fragment).find(|&(name, _)| name == option)?;
    Some(percent_decode_str(value).decode_utf8_lossy().into())
}

pub fn palette_in(text: &str) -> Option<Palette> {
    option_in(text, "palette")?.parse().ok()
}

/// Adds [view options](VIEW_OPTIONS) to a link that this module has written.
pub fn with_view_options(link: &str, view_options: &[(&str, String)]) -> String {
    let (address, fragment) = link.split_once('#').unwrap_or((link, ""));
    let own =
        pairs(fragment).filter(|&(name, _)| name != "v").map(|(name, value)| (name, value.into()));
    format!("{address}{}", written(&own.chain(view_options.iter().cloned()).collect::<Vec<_>>()))
}

pub fn read(fragment: &str) -> Result<Link, FormatError> {
    let damaged = FormatError::Damaged;
    if fragment.len() > LONGEST_READ {
        return Err(damaged(format!("it is longer than {} MiB", LONGEST_READ >> 20)));
    }
    // Mail breaks a long link over several lines.
    let fragment = fragment.replace(char::is_whitespace, "");
    let pairs = pairs(&fragment);
    if let Some((_, version)) = pairs.clone().find(|&(name, _)| name == "v") {
        let found = version.parse().map_err(|_| damaged("its `v` is no version".into()))?;
        if found > VERSION {
            return Err(FormatError::Newer { kind: "link", found, known: VERSION });
        }
    }
    let mut link = Link { choices: WorldOptions::default(), world: None, script: None };
    let (mut has_view, mut edits) = (false, None);
    for (name, value) in pairs {
        let value = percent_decode_str(value).decode_utf8_lossy();
        let bytes = |what| {
            let bytes = URL_SAFE_NO_PAD.decode(value.trim_end_matches('='));
            bytes.map_err(|_| damaged(format!("{what} cut short or changed")))
        };
        match name {
            "v" | ENGINE => {}
            "palette" => has_view = value.parse::<Palette>().map(|_| true)?,
            _ if VIEW_OPTIONS.contains(&name) => has_view = true,
            "world" => link.world = Some(spore::read(&bytes("its world is")?)?),
            "edits" => edits = Some(bytes("its edits are")?),
            _ => choose(&mut link.choices, name, &value).map_err(damaged)?,
        }
    }
    if let Some(edits) = edits {
        // The edges are the last of a start's options, so with them nothing that matters has been cut off.
        if link.world.is_some() || link.choices.edges.is_none() {
            return Err(damaged("its edits have no whole soup to start from".into()));
        }
        link.choices.check()?;
        link.script = Some(Script::unpack(link.choices.origin(Size::default(), 0), &edits)?);
    }
    match link {
        Link { world: None, choices, .. } if choices == WorldOptions::default() && !has_view => {
            Err(damaged("it names no world".into()))
        }
        Link { world: Some(_), choices, .. }
            if choices.describes_soup() || choices.preset.is_some() =>
        {
            Err(damaged("it has both a world and a soup".into()))
        }
        _ => Ok(link),
    }
}

/// Sets an option by its name on the command line.
pub fn choose(choices: &mut WorldOptions, name: &str, value: &str) -> Result<(), String> {
    let mut set = || -> Result<(), Box<dyn std::error::Error>> {
        match name {
            "preset" => {
                let names: Vec<_> = Preset::ALL.iter().map(|preset| preset.name).collect();
                let preset =
                    Preset::named(value).ok_or(format!("the presets are {}", names.join(", ")))?;
                choices.preset = Some(PresetChoice::Preset(preset));
            }
            "rule" => choices.rule = Some(rule_syntax::rule(value)?),
            "size" => choices.size = Some(value.parse()?),
            "edges" => choices.edges = Some(value.parse()?),
            "color" => choices.color = Some(value.parse()?),
            "symmetry" => choices.symmetry = Some(value.parse()?),
            "soup" => {
                let percent = value.parse().map_err(|_| "a soup is 0 to 100 percent alive")?;
                choices.soup = Some(Soup::new(percent, 1, 0)?.percent);
            }
            "colors" => {
                let colors = value.parse().map_err(|_| "a soup has 1 to 9 colors")?;
                choices.colors = Some(Soup::new(0, colors, 0)?.colors);
            }
            "seed" => {
                let range = |_| format!("a seed is from 0 to {}", u32::MAX);
                choices.seed = Some(value.parse().map_err(range)?);
            }
            _ => return Err(format!("the world options are {}", OPTIONS.join(", ")).into()),
        }
        Ok(())
    };
    let problem = |error: Box<dyn std::error::Error>| {
        let reason: String = error.to_string().chars().take(300).collect();
        format!("`{}`: {reason}", excerpt(&format!("{name}={value}")))
    };
    set().map_err(problem)
}

/// In a page's address this option chooses the engine, which is no part of any world.
const ENGINE: &str = "engine";

/// An address without any choice of engine in its query or its fragment, and the last such choice.
pub fn split_off_engine(address: &str) -> (String, Option<&str>) {
    let (front, fragment) = address.split_once('#').unwrap_or((address, ""));
    let (page, query) = front.split_once('?').unwrap_or((front, ""));
    let (mut rest, mut engine) = (page.to_owned(), None);
    for (mut separator, pairs) in [('?', query), ('#', fragment)] {
        for pair in pairs.split('&').filter(|pair| !pair.is_empty()) {
            match pair.split_once('=') {
                Some((ENGINE, name)) => engine = Some(name),
                _ => rest = format!("{rest}{}{pair}", std::mem::replace(&mut separator, '&')),
            }
        }
    }
    (rest, engine)
}

/// How a world is passed on as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ShareFormat {
    /// A link to the page at this address.
    Link(String),
    /// A command line, which reads the same in a Unix shell, in cmd and in PowerShell.
    Command,
}

type Options = Vec<(&'static str, String)>;

impl ShareFormat {
    pub fn to_soup(&self, origin: Origin, palette: Option<Palette>) -> String {
        let options = with_palette(origin.options(), palette);
        match self {
            Self::Link(address) => format!("{address}{}", written(&options)),
            Self::Command => {
                // PowerShell makes a list of unquoted text with commas.
                let add = |command, (name, value): (_, String)| match value.contains(',') {
                    true => format!("{command} --{name} \"{value}\""),
                    false => format!("{command} --{name} {value}"),
                };
                options.into_iter().fold("sporelife".into(), add)
            }
        }
    }

    /// Gives `None` if it would be too long to send.
    pub fn to_world(&self, world: &World, palette: Option<Palette>) -> Option<String> {
        let mut save = Vec::new();
        spore::write(world, &mut save, flate2::Compression::default()).ok()?;
        // The world comes first, so that a link that is cut short cannot be mistaken for a soup's.
        self.if_short(with_palette(vec![("world", URL_SAFE_NO_PAD.encode(save))], palette))
    }

    /// Gives `None` if it would be too long to send.
    pub fn to_script(&self, script: &Script, palette: Option<Palette>) -> Option<String> {
        // The edits come first for the same reason as a world does.
        let edits = ("edits", URL_SAFE_NO_PAD.encode(script.packed_commands()?));
        self.if_short(with_palette([vec![edits], script.origin.options()].concat(), palette))
    }

    fn if_short(&self, options: Options) -> Option<String> {
        let fragment = written(&options);
        let (text, longest) = match self {
            Self::Link(address) => (format!("{address}{fragment}"), LONGEST_LINK),
            Self::Command => (format!("sporelife \"{fragment}\""), LONGEST_COMMAND),
        };
        (text.len() <= longest).then_some(text)
    }
}

fn with_palette(mut options: Options, palette: Option<Palette>) -> Options {
    options.extend(palette.map(|palette| ("palette", palette.to_string())));
    options
}

/// Every character of a value may stand in a fragment as it is.
fn written(options: &[(&str, String)]) -> String {
    let is_new = options.iter().any(|(name, value)| match *name {
        "rule" => value.parse().is_ok_and(|rule: Rule| rule.generations.is_some()),
        name => NEW_IN_VERSION_2.contains(&name) || VIEW_OPTIONS.contains(&name),
    });
    let add = |fragment, (name, value): &(&str, String)| format!("{fragment}&{name}={value}");
    options.iter().fold(format!("#v={}", if is_new { VERSION } else { 1 }), add)
}
