//! What one line of a recording says after its time and generation.

use std::{fmt, str::FromStr};

use base64::{Engine as _, engine::general_purpose::STANDARD as BASE64};
use glam::{DVec2, IVec2};

use super::Millis;
use crate::{
    compositor::{Figure, Preview},
    formats::{
        command_text::{CommandText, Parsed, Words, cells, points},
        excerpt, spore,
    },
    render::{Framing, Look},
    session::Position,
    world::{Color, Command, Digest, Palette, Point, Symmetry},
};

/// A sample of the pointer or the camera eases in over the time between two samples.
pub const SAMPLE_MILLIS: Millis = 50;

/// How fast a world plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    PerSecond(u32),
    Unlimited,
}

impl Default for Speed {
    fn default() -> Self {
        Self::PerSecond(20)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PerSecond(speed) => speed.fmt(f),
            Self::Unlimited => f.write_str("max"),
        }
    }
}

impl FromStr for Speed {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "max" { Ok(Self::Unlimited) } else { text.parse().map(Self::PerSecond) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A command other than an advance or a load.
    Edit(Command),
    /// More points for the last stroke.
    To(Vec<Point>),
    /// A whole world, as a `.spore`.
    World(Vec<u8>),
    Restore(Position),
    /// Where the board's top-left cell lies on the plane from now on.
    Offset(IVec2),
    Play(bool),
    Speed(Speed),
    Tick,
    Pointer(Option<DVec2>, Millis),
    Camera(Framing, Millis),
    Tool(Preview),
    Guides(Symmetry),
    Grid(bool),
    Look(Look),
    /// `None` stands for the look's own colors.
    Palette(Option<Palette>),
    Digest(Digest),
    End,
}

impl Event {
    pub fn of(command: &Command) -> Self {
        match command {
            Command::Advance(_) => Self::Tick,
            Command::Load(world) => Self::World(spore::to_bytes(world)),
            _ => Self::Edit(command.clone()),
        }
    }
}

pub struct Seconds(pub Millis);

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:03}", self.0 / 1000, self.0 % 1000)
    }
}

impl FromStr for Seconds {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let seconds = text.parse::<f64>().ok().filter(|seconds| (0.0..=1e7).contains(seconds));
        seconds.map(|seconds| Self((seconds * 1000.0).round() as Millis)).ok_or(())
    }
}

fn figure_name(figure: Figure) -> &'static str {
    match figure {
        Figure::Line => "line",
        Figure::Rectangle => "rectangle",
        Figure::Oval => "oval",
        Figure::Block => "block",
        Figure::Disc => "disc",
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let over = |millis| {
            if millis == SAMPLE_MILLIS {
                String::new()
            } else {
                format!(" over {}", Seconds(millis))
            }
        };
        match self {
            Self::Edit(command) => CommandText(command).fmt(f),
            Self::To(path) => write!(f, "to{}", points(path)),
            Self::World(save) => write!(f, "world {}", BASE64.encode(save)),
            Self::Restore(position) => write!(f, "restore {position}"),
            Self::Offset(IVec2 { x, y }) => write!(f, "offset {x},{y}"),
            Self::Play(playing) => f.write_str(if *playing { "play" } else { "pause" }),
            Self::Speed(speed) => write!(f, "speed {speed}"),
            Self::Tick => write!(f, "tick"),
            Self::Pointer(None, _) => write!(f, "pointer off"),
            Self::Pointer(Some(at), millis) => {
                write!(f, "pointer {:.2},{:.2}{}", at.x, at.y, over(*millis))
            }
            Self::Camera(Framing::WholeBoard, millis) => write!(f, "camera fit{}", over(*millis)),
            Self::Camera(Framing::Part { center, extent }, millis) => {
                write!(
                    f,
                    "camera {:.2},{:.2} {:.2},{:.2}{}",
                    center.x,
                    center.y,
                    extent.x,
                    extent.y,
                    over(*millis)
                )
            }
            Self::Tool(Preview::None) => write!(f, "tool none"),
            Self::Tool(Preview::Pen(color)) => write!(f, "tool pen {}", color.name()),
            Self::Tool(Preview::Brush(color, diameter)) => {
                write!(f, "tool brush {} {diameter}", color.name())
            }
            Self::Tool(Preview::Aim(start, color)) => {
                write!(f, "tool aim{} {}", points(&[*start]), color.name())
            }
            Self::Tool(Preview::Eraser { diameter, erasing }) => {
                write!(f, "tool {} {diameter}", if *erasing { "erasing" } else { "eraser" })
            }
            Self::Tool(Preview::Figure(figure, start, color)) => {
                write!(f, "tool {}{} {}", figure_name(*figure), points(&[*start]), color.name())
            }
            Self::Tool(Preview::Selection(a, b)) => write!(f, "tool select{}", points(&[*a, *b])),
            Self::Tool(Preview::Paste(pattern)) => write!(f, "tool paste {}", cells(pattern)),
            Self::Grid(on) => f.write_str(if *on { "grid on" } else { "grid off" }),
            Self::Guides(symmetry) => write!(f, "guides {symmetry}"),
            Self::Look(look) => write!(f, "look {}", look.name()),
            Self::Palette(Some(palette)) => write!(f, "palette {palette}"),
            Self::Palette(None) => write!(f, "palette off"),
            Self::Digest(digest) => write!(f, "digest {digest}"),
            Self::End => write!(f, "end"),
        }
    }
}

impl Words<'_> {
    fn pair(&mut self, what: &str, least: f64) -> Parsed<DVec2> {
        self.read(what, |word| {
            let number =
                |text: &str| text.parse().ok().filter(|number| (least..=1e7).contains(number));
            word.split_once(',').and_then(|(x, y)| Some(DVec2::new(number(x)?, number(y)?)))
        })
    }

    fn place(&mut self) -> Parsed<DVec2> {
        self.pair("a place such as 12.5,34", -1e7)
    }

    fn over(&mut self) -> Parsed<Millis> {
        if self.skip("over") {
            self.value("a time in seconds").map(|Seconds(millis)| millis)
        } else {
            Ok(SAMPLE_MILLIS)
        }
    }

    /// Reads a figure's preview. Its color is empty if the line gives none.
    fn figure_preview(&mut self, figure: Figure) -> Parsed<Preview> {
        let start = self.point()?;
        let color = if self.0.peek().is_some() { self.color()? } else { Color::Empty };
        Ok(Preview::Figure(figure, start, color))
    }

    fn preview(&mut self) -> Parsed<Preview> {
        Ok(match self.read("a tool", Some)? {
            "none" => Preview::None,
            "pen" => Preview::Pen(self.color()?),
            name @ ("eraser" | "erasing") => {
                Preview::Eraser { diameter: self.diameter()?, erasing: name == "erasing" }
            }
            "line" => self.figure_preview(Figure::Line)?,
            "rectangle" => self.figure_preview(Figure::Rectangle)?,
            "oval" => self.figure_preview(Figure::Oval)?,
            "block" => self.figure_preview(Figure::Block)?,
            "disc" => self.figure_preview(Figure::Disc)?,
            "brush" => Preview::Brush(self.color()?, self.diameter()?),
            "aim" => Preview::Aim(self.point()?, self.color()?),
            "select" => Preview::Selection(self.point()?, self.point()?),
            "paste" => Preview::Paste(self.pattern()?),
            name => return Err(format!("`{}` is not a tool", excerpt(name))),
        })
    }

    /// Reads the rest of the line as an event.
    pub fn event(mut self) -> Parsed<Event> {
        let event = match self.read("an action", Some)? {
            "to" => Event::To(self.path()?),
            "world" => {
                Event::World(self.read("a save in Base64", |word| BASE64.decode(word).ok())?)
            }
            "restore" => Event::Restore(self.value("a position")?),
            "offset" => Event::Offset(self.place()?.as_ivec2()),
            "play" => Event::Play(true),
            "pause" => Event::Play(false),
            "speed" => {
                Event::Speed(self.value("a whole number of generations a second, or `max`")?)
            }
            "tick" => Event::Tick,
            "pointer" if self.skip("off") => Event::Pointer(None, SAMPLE_MILLIS),
            "pointer" => Event::Pointer(Some(self.place()?), self.over()?),
            "camera" if self.skip("fit") => Event::Camera(Framing::WholeBoard, self.over()?),
            "camera" => {
                let (center, extent) =
                    (self.place()?, self.pair("a width and height such as 80,60", 0.01)?);
                Event::Camera(Framing::Part { center, extent }, self.over()?)
            }
            "tool" => Event::Tool(self.preview()?),
            "grid" => Event::Grid(self.read("`on` or `off`", |word| {
                ["on", "off"].contains(&word).then_some(word == "on")
            })?),
            "guides" => Event::Guides(self.symmetry()?),
            "look" => Event::Look(
                self.value(&format!("one of the looks {}", Look::ALL.map(Look::name).join(", ")))?,
            ),
            "palette" if self.skip("off") => Event::Palette(None),
            "palette" => {
                Event::Palette(Some(self.value("a palette's name, ten hex colors, or `off`")?))
            }
            "digest" => Event::Digest(self.value("a digest")?),
            "end" => Event::End,
            verb => Event::Edit(self.edit(verb)?),
        };
        self.end().map(|()| event)
    }
}
