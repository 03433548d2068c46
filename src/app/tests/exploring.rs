//! Explore, favorites, the plot, and going to a generation.

use super::*;
use crate::{analysis::settling::Outcome, controller::Request, render::FrameContent};

/// Waits for `count` tiles, and returns their rules.
fn tiles(window: &mut Window, count: usize) -> Vec<String> {
    let rules = |window: &Window| -> Vec<String> {
        let labels = window.harness.query_all_by_label_contains("Take just the rule: ");
        let label = |node: egui_kittest::Node<'_>| {
            egui_kittest::kittest::NodeT::accesskit_node(&node).label()
        };
        labels.filter_map(label).map(|text| text.rsplit(' ').next().unwrap().into()).collect()
    };
    window.until(|window| rules(window).len() == count);
    rules(window)
}

fn plotted(window: &mut Window) -> Vec<u64> {
    window.report().plot.samples.iter().map(|sample| sample.generation).collect()
}

fn go_to(window: &mut Window, generation: u64) {
    window.press(Modifiers::COMMAND, Key::G);
    window.type_into("Generation number", &generation.to_string());
}

#[test]
fn a_tile_plays_on_the_board_or_gives_its_rule_and_either_can_be_undone() {
    let mut window = Window::new(DEFAULT);
    let before = window.world();
    window.click("Explore");
    window.type_into("Seed of the grid", "7");
    let rules = tiles(&mut window, 12);
    window.click(&format!("Play {}", rules[3]));
    assert!(
        window.rule() == rules[3] && window.report().playing && window.report().setup.seed == 7
    );
    window.click("Undo");
    assert_eq!(window.world(), before);

    window.press(Modifiers::NONE, Key::D);
    window.type_into("Seed of the grid", "7");
    assert_eq!(tiles(&mut window, 12), rules, "a seed gives its grid again");
    window.click(&format!("More like this: {}", rules[0]));
    let kin = tiles(&mut window, 12);
    assert!(window.shows("Alike") && !kin.contains(&rules[0]));
    window.click(&format!("Take just the rule: {}", kin[0]));
    assert!(window.rule() == kin[0] && window.report().setup.size == before.size());
    window.click("Undo");
    assert_eq!(window.world(), before);
}

#[test]
fn the_board_waits_behind_the_grid_which_fits_a_phone_and_has_the_look() {
    for size in [[390.0, 844.0], [844.0, 390.0]] {
        let hardware = Hardware { display: Some(testing::gpu().clone()), ..Hardware::default() };
        let mut window = Window::on(hardware, size, DEFAULT, tempfile::tempdir().unwrap());
        window.perform(Action::Request(Request::Play(true)));
        window.click("Presets");
        window.press(Modifiers::NONE, Key::V);
        window.press(Modifiers::NONE, Key::Space);
        let rules = tiles(&mut window, 12);
        assert!(!window.report().playing);
        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, size.into());
        for label in rules
            .iter()
            .flat_map(|rule| [format!("Play {rule}"), format!("More like this: {rule}")])
        {
            assert!(screen.contains_rect(window.harness.get_by_label(&label).rect()), "{label}");
        }
        let placed = window.app().content(Default::default()).unwrap();
        let FrameContent::Grid { scenes, .. } = placed.content else {
            panic!("the board is drawn")
        };
        assert!(placed.guarded_at.is_some() && scenes.len() == 12);
        assert!(scenes.iter().all(|(_, scene)| scene.look == crate::render::Look::Age));
        window.press(Modifiers::NONE, Key::Escape);
        assert!(window.report().playing);
    }
}

#[test]
fn a_star_keeps_a_world_for_the_next_start() {
    let mut window = Window::new(DEFAULT);
    window.click("Explore");
    window.click("Neighbors tab");
    let rule = tiles(&mut window, 12).remove(0);
    window.click(&format!("Keep as a favorite: {rule}"));
    window.type_into("Name", "../mine");
    window.until(|window| window.shows("among the favorites"));

    let Window { harness, folder, .. } = window;
    drop(harness);
    let mut window = Window::sized([1280.0, 900.0], "B3/S23", folder);
    window.type_into("Rule text", "../Mine");
    assert_eq!(window.rule(), rule);
    window.click("Explore");
    window.click("Favorites tab");
    assert_eq!(tiles(&mut window, 1), [rule.as_str()]);
    window.click(&format!("Remove the favorite: {rule}"));
    tiles(&mut window, 0);
    window.click("Put it back");
    tiles(&mut window, 1);
}

#[test]
fn keys_surprise_and_mutate_and_a_seed_can_be_typed() {
    let mut window = Window::new(DEFAULT);
    for (key, words) in [(Key::W, "Mutated"), (Key::U, "A surprise")] {
        window.press(Modifiers::NONE, key);
        window.until(|window| window.shows(words));
        window.settle();
        assert_ne!(window.rule(), DEFAULT);
        window.click("Undo");
        assert_eq!(window.rule(), DEFAULT);
    }
    window.click("Board section");
    window.type_into("Seed of a fill", "4294967295");
    window.click("Fill with it");
    assert_eq!(window.world().seed, u32::MAX);
}

#[test]
fn undoing_a_preset_brings_back_the_plot_and_the_soup_that_a_star_would_keep() {
    let mut window = Window::new(DEFAULT);
    window.perform(Action::Fill(3));
    go_to(&mut window, 20);
    let (plot, recipe) = (plotted(&mut window), window.report().origin.unwrap().recipe);
    window.perform(Action::Preset(crate::world::Preset::named("nebula").unwrap()));
    go_to(&mut window, 5);
    window.click("Undo");
    let report = window.report();
    assert_eq!((plotted(&mut window), plot.len()), (plot, 21));
    assert_eq!(window.app().current_recipe(&report), recipe);
}

#[test]
fn the_plot_has_evenly_what_led_to_this_world_and_going_back_keeps_the_drawing() {
    let mut window = Window::new("B3/S23");
    window.drag(at(5, 5), at(14, 5));
    let drawing = window.world();
    go_to(&mut window, 1000);
    assert!(plotted(&mut window).into_iter().eq((0..=1000).step_by(4)));
    assert_eq!(window.report().plot.samples[0].population, drawing.population());

    window.click("Export the plot…");
    window.type_into("Path", &window.path("plot.csv"));
    let table = std::fs::read_to_string(window.path("plot.csv")).unwrap();
    assert_eq!(table.lines().nth(1), Some("0,13,0,0,0,0,0,0,0,0,0"));
    assert_eq!(table.lines().count(), 1 + 251);

    window.drag(at(40, 30), at(41, 30));
    go_to(&mut window, 402);
    assert_eq!((window.world().generation, plotted(&mut window).pop()), (402, Some(400)));
    window.press(Modifiers::NONE, Key::Home);
    assert_eq!((window.world(), plotted(&mut window)), (drawing, vec![0]));
    window.click("Clear");
    assert_eq!(*window.report().plot.samples, [Sample::default()]);
}

#[test]
fn a_seek_in_a_replay_leaves_a_gap_in_the_plot() {
    let mut window = Window::new(DEFAULT);
    let path = window.path("long.sporec");
    std::fs::write(
        &path,
        "sporelife recording 2\n0 0 size 30x30\n0 0 fill 30 1 1\n0 0 play\n600 - end\n",
    )
    .unwrap();
    window.perform(Action::open(path.into()));
    window.perform(Action::Request(Request::Play(false)));
    window.perform(Action::Request(Request::Seek(300_000)));
    assert_eq!(window.report().plot.breaks, [6000]);
}

#[test]
fn the_status_bar_says_when_the_world_has_settled_until_it_is_edited() {
    let mut window = Window::new("B3/S23");
    window.until(|window| window.shows("Settled: period 2"));
    window.click("Step");
    assert_eq!(window.report().outcome, Outcome::Cycle(2));
    window.drag(at(5, 5), at(6, 5));
    assert!(!window.shows("Settled"));
    window.click("Clear");
    window.until(|window| window.shows("Extinct"));
}
