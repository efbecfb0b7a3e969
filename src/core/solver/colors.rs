//! Assumptions about the colors of secondary items, as assumptions about options.
//!
//! Forbidding a color forbids the options that give it. Requiring one forbids all the item's other
//! options, which is enough if every solution holds the item. Otherwise the query is put to a copy
//! of the model, in which the options that give the color also hold a *stand-in*: a primary item
//! that needs at least one of them. Options have the same numbers in the copy.

use foldhash::{HashMap, HashSet};
use quadrille_base::{Item, Lists, OptionId, Problem, Sort};

use super::{Error, Solver};

#[derive(Default)]
pub(super) struct ColorAssumptions {
    /// By stand-in: the secondary item whose color it asks for, or nothing if it caps the cost.
    pub stand_ins: HashMap<Item, Option<Item>>,
    /// The first item or color that was named and is not the model's.
    pub mistake: Option<Error>,
}

/// An option that holds an item, with the color that it gives.
type Holder = (u32, Option<usize>);

impl Solver<'_> {
    /// Considers only solutions in which each of these secondary items has its color: at least one
    /// of their options gives it that color. A color that no option gives to any item is an
    /// [error](Error::UnknownColor).
    ///
    /// Each call takes a pass over the model, so give all the colors in one.
    ///
    /// ```
    /// let mut builder = quadrille::Model::builder();
    /// let door = builder.primary();
    /// let paint = builder.secondary();
    /// builder.option("red", [door.into(), paint.colored(1)]);
    /// builder.option("blue", [door.into(), paint.colored(2)]);
    /// builder.option("bare", [door]);
    /// let model = builder.build()?;
    ///
    /// assert_eq!(model.solver().require_colors([(paint, 1)]).count()?, 1);
    /// assert_eq!(model.solver().forbid_colors([(paint, 1)]).count()?, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// Unless all the options of some primary item that must occur hold the secondary one, this
    /// copies the model. Its checkpoints then resume under the same calls, but cannot be the parts
    /// of a cluster plan.
    pub fn require_colors(mut self, colors: impl IntoIterator<Item = (Item, usize)>) -> Self {
        let colors = self.checked(colors);
        if colors.is_empty() {
            return self;
        }
        let holders = self.holders(&colors);
        let degrees = degrees(&self.frozen.problem);
        let mut doubtful = Vec::new();
        for (item, color) in colors {
            let holders = &holders[item.index()];
            let others = holders.iter().filter(|holder| holder.1 != Some(color));
            self.forbidden
                .extend(others.map(|holder| OptionId(holder.0)));
            if !is_always_held(&self.frozen.problem, &degrees, holders) {
                let givers = holders.iter().filter(|holder| holder.1 == Some(color));
                doubtful.push((item, givers.map(|holder| OptionId(holder.0)).collect()));
            }
        }
        if !doubtful.is_empty() {
            self.add_stand_ins(doubtful);
        }
        self
    }

    /// Considers only solutions in which none of these secondary items has its color. An item may
    /// have another, or none. Each call takes a pass over the model.
    pub fn forbid_colors(mut self, colors: impl IntoIterator<Item = (Item, usize)>) -> Self {
        let colors = self.checked(colors);
        if colors.is_empty() {
            return self;
        }
        let holders = self.holders(&colors);
        for of_item in colors.chunk_by(|one, other| one.0 == other.0) {
            let is_forbidden = |color| of_item.binary_search_by_key(&color, |it| it.1).is_ok();
            let givers = holders[of_item[0].0.index()]
                .iter()
                .filter(|holder| holder.1.is_some_and(is_forbidden));
            self.forbidden
                .extend(givers.map(|holder| OptionId(holder.0)));
        }
        self
    }

    /// Sorts them, and leaves out those that are not the model's, for the query to refuse.
    fn checked(&mut self, colors: impl IntoIterator<Item = (Item, usize)>) -> Vec<(Item, usize)> {
        let declared = &self.frozen.declared;
        let mut own = Vec::new();
        let mut known = HashSet::default();
        let mut given = declared.colors.iter().flatten().copied();
        for (item, color) in colors {
            if !declared.has_made(item) || declared.bounds[item.index()].is_some() {
                self.colors.mistake.get_or_insert(Error::NotSecondary(item));
            } else if known.contains(&color) || given.any(|met| known.insert(met) && met == color) {
                own.push((item, color));
            } else {
                self.colors
                    .mistake
                    .get_or_insert(Error::UnknownColor(item, color));
            }
        }
        own.arrange();
        own.dedup();
        own
    }

    /// By item. Only those of `colors` are given any.
    fn holders(&self, colors: &[(Item, usize)]) -> Lists<Holder> {
        let declared = &self.frozen.declared;
        let mut is_named = vec![false; declared.bounds.len()];
        colors.iter().for_each(|it| is_named[it.0.index()] = true);
        let mut holders = Vec::new();
        for option in (0..declared.ends.len()).map(OptionId::from_index) {
            for entry in declared.entries(option) {
                if is_named[entry.item().index()] {
                    holders.push((entry.item().index(), (option.0, entry.color())));
                }
            }
        }
        Lists::grouped(is_named.len(), holders.iter().copied())
    }

    /// Each item comes with the options that give it its color.
    fn add_stand_ins(&mut self, items: Vec<(Item, Vec<OptionId>)>) {
        let mut declared = self.frozen.declared.clone();
        let mut entries = Vec::new();
        for (item, givers) in items {
            let stand_in = declared.add_item(Some((1, usize::MAX)));
            entries.extend(givers.into_iter().map(|option| (option, stand_in.into())));
            self.colors.stand_ins.insert(stand_in, Some(item));
        }
        declared.insert_entries(entries);
        self.replace_model(declared);
    }
}

/// Per primary item: its number of options.
fn degrees(problem: &Problem) -> Vec<usize> {
    let mut degrees = vec![0; problem.primary_count()];
    for option in 0..problem.option_count() as u32 {
        for &item in problem.primaries(option) {
            degrees[item as usize] += 1;
        }
    }
    degrees
}

/// Whether the holders include all the options of some primary item that needs one.
fn is_always_held(problem: &Problem, degrees: &[usize], holders: &[Holder]) -> bool {
    let mut met = HashMap::<u32, usize>::default();
    let options = holders.iter().map(|&(option, _)| option);
    let mut items = options.flat_map(|option| problem.primaries(option));
    items.any(|&item| {
        let times = met.entry(item).or_default();
        *times += 1;
        *times == degrees[item as usize] && problem.bounds[item as usize].lower > 0
    })
}
