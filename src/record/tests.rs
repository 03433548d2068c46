use glam::DVec2;
use proptest::{collection::vec, prelude::*, sample::Index};

use super::*;
use crate::{
    compositor::{Figure, Overlay, Preview},
    platform::fake::FakeClock,
    render::{Framing, Look},
    session::{Gesture, Session},
    testing::*,
    world::*,
};

struct Player(Replay);

impl Player {
    fn of(text: &str) -> Self {
        Self(
            block_on(Replay::new(
                Recording::parse(text).unwrap(),
                &Default::default(),
                FakeClock::still(),
            ))
            .unwrap(),
        )
    }

    fn at(&mut self, time: Millis) -> World {
        block_on(self.0.seek(time, |_| {})).unwrap();
        self.0.session.world()
    }
}

fn finished(mut recorder: Recorder, time: Millis, session: &mut Session) -> String {
    block_on(recorder.finish(time, session)).unwrap();
    recorder.take_entries().into_iter().map(|entry| entry()).collect()
}

fn script(lines: &str) -> String {
    format!("# by hand\nsporelife recording 1\n0 0 size 8x8\n0 0 rule B3/S23\n{lines}")
}

#[derive(Clone, Debug)]
enum Action {
    Apply(Command),
    Stroke(Vec<Point>),
    Undo,
    Redo,
    Rewind(Index),
}

fn any_action() -> impl Strategy<Value = Action> {
    prop_oneof![
        6 => any_command().prop_map(Action::Apply),
        1 => vec(any_point(), 2..5).prop_map(Action::Stroke),
        2 => Just(Action::Undo),
        1 => Just(Action::Redo),
        1 => any::<Index>().prop_map(Action::Rewind),
    ]
}

/// Plays `before`, then records `actions`, one a second. Returns the text and the world after each.
fn recorded(world: World, before: &[Command], actions: &[Action]) -> (String, Vec<World>) {
    let mut session = session_of(world);
    before.iter().for_each(|command| _ = session.does(command, Gesture::Begins));
    let mut recorder = block_on(Recorder::start(Header::default(), &mut session)).unwrap();
    recorder.played(0, true);
    let mut worlds = vec![session.world()];
    for (time, action) in (1000..).step_by(1000).zip(actions) {
        let mut apply = |command: &Command, gesture| {
            if session.does(command, gesture) {
                recorder.applied(time, command, gesture, &session);
            }
        };
        match action {
            Action::Apply(command) => apply(command, Gesture::Begins),
            Action::Stroke(path) => path.windows(2).for_each(|pair| {
                apply(&Command::Erase { path: pair.into(), diameter: 5 }, Gesture::Continues);
                apply(&Command::Advance(1), Gesture::Continues);
            }),
            Action::Undo => block_on(session.undo(&|_| {})).unwrap(),
            Action::Redo => block_on(session.redo(&|_| {})).unwrap(),
            Action::Rewind(pick) => {
                let depth = pick.index(session.rewind_range().1 as usize + 1) as u64;
                block_on(session.rewind_to(depth, &|_| {})).unwrap()
            }
        }
        block_on(recorder.follow(time, &mut session)).unwrap();
        block_on(recorder.tick(time, &mut session)).unwrap();
        worlds.push(session.world());
    }
    (finished(recorder, actions.len() as Millis * 1000, &mut session), worlds)
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn a_replay_passes_through_the_recorded_worlds_and_seeking_equals_playing(
        (world, before, actions) in (any_world(), vec(any_command(), 0..4), vec(any_action(), 1..16)),
        seeks in vec(any::<Index>(), 8),
    ) {
        let (text, worlds) = recorded(world, &before, &actions);
        let mut player = Player::of(&text);
        let played: Vec<World> = (0..=player.0.duration()).step_by(250).map(|time| player.at(time)).collect();
        prop_assert!(played.iter().step_by(4).eq(&worlds));
        prop_assert!(player.0.digests_checked() > 0 && player.0.mismatch().is_none());

        let mut seeker = Player::of(&text);
        for frame in seeks.iter().map(|pick| pick.index(played.len())) {
            prop_assert_eq!(&seeker.at(frame as Millis * 250), &played[frame]);
        }
    }

    #[test]
    fn a_recording_cut_anywhere_plays_its_whole_lines(world in any_world(), actions in vec(any_action(), 1..8), cut: Index) {
        let (text, worlds) = recorded(world, &[], &actions);
        let start = text.find("play\n").unwrap();
        let text = &text[..start + cut.index(text.len() - start)];
        prop_assert_eq!(Recording::parse(text)?.warnings.len(), 1);
        let mut player = Player::of(text);
        let second = (player.0.duration() / 1000).saturating_sub(1);
        prop_assert_eq!(&player.at(second * 1000), &worlds[second as usize]);
    }

    #[test]
    fn a_mutated_script_is_refused_or_has_a_timeline(changes in vec((any::<Index>(), proptest::sample::select(b"09-+,. x!\n".to_vec())), 1..30)) {
        let mut bytes = include_bytes!("../../docs/demo.sporec").to_vec();
        for (place, byte) in changes {
            let old = std::mem::replace(place.get_mut(&mut bytes), byte);
            match Recording::parse(std::str::from_utf8(&bytes)?) {
                Ok(Recording { history, timeline, .. }) => prop_assert!(history.contains(timeline.position(timeline.duration() / 2))),
                Err(_) => *place.get_mut(&mut bytes) = old,
            }
        }
    }
}

#[test]
fn a_script_takes_its_generations_from_its_pace() {
    let mut player = Player::of(&script(
        "0 - pen white 2,3 4,3\n1 - speed 3\n1 - play\n+0.5 - tick\n3 - pause # rest\n5 +1 end",
    ));
    let generations = [999, 1500, 2000, 3000, 4999, 5000].map(|time| player.at(time).generation);
    assert_eq!(generations, [0, 1, 2, 6, 6, 7]);
    assert_eq!(player.at(5000).living_bounds(), Some((at(3, 2), at(3, 4))));
}

#[test]
fn a_wrong_digest_is_reported_with_its_line() {
    let mut player =
        Player::of(&script(&format!("1 0 digest {}\n", soup("8x8", "B3/S23", 50, 1).digest())));
    player.at(999);
    assert_eq!(player.0.mismatch(), None);
    player.at(1000);
    assert!(player.0.mismatch().unwrap().to_string().contains("line 5"));
}

#[test]
fn bad_lines_are_refused_with_their_number_and_cause() {
    for (lines, words) in [
        ("1 0 dance", "line 5: `dance`"),
        ("1 0 pen pink 1,1", "`pink` is not a color"),
        ("1 0 pen red", "is missing"),
        ("1 0 clear now", "one word too many"),
        ("2 0 tick\n1 0 tick", "line 6: `1` is not a time"),
        ("1 5 tick\n2 4 tick", "a generation from 5 on"),
        ("1 0 restore 3", "has not happened yet"),
        ("1 0 to 1,1", "needs a `pen`"),
        ("1 0 paste 0,0 2x2 3o!", "larger than 2x2"),
        ("1 0 camera 1,1 0,NaN", "not a width and height"),
        ("1 18446744073709551615 tick", "too large"),
        ("1 0 look neon", "glow, age, flat"),
        ("1 0 mirror 3 clear", "1, 2, 4 or 8"),
        ("1 0 mirror 2 mirror 4 fill 9 1 1", "a drawing or a fill"),
        ("1 0 end\n2 0 tick", "nothing may follow"),
    ] {
        let message = Recording::parse(&script(lines)).err().unwrap().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(
        Recording::parse("sporelife recording 4\n").err().unwrap().to_string().contains("newer")
    );
}

#[test]
fn the_pointer_the_tool_and_the_camera_come_back_as_they_were_sampled() {
    let mut session = session_of(soup("40x40", "B3/S23", 0, 1));
    let mut recorder = block_on(Recorder::start(Header::default(), &mut session)).unwrap();
    let previews = [
        Preview::Pen(Color::Cyan),
        Preview::Eraser { diameter: 25, erasing: true },
        Preview::Figure(Figure::Oval, at(-3, 4), Color::Blue),
        Preview::Selection(at(1, 2), at(3, 4)),
        Preview::Paste(soup("9x9", "B3/S23", 20, 9).region(at(0, 0), at(8, 5)).into()),
        Preview::None,
        Preview::Brush(Color::Green, 9),
        Preview::Aim(at(5, 6), Color::Red),
        Preview::Figure(Figure::Disc, at(3, 4), Color::Blue),
    ];
    let shots: Vec<_> = (0..)
        .zip(previews)
        .map(|(i, preview)| ViewState {
            overlay: Overlay {
                pointer: (i % 3 > 0).then_some(DVec2::new(i.into(), 2.25)),
                preview,
                symmetry: Symmetry::ALL[i as usize % 4],
            },
            framing: Framing::Part { center: DVec2::splat(i.into()), extent: DVec2::splat(8.5) },
            grid: i % 2 == 0,
            look: Some(Look::ALL[i as usize % 5]),
            palette: (i % 3 > 0)
                .then_some(Palette::CLASSIC.with(Color::Red, [255, 0, i as u8 / 2])),
        })
        .collect();
    for (time, view_state) in (0..).step_by(100).zip(&shots) {
        assert!(!recorder.sample(time, view_state));
        assert!(recorder.sample(time + 49, &ViewState::default()), "too soon for another sample");
    }
    let player = Player::of(&finished(recorder, 900, &mut session));
    for (time, view_state) in (50..).step_by(100).zip(&shots) {
        assert_eq!(player.0.view_state(time), *view_state);
    }
}

#[test]
fn ten_minutes_of_drawing_on_a_soup_take_under_a_megabyte() {
    let mut session = session_of(soup("500x500", "B3/S23/E4/D5/R100/M/F", 15, 1));
    let mut recorder = block_on(Recorder::start(Header::default(), &mut session)).unwrap();
    let point = |frame: u64| at(100 + (frame * 7 % 400) as i32, 100 + (frame * 3 % 400) as i32);
    // Sixty frames a second, each with a new piece of stroke, and a new stroke every second.
    for frame in 0..36_000 {
        let (time, gesture) =
            (frame * 1000 / 60, if frame % 60 == 0 { Gesture::Begins } else { Gesture::Continues });
        let command = Command::Paint {
            shape: Shape::Path(vec![point(frame), point(frame + 1)]),
            color: Color::Magenta,
        };
        session.does(&command, gesture);
        recorder.applied(time, &command, gesture, &session);
        let overlay = Overlay {
            pointer: Some(DVec2::splat(frame as f64 / 99.0)),
            preview: Preview::Pen(Color::Magenta),
            ..Overlay::default()
        };
        recorder.sample(time, &ViewState { overlay, ..ViewState::default() });
        if frame % 60 == 0 {
            block_on(recorder.tick(time, &mut session)).unwrap();
        }
    }
    let bytes = finished(recorder, 600_000, &mut session).len();
    assert!(bytes < 1_000_000, "{bytes} bytes");
}

#[test]
fn vast_pastes_take_the_memory_of_their_living_cells() {
    let text = script(&"0 0 paste 0,0 16384x16384 o!\n".repeat(500));
    assert!(!Recording::parse(&text).unwrap().history.exceeds(1 << 20));
    assert_eq!(Player::of(&text).at(0).population()[0], 1);
}

#[test]
fn a_growing_board_is_replayed_with_its_edits_and_undos_on_the_same_cells() {
    let mut world =
        drawn("B3/S23", &["111.", "1...", ".1..", "...."]).resized(Size::clamped(90, 90));
    world.edges = Edges::Grow;
    let advance = Action::Apply(Command::Advance(70));
    let block = Command::Paint { shape: Shape::Block(at(1, 1), at(2, 2)), color: Color::White };
    let actions = [advance.clone(), Action::Apply(block), advance, Action::Undo, Action::Redo];
    for before in [0, 200] {
        let (text, worlds) = recorded(world.clone(), &[Command::Advance(before)], &actions);
        assert!(text.contains(" offset -256,-256") && worlds[3].size() != worlds[1].size());
        let mut player = Player::of(&text);
        for (second, world) in worlds.iter().enumerate().rev() {
            assert_eq!(player.at(1000 * second as Millis), *world, "{second}");
        }
        assert!(player.0.mismatch().is_none());
    }
}

#[test]
fn a_header_is_replaced_without_a_change_to_anything_else() {
    let (text, worlds) = recorded(soup("20x20", "B3/S23", 30, 1), &[], &[Action::Undo]);
    let timing = Timing { from: 250, to: Some(900), rate: 0.25, skips_idle: true };
    let clip = ClipSettings { timing, frame: Some(([1080, 1920].into(), true)) };
    let header = Header { date: "2026-05-31T18:30:00Z".parse().ok(), clip };
    let changed = header.replacing_that_of(&format!("# mine\n{text}")).unwrap();
    assert!(changed.starts_with(
        "# mine\nsporelife recording 3\ndate 2026-05-31T18:30:00.000Z\ntrim 0.250 0.900\nrate 0.25\n\
         skip-idle\nframe 1080x1920 fill\n0.000 0 world "
    ));
    assert_eq!(Recording::parse(&changed).unwrap().header, header);
    assert_eq!(Player::of(&changed).at(0), worlds[0]);
    assert_eq!(Header::default().replacing_that_of(&changed), Some(format!("# mine\n{text}")));

    let unfinished = text.trim_end().rsplit_once('\n').unwrap().0;
    for left_alone in [unfinished, &script("1 0 end\n")] {
        assert_eq!(header.replacing_that_of(left_alone), None);
    }
    for bad in ["date soon", "trim 1", "rate 0", "frame 9000x10", "skip-idle please"] {
        let error = Recording::parse(&format!("sporelife recording 3\n{bad}\n0 0 end\n")).err();
        assert!(error.unwrap().to_string().contains("line 2"), "{bad}");
    }
}
