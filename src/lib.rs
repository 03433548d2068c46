//! A nine-color Game of Life on the GPU: cells evolve through a rainbow, stagnant ones send out
//! spores that convert whole groups, and higher colors fight lower ones.
//!
//! A [`world::World`] is plain data, and every change to one is a [`world::Command`] that an
//! [`engine::Engine`] carries out. [`formats`] reads and writes worlds.

#![warn(missing_docs)]
// Much serves only `cli`, and a browser has no command line.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod analysis;
mod app;
pub mod bench;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod cli;
mod controller;
pub mod engine;
mod export;
pub mod formats;
mod platform;
mod record;
mod render;
mod search;
mod session;
mod storage;
#[cfg(test)]
mod testing;
#[cfg(target_family = "wasm")]
mod web;
pub mod world;
