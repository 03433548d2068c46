//! Runs the built program in a scratch folder.

#![allow(dead_code, reason = "each of the two test binaries uses a part of this")]

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, ChildStderr, Command, Output, Stdio},
};

use serde_json::Value;

pub const ENGINES: [&str; 3] = ["gpu", "cpu", "reference"];

pub fn in_project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// A scratch folder in which the program runs and keeps its data.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Any program, with these space-separated arguments.
    pub fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// Runs Sporelife as on a machine with a real GPU, where the GPU engine is the default.
    pub fn sporelife(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_sporelife"), arguments);
        command.with_faults("");
        command.env("SPORELIFE_DATA", self.path("data")).env_remove("XDG_RUNTIME_DIR");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// The report of a `sporelife run` that must succeed.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> Value {
        self.sporelife("run --json").args(arguments.split_whitespace()).json()
    }
}

pub trait CommandExt {
    /// Injects these faults, beside the one that makes a software adapter the default engine.
    fn with_faults(&mut self, faults: &str) -> &mut Self;
    /// Runs the program as on a machine with no graphics driver.
    fn without_adapters(&mut self) -> &mut Self;
    fn succeeds(&mut self) -> Output;
    fn json(&mut self) -> Value;
    fn fails(&mut self, code: i32, words: &str);
}

impl CommandExt for Command {
    fn with_faults(&mut self, faults: &str) -> &mut Self {
        self.env("SPORELIFE_FAULTS", format!("pose:gpu,{faults}"))
    }

    fn without_adapters(&mut self) -> &mut Self {
        self.env("WGPU_BACKEND", "vulkan")
            .env("VK_ICD_FILENAMES", "none")
            .env("VK_DRIVER_FILES", "none")
    }

    #[track_caller]
    fn succeeds(&mut self) -> Output {
        let output = self.output().unwrap_or_else(|error| {
            panic!("{self:?}: {error}; scripts/test installs what is needed")
        });
        assert!(output.status.success(), "{self:?}: {}", text(&output.stderr));
        output
    }

    #[track_caller]
    fn json(&mut self) -> Value {
        serde_json::from_slice(&self.succeeds().stdout).unwrap()
    }

    #[track_caller]
    fn fails(&mut self, code: i32, words: &str) {
        let output = self.output().unwrap();
        let said = text(&output.stderr);
        assert!(
            output.status.code() == Some(code) && said.contains(words),
            "{self:?}: {}: {said}",
            output.status
        );
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

pub fn cells(report: &Value) -> u64 {
    report["population"].as_array().unwrap().iter().map(|count| count.as_u64().unwrap()).sum()
}

/// A running program whose log is being read.
pub struct Logging {
    pub child: Child,
    log: BufReader<ChildStderr>,
}

impl Logging {
    /// Starts the program, and waits until it has logged these words.
    #[track_caller]
    pub fn until(command: &mut Command, words: &str) -> Self {
        let command = command
            .env("SPORELIFE_LOG", "sporelife=info")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap());
        assert!(
            (&mut log).lines().any(|line| line.unwrap().contains(words)),
            "it ended before logging {words:?}"
        );
        Self { child, log }
    }

    /// Sends a signal, such as `INT` for Ctrl-C, and waits for the exit. Any input stays open until then.
    pub fn signal(mut self, name: &str) -> Output {
        let _input = self.child.stdin.take();
        Command::new("sh")
            .args(["-c", "kill -s $0 $1", name, &self.child.id().to_string()])
            .succeeds();
        let output = self.child.wait_with_output().unwrap();
        Output { stderr: std::io::read_to_string(self.log).unwrap().into(), ..output }
    }
}

/// Runs the soups of `tests/data/soups.json`, whose results were computed elsewhere.
pub fn check_soups(engine: &str, prepare: impl Fn(&mut Command) -> &mut Command) {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../data/soups.json")).unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let sandbox = Sandbox::new();
        let mut command = sandbox.sporelife(&format!("run --json --engine {engine}"));
        prepare(&mut command).args(
            case["args"].as_array().unwrap().iter().map(|argument| argument.as_str().unwrap()),
        );
        if let Some(words) = case["refuse"].as_str() {
            command.fails(2, words);
            continue;
        }
        let report = command.json();
        assert_eq!(report["engine"], engine);
        for (field, expected) in case["expect"].as_object().unwrap() {
            assert_eq!(&report[field], expected, "{field} of {}", case["name"]);
        }
    }
}
