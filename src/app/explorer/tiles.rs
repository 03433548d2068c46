//! Small worlds that play in the background, on the CPU engine.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use async_channel::{Receiver, Sender};

use crate::{
    engine::{EngineError, Gpu, Simulation, cpu::Tuning, gpu::BoardHandle},
    platform::{self, Clock, Cores, IS_BROWSER, Stop},
    search::{Find, Finder, Quest, TILE_SIZE},
    world::{PackedWorld, Recipe, draw_data::Detail},
};

pub const TILES: usize = 12;
const TICK: Duration = Duration::from_millis(66);
const SEARCHING_TICK: Duration = Duration::from_secs(1);
/// After this many generations a tile starts again.
const LIFETIME: u64 = 3000;
/// A soup is shown from when its first spores fly.
const HEAD_START: u64 = 110;

#[derive(Clone, PartialEq)]
pub enum Cast {
    /// With a seed.
    Found(Quest, u32),
    /// Each with its name.
    Given(Vec<(String, Recipe)>),
}

#[derive(Clone)]
pub struct Tile {
    pub recipe: Recipe,
    /// Its name, or what was changed.
    pub title: String,
    /// Absent without a display.
    pub board: Option<BoardHandle>,
}

#[derive(Clone, Default)]
pub struct Shown {
    pub tiles: Vec<Tile>,
    /// No more will come.
    pub is_complete: bool,
    /// What the look needs.
    detail: Detail,
}

/// What the background needs of the window.
#[derive(Clone)]
pub struct Stage {
    pub display: Option<Gpu>,
    pub clock: Arc<dyn Clock>,
    pub context: egui::Context,
}

/// Dropping it stops them.
pub struct Tiles {
    shown: Arc<Mutex<Shown>>,
    stop: Stop,
}

impl Tiles {
    pub fn start(cast: Cast, stage: Stage) -> Self {
        let tiles = Self { shown: Arc::default(), stop: Stop::default() };
        let ((arrive, arrivals), stop) = (async_channel::unbounded(), tiles.stop.clone());
        platform::run_apart(move || async move { gather(cast, &arrive, &stop).await });
        let (shown, stop) = (tiles.shown.clone(), tiles.stop.clone());
        // A device's fault is the conductor's to find and to tell.
        platform::run_apart(
            move || async move { _ = stop.unless(play(arrivals, &shown, stage)).await },
        );
        tiles
    }

    pub fn shown(&self, detail: Detail) -> Shown {
        let mut shown = lock(&self.shown);
        shown.detail = detail;
        shown.clone()
    }
}

impl Drop for Tiles {
    fn drop(&mut self) {
        self.stop.raise();
    }
}

fn lock(shown: &Mutex<Shown>) -> MutexGuard<'_, Shown> {
    shown.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn gather(cast: Cast, arrive: &Sender<Find>, stop: &Stop) {
    let send = |find| _ = arrive.try_send(find);
    match cast {
        Cast::Found(quest, seed) => {
            let (mut finder, cores) = (Finder::new(quest, seed), Cores::all());
            let effort = match quest {
                // A page has one core, and narrow vectors.
                Quest::Surprises if IS_BROWSER => 8,
                Quest::Surprises => 24,
                _ => 5,
            };
            for _ in 0..TILES {
                let Some(find) = finder.next(effort, &cores, stop).await else { break };
                send(find);
            }
        }
        Cast::Given(worlds) => {
            for (change, recipe) in worlds {
                send(Find { recipe, change, world: PackedWorld::of(&recipe.world(TILE_SIZE)) });
            }
        }
    }
}

async fn play(
    arrivals: Receiver<Find>,
    shown: &Mutex<Shown>,
    stage: Stage,
) -> Result<(), EngineError> {
    let frames_hold_up_search =
        IS_BROWSER && stage.display.as_ref().is_some_and(|gpu| gpu.summary().software);
    let (mut playing, mut was_complete) = (Vec::new(), false);
    while !(was_complete && playing.is_empty()) {
        let is_complete = arrivals.is_closed();
        let tick = if frames_hold_up_search && !is_complete { SEARCHING_TICK } else { TICK };
        let (next_tick, detail) = (stage.clock.now() + tick, lock(shown).detail);
        while let Ok(Find { recipe, change, world }) = arrivals.try_recv() {
            let mut simulation = Simulation::on_cpu(&world, Tuning::alone());
            if recipe.drawing.is_none() {
                simulation.advance(HEAD_START.saturating_sub(world.generation)).await?;
            }
            playing.push((Tile { recipe, title: change, board: None }, simulation));
        }
        for (tile, simulation) in &mut playing {
            let sample = simulation.sample().await?;
            if sample.generation >= LIFETIME || sample.cells() == 0 {
                *simulation = Simulation::alone(&tile.recipe.world(TILE_SIZE));
            }
            simulation.keep_traces(detail == Detail::Traces).await?;
            simulation.advance(1).await?;
            if let Some(display) = &stage.display {
                tile.board = Some(simulation.board(display, detail).await?);
            }
        }
        let tiles = playing.iter().map(|(tile, _)| tile.clone()).collect();
        {
            let mut shown = lock(shown);
            (shown.tiles, shown.is_complete, was_complete) = (tiles, is_complete, is_complete);
        }
        stage.context.request_repaint();
        stage.clock.sleep_until(next_tick).await;
    }
    Ok(())
}
