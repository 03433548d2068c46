//! Runs baseline.wgsl.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use sporelife::{
    engine::{AdapterSummary, Engine},
    world::{Command, World},
};
use wgpu::util::DeviceExt;

/// The shader has this rule built in. It is the default rule without spores and fights.
const RULE: &str = "B3/S23/E4/D5/R100";
/// The shader's cost does not depend on the board, so a few generations give its rate. This must be even.
const GENERATIONS: u64 = 40;

pub struct Baseline {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::ComputePipeline,
}

fn texels(world: &World) -> Vec<u32> {
    world
        .colors()
        .iter()
        .zip(world.timers())
        .map(|(&color, &timer)| color as u32 | u32::from(timer) << 8)
        .collect()
}

impl Baseline {
    pub fn on(wanted: &AdapterSummary) -> Result<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
        let is_same = |info: wgpu::AdapterInfo| {
            info.name == wanted.name && info.backend.to_string() == wanted.backend
        };
        let adapter = adapters
            .iter()
            .find(|adapter| is_same(adapter.get_info()))
            .context("the adapter is gone")?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device.create_shader_module(wgpu::include_wgsl!("baseline.wgsl")),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Ok(Self { device, queue, pipeline })
    }

    /// Returns a function that gives the generations a second from `start`'s cells, and fails if the
    /// result is not the CPU engine's.
    pub fn runner(&self, start: &World) -> Result<impl Fn() -> Result<f64> + use<'_>> {
        let mut start = start.clone();
        start.rule = RULE.parse()?;
        let mut reference = Engine::on_reference(start.clone());
        reference.apply(&Command::Advance(GENERATIONS))?;
        let expected = texels(&reference.snapshot()?);
        Ok(move || {
            let (seconds, result) = self.run(&start)?;
            ensure!(result == expected, "the baseline differs from the CPU engine");
            Ok(GENERATIONS as f64 / seconds)
        })
    }

    fn run(&self, world: &World) -> Result<(f64, Vec<u32>)> {
        use wgpu::TextureUsages as Usage;
        let (width, height) = (world.size().width(), world.size().height());
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::R32Uint,
            usage: Usage::STORAGE_BINDING | Usage::COPY_SRC,
            view_formats: &[],
        };
        let cells = texels(world);
        let upload = || {
            self.device.create_texture_with_data(
                &self.queue,
                &descriptor,
                Default::default(),
                bytemuck::cast_slice(&cells),
            )
        };
        let views = [upload(), upload()].map(|texture| texture.create_view(&Default::default()));
        let groups = [0, 1].map(|old: usize| {
            let entry = |binding, view| wgpu::BindGroupEntry {
                binding,
                resource: wgpu::BindingResource::TextureView(view),
            };
            let (layout, entries) = (
                &self.pipeline.get_bind_group_layout(0),
                &[entry(0, &views[old]), entry(1, &views[1 - old])],
            );
            self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries,
            })
        });
        self.finish(|_| {})?;

        let started = Instant::now();
        self.finish(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            for group in groups.iter().cycle().take(GENERATIONS as usize) {
                pass.set_bind_group(0, group, &[]);
                pass.dispatch_workgroups(width.div_ceil(16), height.div_ceil(16), 1);
            }
        })?;
        Ok((started.elapsed().as_secs_f64(), self.read(views[0].texture())?))
    }

    fn finish(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    fn read(&self, texture: &wgpu::Texture) -> Result<Vec<u32>> {
        let padded = (texture.width() * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = &self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (padded * texture.height()).into(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.finish(|encoder| {
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded), ..Default::default() };
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
            encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., drop);
        })?;
        let bytes = buffer.get_mapped_range(..)?;
        let rows = bytemuck::cast_slice::<u8, u32>(&bytes).chunks(padded as usize / 4);
        Ok(rows.flat_map(|row| &row[..texture.width() as usize]).copied().collect())
    }
}
