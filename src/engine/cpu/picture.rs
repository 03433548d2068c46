//! What the renderer needs of a board: which tiles have changed since the last picture, and their traces.

use std::mem::take;

use fearless_simd::{Level, dispatch};

use super::{
    board::Board,
    grid::Grid,
    packing::TILE_WORDS,
    picture_row::Traces,
    plane::{Planes, TILE_SIDE},
    tile_set::TileSet,
};
use crate::world::{
    Span,
    draw_data::{DrawDetail, DrawStripe, DrawWords, STRIPE_ROWS},
    packed::{CLAMP_PERIOD, WordRange, row_words},
};

const _: () = assert!(STRIPE_ROWS as usize == TILE_SIDE);

impl Board {
    /// Looks at the tiles that have been computed or edited.
    fn find_moving_tiles(&mut self) {
        for (((row, picture), cells), before) in
            self.rows.iter_mut().zip(&mut self.picture).zip(&self.cells).zip(&self.next)
        {
            let touched = take(&mut row.touched);
            picture.changed |= touched | picture.moving;
            let moving =
                touched.iter().filter(|&x| cells.tile(x).cells != before.tile(x).cells).collect();
            picture.moving = picture.moving.without(touched) | moving;
        }
    }

    /// Adds the generation that has just been computed to the traces. It must have recorded its conversions.
    pub fn note_traces(&mut self, level: Level) {
        self.find_moving_tiles();
        for (tile_row, (row, picture)) in self.rows.iter_mut().zip(&mut self.picture).enumerate() {
            row.conversions.sort_unstable_by_key(|converted| converted.word.x);
            let (mut conversions, converted) =
                (&row.conversions[..], row.conversions.iter().map(|it| it.word.x).collect());
            let tiles = picture.moving | picture.traced() | converted;
            for x in tiles.iter() {
                let own = conversions
                    .split_off(..conversions.partition_point(|it| it.word.x == x))
                    .unwrap_or_default();
                let traces = picture
                    .traces
                    .entry(x)
                    .or_insert_with(|| Box::new(Traces { rows: 0, planes: Planes::EMPTY }));
                let generations = [self.next[tile_row].tile(x), self.cells[tile_row].tile(x)];
                dispatch!(level, simd => traces.note(simd, generations, own));
            }
            picture.traces.retain(|_, traces| traces.rows != 0);
            picture.changed |= tiles;
            row.conversions.clear();
        }
    }

    pub fn forget_traces(&mut self) {
        for picture in self.picture.iter_mut().filter(|picture| !picture.traces.is_empty()) {
            picture.changed |= picture.traced();
            picture.traces.clear();
        }
    }

    /// Clears the traces of the cells that an edit covers.
    pub fn wipe_traces(&mut self, spans: &[Span]) {
        for span in spans {
            let picture = &mut self.picture[span.y as usize / TILE_SIDE];
            for (x, mask) in span.words(TILE_SIDE as u32) {
                if let Some(traces) = picture.traces.get_mut(&(x as usize)) {
                    traces.planes.paint(span.y as usize, mask, 0);
                    picture.changed.insert(x as usize);
                }
            }
        }
    }

    /// Says for each row of tiles what has changed since the last call.
    pub fn take_draw_stripes(&mut self, detail: DrawDetail) -> Vec<DrawStripe> {
        self.find_moving_tiles();
        let (grid, words) = (Grid::of(&self.setup), row_words(self.setup.size));
        // The timers in a texture run on with the clock, and must be clamped again before they overflow.
        let period = self.clock / u64::from(CLAMP_PERIOD);
        let last_period = self.pictured_in.replace(period);
        let columns = |tiles: TileSet| {
            let [start, end] =
                [tiles.span().start, tiles.span().end].map(|x| words.min((x * TILE_WORDS) as u32));
            start..end
        };
        let stripes = self.picture.iter_mut().zip(&self.cells).map(|(picture, cells)| {
            let also = match last_period {
                None => (0..grid.columns).collect(),
                Some(last) if last != period && detail == DrawDetail::Timers => cells.occupied,
                Some(_) => TileSet::default(),
            };
            DrawStripe {
                changed: columns(take(&mut picture.changed) | also),
                filled: columns(cells.occupied | picture.traced()),
            }
        });
        stripes.collect()
    }

    pub fn draw_words(&self, words: &WordRange, detail: DrawDetail) -> DrawWords {
        let traces = |x, tile_row: usize| self.picture[tile_row].traces[&x].planes.clone();
        let details = match detail {
            DrawDetail::None => Vec::new(),
            DrawDetail::Timers => self.packed_timers(words).into_flattened(),
            DrawDetail::Traces => {
                Self::pack(words, |tile_row| self.picture[tile_row].traced(), traces)
                    .into_flattened()
            }
        };
        DrawWords { cells: self.packed_cells(words), details }
    }
}
