//! What computes a world, and what draws it.

use crate::engine::{EngineError, Gpu, Processor, Simulation, gpu::BoardHandle};

#[derive(Clone, Default)]
pub struct Hardware {
    pub processor: Processor,
    /// If a GPU computes, it is this one. Without one there is no board to draw.
    pub display: Option<Gpu>,
}

impl Hardware {
    pub fn all_on(gpu: &Gpu) -> Self {
        Self { processor: Processor::Gpu(gpu.clone()), display: Some(gpu.clone()) }
    }

    pub fn draws_on_cpu(&self) -> bool {
        self.display.as_ref().is_some_and(|gpu| gpu.summary().software)
    }

    /// The simulation's own board if the display holds it, and else a picture that is sent there.
    pub async fn board_of(
        &self,
        simulation: &mut Simulation,
    ) -> Result<Option<BoardHandle>, EngineError> {
        match (simulation.board(), &self.display) {
            (None, Some(gpu)) => {
                BoardHandle::showing(gpu, &simulation.picture().await?).await.map(Some)
            }
            (board, _) => Ok(board),
        }
    }
}
