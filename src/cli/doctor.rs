//! `sporelife doctor`.

use std::{
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
    process::ExitCode,
    time::Instant,
};

use serde::Serialize;

use super::console::{print, say};
use crate::{
    engine::{
        AdapterSummary, EngineError, Gpu, Processor, SelfCheck,
        gpu::{Adapter, kernels::Stage, texture_pair::TextureAccess, tuning::Tuning},
    },
    export,
    platform::{self, Platform},
    render,
    storage::{self, StorageError},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object instead of a report
    #[arg(long)]
    json: bool,
    /// Also write each shader module to this folder, as a .wgsl file
    #[arg(long, value_name = "DIR")]
    shaders: Option<PathBuf>,
}

#[derive(Serialize)]
struct DoctorReport {
    version: &'static str,
    os: String,
    cpu: String,
    cpu_engine: Verdict,
    adapters: Vec<AdapterReport>,
    /// OpenGL adapters are looked for only if there is no other, and are checked only for drawing.
    opengl: Vec<AdapterReport>,
    ffmpeg: Option<String>,
    data_folder: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Ok,
    Failed,
}

#[derive(Serialize)]
struct AdapterReport {
    index: usize,
    #[serde(flatten)]
    summary: AdapterSummary,
    verdict: Verdict,
    largest_board: Option<String>,
    checks: Vec<Finding>,
}

#[derive(Serialize)]
struct Finding {
    name: &'static str,
    problem: Option<String>,
    /// The time of the first run, which also compiles the shaders. `seconds` is that of a second run.
    first_seconds: f64,
    seconds: f64,
}

pub async fn doctor(arguments: &Arguments, adapter: Option<&str>) -> anyhow::Result<ExitCode> {
    // The shaders are written first, so that they are there even if a driver then crashes on them.
    if let Some(folder) = &arguments.shaders {
        let count = write_shaders(folder)?;
        say("note", format_args!("wrote {count} shader modules to {}", folder.display()));
    }
    let mut adapters = Adapter::all(None).await;
    if let Some(wanted) = adapter {
        anyhow::ensure!(!adapters.is_empty(), EngineError::NoAdapter);
        adapters = vec![Adapter::pick(&adapters, wanted)?];
    }
    let (mut examined, mut cpu_is_right) = (Vec::new(), true);
    for adapter in &adapters {
        examined.push(examine(adapter, &SelfCheck::ALL).await);
    }
    let mut opengl = Vec::new();
    if adapters.is_empty() {
        for adapter in &Adapter::draw_only(None, 0).await {
            opengl.push(examine(adapter, &[]).await);
        }
    }
    for check in SelfCheck::ALL {
        cpu_is_right &= check.passes_on_cpu().await;
    }
    let report = DoctorReport {
        version: env!("CARGO_PKG_VERSION"),
        os: platform::describe_os(),
        cpu: platform::describe_cpu(),
        cpu_engine: Verdict::of(cpu_is_right),
        adapters: examined,
        opengl,
        ffmpeg: export::ffmpeg_version(),
        data_folder: platform::data_folder().map(|folder| folder.display().to_string()),
    };
    print(if arguments.json { serde_json::to_string(&report)? } else { report.to_string() })?;
    let mut verdicts = report.adapters.iter().chain(&report.opengl).map(|adapter| adapter.verdict);
    let is_well =
        report.cpu_engine == Verdict::Ok && verdicts.all(|verdict| verdict == Verdict::Ok);
    Ok(if is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn write_shaders(folder: &Path) -> Result<usize, StorageError> {
    let stages = |tuning, suffix| {
        Stage::ALL.map(|stage| {
            let (module, variant) =
                (stage.module(&tuning), if stage.is_built_in() { "_built_in" } else { "" });
            (format!("{}{variant}{suffix}", module.name), module.source)
        })
    };
    let on_gpu = Tuning::for_device(wgpu::DeviceType::DiscreteGpu);
    let on_lavapipe =
        Tuning { reads: TextureAccess::Storage, ..Tuning::for_device(wgpu::DeviceType::Cpu) };
    let modules: BTreeMap<_, _> = [stages(on_gpu, ""), stages(on_lavapipe, "-storage")]
        .into_iter()
        .flatten()
        .chain(render::modules().map(|it| (it.name.into(), it.source)))
        .collect();
    std::fs::create_dir_all(folder).map_err(StorageError::writing(folder))?;
    for (name, source) in &modules {
        let path = folder.join(name).with_extension("wgsl");
        storage::write(&*Platform::system().disk, &path, source.as_bytes())?;
    }
    Ok(modules.len())
}

async fn examine(adapter: &Adapter, computing: &[SelfCheck]) -> AdapterReport {
    let mut device = Gpu::on(adapter).await;
    let largest_board =
        device.as_ref().ok().filter(|_| !computing.is_empty()).and_then(Gpu::largest_board);
    let mut checks = Vec::new();
    // `None` stands for the check of drawing.
    for check in computing.iter().copied().map(Some).chain([None]) {
        // A failed check makes a device unusable, so the next check gets a new one.
        if device.as_ref().is_ok_and(|gpu| gpu.check().is_err()) {
            device = Gpu::on(adapter).await;
        }
        let timed = async || {
            let started = Instant::now();
            match (&device, check) {
                (Ok(gpu), Some(check)) => gpu.self_check(&[check]).await,
                (Ok(gpu), None) if computing.is_empty() => {
                    render::self_check(gpu, &Processor::cpu()).await
                }
                (Ok(gpu), None) => {
                    render::self_check(gpu, &Processor::cpu()).await?;
                    render::self_check(gpu, &Processor::Gpu(gpu.clone())).await
                }
                (Err(error), _) => Err(error.clone()),
            }
            .map(|()| started.elapsed().as_secs_f64())
        };
        let times = async { Ok([timed().await?, timed().await?]) }.await;
        let [first_seconds, seconds] = times.clone().unwrap_or_default();
        let problem = times.err().map(|error| match error {
            EngineError::Unsuitable { reason, .. } => reason,
            error => error.to_string(),
        });
        checks.push(Finding {
            name: check.map_or("drawing", SelfCheck::name),
            problem,
            first_seconds,
            seconds,
        });
    }
    AdapterReport {
        index: adapter.index,
        summary: adapter.summary(),
        verdict: Verdict::of(checks.iter().all(|check| check.problem.is_none())),
        largest_board: largest_board.map(|size| size.to_string()),
        checks,
    }
}

impl Verdict {
    fn of(is_ok: bool) -> Self {
        if is_ok { Self::Ok } else { Self::Failed }
    }

    fn word(self) -> &'static str {
        if self == Self::Ok { "ok" } else { "FAILED" }
    }
}

impl fmt::Display for DoctorReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ffmpeg = self.ffmpeg.as_deref().unwrap_or("not found; only MP4 and WebM need it");
        let folder = self.data_folder.as_deref().unwrap_or("none; set SPORELIFE_DATA");
        writeln!(f, "Sporelife    {}", self.version)?;
        writeln!(f, "OS           {}", self.os)?;
        writeln!(f, "CPU          {}", self.cpu)?;
        writeln!(f, "CPU engine   {}", self.cpu_engine.word())?;
        writeln!(f, "ffmpeg       {ffmpeg}")?;
        write!(f, "data folder  {folder}")?;
        if self.adapters.is_empty() {
            write!(f, "\n\nOnly the CPU engine can run, because {}", EngineError::NoAdapter)?;
        }
        self.adapters.iter().chain(&self.opengl).try_for_each(|adapter| write!(f, "\n\n{adapter}"))
    }
}

impl fmt::Display for AdapterReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let AdapterSummary { name, backend, driver, kind, .. } = &self.summary;
        writeln!(f, "Adapter {}: {name} [{kind}, {backend}]", self.index)?;
        writeln!(f, "  driver         {driver}")?;
        write!(f, "  verdict        {}", self.verdict.word())?;
        if let Some(size) = &self.largest_board {
            write!(f, "\n  largest board  {size}")?;
        }
        self.checks.iter().try_for_each(|Finding { name, problem, first_seconds, seconds }| {
            match problem {
                None => write!(
                    f,
                    "\n  {name:<15}ok, {seconds:.3} s ({first_seconds:.3} s with compiling)"
                ),
                Some(problem) => write!(f, "\n  {name:<15}FAILED: {problem}"),
            }
        })
    }
}
