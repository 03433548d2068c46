//! Advances a board in short batches, and reads it.

use std::sync::Arc;

use async_trait::async_trait;
use futures_lite::future::yield_now;
use glam::IVec2;

use super::{Tuning, board::Board, dense_life::DenseLife, grid::Grid};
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
        Cell, Edges, Mover, PackedWorld, Pattern, Point, Region, Rule, Sample, Size, Span,
        draw_data::{DrawData, DrawDetail},
        traces,
    },
};

/// This limits a batch on small or quiet boards, where starting a generation is the main cost.
const MAX_BATCH: u64 = 256;
/// With fewer generations than this ahead, copying the board to [`DenseLife`] and back would cost more than it saves.
const MIN_DENSE_GENERATIONS: u64 = 8;

pub struct CpuBackend {
    tuning: Tuning,
    /// The board is shared only with a read in the background. Its cells are out of date while `dense` has them.
    board: Arc<Board>,
    dense: Option<DenseLife>,
    keeps_traces: bool,
    log: Option<SampleLog>,
    target: u64,
    /// The generation at which the traces must be complete.
    traces_needed_at: u64,
    spawn_limited_generations: u64,
}

impl CpuBackend {
    pub fn new(world: &PackedWorld, tuning: Tuning) -> Self {
        Self {
            tuning,
            board: Board::of(world).into(),
            dense: None,
            keeps_traces: false,
            log: None,
            target: world.generation,
            traces_needed_at: world.generation,
            spawn_limited_generations: 0,
        }
    }

    /// Returns the board with its present cells.
    fn board_mut(&mut self) -> &mut Board {
        let board = Arc::make_mut(&mut self.board);
        if let Some(dense) = self.dense.take() {
            dense.store(board);
        }
        board
    }

    /// Runs a read of this many cells. If they are many it runs in the background.
    async fn read_offloaded<T: Send + 'static>(
        &mut self,
        cells: usize,
        work: impl FnOnce(&Board) -> T + Send + 'static,
    ) -> T {
        self.board_mut();
        let board = self.board.clone();
        offload(cells, move || work(&board)).await
    }

    /// Returns how many generations may be computed before one must be traced or sampled, or the target is reached.
    fn unobserved(&self) -> u64 {
        let generation = self.status().generation;
        let end = traces::begin_at(self.keeps_traces, self.traces_needed_at).min(self.target);
        end.saturating_sub(generation)
            .min(self.log.as_ref().map_or(u64::MAX, |log| log.until_due(generation)))
    }

    fn run_batch(&mut self) {
        let (polynomials, cores) =
            (Polynomials::of(&self.board.setup.rule), self.tuning.cores.clone());
        if self.dense.is_none() && self.may_go_dense() {
            self.dense = Some(DenseLife::of(&self.board));
        }
        let is_dense = self.dense.is_some() && self.unobserved() > 0;
        let work =
            if is_dense { DenseLife::work(&Grid::of(&self.board.setup)) } else { self.board.work };
        let bands = self.tuning.bands(work);
        let mut batch = || match is_dense {
            true => self.run_dense(&polynomials, work),
            false => self.run_tiles(&polynomials, bands > 1),
        };
        if bands > 1 { cores.enter(bands, batch) } else { batch() }
    }

    fn may_go_dense(&self) -> bool {
        self.unobserved() >= MIN_DENSE_GENERATIONS && DenseLife::suits(&self.board)
    }

    fn run_dense(&mut self, polynomials: &Polynomials, work_each: usize) {
        let generations = self.unobserved().min((self.tuning.batch_work / work_each).max(2) as u64);
        Arc::make_mut(&mut self.board).forget_traces();
        if self
            .dense
            .as_mut()
            .is_some_and(|dense| !dense.advance(generations, polynomials, &self.tuning))
        {
            self.board_mut();
        }
        self.sample_if_due();
    }

    /// The batch ends early if the board has become busy enough for another way of running it.
    fn run_tiles(&mut self, polynomials: &Polynomials, is_shared: bool) {
        self.board_mut();
        let first_traced = traces::begin_at(self.keeps_traces, self.traces_needed_at);
        if self.board.generation < first_traced {
            Arc::make_mut(&mut self.board).forget_traces();
        }
        let (end, mut work) = (self.target.min(self.board.generation.saturating_add(MAX_BATCH)), 0);
        while self.board.generation < end && work < self.tuning.batch_work {
            let (board, tuning) = (Arc::make_mut(&mut self.board), &self.tuning);
            let is_traced = board.generation >= first_traced;
            match board.setup.rule.generations {
                Some(rule) => board.step_by_circuit(rule, tuning),
                None => {
                    self.spawn_limited_generations +=
                        u64::from(board.step(polynomials, tuning, is_traced))
                }
            }
            if is_traced {
                board.note_traces(tuning.level);
            }
            work += board.work;
            let needs_cores = !is_shared && tuning.bands(board.work) > 1;
            self.sample_if_due();
            if needs_cores || self.may_go_dense() {
                break;
            }
        }
    }

    fn sample_if_due(&mut self) {
        if self.log.as_ref().is_some_and(|log| log.is_due(self.status().generation)) {
            let sample = self.count();
            self.log.iter_mut().for_each(|log| log.samples.push(sample));
        }
    }

    fn count(&mut self) -> Sample {
        match &self.dense {
            Some(dense) => dense.sample(self.tuning.level),
            None => Arc::make_mut(&mut self.board).sample(&self.tuning),
        }
    }

    fn replace_board(&mut self, board: Board) {
        (self.target, self.board, self.dense) = (board.generation, board.into(), None);
    }
}

#[async_trait(?Send)]
impl Backend for CpuBackend {
    fn setup(&self) -> Setup {
        self.board.setup
    }

    fn status(&self) -> Status {
        Status {
            generation: self.dense.as_ref().map_or(self.board.generation, |dense| dense.generation),
            target: self.target,
            movers: self.board.mover_count,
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
        let board = offload(world.size.cells() / 32, move || Board::of(&world)).await;
        self.replace_board(board);
        Ok(())
    }

    async fn relocate(&mut self, size: Size, shift: IVec2) -> Result<(), EngineError> {
        let words = self.board_mut().occupied_cells() / 32;
        let board = self.read_offloaded(words, move |board| board.moved(size, shift)).await;
        self.replace_board(board);
        Ok(())
    }

    fn set_rule_and_edges(&mut self, rule: Rule, edges: Edges) {
        self.board_mut().set_rule_and_edges(rule, edges);
    }

    fn log(&mut self) -> &mut Option<SampleLog> {
        &mut self.log
    }

    async fn keep_traces(&mut self, keeps: bool) -> Result<(), EngineError> {
        self.keeps_traces = keeps;
        if !keeps {
            Arc::make_mut(&mut self.board).forget_traces();
        }
        Ok(())
    }

    async fn write(&mut self, spans: Vec<Span>, removes_movers: bool) -> Result<(), EngineError> {
        let board = self.board_mut();
        board.write(&spans, removes_movers);
        board.wipe_traces(&spans);
        Ok(())
    }

    fn add_movers(&mut self, movers: &[Mover]) {
        self.board_mut().add_movers(movers.iter().map(Into::into));
    }

    async fn packed(&mut self) -> ReadFuture<Option<PackedWorld>> {
        let words = self.board_mut().occupied_cells() / 32;
        ready_read(Some(self.read_offloaded(words, Board::packed).await))
    }

    async fn board(
        &mut self,
        display: &Gpu,
        texture_pool: &mut BoardTexturePool,
        detail: DrawDetail,
    ) -> ReadFuture<Option<BoardTextures>> {
        let detail = if detail == DrawDetail::Traces && !self.keeps_traces {
            DrawDetail::None
        } else {
            detail
        };
        let board = self.board_mut();
        let (stripes, movers) = (board.take_draw_stripes(detail), board.movers().collect());
        let read = |words: &_| board.draw_words(words, detail);
        let picture = DrawData { detail, clock: board.clock as u32, movers, stripes, read: &read };
        texture_pool.upload(display, board.setup, board.generation, &picture)
    }

    async fn sample(&mut self) -> ReadFuture<Sample> {
        ready_read(self.count())
    }

    async fn living_bounds(&mut self) -> ReadFuture<Option<Region>> {
        ready_read(match &self.dense {
            Some(dense) => dense.living_bounds(),
            None => self.board.living_bounds(),
        })
    }

    async fn cell(&mut self, point: Point) -> ReadFuture<Cell> {
        ready_read(self.board_mut().cell(point))
    }

    async fn region(&mut self, low: Point, high: Point) -> ReadFuture<Pattern> {
        let cells = (high.x - low.x + 1) as usize * (high.y - low.y + 1) as usize;
        ready_read(self.read_offloaded(cells, move |board| board.region(low, high)).await)
    }
}
