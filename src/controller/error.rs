use crate::{engine::EngineError, session::SessionError, storage::StoreError, world::ValueError};

#[derive(Debug, thiserror::Error)]
pub enum ConductorError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error("{0}")]
    Refused(&'static str),
}

pub type Outcome<T = ()> = Result<T, ConductorError>;

pub const NO_DATA_FOLDER: ConductorError =
    ConductorError::Refused("there is no data folder; set SPORELIFE_DATA");
