//! The real window.

use std::process::Stdio;

use crate::{driver_choice::*, screen::*, support::*};

#[test]
fn the_blinker_is_stepped_drawn_on_erased_zoomed_undone_and_cleared() {
    let screen = Screen::new(1200, 800);
    let window = screen.open("--preset conway --look flat");
    window.expect_title("generation 0, 3 cells, paused");
    window.keys("h Right");
    window.expect_pixels(&[(cell(30, 19), WHITE), (cell(30, 21), WHITE), (cell(29, 20), BLACK)]);
    window.keys("Right");
    window.expect_pixels(&[(cell(29, 20), WHITE), (cell(31, 20), WHITE), (cell(30, 19), BLACK)]);

    window.keys("5 p");
    window.drag(cell(5, 30), cell(24, 30));
    window.expect_title("generation 2, 23 cells");
    window.keys("e");
    window.drag(cell(10, 30), cell(10, 30));
    window.expect_title("generation 2, 18 cells");
    window.expect_pixels(&[
        (cell(7, 30), GREEN),
        (cell(8, 30), BLACK),
        (cell(12, 30), BLACK),
        (cell(13, 30), GREEN),
    ]);

    // Zooming in on the middle of the window doubles the cells around the corner of (30, 20).
    window.keys("z");
    window.drag([600, 400], [600, 400]);
    window.keys("p");
    window.expect_pixels(&[([561, 401], WHITE), ([678, 438], WHITE), ([682, 438], BLACK)]);
    window.drag([600 + 4 * 40 + 20, 400 + 2 * 40 + 20], [600 + 4 * 40 + 20, 400 + 2 * 40 + 20]);
    window.expect_title("19 cells");
    window.keys("f");
    window.expect_pixels(&[(cell(34, 22), GREEN)]);

    window.keys("ctrl+z ctrl+z");
    window.expect_title("generation 2, 23 cells");
    window.keys("ctrl+n");
    window.expect_title("generation 0, 0 cells");
    window.keys("ctrl+z");
    window.expect_title("generation 2, 23 cells");
    window.quit();
    assert_eq!(
        screen.sandbox.run("data/autosave.spore --generations 0")["population"],
        serde_json::json!([3, 0, 0, 0, 20, 0, 0, 0, 0])
    );
}

#[test]
fn cells_go_through_the_system_clipboard() {
    let screen = Screen::new(1200, 800);
    let window = screen.open("--preset conway --look flat");
    window.keys("h ctrl+a ctrl+x");
    window.expect_title(" 0 cells");
    window.keys("ctrl+v period");
    window.drag(cell(5, 30), cell(5, 30));
    window.expect_title(" 3 cells");
    window.keys("Escape");
    window.expect_pixels(&[(cell(5, 29), WHITE), (cell(5, 31), WHITE)]);
}

#[test]
fn a_soup_plays_in_color_and_survives_any_window_size() {
    let screen = Screen::new(900, 700);
    let window = screen.open("--seed 1 --look flat");
    window.keys("h plus plus plus");
    window.play_until(60);
    let pixels = screen.pixels();
    assert!(
        [WHITE, [255, 0, 0], [255, 0x88, 0], [255, 255, 0]]
            .iter()
            .all(|color| pixels.contains(color))
    );
    window.keys("h");
    for change in [
        "windowsize ID 1 1",
        "windowsize ID 333 777",
        "windowunmap ID",
        "windowmap ID",
        "windowsize ID 801 13",
        "windowsize ID 900 700",
    ] {
        screen.xdotool(&format!("{} sleep 0.3", change.replace("ID", &window.id)));
    }
    screen.xdotool(&format!("windowfocus --sync {}", window.id));
    window.play_until(200);
    window.quit();
}

#[test]
fn the_window_glows_by_default_on_vulkan_and_on_plain_opengl() {
    let screen = Screen::new(1200, 800);
    for has_vulkan in [true, false] {
        let mut command = screen.sandbox.sporelife("--preset conway");
        let window =
            screen.launch(if has_vulkan { &mut command } else { command.on_plain_opengl() });
        let expect_levels = |wanted: [std::ops::Range<u8>; 2]| {
            eventually(&format!("{wanted:?}"), || {
                let pixels = screen.pixels();
                let levels = [cell(30, 19), cell(29, 20)].map(|[x, y]| pixels[y * 1200 + x][1]);
                wanted.iter().zip(levels).all(|(range, it)| range.contains(&it)).then_some(())
            })
        };
        window.keys("h Right");
        expect_levels([200..240, 65..130]);
        window.keys("Left");
        expect_levels([0..60, 200..240]);
        window.quit();
    }
}

#[test]
fn the_window_eases_a_board_that_flashes_and_shows_it_as_it_is_when_it_stops() {
    let screen = Screen::new(600, 600);
    let blink = "+0.1 0 block white 0,0 7,7\n+0.1 0 block empty 0,0 7,7\n".repeat(30);
    let end = "+0.1 0 block green 0,0 7,7";
    screen.sandbox.write("script", format!("sporelife recording 1\n0 0 size 8x8\n{blink}{end}"));
    let window = screen.open("script --look flat");
    window.keys("h");
    let grab = format!(
        "-v error -f x11grab -framerate 30 -video_size 2x2 -i {}+330,330 -t 5 -f rawvideo -pix_fmt gray -",
        screen.display
    );
    let seen = screen.sandbox.program("ffmpeg", &grab).succeeds().stdout;
    let levels: Vec<u8> = seen.into_iter().step_by(4).collect();
    let jumps = levels.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) > 100).count();
    assert!(jumps <= 12 && levels.iter().any(|level| (60..230).contains(level)), "{levels:?}");
    window.expect_pixels(&[([330, 330], GREEN)]);
}

#[test]
fn a_small_screen_gets_a_small_board() {
    let screen = Screen::new(400, 700);
    let window = screen.open("");
    window.play_until(1);
    window.quit();
    let report = screen.sandbox.run("data/autosave.spore --generations 0");
    assert_eq!([&report["width"], &report["height"]], [100, 150]);
}

#[test]
fn a_recorded_session_replays_on_both_engines_to_the_world_that_it_ended_with() {
    let screen = Screen::new(900, 700);
    let window = screen.open("record --out take.sporec --size 150x120 --rule B3/S23/E4/D5/R10/M/F");
    window.expect_title("playing, recording");
    window.keys("h plus 7");
    window.drag([100, 300], [700, 500]);
    window.play_until(30);
    window.keys("e e");
    window.drag([300, 300], [500, 350]);
    window.keys("ctrl+z Left Right o space");
    window.drag([200, 200], [600, 600]);
    window.play_until(90);
    window.quit();

    let (ended, recording) = (
        screen.sandbox.run("data/autosave.spore --generations 0"),
        text(&screen.sandbox.read("take.sporec")),
    );
    assert!(
        [" brush blue 5 ", " to ", " erase 25 ", " restore ", " oval blue ", " pointer "]
            .iter()
            .all(|words| recording.contains(words))
    );
    for engine in ENGINES {
        let replayed = screen.sandbox.run(&format!("take.sporec --engine {engine}"));
        assert_eq!(
            [&replayed["digest"], &replayed["generation"]],
            [&ended["digest"], &ended["generation"]]
        );
    }
    let replay = screen.open("take.sporec");
    replay.expect_title("paused, replay");
    replay.expect_title(&format!("generation {},", ended["generation"]));
    // A tap on the timeline, with no time between press and release.
    screen.xdotool("mousemove 720 657 sleep 0.3 click 1");
    eventually("the seek", || {
        (!replay.title().contains(&format!("generation {},", ended["generation"]))).then_some(())
    });
}

#[test]
fn a_killed_recorder_leaves_a_recording_that_replays_to_its_last_second() {
    let screen = Screen::new(900, 700);
    screen.sandbox.write("take.sporec", "an earlier take");
    let window = screen.open("record --out take.sporec --size 150x120 --seed 3");
    window.play_until(70);
    drop(window);
    assert_eq!(screen.sandbox.read("take.sporec.1"), b"an earlier take");
    let output = screen.sandbox.sporelife("run take.sporec --json").succeeds();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(
        text(&output.stderr).contains("cut short")
            && report["generation"].as_u64() >= Some(70 - 21)
    );
    assert_eq!(
        screen
            .sandbox
            .run(&format!("--size 150x120 --seed 3 --generations {}", report["generation"]))["digest"],
        report["digest"]
    );
}

#[test]
fn without_a_display_or_an_adapter_it_says_what_to_do() {
    let screen = Screen::new(400, 400);
    screen.sandbox.sporelife("").fails(1, "sporelife run");
    screen
        .sandbox
        .sporelife("")
        .env("DISPLAY", &screen.display)
        .without_adapters()
        .fails(1, "mesa-vulkan-drivers");
}

#[test]
fn an_adapter_that_computes_wrongly_only_shows_what_the_cpu_computes() {
    let screen = Screen::new(1200, 800);
    let window = screen.open_with_faults("--preset conway --look flat", "skip:colors");
    window.keys("h Right");
    window.expect_pixels(&[(cell(30, 19), WHITE), (cell(30, 21), WHITE), (cell(29, 20), BLACK)]);
    window.quit();
    for (arguments, fault) in [("--adapter 0", "skip:colors"), ("", "skip:draw")] {
        let mut command = screen.sandbox.sporelife(arguments);
        command.env("DISPLAY", &screen.display).with_faults(fault).fails(1, " check ");
    }
}

#[test]
fn the_hosts_engines_show_in_the_window_even_without_vulkan() {
    let screen = Screen::new(1200, 800);
    for (engine, has_vulkan) in [("cpu", true), ("reference", true), ("auto", false)] {
        let mut command =
            screen.sandbox.sporelife(&format!("--preset conway --look flat --engine {engine}"));
        // A GPU engine would fail its check, and the window with it, because the adapter is named.
        match has_vulkan {
            true => command.arg("--adapter=0").with_faults("skip:colors"),
            false => command.on_plain_opengl(),
        };
        let window = screen.launch(&mut command);
        window.keys("h Right");
        window.expect_pixels(&[
            (cell(30, 19), WHITE),
            (cell(30, 21), WHITE),
            (cell(29, 20), BLACK),
        ]);
        window.quit();
    }
}

#[test]
fn a_panic_in_the_simulation_saves_the_world_and_fails() {
    let screen = Screen::new(900, 700);
    let mut command = screen.sandbox.sporelife("--size 100x100 --seed 3");
    // The self-check ends before the generation of this fault.
    // With no PATH there is no program to show the alert, which would wait for a click.
    command.env("DISPLAY", &screen.display).with_faults("crash:100").env("PATH", "");
    let mut process = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let status = eventually("the exit", || process.0.try_wait().unwrap());
    let said = std::io::read_to_string(process.0.stderr.take().unwrap()).unwrap();
    assert!(status.code() == Some(1) && said.contains("an injected panic"), "{said}");
    let kept = screen.sandbox.run("data/autosave.spore --generations 0");
    let again = screen
        .sandbox
        .run(&format!("--size 100x100 --seed 3 --generations {}", kept["generation"]));
    assert!(kept["generation"].as_u64() > Some(90) && kept["digest"] == again["digest"]);
}

#[test]
fn a_hidden_window_plays_on_and_draws_nothing() {
    let screen = Screen::new(900, 700);
    let mut command = screen.sandbox.sporelife("--size 100x100");
    let log = std::fs::File::create(screen.sandbox.path("log")).unwrap();
    command.env("SPORELIFE_LOG", "sporelife::app::runner=trace").stderr(log);
    let window = screen.launch(&mut command);
    let frames = || text(&screen.sandbox.read("log")).matches("drawing a frame").count();
    window.play_until(10);
    screen.xdotool(&format!("windowunmap --sync {}", window.id));
    window.play_until(window.generation() + 20);
    let drawn = frames();
    window.play_until(window.generation() + 20);
    assert!(drawn > 0 && frames() == drawn);
    screen.xdotool(&format!("windowmap --sync {}", window.id));
    eventually("frames again", || (frames() > drawn + 5).then_some(()));
}

#[test]
fn two_windows_one_over_the_other_each_keep_their_drawing() {
    let screen = Screen::new(1200, 800);
    let windows = [5, 9].map(|length| {
        let window = screen.open("--preset conway --look flat");
        window.keys("h p");
        window.drag(cell(1, 1), cell(length, 1));
        window.expect_title(&format!(" {} cells", 3 + length));
        window
    });
    for window in windows {
        screen.xdotool(&format!("windowfocus --sync {}", window.id));
        window.quit();
    }
    let paths =
        std::fs::read_dir(screen.sandbox.path("data")).unwrap().map(|it| it.unwrap().path());
    let saves = paths.filter(|path| path.extension().is_some_and(|it| it == "spore"));
    let run = |path: std::path::PathBuf| {
        screen.sandbox.run(&format!("{} --generations 0", path.display()))
    };
    let mut kept: Vec<_> = saves.map(|path| cells(&run(path))).collect();
    kept.sort_unstable();
    assert_eq!(kept, [8, 12]);
}

#[test]
fn the_title_names_the_opened_file_and_the_next_window_has_this_ones_size_and_place() {
    let screen = Screen::new(1200, 1000);
    screen.sandbox.write("blinker.rle", "3o!");
    let window = screen.open("blinker.rle --engine cpu");
    window.expect_title("paused, from blinker.rle");
    let has_geometry = |id: &str| {
        let geometry = screen.xdotool(&format!("getwindowgeometry {id}"));
        (geometry.contains("Position: 150,90 ") && geometry.contains("Geometry: 820x610"))
            .then_some(())
    };
    screen.xdotool(&format!("windowsize --sync {} 820 610", window.id));
    // This waits until the new size has been handled, so that the move is the only event that follows.
    window.keys("Right");
    window.expect_title("generation 1,");
    screen.xdotool(&format!("windowmove --sync {} 150 90", window.id));
    eventually("the move", || has_geometry(&window.id));
    window.quit();
    let next = screen.open("--preset conway --engine cpu");
    eventually("the same geometry", || has_geometry(&next.id));
}

#[test]
fn a_board_that_does_not_fit_in_memory_leaves_the_window_its_world() {
    let screen = Screen::new(1200, 800);
    for name in ["first.rle", "small.rle"] {
        screen.sandbox.write(name, "x = 60, y = 1, rule = B3/S23:T60,40\n60o!");
    }
    screen.sandbox.write("huge.rle", "x = 3, y = 1, rule = B3/S23:T16384,16384\n3o!");
    let mut limited = screen.sandbox.program("sh", "-c");
    let script = r#"ulimit -d 2000000; exec "$0" first.rle --look flat --engine cpu"#;
    limited.args([script, env!("CARGO_BIN_EXE_sporelife")]);
    limited.env("SPORELIFE_DATA", screen.sandbox.path("data")).env_remove("WAYLAND_DISPLAY");
    let window = screen.launch(limited.env("DBUS_SESSION_BUS_ADDRESS", "disabled:"));
    // A dialog dims the board.
    let expect_dialog = |is_open: bool| {
        let is_dim = || !screen.pixels().iter().skip(10).step_by(1200).any(|&it| it == WHITE);
        eventually("the dialog to open or close", || (is_dim() == is_open).then_some(()))
    };
    window.keys("h");
    for name in ["small.rle", "huge.rle"] {
        expect_dialog(false);
        window.keys("ctrl+o");
        expect_dialog(true);
        screen.xdotool(&format!("type {name}"));
        window.keys("Return");
        window.expect_title("from small.rle");
    }
    expect_dialog(false);
    window.keys("Right");
    window.expect_title("generation 1, 180 cells, paused, from small.rle");
    window.quit();
}

#[test]
fn a_show_fills_the_screen_outlives_its_device_and_ends_with_escape() {
    let screen = Screen::new(1400, 900);
    let green = "x = 8, y = 8, rule = B/S012345678:P8,8\n".to_owned() + &"8E$".repeat(8) + "!";
    screen.sandbox.write("green.rle", green);
    let mut command = screen.sandbox.sporelife("show green.rle --look flat --speed 200");
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut window = screen.launch(command.with_faults("error:100").stderr(log.reopen().unwrap()));
    let said = || text(&std::fs::read(&log).unwrap());
    eventually("the lost device", || said().contains("the show starts again").then_some(()));
    window.expect_pixels(&[([0, 0], GREEN), ([700, 450], GREEN), ([1399, 899], GREEN)]);
    assert!(!screen.sandbox.path("data/autosave.spore").exists());

    window.find_again();
    window.keys("Escape");
    window.expect_title("64 cells, playing");
    window.quit();
}
