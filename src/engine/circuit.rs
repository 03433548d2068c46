//! A two-state rule's table as a circuit, which the fast engines evaluate on whole words of cells.
//!
//! The circuit is the table's reduced binary decision diagram. Each gate looks at one cell of the 3x3 block, and
//! passes on one of two earlier signals. Brian's Brain takes about 20 gates, `B2n3/S23-q` 33, and no
//! table more than 141.

use crate::world::generations::{BLOCKS, Block, Table};

/// The number of a signal. The two constants come first, then the block's cells in reading order, and then the gates.
pub type Signal = u8;

pub const NEVER: Signal = 0;
pub const ALWAYS: Signal = 1;
pub const FIRST_CELL: Signal = 2;
pub const FIRST_GATE: Signal = FIRST_CELL + 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    pub cell: Signal,
    /// The signal that the gate passes on where the cell is not white, and where it is.
    pub if_not: Signal,
    pub if_white: Signal,
}

#[derive(Clone, Debug)]
pub struct Circuit {
    /// Each gate comes after those that it reads.
    pub gates: Vec<Gate>,
    pub output: Signal,
}

/// A diagram's size depends on the order in which it looks at the cells, so these orders of the neighbors are tried:
/// row by row, around the center, sides first, and corners first.
const ORDERS: [[u8; 8]; 4] = [
    [0, 1, 2, 3, 5, 6, 7, 8],
    [0, 1, 2, 5, 8, 7, 6, 3],
    [1, 7, 3, 5, 0, 8, 2, 6],
    [0, 8, 2, 6, 1, 7, 3, 5],
];
const CENTER: u8 = 4;

impl Circuit {
    pub fn of(table: &Table) -> Self {
        let orders = ORDERS
            .iter()
            .flat_map(|it| [[&[CENTER], &it[..]].concat(), [&it[..], &[CENTER]].concat()]);
        let circuits = orders.map(|order| Self::in_order(table, &order));
        circuits.min_by_key(|circuit| circuit.gates.len()).expect("there are orders")
    }

    /// Builds the diagram one level at a time, from the cell that it looks at last. The gates of a level do not read
    /// each other, so a processor can work on several at once.
    fn in_order(table: &Table, order: &[u8]) -> Self {
        // Each path through the diagram is a number, with a bit for each cell in this order.
        let block_of =
            |path: Block| (0..9).map(|step| (path >> (8 - step) & 1) << (8 - order[step])).sum();
        let end_of = |path| if table.makes_white(block_of(path)) { ALWAYS } else { NEVER };
        let (mut signals, mut gates): (Vec<_>, Vec<_>) =
            ((0..BLOCKS).map(end_of).collect(), Vec::new());
        for &cell in order.iter().rev() {
            let gate_of = |pair: &[Signal]| Gate {
                cell: FIRST_CELL + cell,
                if_not: pair[0],
                if_white: pair[1],
            };
            signals = signals.chunks(2).map(|pair| signal_of(gate_of(pair), &mut gates)).collect();
        }
        Self { gates, output: signals[0] }
    }
}

/// Returns the signal that has this gate's output. The gate is added only if no signal has that already.
fn signal_of(gate: Gate, gates: &mut Vec<Gate>) -> Signal {
    match gate {
        Gate { if_not, if_white, .. } if if_not == if_white => if_not,
        Gate { cell, if_not: NEVER, if_white: ALWAYS } => cell,
        _ => {
            let index = gates.iter().position(|&other| other == gate).unwrap_or_else(|| {
                gates.push(gate);
                gates.len() - 1
            });
            FIRST_GATE + index as Signal
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_generations_rule, seeded};

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_circuit_gives_its_table(rule in any_generations_rule()) {
            let table = rule.generations.unwrap().table();
            let Circuit { gates, output } = Circuit::of(&table);
            let evaluate = |block: Block| {
                let mut signals = vec![false, true];
                signals.extend((0..9).rev().map(|bit| block >> bit & 1 != 0));
                for gate in &gates {
                    let chosen = if signals[usize::from(gate.cell)] { gate.if_white } else { gate.if_not };
                    signals.push(signals[usize::from(chosen)]);
                }
                signals[usize::from(output)]
            };
            prop_assert!(gates.len() <= 141);
            prop_assert_eq!(Table::from_fn(evaluate), table);
        }
    }
}
