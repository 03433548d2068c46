//! Caches the rendered frame, applies the strobe guard to it, and puts it in its place in a target.

use std::{collections::VecDeque, time::Duration};

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2};
use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::{
    Camera, FrameContent, PANEL_COLOR,
    board::BoardRenderer,
    flashes::SAMPLES,
    passes::{COLOR_FORMAT, Inputs, Pass, Passes, Scratch, copy_area, size_of_view},
    strobe_guard::{GuardDecision, StrobeGuard},
};
use crate::engine::{
    EngineError, Gpu,
    gpu::{
        Readback,
        shaders::{Module, wgsl},
    },
};

const EASED_FORMAT: TextureFormat = TextureFormat::Rgba16Uint;

pub fn module() -> Module {
    let source = concat!(wgsl!(@file "shared/cover"), wgsl!(@file "present"));
    Module { name: "present", source: format!("const FLASH_SAMPLES = {SAMPLES}u;\n{source}") }
}

/// shaders/present.wgsl describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PresentUniform {
    pub corner: [f32; 2],
    pub was_at_shift: [f32; 2],
    pub was_at_scale: f32,
    pub share: f32,
    pub padding: [f32; 2],
}

/// The eased frame, which is shown in place of frames that would flash.
struct Eased {
    /// A ping-pong pair, of which the first is current.
    textures: [Scratch; 2],
    camera: Option<Camera>,
}

pub struct Presenter {
    gpu: Gpu,
    board: BoardRenderer,
    passes: Passes,
    frame: Scratch,
    /// Each scene of a grid or a fade is drawn here first.
    parts: [Scratch; 2],
    format: TextureFormat,
    /// What the frame shows.
    content: Option<FrameContent>,
    guard: StrobeGuard,
    eased: Option<Eased>,
    samples: Scratch,
    /// Pending read-backs of samples for the strobe guard, with their frames' times.
    unseen: VecDeque<(Duration, Readback)>,
}

impl Presenter {
    /// Makes a presenter for targets of this format.
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        Self {
            gpu: gpu.clone(),
            board: BoardRenderer::new(gpu),
            passes: Passes::new::<PresentUniform>(gpu, module()),
            frame: Scratch::default(),
            parts: Default::default(),
            format,
            content: None,
            guard: StrobeGuard::default(),
            eased: None,
            samples: Scratch::default(),
            unseen: VecDeque::new(),
        }
    }

    /// The usage that a target should have. A software driver copies pixels many times faster than it
    /// draws them, so there a target is assembled by copies.
    pub fn target_usage(gpu: &Gpu) -> TextureUsages {
        let copies =
            if gpu.summary().software { TextureUsages::COPY_DST } else { TextureUsages::empty() };
        TextureUsages::RENDER_ATTACHMENT | copies
    }

    /// Whether what is shown lags behind the content, and so changes even if that does not.
    pub fn is_easing(&self) -> bool {
        self.eased.is_some()
    }

    /// Waits until the strobe guard has the samples of every frame so far. Its decisions then depend only on
    /// the frames.
    pub async fn catch_up(&self) {
        for (_, samples) in &self.unseen {
            samples.completion.arrival().await;
        }
    }

    /// Submits the work for a frame. The strobe guard is on if a time is given, which may be by any clock.
    pub fn update(
        &mut self,
        content: &FrameContent,
        guarded_at: Option<Duration>,
    ) -> Result<(), EngineError> {
        while let Some((time, samples)) =
            self.unseen.pop_front_if(|(_, samples)| samples.completion.has_arrived())
        {
            let mut values = Vec::new();
            samples.append_arrived_to(&self.gpu, &mut values)?;
            self.guard.see(time, &values);
        }
        let (is_new, unseen) = (self.content.as_ref() != Some(content), self.unseen.len());
        let decision =
            guarded_at.map_or(GuardDecision::Show, |now| self.guard.decide(now, unseen, is_new));
        match (decision, &self.content) {
            (GuardDecision::Show, _) | (_, None) => {}
            (_, Some(last)) if self.eased.is_none() => {
                self.eased = Some(Eased { textures: Default::default(), camera: last.camera() });
                self.ease(1.0);
            }
            _ => {}
        }
        let was_eased = self.eased.take_if(|_| decision == GuardDecision::Show).is_some();
        if decision == GuardDecision::Hold && self.is_easing() {
            return Ok(());
        }
        if is_new {
            self.draw(content);
        }
        if let GuardDecision::Ease(share) = decision {
            self.ease(share);
        }
        if let Some(now) = guarded_at.filter(|_| is_new || was_eased || self.is_easing()) {
            let samples = self.take_samples();
            self.unseen.push_back((now, samples));
        }
        Ok(())
    }

    fn draw(&mut self, content: &FrameContent) {
        let gpu = &self.gpu;
        let (mut encoder, frame) =
            (gpu.encoder(), self.frame.sized(gpu, content.size(), self.format));
        match content {
            FrameContent::Board(scene) => self.board.draw(&mut encoder, &frame, scene),
            FrameContent::Fade(scenes, share) => {
                for (scene, part) in scenes.iter().zip(&mut self.parts) {
                    self.board.draw(
                        &mut encoder,
                        &part.sized(gpu, scene.size(), self.format),
                        scene,
                    );
                    gpu.submit(std::mem::replace(&mut encoder, gpu.encoder()));
                }
                self.passes.set(&PresentUniform { share: *share, ..PresentUniform::zeroed() });
                let inputs =
                    Inputs { colors: self.parts.each_ref().map(Scratch::get), ..Inputs::default() };
                self.passes.cover(&mut Pass::blank(&mut encoder, &frame), "fade", inputs);
            }
            FrameContent::Grid { scenes, .. } => {
                Pass::begin(&mut encoder, &frame, Some(PANEL_COLOR), None);
                for (corner, scene) in scenes {
                    let tile = self.parts[0].sized(gpu, scene.size(), self.format);
                    self.board.draw(&mut encoder, &tile, scene);
                    copy_area(&mut encoder, &tile, (UVec2::ZERO, scene.size()), &frame, *corner);
                    gpu.submit(std::mem::replace(&mut encoder, gpu.encoder()));
                }
            }
        }
        gpu.submit(encoder);
        self.content = Some(content.clone());
    }

    fn inputs(&self) -> Inputs<'_> {
        let eased = self.eased.as_ref().and_then(|eased| eased.textures[0].get());
        Inputs { integers: [eased, None, None], colors: [self.frame.get(), None] }
    }

    /// Mixes some of the frame into the eased one.
    fn ease(&mut self, share: f32) {
        let Some((eased, content)) = self.eased.as_mut().zip(self.content.as_ref()) else { return };
        let cameras = std::mem::replace(&mut eased.camera, content.camera()).zip(content.camera());
        let (was_at_shift, was_at_scale) =
            match cameras.filter(|(old, new)| old.board() == new.board()) {
                Some((old, new)) => {
                    (old.to_pixel(new.to_board(DVec2::ZERO)), old.scale() / new.scale())
                }
                None => (DVec2::ZERO, 1.0),
            };
        let (was_at_shift, was_at_scale) = (was_at_shift.as_vec2().into(), was_at_scale as f32);
        self.passes.set(&PresentUniform {
            was_at_shift,
            was_at_scale,
            share,
            ..PresentUniform::zeroed()
        });

        let (mut encoder, next) =
            (self.gpu.encoder(), eased.textures[1].sized(&self.gpu, content.size(), EASED_FORMAT));
        let inputs = Inputs {
            integers: [eased.textures[0].get(), None, None],
            colors: [self.frame.get(), None],
        };
        self.passes.cover(&mut Pass::blank(&mut encoder, &next), "ease", inputs);
        self.gpu.submit(encoder);
        eased.textures.reverse();
    }

    /// Reads back a square of samples from the frame, and below it one from the eased frame if there is one.
    fn take_samples(&mut self) -> Readback {
        let (side, mut encoder) = (SAMPLES as u32, self.gpu.encoder());
        let samples = self.samples.sized(&self.gpu, UVec2::new(side, 2 * side), COLOR_FORMAT);
        let squares = &["sample_frame", "sample_eased"][..1 + usize::from(self.is_easing())];
        let mut pass = Pass::blank(&mut encoder, &samples);
        for (top, fragment) in (0..).step_by(SAMPLES).zip(squares) {
            pass = pass.within((UVec2::new(0, top), UVec2::new(side, top + side)));
            self.passes.cover(&mut pass, fragment, self.inputs());
        }
        drop(pass);
        let rows = 0..side * squares.len() as u32;
        Readback::of_texels(&self.gpu, encoder, samples.texture(), [0..side, rows, 0..1])
    }

    /// Encodes the drawing of the frame into the target, for the next submission.
    pub fn show(&self, encoder: &mut wgpu::CommandEncoder, target: &TextureView, corner: UVec2) {
        let Some(frame) = self.frame.get() else { return };
        let size = size_of_view(frame);
        if !self.is_easing() && target.texture().usage().contains(TextureUsages::COPY_DST) {
            return copy_area(encoder, frame, (UVec2::ZERO, size), target, corner);
        }
        let mut pass = Pass::begin(encoder, target, None, None).within((corner, corner + size));
        self.passes
            .set(&PresentUniform { corner: corner.as_vec2().into(), ..PresentUniform::zeroed() });
        let fragment = if self.is_easing() { "show_eased" } else { "show_frame" };
        self.passes.cover(&mut pass, fragment, self.inputs());
    }
}
