//! The GPU engine. docs/architecture.md explains the layout and the stages.

mod activity;
mod adapter;
mod backend;
mod board_reader;
pub(super) mod board_texture_pool;
pub(super) mod board_textures;
mod calibration;
mod census;
mod changes;
pub(super) mod circuit_source;
pub(super) mod completion;
mod device;
mod device_status;
mod edit;
pub(crate) mod fault_injection;
pub(crate) mod kernels;
pub(crate) mod layout;
mod memory;
mod notes;
pub(super) mod path;
mod profile;
mod readback;
mod resources;
pub(crate) mod shaders;
mod submissions;
#[cfg(test)]
mod tests;
pub(crate) mod texture_pair;
mod throttle;
mod traces;
mod transfer;
pub(crate) mod tuning;

pub use adapter::AdapterSummary;
pub(crate) use adapter::{Adapter, Display};
pub(crate) use backend::GpuBackend;
pub(crate) use board_texture_pool::BoardTexturePool;
pub(crate) use board_textures::{BoardTextures, DetailPlanes, ShownWords, TRACE_TEXELS};
pub(crate) use completion::Completion;
pub use device::Gpu;
pub(crate) use memory::Owned;
pub(crate) use readback::Readback;
