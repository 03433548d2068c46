//! `sporelife` without a command, and `sporelife record`.

use std::path::PathBuf;

use super::{
    console::{looks, on_interrupt, usage},
    palette::PaletteOption,
    world_arguments::WorldArguments,
};
use crate::{
    app::{self, Launch},
    controller::LoadedFile,
    engine::EngineChoice,
    formats::Document,
    platform::{self, AtomicFile, Platform, process},
    render::Look,
    storage::StorageError,
};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::Args)]
pub struct LookOption {
    /// How the window draws the board [default: glow, or a recording's own]
    #[arg(long, value_name = "LOOK", value_parser = looks())]
    look: Option<Look>,
    #[command(flatten)]
    palette: PaletteOption,
}

pub fn open(
    options: &WorldArguments,
    look: LookOption,
    choice: EngineChoice,
    adapter: Option<&str>,
    record_to: Option<PathBuf>,
) -> anyhow::Result<()> {
    let has_no_console = process::leave_own_console();
    show(options, look, choice, adapter, record_to).inspect_err(|error| {
        // Whoever started the program from a desktop has no terminal to read the reason in.
        if has_no_console || matches!(error.downcast_ref(), Some(app::AppError::Lost(_))) {
            let alert = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
            alert.set_title("Sporelife").set_description(error.to_string()).show();
        }
    })
}

fn show(
    options: &WorldArguments,
    LookOption { look, palette }: LookOption,
    choice: EngineChoice,
    adapter: Option<&str>,
    record_to: Option<PathBuf>,
) -> anyhow::Result<()> {
    if let Some(word) =
        options.file.as_deref().filter(|path| !path.exists()).and_then(|path| path.to_str())
        && word.chars().all(|c| c.is_ascii_lowercase())
    {
        return Err(usage(format!(
            "`{word}` is neither a file nor a command; `sporelife --help` lists the commands"
        )));
    }
    let document = options.document()?;
    if let Some(path) = &record_to {
        if matches!(document, Some(Document::Recording(_))) {
            return Err(usage(
                "`record` starts from a world; to go on from a recording, open it and take over",
            ));
        }
        AtomicFile::create(path).map_err(StorageError::writing(path))?;
    }
    let file = document.map(|document| LoadedFile::of(document, options.source())).transpose();
    let file = file.map_err(StorageError::opening(options.source()))?;
    let usual = Launch::new(options.choices(), Platform::system(), platform::data_folder());
    let palette = palette.or_linked(options.file.as_deref());
    let launch =
        Launch { file, look, palette, record_to, engine: choice.with_adapter(adapter), ..usual };
    match app::run(launch, adapter, |close| drop(on_interrupt(close))) {
        Err(app::AppError::Engine(error)) => Err(error.into()),
        outcome => Ok(outcome?),
    }
}
