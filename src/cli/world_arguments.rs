//! The options that choose a world: explicit ones over a preset, over a file, over the defaults.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    console::{say, usage, within},
    preset::NamedParser,
};
use crate::{
    compositor::Lettering,
    engine::{SelfCheck, Setup},
    formats::{self, Document, Overrides, Script, rule_names, rule_syntax},
    platform::Platform,
    record::Recording,
    storage::{self, StorageError},
    world::{
        Color, Command, Edges, Origin, Preset, PresetChoice, Recipe, Rule, Size, Soup, Symmetry,
        ValueError, World, WorldOptions,
    },
};

/// What `--rule` is read as.
pub trait RuleText: Clone + Send + Sync + 'static {
    const HELP: &str;

    fn read(text: &str) -> anyhow::Result<Self>;
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct OneRule {
    pub rule: Rule,
    /// The rule was named like `LifeHistory`, which also says how to read a pattern's states.
    pub keeps_history: bool,
}

impl RuleText for OneRule {
    const HELP: &str =
        "The rule, or a name such as HighLife or StarWars [default: B3/S23/E4/D5/R100/M/F]";

    fn read(text: &str) -> anyhow::Result<Self> {
        Ok(Self { rule: rule_syntax::rule(text)?, keeps_history: rule_names::keeps_history(text) })
    }
}

#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "World options")]
pub struct WorldArguments<R: RuleText = OneRule> {
    /// A save, pattern, recording, picture, page or link to start from; `-` is standard input
    pub file: Option<PathBuf>,
    /// The board, 4 to 16384 a side [default: 500x500]
    #[arg(long, value_name = "WxH", allow_hyphen_values = true)]
    pub size: Option<Size>,
    #[arg(long, value_name = "TEXT", help = R::HELP, value_parser = R::read)]
    pub rule: Option<R>,
    /// A rule with a start that suits it: one of these, or of your favorites
    #[arg(long, value_name = "NAME", value_parser = NamedParser)]
    preset: Option<PresetChoice>,
    /// What lies beyond the board [default: wall; grow for a pattern that names no board]
    #[arg(long, value_name = "wall|wrap|grow")]
    pub edges: Option<Edges>,
    /// Start from these words, as large as suits the board [default rule: that of the preset `bloom`]
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true, conflicts_with_all = ["file", "soup", "symmetry"])]
    text: Option<String>,
    /// The share of cells alive at the start, 0 to 100 [default: 15]
    #[arg(long, value_name = "PERCENT", value_parser = within(0..=100u8), allow_negative_numbers = true)]
    soup: Option<u8>,
    /// The colors in the soup or the text, 1 to 9 [default: 1]
    #[arg(long, value_name = "N", value_parser = within(1..=9u8), allow_negative_numbers = true)]
    colors: Option<u8>,
    /// The first of those colors, by its name or its number [default: white]
    #[arg(long, value_name = "COLOR")]
    color: Option<Color>,
    /// Mirror the soup, and in the window what is drawn, this many times [default: 1]
    #[arg(long, value_name = "2|4|8", allow_hyphen_values = true)]
    symmetry: Option<Symmetry>,
    /// Decides the soup and the spores [default: 0; the window picks one]
    #[arg(long, value_name = "N", value_parser = within(0..=u32::MAX), allow_negative_numbers = true)]
    pub seed: Option<u32>,
}

#[derive(Clone)]
pub enum Start {
    World(Arc<World>),
    Recording(Box<Recording>),
}

impl Start {
    /// Returns the self-checks that an adapter must pass before it runs this world.
    pub fn checks(&self) -> Vec<SelfCheck> {
        match self {
            Self::World(world) => SelfCheck::for_world(world),
            Self::Recording(_) => SelfCheck::ALL.into(),
        }
    }
}

impl<R: RuleText> WorldArguments<R> {
    pub fn under(self, rule: Option<OneRule>) -> WorldArguments {
        let Self { file, size, preset, edges, text, soup, colors, color, symmetry, seed, .. } =
            self;
        WorldArguments {
            file,
            size,
            rule,
            preset,
            edges,
            text,
            soup,
            colors,
            color,
            symmetry,
            seed,
        }
    }
}

impl WorldArguments {
    pub fn of_file(file: PathBuf, rule: Option<OneRule>) -> Self {
        Self { file: Some(file), rule, ..Self::default() }
    }

    /// Returns the world options, without regard to any FILE.
    pub fn choices(&self) -> WorldOptions {
        let Self { size, rule, preset, edges, soup, colors, color, symmetry, seed, .. } = *self;
        WorldOptions {
            preset,
            rule: rule.map(|it| it.rule),
            size,
            edges,
            soup,
            colors,
            color,
            symmetry,
            seed,
        }
    }

    fn origin(&self) -> Origin {
        self.choices().origin(Size::default(), 0)
    }

    /// The soup that a command without a window starts from, unless a FILE or a preset gives more.
    pub fn plain_soup(&self) -> Option<(Setup, Soup)> {
        let Origin { recipe: Recipe { rule, soup, drawing }, size, edges } = self.origin();
        (self.file.is_none()
            && self.text.is_none()
            && drawing.is_none()
            && self.choices().check().is_ok())
        .then_some((Setup::new(size, rule, edges, soup.seed), soup))
    }

    /// Returns an empty board, and the command that writes the text on it.
    fn written(&self, text: &str) -> Result<Script, ValueError> {
        let preset = self.preset.or(Some(PresetChoice::Preset(Preset::BLOOM)));
        let choices = WorldOptions { preset, soup: Some(0), ..self.choices() };
        choices.check()?;
        let origin = choices.origin(Size::default(), 0);
        origin.size.check_memory()?;
        let (first, colors) = (self.color.unwrap_or(Color::White), self.colors.unwrap_or(1));
        let (cells, at) =
            Lettering::new(text, Some(origin.size))?.fitted(origin.size, first, colors);
        Ok(Script { origin, commands: vec![Command::Paste { pattern: cells.into(), at }] })
    }

    /// Reads FILE or writes the text, with the other options applied.
    pub fn document(&self) -> anyhow::Result<Option<Document>> {
        if let Some(text) = &self.text {
            return Ok(Some(Document::Script(self.written(text).map_err(usage)?)));
        }
        let choices = self.choices();
        let Some(path) = &self.file else { return choices.check().map(|()| None).map_err(usage) };
        if choices.describes_soup() {
            return Err(usage(
                "--soup, --colors, --color and --symmetry make a random board, so they cannot go with a FILE",
            ));
        }
        let overrides = Overrides {
            size: self.size.or(choices.preset().size()),
            keeps_history: self.rule.is_some_and(|it| it.keeps_history),
            rule: choices.rule.or(self.preset.map(|_| self.origin().recipe.rule)),
            edges: self.edges.or(choices.preset().is_classic().then_some(Edges::Wall)),
            seed: self.seed,
            ..Overrides::default()
        };
        match storage::open(&*Platform::system().disk, path, &overrides) {
            Ok(Document::Recording(_)) if overrides != Overrides::default() => Err(usage(
                "a recording decides its own world, so no other world option can go with it",
            )),
            Err(
                error @ StorageError::Format { cause: formats::FormatError::Cropped { .. }, .. },
            ) if overrides.size.is_some() => Err(usage(error)),
            document => Ok(Some(document?)),
        }
    }

    /// What messages call the [document](Self::document).
    pub fn source(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new("the text"))
    }

    /// Returns where a command without a window starts, and prints any warnings.
    pub fn start(&self) -> anyhow::Result<Start> {
        self.start_from(self.document()?)
    }

    /// Does the same as [`start`](Self::start), for a [document](Self::document) that has been read already.
    pub fn start_from(&self, document: Option<Document>) -> anyhow::Result<Start> {
        let (Some(document), path) = (document, self.source()) else {
            return Ok(Start::World(self.origin().checked_world()?.into()));
        };
        let (warnings, start) = match document {
            Document::Recording(text) => {
                let recording = Recording::parse(&text).map_err(StorageError::opening(path))?;
                (recording.warnings.clone(), Start::Recording(recording.into()))
            }
            document => {
                let opened = document.into_world().map_err(StorageError::opening(path))?;
                (opened.warnings, Start::World(opened.world.into()))
            }
        };
        warnings.iter().for_each(|warning| say("warning", warning));
        Ok(start)
    }
}
