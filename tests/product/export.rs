//! GIF exports. Those that ffmpeg must make or decode are among the external tests.

use crate::support::*;

#[test]
fn an_export_flashes_only_with_no_calm_and_then_says_so() {
    let sandbox = Sandbox::new();
    for (world, flashes) in [
        ("--preset mazes --size 200x200 --generations 240 --speed 60", true),
        ("--rule B0123/S0 --soup 2 --size 64x64 --generations 40", true),
        ("--size 200x200 --generations 90", false),
        // These two flash only as they loop.
        ("--rule B0/S --soup 0 --size 16x16 --generations 1", true),
        ("--rule B0/S --soup 0 --size 16x16 --generations 3", true),
    ] {
        for (option, is_warned) in [("--no-calm", flashes), ("", false), ("--calm", false)] {
            let output =
                sandbox.sporelife(&format!("export {world} --out a.gif {option}")).succeeds();
            assert_eq!(text(&output.stderr).contains("flashes"), is_warned, "{world} {option}");
        }
    }
}

#[test]
fn a_calm_gif_rests_before_it_loops_only_if_it_would_flash() {
    let sandbox = Sandbox::new();
    for (rule, expected) in [("B0/S", [10, 10, 100].as_slice()), ("B3/S23", &[10, 10])] {
        let world = format!("--rule {rule} --soup 0 --size 16x16 --generations 1");
        sandbox.sporelife(&format!("export {world} --fps 10 --out a.gif")).succeeds();
        let file = std::fs::File::open(sandbox.path("a.gif")).unwrap();
        let frames = gif::DecodeOptions::new().read_info(file).unwrap().into_iter();
        assert_eq!(frames.map(|frame| frame.unwrap().delay).collect::<Vec<_>>(), expected);
    }
}
