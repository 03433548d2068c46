//! The ways to compute a generation, and the dispatches that each of them takes.

use super::{
    kernels::{Sets, Stage},
    notes::{Strips, WIND_PERIOD},
    resources::Dispatch,
    shaders::{FUSED_GENERATIONS, LIFE_GENERATIONS},
    texture_pair::{Texture, TexturePair},
    tuning::Tuning,
};
use crate::{
    engine::Setup,
    world::{
        Edges, Rule, Size,
        generations::Table,
        packed::{WORD_CELLS, board_words},
    },
};

/// This limits a submission on small boards, where the dispatches themselves are the main cost.
const MAX_DISPATCHES: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComputePath {
    /// Computes any world. A round is four dispatches. It is one generation, unless the movers need more rounds.
    Full(Sets),
    /// Computes timers and fights but no movers, in three dispatches a generation.
    NoMovers(Sets),
    /// Computes neither timers nor movers, in one dispatch a generation.
    Colors(Sets),
    /// Computes the same in one dispatch for two generations, so it needs an even number of them.
    FusedColors(Sets),
    /// Does the same for an all-white world whose rule keeps it white.
    FusedWhite(Sets),
    /// Computes such a world in one dispatch for eight generations, so it needs a multiple of that. Nothing sleeps.
    Life { is_conway: bool },
    /// Computes a two-state or Generations rule, in one dispatch a generation.
    Generations(Table),
    /// Computes the same in one dispatch for two generations.
    FusedGenerations(Table),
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
    /// Whether the board and the middle board must change places afterwards.
    pub fn ends_in_middle(&self) -> bool {
        self.ends_in == Texture::Middle
    }

    /// Makes the batch's rounds or single generations record traces.
    pub fn trace(&mut self) {
        let traced = |dispatch: &Dispatch| {
            let [old, new] = dispatch.pair.textures();
            let note =
                |stage| Some(Dispatch { stage, pair: TexturePair::Compare(old, new), ..*dispatch });
            match dispatch.stage {
                Stage::Live(_) => [note(Stage::NoteStrikes), Some(*dispatch)],
                Stage::Commit => [note(Stage::NoteGeneration), Some(*dispatch)],
                Stage::Generations(_) => [Some(*dispatch), note(Stage::NoteGeneration)],
                _ => [Some(*dispatch), None],
            }
        };
        self.dispatches = self.dispatches.iter().flat_map(traced).flatten().collect();
    }

    /// Adds a census after each round or generation. The paths that fuse generations do not allow that.
    pub fn count(&mut self) {
        // The stage that ends the batch also ends each of its rounds or generations.
        let last_stage = self.dispatches.last().map(|dispatch| dispatch.stage);
        let counted = |dispatch: &Dispatch| {
            let [old, new] = dispatch.pair.textures();
            let census = Dispatch {
                stage: Stage::Census,
                pair: TexturePair::Between(new, old),
                ..*dispatch
            };
            [Some(*dispatch), (Some(dispatch.stage) == last_stage).then_some(census)]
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

impl ComputePath {
    /// Returns the simplest path that a world allows. Where that has no rounds, [`fused`](Self::fused) may be quicker.
    pub fn choose(setup: &Setup, has_movers: bool, all_white: bool) -> Self {
        let (Setup { rule, size, edges, .. }, sets) = (*setup, Sets::of(&setup.rule));
        if let Some(rule) = rule.generations {
            Self::Generations(rule.table())
        } else if rule.movers || has_movers {
            Self::Full(sets)
        } else if rule.rate.is_some() {
            Self::NoMovers(sets)
        } else if all_white && rule.keeps_white() {
            let ends_evenly = edges != Edges::Wrap || size.width().is_multiple_of(WORD_CELLS / 2);
            Self::Life { is_conway: rule.has_conway_counts() && ends_evenly }
        } else {
            Self::Colors(sets)
        }
    }

    /// Returns the path for one generation at a time, of a world that has neither timers nor movers.
    pub fn single(rule: &Rule, leaves_traces: bool) -> Self {
        match rule.generations {
            Some(rule) => Self::Generations(rule.table()),
            None if leaves_traces => Self::NoMovers(Sets::of(rule)),
            None => Self::Colors(Sets::of(rule)),
        }
    }

    /// Returns the path that computes two generations at a time in this one's place, if there is one and the board
    /// allows it.
    pub fn fused(self, tuning: &Tuning, &Setup { size, rule, edges, .. }: &Setup) -> Option<Self> {
        let ends_evenly = edges != Edges::Wrap
            || size.width().is_multiple_of(WORD_CELLS) && size.height().is_multiple_of(2);
        match self {
            Self::Colors(sets) if ends_evenly && tuning.has_large_stages => {
                Some(Self::FusedColors(sets))
            }
            Self::Generations(table) if ends_evenly => Some(Self::FusedGenerations(table)),
            Self::Life { .. } if ends_evenly => Some(Self::FusedWhite(Sets::of(&rule))),
            _ => None,
        }
    }

    pub fn has_movers(self) -> bool {
        matches!(self, Self::Full(_))
    }

    /// Whether the device counts the generations and stops by itself. Otherwise the host counts them.
    pub fn runs_in_rounds(self) -> bool {
        matches!(self, Self::Full(_) | Self::NoMovers(_))
    }

    /// The strips whose rows sleep on this path, if any do.
    pub fn strips(self) -> Option<Strips> {
        match self {
            Self::FusedColors(_) | Self::FusedWhite(_) | Self::FusedGenerations(_) => {
                Some(Strips::Fused)
            }
            Self::Life { .. } => None,
            _ => Some(Strips::Words),
        }
    }

    /// Returns the cost of a generation in which nothing sleeps, in the units of [`Tuning::submission_work`].
    pub fn work_each(self, size: Size, movers: usize) -> u64 {
        let words = u64::from(board_words(size));
        // `colors` is about a third of a round, and a generation of `life` far less than that.
        match self {
            Self::Full(_) | Self::NoMovers(_) => words + movers as u64,
            Self::Colors(_) | Self::FusedColors(_) => words.div_ceil(3),
            Self::Generations(_) | Self::FusedGenerations(_) => words.div_ceil(4),
            Self::FusedWhite(_) => words.div_ceil(8),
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
            Self::Full(_) | Self::NoMovers(_) => MAX_DISPATCHES / 4,
            Self::Colors(_) => MAX_DISPATCHES,
            // Each may be followed by a dispatch for the traces.
            Self::Generations(_) => MAX_DISPATCHES / 2,
            Self::FusedColors(_) | Self::FusedWhite(_) | Self::FusedGenerations(_) => {
                MAX_DISPATCHES * FUSED_GENERATIONS
            }
            Self::Life { .. } => MAX_DISPATCHES * fused,
        };
        let affordable = (tuning.submission_work / work_each).clamp(1, most);
        let (strips, scans) = (tuning.strip_groups(size), tuning.scan_groups(size));
        let singly = |batch: &mut Batch, stage| {
            batch.generations = wanted.min(affordable);
            batch.ping_pong(stage, scans, batch.generations);
        };
        let in_pairs = |batch: &mut Batch, stage| {
            let dispatches =
                wanted.min(affordable.next_multiple_of(FUSED_GENERATIONS)) / FUSED_GENERATIONS;
            batch.generations = dispatches * FUSED_GENERATIONS;
            batch.ping_pong(stage, tuning.fused_groups(size), dispatches);
        };
        let mut batch = Batch {
            dispatches: Vec::new(),
            generations: 0,
            work: 0,
            rounds_until_wind: 0,
            ends_in: Texture::Board,
        };
        match self {
            Self::Full(sets) | Self::NoMovers(sets) => {
                batch.generations = wanted.min(affordable);
                for _ in 0..batch.generations {
                    let winds = rounds_until_wind == 0;
                    let old = batch.ends_in;
                    batch.dispatches.extend(self.round(tuning, (size, movers), (sets, winds), old));
                    batch.ends_in = old.partner();
                    rounds_until_wind = if winds { period(&rule) } else { rounds_until_wind } - 1;
                }
                batch.rounds_until_wind = rounds_until_wind;
            }
            Self::Colors(sets) => singly(&mut batch, Stage::Colors(sets)),
            Self::Generations(table) => singly(&mut batch, Stage::Generations(table)),
            Self::FusedColors(sets) => in_pairs(&mut batch, Stage::FusedColors(sets)),
            Self::FusedWhite(sets) => in_pairs(&mut batch, Stage::FusedWhite(sets)),
            Self::FusedGenerations(table) => in_pairs(&mut batch, Stage::FusedGenerations(table)),
            Self::Life { is_conway } => {
                // Fewer generations would not make up for packing and unpacking.
                let dispatches = (wanted / fused).min(affordable.div_ceil(fused).max(4));
                let life = if is_conway { Stage::Conway } else { Stage::Life };
                batch.generations = dispatches * fused;
                batch.add(Stage::PackWhite, strips, Texture::White);
                batch.ping_pong(life, tuning.life_groups(size), dispatches);
                let pair = TexturePair::Compare(Texture::White, Texture::OtherWhite);
                batch.dispatches.push(Dispatch {
                    stage: Stage::CountChanges,
                    pair,
                    groups: strips,
                });
                batch.add(Stage::UnpackWhite, strips, Texture::Board);
            }
        }
        Batch { work: batch.generations * work_each, ..batch }
    }

    /// A small dispatch of each stage that a world on this path may come to use.
    pub fn warm_up(self, tuning: &Tuning, setup: &Setup) -> Vec<Dispatch> {
        let single = (!self.runs_in_rounds()).then(|| Self::single(&setup.rule, false));
        let wanted = |path| if matches!(path, Self::Life { .. }) { LIFE_GENERATIONS } else { 2 };
        let batches =
            [Some(self), self.fused(tuning, setup), single].into_iter().flatten().map(|path| {
                path.batch(
                    &Tuning { submission_work: u64::MAX, ..*tuning },
                    setup,
                    0,
                    wanted(path).into(),
                    0,
                )
            });
        batches
            .flat_map(|batch| batch.dispatches)
            .map(|dispatch| Dispatch { groups: 1, ..dispatch })
            .collect()
    }

    /// Returns the dispatches of one round, which begins a period of the timers if it `winds`.
    fn round(
        self,
        tuning: &Tuning,
        (size, movers): (Size, usize),
        (sets, winds): (Sets, bool),
        old: Texture,
    ) -> Vec<Dispatch> {
        let (scans, flying) = (tuning.scan_groups(size), tuning.fly_groups(size, movers));
        let onward = TexturePair::Between(old, old.partner());
        let (wind, fly) = ((Stage::Wind, onward, scans), (Stage::Fly, onward, flying));
        let first = match (winds, self.has_movers()) {
            (true, true) if tuning.has_large_stages => {
                [Some((Stage::WindAndFly, onward, tuning.wind_groups(size) + flying)), None]
            }
            (winds, flies) => [winds.then_some(wind), flies.then_some(fly)],
        };
        let rest = [
            (Stage::Live(sets), onward, scans),
            (Stage::Stagnate, TexturePair::Compare(old, old.partner()), scans),
            (Stage::Commit, onward, scans),
        ];
        first
            .into_iter()
            .flatten()
            .chain(rest)
            .map(|(stage, pair, groups)| Dispatch { stage, pair, groups })
            .collect()
    }
}
