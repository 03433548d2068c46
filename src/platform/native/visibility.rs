//! Whether anyone can see a window.

use winit::window::Window;

pub struct Visibility {
    /// What the system last told.
    pub is_occluded: bool,
    /// X11 hides a window by unmapping it, which winit does not report.
    #[cfg(target_os = "linux")]
    x11: Option<(x11rb::rust_connection::RustConnection, u32)>,
}

impl Visibility {
    #[cfg(not(target_os = "linux"))]
    pub fn of(_: &Window) -> Self {
        Self { is_occluded: false }
    }

    #[cfg(target_os = "linux")]
    pub fn of(window: &Window) -> Self {
        use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
        let id = match window.window_handle().map(|handle| handle.as_raw()) {
            Ok(RawWindowHandle::Xlib(handle)) => Some(handle.window as u32),
            _ => None,
        };
        Self { is_occluded: false, x11: id.and_then(|id| Some((x11rb::connect(None).ok()?.0, id))) }
    }

    pub fn is_hidden(&self, window: &Window) -> bool {
        #[cfg(target_os = "linux")]
        if let Some((connection, id)) = &self.x11 {
            use x11rb::protocol::xproto::{ConnectionExt, MapState};
            let asked = connection.get_window_attributes(*id).ok();
            let state = asked.and_then(|asked| asked.reply().ok()).map(|reply| reply.map_state);
            if state.is_some_and(|state| state != MapState::VIEWABLE) {
                return true;
            }
        }
        let size = window.inner_size();
        self.is_occluded || window.is_minimized() == Some(true) || size.width.min(size.height) == 0
    }
}
