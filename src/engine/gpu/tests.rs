use super::{Gpu, kernels::Stage, layout::*, resources::Footprint, route::Reads};
use crate::{
    engine::{Engine, EngineError},
    testing::*,
    world::*,
};

#[test]
fn every_stage_is_valid_wgsl_without_optional_features() {
    for stage in Stage::ALL {
        let module = validated(&stage.module(Reads::Sampled).source);
        assert!(module.entry_points.iter().any(|entry| entry.name == stage.entry_point()));
    }
}

#[test]
fn structs_have_the_same_layout_in_wgsl_and_rust() {
    let module = validated(&Stage::Fly.module(Reads::Sampled).source);
    assert_same_layout!(
        module,
        "Status",
        Status { mover_draw, generation, movers, mover_side, limited_generations }
    );
    assert_same_layout!(module, "Mover", PackedMover { place, traits, id });
    assert_same_layout!(module, "Patch", Patch { cells, word, mask });
    assert_same_layout!(
        module,
        "Control",
        Control {
            status,
            flying,
            spawned,
            queued,
            flood_side,
            held,
            cells_ran,
            clock,
            next_clock,
            population,
            probed_color,
            probed_timer
        }
    );
    assert_same_layout!(
        module,
        "Params",
        Params {
            birth,
            survival,
            evolution,
            evolution_first,
            has_timers,
            has_movers,
            has_fights,
            rate,
            wraps,
            width,
            height,
            row_words,
            strip_shift,
            life_strip_rows,
            mover_limit,
            seed,
            stop_at,
            patch_count,
            probe
        }
    );
    assert_eq!(wgsl_layout(&module, "StripNotes").0, size_of::<StripNotes>());
    assert_eq!(wgsl_layout(&module, "Tile").0, size_of::<Tile>());
}

fn with_default_limits() -> Gpu {
    Gpu::with_limits(&gpu().adapter, wgpu::Limits::default()).unwrap()
}

#[test]
fn the_largest_promised_board_runs_within_the_default_limits() {
    // Life in the far corner, which the CPU follows on a small board cut from it.
    let corner = soup("64x64", "B3/S23/E4/D5/R2/F", 30, 2).region(at(0, 0), at(63, 63));
    let run = |mut engine: Engine, side: i32| {
        engine
            .apply(&Command::Paste { pattern: corner.clone().into(), at: at(side - 64, side - 64) })
            .unwrap();
        engine.apply(&Command::Advance(4)).unwrap();
        engine.snapshot().unwrap().region(at(side - 80, side - 80), at(side, side))
    };
    let board = |side| {
        World::empty(Size::clamped(side, side), "B3/S23/E4/D5/R2/F".parse().unwrap(), Edges::Wall)
    };
    let large = run(Engine::on_gpu(&with_default_limits(), &board(8192)).unwrap(), 8192);
    assert!(!large.is_blank());
    assert_eq!(large, run(Engine::on_cpu(board(80)), 80));
}

#[test]
fn a_board_takes_at_most_eight_bytes_a_cell() {
    for device_type in [wgpu::DeviceType::Cpu, wgpu::DeviceType::DiscreteGpu] {
        for size in [500, 2048, 16384].map(|side| Size::clamped(side, side)) {
            let footprint = Footprint::of(size, &super::tuning::Tuning::for_device(device_type));
            assert!(footprint.board_bytes() <= 8 * size.cells() as u64);
        }
    }
}

#[test]
fn a_board_that_does_not_fit_is_refused_and_the_old_one_kept() {
    let world = soup("40x40", "B3/S23", 30, 1);
    let mut engine = Engine::on_gpu(&with_default_limits(), &world).unwrap();
    let mut refusal =
        |size: &str| engine.apply(&Command::Resize(size.parse().unwrap())).unwrap_err().to_string();
    assert!(refusal("4x8193").ends_with("needs a texture side of 8193, and the limit is 8192"));
    assert!(refusal("16384x8192").ends_with("needs a buffer of 144 MiB, and the limit is 128 MiB"));
    assert_eq!(engine.snapshot().unwrap(), world);
}

#[test]
fn a_lost_device_is_an_error_and_not_a_panic() {
    let gpu = with_default_limits();
    let mut engine = Engine::on_gpu(&gpu, &soup("64x64", "B3/S23/M", 30, 1)).unwrap();
    engine.apply(&Command::Advance(1 << 30)).unwrap();
    gpu.device.destroy();
    assert!(matches!(engine.finish(), Err(EngineError::DeviceLost(_))));
    assert!(matches!(engine.apply(&Command::Clear), Err(EngineError::DeviceLost(_))));
}
