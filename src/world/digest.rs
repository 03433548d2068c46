use std::{fmt, str::FromStr};

use super::{ValueError, World};

/// A fingerprint of a world's colors, timers and movers: three 64-bit FNV-1a hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest([u64; 3]);

impl World {
    /// The world's fingerprint, the same on every engine and machine.
    pub fn digest(&self) -> Digest {
        let movers = self.movers().iter().flat_map(|mover| {
            let cell = mover.at.y as u32 * self.size().width() + mover.at.x as u32;
            let traits = [mover.heading as u8, mover.color as u8, mover.age];
            cell.to_le_bytes().into_iter().chain(traits).chain(mover.id.to_le_bytes())
        });
        Digest([
            fnv1a(self.colors().iter().map(|&color| color as u8)),
            fnv1a(self.timers().iter().flat_map(|timer| timer.to_le_bytes())),
            fnv1a(movers),
        ])
    }
}

fn fnv1a(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0000_0100_0000_01b3)
    })
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [colors, timers, movers] = self.0;
        write!(f, "{colors:016x}-{timers:016x}-{movers:016x}")
    }
}

impl FromStr for Digest {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let hash = |part: &str| u64::from_str_radix(part, 16).ok().filter(|_| part.len() == 16);
        let hashes: Option<Vec<u64>> = text.split('-').map(hash).collect();
        hashes.and_then(|hashes| hashes.try_into().ok()).map(Self).ok_or_else(|| {
            ValueError("a digest is three groups of 16 hex digits, joined by `-`".into())
        })
    }
}
