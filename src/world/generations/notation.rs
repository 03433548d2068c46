//! The simplest way to write a table.

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use super::{
    letters::{Arrangement, arrangements},
    table::{BLOCKS, Block, CENTER, Table, Totalistic},
};

pub enum Notation {
    Totalistic(Totalistic),
    /// The table is the same in every rotation and reflection. Each text is counts with their letters.
    Isotropic {
        birth: String,
        survival: String,
    },
    /// The text is `MAP` and the table in base64.
    Map(String),
}

impl Notation {
    pub fn of(table: &Table) -> Self {
        if let Some(totalistic) = Totalistic::of(table) {
            return Self::Totalistic(totalistic);
        }
        match lettered(table, 0).zip(lettered(table, CENTER)) {
            Some((birth, survival)) => Self::Isotropic { birth, survival },
            None => Self::Map(format!("MAP{}", STANDARD_NO_PAD.encode(table.0))),
        }
    }
}

/// Spells the half of a table that has this center, as Golly does: each count takes the shorter of its two forms.
/// Returns `None` if two blocks with the same arrangement differ.
fn lettered(table: &Table, center: Block) -> Option<String> {
    let blocks = || (0..BLOCKS).filter(|block| block & CENTER == center);
    let chosen: Vec<_> =
        blocks().filter(|&it| table.makes_white(it)).map(Arrangement::of).collect();
    if blocks().any(|it| !table.makes_white(it) && chosen.contains(&Arrangement::of(it))) {
        return None;
    }
    let spell = |of_count: &[Arrangement]| {
        let (with, without): (Vec<_>, Vec<_>) = of_count.iter().partition(|it| chosen.contains(it));
        let letters =
            |some: Vec<&Arrangement>| String::from_iter(some.iter().flat_map(|it| it.letter));
        let count = of_count[0].count;
        match (with.len(), without.len()) {
            (0, _) => String::new(),
            (_, 0) => count.to_string(),
            (kept, dropped) if dropped + 1 < kept => format!("{count}-{}", letters(without)),
            _ => format!("{count}{}", letters(with)),
        }
    };
    Some(arrangements().chunk_by(|a, b| a.count == b.count).map(spell).collect())
}
