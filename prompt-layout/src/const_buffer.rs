//! A byte buffer that constant evaluation can write to.

/// Stores the bytes that fit and counts all of them, so one routine both measures and writes.
pub(crate) struct ConstBuffer<'a> {
    buffer: &'a mut [u8],
    pub(crate) len: usize,
}

impl<'a> ConstBuffer<'a> {
    pub(crate) const fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, len: 0 }
    }

    #[inline]
    pub(crate) const fn push(&mut self, bytes: &[u8]) {
        if self.len < self.buffer.len() {
            let remaining = self.buffer.split_at_mut(self.len).1;
            let count = if bytes.len() < remaining.len() { bytes.len() } else { remaining.len() };
            remaining.split_at_mut(count).0.copy_from_slice(bytes.split_at(count).0);
        }
        self.len += bytes.len();
    }

    /// Writes `number` in base `radix`, which is at most 16, with at least `min_digits` digits.
    pub(crate) const fn push_number(&mut self, number: u128, radix: u8, min_digits: usize) {
        if number >= radix as u128 || min_digits > 1 {
            self.push_number(number / radix as u128, radix, min_digits.saturating_sub(1));
        }
        self.push(&[b"0123456789abcdef"[(number % radix as u128) as usize]]);
    }
}

/// `bytes[start..end]`, which is not yet allowed in a `const fn`.
#[inline]
pub(crate) const fn slice_bytes(bytes: &[u8], start: usize, end: usize) -> &[u8] {
    bytes.split_at(end).0.split_at(start).1
}
