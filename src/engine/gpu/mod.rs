//! The GPU engine. docs/architecture.md explains the layout and the stages.

mod adapter;
mod backend;
mod calibration;
mod census;
mod device;
mod edit;
pub(crate) mod kernels;
pub(crate) mod layout;
mod ledger;
mod memory;
pub(super) mod path;
mod picture;
mod profile;
mod readback;
mod reads;
mod reply;
mod resources;
pub(crate) mod route;
pub(crate) mod sabotage;
pub(crate) mod shaders;
mod submissions;
#[cfg(test)]
mod tests;
mod throttle;
mod traces;
mod transfer;
pub(crate) mod tuning;

pub use adapter::AdapterSummary;
pub(crate) use adapter::{Adapter, Display};
pub(crate) use backend::GpuBackend;
pub use device::Gpu;
pub(crate) use memory::Owned;
pub(crate) use picture::{BoardHandle, Pictures, TRACE_TEXELS};
pub(crate) use readback::Readback;
pub(crate) use reply::Reply;
