//! A rule's sets of counts as polynomials, which the fast engines evaluate on whole words of cells
//! with no branch and no table.

use bytemuck::{Pod, Zeroable};

use crate::world::{Counts, Rule};

/// A set of counts from 0 to 9, as a polynomial over the count's bits (its algebraic normal form).
/// Term t, all ones or all zeros, is the coefficient of the product of the bits set in t. The last two
/// only fill a shader's vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct CountSet([u32; 12]);

impl CountSet {
    fn new(counts: impl Iterator<Item = u8>) -> Self {
        let mut terms = [0; 12];
        // A term is the parity of the members whose bits are all among its own.
        for count in counts.map(usize::from) {
            (0..10).filter(|term| term & count == count).for_each(|term| terms[term] ^= u32::MAX);
        }
        Self(terms)
    }

    pub fn wide_terms(&self) -> [u64; 10] {
        std::array::from_fn(|term| u64::from(self.0[term]) << 32 | u64::from(self.0[term]))
    }
}

/// The sets count a whole 3x3 block, so a living cell counts itself. Death is already cut out.
pub struct Polynomials {
    pub birth: CountSet,
    pub survival: CountSet,
    pub evolution: CountSet,
}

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
