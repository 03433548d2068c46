//! Small worlds that play in the background, on the CPU engine.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use async_channel::{Receiver, Sender};

use crate::{
    engine::{EngineError, Gpu, Simulation, cpu::Tuning, gpu::BoardTextures},
    platform::{self, CancelToken, Clock, Cores, IS_BROWSER, lock},
    search::{Finder, FoundRule, SearchGoal, TILE_SIZE},
    world::{PackedWorld, Recipe, draw_data::DrawDetail},
};

pub const TILES: usize = 12;
const TICK: Duration = Duration::from_millis(66);
const SEARCHING_TICK: Duration = Duration::from_secs(1);
/// After this many generations a tile starts again.
const LIFETIME: u64 = 3000;
/// A soup is shown from when its first spores fly.
const HEAD_START: u64 = 110;

#[derive(Clone, PartialEq)]
pub enum TileSource {
    /// Rules that a search finds from this seed.
    Found(SearchGoal, u32),
    /// These recipes, each with its name.
    Given(Vec<(String, Recipe)>),
}

#[derive(Clone)]
pub struct Tile {
    pub recipe: Recipe,
    /// The rule's name, or how it differs from the rule that it was made from.
    pub title: String,
    /// This is `None` if there is no device to draw on.
    pub board: Option<BoardTextures>,
}

#[derive(Clone, Default)]
pub struct Shown {
    pub tiles: Vec<Tile>,
    /// No more tiles will be added.
    pub is_complete: bool,
    /// The detail that the window's look needs.
    detail: DrawDetail,
}

/// What the background task needs from the window.
#[derive(Clone)]
pub struct TileContext {
    pub display: Option<Gpu>,
    pub clock: Arc<dyn Clock>,
    pub context: egui::Context,
}

/// Dropping this stops the tiles' worlds.
pub struct Tiles {
    shown: Arc<Mutex<Shown>>,
    stop: CancelToken,
}

impl Tiles {
    pub fn start(source: TileSource, tile_context: TileContext) -> Self {
        let tiles = Self { shown: Arc::default(), stop: CancelToken::default() };
        let ((found, worlds), stop) = (async_channel::unbounded(), tiles.stop.clone());
        platform::spawn_future(move || async move { gather(source, &found, &stop).await });
        let (shown, stop) = (tiles.shown.clone(), tiles.stop.clone());
        // A device fault is ignored here, because the controller will find it and report it.
        platform::spawn_future(move || async move {
            _ = stop.unless(play(worlds, &shown, tile_context)).await
        });
        tiles
    }

    pub fn shown(&self, detail: DrawDetail) -> Shown {
        let mut shown = lock(&self.shown);
        shown.detail = detail;
        shown.clone()
    }
}

impl Drop for Tiles {
    fn drop(&mut self) {
        self.stop.request();
    }
}

async fn gather(source: TileSource, found: &Sender<FoundRule>, stop: &CancelToken) {
    let send = |find| _ = found.try_send(find);
    match source {
        TileSource::Found(goal, seed) => {
            let (mut finder, cores) = (Finder::new(goal, seed), Cores::all());
            let effort = match goal {
                // A page has one core and narrow vectors, so it tries fewer rules.
                SearchGoal::Surprises if IS_BROWSER => 8,
                SearchGoal::Surprises => 24,
                _ => 5,
            };
            for _ in 0..TILES {
                let Some(find) = finder.next(effort, &cores, stop).await else { break };
                send(find);
            }
        }
        TileSource::Given(worlds) => {
            for (change, recipe) in worlds {
                send(FoundRule {
                    recipe,
                    change,
                    world: PackedWorld::of(&recipe.world(TILE_SIZE)),
                });
            }
        }
    }
}

async fn play(
    worlds: Receiver<FoundRule>,
    shown: &Mutex<Shown>,
    tile_context: TileContext,
) -> Result<(), EngineError> {
    let frames_hold_up_search =
        IS_BROWSER && tile_context.display.as_ref().is_some_and(|gpu| gpu.summary().software);
    let (mut playing, mut was_complete) = (Vec::new(), false);
    while !(was_complete && playing.is_empty()) {
        let is_complete = worlds.is_closed();
        let tick = if frames_hold_up_search && !is_complete { SEARCHING_TICK } else { TICK };
        let (next_tick, detail) = (tile_context.clock.now() + tick, lock(shown).detail);
        while let Ok(FoundRule { recipe, change, world }) = worlds.try_recv() {
            let mut simulation = Simulation::on_cpu(&world, Tuning::single_threaded());
            if recipe.drawing.is_none() {
                simulation.advance(HEAD_START.saturating_sub(world.generation)).await?;
            }
            playing.push((Tile { recipe, title: change, board: None }, simulation));
        }
        for (tile, simulation) in &mut playing {
            let sample = simulation.sample().await?;
            if sample.generation >= LIFETIME || sample.cells() == 0 {
                *simulation = Simulation::single_threaded(&tile.recipe.world(TILE_SIZE));
            }
            simulation.keep_traces(detail == DrawDetail::Traces).await?;
            simulation.advance(1).await?;
            if let Some(display) = &tile_context.display {
                tile.board = Some(simulation.board(display, detail).await?);
            }
        }
        let tiles = playing.iter().map(|(tile, _)| tile.clone()).collect();
        {
            let mut shown = lock(shown);
            (shown.tiles, shown.is_complete, was_complete) = (tiles, is_complete, is_complete);
        }
        tile_context.context.request_repaint();
        tile_context.clock.sleep_until(next_tick).await;
    }
    Ok(())
}
