//! The spore gun, on every engine.

use super::*;

fn shot(from: Point, to: Point, count: u8) -> Command {
    Command::Shoot(Shot { from, to, color: Color::Cyan, count, seed: 5 })
}

#[test]
fn spores_fly_where_they_are_aimed() {
    let (empty, from) = (soup("200x200", "B3/S23", 0, 1), at(100, 100));
    for (dx, dy) in [(40, 0), (-40, 17), (9, -40), (-40, -40), (25, 40)] {
        let to = at(100 + dx, 100 + dy);
        let flown =
            applied(&empty, &[Command::Advance(7), shot(from, to, 12), Command::Advance(40)]);
        let miss = |mover: &Mover| (mover.at.x - to.x).abs().max((mover.at.y - to.y).abs());
        let misses: Vec<_> = flown.movers().iter().map(miss).collect();
        assert!(misses.len() == 12 && misses.iter().sum::<i32>() <= 12 * 12, "{to:?}: {misses:?}");
    }
}

#[test]
fn a_shot_takes_a_sleeping_group_over() {
    let wall = Command::Paint { shape: Shape::Block(at(60, 5), at(70, 55)), color: Color::White };
    let commands =
        [wall, Command::Advance(99), shot(at(20, 30), at(60, 30), 3), Command::Advance(60)];
    let population = applied(&soup("100x60", FROZEN, 0, 1), &commands).population();
    assert!(population[0] == 0 && population[5] > 11 * 51, "{population:?}");
}

#[test]
fn a_shot_in_place_goes_every_way_and_each_mirror_image_is_fired_once() {
    let empty = soup("41x41", "B3/S23", 0, 1);
    let burst = applied(&empty, &[shot(at(5, 5), at(5, 5), 8)]);
    assert_eq!(Vec::from_iter(burst.movers().iter().map(|it| it.heading)), Heading::ALL);
    let mirrored = |to| applied(&empty, &[shot(at(20, 20), to, 2).mirrored(Symmetry::Eightfold)]);
    assert_eq!([at(20, 20), at(20, 9), at(3, 9)].map(|to| mirrored(to).movers().len()), [2, 8, 16]);
}

#[test]
fn a_shot_stops_at_the_mover_limit_and_ends_growth() {
    let mut full = soup("20x20", "B3/S23", 0, 1);
    let mover = |id| Mover { at: at(1, 1), heading: Heading::E, color: Color::Red, age: 0, id };
    full.set_movers((3..full.size().mover_limit() as u32).map(mover).collect());
    let fire = [shot(at(9, 9), at(9, 9), 8)];
    assert_eq!(applied(&full, &fire).movers().len(), full.size().mover_limit());

    let growing = World::empty(full.size(), Rule::CONWAY, Edges::Grow);
    assert_eq!(applied(&growing, &fire).edges, Edges::Wall);
    assert_eq!(applied(&growing, &[shot(at(-1, 9), at(9, 9), 8)]), growing);
}
