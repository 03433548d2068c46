//! How work is cut into invocations and submissions. None of it changes a result.

use super::{
    shaders::{FLOOD_LANES, LIFE_GENERATIONS, LIFE_WORDS, TILE_ROWS, WORKGROUP_SIZE},
    texture_pair::TextureAccess,
};
use crate::world::{
    Size,
    packed::{WORD_CELLS, board_words, row_words},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// This many invocations keep the device busy. A board that would need more gets taller strips instead.
    pub invocations: u32,
    pub max_strip_rows: u32,
    /// A guess at the words and movers that one submission may go through, until some have been timed.
    pub submission_work: u64,
    /// After this many words in sequence, a workgroup of `flood` leaves the rest to the next round. A GPU's
    /// rounds are cheap, and bring in more workgroups. It is at most 16,384, because some drivers end longer
    /// loops.
    pub flood_steps: u32,
    pub reads: TextureAccess,
}

/// This limit keeps an invocation's loops below the 65,535 iterations after which some drivers end them.
const MAX_MOVERS_PER_INVOCATION: u32 = 512;
const MAX_TILES_PER_INVOCATION: u32 = 64;

impl Tuning {
    /// A software driver pays for every invocation and has few cores to fill; a GPU is the reverse.
    pub fn for_device(device_type: wgpu::DeviceType) -> Self {
        let (invocations, max_strip_rows, submission_work, flood_steps) = match device_type {
            wgpu::DeviceType::Cpu => {
                let cores = std::thread::available_parallelism().map_or(2, |cores| cores.get());
                (WORKGROUP_SIZE * cores as u32, 32, 1 << 17, 1 << 14)
            }
            wgpu::DeviceType::DiscreteGpu => (1 << 17, 16, 1 << 24, 1 << 10),
            _ => (1 << 14, 16, 1 << 21, 1 << 10),
        };
        Self {
            invocations,
            max_strip_rows,
            submission_work,
            flood_steps,
            reads: TextureAccess::Sampled,
        }
    }

    pub fn for_adapter(info: &wgpu::AdapterInfo) -> Self {
        let is_lavapipe = info.backend == wgpu::Backend::Vulkan && info.driver == "llvmpipe";
        let reads = if is_lavapipe { TextureAccess::Storage } else { TextureAccess::Sampled };
        Self { reads, ..Self::for_device(info.device_type) }
    }

    /// Returns a strip's height, which is a power of two up to 32.
    pub fn strip_rows(&self, size: Size) -> u32 {
        board_words(size).div_ceil(self.invocations).next_power_of_two().min(self.max_strip_rows)
    }

    pub fn strips(&self, size: Size) -> u32 {
        row_words(size) * size.height().div_ceil(self.strip_rows(size))
    }

    pub fn strip_groups(&self, size: Size) -> u32 {
        groups(self.strips(size))
    }

    /// `life` computes a margin above and below each strip, so its strips are taller. Each has as much
    /// independent work as eight of another stage, so fewer of them keep a large GPU busy.
    pub fn life_strip_rows(&self, size: Size) -> u32 {
        let invocations = (self.invocations / LIFE_GENERATIONS).max(self.invocations.min(1 << 12));
        // A last wave of invocations that is half empty takes as long as a full one.
        let (across, tallest) = (life_strips_across(size), LIFE_GENERATIONS * self.max_strip_rows);
        let waves = (across * size.height().div_ceil(tallest)).div_ceil(invocations);
        size.height().div_ceil(waves * invocations / across).max(LIFE_GENERATIONS)
    }

    pub fn life_groups(&self, size: Size) -> u32 {
        groups(life_strips_across(size) * size.height().div_ceil(self.life_strip_rows(size)))
    }

    /// Returns the workgroups for a stage that strides over the movers, of which there were recently this many.
    /// Any number of workgroups gets through any number of movers, so this only needs room for some growth.
    pub fn mover_groups(&self, size: Size, movers: usize) -> u32 {
        let fewest = (size.mover_limit() as u32).div_ceil(MAX_MOVERS_PER_INVOCATION);
        groups(self.invocations.min(2 * movers as u32 + 1024).max(fewest))
    }

    /// Returns the workgroups for strikes, and for what large flood fills leave to the next round.
    pub fn flood_groups(&self, size: Size, movers: usize) -> u32 {
        let fewest = tiles(size).div_ceil(FLOOD_LANES * MAX_TILES_PER_INVOCATION);
        let wanted = (movers as u32 / FLOOD_LANES + 64).min(tiles(size));
        groups(self.invocations).min(wanted).max(fewest)
    }
}

pub fn tiles(size: Size) -> u32 {
    row_words(size) * size.height().div_ceil(TILE_ROWS)
}

/// Returns the words in a row: whole strips, with room for half a word more of the row as it wraps around.
pub fn life_row_words(size: Size) -> u32 {
    (size.width() + WORD_CELLS / 2).div_ceil(WORD_CELLS).next_multiple_of(LIFE_WORDS)
}

fn life_strips_across(size: Size) -> u32 {
    life_row_words(size) / LIFE_WORDS
}

pub fn groups(invocations: u32) -> u32 {
    invocations.div_ceil(WORKGROUP_SIZE)
}
