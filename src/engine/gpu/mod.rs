//! The GPU engine. docs/architecture.md explains the layout and the stages.

mod device;
mod driver;
pub(crate) mod kernels;
pub(crate) mod layout;
mod path;
mod profile;
mod readback;
mod resources;
mod route;
pub(crate) mod shaders;
#[cfg(test)]
mod tests;
mod transfer;
pub(crate) mod tuning;

pub use device::{AdapterSummary, Gpu};
pub(crate) use driver::GpuBackend;
pub(crate) use readback::Readback;
pub(crate) use resources::BoardHandle;
