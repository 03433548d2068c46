//! The flat look, and the self-check of drawing.

use glam::DVec2;

use super::*;
use crate::{
    engine::{Engine, Gpu},
    formats::png_file::visible_colors,
};

fn capture(world: &World, size: [u32; 2], framing: Framing, details: bool) -> Image {
    let scene = |plain: Scene| Scene {
        camera: plain.camera.showing(framing),
        grid: details,
        diamonds: details,
        backdrop: BACKDROP,
        ..plain
    };
    drawn_after(0, world, size, scene, Look::Flat)
}

#[test]
fn the_cpu_engines_world_is_drawn_within_the_limits_of_webgl2() {
    let limits = wgpu::Limits::downlevel_webgl2_defaults();
    let lesser = block_on(Gpu::with_limits(&gpu().adapter, limits)).unwrap();
    assert!(lesser.missing_limit().is_some());
    assert_eq!(block_on(self_check(&lesser, &Processor::cpu())), Ok(()));
}

fn lone_cell(size: &str, cell: Point) -> World {
    let mut world = soup(size, "B3/S23", 0, 1);
    world.set_cell(cell, Cell::fresh(Color::Green));
    world
}

#[test]
fn whole_scales_give_exact_palette_colors_with_the_highest_mover_on_top() {
    let mut engine = Engine::on_reference(soup("67x45", "B/S012345678/R1/M", 85, 3));
    engine.apply(&Command::Advance(1)).unwrap();
    for world in [engine.snapshot().unwrap(), soup("67x45", "B3/S23", 80, 9)] {
        let colors = visible_colors(&world);
        for scale in [1, 3, 7] {
            let image = capture(&world, [67 * scale, 45 * scale], Framing::WholeBoard, false);
            for (x, y) in (0..67 * 45 * scale * scale).map(|i| (i % (67 * scale), i / (67 * scale)))
            {
                assert_eq!(rgb(&image, x, y), colors[(y / scale * 67 + x / scale) as usize].srgb());
            }
        }
    }
}

#[test]
fn a_cell_gives_the_same_light_wherever_it_falls_between_pixels() {
    for side in [137, 63] {
        let expected = (f64::from(side) / 100.0).powi(2);
        for place in 30..36 {
            let image = capture(
                &lone_cell("100x100", at(place, 2 * place)),
                [side; 2],
                Framing::WholeBoard,
                false,
            );
            let light: f64 =
                image.pixels.iter().map(|pixel| (f64::from(pixel[1]) / 255.0).powi(2)).sum();
            assert!((light / expected - 1.0).abs() < 0.02, "{light} for {expected}");
        }
    }
}

#[test]
fn a_lone_cell_stays_visible_on_a_board_far_larger_than_the_view() {
    let image =
        capture(&lone_cell("4000x4000", at(3210, 1234)), [100, 100], Framing::WholeBoard, false);
    assert!(matches!(rgb(&image, 80, 30), [0, 90..=255, 0]));
    assert_eq!(image.pixels.iter().filter(|pixel| pixel[1] > 0).count(), 1);
}

#[test]
fn the_far_corner_of_a_long_board_is_crisp_when_zoomed_in() {
    let framing = Framing::Part { center: DVec2::new(16382.0, 2.0), extent: DVec2::splat(4.0) };
    let image = capture(&lone_cell("16384x4", at(16382, 1)), [200, 200], framing, false);
    let row: Vec<_> = (0..200).map(|x| rgb(&image, x, 50)[1]).collect();
    assert_eq!(row, [[0; 50], [0; 50], [255; 50], [0; 50]].concat());
}

#[test]
fn the_backdrop_grid_lines_and_diamonds_are_told_from_cells() {
    let mut world = drawn("B3/S23", &["2...", "....", "....", "...."]);
    let mover = |x| Mover { at: at(x, 0), heading: Heading::N, color: Color::Red, age: 0, id: 0 };
    world.set_movers(vec![mover(0), mover(1)]);
    let image = capture(&world, [80, 120], Framing::WholeBoard, true);
    assert_eq!([rgb(&image, 40, 19), rgb(&image, 50, 50)], [BACKDROP, [0; 3]]);
    assert!(matches!(rgb(&image, 40, 50), [30..=60, 30..=60, 30..=60]), "a grid line");
    assert_eq!([rgb(&image, 30, 30), rgb(&image, 22, 22)], [[255, 0, 0], [0; 3]], "a diamond");
    assert_eq!(
        [rgb(&image, 1, 21), rgb(&image, 4, 24)],
        [[255, 0, 0], [0; 3]],
        "its rim on a cell"
    );
}

#[test]
fn the_drawing_check_passes_here_and_finds_out_a_device_that_draws_wrongly() {
    for processor in [on_gpu, |_: &Gpu| Processor::cpu()] {
        let decision = |gpu: &Gpu| block_on(self_check(gpu, &processor(gpu)));
        assert_eq!(decision(gpu()), Ok(()));
        for (fault, words) in [("skip:draw", "wrong picture"), ("garble:draw", "garbled")] {
            assert!(decision(&gpu_with_faults(fault)).unwrap_err().to_string().contains(words));
        }
    }
}
