//! The entry points of the web page, which `web/src/page.js` calls.

mod dom;
mod input;
mod page;
mod script;
mod startup_world;
mod stash;
