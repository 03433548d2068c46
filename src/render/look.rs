//! The ways to show a board.

use std::str::FromStr;

use crate::world::{Color, ValueError, draw_data::DrawDetail};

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

/// The `age` look's colors, from a timer of 0 to the last before the rate.
pub const AGE_RAMP: [[u8; 3]; 4] =
    [[0x28, 0x40, 0xb8], [0xa0, 0x30, 0xb0], [0xff, 0x70, 0x28], [0xff, 0xf8, 0xc8]];
/// The `age` look's color for a stagnant cell that cannot act.
pub const AGE_IDLE: [u8; 3] = [0x50, 0x58, 0x5c];

/// Each color stays near the hue that it is named for. Within that they are as far apart as can be, in OKLab,
/// for full color vision, protanopia and deuteranopia alike.
const COLORBLIND_PALETTE: [u32; 10] = [
    0x000000, 0xffffff, 0xa54412, 0xddb328, 0xffff16, 0x16a399, 0x87caff, 0x6387ff, 0x2900ef,
    0x7f3e83,
];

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

    /// A cell's color in this look's palette.
    pub fn srgb(self, color: Color) -> [u8; 3] {
        let [_, red, green, blue] = COLORBLIND_PALETTE[color as usize].to_be_bytes();
        match self {
            Self::Colorblind | Self::ColorblindGlow => [red, green, blue],
            _ => color.srgb(),
        }
    }
}

impl FromStr for Look {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let named = Self::ALL.into_iter().find(|look| look.name().eq_ignore_ascii_case(text));
        named.ok_or_else(|| ValueError(format!("`{text}` is not a look")))
    }
}
