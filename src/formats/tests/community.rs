//! What Life's users copy from forums and catalogues.

use super::*;

const GLIDERS: [&str; 35] = [
    "https://catagolue.example.org/object/xq4_153/b3s23\nx = 3, y = 3\nbo$2bo$3o!",
    "xs4_33 next to a glider\nx = 3, y = 3\nbo$2bo$3o!",
    "See index.html#preset=microbes for more\nx = 3, y = 3\nbo$2bo$3o!",
    "{quote} a nice find\nx = 3, y = 3\nbo$2bo$3o!",
    "[M2] was its format\nx = 3, y = 3\nbo$2bo$3o!",
    "sporelife recording is neat\nx = 3, y = 3\nbo$2bo$3o!",
    ".o\n2.o\n3o\n",
    "x = 5, y = 4, rule = LifeHistory\n2BA2B$B2.AB$.3A$4B!",
    "x = 5, y = 3, rule = b3/s23history\nDC$2DE$CEA!",
    "x = 5, y = 3, rule = LifeSuper\n.IJ.N$2.M$OKp\nAT!",
    "#r LifeHistory\nx = 3, y = 3\nBA$2BA$3A!",
    "x = 3, y = 3, h = -1, v = 0, rule = B3/S23\nbo$2bo$3o!",
    "x=3,y=3,rule=B3/S23,color_2=a b\nbo$2bo$3o!",
    "gen = 5; rule = Conway's Life; y = 3 x = 3\nbo$2bo$3o!",
    "x = 3, y = 3\nbp$2bw$q2y",
    "[M2] (golly 4.2)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1",
    "[m2]\n\n$$$$$$$.......*$\n $ ......**$\n*$*$\n4 1\t0 2 3\n",
    "[M2]\n#R LifeHistory\n1 2 1 0 4\n1 0 0 3 0\n1 1 1 0 0\n1 5 0 0 0\n2 1 2 3 4",
    "xq4_456",
    "#C a glider\n  XQ4_w4\n56/b3s23 ",
    "xq4_zy1456",
    "CODE: SELECT ALL\n\nx = 3, y = 3\nbo$2b\u{200b}o$3o!",
    "[code]x = 3, y = 3\nbo$2bo$3o![/code]",
    "```rle\n.O\n..O\nOOO\n```",
    "> x = 3, y = 3\n> bo$2bo$\n> 3o!",
    "https://catagolue.example.org/object/xq4_456/b3s23",
    "`xq4_456 B3/S23`",
    "Look at this:\nCode: Select all\n\nx = 3, y = 3\nbo$2bo$3o!\nNice, eh?",
    "Found it, at last!\nIt costs $3 = 2 beers.\n\nx = 3, y = 3\nbo$2bo$3o!",
    "LOOK\n#C a glider\nx = 0, y = 0, rule = B3/S23\nbo$2bo$3o!",
    "!!! A glider\nx = 3, y = 3\nbo$2bo$3o!",
    "! A glider\n1k1h@!\n.O\n2.O\n3O",
    "12k 7h@!\n.o\n..o\n3o\n",
    "! A glider\n.*\n..*\n3*\n",
    "A glider, I think.\n[code]x = 3, y = 3\nbo$2bo$3o![/code]",
];

fn opened(text: &str) -> Opened {
    read_world(text.as_bytes(), &Overrides::default()).unwrap()
}

#[test]
fn each_is_the_same_glider_opened_pasted_and_under_another_rule() {
    let other = Overrides { rule: Some(Rule::default()), ..Default::default() };
    let cells = |text: &str| read_world(text.as_bytes(), &other).unwrap().world;
    for text in GLIDERS {
        assert_eq!((open(text), cells(text)), (open(GLIDER), cells(GLIDER)), "{text}");
        let pasted = read_pattern(text).unwrap();
        assert_eq!(
            (pasted.pattern, pasted.rule),
            (read_pattern(GLIDER).unwrap().pattern, Some(Rule::CONWAY))
        );
    }
    assert_eq!(cells(&GLIDERS[0].replace("Life", "B2-a/S12")), cells(GLIDER));
    assert!(opened("x = 2, y = 1, rule = LifeHistory\nAF!").warnings[0].contains("state 6"));
}

#[test]
fn what_may_not_be_meant_is_warned_of() {
    let other = Overrides { rule: Some(Rule::CONWAY), ..Default::default() };
    assert!(
        read_world(b"x = 2, y = 1, rule = /2/30\nAB!", &other).unwrap().warnings[0]
            .contains("living colors")
    );
    assert!(
        opened(&GLIDER.repeat(3)).warnings.concat().ends_with("follows the first, and is left out")
    );
    assert_refused("x = 3, y = 3, rule = B36/S23 bo$2bo$3o!", "on a line of its own");
    assert_eq!(rule_syntax::rule("B3/S23:T20,20"), Err(RuleError::HasBoard));
}

#[test]
fn a_paste_has_the_objections_and_the_warnings_of_a_file() {
    let pasted = |rule: &str| read_pattern(&format!("x = 1, y = 1, rule = {rule}\no")).unwrap();
    assert!(matches!(pasted("345/2/40").objection, Some(FormatError::Rule { .. })));
    assert!(matches!(pasted("B3/S23:K9,9").objection, Some(FormatError::Topology { .. })));
    assert_eq!(pasted("B03/S23").rule, "B03/S23/C2".parse().ok());
    let warnings = opened("x = 1, y = 1, rule = B36/S23\no").warnings;
    assert!(!warnings.is_empty() && pasted("B36/S23").warnings == warnings);
    assert_eq!(read_pattern("AB!").unwrap().rule, None);
}

#[test]
fn an_rle_that_is_cut_off_anywhere_is_refused_or_warned_of() {
    let text = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";
    for cut in 0..text.len() {
        let read = read_world(&text.as_bytes()[..cut], &Overrides::default());
        let has_cells = cut > text.find("\nbo").unwrap() + 1;
        assert!(
            read.is_err() || has_cells && read.unwrap().warnings[0].contains("cut short"),
            "{cut}"
        );
    }
    assert_refused("x", "cut off in its header");
}

#[test]
fn a_macrocell_file_is_measured_before_it_is_expanded() {
    let doubled = |levels: u32, quarters: fn(u32) -> [u32; 4]| {
        let line =
            |level| format!("{level} {}\n", quarters(level - 3).map(|it| it.to_string()).join(" "));
        format!("[M2]\n**$**$\n{}", (4..=levels).map(line).collect::<String>())
    };
    for levels in [15, 64, 100, 4000] {
        assert_refused(doubled(levels, |below| [below; 4]), "16384");
    }
    assert_eq!(open(doubled(100, |below| [0, 0, 0, below])).population()[0], 4);
    assert_eq!(open(doubled(9, |below| [below; 4])).population()[0], 4 * 64 * 64);
    assert_refused("[M2]\n*$\n4 0 0 0 2", "line 3: there is no square 2");
    assert_refused("[M2]\n*$\n5 0 0 0 1", "of level 4");
    assert_refused("[M2]\n*********$", "8x8");
    assert_refused("[M2]\n#R WireWorld\n1 0 1 2 3", "WireWorld");
    assert!(opened("[M2]\n*$\n**$\n4 0 0 0 2").warnings[0].contains("cut short"));
    assert_eq!(open("[M2]\n#G 1,000\n*$").generation, 1000);
}

#[test]
fn an_apgcode_has_strips_and_gaps() {
    let pattern = |text| read_pattern(text).unwrap().pattern;
    assert_eq!(pattern("xp2_1w1x1y01yz1z0g"), pattern("o2bo3bo4bo39bo9$bo!"));
    assert!(opened("xs4_33").warnings.is_empty() && !opened("xs4_3").warnings.is_empty());
    for (text, is_doubtful) in
        [("xq4_153\nglider", true), ("xq4_1\n53", true), ("#C a\n\nxq4_153\n\n#C b\n", false)]
    {
        assert_eq!(opened(text).warnings.len(), usize::from(is_doubtful), "{text}");
    }
    for (text, words) in [
        ("xq4_", "before its cells"),
        ("xq4_1y", "middle"),
        ("xq4_1-", "`-`"),
        ("xq4_1_3", "Generations"),
        ("xq4_153\nxs4_33", "line 2"),
        ("xq4_153 xs4_33", "a second apgcode"),
    ] {
        assert_refused(text, words);
    }
}

#[test]
fn rules_go_by_their_names_and_other_families_are_refused_by_theirs() {
    for (name, rule) in [
        ("HIGHLIFE", "B36/S23"),
        ("day&night", "B3678/S34678"),
        ("Day_and_Night", "B3678/S34678"),
        ("SeedsHistory", "B2/S"),
        ("2x2", "B36/S125"),
        ("brians brain", "B2/S/C3"),
        ("StarWars", "B2/S345/C4"),
        ("B3/S2-i34qSuper", "B3/S2-i34q"),
        (
            "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA==",
            "B3/S23/C2",
        ),
    ] {
        assert_eq!(open(format!("x = 1, y = 1, rule = {name}:T9,9\no!")).rule.to_string(), rule);
    }
    for (rule, family) in [
        ("g25b2s", "more than 10 states"),
        ("Fireworks", "more than 10 states"),
        ("B45/S34LE", "triangular"),
        ("B2o/S2m34H", "hexagonal"),
        ("R2,C2,S6-9,B7-8", "Larger than Life"),
        ("5,34,45,34,58", "Larger than Life"),
        ("W110", "one-dimensional"),
    ] {
        assert_refused(format!("x = 1, y = 1, rule = {rule}\no!"), family);
        assert!(rule_syntax::rule(rule).unwrap_err().to_string().contains(family), "{rule}");
    }
    for word in ["random", "default", "soup", "banana", "easy"] {
        assert_eq!(rule_syntax::rule(word), Err(RuleError::UnknownName(word.into())));
    }
    assert_eq!(rule_syntax::rule("B3/S23/E9"), Err(RuleError::BadCounts("E9".into())));
    assert_eq!(rule_syntax::rule("B3/S23/R0"), Err(RuleError::BadRate("R0".into())));
}

#[test]
fn a_wrong_type_in_a_saved_game_is_told_with_its_field() {
    for (from, to, words) in [
        (
            "\"gridWidth\": 4",
            "\"gridWidth\": \"4\"",
            "`gridWidth` must be a whole number from 0, not string \"4\"",
        ),
        (
            "\"birthMax\":4",
            "\"birthMax\":-1",
            "`rules.birthMax` must be a whole number from 0 to 255",
        ),
        ("[0,0,9,0]", "[0,0,1.5,0]", "`grid[1][2]` must be"),
        (
            "Enabled\": false,",
            "Enabled\": 0,",
            "`settings.neighborsFightEnabled` must be true or false",
        ),
    ] {
        assert_refused(GAME.replace(from, to), words);
    }
}

#[test]
fn every_format_gives_its_name_and_comments() {
    for text in [
        "#N Dot\n#O An author\n#CXRLE Pos=0,0\nx = 1, y = 1\no!\nIt dies.",
        "!Name: Dot\n! An author\n!It dies.\nO",
        "#Life 1.05\n#N Dot\n#D An author\n#D It dies.\n#N\n*",
        "[M2]\n#N Dot\n#C An author\n#C It dies.\n*$",
    ] {
        let about =
            PatternInfo { name: Some("Dot".into()), comments: "An author\nIt dies.\n".into() };
        assert_eq!(opened(text).about, about, "{text}");
    }
}

#[test]
fn a_pattern_that_its_format_puts_off_the_board_is_centered_with_a_warning() {
    let centered = open("x = 3, y = 1, rule = B3/S23:T9,9\n3o!");
    for text in [
        "#Life 1.05\n#R B3/S23:T9,9\n#P 3 0\n***",
        "#Life 1.06\n#R B3/S23:T9,9\n6 8\n7 8\n8 8",
        "x = 1, y = 1, rule = B3/S23:T9,9\n3b3o!",
    ] {
        let Opened { world, warnings, .. } = opened(text);
        assert!(world == centered && warnings.concat().ends_with("it is centered"), "{text}");
    }
    assert_refused("#CXRLE Pos=3,0\nx = 3, y = 1, rule = B3/S23:T9,9\n3o!", "9x9");
}

#[test]
fn an_mcell_file_has_its_rule_its_board_and_its_notes() {
    let text = "#MCell 4.20\r\n#GAME Generations\r\n#RULE 345/2/4\r\n#BOARD 8x5\r\n#WRAP 1\r\n#D A burst\r\n#L AB1\r\n#L .$C.E";
    let Opened { world, about, .. } = opened(text);
    assert_eq!((world.rule.to_string(), world.edges), ("B2/S345/C4".into(), Edges::Wrap));
    assert_eq!(picture(&world), ["........", "........", "...12...", "...3.1..", "........"]);
    assert_eq!(about.comments, "A burst\n");
    assert_eq!(open("#MCell 2.0\n#GAME Life\n#RULE 23/3\n#L .A$..J$2CaB"), open(GLIDER));
    for (setting, words) in [
        ("#GAME Larger than Life\n#RULE R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("#GAME Vote for Life\n#RULE 46789", "MCell's game Vote for Life"),
        ("#RULE 2/13/21", "more than 10 states"),
        ("#BOARD wide", "line 2"),
    ] {
        assert_refused(format!("#MCell 4.20\n{setting}\n#L A"), words);
    }
}

#[test]
fn rle_that_golly_would_refuse_says_so() {
    let losses = |cells| Output::Rle.losses(&open(format!("x = 2, y = 1, rule = /2/3\n{cells}!")));
    assert!(losses("AB").is_none() && losses("AC").unwrap().contains("Golly refuses"));
}
