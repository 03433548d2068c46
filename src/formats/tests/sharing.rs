//! Links, pages and pictures.

use super::*;
use crate::formats::link::ShareFormat;

const EMPTY_PAGE: &str = include_str!("../../../web/src/index.html");

fn link() -> ShareFormat {
    ShareFormat::Link("https://example.org/sporelife/".into())
}

fn page_with(page: &str, file: &[u8]) -> String {
    let mut bytes = Vec::new();
    page::write(page, file, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_link_takes_the_world_options_by_their_names() {
    let rule = Rule::CONWAY;
    let expected = World::soup(Size::clamped(200, 150), rule, Edges::Wrap, Soup::of(20, 3, 7));
    for link in [
        "#rule=B3/S23&size=200x150&soup=20&colors=3&seed=7&edges=wrap",
        " HTTPS://example.org/a?b#edges=wrap&rule=23%2F3&size=200x150&\r\nsoup=20&colors=3&seed=7&\n",
        "file:///C:/a%20b/index.html#v=1&preset=conway&size=200x150&soup=20&colors=3&seed=7&edges=wrap",
    ] {
        assert_eq!(open(link), expected, "{link}");
    }
    assert_eq!(
        open("#preset=microbes"),
        Preset::named("microbes").unwrap().world(Size::default(), 0)
    );
    assert_eq!(open("#r 23/36\n#C v=1\n3o!").population()[0], 3);
}

#[test]
fn every_preset_has_a_link_that_no_default_changes() {
    for preset in Preset::ALL {
        let origin =
            Origin { recipe: preset.recipe(9), size: Size::clamped(90, 70), edges: Edges::Wrap };
        let link = link().to_soup(origin, None);
        let Ok(Document::Soup(choices)) = read(link.as_bytes(), &Overrides::default()) else {
            panic!("{link}")
        };
        assert_eq!(choices.origin(Size::clamped(5, 5), 1).world(), origin.world(), "{link}");
    }
}

#[test]
fn a_bad_link_says_what_is_wrong_with_it() {
    let whole = link().to_world(&open(GAME), None).unwrap();
    for (link, words) in [
        ("#size=99999x5", "16384"),
        ("#rule=B9", "`rule=B9`"),
        ("#soup=101", "0 to 100"),
        ("#seed=-1", "4294967295"),
        ("#preset=<b>", "rainbow, swarm"),
        ("#v=1&sede=4", "the world options are"),
        ("#v=3&novelty", "newer"),
        ("https://example.org/#v=1", "names no world"),
        ("#world=%%", "cut short"),
        (&whole[..whole.len() - 8], "cut short"),
        (&format!("{whole}&soup=5"), "both"),
        (&format!("#world={}", "A".repeat(3 << 20)), "longer than"),
    ] {
        assert_refused(link, words);
    }
}

#[test]
fn a_world_that_is_too_large_gets_no_link_and_sooner_no_command() {
    let fits = |side| {
        [link(), ShareFormat::Command]
            .map(|it| it.to_world(&soup(side, "B3/S23", 50, 9), None).is_some())
    };
    assert_eq!(
        ["60x60", "200x200", "500x500"].map(fits),
        [[true, true], [true, false], [false, false]]
    );
}

#[test]
fn a_page_holds_any_file_as_text_that_is_never_markup() {
    let recording = "sporelife recording 1\n# </template><script>alert(1)</script>\n";
    let page = page_with(&page_with(EMPTY_PAGE, b"replaced"), recording.as_bytes());
    assert_eq!(page.matches('<').count(), EMPTY_PAGE.matches('<').count());
    let read = read(page.as_bytes(), &Overrides::default());
    assert!(matches!(read, Ok(Document::Recording(text)) if text == recording));
    assert_refused(EMPTY_PAGE, "a web page with no world in it");
    assert_refused(page.replace("contents\">1 ", "contents\">2 "), "newer");
    assert_refused(&page[..page.find("contents\">1 ").unwrap() + 40], "damaged");
}

#[test]
fn version_1_of_each_opens() {
    let world = open(include_bytes!("../../../tests/data/world-v1.spore"));
    assert_eq!(open(include_bytes!("../../../tests/data/link-v1.txt")), world);
    assert_eq!(open(include_bytes!("../../../tests/data/page-v1.html")), world);
    assert_eq!(open(include_bytes!("../../../tests/data/picture-v1.png")), world);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn each_holds_the_whole_world_and_a_damaged_one_gives_no_other(world in any_world(), place: Index, byte: u8) {
        let files = [
            link().to_world(&world, None).map(Vec::from),
            Some(page_with(EMPTY_PAGE, &spore::to_bytes(&world)).into()),
            Some(written(Output::Png { scale: 1 }, &world)),
        ];
        for mut bytes in files.into_iter().flatten() {
            prop_assert_eq!(&open(&bytes), &world);
            let place = place.index(bytes.len());
            let cut = bytes[..place].to_vec();
            bytes[place] = byte;
            for read in [cut, bytes].iter().filter_map(|it| read_world(it, &Overrides::default()).ok()) {
                // A picture whose chunk has lost its name is read as cells, and says so.
                prop_assert!(read.world == world || read.warnings.concat().contains("read as a picture"));
            }
        }
    }
}

#[test]
fn a_choice_of_engine_is_taken_out_of_an_address_and_changes_no_world() {
    for (address, rest, engine) in [
        ("a.html?engine=gpu", "a.html", Some("gpu")),
        ("a.html#engine=cpu", "a.html", Some("cpu")),
        ("a.html?x=1&engine=gpu#engine=cpu&seed=7&soup=9", "a.html?x=1#seed=7&soup=9", Some("cpu")),
        ("engine=gpu/a.html#seed=7", "engine=gpu/a.html#seed=7", None),
    ] {
        assert_eq!(link::split_off_engine(address), (rest.into(), engine));
    }
    let choices = |fragment| link::read(fragment).unwrap().choices;
    assert_eq!(choices("seed=7&engine=gpu"), choices("seed=7"));
}

#[test]
fn an_address_is_a_link_only_if_it_names_one_of_our_options() {
    for address in ["index.html", "./my page.html", "https://example.org/life/?a=1", ""] {
        let link = format!("{address}#preset=microbes");
        assert!(
            matches!(read(link.as_bytes(), &Overrides::default()), Ok(Document::Soup(_))),
            "{link}"
        );
        assert!(!is_inline(&format!("{address}#History")) && is_inline(&link));
    }
}

fn script(commands: Vec<Command>) -> Script {
    Script { origin: WorldOptions::default().origin(Size::clamped(90, 60), 3), commands }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_link_carries_any_commands(mut commands in proptest::collection::vec(any_command(), 0..12)) {
        commands.retain(|command| !command.starts_over());
        let script = script(commands);
        let palette = Palette::CLASSIC.with(Color::Red, [1, 2, 3]);
        let text = link().to_script(&script, Some(palette)).unwrap();
        let document = read(text.as_bytes(), &Overrides::default());
        prop_assert!(matches!(document, Ok(Document::Script(read)) if read == script));
        prop_assert_eq!(crate::formats::link::palette_in(&text), Some(palette));
    }
}

#[test]
fn a_link_with_edits_that_is_cut_anywhere_opens_no_other_world() {
    let edit = Command::Bucket { at: at(3, 3), color: Color::Red };
    let text = link().to_script(&script(vec![Command::Advance(9), edit]), None).unwrap();
    assert_eq!(open(&text).generation, 9);
    for end in text.find('#').unwrap()..text.len() {
        assert!(read(&text.as_bytes()[..end], &Overrides::default()).is_err(), "{}", &text[..end]);
    }
}

#[test]
fn a_link_is_neither_made_nor_played_if_that_would_take_long() {
    let (edit, long) = (Command::SetRule(Rule::CONWAY), Command::Advance(u64::MAX));
    let late = script(vec![long.clone(), edit.clone()]);
    assert_refused(link().to_script(&late, None).unwrap(), "too long to play");
    assert_eq!(late.affordable(), None);
    assert_eq!(script(vec![edit.clone(), long]).affordable(), Some(script(vec![edit])));
}
