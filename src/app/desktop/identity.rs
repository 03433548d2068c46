//! The name and the icon by which the desktop knows the window.

use winit::window::{Icon, WindowAttributes};

const ICON: &[u8] = include_bytes!("../../../assets/icon.png");
const ICON_SIDE: u32 = 128;

pub fn window_attributes() -> WindowAttributes {
    let attributes = WindowAttributes::default().with_title("Sporelife").with_window_icon(icon());
    // Wayland takes the icon from the desktop entry that has this name.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
        attributes,
        "sporelife",
        "sporelife",
    );
    attributes
}

fn icon() -> Option<Icon> {
    let pixels = image::load_from_memory(ICON).ok()?.thumbnail_exact(ICON_SIDE, ICON_SIDE);
    Icon::from_rgba(pixels.into_rgba8().into_raw(), ICON_SIDE, ICON_SIDE).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_window_has_an_icon() {
        assert!(super::window_attributes().window_icon.is_some());
    }
}
