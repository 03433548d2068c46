//! Drives a controller as the interface would, with a fake clock and a disk that can fail.
use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{self, Receiver},
    },
    time::{Duration, Instant},
};

use crate::{
    controller::{
        ControllerHandle, Edit, LoadedFile, Notice, Request, Start, StatusReport, Updates,
        loaded_file::OpenedFrom,
    },
    formats::{Opened, Output, spore},
    platform::{
        Platform,
        fake::{FakeClock, FaultyDisk},
    },
    render::Hardware,
    session::Gesture,
    storage::{Autosave, Autosaves},
    testing::*,
    world::*,
};

pub const UNDO: Request = Request::Edit(Edit::Undo);
pub const REDO: Request = Request::Edit(Edit::Redo);
pub const CLEAR: Request = Request::Edit(Edit::Command(Command::Clear, Gesture::Begins));
pub const STEP: Request = Request::Step { forward: true };

pub fn command(command: Command) -> Request {
    Request::Edit(Edit::Command(command, Gesture::Begins))
}

pub fn dot(cell: Point) -> Request {
    command(Command::Paint { shape: Shape::Path(vec![cell]), color: Color::Red })
}

pub fn restore(autosave: &Autosave) -> Request {
    Request::Restore(autosave.slot.id, autosave.state)
}

pub fn save_as(path: &Path) -> Request {
    Request::SaveAs(path.into(), Output::Spore)
}

pub fn start_with(world: World) -> Start {
    Start {
        hardware: Hardware::default(),
        origin: WorldOptions::default().origin(Size::default(), 0),
        loaded: Some(LoadedFile::World {
            opened: Opened::plain(world).into(),
            living: None,
            from: OpenedFrom::Unnamed,
        }),
        view_state: Default::default(),
        data_folder: None,
    }
}

pub fn saved(path: &Path) -> World {
    spore::read(&std::fs::read(path).unwrap()).unwrap()
}

/// A computer with one data folder, on which windows are opened and closed.
pub struct Machine {
    folder: tempfile::TempDir,
    pub disk: Arc<FaultyDisk>,
}

impl Machine {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), disk: Arc::default() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Opens a window on a small board whose cells never change. Its seed tells it from other windows' boards.
    pub fn window(&self, seed: u32) -> User {
        let (size, soup) = (Size::clamped(16, 16), Soup::of(10, 1, seed));
        let world = World::soup(size, "B/S012345678".parse().unwrap(), Edges::Wall, soup);
        self.window_on(Hardware::default(), world, FakeClock::still())
    }

    pub fn window_on(&self, hardware: Hardware, world: World, clock: Arc<FakeClock>) -> User {
        let data_folder = Some(self.path("data"));
        let start = Start { hardware, data_folder, ..start_with(world) };
        let platform = Platform { clock: clock.clone(), disk: self.disk.clone() };
        let (wake, wakes) = mpsc::channel();
        let controller = ControllerHandle::start(start, platform, move || _ = wake.send(()));
        let mut user = User { controller, clock, notices: Vec::new(), wakes };
        user.until(|user, updates| updates.report.is_some() && user.offered().is_some());
        user
    }

    /// Returns the autosaved worlds, newest first.
    pub fn autosaves(&self) -> Vec<World> {
        self.kept().into_iter().map(|(_, world)| world).collect()
    }

    pub fn kept(&self) -> Vec<(Autosave, World)> {
        let mut autosaves = Autosaves::new(self.disk.clone(), &self.path("data"));
        let all = autosaves.list();
        all.iter()
            .map(|kept| (*kept, autosaves.open(kept.slot.id, kept.state).unwrap().0))
            .collect()
    }
}

pub struct User {
    pub controller: ControllerHandle,
    pub clock: Arc<FakeClock>,
    pub notices: Vec<Notice>,
    wakes: Receiver<()>,
}

impl User {
    /// Checks `done` each time that the controller wakes the interface.
    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&Self, &Updates) -> bool) -> Updates {
        self.check_between(|user| _ = user.wakes.recv_timeout(HANG_LIMIT), done)
    }

    /// Checks `done` all the time, for a change that wakes nobody or a check that moves the clock.
    #[track_caller]
    pub fn poll_until(&mut self, done: impl Fn(&Self, &Updates) -> bool) -> Updates {
        self.check_between(|_| std::thread::yield_now(), done)
    }

    #[track_caller]
    fn check_between(
        &mut self,
        wait: fn(&Self),
        done: impl Fn(&Self, &Updates) -> bool,
    ) -> Updates {
        let started = Instant::now();
        loop {
            let mut updates = self.controller.updates();
            self.notices.append(&mut updates.notices);
            if done(self, &updates) {
                return updates;
            }
            assert!(started.elapsed() < HANG_LIMIT, "the controller never reached that state");
            wait(self);
        }
    }

    /// Waits for the requests, though not for what they leave to the background.
    #[track_caller]
    pub fn asks(&mut self, requests: impl IntoIterator<Item = Request>) -> StatusReport {
        requests.into_iter().for_each(|request| self.controller.send(request));
        let is_current = |user: &Self, updates: &Updates| {
            updates.report.as_ref().unwrap().handled == user.controller.sent()
        };
        self.until(is_current).report.unwrap()
    }

    /// Waits for the requests and their background work, and returns a report from after that.
    #[track_caller]
    pub fn does(&mut self, requests: impl IntoIterator<Item = Request>) -> StatusReport {
        self.asks(requests);
        self.until(|_, updates| updates.in_progress.is_empty());
        self.asks([Request::Watch(None, Default::default())])
    }

    pub fn world(&mut self) -> World {
        let world = self.controller.snapshot();
        self.asks([]);
        block_on(world).unwrap().unpacked()
    }

    /// Lets the clock move on, and waits for any autosave that falls due.
    pub fn waits(&mut self, time: Duration) {
        self.waits_for_autosaves();
        self.clock.advance(time);
        self.does([]);
        self.waits_for_autosaves();
    }

    pub fn waits_half_a_minute(&mut self) {
        self.waits(Duration::from_secs(31));
    }

    /// Waits until the autosave queue is empty. Each write also sends a list, and at most two writes are
    /// queued, so the third list is one that was requested here.
    fn waits_for_autosaves(&mut self) {
        let lists = |user: &Self| {
            user.notices.iter().filter(|it| matches!(it, Notice::Autosaves(_))).count()
        };
        let before = lists(self);
        self.asks([const { Request::ListAutosaves }; 3]);
        self.until(|user, _| lists(user) >= before + 3);
    }

    /// Whether the window may close, or why not.
    pub fn asks_to_close(&mut self, request: Request) -> Result<(), String> {
        self.does([request]);
        let answer = self.notices.iter().rposition(|it| matches!(it, Notice::Closable(_)));
        let Notice::Closable(answer) = self.notices.remove(answer.unwrap()) else { unreachable!() };
        answer
    }

    /// Returns earlier windows' autosaves. The list comes from a background queue, in no fixed order with other
    /// notices.
    pub fn offered(&self) -> Option<&[Autosave]> {
        self.notices.iter().find_map(|notice| match notice {
            Notice::Autosaves(kept) => Some(kept.as_slice()),
            _ => None,
        })
    }

    pub fn was_asked_for_a_path(&mut self) -> bool {
        self.notices.extract_if(.., |notice| matches!(notice, Notice::NeedsPath(_))).count() > 0
    }

    pub fn errors(&self) -> Vec<&str> {
        let text = |notice| match notice {
            &Notice::Error(ref text) | &Notice::Lost(ref text) | &Notice::WorldError(ref text) => {
                Some(text.as_str())
            }
            _ => None,
        };
        self.notices.iter().filter_map(text).collect()
    }

    #[track_caller]
    pub fn quits(&mut self) {
        let hung = async {
            futures_timer::Delay::new(HANG_LIMIT).await;
            panic!("the controller never finished")
        };
        block_on(futures_lite::future::or(self.controller.close(), hung));
        self.notices.append(&mut self.controller.updates().notices);
    }
}
