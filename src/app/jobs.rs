//! The window's background jobs. Each runs whether or not the dialog that started it stays open.

use std::{
    io::{self, Write},
    path::PathBuf,
    sync::Arc,
};

use anyhow::Context;
use futures_lite::future::Boxed;

use super::widgets::counted;
use crate::{
    analysis::{Identity, Specimen},
    bench_runner::{BenchJob, BenchReport},
    compositor::Lettering,
    controller::LoadedFile,
    engine::Gpu,
    export::{Destination, ExportError, ExportJob, Options, Source},
    formats::{FormatError, Overrides, Pasted, Script, link::ShareFormat, page, spore},
    job::{Job, Progress},
    platform::{self, Cores, Disk, Panic, block_on, random_seed},
    record::ViewState,
    render::{HardwareRequest, Offscreen, Scene},
    search::{Finder, FoundRule, SearchGoal},
    storage::{self, StorageError},
    world::{Color, PackedWorld, Palette, Pattern, Point, Size, World},
};

/// A surprise is the best of this many rules, and a mutation the best of this many.
const SURPRISE_EFFORT: usize = 30;
const MUTATION_EFFORT: usize = 2;
/// A link of this length fits in a message of any chat program.
const SHORT_LINK: usize = 2000;

/// A world that the controller has been asked for.
pub type Snapshot = Boxed<Option<Arc<PackedWorld>>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JobKind {
    Export,
    Benchmark,
    Paste,
    Search,
    Identify,
    Share,
    LeaveShow,
    /// Writes a file, and is not cancelled by quitting.
    Save,
    /// Its result is no longer wanted.
    Abandoned,
}

pub enum JobResult {
    Message(String),
    Warning(String),
    /// The world as a link or a command, and what that opens, unless it would be too long.
    Shared(Option<(String, &'static str)>),
    Pasted(Result<Pasted, FormatError>),
    /// Words as cells, and where they go on the board.
    Written(Pattern, Point),
    /// The show's world, if it could be read.
    LeftShow(Option<World>),
    Found(Option<FoundRule>),
    Identified(Box<Identity>),
    Benchmarked(Box<BenchReport>),
}

/// What an export or a saved page is made from.
pub enum Contents {
    Recording(PathBuf),
    World(Snapshot),
}

/// A job that was cancelled ends with `Ok(None)`.
type Ended = anyhow::Result<Option<JobResult>>;

pub struct Jobs {
    running: Vec<(JobKind, Job<Ended>)>,
    context: egui::Context,
    disk: Arc<dyn Disk>,
}

impl Jobs {
    pub fn new(context: &egui::Context, disk: Arc<dyn Disk>) -> Self {
        Self { running: Vec::new(), context: context.clone(), disk }
    }

    pub fn is_running(&self, kind: JobKind) -> bool {
        self.running.iter().any(|(other, _)| *other == kind)
    }

    pub fn progress(&self) -> impl Iterator<Item = &Arc<Progress>> {
        self.running.iter().map(|(_, job)| &job.progress)
    }

    /// Returns the notes that the jobs have left, and the results of those that have ended.
    pub fn take_results(&mut self) -> Vec<anyhow::Result<JobResult>> {
        let ended = self.running.extract_if(.., |(_, job)| job.is_done());
        let ended: Vec<_> = ended.filter(|(kind, _)| *kind != JobKind::Abandoned).collect();
        let notes =
            self.running.iter().chain(&ended).flat_map(|(_, job)| job.progress.take_notes());
        let result = |(_, job): &(_, Job<Ended>)| flattened(block_on(job.result())).transpose();
        notes
            .map(|note| Ok(JobResult::Warning(note)))
            .chain(ended.iter().filter_map(result))
            .collect()
    }

    /// Lets the saves end, and cancels all other jobs. Returns the first error of a save.
    pub fn finish(&mut self) -> Option<anyhow::Error> {
        self.running.retain(|(kind, _)| *kind == JobKind::Save);
        let mut failure = None;
        platform::wait_for(async {
            for (_, job) in self.running.drain(..) {
                failure = failure.take().or(flattened(job.result().await).err());
            }
        });
        failure
    }

    /// Cancels the jobs of this kind, and drops any result that they already have.
    pub fn abandon(&mut self, kind: JobKind) {
        for (other, job) in self.running.iter_mut().filter(|(other, _)| *other == kind) {
            job.progress.cancel.request();
            *other = JobKind::Abandoned;
        }
    }

    fn start(
        &mut self,
        kind: JobKind,
        label: &str,
        work: impl AsyncFnOnce(&Progress) -> Ended + Send + 'static,
    ) {
        let context = self.context.clone();
        let job = Job::start(label, Default::default(), work, move || context.request_repaint());
        self.running.push((kind, job));
    }

    /// Starts an export. A world is played for `generations`, at `speed` of them a second, and shown as in
    /// `view_state`.
    pub fn export(
        &mut self,
        path: PathBuf,
        contents: Contents,
        (generations, speed, view_state): (u64, u32, ViewState),
        options: Options,
        hardware: HardwareRequest,
    ) {
        let disk = self.disk.clone();
        self.start(JobKind::Export, "Exporting", async move |progress| {
            let source = match contents {
                Contents::Recording(file) => {
                    match LoadedFile::read(&*disk, &file, &Overrides::default())? {
                        LoadedFile::Recording(recording, _) => Source::Recording(recording),
                        _ => anyhow::bail!("{} is no longer a recording", file.display()),
                    }
                }
                Contents::World(snapshot) => match world_of(snapshot, progress).await {
                    Some(world) => Source::World {
                        world: world.into(),
                        generations,
                        speed: Some(speed.into()),
                        view_state,
                    },
                    None => return Ok(None),
                },
            };
            let destination = Destination::File(path.clone(), None);
            let job = ExportJob { destination, source, options, hardware };
            let exported = match job.run(progress).await {
                Err(cancelled @ ExportError::Cancelled) => {
                    return Ok(Some(JobResult::Message(cancelled.to_string())));
                }
                result => result?,
            };
            let loop_kind = exported.loop_kind.map(|kind| format!(", {kind},")).unwrap_or_default();
            let frames = counted(exported.frames, "frame");
            let done = format!("Exported {frames}{loop_kind} to {}", path.display());
            Ok(Some(match exported.warnings.join(". Take care: ") {
                none if none.is_empty() => JobResult::Message(done),
                warnings => JobResult::Warning(format!("{done}. Take care: {warnings}")),
            }))
        });
    }

    pub fn benchmark(&mut self, job: BenchJob) {
        self.start(JobKind::Benchmark, "Starting the benchmark", async |progress| {
            let report = progress.cancel.unless(job.run(progress)).await.transpose()?;
            Ok(report.map(|report| JobResult::Benchmarked(report.into())))
        });
    }

    pub fn search(&mut self, goal: SearchGoal) {
        let effort = if goal == SearchGoal::Surprises { SURPRISE_EFFORT } else { MUTATION_EFFORT };
        if !self.is_running(JobKind::Search) {
            self.start(JobKind::Search, "Looking for a rule", async move |progress| {
                let found = Finder::new(goal, random_seed())
                    .next(effort, &Cores::all(), &progress.cancel)
                    .await;
                Ok((!progress.cancel.is_requested()).then_some(JobResult::Found(found)))
            });
        }
    }

    pub fn identify(&mut self, specimen: Specimen) {
        self.abandon(JobKind::Identify);
        self.start(JobKind::Identify, "Identifying", async move |progress| {
            let work = specimen.identify(Specimen::USUAL_GENERATIONS, progress);
            let identity = progress.cancel.unless(work).await.transpose()?;
            Ok(identity.map(|identity| JobResult::Identified(identity.into())))
        });
    }

    pub fn read_pattern(
        &mut self,
        read: impl FnOnce() -> Result<Pasted, FormatError> + Send + 'static,
    ) {
        self.start(JobKind::Paste, "Pasting", async |progress| {
            Ok(Some(JobResult::Pasted(read())).filter(|_| !progress.cancel.is_requested()))
        });
    }

    pub fn write_words(&mut self, text: String, board: Size, first: Color, colors: u8) {
        self.start(JobKind::Paste, "Writing", async move |progress| {
            let (cells, at) = Lettering::new(&text, Some(board))?.fitted(board, first, colors);
            Ok((!progress.cancel.is_requested()).then_some(JobResult::Written(cells, at)))
        });
    }

    pub fn share(
        &mut self,
        format: ShareFormat,
        palette: Option<Palette>,
        script: Boxed<Option<Script>>,
        snapshot: Snapshot,
        finish: impl FnOnce(String) -> String + Send + 'static,
    ) {
        self.start(JobKind::Share, "Copying", async move |progress| {
            let Some(world) = world_of(snapshot, progress).await else { return Ok(None) };
            let now = "the world as it is now";
            let whole = format.to_world(&world, palette).map(|text| (text, now));
            let played = script.await.and_then(|script| {
                let (length, script) = (script.commands.len(), script.affordable()?);
                let what = if script.commands.len() == length {
                    now
                } else {
                    "the world as your last edit left it"
                };
                Some((format.to_script(&script, palette)?, what))
            });
            // A whole world opens at once, so it is preferred as long as it is short.
            let rank = |(text, what): &(String, &str)| (*what != now, text.len().max(SHORT_LINK));
            let best = whole.into_iter().chain(played).min_by_key(rank);
            Ok(Some(JobResult::Shared(best.map(|(text, what)| (finish(text), what)))))
        });
    }

    pub fn leave_show(&mut self, snapshot: Snapshot) {
        self.start(JobKind::LeaveShow, "Leaving the show", async |progress| {
            Ok(Some(JobResult::LeftShow(world_of(snapshot, progress).await)))
        });
    }

    pub fn screenshot(&mut self, path: PathBuf, gpu: Gpu, scene: Scene, snapshot: Snapshot) {
        self.save(path, async move |progress, _| {
            let (size, most) = (scene.size(), gpu.device.limits().max_texture_dimension_2d);
            anyhow::ensure!(
                size.max_element() <= most,
                "the graphics here draw at most {most} pixels a side"
            );
            // It shares the window's device, so its errors must not count as that device's fault.
            let capture = gpu.scoped(|| Offscreen::new(&gpu, size).capture(scene)).await?;
            let image =
                capture.context("there is not enough graphics memory for a screenshot")?.await?;
            let write = |world| move |out: &mut dyn Write| image.write_png(Some(&world), out);
            Ok(world_of(snapshot, progress).await.map(write))
        });
    }

    /// Saves this page with a recording or a world inside.
    pub fn save_page(&mut self, path: PathBuf, contents: Contents) {
        self.save(path, async move |progress, disk| {
            let file = match contents {
                Contents::Recording(recording) => Some(storage::read(disk, &recording)?),
                Contents::World(snapshot) => {
                    world_of(snapshot, progress).await.map(|world| spore::to_bytes(&world))
                }
            };
            let own = platform::own_page().unwrap_or_default();
            Ok(file.map(|file| move |out: &mut dyn Write| page::write(&own, &file, out)))
        });
    }

    pub fn copy_file(&mut self, from: PathBuf, to: PathBuf) {
        self.save(to, async move |_, disk| {
            let bytes = storage::read(disk, &from)?;
            Ok(Some(move |out: &mut dyn Write| out.write_all(&bytes)))
        });
    }

    pub fn write_file(
        &mut self,
        path: PathBuf,
        write: impl Fn(&mut dyn Write) -> io::Result<()> + Send + 'static,
    ) {
        self.save(path, async |_, _| Ok(Some(write)));
    }

    /// `prepare` returns the function that writes the file, or `None` if it was cancelled.
    fn save<W: FnMut(&mut dyn Write) -> io::Result<()>>(
        &mut self,
        path: PathBuf,
        prepare: impl AsyncFnOnce(&Progress, &dyn Disk) -> anyhow::Result<Option<W>> + Send + 'static,
    ) {
        let disk = self.disk.clone();
        self.start(JobKind::Save, "Saving", async move |progress| {
            let prepared =
                prepare(progress, &*disk).await?.filter(|_| !progress.cancel.is_requested());
            let Some(mut write) = prepared else { return Ok(None) };
            disk.replace(&path, &mut write).map_err(StorageError::writing(&path))?;
            Ok(Some(JobResult::Message(format!("Saved {}", path.display()))))
        });
    }
}

async fn world_of(snapshot: Snapshot, progress: &Progress) -> Option<World> {
    Some(progress.cancel.unless(snapshot).await??.unpacked())
}

fn flattened(result: Result<Ended, Panic>) -> Ended {
    result.unwrap_or_else(|panic| Err(anyhow::anyhow!("that ended with {panic}")))
}
