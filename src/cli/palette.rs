//! `--palette`, for the commands that show a board.

use std::path::Path;

use crate::{formats::link, world::Palette};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::Args)]
pub struct PaletteOption {
    /// The colors: classic, colorblind, neon, sorbet, ember, aurora, paper or porcelain; or ten hex colors parted by
    /// commas, the background first
    #[arg(long, value_name = "PALETTE")]
    palette: Option<Palette>,
}

impl PaletteOption {
    /// Returns the option's palette, or else that of a FILE that is a link.
    pub fn or_linked(self, file: Option<&Path>) -> Option<Palette> {
        self.palette.or_else(|| link::palette_in(file?.to_str()?))
    }
}
