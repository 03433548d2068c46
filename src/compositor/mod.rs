//! Draws egui's shapes over and around a rendered board. The window and the exports share it.

mod caption;
mod clip;
mod overlay;
mod painter;
mod panel_cache;
#[cfg(test)]
mod tests;

pub use caption::Caption;
pub use clip::ClipPainter;
pub use overlay::{Figure, Overlay, Preview, cell_at, color32};
pub use painter::{Layer, Painter, PlacedContent};
