//! Turns words into cells.

use egui::{Align, FontId, TextFormat, text::LayoutJob};
use glam::{DVec2, IVec2};

use super::typesetting::typeset;
use crate::world::{Color, Pattern, Point, Size, ValueError};

/// Words are set at this many pixels to the em, and then scaled.
const EM: f32 = 96.0;
/// The height of a capital letter, in those pixels, once it is bold.
const CAPITAL_HEIGHT: f64 = 74.0;
/// The font is light, so its strokes are widened by this many pixels on each side.
const WIDENING: i32 = 4;
/// The gap that keeps each letter a group of its own, even when it is small.
const LETTER_SPACING: f32 = 13.0;
/// An estimate of a letter's width over a line's height, for choosing where to break lines.
const LETTER_ASPECT: f64 = 0.65;
/// The share of the board's width or height that fitted words take.
const BOARD_SHARE: f64 = 0.8;

/// Words as pixels, cropped to their ink.
pub struct Lettering {
    size: IVec2,
    /// Each pixel is 0, or the number of its letter, from 1.
    pixels: Vec<u8>,
}

impl Lettering {
    pub const MAX_CHARACTERS: usize = 100;

    /// Sets the words in one line, or in as many as make them largest on a board.
    pub fn new(text: &str, board: Option<Size>) -> Result<Self, ValueError> {
        if text.chars().count() > Self::MAX_CHARACTERS {
            return Err(ValueError(format!(
                "a text has at most {} characters",
                Self::MAX_CHARACTERS
            )));
        }
        // Keyboards add a variation selector to many symbols, and it has no shape of its own.
        let text = text.replace(['\u{fe0e}', '\u{fe0f}'], "");
        let words: Vec<_> = text.split_whitespace().collect();
        let lines = board.map_or(vec![words.join(" ")], |board| best_lines(&words, board));
        let format = TextFormat {
            font_id: FontId::proportional(EM),
            extra_letter_spacing: LETTER_SPACING,
            ..Default::default()
        };
        let job = LayoutJob {
            halign: Align::Center,
            ..LayoutJob::single_section(lines.join("\n"), format)
        };
        let glyphs = typeset(job)
            .map_err(|it| ValueError(format!("the font has no `{}`", it.escape_debug())))?;

        let letters = (1..).zip(glyphs.iter().filter(|glyph| !glyph.character.is_whitespace()));
        let inked = letters.flat_map(|(number, glyph)| {
            glyph.pixels.iter().filter(|&&(_, ink)| ink >= 128).map(move |&(at, _)| (at, number))
        });
        let places = inked.clone().map(|(at, _)| at);
        let (low, high) = (places.clone().reduce(IVec2::min).zip(places.reduce(IVec2::max)))
            .ok_or_else(|| ValueError("the text has no letters".into()))?;
        let size = high - low + 1 + 2 * WIDENING;
        let mut pixels = vec![0; size.element_product() as usize];
        for (at, number) in inked {
            let center = at - low + WIDENING;
            for dy in -WIDENING..=WIDENING {
                let (middle, half) =
                    ((center.y + dy) * size.x + center.x, (WIDENING.pow(2) + 2 - dy * dy).isqrt());
                pixels[(middle - half) as usize..=(middle + half) as usize].fill(number);
            }
        }
        Ok(Self { size, pixels })
    }

    /// Returns the cells with capitals this many tall, in one color.
    pub fn sized(&self, height: u32, color: Color) -> Pattern {
        self.scaled(f64::from(height) / CAPITAL_HEIGHT, color, 1)
    }

    /// Returns the cells as large as suits a board, and the corner that centers them on it. The letters take turns at
    /// `colors` colors, from `first` on.
    pub fn fitted(&self, board: Size, first: Color, colors: u8) -> (Pattern, Point) {
        let room = DVec2::new(board.width().into(), board.height().into());
        let cells =
            self.scaled((room * BOARD_SHARE / self.size.as_dvec2()).min_element(), first, colors);
        let corner = cells.corner_around(Point::new(room.x as i32 / 2, room.y as i32 / 2));
        (cells, corner)
    }

    fn scaled(&self, scale: f64, first: Color, colors: u8) -> Pattern {
        let cells = (self.size.as_dvec2() * scale).round().max(DVec2::ONE);
        let pixels_a_cell = self.size.as_dvec2() / cells;
        Pattern::from_fn(cells.x as u32, cells.y as u32, |x, y| {
            // A cell lives if two of four places in it have ink.
            let mut letters =
                [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)].map(|(dx, dy)| {
                    let at = (DVec2::new(f64::from(x) + dx, f64::from(y) + dy) * pixels_a_cell)
                        .as_ivec2();
                    self.pixels[(at.y * self.size.x + at.x) as usize]
                });
            letters.sort_unstable();
            letters[2]
                .checked_sub(1)
                .map_or(Color::Empty, |letter| first.after((letter % colors).into()))
        })
    }
}

/// Breaks lines between words, where that lets them be largest on a board.
fn best_lines(words: &[&str], board: Size) -> Vec<String> {
    let length = |text: &str| text.chars().count();
    let wrapped = |most: usize| {
        words.iter().fold(Vec::<String>::new(), |mut lines, &word| {
            match lines.last_mut().filter(|line| length(line) + 1 + length(word) <= most) {
                Some(line) => *line = format!("{line} {word}"),
                None => lines.push(word.into()),
            }
            lines
        })
    };
    let line_height = |lines: &Vec<String>| {
        let longest = lines.iter().map(|line| length(line)).max().unwrap_or(1) as f64;
        (f64::from(board.width()) / (longest * LETTER_ASPECT))
            .min(f64::from(board.height()) / lines.len() as f64)
    };
    let all = (1..=Lettering::MAX_CHARACTERS).map(wrapped);
    all.max_by(|a, b| line_height(a).total_cmp(&line_height(b))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::bucket;

    #[test]
    fn each_letter_is_one_group_in_its_own_color_and_the_words_fit_the_board() {
        for board in [Size::clamped(100, 150), Size::default()] {
            let (cells, corner) =
                Lettering::new("HELLO ZOE", Some(board)).unwrap().fitted(board, Color::Purple, 9);
            assert_eq!(cells.width(), board.width() * 4 / 5);
            assert!(cells.height() > cells.width() / 3 && corner.x > 0 && corner.y > 0);
            for color in (0..8).map(|letter| Color::Purple.after(letter)) {
                let own: Vec<_> = cells.own_spans().filter(|span| span.color == color).collect();
                assert_eq!(
                    bucket::fill(&cells, false, &[own[0].region().0], Color::Empty).len(),
                    own.len(),
                    "{color:?}"
                );
            }
        }
    }

    #[test]
    fn capitals_have_the_height_that_is_asked_for() {
        let word = Lettering::new("HE", None).unwrap();
        assert_eq!([7, 30].map(|height| word.sized(height, Color::Red).height()), [7, 30]);
    }

    #[test]
    fn text_that_cannot_be_written_says_why() {
        assert!(Lettering::new("Żółć Ωж ❤\u{fe0f}", None).is_ok());
        for (text, words) in
            [(" \t", "no letters"), ("a漢", "no `漢`"), (&"W".repeat(101), "at most 100")]
        {
            assert!(
                Lettering::new(text, None).is_err_and(|error| error.to_string().contains(words)),
                "{text}"
            );
        }
    }
}
