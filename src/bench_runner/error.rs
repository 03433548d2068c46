use crate::{engine::EngineError, session::SessionError};

#[derive(Debug, thiserror::Error)]
pub enum BenchError {
    #[error(
        "`{name}` ended with the digest {actual} on the {engine}, and should have \
             {expected}; a wrong result has no score"
    )]
    Wrong { name: String, engine: &'static str, actual: String, expected: String },
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Engine(#[from] EngineError),
}
