//! The world options, which the command line, a link and a page's script all have.

use super::{Color, Edges, Preset, Recipe, Rule, Size, Soup, Symmetry, ValueError, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PresetChoice {
    Preset(&'static Preset),
    Favorite(Recipe),
}

/// Each option overrides the preset, which overrides the defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WorldOptions {
    pub preset: Option<PresetChoice>,
    pub rule: Option<Rule>,
    pub size: Option<Size>,
    pub edges: Option<Edges>,
    pub soup: Option<u8>,
    pub colors: Option<u8>,
    pub color: Option<Color>,
    pub symmetry: Option<Symmetry>,
    pub seed: Option<u32>,
}

/// All that it takes to make a world's first generation again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub recipe: Recipe,
    pub size: Size,
    pub edges: Edges,
}

impl WorldOptions {
    /// Returns the preset whose tool and grid apply. A favorite has those of the default preset.
    pub fn preset(&self) -> &'static Preset {
        if let Some(PresetChoice::Preset(preset)) = self.preset { preset } else { Preset::DEFAULT }
    }

    pub fn describes_soup(&self) -> bool {
        self.soup.is_some()
            || self.colors.is_some()
            || self.color.is_some()
            || self.symmetry.is_some()
    }

    /// Fails if the edges cannot go with the soup's rule.
    pub fn check(&self) -> Result<(), ValueError> {
        let Origin { recipe, edges, .. } = self.origin(Size::default(), 0);
        edges.check_for_rule(recipe.rule).map(drop)
    }

    pub fn origin(&self, default_size: Size, default_seed: u32) -> Origin {
        let Recipe { rule, soup, drawing } = match self.preset {
            Some(PresetChoice::Favorite(recipe)) => recipe,
            _ => self.preset().recipe(default_seed),
        };
        let soup = Soup {
            percent: self.soup.unwrap_or(soup.percent),
            colors: self.colors.unwrap_or(soup.colors),
            first_color: self.color.unwrap_or(soup.first_color),
            seed: self.seed.unwrap_or(soup.seed),
            symmetry: self.symmetry.unwrap_or(soup.symmetry),
        };
        let drawing = drawing.filter(|_| !self.describes_soup());
        Origin {
            recipe: Recipe { rule: self.rule.unwrap_or(rule), soup, drawing },
            size: self.size.or(self.preset().size()).unwrap_or(default_size),
            edges: self.edges.unwrap_or_default(),
        }
    }
}

impl Origin {
    pub fn world(self) -> World {
        let mut world = self.recipe.world(self.size);
        world.edges = self.edges;
        world
    }

    /// Makes the world, or fails if there is no memory for it.
    pub fn checked_world(self) -> Result<World, ValueError> {
        self.size.check_memory().map(|()| self.world())
    }

    /// Returns the names and values of options that give this world, whatever the defaults are.
    pub fn options(self) -> Vec<(&'static str, String)> {
        let Recipe { rule, soup, drawing } = self.recipe;
        let mut options = vec![("rule", rule.to_string()), ("size", self.size.to_string())];
        let draws_so = |preset: &&Preset| drawing.is_some() && preset.recipe(0).drawing == drawing;
        match Preset::ALL.iter().find(draws_so) {
            Some(preset) => options.insert(0, ("preset", preset.name.into())),
            None => options
                .extend([("soup", soup.percent.to_string()), ("colors", soup.colors.to_string())]),
        }
        if soup.first_color != Color::White {
            options.push(("color", soup.first_color.name().into()));
        }
        if soup.symmetry != Symmetry::None {
            options.push(("symmetry", soup.symmetry.to_string()));
        }
        options.extend([("seed", soup.seed.to_string()), ("edges", self.edges.to_string())]);
        options
    }
}
