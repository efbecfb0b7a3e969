//! A sweep's progress as bytes: whole numbers in LEB128, one after another.

use crate::count::Count;
use crate::diagram::limbs;

#[derive(Debug, Default)]
pub(crate) struct Writer(pub Vec<u8>);

impl Writer {
    #[inline]
    pub fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = u64>) {
        numbers.into_iter().for_each(|number| self.number(number));
    }

    /// Writes the length first.
    pub fn list(&mut self, numbers: impl ExactSizeIterator<Item = u64>) {
        self.number(numbers.len() as u64);
        self.numbers(numbers);
    }

    pub fn count(&mut self, count: &Count) {
        self.list(limbs::of_count(count).into_iter());
    }
}

/// Each method gives nothing if the bytes run out or the number does not fit.
#[derive(Debug)]
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    #[inline]
    pub fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let &byte = self.0.split_off_first()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    pub fn size(&mut self) -> Option<usize> {
        self.number()?.try_into().ok()
    }

    pub fn list<T: TryFrom<u64>>(&mut self) -> Option<Vec<T>> {
        (0..self.size()?)
            .map(|_| self.number()?.try_into().ok())
            .collect()
    }

    pub fn count(&mut self) -> Option<Count> {
        Some(limbs::to_count(&self.list()?))
    }
}
