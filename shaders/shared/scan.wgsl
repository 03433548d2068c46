// Shares out the strips that have work. Each invocation has every n-th strip, and passes quickly over those for which
// the stage's own `wanted_rows` gives none.

struct Found {
    index: u32,
    // This is 0 when no strip is left.
    rows: u32,
}

fn find_strip(first: u32, stride: u32, count: u32) -> Found {
    var found = Found(first, 0u);
    if first >= count {
        return found;
    }
    loop {
        found.rows = wanted_rows(found.index);
        if found.rows != 0u || found.index + stride >= count {
            break;
        }
        found.index += stride;
    }
    return found;
}
