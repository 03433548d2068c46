//! What comes along when a pattern is copied from a forum, a chat or a catalogue.

use std::borrow::Cow;

use super::text;

/// Without code tags, fences and quoting, or an apgcode's address. Its lines keep their numbers.
pub fn unwrapped(text: &str) -> Cow<'_, str> {
    match text::lines(text).next() {
        Some((_, first)) if bare(first) != first => {
            text::raw_lines(text).flat_map(|(_, line)| [bare(line), "\n"]).collect()
        }
        _ => text.into(),
    }
}

fn bare(line: &str) -> &str {
    let line = line
        .trim_start()
        .strip_prefix('>')
        .map_or(line, |quoted| quoted.strip_prefix(' ').unwrap_or(quoted));
    let words = text::trimmed(line);
    if words.eq_ignore_ascii_case("Code: Select all")
        || words.starts_with("```") && !words.contains(['!', '_'])
    {
        return "";
    }
    let object = words
        .split_once("/object/")
        .filter(|(site, _)| site.starts_with("http") && site.contains("catagolue"));
    let line = object
        .map(|(_, code)| code)
        .or(text::strip_prefix_ignoring_case(words, "[code]"))
        .unwrap_or(line);
    let end = line.trim_end();
    end.strip_suffix("[/code]").or(end.strip_suffix("[/CODE]")).unwrap_or(line).trim_matches('`')
}
