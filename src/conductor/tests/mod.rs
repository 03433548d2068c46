mod engines;
mod keeping;
mod late;
mod model;
mod slots;
mod telling;
mod user;
mod waiting;
