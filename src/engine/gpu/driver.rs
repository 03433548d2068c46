//! Keeps the device supplied with short submissions, and carries out edits between them.

use std::{collections::VecDeque, mem::offset_of};

use super::{
    Gpu, Readback,
    kernels::Stage,
    layout::{self, Control, CountSet, Params},
    path::Path,
    profile::{self, StageTimes},
    resources::{BoardHandle, Dispatch, MAX_PATCHES, Resources},
    route::Route,
    transfer, tuning,
};
use crate::{
    engine::{
        EngineError,
        backend::{Backend, Census, Setup, Status},
    },
    world::{Cell, Color, Counts, Edges, Point, Rule, Size, Span, World},
};

/// One submission runs while the next is queued, so the device never waits for the host.
const MAX_IN_FLIGHT: usize = 2;

struct Submission {
    path: Path,
    generations: u64,
    /// The target as it was then.
    target: u64,
    control: Readback,
}

pub struct GpuBackend {
    gpu: Gpu,
    resources: Resources,
    setup: Setup,
    status: Status,
    in_flight: VecDeque<Submission>,
    /// Rounds to submit beyond the generations left, because floods are holding some back.
    spare_rounds: u64,
    /// The movers of the next generation have flown, so it must be completed.
    held: bool,
    /// The device's own count at the last read, which wraps and restarts with each load.
    limited_generations: u32,
    /// Two things that are certain when set, and that let faster paths run.
    all_white: bool,
    timers_zero: bool,
    stage_times: Option<StageTimes>,
}

impl GpuBackend {
    pub fn new(gpu: &Gpu, world: &World) -> Result<Self, EngineError> {
        let mut backend = Self {
            gpu: gpu.clone(),
            resources: Resources::new(gpu, world.size())?,
            setup: Setup::of(world),
            status: Status::default(),
            in_flight: VecDeque::new(),
            spare_rounds: 0,
            held: false,
            limited_generations: 0,
            all_white: false,
            timers_zero: false,
            stage_times: None,
        };
        // Some drivers compile a shader at its first dispatch on a board of a new shape, which should
        // not count as advancing.
        let path = Path::choose(&backend.setup, !world.movers().is_empty(), world.is_all_white());
        backend.write_params(0, Point::default());
        backend.run_now(&path.rehearsal(&gpu.tuning, world.size()))?;
        backend.load(world)?;
        Ok(backend)
    }

    /// Where the time of some generations goes, if the adapter has timestamps.
    pub fn time_stages(
        gpu: &Gpu,
        world: &World,
        generations: u64,
    ) -> Result<Option<StageTimes>, EngineError> {
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Ok(None);
        }
        let mut backend = Self { stage_times: Some(StageTimes::new()), ..Self::new(gpu, world)? };
        backend.set_target(world.generation.saturating_add(generations))?;
        while backend.status.is_busy() {
            backend.work(true)?;
        }
        Ok(backend.stage_times)
    }

    pub(super) fn path(&self) -> Path {
        Path::choose(&self.setup, self.status.movers > 0, self.all_white)
    }

    fn write_params(&self, patch_count: usize, probe: Point) {
        let Setup { size, rule, edges, seed } = self.setup;
        let flag = |on: bool| if on { u32::MAX } else { 0 };
        let with_self =
            |counts: Counts| CountSet::new(rule.below_death(counts).iter().map(|n| n + 1));
        // The device compares only the low 32 bits, so a far target is approached in stages.
        let stop_at = self.status.target.min(self.status.generation.saturating_add(1 << 30));
        let params = Params {
            birth: CountSet::new(rule.birth.iter()),
            survival: with_self(rule.survival),
            evolution: with_self(rule.evolution),
            evolution_first: flag(rule.evolution_first),
            has_timers: flag(rule.rate.is_some()),
            has_movers: flag(rule.movers),
            has_fights: flag(rule.fights),
            rate: rule.rate.unwrap_or_default().into(),
            wraps: flag(edges == Edges::Wrap),
            width: size.width(),
            height: size.height(),
            row_words: layout::row_words(size),
            strip_shift: self.gpu.tuning.strip_rows(size).ilog2(),
            life_strip_rows: self.gpu.tuning.life_strip_rows(size),
            mover_limit: size.mover_limit() as u32,
            seed,
            stop_at: stop_at as u32,
            patch_count: patch_count as u32,
            probe: layout::pack_place(probe),
        };
        self.gpu.queue.write_buffer(&self.resources.params, 0, bytemuck::bytes_of(&params));
    }

    /// Runs a few dispatches on the idle board and waits for them.
    fn run_now(&self, dispatches: &[Dispatch]) -> Result<Control, EngineError> {
        let mut encoder = self.gpu.encoder();
        self.resources.encode(&self.gpu, &mut encoder, dispatches, None);
        Ok(transfer::read_control(&self.gpu, encoder, &self.resources).wait(&self.gpu)?[0])
    }

    /// The generation that the submissions in flight reach if no flood holds them back.
    fn promised(&self) -> u64 {
        let in_flight: u64 = self.in_flight.iter().map(|submission| submission.generations).sum();
        self.status.generation.saturating_add(in_flight)
    }

    fn top_up(&mut self) -> Result<(), EngineError> {
        let path = self.path();
        // A change of path waits for an exact generation count.
        while self.in_flight.len() < MAX_IN_FLIGHT
            && self.promised() < self.status.target
            && self.in_flight.iter().all(|submission| submission.path == path)
        {
            self.submit(path)?;
        }
        Ok(())
    }

    fn submit(&mut self, path: Path) -> Result<(), EngineError> {
        let (gpu, resources) = (&self.gpu, &self.resources);
        let spare = if path == Path::Full { self.spare_rounds } else { 0 };
        let wanted = (self.status.target - self.promised()).saturating_add(spare);
        let batch = path.batch(&gpu.tuning, self.setup.size, self.status.movers, wanted);
        self.write_params(0, Point::default());

        assert!(!gpu.adapter.sabotage.has_begun("crash", self.promised()), "an injected panic");
        let mut encoder = gpu.encoder();
        if gpu.adapter.sabotage.has_begun("error", self.promised()) {
            encoder.clear_buffer(&resources.params, 1, None);
        }
        if !path.runs_in_rounds() {
            let reached = (self.promised() + batch.generations) as u32;
            let counter = offset_of!(Control, status.generation) as u64;
            gpu.queue.write_buffer(&resources.board.control, counter, &reached.to_le_bytes());
        }
        let has_timers = self.setup.rule.rate.is_some();
        if !has_timers && !self.timers_zero {
            transfer::clear_timers(gpu, resources);
        }
        if let Some(times) = &mut self.stage_times {
            let timed = std::mem::replace(&mut encoder, gpu.encoder());
            profile::run_timed(gpu, resources, timed, &batch.dispatches, times)?;
        } else {
            resources.encode(gpu, &mut encoder, &batch.dispatches, None);
        }
        if batch.ends_in_middle() {
            resources.copy_middle_to_board(&mut encoder);
        }

        let control = transfer::read_control(gpu, encoder, resources);
        let (generations, target) = (batch.generations, self.status.target);
        self.in_flight.push_back(Submission { path, generations, target, control });
        self.timers_zero = !has_timers;
        self.all_white &= self.setup.rule.keeps_white();
        Ok(())
    }

    /// Takes in the control block as it was left by at most `rounds` generations toward `target`.
    fn absorb(&mut self, control: &Control, rounds: u64, target: u64) -> Result<(), EngineError> {
        let mut reported = control.status.generation;
        if self.gpu.adapter.sabotage.has_begun("lie", self.status.generation) {
            reported ^= 1 << 20;
        }
        let completed = u64::from(reported.wrapping_sub(self.status.generation as u32));
        let limited = control.status.limited_generations.wrapping_sub(self.limited_generations);
        let due = rounds.min(target.saturating_sub(self.status.generation));
        let movers = control.status.movers as usize;
        // Metal reports its faults in no other way.
        let impossible = [
            (completed > due, "more generations than it was given"),
            (completed == 0 && due > 0 && control.held == 0, "no progress"),
            (u64::from(limited) > completed, "more dropped spawns than generations"),
            (movers > self.setup.size.mover_limit(), "more spores than there is room for"),
            (control.status.mover_side > 1 || control.held > 1, "a damaged status"),
        ];
        if let Some((_, what)) = impossible.into_iter().find(|&(is_so, _)| is_so) {
            return Err(self.disbelieve(what));
        }
        self.status.generation += completed;
        self.status.movers = movers;
        self.status.spawn_limited_generations += u64::from(limited);
        self.limited_generations = control.status.limited_generations;
        self.held = control.held != 0;
        self.spare_rounds =
            if self.status.is_busy() { 2 * rounds.saturating_sub(completed) } else { 0 };
        Ok(())
    }

    fn disbelieve(&self, what: &str) -> EngineError {
        self.gpu.fail(EngineError::DeviceLost(format!("it reported {what}")))
    }
}

impl Backend for GpuBackend {
    fn setup(&self) -> Setup {
        self.setup
    }

    fn status(&self) -> Status {
        self.status
    }

    fn board(&self) -> Option<BoardHandle> {
        Some(self.resources.board.clone())
    }

    fn check_room(&self, size: Size) -> Result<(), EngineError> {
        self.gpu.check_room(size)
    }

    fn soonest_stop(&self) -> u64 {
        self.promised().saturating_add((self.held && self.in_flight.is_empty()).into())
    }

    fn set_target(&mut self, generation: u64) -> Result<(), EngineError> {
        self.status.target = generation;
        self.top_up()
    }

    fn work(&mut self, mut may_wait: bool) -> Result<(), EngineError> {
        self.gpu.check()?;
        while let Some(oldest) = self.in_flight.front() {
            let control = match std::mem::take(&mut may_wait) {
                true => Some(oldest.control.wait::<Control>(&self.gpu)?),
                false => oldest.control.try_take(&self.gpu)?,
            };
            let Some(control) = control else { break };
            self.absorb(&control[0], oldest.generations, oldest.target)?;
            self.in_flight.pop_front();
        }
        if !self.status.is_busy() {
            // Whatever is left holds only spare rounds, which find nothing to do.
            self.in_flight.clear();
        }
        self.top_up()
    }

    fn load(&mut self, world: &World) -> Result<(), EngineError> {
        if world.size() != self.setup.size {
            self.resources = Resources::new(&self.gpu, world.size())?;
        }
        self.setup = Setup::of(world);
        self.status.generation = world.generation;
        self.status.target = world.generation;
        self.status.movers = world.movers().len();
        self.limited_generations = 0;
        self.all_white = world.is_all_white();
        self.timers_zero = !world.has_running_timers();
        transfer::upload(&self.gpu, &self.resources, world)
    }

    fn set_laws(&mut self, rule: Rule, edges: Edges) -> Result<(), EngineError> {
        (self.setup.rule, self.setup.edges) = (rule, edges);
        Ok(())
    }

    fn write(&mut self, spans: &[Span], removes_movers: bool) -> Result<(), EngineError> {
        let size = self.setup.size;
        self.all_white &= spans.iter().all(|span| span.color <= Color::White);
        for patches in transfer::patches(size, spans).chunks(MAX_PATCHES) {
            self.gpu.queue.write_buffer(&self.resources.patches, 0, bytemuck::cast_slice(patches));
            self.write_params(patches.len(), Point::default());
            let groups = tuning::groups(patches.len() as u32);
            let sifters = self.gpu.tuning.mover_groups(self.status.movers);
            let dispatches = [
                (Stage::WriteCells, Route::FORWARD, groups),
                (Stage::WriteCells, Route::BACK, groups),
                (Stage::SiftMovers, Route::FORWARD, sifters),
                (Stage::AdoptSiftedMovers, Route::FORWARD, 1),
            ]
            .map(|(stage, route, groups)| Dispatch { stage, route, groups });
            let needed = if removes_movers && self.status.movers > 0 { 4 } else { 2 };
            let control = self.run_now(&dispatches[..needed])?;
            self.absorb(&control, 0, self.status.target)?;
        }
        Ok(())
    }

    fn snapshot(&mut self) -> Result<World, EngineError> {
        let Setup { size, rule, edges, seed } = self.setup;
        let mut world = World::empty(size, rule, edges);
        (world.seed, world.generation) = (seed, self.status.generation);
        transfer::download(&self.gpu, &self.resources, &mut world)?;
        Ok(world)
    }

    fn census(&mut self, probe: Option<Point>) -> Result<Census, EngineError> {
        let counts = offset_of!(Control, population) as u64;
        self.gpu.queue.write_buffer(
            &self.resources.board.control,
            counts,
            bytemuck::bytes_of(&[0u32; 9]),
        );
        self.write_params(0, probe.unwrap_or_default());
        let groups = self.gpu.tuning.strip_groups(self.setup.size);
        let control =
            self.run_now(&[Dispatch { stage: Stage::Census, route: Route::FORWARD, groups }])?;
        let cell = Cell {
            color: layout::unpack_color(control.probed_color),
            timer: control.probed_timer as u16,
        };
        let population = control.population.map(u64::from);
        if population.iter().sum::<u64>() > self.setup.size.cells() as u64 {
            return Err(self.disbelieve("more cells than the board has"));
        }
        Ok(Census { population, probed: probe.map(|_| cell) })
    }
}
