//! A sweep's progress as bytes: whole numbers in LEB128, one after another.

use quadrille_base::{Count, limbs};

#[derive(Debug, Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    #[inline]
    pub fn number(&mut self, number: u64) {
        leb128::write::unsigned(&mut self.0, number).expect("a vector takes any bytes");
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
pub struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    #[inline]
    pub fn number(&mut self) -> Option<u64> {
        leb128::read::unsigned(&mut self.0).ok()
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
