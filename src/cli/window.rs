//! `sporelife` without a command, and `sporelife record`.

use std::path::{Path, PathBuf};

use super::{
    console::{looks, on_interrupt, usage},
    palette::PaletteOption,
    world_arguments::WorldArguments,
};
use crate::{
    app::{self, Launch, Presentation},
    controller::LoadedFile,
    engine::EngineChoice,
    formats::Document,
    platform::{self, AtomicFile, Platform, process},
    render::Look,
    storage::StorageError,
    world::WorldOptions,
};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::Args)]
pub struct LookOption {
    /// How the window draws the board [default: glow, or a recording's own]
    #[arg(long, value_name = "LOOK", value_parser = looks())]
    look: Option<Look>,
    #[command(flatten)]
    palette: PaletteOption,
}

impl LookOption {
    /// Returns how the window starts, before any world is named.
    pub fn launch(
        self,
        engine: EngineChoice,
        adapter: Option<&str>,
        file: Option<&Path>,
    ) -> anyhow::Result<Launch> {
        let linked = Presentation::of_link(file.and_then(Path::to_str).unwrap_or_default())?;
        Ok(Launch {
            presentation: Presentation { look: self.look.or(linked.look), ..linked },
            palette: self.palette.or_linked(file),
            engine: engine.with_adapter(adapter),
            ..Launch::new(WorldOptions::default(), Platform::system(), platform::data_folder())
        })
    }
}

/// Runs the window until it is closed. `prepare` reads what it starts with.
pub fn run(
    adapter: Option<&str>,
    prepare: impl FnOnce() -> anyhow::Result<Launch>,
) -> anyhow::Result<()> {
    let has_no_console = process::leave_own_console();
    let run = |launch| match app::run(launch, adapter, |close| drop(on_interrupt(close))) {
        Err(app::AppError::Engine(error)) => Err(error.into()),
        outcome => Ok(outcome?),
    };
    prepare().and_then(run).inspect_err(|error: &anyhow::Error| {
        // Whoever started the program from a desktop has no terminal to read the reason in.
        if has_no_console || matches!(error.downcast_ref(), Some(app::AppError::Lost(_))) {
            let alert = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
            alert.set_title("Sporelife").set_description(error.to_string()).show();
        }
    })
}

pub fn open(
    options: &WorldArguments,
    look: LookOption,
    choice: EngineChoice,
    adapter: Option<&str>,
    record_to: Option<PathBuf>,
) -> anyhow::Result<()> {
    run(adapter, || {
        let file = first_world(options, record_to.as_deref())?;
        let usual = look.launch(choice, adapter, options.file.as_deref())?;
        Ok(Launch { choices: options.choices(), file, record_to, ..usual })
    })
}

/// Returns what the options' FILE or text holds, if they have either.
pub fn first_world(
    options: &WorldArguments,
    record_to: Option<&Path>,
) -> anyhow::Result<Option<LoadedFile>> {
    if let Some(word) =
        options.file.as_deref().filter(|path| !path.exists()).and_then(|path| path.to_str())
        && word.chars().all(|c| c.is_ascii_lowercase())
    {
        return Err(usage(format!(
            "`{word}` is neither a file nor a command; `sporelife --help` lists the commands"
        )));
    }
    let document = options.document()?;
    if let Some(path) = record_to {
        if matches!(document, Some(Document::Recording(_))) {
            return Err(usage(
                "`record` starts from a world; to go on from a recording, open it and take over",
            ));
        }
        AtomicFile::create(path).map_err(StorageError::writing(path))?;
    }
    let file = document.map(|document| LoadedFile::of(document, options.source())).transpose();
    Ok(file.map_err(StorageError::opening(options.source()))?)
}
