//! The page: what `page.js` calls, and what it is asked in return.

mod dom;
mod input;
mod page;
mod script;
mod startup_world;
mod stash;
