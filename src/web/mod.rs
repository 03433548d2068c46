//! The page: what `page.js` calls, and what it is asked in return.

mod input;
mod page;
mod screen;
mod script;
mod startup_world;
mod stash;
