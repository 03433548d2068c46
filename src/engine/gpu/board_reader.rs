//! Reads of a board, which are queued behind the work so far. The device may not have finished that work, so
//! the host may not know yet how far flood fills will let it get, or how many movers there will be.

use std::{mem::offset_of, ops::Range};

use super::{
    BoardTexturePool, BoardTextures, Gpu, Readback,
    board_texture_pool::MoverLists,
    census,
    device_status::DeviceStatus,
    kernels::Stage,
    layout::Control,
    notes::{self, WIND_PERIOD},
    resources::{Dispatch, Resources},
    submissions::Submissions,
    texture_pair::TexturePair,
    transfer,
};
use crate::{
    engine::{EngineError, ReadFuture, Setup, read_future::ready_read},
    platform::offload,
    world::{
        Cell, PackedWorld, Pattern, Point, Region, Sample, Size,
        draw_data::DrawDetail,
        packed::{self, PackedMover, Planes, TIMER_BITS, TimerPlanes, WORD_CELLS, words_between},
    },
};

/// Movers can appear all at once on a board that had none, so there is always room for this many.
const MIN_MOVER_ROOM: usize = 1 << 15;

pub struct BoardReader<'a> {
    pub gpu: &'a Gpu,
    pub resources: &'a Resources,
    pub setup: Setup,
    pub device_status: DeviceStatus,
    pub submissions: &'a Submissions,
}

impl BoardReader<'_> {
    /// Submits `encoder`. Gives the control block as that leaves it, and the device status at that point.
    fn control(&self, encoder: wgpu::CommandEncoder) -> ReadFuture<(Control, DeviceStatus)> {
        let (gpu, size, mut device_status) =
            (self.gpu.clone(), self.setup.size, self.device_status);
        let (known, control) = (
            device_status.status.generation,
            transfer::read_control(&gpu, encoder, self.resources),
        );
        let submitted_generation = self.submissions.submitted_generation(known);
        Box::pin(async move {
            let control: Control = control.values(&gpu).await?[0];
            let absorbed = device_status.apply_control(
                &control,
                size,
                submitted_generation - known,
                submitted_generation,
            );
            absorbed.map(|()| (control, device_status)).map_err(|what| gpu.fail_as_corrupt(what))
        })
    }

    /// Gives the device status after the queued work. The device is read only if the host cannot know it.
    fn device_status(&self, is_known: bool) -> ReadFuture<DeviceStatus> {
        if is_known {
            return ready_read(self.device_status);
        }
        let control = self.control(self.gpu.encoder());
        Box::pin(async { Ok(control.await?.1) })
    }

    /// The part of the movers' buffer that will hold the current list.
    fn mover_lists(&self, is_known: bool) -> MoverLists {
        let DeviceStatus { status, mover_side, .. } = self.device_status;
        match is_known {
            true => MoverLists { sides: mover_side..mover_side + 1, length: status.movers },
            false if !self.setup.rule.movers => MoverLists { sides: 0..2, length: status.movers },
            false => {
                let room = (2 * status.movers).max(MIN_MOVER_ROOM);
                MoverLists { sides: 0..2, length: room.min(self.setup.size.mover_limit()) }
            }
        }
    }

    fn cells(&self, words: [Range<u32>; 2]) -> ReadFuture<Vec<Planes>> {
        let (gpu, size, columns) = (self.gpu.clone(), self.setup.size, words[0].clone());
        let cells = transfer::read_words(&gpu, self.resources.cells(), 1, words);
        Box::pin(async move {
            let cells = cells.await?;
            let are_possible = packed::are_possible(&cells, columns, size);
            are_possible
                .then_some(cells)
                .ok_or_else(|| gpu.fail_as_corrupt("cells that cannot exist"))
        })
    }

    /// Reads the timers as of the last `wind`. Every bit pattern is a valid timer, so they need no check.
    fn timers(&self, words: [Range<u32>; 2]) -> ReadFuture<Vec<TimerPlanes>> {
        transfer::read_words(self.gpu, &self.resources.timers, TIMER_BITS, words)
    }

    /// The timers must have just been wound.
    pub fn packed(&self) -> ReadFuture<Option<PackedWorld>> {
        let (gpu, Setup { size, rule, edges, seed, offset }) = (self.gpu.clone(), self.setup);
        let all = || [0..packed::row_words(size), 0..size.height()];
        let is_known = !self.submissions.may_change_status();
        let (cells, timers, lists) =
            (self.cells(all()), self.timers(all()), self.mover_lists(is_known));
        let read_list = |side| {
            let (movers, start) = (&self.resources.movers, self.resources.mover_list(side));
            (side, Readback::of_buffer(&gpu, gpu.encoder(), movers, start, lists.bytes_each()))
        };
        let sides: Vec<_> =
            lists.sides.clone().filter(|_| lists.length > 0).map(read_list).collect();
        let device_status = self.device_status(is_known);
        Box::pin(async move {
            let DeviceStatus { status, mover_side, clock, .. } = device_status.await?;
            if status.movers > lists.length {
                return Ok(None);
            }
            let mut movers = Vec::<PackedMover>::new();
            if let Some((_, list)) = sides.iter().find(|(side, _)| *side == mover_side) {
                list.append_to(&gpu, &mut movers).await?;
            }
            movers.truncate(status.movers);
            movers.shrink_to_fit();
            if !movers.iter().all(|mover| mover.is_possible(size)) {
                return Err(gpu.fail_as_corrupt("spores that cannot exist"));
            }
            let (generation, cells, timers) = (status.generation, cells.await?, timers.await?);
            Ok(Some(PackedWorld {
                size,
                rule,
                edges,
                seed,
                offset,
                generation,
                clock,
                cells,
                timers,
                movers,
            }))
        })
    }

    /// For [`DrawDetail::Timers`], the timers must have just been wound. `prepare` gets the stamp from which on the
    /// textures lack the changes, writes the parameters, and returns the textures' new stamp.
    pub fn board(
        &self,
        texture_pool: &mut BoardTexturePool,
        detail: DrawDetail,
        prepare: &dyn Fn(u64) -> u64,
    ) -> ReadFuture<Option<BoardTextures>> {
        // An erasure is shown without waiting for its result. The last known list of movers still has every one
        // that is left, beside some that were erased.
        let is_known = !self.submissions.has_batches();
        let (lists, device_status) = (self.mover_lists(is_known), self.device_status(is_known));
        texture_pool.copy(
            self.gpu,
            (self.setup, self.resources),
            (detail, prepare),
            lists,
            device_status,
        )
    }

    /// The parameters must have been written.
    pub fn sample(&self) -> ReadFuture<Sample> {
        self.census(census::sample)
    }

    /// The parameters must have been written.
    pub fn living_bounds(&self) -> ReadFuture<Option<Region>> {
        self.census(|control, _, size| census::living_bounds(control, size))
    }

    /// `read` gets the control block after a census, with its generation.
    fn census<T: 'static>(
        &self,
        read: fn(&Control, u64, Size) -> Result<T, &'static str>,
    ) -> ReadFuture<T> {
        let (gpu, size, mut encoder) = (self.gpu.clone(), self.setup.size, self.gpu.encoder());
        encoder.clear_buffer(&self.resources.control, offset_of!(Control, population) as u64, None);
        let groups = gpu.tuning.scan_groups(size);
        let census = Dispatch { stage: Stage::Census, pair: TexturePair::FORWARD, groups };
        self.resources.encode(&gpu, &mut encoder, &[census], None);
        let control = self.control(encoder);
        Box::pin(async move {
            let (control, device_status) = control.await?;
            read(&control, device_status.status.generation, size)
                .map_err(|what| gpu.fail_as_corrupt(what))
        })
    }

    pub fn cell(&self, point: Point) -> ReadFuture<Cell> {
        let (gpu, is_known) = (self.gpu.clone(), self.submissions.is_empty());
        let [columns, rows] = words_between(point, point);
        let word = || [columns.clone(), rows.clone()];
        let (cells, timers) = (self.cells(word()), self.timers(word()));
        let steps = 0..1 + if is_known { self.device_status.steps_since_wind } else { WIND_PERIOD };
        let (strip_rows, resources) = (gpu.tuning.strip_rows(self.setup.size), self.resources);
        let strip = rows.start / strip_rows * packed::row_words(self.setup.size) + columns.start;
        let offsets =
            steps.clone().map(|step| resources.note_offset(notes::STEP_ROWS + step, strip));
        let (written_rows, row) =
            (Readback::of_numbers(&gpu, &resources.notes, offsets), rows.start % strip_rows);
        let pages = Readback::of_texels(
            &gpu,
            gpu.encoder(),
            resources.journal.texture(),
            [columns, rows, steps],
        );
        let device_status = self.device_status(is_known);
        Box::pin(async move {
            let (DeviceStatus { clock, steps_since_wind, .. }, bit) =
                (device_status.await?, point.x as u32 % WORD_CELLS);
            let stored = packed::cell_in(cells.await?[0], &timers.await?[0], clock, bit);
            // The journal has the cells that have restarted since the last `wind`.
            let pages = pages
                .values::<u32>(&gpu)
                .await?
                .into_iter()
                .zip(written_rows.values::<u32>(&gpu).await?);
            let mut newest_first = pages.take(steps_since_wind as usize + 1).rev();
            let age = newest_first.position(|(page, rows)| (page >> bit) & (rows >> row) & 1 != 0);
            let young = age.filter(|_| stored.color.is_alive()).map(|age| age as u16);
            Ok::<_, EngineError>(Cell { timer: young.unwrap_or(stored.timer), ..stored })
        })
    }

    pub fn region(&self, low: Point, high: Point) -> ReadFuture<Pattern> {
        let words = self.cells(words_between(low, high));
        Box::pin(async move {
            let words = words.await?;
            let cells = words.len() * WORD_CELLS as usize;
            Ok(offload(cells, move || packed::pattern_in(&words, low, high)).await)
        })
    }
}
