//! The formats that a report is written in.

use std::{
    io::{self, Write},
    path::Path,
};

use super::{card::CARD_WIDTH, report::BenchReport};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReportFormat {
    /// The whole report, which can be read again.
    Json,
    Card,
    Markdown,
}

impl ReportFormat {
    /// Every extension but `.png` and `.md` means JSON.
    pub fn for_path(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Self::Card,
            Some("md") => Self::Markdown,
            _ => Self::Json,
        }
    }

    pub fn write(self, report: &BenchReport, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Json => writeln!(out, "{}", serde_json::to_string(report)?),
            Self::Card => report.card(CARD_WIDTH).write_png(None, out),
            Self::Markdown => out.write_all(report.markdown().as_bytes()),
        }
    }
}
