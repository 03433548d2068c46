//! The GPU engine. docs/architecture.md explains the layout and the stages.

mod adapter;
mod backend;
mod device;
mod edit;
pub(crate) mod kernels;
pub(crate) mod layout;
mod ledger;
pub(super) mod path;
mod profile;
mod readback;
mod resources;
pub(crate) mod route;
pub(crate) mod sabotage;
pub(crate) mod shaders;
#[cfg(test)]
mod tests;
mod transfer;
pub(crate) mod tuning;

pub(crate) use adapter::Adapter;
pub use adapter::AdapterSummary;
pub(crate) use backend::GpuBackend;
pub use device::Gpu;
pub(crate) use readback::Readback;
pub(crate) use resources::BoardHandle;
