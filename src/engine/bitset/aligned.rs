//! Words that begin at a cache line, so that no vector of them lies across two.

use std::ops::{Deref, DerefMut};

use super::bits::LINE;

#[derive(Debug, Default)]
pub(super) struct Aligned {
    buffer: Vec<u64>,
    start: usize,
}

impl Aligned {
    /// Makes it at least `length` words, of any contents.
    #[inline(always)]
    pub fn make_room(&mut self, length: usize) {
        if self.len() < length {
            // A fresh zeroed allocation takes no memory until it is written, which most rows never
            // are.
            self.buffer = Vec::new();
            self.buffer = vec![0; length + LINE];
            self.start = self.buffer.as_ptr().addr().wrapping_neg() / size_of::<u64>() % LINE;
        }
    }
}

impl Deref for Aligned {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.buffer[self.start..]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.buffer[self.start..]
    }
}
