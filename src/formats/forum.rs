//! Removes the markup that comes along when a pattern is copied from a forum, a chat or a catalogue.

use std::borrow::Cow;

use super::text;

const LABEL: &str = "Code: Select all";

/// Removes code tags, fences, quoting and an apgcode's address. The lines keep their numbers.
pub fn unwrapped(text: &str) -> Cow<'_, str> {
    match text::lines(text).next() {
        Some((_, first)) if bare(first) != first => {
            text::raw_lines(text).flat_map(|(_, line)| [bare(line), "\n"]).collect()
        }
        _ => text.into(),
    }
}

/// Returns the code in a post, with empty lines in place of the text before it.
pub fn code_in(text: &str) -> Option<String> {
    let opens_code = |line: &str| {
        [LABEL, "[code]", "```"]
            .iter()
            .any(|it| text::strip_prefix_ignoring_case(line, it).is_some())
    };
    let (first, _) = text::lines(text).find(|(_, line)| opens_code(line))?;
    let kept = |(number, line)| [if number < first { "" } else { bare(line) }, "\n"];
    Some(text::raw_lines(text).flat_map(kept).collect())
}

fn bare(line: &str) -> &str {
    let line = line
        .trim_start()
        .strip_prefix('>')
        .map_or(line, |quoted| quoted.strip_prefix(' ').unwrap_or(quoted));
    let words = text::trimmed(line);
    if words.eq_ignore_ascii_case(LABEL) || words.starts_with("```") && !words.contains(['!', '_'])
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
