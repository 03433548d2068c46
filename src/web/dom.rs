//! Bindings to the functions of `web/src/dom.js`.

use egui::CursorIcon;
use wasm_bindgen::prelude::*;

use crate::{
    app::WindowHandle,
    engine::gpu::{Adapter, Display},
};

#[wasm_bindgen(raw_module = "#dom")]
extern "C" {
    /// The width and the height in CSS pixels, and the pixel ratio.
    fn measure() -> Vec<f32>;
    /// Whether the browser has this media query.
    #[wasm_bindgen(js_name = matchesMedia)]
    pub fn matches_media(query: &str) -> bool;
    pub fn mount(canvas: &web_sys::HtmlCanvasElement);
    /// Names the engine for a screen reader.
    #[wasm_bindgen(js_name = nameEngine)]
    pub fn name_engine(engine: &str);
    /// Gives a screen reader the messages on screen.
    pub fn announce(text: &str);
    /// Shows a message in place of the program.
    #[wasm_bindgen(js_name = showMessage)]
    pub fn show_message(text: &str);
    pub fn crash(message: &str);
    #[wasm_bindgen(js_name = requestFrame)]
    pub fn request_frame(milliseconds: f64);
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    #[wasm_bindgen(js_name = setCursor)]
    fn set_cursor(name: &str);
    #[wasm_bindgen(js_name = setTyping)]
    pub fn set_typing(is_typing: bool);
    /// Keeps the field with this top and bottom, in CSS pixels, clear of a phone's keyboard.
    #[wasm_bindgen(js_name = revealField)]
    pub fn reveal_field(top: f32, bottom: f32);
    #[wasm_bindgen(js_name = toggleFullScreen)]
    pub fn toggle_full_screen();
    /// Fills the screen and keeps it awake, or stops doing so.
    #[wasm_bindgen(js_name = setShowing)]
    pub fn set_showing(is_showing: bool);
    #[wasm_bindgen(js_name = isEmbedded)]
    pub fn is_embedded() -> bool;
    /// Labels an embedded world's button.
    #[wasm_bindgen(js_name = setPlaying)]
    pub fn set_playing(is_playing: bool);
    pub fn address() -> String;
    /// Sets the address without loading it, and without a step for the Back button.
    #[wasm_bindgen(js_name = setAddress)]
    pub fn set_address(address: &str);
    /// Reads text that lasts as long as the tab does, through reloads.
    #[wasm_bindgen(js_name = readTabState)]
    pub fn read_tab_state() -> Option<String>;
    #[wasm_bindgen(js_name = writeTabState)]
    pub fn write_tab_state(text: &str);
}

pub struct BrowserWindow;

impl BrowserWindow {
    /// The size in points, and the pixels to a point.
    pub fn measure() -> (egui::Vec2, f32) {
        let measures = measure();
        (egui::vec2(measures[0], measures[1]), measures[2])
    }
}

impl WindowHandle for BrowserWindow {
    fn size(&self) -> [u32; 2] {
        let (size, ratio) = Self::measure();
        [size.x, size.y].map(|side| (side * ratio).round() as u32)
    }

    fn display(&self) -> Option<Display> {
        None
    }

    fn target(&self, adapter: &Adapter) -> wgpu::SurfaceTarget<'static> {
        wgpu::SurfaceTarget::Canvas(adapter.canvas.element.clone())
    }
}

pub fn show_cursor(cursor: CursorIcon) {
    set_cursor(match cursor {
        CursorIcon::None => "none",
        CursorIcon::Crosshair => "crosshair",
        CursorIcon::Grab => "grab",
        CursorIcon::Grabbing => "grabbing",
        CursorIcon::PointingHand => "pointer",
        CursorIcon::ResizeHorizontal => "ew-resize",
        CursorIcon::ResizeVertical => "ns-resize",
        CursorIcon::ResizeNwSe => "nwse-resize",
        CursorIcon::ResizeNeSw => "nesw-resize",
        CursorIcon::Text => "text",
        CursorIcon::ZoomIn => "zoom-in",
        CursorIcon::ZoomOut => "zoom-out",
        _ => "default",
    });
}
