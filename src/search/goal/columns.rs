//! The live options of each item that has a price, for one node after another.

use quadrille_base::{Problem, UNCOLORED};
use quadrille_engine::Move;

#[derive(Clone, Copy, Debug, Default)]
struct Column {
    start: u32,
    end: u32,
}

#[derive(Debug, Default)]
pub(super) struct Columns {
    /// The uncolored items of all options, end to end. Per option, and one more: where its own
    /// start.
    entries: Vec<u32>,
    starts: Vec<usize>,
    /// Per item: its part of `holders`, where it has room for all its options.
    columns: Vec<Column>,
    holders: Vec<u32>,
    /// The items that have a live option, as far as `item_count`.
    items: Vec<u32>,
    item_count: usize,
}

impl Columns {
    pub fn new(problem: &Problem) -> Columns {
        let mut entries = Vec::new();
        let mut starts = vec![0];
        for option in 0..problem.option_count() as u32 {
            let priced = problem
                .span(option)
                .filter(|&entry| problem.colors[entry] == UNCOLORED);
            entries.extend(priced.map(|entry| problem.items[entry]));
            starts.push(entries.len());
        }
        let mut degrees = vec![0; problem.item_count()];
        entries.iter().for_each(|&item| degrees[item as usize] += 1);
        let empty = |next: &mut u32, degree: u32| {
            let start = std::mem::replace(next, *next + degree);
            Some(Column { start, end: start })
        };
        Columns {
            columns: degrees.into_iter().scan(0, empty).collect(),
            holders: vec![0; entries.len()],
            items: vec![0; problem.item_count() + 1],
            item_count: 0,
            entries,
            starts,
        }
    }

    /// Makes the columns those of the `live` options.
    pub fn fill(&mut self, live: &[Move]) {
        let columns = &mut self.columns[..];
        let holders = &mut self.holders[..];
        let items = &mut self.items[..];
        for &item in &items[..self.item_count] {
            let column = &mut columns[item as usize];
            column.end = column.start;
        }
        let mut count = 0;
        for (position, option) in (0..).zip(live.iter().map(|live| live.option() as usize)) {
            for &item in &self.entries[self.starts[option]..self.starts[option + 1]] {
                let column = &mut columns[item as usize];
                // Written each time and kept the first, which saves a mispredicted branch.
                items[count] = item;
                count += usize::from(column.end == column.start);
                holders[column.end as usize] = position;
                column.end += 1;
            }
        }
        self.item_count = count;
    }

    /// The items that have a live option.
    pub fn items(&self) -> &[u32] {
        &self.items[..self.item_count]
    }

    /// The live options of an item, by their positions.
    #[inline]
    pub fn of(&self, item: u32) -> &[u32] {
        let Column { start, end } = self.columns[item as usize];
        &self.holders[start as usize..end as usize]
    }

    /// The items of an option that have a price.
    #[inline]
    pub fn items_of(&self, option: u32) -> &[u32] {
        &self.entries[self.starts[option as usize]..self.starts[option as usize + 1]]
    }
}
