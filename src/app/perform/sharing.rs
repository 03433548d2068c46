//! Passes the world on, as text or in a file.

use std::path::PathBuf;

use crate::app::{
    action::{Action, FilePurpose},
    jobs::Contents,
    presentation::Embedding,
    state::App,
};
use crate::{
    analysis::SampleFormat,
    bench_runner::{ReportFormat, SavedReport},
    controller::{Request, StatusReport},
    engine::EngineChoice,
    export::{ExportError, FrameSize},
    formats::{
        Output, browser_library,
        link::{ShareFormat, split_off_engine},
    },
    platform::{own_address, reserve_clipboard},
    render::{Camera, Framing, HardwareRequest, Image, Scene},
    world::{Color, Rule},
};

/// What a desktop program's `<iframe>` calls the page, whose address it cannot know.
const PAGE_FILE: &str = "index.html";

/// Returns the page's address, or nothing on a desktop. It leaves out the engine, because what suits this
/// machine may not suit the one that opens the link.
pub(super) fn page_address() -> String {
    split_off_engine(&own_address().unwrap_or_default()).0
}

impl App {
    /// Copies the world as text. With an `embedding`, the link goes into an `<iframe>`.
    pub(super) fn share(
        &mut self,
        format: ShareFormat,
        embedding: Option<Embedding>,
        report: &StatusReport,
    ) {
        let palette = self.appearance.chosen_palette(report);
        let finish = move |text: String| embedding.map(|it| it.iframe(&text)).unwrap_or(text);
        if let Some(origin) = report.origin.filter(|_| !self.controller.is_outdated(report)) {
            return self
                .copy_shared(finish(format.to_soup(origin, palette)), "this world from its start");
        }
        reserve_clipboard();
        self.jobs.share(
            format,
            palette,
            self.controller.script(),
            self.controller.snapshot(),
            finish,
        );
    }

    pub(super) fn share_embedded(&mut self, report: &StatusReport) {
        let camera = self.viewport.camera.goal;
        let (low, high) = camera.covered();
        let embedding = Embedding {
            look: self.appearance.look(report),
            speed: report.speed,
            plays: report.playing,
            framing: match camera.framing() {
                Framing::WholeBoard => Framing::WholeBoard,
                Framing::Part { .. } => camera.covered_part(),
            },
            offset: report.setup_on_screen().offset,
            shape: high - low,
        };
        let is_hosted = |address: &String| address.starts_with("http");
        let address = Some(page_address()).filter(is_hosted).unwrap_or(PAGE_FILE.into());
        self.share(ShareFormat::Link(address), Some(embedding), report);
    }

    pub(super) fn copy_shared(&mut self, text: String, what: &str) {
        let caveat = if text.starts_with("file:") {
            " It leads to a file on this device: to send a world, save it as a page."
        } else if text.starts_with('#') {
            " Paste it into Sporelife, or after the address of a Sporelife page."
        } else if text.contains(&format!("\"{PAGE_FILE}#")) {
            " Change index.html in it to the address of the Sporelife page on your site."
        } else {
            ""
        };
        self.toasts.replace("copied", format!("Copied. It opens {what}.{caveat}"));
        self.environment.context.copy_text(text);
    }

    pub(super) fn use_chosen_file(
        &mut self,
        purpose: FilePurpose,
        path: PathBuf,
        report: &StatusReport,
    ) {
        let replayed = report.replay.as_ref().map(|replay| replay.path.clone());
        match purpose {
            FilePurpose::Open => self.run(Action::open(path), report),
            FilePurpose::Save => {
                let output = Output::for_path(&path).unwrap_or(Output::Spore);
                self.request(Request::SaveAs(path, output));
            }
            FilePurpose::SaveElsewhere => self.controller.send(self.quitting.wait_for(Some(path))),
            FilePurpose::Screenshot(size) => {
                let Some((gpu, scene)) = self.environment.gpu.clone().zip(self.scene()) else {
                    return;
                };
                match screenshot_of(scene, size) {
                    Ok(scene) => self.jobs.screenshot(path, gpu, scene, self.controller.snapshot()),
                    Err(error) => self.toasts.error(error),
                }
            }
            FilePurpose::Page => {
                let contents = self.contents(replayed);
                self.jobs.save_page(path, contents);
            }
            FilePurpose::Recording => {
                if let Some(recording) = replayed.or(self.export.last_recording.clone()) {
                    self.jobs.copy_file(recording, path);
                }
            }
            FilePurpose::Plot => {
                let (plot, setup, format) =
                    (report.plot.clone(), report.setup, SampleFormat::for_path(&path));
                self.jobs.write_file(path, move |out| plot.write(format, setup, out));
            }
            FilePurpose::Library(only) => self.export_library(path, only),
            FilePurpose::SaveCard | FilePurpose::SaveReport => {
                if let Some(results) = self.dialogs.benchmark.report.clone() {
                    let format = ReportFormat::for_path(&path);
                    self.jobs.write_file(path, move |out| format.write(&results, out));
                }
            }
            FilePurpose::CompareReport => {
                match SavedReport::read(&*self.environment.platform.disk, &path) {
                    Ok(saved) => self.dialogs.benchmark.compare_with(saved),
                    Err(error) => self.toasts.error(error),
                }
            }
            FilePurpose::Export => self.start_export(path, report),
        }
    }

    fn export_library(&mut self, path: PathBuf, only: Option<Rule>) {
        let patterns = self.dialogs.library.patterns().to_vec();
        let mut rules =
            patterns.iter().map(|it| it.rule).filter(|&rule| only.is_none_or(|it| it == rule));
        if let Some(rule) = rules.find(|&rule| !browser_library::can_run(rule)) {
            self.toasts.warn(format!(
                "The browser game cannot run {rule}, and will take the nearest rule that it has. Sporelife reads it back exactly."
            ));
        }
        let now = self.environment.platform.clock.date();
        self.jobs.write_file(path, move |out| browser_library::write(&patterns, only, now, out));
    }

    /// The recording if there is one, and else the world on screen.
    fn contents(&mut self, recording: Option<PathBuf>) -> Contents {
        recording.map_or_else(|| Contents::World(self.controller.snapshot()), Contents::Recording)
    }

    fn start_export(&mut self, path: PathBuf, report: &StatusReport) {
        // The export's own device may fail where the window's has not, and the CPU engine then takes over.
        let engine =
            if report.engine.gpu().is_some() { EngineChoice::Auto } else { report.engine.choice() };
        let hardware = HardwareRequest::beside(engine, self.environment.gpu.as_ref());
        let contents = self.contents(self.export.recording(report).map(Into::into));
        let view = (self.export.generations, self.export.speed, self.view_state(report));
        self.jobs.export(
            path,
            contents,
            view,
            self.export.options(report, &self.appearance),
            hardware,
        );
        self.dialogs.export_open = false;
    }
}

/// Returns the scene for a screenshot, which is filled by the part of the board that is on screen.
fn screenshot_of(shown: Scene, size: FrameSize) -> Result<Scene, ExportError> {
    let (camera, (low, high)) = (shown.camera, shown.camera.covered());
    let view = camera.covered_part();
    let size = match size {
        FrameSize::Automatic => (high - low).min(glam::DVec2::splat(Image::MAX_SIDE.into())),
        size => size.for_board(camera.board(), Some(view))?.as_dvec2(),
    };
    let camera = Camera::fitting(camera.board(), size).filling(true).showing(view);
    Ok(Scene { camera, backdrop: shown.palette.srgb(Color::Empty), ..shown })
}
