//! Draws a world in any [`Look`]. [`Renderer`] gives the frames as pixels or as a texture.

mod board;
mod camera;
mod flashes;
mod hardware;
mod image;
mod image_guard;
mod ink;
mod look;
mod offscreen;
pub(crate) mod passes;
mod presenter;
mod renderer;
mod scene;
mod self_check;
mod strobe_guard;
#[cfg(test)]
mod tests;

pub(crate) use camera::{Camera, Framing, place_of};
pub(crate) use flashes::{FlashMeter, samples_of};
pub(crate) use hardware::{DisplayNeed, Hardware, HardwareRequest, prepare_to_compute};
pub use image::Image;
pub(crate) use image_guard::ImageGuard;
pub(crate) use look::AgeColors;
pub use look::Look;
pub(crate) use offscreen::{Offscreen, Target};
pub(crate) use presenter::Presenter;
pub use renderer::{RenderError, Renderer};
pub(crate) use scene::{BACKDROP, FrameContent, PANEL_COLOR, Scene};
pub(crate) use self_check::self_check;

use crate::engine::gpu::shaders::Module;

/// All the WGSL that draws.
pub(crate) fn modules() -> [Module; 4] {
    let [flat, glow, age] =
        [Look::Flat, Look::Glow, Look::Age].map(|it| board::module(it.lighting()));
    [flat, glow, age, presenter::module()]
}
