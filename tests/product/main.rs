//! Tests of the built program and the library, as a user meets them. They need only a graphics driver, which
//! may be a software one. They share one binary, so that it is linked once.

mod bench;
mod command_line;
mod conformance;
mod exploring;
mod export;
mod files;
mod interfaces;
mod library;
mod sharing;
mod structure;
#[path = "../support/mod.rs"]
mod support;
