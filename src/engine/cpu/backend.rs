//! Advances a board in short batches, and reads it in the background.

use std::sync::Arc;

use async_trait::async_trait;
use futures_lite::future::yield_now;

use super::{Tuning, board::Board, life};
use crate::{
    engine::{
        EngineError, Gpu, ReadFuture,
        backend::{Backend, Setup, Status},
        gpu::{BoardTexturePool, BoardTextures},
        polynomial::Polynomials,
        read_future::ready_read,
        sample_log::SampleLog,
    },
    platform::offload,
    world::{
        Cell, Edges, PackedWorld, Pattern, Point, Region, Rule, Sample, Span,
        draw_data::{DetailPlanes, DrawData, DrawDetail},
        traces::{Conversions, Traces},
    },
};

/// This limits a batch on small boards, where starting a generation is the main cost.
const MAX_BATCH: u64 = 256;

pub struct CpuBackend {
    tuning: Tuning,
    /// The board is shared only with a read in the background.
    board: Arc<Board>,
    traces: Traces,
    log: Option<SampleLog>,
    target: u64,
    /// The generation at which the traces must be complete.
    traces_needed_at: u64,
    spawn_limited_generations: u64,
}

impl CpuBackend {
    pub fn new(world: &PackedWorld, tuning: Tuning) -> Self {
        let board = Board::of(world, &tuning).into();
        Self {
            tuning,
            board,
            traces: Traces::default(),
            log: None,
            target: world.generation,
            traces_needed_at: world.generation,
            spawn_limited_generations: 0,
        }
    }

    /// Runs a read that takes time in proportion to the words. On a large board it runs in the background.
    async fn read_offloaded<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Board) -> T + Send + 'static,
    ) -> T {
        let board = self.board.clone();
        offload(board.setup.size.cells() / 32, move || work(&board)).await
    }

    fn run_batch(&mut self) {
        let (board, tuning) = (Arc::make_mut(&mut self.board), &self.tuning);
        let polynomials = Polynomials::of(&board.setup.rule);
        let (first_traced, traces) =
            (self.traces.begin_at(self.traces_needed_at), &mut self.traces);
        let (limited, log) = (&mut self.spawn_limited_generations, &mut self.log);
        let sparse = log.as_ref().filter(|log| !log.is_dense());
        let most = sparse.map_or(MAX_BATCH, |log| log.until_due(board.generation).min(MAX_BATCH));
        let end = first_traced.min(self.target).min(board.generation.saturating_add(most));
        let is_shared = board.bands.len() > 1;
        let mut batch = || {
            if board.generation >= end {
                let (old, mut conversions) =
                    (board.narrowed(&board.cells), Conversions::none(board.setup.size));
                let step = board.step(&polynomials, tuning, Some(&mut conversions));
                *limited += u64::from(step.spawns_dropped);
                sample_if_due(log, board, tuning);
                return traces.note(&old, &board.narrowed(&board.cells), &conversions);
            }
            traces.forget();
            if board.is_white_life() && end - board.generation >= life::MIN_GENERATIONS {
                let affordable = (tuning.batch_work * life::SPEED_UP / board.area()) as u64;
                let generations =
                    affordable.max(4 * life::MIN_GENERATIONS).min(end - board.generation);
                if let Some(log) = log.as_mut().filter(|log| log.is_dense()) {
                    let samples = Some(&mut log.samples);
                    return board.advance_white(generations, &polynomials, tuning, samples);
                }
                board.advance_white(generations, &polynomials, tuning, None);
                return sample_if_due(log, board, tuning);
            }
            let mut work = 0;
            while board.generation < end && work < tuning.batch_work {
                let step = board.step(&polynomials, tuning, None);
                sample_if_due(log, board, tuning);
                work += step.work;
                *limited += u64::from(step.spawns_dropped);
            }
        };
        if is_shared { tuning.cores.enter(batch) } else { batch() }
    }
}

fn sample_if_due(log: &mut Option<SampleLog>, board: &Board, tuning: &Tuning) {
    if let Some(log) = log.as_mut().filter(|log| log.is_due(board.generation)) {
        log.samples.push(board.sample(tuning));
    }
}

#[async_trait(?Send)]
impl Backend for CpuBackend {
    fn setup(&self) -> Setup {
        self.board.setup
    }

    fn status(&self) -> Status {
        Status {
            generation: self.board.generation,
            target: self.target,
            movers: self.board.mover_count(),
            spawn_limited_generations: self.spawn_limited_generations,
        }
    }

    fn set_target(&mut self, generation: u64, traces_needed_at: u64) -> Result<(), EngineError> {
        (self.target, self.traces_needed_at) = (generation, traces_needed_at);
        Ok(())
    }

    async fn work(&mut self, _may_wait: bool) -> Result<(), EngineError> {
        if self.status().is_busy() {
            yield_now().await;
            self.run_batch();
        }
        Ok(())
    }

    async fn load_packed(&mut self, world: Arc<PackedWorld>) -> Result<(), EngineError> {
        let tuning = self.tuning.clone();
        let board = offload(world.size.cells() / 32, move || Board::of(&world, &tuning)).await;
        (self.target, self.board) = (board.generation, board.into());
        self.traces.forget();
        Ok(())
    }

    fn set_rule_and_edges(&mut self, rule: Rule, edges: Edges) {
        let setup = &mut Arc::make_mut(&mut self.board).setup;
        (setup.rule, setup.edges) = (rule, edges);
    }

    fn log(&mut self) -> &mut Option<SampleLog> {
        &mut self.log
    }

    async fn keep_traces(&mut self, keeps: bool) -> Result<(), EngineError> {
        self.traces.keep(keeps);
        Ok(())
    }

    async fn write(&mut self, spans: Vec<Span>, removes_movers: bool) -> Result<(), EngineError> {
        Arc::make_mut(&mut self.board).write(&spans, removes_movers);
        self.traces.wipe(self.board.setup.size, &spans);
        Ok(())
    }

    async fn packed(&mut self) -> ReadFuture<Option<PackedWorld>> {
        ready_read(Some(self.read_offloaded(Board::packed).await))
    }

    async fn board(
        &mut self,
        display: &Gpu,
        texture_pool: &mut BoardTexturePool,
        detail: DrawDetail,
    ) -> ReadFuture<Option<BoardTextures>> {
        let parts = move |board: &Board| {
            let timers = (detail == DrawDetail::Timers).then(|| board.narrowed(&board.timers));
            (board.narrowed(&board.cells), board.movers().collect(), timers)
        };
        let (cells, movers, timers) = self.read_offloaded(parts).await;
        let details = match (timers, self.traces.words()) {
            (Some(planes), _) => DetailPlanes::Timers { clock: self.board.clock, planes },
            (None, Some(traces)) if detail == DrawDetail::Traces => DetailPlanes::Traces(traces),
            _ => DetailPlanes::None,
        };
        let picture = DrawData { cells, movers, details };
        texture_pool.upload(display, self.setup(), self.status().generation, &picture)
    }

    async fn sample(&mut self) -> ReadFuture<Sample> {
        let tuning = self.tuning.clone();
        ready_read(self.read_offloaded(move |board| board.sample(&tuning)).await)
    }

    async fn living_bounds(&mut self) -> ReadFuture<Option<Region>> {
        ready_read(self.read_offloaded(Board::living_bounds).await)
    }

    async fn cell(&mut self, point: Point) -> ReadFuture<Cell> {
        ready_read(self.board.cell(point))
    }

    async fn region(&mut self, low: Point, high: Point) -> ReadFuture<Pattern> {
        let board = self.board.clone();
        let cells = (high.x - low.x + 1) as usize * (high.y - low.y + 1) as usize;
        ready_read(offload(cells, move || board.region(low, high)).await)
    }
}
