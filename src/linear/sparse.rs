//! A sparse matrix, stored line by line.

use quadrille_base::Lists;

#[derive(Clone, Debug, Default)]
pub struct Sparse<T> {
    indexes: Lists<u32>,
    /// Per element of those lists.
    values: Vec<T>,
}

impl<T: Copy + Default> Sparse<T> {
    /// The number of lines.
    pub(crate) fn len(&self) -> usize {
        self.indexes.len()
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub(crate) fn indexes(&self, line: usize) -> &[u32] {
        &self.indexes[line]
    }

    #[inline]
    pub(crate) fn values(&self, line: usize) -> &[T] {
        &self.values[self.indexes.span(line)]
    }

    #[inline(always)]
    pub(crate) fn line(&self, line: usize) -> impl ExactSizeIterator<Item = (usize, T)> + Clone {
        let indexes = self.indexes(line);
        let values = &self.values(line)[..indexes.len()];
        (0..indexes.len()).map(move |place| (indexes[place] as usize, values[place]))
    }

    /// Adds an entry to the line that is not yet ended.
    #[inline]
    pub fn push(&mut self, index: usize, value: T) {
        self.indexes.elements.push(index as u32);
        self.values.push(value);
    }

    pub fn end_line(&mut self) {
        self.indexes.push([]);
    }

    pub(crate) fn push_line(&mut self, entries: impl IntoIterator<Item = (usize, T)>) {
        for (index, value) in entries {
            self.push(index, value);
        }
        self.end_line();
    }

    /// Keeps the first `lines`.
    pub(crate) fn truncate(&mut self, lines: usize) {
        self.indexes.truncate(lines);
        self.values.truncate(self.indexes.elements.len());
    }

    /// The same matrix by its `width` lines of the other direction, each in increasing order.
    pub(crate) fn transposed(&self, width: usize) -> Sparse<T> {
        let mut other = Sparse::default();
        other.transpose_from(self, 0..self.len(), width);
        other
    }

    /// Becomes the transpose of some `lines` of a matrix.
    pub(crate) fn transpose_from(
        &mut self,
        matrix: &Sparse<T>,
        lines: impl Iterator<Item = usize> + Clone,
        width: usize,
    ) {
        let owners = lines.clone().flat_map(|line| matrix.indexes(line));
        let owners = owners.map(|&index| index as usize);
        self.indexes.lay_out(width, owners);
        let entry_count = self.indexes.elements.len();
        self.values.resize(entry_count, T::default());
        for line in lines {
            for (index, value) in matrix.line(line) {
                self.values[self.indexes.deal(index, line as u32)] = value;
            }
        }
    }
}
