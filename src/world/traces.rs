//! Traces record what the last few generations did to each cell, for the glow looks. They are no part of a
//! world, and only the renderer reads them.

use bytemuck::{Pod, Zeroable};

use super::{
    bits::{Bits, living, overlay},
    packed::Planes,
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

pub const TRACE_PLANES: usize = size_of::<TraceWord>() / size_of::<u32>();

/// Adds one generation to the planes of a [`TraceWord`], or to vectors of such planes. `struck` are the cells of
/// groups that a mover struck, and `fought` those that a fight converted.
#[inline(always)]
pub fn note<B: Bits>(
    planes: &mut [B; TRACE_PLANES],
    [old, new]: [[B; 4]; 2],
    [struck, fought]: [B; 2],
) {
    let (dead_color, rest) = planes.split_at_mut(4);
    let (flash, rest) = rest.split_at_mut(4);
    let (afterglow, sparks) = rest.split_at_mut(3);
    let died = living(old) & !living(new);
    sparks[0] = (sparks[0] & !struck | fought) & count_down(flash, struck | fought);
    let glowing = count_down(afterglow, died);
    for (dead_color, &old) in dead_color.iter_mut().zip(&old) {
        *dead_color = overlay(*dead_color, old, died) & glowing;
    }
}

/// Sets some cells' counts to all ones, takes one from each count that is not 0, and returns those
/// that still are not.
#[inline(always)]
fn count_down<B: Bits>(planes: &mut [B], restarted: B) -> B {
    let (mut borrow, mut running) = (restarted, restarted);
    for &plane in &*planes {
        borrow = borrow | plane;
    }
    for plane in planes {
        *plane = (*plane | restarted) ^ borrow;
        (borrow, running) = (borrow & *plane, running | *plane);
    }
    running
}

/// Returns the generation from which traces must be recorded to be complete at `traces_needed_at`.
pub fn begin_at(are_kept: bool, traces_needed_at: u64) -> u64 {
    traces_needed_at.saturating_sub(if are_kept { TRACED_GENERATIONS } else { 0 })
}
