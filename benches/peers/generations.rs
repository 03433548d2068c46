//! Two-state and Generations rules, on 2048x2048 soups.

use anyhow::Result;
use sporelife::{
    engine::Gpu,
    world::{Edges, Size, Soup, World},
};

use crate::{golly, quiet::against_golly};

fn soup(rule: &str) -> Result<World> {
    Ok(World::soup(Size::new(2048, 2048)?, rule.parse()?, Edges::Wall, Soup::new(15, 1, 1)?))
}

pub fn brain(gpu: &Gpu) -> Result<()> {
    against_golly("brain", gpu, &soup(golly::BRIANS_BRAIN)?, 200)
}

pub fn letters(gpu: &Gpu) -> Result<()> {
    against_golly("letters", gpu, &soup("B2n3/S23-q")?, 1000)
}
