//! The reference engine's traces, which it keeps for every word of the board.

use super::generation::Step;
use crate::world::{
    PackedWorld, Point, Size, Span, World,
    packed::{WORD_CELLS, board_words, row_words},
    traces::{self, TRACE_PLANES},
};

/// This is empty while there are no traces.
#[derive(Default)]
pub struct Traces(pub Vec<[u32; TRACE_PLANES]>);

impl Traces {
    pub fn note(&mut self, old: &World, step: &Step) {
        let size = old.size();
        let mut conversions = vec![[0; 2]; board_words(size) as usize];
        for (kind, cells) in [&step.struck, &step.fought].into_iter().enumerate() {
            for Point { x, y } in cells.iter().map(|&i| size.point(i)) {
                let (x, y) = (x as u32, y as u32);
                conversions[(y * row_words(size) + x / WORD_CELLS) as usize][kind] |=
                    1 << (x % WORD_CELLS);
            }
        }
        let [old, new] = [old, &step.world].map(|world| PackedWorld::of(world).cells);
        self.0.resize(old.len(), [0; TRACE_PLANES]);
        for (i, planes) in self.0.iter_mut().enumerate() {
            traces::note(planes, [old[i], new[i]], conversions[i]);
        }
    }

    /// Clears the traces of the cells that an edit covers.
    pub fn wipe(&mut self, size: Size, spans: &[Span]) {
        for span in spans {
            for (x, mask) in span.words(WORD_CELLS) {
                if let Some(planes) = self.0.get_mut((span.y * row_words(size) + x) as usize) {
                    planes.iter_mut().for_each(|plane| *plane &= !mask as u32);
                }
            }
        }
    }
}
