//! The structs that the shaders share with the host. shaders/shared/types.wgsl and bindings.wgsl
//! describe the fields, and a test compares the offsets.

use bytemuck::{Pod, Zeroable};

use super::{
    shaders::FUSED_WORDS,
    tuning::{Tuning, life_row_words},
};
use crate::{
    engine::{
        Setup,
        polynomial::{CountSet, NO_COUNTS, Polynomials},
    },
    world::{
        Edges, Rule,
        draw_data::BLOCK_ROWS,
        packed::{Planes, row_words},
    },
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub birth: CountSet,
    pub survival: CountSet,
    pub evolution: CountSet,
    pub has_evolution: u32,
    pub evolution_first: u32,
    pub has_timers: u32,
    pub has_movers: u32,
    pub has_fights: u32,
    pub rate: u32,
    pub wraps: u32,
    pub width: u32,
    pub height: u32,
    pub row_words: u32,
    pub strip_shift: u32,
    pub strip_count: u32,
    pub fused_strip_shift: u32,
    pub life_strip_rows: u32,
    pub life_row_words: u32,
    pub flood_steps: u32,
    pub wind_groups: u32,
    pub mover_limit: u32,
    pub seed: u32,
    pub stop_at: u32,
    pub patch_count: u32,
    pub soup_percent: u32,
    pub soup_colors: u32,
    pub soup_symmetry: u32,
    pub block_columns: u32,
    pub block_rows: u32,
    pub stamp: u32,
    pub max_age: u32,
    pub states: u32,
    pub first_background: u32,
    pub second_background: u32,
    pub first_side: u32,
}

impl Params {
    pub fn new(
        &Setup { size, rule, edges, seed, .. }: &Setup,
        tuning: &Tuning,
        stop_at: u32,
    ) -> Self {
        let Polynomials { birth, survival, evolution } = Polynomials::of(&rule);
        Self {
            birth,
            survival,
            evolution,
            has_evolution: flag(evolution != NO_COUNTS),
            evolution_first: flag(rule.evolution_first),
            has_timers: flag(rule.rate.is_some()),
            has_movers: flag(rule.movers),
            has_fights: flag(rule.fights),
            rate: rule.rate.unwrap_or_default().into(),
            wraps: flag(edges == Edges::Wrap),
            width: size.width(),
            height: size.height(),
            row_words: row_words(size),
            strip_shift: tuning.strip_rows(size).ilog2(),
            strip_count: tuning.strips(size),
            fused_strip_shift: tuning.fused_strip_rows(size).ilog2(),
            life_strip_rows: tuning.life_strip_rows(size),
            life_row_words: life_row_words(size),
            flood_steps: tuning.flood_steps,
            wind_groups: tuning.wind_groups(size),
            mover_limit: size.mover_limit() as u32,
            block_columns: row_words(size).div_ceil(FUSED_WORDS),
            block_rows: size.height().div_ceil(BLOCK_ROWS),
            states: rule.states().unwrap_or_default().into(),
            seed,
            stop_at,
            ..Self::zeroed()
        }
    }

    /// Adds what a batch needs to know of its first generation, and of the texture that holds it.
    pub fn starting_at(self, rule: &Rule, generation: u64, first_side: u32) -> Self {
        let [first_background, second_background] =
            [generation, generation.wrapping_add(1)].map(|generation| {
                flag(rule.generations.is_some_and(|it| it.has_white_background(generation)))
            });
        Self { first_background, second_background, first_side, ..self }
    }
}

fn flag(is_on: bool) -> u32 {
    if is_on { u32::MAX } else { 0 }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Status {
    pub generation: u32,
    pub movers: u32,
    pub mover_side: u32,
    pub limited_generations: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Control {
    pub status: Status,
    pub flying: u32,
    pub spawned: u32,
    pub queued: [u32; 2],
    pub flood_side: u32,
    pub held: u32,
    pub flown: u32,
    pub next_flown: u32,
    pub acting_strips: u32,
    pub fought_strips: u32,
    pub enclosed_rows: u32,
    pub cells_ran: u32,
    pub clock: u32,
    pub next_clock: u32,
    pub wound_at: u32,
    pub wound_at_copy: u32,
    pub changed_rows: u32,
    pub population: [u32; 9],
    pub reach: [u32; 4],
}

/// Only the shaders read these values.
pub type Tile = [u32; 6];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Patch {
    pub cells: Planes,
    pub word: u32,
    pub mask: u32,
    pub padding: [u32; 2],
}
