//! Arithmetic on bit planes: each bit position is a cell, and each value one binary digit of its number.
//!
//! All of it is inlined by force, and none of it takes a closure: vector instructions are only allowed
//! in code that has become part of the function that was compiled for them.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A word of cells, or a vector of words.
pub trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<B: Copy + BitAnd<Output = B> + BitOr<Output = B> + BitXor<Output = B> + Not<Output = B>> Bits
    for B
{
}

#[inline(always)]
pub fn all_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

/// A word of cells that all have this number.
#[inline(always)]
pub fn solid<const N: usize>(number: u32) -> [u64; N] {
    std::array::from_fn(|digit| all_if(number >> digit & 1 != 0))
}

/// `top` where the mask is set, and `base` elsewhere.
#[inline(always)]
pub fn overlay<B: Bits>(base: B, top: B, mask: B) -> B {
    base ^ ((base ^ top) & mask)
}

#[inline(always)]
pub fn living<B: Bits>([ones, twos, fours, eights]: [B; 4]) -> B {
    ones | twos | fours | eights
}

/// Returns the cells that have this living color. No color is above 9, so some bits need not be compared.
#[inline(always)]
pub fn colored<B: Bits>([ones, twos, fours, eights]: [B; 4], color: usize) -> B {
    let parity = if color & 1 != 0 { ones } else { !ones };
    match color / 2 {
        0 => parity & !twos & !fours & !eights,
        1 => parity & twos & !fours,
        2 => parity & !twos & fours,
        3 => parity & twos & fours,
        _ => parity & eights,
    }
}

/// Where `a` is above `b`, or they are equal and `tie` is set.
#[inline(always)]
pub fn at_least<B: Bits, const N: usize>(a: &[B; N], b: &[B; N], mut tie: B) -> B {
    for digit in 0..N {
        tie = overlay(tie, a[digit], a[digit] ^ b[digit]);
    }
    tie
}

/// A full adder: the two digits of a count from 0 to 3.
#[inline(always)]
pub fn count_three<B: Bits>(a: B, b: B, c: B) -> [B; 2] {
    [a ^ b ^ c, overlay(a, c, a ^ b)]
}

/// The four digits of a 3x3 block's count, from those of its rows.
#[inline(always)]
pub fn count_block<B: Bits>(above: [B; 2], middle: [B; 2], below: [B; 2]) -> [B; 4] {
    let [ones, carried_twos] = count_three(above[0], middle[0], below[0]);
    let [twos, fours] = count_three(above[1], middle[1], below[1]);
    let carry = carried_twos & twos;
    [ones, carried_twos ^ twos, fours ^ carry, fours & carry]
}

/// The cells whose count is in the set that has these [terms](crate::engine::polynomial::CountSet).
#[inline(always)]
pub fn count_in<B: Bits>(t: &[B; 10], [ones, twos, fours, eights]: [B; 4]) -> B {
    let low = (t[0] ^ (ones & t[1])) ^ (twos & (t[2] ^ (ones & t[3])));
    let high = (t[4] ^ (ones & t[5])) ^ (twos & (t[6] ^ (ones & t[7])));
    low ^ (fours & high) ^ (eights & (t[8] ^ (ones & t[9])))
}

/// The sum, without its last carry.
#[inline(always)]
pub fn add<B: Bits, const N: usize>(mut a: [B; N], b: &[B; N], mut carry: B) -> [B; N] {
    for digit in 0..N {
        [a[digit], carry] = count_three(a[digit], b[digit], carry);
    }
    a
}

/// The unbroken runs of `open` cells that hold one of the `seeds`, which are open too.
#[inline(always)]
pub fn whole_runs(seeds: u64, open: u64) -> u64 {
    // Adding one to a run of ones carries to its end, which fills upward. Downward, the reach doubles with each
    // step.
    let upward = (open.wrapping_add(seeds) ^ open) & open;
    let (mut downward, mut bridges) = (seeds, open);
    for reach in [1, 2, 4, 8, 16, 32] {
        downward |= bridges & downward >> reach;
        bridges &= bridges >> reach;
    }
    upward | downward
}

/// These cells and those beside them.
#[inline(always)]
pub fn widened(cells: u64) -> u64 {
    cells << 1 | cells | cells >> 1
}

pub fn set_bits(mask: impl Into<u64>) -> impl Iterator<Item = u32> {
    let mut mask = mask.into();
    std::iter::from_fn(move || {
        let bit = std::num::NonZero::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(bit)
    })
}

/// One cell's number.
#[inline(always)]
pub fn number_at<W: Into<u64> + Copy, const N: usize>(planes: [W; N], bit: u32) -> u32 {
    planes.iter().rfold(0, |number, &plane| number << 1 | (plane.into() >> bit & 1) as u32)
}
