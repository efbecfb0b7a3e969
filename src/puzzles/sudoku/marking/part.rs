//! The four kinds of statement that markings are made of.

use std::collections::{BTreeMap, BTreeSet};

use quadrille_base::{Entry, Item, OptionId};
use quadrille_core::ModelBuilder;
use quadrille_rules::Sequence;

/// What an automaton remembers. It begins as zeros.
pub type Memory = [i64; 2];

/// The symbol that follows the last digit of a word.
pub const END: i64 = 0;

pub enum Part {
    /// The digits of these cells all differ.
    Different(Vec<usize>),
    /// Cells, each with a factor, and what their multiples add up to.
    Sum(Vec<(usize, i64)>, i64),
    /// The digits of two cells pass a test. They may be one and the same cell.
    Pair([usize; 2], Box<dyn Fn(i64, i64) -> bool>),
    /// An automaton has a next state for each of these cells' digits in turn, and then for `END`.
    Word(Vec<usize>, Box<dyn Fn(Memory, i64) -> Option<Memory>>),
}

/// A part as data, for those who state it in variables of their own.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub enum Statement {
    Different(Vec<usize>),
    Sum(Vec<(usize, i64)>, i64),
    /// The pairs of digits that are allowed.
    Pair([usize; 2], Vec<[i64; 2]>),
    /// The transitions from state 0 on, and the accepting states.
    Word(Vec<usize>, Vec<(usize, i64, usize)>, Vec<usize>),
}

impl Part {
    /// Whether a full grid obeys it.
    pub fn holds(&self, grid: &[u8]) -> bool {
        let digit = |&cell: &usize| i64::from(grid[cell]);
        match self {
            Part::Different(cells) => {
                BTreeSet::from_iter(cells.iter().map(digit)).len() == cells.len()
            }
            Part::Sum(terms, sum) => {
                terms.iter().map(|it| digit(&it.0) * it.1).sum::<i64>() == *sum
            }
            Part::Pair([one, other], test) => test(digit(one), digit(other)),
            Part::Word(cells, step) => cells
                .iter()
                .map(digit)
                .chain([END])
                .try_fold([0; 2], step)
                .is_some(),
        }
    }

    pub fn statement(self, side: usize) -> Statement {
        let digits = || 1..=side as i64;
        match self {
            Part::Different(cells) => Statement::Different(cells),
            Part::Sum(terms, sum) => Statement::Sum(terms, sum),
            Part::Pair(cells, test) => {
                let pairs = digits().flat_map(|one| digits().map(move |other| [one, other]));
                Statement::Pair(cells, pairs.filter(|it| test(it[0], it[1])).collect())
            }
            Part::Word(cells, step) => {
                let mut states = vec![[0; 2]];
                let mut numbers = BTreeMap::from([([0; 2], 0)]);
                let mut transitions = Vec::new();
                let mut from = 0;
                while let Some(&state) = states.get(from) {
                    for (digit, next) in digits().filter_map(|it| Some((it, step(state, it)?))) {
                        let to = *numbers.entry(next).or_insert(states.len());
                        states.extend((to == states.len()).then_some(next));
                        transitions.push((from, digit, to));
                    }
                    from += 1;
                }
                let accepting = (0..states.len()).filter(|&it| step(states[it], END).is_some());
                Statement::Word(cells, transitions, accepting.collect())
            }
        }
    }
}

impl Statement {
    /// Adds it to a model whose option `cell * side + digit - 1` is to have those `entries`, and
    /// its items to `items`. Gives about how large it is.
    pub(in crate::sudoku) fn encode(
        &self,
        side: usize,
        builder: &mut ModelBuilder<()>,
        entries: &mut [Vec<Entry>],
        items: &mut Vec<Item>,
    ) -> usize {
        let mut size = 0;
        let mut add = |item: Item, holders: &mut dyn Iterator<Item = (usize, i64, i64)>| {
            items.push(item);
            for (cell, digit, weight) in holders.filter(|holder| holder.2 > 0) {
                entries[cell * side + digit as usize - 1].push(item.weighted(weight as usize));
                size += 1;
            }
        };
        let top = side as i64;
        match self {
            Statement::Different(cells) => {
                for digit in 1..=top {
                    let item = if cells.len() == side {
                        builder.primary()
                    } else {
                        builder.secondary()
                    };
                    add(item, &mut cells.iter().map(|&cell| (cell, digit, 1)));
                }
            }
            // Weights are counted from each term's least.
            Statement::Sum(terms, sum) => {
                let least = |factor: i64| factor.min(factor * top);
                let rest = sum - terms.iter().map(|term| least(term.1)).sum::<i64>();
                let Ok(rest) = usize::try_from(rest) else {
                    items.push(builder.primary());
                    return 1;
                };
                let weights = |&(cell, factor): &(usize, i64)| {
                    (1..=top).map(move |digit| (cell, digit, factor * digit - least(factor)))
                };
                add(
                    builder.bounded(rest..=rest),
                    &mut terms.iter().flat_map(weights),
                );
            }
            Statement::Pair([cell, other], allowed) if cell == other => {
                let barred = (1..=top).filter(|&digit| !allowed.contains(&[digit; 2]));
                add(
                    builder.bounded(..=0),
                    &mut barred.map(|digit| (*cell, digit, 1)),
                );
            }
            // Digits of the first cell that bar the same digits of the second share an item with those.
            Statement::Pair(cells, allowed) => {
                let mut barred = vec![(2u32 << side) - 2; side];
                allowed
                    .iter()
                    .for_each(|pair| barred[pair[0] as usize - 1] &= !(1 << pair[1]));
                for set in BTreeSet::from_iter(barred.iter().copied().filter(|&set| set > 0)) {
                    let ones = (1..=top)
                        .map(|digit| (cells[0], digit, (barred[digit as usize - 1] == set).into()));
                    let others =
                        (1..=top).map(|digit| (cells[1], digit, (set >> digit & 1).into()));
                    add(builder.secondary(), &mut ones.chain(others));
                }
            }
            Statement::Word(cells, transitions, accepting) => {
                let symbol = |digit: i64| char::from(b'a' + digit as u8 - 1);
                let position = |&cell: &usize| {
                    (cell * side..)
                        .map(OptionId::from_index)
                        .zip((1..=top).map(symbol))
                };
                let steps = transitions.iter().map(|it| (it.0, symbol(it.1), it.2));
                builder.constraint(Sequence::table(
                    cells.iter().map(position),
                    steps,
                    accepting.clone(),
                ));
                size += transitions.len() + cells.len() * side;
            }
        }
        size + side * side
    }
}
