//! A world as the history keeps it.

use std::sync::Arc;

use glam::IVec2;

use crate::{
    formats::{FormatError, spore},
    platform::{HEAVY, offload},
    world::{
        PackedWorld,
        bits::living,
        packed::{Planes, TimerPlanes, board_words},
    },
};

/// All the planes of this many words fit in LZ4's window.
const BLOCK_WORDS: usize = 1024;
const PLANES: usize = (size_of::<Planes>() + size_of::<TimerPlanes>()) / size_of::<u32>();

#[derive(Clone)]
pub enum Keyframe {
    /// A keyframe stays in this form only until it has been compressed in the background.
    Packed(Arc<PackedWorld>),
    Compressed(Arc<Compressed>),
    /// A `.spore`, from a recording, and its board's offset.
    Save(Arc<[u8]>, IVec2),
}

impl Keyframe {
    /// Returns the bytes that the keyframe counts for in the history's budget.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Packed(_) => 0,
            Self::Compressed(compressed) => compressed.bytes(),
            Self::Save(save, _) => save.len(),
        }
    }

    pub async fn world(self) -> Result<Arc<PackedWorld>, FormatError> {
        match self {
            Self::Packed(world) => Ok(world),
            Self::Compressed(compressed) => {
                offload(compressed.rest.size.cells(), move || compressed.expanded().map(Arc::new))
                    .await
            }
            Self::Save(save, offset) => {
                let pack = move |world| Arc::new(PackedWorld { offset, ..PackedWorld::of(&world) });
                offload(HEAVY, move || spore::read(&save).map(pack)).await
            }
        }
    }
}

/// A packed world compressed with LZ4, which decompresses about as fast as a copy.
pub struct Compressed {
    /// The world without its cells and timers.
    rest: PackedWorld,
    /// A block that has no living cell has no bytes.
    blocks: Vec<Box<[u8]>>,
}

impl Compressed {
    /// Each plane of a block is laid out by itself, and the empty cells' timers are dropped: then
    /// many planes are blank, or the same as another.
    pub fn of(world: &PackedWorld) -> Self {
        let compress = |(cells, timers): (&[Planes], &[TimerPlanes])| {
            if cells.iter().all(|&word| living(word) == 0) {
                return Box::default();
            }
            let mut planes = vec![0u32; PLANES * cells.len()];
            for (i, (&word, timers)) in cells.iter().zip(timers).enumerate() {
                let values = word.into_iter().chain(timers.map(|plane| plane & living(word)));
                values
                    .enumerate()
                    .for_each(|(plane, value)| planes[plane * cells.len() + i] = value);
            }
            lz4_flex::block::compress(bytemuck::cast_slice(&planes)).as_slice().into()
        };
        let blocks = world.cells.chunks(BLOCK_WORDS).zip(world.timers.chunks(BLOCK_WORDS));
        let movers = world.movers.clone();
        let rest = PackedWorld { cells: Vec::new(), timers: Vec::new(), movers, ..*world };
        Self { rest, blocks: blocks.map(compress).collect() }
    }

    fn expanded(&self) -> Result<PackedWorld, FormatError> {
        // The words of empty blocks are never written, so the system need not find memory for them.
        let (mut world, words) = (self.rest.clone(), board_words(self.rest.size) as usize);
        (world.cells, world.timers) =
            (vec![Planes::default(); words], vec![TimerPlanes::default(); words]);
        let mut planes = vec![0u32; PLANES * BLOCK_WORDS];
        let parts = world.cells.chunks_mut(BLOCK_WORDS).zip(world.timers.chunks_mut(BLOCK_WORDS));
        for (block, (cells, timers)) in
            self.blocks.iter().zip(parts).filter(|(block, _)| !block.is_empty())
        {
            lz4_flex::block::decompress_into(block, bytemuck::cast_slice_mut(&mut planes))
                .map_err(|error| FormatError::Damaged(error.to_string()))?;
            let words = cells.len();
            for (i, (cells, timers)) in cells.iter_mut().zip(timers).enumerate() {
                for (plane, value) in cells.iter_mut().chain(timers).enumerate() {
                    *value = planes[plane * words + i];
                }
            }
        }
        Ok(world)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.rest.movers[..])
            + self.blocks.iter().map(|block| block.len()).sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{testing::soup, world::Size};

    #[test]
    fn the_empty_part_of_a_board_takes_no_bytes() {
        let small = PackedWorld::of(&soup("100x40", "B3/S23/R9", 30, 9));
        let [near, far] =
            [1000, 4000].map(|side| small.moved(Size::clamped(1000, side), IVec2::new(800, 950)));
        let [of_near, of_far] = [&near, &far].map(Compressed::of);
        assert!(
            of_far.bytes() < of_near.bytes() + 500,
            "{} and {}",
            of_far.bytes(),
            of_near.bytes()
        );
        assert!(of_near.expanded().unwrap() == near && of_far.expanded().unwrap() == far);
    }
}
