//! The web page as a file, with a save or a recording inside. docs/sharing.md has the format.

use std::io::{self, Write};

use base64::{Engine, engine::general_purpose::STANDARD, write::EncoderWriter};
use flate2::{Compression, write::GzEncoder};

use super::FormatError;

const VERSION: u64 = 1;
const SLOT: (&str, &str) = ("<template id=\"sporelife-contents\">", "</template>");

/// What comes before the slot's text, that text, and what follows.
fn parts(page: &str) -> Option<[&str; 3]> {
    let (before, rest) = page.split_at(page.find(SLOT.0)? + SLOT.0.len());
    let (text, after) = rest.split_at(rest.find(SLOT.1).unwrap_or(rest.len()));
    Some([before, text, after])
}

/// Returns the gzipped file in a page, or `None` if the page is not ours or holds no file.
pub fn contents(page: &str) -> Option<Result<Vec<u8>, FormatError>> {
    let (version, file) =
        parts(page).filter(|_| page.trim_start().starts_with('<'))?[1].trim().split_once(' ')?;
    let damaged = || FormatError::Damaged("the world in this page is cut short or changed".into());
    Some(match version.parse() {
        Ok(VERSION) => STANDARD.decode(file).map_err(|_| damaged()),
        Ok(found @ VERSION..) => Err(FormatError::Newer { kind: "page", found, known: VERSION }),
        _ => Err(damaged()),
    })
}

/// Writes `page` with this file in place of any that it holds. The file is base64, so none of it can be markup.
pub fn write(page: &str, file: &[u8], out: &mut dyn Write) -> io::Result<()> {
    let [before, _, after] = parts(page).ok_or(io::Error::other("the page has been changed"))?;
    write!(out, "{before}{VERSION} ")?;
    let mut packer = GzEncoder::new(EncoderWriter::new(out, &STANDARD), Compression::default());
    packer.write_all(file)?;
    packer.finish()?.finish()?.write_all(after.as_bytes())
}
