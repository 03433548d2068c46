//! Tests of the built program, as a user meets it. They share one binary, which links once.

mod bench;
mod command_line;
mod conformance;
#[cfg(target_os = "linux")]
mod drivers;
mod exploring;
mod export;
mod files;
mod golly;
mod released;
#[cfg(target_os = "linux")]
mod screen;
mod shaders;
mod sharing;
mod structure;
mod support;
#[cfg(target_os = "linux")]
mod window;
