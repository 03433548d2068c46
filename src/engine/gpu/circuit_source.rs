//! Writes a rule's circuit as WGSL, so that the driver's compiler gives each gate an instruction or two.

use std::fmt::Write;

use crate::{
    engine::circuit::{ALWAYS, Circuit, FIRST_CELL, FIRST_GATE, Gate, NEVER},
    world::generations::{BLOCKS, CENTER, N, SE, Table},
};

/// The table that stands for all others where the stages are listed and checked. It has no symmetry, so a cell that is
/// read from the wrong side shows.
pub const SAMPLE_TABLE: Table = {
    let (mut table, mut block) = (Table::EMPTY, 0u16);
    while block < BLOCKS {
        // Birth takes two or three neighbors, none to the southeast. Survival takes two or more, one to the north.
        let neighbors = (block & !CENTER).count_ones();
        let is_born = block & (CENTER | SE) == 0 && matches!(neighbors, 2 | 3);
        if is_born || block & CENTER != 0 && block & N != 0 && neighbors >= 2 {
            table = table.with(block);
        }
        block += 1;
    }
    table
};

/// Returns the function that shaders/shared/generations_rule.wgsl calls.
pub fn table_wgsl(table: &Table) -> String {
    let Circuit { gates, output } = Circuit::of(table);
    let constants = [(NEVER, "vec4(0u)".into()), (ALWAYS, "vec4(ALL)".into())];
    let cells = (0..9).map(|cell| (FIRST_CELL + cell, format!("block[{cell}] ^ background")));
    let choices = gates.iter().map(|Gate { cell, if_not, if_white }| {
        format!("choose(signal_{cell}, signal_{if_not}, signal_{if_white})")
    });
    let mut source = String::from(
        "fn table_makes_white(block: array<vec4<u32>, 9>, background: vec4<u32>) -> vec4<u32> {\n",
    );
    for (signal, value) in constants.into_iter().chain(cells).chain((FIRST_GATE..).zip(choices)) {
        _ = writeln!(source, "    let signal_{signal} = {value};");
    }
    source + &format!("    return signal_{output};\n}}\n")
}
