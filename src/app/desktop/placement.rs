//! Keeps the window's size and position from one session to the next.

use winit::{
    dpi::{LogicalSize, PhysicalPosition},
    monitor::MonitorHandle,
    window::{Window, WindowAttributes},
};

use crate::storage::Settings;

/// A position is restored only if this many pixels of the title bar would be on a screen.
const GRIP: i32 = 48;

fn pair(settings: &Settings, name: &str, between: char) -> Option<(i32, i32)> {
    let (first, second) = settings.get(name)?.split_once(between)?;
    first.parse().ok().zip(second.parse().ok())
}

/// The screens may have changed, so a size is cut to fit, and a position that is on no screen is dropped.
pub fn restored(
    mut attributes: WindowAttributes,
    settings: &Settings,
    (primary, mut all): (LogicalSize<f32>, impl Iterator<Item = MonitorHandle>),
) -> WindowAttributes {
    let holds = |monitor: &MonitorHandle, (x, y): (i32, i32)| {
        let (corner, size) = (monitor.position(), monitor.size().cast::<i32>());
        (corner.x - GRIP..corner.x + size.width - GRIP).contains(&x)
            && (corner.y..corner.y + size.height - GRIP).contains(&y)
    };
    let place = pair(settings, "place", ',');
    let monitor = place.and_then(|place| all.find(|monitor| holds(monitor, place)));
    let screen = monitor.as_ref().map_or(primary, |it| it.size().to_logical(it.scale_factor()));
    if let Some((x, y)) = place.filter(|_| monitor.is_some()) {
        attributes = attributes.with_position(PhysicalPosition::new(x, y));
    }
    if let Some((width, height)) =
        pair(settings, "window", 'x').filter(|&(width, height)| width.min(height) > 0)
    {
        attributes = attributes.with_inner_size(LogicalSize::new(
            screen.width.min(width as f32),
            screen.height.min(height as f32),
        ));
    }
    match settings.get("maximized") {
        Some(maximized) => attributes.with_maximized(maximized == "true"),
        None => attributes,
    }
}

/// A maximized or full-screen window keeps the size and the position that it had before.
pub fn of(window: &Window) -> Settings {
    let mut settings = Settings::new();
    if window.fullscreen().is_some() || window.is_minimized() == Some(true) {
        return settings;
    }
    settings.insert("maximized".into(), window.is_maximized().to_string());
    if !window.is_maximized() {
        let size = window.inner_size().to_logical::<u32>(window.scale_factor());
        settings.insert("window".into(), format!("{}x{}", size.width, size.height));
        // Wayland does not report a window's position.
        settings.extend(
            window.outer_position().map(|at| ("place".into(), format!("{},{}", at.x, at.y))),
        );
    }
    settings
}
