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
        let mut lists = Lists::default();
        lists.lay_out(count, pairs.clone().map(|pair| pair.0));
        pairs.for_each(|(list, element)| _ = lists.deal(list, element));
        lists
    }

    /// Becomes `count` lists, with a place in one for each time that `owners` gives its number.
    /// They cannot be read until every place has been [dealt](Self::deal).
    #[inline]
    pub fn lay_out(&mut self, count: usize, owners: impl Iterator<Item = usize>) {
        self.starts.clear();
        self.starts.resize(count + 1, 0);
        owners.for_each(|list| self.starts[list + 1] += 1);
        // Each start is kept one place late, and moves up to the next as its list is filled.
        let mut total = 0;
        for start in &mut self.starts {
            total += std::mem::replace(start, total);
        }
        self.elements.resize(total as usize, T::default());
    }

    /// Fills a list's next place, and returns where that is in `elements`.
    #[inline(always)]
    pub fn deal(&mut self, list: usize, element: T) -> usize {
        let place = self.starts[list + 1] as usize;
        self.starts[list + 1] += 1;
        self.elements[place] = element;
        place
    }
}

impl<T> Lists<T> {
    /// Makes a list of these elements, and any that were added since the last. Returns its number.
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
