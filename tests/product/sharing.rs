//! Links and pictures, on the command line.

use crate::support::*;

#[test]
fn a_link_as_file_is_the_world_of_its_options_and_options_go_before_it() {
    let sandbox = Sandbox::new();
    let link = "https://example.org/#rule=B3/S23&size=200x150&soup=20&colors=3&seed=7&edges=wrap";
    let digest = |start: &str| {
        sandbox.run(&format!("{start} --engine cpu --generations 30"))["digest"].clone()
    };
    let options = "--rule B3/S23 --size 200x150 --soup 20 --colors 3 --edges wrap --seed";
    assert_eq!(digest(link), digest(&format!("{options} 7")));
    assert_eq!(digest(&format!("{link} --seed 8")), digest(&format!("{options} 8")));
    sandbox.write("link.txt", link);
    assert_eq!(digest("link.txt"), digest(link));
    sandbox.sporelife("run --generations 1 #soup=200").fails(1, "cannot open the link: `soup=200`");
}

#[test]
fn a_picture_goes_on_as_the_world_that_it_shows() {
    let sandbox = Sandbox::new();
    let start = "--engine cpu --size 90x70 --preset swarm --generations";
    assert!(sandbox.run(&format!("{start} 40 --scale 3 --out a.png"))["movers"].as_u64() > Some(0));
    let resumed = sandbox.run("a.png --engine cpu --generations 20");
    assert_eq!(resumed["digest"], sandbox.run(&format!("{start} 60"))["digest"]);
}

#[test]
fn words_start_a_world_and_a_picture_of_it_has_the_palette() {
    let sandbox = Sandbox::new();
    let options = "--text Hi --color green --colors 2 --size 80x40 --generations 0";
    let report = sandbox.run(&format!("{options} --palette paper --out hi.png"));
    let has_cells: Vec<_> =
        report["population"].as_array().unwrap().iter().map(|it| *it != 0).collect();
    assert_eq!(has_cells, [false, false, false, false, true, true, false, false, false]);
    let picture = sandbox.read("hi.png");
    let reader = png::Decoder::new(std::io::Cursor::new(picture)).read_info().unwrap();
    assert_eq!(reader.info().palette.as_deref().unwrap()[..3], [0xf6, 0xf1, 0xe4]);
}
