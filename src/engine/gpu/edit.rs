//! An edit's spans, as patches of whole words and the dispatches that write them.

use std::mem::offset_of;

use bytemuck::Zeroable;

use super::{
    Gpu,
    kernels::Stage,
    layout::{Params, Patch},
    resources::{Dispatch, MAX_PATCHES, Resources},
    texture_pair::{Texture, TexturePair},
    tuning,
};
use crate::world::{
    Point, Span,
    packed::{WORD_CELLS, pack_place},
};

/// One patch for each word that the sorted spans touch, in order.
pub fn patches(spans: &[Span]) -> Vec<Patch> {
    let mut patches: Vec<Patch> = Vec::new();
    for span in spans {
        for (x, mask) in span.words(WORD_CELLS) {
            let mask = mask as u32;
            let word = pack_place(Point::new(x as i32, span.y as i32));
            let mut patch = patches
                .pop_if(|last| last.word == word)
                .unwrap_or(Patch { word, ..Patch::zeroed() });
            patch.mask |= mask;
            for (bit, plane) in patch.cells.iter_mut().enumerate() {
                *plane |= mask * (span.color as u32 >> bit & 1);
            }
            patches.push(patch);
        }
    }
    patches
}

/// Encodes the whole edit for one submission. It also removes those of up to `movers` movers that it covers.
pub fn encode(
    gpu: &Gpu,
    resources: &Resources,
    encoder: &mut wgpu::CommandEncoder,
    patches: &[Patch],
    movers: usize,
) {
    for patches in patches.chunks(MAX_PATCHES) {
        let count = patches.len() as u32;
        let mut send = |bytes: &[u8], to, offset: usize| {
            let staged = gpu.staged(bytes, bytes.len(), bytes.len());
            encoder.copy_buffer_to_buffer(&staged, 0, to, offset as u64, staged.size());
            staged.keep_for(encoder);
        };
        send(bytemuck::cast_slice(patches), &resources.patches, 0);
        send(bytemuck::bytes_of(&count), &resources.params, offset_of!(Params, patch_count));
        let groups = tuning::groups(count);
        let mut stages = vec![
            (Stage::WriteCells, TexturePair::FORWARD, groups),
            (Stage::WriteCells, TexturePair::BACK, groups),
        ];
        if resources.traces.is_some() {
            stages.push((
                Stage::WipeTraces,
                TexturePair::Compare(Texture::Board, Texture::Middle),
                groups,
            ));
        }
        if movers > 0 {
            stages.extend([
                (
                    Stage::SiftMovers,
                    TexturePair::FORWARD,
                    gpu.tuning.sift_groups(resources.size, movers),
                ),
                (Stage::AdoptSiftedMovers, TexturePair::FORWARD, 1),
            ]);
        }
        let dispatches: Vec<_> = stages
            .into_iter()
            .map(|(stage, pair, groups)| Dispatch { stage, pair, groups })
            .collect();
        resources.encode(gpu, encoder, &dispatches, None);
    }
}
