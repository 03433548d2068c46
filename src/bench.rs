//! The workloads of `sporelife bench`. docs/performance.md gives the method and the figures.

use crate::world::{Edges, Size, Soup, World};

/// A fixed piece of work with a known result: a soup with seed 1 and walls, and a number of generations.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    name: &'static str,
    rule: &'static str,
    side: u32,
    soup: Soup,
    /// The number of generations before those that are timed.
    pub(crate) lead_in: u64,
    generations: u64,
    digest: &'static str,
}

const DEFAULT_RULE: &str = "B3/S23/E4/D5/R100/M/F";
const WHITE_SOUP: Soup = Soup::of(15, 1, 1);

const fn workload(
    name: &'static str,
    rule: &'static str,
    side: u32,
    generations: u64,
    digest: &'static str,
) -> Workload {
    Workload { name, rule, side, soup: WHITE_SOUP, lead_in: 0, generations, digest }
}

const fn steady(name: &'static str, side: u32, digest: &'static str) -> Workload {
    Workload { lead_in: 250, ..workload(name, DEFAULT_RULE, side, 32, digest) }
}

// `sporelife bench --verify` derives every digest again on the reference engine.
#[rustfmt::skip]
impl Workload {
    /// The named workloads of `sporelife bench`.
    pub const NAMED: &[Self] = &[
        workload("default", DEFAULT_RULE, 500, 1000, "c84f2581af6bb0cc-24947baa820db679-b9b3fa0086681bee"),
        workload("default-large", DEFAULT_RULE, 2048, 200, "6a1e73f7081a456d-4785d020ce9ef43d-00d007cfac767e0d"),
        Self {
            soup: Soup::of(20, 3, 1),
            ..workload("wars", "B3/S2345/E6/R20/M/F", 500, 300, "1ed92eb4736f5dec-e7abe26fc98a04dd-bb0ebd3a23adaec0")
        },
        workload("colors", "B3/S23/E4/D5", 500, 1000, "8b91a67b944add73-ed0fae7324e709a5-cbf29ce484222325"),
        workload("colors-large", "B3/S23/E4/D5", 2048, 1000, "98fab46a25bcff4c-637a2df54e222325-cbf29ce484222325"),
        workload("conway", "B3/S23", 2048, 1000, "240b07e4f61b7c1f-637a2df54e222325-cbf29ce484222325"),
    ];

    /// The size sweep. Every size runs the same generations, because a young soup costs more than a settled
    /// one.
    pub(crate) const SWEEP: &[Self] = &[
        workload("sweep-512", DEFAULT_RULE, 512, 16, "c8871cfda25a05f1-acdc4a6a6e2fd7a9-cbf29ce484222325"),
        workload("sweep-1024", DEFAULT_RULE, 1024, 16, "8a39fea39f2fe8fa-4a80d1419a32b7e6-cbf29ce484222325"),
        workload("sweep-2048", DEFAULT_RULE, 2048, 16, "ab26985df02c55e6-2cbcd27eb78655ee-cbf29ce484222325"),
        workload("sweep-4096", DEFAULT_RULE, 4096, 16, "3894202e721d53eb-7de3f17310f72d06-cbf29ce484222325"),
        workload("sweep-8192", DEFAULT_RULE, 8192, 16, "a4f15544b8aa5380-5eb9d97cc4c4abc5-cbf29ce484222325"),
    ];

    /// The size sweep at a later stage, when cells are stagnant, spores fly and groups are converted.
    pub(crate) const STEADY: &[Self] = &[
        steady("steady-512", 512, "05291f131b2a2050-e94724c9ec817c60-d35824bf879ce6f2"),
        steady("steady-1024", 1024, "5baf9bbaa4cd8752-f461befec2eadebe-536fb9a41bd4a76f"),
        steady("steady-2048", 2048, "c38556c34f965190-fdabdffc078a19a0-d08e2eae16b1f031"),
        steady("steady-4096", 4096, "1601295577cc844a-35854eea2bdf1f73-d53acda4f2737803"),
        steady("steady-8192", 8192, "457cd18196e05f4b-4e7a85ba65e8cfb4-c44c16424a61a40a"),
    ];

    /// Each generation is followed by a drawn frame.
    pub(crate) const FRAMES: Self = workload("frames", DEFAULT_RULE, 500, 120, "d39a6fbc9563e8c3-f473812fefbbe442-51d35490d54d5496");
}

impl Workload {
    /// Returns the name that `--workload` takes.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Returns the world that the workload starts from.
    pub fn world(&self) -> World {
        let rule = self.rule.parse().expect("a test reads every workload's rule");
        World::soup(self.size(), rule, Edges::Wall, self.soup)
    }

    pub(crate) fn size(&self) -> Size {
        Size::clamped(self.side, self.side)
    }

    /// Estimates the time that a benchmark spends on it, in updates of a cell under a rule with timers.
    pub(crate) fn cost(&self) -> u64 {
        /// Making the soup and computing the digests costs about as much as this many generations.
        const PREPARATION: u64 = 16;
        let speedup = if self.rule.contains("/R") { 1 } else { 10 };
        // The lead-in runs once, and only on the CPU engine.
        let generations = self.generations / speedup + self.lead_in / 10 + PREPARATION;
        self.size().cells() as u64 * generations
    }

    /// Returns the number of generations that it runs.
    pub fn generations(&self) -> u64 {
        self.generations
    }

    /// The digest of the world that it must end with.
    pub fn digest(&self) -> &'static str {
        self.digest
    }
}
