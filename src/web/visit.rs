//! Which world a tab starts with: the one that it had before a reload; else that of its link or its
//! page; else the newest in storage, if somebody edited that; else a new soup.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::screen;
use crate::{
    app::Launch,
    conductor::Opening,
    engine::Choice,
    formats::{
        Overrides,
        link::{self, Invitation, split_off_engine},
        page,
    },
    platform::{self, Platform},
    session::{Care, Line},
    store::{Autosaves, Fingerprint, StoreError},
    world::{Choices, Origin},
};

const NOTE_VERSION: u64 = 1;
/// What a saved page's contents are read as.
const OWN_FILE: &str = "this page";

#[derive(Default, Serialize, Deserialize)]
struct Note {
    version: u64,
    address: String,
    /// This tab's last two autosaves, because a reload may cut off the writing of the last.
    kept: [Option<Fingerprint>; 2],
}

pub struct Visit {
    note: Note,
    seed: u32,
    began_as_soup: bool,
}

/// How a visit starts, and what to say about it.
pub struct Arrival {
    pub launch: Launch,
    /// The generation of a world that comes from storage.
    pub resumed_at: Option<u64>,
    /// Why the link's or the page's world did not open.
    pub unopened: Option<StoreError>,
}

impl Visit {
    pub fn new() -> Self {
        let note = screen::read_note().and_then(|text| serde_json::from_str::<Note>(&text).ok());
        let note = note.filter(|note| note.version == NOTE_VERSION).unwrap_or_default();
        Self { note, seed: platform::random_seed(), began_as_soup: false }
    }

    /// With an autosave, it goes on from that.
    pub fn arrive(&mut self, rescued: Option<Fingerprint>) -> Arrival {
        let (platform, folder) = (Platform::system(), platform::data_folder().unwrap_or_default());
        let autosaves = Autosaves::new(platform.disk.clone(), &folder);
        let mut unopened = None;
        let open = |kept: Option<Fingerprint>| {
            Some((Default::default(), Opening::of_world(autosaves.open(kept?).ok()?)))
        };
        let own = || self.note.kept.into_iter().find_map(open);
        let newest =
            || open(autosaves.list().first().filter(|it| it.is_edited).map(|it| it.fingerprint));

        let reloaded =
            open(rescued).or_else(|| own().filter(|_| self.note.address == screen::address()));
        let given = reloaded.is_none().then(given_name).flatten().and_then(|name| {
            let opening = Opening::read(&*platform.disk, Path::new(&name), &Overrides::default());
            Some((name.into(), opening.map_err(|error| unopened = Some(error)).ok()?))
        });
        let is_given = given.is_some();
        let file = reloaded.or(given).or_else(own).or_else(newest);
        self.began_as_soup = matches!(file, None | Some((_, Opening::Soup(_))));

        let resumed_at = match &file {
            Some((_, Opening::World { opened, .. })) if !is_given => Some(opened.world.generation),
            _ => None,
        };
        let launch = Launch {
            seed: self.seed,
            file,
            is_touch: screen::has("(pointer: coarse)"),
            is_still: screen::has("(prefers-reduced-motion: reduce)"),
            ..Launch::new(Choices::default(), platform, Some(folder))
        };
        Arrival { launch, resumed_at, unopened }
    }

    /// `origin` is that of the world on screen.
    pub fn note_kept(&mut self, (fingerprint, line): (Fingerprint, Line), origin: Option<Origin>) {
        if line.care != Care::Untouched {
            platform::js::ask_to_persist();
        }
        let is_as_it_began = line == Line { start: 0, care: Care::Untouched };
        // A soup that was only watched is not gone back to, so that a reload gives a new one.
        let newest = (!(self.began_as_soup && is_as_it_began)).then_some(fingerprint);
        if newest != self.note.kept[0] {
            // Whoever copies the address must not send a world that is no longer on screen.
            if let Some(page) =
                platform::own_address().filter(|_| !is_as_it_began && linked().is_some())
            {
                let link = origin.map(|origin| Invitation::Link(page.clone()).to_soup(origin));
                screen::set_address(&link.unwrap_or(page));
            }
            let kept = [newest, newest.and(self.note.kept[0])];
            self.note = Note { version: NOTE_VERSION, address: screen::address(), kept };
            screen::write_note(&serde_json::to_string(&self.note).unwrap_or_default());
        }
    }
}

/// The engine that the address asks for. Fails with what to tell the user.
pub fn engine() -> Result<Choice, &'static str> {
    match split_off_engine(&screen::address()).1 {
        None | Some("auto") => Ok(Choice::Auto),
        Some("gpu") => Ok(Choice::Gpu),
        Some("cpu") => Ok(Choice::Cpu),
        Some(_) => Err("`engine` in the address is auto, gpu or cpu"),
    }
}

fn linked() -> Option<String> {
    link_in(&screen::address())
}

/// Present if the address names a world.
pub fn link_in(address: &str) -> Option<String> {
    link::fragment(&split_off_engine(address).0).map(|fragment| format!("#{fragment}"))
}

/// What to open for the world that the address or the page holds, if either does.
fn given_name() -> Option<String> {
    linked().or_else(|| {
        let own = platform::own_page().filter(|own| page::contents(own.as_bytes()).is_some())?;
        platform::receive(OWN_FILE, own.as_bytes());
        Some(OWN_FILE.into())
    })
}
