//! Pasting and opening other programs' patterns.

use super::*;
use crate::{
    app::action::FilePurpose,
    controller::{Edit, Request},
    render::place_of,
};

#[test]
fn a_pasted_history_has_only_its_living_cells_and_offers_its_rule() {
    let mut window = Window::new(DEFAULT);
    window.paste("#N Glider\nx = 5, y = 4, rule = LifeHistory\n2BA2B$B2.AB$.3A$4B!");
    window.drag(at(9, 9), at(9, 9));
    assert_eq!(window.report().census.1, [8, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert!(window.shows("“Glider” was made for B3/S23."));
    window.click("Use that rule");
    assert_eq!(window.rule(), "B3/S23");
    window.paste("xq4_153");
    assert!(!window.shows("made for") && matches!(window.app().tools.tool(), Tool::Paste(_)));
}

#[test]
fn what_is_said_of_a_paste_goes_with_the_next_paste_or_world() {
    let mut window = Window::new(DEFAULT);
    window.paste("x = 1, y = 1\nb!");
    assert!(window.shows("no living cells"));
    window.paste("xq4_153");
    assert!(window.shows("made for") && !window.shows("no living cells"));
    window.open("a.rle", "3o!");
    assert!(!window.shows("made for"));
}

#[test]
fn a_paste_for_a_foreign_rule_waits_to_be_wanted() {
    let mut window = Window::new(DEFAULT);
    window.paste("dear diary");
    assert!(window.shows("Cannot paste"));
    window.paste("x = 2, y = 1, rule = 345/2/40\nAB!");
    assert!(window.shows("a Generations rule") && !window.shows("Cannot paste"));
    assert_eq!(window.app().tools.tool(), &Tool::Toggle);
    window.click("Paste its cells");
    assert!(matches!(window.app().tools.tool(), Tool::Paste(_)));
}

#[test]
fn an_apgcode_or_its_address_opens_in_place_of_a_file() {
    let mut window = Window::new(DEFAULT);
    for (name, cells) in [("xq4_153", 5), ("https://catagolue.example.org/object/xs4_33/b3s23", 4)]
    {
        window.perform(Action::open(name.into()));
        assert_eq!(window.report().census.1[0], cells);
    }
    window.perform(Action::open("xq4_153.rle".into()));
    assert!(window.shows("Cannot read"));
}

#[test]
fn a_foreign_topology_opens_with_our_edges_under_its_own_rule() {
    let mut window = Window::new(DEFAULT);
    window.open("a.rle", "x = 2, y = 1, rule = HighLife:K20,20\n2o!");
    window.click("Open with the current edges");
    assert_eq!(window.rule(), "B36/S23");
}

#[test]
fn a_patterns_notes_can_be_read_and_an_open_that_works_ends_an_old_error() {
    let mut window = Window::new(DEFAULT);
    window.open("a.rle", "o?!");
    assert!(window.shows("Cannot open"));
    window.open("b.rle", "#N Blinker\n#C It has period 2.\n3o!");
    assert!(!window.shows("Cannot open"));
    window.click("Read them");
    assert!(window.shows("It has period 2."));
    window.press(Modifiers::NONE, Key::Escape);
    window.perform(Action::CLEAR);
    window.press(Modifiers::NONE, Key::I);
    assert!(!window.shows("It has period 2."));
}

#[test]
fn open_lists_a_folder_and_goes_into_another() {
    let mut window = Window::new(DEFAULT);
    std::fs::create_dir(window.path("ships")).unwrap();
    std::fs::write(window.path("ships/glider.rle"), "bo$2bo$3o!").unwrap();
    window.perform(Action::AskPath(FilePurpose::Open));
    window.type_into("Path", &window.path(""));
    assert!(window.shows("This is a folder") && !window.shows("no such file"));
    window.click("ships/");
    window.click("glider.rle");
    assert_eq!(window.report().census.1[0], 5);

    window.perform(Action::CLEAR);
    window.perform(Action::AskPath(FilePurpose::Open));
    window.type_into("Path", &window.path("shi"));
    window.harness.event(egui::Event::Text("gl".into()));
    window.settle();
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.report().census.1[0], 5);
}

#[test]
fn the_view_the_selection_and_the_next_stroke_stay_on_their_cells_as_the_board_grows() {
    let mut window = Window::new(DEFAULT);
    window.open("a.rle", "3o$o$bo4$8b2o$8b2o!");
    let corner = |window: &mut Window| window.world().living_bounds().unwrap().1;
    let pixel =
        |window: &mut Window, cell| window.app().viewport.camera.shown.to_pixel(place_of(cell));
    let block = corner(&mut window);
    window.click("Select");
    window.drag(at(block.x - 1, block.y - 1), block);
    let (before, size) = (pixel(&mut window, block), window.report().setup.size);

    window.perform(Action::Request(Request::Edit(Edit::GoTo(1100))));
    let moved = corner(&mut window);
    assert!(moved != block && window.report().setup.size != size);
    assert!(pixel(&mut window, moved).distance(before) < 0.01);
    assert_eq!(window.app().tools.selection, Some((at(moved.x - 1, moved.y - 1), moved)));
    window.perform(Action::Delete);
    assert_eq!(window.world().population()[0], 5);

    window.click("Undo");
    window.perform(Action::BACK_TO_START);
    assert_eq!(window.app().tools.selection, Some((at(block.x - 1, block.y - 1), block)));
}

#[test]
fn spores_turn_growing_edges_into_walls_and_say_so() {
    let mut window = Window::new("B3/S23");
    window.click("Grow");
    assert_eq!(window.world().edges, Edges::Grow);
    window.click("Moving Cells");
    assert!(window.shows("The edges are now walls"));
    window.click("Grow");
    assert_eq!(window.world().edges, Edges::Wall);
    window.click("Undo");
    assert_eq!(window.world().edges, Edges::Grow);
}

#[test]
fn a_group_is_renamed_exported_removed_and_put_back() {
    let mut window = Window::new("B3/S23");
    window.perform(Action::SelectAll);
    window.perform(Action::AddToLibrary("Mine".into()));
    window.until(|window| window.shows("Mine"));
    let choose = |window: &mut Window, entry| {
        window.click("Choices for the group of B3/S23");
        window.click(entry);
    };
    choose(&mut window, "Rename the group…");
    window.type_into("New name", "Blinkers");
    window.until(|window| window.shows("Blinkers  ·"));

    let path = window.path("library.out.json");
    window.perform(Action::Chosen(
        crate::app::action::FilePurpose::Library(None),
        path.clone().into(),
    ));
    let file: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(file["ruleSets"]["Blinkers"]["patterns"][0]["name"], "Mine");

    choose(&mut window, "Remove the group");
    window.until(|window| !window.shows("Blinkers  ·"));
    window.click("Put it back");
    window.until(|window| window.shows("Blinkers  ·"));
}

#[test]
fn the_rule_panel_shows_only_the_controls_of_the_rules_family() {
    let controls = ["Moving Cells", "Death threshold", "Birth minimum", "States"];
    for (rule, shown) in [
        (DEFAULT, [true, true, true, false]),
        ("B2/S345/C4", [false, false, true, true]),
        ("B2n3/S23-q", [false, false, false, true]),
    ] {
        let window = Window::new(rule);
        assert_eq!(controls.map(|name| window.shows(name)), shown, "{rule}");
    }
    let mut window = Window::new(DEFAULT);
    window.perform(Action::Color(Color::Red));
    window.perform(Action::TakeRule("B2/S345/C4".parse().unwrap()));
    window.until(|window| window.app().tools.color == Color::White);
    window.click("Sides 4");
    assert_eq!(window.report().setup.rule.to_string(), "B2/S34/C4V");
}

#[test]
fn a_selection_is_identified_and_joins_the_library_with_its_description() {
    let mut window = Window::new(DEFAULT);
    window.open("glider.rle", "x = 3, y = 3, rule = B3/S23:P40,40\nbo$2bo$3o!");
    window.perform(Action::SelectAll);
    window.click("Identify");
    window.until(|window| window.shows("speed c/4 diagonal"));
    window.settle();
    window.click("Add to the library");
    window.until(|window| !window.app().dialogs.library.patterns().is_empty());
    let added = window.app().dialogs.library.patterns()[0].clone();
    assert_eq!((&*added.name, &*added.cells), ("My spaceship", "bo$2bo$3o!"));
    assert!(added.description.unwrap().contains("period 4"));
}

#[test]
fn a_paste_from_the_other_phase_of_an_alternating_background_offers_a_step() {
    for (start, is_offered) in [("", false), ("#CXRLE Gen=1\n", true)] {
        let mut window = Window::new("B0/S/C2");
        window.paste(&format!("{start}x = 3, y = 3, rule = B0/S\n3o$3o$3o!"));
        assert_eq!(window.shows("Step once"), is_offered);
    }
}
