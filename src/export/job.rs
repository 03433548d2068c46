//! A whole export, from finding its hardware to the finished file.

use std::path::PathBuf;

use super::{ExportError, ExportFile, Exported, Format, FrameStream, Options, Source, clip::Clip};
use crate::{
    engine::Gpu,
    job::Progress,
    render::{DisplayNeed, Hardware, HardwareRequest},
};

pub enum Destination {
    /// Without a format, the file's name decides.
    File(PathBuf, Option<Format>),
    Stream(FrameStream),
}

pub struct ExportJob {
    pub destination: Destination,
    pub source: Source,
    pub options: Options,
    pub hardware: HardwareRequest,
}

impl ExportJob {
    /// The progress counts frames. If a device fails, the export starts again on the next.
    pub async fn run(self, progress: &Progress) -> Result<Exported, ExportError> {
        let Self { mut destination, source, options, hardware } = self;
        // A path that cannot be written is refused before any driver is loaded.
        if let Destination::File(path, format) = &destination {
            ExportFile::create(path, *format)?;
        }
        let trial = async |gpu: &Gpu| Ok(source.self_check(gpu, &options).await?);
        let work = async |hardware: &Hardware| match &mut destination {
            Destination::File(path, format) => {
                let file = ExportFile::create(path, *format)?;
                file.write(source.clone(), options, hardware, progress).await
            }
            Destination::Stream(stream) => {
                stream.write(Clip::new(source.clone(), options, hardware).await?, progress).await
            }
        };
        let note = |text| progress.note(text);
        let export = hardware.run(DisplayNeed::Optional, &note, trial, work);
        progress.cancel.unless(export).await.unwrap_or(Err(ExportError::Cancelled))
    }
}
