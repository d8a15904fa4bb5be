//! Escapes text for a JSON string, 64 bytes at a time. The output equals serde_json's.
//!
//! Every read and write is bounds-checked: the end of the input is copied into a padded buffer.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

const VECTOR_LENGTH: usize = 32;
const BLOCK_LENGTH: usize = 2 * VECTOR_LENGTH;
/// A block and the one after it, which makes a fixed-size copy from any offset in the first valid.
const WINDOW_LENGTH: usize = 2 * BLOCK_LENGTH;
/// The spare capacity that one block requires: six bytes per input byte, and one fixed-size copy.
pub(super) const BLOCK_CAPACITY: usize = 7 * BLOCK_LENGTH;

/// The escape sequence of each byte that needs one. The last element is the sequence's length.
static ESCAPE_SEQUENCES: [[u8; 8]; 256] = {
    let mut table = [*b"\\u0000\0\x06"; 256];
    let mut byte = 0;
    while byte < 0x20 {
        table[byte][4] = b"01"[byte / 16];
        table[byte][5] = b"0123456789abcdef"[byte % 16];
        byte += 1;
    }
    let mut index = 0;
    while index < 7 {
        let byte = b"\x08\t\n\x0c\r\"\\"[index] as usize;
        table[byte] = [b'\\', b"btnfr\"\\"[index], 0, 0, 0, 0, 0, 2];
        index += 1;
    }
    table
};

pub(super) fn needs_escape(byte: u8) -> bool {
    (byte < b' ') | (byte == b'"') | (byte == b'\\')
}

/// Appends `text` to `output`, escaped and without quotes.
pub(super) fn escape_into(output: &mut Vec<u8>, text: &str) {
    #[cfg(target_arch = "x86_64")]
    if std::is_x86_feature_detected!("avx2") {
        // SAFETY: the CPU supports AVX2, which is the function's only requirement.
        #[expect(unsafe_code)]
        return unsafe { escape_avx2(output, text.as_bytes()) };
    }
    escape_blocks(output, text.as_bytes(), compute_mask_portable);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn escape_avx2(output: &mut Vec<u8>, input: &[u8]) {
    use core::arch::x86_64::*;

    escape_blocks(output, input, |vector| {
        // SAFETY: `vector` is 32 readable bytes, and this load requires no alignment.
        #[expect(unsafe_code)]
        let bytes = unsafe { _mm256_loadu_si256(vector.as_ptr().cast()) };
        let controls = _mm256_cmpeq_epi8(_mm256_min_epu8(bytes, _mm256_set1_epi8(0x1f)), bytes);
        let quotes = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(b'"'.cast_signed()));
        let backslashes = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(b'\\'.cast_signed()));
        let matches = _mm256_or_si256(controls, _mm256_or_si256(quotes, backslashes));
        _mm256_movemask_epi8(matches).cast_unsigned().into()
    });
}

/// Sets bit `i` if byte `i` of `vector` needs an escape.
fn compute_mask_portable(vector: &[u8; VECTOR_LENGTH]) -> u64 {
    /// Multiplying by this moves the low bit of each of eight bytes into the top byte.
    const GATHER_BITS: u64 = 0x0102_0408_1020_4080;

    let flags = vector.map(|byte| u8::from(needs_escape(byte)));
    let mut mask = 0;
    for (index, word) in flags.as_chunks().0.iter().enumerate() {
        mask |= (u64::from_le_bytes(*word).wrapping_mul(GATHER_BITS) >> 56) << (8 * index);
    }
    mask
}

#[inline(always)]
fn escape_blocks(
    output: &mut Vec<u8>,
    input: &[u8],
    compute_mask: impl Fn(&[u8; VECTOR_LENGTH]) -> u64,
) {
    let mut rest = input;
    while let Some(window) = rest.first_chunk::<WINDOW_LENGTH>() {
        let (vectors, _) = window.as_chunks();
        let mask = compute_mask(&vectors[0]) | compute_mask(&vectors[1]) << VECTOR_LENGTH;
        append_block(output, window, mask);
        rest = &rest[BLOCK_LENGTH..];
    }

    let (vectors, remainder) = rest.as_chunks();
    let remainder_mask = match input.last_chunk() {
        Some(last) => compute_mask(last) >> (VECTOR_LENGTH - remainder.len()),
        None => remainder.iter().rfold(0, |mask, &byte| mask << 1 | u64::from(needs_escape(byte))),
    };
    let mask = vectors.iter().rfold(u128::from(remainder_mask), |mask, vector| {
        mask << VECTOR_LENGTH | u128::from(compute_mask(vector))
    });
    if mask == 0 {
        output.extend_from_slice(rest);
        return;
    }
    let mut padded = [0; WINDOW_LENGTH + BLOCK_LENGTH];
    padded[..rest.len()].copy_from_slice(rest);
    let block_count = rest.len().div_ceil(BLOCK_LENGTH);
    for offset in (0..block_count).map(|index| index * BLOCK_LENGTH) {
        let window = padded[offset..].first_chunk().expect("`rest` is shorter than two blocks");
        append_block(output, window, (mask >> offset) as u64);
    }
    output.truncate(output.len() - (block_count * BLOCK_LENGTH - rest.len()));
}

/// Appends the window's first block, escaping the bytes whose bits are set in `mask`.
#[inline(always)]
fn append_block(output: &mut Vec<u8>, window: &[u8; WINDOW_LENGTH], mut mask: u64) {
    output.reserve(BLOCK_CAPACITY);
    let old_length = output.len();
    let spare: &mut [MaybeUninit<u8>] = &mut output.spare_capacity_mut()[..BLOCK_CAPACITY];
    spare[..BLOCK_LENGTH].write_copy_of_slice(&window[..BLOCK_LENGTH]);
    let mut added_bytes = 0;
    while mask != 0 {
        let index = mask.trailing_zeros() as usize;
        mask &= mask - 1;
        let sequence = &ESCAPE_SEQUENCES[usize::from(window[index])];
        let sequence_length = usize::from(sequence[7]);
        let start = index + added_bytes;
        spare[start..start + sequence.len()].write_copy_of_slice(sequence);
        let end = start + sequence_length;
        spare[end..end + BLOCK_LENGTH].write_copy_of_slice(&window[index + 1..][..BLOCK_LENGTH]);
        added_bytes += sequence_length - 1;
    }
    // SAFETY: the first `BLOCK_LENGTH + added_bytes` elements of `spare` are initialized. That is true
    // before the loop. Each iteration writes contiguously from `start`, which is inside that range,
    // to `end + BLOCK_LENGTH`, which is beyond the range's new end.
    #[expect(unsafe_code)]
    unsafe {
        output.set_len(old_length + BLOCK_LENGTH + added_bytes);
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::String;

    use super::*;

    fn assert_matches_serde_json(text: &str) {
        let quoted = serde_json::to_vec(text).unwrap();
        let expected = &quoted[..quoted.len() - 1];
        let mut detected = b"\"".to_vec();
        escape_into(&mut detected, text);
        assert_eq!(detected, expected, "{text:?}");
        let mut portable = b"\"".to_vec();
        escape_blocks(&mut portable, text.as_bytes(), compute_mask_portable);
        assert_eq!(portable, expected, "{text:?}");
    }

    #[test]
    fn each_character_at_each_offset_matches_serde_json() {
        for character in ('\0'..='\u{a0}').chain(['荷', '😀']) {
            for offset in 0..200 {
                let mut text = "x".repeat(offset + offset % 3 * 65);
                text.insert(offset, character);
                assert_matches_serde_json(&text);
            }
        }
    }

    #[test]
    fn dense_escapes_of_each_length_match_serde_json() {
        for pattern in ["\0", "\"", "\u{1f}a\\\né\"", "fn main() {\n\t\"荷\"\r\n}"] {
            for length in 0..400 {
                assert_matches_serde_json(&String::from_iter(pattern.chars().cycle().take(length)));
            }
        }
    }
}
