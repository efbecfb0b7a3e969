//! An item's penalties as options. The item is made to weigh the most that it can, and *fillers*
//! make up what the solution leaves, each at the penalty of that load. They follow from the load in
//! exactly one way, so the solutions are as many as before.
//!
//! The loads are divided into *spans* in which the penalty is linear. One option chooses the span,
//! and binary digits the place in it:
//!
//! ```text
//!                       item       choice   room of span A       cost
//! span A, of n loads    most − a     1                           that at its last load, a
//! digit 2ʲ of span A    2ʲ                  2ʲ                   2ʲ steps down from there
//! any other span        …            1      n − 1                …
//!                       = most      = 1     ≤ n − 1
//! ```

use std::ops::Range;

use quadrille_base::{Declared, Entry, Item, OptionId, Penalty, Sort};

/// An item with up to this many loads has a span for each: stronger propagation, against options.
const MOST_SINGLE_LOADS: usize = 64;

#[derive(Debug)]
struct Span {
    /// In steps.
    loads: Range<usize>,
    /// The option that chooses it. Its digits come next.
    option: usize,
}

impl Span {
    fn digits(&self) -> Range<usize> {
        0..(usize::BITS - (self.loads.len() - 1).leading_zeros()) as usize
    }
}

#[derive(Debug)]
pub(super) struct Fillers {
    pub item: Item,
    /// Every load is a multiple of this.
    step: usize,
    spans: Vec<Span>,
}

impl Fillers {
    /// Adds those of an item whose options weigh `total`, and multiples of `step`. Each penalty comes
    /// with its factor in the cost. Gives nothing if a weight or a cost does not fit.
    pub fn add(
        declared: &mut Declared,
        item: Item,
        (total, step): (u128, usize),
        penalties: &[(Penalty, i128)],
    ) -> Option<Fillers> {
        let (lower, upper) = declared.bounds[item.index()]?;
        let most = usize::try_from(total.min(upper as u128)).ok()? / step;
        let loads = lower.div_ceil(step)..most.checked_add(1)?;
        (most * step).checked_add(1)?;
        declared.bounds[item.index()] = Some((most * step, most * step));
        let mut ends = Vec::from_iter(
            penalties
                .iter()
                .map(|it| (it.0.target / step).saturating_add(1)),
        );
        if loads.len() <= MOST_SINGLE_LOADS {
            ends = loads.clone().collect();
        }
        ends.retain(|end| loads.contains(end));
        ends.extend([loads.start, loads.end.max(loads.start)]);
        ends.arrange();
        ends.dedup();
        let spans = ends.windows(2).map(|ends| ends[0]..ends[1]);
        let choice = declared.add_item(Some((1, 1)));
        let mut rooms = Vec::new();
        for span in spans.clone().filter(|span| span.len() > 1) {
            rooms.push((declared.add_item(Some((0, span.len() - 1))), span));
        }
        let cost_at = |load: usize| {
            penalties.iter().try_fold(0i128, |sum, (penalty, factor)| {
                sum.checked_add(penalty.at((load * step) as u128).checked_mul(*factor)?)
            })
        };
        let mut fillers = Fillers {
            item,
            step,
            spans: Vec::new(),
        };
        for loads in spans {
            let span = Span {
                loads,
                option: declared.ends.len(),
            };
            let last = span.loads.end - 1;
            let mut entries = vec![choice.into(), item.weighted((most - last) * step)];
            let others = rooms.iter().filter(|room| room.1 != span.loads);
            entries.extend(others.map(|(room, loads)| room.weighted(loads.len() - 1)));
            add_option(declared, &entries, cost_at(last)?)?;
            for (room, _) in rooms.iter().filter(|room| room.1 == span.loads) {
                for size in span.digits().map(|digit| 1 << digit) {
                    let entries = [item.weighted(size * step), room.weighted(size)];
                    add_option(declared, &entries, cost_at(last - size)? - cost_at(last)?)?;
                }
            }
            fillers.spans.push(span);
        }
        Some(fillers)
    }

    /// Adds those that go with a load to a solution, unless the load is out of bounds.
    pub fn complete(&self, load: u128, solution: &mut Vec<OptionId>) {
        let load = usize::try_from(load / self.step as u128).unwrap_or(usize::MAX);
        for span in self.spans.iter().filter(|span| span.loads.contains(&load)) {
            let below = span.loads.end - 1 - load;
            let digits = span.digits().filter(|digit| below >> digit & 1 == 1);
            let options = digits.map(|digit| span.option + 1 + digit);
            solution.extend(options.chain([span.option]).map(OptionId::from_index));
        }
    }
}

fn add_option(declared: &mut Declared, entries: &[Entry], cost: i128) -> Option<()> {
    let weighty = entries.iter().filter(|entry| entry.weight() > 0);
    weighty.for_each(|&entry| declared.push_entry(entry));
    declared.end_option(cost.try_into().ok()?);
    Some(())
}
