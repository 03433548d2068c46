//! Which world a tab starts with: the one that it had before a reload; else that of its link or its
//! page; else the newest in storage, if somebody edited that; else a new soup.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{dom, stash};
use crate::{
    app::{Launch, Presentation},
    controller::{ControllerHandle, LoadedFile, OpenedFrom, StatusReport, WorldId},
    engine::EngineChoice,
    formats::{
        Overrides,
        link::{self, ShareFormat, split_off_engine},
        page,
    },
    platform::{self, Platform},
    storage::{Autosaves, SlotId, SlotState},
    world::WorldOptions,
};

const TAB_STATE_VERSION: u64 = 2;
/// What a saved page's contents are read as.
const OWN_FILE: &str = "this page";

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct TabState {
    version: u64,
    address: String,
    /// The autosave slot of this tab's world.
    slot: Option<SlotId>,
}

pub struct StartupWorld {
    tab_state: TabState,
    seed: u32,
    began_as_soup: bool,
    /// The world that the address was last set for, and whether it had been edited.
    addressed: Option<(WorldId, bool)>,
    /// The address that was set then. One that the user has typed since is not this world's.
    address: String,
}

/// How a visit starts, and what to say about it.
pub struct Startup {
    pub launch: Launch,
    /// The generation of a world that comes from storage.
    pub resumed_at: Option<u64>,
    /// Why the link's or the page's world did not open.
    pub unopened: Option<String>,
}

impl StartupWorld {
    pub fn new() -> Self {
        let text = (!dom::is_embedded()).then(dom::read_tab_state).flatten();
        let tab_state = text.and_then(|text| serde_json::from_str::<TabState>(&text).ok());
        let tab_state = tab_state
            .filter(|tab_state| tab_state.version == TAB_STATE_VERSION)
            .unwrap_or_default();
        Self {
            tab_state,
            seed: platform::random_seed(),
            began_as_soup: false,
            addressed: None,
            address: dom::address(),
        }
    }

    /// Chooses the world to start with. After a lost device, `rescued` is the slot to continue from.
    pub async fn choose(&mut self, rescued: Option<SlotId>) -> Startup {
        self.addressed = None;
        let is_embedded = dom::is_embedded();
        if !is_embedded {
            self.tab_state.slot = stash::recover(self.tab_state.slot).await;
        }
        let (platform, folder) =
            (Platform::system(), platform::data_folder().filter(|_| !is_embedded));
        let autosaves = || Some(Autosaves::new(platform.disk.clone(), folder.as_ref()?));
        let open = |id: Option<SlotId>| {
            let restored = autosaves()?.open(id?, SlotState::LastSeen).ok()?;
            Some(LoadedFile::of_autosave(restored))
        };
        let own = || open(self.tab_state.slot);
        let newest =
            || open(autosaves()?.newest().filter(|it| it.edited.is_some()).map(|it| it.id));

        let read_given = |name: String| {
            let presentation = Presentation::of_link(&dom::address())?;
            let file = LoadedFile::read(&*platform.disk, Path::new(&name), &Overrides::default())?;
            anyhow::Ok((file, presentation))
        };
        let reloaded =
            open(rescued).or_else(|| (self.tab_state.address == dom::address()).then(own)?);
        let (given, presentation, unopened) =
            match reloaded.is_none().then(given_name).flatten().map(read_given) {
                Some(Ok((file, presentation))) => (Some(file), presentation, None),
                Some(Err(error)) => (None, Presentation::default(), Some(error.to_string())),
                None => (None, Presentation::default(), None),
            };
        let is_given = given.is_some();
        let file = reloaded.or(given).or_else(own).or_else(newest);
        // A show has a soup on the board behind it.
        self.began_as_soup =
            matches!(file, None | Some(LoadedFile::Soup(_))) || presentation.show.is_some();

        let resumed_at = match &file {
            Some(LoadedFile::World { opened, .. }) if !is_given => Some(opened.world.generation),
            _ => None,
        };
        let launch = Launch {
            seed: self.seed,
            file,
            presentation,
            is_embedded,
            palette: link::palette_in(&dom::address()),
            is_touch: dom::matches_media("(pointer: coarse)") && !is_embedded,
            starts_paused: dom::matches_media("(prefers-reduced-motion: reduce)"),
            ..Launch::new(WorldOptions::default(), platform, folder)
        };
        Startup { launch, resumed_at, unopened }
    }

    /// Brings the address and the note for a reload up to date with the world on screen.
    pub fn follow(&mut self, controller: &ControllerHandle) {
        let Some(report) =
            controller.report().filter(|it| !it.world.is_replay && !dom::is_embedded())
        else {
            return;
        };
        let is_as_it_began = report.world.start == 0 && !report.is_edited;
        let state = (report.world, report.is_edited);
        if self.addressed.replace(state).map_or(!is_as_it_began, |old| old != state) {
            address_of(&report).into_iter().for_each(|address| dom::set_address(&address));
            self.address = dom::address();
        }
        if report.is_edited {
            platform::js::ask_to_persist();
        }
        let mut autosave_queue = controller.autosave_queue();
        let Some(lineage) =
            autosave_queue.newest.filter(|lineage| lineage.start == report.world.start)
        else {
            return;
        };
        // A soup that was only watched is not restored, so that a reload gives a new one.
        let slot =
            (!(self.began_as_soup && is_as_it_began)).then_some(autosave_queue.slot(lineage).id);
        let tab_state =
            TabState { version: TAB_STATE_VERSION, address: self.address.clone(), slot };
        if tab_state != self.tab_state {
            dom::write_tab_state(&serde_json::to_string(&tab_state).unwrap_or_default());
            self.tab_state = tab_state;
        }
    }
}

/// Returns the address for this world, if the address must change. A user who copies it must not send a world
/// that is no longer on screen.
fn address_of(report: &StatusReport) -> Option<String> {
    let page = platform::own_address()?;
    match report.source.as_ref().map(|source| &source.from) {
        Some(OpenedFrom::Link(fragment)) if !report.is_edited => Some(format!("{page}#{fragment}")),
        _ => {
            let soup =
                report.origin.map(|origin| ShareFormat::Link(page.clone()).to_soup(origin, None));
            linked().map(|_| soup.unwrap_or(page))
        }
    }
}

/// The engine that the address asks for. Fails with what to tell the user.
pub fn engine() -> Result<EngineChoice, &'static str> {
    match split_off_engine(&dom::address()).1 {
        None | Some("auto") => Ok(EngineChoice::Auto),
        Some("gpu") => Ok(EngineChoice::Gpu),
        Some("cpu") => Ok(EngineChoice::Cpu),
        Some(_) => Err("`engine` in the address is auto, gpu or cpu"),
    }
}

fn linked() -> Option<String> {
    link_in(&dom::address())
}

/// Returns the link, if the address names a world.
pub fn link_in(address: &str) -> Option<String> {
    link::fragment(&split_off_engine(address).0).map(|fragment| format!("#{fragment}"))
}

/// What to open for the world that the address or the page holds, if either does. A link that only says how to
/// show a world applies to the page's.
fn given_name() -> Option<String> {
    let own = || {
        let own = platform::own_page().filter(|own| page::contents(own).is_some())?;
        platform::receive(OWN_FILE, own.as_bytes());
        Some(OWN_FILE.into())
    };
    linked().filter(|link| link::names_world(link)).or_else(own).or_else(linked)
}
