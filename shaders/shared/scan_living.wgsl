// Makes `find_strip` pass over the rows that are known to be empty.

fn wanted_rows(index: u32) -> u32 {
    return ~read_note(EMPTY_ROWS, index) & rows_of_strip(index);
}
