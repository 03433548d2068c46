use proptest::{collection::vec, prelude::*};

use super::*;
use crate::testing::*;

const BOARD: Size = Size::clamped(100, 70);

fn with(tool: Tool) -> Tools {
    let mut tools = Tools::new();
    tools.choose(tool);
    tools
}

fn drag(tools: &mut Tools, from: Point, to: Point) -> Vec<Request> {
    tools.press(from);
    tools.release(to, BOARD);
    tools.take_requests()
}

fn painted(shape: Shape) -> Vec<Request> {
    vec![Request::Edit(Edit::Command(
        Command::Paint { shape, color: Color::White },
        Gesture::Begins,
    ))]
}

#[test]
fn a_figure_takes_two_clicks_or_one_drag_and_escape_cancels_it() {
    let (mut tools, a, b) = (with(Tool::Figure(Figure::Oval)), at(1, 2), at(9, 7));
    assert_eq!(drag(&mut tools, a, a), []);
    assert_eq!(tools.overlay(None, BOARD).preview, Preview::Figure(Figure::Oval, a, Color::White));
    assert_eq!(drag(&mut tools, b, b), painted(Shape::Oval(a, b)));
    assert_eq!(drag(&mut tools, b, a), painted(Shape::Oval(b, a)));
    tools.press(a);
    tools.cancel();
    tools.release(b, BOARD);
    assert_eq!(tools.take_requests(), []);
}

#[test]
fn the_eraser_and_the_zoom_cycle_and_return_to_the_tool_before() {
    let mut tools = with(Tool::Toggle);
    for expected in [Tool::Eraser(5), Tool::Eraser(25), Tool::Eraser(51), Tool::Toggle] {
        tools.cycle_eraser();
        assert_eq!(tools.tool, expected);
    }
    for expected in [Tool::ZoomIn, Tool::ZoomOut, Tool::Toggle] {
        tools.cycle_zoom();
        assert_eq!(tools.tool, expected);
    }
}

#[test]
fn a_selection_is_clipped_to_the_board_and_stays_on_it_when_moved() {
    let mut tools = with(Tool::Select);
    drag(&mut tools, at(4, 2), at(-5, -5));
    let moved = Request::Edit(Edit::Move((at(0, 0), at(4, 2)), Transform::None, at(95, 10)));
    assert_eq!(drag(&mut tools, at(1, 1), at(500, 11)).last(), Some(&moved));
    drag(&mut tools, at(3, 3), at(3, 3));
    assert_eq!(tools.selection, None);
}

#[test]
fn four_quarter_turns_bring_a_selection_back() {
    let mut tools = with(Tool::Select);
    drag(&mut tools, at(20, 20), at(27, 22));
    assert!((0..4).all(|_| tools.transform(Transform::Clockwise, BOARD)));
    assert_eq!(tools.selection, Some((at(20, 20), at(27, 22))));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_stroke_is_one_unbroken_gesture_through_every_cell_that_was_reported(moves in vec((any_point(), any::<bool>()), 1..20)) {
        let mut tools = with(Tool::Pen);
        tools.press(moves[0].0);
        for &(cell, frame_ends) in &moves {
            tools.drag_to(cell, BOARD);
            if frame_ends {
                tools.flush(0.0);
            }
        }
        tools.release(moves[moves.len() - 1].0, BOARD);

        let mut whole: Vec<Point> = Vec::new();
        for request in tools.take_requests() {
            let Request::Edit(Edit::Command(Command::Paint { shape: Shape::Path(path), .. }, gesture)) = request else { panic!() };
            prop_assert_eq!(gesture == Gesture::Begins, whole.is_empty());
            prop_assert!(whole.last().is_none_or(|&last| last == path[0]));
            whole.extend(path);
        }
        let mut world = soup("100x70", "B3/S23", 0, 1);
        world.write(Shape::Path(whole).spans(BOARD, Color::White));
        prop_assert!(moves.iter().filter_map(|&(cell, _)| world.cell(cell)).all(|cell| cell.color.is_alive()));
    }
}
