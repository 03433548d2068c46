//! The ten colors in which a board is shown.

use std::{fmt, str::FromStr};

use super::{Color, ValueError};

/// A background and nine colors for the cells. It changes how a world is shown, and never how it lives.
///
/// ```
/// use sporelife::world::{Color, Palette};
///
/// let paper: Palette = "paper".parse()?;
/// assert_eq!(paper.srgb(Color::Empty), [0xf6, 0xf1, 0xe4]);
/// let own: Palette = "000,fff,f00,f80,ff0,0f0,0ff,08f,80f,f0f".parse()?;
/// assert_eq!(own, Palette::CLASSIC);
/// # Ok::<(), sporelife::world::ValueError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Palette([u32; 10]);

#[rustfmt::skip]
impl Palette {
    /// The colors that [`Color`] is named for, on black.
    pub const CLASSIC: Self =
        Self([0x000000, 0xffffff, 0xff0000, 0xff8800, 0xffff00, 0x00ff00, 0x00ffff, 0x0088ff, 0x8800ff, 0xff00ff]);

    /// Each color stays near the hue that it is named for. Within that they are as far apart as can be, in OKLab,
    /// for full color vision, protanopia and deuteranopia alike.
    pub const COLORBLIND: Self =
        Self([0x000000, 0xffffff, 0xa54412, 0xddb328, 0xffff16, 0x16a399, 0x87caff, 0x6387ff, 0x2900ef, 0x7f3e83]);

    /// The palettes that have a name, in the order of the menu. The last two have a light background.
    pub const NAMED: &[(&str, Self)] = &[
        ("classic", Self::CLASSIC),
        ("colorblind", Self::COLORBLIND),
        ("neon", Self([0x07031a, 0xf2f0ff, 0xff2a55, 0xff8a1f, 0xf5ff3b, 0x2bff88, 0x1ff2ff, 0x2f7bff, 0x9b4dff, 0xff3df2])),
        ("sorbet", Self([0x1b1426, 0xfff6ee, 0xff7a8a, 0xffb070, 0xffe98a, 0x9cf0a8, 0x86e8f0, 0x82aaff, 0xb891ff, 0xff9be0])),
        ("ember", Self([0x0d0503, 0xfff6e0, 0xffe066, 0xffb020, 0xff7a1a, 0xf2451e, 0xd61f45, 0xb0207a, 0x8a3ab8, 0x6a6ae0])),
        ("aurora", Self([0x020f14, 0xeffffa, 0xb6ff9e, 0x5cf58c, 0x1fdcae, 0x19c2e6, 0x3d8bff, 0x7a6bff, 0xb863ff, 0xff6fd0])),
        ("paper", Self([0xf6f1e4, 0x26262e, 0xd62839, 0xe8710a, 0xc9a100, 0x2b9348, 0x0a9ab0, 0x1f5fd0, 0x6a35c2, 0xc8289a])),
        ("porcelain", Self([0xf4f8fc, 0x0b1f4a, 0x1546a0, 0x2f7fe0, 0x18a8c8, 0x0f8a78, 0x6aa82c, 0xd8a010, 0xe0621c, 0xc01f50])),
    ];
}

impl Palette {
    /// A color's red, green and blue in sRGB. The empty color is the background.
    pub fn srgb(self, color: Color) -> [u8; 3] {
        let [_, red, green, blue] = self.0[color as usize].to_be_bytes();
        [red, green, blue]
    }

    /// This palette with one color replaced.
    pub fn with(mut self, color: Color, [red, green, blue]: [u8; 3]) -> Self {
        self.0[color as usize] = u32::from_be_bytes([0, red, green, blue]);
        self
    }

    pub(crate) fn name(self) -> Option<&'static str> {
        Self::NAMED.iter().find(|(_, palette)| *palette == self).map(|&(name, _)| name)
    }

    /// Whether the background is lighter than the cells are on average.
    pub(crate) fn is_light(self) -> bool {
        let level = |color| self.srgb(color).map(u32::from).iter().sum::<u32>();
        9 * level(Color::Empty) > Color::LIVING.map(level).iter().sum()
    }
}

impl Color {
    /// Red, green and blue in sRGB, in the classic palette.
    pub fn srgb(self) -> [u8; 3] {
        Palette::CLASSIC.srgb(self)
    }
}

/// Reads three or six hex digits, with or without a `#`.
pub(crate) fn hex_color(text: &str) -> Option<[u8; 3]> {
    let digit = |digit: char| digit.to_digit(16).map(|value| value as u8);
    let digits: Vec<u8> =
        text.trim().trim_start_matches('#').chars().map(digit).collect::<Option<_>>()?;
    match digits[..] {
        [red, green, blue] => Some([red, green, blue].map(|level| level * 0x11)),
        [a, b, c, d, e, f] => Some([a << 4 | b, c << 4 | d, e << 4 | f]),
        _ => None,
    }
}

/// Writes its name if it has one, and else its ten colors.
impl fmt::Display for Palette {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => f.write_str(&self.0.map(|color| format!("{color:06x}")).join(",")),
        }
    }
}

/// Reads a name, or ten hex colors parted by commas, with the background first.
impl FromStr for Palette {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let named = Self::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        let parts: Vec<_> = text.trim().trim_end_matches(',').split(',').collect();
        match (named, parts.len()) {
            (Some(&(_, palette)), _) => Ok(palette),
            (None, 10) => {
                Color::all().zip(parts).try_fold(Self::CLASSIC, |palette, (color, part)| {
                    let place = color as u8 + 1;
                    let refusal = || {
                        ValueError(format!("a palette's color {place} is not hex, such as ff8800"))
                    };
                    Ok(palette.with(color, hex_color(part).ok_or_else(refusal)?))
                })
            }
            (None, 1) => {
                let names = Vec::from_iter(Self::NAMED.iter().map(|&(name, _)| name)).join(", ");
                Err(ValueError(format!(
                    "a palette is one of {names}, or ten hex colors parted by commas"
                )))
            }
            (None, count) => Err(ValueError(format!(
                "a palette has ten colors, the background first, and not {count}"
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_palette_reads_as_people_type_it_or_says_what_is_wrong() {
        let own = Palette::CLASSIC.with(Color::Empty, [1, 2, 3]);
        let typed = " #010203, #FFF, #ff0000,f80,ff0,0f0,0ff,08f,80f,f0f, ";
        assert_eq!([typed.parse(), own.to_string().parse()], [Ok(own), Ok(own)]);
        assert_eq!("Paper".parse::<Palette>().unwrap().to_string(), "paper");
        for (text, words) in [
            ("pepper", "one of classic"),
            ("000,fff", "not 2"),
            ("0,1,2,3,4,5,6,7,8,é", "color 1 "),
        ] {
            assert!(text.parse::<Palette>().unwrap_err().to_string().contains(words), "{text}");
        }
    }

    #[test]
    fn every_named_palette_s_colors_stand_apart_from_each_other_and_from_the_background() {
        for &(name, palette) in Palette::NAMED {
            for (a, b) in
                Color::all().flat_map(|a| Color::all().filter(move |&b| a < b).map(move |b| (a, b)))
            {
                let distance: u32 = palette
                    .srgb(a)
                    .iter()
                    .zip(palette.srgb(b))
                    .map(|(a, b)| u32::from(a.abs_diff(b)))
                    .sum();
                assert!(distance >= if a.is_alive() { 55 } else { 250 }, "{name}: {a:?} and {b:?}");
            }
            assert_eq!(palette.is_light(), ["paper", "porcelain"].contains(&name));
        }
    }
}
