//! The real window's frames and generations, under Xvfb.

use std::{
    io::{BufRead, BufReader},
    ops::Range,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

const MEASURED: Duration = Duration::from_secs(4);
/// Each press of `+` about doubles the speed, which starts at 20.
pub const PRESSES_TO_MAX: usize = 14;

/// The default world, with all the window's panels, on a screen of 1280x800.
#[derive(Clone, Copy)]
pub struct Play {
    pub engine: &'static str,
    pub look: &'static str,
    pub faults: &'static str,
    pub presses: usize,
    /// The time from the key presses to the start of the measurement.
    pub lead_in: Duration,
}

pub struct Played {
    /// From the launch to the first frame, and to the first from the engine that was asked for.
    pub seconds_to_start: [f64; 2],
    pub frames_per_second: f64,
    pub generations_per_second: f64,
    pub generations: Range<u64>,
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Play {
    pub const USUAL: Self = Self {
        engine: "auto",
        look: "glow",
        faults: "",
        presses: 0,
        lead_in: Duration::from_secs(1),
    };
}

pub fn measure(Play { engine, look, faults, presses, lead_in }: Play) -> Result<Played> {
    let server = Command::new("Xvfb")
        .args("-displayfd 1 -nolisten tcp -screen 0 1280x800x24".split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut server = Running(server.context("Xvfb is not installed")?);
    let mut number = String::new();
    BufReader::new(server.0.stdout.take().context("no pipe")?).read_line(&mut number)?;

    let (folder, display) = (tempfile::tempdir()?, format!(":{}", number.trim()));
    let launched = Instant::now();
    let window = Command::new(env!("CARGO_BIN_EXE_sporelife"))
        .args(["--seed", "1", "--look", look, "--engine", engine])
        .env("DISPLAY", &display)
        .env_remove("WAYLAND_DISPLAY")
        .env("SPORELIFE_DATA", folder.path())
        .env("SPORELIFE_FAULTS", faults)
        .env("SPORELIFE_LOG", "sporelife::app::runner=trace")
        .stderr(Stdio::piped())
        .spawn();
    let mut window = Running(window?);

    let log = BufReader::new(window.0.stderr.take().context("no pipe")?).lines();
    let mut frames = log.map_while(Result::ok).filter_map(|line| {
        let (generation, name) =
            line.split_once("a frame of generation ")?.1.split_once(" from engine ")?;
        Some((Instant::now(), generation.parse::<u64>().ok()?, [name, "auto"].contains(&engine)))
    });
    let (first_frame, ..) = frames.next().context("the window drew nothing")?;
    let (takeover, ..) =
        frames.find(|&(.., is_ready)| is_ready).context("the engine never took over")?;
    let keys = format!(
        "search --sync --name ^Sporelife: windowfocus --sync{}",
        " key --window 0 plus".repeat(presses)
    );
    let mut typist = Command::new("xdotool")
        .args(keys.split(' '))
        .env("DISPLAY", display)
        .spawn()
        .context("xdotool is not installed")?;
    // The log is read all the while, so that each frame gets its own time.
    frames.find(|_| !matches!(typist.try_wait(), Ok(None)));
    ensure!(typist.wait()?.success(), "the window took no key");

    let start = Instant::now() + lead_in;
    let mut seen: Vec<_> =
        frames.skip_while(|it| it.0 < start).take_while(|it| it.0 < start + MEASURED).collect();
    // A frame that shows no new generation does not count.
    seen.dedup_by_key(|&mut (_, generation, _)| generation);
    let [first, .., last] = seen[..] else { anyhow::bail!("the window did not play") };
    let seconds = (last.0 - first.0).as_secs_f64();
    Ok(Played {
        seconds_to_start: [first_frame, takeover].map(|time| (time - launched).as_secs_f64()),
        frames_per_second: (seen.len() - 1) as f64 / seconds,
        generations_per_second: (last.1 - first.1) as f64 / seconds,
        generations: first.1..last.1,
    })
}
