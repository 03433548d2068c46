//! A soup's fields, as the favorites and the autosaves store them.

use serde::{Deserialize, Serialize};

use crate::world::{Color, Soup, ValueError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredSoup {
    soup: u8,
    colors: u8,
    /// Version 1 of both files has no such field.
    #[serde(default = "white")]
    color: u8,
    symmetry: u8,
    seed: u32,
}

fn white() -> u8 {
    Color::White as u8
}

impl StoredSoup {
    pub fn of(Soup { percent, colors, first_color, seed, symmetry }: Soup) -> Self {
        Self { soup: percent, colors, color: first_color as u8, symmetry: symmetry as u8, seed }
    }

    pub fn soup(self) -> Result<Soup, ValueError> {
        let Self { soup, colors, color, symmetry, seed } = self;
        let soup = Soup::new(soup, colors, seed)?.with_first_color(color.to_string().parse()?);
        Ok(soup.with_symmetry(symmetry.to_string().parse()?))
    }
}
