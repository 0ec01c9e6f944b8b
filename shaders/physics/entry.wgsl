// The item that is sorted: a body's 64-bit Morton key, and its index.
struct Entry {
    low: u32,
    high: u32,
    body: u32,
}

// A workgroup of the sort takes this many, in one pass for each byte of the key.
const TILE: u32 = 1024u;
const DIGITS: u32 = 256u;

fn digit_of(entry: Entry, byte: u32) -> u32 {
    return (select(entry.low, entry.high, byte >= 4u) >> (8u * (byte % 4u))) % DIGITS;
}

