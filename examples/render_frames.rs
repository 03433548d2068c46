//! Renders a close-up of a preset in the glow look, and writes each frame as a PNG file.
//!
//! ```sh
//! cargo run --release --no-default-features --example render_frames -- frames
//! ```

use std::{error::Error, fs::File, path::PathBuf};

use sporelife::{
    engine::Engine,
    render::{Look, Renderer},
    world::{Command, Point, Preset, Size},
};

const FRAMES: u32 = 12;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder for the frames")?);
    std::fs::create_dir_all(&folder)?;

    let preset = Preset::named("swarm").ok_or("there is no such preset")?;
    let mut engine = Engine::best(preset.world(Size::new(300, 300)?, 1));
    let mut renderer = Renderer::new(&mut engine, Look::Glow, [640, 360])?;
    renderer.set_view(Some((Point::new(70, 105), Point::new(229, 194))));

    engine.apply(&Command::Advance(200))?;
    for frame in 0..FRAMES {
        // `Image::rgba` gives the same pixels as bytes, for an encoder of your own.
        let image = renderer.render(&mut engine)?;
        image.write_png(None, File::create(folder.join(format!("frame-{frame:02}.png")))?)?;
        engine.apply(&Command::Advance(1))?;
    }
    println!("wrote {FRAMES} frames to {}", folder.display());
    Ok(())
}
