mod community;
mod pictures;
mod sharing;

use std::io::Write;

use proptest::{collection::vec, prelude::*, sample::Index};

use super::*;
use crate::{testing::*, world::*};

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

const GAME: &str = r#"{"gridWidth": 4, "gridHeight": 4, "generation": 12,
"grid": [[0,2,0,0,null,1],[0,0,9,0],[0,0,0,0],[0,0,0,0]],
"stagnationTimers": [[5,7,0,0],[0,0,900,0],[0,0,0,0],[0,0,0,0]],
"movingCells": [{"x":3,"y":3,"dx":-1,"dy":0,"color":4,"age":30},{"x":0,"y":2,"dx":1,"dy":1}],
"rules": {"birthMin":3,"birthMax":4,"survivalMin":2,"survivalMax":5,"evolutionMin":6,"evolutionMax":6,"deathMin":5,"colorExpansion":40},
"settings": {"neighborsFightEnabled": false, "colorEvolutionEnabled": false}}"#;

const RULE_SET: &str = r#"{"rules": {"birthMin":3,"birthMax":3,"survivalMin":2,"survivalMax":3,"evolutionMin":4,
"evolutionMax":4,"deathMin":5,"colorExpansion":100,"neighborsFight":true,"movingCells":false},
"patterns": [{"name":"../пара","width":3,"height":2,"cells":[{"x":2,"y":1,"value":5},{"x":0,"y":0,"value":1}]}]}"#;

#[track_caller]
fn open(bytes: impl AsRef<[u8]>) -> World {
    read_world(bytes.as_ref(), &Overrides::default()).unwrap().world
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, words: &str) {
    let message = read_world(bytes.as_ref(), &Overrides::default()).unwrap_err().to_string();
    assert!(message.contains(words), "`{message}` lacks `{words}`");
}

fn written(output: Output, world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    output.write(world, &mut bytes).unwrap();
    bytes
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn on_a_bounded_board_without_a_position_the_headers_box_is_centered() {
    for (sizes, cell) in [
        ("x = 3, y = 3", at(5, 2)),
        ("x=8,y=2", at(2, 2)),
        ("x = 0, y = 3", at(1, 0)),
        ("x = 3", at(1, 0)),
        ("x = 11, y = 3", at(1, 0)),
    ] {
        let world = open(format!("{sizes}, rule = B3/S23:T10,7\nbo!"));
        assert_eq!(world.cell(cell), Some(Cell::fresh(Color::White)), "{sizes}");
    }
    assert_eq!(open("x = 1, y = 1, rule = B3/S23:T10,7\n9o!").population()[0], 9);
}

#[test]
fn a_pattern_is_centered_on_a_roomy_board() {
    let world = open(GLIDER);
    assert_eq!((world.size(), world.rule), (Size::default(), Rule::CONWAY));
    assert_eq!(world.living_bounds(), Some((at(248, 248), at(250, 250))));
    assert_eq!(open("o598bo!").size(), Size::clamped(700, 500));
    assert_eq!(open("o16382bo!").size(), Size::clamped(16384, 500));
    assert_eq!(open("x = 0, y = 0\n!").population(), [0; 9]);
}

#[test]
fn every_spelling_of_a_glider_is_the_same_world() {
    for text in [
        "bo$2bo$3o!",
        "bob$2bo$3o",
        "\n#N Glider\n#C x = 9\n  X=1,Y=1,RULE=b3/s23  \n b o $ 2\nbo$\n#C between\n3o! by someone $o",
        "#r 23/3\nx = 3, y = 3\n.A$2.A$3A!",
        "x = 3, y = 3, rule = Life\n3$4bx$5bo$3b3o!",
        "x = 3, y = 3\u{a0}\nbo$2bo$3o!\u{1a}",
        "!Name: Glider\n.O\n..O\nOOO\n\n",
        "   .*.\n   ..*\n   ***",
        ".o.\n..o\nooo\n! the end",
        "#Life 1.05\n#D text\n#N\n#P -1 -1\n.*\n#P 1 0\n*\n#P -1 1\n***",
        "#P 5 5\n.*\n..*\n***",
        "#life 1.06\n0 -1\n1\t0\n-1 1\n0 1\n1 1\n1 1",
        "1 0\n2 1\n0 2\n1 2\n2 2",
    ] {
        assert_eq!(open(text), open(GLIDER), "{text}");
    }
}

#[test]
fn every_format_opens_in_every_encoding() {
    for text in [
        "#C é\nx = 3, y = 3\nbo$2bo$\n3o!\n",
        "[M2] (é)\n#C é\n.*$..*$***$\n4 0 0 0 1\n",
        "#C é\nxq4_153\n",
        "!é\nOO\n\nO\n",
        "#Life 1.05\n#D é\n*.*\n**\n",
        GAME,
    ] {
        for ending in ["\n", "\r\n", "\r", "\r\r\n"] {
            let lines = text.replace('\n', ending);
            let marked = format!("\u{feff}{lines}");
            let encodings: [Vec<u8>; 5] = [
                marked.clone().into(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                lines.chars().map(|c| c as u8).collect(),
                lines.into(),
            ];
            for bytes in encodings {
                assert_eq!(open(gzipped(&bytes)), open(text));
                assert_eq!(open(bytes), open(text));
            }
        }
    }
}

#[test]
fn rules_are_read_in_other_programs_spellings() {
    let rule = |text: &str| open(format!("x = 1, y = 1, rule = {text}\no!")).rule.to_string();
    for text in [
        "b36/s23",
        "B36S23",
        "S23/B36",
        "s23b36",
        "23/36",
        "B36_S23",
        "B36 / S23",
        "B36/23",
        "S23/36",
        "23/B36",
        "36/S23",
        "B36/S23:T9,9",
    ] {
        assert_eq!(rule(text), "B36/S23");
    }
    assert_eq!([rule("B2/S"), rule("/2"), rule("B2")], ["B2/S"; 3]);
    assert_eq!(rule("b3/s23/e4/m"), "B3/S23/E4/R100/M");
}

#[test]
fn foreign_rules_and_topologies_are_refused_by_name_unless_overridden() {
    let overrides =
        Overrides { rule: Some(Rule::CONWAY), edges: Some(Edges::Wall), ..Default::default() };
    for (rule, words) in [
        ("345/2/11", "`345/2/11` (a Generations rule with more than 10 states)"),
        ("B02/S/C3", "birth on 0"),
        ("B2o/S2m34H", "hexagonal rule with letters"),
        ("B4/S345L", "triangular"),
        ("B456/S12LV", "triangular"),
        ("B1a/S", "only the letters ce"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("WireWorld", "`WireWorld` (a named rule table)"),
        ("B39/S23", "0 to 8"),
        ("B3/S23:K30*,20", "`:K30*,20` (a Klein bottle)"),
        ("B3/S23:T0,68", "unbounded"),
        ("B3/S23:T30+7,20", "shifted"),
        ("B3/S23:S30", "sphere"),
    ] {
        let text = format!("x = 1, y = 1, rule = {rule}\no!");
        assert_refused(&text, words);
        assert_eq!(read_world(text.as_bytes(), &overrides).unwrap().world.population()[0], 1);
    }
}

#[test]
fn a_bounded_board_keeps_its_size_edges_position_and_generation() {
    let text = "#CXRLE Pos=-5,-2 Gen=7000000000\nx = 3, y = 2, rule = B3/S23:T11,7\n$bAC!";
    let overrides = Overrides { rule: Some(Rule::default()), ..Default::default() };
    let world = read_world(text.as_bytes(), &overrides).unwrap().world;
    assert_eq!(
        (world.edges, world.generation, world.rule),
        (Edges::Wrap, 7_000_000_000, Rule::default())
    );
    assert_eq!((picture(&world).len(), picture(&world)[2].as_str()), (7, ".13........"));
}

#[test]
fn bad_patterns_are_refused_with_the_cause_and_the_line() {
    for (text, words) in [
        (" \n", "empty"),
        ("#C nothing", "only comments"),
        ("dear diary", "not a pattern"),
        ("#MCell 4.20\n", "no cells"),
        ("{\"a\": 1}", "JSON, but not"),
        ("x = 1, y = 1\r\no$\r\no?!", "line 3: `?`"),
        ("x = 1, y = 1\nJ!", "line 2: state 10"),
        ("x = 1, y = 1\npA!", "state 25"),
        ("x = 1, y = 1\n3o12", "middle of a run"),
        ("x = 3, y = 1 3o!", "line 1"),
        ("x = 1, y = 1\n99999999999999999999o!", "16384"),
        ("o210000bo183000$o!", "210002x183001"),
        ("x = 1, y = 1, rule = B3/S23:P2,2\no!", "from 4 to 16384"),
        ("#CXRLE Pos=5,0\nx = 1, y = 1, rule = B3/S23:P10,10\no!", "do not fit"),
        ("#CXRLE Gen=-1\nx = 1, y = 1\no!", "line 1"),
        ("OO.\nO#O\n", "line 2"),
        ("#Life 1.06\n1 2\n3\n", "line 3"),
    ] {
        assert_refused(text, words);
    }
}

#[test]
fn doubtful_patterns_open_with_a_warning() {
    let warnings =
        |text: &str| read_world(text.as_bytes(), &Overrides::default()).unwrap().warnings.concat();
    let flashing = Overrides { rule: "B013/S01".parse().ok(), ..Overrides::default() };
    let opened = read_world(GLIDER.as_bytes(), &flashing).unwrap();
    assert!(opened.warnings.concat().contains("birth on 0"));
    assert!(warnings("bo$2bo$3o").contains("cut short"));
    assert_eq!(warnings(GLIDER), "");
}

#[test]
fn a_size_that_would_crop_living_cells_is_refused() {
    let save = written(Output::Spore, &open("x = 9, y = 1, rule = B3/S23:P9,9\n9o!"));
    for bytes in [b"9o!".as_slice(), &save] {
        let open_on = |width| {
            read_world(
                bytes,
                &Overrides { size: Some(Size::clamped(width, 9)), ..Default::default() },
            )
        };
        assert!(matches!(open_on(8), Err(FormatError::Cropped { width: 9, .. })));
        assert_eq!(open_on(10).unwrap().world.population()[0], 9);
    }
}

#[test]
fn a_gzip_bomb_is_refused() {
    let bomb = gzipped(&vec![b' '; 1 << 20]).repeat((MAX_BYTES >> 20) as usize + 1);
    assert_refused(bomb, "limit of 512 MiB");
}

#[test]
fn a_saved_game_opens_whole() {
    let world = open(GAME);
    assert_eq!((world.rule.to_string().as_str(), world.generation), ("B34/S2345/D7/R40/M/P", 12));
    assert_eq!(picture(&world), [".2..", "..9.", "....", "...."]);
    assert_eq!(world.timers()[..7], [0, 7, 0, 0, 0, 0, 300]);
    let first = Mover { at: at(0, 2), heading: Heading::SE, color: Color::White, age: 0, id: 1 };
    let second = Mover { at: at(3, 3), heading: Heading::W, color: Color::Yellow, age: 4, id: 0 };
    assert_eq!(world.movers(), [first, second]);
}

#[test]
fn a_damaged_saved_game_is_refused() {
    for (from, to, words) in [
        ("\"x\":3", "\"x\":4", "spore 0 is off the board"),
        ("\"dx\":-1", "\"dx\":0", "spore 0 has no heading"),
        ("[0,0,9,0]", "[0,0,9]", "row 1 of grid"),
        ("[0,0,9,0]", "[0,0,10,0]", "color 10"),
        ("\"gridWidth\": 4", "\"gridWidth\": 99999", "16384"),
        ("\"birthMin\":3,", "", "line 5: missing field `birthMin`"),
    ] {
        assert_refused(GAME.replace(from, to), words);
    }
}

#[test]
fn both_kinds_of_library_are_read_and_are_not_worlds() {
    for text in [
        format!(r#"{{"name":"a","ruleSet":{RULE_SET}}}"#),
        format!(r#"{{"ruleSets":{{"a":{RULE_SET}}}}}"#),
    ] {
        let Ok(Document::Library(patterns)) = read(text.as_bytes(), &Overrides::default()) else {
            panic!()
        };
        let rule = "B3/S23/E4/D5/R100/F/P".parse().unwrap();
        assert_eq!(
            patterns,
            [NamedPattern {
                name: "../пара".into(),
                rule,
                group: Some("a".into()),
                cells: "A$2.E!".into(),
                description: None
            }]
        );
        assert_refused(text, "pattern library");
    }
}

#[test]
fn white_life_is_written_as_standard_rle() {
    let text = String::from_utf8(written(Output::Rle, &open(GLIDER))).unwrap();
    assert_eq!(text, "#CXRLE Pos=-2,-2\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
}

#[test]
fn an_export_says_what_it_drops() {
    assert_eq!(
        [Output::Spore.losses(&open(GAME)), Output::Rle.losses(&open(GLIDER))],
        [None, None]
    );
    assert!(Output::Rle.losses(&open(GAME)).unwrap().starts_with("RLE drops timers, spores;"));
    assert!(
        Output::Cells.losses(&open(GAME)).unwrap().contains("colors, timers, spores, the rule")
    );
}

#[test]
fn a_save_from_a_newer_version_is_refused_as_such() {
    let mut bytes = written(Output::Spore, &open(GAME));
    bytes[spore::MAGIC.len()] = 3;
    assert_refused(bytes, "version 3, from a newer Sporelife");
}

fn samples() -> Vec<Vec<u8>> {
    let world = soup("20x12", "B3/S23/E4/M", 40, 9);
    let library = format!(r#"{{"ruleSet":{RULE_SET}}}"#);
    let texts = [
        GAME,
        &library,
        "#Life 1.05\n#R 23/36\n#P -2 3\n.**\n*\n#P 9 9\n**",
        "#Life 1.06\n-3 4\n10 2\n",
        "[M2] (golly)\n#R B3/S23\n#G 9\n.*$..*$***$\n$$**$\n4 1 0 0 2\n5 3 0 3 0\n",
        "[M2]\n#R LifeHistory\n1 1 2 0 3\n2 1 0 1 1\n3 0 2 2 0\n",
        "#C a\nxp2_31y0w3z01x7/b3s23",
        "x = 5, h = 1, y = 3, rule = LifeSuper, v = 2\n.IJ.N$2.M$OKp\nAT2p!",
    ];
    let exports = [Output::Rle, Output::Cells].map(|output| written(output, &world));
    texts.map(Vec::from).into_iter().chain(exports).chain([gzipped(GLIDER.as_bytes())]).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_save_holds_the_whole_world(world in any_world()) {
        prop_assert_eq!(open(written(Output::Spore, &world)), world);
    }

    #[test]
    fn rle_keeps_colors_rule_board_and_generation(world in any_world()) {
        let text = written(Output::Rle, &world);
        let read = open(&text);
        prop_assert!(text.split(|&byte| byte == b'\n').skip(2).all(|line| line.len() <= 70));
        prop_assert_eq!(picture(&read), picture(&world));
        prop_assert_eq!((read.rule, read.edges, read.generation), (world.rule, world.edges, world.generation));
    }

    #[test]
    fn cells_keeps_which_cells_live(world in any_world()) {
        let living = |world: &World| world.living_bounds().map(|(low, high)| {
            let pattern = world.region(low, high);
            (pattern.width(), pattern.colors().iter().map(|color| color.is_alive()).collect::<Vec<_>>())
        });
        prop_assert_eq!(living(&open(written(Output::Cells, &world))), living(&world));
    }

    #[test]
    fn a_truncated_or_changed_save_is_always_refused(world in any_world(), place: Index, change in 1..=255u8) {
        let mut bytes = written(Output::Spore, &world);
        let place = place.index(bytes.len());
        prop_assert!(read_world(&bytes[..place], &Overrides::default()).is_err());
        bytes[place] ^= change;
        prop_assert!(read_world(&bytes, &Overrides::default()).is_err());
    }

    #[test]
    fn a_changed_save_with_a_right_checksum_is_refused_or_valid(world in any_world(), place: Index, byte: u8) {
        let mut bytes = Vec::new();
        spore::write(&world, &mut bytes, flate2::Compression::none()).unwrap();
        bytes.truncate(bytes.len() - 4);
        *place.get_mut(&mut bytes) = byte;
        let mut crc = flate2::Crc::new();
        crc.update(&bytes);
        bytes.extend(crc.sum().to_le_bytes());
        if let Ok(Opened { world, .. }) = read_world(&bytes, &Overrides::default()) {
            prop_assert_eq!(open(written(Output::Spore, &world)), world);
        }
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn truncated_and_mutated_text_is_refused_or_gives_a_valid_world(
        mut bytes in proptest::sample::select(samples()),
        changes in vec((any::<Index>(), prop_oneof![any::<u8>(), proptest::sample::select(b"09$!#-,:\n\"".to_vec())]), 0..4),
        cut in proptest::option::of(any::<Index>()),
    ) {
        changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        bytes.truncate(cut.map_or(bytes.len(), |cut| cut.index(bytes.len())));
        let overrides = Overrides { size: Some(Size::clamped(64, 64)), ..Default::default() };
        match read_world(&bytes, &overrides) {
            Ok(Opened { world, .. }) => prop_assert_eq!(open(spore::to_bytes(&world)), world),
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
