//! The sequence of a clip's frames, and how a loop joins its end to its start.

use std::time::Duration;

use glam::UVec2;

use super::{
    ExportError, Looping, Options, Source,
    cycle::{self, Cycle},
    flashing::FlashDetector,
    frames::FrameRenderer,
};
use crate::{
    job::Progress,
    record::Timing,
    render::{Hardware, Image},
    world::{Palette, traces::TRACED_GENERATIONS},
};

pub const MAX_FRAMES: u64 = 1_000_000_000;
/// A cycle plays unseen for this long before its first frame, so that the strobe guard and a following camera
/// are then as they will be after its last.
const LEAD_IN_SECONDS: u64 = 2;
/// A blend lasts a second, and takes at most one part in this many of the clip.
const BLEND_PARTS: u64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    /// The clip is one period of the cycle that the world enters at this generation.
    Cycle { period: u64, generation: u64 },
    /// The clip's last frames fade into those that come before its first.
    Blend,
}

/// What was written.
pub struct Exported {
    pub frames: u64,
    pub size: UVec2,
    /// The generation that a still shows.
    pub still_generation: Option<u64>,
    pub loop_kind: Option<LoopKind>,
    /// Warnings for the user.
    pub warnings: Vec<String>,
}

pub struct Clip {
    pub frames: u64,
    renderer: FrameRenderer,
    /// The renderer's frame that is the clip's first.
    first: u64,
    frames_done: u64,
    loop_kind: Option<LoopKind>,
    /// This draws the frames before the first again during a blend, because keeping them could take gigabytes.
    opening: Option<FrameRenderer>,
}

impl Clip {
    pub async fn new(
        source: Source,
        options: Options,
        hardware: &Hardware,
    ) -> Result<Self, ExportError> {
        let Timing { from, to, .. } = options.timing;
        if let (Some(Looping { cycle_search }), Source::World { world, .. }, 0, None) =
            (options.looping, &source, from, to)
            && let Some(cycle) = cycle::find(world.clone(), cycle_search).await?
        {
            return Self::of_cycle(cycle, source, options, hardware).await;
        }
        let mut clip = Self::plain(FrameRenderer::new(source.clone(), options, hardware).await?)?;
        if options.looping.is_some() {
            // The start and the end both move later by the length of the blend, so the clip's length is unchanged.
            clip.first = u64::from(options.fps).min(clip.frames / BLEND_PARTS);
            clip.renderer.play_past_end();
            clip.loop_kind = Some(LoopKind::Blend);
            clip.opening = Some(FrameRenderer::new(source, options, hardware).await?);
        }
        Ok(clip)
    }

    fn plain(renderer: FrameRenderer) -> Result<Self, ExportError> {
        match renderer.frames() {
            frames if frames > MAX_FRAMES => Err(ExportError::TooLong(frames)),
            frames => Ok(Self {
                frames,
                renderer,
                first: 0,
                frames_done: 0,
                loop_kind: None,
                opening: None,
            }),
        }
    }

    async fn of_cycle(
        Cycle { start, period }: Cycle,
        mut source: Source,
        options: Options,
        hardware: &Hardware,
    ) -> Result<Self, ExportError> {
        let (fps, generation) = (f64::from(options.fps), start.generation);
        let mut frames = period;
        if let Source::World { world, generations, speed, view_state } = &mut source {
            // The speed is changed a little, so that a period takes a whole number of frames.
            let wanted = speed.unwrap_or(fps) * options.timing.rate;
            frames = (period as f64 * fps / wanted).round().max(1.0) as u64;
            *speed = Some(period as f64 * fps / frames as f64);
            // A board that has grown has other coordinates, so the view of the old one does not apply.
            if world.size() != start.size() {
                view_state.framing = Default::default();
            }
            (*world, *generations) = (start, period);
        }
        let options = Options { timing: Timing::default(), ..options };
        let mut clip = Self::plain(FrameRenderer::new(source, options, hardware).await?)?;
        // The traces of the first frame must come from the cycle too.
        let lead_in = LEAD_IN_SECONDS * u64::from(options.fps);
        let periods = lead_in.div_ceil(frames).max(TRACED_GENERATIONS.div_ceil(period));
        (clip.frames, clip.first) = (frames, periods * frames);
        clip.renderer.play_past_end();
        clip.renderer.stop_following_at(clip.first);
        clip.renderer.unseen_generations = periods * period;
        clip.loop_kind = Some(LoopKind::Cycle { period, generation });
        Ok(clip)
    }

    pub fn size(&self) -> UVec2 {
        self.renderer.size
    }

    pub fn options(&self) -> Options {
        self.renderer.options
    }

    /// Returns the next frame and the palette that it is drawn in, or `None` after the last.
    pub async fn next_frame(
        &mut self,
        progress: &Progress,
    ) -> Result<Option<(Image, Palette)>, ExportError> {
        progress.set_steps(self.frames_done, self.frames);
        if progress.cancel.is_requested() {
            return Err(ExportError::Cancelled);
        } else if self.frames_done == self.frames {
            return Ok(None);
        } else if self.frames_done == 0 {
            let lead_in = LEAD_IN_SECONDS * u64::from(self.options().fps);
            for frame in self.first.saturating_sub(lead_in)..self.first {
                self.renderer.render(frame).await?;
            }
        }
        let frame = self.first + self.frames_done;
        self.frames_done += 1;
        let (mut image, palette) = self.renderer.render(frame).await?;
        if let Some((opening, blended)) = self.opening.as_mut().zip(frame.checked_sub(self.frames))
        {
            let share = (blended + 1) as f32 / (self.first + 1) as f32;
            image.mix(&opening.render(blended).await?.0, share);
        }
        Ok(Some((image, palette)))
    }

    /// Returns when the clip first flashes. A loop is judged as it repeats.
    pub fn flashes_at(&self, watch: &FlashDetector) -> Option<Duration> {
        if self.loop_kind.is_some() { watch.looped(Duration::ZERO) } else { watch.flashes_at }
    }

    pub fn summary(&self, flashes_at: Option<Duration>) -> Exported {
        let warnings =
            flashes_at.map(flash_warning).into_iter().chain(self.renderer.mover_limit_warning());
        Exported {
            frames: self.frames,
            size: self.size(),
            still_generation: None,
            loop_kind: self.loop_kind,
            warnings: warnings.collect(),
        }
    }
}

fn flash_warning(time: Duration) -> String {
    format!(
        "the clip flashes more than three times a second, first at {:.1} s, which can cause seizures",
        time.as_secs_f64()
    )
}

impl std::fmt::Display for LoopKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Cycle { period, generation } => {
                write!(f, "one period of {period}, from generation {generation}")
            }
            Self::Blend => f.write_str("its end blended into its start"),
        }
    }
}
