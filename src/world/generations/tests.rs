use proptest::prelude::*;

use super::*;
use crate::{
    testing::{any_generations_rule, seeded},
    world::{Rule, RuleError},
};

const LIFE_AS_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn each_count_has_its_number_of_letters() {
    let all = arrangements();
    let letters = all.chunk_by(|a, b| a.count == b.count).map(<[_]>::len);
    assert_eq!(letters.collect::<Vec<_>>(), [1, 2, 6, 10, 13, 10, 6, 2, 1]);
    assert!(all.iter().all(|it| it.letter.is_some() == (1..8).contains(&it.count)));
}

#[test]
fn every_spelling_gives_the_canonical_one_and_gollys() {
    let life_in_3_states = format!("{LIFE_AS_MAP}==/3");
    let spellings: [(&[&str], _, _); 9] = [
        (
            &[
                "B2/S345/C4",
                "b2/s345/4",
                "345/2/4",
                "g4b2s345",
                "S345_B2_G4",
                "B2/345/4",
                " 345 / 2 / 4",
            ],
            "B2/S345/C4",
            "345/2/4",
        ),
        (&["/2/3", "B2/S/C3", "B2/C3", "g3b2s"], "B2/S/C3", "/2/3"),
        (
            &["B2n3/S23-q", "b2n3s23-q", "23-Q/2N3", "B32n/S3aceijknry2/C2"],
            "B2n3/S23-q",
            "B2n3/S23-q",
        ),
        (&["/2nic4-qjrtwz/8"], "B2cin4aceikny/S/C8", "/2cin4aceikny/8"),
        (&["B2/S34H", "34/2h", "b2s34h", "B2/S34/H"], "B2/S34H", "B2/S34H"),
        (&["B2/S13V/C5", "13/2/5V", "g5b2s13v"], "B2/S13/C5V", "13/2/5V"),
        (&["B3/S23/C2", "B3aceijknqry/S2-3", LIFE_AS_MAP], "B3/S23/C2", "23/3/2"),
        (&[&life_in_3_states], "B3/S23/C3", "23/3/3"),
        (&["B017/S1/C2"], "B017/S1/C2", "B017/S1"),
    ];
    for (texts, canonical, golly) in spellings {
        for text in texts {
            let rule = GenerationsRule::parse(text).unwrap().unwrap();
            assert_eq!([rule.to_string(), rule.golly_text()], [canonical, golly], "{text}");
        }
    }
}

#[test]
fn a_short_map_is_of_a_smaller_neighborhood() {
    // This table of five cells copies the cell to the north.
    let rule = GenerationsRule::parse("MAPAAD//w").unwrap().unwrap();
    assert_eq!(rule.table(), Table::from_fn(|block| block & N != 0));
}

#[test]
fn bad_text_is_refused_with_its_reason() {
    for (text, words) in [
        ("345/2/11", "more than 10 states"),
        ("B2/S/C99999", "more than 10 states"),
        ("B2/S/C1", "from 2 to 10"),
        ("B02/S/C3", "birth on 0"),
        ("B1a/S2", "`1a`: 1 has only the letters ce"),
        ("B3/S8c", "8 has no letters"),
        ("B3é/S2", "`3é`"),
        ("B29/S/C3", "from 0 to 8"),
        ("B5/S2V", "from 0 to 4"),
        ("B2o/S2m34H", "hexagonal rule with letters"),
        ("B2/S345/C4/M", "`M` cannot go"),
        ("B2a/S3/E4", "`E4` cannot go"),
        (&LIFE_AS_MAP[..80], "86 characters"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(words), "{text}: {message}");
    }
    assert_eq!("B2/S/C3/C4".parse::<Rule>(), Err(RuleError::UnknownPart("C3".into())));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_rule_is_read_back_from_its_text(rule in any_generations_rule()) {
        let text = rule.to_string();
        prop_assert!(text.len() <= u8::MAX.into(), "a save has one byte for the length");
        prop_assert_eq!(text.parse(), Ok(rule));
    }

    #[test]
    fn no_text_panics(text in "[bsgcBS/_0-9aeknz=hvé -]{0,14}|MAP[A-Za-z/+=é0-9]{0,90}") {
        if let Ok(rule) = text.parse::<Rule>() {
            prop_assert_eq!(rule.to_string().parse(), Ok(rule));
        }
    }
}
