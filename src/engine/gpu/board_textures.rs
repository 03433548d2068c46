//! What a renderer draws from: a world as it was at one moment, on the device that draws.

use bytemuck::Zeroable;
use wgpu::{Buffer, TextureView};

use super::{Gpu, Owned, transfer};
use crate::{
    engine::{ReadFuture, Setup, read_future::ready_read},
    world::{
        bits::{living, set_bits},
        draw_data::BLOCK_ROWS,
        packed::{self, Planes, TIMER_BITS, TimerPlanes, row_words},
        traces::TraceWord,
    },
};

/// Texels that a word's traces take, in the board's format.
pub const TRACE_TEXELS: u32 = (size_of::<TraceWord>() / size_of::<Planes>()) as u32;

/// The texture of a [`DrawDetail`].
#[derive(Clone, Debug, PartialEq)]
pub enum DetailPlanes {
    /// No detail was requested, or there is nothing to show.
    None,
    Timers {
        /// See [`PackedWorld::clock`](crate::world::PackedWorld::clock).
        clock: u32,
        planes: Owned<TextureView>,
    },
    Traces(Owned<TextureView>),
}

/// The textures never change, and they need no more than WebGL2 has.
#[derive(Clone, Debug, PartialEq)]
pub struct BoardTextures {
    pub setup: Setup,
    pub generation: u64,
    pub cells: Owned<TextureView>,
    pub details: DetailPlanes,
    /// Each texel is for [`BLOCK_ROWS`] words, one above the other. It has a bit set for each that may have something to
    /// show, so that a zoomed-out view need not read the others.
    pub occupancy: Owned<TextureView>,
    pub(super) movers: Owned<Buffer>,
    /// Where the movers begin in their buffer, in bytes.
    pub(super) mover_offset: u64,
    pub mover_count: u32,
}

impl BoardTextures {
    /// Returns the movers as an instance buffer, if there are any.
    pub fn movers(&self) -> Option<wgpu::BufferSlice<'_>> {
        (self.mover_count > 0).then(|| self.movers.slice(self.mover_offset..))
    }

    /// Reads back what a renderer would find, to be compared with another engine's. The reads are queued at once, so the
    /// textures are free for another picture before the result has arrived.
    pub fn read(&self, gpu: &Gpu) -> ReadFuture<ShownWords> {
        let (across, height) = (row_words(self.setup.size), self.setup.size.height());
        let all = || [0..across, 0..height];
        let blocks = [0..across, 0..height.div_ceil(BLOCK_ROWS)];
        let occupancy = transfer::read_words::<u32>(gpu, &self.occupancy, 1, blocks);
        let cells = transfer::read_words::<Planes>(gpu, &self.cells, 1, all());
        let (mut clock, mut offsets, mut traces) =
            (0, ready_read(Vec::new()), ready_read(Vec::new()));
        match &self.details {
            DetailPlanes::None => {}
            DetailPlanes::Traces(view) => {
                traces = transfer::read_words::<TraceWord>(gpu, view, TRACE_TEXELS, all())
            }
            DetailPlanes::Timers { clock: now, planes } => {
                (clock, offsets) =
                    (*now, transfer::read_words::<TimerPlanes>(gpu, planes, TIMER_BITS, all()));
            }
        }
        Box::pin(async move {
            let occupancy = occupancy.await?;
            let is_occupied = |index: u32| {
                let (x, y) = (index % across, index / across);
                occupancy[(y / BLOCK_ROWS * across + x) as usize] >> (y % BLOCK_ROWS) & 1 != 0
            };
            let shown = |(index, word)| if is_occupied(index) { word } else { [0; 4] };
            let cells: Vec<Planes> = (0..).zip(cells.await?).map(shown).collect();
            let mut timers = Vec::new();
            for (&cells, offsets) in cells.iter().zip(&offsets.await?) {
                timers.extend(
                    set_bits(living(cells))
                        .map(|bit| packed::cell_in(cells, offsets, clock, bit).timer),
                );
            }
            let traces = (0..)
                .zip(traces.await?)
                .filter(|&(index, word)| is_occupied(index) && word != TraceWord::zeroed());
            Ok(ShownWords { cells, timers, traces: traces.collect() })
        })
    }
}

/// The contents of [`BoardTextures`], less the words that they mark as having nothing to show.
#[derive(Debug, PartialEq)]
pub struct ShownWords {
    pub cells: Vec<Planes>,
    /// The timers of the living cells, in order.
    pub timers: Vec<u16>,
    /// The words that have traces, each with its index.
    pub traces: Vec<(u32, TraceWord)>,
}
