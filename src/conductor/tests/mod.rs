mod keeping;
mod model;
mod user;
mod waiting;
