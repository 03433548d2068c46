//! What the library's documentation and examples show.

use std::{error::Error, path::Path, sync::Arc};

use pollster::block_on;
use sporelife::{
    bench::Workload,
    engine::{Engine, Gpu},
    formats::{Output, Overrides, read_world},
    render::{Look, RenderError, Renderer},
    wgpu,
    world::*,
};

type Outcome = Result<(), Box<dyn Error>>;

fn small_world() -> World {
    Preset::named("swarm").unwrap().world(Size::new(48, 32).unwrap(), 1)
}

#[test]
fn every_engine_gives_the_same_world_after_every_kind_of_command() -> Outcome {
    let (a, b, soup) = (Point::new(1, 1), Point::new(30, 20), Soup::new(30, 3, 7)?);
    let world = World::soup("40x30".parse()?, "B3/S23/R2/M".parse()?, Edges::Wall, soup);
    let shapes =
        [Shape::Block(a, b), Shape::Oval(a, b), Shape::Rectangle(a, b), Shape::Path(vec![a, b])];
    let mut commands = vec![
        Command::Clear,
        Command::Load(Arc::new(world.clone())),
        Command::Fill(soup),
        Command::Resize("50x40".parse()?),
        Command::SetEdges(Edges::Wrap),
        Command::SetRule("B3/S23/R1/M/F".parse()?),
        Command::Paste { pattern: Arc::new(Pattern::from_fn(3, 3, |_, _| Color::Red)), at: b },
    ];
    commands.extend(shapes.map(|shape| Command::Paint { shape, color: Color::Green }));
    commands.extend([Command::Advance(5), Command::Erase { path: vec![a, b], diameter: 25 }]);

    let engines = [
        ("gpu", Engine::on_gpu(&Gpu::open(None)?, &world)?),
        ("cpu", Engine::on_cpu(world.clone())),
        ("reference", Engine::on_reference(world)),
    ];
    for (name, mut engine) in engines {
        commands.iter().try_for_each(|command| engine.apply(command))?;
        let (movers, end, census) =
            (engine.status().movers, engine.snapshot()?, engine.census(Some(b))?);
        assert_eq!((engine.name(), movers), (name, end.movers().len()));
        assert_eq!((census.population, census.probed), (end.population(), end.cell(b)));
        assert_eq!(end.digest().to_string(), "cf4c3cb7dff26623-94eb5aa73e186ba5-654146e151a4a8a0");

        engine.apply(&Command::Advance(3))?;
        while engine.poll()?.is_busy() {}
        engine.apply(&Command::Advance(3))?;
        engine.wait()?;
        assert_eq!(engine.finish()?.generation, 11);
        engine.apply(&Command::Advance(1 << 40))?;
        assert!(!engine.halt()?.is_busy());
    }
    Ok(())
}

#[test]
fn the_best_engine_is_a_fast_one_and_gives_a_workloads_digest() -> Outcome {
    let workload = Workload::NAMED[0];
    let mut engine = Engine::best(workload.world());
    let has_real_gpu = Gpu::open(None).is_ok_and(|gpu| !gpu.summary().software);
    assert!(engine.name() == "cpu" || engine.name() == "gpu" && has_real_gpu);
    engine.apply(&Command::Advance(workload.generations()))?;
    assert!(engine.snapshot()?.digest().to_string().starts_with(workload.digest()));
    Ok(())
}

#[test]
fn a_rules_parts_can_be_read() -> Outcome {
    let rule: Rule = "B36/S23/E4/D5/R20/M".parse()?;
    let counts = [rule.birth(), rule.survival(), rule.evolution()].map(|it| it.to_string());
    assert_eq!(counts, ["36", "23", "4"]);
    assert_eq!(
        (rule.death(), rule.rate(), rule.has_movers(), rule.has_fights()),
        (Some(5), Some(20), true, false)
    );
    Ok(())
}

#[test]
fn a_world_is_written_in_each_format_and_the_whole_ones_read_back() -> Outcome {
    let world = read_world(b"3o!", &Overrides::default())?.world;
    for (name, is_whole) in [("a.spore", true), ("a.png", true), ("a.cells", false)] {
        let (output, mut bytes) = (Output::for_path(Path::new(name)).ok_or(name)?, Vec::new());
        let mut world = world.clone();
        world.set_cell(Point::new(0, 0), Cell::fresh(Color::Blue));
        output.write(&world, &mut bytes)?;
        assert_eq!(read_world(&bytes, &Overrides::default())?.world == world, is_whole, "{name}");
    }
    Ok(())
}

#[test]
fn a_flat_frame_has_the_colors_of_the_cells_in_view() -> Outcome {
    let mut engine = Engine::on_cpu(Preset::DEFAULT.world(Size::new(48, 32)?, 1));
    let mut renderer = Renderer::new(&mut engine, Look::Flat, [20, 10])?;
    renderer.set_view(Some((Point::new(24, 14), Point::new(5, 5))));
    engine.apply(&Command::Advance(9))?;
    let (image, world) = (renderer.render(&mut engine)?, engine.snapshot()?);
    assert_eq!((image.size(), world.generation), ([20, 10], 9));
    for (i, pixel) in (0..).zip(image.rgba().chunks(4)) {
        let [red, green, blue] =
            world.cell(Point::new(5 + i % 20, 5 + i / 20)).unwrap().color.srgb();
        assert_eq!(pixel, [red, green, blue, 255]);
    }
    assert_eq!(Renderer::new(&mut engine, Look::Flat, [0, 9]).err(), Some(RenderError::Size(0, 9)));
    Ok(())
}

#[test]
fn a_world_on_the_callers_device_is_stepped_and_drawn_like_any_other() -> Outcome {
    let instance = wgpu::Instance::default();
    let adapter = block_on(instance.request_adapter(&Default::default()))?;
    let required_limits = wgpu::Limits { max_texture_dimension_2d: 2048, ..Default::default() };
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = block_on(adapter.request_device(&descriptor))?;
    let gpu = Gpu::from_device(&instance, &adapter, &device, &queue)?;
    let mut results = Vec::new();
    for mut engine in [Engine::on_gpu(&gpu, &small_world())?, Engine::on_cpu(small_world())] {
        let mut renderer = Renderer::new(&mut engine, Look::Glow, [96, 64])?;
        engine.apply(&Command::Advance(60))?;
        results.push((renderer.render(&mut engine)?.rgba().to_vec(), engine.snapshot()?));
        if engine.name() == "gpu" {
            assert!(Renderer::new(&mut engine, Look::Flat, [4000, 9]).is_err());
            // This fails validation, and so panics, if the texture is on another device or cannot be copied.
            let texture = renderer.render_to_texture(&mut engine)?;
            let usage = wgpu::TextureUsages::COPY_DST;
            let copy = device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: texture.size(),
                mip_level_count: 1,
                sample_count: 1,
                dimension: texture.dimension(),
                format: wgpu::TextureFormat::Rgba8Unorm,
                usage,
                view_formats: &[],
            });
            let mut encoder = device.create_command_encoder(&Default::default());
            encoder.copy_texture_to_texture(
                texture.as_image_copy(),
                copy.as_image_copy(),
                texture.size(),
            );
            queue.submit([encoder.finish()]);
        }
    }
    assert!(results[0] == results[1] && results[0].0.chunks(4).any(|pixel| pixel[0] > 150));
    Ok(())
}
