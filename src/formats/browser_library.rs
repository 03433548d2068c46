//! Writes patterns as a library of the browser game.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;

use super::{Header, NamedPattern, Run, browser_game::Rules, rle};
use crate::world::Rule;

/// That format takes about 25 bytes for each living cell, and a larger file could not be read again.
const MAX_CELLS: i64 = 10_000_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RuleSet<'a> {
    signature: String,
    rules: Rules,
    sporelife_rule: String,
    created: i64,
    patterns: Vec<SavedPattern<'a>>,
}

#[derive(Serialize)]
struct SavedPattern<'a> {
    name: &'a str,
    width: i64,
    height: i64,
    cells: Vec<SavedCell>,
    timestamp: i64,
}

#[derive(Serialize)]
struct SavedCell {
    x: i64,
    y: i64,
    value: u8,
}

/// Writes the group of one rule, or else all the groups. The patterns are sorted by rule.
pub fn write(
    patterns: &[NamedPattern],
    only: Option<Rule>,
    now: Timestamp,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (mut sets, mut room, time) = (BTreeMap::new(), MAX_CELLS, now.as_millisecond());
    let groups = patterns.chunk_by(|a, b| a.rule == b.rule);
    for group in groups.filter(|group| only.is_none_or(|rule| rule == group[0].rule)) {
        let (rule, rules) = (group[0].rule, Rules::nearest(group[0].rule));
        let name = match &group[0].group {
            Some(name) if sets.contains_key(name) => format!("{name} ({rule})"),
            name => name.clone().unwrap_or(rule.to_string()),
        };
        let patterns = group
            .iter()
            .map(|pattern| saved(pattern, time, &mut room))
            .collect::<io::Result<_>>()?;
        sets.insert(
            name,
            RuleSet {
                signature: rules.signature(),
                rules,
                sporelife_rule: rule.to_string(),
                created: time,
                patterns,
            },
        );
    }
    #[derive(Serialize)]
    struct File<'a, T> {
        #[serde(flatten)]
        head: serde_json::Value,
        #[serde(flatten)]
        sets: BTreeMap<&'a str, T>,
    }
    let date = format!("{now:.3}");
    match sets.first_key_value().filter(|_| only.is_some()) {
        Some((name, set)) => {
            let head = json!({ "name": name, "exportDate": date });
            serde_json::to_writer(&mut *out, &File { head, sets: [("ruleSet", set)].into() })
        }
        None => {
            let head = json!({ "exportDate": date, "version": "1.0" });
            serde_json::to_writer(&mut *out, &File { head, sets: [("ruleSets", &sets)].into() })
        }
    }?;
    writeln!(out)
}

/// `room` is the number of cells that the file may still take.
fn saved<'a>(
    pattern: &'a NamedPattern,
    timestamp: i64,
    room: &mut i64,
) -> io::Result<SavedPattern<'a>> {
    let mut runs = Vec::new();
    rle::scan(&pattern.cells, &mut Header::default(), &mut |run| runs.push(run))
        .map_err(io::Error::other)?;
    *room -= runs.iter().map(|run| run.length).sum::<i64>();
    if *room < 0 {
        return Err(io::Error::other(
            "a library in that format holds at most 10 million living cells",
        ));
    }
    let cells_of = |Run { x, y, length, color }| {
        (x..x + length).map(move |x| SavedCell { x, y, value: color as u8 })
    };
    let cells: Vec<_> = runs.into_iter().flat_map(cells_of).collect();
    let side =
        |along: fn(&SavedCell) -> i64| cells.iter().map(along).max().map_or(0, |last| last + 1);
    Ok(SavedPattern {
        name: &pattern.name,
        width: side(|it| it.x),
        height: side(|it| it.y),
        cells,
        timestamp,
    })
}

/// Whether the browser game can run a rule just as it is.
pub fn can_run(rule: Rule) -> bool {
    let effect = |rule: Rule, count| {
        let (lives, evolves) = (rule.survival.contains(count), rule.evolution.contains(count));
        let evolves = evolves && (rule.evolution_first || !lives);
        (rule.birth.contains(count), (count < rule.death && (lives || evolves)).then_some(evolves))
    };
    rule.generations.is_none()
        && Rules::nearest(rule)
            .library_rule()
            .is_ok_and(|near| (0..=8).all(|count| effect(near, count) == effect(rule, count)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::{Document, Overrides, read};

    fn patterns() -> Vec<NamedPattern> {
        let named = |name: &str, rule: &str, group: Option<&str>| NamedPattern {
            name: name.into(),
            rule: rule.parse().unwrap(),
            group: group.map(Into::into),
            cells: "AA$2.E!".into(),
            description: None,
        };
        vec![named("a", "B3/S23/E4/D5/R100/F", Some("../Два")), named("\"b\"", "B36/S23", None)]
    }

    fn written(only: Option<Rule>) -> Vec<u8> {
        let mut bytes = Vec::new();
        write(&patterns(), only, Timestamp::UNIX_EPOCH, &mut bytes).unwrap();
        bytes
    }

    #[test]
    fn an_export_is_imported_as_it_was() {
        let all = patterns();
        for (only, expected) in
            [(None, &all[..]), (Some(all[0].rule), &all[..1]), (Some(all[1].rule), &all[1..])]
        {
            let Ok(Document::Library(read)) = read(&written(only), &Overrides::default()) else {
                panic!("no library")
            };
            assert_eq!(read, expected);
        }
    }

    #[test]
    fn a_group_has_the_fields_of_the_browser_game() {
        let file: serde_json::Value =
            serde_json::from_slice(&written(Some(patterns()[0].rule))).unwrap();
        assert_eq!([&file["name"], &file["exportDate"]], ["../Два", "1970-01-01T00:00:00.000Z"]);
        assert_eq!(file["ruleSet"]["signature"], "B3-3_S2-3_E4-4_D5_C100_NF_mc_CE");
        let cells = json!([{"x": 0, "y": 0, "value": 1}, {"x": 1, "y": 0, "value": 1}, {"x": 2, "y": 1, "value": 5}]);
        assert_eq!(
            file["ruleSet"]["patterns"][0],
            json!({"name": "a", "width": 3, "height": 2, "cells": cells, "timestamp": 0})
        );
        let rules = ["B3/S23", "B3/S23/E4/D5/R100/M/F", "B3/S2345/D4", "B36/S23", "B3/S23/E34"];
        assert_eq!(
            rules.map(|rule| can_run(rule.parse().unwrap())),
            [true, true, true, false, false]
        );
    }
}
