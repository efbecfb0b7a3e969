//! A sparse matrix, stored line by line.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Sparse<T> {
    /// Per line, and one more: where its entries start.
    starts: Vec<usize>,
    indexes: Vec<u32>,
    values: Vec<T>,
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Sparse {
            starts: vec![0],
            indexes: Vec::new(),
            values: Vec::new(),
        }
    }
}

impl<T: Copy + Default> Sparse<T> {
    /// The number of lines.
    #[expect(clippy::len_without_is_empty, reason = "nothing asks that")]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn entry_count(&self) -> usize {
        self.indexes.len()
    }

    #[inline]
    fn span(&self, line: usize) -> Range<usize> {
        self.starts[line]..self.starts[line + 1]
    }

    #[inline]
    pub fn indexes(&self, line: usize) -> &[u32] {
        &self.indexes[self.span(line)]
    }

    #[inline]
    pub fn values(&self, line: usize) -> &[T] {
        &self.values[self.span(line)]
    }

    #[inline(always)]
    pub fn line(&self, line: usize) -> impl ExactSizeIterator<Item = (usize, T)> + Clone {
        let indexes = self.indexes(line);
        let values = &self.values(line)[..indexes.len()];
        (0..indexes.len()).map(move |place| (indexes[place] as usize, values[place]))
    }

    /// Adds an entry to the line that is not yet ended.
    #[inline]
    pub fn push(&mut self, index: usize, value: T) {
        self.indexes.push(index as u32);
        self.values.push(value);
    }

    pub fn end_line(&mut self) {
        self.starts.push(self.indexes.len());
    }

    pub fn push_line(&mut self, entries: impl IntoIterator<Item = (usize, T)>) {
        for (index, value) in entries {
            self.push(index, value);
        }
        self.end_line();
    }

    /// Keeps the first `lines`.
    pub fn truncate(&mut self, lines: usize) {
        self.starts.truncate(lines + 1);
        self.indexes.truncate(self.starts[lines]);
        self.values.truncate(self.starts[lines]);
    }

    /// The same matrix by its `width` lines of the other direction, each in increasing order.
    pub fn transposed(&self, width: usize) -> Sparse<T> {
        let mut other = Sparse::default();
        other.transpose_from(self, 0..self.len(), width);
        other
    }

    /// Becomes the transpose of some `lines` of a matrix.
    pub fn transpose_from(
        &mut self,
        matrix: &Sparse<T>,
        lines: impl Iterator<Item = usize> + Clone,
        width: usize,
    ) {
        // Each start is kept one place late, and moves up to the next as its line is filled.
        self.starts.clear();
        self.starts.resize(width + 2, 0);
        for line in lines.clone() {
            for &index in matrix.indexes(line) {
                self.starts[index as usize + 2] += 1;
            }
        }
        for index in 2..width + 2 {
            self.starts[index] += self.starts[index - 1];
        }
        self.indexes.resize(self.starts[width + 1], 0);
        self.values.resize(self.starts[width + 1], T::default());
        for line in lines {
            for (index, value) in matrix.line(line) {
                let place = &mut self.starts[index + 1];
                self.indexes[*place] = line as u32;
                self.values[*place] = value;
                *place += 1;
            }
        }
        self.starts.pop();
    }
}
