use proptest::{collection::vec, prelude::*, sample::Index};

use super::*;
use crate::{testing::*, world::*};

fn session() -> Session {
    Session::new(Engine::on_cpu(soup("48x48", "B3/S23/E4/D5/R5/M/F", 30, 2))).unwrap()
}

fn world(session: &mut Session) -> World {
    session.engine().snapshot().unwrap()
}

fn dot(x: i32) -> Command {
    Command::Paint { shape: Shape::Path(vec![at(x, 0)]), color: Color::Purple }
}

#[test]
fn undo_restores_the_world_before_a_whole_gesture_and_redo_the_one_it_left() {
    let mut session = session();
    session.apply(&Command::Advance(9), Gesture::Begins).unwrap();
    assert!(!session.can_undo());
    let before = world(&mut session);
    for (command, gesture) in [
        (dot(1), Gesture::Begins),
        (Command::Advance(2), Gesture::Begins),
        (dot(2), Gesture::Continues),
    ] {
        session.apply(&command, gesture).unwrap();
    }
    let after = world(&mut session);
    session.undo().unwrap();
    assert_eq!(
        (world(&mut session), session.can_undo(), session.can_redo()),
        (before, false, true)
    );
    session.redo().unwrap();
    assert_eq!((world(&mut session), session.can_undo(), session.can_redo()), (after, true, false));
}

#[test]
fn rewinding_goes_back_and_forth_a_generation_at_a_time() {
    let mut session = session();
    let mut worlds = vec![world(&mut session)];
    for command in [Command::Advance(1), Command::Advance(1), Command::Clear, Command::Advance(1)] {
        session.apply(&command, Gesture::Begins).unwrap();
        worlds.push(world(&mut session));
    }
    for depth in [3, 1, 0, 2, 4] {
        session.rewind_to(depth).unwrap();
        assert_eq!(
            (&world(&mut session), session.rewind_range()),
            (&worlds[depth as usize], (depth, 4))
        );
    }
}

#[test]
fn the_budget_drops_the_oldest_first_and_always_keeps_one_undo() {
    for (budget, undos) in [(0, 1..2), (20_000, 5..20)] {
        let mut session = Session { budget, ..session() };
        let mut worlds = Vec::new();
        for percent in 20..60 {
            worlds.push(world(&mut session));
            session
                .apply(&Command::Load(soup("48x48", "B3/S23", percent, 9).into()), Gesture::Begins)
                .unwrap();
            session.apply(&Command::Advance(3), Gesture::Begins).unwrap();
            assert!(budget == 0 || session.history.bytes() <= budget);
        }
        session.budget = usize::MAX;
        while session.can_undo() {
            session.undo().unwrap();
            assert_eq!(Some(world(&mut session)), worlds.pop());
        }
        assert!(undos.contains(&(40 - worlds.len())), "{} undos", 40 - worlds.len());
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_position_names_one_world_through_branches_keyframes_and_trimming(
        steps in vec((any_command(), any::<Index>(), 0..6u8), 1..30),
        budget in prop_oneof![Just(usize::MAX), 0..20_000usize],
    ) {
        let mut session = Session { budget, ..session() };
        let mut seen = vec![(0, world(&mut session))];
        for (command, pick, choice) in steps {
            let (position, expected) = pick.get(&seen);
            if choice < 2 && session.history.contains(*position) {
                session.restore(*position)?;
                prop_assert_eq!(&world(&mut session), expected);
            }
            if choice % 2 == 1 {
                session.keyframe_interval = Duration::ZERO;
            }
            let before = (session.position(), world(&mut session));
            session.apply(&command, Gesture::Begins)?;
            if !matches!(command, Command::Advance(_)) {
                prop_assert_eq!(session.history.before_last_edit(session.position()), Some(before.0));
            }
            seen.push((session.position(), world(&mut session)));
        }
        session.budget = usize::MAX;
        for (position, expected) in seen {
            prop_assert!(budget != usize::MAX || session.history.contains(position));
            if session.history.contains(position) {
                session.restore(position)?;
                prop_assert_eq!(world(&mut session), expected);
            }
        }
    }
}
