//! A whole export, from finding its hardware to the finished file.

use std::path::PathBuf;

use super::{Export, ExportError, Exported, Options, Source};
use crate::{
    engine::Gpu,
    job::Progress,
    render::{DisplayNeed, Hardware, HardwareRequest},
};

pub struct ExportJob {
    pub path: PathBuf,
    pub source: Source,
    pub options: Options,
    pub hardware: HardwareRequest,
}

impl ExportJob {
    /// The progress counts frames. If a device fails, the export starts again on the next.
    pub async fn run(self, progress: &Progress) -> Result<Exported, ExportError> {
        let Self { path, source, options, hardware } = self;
        // A path that cannot be written is refused before any driver is loaded.
        Export::to(&path)?;
        let trial = async |gpu: &Gpu| Ok(source.self_check(gpu, &options).await?);
        let work = async |hardware: &Hardware| {
            let show = |done, total| progress.set_steps(done, total);
            Export::to(&path)?.run(source.clone(), options, hardware, &progress.cancel, show).await
        };
        let note = |text| progress.note(text);
        let export = hardware.run(DisplayNeed::Optional, &note, trial, work);
        progress.cancel.unless(export).await.unwrap_or(Err(ExportError::Cancelled))
    }
}
