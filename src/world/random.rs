//! Random numbers as a pure function of seed, generation, purpose and cell, so that no result
//! depends on the order in which cells are computed.

/// What a number is drawn for.
#[derive(Clone, Copy)]
pub enum Stream {
    SoupAlive = 1,
    SoupColor = 2,
    SpawnHeading = 3,
    SpawnId = 4,
    Turn = 5,
    /// The search uses this stream to generate rules. It is no part of the rules of the game.
    Explore = 6,
    Scatter = 7,
    ShotId = 8,
}

/// The random numbers of one generation.
#[derive(Clone, Copy)]
pub struct Rng {
    pub seed: u32,
    pub generation: u64,
}

impl Rng {
    pub fn draw(self, stream: Stream, n: u32) -> u32 {
        let key = mix(self.seed.wrapping_add((stream as u32).wrapping_mul(0x9e37_79b9)));
        mix(mix(key ^ self.generation as u32) ^ n)
    }

    /// The eighths of a turn clockwise that the mover with this id makes.
    pub fn turn(self, id: u32) -> i32 {
        match self.draw(Stream::Turn, id) % 20 {
            0..=2 => 1,
            3..=5 => -1,
            _ => 0,
        }
    }
}

/// Chris Wellons's public-domain lowbias32.
fn mix(mut v: u32) -> u32 {
    v = (v ^ (v >> 16)).wrapping_mul(0x7feb_352d);
    v = (v ^ (v >> 15)).wrapping_mul(0x846c_a68b);
    v ^ (v >> 16)
}
