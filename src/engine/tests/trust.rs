//! Injected device faults must be detected.

use super::*;
use crate::engine::{
    AdapterQueue, EngineError, SelfCheck, Setup,
    gpu::{
        circuit_source::SAMPLE_TABLE,
        kernels::{Sets, Stage},
    },
};

#[test]
fn the_checks_expect_what_the_reference_computes() {
    assert_eq!(SelfCheck::ALL.map(|check| block_on(check.passes_on_cpu())), [true; 10]);
}

#[test]
fn each_stage_that_a_world_uses_is_missed_by_the_checks_for_that_world() {
    use Stage::*;
    let advancing = |rule: &str| {
        let world = soup("64x64", rule, 30, 1);
        SelfCheck::for_advancing(&Setup::of(&world), false)
    };
    let uses: [(_, &[Stage]); 11] = [
        (advancing("B3/S234/M"), &[WindAndFly, Live(Sets::Any), Stagnate, Commit, Wind, Fill]),
        (advancing("B3/S23/M"), &[WindAndFly, Live(Sets::BuiltIn), Stagnate, Commit, Wind]),
        (advancing("B3/S234/F"), &[Live(Sets::Any), Stagnate, Commit, Wind]),
        (advancing("B3/S23/F"), &[Live(Sets::BuiltIn), Stagnate, Commit, Wind]),
        (
            advancing("B3/S23/E5"),
            &[Colors(Sets::Any), FusedColors(Sets::Any), ResumeWords, ResumeFused],
        ),
        (
            advancing("B3/S23/E4"),
            &[Colors(Sets::BuiltIn), FusedColors(Sets::BuiltIn), ResumeWords, ResumeFused],
        ),
        (
            advancing("B36/S23"),
            &[PackWhite, Life, UnpackWhite, Colors(Sets::Any), FusedWhite(Sets::Any)],
        ),
        (advancing("B3/S23"), &[Conway, FusedWhite(Sets::BuiltIn)]),
        (advancing("B2/S/C3"), &[Generations(SAMPLE_TABLE), FusedGenerations(SAMPLE_TABLE)]),
        (vec![SelfCheck::Edits], &[WriteCells, SiftMovers, AdoptSiftedMovers, Census]),
        (
            vec![SelfCheck::Traces],
            &[
                NoteStrikes,
                NoteGeneration,
                WipeTraces,
                ForgetTraces,
                CopyCells,
                CopyTimers,
                CopyTraces,
                FindOccupied,
            ],
        ),
    ];
    // The next test shows why skipping `Fly` cannot be noticed. `CountChanges` only chooses between exact paths.
    let is_covered = |stage| {
        [Fly, CountChanges].contains(&stage)
            || uses.iter().any(|(_, stages)| stages.contains(&stage))
    };
    assert!(Stage::ALL.into_iter().all(is_covered));
    for (checks, stages) in uses {
        for stage in stages {
            let result =
                block_on(gpu_with_faults(&format!("skip:{}", stage.name())).self_check(&checks));
            assert!(matches!(result, Err(EngineError::Unsuitable { .. })), "{stage:?}");
        }
    }
}

#[test]
fn movers_that_a_round_has_not_flown_hold_the_generation_until_a_later_one_has() {
    assert_eq!(block_on(gpu_with_faults("skip:fly").self_check(&SelfCheck::ALL)), Ok(()));
    let both = gpu_with_faults("skip:fly,skip:wind_and_fly");
    assert!(matches!(
        block_on(both.self_check(&SelfCheck::ALL)),
        Err(EngineError::Unsuitable { .. })
    ));
}

#[test]
fn movers_left_over_from_another_rule_call_for_their_own_check() {
    let checks = SelfCheck::for_advancing(&Setup::of(&soup("64x64", "B3/S23", 30, 1)), true);
    assert_eq!(
        checks.into_iter().map(SelfCheck::name).collect::<Vec<_>>(),
        ["default", "default-colors", "conway"]
    );
}

#[test]
fn a_bad_shader_a_panic_and_dropped_work_each_give_one_line() {
    for (fault, words) in [
        ("garble:fly", "garbled"),
        ("panic:fly", "an injected panic"),
        ("skip:read_back", "left some work undone"),
        ("skip:commit", "reported no progress"),
    ] {
        let reason =
            block_on(gpu_with_faults(fault).self_check(&SelfCheck::ALL)).unwrap_err().to_string();
        assert!(reason.contains(words) && !reason.contains('\n'), "{reason}");
    }
}

#[test]
fn a_status_that_cannot_be_true_is_a_lost_device_and_an_error_is_not() {
    let outcome = |fault: &str| {
        let mut engine =
            Engine::on_gpu(&gpu_with_faults(fault), &soup("64x64", "B3/S23/M", 30, 1))?;
        engine.apply(&Command::Advance(1 << 40))?;
        let error = engine.finish().unwrap_err();
        assert!(engine.status().generation < 1000);
        assert_eq!(engine.snapshot(), Err(error.clone()), "nothing more comes from it");
        Err::<(), _>(error)
    };
    let lost = EngineError::DeviceLost("it reported more generations than it was given".into());
    assert_eq!(outcome("lie:500"), Err(lost));
    assert!(matches!(outcome("error:500"), Err(EngineError::Graphics(_))));
}

#[test]
fn nonsense_that_is_read_back_is_a_lost_device_and_never_a_world() {
    let crowd: Vec<_> =
        (0..300).map(|i| armed(at(i % 20, i / 20), Heading::N, Color::Red)).collect();
    // The board's cells are 320 bytes, its timers 720 and its movers 3600.
    let world = with_movers(soup("20x20", "B3/S23/R5/M", 30, 9), &crowd);
    for (fault, words) in [
        ("noise:0", "it reported"),
        ("noise:300", "cannot exist"),
        ("noise:3000", "spores that cannot"),
    ] {
        let outcome =
            Engine::on_gpu(&gpu_with_faults(fault), &world).and_then(|mut it| it.snapshot());
        assert!(
            matches!(&outcome, Err(EngineError::DeviceLost(why)) if why.contains(words)),
            "{fault}"
        );
    }
    let outcome =
        Engine::on_gpu(&gpu_with_faults("noise:300"), &with_movers(world, &[])).unwrap().snapshot();
    assert_eq!(outcome, Err(EngineError::DeviceLost("it reported cells that cannot exist".into())));
    let reason =
        block_on(gpu_with_faults("noise:300").self_check(&SelfCheck::ALL)).unwrap_err().to_string();
    assert!(reason.contains("cannot exist"), "{reason}");
}

#[test]
fn the_search_moves_on_after_a_fault_and_stops_at_any_other_error() {
    let mut adapters = AdapterQueue::of(vec![gpu().adapter.clone(); 4]);
    let tried = std::cell::Cell::new(0);
    let found = block_on(adapters.find(async |gpu| match tried.replace(tried.get() + 1) {
        0 => panic!("first"),
        1 => Err(gpu.fail(EngineError::DeviceLost("second".into()))),
        _ => Ok(()),
    }));
    assert!(found.unwrap().is_some() && tried.get() == 3);
    let note = adapters.take_fallback_note("the third").unwrap();
    assert!(["the third", "first", "second"].iter().all(|words| note.contains(words)));

    let refused = block_on(adapters.find(async |_| Err::<(), _>(EngineError::EndOfTime)));
    assert_eq!((refused.err(), adapters.take_failure()), (Some(EngineError::EndOfTime), None));
}
