//! `sporelife export`.

use std::path::PathBuf;

use glam::UVec2;

use super::{
    console::{
        ProgressLine, looks, offload_with_spinner, on_interrupt, one_of, print, run_job, say,
        usage, within,
    },
    engine::EngineOption,
    outputs::check_outputs,
    palette::PaletteOption,
    world_arguments::{Start, WorldArguments},
};
use crate::{
    export::{
        self, CameraMode, Export, ExportError, ExportJob, Exported, FrameSize, Options, Source,
    },
    record::{Millis, Timing, ViewState},
    render::{Image, Look},
    storage,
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
    /// The frame's size in pixels, or landscape (1920x1080), vertical (1080x1920) or square (1080x1080)
    #[arg(long, value_name = "WxH", value_parser = resolution, conflicts_with = "scale")]
    resolution: Option<UVec2>,
    /// Crop the view to fill the frame, instead of fitting it in between bars
    #[arg(long)]
    fill: bool,
    /// How the board is drawn [default: a recording's own, or flat]
    #[arg(long, value_name = "LOOK", value_parser = looks())]
    look: Option<Look>,
    #[command(flatten)]
    palette: PaletteOption,
    /// Where the view goes
    #[arg(long, value_name = "CAMERA", default_value = "recorded", value_parser = one_of(CameraMode::ALL.map(|it| (it.name(), it, it.summary()))))]
    camera: CameraMode,
    /// Begin this far into the recording or the run
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0..=1e9), allow_negative_numbers = true)]
    from: Option<f64>,
    /// End this far into it
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0..=1e9), allow_negative_numbers = true)]
    to: Option<f64>,
    /// Play this many times as fast
    #[arg(long, value_name = "N", default_value = "1", value_parser = within(export::RATES), allow_negative_numbers = true)]
    rate: f64,
    /// Cut a recording's idle stretches down to half a second each
    #[arg(long)]
    skip_idle: bool,
    /// Show the rule and the generation, and announce each new rule
    #[arg(long)]
    caption: bool,
    /// Ease large changes, so that nothing flashes more than three times a second [default]
    #[arg(long, overrides_with = "no_calm")]
    calm: bool,
    /// Show every frame as it is, even if the clip then flashes
    #[arg(long)]
    no_calm: bool,
    /// Leave out a recording's pointer and tool previews
    #[arg(long)]
    no_pointer: bool,
    #[command(flatten)]
    engine: EngineOption,
    #[command(flatten)]
    world: WorldArguments,
}

fn resolution(text: &str) -> Result<UVec2, String> {
    let side = |text| within(1..=Image::MAX_SIDE)(text).ok();
    let size = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    let named = export::FORMATS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    size.or(named.map(|(_, size)| size)).ok_or_else(|| {
        format!(
            "it must be WIDTHxHEIGHT, each from 1 to {}, or landscape, vertical or square",
            Image::MAX_SIDE
        )
    })
}

impl Arguments {
    fn options(&self) -> Options {
        let Self { fps, look, camera, rate, caption, .. } = *self;
        let [from, to] = [self.from, self.to]
            .map(|time| time.map(|seconds| (seconds * 1000.0).round() as Millis));
        let size = self.resolution.map(FrameSize::Exactly).or(self.scale.map(FrameSize::Scale));
        Options {
            fps,
            size: size.unwrap_or_default(),
            fills: self.fill,
            camera,
            timing: Timing { from: from.unwrap_or_default(), to, rate, skips_idle: self.skip_idle },
            look,
            palette: self.palette.or_linked(self.world.file.as_deref()),
            default_look: Look::Flat,
            calm: self.calm || !self.no_calm,
            caption,
            pointer: !self.no_pointer,
        }
    }
}

pub async fn export(arguments: &Arguments, adapter: Option<&str>) -> anyhow::Result<()> {
    let Arguments { generations, speed, fps, .. } = *arguments;
    let classify = |error| match error {
        ExportError::UnknownFormat
        | ExportError::FrameSize(..)
        | ExportError::TooLong(_)
        | ExportError::NothingLeft { .. } => usage(error),
        ExportError::Engine(error) => error.into(),
        _ => error.into(),
    };
    let cancel = on_interrupt(|| ());
    Export::to(&arguments.out).map_err(classify)?;
    check_outputs(std::slice::from_ref(&arguments.out), arguments.world.file.as_deref())?;
    let options = arguments.world.clone();
    let start = offload_with_spinner("reading", &cancel, move || options.start()).await;
    let source = match start.map_err(|_| ExportError::Cancelled)?? {
        Start::World(world) => Source::World {
            world,
            generations: generations.unwrap_or(export::DEFAULT_GENERATIONS),
            speed,
            view_state: ViewState::default(),
        },
        Start::Recording(_) if generations.is_some() || speed.is_some() => {
            return Err(usage(
                "a recording has its own timing, so --generations and --speed cannot go with it",
            ));
        }
        Start::Recording(recording) => Source::Recording(recording),
    };
    let (path, hardware) = (arguments.out.clone(), arguments.engine.request(adapter));
    let job = ExportJob { path, source, options: arguments.options(), hardware };
    let Exported { frames, size, warnings } =
        run_job(ProgressLine::new("frames"), cancel, async |progress| job.run(progress).await)
            .await?
            .map_err(classify)?;
    let (seconds, plural) = (frames as f64 / f64::from(fps), if frames == 1 { "" } else { "s" });
    print(format_args!(
        "{}: {frames} frame{plural} of {}x{}, {seconds:.2} s",
        storage::shown(&arguments.out),
        size.x,
        size.y
    ))?;
    warnings.iter().for_each(|warning| say("warning", warning));
    Ok(())
}
