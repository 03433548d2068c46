//! Draws a board, and egui's shapes over it, to any texture. The window and the exports share it.

mod board;
mod camera;
mod caption;
mod check;
mod fallback;
mod flashes;
mod hardware;
mod image_guard;
mod look;
mod offscreen;
mod overlay;
mod painter;
mod panels;
mod passes;
mod presenter;
mod scene;
mod strobe_guard;
#[cfg(test)]
mod tests;

pub use camera::{Camera, Framing};
pub use caption::Caption;
pub use check::check;
pub use fallback::Fallback;
pub use flashes::{FlashMeter, samples_of};
pub use hardware::{Hardware, prepare_to_compute};
pub use image_guard::ImageGuard;
pub use look::{AGE_IDLE, AGE_RAMP, Look};
pub use offscreen::{Image, Offscreen};
pub use overlay::{Figure, Overlay, Preview, cell_at, place_of};
pub use painter::{Layer, Painter, PlacedContent};
pub use panels::PANEL_COLOR;
pub use scene::{BACKDROP, FrameContent, Scene};

use crate::engine::gpu::shaders::Module;

/// All the WGSL that draws.
pub fn modules() -> [Module; 4] {
    let [flat, glow, age] =
        [Look::Flat, Look::Glow, Look::Age].map(|it| board::module(it.lighting()));
    [flat, glow, age, presenter::module()]
}
