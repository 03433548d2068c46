// Cells in vectors of four words.
//
// In the stages that compute two generations at once, a vector is one plane of 128 cells of a row: three words to
// compute, and a fourth with the 16 cells to the east of them and the 16 to the west, which closes a ring as in life.wgsl.

// The binary digits of the colors of a ring of cells.
struct Ring {
    ones: vec4<u32>,
    twos: vec4<u32>,
    fours: vec4<u32>,
    eights: vec4<u32>,
}

fn white_in(cells: Ring) -> vec4<u32> {
    return cells.ones & ~(cells.twos | cells.fours | cells.eights);
}

fn from_west(cells: vec4<u32>) -> vec4<u32> {
    return (cells << vec4(1u)) | (cells.wxyz >> vec4(31u));
}

fn from_east(cells: vec4<u32>) -> vec4<u32> {
    return (cells >> vec4(1u)) | (cells.yzwx << vec4(31u));
}
