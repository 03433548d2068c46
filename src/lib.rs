//! A nine-color Game of Life on the GPU: cells evolve through a rainbow, stagnant ones send out
//! spores that convert whole groups, and higher colors fight lower ones.
//!
//! A [`world::World`] is plain data, and every change to one is a [`world::Command`] that an
//! [`engine::Engine`] carries out. [`formats`] reads and writes worlds.

#![warn(missing_docs)]
// Much serves only `cli`, and a browser has no command line.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod app;
pub mod bench;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod cli;
mod conductor;
pub mod engine;
mod explore;
mod export;
pub mod formats;
mod numbers;
mod platform;
mod record;
mod render;
mod session;
mod store;
#[cfg(test)]
mod testing;
#[cfg(target_family = "wasm")]
mod web;
pub mod world;
