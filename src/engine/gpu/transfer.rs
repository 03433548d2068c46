//! Between a [`World`]'s rows of cells and the device's bit planes.

use std::{mem::offset_of, ops::Range};

use bytemuck::Zeroable;

use super::{
    Gpu, Readback,
    layout::{self, Control, PackedMover, Patch, Planes, TIMER_BITS, TimerPlanes, WORD_CELLS},
    resources::{BOARD_SHOWN, BoardHandle, Resources},
    shaders::MOVER_VERTICES,
};
use crate::{
    engine::EngineError,
    world::{Cell, Mover, Point, Size, Span, World},
};

/// Boards travel in bands of about this many words, which bounds the staging memory.
const BAND_WORDS: u32 = 1 << 18;

fn bands(size: Size) -> impl Iterator<Item = Range<u32>> {
    let rows = BAND_WORDS / layout::row_words(size);
    (0..size.height()).step_by(rows as usize).map(move |top| top..(top + rows).min(size.height()))
}

fn band_cells(size: Size, band: &Range<u32>) -> Range<usize> {
    (band.start * size.width()) as usize..(band.end * size.width()) as usize
}

fn words<T>(size: Size, values: &[T]) -> impl Iterator<Item = &[T]> {
    values.chunks(size.width() as usize).flat_map(|row| row.chunks(WORD_CELLS as usize))
}

fn words_mut<T>(size: Size, values: &mut [T]) -> impl Iterator<Item = &mut [T]> {
    values.chunks_mut(size.width() as usize).flat_map(|row| row.chunks_mut(WORD_CELLS as usize))
}

/// Replaces everything on an idle board of the world's size. Its claims are already clear.
pub fn upload(gpu: &Gpu, resources: &Resources, world: &World) -> Result<(), EngineError> {
    let (size, board) = (world.size(), &resources.board);
    show(gpu, board, world)?;
    for band in bands(size) {
        let timers: Vec<TimerPlanes> =
            words(size, &world.timers()[band_cells(size, &band)]).map(layout::to_planes).collect();
        write_band(gpu, &resources.timers, &band, &timers);
        gpu.drain()?;
    }
    let mut encoder = gpu.encoder();
    resources.forget_equal_rows(&mut encoder);
    gpu.submit(encoder);
    gpu.check()
}

impl BoardHandle {
    /// A picture of a world that another engine holds. It needs no compute stage.
    pub fn showing(gpu: &Gpu, world: &World) -> Result<Self, EngineError> {
        let size = world.size();
        gpu.check_room(size)?;
        let board = Self::new(gpu, size, world.movers().len().max(1), BOARD_SHOWN);
        show(gpu, &board, world).map(|()| board)
    }
}

/// Writes what a renderer reads.
fn show(gpu: &Gpu, board: &BoardHandle, world: &World) -> Result<(), EngineError> {
    let size = world.size();
    let movers: Vec<PackedMover> = world.movers().iter().map(Into::into).collect();
    let mut control = Control::zeroed();
    control.status.mover_draw = [movers.len() as u32 * MOVER_VERTICES, 1, 0, 0];
    control.status.generation = world.generation as u32;
    control.status.movers = movers.len() as u32;
    gpu.queue.write_buffer(&board.movers, 0, bytemuck::cast_slice(&movers));
    gpu.queue.write_buffer(&board.control, 0, bytemuck::bytes_of(&control));

    for band in bands(size) {
        let colors: &[u8] = bytemuck::cast_slice(&world.colors()[band_cells(size, &band)]);
        let planes: Vec<Planes> = words(size, colors).map(layout::to_planes).collect();
        write_band(gpu, &board.cells, &band, &planes);
    }
    gpu.check()
}

/// Sets every timer to 0, before the next submission.
pub fn clear_timers(gpu: &Gpu, resources: &Resources) {
    let size = resources.board.size;
    gpu.queue.write_buffer(&resources.board.control, offset_of!(Control, clock) as u64, &[0; 4]);
    let zeros = vec![TimerPlanes::default(); BAND_WORDS.min(layout::board_words(size)) as usize];
    bands(size).for_each(|band| write_band(gpu, &resources.timers, &band, &zeros));
}

fn write_band<T: bytemuck::Pod>(
    gpu: &Gpu,
    texture: &wgpu::TextureView,
    band: &Range<u32>,
    words: &[T],
) {
    let texture = texture.texture();
    let row_bytes = texture.format().block_copy_size(None).map(|texel| texel * texture.width());
    gpu.queue.write_texture(
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: 0, y: band.start, z: 0 },
            ..texture.as_image_copy()
        },
        bytemuck::cast_slice(words),
        wgpu::TexelCopyBufferLayout { bytes_per_row: row_bytes, ..Default::default() },
        wgpu::Extent3d { height: band.len() as u32, ..texture.size() },
    );
}

/// Reads an idle board's cells, timers and movers into an empty world of its size.
pub fn download(gpu: &Gpu, resources: &Resources, world: &mut World) -> Result<(), EngineError> {
    let (size, board) = (world.size(), &resources.board);
    let Control { status, clock, .. } = read_control(gpu, gpu.encoder(), resources).wait(gpu)?[0];

    let (colors, timers) = world.board_mut();
    for band in bands(size) {
        let [planes, offsets] = [&board.cells, &resources.timers]
            .map(|texture| Readback::of_rows(gpu, gpu.encoder(), texture.texture(), band.clone()));
        let packed = planes.wait::<Planes>(gpu)?.into_iter().zip(offsets.wait::<TimerPlanes>(gpu)?);
        let cells = band_cells(size, &band);
        let plain =
            words_mut(size, &mut colors[cells.clone()]).zip(words_mut(size, &mut timers[cells]));
        for ((colors, timers), (planes, offsets)) in plain.zip(packed) {
            for bit in layout::living(planes) {
                let timer = layout::value_at(&offsets, bit).wrapping_add(clock) % (1 << TIMER_BITS);
                colors[bit] = layout::unpack_color(layout::value_at(&planes, bit));
                timers[bit] = Cell::MAX_TIMER.min(timer as u16);
            }
        }
    }

    if status.movers > 0 {
        let offset = u64::from(status.mover_side) * board.movers.size() / 2;
        let length = u64::from(status.movers) * size_of::<PackedMover>() as u64;
        let movers = Readback::of_buffer(gpu, gpu.encoder(), &board.movers, offset, length);
        world.set_movers(movers.wait::<PackedMover>(gpu)?.into_iter().map(Mover::from).collect());
    }
    Ok(())
}

/// Submits `encoder`, and reads the control block as it leaves it.
pub fn read_control(gpu: &Gpu, encoder: wgpu::CommandEncoder, resources: &Resources) -> Readback {
    Readback::of_buffer(gpu, encoder, &resources.board.control, 0, size_of::<Control>() as u64)
}

/// One patch for each word that the sorted spans touch, in order.
pub fn patches(size: Size, spans: &[Span]) -> Vec<Patch> {
    let mut patches = Vec::new();
    let mut row = vec![Patch::zeroed(); layout::row_words(size) as usize];
    for spans in spans.chunk_by(|a, b| a.y == b.y) {
        for span in spans {
            for x in span.start / WORD_CELLS..span.end.div_ceil(WORD_CELLS) {
                let bits_below = |column: u32| {
                    (1u64 << column.saturating_sub(x * WORD_CELLS).min(WORD_CELLS)) - 1
                };
                let mask = (bits_below(span.end) & !bits_below(span.start)) as u32;
                let patch = &mut row[x as usize];
                patch.word = layout::pack_place(Point::new(x as i32, span.y as i32));
                patch.mask |= mask;
                for (bit, plane) in patch.cells.iter_mut().enumerate() {
                    *plane |= mask * (span.color as u32 >> bit & 1);
                }
            }
        }
        let touched = row.iter_mut().filter(|patch| patch.mask != 0);
        patches.extend(touched.map(|patch| std::mem::replace(patch, Patch::zeroed())));
    }
    patches
}
