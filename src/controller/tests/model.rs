//! Two windows do random things on a disk that fails, and nothing that was saved or drawn may be lost.

use proptest::{collection::vec, prelude::*};

use super::harness::*;
use crate::{
    controller::{Edit, Request},
    formats::Overrides,
    platform::fake::Faults,
    testing::*,
    world::*,
};

#[derive(Clone, Debug)]
enum Deed {
    Draw,
    Adjust,
    Clear,
    Fill,
    Open(usize),
    Travel(Request),
    Save,
    SaveAs(usize),
    Wait,
    Restart,
    Disk(Faults),
}

fn any_deed() -> impl Strategy<Value = Deed> {
    let rewind = (0..9u64).prop_map(|depth| Request::Edit(Edit::Rewind(depth)));
    let fault = (any::<bool>(), proptest::option::of(0..7u32));
    prop_oneof![
        6 => Just(Deed::Draw),
        2 => Just(Deed::Adjust),
        2 => Just(Deed::Clear),
        1 => Just(Deed::Fill),
        2 => (0..2usize).prop_map(Deed::Open),
        6 => prop_oneof![Just(UNDO), Just(REDO), Just(STEP), rewind].prop_map(Deed::Travel),
        4 => Just(Deed::Save),
        3 => (0..2usize).prop_map(Deed::SaveAs),
        3 => Just(Deed::Wait),
        1 => Just(Deed::Restart),
        2 => fault.prop_map(|(is_full, fails_after)| Deed::Disk(Faults { is_full, fails_after, panics: false })),
    ]
}

/// Identifies a world's lineage without asking the controller. Every start, fill and open has a seed of its
/// own, and only a clear removes the soup's white cells.
fn work_of(world: &World) -> (u32, bool) {
    (world.seed, world.population()[0] > 0)
}

struct Window {
    user: User,
    /// Each red dot, with the lineage that it was drawn in.
    dots: Vec<((u32, bool), Point)>,
    /// Each drawing that was left for another world, and what has been made of it since.
    left: Vec<Vec<World>>,
}

impl Window {
    fn has_drawn_on(&self, world: &World) -> bool {
        let is_there = |cell| world.cell(cell).is_some_and(|cell| cell.color == Color::Red);
        self.dots.iter().any(|&(work, cell)| work == work_of(world) && is_there(cell))
    }

    /// With `is_undone`, the user has taken an edit back, and so may have left nothing of a drawing.
    fn may_autosave(&mut self, world: &World, is_undone: bool) {
        if is_undone || self.has_drawn_on(world) {
            let same = self.left.iter_mut().filter(|left| work_of(&left[0]) == work_of(world));
            same.for_each(|left| left.push(world.clone()));
        }
    }

    /// Returns sets of worlds, one of each of which must be among the autosaves from now on.
    fn quit(mut self, machine: &Machine) -> Vec<Vec<World>> {
        let last = self.user.world();
        self.may_autosave(&last, false);
        machine.disk.set(Faults::default());
        self.user.quits();
        let last = self.has_drawn_on(&last).then(|| vec![last]);
        last.into_iter().chain(self.left).collect()
    }
}

fn play(deeds: Vec<(bool, Deed)>) -> Result<(), TestCaseError> {
    let (machine, mut numbers) = (Machine::new(), 1..);
    let open = |seed| Window { user: machine.window(seed), dots: Vec::new(), left: Vec::new() };
    let mut windows = [open(1001), open(1002)];
    let paths = ["a.spore", "b.spore"].map(|name| machine.path(name));
    let files = || paths.each_ref().map(|path| path.exists().then(|| saved(path)));
    let mut owed = Vec::new();

    for (second, deed) in deeds {
        let (window, number) = (&mut windows[usize::from(second)], numbers.next().unwrap());
        let (before, files_before) = (window.user.world(), files());
        let errors_before = window.user.errors().len();
        let cell = before.size().point(number as usize);
        let request = match deed.clone() {
            Deed::Draw => {
                window.dots.push((work_of(&before), cell));
                dot(cell)
            }
            Deed::Adjust => command(Command::SetEdges(Edges::Wrap)),
            Deed::Clear => CLEAR,
            Deed::Fill => command(Command::Fill(Soup::of(10, 1, number))),
            Deed::Open(file) => Request::Open(
                paths[file].clone(),
                Overrides { seed: Some(number), ..Default::default() },
            ),
            Deed::Travel(request) => request,
            Deed::Save => Request::Save,
            Deed::SaveAs(file) => save_as(&paths[file]),
            Deed::Wait => {
                window.may_autosave(&before, false);
                window.user.waits_half_a_minute();
                continue;
            }
            Deed::Restart => {
                owed.extend(std::mem::replace(window, open(number)).quit(&machine));
                continue;
            }
            Deed::Disk(faults) => {
                machine.disk.set(faults);
                continue;
            }
        };
        window.user.does([request]);
        let now = window.user.world();
        let is_undo = matches!(deed, Deed::Travel(Request::Edit(Edit::Undo)));
        let moments = [&before, &now].map(|world| (work_of(world), world.generation));
        window.may_autosave(&now, is_undo && moments[0] == moments[1]);
        if matches!(deed, Deed::Clear | Deed::Fill | Deed::Open(_))
            && now != before
            && window.has_drawn_on(&before)
        {
            window.left.push(vec![before.clone()]);
        }

        let has_failed = window.user.errors().len() > errors_before;
        for (file, (old, new)) in files_before.into_iter().zip(files()).enumerate() {
            let holds_this = new.as_ref() == Some(&before);
            let is_sound = match deed {
                Deed::SaveAs(chosen) if chosen == file => holds_this || (has_failed && new == old),
                Deed::Save => {
                    new == old
                        || (holds_this && old.as_ref().map(work_of) == Some(work_of(&before)))
                }
                _ => new == old,
            };
            prop_assert!(is_sound, "{:?} made {:?} of {:?}", deed, new, old);
        }
    }

    owed.extend(windows.into_iter().flat_map(|window| window.quit(&machine)));
    for seed in 2000..2003 {
        let mut visitor = machine.window(seed);
        visitor.does([STEP]);
        visitor.quits();
    }
    let kept = machine.autosaves();
    for worlds in owed {
        prop_assert!(worlds.iter().any(|world| kept.contains(world)), "{:?} is gone", worlds);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn nothing_that_was_saved_or_drawn_is_gone(deeds in vec((proptest::bool::weighted(0.3), any_deed()), 5..60)) {
        play(deeds)?;
    }
}
