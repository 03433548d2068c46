//! The dialog's title and the file extensions for each [`FilePurpose`].

use std::path::{Path, PathBuf};

use crate::app::action::FilePurpose;

impl FilePurpose {
    /// Returns the title, the button's text, and the extensions that can be written, the usual one first.
    pub(super) fn labels_and_extensions(
        self,
    ) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Open => ("Open a save, pattern, picture, recording or library", "Open", &[]),
            Self::Save => ("Save the world", "Save", &["spore", "rle", "cells", "png"]),
            Self::SaveElsewhere => ("Save the world, and quit", "Save", &["spore"]),
            Self::Page => ("Save as a page", "Save", &["html"]),
            Self::Recording => ("Save the recording", "Save", &["sporec"]),
            Self::Screenshot(_) => ("Save a screenshot", "Save", &["png"]),
            Self::Export => ("Export to", "Export", &["gif", "mp4", "webm"]),
            Self::Plot => ("Export the plot", "Export", &["csv", "svg"]),
            Self::Library(_) => ("Export patterns for the browser game", "Export", &["json"]),
            Self::SaveReport => ("Save the benchmark's results", "Save", &["json", "md"]),
            Self::SaveCard => ("Save the benchmark's card", "Save", &["png"]),
            Self::CompareReport => ("Compare with saved results", "Compare", &[]),
        }
    }

    pub(super) fn reads(self) -> bool {
        self.labels_and_extensions().2.is_empty()
    }

    /// A name without an extension gets the usual one.
    pub(super) fn completed(self, path: PathBuf) -> PathBuf {
        match self.labels_and_extensions().2.first() {
            Some(usual) if path.extension().is_none() && !path.is_dir() => {
                path.with_extension(usual)
            }
            _ => path,
        }
    }

    pub(super) fn accepts(self, path: &Path) -> bool {
        let has = |allowed: &&str| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(allowed))
        };
        if self.reads() {
            !path.as_os_str().is_empty()
        } else {
            self.labels_and_extensions().2.iter().any(has)
        }
    }
}
