//! Keeps the device supplied with short submissions, and queues edits between them.

use std::{collections::VecDeque, mem::offset_of, sync::Arc};

use async_trait::async_trait;

use super::{
    BoardHandle, Gpu, Readback,
    census::{self, Copies},
    edit,
    kernels::Stage,
    layout::{Control, Params},
    ledger::Ledger,
    path::{self, Batch, Path},
    profile::{StageTimes, Stopwatch},
    resources::{Dispatch, Resources},
    route::{Route, Texture},
    stride::Stride,
    traces::TraceBuffer,
    transfer::{self, Upload},
    tuning::Tuning,
};
use crate::{
    engine::{
        EngineError,
        backend::{Backend, Setup, Status},
    },
    platform::{Instant, offload},
    world::{
        Cell, Color, Edges, PackedWorld, Pattern, Point, Rule, Sample, Size, Soup, Span,
        packed::{self, WORD_CELLS, row_words, words_between},
        picture::{Detail, Details},
        traces::TRACED_GENERATIONS,
    },
};

/// One batch of generations runs while the next is queued, so the device never waits for the host.
const MAX_BATCHES: usize = 2;
/// Edits queue up without waiting, but not without end.
const MAX_SUBMISSIONS: usize = 16;

struct Submission {
    /// Absent for an edit or an upload.
    path: Option<Path>,
    generations: u64,
    work: u64,
    made_at: Instant,
    /// The target as it was then.
    target: u64,
    /// The control block at its end, after one for each census in it.
    control: Readback,
}

pub struct GpuBackend {
    gpu: Gpu,
    resources: Resources,
    setup: Setup,
    ledger: Ledger,
    in_flight: VecDeque<Submission>,
    /// Two things that are certain when set, and that let faster paths run.
    all_white: bool,
    timers_zero: bool,
    /// Rounds until the timers must be wound.
    wound_for: u32,
    stride: Stride,
    /// When the device finished the last submission that has been taken in.
    free_at: Option<Instant>,
    stopwatch: Option<Stopwatch>,
    keeps_traces: bool,
    log: Option<Vec<Sample>>,
}

impl GpuBackend {
    pub async fn new(gpu: &Gpu, world: &PackedWorld) -> Result<Self, EngineError> {
        let setup = Setup::of_packed(world);
        let path = Path::choose(&setup, !world.movers.is_empty(), world.is_all_white());
        let mut backend = Self::blank(gpu, setup, path).await?;
        backend.upload(world).await.map(|()| backend)
    }

    pub async fn of_soup(gpu: &Gpu, setup: Setup, soup: Soup) -> Result<Self, EngineError> {
        let mut backend =
            Self::blank(gpu, setup, Path::choose(&setup, false, soup.is_white())).await?;
        backend.fill(soup).await.map(|()| backend)
    }

    /// With no world yet, for one that will take this path.
    async fn blank(gpu: &Gpu, setup: Setup, path: Path) -> Result<Self, EngineError> {
        let backend = Self {
            gpu: gpu.clone(),
            resources: Resources::new(gpu, setup.size).await?,
            setup,
            ledger: Ledger::default(),
            in_flight: VecDeque::new(),
            all_white: false,
            timers_zero: false,
            wound_for: 0,
            stride: Stride::new(gpu.tuning.submission_work),
            free_at: None,
            stopwatch: None,
            keeps_traces: false,
            log: None,
        };
        // Some drivers compile a shader at its first dispatch on a board of a new shape, which should
        // not count as advancing.
        gpu.submit(backend.encoded(&path.rehearsal(&gpu.tuning, &setup)));
        Ok(backend)
    }

    /// Where the time of some generations goes, if the adapter has timestamps.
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
        backend.set_target(world.generation.saturating_add(generations))?;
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

    /// The generations that are still to be submitted before the first that leaves traces.
    fn untraced(&self) -> u64 {
        let traced = if self.resources.traces.is_some() { TRACED_GENERATIONS } else { 0 };
        self.status().target.saturating_sub(self.promised()).saturating_sub(traced)
    }

    /// For the next batch. Only rounds can leave traces, and fused generations cannot be counted.
    fn path(&self) -> Path {
        match Path::choose(&self.setup, self.status().movers > 0, self.all_white) {
            Path::Colors | Path::Life { .. } if self.untraced() == 0 => Path::Grounded,
            Path::Life { .. } if self.log.is_some() => Path::Colors,
            path => path,
        }
    }

    /// Brings the stored timers up to date.
    fn wind(&mut self) {
        if !self.timers_zero {
            let dispatches = path::wind(&self.gpu.tuning, self.setup.size, Texture::Board);
            self.gpu.submit(self.encoded(&dispatches));
            (self.ledger.steps_since_wind, self.wound_for) = (0, path::period(&self.setup.rule));
        }
    }

    /// They land before the next submission.
    fn write_params(&self) {
        let Status { generation, target, .. } = self.status();
        // The device compares only the low 32 bits, so a far target is approached in stages.
        let stop_at = target.min(generation.saturating_add(1 << 30)) as u32;
        let params = Params::new(&self.setup, &self.gpu.tuning, stop_at);
        self.gpu.queue.write_buffer(&self.resources.params, 0, bytemuck::bytes_of(&params));
    }

    fn encoded(&self, dispatches: &[Dispatch]) -> wgpu::CommandEncoder {
        self.write_params();
        let mut encoder = self.gpu.encoder();
        self.resources.encode(&self.gpu, &mut encoder, dispatches, None);
        encoder
    }

    fn submit(
        &mut self,
        encoder: wgpu::CommandEncoder,
        batch: Option<(Path, &Batch)>,
        copies: Option<Copies>,
    ) {
        let (made_at, target) = (self.gpu.clock.now(), self.status().target);
        let control = match copies {
            Some(copies) => copies.read(&self.gpu, encoder, &self.resources),
            None => transfer::read_control(&self.gpu, encoder, &self.resources),
        };
        let (generations, work) =
            batch.map_or((0, 0), |(_, batch)| (batch.generations, batch.work));
        let path = batch.map(|(path, _)| path);
        self.in_flight.push_back(Submission { path, generations, work, made_at, target, control });
    }

    /// Learns from the time that the device spent on a submission, which completed some generations.
    fn time(&mut self, submission: &Submission, completed: u64) {
        let started = self.free_at.map_or(submission.made_at, |free| free.max(submission.made_at));
        self.free_at = submission.control.reply.arrived_at();
        if let Some(ended) = self.free_at.filter(|_| submission.work > 0) {
            // The rounds that floods took count for nothing, and so do the spare ones.
            self.stride.learn(
                submission.work / submission.generations * completed.max(1),
                ended - started,
            );
        }
    }

    /// The generation that the submissions in flight reach if no flood holds them back.
    fn promised(&self) -> u64 {
        let in_flight: u64 = self.in_flight.iter().map(|submission| submission.generations).sum();
        self.status().generation.saturating_add(in_flight)
    }

    fn batches(&self) -> impl Iterator<Item = Path> {
        self.in_flight.iter().filter_map(|submission| submission.path)
    }

    fn top_up(&mut self) {
        // A change of path waits for an exact generation count.
        while self.batches().count() < MAX_BATCHES
            && self.promised() < self.status().target
            && self.batches().all(|other| other == self.path())
        {
            self.submit_batch(self.path());
        }
    }

    fn submit_batch(&mut self, path: Path) {
        let (gpu, resources, promised) = (&self.gpu, &self.resources, self.promised());
        let spare = if path == Path::Full { self.ledger.spare_rounds } else { 0 };
        let tuning = Tuning { submission_work: self.stride.work, ..gpu.tuning };
        let (left, untraced) = (self.status().target - promised, self.untraced());
        let wanted =
            if (1..left).contains(&untraced) { untraced } else { left.saturating_add(spare) };
        let mut batch =
            path.batch(&tuning, &self.setup, self.status().movers, wanted, self.wound_for);

        let has_timers = self.setup.rule.rate.is_some();
        let mut encoder = gpu.encoder();
        match untraced {
            0 => batch.trace(),
            _ => resources.forget_traces(&mut encoder),
        }
        if !has_timers && !self.timers_zero {
            transfer::clear_timers(gpu, resources, &mut encoder);
        }
        if !path.runs_in_rounds() {
            let reached = (promised + batch.generations) as u32;
            let counter = offset_of!(Control, status.generation) as u64;
            gpu.queue.write_buffer(&resources.control, counter, &reached.to_le_bytes());
        }
        self.write_params();
        let mut copies = None;
        if let Some(stopwatch) = &mut self.stopwatch {
            stopwatch.run(gpu, resources, &batch.dispatches);
        } else if self.log.is_some() {
            batch.count();
            copies = Some(Copies::encode(gpu, resources, &mut encoder, &batch.dispatches));
        } else {
            resources.encode(gpu, &mut encoder, &batch.dispatches, None);
        }
        if batch.ends_in_middle() {
            transfer::copy_texture(&mut encoder, resources.middle(), resources.cells());
        }
        gpu.adapter.sabotage.spoil_batch(
            promised + batch.generations,
            &mut encoder,
            &resources.control,
        );

        self.submit(encoder, Some((path, &batch)), copies);
        (self.timers_zero, self.wound_for) = (!has_timers, batch.wound_for);
        self.all_white &= self.setup.rule.keeps_white();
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
        let encoder = Upload::of_world(&self.gpu, resources, world).await?.encoder;

        if let Some(resources) = resized {
            self.resources = resources;
        }
        self.setup = Setup::of_packed(world);
        self.ledger.restart(world.generation, world.movers.len(), world.clock);
        (self.all_white, self.timers_zero) = (world.is_all_white(), world.has_blank_timers());
        self.start_over(encoder)
    }

    /// Submits what puts another world on the board.
    fn start_over(&mut self, encoder: wgpu::CommandEncoder) -> Result<(), EngineError> {
        self.in_flight.clear();
        (self.wound_for, self.stride) = (0, Stride::new(self.gpu.tuning.submission_work));
        self.submit(encoder, None, None);
        self.gpu.check()
    }

    /// The censuses of a batch that began at `generation`. A round that completed none repeats the last.
    fn enter_in_log(
        &mut self,
        censuses: &[Control],
        path: Option<Path>,
        mut generation: u64,
    ) -> Result<(), &'static str> {
        let Some(log) = &mut self.log else { return Ok(()) };
        let in_rounds = path.is_some_and(Path::runs_in_rounds);
        for control in censuses {
            if !in_rounds || control.status.generation != generation as u32 {
                let population = census::population(control, self.setup.size)?;
                generation = generation.saturating_add(1);
                log.push(Sample { generation, population, movers: control.status.movers.into() });
            }
        }
        (generation == self.status().generation).then_some(()).ok_or("generations with no census")
    }

    fn disbelieve(&self, what: &str) -> EngineError {
        self.gpu.fail(EngineError::DeviceLost(format!("it reported {what}")))
    }
}

#[async_trait(?Send)]
impl Backend for GpuBackend {
    fn setup(&self) -> Setup {
        self.setup
    }

    fn status(&self) -> Status {
        self.ledger.status
    }

    fn check_room(&self, size: Size) -> Result<(), EngineError> {
        self.gpu.check_room(size)
    }

    fn is_at_rest(&self) -> bool {
        !self.status().is_busy() && self.in_flight.is_empty()
    }

    fn soonest_stop(&self) -> u64 {
        self.promised().saturating_add((self.ledger.held && self.in_flight.is_empty()).into())
    }

    fn set_target(&mut self, generation: u64) -> Result<(), EngineError> {
        self.gpu.check()?;
        self.ledger.status.target = generation;
        self.top_up();
        Ok(())
    }

    async fn work(&mut self, mut may_wait: bool) -> Result<(), EngineError> {
        self.gpu.check()?;
        while let Some(&Submission { path, generations, target, ref control, .. }) =
            self.in_flight.front()
            && (may_wait || control.reply.has_arrived())
        {
            let (controls, before) = (control.values(&self.gpu).await?, self.status().generation);
            let (censuses, last) = controls.split_at(controls.len() - 1);
            let absorbed = self.ledger.absorb(&last[0], self.setup.size, generations, target);
            let logged = absorbed.and_then(|()| self.enter_in_log(censuses, path, before));
            logged.map_err(|what| self.disbelieve(what))?;
            if let Some(submission) = self.in_flight.pop_front() {
                self.time(&submission, self.status().generation - before);
            }
            may_wait &= path.is_none() && self.status().is_busy();
        }
        if !self.status().is_busy() {
            // The batches that are left hold only spare rounds, which find nothing to do.
            self.in_flight.retain(|submission| submission.path.is_none());
        }
        self.top_up();
        Ok(())
    }

    async fn load_packed(&mut self, world: Arc<PackedWorld>) -> Result<(), EngineError> {
        self.upload(&world).await
    }

    async fn fill(&mut self, soup: Soup) -> Result<(), EngineError> {
        self.setup.seed = soup.seed;
        let encoder = transfer::encode_soup(&self.gpu, &self.resources, &self.setup, soup);
        self.ledger.restart(0, 0, 0);
        (self.all_white, self.timers_zero) = (soup.is_white(), true);
        self.start_over(encoder)
    }

    fn set_laws(&mut self, rule: Rule, edges: Edges) -> Result<(), EngineError> {
        self.stride = Stride::new(self.gpu.tuning.submission_work);
        // The journal is for the old rate.
        (self.setup.rule, self.setup.edges, self.wound_for) = (rule, edges, 0);
        Ok(())
    }

    async fn write(&mut self, spans: Vec<Span>, removes_movers: bool) -> Result<(), EngineError> {
        let is_white = spans.iter().all(|span| span.color <= Color::White);
        let cells = spans.iter().map(|span| (span.end - span.start) as usize).sum();
        let patches = offload(cells, move || edit::patches(&spans)).await;
        self.work(self.in_flight.len() >= MAX_SUBMISSIONS).await?;

        self.all_white &= is_white;
        // The new cells may be stagnant before the period is over.
        self.wound_for = 0;
        self.write_params();
        let movers = if removes_movers { self.status().movers } else { 0 };
        self.submit(edit::encode(&self.gpu, &self.resources, &patches, movers), None, None);
        self.gpu.check()
    }

    fn log(&mut self) -> &mut Option<Vec<Sample>> {
        &mut self.log
    }

    async fn keep_traces(&mut self, keeps: bool) -> Result<(), EngineError> {
        if keeps != self.keeps_traces {
            self.resources.traces = match keeps {
                true => TraceBuffer::new(&self.gpu, self.setup.size).await?,
                false => None,
            };
            self.keeps_traces = keeps;
        }
        Ok(())
    }

    async fn board(&mut self, _: &Gpu, detail: Detail) -> Result<BoardHandle, EngineError> {
        if detail == Detail::Timers {
            self.wind();
        }
        let Ledger { status, mover_side, clock, .. } = self.ledger;
        let details = match (detail, &self.resources.traces) {
            (Detail::Timers, _) => Details::Timers { clock, planes: &*self.resources.timers },
            (Detail::Traces, Some(traces)) => Details::Traces(traces),
            _ => Details::None,
        };
        BoardHandle::copied(&self.gpu, self.setup, status, (&self.resources, mover_side), details)
            .await
    }

    async fn packed(&mut self) -> Result<PackedWorld, EngineError> {
        self.wind();
        let (gpu, resources) = (&self.gpu, &self.resources);
        let Setup { size, rule, edges, seed } = self.setup;
        let Ledger { status: Status { generation, movers, .. }, mover_side, clock, .. } =
            self.ledger;
        let all = || [0..row_words(size), 0..size.height()];
        let cells = transfer::read_cells(gpu, resources, all()).await?;
        let timers = transfer::read_timers(gpu, resources, all()).await?;
        let movers = transfer::read_movers(gpu, resources, mover_side, movers).await?;
        Ok(PackedWorld { size, rule, edges, seed, generation, clock, cells, timers, movers })
    }

    async fn population(&mut self) -> Result<[u64; 9], EngineError> {
        let (gpu, counts) = (&self.gpu, offset_of!(Control, population) as u64);
        gpu.queue.write_buffer(&self.resources.control, counts, bytemuck::bytes_of(&[0u32; 9]));
        let groups = gpu.tuning.strip_groups(self.setup.size);
        let encoder =
            self.encoded(&[Dispatch { stage: Stage::Census, route: Route::FORWARD, groups }]);
        let control = transfer::read_control(gpu, encoder, &self.resources);
        let control = control.values(gpu).await?[0];
        census::population(&control, self.setup.size).map_err(|what| self.disbelieve(what))
    }

    async fn cell(&mut self, point: Point) -> Result<Cell, EngineError> {
        let word = || words_between(point, point);
        let cells = transfer::read_cells(&self.gpu, &self.resources, word()).await?;
        let timers = transfer::read_timers(&self.gpu, &self.resources, word()).await?;
        let bit = point.x as usize % WORD_CELLS as usize;
        let Ledger { clock, steps_since_wind: steps, .. } = self.ledger;
        let stored = packed::cell_in(cells[0], &timers[0], clock, bit);
        let young = transfer::read_young_timer(&self.gpu, &self.resources, point, steps).await?;
        Ok(Cell {
            timer: young.filter(|_| stored.color.is_alive()).unwrap_or(stored.timer),
            ..stored
        })
    }

    async fn region(&mut self, low: Point, high: Point) -> Result<Pattern, EngineError> {
        let words =
            transfer::read_cells(&self.gpu, &self.resources, words_between(low, high)).await?;
        let cells = words.len() * WORD_CELLS as usize;
        Ok(offload(cells, move || packed::pattern_in(&words, low, high)).await)
    }
}
