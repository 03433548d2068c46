//! GIFs, stills and raw frames. Those that ffmpeg must make or decode are among the external tests.

use crate::support::*;

/// A row of ten cells becomes a pentadecathlon at generation 2.
const ROW_OF_TEN: &str = "x = 10, y = 1, rule = B3/S23\n10o!";

/// Returns the frames that `export` sends to standard output, each of 64x64 pixels.
fn raw_frames(sandbox: &Sandbox, options: &str) -> Vec<Vec<u8>> {
    let command = format!("export {options} --resolution 64x64 --out - --format rgba");
    let bytes = sandbox.sporelife(&command).succeeds().stdout;
    assert_eq!(bytes.len() % (64 * 64 * 4), 0);
    bytes.chunks(64 * 64 * 4).map(Into::into).collect()
}

fn png_pixels(file: &[u8]) -> ([u32; 2], Vec<u8>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    ([frame.width, frame.height], pixels)
}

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

#[test]
fn a_still_is_the_last_frame_of_the_clip_and_holds_its_world() {
    let (sandbox, world) = (Sandbox::new(), "--preset nebula --size 48x32 --generations 40");
    for look in ["flat", "glow", "age"] {
        let command = format!("export {world} --look {look} --resolution 64x64 --out a.png");
        assert!(text(&sandbox.sporelife(&command).succeeds().stdout).contains("generation 40,"));
        let clip = raw_frames(&sandbox, &format!("{world} --look {look} --no-calm"));
        assert!(png_pixels(&sandbox.read("a.png")).1 == clip[40] && clip[39] != clip[40], "{look}");
    }
    assert_eq!(sandbox.run("a.png --generations 0")["digest"], sandbox.run(world)["digest"]);

    sandbox.sporelife(&format!("export {world} --resolution 300 --out a.png")).succeeds();
    assert_eq!(png_pixels(&sandbox.read("a.png")).0, [300, 200]);
    sandbox.sporelife("export --resolution 8193 --out a.png").fails(2, "from 1 to 8192");
    sandbox.sporelife("export --loop --out a.png").fails(2, "is a still");
}

#[test]
fn a_loop_of_a_world_that_settles_is_exactly_one_period() {
    let sandbox = Sandbox::new();
    sandbox.write("row.rle", ROW_OF_TEN);
    let said = text(&sandbox.sporelife("export row.rle --loop --out a.gif").succeeds().stdout);
    assert!(said.contains("one period of 15, from generation 2"), "{said}");
    let file = std::fs::File::open(sandbox.path("a.gif")).unwrap();
    assert_eq!(gif::DecodeOptions::new().read_info(file).unwrap().into_iter().count(), 15);

    // With its trails too, the loop is what a plain clip shows once the cycle has come round a few times.
    let world = "row.rle --size 32x32 --edges wall --look glow";
    let plain = raw_frames(&sandbox, &format!("{world} --generations 76"));
    assert!(raw_frames(&sandbox, &format!("{world} --loop")) == plain[62..]);
    for (timing, frames) in [("--speed 15", 30), ("--speed 14", 32), ("--rate 3", 5)] {
        assert_eq!(raw_frames(&sandbox, &format!("{world} --loop {timing}")).len(), frames);
    }
}

#[test]
fn a_loop_of_any_other_world_joins_its_end_to_its_start_without_a_jump() {
    let sandbox = Sandbox::new();
    // The soup grows into a maze that never rests, so its last frame is far from its first.
    let world = "--preset reef --size 64x64 --generations 60 --speed 10 --no-calm";
    let [plain, looped] = ["", "--loop"].map(|it| raw_frames(&sandbox, &format!("{world} {it}")));
    let distance = |a: &[u8], b: &[u8]| -> u64 {
        a.iter().zip(b).map(|(a, b)| u64::from(a.abs_diff(*b))).sum()
    };
    assert_eq!(looped.len(), plain.len());
    assert!(looped[..151] == plain[30..], "only the last second is blended");
    let last = looped.last().unwrap();
    assert!(3 * distance(last, &plain[29]) < distance(&plain[180], &plain[0]));
}

#[test]
fn standard_output_gets_the_same_bytes_as_a_file_and_nothing_else() {
    let (sandbox, world) = (Sandbox::new(), "--size 40x30 --generations 5");
    let exports = ["gif", "png", "rgba"].map(|format| ("export", format));
    for (command, format) in
        exports.into_iter().chain(["spore", "rle", "csv"].map(|it| ("run", it)))
    {
        sandbox.sporelife(&format!("{command} {world} --out a.{format}")).succeeds();
        let piped =
            sandbox.sporelife(&format!("{command} {world} --out - --format {format}")).succeeds();
        assert!(piped.stdout == sandbox.read(&format!("a.{format}")), "{command} {format}");
        sandbox.sporelife(&format!("{command} {world} --out -")).fails(2, "needs --format");
    }
    assert!(!sandbox.path("-").exists());
    sandbox.sporelife("export --format gif --out a.mp4").fails(2, "ends in .mp4");
    sandbox.sporelife(&format!("run {world} --out - --format rle --json")).fails(2, "no --json");
}

#[test]
fn raw_frames_are_sent_once_when_a_device_fails_and_end_quietly_when_the_reader_does() {
    let (sandbox, world) = (Sandbox::new(), "--size 64x64 --generations 900 --speed 300");
    let mut command = sandbox.sporelife(&format!("export {world} --out - --format rgba"));
    let whole = command.succeeds().stdout;
    let retried = command.with_faults("error:600").succeeds();
    assert!(text(&retried.stderr).contains("CPU engine") && retried.stdout == whole);

    let pipe = std::process::Stdio::piped;
    let mut child = command.with_faults("").stdout(pipe()).stderr(pipe()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), text(&output.stderr).as_str()), (Some(0), ""));
}

#[test]
fn a_recordings_own_trim_and_frame_apply_unless_options_replace_them() {
    let sandbox = Sandbox::new();
    let header = "sporelife recording 3\ntrim 1 3\nrate 2\nframe 30x50\n";
    sandbox.write("a.sporec", format!("{header}0 0 size 10x10\n4 0 end\n"));
    for (options, expected) in [
        ("", "10 frames of 30x50"),
        ("--from 0 --rate 1", "41 frames of 30x50"),
        ("--scale 2", "10 frames of 20x20"),
    ] {
        let output = sandbox
            .sporelife(&format!("export a.sporec --fps 10 --out a.gif {options}"))
            .succeeds();
        assert!(text(&output.stdout).contains(expected), "{options}: {}", text(&output.stdout));
    }
}
