//! Exports, decoded by ffprobe and ffmpeg.

use serde_json::Value;

#[cfg(target_os = "linux")]
use crate::driver_choice::*;
use crate::support::*;

const WORLD: &str = "--size 37x23 --soup 70 --colors 9 --rule B3/S012345/E6/R3/M/F";

fn probe(sandbox: &Sandbox, name: &str) -> Value {
    let mut report = sandbox
        .program("ffprobe", "-v error -count_frames -show_streams -show_format -of json")
        .arg(sandbox.path(name))
        .json();
    report["streams"][0]["seconds"] =
        report["format"]["duration"].as_str().unwrap().parse::<f64>().unwrap().into();
    report["streams"][0].take()
}

/// Every frame's pixels, one after the other.
fn decode(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    let output = "-vsync passthrough -f rawvideo -pix_fmt rgb24 -".split(' ');
    sandbox.program("ffmpeg", "-v error -i").arg(sandbox.path(name)).args(output).succeeds().stdout
}

fn picture(sandbox: &Sandbox, generations: u32, scale: u32) -> Vec<u8> {
    sandbox.run(&format!(
        "{WORLD} --generations {generations} --scale {scale} --out still.png --engine cpu"
    ));
    decode(sandbox, "still.png")
}

#[test]
fn a_gif_has_the_exact_boards_from_first_to_last_and_loops() {
    let sandbox = Sandbox::new();
    let export = format!("export {WORLD} --generations 20 --fps 30 --scale 3 --no-calm --out");
    sandbox.sporelife(&export).arg("a.gif").succeeds();
    let stream = probe(&sandbox, "a.gif");
    assert_eq!([&stream["width"], &stream["height"]], [111, 69]);
    assert_eq!((&stream["nb_read_frames"], &stream["seconds"]), (&"21".into(), &0.7.into()));
    let frames = decode(&sandbox, "a.gif");
    for generation in [0, 7, 20] {
        assert!(
            frames.chunks(111 * 69 * 3).nth(generation).unwrap()
                == picture(&sandbox, generation as u32, 3)
        );
    }
    assert!(sandbox.read("a.gif").windows(11).any(|bytes| bytes == b"NETSCAPE2.0"));

    sandbox.sporelife(&export).arg("plain.gif").without_adapters().env("PATH", "").succeeds();
    assert!(sandbox.read("plain.gif") == sandbox.read("a.gif"), "with no adapter and no ffmpeg");
}

#[test]
fn the_speed_sets_the_generations_between_frames() {
    let sandbox = Sandbox::new();
    for (speed, frames) in [(25, 5), (4, 26)] {
        sandbox
            .sporelife(&format!(
                "export {WORLD} --generations 10 --fps 10 --speed {speed} --out a.gif"
            ))
            .succeeds();
        let (decoded, last) = (decode(&sandbox, "a.gif"), picture(&sandbox, 10, 1));
        assert!(decoded.len() == frames * last.len() && decoded.ends_with(&last));
    }
}

#[test]
fn videos_are_padded_tagged_and_true_to_the_colors_under_any_name() {
    let sandbox = Sandbox::new();
    for (name, codec) in [("-y a:b;$(c)%d.mp4", "h264"), ("pipe:1.webm", "vp9")] {
        sandbox
            .sporelife(&format!("export {WORLD} --generations 24 --fps 25 --scale 9"))
            .arg(format!("--out={name}"))
            .succeeds();
        let stream = probe(&sandbox, name);
        assert_eq!([&stream["width"], &stream["height"]], [334, 208]);
        let fields = [
            "codec_name",
            "nb_read_frames",
            "pix_fmt",
            "color_space",
            "color_primaries",
            "color_transfer",
            "color_range",
        ];
        assert_eq!(
            fields.map(|field| &stream[field]),
            [codec, "25", "yuv420p", "bt709", "bt709", "bt709", "tv"]
        );
        assert_eq!(stream["seconds"], 1.0);

        let (frames, expected) = (decode(&sandbox, name), picture(&sandbox, 0, 1));
        for (i, cell) in expected.chunks(3).enumerate() {
            let center = &frames[((i / 37 * 9 + 4) * 334 + i % 37 * 9 + 4) * 3..][..3];
            assert!(
                center.iter().zip(cell).all(|(a, b)| a.abs_diff(*b) <= 32),
                "{center:?} for {cell:?} in {name}"
            );
        }
    }
}

/// Stands in for an ffmpeg that was built without libx264. It lists `$LISTED`, and of those only
/// `$WORKING` can be opened. The real ffmpeg, next on the PATH, then does the encoding.
#[cfg(target_os = "linux")]
const FFMPEG_WITHOUT_X264: &str = r#"#!/bin/sh
case " $* " in
*" -encoders "*) for name in $LISTED; do echo " V....D $name  H.264, like libx264"; done; exit ;;
*" -c:v libx264 "*) echo "Unknown encoder 'libx264'" >&2; exit 1 ;;
*" -crf "*) echo "Unrecognized option 'crf'." >&2; exit 1 ;;
*" -c:v $WORKING "* | " -version ") ;;
*) echo "Error while opening encoder" >&2; exit 1 ;;
esac
for word; do
    shift
    [ "$word" = "$WORKING" ] && word=libx264
    set -- "$@" "$word"
done
PATH=${PATH#*:} exec ffmpeg "$@"
"#;

#[cfg(target_os = "linux")]
#[test]
fn without_libx264_an_mp4_is_made_by_an_encoder_that_works() {
    use std::os::unix::fs::PermissionsExt;
    let (sandbox, tools) = (Sandbox::new(), Sandbox::new());
    tools.write("ffmpeg", FFMPEG_WITHOUT_X264);
    std::fs::set_permissions(tools.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", tools.path("").display(), std::env::var("PATH").unwrap());
    let export = |listed: &str, working: &str| {
        let mut export = sandbox.sporelife(&format!("export {WORLD} --generations 9 --out a.mp4"));
        export.envs([("PATH", &*path), ("LISTED", listed), ("WORKING", working)]);
        export
    };
    export("mpeg4", "mpeg4").fails(1, "no H.264 encoder that works");
    export("libopenh264", "none").fails(1, "libopenh264: ffmpeg failed");
    assert!(!sandbox.path("a.mp4").exists());
    for working in ["libopenh264", "h264_qsv"] {
        export("h264_nvenc h264_qsv libopenh264", working).succeeds();
        let stream = probe(&sandbox, "a.mp4");
        let fields = ["codec_name", "nb_read_frames", "color_space"].map(|field| &stream[field]);
        assert_eq!(fields, ["h264", "10", "bt709"], "{working}");
        std::fs::remove_file(sandbox.path("a.mp4")).unwrap();
    }
}

#[test]
fn a_recording_is_exported_with_its_timing_camera_and_pointer() {
    let sandbox = Sandbox::new();
    let lines = "0 0 size 40x40\n0 0 block green 0,0 9,9\n0 0 pointer 30,30\n1 0 camera 5,5 10,10 over 0.5\n2 0 end\n";
    sandbox.write("script", format!("sporelife recording 1\n{lines}"));
    for (option, has_pointer) in [("", true), ("--no-pointer", false)] {
        sandbox
            .sporelife(&format!("export script --out a.gif --fps 10 --resolution 80x80 {option}"))
            .succeeds();
        assert_eq!(probe(&sandbox, "a.gif")["seconds"], 2.1);
        let frames = decode(&sandbox, "a.gif");
        let count = |frame: usize, color: [u8; 3]| {
            frames[frame * 80 * 80 * 3..][..80 * 80 * 3]
                .chunks(3)
                .filter(|&pixel| pixel == color)
                .count()
        };
        assert_eq!([count(10, [0, 255, 0]), count(15, [0, 255, 0])], [20 * 20, 80 * 80]);
        assert_eq!(count(0, [255; 3]) > 0, has_pointer);
    }
}

#[test]
fn a_clip_is_trimmed_sped_up_and_sized_for_posting() {
    let sandbox = Sandbox::new();
    sandbox.write("take", "sporelife recording 1\n0 0 size 16x9\n0 0 play\n4 - pause\n60 - end\n");
    let finish = "--from 2 --to 30 --rate 5 --skip-idle --fps 10 --fill --caption --camera smooth";
    sandbox
        .sporelife(&format!("export take --out a.mp4 --resolution vertical --look glow {finish}"))
        .succeeds();
    let stream = probe(&sandbox, "a.mp4");
    assert_eq!([&stream["width"], &stream["height"]], [1080, 1920]);
    assert_eq!(stream["seconds"], 0.5);
    for (options, words) in [
        ("--from 61", "would be empty"),
        ("--from 3 --to 2", "would be empty"),
        ("--rate 0", "0.01"),
        ("--look neon", "colorblind"),
        ("--camera drone", "follow"),
    ] {
        sandbox.sporelife(&format!("export take --out b.gif {options}")).fails(2, words);
    }
    sandbox.sporelife("export take --out b.gif --look glow").without_adapters().fails(1, "adapter");
}

#[cfg(target_os = "linux")]
#[test]
fn every_look_is_drawn_alike_by_other_drivers() {
    let sandbox = Sandbox::new();
    for look in ["glow", "age"] {
        for size in ["30x20", "333x207"] {
            let export = |engine| {
                sandbox.sporelife(&format!(
                    "export {WORLD} --generations 12 --from 0.3 --to 0.31 --look {look} \
                     --resolution {size} --engine {engine} --out a.gif"
                ))
            };
            let frame = |command: &mut std::process::Command| {
                command.succeeds();
                decode(&sandbox, "a.gif")
            };
            let expected = frame(export("gpu").on_drivers(&[Driver::Lavapipe]));
            for other in [
                frame(export("gpu").on_drivers(&[Driver::SwiftShader])),
                frame(export("cpu").on_plain_opengl()),
            ] {
                let errors = expected.iter().zip(&other).map(|(a, b)| usize::from(a.abs_diff(*b)));
                let error = errors.sum::<usize>() as f64 / expected.len() as f64;
                assert!(error < 8.0 && other.iter().any(|&it| it > 150), "{look} {size}: {error}");
            }
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_or_cancelled_export_leaves_the_old_file_and_nothing_else() {
    use std::os::unix::fs::PermissionsExt;
    let (sandbox, tools) = (Sandbox::new(), Sandbox::new());
    sandbox.write("a.mp4", "old");
    sandbox.sporelife("export --out a.mp4").env("PATH", tools.path("")).fails(1, "need ffmpeg");
    tools.write("ffmpeg", "#!/bin/sh\n[ $1 = -version ] || { echo no encoder >&2; exit 1; }");
    std::fs::set_permissions(tools.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.sporelife("export --out a.mp4").env("PATH", tools.path("")).fails(1, "no encoder");

    let export = Logging::until(
        &mut sandbox.sporelife("export --out a.mp4 --generations 99999999"),
        "writing",
    );
    assert!(text(&export.signal("INT").stderr).contains("cancelled"));
    assert_eq!((sandbox.read("a.mp4"), sandbox.names().len()), (b"old".into(), 1));
}
