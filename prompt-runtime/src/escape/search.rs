//! Searches a value for a class of bytes. `memchr` takes at most three, and is tuned for long inputs.

/// Calls `visit` with the index of each byte that matches `predicate`, until `visit` returns true.
#[inline(always)]
pub(crate) fn any_match(
    bytes: &[u8],
    predicate: impl Fn(u8) -> bool,
    mut visit: impl FnMut(usize) -> bool,
) -> bool {
    const CHUNK_LEN: usize = 16;
    let (chunks, rest) = bytes.as_chunks::<CHUNK_LEN>();
    for (chunk_index, chunk) in chunks.iter().enumerate() {
        // One mask byte for each input byte, which compiles to a few vector instructions.
        let mut mask = u128::from_le_bytes(chunk.map(|byte| u8::from(predicate(byte))));
        while mask != 0 {
            if visit(chunk_index * CHUNK_LEN + mask.trailing_zeros() as usize / 8) {
                return true;
            }
            mask &= mask - 1;
        }
    }
    (bytes.len() - rest.len()..bytes.len()).filter(|index| predicate(bytes[*index])).any(visit)
}

/// A fast filter: false only if `bytes` is short and no byte matches `predicate`.
#[inline(always)]
pub(crate) fn may_contain(bytes: &[u8], predicate: impl Fn(u8) -> bool + Copy) -> bool {
    /// Two overlapping chunks cover any length up to `2 * N`, with no loop and no branch.
    #[inline(always)]
    fn scan_ends<const N: usize>(bytes: &[u8], predicate: impl Fn(u8) -> bool) -> bool {
        let (Some(first), Some(last)) = (bytes.first_chunk::<N>(), bytes.last_chunk::<N>()) else {
            return true;
        };
        (0..N).fold(false, |found, index| found | predicate(first[index]) | predicate(last[index]))
    }
    match bytes.len() {
        0..4 => bytes.iter().any(|byte| predicate(*byte)),
        4..8 => scan_ends::<4>(bytes, predicate),
        8..16 => scan_ends::<8>(bytes, predicate),
        16..=32 => scan_ends::<16>(bytes, predicate),
        33..=64 => scan_ends::<32>(bytes, predicate),
        _ => true,
    }
}
