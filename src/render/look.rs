//! The ways to show a board.

use std::str::FromStr;

use crate::world::{Color, Palette, ValueError, draw_data::DrawDetail};

/// A way to show a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Look {
    /// Spores trail light, converted groups flash, and dead cells fade.
    Glow,
    /// Each cell is colored by its timer.
    Age,
    /// The exact palette, with no effects.
    #[default]
    Flat,
    /// `Flat`, in colors for red-green color blindness.
    Colorblind,
    /// `Glow`, in those colors.
    ColorblindGlow,
}

/// What lights the cells of a look that is not flat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lighting {
    Glow,
    Age,
}

/// The `age` look's colors.
#[derive(Clone, Copy)]
pub struct AgeColors {
    /// The colors from a timer of 0 to the last before the rate.
    pub ramp: [[u8; 3]; 4],
    /// The color of a stagnant cell that cannot act.
    pub idle: [u8; 3],
}

impl AgeColors {
    pub fn of(palette: Palette) -> Self {
        if palette == Palette::CLASSIC {
            let ramp =
                [[0x28, 0x40, 0xb8], [0xa0, 0x30, 0xb0], [0xff, 0x70, 0x28], [0xff, 0xf8, 0xc8]];
            return Self { ramp, idle: [0x50, 0x58, 0x5c] };
        }
        let [background, white] = [Color::Empty, Color::White].map(|it| palette.srgb(it));
        Self {
            ramp: [Color::Blue, Color::Purple, Color::Orange, Color::White]
                .map(|it| palette.srgb(it)),
            idle: std::array::from_fn(|i| background[i].midpoint(background[i].midpoint(white[i]))),
        }
    }
}

impl Look {
    /// Every look, in the order of the menu.
    pub const ALL: [Self; 5] =
        [Self::Glow, Self::Age, Self::Flat, Self::Colorblind, Self::ColorblindGlow];

    /// The name that `--look` takes, and that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Glow => "glow",
            Self::Age => "age",
            Self::Flat => "flat",
            Self::Colorblind => "colorblind",
            Self::ColorblindGlow => "colorblind-glow",
        }
    }

    /// A few words that describe it to a user.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Glow => "spores trail light, takeovers flash, fights spark and dead cells fade",
            Self::Age => "cells turn from blue to white as they age, and then send spores or fight",
            Self::Flat => "the exact palette, and no effects",
            Self::Colorblind => "flat, in colors for red-green color blindness",
            Self::ColorblindGlow => "glow, in colors for red-green color blindness",
        }
    }

    pub(crate) fn next(self) -> Self {
        Self::ALL.into_iter().skip_while(|look| *look != self).nth(1).unwrap_or(Self::ALL[0])
    }

    pub(crate) fn lighting(self) -> Option<Lighting> {
        match self {
            Self::Glow | Self::ColorblindGlow => Some(Lighting::Glow),
            Self::Age => Some(Lighting::Age),
            Self::Flat | Self::Colorblind => None,
        }
    }

    /// Returns the detail that the look needs from the engine.
    pub(crate) fn detail(self) -> DrawDetail {
        match self.lighting() {
            Some(Lighting::Glow) => DrawDetail::Traces,
            Some(Lighting::Age) => DrawDetail::Timers,
            None => DrawDetail::None,
        }
    }

    /// The look's own colors, which it has unless another palette is chosen.
    pub fn palette(self) -> Palette {
        match self {
            Self::Colorblind | Self::ColorblindGlow => Palette::COLORBLIND,
            _ => Palette::CLASSIC,
        }
    }

    /// A cell's color in this look's own palette.
    pub fn srgb(self, color: Color) -> [u8; 3] {
        self.palette().srgb(color)
    }
}

impl FromStr for Look {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let named = Self::ALL.into_iter().find(|look| look.name().eq_ignore_ascii_case(text));
        named.ok_or_else(|| ValueError(format!("`{text}` is not a look")))
    }
}
