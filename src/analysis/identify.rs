//! Runs a pattern alone on a growing board, until its cells come back anywhere on the plane.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
};

use glam::IVec2;

use super::identity::{Census, Fate, Identity};
use crate::{
    engine::{EngineError, Processor, Simulation},
    job::Progress,
    world::{Edges, Pattern, Point, Rule, Size, World},
};

/// The empty cells around the pattern at the start, which let a still life or an oscillator keep its board.
const MARGIN: u32 = 48;

#[derive(Clone, Debug)]
pub struct Specimen {
    pub cells: Pattern,
    pub rule: Rule,
    /// The generation that the cells are from. Only an alternating background depends on it.
    pub generation: u64,
}

/// The living cells of one generation.
struct Phase {
    cells: Pattern,
    /// Where their top-left corner is on the plane.
    corner: IVec2,
}

impl Phase {
    async fn of(simulation: &mut Simulation) -> Result<Self, EngineError> {
        let Some((low, high)) = simulation.living_bounds().await? else {
            return Ok(Self { cells: Pattern::default(), corner: IVec2::ZERO });
        };
        let corner = IVec2::new(low.x, low.y) + simulation.setup().offset;
        Ok(Self { cells: simulation.region(low, high).await?, corner })
    }
}

impl Specimen {
    pub const USUAL_GENERATIONS: u64 = 1000;

    /// Looks for at most this many generations. To cancel it, drop the future.
    pub async fn identify(&self, most: u64, progress: &Progress) -> Result<Identity, EngineError> {
        let rule = self.rule.without_timers();
        let identity = |fate, generation, Phase { cells, .. }| Identity {
            fate,
            generation,
            census: Census::of(&cells),
            cells,
            rule,
            is_rule_reduced: rule != self.rule,
        };
        let mut simulation = self.start(rule).await?;
        // Only a hash of each generation is kept. A match is then confirmed on the cells themselves.
        let (hasher, mut seen, mut generation) = (RandomState::new(), HashMap::new(), 0);
        loop {
            progress.set_steps(generation, most);
            let phase = Phase::of(&mut simulation).await?;
            if phase.cells.is_blank() {
                return Ok(identity(Fate::Dies, generation, phase));
            }
            let is_odd = rule.has_odd_phase(simulation.status().generation);
            if let Some(first) = seen.insert(hasher.hash_one((&phase.cells, is_odd)), generation) {
                let mut again = self.start(rule).await?;
                again.advance(first).await?;
                let earlier = Phase::of(&mut again).await?;
                if earlier.cells == phase.cells {
                    let (period, step) = (generation - first, phase.corner - earlier.corner);
                    let (kept, census) = self.go_round(&mut again, first, period).await?;
                    return Ok(Identity {
                        census,
                        ..identity(Fate::Repeats { period, step }, first, kept)
                    });
                }
            }
            if generation == most {
                return Ok(identity(Fate::Unsettled, generation, phase));
            }
            match simulation.advance(1).await {
                Err(EngineError::Outgrown { .. }) => {
                    return Ok(identity(Fate::Unsettled, generation, phase));
                }
                advanced => advanced?,
            };
            generation += 1;
        }
    }

    /// Goes once round a cycle that begins at generation `first`, and counts the cells of every phase. Returns the
    /// phase that is a whole number of periods from the start, so a pattern that repeats at once is returned as it was.
    async fn go_round(
        &self,
        simulation: &mut Simulation,
        first: u64,
        period: u64,
    ) -> Result<(Phase, Census), EngineError> {
        // A pattern in a file or a library is taken to be of an even generation.
        let wanted = u64::from(self.rule.has_odd_phase(self.generation));
        let mut kept = Phase::of(simulation).await?;
        let mut census = Census::of(&kept.cells);
        for generation in first + 1..first + period {
            simulation.advance(1).await?;
            let phase = Phase::of(simulation).await?;
            census.add(&phase.cells);
            if generation % period == wanted {
                kept = phase;
            }
        }
        Ok((kept, census))
    }

    async fn start(&self, rule: Rule) -> Result<Simulation, EngineError> {
        let (width, height) = (self.cells.width(), self.cells.height());
        let size = Size::clamped(width + 2 * MARGIN, height + 2 * MARGIN);
        size.check_memory()?;
        let mut world = World::empty(size, rule, Edges::Grow.check_for_rule(rule)?);
        let corner =
            Point::new((size.width() - width) as i32 / 2, (size.height() - height) as i32 / 2);
        world.write(self.cells.spans(corner, size));
        world.generation = self.generation % 2;
        Simulation::new(&Processor::cpu(), world.into()).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        formats::read_pattern,
        platform::{CancelToken, Instant},
        testing::block_on,
    };

    fn identify(cells: &str, rule: &str, most: u64) -> Result<Identity, EngineError> {
        let cells = read_pattern(&format!("x = 0, y = 0\n{cells}")).unwrap().pattern;
        let progress = Progress::new("", CancelToken::default(), Instant::now());
        block_on(
            Specimen { cells, rule: rule.parse().unwrap(), generation: 0 }
                .identify(most, &progress),
        )
    }

    #[test]
    fn known_patterns_are_told_for_what_they_are() {
        for (cells, rule, words) in [
            ("2o$2o!", "B3/S23", "A still life of 4 cells in white."),
            (
                "2bo4bo$2ob4ob2o$2bo4bo!",
                "B3/S23",
                "An oscillator of period 15, with 12 to 40 cells in white.",
            ),
            ("bo$2bo$3o!", "B3/S23", "period 4 and speed c/4 diagonal: it moves by (1, 1)"),
            (
                "bo2bo$o$o3bo$4o!",
                "B3/S23",
                "period 4 and speed c/2 orthogonal: it moves by (-2, 0)",
            ),
            ("2A$2B!", "B2/S/C3", "period 1 and speed c orthogonal: it moves by (0, -1)"),
            ("6bo$2o$bo3b3o!", "B3/S23", "It dies at generation 130."),
            ("b2o$2o$bo!", "B3/S23", "it has not repeated by generation 1,000"),
            ("2o$o!", "B3/S23", "4 cells in white.\nThe pattern becomes that at generation 1."),
            ("3A$3A$3A!", "B3/S23/E4/D5", "An oscillator of period 36"),
            ("bo$2bo$3o!", "B3/S23/E4/D5/R100/M/F", "5 to 6 cells in white and red"),
            ("2E$2E!", "B3/S23/R5/M", "4 cells in green.\nTimers, spores and fights were left out"),
            ("bo$2bo$3o!", "B0123478/S01234678/C2", "period 4 and speed c/4"),
        ] {
            let said = identify(cells, rule, 1000).unwrap().to_string();
            assert!(said.contains(words), "{cells} under {rule}: {said}");
        }
    }

    #[test]
    fn a_period_must_end_within_the_generations_and_the_board_must_be_able_to_grow() {
        let kinds = [3, 4].map(|most| identify("bo$2bo$3o!", "B3/S23", most).unwrap().kind());
        assert_eq!(kinds, ["unsettled", "spaceship"]);
        assert!(identify("o!", "B03/S23", 9).unwrap_err().to_string().contains("birth on 0"));
    }

    #[test]
    fn a_speed_is_in_lowest_terms() {
        let glider = identify("bo$2bo$3o!", "B3/S23", 4).unwrap();
        for (period, step, speed) in
            [(10, (0, 4), "2c/5 orthogonal"), (12, (-2, 4), "(2,1)c/6 oblique")]
        {
            let ship =
                Identity { fate: Fate::Repeats { period, step: step.into() }, ..glider.clone() };
            assert!(ship.description().contains(speed), "{ship}");
        }
    }
}
