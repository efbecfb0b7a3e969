//! Many short texts in one allocation. A `String` for each would take several times the memory.

use std::ops::Range;

/// The span of a number that has no text.
const NONE: Range<usize> = usize::MAX..usize::MAX;

/// A text for each of some numbers.
#[derive(Clone, Debug, Default)]
pub struct Texts {
    all: String,
    /// Per number, as far as the last one that has a text.
    spans: Vec<Range<usize>>,
}

impl Texts {
    /// The room of any text that it replaces is not used again.
    pub fn set(&mut self, number: usize, text: &str) {
        self.spans.resize(self.spans.len().max(number + 1), NONE);
        self.spans[number] = self.all.len()..self.all.len() + text.len();
        self.all.push_str(text);
    }

    #[inline]
    pub fn get(&self, number: usize) -> Option<&str> {
        self.all.get(self.spans.get(number)?.clone())
    }
}
