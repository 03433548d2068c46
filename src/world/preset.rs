//! Named starting points.

use super::{Drawing, Recipe, Rule, Size, Soup, World};

/// A rule together with a start that shows it off.
#[derive(Debug, PartialEq, Eq)]
pub struct Preset {
    /// The name that `--preset` takes.
    pub name: &'static str,
    /// A sentence that describes it to a user.
    pub summary: &'static str,
    rule: &'static str,
    percent: u8,
    colors: u8,
    drawing: Option<Drawing>,
}

impl Preset {
    /// The preset that the program starts with.
    pub const DEFAULT: &Self = &Self::ALL[0];
    pub(crate) const CRYSTALS: &Self = &Self::ALL[11];
    /// Under its rule words last, and change slowly.
    pub(crate) const BLOOM: &Self = &Self::ALL[14];

    /// Every preset, in the order of the menu. The last four come to a halt or flash.
    #[rustfmt::skip]
    pub const ALL: &[Self] = &[
        Self::soup("default", "B3/S23/E4/D5/R100/M/F", 15, 1, "Life that evolves through the rainbow, with spores and fights"),
        Self::soup("rosette", "B345/S23456/E37/P", 15, 1, "Six rings blossom into a kaleidoscope").drawn(Drawing::Rings),
        Self::soup("pebbles", "B346/S35678/E7/R60/M/P", 35, 2, "Rounded colonies swell, and spores recolor them whole"),
        Self::soup("nebula", "B34/S346/E67/D8/R5/M", 30, 3, "Clouds wander through the dark, shedding spores"),
        Self::soup("lagoon", "B234/S345/E2/D6/R5/F", 3, 7, "Pools of each color spread through the one before"),
        Self::soup("reef", "B345/S34/E678/R100/M/F", 22, 2, "Many-colored thickets boil along dark channels"),
        Self::soup("carpet", "B345/S23456/E38/P", 22, 3, "Four boxes weave a pattern that keeps changing").drawn(Drawing::Boxes),
        Self::soup("mosaic", "B37/S345/E6/R40/M/F/P", 45, 3, "Patches of lace trade colors by spores"),
        Self::soup("autumn", "B34/S3457/E67/D8/R15/F", 22, 3, "A canopy turns, patch by patch"),
        Self::soup("orchid", "B2456/S345678/E78/R100/F/P", 3, 9, "Brocades meet, and then rainbow veins creep through magenta"),
        Self::soup("rust", "B345/S23456/E3/R100/M/P", 22, 1, "Red stains eat into white, and spores scour them off"),
        Self::soup("crystals", "B3/S0123/E4/D5/R100/M/F", 3, 1, "Seeds grow into many-colored crystals"),
        Self::soup("starwars", "B2/S345/C4", 15, 1, "Star Wars: fleets fly between the fortresses that they build"),
        Self::soup("aurora", "B34678/S234/C10", 35, 1, "White fronts curl about, and fade through the whole rainbow"),
        Self::soup("bloom", "B/S012345678/R200/M", 45, 1, "Shapes and words last, trade colors by spores, and slowly grow a fringe").drawn(Drawing::Flower),
        Self::soup("conway", "B3/S23", 50, 1, "Conway's Life on a small grid, from one blinker").drawn(Drawing::Blinker),
        Self::soup("whorls", "B234/S2/C10", 3, 1, "Rainbow waves wind themselves into square spirals"),
        Self::soup("microbes", "B45678/S2345/E678/R40/F", 22, 1, "Blobs pulse in place and evolve through the colors"),
        Self::soup("wildfire", "B34/S23/E4/D5/R100/M/F", 5, 1, "Sparks explode into an even boil that never settles"),
        Self::soup("mazes", "B3/S2345/E6/R20/M/F", 20, 3, "Mazes at war: one spore turns a whole empire, so it flashes"),
        Self::soup("territories", "B3/S012345678/R30/M/F", 15, 4, "Nothing dies, and colors fight until one has the land"),
        Self::soup("rainbow", "B3/S23/E12345678/R100/M/F", 15, 1, "Cells evolve where they would have died, and soon stand still"),
        Self::soup("swarm", "B3/S23/E4/D5/R5/M/F", 25, 1, "Restless cells fill the sky with spores, and burn out"),
    ];

    const fn soup(
        name: &'static str,
        rule: &'static str,
        percent: u8,
        colors: u8,
        summary: &'static str,
    ) -> Self {
        Self { name, summary, rule, percent, colors, drawing: None }
    }

    const fn drawn(self, drawing: Drawing) -> Self {
        Self { drawing: Some(drawing), ..self }
    }

    /// The presets that stay lively and do not flash, which are those before `bloom`.
    pub(crate) fn lively() -> impl Iterator<Item = &'static Self> {
        Self::ALL.iter().take_while(|&preset| preset != Self::BLOOM)
    }

    /// Finds a preset by its name, in any case.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|preset| preset.name.eq_ignore_ascii_case(name))
    }

    /// The preset's rule.
    pub fn rule(&self) -> Rule {
        self.rule.parse().expect("a test reads every preset's rule")
    }

    /// Whether this is the `conway` preset, which starts paused on a small board with grid lines.
    pub(crate) fn is_classic(&self) -> bool {
        self.drawing == Some(Drawing::Blinker)
    }

    /// The board that the preset asks for, if it cares.
    pub fn size(&self) -> Option<Size> {
        self.is_classic().then_some(Size::clamped(60, 40))
    }

    pub(crate) fn recipe(&self, seed: u32) -> Recipe {
        let soup = Soup::of(self.percent, self.colors, seed);
        Recipe { rule: self.rule(), soup, drawing: self.drawing }
    }

    /// The preset's start on a board of `size`, with walls.
    pub fn world(&self, size: Size, seed: u32) -> World {
        self.recipe(seed).world(size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Point;

    #[test]
    fn presets_have_canonical_rules_and_valid_soups() {
        for preset in Preset::ALL {
            assert_eq!(preset.rule().to_string(), preset.rule);
            assert!(Soup::new(preset.percent, preset.colors, 0).is_ok());
        }
        assert_eq!(Preset::DEFAULT.rule(), Rule::default());
        assert_eq!([Preset::CRYSTALS.name, Preset::BLOOM.name], ["crystals", "bloom"]);
    }

    #[test]
    fn conway_starts_from_a_blinker_on_row_20() {
        let conway = Preset::named("conway").unwrap();
        let world = conway.world(conway.size().unwrap(), 0);
        assert_eq!(world.living_bounds(), Some((Point::new(29, 20), Point::new(31, 20))));
    }
}
