//! The options that choose a world: explicit ones over a preset, over a file, over the defaults.

use std::{path::PathBuf, sync::Arc};

use clap::builder::{PossibleValue, PossibleValuesParser};

use super::console::{say, usage, within};
use crate::{
    engine::{Check, Setup},
    formats::{self, Document, Overrides, spelling},
    platform::Platform,
    record::Recording,
    store::{self, StoreError},
    world::{Edges, Preset, Rule, Size, Soup, Symmetry, World},
};

#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "World options")]
pub struct WorldOptions {
    /// A save, pattern or recording to start from; `-` is standard input
    pub file: Option<PathBuf>,
    /// The board, 4 to 16384 a side [default: 500x500]
    #[arg(long, value_name = "WxH", allow_hyphen_values = true)]
    pub size: Option<Size>,
    /// The rule [default: B3/S23/E4/D5/R100/M/F]
    #[arg(long, value_name = "TEXT", value_parser = spelling::rule)]
    rule: Option<Rule>,
    /// A rule with a start that suits it
    #[arg(long, value_name = "NAME", value_parser = preset_names(), ignore_case = true)]
    preset: Option<String>,
    /// What lies beyond the board [default: wall]
    #[arg(long, value_name = "wall|wrap")]
    edges: Option<Edges>,
    /// The share of cells alive at the start, 0 to 100 [default: 15]
    #[arg(long, value_name = "PERCENT", value_parser = within(0..=100u8), allow_negative_numbers = true)]
    soup: Option<u8>,
    /// The colors in the soup, 1 to 9 [default: 1]
    #[arg(long, value_name = "N", value_parser = within(1..=9u8), allow_negative_numbers = true)]
    colors: Option<u8>,
    /// Mirror the soup, and in the window what is drawn, this many times [default: 1]
    #[arg(long, value_name = "2|4|8", allow_hyphen_values = true)]
    symmetry: Option<Symmetry>,
    /// Decides the soup and the spores [default: 0; the window picks one]
    #[arg(long, value_name = "N", value_parser = within(0..=u32::MAX), allow_negative_numbers = true)]
    seed: Option<u32>,
}

fn preset_names() -> PossibleValuesParser {
    Preset::ALL.iter().map(|preset| PossibleValue::new(preset.name).help(preset.summary)).into()
}

#[derive(Clone)]
pub enum Start {
    World(Arc<World>),
    Recording(Box<Recording>),
}

impl Start {
    /// What an adapter must pass before it plays this.
    pub fn checks(&self) -> Vec<Check> {
        match self {
            Self::World(world) => Check::for_world(world),
            Self::Recording(_) => Check::ALL.into(),
        }
    }
}

impl WorldOptions {
    fn named_preset(&self) -> Option<&'static Preset> {
        self.preset.as_deref().and_then(Preset::named)
    }

    pub fn preset(&self) -> &'static Preset {
        self.named_preset().unwrap_or(Preset::DEFAULT)
    }

    pub fn soup(&self, default_seed: u32) -> Soup {
        let Preset { percent, colors, .. } = *self.preset();
        Soup {
            percent: self.soup.unwrap_or(percent),
            colors: self.colors.unwrap_or(colors),
            seed: self.seed.unwrap_or(default_seed),
            symmetry: self.symmetry.unwrap_or_default(),
        }
    }

    fn describes_soup(&self) -> bool {
        self.soup.is_some() || self.colors.is_some() || self.symmetry.is_some()
    }

    fn has_shapes(&self) -> bool {
        self.preset().classic && !self.describes_soup()
    }

    /// The soup that a command without a window starts from, unless a FILE or a preset gives more.
    pub fn plain_soup(&self) -> Option<(Setup, Soup)> {
        let (preset, soup) = (self.preset(), self.soup(0));
        let setup = Setup {
            size: self.size.or(preset.size()).unwrap_or_default(),
            rule: self.rule.unwrap_or(preset.rule()),
            edges: self.edges.unwrap_or_default(),
            seed: soup.seed,
        };
        (self.file.is_none() && !self.has_shapes()).then_some((setup, soup))
    }

    /// The world that the options describe, leaving any FILE aside.
    pub fn generated(&self, default_size: Size, default_seed: u32) -> World {
        let (preset, soup) = (self.preset(), self.soup(default_seed));
        let size = self.size.or(preset.size()).unwrap_or(default_size);
        let mut world = match self.has_shapes() {
            true => preset.world(size, soup.seed),
            false => World::soup(size, preset.rule(), Edges::Wall, soup),
        };
        world.rule = self.rule.unwrap_or(world.rule);
        world.edges = self.edges.unwrap_or(world.edges);
        world
    }

    /// What FILE holds, under the other options.
    pub fn document(&self) -> anyhow::Result<Option<Document>> {
        let Some(path) = &self.file else { return Ok(None) };
        if self.describes_soup() {
            return Err(usage(
                "--soup, --colors and --symmetry make a random board, so they cannot go with a FILE",
            ));
        }
        let preset = self.named_preset();
        let overrides = Overrides {
            size: self.size.or(preset.and_then(Preset::size)),
            rule: self.rule.or(preset.map(Preset::rule)),
            edges: self.edges.or(preset.filter(|preset| preset.classic).map(|_| Edges::Wall)),
            seed: self.seed,
        };
        match store::open(&*Platform::system().disk, path, &overrides) {
            Ok(Document::Recording(_)) if overrides != Overrides::default() => Err(usage(
                "a recording decides its own world, so no other world option can go with it",
            )),
            Err(error @ StoreError::Format { cause: formats::FormatError::Cropped { .. }, .. })
                if overrides.size.is_some() =>
            {
                Err(usage(error))
            }
            document => Ok(Some(document?)),
        }
    }

    /// Where a command without a window starts. Says any warnings.
    pub fn start(&self) -> anyhow::Result<Start> {
        let Some((document, path)) = self.document()?.zip(self.file.as_deref()) else {
            return Ok(Start::World(self.generated(Size::default(), 0).into()));
        };
        let (warnings, start) = match document {
            Document::Recording(text) => {
                let recording = Recording::parse(&text).map_err(StoreError::opening(path))?;
                (recording.warnings.clone(), Start::Recording(recording.into()))
            }
            document => {
                let opened = document.into_world().map_err(StoreError::opening(path))?;
                (opened.warnings, Start::World(opened.world.into()))
            }
        };
        warnings.iter().for_each(|warning| say("warning", warning));
        Ok(start)
    }
}
