//! `sporelife export`.

use std::{io, path::PathBuf};

use glam::UVec2;

use super::{
    console::{
        ProgressLine, ignoring_closed_pipe, looks, offload_with_spinner, on_interrupt, one_of,
        print, run_job, say, usage, within,
    },
    engine::EngineOption,
    outputs::check_outputs,
    palette::PaletteOption,
    standard_output::{self, Spool},
    world_arguments::{Start, WorldArguments},
};
use crate::{
    export::{
        self, CameraMode, Destination, ExportError, ExportFile, ExportJob, Exported, Format,
        FrameSize, FrameStream, Looping, Options, Source,
    },
    record::{ClipSettings, Millis, RATES, Timing, ViewState},
    render::{Image, Look},
    storage,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// The .gif, .mp4 or .webm to write, a .png for a still of the end, or `-` for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The kind of file [default: that of its name]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(Format::ALL.map(|it| (it.extension(), it, it.summary()))))]
    format: Option<Format>,
    /// Repeat without a jump: one period of a world that settles, or else the end blended into the start
    #[arg(long = "loop")]
    loops: bool,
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
    /// The frame's size in pixels, its longer side alone, or landscape (1920x1080), vertical (1080x1920) or square (1080x1080)
    #[arg(long, value_name = "WxH", value_parser = resolution, conflicts_with = "scale")]
    resolution: Option<FrameSize>,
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
    /// Begin this far into the recording or the run [default: at a recording's own trim]
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0..=1e9), allow_negative_numbers = true)]
    from: Option<f64>,
    /// End this far into it
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0..=1e9), allow_negative_numbers = true)]
    to: Option<f64>,
    /// Play this many times as fast [default: a recording's own, or 1]
    #[arg(long, value_name = "N", value_parser = within(RATES), allow_negative_numbers = true)]
    rate: Option<f64>,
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

fn resolution(text: &str) -> Result<FrameSize, String> {
    let side = |text| within(1..=Image::MAX_SIDE)(text).ok();
    let size = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    let named = export::FORMATS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    let exact = size.or(named.map(|(_, size)| size)).map(FrameSize::Exactly);
    exact.or(side(text).map(FrameSize::Longest)).ok_or_else(|| {
        format!(
            "it must be WIDTHxHEIGHT or the longer side, each from 1 to {}, or landscape, vertical or square",
            Image::MAX_SIDE
        )
    })
}

impl Arguments {
    /// Either of `--from` and `--to` replaces the whole of a recording's own trim.
    fn timing(&self, own: Timing) -> Timing {
        let millis = |seconds: f64| (seconds * 1000.0).round() as Millis;
        let (from, to) = match (self.from, self.to) {
            (None, None) => (own.from, own.to),
            (from, to) => (from.map_or(0, millis), to.map(millis)),
        };
        let (rate, skips_idle) = (self.rate.unwrap_or(own.rate), self.skip_idle || own.skips_idle);
        Timing { from, to, rate, skips_idle }
    }

    fn options(&self, source: &Source) -> Options {
        let Self { fps, look, camera, caption, .. } = *self;
        let own = match source {
            Source::Recording(recording) => recording.header.clip,
            Source::World { .. } => ClipSettings::default(),
        };
        let (size, fills) = match (self.resolution.or(self.scale.map(FrameSize::Scale)), own.frame)
        {
            (None, Some((size, fills))) => (FrameSize::Exactly(size), fills || self.fill),
            (size, _) => (size.unwrap_or_default(), self.fill),
        };
        let cycle_search = match source {
            Source::World { world, generations, .. } if self.generations.is_none() => {
                export::usual_cycle_search(world.size()).max(*generations)
            }
            _ => self.generations.unwrap_or_default(),
        };
        Options {
            fps,
            size,
            fills,
            camera,
            timing: self.timing(own.timing),
            look,
            palette: self.palette.or_linked(self.world.file.as_deref()),
            default_look: Look::Flat,
            calm: self.calm || !self.no_calm,
            caption,
            pointer: !self.no_pointer,
            looping: self.loops.then_some(Looping { cycle_search }),
        }
    }

    fn is_still(&self) -> bool {
        self.format.or(Format::for_path(&self.out)) == Some(Format::Png)
    }

    /// Checks the destination, and returns it with any file that must be sent on to standard output.
    fn destination(&self) -> anyhow::Result<(Destination, Option<Spool>)> {
        if self.loops && self.is_still() {
            return Err(usage("a .png is a still, so --loop cannot go with it"));
        }
        if let Some((named, asked_for)) =
            Format::for_path(&self.out).zip(self.format).filter(|(a, b)| a != b)
        {
            let [named, asked_for] = [named, asked_for].map(Format::extension);
            return Err(usage(format!(
                "--format {asked_for} cannot go with a name that ends in .{named}"
            )));
        }
        let spool = match (standard_output::is_meant_by(&self.out), self.format) {
            (false, _) => None,
            (true, None) => {
                return Err(usage("--out - needs --format: gif, mp4, webm, png or rgba"));
            }
            (true, Some(format)) => {
                standard_output::check_takes_binary()?;
                if format == Format::Rgba {
                    return Ok((Destination::Stream(FrameStream::new(io::stdout())), None));
                }
                Some(Spool::new(format.extension())?)
            }
        };
        let path = spool.as_ref().map_or(&self.out, |spool| &spool.path);
        ExportFile::create(path, self.format).map_err(classified)?;
        check_outputs(std::slice::from_ref(path), self.world.file.as_deref())?;
        Ok((Destination::File(path.clone(), self.format), spool))
    }

    fn source(&self, start: Start) -> anyhow::Result<Source> {
        let Self { generations, speed, .. } = *self;
        match start {
            Start::World(world) => Ok(Source::World {
                world,
                generations: generations.unwrap_or(export::DEFAULT_GENERATIONS),
                speed,
                view_state: ViewState::default(),
            }),
            Start::Recording(_) if generations.is_some() || speed.is_some() => Err(usage(
                "a recording has its own timing, so --generations and --speed cannot go with it",
            )),
            Start::Recording(recording) => Ok(Source::Recording(recording)),
        }
    }
}

/// Tells the errors of arguments from those of the work, because their exit codes differ.
fn classified(error: ExportError) -> anyhow::Error {
    match error {
        ExportError::UnknownFormat
        | ExportError::FrameSize(..)
        | ExportError::TooLong(_)
        | ExportError::NothingLeft { .. } => usage(error),
        ExportError::Engine(error) => error.into(),
        _ => error.into(),
    }
}

fn summary(exported: &Exported, fps: u32) -> String {
    let Exported { frames, size: UVec2 { x, y }, still_generation, loop_kind, .. } = *exported;
    if let Some(generation) = still_generation {
        return format!("generation {generation}, {x}x{y}");
    }
    let (seconds, plural) = (frames as f64 / f64::from(fps), if frames == 1 { "" } else { "s" });
    let loop_kind = loop_kind.map(|kind| format!(", {kind}")).unwrap_or_default();
    format!("{frames} frame{plural} of {x}x{y}, {seconds:.2} s{loop_kind}")
}

pub async fn export(arguments: &Arguments, adapter: Option<&str>) -> anyhow::Result<()> {
    let cancel = on_interrupt(|| ());
    let (destination, spool) = arguments.destination()?;
    let world = arguments.world.clone();
    let start = offload_with_spinner("reading", &cancel, move || world.start()).await;
    let source = arguments.source(start.map_err(|_| ExportError::Cancelled)??)?;
    let (options, hardware) = (arguments.options(&source), arguments.engine.request(adapter));
    let job = ExportJob { destination, source, options, hardware };
    let line = ProgressLine::new(if arguments.is_still() { "percent" } else { "frames" });
    let exported = match run_job(line, cancel, async |progress| job.run(progress).await).await? {
        Err(ExportError::Stream(error)) => return ignoring_closed_pipe(error),
        exported => exported.map_err(classified)?,
    };
    spool.map(Spool::send).transpose()?;
    let summary = summary(&exported, arguments.fps);
    match standard_output::is_meant_by(&arguments.out) {
        true => say(standard_output::NAME, summary),
        false => print(format_args!("{}: {summary}", storage::shown(&arguments.out)))?,
    }
    exported.warnings.iter().for_each(|warning| say("warning", warning));
    Ok(())
}
