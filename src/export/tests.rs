//! A clip's frames, before they are encoded.

use glam::{DVec2, UVec2};

use super::{flashing::FlashDetector, frames::FrameRenderer, *};
use crate::{
    engine::Processor,
    record::{Recording, Timing, ViewState},
    render::{Framing, Hardware, Image, Look},
    testing::*,
    world::{Cell, Color, Edges, Preset, Size, World},
};

const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn run(world: World, generations: u64, speed: f64) -> Source {
    Source::World {
        world: world.into(),
        generations,
        speed: Some(speed),
        view_state: ViewState::default(),
    }
}

fn script(lines: &str) -> Source {
    Source::Recording(Recording::parse(&format!("sporelife recording 2\n{lines}")).unwrap().into())
}

fn sized(width: u32, height: u32) -> Options {
    Options { fps: 10, size: FrameSize::Exactly(UVec2::new(width, height)), ..Options::default() }
}

fn frames_on(processor: Processor, source: &Source, options: Options) -> Vec<Image> {
    frames_with(&Hardware { processor, display: Some(gpu().clone()) }, source, options)
}

fn frames_with(hardware: &Hardware, source: &Source, options: Options) -> Vec<Image> {
    let mut renderer = block_on(FrameRenderer::new(source.clone(), options, hardware)).unwrap();
    (0..renderer.frames()).map(|frame| block_on(renderer.render(frame)).unwrap().0).collect()
}

fn frames(source: &Source, options: Options) -> Vec<Image> {
    frames_on(Processor::cpu(), source, options)
}

fn count(image: &Image, color: [u8; 4]) -> usize {
    image.pixels.iter().filter(|&&pixel| pixel == color).count()
}

const LIVELY: &str =
    "0 0 size 90x60\n0 0 rule B3/S23/E4/D5/R4/M/F\n0 0 fill 30 2 1\n0 0 speed 20\n0 0 play
1.5 - oval blue 10,10 50,50\n2.3 - restore 25\n3 - erase 25 40,30\n4 - end\n";

#[test]
fn frames_of_one_time_agree_across_frame_rates_engines_and_trims() {
    let sources = [run(soup("90x60", "B3/S23/E4/D5/R4/M/F", 30, 2), 80, 20.0), script(LIVELY)];
    for (source, look) in sources.iter().flat_map(|it| [(it, Look::Glow), (it, Look::Age)]) {
        // Easing depends on the frames before.
        let options = Options { calm: false, ..sized(150, 100) };
        let options = Options { look: Some(look), camera: CameraMode::Follow, ..options };
        let each_second = frames(source, Options { fps: 1, ..options });
        assert!(each_second.len() == 5 && each_second.windows(2).all(|pair| pair[0] != pair[1]));
        for (processor, fps) in [(on_gpu(gpu()), 1), (on_gpu(gpu()), 25), (Processor::Reference, 7)]
        {
            let frames = frames_on(processor, source, Options { fps, ..options });
            assert!(frames.iter().step_by(fps as usize).eq(&each_second), "{look:?} at {fps}");
        }

        let whole = Options { fps: 2, camera: CameraMode::Fit, ..options };
        let timing = Timing { from: 2500, to: Some(4000), ..Timing::default() };
        assert!(frames(source, Options { timing, ..whole }) == frames(source, whole)[5..8]);
    }
}

#[test]
fn trims_rates_and_skipped_idling_give_the_right_length() {
    let source = script("0 0 size 8x8\n0 0 play\n2 - pause\n12 - play\n15 - end\n");
    let whole = Timing::default();
    for (timing, expected) in [
        (whole, 151),
        (Timing { from: 1000, to: Some(3500), ..whole }, 25),
        (Timing { from: 14_000, to: Some(99_000), ..whole }, 10),
        (Timing { from: 1000, to: Some(13_000), rate: 4.0, ..whole }, 30),
        (Timing { to: Some(1000), rate: 0.25, ..whole }, 40),
        (Timing { to: Some(15_000), skips_idle: true, ..whole }, 55),
    ] {
        assert_eq!(
            frames(&source, Options { timing, ..sized(8, 8) }).len(),
            expected,
            "{timing:?}"
        );
    }
    for (from, to) in [(15_000, None), (3000, Some(3000)), (3000, Some(2000))] {
        let options = Options { timing: Timing { from, to, ..whole }, ..sized(8, 8) };
        let refusal =
            block_on(FrameRenderer::new(source.clone(), options, &Hardware::default())).err();
        assert!(matches!(refusal, Some(ExportError::NothingLeft { .. })));
    }
}

#[test]
fn a_board_fits_between_black_bars_or_fills_the_frame() {
    let source = script("0 0 size 40x20\n0 0 block green 0,0 39,19\n");
    let [fitted, filled] =
        [false, true].map(|fills| frames(&source, Options { fills, ..sized(80, 120) }).remove(0));
    assert_eq!([count(&fitted, GREEN), count(&fitted, BLACK)], [80 * 40, 80 * 80]);
    assert_eq!(count(&filled, GREEN), 80 * 120);
}

#[test]
fn a_view_keeps_its_camera_and_its_look() {
    let world = drawn("B/S012345678", &["5.......", "........", "........", "........"]);
    let framing = Framing::Part { center: DVec2::ONE, extent: DVec2::splat(2.0) };
    let view_state = ViewState { framing, look: Some(Look::Colorblind), ..ViewState::default() };
    let source = Source::World { world: world.into(), generations: 0, speed: None, view_state };
    let [red, green, blue] = Look::Colorblind.srgb(crate::world::Color::Green);
    assert_eq!(count(&frames(&source, sized(80, 80))[0], [red, green, blue, 255]), 40 * 40);
}

#[test]
fn a_smooth_camera_makes_one_glide_of_three_clicks() {
    let source = script(
        "0 0 size 64x64\n0 0 block green 28,28 35,35\n\
         2 0 camera 32,32 48,48\n2.3 0 camera 32,32 32,32\n2.6 0 camera 32,32 16,16\n5 0 end\n",
    );
    let growth = |camera| -> Vec<f64> {
        let light = |image: &Image| image.pixels.iter().map(|it| f64::from(it[1]).powi(2)).sum();
        let areas: Vec<f64> =
            frames(&source, Options { camera, ..sized(256, 256) }).iter().map(light).collect();
        areas.windows(2).map(|pair| (pair[1] / pair[0]).ln()).collect()
    };
    let starts =
        |steps: &[f64]| steps.windows(2).filter(|it| it[0] < 0.05 && it[1] >= 0.05).count();
    let [recorded, smooth, fit] =
        [CameraMode::Recorded, CameraMode::Smooth, CameraMode::Fit].map(growth);
    assert_eq!([starts(&recorded), starts(&smooth), starts(&fit)], [3, 1, 0]);
    assert!((smooth.iter().sum::<f64>() - 16f64.ln()).abs() < 0.02, "it ends where they do");
    assert!(smooth.iter().all(|&step| step < 0.4));
}

#[test]
fn the_following_camera_keeps_a_glider_large_in_view() {
    let options = Options { fps: 2, camera: CameraMode::Follow, ..sized(480, 270) };
    for (speed, least_scale) in [(20, 3), (60, 2)] {
        let source = script(&format!(
            "0 0 size 500x500\n0 0 rule B3/S23\n0 0 paste 20,20 3x3 .E$2.E$3E!\n\
             0 0 speed {speed}\n0 0 play\n12 - end\n",
        ));
        for (i, frame) in frames(&source, options).iter().enumerate() {
            let light: usize = frame.pixels.iter().map(|it| usize::from(it[1]).pow(2)).sum();
            let pixels = light / (255 * 255);
            assert!(
                pixels + 1 >= 5 * least_scale * least_scale,
                "{pixels} in frame {i} at {speed}"
            );
        }
    }
}

#[test]
fn a_caption_follows_the_generation_and_announces_a_new_rule_for_a_while() {
    let source = script("0 0 size 40x30\n1 1 tick\n2 1 rule B36/S23\n6 1 end\n");
    let frames = frames(&source, Options { fps: 1, caption: true, ..sized(400, 300) });
    let half = |frame: usize, half: usize| &frames[frame].pixels[half * 60_000..][..60_000];
    let announced = (0..7).map(|frame| half(frame, 0).iter().any(|&pixel| pixel != BLACK));
    assert!(announced.eq([false, false, true, true, true, false, false]));
    let changes = (1..7).map(|frame| half(frame, 1) != half(frame - 1, 1));
    assert!(changes.eq([true, true, false, false, false, false]));
}

#[test]
fn a_recording_has_its_own_look_and_previews_in_the_pens_color() {
    let source = script(
        "0 0 size 20x20\n0 0 tool pen green\n0 0 tool rectangle 2,2\n0 0 pointer 17,17\n\
         1 0 look colorblind\n",
    );
    let options = Options { fps: 1, ..sized(200, 200) };
    let greens =
        |options| frames(&source, options).iter().map(|it| count(it, GREEN) > 5000).collect();
    let [own, flat]: [Vec<_>; 2] =
        [options, Options { look: Some(Look::Flat), ..options }].map(greens);
    assert_eq!([own, flat], [[true, false], [true, true]]);
}

/// Returns the largest share of the pixels that flash more than three times in any one second. It follows
/// WCAG's text, and shares no code with the strobe guard.
fn flashing_share(frames: &[Image], fps: usize) -> f64 {
    let light = |pixel: [u8; 4]| pixel.map(egui::ecolor::linear_f32_from_gamma_u8);
    let signals: [fn([f32; 4]) -> f32; 2] = [
        |[red, green, blue, _]| (0.2126 * red + 0.7152 * green + 0.0722 * blue) / 0.1,
        |[red, green, blue, _]| (red - green - blue).max(0.0) * 320.0 / 20.0,
    ];
    let swings = |values: &[f32]| {
        let (mut low, mut high, mut rose, mut swings) = (values[0], values[0], None, 0);
        for &value in values {
            (low, high) = (low.min(value), high.max(value));
            let now = [(value - low, true), (high - value, false)];
            if let Some(&(_, up)) = now.iter().find(|&&(by, up)| by >= 1.0 && rose != Some(up)) {
                (low, high, rose, swings) = (value, value, Some(up), swings + 1);
            }
        }
        swings
    };
    let (pixels, mut flashing) = (frames[0].pixels.len(), vec![0; frames.len()]);
    for pixel in 0..pixels {
        let [luminance, red] = signals.map(|signal| {
            frames.iter().map(|frame| signal(light(frame.pixels[pixel]))).collect::<Vec<_>>()
        });
        for (start, seconds) in luminance.windows(fps + 1).zip(red.windows(fps + 1)).enumerate() {
            flashing[start] += usize::from(swings(seconds.0).max(swings(seconds.1)) > 6);
        }
    }
    flashing.into_iter().max().unwrap() as f64 / pixels as f64
}

#[test]
fn calm_keeps_mazes_and_birth_on_zero_from_flashing_and_leaves_the_rest_alone() {
    let size = Size::clamped(160, 160);
    let reds = "0 0 size 8x8\n".to_string()
        + &"+0.1 0 block red 0,0 7,7\n+0.1 0 block 0 0,0 7,7\n".repeat(20);
    let flashers = [
        ("mazes", run(Preset::named("mazes").unwrap().world(size, 1), 300, 60.0)),
        ("birth on 0", run(soup("80x80", "B0123/S0", 2, 1), 80, 20.0)),
        ("slow birth on 0", run(soup("80x80", "B0123/S0", 2, 1), 40, 8.0)),
        ("red", script(&reds)),
    ];
    for ((name, source), look) in
        flashers.iter().flat_map(|it| [(it, Look::Flat), (it, Look::Glow)])
    {
        let options = Options { fps: 30, look: Some(look), ..sized(160, 160) };
        let [wild, calm] = [false, true].map(|calm| frames(source, Options { calm, ..options }));
        let is_warned = |frames: &[Image]| {
            let mut watch = FlashDetector::new(30);
            frames.iter().for_each(|frame| watch.see(frame));
            watch.flashes_at.is_some()
        };
        let shares = [&wild, &calm].map(|frames| flashing_share(frames, 30));
        assert!(shares[0] > 0.25 && shares[1] < 0.25, "{name} in {look:?}: {shares:?}");
        if look == Look::Flat {
            let without_adapter = frames_with(&Hardware::default(), source, options);
            assert!(flashing_share(&without_adapter, 30) < 0.25, "{name} by default");
        }
        assert!(is_warned(&wild) && !is_warned(&calm), "{name} in {look:?}");
    }

    let source = run(Preset::named("default").unwrap().world(size, 1), 200, 30.0);
    let options = Options { fps: 30, look: Some(Look::Glow), ..sized(160, 160) };
    assert!(frames(&source, Options { calm: false, ..options }) == frames(&source, options));
}

#[test]
fn a_frame_keeps_its_size_and_its_cells_as_the_board_grows() {
    let mut world =
        drawn("B3/S23", &["555.", "5...", ".5..", "...."]).resized(Size::clamped(80, 80));
    let block = [(68, 68), (68, 69), (69, 68), (69, 69)];
    block.into_iter().for_each(|(x, y)| world.set_cell(at(x, y), Cell::fresh(Color::Green)));
    world.edges = Edges::Grow;
    let options = Options { fps: 1, look: Some(Look::Flat), ..Options::default() };
    let frames = frames(&run(world, 400, 100.0), options);
    assert!(frames.iter().all(|frame| frame.size == frames[0].size));
    let (last, scale) = (&frames[4], frames[0].size.x as usize / 80);
    assert_eq!(
        (count(last, GREEN), last.pixels[68 * scale * (80 * scale + 1)]),
        (4 * scale * scale, GREEN)
    );
}
