//! A show: one world after another on an unattended screen.
//!
//! The user's own world stays paused behind it. Each world of the show is a `Slide`, and two of them play while one
//! fades into the next.

mod observer;
mod playlist;
mod slide;
mod visitor;

use std::time::Duration;

use futures_lite::future::Boxed;
use glam::DVec2;
pub use playlist::{Playlist, Worlds};
pub use slide::SlideSettings;
use slide::{Failure, Slide};
use visitor::Visitor;

use super::jobs::Snapshot;
use crate::{controller::LoadedFile, render::FrameContent, world::Size};

pub const USUAL_TIME_EACH: Duration = Duration::from_secs(90);
/// A world that has died or settled stays for this long before it begins to fade.
const SETTLED_TIME: Duration = Duration::from_secs(3);
const FADE_TIME: Duration = Duration::from_secs(2);
/// The show waits this long for a search before it takes a preset instead.
const SEARCH_TIMEOUT: Duration = Duration::from_secs(1);
/// A longer gap between two frames, as in a hidden tab, counts as this long.
const LONGEST_FRAME: Duration = Duration::from_secs(1);
/// A board has at most this many cells, and each has at least this many points along its side.
const MOST_CELLS: f64 = 160_000.0;
const LEAST_POINTS: f64 = 2.5;

/// Returns a board with the shape of a screen of this many points.
pub fn board_for(screen: egui::Vec2) -> Size {
    let screen = DVec2::new(screen.x.into(), screen.y.into());
    let cells = (screen / LEAST_POINTS.max((screen.element_product() / MOST_CELLS).sqrt())).round();
    Size::clamped(cells.x as u32, cells.y as u32)
}

/// Makes a show's first world for a board of the screen's shape, which is known only once the window is open.
pub type FirstWorld = Box<dyn FnOnce(Size) -> Option<LoadedFile>>;

pub struct Show {
    pub playlist: Playlist,
    pub each: Duration,
    pub is_paused: bool,
    /// This world comes before those of the playlist.
    first: Option<FirstWorld>,
    /// The show's own clock, which stands still while it is paused, and egui's time at the last frame.
    now: Duration,
    last_frame: Option<f64>,
    current: Option<Slide>,
    /// The world that is starting, or fading in.
    next: Option<Slide>,
    /// The time since which the current world has been due to end.
    due_since: Option<Duration>,
    visitor: Visitor,
    /// This ends when the controller of the last world that was dropped has finished.
    closing: Option<Boxed<()>>,
    /// The picture that the latest call of [`frame`](Self::frame) has chosen.
    pub content: Option<FrameContent>,
}

impl Show {
    pub fn new(first: Option<FirstWorld>, playlist: Playlist, each: Duration) -> Self {
        Self {
            playlist,
            each,
            is_paused: false,
            first,
            now: Duration::ZERO,
            last_frame: None,
            current: None,
            next: None,
            due_since: None,
            visitor: Visitor::new(),
            closing: None,
            content: None,
        }
    }

    /// Does a frame's work. It fails only if the device is lost, and then gives the reason.
    pub fn frame(&mut self, ui: &egui::Ui, settings: &SlideSettings) -> Result<(), String> {
        let elapsed = self.advance_clock(ui.input(|input| input.time));
        self.update_slides()?;
        self.move_on_if_due(settings);
        let (now, fade) = (self.now, self.fade());
        if !self.visitor.stops_camera(now) {
            self.current.iter_mut().chain(&mut self.next).for_each(|it| it.move_camera(elapsed));
        }
        // A stroke during a fade goes to the world that will stay.
        if let Some(slide) = if fade.is_some() { &mut self.next } else { &mut self.current }
            && let Some(camera) = slide.camera(settings)
        {
            self.visitor.draw_on(slide, camera, ui, now);
        }
        ui.ctx().set_cursor_icon(self.visitor.cursor(now));

        let scene = |slide: &Option<Slide>| slide.as_ref()?.scene(settings);
        self.content = match (scene(&self.current), scene(&self.next).zip(fade)) {
            (Some(old), Some((new, share))) => Some(FrameContent::Fade([old, new].into(), share)),
            (old, new) => {
                old.or(new.map(|(scene, _)| scene)).map(|it| FrameContent::Board(it.into()))
            }
        };
        if !self.is_paused || self.content.is_none() {
            ui.ctx().request_repaint();
        }
        Ok(())
    }

    fn advance_clock(&mut self, time: f64) -> Duration {
        let seconds = self
            .last_frame
            .replace(time)
            .filter(|_| !self.is_paused)
            .map_or(0.0, |last| time - last);
        let elapsed = Duration::try_from_secs_f64(seconds).unwrap_or_default().min(LONGEST_FRAME);
        self.now += elapsed;
        elapsed
    }

    fn update_slides(&mut self) -> Result<(), String> {
        let plays = !self.is_paused && !self.visitor.pauses_world(self.now);
        for slot in [&mut self.current, &mut self.next] {
            match slot.as_mut().map(|slide| slide.update(self.now, plays)) {
                Some(Err(Failure::Device(reason))) => return Err(reason),
                Some(Err(Failure::World(reason))) => {
                    log::warn!("{reason}");
                    // The playlist may have nothing else, and the screen must not stay blank.
                    self.first = Some(Box::new(|_| Some(playlist::any_preset())));
                    *slot = None;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Returns the next world's share of the picture, once it has begun to fade in.
    fn fade(&self) -> Option<f32> {
        let time = (self.now - self.next.as_ref()?.shown_at?).div_duration_f32(FADE_TIME);
        Some(if self.current.is_some() { egui::emath::ease_in_ease_out(time) } else { 1.0 })
    }

    fn move_on_if_due(&mut self, settings: &SlideSettings) {
        if self.fade().is_some_and(|share| share >= 1.0) {
            let old = std::mem::replace(&mut self.current, self.next.take());
            self.closing = old.map(|slide| Box::pin(slide.controller.close()) as _);
            self.due_since = None;
        }
        self.playlist.prepare(settings.board);
        let has_passed =
            |since: Option<Duration>, time| since.is_some_and(|then| self.now >= then + time);
        let is_over = |slide: &Slide| {
            !slide.is_replay() && has_passed(slide.shown_at, self.each + FADE_TIME)
                || has_passed(slide.settled_at, SETTLED_TIME)
        };
        if self
            .current
            .as_ref()
            .is_none_or(|it| is_over(it) && !self.visitor.delays_next_world(self.now))
        {
            self.due_since.get_or_insert(self.now);
        }
        if self.due_since.is_some() && self.next.is_none() {
            let is_overdue = self.current.is_some() && has_passed(self.due_since, SEARCH_TIMEOUT);
            let file = self
                .first
                .take()
                .and_then(|make| make(settings.board))
                .or_else(|| self.playlist.take(is_overdue));
            self.next = file.map(|file| Slide::start(file, settings));
            self.visitor.reset();
        }
    }

    #[cfg(test)]
    pub fn current_report(&self) -> Option<&crate::controller::StatusReport> {
        self.current.as_ref()?.report.as_ref()
    }

    /// Moves on to the next world now.
    pub fn skip(&mut self) {
        self.due_since.get_or_insert(self.now);
    }

    /// Whether someone has touched the screen in the last moments.
    pub fn has_visitor(&self) -> bool {
        self.visitor.has_pointed_lately(self.now)
    }

    /// Asks for the world that most of the picture is of.
    pub fn snapshot(&mut self) -> Option<Snapshot> {
        let is_next = self.fade().is_some_and(|share| share > 0.5);
        Some(
            if is_next { &mut self.next } else { &mut self.current }
                .as_mut()?
                .controller
                .snapshot(),
        )
    }

    /// The future ends when the controllers have. A driver can crash if the program exits before that.
    pub fn close(self) -> impl Future<Output = ()> {
        let closed =
            [&self.current, &self.next].map(|slide| slide.as_ref().map(|it| it.controller.close()));
        async move {
            for closed in closed.into_iter().flatten() {
                closed.await;
            }
            if let Some(closing) = self.closing {
                closing.await;
            }
        }
    }
}
