//! A rule's sets of counts as polynomials, which the fast engines evaluate on whole words of cells
//! with no branch and no table.

use bytemuck::{Pod, Zeroable};

use crate::world::{Counts, Rule};

/// A set of counts from 0 to 9, as a polynomial over the count's bits (its algebraic normal form).
/// Term t, all ones or all zeros, is the coefficient of the product of the bits set in t. The last two
/// only fill a shader's vector.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct CountSet([u32; 12]);

impl CountSet {
    /// Makes the set whose members are the set bits of a mask.
    const fn of_mask(counts: u16) -> Self {
        let mut terms = [0; 12];
        // A term is the parity of the members whose bits are all among its own.
        let mut pair = 0;
        while pair < 100 {
            let (term, count) = (pair / 10, pair % 10);
            if term & count == count && counts >> count & 1 != 0 {
                terms[term] ^= u32::MAX;
            }
            pair += 1;
        }
        Self(terms)
    }

    fn new(counts: impl Iterator<Item = u8>) -> Self {
        Self::of_mask(counts.fold(0, |mask, count| mask | 1 << count))
    }

    #[inline(always)]
    pub fn wide_terms(&self) -> [u64; 10] {
        std::array::from_fn(|term| self.0[term] as i32 as u64)
    }
}

/// The sets count a whole 3x3 block, so a living cell counts itself. Death is already cut out.
pub struct Polynomials {
    pub birth: CountSet,
    pub survival: CountSet,
    pub evolution: CountSet,
}

/// The sets of Conway's Life and of the default rule, which the fast engines have variants for.
pub const BIRTH_ON_THREE: CountSet = CountSet::of_mask(1 << 3);
pub const SURVIVAL_ON_TWO_OR_THREE: CountSet = CountSet::of_mask(1 << 3 | 1 << 4);
pub const EVOLUTION_ON_FOUR: CountSet = CountSet::of_mask(1 << 5);
pub const NO_COUNTS: CountSet = CountSet::of_mask(0);

impl Polynomials {
    pub fn of(rule: &Rule) -> Self {
        let with_self =
            |counts: Counts| CountSet::new(rule.below_death(counts).iter().map(|n| n + 1));
        Self {
            birth: CountSet::new(rule.birth.iter()),
            survival: with_self(rule.survival),
            evolution: with_self(rule.evolution),
        }
    }
}
