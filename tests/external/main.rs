//! Tests that need other programs: Golly, ffmpeg, Xvfb, shader compilers and a second graphics driver.
//! Plain `cargo test` leaves them out. `scripts/test` installs those programs and runs them.

#[cfg(target_os = "linux")]
mod driver_choice;
#[cfg(target_os = "linux")]
mod drivers;
mod export;
mod golly;
#[cfg(target_os = "linux")]
mod screen;
mod shaders;
#[path = "../support/mod.rs"]
mod support;
#[cfg(target_os = "linux")]
mod window;
