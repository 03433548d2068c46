//! A nine-color Game of Life on the GPU: cells evolve through a rainbow, stagnant ones send out
//! spores that convert whole groups, and higher colors fight lower ones.
//!
//! With `sporelife = { version = "0.1", default-features = false }` in `Cargo.toml`, this program
//! draws a world after 300 generations:
//!
//! ```
//! use sporelife::engine::Engine;
//! use sporelife::render::{Look, Renderer};
//! use sporelife::world::{Command, Preset, Size};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let world = Preset::DEFAULT.world(Size::new(200, 200)?, 7);
//!     let mut engine = Engine::best(world);
//!     let mut renderer = Renderer::new(&mut engine, Look::Glow, [800, 800])?;
//!
//!     engine.apply(&Command::Advance(300))?;
//!     let path = std::env::temp_dir().join("sporelife.png");
//!     renderer.render(&mut engine)?.write_png(None, std::fs::File::create(&path)?)?;
//!     println!("wrote {}", path.display());
//! #   std::fs::remove_file(path)?;
//!     Ok(())
//! }
//! ```
//!
//! | module | has |
//! |---|---|
//! | [`world`] | worlds, rules and presets as plain data, and the [`Command`](world::Command)s that change a world |
//! | [`engine`] | the GPU, CPU and reference engines, which all give the same result, bit for bit |
//! | [`render`] | frames in any look, as RGBA pixels or as a texture |
//! | [`formats`] | reading and writing saves and Life patterns |
//! | [`bench`](mod@bench) | the benchmark's workloads |
//!
//! The API says *mover* for what the window calls a spore. The default feature, `app`, is the window and the
//! command line, and adds nothing to the API. The `examples` folder has three more programs.

#![warn(missing_docs)]
// The library's modules also hold what only the command line or the window uses.
#![cfg_attr(any(target_family = "wasm", not(feature = "app")), allow(dead_code, unused_imports))]

pub mod bench;
pub mod engine;
pub mod formats;
mod platform;
pub mod render;
#[cfg(test)]
mod testing;
pub mod world;

/// The version of wgpu that [`Gpu::from_device`](engine::Gpu::from_device) takes.
pub use wgpu;

#[cfg(feature = "app")]
mod analysis;
#[cfg(feature = "app")]
mod app;
#[cfg(feature = "app")]
mod bench_runner;
#[cfg(all(feature = "app", not(target_family = "wasm")))]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "app")]
mod compositor;
#[cfg(feature = "app")]
mod controller;
#[cfg(feature = "app")]
mod export;
#[cfg(feature = "app")]
mod job;
#[cfg(feature = "app")]
mod record;
#[cfg(feature = "app")]
mod search;
#[cfg(feature = "app")]
mod session;
#[cfg(feature = "app")]
mod storage;
#[cfg(all(feature = "app", target_family = "wasm"))]
mod web;
