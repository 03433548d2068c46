//! A board's traces on the device. They take memory only while they are kept.

use super::{Gpu, Owned, memory::STORAGE};
use crate::{
    engine::EngineError,
    world::{Size, packed::board_words, traces::TraceWord},
};

pub struct TraceBuffer {
    pub buffer: Owned<wgpu::Buffer>,
    pub binding: wgpu::BindGroup,
}

impl TraceBuffer {
    /// Returns `None` if the device has no room. The board is then drawn without traces.
    pub async fn new(gpu: &Gpu, size: Size) -> Result<Option<Self>, EngineError> {
        let (bytes, limits) =
            (u64::from(board_words(size)) * size_of::<TraceWord>() as u64, gpu.device.limits());
        if bytes > limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) {
            return Ok(None);
        }
        let make = || {
            let buffer = gpu.buffer("traces", bytes, STORAGE);
            Self { binding: gpu.bind(gpu.traces_layout(), [buffer.as_entire_binding()]), buffer }
        };
        gpu.scoped(make).await.map_err(|error| gpu.fail(error))
    }
}
