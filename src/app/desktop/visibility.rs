//! Tracks, from the system's events, whether anyone can see the window.

use winit::{event::WindowEvent, window::Window};

#[derive(Default)]
pub struct Visibility {
    is_occluded: bool,
    /// Windows reports a minimized window as having no area.
    is_empty: bool,
    /// X11 hides and minimizes a window by unmapping it.
    pub is_unmapped: bool,
}

impl Visibility {
    pub fn note(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::Resized(size) => self.is_empty = size.width.min(size.height) == 0,
            _ => {}
        }
    }

    pub fn is_hidden(&self) -> bool {
        self.is_occluded || self.is_empty || self.is_unmapped
    }
}

/// Calls `report` whenever X11 maps or unmaps the window, until it returns false. winit does not pass these
/// events on, so a thread listens for them on a connection of its own.
#[cfg(target_os = "linux")]
pub fn watch_mapping(window: &Window, report: impl Fn(bool) -> bool + Send + 'static) {
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use x11rb::{
        connection::Connection,
        protocol::{
            Event,
            xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask},
        },
    };

    let Ok(RawWindowHandle::Xlib(handle)) = window.window_handle().map(|handle| handle.as_raw())
    else {
        return;
    };
    let Ok((connection, _)) = x11rb::connect(None) else { return };
    let events = ChangeWindowAttributesAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
    _ = connection
        .change_window_attributes(handle.window as u32, &events)
        .map(|request| request.check());
    let next_change = move || loop {
        match connection.wait_for_event().ok()? {
            Event::MapNotify(_) => return Some(true),
            Event::UnmapNotify(_) => return Some(false),
            Event::DestroyNotify(_) => return None,
            _ => {}
        }
    };
    _ = std::thread::Builder::new().spawn(move || std::iter::from_fn(next_change).all(report));
}

#[cfg(not(target_os = "linux"))]
pub fn watch_mapping(_: &Window, _: impl Fn(bool) -> bool) {}
