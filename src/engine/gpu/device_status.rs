//! What the host knows of a board on the device, from the control blocks that come back.

use super::{layout::Control, notes::WIND_PERIOD};
use crate::{engine::Status, world::Size};

#[derive(Clone, Copy, Default)]
pub struct DeviceStatus {
    pub status: Status,
    /// The movers of the next generation have already flown, so that generation must be completed.
    pub held: bool,
    /// The number of rounds to submit beyond the generations left, because flood fills are taking some.
    pub spare_rounds: u64,
    pub mover_side: u32,
    pub clock: u32,
    pub steps_since_wind: u32,
    /// The device's count of generations at the mover limit. It wraps, and restarts with each load.
    limited_generations: u32,
}

impl DeviceStatus {
    /// Resets the status for a new world.
    pub fn restart(&mut self, generation: u64, movers: usize, clock: u32) {
        let status = Status { generation, target: generation, movers, ..self.status };
        *self = Self { status, clock, ..Self::default() };
    }

    /// Takes the control block as it was left by at most `rounds` generations toward `target`. Fails if its
    /// values are impossible, because Metal reports its faults in no other way.
    pub fn apply_control(
        &mut self,
        control: &Control,
        size: Size,
        rounds: u64,
        target: u64,
    ) -> Result<(), &'static str> {
        let (reported, known) = (control.status, self.status.generation);
        let completed = u64::from(reported.generation.wrapping_sub(known as u32));
        let limited =
            u64::from(reported.limited_generations.wrapping_sub(self.limited_generations));
        let steps = control.clock.wrapping_sub(control.wound_at);
        let due = rounds.min(target.saturating_sub(known));
        let impossible = [
            (completed > due, "more generations than it was given"),
            (completed == 0 && due > 0 && control.held == 0, "no progress"),
            (limited > completed, "more dropped spawns than generations"),
            (reported.movers as usize > size.mover_limit(), "more spores than there is room for"),
            (
                reported.mover_side > 1 || control.held > 1 || steps > WIND_PERIOD,
                "a damaged status",
            ),
        ];
        if let Some((_, what)) = impossible.into_iter().find(|&(is_so, _)| is_so) {
            return Err(what);
        }
        self.status.generation += completed;
        self.status.movers = reported.movers as usize;
        self.status.spawn_limited_generations += limited;
        self.limited_generations = reported.limited_generations;
        (self.held, self.mover_side, self.clock) =
            (control.held != 0, reported.mover_side, control.clock);
        self.steps_since_wind = steps;
        let fell_short = self.status.generation < target;
        self.spare_rounds = if fell_short { (rounds - completed).saturating_mul(2) } else { 0 };
        Ok(())
    }
}
