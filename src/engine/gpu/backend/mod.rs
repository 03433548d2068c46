//! Keeps the device supplied with short submissions, and queues edits between them.

mod batches;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use futures_lite::future::yield_now;

use super::{
    BoardTexturePool, BoardTextures, Completion, Gpu,
    board_reader::BoardReader,
    changes::Stamps,
    device_status::DeviceStatus,
    edit,
    kernels::Stage,
    layout::Params,
    notes::{SleepNotes, Strips},
    path::{self, ComputePath},
    profile::{StageTimes, Stopwatch},
    resources::{Dispatch, Resources},
    submissions::{SubmissionKind, Submissions},
    texture_pair::TexturePair,
    traces::TraceBuffer,
    transfer::{self, Upload},
};
use crate::{
    engine::{
        Capacity, EngineError, ReadFuture,
        backend::{Backend, Setup, Status},
        sample_log::SampleLog,
    },
    platform::offload,
    world::{
        Cell, Color, Edges, Mover, PackedWorld, Pattern, Point, Region, Rule, Sample, Size, Soup,
        Span, draw_data::DrawDetail, packed::board_words, traces::TRACED_GENERATIONS,
    },
};

/// An edit of more than one word of the board in this many can make its generations far slower.
const WORDS_A_LARGE_EDIT: u32 = 256;

pub struct GpuBackend {
    gpu: Gpu,
    resources: Resources,
    setup: Setup,
    device_status: DeviceStatus,
    submissions: Submissions,
    /// When one of these two is set it is certain to be true, and a faster path can run.
    all_white: bool,
    timers_zero: bool,
    /// The generation at which a rule without timers last began, and so cleared them.
    timers_cleared_at: Option<u64>,
    /// The number of rounds until the `wind` stage must bring the timers up to date.
    rounds_until_wind: u32,
    sleep_notes: SleepNotes,
    stamps: Stamps,
    /// Whether a board of white cells was last found to change so little that letting it sleep is quicker.
    is_quiet: bool,
    stopwatch: Option<Stopwatch>,
    keeps_traces: bool,
    /// Whether any generation has recorded traces since they were last cleared.
    has_traces: bool,
    /// The generation at which the traces must be complete.
    traces_needed_at: u64,
    log: Option<SampleLog>,
}

impl GpuBackend {
    pub async fn new(gpu: &Gpu, world: &PackedWorld) -> Result<Self, EngineError> {
        let setup = Setup::of_packed(world);
        let path = ComputePath::choose(&setup, !world.movers.is_empty(), world.is_all_white());
        let mut backend = Self::blank(gpu, setup, path).await?;
        backend.upload(world).await.map(|()| backend)
    }

    pub async fn of_soup(gpu: &Gpu, setup: Setup, soup: Soup) -> Result<Self, EngineError> {
        let mut backend =
            Self::blank(gpu, setup, ComputePath::choose(&setup, false, soup.is_white())).await?;
        backend.fill(soup).await.map(|()| backend)
    }

    /// Makes a backend that has no world yet, and compiles the stages of `path`.
    async fn blank(gpu: &Gpu, setup: Setup, path: ComputePath) -> Result<Self, EngineError> {
        let backend = Self {
            gpu: gpu.clone(),
            resources: Resources::new(gpu, setup.size).await?,
            setup,
            device_status: DeviceStatus::default(),
            submissions: Submissions::new(gpu),
            all_white: false,
            timers_zero: false,
            timers_cleared_at: None,
            rounds_until_wind: 0,
            sleep_notes: SleepNotes::Stale,
            stamps: Stamps::default(),
            is_quiet: false,
            has_traces: false,
            stopwatch: None,
            keeps_traces: false,
            traces_needed_at: 0,
            log: None,
        };
        // Some drivers compile a shader at its first dispatch on a board of a new shape, which should
        // not count as advancing.
        gpu.submit(backend.encoded(&path.warm_up(&gpu.tuning, &setup)));
        Ok(backend)
    }

    /// Measures each stage's time over some generations, if the adapter has timestamps.
    pub async fn time_stages(
        gpu: &Gpu,
        world: &PackedWorld,
        generations: u64,
    ) -> Result<Option<StageTimes>, EngineError> {
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Ok(None);
        }
        let mut backend = Self::new(gpu, world).await?;
        backend.stopwatch = Some(Stopwatch::default());
        let target = world.generation.saturating_add(generations);
        backend.set_target(target, target)?;
        let mut times = StageTimes::new();
        while !backend.is_at_rest() {
            backend.work(true).await?;
            backend
                .stopwatch
                .replace(Stopwatch::default())
                .unwrap_or_default()
                .add_to(gpu, &mut times)
                .await?;
        }
        Ok(Some(times))
    }

    /// Makes the notes about sleeping rows suit stages with these strips, or `life`, which has none. Returns the
    /// `max_age` that the submission needs.
    fn prepare_sleep_notes(
        &mut self,
        strips: Option<Strips>,
        encoder: &mut wgpu::CommandEncoder,
    ) -> u32 {
        let Some(strips) = strips else {
            self.sleep_notes = SleepNotes::Stale;
            self.stamps.note_all_changed();
            return 0;
        };
        if matches!(self.sleep_notes, SleepNotes::Of(current, _) if current == strips) {
            return 0;
        }
        match std::mem::replace(&mut self.sleep_notes, SleepNotes::Of(strips, self.stamps.next())) {
            SleepNotes::Blank => {}
            SleepNotes::Stale => self.resources.wake_all_rows(encoder),
            SleepNotes::Of(_, since) => {
                let stage = match strips {
                    Strips::Words => Stage::ResumeWords,
                    Strips::Fused => Stage::ResumeFused,
                };
                let (pair, groups) =
                    (TexturePair::FORWARD, self.gpu.tuning.strip_groups(self.setup.size));
                self.resources.encode(
                    &self.gpu,
                    encoder,
                    &[Dispatch { stage, pair, groups }],
                    None,
                );
                return self.stamps.max_age(since);
            }
        }
        0
    }

    /// Forgets what has been measured of the world, because much of it may have woken.
    fn forget_cost(&mut self) {
        self.submissions.forget_speed();
        self.is_quiet = false;
    }

    /// Brings the stored timers up to date.
    fn wind(&mut self) {
        if !self.timers_zero {
            let groups = self.gpu.tuning.scan_groups(self.setup.size);
            let mut encoder = self.encoded(&[Dispatch {
                stage: Stage::Wind,
                pair: TexturePair::FORWARD,
                groups,
            }]);
            transfer::copy_wound_at(&self.resources, &mut encoder);
            self.submit(SubmissionKind::Other, encoder);
            self.rounds_until_wind = path::period(&self.setup.rule);
        }
    }

    /// The parameters reach the device before the next submission. Only a stage that catches up with the board's
    /// changes reads `max_age`.
    fn write_params(&self, max_age: u32) {
        let Status { generation, target, .. } = self.status();
        // The device compares only the low 32 bits, so a far target is approached in stages.
        let stop_at = target.min(generation.saturating_add(1 << 30)) as u32;
        let stamp = self.stamps.now() as u32;
        let params =
            Params { stamp, max_age, ..Params::new(&self.setup, &self.gpu.tuning, stop_at) };
        let side = self.resources.is_swapped.into();
        let params = params.starting_at(&self.setup.rule, self.submitted_generation(), side);
        self.gpu.queue.write_buffer(&self.resources.params, 0, bytemuck::bytes_of(&params));
    }

    fn encoded(&self, dispatches: &[Dispatch]) -> wgpu::CommandEncoder {
        self.write_params(0);
        let mut encoder = self.gpu.encoder();
        self.resources.encode(&self.gpu, &mut encoder, dispatches, None);
        encoder
    }

    fn submit(&mut self, kind: SubmissionKind, encoder: wgpu::CommandEncoder) {
        self.submissions.push(kind, transfer::read_control(&self.gpu, encoder, &self.resources));
    }

    fn submitted_generation(&self) -> u64 {
        self.submissions.submitted_generation(self.status().generation)
    }

    async fn upload(&mut self, world: &PackedWorld) -> Result<(), EngineError> {
        let resized = match world.size == self.setup.size {
            true => None,
            false => {
                let mut resources = Resources::new(&self.gpu, world.size).await?;
                if self.keeps_traces {
                    resources.traces = TraceBuffer::new(&self.gpu, world.size).await?;
                }
                Some(resources)
            }
        };
        let resources = resized.as_ref().unwrap_or(&self.resources);
        let encoder = Upload::of_world(&self.gpu, resources, world).await?;

        if let Some(resources) = resized {
            self.resources = resources;
        }
        self.setup = Setup::of_packed(world);
        self.device_status.restart(world.generation, world.movers.len(), world.clock);
        (self.all_white, self.timers_zero) = (world.is_all_white(), world.has_blank_timers());
        self.start_over(encoder)
    }

    /// Submits the commands that put another world on the board.
    fn start_over(&mut self, encoder: wgpu::CommandEncoder) -> Result<(), EngineError> {
        (self.timers_cleared_at, self.sleep_notes) = (None, SleepNotes::Blank);
        self.stamps.note_all_changed();
        (self.rounds_until_wind, self.submissions) = (0, Submissions::new(&self.gpu));
        self.submit(SubmissionKind::Other, encoder);
        self.gpu.check()
    }

    fn reader(&self) -> BoardReader<'_> {
        let Self { gpu, resources, setup, device_status, submissions, .. } = self;
        BoardReader { gpu, resources, setup: *setup, device_status: *device_status, submissions }
    }
}

#[async_trait(?Send)]
impl Backend for GpuBackend {
    fn setup(&self) -> Setup {
        self.setup
    }

    fn status(&self) -> Status {
        self.device_status.status
    }

    fn check_room(&self, size: Size) -> Result<(), EngineError> {
        self.gpu.check_room(size)?;
        Ok(size.check_memory()?)
    }

    fn is_at_rest(&self) -> bool {
        !self.status().is_busy() && self.submissions.is_empty()
    }

    fn earliest_stop(&self) -> u64 {
        self.submitted_generation()
            .saturating_add((self.device_status.held && self.submissions.is_empty()).into())
    }

    fn set_target(&mut self, generation: u64, traces_needed_at: u64) -> Result<(), EngineError> {
        self.gpu.check()?;
        (self.device_status.status.target, self.traces_needed_at) = (generation, traces_needed_at);
        self.top_up();
        Ok(())
    }

    async fn work(&mut self, may_wait: bool) -> Result<(), EngineError> {
        self.gpu.check()?;
        if may_wait {
            // With a device that keeps up, a loop of waits would never yield, and could not be cancelled.
            yield_now().await;
            self.submissions.wait().await;
        }
        self.process_completions()
    }

    fn process_completions(&mut self) -> Result<(), EngineError> {
        self.gpu.check()?;
        while let Some(submission) = self.submissions.pop_answered() {
            self.apply_control(&submission)?;
        }
        self.top_up();
        Ok(())
    }

    fn next_completion(&self) -> Option<Completion> {
        self.submissions.next_completion()
    }

    fn capacity(&self) -> Option<Capacity> {
        let (throttle, has_room) =
            (self.submissions.throttle(), self.submissions.has_room_for_batch());
        let (work, traces) = (throttle.batch_work(), self.resources.traces.is_some());
        let [plain, costly] = [false, traces]
            .map(|it| self.path(u64::MAX, it).work_each(self.setup.size, self.status().movers));
        let traced = match work.checked_sub(TRACED_GENERATIONS * costly) {
            Some(left) => TRACED_GENERATIONS + left / plain,
            None => work / costly,
        };
        let [traced, untraced] =
            [traced, work / plain].map(|it| if has_room { it.max(1) } else { 0 });
        Some(Capacity { traced, untraced, rest: throttle.rest(self.gpu.clock.now()) })
    }

    fn take_device_time(&mut self) -> Duration {
        std::mem::take(&mut self.submissions.device_time)
    }

    async fn load_packed(&mut self, world: Arc<PackedWorld>) -> Result<(), EngineError> {
        self.upload(&world).await
    }

    async fn fill(&mut self, soup: Soup) -> Result<(), EngineError> {
        self.setup.seed = soup.seed;
        let encoder = transfer::encode_soup(&self.gpu, &self.resources, &self.setup, soup);
        self.device_status.restart(0, 0, 0);
        (self.all_white, self.timers_zero) = (soup.is_white(), true);
        self.start_over(encoder)
    }

    fn set_rule_and_edges(&mut self, rule: Rule, edges: Edges) {
        self.forget_cost();
        self.sleep_notes = SleepNotes::Stale;
        // The journal was made for the old rate, so the timers must be wound again.
        (self.setup.rule, self.setup.edges, self.rounds_until_wind) = (rule, edges, 0);
    }

    async fn write(&mut self, spans: Vec<Span>, removes_movers: bool) -> Result<(), EngineError> {
        let is_white = spans.iter().all(|span| span.color <= Color::White);
        let cells = spans.iter().map(|span| (span.end - span.start) as usize).sum();
        let patches = offload(cells, move || edit::patches(&spans)).await;
        self.work(self.submissions.is_full()).await?;

        self.all_white &= is_white;
        if patches.len() as u32 > board_words(self.setup.size) / WORDS_A_LARGE_EDIT {
            self.forget_cost();
        }
        // The new cells may be stagnant before the period is over, so the timers must be wound again.
        self.rounds_until_wind = 0;
        let movers = if removes_movers { self.status().movers } else { 0 };
        let kind = if movers > 0 { SubmissionKind::Erasure } else { SubmissionKind::Other };
        let mut encoder = self.gpu.encoder();
        let max_age = self.prepare_sleep_notes(Some(Strips::Words), &mut encoder);
        self.write_params(max_age);
        edit::encode(&self.gpu, &self.resources, &mut encoder, &patches, movers);
        self.submit(kind, encoder);
        self.gpu.check()
    }

    fn add_movers(&mut self, movers: &[Mover]) {
        self.forget_cost();
        self.all_white &= movers.iter().all(|mover| mover.color == Color::White);
        let DeviceStatus { status, mover_side, .. } = &mut self.device_status;
        transfer::append_movers(&self.gpu, &self.resources, *mover_side, status.movers, movers);
        status.movers += movers.len();
    }

    fn log(&mut self) -> &mut Option<SampleLog> {
        &mut self.log
    }

    async fn keep_traces(&mut self, keeps: bool) -> Result<(), EngineError> {
        if keeps != self.keeps_traces {
            self.resources.traces = match keeps {
                true => TraceBuffer::new(&self.gpu, self.setup.size).await?,
                false => None,
            };
            self.keeps_traces = keeps;
            self.stamps.note_all_changed();
        }
        Ok(())
    }

    async fn board(
        &mut self,
        _: &Gpu,
        texture_pool: &mut BoardTexturePool,
        detail: DrawDetail,
    ) -> ReadFuture<Option<BoardTextures>> {
        if detail == DrawDetail::Timers {
            self.wind();
        }
        let stamp = self.stamps.next();
        self.reader().board(texture_pool, detail, &|copied_at| {
            self.write_params(self.stamps.max_age(copied_at));
            stamp
        })
    }

    async fn packed(&mut self) -> ReadFuture<Option<PackedWorld>> {
        self.wind();
        let (world, cleared_at) = (self.reader().packed(), self.timers_cleared_at);
        // An unfinished flood fill can hold the board at that generation, whose timers have been cleared by
        // then.
        Box::pin(async move { Ok(world.await?.filter(|it| Some(it.generation) != cleared_at)) })
    }

    async fn sample(&mut self) -> ReadFuture<Sample> {
        self.write_params(0);
        self.reader().sample()
    }

    async fn living_bounds(&mut self) -> ReadFuture<Option<Region>> {
        self.write_params(0);
        self.reader().living_bounds()
    }

    async fn cell(&mut self, point: Point) -> ReadFuture<Cell> {
        self.reader().cell(point)
    }

    async fn region(&mut self, low: Point, high: Point) -> ReadFuture<Pattern> {
        self.reader().region(low, high)
    }
}
