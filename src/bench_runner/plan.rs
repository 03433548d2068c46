//! What a benchmark measures.

use std::{sync::Arc, time::Duration};

use super::history;
use crate::{
    bench::Workload,
    engine::{EngineError, Gpu, SelfCheck},
    world::World,
};

#[derive(Clone)]
pub enum Plan {
    /// The named workloads, which give the score, and the young soup's sweep without its largest size.
    Quick,
    /// The named workloads, the two size sweeps, and frames a second.
    Everything,
    Named(Vec<Workload>),
    Custom {
        world: Arc<World>,
        generations: u64,
    },
    /// Undo and stepping back, on large boards.
    History,
}

/// How often each workload is timed.
#[derive(Clone, Copy)]
pub struct Runs {
    pub most: u32,
    /// No further run begins once the runs so far have taken this long.
    pub time_limit: Duration,
}

impl Plan {
    /// Returns the workloads of the size sweeps.
    pub(super) fn sweeps(&self) -> Vec<Workload> {
        match self {
            Self::Quick => Workload::SWEEP[..Workload::SWEEP.len() - 1].into(),
            Self::Everything => [Workload::SWEEP, Workload::STEADY].concat(),
            _ => vec![],
        }
    }

    /// Estimates the cost of each case, in the order in which they run. Only their ratios mean anything.
    pub(super) fn costs(&self) -> Vec<u64> {
        let workloads = match self {
            Self::Quick => [Workload::NAMED, &self.sweeps()].concat(),
            Self::Everything => [Workload::NAMED, &self.sweeps(), &[Workload::FRAMES]].concat(),
            Self::Named(workloads) => workloads.clone(),
            Self::Custom { .. } => return vec![1],
            Self::History => return history::SIZES.map(|size| size.cells() as u64).into(),
        };
        workloads.iter().map(Workload::cost).collect()
    }

    /// Unless the user has asked for a number of runs, a quick benchmark repeats only the short ones. That
    /// keeps it quick on a slow machine.
    pub(super) fn runs(&self, asked: Option<u32>) -> Runs {
        let is_limited = matches!(self, Self::Quick) && asked.is_none();
        let time_limit = if is_limited { Duration::from_millis(1500) } else { Duration::MAX };
        Runs { most: asked.unwrap_or(3), time_limit }
    }

    /// Runs the self-checks on a device that is to be measured.
    pub(super) async fn self_check(&self, gpu: &Gpu) -> Result<(), EngineError> {
        match self {
            Self::Custom { world, .. } => gpu.self_check(&SelfCheck::for_world(world)).await,
            _ => gpu.self_check(&SelfCheck::ALL).await,
        }
    }
}
