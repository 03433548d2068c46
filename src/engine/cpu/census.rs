//! Counts the cells of each color and finds their bounds, without going through the tiles that cannot matter.

use fearless_simd::{dispatch, prelude::*};

use super::{
    Tuning,
    band::split_rows,
    board::Board,
    cells::CellRow,
    counting::for_each_color,
    plane::{TILE_SIDE, splat, vectors, whole_vectors},
};
use crate::world::{
    Point, Region, Sample,
    bits::{colored, living, set_bits},
    bounds_of,
};

impl Board {
    /// Only the tiles that have been computed or edited since the last sample are counted again.
    pub fn sample(&mut self, tuning: &Tuning) -> Sample {
        let whole = [self.cells.len()];
        let ends = if self.band_ends.is_empty() { &whole[..] } else { &self.band_ends };
        let bands = split_rows(&mut self.cells, ends);
        tuning.cores.for_each(bands, |rows| dispatch!(tuning.level, simd => count(simd, rows)));

        let mut population = [0; 9];
        for row in &self.cells {
            population
                .iter_mut()
                .zip(row.population)
                .for_each(|(total, count)| *total += u64::from(count));
        }
        Sample { generation: self.generation, population, movers: self.mover_count as u64 }
    }

    pub fn living_bounds(&self) -> Option<Region> {
        let mut bounds: Option<Region> = None;
        // The outermost tiles go first, so that the rest lie within the bounds and need not be read.
        let rows = || self.cells.iter().enumerate().filter(|(_, row)| !row.occupied.is_empty());
        let ends = rows().flat_map(|(y, row)| {
            [row.occupied.span().start, row.occupied.span().end - 1].map(|x| (x, y))
        });
        for (x, tile_row) in
            ends.chain(rows().flat_map(|(y, row)| row.occupied.iter().map(move |x| (x, y))))
        {
            let corner = Point::new((x * TILE_SIDE) as i32, (tile_row * TILE_SIDE) as i32);
            let at = |x: usize, y: usize| Point::new(corner.x + x as i32, corner.y + y as i32);
            let with = |region| bounds_of(bounds.into_iter().chain([region]));
            if with((corner, at(TILE_SIDE - 1, TILE_SIDE - 1))) == bounds {
                continue;
            }
            let tile = self.cells[tile_row].tile(x);
            let rows = set_bits(tile.living_rows)
                .map(|y| (y as usize, living(tile.cells.row(y as usize))));
            let rows = rows.filter(|&(_, cells)| cells != 0);
            let spans = rows.map(|(y, cells)| {
                (at(cells.trailing_zeros() as usize, y), at(cells.ilog2() as usize, y))
            });
            bounds = bounds_of(bounds.into_iter().chain(spans));
        }
        bounds
    }
}

#[inline(always)]
fn count<S: Simd>(simd: S, rows: &mut [CellRow]) {
    for row in rows {
        for x in std::mem::take(&mut row.uncounted).iter() {
            let (tile, mut sums) = (row.tile(x), [splat(simd, 0); 9]);
            let colored_rows = whole_vectors::<S>(tile.colored_rows);
            for y in vectors::<S>(tile.living_rows & !colored_rows) {
                sums[0] += tile.cells.load_plane(simd, 0, y).count_ones();
            }
            for y in vectors::<S>(colored_rows) {
                let cells = tile.cells.load(simd, y);
                for_each_color!(color => {
                    sums[color - 1] += colored(cells, color).count_ones();
                });
            }
            let mut population = [0; 9];
            for (count, sum) in population.iter_mut().zip(sums) {
                *count = sum.reduce_sum() as u16;
            }
            row.set_population(x, population);
        }
    }
}
