//! Traces record what the last few generations did to each cell, for the glow looks. They are no part of a
//! world, and only the renderer reads them.

use bytemuck::{Pod, Zeroable};

use super::{
    Size, Span,
    bits::living,
    packed::{Planes, WORD_CELLS, board_words, row_words},
};

/// A converted cell flashes for this many generations, and a dead one glows for the next constant's. Each count
/// starts at all ones in the generation that sets it, and counts down.
pub const FLASH_GENERATIONS: u32 = 14;
pub const AFTERGLOW_GENERATIONS: u32 = 6;
/// Nothing from before this many generations shows, so an advance need only trace its last ones.
pub const TRACED_GENERATIONS: u64 = FLASH_GENERATIONS as u64;

/// The traces of a word of cells, as bit planes. All are 0 once their time is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct TraceWord {
    /// The color that each cell died with.
    pub dead_color: Planes,
    pub flash: Planes,
    pub afterglow: [u32; 3],
    /// The flashes that come from a fight, and not from a strike.
    pub sparks: u32,
}

impl TraceWord {
    fn note(&mut self, old: Planes, new: Planes, Conversion { struck, fought }: Conversion) {
        let died = living(old) & !living(new);
        let flashing = count_down(&mut self.flash, struck | fought);
        self.sparks = (self.sparks & !struck | fought) & flashing;
        let glowing = count_down(&mut self.afterglow, died);
        for (dead_color, old) in self.dead_color.iter_mut().zip(old) {
            *dead_color = (*dead_color & !died | old & died) & glowing;
        }
    }
}

/// Sets some cells' counts to all ones, takes one from each count that is not 0, and returns those
/// that still are not.
fn count_down<const N: usize>(planes: &mut [u32; N], restarted: u32) -> u32 {
    let mut borrow = planes.iter().fold(restarted, |any, plane| any | plane);
    planes.iter_mut().fold(0, |running, plane| {
        *plane = (*plane | restarted) ^ borrow;
        borrow &= *plane;
        running | *plane
    })
}

/// The cells of a word that were converted in one generation.
#[derive(Clone, Copy, Default)]
pub struct Conversion {
    /// The cells of groups that a mover struck.
    pub struck: u32,
    /// The cells that a fight converted.
    pub fought: u32,
}

/// A board's conversions in one generation, word by word.
pub struct Conversions {
    pub words: Vec<Conversion>,
    size: Size,
}

impl Conversions {
    pub fn none(size: Size) -> Self {
        Self { words: vec![Conversion::default(); board_words(size) as usize], size }
    }

    /// Returns the entry for this column of words and this row, if that is on the board.
    pub fn word(&mut self, x: u32, y: u32) -> Option<&mut Conversion> {
        let across = row_words(self.size);
        self.words.get_mut((y * across + x) as usize).filter(|_| x < across)
    }
}

/// The traces of the CPU and reference engines.
#[derive(Default)]
pub struct Traces {
    is_kept: bool,
    /// This is empty while there are no traces.
    words: Vec<TraceWord>,
}

impl Traces {
    pub fn keep(&mut self, is_kept: bool) {
        self.is_kept = is_kept;
        if !is_kept {
            self.forget();
        }
    }

    /// Returns the generation from which traces must be recorded to be complete at `traces_needed_at`.
    pub fn begin_at(&self, traces_needed_at: u64) -> u64 {
        traces_needed_at.saturating_sub(if self.is_kept { TRACED_GENERATIONS } else { 0 })
    }

    /// Clears the traces, for a new world or after generations that recorded none.
    pub fn forget(&mut self) {
        self.words = Vec::new();
    }

    pub fn note(&mut self, old: &[Planes], new: &[Planes], conversions: &Conversions) {
        self.words.resize(old.len(), TraceWord::zeroed());
        let changes = old.iter().zip(new).zip(&conversions.words);
        for (word, ((&old, &new), &conversion)) in self.words.iter_mut().zip(changes) {
            word.note(old, new, conversion);
        }
    }

    /// Clears the traces of the cells that an edit covers.
    pub fn wipe(&mut self, size: Size, spans: &[Span]) {
        for span in spans {
            for (x, mask) in span.words(WORD_CELLS) {
                if let Some(word) = self.words.get_mut((span.y * row_words(size) + x) as usize) {
                    let planes: &mut [u32; 12] = bytemuck::must_cast_mut(word);
                    planes.iter_mut().for_each(|plane| *plane &= !mask as u32);
                }
            }
        }
    }

    pub fn words(&self) -> Option<&[TraceWord]> {
        Some(&self.words[..]).filter(|words| !words.is_empty())
    }
}
