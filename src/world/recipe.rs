//! How to make a world on a board of any size.

use super::{Color, Edges, Point, Rule, Shape, Size, Soup, Span, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub rule: Rule,
    pub soup: Soup,
    /// In place of the soup, which then gives only its seed.
    pub drawing: Option<Drawing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawing {
    Blinker,
    /// Around the middle, in the order of the rainbow.
    Rings,
    /// One of each color, in three rows.
    Boxes,
}

impl Recipe {
    pub fn of_soup(rule: Rule, soup: Soup) -> Self {
        Self { rule, soup, drawing: None }
    }

    /// With walls.
    pub fn world(self, size: Size) -> World {
        let percent = if self.drawing.is_some() { 0 } else { self.soup.percent };
        let mut world = World::soup(size, self.rule, Edges::Wall, Soup { percent, ..self.soup });
        world.write(self.drawing.into_iter().flat_map(|drawing| drawing.spans(size)));
        world
    }
}

impl Drawing {
    fn spans(self, size: Size) -> Vec<Span> {
        let (width, height) = (size.width() as i32, size.height() as i32);
        let around = |shape: fn(Point, Point) -> Shape, (x, y), reach: i32, color| {
            let [low, high] = [-reach, reach].map(|by| Point::new(x + by, y + by));
            shape(low, high).spans(size, color)
        };
        let (middle, side, colors) =
            ((width / 2, height / 2), width.min(height), (0..).zip(Color::LIVING));
        match self {
            Self::Blinker => {
                Span::clipped(size, middle.1, middle.0 - 1, middle.0 + 1, Color::White)
                    .into_iter()
                    .collect()
            }
            Self::Rings => (colors.take(6))
                .flat_map(|(i, color)| around(Shape::Oval, middle, side * (i + 1) / 15, color))
                .collect(),
            Self::Boxes => {
                let place = |i: i32| (width * (i % 3 + 1) / 4, height * (i / 3 + 1) / 4);
                colors
                    .flat_map(|(i, color)| around(Shape::Rectangle, place(i), side / 16, color))
                    .collect()
            }
        }
    }
}
