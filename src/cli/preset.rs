//! The `--preset` option, which names a built-in preset or one of the user's favorites.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};

use crate::{
    platform::{self, Platform},
    storage::Favorites,
    world::{Preset, PresetChoice},
};

#[derive(Clone)]
pub struct NamedParser;

impl TypedValueParser for NamedParser {
    type Value = PresetChoice;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        name: &OsStr,
    ) -> Result<PresetChoice, clap::Error> {
        StringValueParser::new().try_map(look_up).parse_ref(command, argument, name)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Preset::ALL.iter().map(|it| PossibleValue::new(it.name).help(it.summary))))
    }
}

fn look_up(name: String) -> anyhow::Result<PresetChoice> {
    let favorites =
        platform::data_folder().map(|it| Favorites::new(Platform::system().disk, &it).all());
    let favorites = favorites.transpose().map(Option::unwrap_or_default);
    // A favorite comes first, because a later release may add a preset of its name.
    if let Some(favorite) = favorites.iter().flatten().find(|favorite| favorite.is_called(&name)) {
        return Ok(PresetChoice::Favorite(favorite.recipe));
    } else if let Some(preset) = Preset::named(&name) {
        return Ok(PresetChoice::Preset(preset));
    }
    let favorites = favorites?;
    let presets = Preset::ALL.iter().map(|preset| preset.name.to_owned());
    let names: Vec<_> =
        presets.chain(favorites.iter().map(|it| format!("{:?}", it.name))).collect();
    anyhow::bail!("it must be one of {}", names.join(", "))
}
