//! How long an undo and a step back take on a large board, played as the window plays it.

use std::sync::Arc;

use super::{error::BenchError, report::HistoryTime};
use crate::{
    engine::{Processor, Simulation},
    platform::{HEAVY, Instant, Platform, offload},
    session::{Gesture, Session},
    world::{Color, Command, Point, Preset, Shape, Size},
};

pub const SIZES: [Size; 2] = [Size::clamped(4096, 4096), Size::clamped(8192, 8192)];
/// This many generations run before the stroke, and again after it. On the larger board that fills the
/// history's budget.
const GENERATIONS: u64 = 60;
/// This many steps pass a keyframe, just before which a step costs the most.
const STEPS_BACK: u64 = 16;

pub async fn time(processor: &Processor, size: Size) -> Result<HistoryTime, BenchError> {
    let start = Arc::new(offload(HEAVY, move || Preset::DEFAULT.world(size, 1)).await);
    let mut session = Session::new(processor, start.clone(), Platform::system().clock).await?;
    let stroke = Shape::Path(vec![Point::new(100, 100), Point::new(900, 700)]);
    let generations = std::iter::repeat_n(Command::Advance(1), GENERATIONS as usize);
    let commands = generations.clone().chain([Command::Paint { shape: stroke, color: Color::Red }]);
    for command in commands.chain(generations) {
        session.apply(&command, Gesture::Begins).await?;
        session.maintain().await?;
    }

    let mut seconds = Vec::new();
    for back in 0..=STEPS_BACK {
        let started = Instant::now();
        match back {
            0 => session.undo(&|_| {}).await?,
            _ => session.rewind_to(session.rewind_range().0 - 1, &|_| {}).await?,
        }
        session.simulation().await?.finish().await?;
        seconds.push(started.elapsed().as_secs_f64());
        session.maintain().await?;
    }

    let actual = session.into_simulation().await?.snapshot().await?.digest().to_string();
    let mut direct = Simulation::new(processor, start).await?;
    direct.apply(&Command::Advance(GENERATIONS - STEPS_BACK)).await?;
    let expected = direct.snapshot().await?.digest().to_string();
    if actual != expected {
        return Err(BenchError::Wrong {
            name: "history".into(),
            engine: processor.title(),
            actual,
            expected,
        });
    }
    Ok(HistoryTime {
        width: size.width(),
        height: size.height(),
        undo_seconds: seconds[0],
        step_back_seconds: seconds[1..].iter().copied().fold(0.0, f64::max),
    })
}
