//! The order in which notices and reports reach the interface.

use std::{
    sync::{Arc, Mutex, mpsc},
    time::Duration,
};

use super::harness::{Machine, start_with};
use crate::{
    controller::{ControllerHandle, Notice, Request},
    platform::{Platform, fake::FakeClock, lock},
    world::*,
};

#[test]
fn an_opened_worlds_living_cells_are_never_told_before_its_board() {
    let machine = Machine::new();
    let path = machine.path("block.rle");
    std::fs::write(&path, "x = 2, y = 2, rule = B3/S23:T40,30\n2o$2o!").unwrap();
    let soup = Soup::of(10, 1, 1);
    let world = World::soup(Size::clamped(16, 16), "B3/S23".parse().unwrap(), Edges::Wall, soup);
    let start = start_with(world);

    // This interface is as quick as any can be: it reads every change at the moment that it is made.
    let (link, (notify, told)) = (Arc::new(Mutex::new(None::<ControllerHandle>)), mpsc::channel());
    let listener = Arc::downgrade(&link);
    let look = move || {
        let Some(link) = listener.upgrade() else { return };
        let Some(updates) = lock(&link).as_ref().map(ControllerHandle::updates) else { return };
        if updates.notices.iter().any(|notice| matches!(notice, Notice::Living(_))) {
            _ = notify.send(updates.report.map(|report| report.setup.size));
        }
    };
    let platform = Platform { clock: FakeClock::still(), disk: machine.disk.clone() };
    let started = ControllerHandle::start(start, platform, look);
    lock(&link).insert(started).send(Request::Open(path, Default::default()));
    assert_eq!(told.recv_timeout(Duration::from_secs(90)), Ok(Some(Size::clamped(40, 30))));
}
