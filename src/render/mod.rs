//! Draws a board, and egui's shapes over it, to any texture. The window and the exports share it.

mod board;
mod camera;
mod check;
mod fallback;
mod hardware;
mod offscreen;
mod overlay;
mod painter;
#[cfg(test)]
mod tests;

pub use board::{BACKDROP, Scene, module};
pub use camera::{Camera, Framing};
pub use check::check;
pub use fallback::Fallback;
pub use hardware::Hardware;
pub use offscreen::{Image, Offscreen};
pub use overlay::{Figure, Overlay, Preview, cell_at, color32, place_of};
pub use painter::{Layer, PANEL_COLOR, Painter};
