use crate::{engine::EngineError, session::SessionError, storage::StorageError, world::ValueError};

#[derive(Debug, thiserror::Error)]
pub enum ControllerError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Store(#[from] StorageError),
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error("{0}")]
    Refused(&'static str),
}

pub type ControllerResult<T = ()> = Result<T, ControllerError>;

pub const NO_DATA_FOLDER: ControllerError =
    ControllerError::Refused("there is no data folder; set SPORELIFE_DATA");
