//! The looks other than flat.

use glam::{DMat3, DVec2, DVec3, IVec2};

use super::*;
use crate::{engine::Engine, world::traces::*};

const FROZEN: &str = "B/S012345678";

fn glow_after(generations: u64, world: &World, scale: u32) -> Image {
    let size = [world.size().width(), world.size().height()].map(|side| side * scale);
    drawn_after(generations, world, size, |scene| scene, Look::Glow)
}

fn middle_of(image: &Image, scale: u32, Point { x, y }: Point) -> [u8; 3] {
    rgb(image, x as u32 * scale + scale / 2, y as u32 * scale + scale / 2)
}

fn after(generations: u64, world: &World) -> World {
    let mut engine = Engine::on_reference(world.clone());
    engine.apply(&Command::Advance(generations)).unwrap();
    engine.snapshot().unwrap()
}

fn with_spore(mut world: World, at: Point) -> World {
    let (heading, color) = (Heading::E, Color::Blue);
    world.set_movers(vec![Mover { at, heading, color, age: Mover::ARMED_AGE, id: 5 }]);
    world
}

fn block(world: &mut World, low: Point, high: Point, color: Color) {
    world.write(Shape::Block(low, high).spans(world.size(), color));
}

#[test]
fn a_spore_has_a_bright_head_and_a_trail_behind_it_at_every_zoom() {
    for (side, pixels) in [(40, 800), (200, 600), (600, 600), (3000, 600)] {
        let empty = soup(&format!("{side}x{side}"), FROZEN, 0, 1);
        let world = with_spore(empty, at(side / 2 - 10, side / 2));
        let image = drawn_after(10, &world, [pixels; 2], |scene| scene, Look::Glow);
        let place = |generations| place_of(after(generations, &world).movers()[0].at) + 0.5;
        let head = place(10) * f64::from(pixels) / f64::from(side);
        let [red, green, blue] = rgb(&image, head.x as u32, head.y as u32);
        assert!(red.min(green) > 150 && blue == 255, "a white head at {side}");

        let lit = (0..pixels * pixels).filter(|&i| image.pixels[i as usize][2] > 30);
        let offsets: Vec<_> =
            lit.map(|i| UVec2::new(i % pixels, i / pixels).as_dvec2() + 0.5 - head).collect();
        let (tail, came_from) = (offsets.iter().sum::<DVec2>(), place(4) - place(10));
        let reach = offsets.iter().map(|offset| offset.length()).fold(0.0, f64::max);
        assert!(reach > 10.0 && tail.angle_to(came_from).abs() < 0.5, "a trail at {side}");
    }
}

#[test]
fn a_trail_lies_along_the_way_that_the_spore_came_even_off_a_wall() {
    // Most of these movers bounce. None turns as it does so, because its previous position would then be
    // ambiguous.
    for id in 1..10 {
        let mut world = soup("30x30", FROZEN, 0, 1);
        let (heading, color) = (Heading::N.turned(id as i32), Color::Green);
        world.set_movers(vec![Mover { at: at(15, 15), heading, color, age: 0, id }]);
        let image = glow_after(20, &world, 16);
        for back in [1, 3] {
            let was_at = after(20 - back, &world).movers()[0].at;
            assert!(middle_of(&image, 16, was_at)[1] > 100, "spore {id}, {back} steps back");
        }
    }
}

#[test]
fn a_struck_group_flashes_and_then_nothing_is_left_of_it_or_of_the_spore() {
    let mut world = soup("60x40", FROZEN, 0, 1);
    block(&mut world, at(30, 0), at(34, 39), Color::Red);
    let world = with_spore(world, at(25, 20));
    let struck_at = (1..20).find(|&it| after(it, &world).movers().is_empty()).unwrap();
    let far_end = |generations| middle_of(&glow_after(generations, &world, 6), 6, at(32, 2));

    assert!(matches!(far_end(struck_at - 1), [200..=255, 0, 0]));
    let flash: Vec<_> = (0..6).map(|later| far_end(struck_at + later)).collect();
    assert!(matches!(flash[0], [180..=255, 180..=255, 255]), "{flash:?}");
    assert!(flash.is_sorted_by(|earlier, later| earlier[0] > later[0]), "{flash:?}");

    let over_at = struck_at + u64::from(FLASH_GENERATIONS);
    let untraced = glow_after(0, &after(over_at, &world), 6);
    assert!(glow_after(over_at - 1, &world, 6) != untraced);
    assert!(glow_after(over_at, &world, 6) == untraced);
}

#[test]
fn a_won_fight_sparks() {
    let world = drawn("B/S012345678/R3/F", &["........", "..72....", "........", "........"]);
    let won_at = (1..20).find(|&it| after(it, &world).population()[1] == 0).unwrap();
    let loser = |generations| middle_of(&glow_after(generations, &world, 8), 8, at(3, 1));
    assert!(matches!(loser(won_at), [200..=255, 200..=255, _]), "{:?}", loser(won_at));
    assert_eq!(loser(won_at + 5), middle_of(&glow_after(0, &world, 8), 8, at(2, 1)));
}

#[test]
fn a_dead_cell_glows_in_its_color_and_fades_to_nothing() {
    let world = drawn("B3/S23", &["....", ".5..", "....", "...."]);
    let levels: Vec<_> = (0..=u64::from(AFTERGLOW_GENERATIONS) + 1)
        .map(|generations| middle_of(&glow_after(generations, &world, 8), 8, at(1, 1)))
        .collect();
    assert!(levels.iter().all(|level| matches!(level, [0, _, 0])), "{levels:?}");
    assert!(levels.is_sorted_by(|earlier, later| earlier > later), "{levels:?}");
    assert!(levels[1][1] < levels[0][1] / 2 && levels.last() == Some(&[0; 3]), "{levels:?}");
}

#[test]
fn glowing_cells_keep_their_hue_and_their_edges_when_zoomed_in() {
    let world = soup("40x30", FROZEN, 50, 9);
    let image = glow_after(0, &world, 12);
    for (i, &color) in world.colors().iter().enumerate() {
        let cell = world.size().point(i);
        let corner = IVec2::new(cell.x, cell.y).as_uvec2() * 12;
        for pixel in [corner, corner + 11] {
            let [shown, own] = [rgb(&image, pixel.x, pixel.y), color.srgb()]
                .map(|levels| DVec3::from(levels.map(f64::from)));
            match color.is_alive() {
                true => assert!(shown.angle_between(own) < 0.02, "{shown} for {color:?}"),
                false => assert!(shown.max_element() < 70.0, "{shown} between cells"),
            }
        }
    }
}

#[test]
fn age_shows_each_timer_on_its_ramp_at_any_generation() {
    let mut world = soup("8x4", "B/S012345678/R31/M", 0, 1);
    for (x, timer) in [(0, 0), (2, 10), (4, 20), (6, 30)] {
        world.set_cell(at(x, 1), Cell { color: Color::Green, timer });
    }
    let shown = |generations, x| {
        middle_of(&drawn_after(generations, &world, [80, 40], |it| it, Look::Age), 10, at(x, 1))
    };
    let pairs = [shown(0, 0), shown(0, 2), shown(0, 4), shown(0, 6), shown(20, 0)]
        .into_iter()
        .zip([0, 1, 2, 3, 2].map(|step| AgeColors::of(Palette::CLASSIC).ramp[step]));
    for (shown, step) in pairs {
        assert!(shown.iter().zip(step).all(|(a, b)| a.abs_diff(b) <= 12), "{shown:?} {step:?}");
    }
}

/// The least distance between two of a look's colors in OKLab, after a change of their light.
fn least_difference(look: Look, vision: [[f64; 3]; 3]) -> f64 {
    let by_rows = |rows: [[f64; 3]; 3]| DMat3::from_cols_array_2d(&rows).transpose();
    let cones =
        by_rows([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]);
    let opponents =
        by_rows([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]);
    let seen = |color| {
        let light = look.srgb(color).map(|it| egui::ecolor::linear_f32_from_gamma_u8(it).into());
        let light = (by_rows(vision) * DVec3::from(light)).clamp(DVec3::ZERO, DVec3::ONE);
        opponents * (cones * light).map(f64::cbrt)
    };
    let colors: Vec<_> = Color::all().map(seen).collect();
    let pairs = (0..colors.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| colors[a].distance(colors[b])).fold(f64::MAX, f64::min)
}

#[test]
fn the_colorblind_palette_is_told_apart_where_the_exact_one_is_not() {
    // From Machado, Oliveira and Fernandes (2009), at full severity.
    let protanopia =
        [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.052]];
    let deuteranopia =
        [[0.3673, 0.8606, -0.228], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]];
    for vision in [protanopia, deuteranopia] {
        assert!(least_difference(Look::Flat, vision) < 0.1);
        assert!(least_difference(Look::Colorblind, vision) > 0.16);
    }
    assert!(least_difference(Look::Colorblind, DMat3::IDENTITY.to_cols_array_2d()) > 0.16);

    let world = drawn("B3/S23", &["123456789", ".........", ".........", "........."]);
    let image = drawn_after(0, &world, [9, 4], |scene| scene, Look::Colorblind);
    let expected = Color::all().skip(1).map(|color| Look::Colorblind.srgb(color));
    assert!((0..9).map(|x| rgb(&image, x, 0)).eq(expected));
}

#[test]
fn every_look_shows_a_palette_s_background_and_its_colors() {
    let mut world =
        drawn("B/S012345678", &["....", "....", "....", "...."]).resized(Size::clamped(64, 64));
    world.write(Shape::Block(at(0, 0), at(15, 15)).spans(world.size(), Color::Green));
    for &(name, palette) in Palette::NAMED {
        let cases = [
            (Look::Flat, 256),
            (Look::Flat, 32),
            (Look::Glow, 256),
            (Look::Glow, 32),
            (Look::Age, 256),
        ];
        for (look, side) in cases {
            let image = drawn_after(1, &world, [side; 2], |scene| Scene { palette, ..scene }, look);
            assert_eq!(
                rgb(&image, side - 2, side - 2),
                palette.srgb(Color::Empty),
                "{name} {look:?}"
            );
            let expected = if look == Look::Age {
                AgeColors::of(palette).ramp[0]
            } else {
                palette.srgb(Color::Green)
            };
            // Glow dims a cell at rest by a seventh.
            let slack = if look == Look::Glow { 40 } else { 8 };
            let shown = rgb(&image, side / 8, side / 8);
            assert!(
                shown.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= slack),
                "{name} {look:?}: {shown:?}"
            );
        }
    }
}

#[test]
fn a_comet_is_darker_than_a_light_background() {
    let mut world = soup("16x16", "B3/S23", 0, 1);
    world.set_movers(vec![Mover {
        at: at(8, 8),
        heading: Heading::E,
        color: Color::Red,
        age: 0,
        id: 0,
    }]);
    let palette = "paper".parse().unwrap();
    let image = drawn_after(0, &world, [160; 2], |scene| Scene { palette, ..scene }, Look::Glow);
    assert!(rgb(&image, 85, 85)[1] < 60 && rgb(&image, 85, 20) == palette.srgb(Color::Empty));
}
