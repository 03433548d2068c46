//! Passes raw frames to another program as they are drawn.

use std::io::Write;

use super::{ExportError, Exported, clip::Clip, flashing::FlashDetector};
use crate::job::Progress;

pub struct FrameStream {
    out: Box<dyn Write + Send>,
    frames_sent: u64,
}

impl FrameStream {
    pub fn new(out: impl Write + Send + 'static) -> Self {
        Self { out: Box::new(out), frames_sent: 0 }
    }

    /// An export starts again if its device fails, so this leaves out the frames that an earlier call has sent.
    pub(super) async fn write(
        &mut self,
        mut clip: Clip,
        progress: &Progress,
    ) -> Result<Exported, ExportError> {
        let (mut watch, mut frames_drawn) = (FlashDetector::new(clip.options().fps), 0);
        while let Some((image, _)) = clip.next_frame(progress).await? {
            watch.see(&image);
            frames_drawn += 1;
            if frames_drawn > self.frames_sent {
                let sent = self.out.write_all(image.rgba()).and_then(|()| self.out.flush());
                sent.map_err(ExportError::Stream)?;
                self.frames_sent = frames_drawn;
            }
        }
        Ok(clip.summary(clip.flashes_at(&watch)))
    }
}
