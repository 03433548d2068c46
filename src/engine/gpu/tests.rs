use std::sync::atomic::Ordering::Relaxed;

use futures_lite::future::poll_once;

use super::{
    Gpu, Readback,
    kernels::Stage,
    layout::*,
    resources::{Footprint, Resources},
    tuning::Tuning,
};
use crate::{
    engine::{Engine, EngineError, Simulation},
    testing::*,
    world::{packed::PackedMover, *},
};

#[test]
fn every_stage_is_valid_wgsl_without_optional_features() {
    for stage in Stage::ALL {
        let module =
            validated(&stage.module(&Tuning::for_device(wgpu::DeviceType::DiscreteGpu)).source);
        assert!(module.entry_points.iter().any(|entry| entry.name == stage.entry_point()));
    }
}

#[test]
fn structs_have_the_same_layout_in_wgsl_and_rust() {
    let module =
        validated(&Stage::Fly.module(&Tuning::for_device(wgpu::DeviceType::DiscreteGpu)).source);
    assert_same_layout!(
        module,
        "Status",
        Status { generation, movers, mover_side, limited_generations }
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
            flown,
            next_flown,
            acting_strips,
            fought_strips,
            enclosed_rows,
            cells_ran,
            clock,
            next_clock,
            wound_at,
            wound_at_copy,
            changed_rows,
            population,
            reach
        }
    );
    assert_same_layout!(
        module,
        "Params",
        Params {
            birth,
            survival,
            evolution,
            has_evolution,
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
            strip_count,
            fused_strip_shift,
            life_strip_rows,
            life_row_words,
            flood_steps,
            wind_groups,
            mover_limit,
            seed,
            stop_at,
            patch_count,
            soup_percent,
            soup_colors,
            soup_symmetry,
            block_columns,
            block_rows,
            stamp,
            max_age,
            states,
            first_background,
            second_background,
            first_side
        }
    );
    assert_eq!(wgsl_layout(&module, "Tile").0, size_of::<Tile>());
}

fn with_default_limits() -> Gpu {
    block_on(Gpu::with_limits(&gpu().adapter, wgpu::Limits::default())).unwrap()
}

#[test]
fn the_largest_promised_board_runs_within_the_default_limits() {
    // There is life only in the far corner, so the CPU can follow it on a small board cut from there.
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
    assert_eq!(large, run(Engine::on_reference(board(80)), 80));
}

#[test]
fn a_board_takes_the_memory_that_the_manual_says() {
    let gpu = with_default_limits();
    let allocated = || gpu.device.generate_allocator_report().map(|it| it.total_allocated_bytes);
    for (side, bytes_a_cell) in [(500, 33), (2048, 31), (4096, 13)] {
        let (size, before) = (Size::clamped(side, side), allocated());
        let footprint = Footprint::of(size, &gpu.tuning).bytes();
        assert_eq!((footprint as f64 / size.cells() as f64).round() as u64, bytes_a_cell);

        // Metal and OpenGL do not say what they have allocated.
        let _board = block_on(Resources::new(&gpu, size)).unwrap();
        assert!(before.is_some() || ["metal", "gl"].contains(&gpu.summary().backend.as_str()));
        if let Some((before, after)) = before.zip(allocated()) {
            let ratio = (after - before) as f64 / footprint as f64;
            assert!((0.99..1.2).contains(&ratio), "{size} takes {ratio} of its footprint");
        }
    }
}

#[test]
fn a_cell_or_a_selection_is_read_without_the_rest_of_the_board() {
    let (gpu, world) = (with_default_limits(), soup("2048x2048", "B3/S23", 30, 9));
    let mut simulation = block_on(Simulation::new(&on_gpu(&gpu), world.clone().into())).unwrap();
    gpu.traffic.store(0, Relaxed);
    let (low, high) = (at(1000, 700), at(1070, 705));
    assert_eq!(block_on(simulation.cell(high)), Ok(world.cell(high)));
    assert_eq!(block_on(simulation.region(high, low)), Ok(world.region(low, high)));
    assert!(gpu.traffic.load(Relaxed) < 3000);
}

#[test]
fn a_cancelled_upload_leaves_the_old_world_and_none_changes_a_picture() {
    let (gpu, old) = (with_default_limits(), soup("4096x4096", "B3/S23", 2, 1));
    let (old, new) = (PackedWorld::of(&old), PackedWorld::of(&soup("4096x4096", "B3/S23", 3, 9)));
    let mut simulation =
        block_on(Simulation::of_packed(&on_gpu(&gpu), old.clone().into())).unwrap();
    let cells = block_on(simulation.board(&gpu, draw_data::DrawDetail::None)).unwrap().cells;
    let shown = || {
        let all =
            Readback::of_texels(&gpu, gpu.encoder(), cells.texture(), [0..128, 0..4096, 0..1]);
        block_on(all.values::<packed::Planes>(&gpu)).unwrap()
    };
    let new = std::sync::Arc::new(new);
    for moments in 1.. {
        let mut upload = Box::pin(simulation.load_packed(new.clone()));
        let is_done = (0..moments).any(|_| block_on(poll_once(&mut upload)).is_some());
        assert!(shown() == old.cells);
        drop(upload);
        if is_done {
            return assert!(moments > 4, "two bands each of cells and timers");
        }
        assert!(block_on(simulation.packed()).unwrap() == old);
    }
}

#[test]
fn a_large_gpu_launches_movers_by_their_number_and_life_in_tall_strips() {
    let tuning = Tuning::for_device(wgpu::DeviceType::DiscreteGpu);
    let (small, large) = (Size::clamped(500, 500), Size::clamped(8192, 8192));
    assert_eq!([0, 5000, 200_000].map(|movers| tuning.fly_groups(small, movers)), [64, 377, 4096]);
    assert_eq!((tuning.fly_groups(large, 0), tuning.life_strip_rows(large)), (64, 44));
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
