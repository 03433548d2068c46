//! What a show needs of the desktop: the whole screen, and that it stays on.

use std::{
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use winit::{
    dpi::PhysicalSize,
    window::{Fullscreen, Window},
};

/// This is shorter than any time that X11's screen saver can sensibly be set to.
const RESET_INTERVAL: Duration = Duration::from_secs(20);

pub struct ShowMode {
    was_full_screen: bool,
    /// The size that the window had, if [`enter`](Self::enter) has resized it to the screen.
    old_size: Option<PhysicalSize<u32>>,
    /// The screen may sleep again once this is dropped.
    _awake: mpsc::Sender<()>,
}

impl ShowMode {
    pub fn enter(window: &Window) -> Self {
        let (was_full_screen, size) = (window.fullscreen().is_some(), window.inner_size());
        let may_resize = cfg!(target_os = "linux") && !was_full_screen && !window.is_maximized();
        window.set_fullscreen(Some(Fullscreen::Borderless(None)));
        // A kiosk's X server often has no window manager, and then nothing else resizes the window.
        let monitor = window.current_monitor().filter(|_| may_resize);
        let old_size =
            monitor.map(|monitor| window.request_inner_size(monitor.size())).map(|_| size);
        let (awake, ended) = mpsc::channel();
        _ = std::thread::Builder::new().spawn(move || keep_awake_until(&ended));
        Self { was_full_screen, old_size, _awake: awake }
    }

    pub fn leave(self, window: &Window) {
        if !self.was_full_screen {
            window.set_fullscreen(None);
        }
        self.old_size.into_iter().for_each(|size| _ = window.request_inner_size(size));
    }
}

/// This has a thread of its own, because the system's services may answer late, and Windows ties the request to
/// the thread that made it.
fn keep_awake_until(ended: &mpsc::Receiver<()>) {
    let mut request = keepawake::Builder::default();
    request.app_name("Sporelife").app_reverse_domain("sporelife").reason("A show is playing");
    // Each is asked for alone, because a Linux desktop may have the service for only one of them.
    let _inhibitors = [(true, false), (false, true)].map(|(display, idle)| {
        request.display(display).idle(idle).create().inspect_err(|error| log::info!("{error}"))
    });
    loop {
        reset_x11_screen_saver();
        if ended.recv_timeout(RESET_INTERVAL) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

/// An X server without a desktop blanks the screen by itself.
#[cfg(target_os = "linux")]
fn reset_x11_screen_saver() {
    use x11rb::protocol::xproto::{ConnectionExt, ScreenSaver};
    if let Ok((connection, _)) = x11rb::connect(None) {
        _ = connection.force_screen_saver(ScreenSaver::RESET).map(|request| request.check());
    }
}

#[cfg(not(target_os = "linux"))]
fn reset_x11_screen_saver() {}
