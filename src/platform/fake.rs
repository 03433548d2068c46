//! A clock that stands still and a disk that fails, for tests.

use std::{
    any::Any,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use futures_lite::{FutureExt, future::Boxed};

use super::{
    cancel::CancelToken,
    clock::{Clock, Instant},
    disk::{AppendFile, Disk},
    host::FileSystem,
};

pub struct FakeClock(Mutex<ClockState>);

struct ClockState {
    now: Instant,
    /// The clock advances this much each time that it is read.
    tick: Duration,
    alarms: Vec<(Instant, CancelToken)>,
}

impl FakeClock {
    pub fn ticking(tick: Duration) -> Arc<Self> {
        Arc::new(Self(Mutex::new(ClockState { now: Instant::now(), tick, alarms: Vec::new() })))
    }

    pub fn still() -> Arc<Self> {
        Self::ticking(Duration::ZERO)
    }

    pub fn set_tick(&self, tick: Duration) {
        self.0.lock().unwrap().tick = tick;
    }

    pub fn advance(&self, time: Duration) -> Instant {
        let mut face = self.0.lock().unwrap();
        face.now += time;
        let now = face.now;
        face.alarms.extract_if(.., |(time, _)| *time <= now).for_each(|(_, alarm)| alarm.request());
        now
    }
}

impl Clock for FakeClock {
    fn now(&self) -> Instant {
        let tick = self.0.lock().unwrap().tick;
        self.advance(tick)
    }

    fn sleep_until(&self, time: Instant) -> Boxed<()> {
        let alarm = CancelToken::default();
        self.0.lock().unwrap().alarms.push((time, alarm.clone()));
        self.advance(Duration::ZERO);
        async move { alarm.requested().await }.boxed()
    }
}

/// The real file system, with faults.
#[derive(Default)]
pub struct FaultyDisk {
    faults: Mutex<Faults>,
    gate: Mutex<()>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Faults {
    /// Every write fails when it is nearly done.
    pub is_full: bool,
    /// The change after this many more fails, once.
    pub fails_after: Option<u32>,
    pub panics: bool,
}

impl FaultyDisk {
    pub fn set(&self, faults: Faults) {
        *self.faults.lock().unwrap() = faults;
    }

    /// Whole files are neither read nor written until the result is dropped.
    pub fn stall(&self) -> MutexGuard<'_, ()> {
        self.gate.lock().unwrap()
    }

    fn change(&self, needs_room: bool) -> io::Result<()> {
        let mut faults = self.faults.lock().unwrap();
        let Faults { is_full, fails_after, panics } = *faults;
        faults.fails_after = fails_after.and_then(|count| count.checked_sub(1));
        drop(faults);
        assert!(!panics, "an injected panic");
        match fails_after {
            Some(0) => Err(io::ErrorKind::PermissionDenied.into()),
            _ if is_full && needs_room => Err(io::ErrorKind::StorageFull.into()),
            _ => Ok(()),
        }
    }
}

impl Disk for FaultyDisk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        drop(self.stall());
        FileSystem.read(path, limit)
    }

    fn read_end(&self, path: &Path, count: u64) -> io::Result<(u64, Vec<u8>)> {
        FileSystem.read_end(path, count)
    }

    fn age(&self, path: &Path) -> Option<Duration> {
        FileSystem.age(path)
    }

    fn replace(
        &self,
        path: &Path,
        fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        drop(self.stall());
        FileSystem.replace(path, &mut |out| fill(out).and_then(|()| self.change(true)))
    }

    fn append_to(&self, path: &Path) -> io::Result<Box<dyn AppendFile>> {
        self.change(true).and_then(|()| FileSystem.append_to(path))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.change(false).and_then(|()| FileSystem.rename(from, to))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.change(false).and_then(|()| FileSystem.remove(path))
    }

    fn exists(&self, path: &Path) -> bool {
        FileSystem.exists(path)
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        FileSystem.resolve(path)
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<String>> {
        FileSystem.names_in(folder)
    }

    fn lock_folder(&self, folder: &Path) -> io::Result<Box<dyn Any>> {
        FileSystem.lock_folder(folder)
    }

    fn hold(&self, name: &Path) -> Box<dyn Any + Send> {
        FileSystem.hold(name)
    }

    fn is_held(&self, name: &Path) -> bool {
        FileSystem.is_held(name)
    }
}
