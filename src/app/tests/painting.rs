//! The brush, the spray, the bucket, fills, stamps, pictures and palettes.

use super::*;

fn empty_board() -> Window {
    let mut window = Window::new("B3/S23");
    window.perform(Action::CLEAR);
    window
}

fn count(window: &mut Window, color: Color) -> u64 {
    window.world().population()[color as usize - 1]
}

#[test]
fn a_ring_is_filled_and_recolored_and_each_is_one_undo() {
    let mut window = empty_board();
    window.click("Rectangle");
    window.drag(at(10, 10), at(19, 19));
    window.click("Bucket");
    window.click("green");
    window.drag(at(15, 15), at(15, 15));
    window.drag(at(10, 10), at(10, 10));
    assert_eq!(count(&mut window, Color::Green), 100);
    window.perform(Action::UNDO);
    assert_eq!([Color::White, Color::Green].map(|it| count(&mut window, it)), [36, 64]);

    window.click("Rectangle");
    window.click("Filled");
    window.drag(at(30, 10), at(34, 14));
    assert_eq!(count(&mut window, Color::Green), 64 + 25);
}

#[test]
fn the_brush_has_a_size_and_the_spray_a_density() {
    let mut window = empty_board();
    window.click("Brush");
    window.drag(at(9, 9), at(9, 9));
    assert_eq!(count(&mut window, Color::White), 21);
    window.slide("Brush size", 0.2, 1.0);
    window.drag(at(9, 9), at(9, 9));
    assert_eq!(count(&mut window, Color::White), 60 * 40);

    window.click("Spray");
    window.click("red");
    window.slide("Spray size", 0.2, 1.0);
    window.slide("Spray density", 0.2, 1.0);
    window.drag(at(9, 9), at(40, 20));
    assert!(count(&mut window, Color::Red).abs_diff(60 * 40 * 80 / 100) < 120);
}

#[test]
fn a_random_fill_has_the_chosen_color_and_keeps_to_a_selection() {
    let mut window = empty_board();
    window.click("blue");
    window.perform(Action::Fill(1));
    let soup = window.world();
    assert_eq!(count(&mut window, Color::Blue), soup.population().iter().sum::<u64>());

    window.click("Select");
    window.drag(at(10, 10), at(29, 29));
    window.click("red");
    window.perform(Action::Fill(2));
    let filled = window.world();
    assert!(count(&mut window, Color::Red).abs_diff(200) < 40);
    assert!(filled.region(at(10, 10), at(29, 29)).own_spans().all(|span| span.color == Color::Red));
    assert_eq!(filled.region(at(30, 0), at(59, 39)), soup.region(at(30, 0), at(59, 39)));
    window.perform(Action::UNDO);
    assert_eq!(window.world(), soup);
}

#[test]
fn a_word_is_stamped_and_a_picture_pasted_with_the_offer_of_a_rule() {
    let mut window = empty_board();
    window.perform(Action::Stamp("HE".into(), 12));
    window.click("Use that rule");
    window.drag(at(30, 20), at(30, 20));
    let (low, high) = window.world().living_bounds().unwrap();
    assert_eq!((high.y - low.y + 1, window.report().setup.rule), (12, Preset::BLOOM.rule()));

    window.harness.event(egui::Event::PasteImage(
        egui::ColorImage::filled([3, 1], egui::Color32::GREEN).into(),
    ));
    window.settle();
    window.settle();
    assert!(window.shows("read as a picture"));
    window.drag(at(30, 20), at(30, 20));
    assert_eq!(count(&mut window, Color::Green), 60 * 20);
}

#[test]
fn an_edited_palette_stays_in_the_list_and_is_recorded() {
    let mut window = empty_board();
    window.perform(Action::Record);
    window.perform(Action::EditColors);
    window.click("paper palette");
    window.type_into("Hex color", "#ffeedd");
    let own = "paper".parse::<Palette>().unwrap().with(Color::Empty, [0xff, 0xee, 0xdd]);
    let path = window.folder.path().join("recordings/take-1.sporec");
    window.until(|_| {
        std::fs::read_to_string(&path).is_ok_and(|text| text.contains(&own.to_string()))
    });
    window.perform(Action::Record);
    window.click("neon palette");

    let mut window = window.reopened();
    window.perform(Action::EditColors);
    window.click("yours palette");
    assert_eq!(window.app().appearance.own_palette(), Some(own));
}
