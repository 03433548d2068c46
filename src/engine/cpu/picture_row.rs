//! What a row of tiles keeps for the sake of pictures.

use std::{collections::BTreeMap, mem::take};

use fearless_simd::prelude::*;

use super::{
    band::Converted,
    cells::Tile,
    plane::{Planes, RowMask, nonzero_rows, row_bit, splat, vectors},
    tile_set::TileSet,
};
use crate::world::traces::{self, TRACE_PLANES};

#[derive(Clone)]
pub struct Traces {
    /// The rows that have any.
    pub rows: RowMask,
    pub planes: Planes<TRACE_PLANES>,
}

#[derive(Clone, Default)]
pub struct PictureRow {
    /// The tiles whose two generations differed when they were last looked at. They change even while they sleep.
    pub moving: TileSet,
    /// The tiles that may not be as the last picture showed them.
    pub changed: TileSet,
    /// The traces of the tiles that have any, by column.
    pub traces: BTreeMap<usize, Box<Traces>>,
}

impl PictureRow {
    pub fn traced(&self) -> TileSet {
        self.traces.keys().copied().collect()
    }
}

impl Traces {
    #[inline(always)]
    pub fn note<S: Simd>(&mut self, simd: S, [old, new]: [&Tile; 2], conversions: &[Converted]) {
        let (mut converted, mut rows) =
            (Planes::<2>::EMPTY, take(&mut self.rows) | old.living_rows);
        for &Converted { word, struck, fought } in conversions {
            let before = converted.row(word.y);
            converted.set_row(word.y, [before[0] | struck, before[1] | fought]);
            rows |= row_bit(word.y);
        }
        for y in vectors::<S>(rows) {
            let (mut planes, mut any) = (self.planes.load(simd, y), splat(simd, 0));
            traces::note(
                &mut planes,
                [old.cells.load(simd, y), new.cells.load(simd, y)],
                converted.load(simd, y),
            );
            for &plane in &planes {
                any |= plane;
            }
            self.planes.store(y, planes);
            self.rows |= nonzero_rows::<S>(any, y);
        }
    }
}
