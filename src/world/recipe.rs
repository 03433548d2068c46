//! How to make a world on a board of any size.

use super::{Color, Edges, Point, Rule, Shape, Size, Soup, Span, World, random::Stream};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub rule: Rule,
    pub soup: Soup,
    /// A drawing replaces the soup, which then gives only its seed.
    pub drawing: Option<Drawing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawing {
    Blinker,
    /// Rings and boxes are nested around the middle, in sizes that the seed varies.
    Rings,
    Boxes,
    /// Six discs around a seventh.
    Flower,
}

impl Recipe {
    pub fn of_soup(rule: Rule, soup: Soup) -> Self {
        Self { rule, soup, drawing: None }
    }

    /// Makes the world, with walls.
    pub fn world(self, size: Size) -> World {
        let percent = if self.drawing.is_some() { 0 } else { self.soup.percent };
        let mut world = World::soup(size, self.rule, Edges::Wall, Soup { percent, ..self.soup });
        world.write(self.drawing.map(|drawing| drawing.spans(&world)).unwrap_or_default());
        world
    }
}

impl Drawing {
    fn spans(self, world: &World) -> Vec<Span> {
        let (size, rng) = (world.size(), world.rng());
        let (width, height) = (size.width() as i32, size.height() as i32);
        let nested = |shape: fn(Point, Point) -> Shape, colors: &[Color]| {
            let gap = width.min(height) / (2 * colors.len() as i32 + 3);
            let one = |(i, &color): (i32, &Color)| {
                let reach = gap * (i + 1)
                    + (rng.draw(Stream::SoupAlive, i as u32) % (gap / 2 + 1) as u32) as i32;
                let low = Point::new((width - 1) / 2 - reach, (height - 1) / 2 - reach);
                shape(low, Point::new(width - 1 - low.x, height - 1 - low.y)).spans(size, color)
            };
            (0..).zip(colors).flat_map(one).collect()
        };
        match self {
            Self::Blinker => Vec::from_iter(Span::clipped(
                size,
                height / 2,
                width / 2 - 1,
                width / 2 + 1,
                Color::White,
            )),
            Self::Rings => nested(Shape::Oval, &Color::LIVING[..6]),
            Self::Flower => {
                // The centers are in twenty-fourths of the board's shorter side.
                let centers = [(0, 0), (0, -7), (6, -4), (6, 4), (0, 7), (-6, 4), (-6, -4)];
                let (side, radius) = (width.min(height), width.min(height) / 10);
                let disc = |((x, y), color): ((i32, i32), Color)| {
                    let (x, y) = (width / 2 + x * side / 24, height / 2 + y * side / 24);
                    Shape::Disc(
                        Point::new(x - radius, y - radius),
                        Point::new(x + radius, y + radius),
                    )
                    .spans(size, color)
                };
                centers.into_iter().zip(Color::LIVING).flat_map(disc).collect()
            }
            Self::Boxes => {
                nested(Shape::Rectangle, &[Color::White, Color::Orange, Color::Green, Color::Blue])
            }
        }
    }
}
