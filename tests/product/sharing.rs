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
