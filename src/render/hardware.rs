//! What computes a world, and what draws it.

use crate::engine::{Gpu, Processor};

#[derive(Clone, Default)]
pub struct Hardware {
    pub processor: Processor,
    /// If a GPU computes, it is this one. Without one there is no board to draw.
    pub display: Option<Gpu>,
}

impl Hardware {
    pub fn all_on(gpu: &Gpu) -> Self {
        Self { processor: Processor::Gpu(gpu.clone()), display: Some(gpu.clone()) }
    }

    pub fn draws_on_cpu(&self) -> bool {
        self.display.as_ref().is_some_and(|gpu| gpu.summary().software)
    }
}
