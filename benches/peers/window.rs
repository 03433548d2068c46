//! The real window's frame rate, under Xvfb.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

/// The default soup has its first spores after 100 generations, and plays 40 a second here.
const LEAD_IN: Duration = Duration::from_secs(5);
const MEASURED: Duration = Duration::from_secs(4);

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// With all its panels, on a screen of 1280x800, while the default world plays. A frame is drawn
/// only for a new generation, so the most is about 40.
pub fn frame_rate(look: &str) -> Result<f64> {
    let server = Command::new("Xvfb")
        .args("-displayfd 1 -nolisten tcp -screen 0 1280x800x24".split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut server = Running(server.context("Xvfb is not installed")?);
    let mut number = String::new();
    BufReader::new(server.0.stdout.take().context("no pipe")?).read_line(&mut number)?;

    let (folder, display) = (tempfile::tempdir()?, format!(":{}", number.trim()));
    let window = Command::new(env!("CARGO_BIN_EXE_sporelife"))
        .args(["--seed", "1", "--look", look])
        .env("DISPLAY", &display)
        .env_remove("WAYLAND_DISPLAY")
        .env("SPORELIFE_DATA", folder.path())
        .env("SPORELIFE_LOG", "sporelife::app::shell=trace")
        .stderr(Stdio::piped())
        .spawn();
    let mut window = Running(window?);

    let log = BufReader::new(window.0.stderr.take().context("no pipe")?).lines();
    let frames = log.map_while(Result::ok).filter(|line| line.contains("drawing a frame"));
    let mut times = frames.map(|_| Instant::now());
    let start = times.next().context("the window drew nothing")? + LEAD_IN;
    let speed_up = "search --sync --name ^Sporelife: windowfocus --sync key --window 0 plus";
    let typist = Command::new("xdotool").args(speed_up.split(' ')).env("DISPLAY", display).status();
    ensure!(typist.context("xdotool is not installed")?.success(), "the window took no key");
    let counted =
        times.skip_while(|&time| time < start).take_while(|&time| time < start + MEASURED);
    Ok(counted.count() as f64 / MEASURED.as_secs_f64())
}
