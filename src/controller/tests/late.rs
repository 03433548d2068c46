//! Tests on a device whose results arrive late. The controller runs on the test's own thread, so that the clock
//! moves only while it waits.

use std::time::Duration;

use futures_lite::future::BoxedLocal;

use super::harness::*;
use crate::{
    controller::{ControllerHandle, Request, Start, StatusReport},
    engine::Engine,
    platform::{Clock, Platform},
    record::{Speed, ViewState},
    render::Hardware,
    testing::*,
    world::*,
};

const PROMPTLY: Duration = LateDevice::LATENCY.saturating_add(Duration::from_millis(50));

struct Window {
    device: LateDevice,
    controller: ControllerHandle,
    main_loop: BoxedLocal<()>,
}

fn world(rule: &str) -> World {
    soup("64x48", rule, 30, 1)
}

impl Window {
    fn playing(rule: &str, speed: u32) -> Self {
        let device = LateDevice::new();
        let start = Start { hardware: Hardware::all_on(&device.gpu), ..start_with(world(rule)) };
        let platform = Platform { clock: device.clock.clone(), ..Platform::system() };
        let (controller, main_loop) = ControllerHandle::new(start, platform, || ());
        let mut window = Self { device, controller, main_loop: main_loop() };
        while window.tick().is_none() {}
        window.controller.send(Request::Watch(Some(at(5, 5)), ViewState::default()));
        window.controller.send(Request::Speed(Speed::PerSecond(speed)));
        window.controller.send(Request::Play(true));
        window.reports_during(Duration::from_millis(700));
        window
    }

    fn tick(&mut self) -> Option<StatusReport> {
        self.device.settle(self.main_loop.as_mut());
        self.device.clock.advance(LateDevice::TICK);
        self.controller.updates().report
    }

    fn reports_during(&mut self, time: Duration) -> Vec<StatusReport> {
        (0..time.div_duration_f64(LateDevice::TICK) as u32).filter_map(|_| self.tick()).collect()
    }

    /// Sends a request, and returns the first report that `shows` it. That must come within a round trip and 50
    /// ms.
    #[track_caller]
    fn sees(&mut self, request: Request, shows: impl Fn(&StatusReport) -> bool) -> StatusReport {
        let started = self.device.clock.now();
        self.controller.send(request);
        loop {
            assert!(self.device.clock.since(started) <= PROMPTLY);
            if let Some(report) =
                self.tick().filter(|it| it.handled == self.controller.sent() && shows(it))
            {
                return report;
            }
        }
    }
}

fn changes(reports: &[StatusReport], generation: impl Fn(&StatusReport) -> u64) -> usize {
    reports.chunk_by(|a, b| generation(a) == generation(b)).count() - 1
}

#[test]
fn every_speed_holds_with_its_pictures_its_census_and_its_plot() {
    for (rule, speed) in
        [("B3/S23/E4/D5/R9/M/F", 20), ("B3/S23/E4/D5/R9/M/F", 1000), ("B3/S23", 5000)]
    {
        let reports = Window::playing(rule, speed).reports_during(Duration::from_secs(1));
        let shown = |report: &StatusReport| report.board.as_ref().unwrap().generation;
        let (first, last) = (&reports[0], &reports[reports.len() - 1]);
        let played = shown(last) - shown(first);
        assert!(played >= u64::from(speed) * 9 / 10, "{played} at {speed}");
        assert!(changes(&reports, shown) >= speed.min(60) as usize - 2, "pictures at {speed}");
        assert!(changes(&reports, |report| report.census.0) >= 8, "censuses at {speed}");

        let plotted = *last.plot.samples.last().unwrap();
        let mut reference = Engine::on_cpu(world(rule));
        reference.apply(&Command::Advance(plotted.generation)).unwrap();
        assert_eq!(plotted.population, reference.census(None).unwrap().population);
        assert!(plotted.generation > shown(last) * 9 / 10 && last.plot.breaks.is_empty());
    }
}

#[test]
fn a_stall_at_a_low_speed_is_followed_by_no_freeze_and_no_leap() {
    let mut window = Window::playing("B3/S23/E4/D5/R9/M/F", 20);
    let first = window.tick().unwrap().status.target;
    // On a software driver, board updates become rare when the engine falls behind.
    window.device.clock.advance(Duration::from_millis(250));
    window.reports_during(Duration::from_millis(250));
    let paused = window.sees(Request::Play(false), |report| !report.playing);
    assert!(
        (9..=11).contains(&(paused.status.generation - first)),
        "{}",
        paused.status.generation - first
    );
}

#[test]
fn a_pause_a_stroke_and_a_change_of_rule_show_within_a_round_trip_and_50_ms() {
    let mut window = Window::playing("B3/S23/E4/D5/R9/M/F", 1000);
    let rule = "B3/S23/E4/D5/R7/M/F".parse().unwrap();
    window.sees(command(Command::SetRule(rule)), |report| {
        report.board.as_ref().unwrap().setup.rule == rule
    });

    let erase = |diameter| command(Command::Erase { path: vec![at(32, 24)], diameter });
    for edit in [dot(at(1, 1)), erase(5)] {
        let before = window.reports_during(Duration::from_millis(300)).pop().unwrap().status;
        window.sees(edit, |report| report.board.as_ref().unwrap().generation >= before.target);
    }

    window.reports_during(Duration::from_millis(300));
    let paused = window.sees(Request::Play(false), |report| !report.playing);
    let (board, generation) = (paused.board.unwrap(), paused.status.target);
    assert_eq!([paused.status.generation, paused.census.0, board.generation], [generation; 3]);

    // As in the window, the textures are dropped once the next have come, so that their memory is reused.
    let StatusReport { pointed, status, .. } =
        window.sees(dot(at(5, 5)), move |report| report.board.as_ref() != Some(&board));
    assert_eq!(pointed, Some((at(5, 5), Cell::fresh(Color::Red))));

    assert!(status.movers > 0);
    let erased = window.sees(erase(51), |report| report.status.movers < status.movers);
    assert_eq!(erased.board.unwrap().mover_count as usize, erased.status.movers);
}
