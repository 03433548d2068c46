mod cancelling;
mod engines;
mod harness;
mod late;
mod model;
mod notices;
mod saving;
mod slots;
