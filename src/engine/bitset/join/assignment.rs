//! Finding an assignment in a problem, and cutting a cube of it in two.
//!
//! A *partition* is a set of items, each taken once, of which every option holds exactly one. If all
//! the needy items fall into partitions of one size, a solution is that many options with no item in
//! common. One partition then serves as rows and one as columns, and every other item is *minor*: it
//! need only be kept from being taken twice.

use std::cmp::Reverse;
use std::sync::Arc;

use quadrille_base::{Bounds, Choice, Lists, Problem, Sort};

use super::halves::{Cell, Halves};
use super::outlook::PROBES;
use crate::bitset::bits::WORD;

/// The most rows: a set of columns has 32 bits, with room for a carry.
pub(super) const MOST_ROWS: usize = 30;

/// With more entries, the minor items would not fit in a mask, or the halves in memory.
const MOST_ENTRIES: usize = 1 << 14;

#[derive(Debug)]
pub struct Assignment {
    problem: Arc<Problem>,
    /// Their options. Neighbors have many conflicts, so that a half has few ways and few shared items.
    rows: Vec<Vec<u32>>,
    /// Per option: the item that is its column.
    columns: Vec<u32>,
    /// Per option.
    minors: Lists<u32>,
}

impl Assignment {
    pub fn of(problem: &Arc<Problem>) -> Option<Assignment> {
        let is_plain = problem.items.len() <= MOST_ENTRIES
            && problem.sums.is_empty()
            && problem.bounds.iter().all(|bounds| bounds.upper == 1)
            && !problem.has_colors();
        let options = 0..is_plain.then(|| problem.option_count() as u32)?;
        let items_of = |option| problem.items_of(option).iter().copied();
        let holders = problem.holders();
        let [rows, columns] = partitions(problem, &holders)?;
        let minors = options.clone().flat_map(|option| {
            let is_minor = |item: &u32| !rows.contains(item) && !columns.contains(item);
            (items_of(option).filter(is_minor)).map(move |item| (option as usize, item))
        });
        let column_of = |option| items_of(option).find(|item| columns.contains(item));
        let mut assignment = Assignment {
            problem: Arc::clone(problem),
            rows: Vec::from_iter(rows.iter().map(|&row| holders[row as usize].to_vec())),
            columns: options.clone().filter_map(column_of).collect(),
            minors: Lists::grouped(options.len(), minors),
        };
        assignment.order_rows();
        Some(assignment)
    }

    /// Begins with the row that has the fewest conflicts, and goes on to whichever has the most with
    /// those before it.
    fn order_rows(&mut self) {
        let count = self.rows.len();
        let mut uses = vec![[0; MOST_ROWS]; self.problem.item_count()];
        for (row, options) in self.rows.iter().enumerate() {
            for &item in options.iter().flat_map(|&it| &self.minors[it as usize]) {
                uses[item as usize][row] += 1;
            }
        }
        let mut conflicts = [[0u64; MOST_ROWS]; MOST_ROWS];
        for uses in &uses {
            for row in (0..count).filter(|&row| uses[row] > 0) {
                (0..count).for_each(|other| conflicts[row][other] += uses[row] * uses[other]);
            }
        }
        let mut order = Vec::from_iter(0..count);
        order.arrange_by_key(|&row| conflicts[row].iter().sum::<u64>() - conflicts[row][row]);
        for done in 1..count {
            let (before, rest) = order.split_at_mut(done);
            let ties = |row: usize| before.iter().map(|&it| conflicts[row][it]).sum::<u64>();
            let next = (0..rest.len()).min_by_key(|&place| Reverse(ties(rest[place])));
            rest.swap(0, next.unwrap_or(0));
        }
        self.rows = Vec::from_iter(order.iter().map(|&row| std::mem::take(&mut self.rows[row])));
    }

    /// The work of `halves` and of their outlook.
    pub fn work(&self) -> u64 {
        (20 * self.problem.size() + 8 * PROBES * self.problem.option_count()) as u64
    }

    /// What some choices leave, unless its minor items are too many for a mask.
    pub fn halves(&self, choices: &[Choice]) -> Option<Halves> {
        let Some(rows) = self.open_rows(choices) else {
            return Some(Halves::with_no_solution());
        };
        let middle = rows.len() / 2;
        let mut holding = vec![0u32; self.problem.item_count()];
        for (row, options) in rows.iter().enumerate() {
            for &option in options {
                for &item in self.problem.items_of(option) {
                    holding[item as usize] |= 1 << row;
                }
            }
        }
        // Both sides hold it, the left alone, or the right alone.
        let kind_of = |item: u32| match holding[item as usize] {
            rows if rows >> middle == 0 => 1,
            rows if rows & ((1 << middle) - 1) == 0 => 2,
            _ => 0,
        };
        let live = || rows.iter().flatten().map(|&option| option as usize);
        let by_kind = |items: &mut dyn Iterator<Item = u32>| {
            let mut kinds = [const { Vec::new() }; 3];
            let mut is_seen = vec![false; holding.len()];
            let new = items.filter(|&item| !std::mem::replace(&mut is_seen[item as usize], true));
            new.for_each(|item| kinds[kind_of(item)].push(item));
            kinds
        };
        let columns = by_kind(&mut live().map(|option| self.columns[option]));
        let minors = live().flat_map(|option| &self.minors[option]).copied();
        let minors = by_kind(&mut minors.filter(|&item| holding[item as usize].count_ones() > 1));
        let [free, left_only, right_only] = columns.each_ref().map(Vec::len);
        let shared = minors[0].len();
        if free + left_only + right_only < rows.len() || left_only > middle {
            return Some(Halves::with_no_solution());
        }
        if shared + minors[1].len().max(minors[2].len()) > WORD {
            return None;
        }

        let mut places = vec![None; holding.len()];
        for (place, &item) in columns.iter().flatten().enumerate() {
            places[item as usize] = Some(place);
        }
        for (items, first) in minors.iter().zip([0, shared, shared]) {
            for (place, &item) in (first..).zip(items) {
                places[item as usize] = Some(place);
            }
        }
        let cell = |&option: &u32| {
            let minors = self.minors[option as usize].iter();
            let bits = minors.filter_map(|&item| places[item as usize]);
            Cell {
                option,
                column: places[self.columns[option as usize] as usize].expect("it is live"),
                mask: bits.fold(0, |mask, bit| mask | 1 << bit),
            }
        };
        Some(Halves {
            rows: Vec::from_iter(rows.iter().map(|row| row.iter().map(cell).collect())),
            free,
            left_only,
            shared,
        })
    }

    /// The live options of each row that the choices do not fill, unless those clash.
    fn open_rows(&self, choices: &[Choice]) -> Option<Vec<Vec<u32>>> {
        let items_of = |option| self.problem.items_of(option);
        let mut is_skipped = vec![false; self.problem.option_count()];
        let mut is_taken = is_skipped.clone();
        let mut is_used = vec![false; self.problem.item_count()];
        for choice in choices.iter().filter(|choice| choice.is_skip()) {
            is_skipped[choice.option() as usize] = true;
        }
        let is_live = |option: u32, is_used: &[bool]| {
            !is_skipped[option as usize] && !items_of(option).iter().any(|&it| is_used[it as usize])
        };
        for option in (choices.iter().filter(|it| !it.is_skip())).map(|it| it.option()) {
            is_live(option, &is_used).then_some(())?;
            is_taken[option as usize] = true;
            for &item in items_of(option) {
                is_used[item as usize] = true;
            }
        }
        let open = (self.rows.iter()).filter(|row| !row.iter().any(|&it| is_taken[it as usize]));
        let live = |row: &Vec<u32>| {
            Vec::from_iter(row.iter().copied().filter(|&it| is_live(it, &is_used)))
        };
        Some(open.map(live).collect())
    }
}

/// The first two, if all the needy items fall into partitions of one size.
fn partitions(problem: &Problem, holders: &Lists<u32>) -> Option<[Vec<u32>; 2]> {
    let mut partitions: Vec<(Vec<u32>, Vec<bool>)> = Vec::new();
    for item in (0..problem.primary_count()).filter(|&item| problem.bounds[item] == Bounds::ONCE) {
        let is_apart = |held: &[bool]| !holders[item].iter().any(|&option| held[option as usize]);
        let place = partitions.iter().position(|it| is_apart(&it.1));
        let place = place.unwrap_or_else(|| {
            partitions.push((Vec::new(), vec![false; problem.option_count()]));
            partitions.len() - 1
        });
        let (items, held) = &mut partitions[place];
        items.push(item as u32);
        for &option in &holders[item] {
            held[option as usize] = true;
        }
        if items.len() > MOST_ROWS || place >= problem.most_primaries {
            return None;
        }
    }
    let size = partitions.first()?.0.len();
    let are_whole = (partitions.iter()).all(|it| it.0.len() == size && !it.1.contains(&false));
    let mut partitions = partitions.into_iter().filter(|_| are_whole);
    Some([partitions.next()?.0, partitions.next()?.0])
}
