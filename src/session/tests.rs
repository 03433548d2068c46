use futures_lite::future::poll_once;
use proptest::{collection::vec, prelude::*, sample::Index};

use super::*;
use crate::{platform::fake::FakeClock, testing::*, world::*};

fn session() -> Session {
    session_of(soup("48x48", "B3/S23/E4/D5/R5/M/F", 30, 2))
}

fn dot(x: i32) -> Command {
    Command::Paint { shape: Shape::Path(vec![at(x, 0)]), color: Color::Purple }
}

#[test]
fn undo_restores_the_world_before_a_whole_gesture_and_redo_the_one_it_left() {
    let mut session = session();
    session.does(&Command::Advance(9), Gesture::Begins);
    assert!(!session.can_undo());
    let before = session.world();
    session.does(&dot(1), Gesture::Begins);
    session.does(&Command::Advance(2), Gesture::Begins);
    session.does(&dot(2), Gesture::Continues);
    let after = session.world();
    block_on(session.undo(&|_| {})).unwrap();
    assert_eq!((session.world(), session.can_undo(), session.can_redo()), (before, false, true));
    block_on(session.redo(&|_| {})).unwrap();
    assert_eq!((session.world(), session.can_undo(), session.can_redo()), (after, true, false));
}

#[test]
fn rewinding_goes_back_and_forth_a_generation_at_a_time() {
    let mut session = session();
    let mut worlds = vec![session.world()];
    for command in [Command::Advance(1), Command::Advance(1), Command::Clear, Command::Advance(1)] {
        session.does(&command, Gesture::Begins);
        worlds.push(session.world());
    }
    for depth in [3, 1, 0, 2, 4] {
        block_on(session.rewind_to(depth, &|_| {})).unwrap();
        assert_eq!(
            (&session.world(), session.rewind_range()),
            (&worlds[depth as usize], (depth, 4))
        );
    }
}

#[test]
fn a_world_that_is_returned_to_has_its_own_traces_and_no_others() {
    for processor in [Processor::cpu(), on_gpu(gpu())] {
        let world = soup("48x48", "B3/S23/E4/D5/R4/M/F", 30, 2).into();
        let mut session = block_on(Session::new(&processor, world, FakeClock::still())).unwrap();
        block_on(session.keep_traces(true)).unwrap();
        let traces = |session: &mut Session| {
            let read = async {
                let simulation = session.simulation().await.unwrap();
                simulation.board(gpu(), draw_data::DrawDetail::Traces).await?.read(gpu()).await
            };
            block_on(read).unwrap().traces
        };
        let mut seen = vec![traces(&mut session)];
        for step in 1..=60 {
            session.schedule.interval = Duration::ZERO;
            let command = match step {
                25 => dot(3),
                50 => Command::Clear,
                _ => Command::Advance(1),
            };
            session.does(&command, Gesture::Begins);
            seen.push(traces(&mut session));
        }
        assert!(!seen[49].is_empty() && seen[50].is_empty());
        block_on(session.undo(&|_| {})).unwrap();
        assert!(traces(&mut session) == seen[49]);
        for depth in [48, 3, 0, 45, 24, 25, 30, 29] {
            block_on(session.rewind_to(depth, &|_| {})).unwrap();
            assert!(traces(&mut session) == seen[depth as usize], "at {depth}");
        }
    }
}

#[test]
fn a_line_begins_at_a_clear_a_fill_or_a_load_and_knows_whether_it_was_edited() {
    let mut session = session();
    let (load, wrap) = (Command::Load(session.world().into()), Command::SetEdges(Edges::Wrap));
    for (command, start, is_edited) in [
        (Command::Advance(2), 0, false),
        (wrap.clone(), 0, true),
        (dot(1), 0, true),
        (wrap, 0, true),
        (Command::Clear, 6, false),
        (Command::Fill(Soup::new(9, 1, 1).unwrap()), 7, false),
        (load, 8, false),
    ] {
        session.does(&command, Gesture::Begins);
        assert_eq!(session.lineage(), Lineage { start, is_edited });
    }
}

#[test]
fn large_pastes_that_fill_the_budget_cost_only_the_oldest_undos() {
    let pattern = Arc::new(soup("200x200", "B3/S23", 50, 9).region(at(0, 0), at(199, 199)));
    let mut session = Session { budget: 20 * pattern.bytes(), ..session() };
    for _ in 0..60 {
        session.schedule.interval = Duration::ZERO;
        session.does(&Command::Paste { pattern: pattern.clone(), at: at(0, 0) }, Gesture::Begins);
        assert!(session.position() < 20 || (15..20).contains(&session.rewind_range().0));
    }
}

#[test]
fn the_budget_drops_the_oldest_first_and_always_keeps_one_undo() {
    for (budget, undos) in [(0, 1..2), (20_000, 5..20)] {
        let mut session = Session { budget, ..session() };
        let mut worlds = Vec::new();
        for percent in 20..60 {
            worlds.push(session.world());
            session
                .does(&Command::Load(soup("48x48", "B3/S23", percent, 9).into()), Gesture::Begins);
            session.does(&Command::Advance(3), Gesture::Begins);
            assert!(budget == 0 || !session.history.exceeds(budget));
        }
        session.budget = usize::MAX;
        while session.can_undo() {
            block_on(session.undo(&|_| {})).unwrap();
            assert_eq!(Some(session.world()), worlds.pop());
        }
        assert!(undos.contains(&(40 - worlds.len())), "{} undos", 40 - worlds.len());
    }
}

#[test]
fn a_full_history_is_dense_near_the_present_and_the_last_edit_and_thin_between() {
    let mut session = Session { budget: 400_000, ..session_of(soup("128x128", "B34/S23", 30, 1)) };
    for keyframe in 0..1000 {
        if keyframe == 100 {
            session.does(&dot(1), Gesture::Begins);
        }
        session.schedule.interval = Duration::ZERO;
        session.does(&Command::Advance(2), Gesture::Begins);
    }
    let (edit, now) = (201, session.position());
    assert!(!session.history.exceeds(session.budget) && session.can_undo());
    let mut skipped_most = 0;
    for position in edit..=now {
        let (keyframe, _) =
            session.history.restore_plan(None, position, 0).unwrap().keyframe.unwrap();
        let distance = (position - edit).min(now - position);
        assert!(position - keyframe <= 2 + distance / 2, "{position} is replayed from {keyframe}");
        skipped_most = skipped_most.max(position - keyframe);
    }
    assert!(skipped_most > 20, "the budget was full");
}

#[test]
fn a_long_journey_tells_its_progress() {
    let clock = FakeClock::ticking(Duration::from_millis(10));
    let world = soup("48x48", "B34/S23", 30, 1).into();
    let mut session = block_on(Session::new(&Processor::Reference, world, clock)).unwrap();
    block_on(session.apply(&Command::Advance(200), Gesture::Begins)).unwrap();
    let shares = std::cell::RefCell::new(Vec::new());
    block_on(session.rewind_to(199, &|share| shares.borrow_mut().push(share))).unwrap();
    let shares = shares.take();
    assert!(shares.len() > 10 && shares.is_sorted() && shares.last() > Some(&0.9), "{shares:?}");
}

/// Polls some work a number of times, and drops it. Returns whether it ended.
fn for_moments<T>(moments: usize, work: impl Future<Output = SessionResult<T>>) -> bool {
    let mut work = std::pin::pin!(work);
    (0..moments).any(|_| {
        std::thread::yield_now();
        block_on(poll_once(&mut work)).map(Result::unwrap).is_some()
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_position_names_one_world_through_branches_keyframes_and_trimming(
        steps in vec((any_command(), any::<Index>(), 0..6u8), 1..30),
        budget in prop_oneof![Just(usize::MAX), 0..20_000usize],
    ) {
        let mut session = Session { budget, ..session() };
        let mut seen = vec![(0, session.world())];
        for (command, pick, choice) in steps {
            let (position, expected) = pick.get(&seen);
            if choice < 2 && session.history.contains(*position) {
                block_on(session.seek_to(*position, &|_| {}))?;
                prop_assert_eq!(&session.world(), expected);
            }
            if choice % 2 == 1 {
                session.schedule.interval = Duration::ZERO;
            }
            let before = session.position();
            if session.does(&command, Gesture::Begins) && !matches!(command, Command::Advance(_)) {
                prop_assert_eq!(session.history.before_last_edit(session.position()), Some(before));
            }
            seen.push((session.position(), session.world()));
        }
        session.budget = usize::MAX;
        for (position, expected) in seen {
            prop_assert!(budget != usize::MAX || session.history.contains(position));
            if session.history.contains(position) {
                block_on(session.seek_to(position, &|_| {}))?;
                prop_assert_eq!(session.world(), expected);
            }
        }
    }

    #[test]
    fn work_that_is_dropped_at_any_moment_has_happened_whole_or_not_at_all(
        (world, on_gpu) in (any_world(), any::<bool>()),
        steps in vec((any_command(), any::<Index>(), 1..12usize, any::<[bool; 2]>()), 1..20),
    ) {
        let mut seen = vec![(0, world.clone())];
        let mut session = block_on(Session::new(&if on_gpu { Processor::Gpu(gpu().clone()) } else { Processor::cpu() }, world.into(), FakeClock::still()))?;
        let mut expected = seen[0].clone();
        for (command, pick, moments, [travels, looks]) in steps {
            if travels && for_moments(moments, session.seek_to(pick.get(&seen).0, &|_| {})) {
                expected = pick.get(&seen).clone();
            }
            if for_moments(moments, session.apply(&command, Gesture::Begins)) {
                let mut reference = crate::engine::Engine::on_reference(expected.1);
                reference.apply(&command)?;
                expected = (session.position(), reference.snapshot()?);
                seen.push(expected.clone());
            }
            prop_assert_eq!(session.position(), expected.0);
            if looks {
                prop_assert_eq!(block_on(session.capture())?.unpacked(), expected.1.clone());
                block_on(session.maintain())?;
            }
        }
        prop_assert_eq!(session.world(), expected.1);
    }
}
