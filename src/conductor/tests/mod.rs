mod keeping;
mod model;
mod telling;
mod user;
mod waiting;
