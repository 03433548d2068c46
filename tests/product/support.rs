use std::{
    path::{Path, PathBuf},
    process::{Command, Output},
    time::{Duration, Instant},
};

use serde_json::Value;

pub const ENGINES: [&str; 3] = ["gpu", "cpu", "reference"];

pub fn in_project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// A scratch folder in which the program runs and keeps its data.
pub struct Desk(tempfile::TempDir);

impl Desk {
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

    /// As on a machine with a real GPU, where the GPU engine is the default.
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

/// Two software Vulkan drivers that share no code.
#[derive(Clone, Copy)]
pub enum Driver {
    Lavapipe,
    SwiftShader,
}

impl Driver {
    fn manifest(self) -> PathBuf {
        let usual = match self {
            Self::Lavapipe => vec![
                format!("/usr/share/vulkan/icd.d/lvp_icd.{}.json", std::env::consts::ARCH),
                "/usr/share/vulkan/icd.d/lvp_icd.json".into(),
            ],
            Self::SwiftShader => ["/usr/lib/chromium", "/opt/google/chrome"]
                .map(|browser| format!("{browser}/vk_swiftshader_icd.json"))
                .into(),
        };
        let name = ["LAVAPIPE_ICD", "SWIFTSHADER_ICD"][self as usize];
        let mut places = std::env::var(name).into_iter().chain(usual).map(PathBuf::from);
        let found = places.find(|path| path.is_file());
        found.unwrap_or_else(|| panic!("set {name} to that driver's manifest, or run scripts/test"))
    }
}

pub trait CommandExt {
    /// Beside the one that makes a software adapter the default engine.
    fn with_faults(&mut self, faults: &str) -> &mut Self;
    /// As on a machine with no graphics driver.
    fn without_adapters(&mut self) -> &mut Self;
    /// As on a machine whose only driver is OpenGL ES 3.0, which is what WebGL2 has.
    #[cfg(target_os = "linux")]
    fn on_plain_opengl(&mut self) -> &mut Self;
    /// As on a machine with just these Vulkan drivers, in this order.
    fn on_drivers(&mut self, drivers: &[Driver]) -> &mut Self;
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

    #[cfg(target_os = "linux")]
    fn on_plain_opengl(&mut self) -> &mut Self {
        self.without_adapters()
            .env_remove("WGPU_BACKEND")
            .env("MESA_GL_VERSION_OVERRIDE", "2.1")
            .env("MESA_GLES_VERSION_OVERRIDE", "3.0")
    }

    fn on_drivers(&mut self, drivers: &[Driver]) -> &mut Self {
        let files = std::env::join_paths(drivers.iter().map(|driver| driver.manifest())).unwrap();
        self.env("WGPU_BACKEND", "vulkan")
            .env("VK_ICD_FILENAMES", &files)
            .env("VK_DRIVER_FILES", files)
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

/// Polls until there is a value. The limit only ends a test that would otherwise hang.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// Sends Ctrl-C once the process has loaded its graphics driver, by when it handles the signal.
#[cfg(target_os = "linux")]
pub fn interrupt(child: &std::process::Child) {
    let maps = format!("/proc/{}/maps", child.id());
    eventually("the driver to load", || {
        std::fs::read_to_string(&maps).unwrap().contains("vulkan").then_some(())
    });
    std::thread::sleep(Duration::from_secs(1));
    Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]).succeeds();
}
