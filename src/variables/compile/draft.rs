//! Items and options before they are numbered: options that imply each other are still to be merged,
//! and those that can never be taken to be left out.

use foldhash::HashSet;
use quadrille_base::{Budget, Entry, OptionId};
use quadrille_core::ModelBuilder;

use super::store::{Halt, Outcome, too_large};

/// An option of the draft.
pub type Choice = usize;

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The weights of the options that are taken lie within these bounds.
    Weighted(i128, i128),
    /// The options that are taken have one color.
    Colored,
}

#[derive(Debug)]
pub struct Item {
    pub kind: Kind,
    /// Each has a weight or a color, which is not negative.
    pub entries: Vec<(Choice, i128)>,
    /// Whether the inequalities say all that it does.
    pub is_restated: bool,
}

#[derive(Debug, Default)]
pub struct Draft {
    pub items: Vec<Item>,
    /// Per option: an earlier one that it has been merged with, or itself.
    leaders: Vec<Choice>,
    pub costs: Vec<i128>,
}

/// A draft as a builder has it.
pub struct Numbered {
    pub builder: ModelBuilder<()>,
    /// Per option of the draft, unless it can never be taken.
    pub options: Vec<Option<OptionId>>,
    /// Per item of the draft, unless it is needless.
    pub items: Vec<Option<quadrille_base::Item>>,
    /// Places among the primary items.
    pub restated: Vec<u32>,
}

impl Draft {
    pub fn option(&mut self) -> Choice {
        self.leaders.push(self.leaders.len());
        self.costs.push(0);
        self.leaders.len() - 1
    }

    pub fn item(&mut self, kind: Kind, entries: Vec<(Choice, i128)>) {
        let is_restated = false;
        self.items.push(Item {
            kind,
            entries,
            is_restated,
        });
    }

    pub fn exactly_one(&mut self, options: impl IntoIterator<Item = Choice>) {
        let entries = options.into_iter().map(|option| (option, 1));
        self.item(Kind::Weighted(1, 1), entries.collect());
    }

    /// Says that each is taken just if the other is.
    pub fn merge(&mut self, one: Choice, other: Choice) {
        let (one, other) = (self.leader(one), self.leader(other));
        self.leaders[one.max(other)] = one.min(other);
    }

    fn leader(&mut self, mut option: Choice) -> Choice {
        while self.leaders[option] != option {
            self.leaders[option] = self.leaders[self.leaders[option]];
            option = self.leaders[option];
        }
        option
    }

    /// Puts each option's leader in its place. Returns, per option, whether it can never be taken.
    fn combine(&mut self) -> Vec<bool> {
        let mut is_dead = vec![false; self.leaders.len()];
        for option in 0..self.leaders.len() {
            let leader = self.leaders[self.leaders[option]];
            self.leaders[option] = leader;
            let cost = std::mem::take(&mut self.costs[option]);
            self.costs[leader] += cost;
        }
        for Item { kind, entries, .. } in &mut self.items {
            entries.iter_mut().for_each(|it| it.0 = self.leaders[it.0]);
            entries.sort_unstable();
            entries.dedup_by(|next, last| {
                match kind {
                    _ if next.0 != last.0 => return false,
                    Kind::Colored => is_dead[next.0] |= next.1 != last.1,
                    Kind::Weighted(..) => last.1 += next.1,
                }
                true
            });
            if let Kind::Weighted(_, most) = *kind {
                entries.iter().for_each(|it| is_dead[it.0] |= it.1 > most);
            }
        }
        is_dead
    }

    pub fn number(mut self, budget: &mut Budget) -> Outcome<Numbered> {
        let is_dead = self.combine();
        for item in &mut self.items {
            item.entries.retain(|entry| !is_dead[entry.0]);
        }
        let mut builder = ModelBuilder::new();
        let mut rows = vec![Vec::<Entry>::new(); is_dead.len()];
        let (mut items, mut restated, mut primaries) = (Vec::new(), Vec::new(), 0);
        let mut seen = HashSet::default();
        let size = |number: i128| usize::try_from(number).map_err(|_| too_large());
        for Item {
            kind,
            entries,
            is_restated,
        } in &self.items
        {
            budget.spend(20 * entries.len())?;
            let total = entries.iter().map(|entry| entry.1).sum();
            let item = match *kind {
                Kind::Weighted(least, most) if least > most.min(total) => {
                    return Err(Halt::Impossible);
                }
                Kind::Weighted(least, most) if least <= 0 && most >= total => None,
                _ if !seen.insert((kind, entries)) => None,
                Kind::Colored | Kind::Weighted(..=0, 1) => Some(builder.secondary()),
                Kind::Weighted(least, most) => {
                    restated.extend(is_restated.then_some(primaries));
                    primaries += 1;
                    let most = if most > total {
                        usize::MAX
                    } else {
                        size(most)?
                    };
                    Some(builder.bounded(size(least.max(0))?..=most))
                }
            };
            items.push(item);
            let Some(item) = item else { continue };
            for &(option, number) in entries {
                rows[option].push(match kind {
                    Kind::Colored => item.colored(size(number)?),
                    Kind::Weighted(..) => item.weighted(size(number)?),
                });
            }
        }
        let mut options = Vec::with_capacity(rows.len());
        for (option, row) in rows.into_iter().enumerate() {
            budget.spend(20 * row.len())?;
            let cost = i64::try_from(self.costs[option]).map_err(|_| too_large())?;
            options.push(match self.leaders[option] {
                leader if leader < option => options[leader],
                _ if is_dead[option] => None,
                _ => Some(builder.option_with_cost((), row, cost)),
            });
        }
        Ok(Numbered {
            builder,
            options,
            items,
            restated,
        })
    }
}
