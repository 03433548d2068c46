//! What differs from one system to another.

pub mod desktop;
mod panic;

pub use panic::{Panic, catch_panic, hush_caught_panics};
