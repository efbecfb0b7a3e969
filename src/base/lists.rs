//! Many short lists, end to end in one allocation.

use std::ops::{Index, Range};

#[derive(Clone, Debug)]
pub struct Lists<T> {
    pub elements: Vec<T>,
    /// Per list, and one more.
    starts: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Lists {
            elements: Vec::new(),
            starts: vec![0],
        }
    }
}

impl<T: Copy + Default> Lists<T> {
    /// Deals elements out to `count` lists, by the number that each comes with.
    pub fn grouped(count: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0u32; count + 2];
        pairs.clone().for_each(|(list, _)| starts[list + 2] += 1);
        for list in 2..starts.len() {
            starts[list] += starts[list - 1];
        }
        let mut elements = vec![T::default(); starts[count + 1] as usize];
        pairs.for_each(|(list, element)| {
            elements[starts[list + 1] as usize] = element;
            starts[list + 1] += 1;
        });
        starts.pop();
        Lists { elements, starts }
    }
}

impl<T> Lists<T> {
    /// Returns the new list's number.
    #[inline]
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) -> u32 {
        self.elements.extend(list);
        self.starts.push(self.elements.len() as u32);
        self.starts.len() as u32 - 2
    }

    /// Keeps the first `count` lists.
    pub fn truncate(&mut self, count: usize) {
        self.starts.truncate(count + 1);
        self.elements.truncate(self.starts[count] as usize);
    }

    /// Too many to number count as more than any budget.
    pub fn bytes(&self) -> usize {
        match self.elements.len().max(self.starts.len()) < 1 << 31 {
            true => size_of_val(&self.elements[..]) + size_of_val(&self.starts[..]),
            false => usize::MAX / 4,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where a list lies in `elements`.
    #[inline(always)]
    pub fn span(&self, list: usize) -> Range<usize> {
        self.starts[list] as usize..self.starts[list + 1] as usize
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.len()).map(|list| &self[list])
    }

    /// Every element, with the number of its list.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, &T)> + Clone {
        (0..self.len()).flat_map(move |list| self[list].iter().map(move |element| (list, element)))
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, list: usize) -> &[T] {
        &self.elements[self.span(list)]
    }
}
