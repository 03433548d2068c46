use crate::engine::EngineError;

const INSTEAD: &str = "`sporelife run --generations 1000 --out board.png` and `sporelife export \
     --out demo.gif` need no window";

#[derive(Debug, thiserror::Error)]
pub enum AppError {
    #[error(
        "cannot open a window: there is no display, or it cannot be used (SPORELIFE_LOG=error shows why)\n\
         Start it on a desktop, or under `xvfb-run`; {INSTEAD}"
    )]
    NoDisplay,
    #[error("{}\nWithout one, {INSTEAD}", EngineError::NoAdapter)]
    NoAdapter,
    #[error(
        "{}\nWithout one, `--engine cpu` opens the window through OpenGL",
        EngineError::NoAdapter
    )]
    NoGpuEngine,
    #[error(transparent)]
    Engine(EngineError),
    /// Something failed as the window opened or closed.
    #[error("{0}")]
    Failed(String),
    /// The window had to close by itself.
    #[error("{0}")]
    Lost(String),
}

impl From<EngineError> for AppError {
    fn from(error: EngineError) -> Self {
        if error == EngineError::NoAdapter { Self::NoAdapter } else { Self::Engine(error) }
    }
}
