//! How work is cut into invocations and submissions. None of it changes a result.

use super::{
    route::Reads,
    shaders::{LIFE_GENERATIONS, LIFE_WORDS, TILE_ROWS, WORKGROUP_SIZE},
};
use crate::world::{
    Size,
    packed::{board_words, row_words},
};

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Invocations that keep the device busy. Beyond that many, strips grow taller instead.
    pub invocations: u32,
    pub max_strip_rows: u32,
    /// Words and movers that one submission may go through: a few hundredths of a second's worth.
    pub submission_work: u64,
    pub reads: Reads,
}

/// The most that one invocation takes, which keeps its loops below the 65,535 iterations after which
/// some drivers end them.
const MAX_MOVERS_PER_INVOCATION: u32 = 512;
const MAX_TILES_PER_INVOCATION: u32 = 64;

impl Tuning {
    /// A software driver pays for every invocation and has few cores to fill; a GPU is the reverse.
    pub fn for_device(device_type: wgpu::DeviceType) -> Self {
        let (invocations, max_strip_rows, submission_work) = match device_type {
            wgpu::DeviceType::Cpu => {
                let cores = std::thread::available_parallelism().map_or(2, |cores| cores.get());
                (WORKGROUP_SIZE * cores as u32, 32, 1 << 19)
            }
            wgpu::DeviceType::DiscreteGpu => (1 << 17, 16, 1 << 26),
            _ => (1 << 14, 16, 1 << 23),
        };
        Self { invocations, max_strip_rows, submission_work, reads: Reads::Sampled }
    }

    pub fn for_adapter(info: &wgpu::AdapterInfo) -> Self {
        let is_lavapipe = info.backend == wgpu::Backend::Vulkan && info.driver == "llvmpipe";
        let reads = if is_lavapipe { Reads::Storage } else { Reads::Sampled };
        Self { reads, ..Self::for_device(info.device_type) }
    }

    /// A power of two, up to 32.
    pub fn strip_rows(&self, size: Size) -> u32 {
        board_words(size).div_ceil(self.invocations).next_power_of_two().min(self.max_strip_rows)
    }

    pub fn strips(&self, size: Size) -> u32 {
        row_words(size) * size.height().div_ceil(self.strip_rows(size))
    }

    pub fn strip_groups(&self, size: Size) -> u32 {
        groups(self.strips(size))
    }

    /// `life` computes a margin above and below each strip, so its strips are taller.
    pub fn life_strip_rows(&self, size: Size) -> u32 {
        let rows = (life_strips_across(size) * size.height()).div_ceil(self.invocations);
        rows.clamp(LIFE_GENERATIONS, LIFE_GENERATIONS * self.max_strip_rows)
    }

    pub fn life_groups(&self, size: Size) -> u32 {
        groups(life_strips_across(size) * size.height().div_ceil(self.life_strip_rows(size)))
    }

    /// Workgroups for a stage that strides over at most this many movers.
    pub fn mover_groups(&self, movers: usize) -> u32 {
        self.striding_groups(movers as u32, MAX_MOVERS_PER_INVOCATION)
    }

    pub fn flood_groups(&self, size: Size) -> u32 {
        self.striding_groups(tiles(size), MAX_TILES_PER_INVOCATION)
    }

    fn striding_groups(&self, items: u32, most_each: u32) -> u32 {
        groups(self.invocations.min(items).max(items.div_ceil(most_each)))
    }
}

pub fn tiles(size: Size) -> u32 {
    row_words(size) * size.height().div_ceil(TILE_ROWS)
}

fn life_strips_across(size: Size) -> u32 {
    row_words(size).div_ceil(LIFE_WORDS)
}

pub fn groups(invocations: u32) -> u32 {
    invocations.div_ceil(WORKGROUP_SIZE)
}
