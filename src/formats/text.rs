//! From a file's bytes to lines of text, however it was compressed and encoded.

use std::{
    borrow::Cow,
    io::{self, Read},
};

use flate2::bufread::MultiGzDecoder;

use super::{FormatError, MAX_BYTES};

pub fn gunzipped(bytes: &[u8]) -> Result<Cow<'_, [u8]>, FormatError> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes.into());
    }
    let damaged = |error| FormatError::Damaged(format!("the gzip data is damaged: {error}"));
    // The length is measured first, so that a small file cannot claim much memory. The size that it states may
    // be false.
    let length = io::copy(&mut MultiGzDecoder::new(bytes).take(MAX_BYTES + 1), &mut io::sink());
    let length = length.map_err(damaged)?;
    if length > MAX_BYTES {
        return Err(FormatError::TooManyBytes);
    }
    let mut plain = Vec::with_capacity(length as usize);
    MultiGzDecoder::new(bytes).read_to_end(&mut plain).map_err(damaged)?;
    Ok(plain.into())
}

/// Decodes UTF-8, or UTF-16 that has a byte order mark. Other bytes become U+FFFD.
pub fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Lines that end in LF, CRLF or CR, with their numbers from 1.
pub fn raw_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    // A CRLF file that was converted once more has two CRs before each LF.
    (1..).zip(text.split_terminator('\n').flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// The lines that are not blank, without the space around them.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    raw_lines(text)
        .map(|(number, line)| (number, trimmed(line)))
        .filter(|(_, line)| !line.is_empty())
}

pub fn trimmed(line: &str) -> &str {
    line.trim_matches(is_blank)
}

/// White space, DOS's end-of-file mark, and the zero-width characters that web pages leave.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{1a}' | '\u{200b}' | '\u{feff}')
}

pub fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
