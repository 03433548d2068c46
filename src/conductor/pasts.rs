//! Where each line of the history came from.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use super::error::Outcome;
use crate::{
    formats::About,
    numbers::walls::WallWatch,
    session::{Care, Position, Session},
    world::{Origin, PackedWorld},
};

/// What was opened.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub path: Option<PathBuf>,
    pub about: About,
}

#[derive(Default)]
pub struct Past {
    /// Of a soup or a preset.
    pub origin: Option<Origin>,
    pub source: Option<Arc<Source>>,
    /// For a pattern that was made for a plane without end.
    pub walls: Option<WallWatch>,
}

impl Past {
    pub fn of_soup(origin: Origin) -> Self {
        Self { origin: Some(origin), ..Self::default() }
    }
}

#[derive(Default)]
pub struct Pasts {
    /// By the start of the line.
    lines: HashMap<Position, Past>,
    /// Where the generations that the walls were last watched for led.
    pub watched_to: Position,
    /// The last world to touch a wall, as it did so, and what it came from.
    pub at_wall: Option<(Arc<PackedWorld>, Option<Arc<Source>>)>,
    /// The user has yet to be told of it.
    pub is_at_wall_news: bool,
}

impl Pasts {
    /// For the line that the session has just started.
    pub fn note(&mut self, session: &Session, past: Past) {
        self.lines.insert(session.line().start, past);
    }

    /// Present while nothing but generations has changed the world.
    pub fn origin(&self, session: &Session) -> Option<Origin> {
        self.lines
            .get(&session.line().start)?
            .origin
            .filter(|_| session.line().care == Care::Untouched)
    }

    pub fn source(&self, session: &Session) -> Option<Arc<Source>> {
        self.lines.get(&session.line().start)?.source.clone()
    }

    /// A pasted pattern is watched like an opened one, unless it lies in a soup or at a wall.
    pub async fn note_paste(&mut self, session: &mut Session) -> Outcome {
        let walls = &mut self.lines.entry(session.line().start).or_default().walls;
        if walls.is_none() {
            *walls = WallWatch::if_clear(session.simulation().await?).await?;
        }
        Ok(())
    }

    /// Returns how many generations may pass before the next call.
    pub async fn watch_walls(&mut self, session: &mut Session) -> Outcome<u64> {
        let Some(Past { walls: Some(walls), source, .. }) =
            self.lines.get_mut(&session.line().start)
        else {
            return Ok(u64::MAX);
        };
        // A copy, so that a touch is noted only together with its world.
        let mut watch = *walls;
        if self.watched_to != session.position() {
            watch.forget();
        }
        let clear = watch.look(session.under_way().await?).await?;
        if watch.touched_at != walls.touched_at {
            (self.at_wall, self.is_at_wall_news) =
                (Some((session.capture().await?, source.clone())), true);
        }
        *walls = watch;
        Ok(clear)
    }
}
