//! The CPU engine: the rules on tiles of bit planes, in vectors, on every core. docs/architecture.md explains it.

mod backend;
mod band;
mod board;
mod cells;
mod census;
mod circuit_generation;
mod circuit_tile;
mod claims;
mod compute;
mod counting;
mod dense_life;
mod flood;
mod fly;
mod generation;
mod grid;
mod kernel;
mod live;
mod neighborhood;
mod packing;
mod picture;
mod picture_row;
mod plane;
mod sleep;
mod stagnate;
#[cfg(test)]
mod tests;
mod tile_set;
mod timers;
mod tuning;
mod work;

pub(super) use backend::CpuBackend;
pub(crate) use tuning::Tuning;
