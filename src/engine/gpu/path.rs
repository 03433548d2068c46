//! The ways to compute a generation, and the dispatches that each of them takes.

use super::{
    kernels::Stage,
    resources::Dispatch,
    shaders::{LIFE_GENERATIONS, WIND_PERIOD},
    texture_pair::{Texture, TexturePair},
    tuning::Tuning,
};
use crate::{
    engine::Setup,
    world::{
        Edges, Rule, Size,
        packed::{WORD_CELLS, board_words},
    },
};

/// This limits a submission on small boards, where the dispatches themselves are the main cost.
const MAX_DISPATCHES: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComputePath {
    /// Computes any world. A round is five dispatches, and is one generation unless a flood fill needs more.
    Full,
    /// Computes timers and fights but no movers, in three dispatches a generation.
    NoMovers,
    /// Computes neither timers nor movers, in one dispatch a generation.
    Colors,
    /// Computes an all-white world whose rule keeps it white, in one dispatch for eight generations.
    Life { is_conway: bool },
}

/// The work of one submission.
pub struct Batch {
    pub dispatches: Vec<Dispatch>,
    /// The most generations that the batch can complete.
    pub generations: u64,
    /// The batch's cost, in the units of [`Tuning::submission_work`].
    pub work: u64,
    /// The number of rounds that may follow the batch before the next `wind`.
    pub rounds_until_wind: u32,
    /// The texture in which the batch leaves the cells.
    ends_in: Texture,
}

impl Batch {
    /// Whether the result must be copied back to the board.
    pub fn ends_in_middle(&self) -> bool {
        self.ends_in == Texture::Middle
    }

    /// Makes the batch's rounds record traces.
    pub fn trace(&mut self) {
        let traced = |dispatch: &Dispatch| {
            let [old, new] = dispatch.pair.textures();
            let note = match dispatch.stage {
                Stage::Live => Some(Stage::NoteStrikes),
                Stage::Commit => Some(Stage::NoteGeneration),
                _ => None,
            };
            let pair = TexturePair::Compare(old, new);
            [note.map(|stage| Dispatch { stage, pair, ..*dispatch }), Some(*dispatch)]
        };
        self.dispatches = self.dispatches.iter().flat_map(traced).flatten().collect();
    }

    /// Adds a census after each round or generation. [`ComputePath::Life`] does not allow that.
    pub fn count(&mut self) {
        let counted = |dispatch: &Dispatch| {
            let [old, new] = dispatch.pair.textures();
            let census = Dispatch {
                stage: Stage::Census,
                pair: TexturePair::Between(new, old),
                ..*dispatch
            };
            [
                Some(*dispatch),
                matches!(dispatch.stage, Stage::Commit | Stage::Colors).then_some(census),
            ]
        };
        self.dispatches = self.dispatches.iter().flat_map(counted).flatten().collect();
    }

    /// Adds one census at the end of the batch.
    pub fn count_at_end(&mut self, groups: u32) {
        let pair = TexturePair::Between(self.ends_in, self.ends_in.partner());
        self.dispatches.push(Dispatch { stage: Stage::Census, pair, groups });
    }

    /// Adds a dispatch that writes the cells to `next`.
    fn add(&mut self, stage: Stage, groups: u32, next: Texture) {
        let pair = TexturePair::Between(std::mem::replace(&mut self.ends_in, next), next);
        self.dispatches.push(Dispatch { stage, pair, groups });
    }

    fn ping_pong(&mut self, stage: Stage, groups: u32, times: u64) {
        (0..times).for_each(|_| self.add(stage, groups, self.ends_in.partner()));
    }
}

/// Returns how many rounds may follow one `wind`. No cell can both restart and become stagnant in so few.
pub fn period(rule: &Rule) -> u32 {
    rule.rate.map_or(WIND_PERIOD, |rate| WIND_PERIOD.min(rate.into()))
}

pub fn wind(tuning: &Tuning, size: Size, board: Texture) -> [Dispatch; 2] {
    [(Stage::Wind, tuning.strip_groups(size)), (Stage::BeginPeriod, 1)].map(|(stage, groups)| {
        Dispatch { stage, pair: TexturePair::Between(board, board.partner()), groups }
    })
}

impl ComputePath {
    /// The fastest path that is exact for a world.
    pub fn choose(setup: &Setup, has_movers: bool, all_white: bool) -> Self {
        let Setup { rule, size, edges, .. } = *setup;
        if rule.movers || has_movers {
            Self::Full
        } else if rule.rate.is_some() {
            Self::NoMovers
        } else if all_white && rule.keeps_white() {
            let ends_evenly = edges != Edges::Wrap || size.width().is_multiple_of(WORD_CELLS / 2);
            Self::Life { is_conway: rule.has_conway_counts() && ends_evenly }
        } else {
            Self::Colors
        }
    }

    /// Whether the device counts the generations and stops by itself. Otherwise the host counts them.
    pub fn runs_in_rounds(self) -> bool {
        matches!(self, Self::Full | Self::NoMovers)
    }

    /// Returns the cost of a generation, in the units of [`Tuning::submission_work`].
    pub fn work_each(self, size: Size, movers: usize) -> u64 {
        let words = u64::from(board_words(size));
        // `colors` is about a third of a round, and a generation of `life` far less than that.
        match self {
            Self::Full | Self::NoMovers => words + movers as u64,
            Self::Colors => words.div_ceil(3),
            Self::Life { .. } => words.div_ceil(32),
        }
    }

    /// Plans up to `wanted` rounds or generations, as many as keep the submission short. The timers need no
    /// `wind` for `rounds_until_wind` more rounds.
    pub fn batch(
        self,
        tuning: &Tuning,
        &Setup { size, rule, .. }: &Setup,
        movers: usize,
        wanted: u64,
        mut rounds_until_wind: u32,
    ) -> Batch {
        let (work_each, fused) = (self.work_each(size, movers), u64::from(LIFE_GENERATIONS));
        let most = match self {
            Self::Full | Self::NoMovers => MAX_DISPATCHES / 5,
            Self::Colors => MAX_DISPATCHES,
            Self::Life { .. } => MAX_DISPATCHES * fused,
        };
        let affordable = (tuning.submission_work / work_each).clamp(1, most);
        let strips = tuning.strip_groups(size);
        let mut batch = Batch {
            dispatches: Vec::new(),
            generations: 0,
            work: 0,
            rounds_until_wind: 0,
            ends_in: Texture::Board,
        };
        match self {
            Self::Full | Self::NoMovers => {
                batch.generations = wanted.min(affordable.next_multiple_of(2));
                for _ in 0..batch.generations {
                    if rounds_until_wind == 0 {
                        batch.dispatches.extend(wind(tuning, size, batch.ends_in));
                        rounds_until_wind = period(&rule);
                    }
                    batch.dispatches.extend(self.round(tuning, size, movers, batch.ends_in));
                    batch.ends_in = batch.ends_in.partner();
                    rounds_until_wind -= 1;
                }
                batch.rounds_until_wind = rounds_until_wind;
            }
            Self::Colors => {
                batch.generations = wanted.min(affordable.next_multiple_of(2));
                batch.ping_pong(Stage::Colors, strips, batch.generations);
            }
            Self::Life { is_conway } => {
                // Fewer generations would not make up for packing and unpacking.
                batch.generations = wanted.min(affordable.next_multiple_of(fused).max(4 * fused));
                if batch.generations >= fused {
                    let life = if is_conway { Stage::Conway } else { Stage::Life };
                    batch.add(Stage::PackWhite, strips, Texture::White);
                    batch.ping_pong(life, tuning.life_groups(size), batch.generations / fused);
                    batch.add(Stage::UnpackWhite, strips, Texture::Board);
                }
                batch.ping_pong(Stage::Colors, strips, batch.generations % fused);
            }
        }
        Batch { work: batch.generations * work_each, ..batch }
    }

    /// A small dispatch of each of the path's stages.
    pub fn warm_up(self, tuning: &Tuning, setup: &Setup) -> Vec<Dispatch> {
        let wanted = if matches!(self, Self::Life { .. }) { LIFE_GENERATIONS + 1 } else { 1 };
        let mut dispatches = self.batch(tuning, setup, 0, wanted.into(), 0).dispatches;
        dispatches.iter_mut().for_each(|dispatch| dispatch.groups = 1);
        dispatches
    }

    fn round(self, tuning: &Tuning, size: Size, movers: usize, old: Texture) -> Vec<Dispatch> {
        let (strips, onward) =
            (tuning.strip_groups(size), TexturePair::Between(old, old.partner()));
        let stages = [
            (Stage::Fly, onward, tuning.mover_groups(size, movers)),
            (Stage::Flood, onward, tuning.flood_groups(size, movers)),
            (Stage::Live, onward, strips),
            (Stage::Stagnate, TexturePair::Compare(old, old.partner()), strips),
            (Stage::Commit, onward, strips),
        ];
        let needed = if self == Self::Full { &stages[..] } else { &stages[2..] };
        needed.iter().map(|&(stage, pair, groups)| Dispatch { stage, pair, groups }).collect()
    }
}
