//! Solutions on their way from a searcher to the caller, with no allocation for each.

use quadrille_base::OptionId;

use crate::symmetry::Steps;

/// Solutions that have been found and not yet delivered, end to end.
#[derive(Debug, Default)]
pub struct Outbox {
    options: Vec<OptionId>,
    ends: Vec<usize>,
    delivered: usize,
}

impl Outbox {
    pub fn push(&mut self, options: impl Iterator<Item = u32>) {
        self.options.extend(options.map(OptionId));
        self.ends.push(self.options.len());
    }

    /// Adds a solution and its images.
    #[inline]
    pub fn push_class(&mut self, options: impl Iterator<Item = u32>, steps: &Steps) {
        let start = self.options.len();
        self.options.extend(options.map(OptionId));
        let size = self.options.len() - start;
        steps.expand(&mut self.options, start, |step, option| {
            option.0 = step.image(option.0)
        });
        self.ends
            .extend((1..=steps.len()).map(|count| start + count * size));
    }

    /// The memory that it holds, in options.
    pub fn size(&self) -> usize {
        self.options.len() + self.ends.len()
    }

    pub fn has_more(&self) -> bool {
        self.delivered < self.ends.len()
    }

    pub fn deliver(&mut self) -> &[OptionId] {
        self.delivered += 1;
        self.solution(self.delivered - 1)
    }

    pub fn undelivered(&self) -> impl ExactSizeIterator<Item = &[OptionId]> {
        (self.delivered..self.ends.len()).map(|index| self.solution(index))
    }

    pub fn clear(&mut self) {
        self.options.clear();
        self.ends.clear();
        self.delivered = 0;
    }

    fn solution(&self, index: usize) -> &[OptionId] {
        &self.options[index
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous])..self.ends[index]]
    }
}
