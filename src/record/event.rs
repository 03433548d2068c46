//! What one line of a recording says after its time and generation.

use std::{
    fmt::{self, Write},
    str::{FromStr, SplitWhitespace},
    sync::Arc,
};

use base64::{Engine as _, engine::general_purpose::STANDARD as BASE64};
use glam::{DVec2, IVec2};

use super::Millis;
use crate::{
    compositor::{Figure, Preview},
    formats::{self, FormatError, Header, Run, excerpt, rle, rule_syntax, spore},
    render::{Framing, Look},
    session::Position,
    world::{Color, Command, Digest, Pattern, Point, Shape, Size, Soup, Span, Symmetry},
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

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A command other than an advance or a load.
    Edit(Command),
    /// More points for the last pen or eraser stroke.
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

/// The points of a pen or eraser stroke.
pub fn path_mut(command: &mut Command) -> Option<&mut Vec<Point>> {
    match command {
        Command::Paint { shape: Shape::Path(path), .. } | Command::Erase { path, .. } => Some(path),
        Command::Mirrored { edit, .. } => path_mut(edit),
        _ => None,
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

fn points(points: &[Point]) -> String {
    points.iter().fold(String::new(), |mut text, point| {
        _ = write!(text, " {},{}", point.x, point.y);
        text
    })
}

fn cells(pattern: &Pattern) -> String {
    format!("{}x{} {}", pattern.width(), pattern.height(), rle::body(pattern.own_spans()))
}

fn figure_name(figure: Figure) -> &'static str {
    match figure {
        Figure::Line => "line",
        Figure::Rectangle => "rectangle",
        Figure::Oval => "oval",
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
            Self::Edit(Command::Paint { shape, color }) => {
                let (verb, corners) = match *shape {
                    Shape::Path(ref path) => ("pen", points(path)),
                    Shape::Rectangle(a, b) => ("rectangle", points(&[a, b])),
                    Shape::Oval(a, b) => ("oval", points(&[a, b])),
                    Shape::Block(a, b) => ("block", points(&[a, b])),
                };
                write!(f, "{verb} {}{corners}", color.name())
            }
            Self::Edit(Command::Erase { path, diameter }) => {
                write!(f, "erase {diameter}{}", points(path))
            }
            Self::Edit(Command::Paste { pattern, at }) => {
                write!(f, "paste{} {}", points(&[*at]), cells(pattern))
            }
            Self::Edit(Command::SetRule(rule)) => write!(f, "rule {rule}"),
            Self::Edit(Command::SetEdges(edges)) => write!(f, "edges {edges}"),
            Self::Edit(Command::Resize(size)) => write!(f, "size {size}"),
            Self::Edit(Command::Fill(Soup { percent, colors, seed, symmetry })) => {
                if *symmetry != Symmetry::None {
                    write!(f, "mirror {symmetry} ")?;
                }
                write!(f, "fill {percent} {colors} {seed}")
            }
            Self::Edit(Command::Mirrored { symmetry, edit }) => {
                write!(f, "mirror {symmetry} {}", Self::of(edit))
            }
            Self::Edit(Command::Clear) => write!(f, "clear"),
            Self::Edit(command @ (Command::Advance(_) | Command::Load(_))) => {
                Self::of(command).fmt(f)
            }
            Self::To(path) => write!(f, "to{}", points(path)),
            Self::World(save) => write!(f, "world {}", BASE64.encode(save)),
            Self::Restore(position) => write!(f, "restore {position}"),
            Self::Offset(IVec2 { x, y }) => write!(f, "offset {x},{y}"),
            Self::Play(playing) => f.write_str(if *playing { "play" } else { "pause" }),
            Self::Speed(Speed::PerSecond(speed)) => write!(f, "speed {speed}"),
            Self::Speed(Speed::Unlimited) => write!(f, "speed max"),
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
            Self::Digest(digest) => write!(f, "digest {digest}"),
            Self::End => write!(f, "end"),
        }
    }
}

/// The words of a line. Each reader says what it expected if the next word is not that.
pub struct Words<'a>(pub std::iter::Peekable<SplitWhitespace<'a>>);

type Parsed<T> = Result<T, String>;

impl<'a> Words<'a> {
    pub fn read<T>(&mut self, what: &str, parse: impl FnOnce(&'a str) -> Option<T>) -> Parsed<T> {
        let word = self.0.next().ok_or_else(|| format!("{what} is missing"))?;
        parse(word).ok_or_else(|| format!("`{}` is not {what}", excerpt(word)))
    }

    fn value<T: FromStr>(&mut self, what: &str) -> Parsed<T> {
        self.read(what, |word| word.parse().ok())
    }

    fn skip(&mut self, word: &str) -> bool {
        self.0.next_if_eq(&word).is_some()
    }

    fn color(&mut self) -> Parsed<Color> {
        self.read("a color's name or its number from 0 to 9", |word| {
            Color::all()
                .find(|color| color.name() == word)
                .or_else(|| Color::from_number(word.parse().ok()?))
        })
    }

    fn diameter(&mut self) -> Parsed<u8> {
        self.value("a diameter of up to 255")
    }

    fn point(&mut self) -> Parsed<Point> {
        self.read("a cell such as 12,34, within 32767 of 0,0", |word| {
            let (x, y) = word.split_once(',')?;
            let (x, y) = (x.parse().ok()?, y.parse().ok()?);
            Some(Point::new(x, y)).filter(|point| (point.x, point.y) == (x, y))
        })
    }

    fn path(&mut self) -> Parsed<Vec<Point>> {
        let mut path = vec![self.point()?];
        while self.0.peek().is_some() {
            path.push(self.point()?);
        }
        Ok(path)
    }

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

    fn pattern(&mut self) -> Parsed<Arc<Pattern>> {
        let (width, height) = self.read("a pattern's size such as 3x3", |word| {
            let side = |text: &str| text.parse::<u32>().ok().filter(|&side| side <= Size::MAX_SIDE);
            word.split_once('x').and_then(|(width, height)| side(width).zip(side(height)))
        })?;
        let body = self.read("RLE that ends in `!`", |word| word.ends_with('!').then_some(word))?;
        let (mut spans, mut fits) = (Vec::new(), true);
        let scanned =
            rle::scan(body, &mut Header::default(), &mut |Run { x, y, length, color }| {
                fits &= x + length <= width.into() && y < height.into();
                if fits {
                    spans.push(Span {
                        y: y as u32,
                        start: x as u32,
                        end: (x + length) as u32,
                        color,
                    });
                }
            });
        match scanned {
            Err(FormatError::Line { problem, .. }) => Err(problem),
            _ if !fits => Err(format!("the pattern is larger than {width}x{height}")),
            _ => Ok(Arc::new(Pattern::from_spans(width, height, spans))),
        }
    }

    fn figure(&mut self, shape: fn(Point, Point) -> Shape) -> Parsed<Command> {
        Ok(Command::Paint { color: self.color()?, shape: shape(self.point()?, self.point()?) })
    }

    fn edit(&mut self, verb: &str) -> Parsed<Command> {
        Ok(match verb {
            "pen" | "line" => {
                Command::Paint { color: self.color()?, shape: Shape::Path(self.path()?) }
            }
            "rectangle" => self.figure(Shape::Rectangle)?,
            "oval" => self.figure(Shape::Oval)?,
            "block" => self.figure(Shape::Block)?,
            "erase" => Command::Erase { diameter: self.diameter()?, path: self.path()? },
            "paste" => Command::Paste { at: self.point()?, pattern: self.pattern()? },
            "rule" => Command::SetRule(
                rule_syntax::rule(self.read("a rule", Some)?)
                    .map_err(|e| excerpt(&e.to_string()))?,
            ),
            "edges" => Command::SetEdges(self.value("`wall`, `wrap` or `grow`")?),
            "size" => Command::Resize(self.value("a size from 4x4 to 16384x16384")?),
            "fill" => {
                let soup = Soup::new(
                    self.value("a percentage")?,
                    self.value("a number of colors")?,
                    self.value("a seed")?,
                );
                Command::Fill(soup.map_err(|error| error.to_string())?)
            }
            "clear" => Command::Clear,
            "mirror" => self.mirrored()?,
            _ => {
                return Err(format!(
                    "`{}` is not something that a recording can say",
                    formats::excerpt(verb)
                ));
            }
        })
    }

    fn symmetry(&mut self) -> Parsed<Symmetry> {
        self.value("a symmetry of 1, 2, 4 or 8")
    }

    fn mirrored(&mut self) -> Parsed<Command> {
        const VERBS: [&str; 8] =
            ["pen", "line", "rectangle", "oval", "block", "erase", "paste", "fill"];
        let symmetry = self.symmetry()?;
        let verb =
            self.read("a drawing or a fill", |word| VERBS.contains(&word).then_some(word))?;
        Ok(match self.edit(verb)? {
            Command::Fill(soup) => Command::Fill(soup.with_symmetry(symmetry)),
            drawing => drawing.mirrored(symmetry),
        })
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
            "speed" if self.skip("max") => Event::Speed(Speed::Unlimited),
            "speed" => Event::Speed(Speed::PerSecond(
                self.value("a whole number of generations a second, or `max`")?,
            )),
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
            "digest" => Event::Digest(self.value("a digest")?),
            "end" => Event::End,
            verb => Event::Edit(self.edit(verb)?),
        };
        self.0
            .next()
            .map_or(Ok(event), |word| Err(format!("`{}` is one word too many", excerpt(word))))
    }
}
