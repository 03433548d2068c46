//! How work is cut into invocations and submissions. None of it changes a result.

use super::{
    shaders::{
        FUSED_WORDS, LIFE_GENERATIONS, LIFE_WORDS, MAX_MOVERS_A_LANE, TILE_ROWS, WORKGROUP_SIZE,
    },
    texture_pair::TextureAccess,
};
use crate::world::{
    Size,
    packed::{WORD_CELLS, board_words, row_words},
};

/// The size of a workgroup of `fly`. Its invocations diverge, and wait for the slowest after each tile of a flood fill.
/// So it is as many as the device runs in step anyway.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoverLanes {
    Narrow = 8,
    Wide = 32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// This many invocations keep the device busy. A board that would need more gets taller strips instead.
    pub invocations: u32,
    pub max_strip_rows: u32,
    /// Beyond `invocations`, an invocation of a stage that skips sleeping strips has this many strips. It is at most
    /// 16, because some drivers end longer loops.
    pub strips_an_invocation: u32,
    pub mover_lanes: MoverLanes,
    /// A guess at the words and movers that one submission may go through, until some have been timed.
    pub submission_work: u64,
    /// After this many words in sequence, a workgroup's flood fill leaves the rest to the next round. A GPU's
    /// rounds are cheap, and bring in more workgroups. It is at most 16,384, because some drivers end longer
    /// loops.
    pub flood_steps: u32,
    pub reads: TextureAccess,
    /// Whether the two largest stages are used: `wind_and_fly` and `fused_colors`. Direct3D 12's compiler takes seconds over
    /// each at every start, so there smaller stages do their work.
    pub has_large_stages: bool,
}

/// These keep an invocation's loops below the 65,535 iterations after which some drivers end them.
const MAX_TILES_A_LANE: u32 = 256;
const MAX_SIFTED_MOVERS_AN_INVOCATION: u32 = 512;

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
        let is_software = device_type == wgpu::DeviceType::Cpu;
        Self {
            invocations,
            max_strip_rows,
            strips_an_invocation: if is_software { 16 } else { 1 },
            mover_lanes: if is_software { MoverLanes::Narrow } else { MoverLanes::Wide },
            submission_work,
            flood_steps,
            reads: TextureAccess::Sampled,
            has_large_stages: true,
        }
    }

    pub fn for_adapter(info: &wgpu::AdapterInfo) -> Self {
        let is_lavapipe = info.backend == wgpu::Backend::Vulkan && info.driver == "llvmpipe";
        let reads = if is_lavapipe { TextureAccess::Storage } else { TextureAccess::Sampled };
        Self {
            reads,
            has_large_stages: info.backend != wgpu::Backend::Dx12,
            ..Self::for_device(info.device_type)
        }
    }

    /// Whether the device skips a branch that no invocation of a wave takes. Only a software driver does not, and only
    /// that has narrow workgroups.
    pub fn skips_branches(&self) -> bool {
        self.mover_lanes == MoverLanes::Wide
    }

    /// Numbers the combinations of the fields that the shaders' source depends on, from 0 to 3.
    pub fn shader_variant(&self) -> usize {
        2 * self.reads as usize + usize::from(self.mover_lanes == MoverLanes::Wide)
    }

    /// Returns a strip's height, which is a power of two up to 32.
    pub fn strip_rows(&self, size: Size) -> u32 {
        board_words(size).div_ceil(self.invocations).next_power_of_two().min(self.max_strip_rows)
    }

    pub fn strips(&self, size: Size) -> u32 {
        row_words(size) * size.height().div_ceil(self.strip_rows(size))
    }

    /// Returns the workgroups for a stage that has one invocation for each strip.
    pub fn strip_groups(&self, size: Size) -> u32 {
        groups(self.strips(size))
    }

    /// Returns the workgroups for a stage that skips sleeping strips.
    pub fn scan_groups(&self, size: Size) -> u32 {
        groups(self.scan_invocations(self.strips(size)))
    }

    fn scan_invocations(&self, strips: u32) -> u32 {
        strips.div_ceil(self.strips_an_invocation).max(strips.min(self.invocations))
    }

    /// `fused_colors` computes a margin above and below each strip, so its strips are taller.
    pub fn fused_strip_rows(&self, size: Size) -> u32 {
        (2 * self.strip_rows(size)).min(u32::BITS)
    }

    pub fn fused_groups(&self, size: Size) -> u32 {
        let strips = row_words(size).div_ceil(FUSED_WORDS)
            * size.height().div_ceil(self.fused_strip_rows(size));
        groups(self.scan_invocations(strips))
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

    /// Returns the workgroups for sifting the movers, of which there were recently this many.
    pub fn sift_groups(&self, size: Size, movers: usize) -> u32 {
        let fewest = (size.mover_limit() as u32).div_ceil(MAX_SIFTED_MOVERS_AN_INVOCATION);
        groups(self.invocations.min(2 * movers as u32 + 1024).max(fewest))
    }

    /// Returns the workgroups of `fly`, for about this many movers and for what large flood fills leave to the next
    /// round. Movers that are too many for them take another round, so this only needs room for some growth.
    pub fn fly_groups(&self, size: Size, movers: usize) -> u32 {
        let (lanes, expected) = (self.mover_lanes as u32, 2 * movers as u32 + 2048);
        let fewest =
            expected.div_ceil(MAX_MOVERS_A_LANE).max(tiles(size).div_ceil(MAX_TILES_A_LANE));
        let busy = self.invocations
            / if self.mover_lanes == MoverLanes::Narrow { WORKGROUP_SIZE / lanes } else { 1 };
        busy.min(expected).max(fewest).div_ceil(lanes)
    }

    /// Returns the workgroups of `wind_and_fly` that wind. A dispatch has at most 65,535 in all.
    pub fn wind_groups(&self, size: Size) -> u32 {
        self.scan_invocations(self.strips(size)).div_ceil(self.mover_lanes as u32).min(1 << 15)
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
