//! The variants in which phase 2 is compiled.
//!
//! A set of counts that is known at compile time takes two or three instructions to test, and any other takes
//! eighteen. So the most common sets are built in, and choosing a variant for a new rule costs nothing.

use fearless_simd::prelude::*;

use super::plane::{Vector, splat_each};
use crate::engine::polynomial::{
    BIRTH_ON_THREE, CountSet, EVOLUTION_ON_FOUR, NO_COUNTS, Polynomials, SURVIVAL_ON_TWO_OR_THREE,
};

/// The sets that a variant has built in. They count a whole 3x3 block, as [`Polynomials`] do.
pub trait Kernel {
    const BIRTH: Option<CountSet> = None;
    const SURVIVAL: Option<CountSet> = None;
    const EVOLUTION: Option<CountSet> = None;
    const IS_CONWAY: bool = false;

    fn fits(polynomials: &Polynomials) -> bool {
        let built_in = [Self::BIRTH, Self::SURVIVAL, Self::EVOLUTION];
        let wanted = [polynomials.birth, polynomials.survival, polynomials.evolution];
        built_in
            .into_iter()
            .zip(wanted)
            .all(|(ours, theirs)| ours.is_none_or(|ours| ours == theirs))
    }
}

pub struct AnyRule;
impl Kernel for AnyRule {}

pub struct BirthOnThree;
impl Kernel for BirthOnThree {
    const BIRTH: Option<CountSet> = Some(BIRTH_ON_THREE);
}

pub struct Conway;
impl Kernel for Conway {
    const BIRTH: Option<CountSet> = BirthOnThree::BIRTH;
    const SURVIVAL: Option<CountSet> = Some(SURVIVAL_ON_TWO_OR_THREE);
    const EVOLUTION: Option<CountSet> = Some(NO_COUNTS);
    const IS_CONWAY: bool = true;
}

pub struct DefaultRule;
impl Kernel for DefaultRule {
    const BIRTH: Option<CountSet> = Conway::BIRTH;
    const SURVIVAL: Option<CountSet> = Conway::SURVIVAL;
    const EVOLUTION: Option<CountSet> = Some(EVOLUTION_ON_FOUR);
}

/// Returns a set's terms as vectors. Those of a built-in set are constants, which the compiler folds.
#[inline(always)]
pub fn terms<S: Simd>(simd: S, built_in: Option<CountSet>, set: &CountSet) -> [Vector<S>; 10] {
    splat_each(simd, built_in.as_ref().unwrap_or(set).wide_terms())
}
