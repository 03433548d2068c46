//! The tools, and their options.

use std::sync::Arc;

use crate::{compositor::Figure, world::Pattern};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Brush,
    Spray,
    Bucket,
    Gun,
    Pen,
    Toggle,
    Eraser(u8),
    Figure(Figure),
    Select,
    Paste(Arc<Pattern>),
    ZoomIn,
    ZoomOut,
    Pan,
}

impl Tool {
    /// Whether it leaves the cells as they are, and so can go with a selection.
    pub fn only_points(&self) -> bool {
        matches!(self, Self::Select | Self::ZoomIn | Self::ZoomOut | Self::Pan)
    }

    pub fn has_color(&self) -> bool {
        !self.only_points() && !matches!(self, Self::Eraser(_) | Self::Paste(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToolOptions {
    pub brush_diameter: u8,
    pub spray_diameter: u8,
    pub spray_percent: u8,
    /// The spores in each shot.
    pub spores: u8,
    /// Whether rectangles and ovals are filled.
    pub fills: bool,
}

impl ToolOptions {
    /// A disc has a middle cell, so its diameter is odd.
    pub const DIAMETERS: [u8; 18] =
        [1, 3, 5, 7, 9, 11, 15, 19, 25, 31, 41, 51, 65, 85, 111, 151, 201, 255];
    pub const SPORES: [u8; 9] = [1, 2, 4, 8, 16, 32, 64, 128, 255];
}

impl Default for ToolOptions {
    fn default() -> Self {
        Self { brush_diameter: 5, spray_diameter: 25, spray_percent: 30, spores: 16, fills: false }
    }
}
