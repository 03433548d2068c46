//! How a link or a command asks for its world to be shown. docs/sharing.md has the options.

use std::{ops::RangeInclusive, time::Duration};

use glam::DVec2;

use super::show::Worlds;
use crate::{
    formats::{excerpt, link},
    record::Speed,
    render::{Framing, Look},
};

/// The seconds for which a show may be asked to keep each world.
pub const SECONDS_EACH: RangeInclusive<f64> = 1.0..=1e6;
/// No board is so large, and the limit keeps a camera's arithmetic finite.
const FARTHEST_CELL: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkedCamera {
    Showing(Framing),
    /// The board is cropped to fill the window.
    Filling,
}

/// What is `None` stays as it would be without the link.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Presentation {
    pub hides_controls: bool,
    pub look: Option<Look>,
    pub speed: Option<Speed>,
    pub camera: Option<LinkedCamera>,
    pub plays: Option<bool>,
    /// The world is the first of a show, which goes on with these.
    pub show: Option<Worlds>,
    pub each: Option<Duration>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot open the link: `{option}`: it must be {expected}")]
pub struct BadViewOption {
    option: String,
    expected: String,
}

/// Returns the value of a link's option, if it has that one.
fn value<T>(
    link: &str,
    name: &str,
    expected: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>, BadViewOption> {
    let bad = |text| BadViewOption {
        option: excerpt(&format!("{name}={text}")),
        expected: expected.into(),
    };
    link::option_in(link, name).map(|text| parse(&text).ok_or_else(|| bad(text))).transpose()
}

fn on_or_off(text: &str) -> Option<bool> {
    matches!(text, "on" | "off").then_some(text == "on")
}

fn camera(text: &str) -> Option<LinkedCamera> {
    let framing = match text {
        "fill" => return Some(LinkedCamera::Filling),
        "fit" => Framing::WholeBoard,
        _ => {
            let number =
                |text: &str| text.parse().ok().filter(|it: &f64| it.abs() <= FARTHEST_CELL);
            let [x, y, width, height] =
                text.split(',').map(number).collect::<Option<Vec<_>>>()?[..]
            else {
                return None;
            };
            let extent = Some(DVec2::new(width, height)).filter(|it| it.min_element() >= 1.0)?;
            Framing::Part { center: DVec2::new(x, y), extent }
        }
    };
    Some(LinkedCamera::Showing(framing))
}

impl Presentation {
    /// Text that is not a link asks for nothing.
    pub fn of_link(link: &str) -> Result<Self, BadViewOption> {
        let looks = format!("one of {}", Look::ALL.map(Look::name).join(", "));
        let seconds = format!("seconds from {} to {}", SECONDS_EACH.start(), SECONDS_EACH.end());
        Ok(Self {
            hides_controls: value(link, "controls", "on or off", on_or_off)? == Some(false),
            look: value(link, "look", &looks, |text| {
                Look::ALL.into_iter().find(|it| it.name() == text)
            })?,
            speed: value(
                link,
                "speed",
                "a whole number of generations a second, or max",
                Self::speed,
            )?,
            camera: value(link, "camera", "fit, fill, or X,Y,WIDTH,HEIGHT in cells", camera)?,
            plays: value(link, "play", "on or off", on_or_off)?,
            show: value(link, "show", "presets, favorites or surprises", |text| match text {
                "" => Some(Worlds::Presets),
                name => Worlds::named(name),
            })?,
            each: value(link, "each", &seconds, |text| {
                text.parse()
                    .ok()
                    .filter(|it| SECONDS_EACH.contains(it))
                    .map(Duration::from_secs_f64)
            })?,
        })
    }

    /// Reads a speed at which something happens.
    pub fn speed(text: &str) -> Option<Speed> {
        text.parse().ok().filter(|&speed| speed != Speed::PerSecond(0))
    }
}

/// A world as it is on screen, for another page to embed.
#[derive(Clone, Copy)]
pub struct Embedding {
    pub look: Look,
    pub speed: Speed,
    pub plays: bool,
    /// The view in the board's coordinates, and where the board lies on the plane.
    pub framing: Framing,
    pub offset: glam::IVec2,
    /// The shape of the part of the board that is in view.
    pub shape: DVec2,
}

impl Embedding {
    const LONGER_SIDE: f64 = 640.0;

    /// Returns the HTML element that shows a link's world so.
    pub fn iframe(self, link: &str) -> String {
        let plays = if self.plays { "on" } else { "off" };
        let mut options = vec![
            ("controls", "off".into()),
            ("look", self.look.name().into()),
            ("speed", self.speed.to_string()),
            ("play", plays.into()),
        ];
        // A whole world opens with its present board at the plane's origin. Any other is played from its start.
        let is_whole = link::option_in(link, "world").is_some();
        let framing = if is_whole { self.framing } else { self.framing.shifted(self.offset) };
        if let Framing::Part { center, extent } = framing {
            let numbers = [center.x, center.y, extent.x.max(1.0), extent.y.max(1.0)];
            options.push(("camera", numbers.map(|it| format!("{it:.1}")).join(",")));
        }
        let source =
            link::with_view_options(link, &options).replace('&', "&amp;").replace('"', "&quot;");
        let DVec2 { x, y } = (self.shape * Self::LONGER_SIDE / self.shape.max_element()).round();
        format!(
            "<iframe src=\"{source}\" width=\"{x}\" height=\"{y}\" title=\"Sporelife\" loading=\"lazy\" \
             style=\"border: 0; max-width: 100%; height: auto; aspect-ratio: {x} / {y}\"></iframe>"
        )
    }
}
