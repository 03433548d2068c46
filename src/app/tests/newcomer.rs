//! The first minutes of someone who has read nothing.

use super::*;
use crate::{
    app::{Launch, action::ExplorerTab},
    controller::{Edit, Request},
    platform::Platform,
};

const INVITED_SCALE: f64 = 6.0;

fn first_start(size: [f32; 2], is_touch: bool, folder: tempfile::TempDir) -> Window {
    let usual =
        Launch::new(WorldOptions::default(), Platform::system(), Some(folder.path().into()));
    Window::launched(
        Hardware::default(),
        size,
        Launch { is_touch, starts_paused: true, ..usual },
        folder,
    )
}

fn desktop() -> Window {
    first_start([1280.0, 800.0], false, tempfile::tempdir().unwrap())
}

fn play(window: &mut Window, generations: u64) {
    window.perform(Action::Request(Request::Play(false)));
    window.perform(Action::command(Command::Advance(generations), Gesture::Continues));
}

#[test]
fn only_the_first_start_is_zoomed_in_and_invites_a_stroke() {
    let mut window = desktop();
    let state = |window: &mut Window| {
        (window.app().is_inviting, window.app().viewport.camera.shown.scale())
    };
    assert_eq!(state(&mut window), (true, INVITED_SCALE));
    window.drag(at(240, 250), at(260, 250));
    assert_eq!(state(&mut window), (false, INVITED_SCALE));

    let Window { harness, folder, .. } = desktop();
    drop(harness);
    let (is_inviting, scale) = state(&mut first_start([1280.0, 800.0], false, folder));
    assert!(!is_inviting && scale < 2.0);
}

#[test]
fn a_name_is_written_shot_and_sent_on_a_desktop_and_on_a_phone() {
    for (size, is_touch) in [([1280.0, 800.0], false), ([390.0, 844.0], true)] {
        let mut window = first_start(size, is_touch, tempfile::tempdir().unwrap());
        window.click("Text…");
        window.type_into("Words", "Hi");
        window.until(|window| *window.app().tools.tool() == Tool::Gun);
        play(&mut window, 0);
        let (low, high) = window.world().living_bounds().unwrap();
        let middle = low.y.midpoint(high.y);
        window.drag(at(low.x - 30, middle), at(low.x + 10, middle));
        play(&mut window, 60);
        let world = window.world();
        assert!(world.population()[Color::Cyan as usize - 1] > 10_000, "{world:?}");

        window.harness.get_by_label("Share").click();
        let link = window.next_copy();
        let mut friend = Window::new("B3/S23");
        let before = friend.world();
        friend.paste(&link);
        friend.perform(Action::Request(Request::Edit(Edit::GoTo(world.generation))));
        assert_eq!(friend.world(), world);
        friend.perform(Action::UNDO);
        assert_eq!(friend.world(), before);
    }
}

#[test]
fn a_drawing_on_the_default_soup_is_sent_with_its_palette_and_sent_on_with_more() {
    let (mut window, mut friend) = (desktop(), Window::new("B3/S23"));
    let palette = "paper".parse().ok();
    window.perform(Action::Palette(palette));
    play(&mut window, 130);
    window.drag(at(240, 250), at(260, 270));
    let link = window.copied(Action::CopyLink);
    assert!(link.len() < 300, "{link}");

    friend.paste(&link);
    play(&mut friend, 5);
    friend.drag(at(100, 100), at(300, 120));
    assert_eq!(friend.app().appearance.own_palette(), palette);
    let answer = friend.copied(Action::CopyLink);
    assert_eq!(
        crate::formats::read_world(answer.as_bytes(), &Default::default()).unwrap().world,
        friend.world()
    );
    assert_eq!(friend.reopened().app().appearance.own_palette(), None);
    assert_eq!(window.reopened().app().appearance.own_palette(), palette);
}

#[test]
fn a_lesson_goes_on_the_board_and_a_drawing_that_it_replaces_comes_back() {
    let mut window = Window::new("B3/S23");
    window.drag(at(3, 3), at(9, 3));
    let drawing = window.world();
    window.click("Help");
    window.click("Put on the board: Takeover");
    assert_eq!(window.report().status.movers, 1);
    window.click("Bring it back");
    assert_eq!(window.world(), drawing);
}

#[test]
fn the_rule_s_field_takes_a_preset_s_name_and_the_words_follow() {
    let mut window = Window::new("B3/S23");
    window.type_into("Rule text", " Swarm ");
    assert_eq!(window.rule(), "B3/S23/E4/D5/R5/M/F");
    assert!(window.shows("A cell that has stood for 5 generations sends a spore"));
}

#[test]
fn explore_has_the_same_worlds_after_one_was_tried() {
    let mut window = Window::new(DEFAULT);
    let tiles = |window: &Window| -> Vec<String> {
        let all = window.harness.query_all_by_label_contains("Play B");
        all.filter_map(|tile| egui_kittest::kittest::NodeT::accesskit_node(&tile).label()).collect()
    };
    let recipe = Preset::DEFAULT.recipe(1);
    window
        .perform(Action::Explore(ExplorerTab::Found(crate::search::SearchGoal::Neighbors(recipe))));
    window.until(|window| tiles(window).len() == 12);
    let before = tiles(&window);
    window.click(&before[3]);
    assert_eq!(format!("Play {}", window.rule()), before[3]);
    window.click("Explore");
    window.until(|window| tiles(window).len() == 12);
    assert_eq!(tiles(&window), before);
}
