// Counts the cells of 3x3 blocks with bitwise adders: each bit position is a cell, each variable one
// binary digit of its count. The four lanes of a vector are independent.

// A count from 0 to 3.
struct RowCount {
    ones: vec4<u32>,
    twos: vec4<u32>,
}

// A count from 0 to 9.
struct BlockCount {
    ones: vec4<u32>,
    twos: vec4<u32>,
    fours: vec4<u32>,
    eights: vec4<u32>,
}

// A full adder.
fn count_row(a: vec4<u32>, b: vec4<u32>, c: vec4<u32>) -> RowCount {
    return RowCount(a ^ b ^ c, (a & b) | ((a ^ b) & c));
}

fn count_block(above: RowCount, middle: RowCount, below: RowCount) -> BlockCount {
    let ones = count_row(above.ones, middle.ones, below.ones);
    let twos = count_row(above.twos, middle.twos, below.twos);
    let carry = ones.twos & twos.ones;
    return BlockCount(ones.ones, ones.twos ^ twos.ones, twos.twos ^ carry, twos.twos & carry);
}

fn two_bit_polynomial(terms: vec4<u32>, count: BlockCount) -> vec4<u32> {
    let low = vec4(terms.x) ^ (count.ones & vec4(terms.y));
    return low ^ (count.twos & (vec4(terms.z) ^ (count.ones & vec4(terms.w))));
}

// Returns the cells whose count is in the set. It has no branch and no table, so any rule costs the same.
fn count_in(counts: CountSet, count: BlockCount) -> vec4<u32> {
    let high = vec4(counts.terms_8_and_9.x) ^ (count.ones & vec4(counts.terms_8_and_9.y));
    return two_bit_polynomial(counts.terms_0_to_3, count)
        ^ (count.fours & two_bit_polynomial(counts.terms_4_to_7, count))
        ^ (count.eights & high);
}
