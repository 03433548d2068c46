//! Steps a world on a wgpu device that the caller has opened, and draws it into a texture on that device, as
//! a game would. The cells never leave the GPU.
//!
//! ```sh
//! cargo run --release --no-default-features --example own_device
//! ```

use std::error::Error;

use pollster::block_on;
use sporelife::{
    engine::{Engine, Gpu},
    render::{Look, Renderer},
    wgpu,
    world::{Command, Preset, Size},
};

fn main() -> Result<(), Box<dyn Error>> {
    let instance = wgpu::Instance::default();
    let adapter = block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = block_on(adapter.request_device(&Default::default()))?;

    let gpu = Gpu::from_device(&instance, &adapter, &device, &queue)?;
    let mut engine = Engine::on_gpu(&gpu, &Preset::DEFAULT.world(Size::new(256, 256)?, 7))?;
    let mut renderer = Renderer::new(&mut engine, Look::Glow, [512, 512])?;

    for _frame in 0..30 {
        engine.apply(&Command::Advance(10))?;
        let texture = renderer.render_to_texture(&mut engine)?;
        // A game would put this view in a bind group, and sample it in its own render pass.
        let _view = texture.create_view(&Default::default());
    }
    let status = engine.status();
    println!("generation {} has {} spores, on {}", status.generation, status.movers, gpu.summary());
    Ok(())
}
