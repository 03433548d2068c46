//! Changing the engine under a world, and getting the GPU engine ready while another one plays.

use std::task::{Context, Poll};

use super::{error::ControllerResult, foreground::Foreground, messages::GpuEngine};
use crate::{
    engine::{EngineChoice, EngineError, Gpu, PendingReads, Processor},
    platform::{CancelToken, start_future},
    render::{Hardware, prepare_to_compute},
};

#[derive(Default)]
pub struct EngineSwitch {
    /// The display's device, once it has passed the self-checks for computing.
    proven: Option<Gpu>,
    /// The running self-check, tagged with the engine that was wanted when it began.
    trial: PendingReads<EngineChoice, Option<Gpu>>,
    stop_trial: CancelToken,
    /// An engine that has yet to take over.
    wanted: Option<EngineChoice>,
    /// If the wanted engine cannot take over, the window must close with the reason.
    pub is_required: bool,
}

impl EngineSwitch {
    pub fn new(hardware: &Hardware) -> Self {
        Self { proven: hardware.processor.gpu().cloned(), ..Self::default() }
    }

    /// The choice takes effect in a later [`update`](Self::update).
    pub fn choose(&mut self, choice: EngineChoice, is_required: bool) {
        (self.wanted, self.is_required) = (Some(choice), is_required);
    }

    pub fn gpu_engine(&self, hardware: &Hardware) -> GpuEngine {
        match &hardware.display {
            Some(_) if self.wanted.is_some() && !self.trial.is_empty() => GpuEngine::Preparing,
            Some(display) if display.adapter.may_compute() => GpuEngine::Available,
            _ => GpuEngine::Unavailable,
        }
    }

    pub fn poll_arrival(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.trial.poll_arrival(context)
    }

    /// Moves the world to the engine that is wanted, if that is ready. Returns whether there is anything
    /// new. After an error the world goes on where it was.
    pub async fn update(&mut self, foreground: &mut Foreground) -> ControllerResult<bool> {
        let verdict = self.trial.take_arrived().inspect_err(|_| self.wanted = None)?;
        let has_changed = verdict.is_some();
        match verdict {
            Some((_, Some(gpu))) => self.proven = Some(gpu),
            Some((choice, None)) => _ = self.wanted.take_if(|wanted| *wanted == choice),
            None => {}
        }
        let Some(choice) = self.wanted else { return Ok(has_changed) };
        let processor = match (&self.proven, &foreground.hardware.display) {
            _ if !choice.tries_gpu() => choice.on_host().unwrap_or_default(),
            (Some(gpu), _) => Processor::Gpu(gpu.clone()),
            (None, Some(display)) if self.trial.is_empty() => {
                self.start_trial(display.clone(), choice);
                return Ok(true);
            }
            (None, _) => return Ok(has_changed),
        };
        self.wanted = None;
        if processor.choice() != foreground.hardware.processor.choice() {
            foreground.move_to(processor).await?;
        }
        Ok(true)
    }

    fn start_trial(&mut self, display: Gpu, choice: EngineChoice) {
        let stop = self.stop_trial.clone();
        let task =
            start_future(
                move || async move { stop.unless(prepare_to_compute(display, choice)).await },
            );
        let verdict = async move {
            let outcome =
                task.outcome().await.map_err(|panic| EngineError::Graphics(panic.to_string()));
            outcome?.unwrap_or(Ok(None))
        };
        self.trial.push(choice, Box::pin(verdict));
    }

    /// A driver can crash if the program exits while another thread is inside it.
    pub async fn finish(&mut self) {
        self.stop_trial.request();
        self.trial.arrival().await;
    }
}
