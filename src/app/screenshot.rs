//! The board as the viewport shows it, without the controls.

use std::{path::PathBuf, sync::Arc};

use glam::UVec2;

use super::job::Job;
use crate::{
    engine::Gpu,
    platform::Disk,
    render::{Image, Offscreen, Scene},
    storage::StorageError,
    world::PackedWorld,
};

/// The job's outcome is what to tell the user.
pub fn start(
    gpu: &Gpu,
    (scene, world): (Scene, Arc<PackedWorld>),
    disk: Arc<dyn Disk>,
    path: PathBuf,
) -> Job<String> {
    let gpu = gpu.clone();
    Job::run("Saving the screenshot", async move |progress| {
        let size = scene.size().min(UVec2::splat(Image::MAX_SIDE));
        // It shares the window's device, so its errors must be kept apart.
        let capture = gpu.scoped(|| Offscreen::new(&gpu, size).capture(scene)).await;
        let capture = capture.map_err(|error| error.to_string())?;
        let capture = capture.ok_or("there is not enough graphics memory for a screenshot")?;
        let image = capture.await.map_err(|error| error.to_string())?;
        if progress.cancel.is_requested() {
            return Ok("The screenshot was cancelled.".into());
        }
        let written = disk.replace(&path, &mut |out| image.write_png(Some(&world.unpacked()), out));
        written.map_err(|error| StorageError::writing(&path)(error).to_string())?;
        Ok(format!("Saved {}", path.display()))
    })
}
