use super::{
    assess::{Flaw, assess},
    generate::CandidateRng,
    neighbors::neighbors,
    *,
};
use crate::{
    engine::Simulation,
    platform::{CancelToken, Cores},
    testing::*,
    world::*,
};

fn score(world: &World) -> Result<f64, Flaw> {
    block_on(assess(&mut Simulation::single_threaded(world), 500))
        .unwrap()
        .map(|measures| measures.score())
}

#[test]
fn dead_frozen_noisy_and_strobing_rules_are_weeded_out_and_the_presets_are_not() {
    for (rule, percent, colors, flaw) in [
        ("B78/S8/R20/M/F", 15, 1, Flaw::Dead),
        ("B3/S012345678", 15, 3, Flaw::Frozen),
        ("B3/S23", 0, 1, Flaw::Dead),
        ("B2/S/R20/M/F", 15, 3, Flaw::Noisy),
        ("B1357/S1357", 30, 1, Flaw::Noisy),
        ("B3/S2345/E6/R20/M/F", 20, 3, Flaw::Strobing),
        ("B0123/S0", 2, 1, Flaw::Strobing),
    ] {
        assert_eq!(score(&soup("160x160", rule, percent, colors)), Err(flaw), "{rule}");
    }
    // The presets from `bloom` on are not scored. It is meant to be slow, and the others' names have been released.
    let scores: Vec<_> = Preset::lively()
        .map(|it| (it.name, score(&it.world(Size::clamped(256, 256), 1))))
        .collect();
    assert!(
        scores.len() == 14 && scores.iter().all(|(_, score)| score.is_ok_and(|it| it > 0.0)),
        "{scores:?}"
    );
}

#[test]
fn a_search_gives_the_same_on_any_number_of_threads() {
    let (size, edges) = (Size::clamped(64, 48), Edges::Wrap);
    let search =
        Search { count: 300, top: 5, seed: 3, around: None, size, edges, generations: 150 };
    let [one, seven] = [1, 7].map(|threads| {
        let (scored, finalists) =
            search.run(&Cores::with_threads(threads), &CancelToken::default(), |_| {}).unwrap();
        assert!(
            scored == 300 && finalists.len() == 5 && finalists.iter().all(|it| it.is_confirmed)
        );
        finalists.into_iter().map(|it| (it.recipe, it.score, it.world)).collect::<Vec<_>>()
    });
    assert_eq!(one, seven);
}

#[test]
fn a_stopped_search_gives_the_best_so_far() {
    let (size, edges, stop) = (Size::clamped(64, 48), Edges::Wall, CancelToken::default());
    let search =
        Search { count: u32::MAX, top: 3, seed: 3, around: None, size, edges, generations: 150 };
    let (scored, finalists) =
        search.run(&Cores::with_threads(2), &stop, |_| stop.request()).unwrap();
    assert!(scored < 1000 && finalists.len() == 3 && finalists.iter().all(|it| !it.is_confirmed));
}

#[test]
fn made_up_rules_and_their_neighbors_are_read_back_as_they_are() {
    for candidate in 0..300 {
        let rule = CandidateRng::new(1, candidate).rule();
        let near = neighbors(rule);
        for (i, change) in near.iter().enumerate() {
            assert_eq!(change.rule.to_string().parse(), Ok(change.rule));
            assert!(!change.rule.flashes() && change.rule != rule);
            assert!(
                near[..i]
                    .iter()
                    .all(|other| other.rule != change.rule && other.name != change.name)
            );
        }
    }
    let near = neighbors(Rule::default());
    let named = |name| near.iter().find(|change| change.name == name).unwrap().rule.to_string();
    assert_eq!(named("birth on 6"), "B36/S23/E4/D5/R100/M/F");
    assert_eq!(named("no survival on 2"), "B3/S3/E4/D5/R100/M/F");
    assert_eq!(named("no spores"), "B3/S23/E4/D5/R100/F");
}

#[test]
fn the_finder_fills_a_grid_with_different_rules_and_gives_up_on_a_hopeless_one() {
    let finds = |goal| -> Vec<FoundRule> {
        let mut finder = Finder::new(goal, 5);
        (0..12)
            .map_while(|_| block_on(finder.next(5, &Cores::all(), &CancelToken::default())))
            .collect()
    };
    let parent = Preset::DEFAULT.recipe(1);
    for goal in [SearchGoal::Surprises, SearchGoal::Neighbors(parent), SearchGoal::Similar(parent)]
    {
        let finds = finds(goal);
        assert_eq!(finds.len(), 12);
        for (i, FoundRule { recipe, change, .. }) in finds.iter().enumerate() {
            assert!(finds[..i].iter().all(|other| other.recipe.rule != recipe.rule));
            let is_neighbor = neighbors(parent.rule)
                .iter()
                .any(|it| (it.rule, &it.name) == (recipe.rule, change));
            assert!(is_neighbor || goal != SearchGoal::Neighbors(parent), "{change}");
        }
    }
    let hopeless = Recipe { rule: "B/S/D1".parse().unwrap(), ..parent };
    assert!(finds(SearchGoal::Neighbors(hopeless)).len() < 12);
}

#[test]
fn a_sheet_has_each_world_and_its_label() {
    let worlds = [soup("128x128", "B3/S23", 100, 1), soup("1000x500", "B3/S23", 0, 1)];
    let [labelled, blank] =
        ["B3/S23", ""].map(|label| contact_sheet(&worlds.each_ref().map(|it| (it, label.into()))));
    let count = |color: [u8; 4]| blank.pixels.iter().filter(|&&pixel| pixel == color).count();
    assert_eq!([count([255; 4]), count([0, 0, 0, 255])], [256 * 256, 256 * 128]);
    assert!(labelled.pixels.iter().zip(&blank.pixels).filter(|(a, b)| a != b).count() > 100);
}

#[test]
fn a_generations_rule_has_neighbors_in_its_own_family() {
    for (rule, count, name, changed) in [
        ("B2/S345/C4", 19, "no survival on 4", "B2/S35/C4"),
        ("B2/S34H", 14, "3 states", "B2/S34/C3H"),
        ("B2n3/S23-q", 102, "survival on 3q", "B2n3/S23"),
    ] {
        let near = neighbors(rule.parse().unwrap());
        let found = near.iter().find(|change| change.name == name).unwrap();
        assert_eq!((near.len(), found.rule.to_string()), (count, changed.into()));
    }
    for preset in Preset::ALL.iter().filter(|it| it.rule().generations.is_some()) {
        let mut finder = Finder::new(SearchGoal::Neighbors(preset.recipe(1)), 5);
        let finds =
            (0..6).map_while(|_| block_on(finder.next(5, &Cores::all(), &CancelToken::default())));
        assert_eq!(
            finds.filter(|it| it.recipe.rule.generations.is_some()).count(),
            6,
            "{}",
            preset.name
        );
    }
}
