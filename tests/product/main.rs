//! Tests of the built program, as a user meets it. They share one binary, which links once.

mod command_line;
mod conformance;
mod export;
mod files;
mod golly;
mod released;
mod support;
#[cfg(target_os = "linux")]
mod window;
