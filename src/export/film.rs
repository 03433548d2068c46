//! Where an export's frames come from.

use glam::UVec2;

use super::{ExportError, Source};
use crate::{
    engine::{Processor, Simulation},
    formats::picture::visible_colors,
    platform::Platform,
    record::{Millis, Replay, Shot},
    render::{BACKDROP, Image},
    world::{Command, World},
};

pub enum Film {
    World { simulation: Simulation, first: u64, generations: u64, per_frame: f64 },
    Recording { replay: Box<Replay>, fps: u64 },
}

impl Film {
    pub async fn new(source: Source, processor: &Processor, fps: u32) -> Result<Self, ExportError> {
        Ok(match source {
            Source::World { world, generations, speed } => Self::World {
                first: world.generation,
                simulation: Simulation::new(processor, world).await?,
                generations,
                per_frame: speed.map_or(1.0, |speed| speed / f64::from(fps)),
            },
            Source::Recording(recording) => Self::Recording {
                replay: Replay::new(*recording, processor, Platform::system().clock).await?.into(),
                fps: fps.into(),
            },
        })
    }

    /// From the first board to the last, both included.
    pub fn frames(&self) -> u64 {
        match self {
            // Without the nudge, a quotient that should be whole can land just above itself.
            Self::World { generations, per_frame, .. } => {
                ((*generations as f64 / per_frame - 1e-6).ceil() as u64).saturating_add(1)
            }
            Self::Recording { replay, fps } => (replay.duration() * fps).div_ceil(1000) + 1,
        }
    }

    /// Brings the simulation to a frame, which is no earlier than the last.
    pub async fn seek(&mut self, frame: u64) -> Result<(&mut Simulation, Shot), ExportError> {
        match self {
            Self::World { simulation, first, generations, per_frame } => {
                let wanted = ((frame as f64 * *per_frame + 1e-6) as u64).min(*generations);
                let done = simulation.status().generation - *first;
                simulation.apply(&Command::Advance(wanted - done)).await?;
                simulation.finish().await?;
                Ok((simulation, Shot::default()))
            }
            Self::Recording { replay, fps } => {
                let time: Millis = frame * 1000 / *fps;
                replay.seek(time, |_| {}).await?;
                replay.mismatch().cloned().map_or(Ok(()), Err)?;
                let shot = replay.shot(time);
                Ok((replay.session.simulation().await?, shot))
            }
        }
    }
}

/// The whole board, centered, without a GPU. At a whole scale it equals the renderer's picture.
pub fn draw_on_cpu(world: &World, size: UVec2) -> Image {
    let board = UVec2::new(world.size().width(), world.size().height());
    let scale = (size.as_dvec2() / board.as_dvec2()).min_element();
    let cells_along = |pixels: u32, cells: u32| -> Vec<Option<usize>> {
        let margin = ((f64::from(pixels) - f64::from(cells) * scale) / 2.0).round();
        let cell = |pixel| ((f64::from(pixel) + 0.5 - margin) / scale).floor();
        (0..pixels)
            .map(cell)
            .map(|cell| (0.0..f64::from(cells)).contains(&cell).then_some(cell as usize))
            .collect()
    };
    let (columns, colors) = (cells_along(size.x, board.x), visible_colors(world));
    let mut pixels = Vec::with_capacity(size.element_product() as usize);
    for row in cells_along(size.y, board.y) {
        pixels.extend(columns.iter().map(|column| {
            let [red, green, blue] =
                column.zip(row).map_or(BACKDROP, |(x, y)| colors[y * board.x as usize + x].srgb());
            [red, green, blue, 255]
        }));
    }
    Image { size, pixels }
}
