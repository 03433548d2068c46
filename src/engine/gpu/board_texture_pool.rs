//! Makes [`BoardTextures`]. Textures are reused, and then get only what has changed since they were last filled.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use wgpu::{Buffer, BufferUsages, TextureUsages, TextureView};

use super::{
    BoardTextures, DetailPlanes, Gpu, Owned, TRACE_TEXELS,
    device_status::DeviceStatus,
    kernels::{Stage, TIMER_FORMAT},
    resources::Resources,
    texture_pair::Texture,
    transfer,
};
use crate::{
    engine::{EngineError, ReadFuture, Setup, read_future::ready_read},
    world::{
        Size,
        draw_data::{BLOCK_ROWS, DrawData, DrawDetail, STRIPE_ROWS},
        packed::{PackedMover, TIMER_BITS, WordRange, row_words},
    },
};

const MOVER_BYTES: u64 = size_of::<PackedMover>() as u64;
/// Textures are released in bursts, so more than one set is kept for reuse.
const MAX_SPARE: usize = 2;

/// The start of one or both of a board's two lists of movers.
pub struct MoverLists {
    pub sides: Range<u32>,
    pub length: usize,
}

impl MoverLists {
    pub fn bytes_each(&self) -> u64 {
        self.length as u64 * MOVER_BYTES
    }
}

/// The textures and the buffer behind one [`BoardTextures`].
#[derive(Clone)]
struct TextureSet {
    gpu: Gpu,
    size: Size,
    cells: Owned<TextureView>,
    detail: DrawDetail,
    details: Option<Owned<TextureView>>,
    occupancy: Owned<TextureView>,
    movers: Owned<Buffer>,
    /// This is set once the device has confirmed that it had the memory.
    is_valid: Arc<OnceLock<()>>,
    /// For each stripe of rows, the columns of words that have changed since they were uploaded. It is empty while the
    /// textures are blank.
    outdated: Vec<Range<u32>>,
    /// For textures that the GPU engine fills, the stamp of the first changes that they lack. It is 0 while they are blank.
    copied_at: u64,
}

impl TextureSet {
    /// `written_by` is the usage with which the textures are filled.
    fn new(
        gpu: &Gpu,
        size: Size,
        detail: DrawDetail,
        mover_bytes: u64,
        written_by: TextureUsages,
    ) -> Self {
        let texture_usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | written_by;
        let texture = |label, texels_a_word, format| {
            gpu.texture(
                label,
                [row_words(size) * texels_a_word, size.height()],
                format,
                texture_usage,
            )
        };
        let (words, usage) =
            (Texture::Board.format(), BufferUsages::VERTEX | BufferUsages::COPY_DST);
        let blocks = [row_words(size), size.height().div_ceil(BLOCK_ROWS)];
        Self {
            gpu: gpu.clone(),
            size,
            cells: texture("shown cells", 1, words),
            detail,
            details: match detail {
                DrawDetail::None => None,
                DrawDetail::Timers => Some(texture("shown timers", TIMER_BITS, TIMER_FORMAT)),
                DrawDetail::Traces => Some(texture("shown traces", TRACE_TEXELS, words)),
            },
            occupancy: gpu.texture(
                "occupancy",
                blocks,
                wgpu::TextureFormat::R32Uint,
                texture_usage,
            ),
            // The buffer has spare room, so that it can be reused as the number of movers changes.
            movers: gpu.buffer("shown movers", mover_bytes.max(1 << 12).next_power_of_two(), usage),
            is_valid: Arc::default(),
            outdated: Vec::new(),
            copied_at: 0,
        }
    }

    /// Wraps the set as board textures that have no movers.
    fn into_handle(self, setup: Setup, generation: u64, clock: u32) -> BoardTextures {
        let details = match (self.detail, self.details) {
            (DrawDetail::Timers, Some(planes)) => DetailPlanes::Timers { clock, planes },
            (DrawDetail::Traces, Some(traces)) => DetailPlanes::Traces(traces),
            _ => DetailPlanes::None,
        };
        let Self { cells, occupancy, movers, .. } = self;
        BoardTextures {
            setup,
            generation,
            cells,
            details,
            occupancy,
            movers,
            mover_offset: 0,
            mover_count: 0,
        }
    }
}

/// Makes a simulation's board textures. It reuses the memory of those that nobody holds any more, because new
/// memory cannot be used until the device has confirmed that it has it.
#[derive(Default)]
pub struct BoardTexturePool(Vec<TextureSet>);

impl BoardTexturePool {
    /// Calls `fill` to submit the textures' contents. Details that the device has no room for are left out.
    fn make(
        &mut self,
        gpu: &Gpu,
        (size, mut detail, mover_bytes): (Size, DrawDetail, u64),
        written_by: TextureUsages,
        fill: impl FnOnce(&mut TextureSet),
    ) -> Result<ReadFuture<TextureSet>, EngineError> {
        let most = gpu.device.limits().max_texture_dimension_2d;
        if size.height() > most {
            let needed = format!("a texture side of {}", size.height());
            return Err(EngineError::TooLarge { size, needed, available: most.to_string() });
        }
        if row_words(size) * if detail == DrawDetail::Timers { TIMER_BITS } else { TRACE_TEXELS }
            > most
        {
            detail = DrawDetail::None;
        }
        let mut spare = 0;
        self.0.retain(|it| {
            let fits = it.gpu.is_same_device(gpu)
                && (it.size, it.detail) == (size, detail)
                && it.movers.size() >= mover_bytes;
            let is_spare = fits && !it.cells.is_shared() && it.is_valid.get().is_some();
            spare += usize::from(is_spare);
            fits && it.cells.is_shared() || is_spare && spare <= MAX_SPARE
        });
        if let Some(storage) =
            self.0.iter_mut().find(|it| !it.cells.is_shared() && it.is_valid.get().is_some())
        {
            fill(storage);
            return gpu.check().map(|()| ready_read(storage.clone()));
        }
        let (storage, memory_check) = gpu.reserve(size, || {
            let mut storage = TextureSet::new(gpu, size, detail, mover_bytes, written_by);
            fill(&mut storage);
            storage
        })?;
        self.0.push(storage.clone());
        Ok(Box::pin(async move {
            memory_check.await?;
            _ = storage.is_valid.set(());
            storage.gpu.check().map(|()| storage)
        }))
    }

    /// Makes the textures from a world in the host's memory. Only what has changed is uploaded.
    pub(in crate::engine) fn upload(
        &mut self,
        gpu: &Gpu,
        setup: Setup,
        generation: u64,
        &DrawData { detail, clock, ref movers, ref stripes, read }: &DrawData<'_>,
    ) -> ReadFuture<Option<BoardTextures>> {
        for (outdated, stripe) in
            self.0.iter_mut().flat_map(|it| it.outdated.iter_mut().zip(stripes))
        {
            *outdated = hull(outdated, &stripe.changed);
        }
        let write = |view: &TextureView, [columns, rows]: &WordRange, bytes: &[u8]| {
            let (texture, layout) =
                (view.texture(), transfer::rows_of((bytes.len() / rows.len()) as u32));
            let texels_a_word = texture.width() / row_words(setup.size);
            let origin = wgpu::Origin3d { x: columns.start * texels_a_word, y: rows.start, z: 0 };
            let extent = wgpu::Extent3d {
                width: columns.len() as u32 * texels_a_word,
                height: rows.len() as u32,
                ..Default::default()
            };
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                bytes,
                layout,
                extent,
            );
        };
        let storage = self.make(
            gpu,
            (setup.size, detail, size_of_val(&movers[..]) as u64),
            TextureUsages::COPY_DST,
            |storage| {
                let mut wanted =
                    std::mem::replace(&mut storage.outdated, vec![0..0; stripes.len()]);
                if wanted.is_empty() {
                    wanted = stripes.iter().map(|stripe| stripe.filled.clone()).collect();
                }
                for words in rectangles(&wanted, setup.size) {
                    let contents = read(&words);
                    write(&storage.cells, &words, bytemuck::cast_slice(&contents.cells));
                    let [columns, rows] = words.clone();
                    let masks =
                        contents.occupancy(columns.len(), storage.detail == DrawDetail::Traces);
                    let blocks = [columns, rows.start / BLOCK_ROWS..rows.end.div_ceil(BLOCK_ROWS)];
                    write(&storage.occupancy, &blocks, bytemuck::cast_slice(&masks));
                    storage.details.iter().for_each(|view| {
                        write(view, &words, bytemuck::cast_slice(&contents.details))
                    });
                }
                gpu.queue.write_buffer(&storage.movers, 0, bytemuck::cast_slice(movers));
                // The writes hold memory until the next submission, which a hidden window would never make.
                gpu.submit(gpu.encoder());
            },
        );
        let mover_count = movers.len() as u32;
        Box::pin(async move {
            let board = storage?.await?.into_handle(setup, generation, clock);
            Ok(Some(BoardTextures { mover_count, ..board }))
        })
    }

    /// Makes the textures from a board on the same device, without going by way of the host. See
    /// [`BoardReader::board`](super::board_reader::BoardReader::board) for `prepare`.
    pub(super) fn copy(
        &mut self,
        gpu: &Gpu,
        (setup, resources): (Setup, &Resources),
        (detail, prepare): (DrawDetail, &dyn Fn(u64) -> u64),
        lists: MoverLists,
        device_status: ReadFuture<DeviceStatus>,
    ) -> ReadFuture<Option<BoardTextures>> {
        let lacks_traces = detail == DrawDetail::Traces && resources.traces.is_none();
        let (detail, each) =
            (if lacks_traces { DrawDetail::None } else { detail }, lists.bytes_each());
        let storage = self.make(
            gpu,
            (setup.size, detail, each * lists.sides.len() as u64),
            TextureUsages::STORAGE_BINDING,
            |storage| {
                let mut encoder = gpu.encoder();
                for (place, side) in (0..).zip(lists.sides.clone()) {
                    let (from, list) = (&resources.movers, resources.mover_list(side));
                    encoder.copy_buffer_to_buffer(from, list, &storage.movers, place * each, each);
                }
                storage.copied_at = prepare(storage.copied_at);
                let mut stages = vec![
                    (Stage::CopyCells, &*storage.cells),
                    (Stage::FindOccupied, &*storage.occupancy),
                ];
                let copy_details = if detail == DrawDetail::Traces {
                    Stage::CopyTraces
                } else {
                    Stage::CopyTimers
                };
                stages.extend(storage.details.as_deref().map(|view| (copy_details, view)));
                resources.encode_picture(gpu, &mut encoder, &stages);
                gpu.submit(encoder);
            },
        );
        Box::pin(async move {
            let storage = storage?.await?;
            let DeviceStatus { status, mover_side, clock, .. } = device_status.await?;
            Ok((status.movers <= lists.length).then(|| BoardTextures {
                mover_offset: u64::from(mover_side - lists.sides.start) * each,
                mover_count: status.movers as u32,
                ..storage.into_handle(setup, status.generation, clock)
            }))
        })
    }
}

/// Returns the shortest range that holds two others.
fn hull(a: &Range<u32>, b: &Range<u32>) -> Range<u32> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b.clone(),
        (_, true) => a.clone(),
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}

/// Joins consecutive stripes that have the same columns, and leaves out those that have none.
fn rectangles(stripes: &[Range<u32>], size: Size) -> impl Iterator<Item = WordRange> {
    let mut top = 0;
    stripes.chunk_by(PartialEq::eq).filter_map(move |run| {
        let rows = top..size.height().min(top + run.len() as u32 * STRIPE_ROWS);
        top = rows.end;
        (!run[0].is_empty()).then(|| [run[0].clone(), rows])
    })
}
