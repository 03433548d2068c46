//! Draws egui's shapes over and around a rendered board. The window and the exports share it. It also sets
//! text in egui's fonts, as pixels or as cells, and draws charts without an adapter.

mod canvas;
mod caption;
mod clip;
mod lettering;
mod overlay;
mod painter;
mod panel_cache;
#[cfg(test)]
mod tests;
mod typesetting;

pub use canvas::{Canvas, Label};
pub use caption::Caption;
pub use clip::ClipPainter;
pub use lettering::Lettering;
pub use overlay::{Figure, Overlay, Preview, cell_at, color32};
pub use painter::{Layer, Painter, PlacedContent};
pub use typesetting::typeset;
