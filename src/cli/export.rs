//! `sporelife export`.

use std::path::PathBuf;

use glam::UVec2;

use super::{
    console::{Progress, aside, on_interrupt, print, say, usage, within},
    engine::EngineOption,
    world_options::{Start, WorldOptions},
};
use crate::{
    engine::Gpu,
    export::{self, Export, ExportError, Exported, FrameSize, Options, Source},
    render::{Hardware, Offscreen},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// The .gif, .mp4 or .webm to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many generations to play after the first board [default: 300]
    #[arg(long, value_name = "N", value_parser = within(0..=u64::MAX), allow_negative_numbers = true)]
    generations: Option<u64>,
    /// Frames a second, 1 to 120
    #[arg(long, value_name = "N", default_value_t = export::DEFAULT_FPS, value_parser = within(1..=export::MAX_FPS), allow_negative_numbers = true)]
    fps: u32,
    /// Generations a second [default: one a frame]
    #[arg(long, value_name = "N", value_parser = within(0.01..=1e9), allow_negative_numbers = true)]
    speed: Option<f64>,
    /// Pixels along a cell's side [default: 1; more for a recording of a small board]
    #[arg(long, value_name = "N", value_parser = within(1..=256u32), allow_negative_numbers = true)]
    scale: Option<u32>,
    /// The frame's size in pixels
    #[arg(long, value_name = "WxH", value_parser = resolution, conflicts_with = "scale")]
    resolution: Option<UVec2>,
    /// Leave out a recording's pointer and tool previews
    #[arg(long)]
    no_pointer: bool,
    #[command(flatten)]
    engine: EngineOption,
    #[command(flatten)]
    world: WorldOptions,
}

fn resolution(text: &str) -> Result<UVec2, String> {
    let side = |text| within(1..=Offscreen::MAX_SIDE)(text).ok();
    let size = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("it must be WIDTHxHEIGHT, each from 1 to {}", Offscreen::MAX_SIDE))
}

pub async fn export(arguments: &Arguments, adapter: Option<&str>) -> anyhow::Result<()> {
    let Arguments { generations, speed, fps, .. } = *arguments;
    let blame = |error| match error {
        ExportError::UnknownFormat | ExportError::FrameSize(..) | ExportError::TooLong(_) => {
            usage(error)
        }
        _ => error.into(),
    };
    let cancel = on_interrupt(|| ());
    Export::to(&arguments.out).map_err(blame)?;
    let options = arguments.world.clone();
    let start = aside("reading", &cancel, move || options.start()).await;
    let source = match start.map_err(|_| ExportError::Cancelled)?? {
        Start::World(world) => Source::World {
            world,
            generations: generations.unwrap_or(export::DEFAULT_GENERATIONS),
            speed,
        },
        Start::Recording(_) if generations.is_some() || speed.is_some() => {
            return Err(usage(
                "a recording has its own timing, so --generations and --speed cannot go with it",
            ));
        }
        Start::Recording(recording) => Source::Recording(recording),
    };
    if matches!(&source, Source::World { world, .. } if world.rule.flashes()) {
        say(
            "warning",
            "birth on 0 makes the whole picture flash, which can harm people who are \
                 sensitive to it",
        );
    }
    let size =
        arguments.resolution.map(FrameSize::Exactly).or(arguments.scale.map(FrameSize::Scale));
    let options = Options { fps, size: size.unwrap_or_default(), pointer: !arguments.no_pointer };

    let trial = async |gpu: &Gpu| Ok(source.try_out(gpu).await?);
    let work = async |hardware: &Hardware| {
        let (export, progress) = (Export::to(&arguments.out)?, Progress::new("frames"));
        let show = |done, total| progress.show(done, total);
        export.run(source.clone(), options, hardware, &cancel, show).await.map_err(blame)
    };
    let Exported { frames, size } = arguments.engine.run(adapter, true, trial, work).await?;
    let seconds = frames as f64 / f64::from(fps);
    print(format_args!(
        "{}: {frames} frames of {}x{}, {seconds:.2} s",
        arguments.out.display(),
        size.x,
        size.y
    ))
}
