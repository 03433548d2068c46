//! Drives the real window on an Xvfb screen, through xdotool.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
};

use crate::support::*;

pub const WHITE: [u8; 3] = [255; 3];
pub const BLACK: [u8; 3] = [0; 3];
pub const GREEN: [u8; 3] = [0, 255, 0];

/// A child process that does not outlive its test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Screen {
    pub sandbox: Sandbox,
    pub display: String,
    width: usize,
    _server: Running,
}

impl Screen {
    pub fn new(width: usize, height: usize) -> Self {
        let sandbox = Sandbox::new();
        let mut server = sandbox.program(
            "Xvfb",
            &format!("-displayfd 1 -nolisten tcp -noreset -screen 0 {width}x{height}x24"),
        );
        let mut server = Running(
            server
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb; scripts/test installs it"),
        );
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { sandbox, display: format!(":{number}"), width, _server: server }
    }

    /// Unless the arguments name an engine, it returns once the GPU engine has taken over.
    pub fn open(&self, arguments: &str) -> Window<'_> {
        let (mut command, log) =
            (self.sandbox.sporelife(arguments), tempfile::NamedTempFile::new().unwrap());
        command.env("SPORELIFE_LOG", "sporelife::controller=info").stderr(log.reopen().unwrap());
        let window = self.launch(&mut command);
        let is_on_gpu =
            || text(&std::fs::read(&log).unwrap()).contains("computing on the GPU engine");
        eventually("the GPU engine", || {
            (arguments.contains("--engine") || is_on_gpu()).then_some(())
        });
        window
    }

    pub fn open_with_faults(&self, arguments: &str, faults: &str) -> Window<'_> {
        let mut command = self.sandbox.sporelife(arguments);
        self.launch(command.with_faults(faults))
    }

    pub fn launch(&self, command: &mut std::process::Command) -> Window<'_> {
        let process = Running(
            command
                .env("DISPLAY", &self.display)
                .env("WINIT_X11_SCALE_FACTOR", "1")
                .spawn()
                .unwrap(),
        );
        let mut window = Window { screen: self, process, id: String::new() };
        window.find_again();
        window
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        text(
            &self
                .sandbox
                .program("xdotool", arguments)
                .env("DISPLAY", &self.display)
                .output()
                .unwrap()
                .stdout,
        )
    }

    pub fn pixels(&self) -> Vec<[u8; 3]> {
        let grab = format!(
            "-v error -f x11grab -draw_mouse 0 -i {} -frames:v 1 -f rawvideo -pix_fmt rgb24 -",
            self.display
        );
        self.sandbox.program("ffmpeg", &grab).succeeds().stdout.as_chunks().0.into()
    }
}

pub struct Window<'a> {
    screen: &'a Screen,
    process: Running,
    pub id: String,
}

impl Window<'_> {
    /// Finds the process's window, which a show may have replaced, and gives it the focus.
    pub fn find_again(&mut self) {
        let own = format!("search --all --pid {} --name ^Sporelife:", self.process.0.id());
        self.id =
            eventually("the window", || self.screen.xdotool(&own).lines().next().map(String::from));
        self.screen.xdotool(&format!("windowfocus --sync {}", self.id));
    }

    pub fn keys(&self, keys: &str) {
        self.screen.xdotool(&format!("key --delay 60 {keys}"));
    }

    pub fn drag(&self, [x, y]: [usize; 2], [to_x, to_y]: [usize; 2]) {
        self.screen.xdotool(&format!(
            "mousemove {x} {y} sleep 0.1 mousedown 1 sleep 0.1 mousemove {to_x} {to_y} \
             sleep 0.1 mouseup 1 sleep 0.1"
        ));
    }

    pub fn title(&self) -> String {
        self.screen.xdotool(&format!("getwindowname {}", self.id))
    }

    #[track_caller]
    pub fn expect_title(&self, words: &str) {
        eventually(words, || self.title().contains(words).then_some(()));
    }

    pub fn generation(&self) -> u64 {
        eventually("a title", || self.title().split([' ', ',']).nth(2)?.parse().ok())
    }

    pub fn play_until(&self, generation: u64) {
        eventually("a later generation", || (self.generation() >= generation).then_some(()));
    }

    #[track_caller]
    pub fn expect_pixels(&self, expected: &[([usize; 2], [u8; 3])]) {
        eventually(&format!("{expected:?}"), || {
            let pixels = self.screen.pixels();
            expected
                .iter()
                .all(|&([x, y], color)| pixels[y * self.screen.width + x] == color)
                .then_some(())
        });
    }

    pub fn quit(mut self) {
        self.keys("ctrl+q");
        assert!(eventually("the exit", || self.process.0.try_wait().unwrap()).success());
    }
}

/// The middle of a cell of the `conway` board, when it fills 1200x800.
pub fn cell(x: usize, y: usize) -> [usize; 2] {
    [x * 20 + 10, y * 20 + 10]
}

/// Polls until there is a value, because another program gives no event to wait for. The limit only ends a test that would otherwise hang.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = std::time::Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(
            started.elapsed() < std::time::Duration::from_secs(90),
            "gave up waiting for {what}"
        );
        std::thread::sleep(std::time::Duration::from_millis(30));
    }
}
