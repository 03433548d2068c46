//! The patterns that every library has.

use crate::{formats::NamedPattern, world::Rule};

/// Well-known patterns of Conway's Life.
pub fn classics() -> Vec<NamedPattern> {
    [
        ("Glider", "bo$2bo$3o!"),
        ("Lightweight spaceship", "bo2bo$o$o3bo$4o!"),
        ("Middleweight spaceship", "3bo$bo3bo$o$o4bo$5o!"),
        ("Heavyweight spaceship", "3b2o$bo4bo$o$o5bo$6o!"),
        ("Gosper glider gun", "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"),
        ("Pulsar", "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"),
        ("Pentadecathlon", "2bo4bo$2ob4ob2o$2bo4bo!"),
        ("Toad", "b3o$3o!"),
        ("Beacon", "2o$2o$2b2o$2b2o!"),
        ("R-pentomino", "b2o$2o$bo!"),
        ("Acorn", "bo$3bo$2o2b3o!"),
        ("Diehard", "6bo$2o$bo3b3o!"),
    ]
    .map(|(name, cells)| NamedPattern::new(name, Rule::CONWAY, cells))
    .into()
}

/// Patterns of the nine colors, sorted by rule.
pub fn specimens() -> Vec<NamedPattern> {
    let (full, timeless, rosette) = ("B3/S23/E4/D5/R100/M/F", "B3/S23/E4/D5", "B345/S23456/E37/P");
    let specimens = [
        ("Firework", full, "3A$3A$3A!"),
        ("Spore nest", full, "2E$2E!"),
        ("Duel", full, "2B12.2G$2B12.2G!"),
        ("Color wheel", timeless, "3A$3A$3A!"),
        ("Slow wheel", rosette, ".2A$4A$4A$.2A!"),
    ];
    let named = |(name, rule, cells): (&str, &str, &str)| {
        Some(NamedPattern::new(name, rule.parse().ok()?, cells))
    };
    specimens.into_iter().filter_map(named).collect()
}

/// Patterns that were picked out of soups with `sporelife identify`, sorted by rule.
pub fn finds() -> Vec<NamedPattern> {
    let (full, timeless, star_wars, brain) =
        ("B3/S23/E4/D5/R100/M/F", "B3/S23/E4/D5", "B2/S345/C4", "B2/S/C3");
    #[rustfmt::skip]
    let finds = [
        ("Red glider", full, "3A$AB$.A!", "A spaceship of period 4 and speed c/4 diagonal"),
        ("Triple beacon", timeless, "2A$A$3.A$2.2A!", "An oscillator of period 3"),
        ("Knot", timeless, "2A.2C$2A2C$.CD2B$.2C2B!", "An oscillator of period 4"),
        ("Braid", timeless, ".2A$A.A.2B$2A.B.B$2.B.B2A$.B.B2.A$.2BA$3.2A!", "An oscillator of period 7"),
        ("Bridge", timeless, "2A.E.2D$2A2.E2D$.E.E$.2E!", "An oscillator of period 9"),
        ("Halo", timeless, "2.2A$.4A$2A2.2A$2A2.2A$.4A$2.2A!", "An oscillator of period 18"),
        ("Iris", timeless, "2.2A$.A2.A$A.2B.A$A.2B.A$.A2.A$2.2A!", "An oscillator of period 27"),
        ("Cruiser", star_wars, "CB.C$.C$2A$2BC$C.A$.3A$A2B$.3A$.2A!", "A spaceship of period 4 and speed c orthogonal"),
        ("Station", star_wars, ".A2.A$6A$.A2.A.A$4.CB!", "An oscillator of period 18"),
        ("Moth", brain, "ABA$.B$2.AB!", "A spaceship of period 4 and speed c/4 diagonal"),
    ];
    let named = |(name, rule, cells, description): (&str, &str, &str, &str)| {
        let description = Some(format!("{description}."));
        Some(NamedPattern { description, ..NamedPattern::new(name, rule.parse().ok()?, cells) })
    };
    finds.into_iter().filter_map(named).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        analysis::Specimen,
        engine::Engine,
        formats::{Overrides, read_pattern, read_world},
        job::Progress,
        platform::{Instant, block_on},
        world::{Command, Size, World},
    };

    #[test]
    fn the_finds_are_what_their_descriptions_say() {
        assert_eq!(finds().len(), 10, "a rule is misspelled");
        for NamedPattern { name, rule, cells, description, .. } in finds() {
            let cells = read_pattern(&format!("x = 0, y = 0\n{cells}")).unwrap().pattern;
            let progress = Progress::new("", Default::default(), Instant::now());
            let identity =
                block_on(Specimen { cells, rule, generation: 0 }.identify(99, &progress)).unwrap();
            let found = identity.description().replace([':', ','], ".");
            assert!(
                identity.generation == 0 && found.starts_with(&description.unwrap()),
                "{name}: {identity}"
            );
        }
    }

    #[test]
    fn the_specimens_do_what_their_names_say() {
        let lives: Vec<Vec<_>> = (specimens().iter())
            .map(|NamedPattern { rule, cells, .. }| {
                let (size, rule) = (Some(Size::clamped(40, 40)), Some(*rule));
                let overrides = Overrides { size, rule, ..Default::default() };
                let mut engine =
                    Engine::on_reference(read_world(cells.as_bytes(), &overrides).unwrap().world);
                let step = |_| {
                    engine.apply(&Command::Advance(1)).and_then(|()| engine.snapshot()).unwrap()
                };
                (0..400).map(step).collect()
            })
            .collect();
        let [firework, nest, duel, wheel, slow_wheel] = &lives[..] else {
            panic!("a rule is misspelled")
        };
        let has_every_color =
            |life: &[World]| (0..9).all(|i| life.iter().any(|it| it.population()[i] > 0));
        assert!(has_every_color(&firework[..50]) && firework[50].movers().len() >= 8);
        assert_eq!([98, 99].map(|i| nest[i].movers().len()), [0, 4]);
        assert!(duel.iter().any(|world| world.population()[1].min(world.population()[6]) == 0));
        for (life, period) in [(wheel, 36), (slow_wheel, 117)] {
            let returns = (1..200).find(|later| life[10 + later].colors() == life[10].colors());
            assert!(has_every_color(life) && returns == Some(period));
        }
    }

    #[test]
    fn the_classics_do_what_they_are_known_for() {
        // Each entry is a number of generations and the population then. The first nine patterns repeat with
        // that period, and the last three end there: the R-pentomino and the acorn settle, with their gliders
        // still in flight.
        let known = [
            (4, 5),
            (4, 9),
            (4, 11),
            (4, 13),
            (30, 41),
            (3, 48),
            (15, 12),
            (2, 6),
            (2, 8),
            (1103, 116),
            (5206, 633),
            (130, 0),
        ];
        for (pattern, (generations, population)) in classics().iter().zip(known) {
            // A glider goes a cell in four generations, and must not reach a wall.
            let side = 100 + generations as u32 / 2;
            let overrides =
                Overrides { size: Some(Size::clamped(side, side)), ..Default::default() };
            let start = read_world(pattern.cells.as_bytes(), &overrides).unwrap().world;
            let mut engine = Engine::on_gpu(crate::testing::gpu(), &start).unwrap();
            engine.apply(&Command::Advance(generations)).unwrap();
            assert_eq!(engine.census(None).unwrap().population[0], population, "{}", pattern.name);
        }
    }
}
