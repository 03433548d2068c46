//! Choosing good worlds that are unlike each other.

use super::measures::Measures;
use crate::world::Rule;

/// Worlds that are at least this far apart count as completely different.
const DISTINCT: f64 = 0.9;

#[derive(Clone)]
pub struct Entry<T> {
    pub rule: Rule,
    pub measures: Measures,
    pub score: f64,
    pub item: T,
}

impl Measures {
    /// Yields the measures that tell worlds apart, each scaled to about 0 to 1.
    fn traits(&self) -> impl Iterator<Item = f64> {
        let Self { living, spores, churn, colors, entropy, structure, variety, drift, .. } = *self;
        let motion = [(spores * 8.0).min(1.0).sqrt(), (churn * 2.0).sqrt(), drift.min(1.0) / 2.0];
        [living * 2.0, structure / entropy.max(0.1), variety / 3.0]
            .into_iter()
            .chain(motion)
            .chain(colors)
    }

    pub fn distance(&self, other: &Self) -> f64 {
        self.traits().zip(other.traits()).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
    }
}

/// Takes out the entry that adds most to those chosen. No rule is chosen twice.
pub fn take_next<T, U>(
    candidates_kept: &mut Vec<Entry<T>>,
    chosen: &[Entry<U>],
) -> Option<Entry<T>> {
    candidates_kept.retain(|entry| chosen.iter().all(|other| other.rule != entry.rule));
    let worth = |entry: &Entry<T>| {
        let distances = chosen.iter().map(|other| other.measures.distance(&entry.measures));
        entry.score * (distances.fold(DISTINCT, f64::min) + 0.01).powi(2)
    };
    let (best, _) =
        candidates_kept.iter().map(worth).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(candidates_kept.remove(best))
}
