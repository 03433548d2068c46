mod engines;
mod keeping;
mod late;
mod model;
mod telling;
mod user;
mod waiting;
