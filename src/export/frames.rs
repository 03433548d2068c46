//! Draws a source's frames, in order.

use std::time::Duration;

use glam::{DVec2, UVec2};

use super::{CameraMode, ExportError, Options, Source, follow::FollowCamera, source::SourcePlayer};
use crate::{
    analysis::mover_limit_warning,
    compositor::{Caption, ClipPainter, Overlay},
    engine::Gpu,
    render::{Camera, Framing, Hardware, Image, ImageGuard, Scene},
    world::{Edges, Palette, Rule, World},
};

/// A smoothed camera is the recorded one under a bell curve with this deviation, sampled this often.
/// All times here are in milliseconds.
const SMOOTHING: f64 = 350.0;
const SMOOTHING_STEP: f64 = 10.0;
const ANNOUNCEMENT: f64 = 2500.0;

pub struct FrameRenderer {
    player: SourcePlayer,
    pub options: Options,
    pub size: UVec2,
    /// This is `None` if there is no adapter.
    display: Option<(Gpu, ClipPainter)>,
    /// The strobe guard for frames that are drawn without an adapter.
    guard: ImageGuard,
    follow_camera: FollowCamera,
    /// The time from which the following camera stands still.
    follows_until: f64,
    /// The caption leaves out this many generations, which were played before the clip's first frame.
    pub unseen_generations: u64,
    /// The last frame's rule, and when it changed.
    rule: Option<(Rule, Option<f64>)>,
}

impl FrameRenderer {
    pub async fn new(
        source: Source,
        options: Options,
        hardware: &Hardware,
    ) -> Result<Self, ExportError> {
        if hardware.display.is_none() {
            let needs = [
                (options.look.is_some_and(|look| look.lighting().is_some()), "that look"),
                (options.caption, "a caption"),
                (options.fills, "filling the frame"),
                (matches!(options.camera, CameraMode::Smooth | CameraMode::Follow), "that camera"),
            ];
            if let Some((_, what)) = needs.into_iter().find(|&(is_needed, _)| is_needed) {
                return Err(ExportError::NeedsAdapter(what));
            }
        }
        let mut player = SourcePlayer::new(source, &hardware.processor, &options).await?;
        let board = player.seek(0.0).await?.0.setup().size;
        let view = player
            .view()
            .map(|view| if options.camera == CameraMode::Fit { Framing::WholeBoard } else { view });
        let size = options.size.for_board(board, view)?;
        let display =
            hardware.display.as_ref().map(|gpu| (gpu.clone(), ClipPainter::new(gpu, size)));
        Ok(Self {
            player,
            options,
            size,
            display,
            guard: ImageGuard::default(),
            follow_camera: FollowCamera::new(size.as_dvec2()),
            follows_until: f64::INFINITY,
            unseen_generations: 0,
            rule: None,
        })
    }

    pub fn frames(&self) -> u64 {
        self.player.frames
    }

    /// Returns a warning if the generations so far have reached the mover limit.
    pub fn mover_limit_warning(&self) -> Option<String> {
        let simulation = self.player.simulation();
        mover_limit_warning(simulation.status().spawn_limited_generations, simulation.setup().size)
    }

    /// Returns the clip's length.
    pub fn length(&self) -> f64 {
        self.player.length()
    }

    /// Lets the frames after the last go on with a world.
    pub fn play_past_end(&mut self) {
        self.player.play_past_end();
    }

    pub fn stop_following_at(&mut self, frame: u64) {
        self.follows_until = self.time_of(frame);
    }

    fn time_of(&self, frame: u64) -> f64 {
        frame as f64 * 1000.0 / f64::from(self.options.fps)
    }

    /// Brings the world and the camera to a time, which is no earlier than the last.
    pub async fn seek(&mut self, time: f64) -> Result<(), ExportError> {
        self.sample_for_camera(time).await?;
        self.player.seek(time).await.map(drop)
    }

    /// Gives a following camera the samples of the world that are due by this time.
    async fn sample_for_camera(&mut self, time: f64) -> Result<(), ExportError> {
        while self.options.camera == CameraMode::Follow
            && self.follow_camera.next_sample <= time.min(self.follows_until)
        {
            let (simulation, _) = self.player.seek(self.follow_camera.next_sample).await?;
            self.follow_camera
                .sample_world(&simulation.snapshot().await?, simulation.setup().offset);
        }
        Ok(())
    }

    /// Returns a frame, and the palette that it is drawn in.
    pub async fn render(&mut self, frame: u64) -> Result<(Image, Palette), ExportError> {
        let guarded_at = self.options.calm.then(|| Duration::from_secs(frame) / self.options.fps);
        self.draw(self.time_of(frame), guarded_at).await
    }

    /// Returns a picture of the clip's very end, which the strobe guard leaves alone, and the world in it.
    pub async fn render_end(&mut self) -> Result<(Image, World), ExportError> {
        let (image, _) = self.draw(self.length(), None).await?;
        Ok((image, self.player.seek(self.length()).await?.0.snapshot().await?))
    }

    async fn draw(
        &mut self,
        time: f64,
        guarded_at: Option<Duration>,
    ) -> Result<(Image, Palette), ExportError> {
        self.sample_for_camera(time).await?;
        let options = self.options;
        let (view, (simulation, view_state)) = (self.player.view(), self.player.seek(time).await?);
        let (look, setup) =
            (options.look.or(view_state.look).unwrap_or(options.default_look), simulation.setup());
        let palette = options.palette.or(view_state.palette).unwrap_or(look.palette());
        let whole = Camera::fitting(setup.size, self.size.as_dvec2())
            .filling(options.fills)
            .over_growing_board(setup.edges == Edges::Grow);
        let Some((gpu, painter)) = &mut self.display else {
            let world = simulation.snapshot().await?;
            let is_fixed = view.is_some() && options.camera == CameraMode::Recorded;
            let camera =
                if is_fixed { whole.showing(self.player.framing(time, setup)) } else { whole };
            let image = Image::draw_on_cpu(&world, palette, camera);
            return Ok(match guarded_at {
                Some(time) => (self.guard.pass(time, image), palette),
                None => (image, palette),
            });
        };
        let generation = simulation.status().generation.saturating_sub(self.unseen_generations);
        let caption =
            options.caption.then(|| caption(setup.rule, generation, &mut self.rule, time));
        let board = simulation.board(gpu, look.detail()).await?;
        let recorded = |time| whole.showing(self.player.framing(time, setup));
        let camera = match options.camera {
            CameraMode::Fit => whole,
            CameraMode::Recorded => recorded(time),
            CameraMode::Smooth => whole.showing(smoothed(time, recorded)),
            CameraMode::Follow => {
                let framing = self.follow_camera.framing(time.min(self.follows_until));
                whole.showing(framing.shifted(-setup.offset))
            }
        };
        let diamonds = view != Some(Framing::WholeBoard);
        let scene =
            Scene { grid: view_state.grid, diamonds, ..Scene::plain(board, camera, look, palette) };
        let overlay = if options.pointer { view_state.overlay } else { Overlay::default() };
        Ok((painter.paint(scene, &overlay, caption.as_ref(), guarded_at).await?, palette))
    }
}

/// Returns the mean of the views around a time. A point that is fixed in them all is fixed in the result too.
fn smoothed(time: f64, camera_at: impl Fn(f64) -> Camera) -> Framing {
    let (nearest, reach) =
        ((time / SMOOTHING_STEP).round(), (4.0 * SMOOTHING / SMOOTHING_STEP) as i32);
    let (mut center, mut extent, mut total) = (DVec2::ZERO, DVec2::ZERO, 0.0);
    for sampled in (-reach..=reach).map(|step| (nearest + f64::from(step)) * SMOOTHING_STEP) {
        let (camera, weight) =
            (camera_at(sampled), (-0.5 * ((sampled - time) / SMOOTHING).powi(2)).exp());
        center += camera.center() * weight;
        extent += camera.viewport() / camera.scale() * weight;
        total += weight;
    }
    Framing::Part { center: center / total, extent: extent / total }
}

fn caption(
    rule: Rule,
    generation: u64,
    last: &mut Option<(Rule, Option<f64>)>,
    time: f64,
) -> Caption {
    let changed_at =
        last.and_then(|(old, changed_at)| if old == rule { changed_at } else { Some(time) });
    *last = Some((rule, changed_at));
    Caption {
        rule: rule.to_string(),
        generation: format!("generation {}", indicatif::HumanCount(generation)),
        announcement: changed_at
            .filter(|then| time < then + ANNOUNCEMENT)
            .map(|_| format!("New rule: {rule}")),
    }
}
