use crate::engine::Gpu;

/// What the window runs on.
#[derive(Clone, Default)]
pub struct Hardware {
    /// Without one there is no board to draw.
    pub gpu: Option<Gpu>,
    /// Whether it also computes. Otherwise the CPU engine does.
    pub computes: bool,
}

impl Hardware {
    pub fn engine_gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref().filter(|_| self.computes)
    }
}
