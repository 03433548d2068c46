//! `sporelife show`.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use clap::builder::{PossibleValuesParser, Resettable, TypedValueParser};

use super::{
    console::{usage, within},
    engine::EngineOption,
    window::{self, LookOption},
    world_arguments::WorldArguments,
};
use crate::{
    app::{Launch, Presentation, SECONDS_EACH, Worlds},
    controller::LoadedFile,
    formats::Overrides,
    platform::Disk,
    record::Speed,
    storage::{self, Favorites, StorageError},
};

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.index(1).help("A file or a folder of files to play, again and again")))]
// The text is the first world and the files follow it, so here the two can go together.
#[command(mut_arg("text", |text| text.conflicts_with(Resettable::Reset).conflicts_with_all(["soup", "symmetry"])))]
pub struct Arguments {
    /// What to play when there are no files [default: presets]
    #[arg(long, value_name = "WORLDS", conflicts_with = "file", value_parser = PossibleValuesParser::new(Worlds::NAMED.map(|(name, _)| name)).map(|name| Worlds::named(&name).unwrap_or_default()))]
    worlds: Option<Worlds>,
    /// How long a world plays, unless it dies or settles first [default: 90]
    #[arg(long, value_name = "SECONDS", value_parser = within(SECONDS_EACH), allow_negative_numbers = true)]
    each: Option<f64>,
    /// Generations a second, or `max` [default: the window's]
    #[arg(long, value_name = "N", value_parser = speed, allow_negative_numbers = true)]
    speed: Option<Speed>,
    #[command(flatten)]
    engine: EngineOption,
    #[command(flatten)]
    look: LookOption,
    #[command(flatten)]
    world: WorldArguments,
    /// More files and folders
    #[arg(index = 2, value_name = "MORE")]
    more: Vec<PathBuf>,
}

fn speed(text: &str) -> Result<Speed, &'static str> {
    Presentation::speed(text).ok_or("it must be a whole number from 1 on, or `max`")
}

pub fn show(mut arguments: Arguments, adapter: Option<&str>) -> anyhow::Result<()> {
    let named: Vec<_> = arguments.world.file.take().into_iter().chain(arguments.more).collect();
    window::run(adapter, || {
        let link = named.first().map(PathBuf::as_path);
        let usual = arguments.look.launch(arguments.engine.choice, adapter, link)?;
        let disk = &usual.platform.disk;
        let files =
            named.iter().map(|path| files_at(&**disk, path)).collect::<anyhow::Result<Vec<_>>>()?;
        let worlds = match arguments.worlds {
            _ if !files.is_empty() => Worlds::Files(files.concat().into()),
            worlds => worlds.unwrap_or_default(),
        };
        if worlds == Worlds::Favorites {
            let favorites =
                usual.data_folder.as_ref().map(|it| Favorites::new(disk.clone(), it).all());
            if favorites.transpose()?.unwrap_or_default().is_empty() {
                return Err(usage("there are no favorites yet; Ctrl+D in the window keeps one"));
            }
        }
        let presentation = Presentation {
            show: Some(worlds),
            each: arguments.each.map(Duration::from_secs_f64).or(usual.presentation.each),
            speed: arguments.speed.or(usual.presentation.speed),
            ..usual.presentation
        };
        // The options are checked now, and used again once the screen's shape is known.
        let mut world = arguments.world;
        window::first_world(&world, None)?;
        let first = move |board| {
            let choices = world.choices();
            world.size = world.size.or(Some(board));
            Some(window::first_world(&world, None).ok()?.unwrap_or(LoadedFile::Soup(choices)))
        };
        Ok(Launch { first_of_show: Some(Box::new(first)), presentation, ..usual })
    })
}

/// Returns a file, or the files in a folder by name. Nobody would see an error later, so this fails unless one
/// of them opens.
fn files_at(disk: &dyn Disk, path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let check = |path: &Path| match LoadedFile::read(disk, path, &Overrides::default())? {
        LoadedFile::Library(_) => {
            anyhow::bail!("{} is a library, and not a world", storage::shown(path))
        }
        _ => Ok(()),
    };
    if path == Path::new("-") {
        return Err(usage(
            "a show reads its files again and again, so it cannot take standard input",
        ));
    } else if !path.is_dir() {
        return check(path).map(|()| vec![path.into()]);
    }
    let unreadable = |cause| StorageError::Read { path: path.into(), cause };
    let entries = path.read_dir().map_err(unreadable)?.flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files: Vec<_> = visible.map(|entry| entry.path()).filter(|it| it.is_file()).collect();
    files.sort();
    let has_world = files.iter().any(|file| check(file).is_ok());
    anyhow::ensure!(has_world, "no file in {} holds a world", storage::shown(path));
    Ok(files)
}
