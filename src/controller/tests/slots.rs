//! Three windows draw, play, start over, reload and are killed. Each edited world has one slot, with the
//! world as it was last edited and as it was last seen.

use std::time::Duration;

use proptest::{collection::vec, prelude::*};

use super::harness::*;
use crate::{
    controller::Request,
    platform::fake::FakeClock,
    render::Hardware,
    storage::{Autosave, SlotState},
    testing::*,
    world::*,
};

#[derive(Clone, Copy, Debug)]
enum Deed {
    Draw,
    Play,
    Clear,
    Fill,
    Restart,
    /// A restart that goes on with the same world.
    Reload,
    /// The autosaves must have every edit two seconds later, with no word from the window.
    LookAsIfKilled,
}

fn any_deed() -> impl Strategy<Value = Deed> {
    use Deed::*;
    proptest::sample::select(&[
        Draw,
        Draw,
        Draw,
        Play,
        Play,
        Clear,
        Fill,
        Restart,
        Reload,
        Reload,
        LookAsIfKilled,
    ])
}

struct Drawing {
    edited: World,
    seen: World,
}

struct Window {
    user: User,
    /// The index of the drawing that the window shows, if any.
    drawing: Option<usize>,
}

fn window(machine: &Machine, seed: u32) -> Window {
    // Lone cells die under this rule.
    let world =
        World::soup(Size::clamped(16, 16), Rule::CONWAY, Edges::Wall, Soup::of(10, 1, seed));
    Window {
        user: machine.window_on(Hardware::default(), world, FakeClock::still()),
        drawing: None,
    }
}

fn slot_of<'a>(kept: &'a [(Autosave, World)], drawing: &Drawing) -> Option<&'a Autosave> {
    let is_it = |(it, world): &&(Autosave, World)| {
        it.slot.edited == Some(it.fingerprint) && *world == drawing.edited
    };
    kept.iter().find(is_it).map(|(autosave, _)| autosave)
}

fn play(deeds: Vec<(usize, Deed)>) -> Result<(), TestCaseError> {
    let (machine, mut drawings) = (Machine::new(), Vec::<Drawing>::new());
    let mut windows = [1001, 1002, 1003].map(|seed| window(&machine, seed));
    for (number, (which, deed)) in (1..).zip(deeds) {
        let own = &mut windows[which];
        match deed {
            Deed::Draw => {
                own.user.does([dot(Size::clamped(16, 16).point(3 * number as usize))]);
                let (edited, seen) = (own.user.world(), own.user.world());
                let place = *own.drawing.get_or_insert(drawings.len());
                drawings.splice(place..drawings.len().min(place + 1), [Drawing { edited, seen }]);
            }
            Deed::Play => _ = own.user.does([STEP, command(Command::Advance(3))]),
            Deed::Clear | Deed::Fill => {
                let percent = if matches!(deed, Deed::Clear) { 0 } else { 30 };
                own.user.does([command(Command::Fill(Soup::of(percent, 1, number))), STEP]);
                own.drawing = None;
            }
            Deed::Restart | Deed::Reload => {
                own.user.quits();
                let drawing = std::mem::replace(own, window(&machine, number)).drawing;
                if let Some(place) = drawing.filter(|_| matches!(deed, Deed::Reload)) {
                    let id = slot_of(&machine.kept(), &drawings[place]).map(|it| it.slot.id);
                    prop_assert!(id.is_some(), "drawing {place} is gone");
                    own.user.does([Request::Restore(id.unwrap(), SlotState::LastSeen)]);
                    prop_assert_eq!(&own.user.world(), &drawings[place].seen);
                    own.drawing = Some(place);
                }
            }
            Deed::LookAsIfKilled => {
                for Window { user, .. } in &mut windows {
                    user.waits(Duration::from_secs(2));
                }
                let kept = machine.kept();
                prop_assert!(drawings.iter().all(|drawing| slot_of(&kept, drawing).is_some()));
            }
        }
        if let Some(place) = windows[which].drawing {
            drawings[place].seen = windows[which].user.world();
        }
    }

    windows.iter_mut().for_each(|window| window.user.quits());
    let kept = machine.kept();
    let last_seen = || {
        kept.iter().filter(|(it, _)| it.state == SlotState::LastSeen && it.slot.edited.is_some())
    };
    prop_assert_eq!(last_seen().count(), drawings.len());
    for drawing in &drawings {
        let id = slot_of(&kept, drawing).map(|it| it.slot.id);
        prop_assert!(
            last_seen().any(|(it, world)| Some(it.slot.id) == id && *world == drawing.seen)
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn each_drawing_keeps_one_slot(deeds in vec((prop_oneof![3 => Just(0), 1 => 1..3usize], any_deed()), 5..80)) {
        play(deeds)?;
    }
}

#[test]
fn twenty_rounds_of_edit_and_reload_and_ten_soups_leave_another_windows_drawing() {
    let rounds = [Deed::Draw, Deed::Play, Deed::Reload]
        .repeat(20)
        .into_iter()
        .chain([Deed::Fill, Deed::Restart].repeat(10));
    play([(1, Deed::Draw)].into_iter().chain(rounds.map(|deed| (0, deed))).collect()).unwrap();
}
