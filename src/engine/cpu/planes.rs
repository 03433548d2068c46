//! A number for each cell, as bit planes. The planes of 512 cells lie side by side, a cache line each,
//! so a pass over the board reads memory in order, and no vector straddles two lines.

use std::ops::{Deref, DerefMut, Range};

use bytemuck::{Pod, Zeroable};

use super::grid::{WORD_CELLS, Word};
use crate::world::{
    Size,
    bits::{overlay, solid},
};

pub const LINE_WORDS: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct CacheLine(pub [u64; LINE_WORDS]);

/// All the planes of a line's worth of cells.
pub type Block<const N: usize> = [CacheLine; N];

/// `N` planes of the rows from `top` down.
#[derive(Clone)]
pub struct Planes<const N: usize, Blocks = Vec<Block<N>>> {
    /// The number of blocks in a row.
    stride: usize,
    top: usize,
    blocks: Blocks,
}

/// Some rows of a board's planes. They keep their row numbers from the whole board.
pub type Rows<'a, const N: usize> = Planes<N, &'a mut [Block<N>]>;

impl<const N: usize> Planes<N> {
    pub fn zeroed(stride: usize, height: usize) -> Self {
        Self { stride, top: 0, blocks: vec![[CacheLine::zeroed(); N]; stride * height] }
    }

    pub fn clear(&mut self) {
        self.blocks.fill([CacheLine::zeroed(); N]);
    }

    /// Returns row `y`, or for `None` the empty cells beyond a wall.
    #[inline(always)]
    pub fn row_or_wall(&self, y: Option<usize>) -> &[Block<N>] {
        const MOST: usize = Size::MAX_SIDE as usize / WORD_CELLS / LINE_WORDS;
        let wall: &[Block<N>; MOST] = const { &[[CacheLine([0; LINE_WORDS]); N]; MOST] };
        y.map_or(wall, |y| self.row(y))
    }

    /// Brings rows into the cache, in the order in which memory is quickest.
    pub fn warm(&self, rows: Range<usize>) {
        let lines = self.blocks[rows.start * self.stride..rows.end * self.stride].as_flattened();
        std::hint::black_box(lines.iter().fold(0, |sum, line| sum ^ line.0[0]));
    }

    /// Yields the blocks of `height` rows at a time, from the top.
    pub fn block_bands(&self, height: usize) -> impl Iterator<Item = &[Block<N>]> {
        self.blocks.chunks(self.stride * height)
    }

    /// A copy of the first plane.
    pub fn lowest(&self) -> Planes<1> {
        let blocks = self.blocks.iter().map(|block| [block[0]]).collect();
        Planes { stride: self.stride, top: 0, blocks }
    }

    pub fn set_lowest(&mut self, plane: &Planes<1>) {
        self.blocks.iter_mut().zip(&plane.blocks).for_each(|(block, &[line])| block[0] = line);
    }

    /// Yields `height` rows at a time, from the top.
    pub fn bands(&mut self, height: usize) -> impl Iterator<Item = Rows<'_, N>> {
        let stride = self.stride;
        let bands = self.blocks.chunks_mut(stride * height).zip((0..).step_by(height));
        bands.map(move |(blocks, top)| Planes { stride, top, blocks })
    }

    pub fn all_rows(&mut self) -> Rows<'_, N> {
        Planes { stride: self.stride, top: 0, blocks: &mut self.blocks }
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.blocks)
    }
}

impl<const N: usize, Blocks: Deref<Target = [Block<N>]>> Planes<N, Blocks> {
    pub fn range(&self) -> Range<usize> {
        self.top..self.top + self.blocks.len() / self.stride
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> &[Block<N>] {
        &self.blocks[(y - self.top) * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn word(&self, Word { x, y }: Word) -> [u64; N] {
        word_in(&self.blocks[(y - self.top) * self.stride + x / LINE_WORDS], x)
    }
}

impl<const N: usize, Blocks: DerefMut<Target = [Block<N>]>> Planes<N, Blocks> {
    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut [Block<N>] {
        &mut self.blocks[(y - self.top) * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn overlay(&mut self, Word { x, y }: Word, planes: [u64; N], mask: u64) {
        let block = &mut self.blocks[(y - self.top) * self.stride + x / LINE_WORDS];
        for (CacheLine(words), digits) in block.iter_mut().zip(planes) {
            words[x % LINE_WORDS] = overlay(words[x % LINE_WORDS], digits, mask);
        }
    }

    /// Gives the masked cells a number, or its low `N` bits.
    #[inline(always)]
    pub fn paint(&mut self, word: Word, number: u32, mask: u64) {
        self.overlay(word, solid(number), mask);
    }
}

/// The word in column x of the row that a block is from.
#[inline(always)]
pub fn word_in<const N: usize>(block: &Block<N>, x: usize) -> [u64; N] {
    let mut planes = [0; N];
    for (plane, CacheLine(words)) in planes.iter_mut().zip(block) {
        *plane = words[x % LINE_WORDS];
    }
    planes
}
