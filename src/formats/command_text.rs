//! Commands as words, which recordings and links share. docs/recording.md lists them.

use std::{
    fmt::{self, Write},
    str::{FromStr, SplitWhitespace},
    sync::Arc,
};

use super::{FormatError, Header, Run, excerpt, rle, rule_syntax};
use crate::world::{Color, Command, Pattern, Point, Shape, Shot, Size, Soup, Span, Symmetry};

const SHAPE_VERBS: [&str; 7] = ["pen", "line", "brush", "rectangle", "oval", "block", "disc"];

pub fn points(points: &[Point]) -> String {
    points.iter().fold(String::new(), |mut text, point| {
        _ = write!(text, " {},{}", point.x, point.y);
        text
    })
}

pub fn cells(pattern: &Pattern) -> String {
    format!("{}x{} {}", pattern.width(), pattern.height(), rle::body(pattern.own_spans()))
}

/// Writes a command. An advance and a load have no words, because each format has its own way to hold those.
pub struct CommandText<'a>(pub &'a Command);

impl fmt::Display for CommandText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self.0 {
            Command::Paint { ref shape, color } => write_paint(f, shape, color),
            Command::Erase { ref path, diameter } => write!(f, "erase {diameter}{}", points(path)),
            Command::Paste { ref pattern, at } => {
                write!(f, "paste{} {}", points(&[at]), cells(pattern))
            }
            Command::Bucket { at, color } => write!(f, "bucket {}{}", color.name(), points(&[at])),
            Command::Shoot(Shot { from, to, color, count, seed }) => {
                write!(f, "shoot {} {count} {seed}{}", color.name(), points(&[from, to]))
            }
            Command::SetRule(rule) => write!(f, "rule {rule}"),
            Command::SetEdges(edges) => write!(f, "edges {edges}"),
            Command::Resize(size) => write!(f, "size {size}"),
            Command::Fill(Soup { percent, colors, first_color, seed, symmetry }) => {
                if symmetry != Symmetry::None {
                    write!(f, "mirror {symmetry} ")?;
                }
                write!(f, "fill {percent} {colors} {seed} {}", first_color.name())
            }
            Command::Mirrored { symmetry, ref edit } => {
                write!(f, "mirror {symmetry} {}", Self(edit))
            }
            Command::Clear => write!(f, "clear"),
            Command::Advance(_) | Command::Load(_) => Ok(()),
        }
    }
}

fn write_paint(f: &mut fmt::Formatter<'_>, shape: &Shape, color: Color) -> fmt::Result {
    let (verb, place) = match *shape {
        Shape::Path(ref path) => ("pen", points(path)),
        Shape::Brush(ref path, diameter) => ("brush", format!(" {diameter}{}", points(path))),
        Shape::Rectangle(a, b) => ("rectangle", points(&[a, b])),
        Shape::Oval(a, b) => ("oval", points(&[a, b])),
        Shape::Block(a, b) => ("block", points(&[a, b])),
        Shape::Disc(a, b) => ("disc", points(&[a, b])),
        Shape::Scatter { ref within, percent, seed } => {
            write!(f, "scatter {percent} {seed} ")?;
            return write_paint(f, within, color);
        }
    };
    write!(f, "{verb} {}{place}", color.name())
}

/// The words of a line. Each reader says what it expected if the next word is not that.
pub struct Words<'a>(pub std::iter::Peekable<SplitWhitespace<'a>>);

pub type Parsed<T> = Result<T, String>;

impl<'a> Words<'a> {
    pub fn of(line: &'a str) -> Self {
        Self(line.split_whitespace().peekable())
    }

    /// Fails if a word is left.
    pub fn end(mut self) -> Parsed<()> {
        self.0
            .next()
            .map_or(Ok(()), |word| Err(format!("`{}` is one word too many", excerpt(word))))
    }

    pub fn read<T>(&mut self, what: &str, parse: impl FnOnce(&'a str) -> Option<T>) -> Parsed<T> {
        let word = self.0.next().ok_or_else(|| format!("{what} is missing"))?;
        parse(word).ok_or_else(|| format!("`{}` is not {what}", excerpt(word)))
    }

    pub fn value<T: FromStr>(&mut self, what: &str) -> Parsed<T> {
        self.read(what, |word| word.parse().ok())
    }

    pub fn skip(&mut self, word: &str) -> bool {
        self.0.next_if_eq(&word).is_some()
    }

    pub fn color(&mut self) -> Parsed<Color> {
        self.read("a color's name or its number from 0 to 9", |word| {
            Color::all()
                .find(|color| color.name() == word)
                .or_else(|| Color::from_number(word.parse().ok()?))
        })
    }

    pub fn diameter(&mut self) -> Parsed<u8> {
        self.value("a diameter of up to 255")
    }

    pub fn point(&mut self) -> Parsed<Point> {
        self.read("a cell such as 12,34, within 32767 of 0,0", |word| {
            let (x, y) = word.split_once(',')?;
            let (x, y) = (x.parse().ok()?, y.parse().ok()?);
            Some(Point::new(x, y)).filter(|point| (point.x, point.y) == (x, y))
        })
    }

    pub fn path(&mut self) -> Parsed<Vec<Point>> {
        let mut path = vec![self.point()?];
        while self.0.peek().is_some() {
            path.push(self.point()?);
        }
        Ok(path)
    }

    pub fn pattern(&mut self) -> Parsed<Arc<Pattern>> {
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

    fn seed(&mut self) -> Parsed<u32> {
        self.value("a seed")
    }

    /// Reads what follows one of the [`SHAPE_VERBS`].
    fn shape(&mut self, verb: &str) -> Parsed<(Shape, Color)> {
        let color = self.color()?;
        let shape = match verb {
            "brush" => {
                let diameter = self.diameter()?;
                Shape::Brush(self.path()?, diameter)
            }
            "rectangle" => Shape::Rectangle(self.point()?, self.point()?),
            "oval" => Shape::Oval(self.point()?, self.point()?),
            "block" => Shape::Block(self.point()?, self.point()?),
            "disc" => Shape::Disc(self.point()?, self.point()?),
            _ => Shape::Path(self.path()?),
        };
        Ok((shape, color))
    }

    fn scatter(&mut self) -> Parsed<Command> {
        let percent =
            self.read("a percentage", |word| word.parse().ok().filter(|&it| it <= 100))?;
        let seed = self.seed()?;
        let verb = self.read("a shape", |word| SHAPE_VERBS.contains(&word).then_some(word))?;
        let (shape, color) = self.shape(verb)?;
        Ok(Command::Paint { shape: shape.scattered(percent, seed), color })
    }

    pub fn edit(&mut self, verb: &str) -> Parsed<Command> {
        Ok(match verb {
            _ if SHAPE_VERBS.contains(&verb) => {
                self.shape(verb).map(|(shape, color)| Command::Paint { shape, color })?
            }
            "scatter" => self.scatter()?,
            "bucket" => Command::Bucket { color: self.color()?, at: self.point()? },
            "shoot" => Command::Shoot(Shot {
                color: self.color()?,
                count: self.value("a number of spores, up to 255")?,
                seed: self.seed()?,
                from: self.point()?,
                to: self.point()?,
            }),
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
                    self.seed()?,
                );
                let color = if self.0.peek().is_some() { self.color()? } else { Color::White };
                Command::Fill(soup.map_err(|error| error.to_string())?.with_first_color(color))
            }
            "clear" => Command::Clear,
            "mirror" => self.mirrored()?,
            _ => {
                return Err(format!(
                    "`{}` is not something that a recording can say",
                    excerpt(verb)
                ));
            }
        })
    }

    pub fn symmetry(&mut self) -> Parsed<Symmetry> {
        self.value("a symmetry of 1, 2, 4 or 8")
    }

    fn mirrored(&mut self) -> Parsed<Command> {
        const OTHER_VERBS: [&str; 6] = ["scatter", "erase", "paste", "bucket", "shoot", "fill"];
        let symmetry = self.symmetry()?;
        let verb = self.read("a drawing or a fill", |word| {
            SHAPE_VERBS.into_iter().chain(OTHER_VERBS).find(|&verb| verb == word)
        })?;
        Ok(match self.edit(verb)? {
            Command::Fill(soup) => Command::Fill(soup.with_symmetry(symmetry)),
            drawing => drawing.mirrored(symmetry),
        })
    }
}
