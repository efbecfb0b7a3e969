//! From variables and tables to items and options.
//!
//! A variable is a primary item with an option for each value, and a secondary item whose color is
//! the value. A table is a primary item with an option for each row, which colors its variables. An
//! `all_different` is a secondary item for each value. Each bound of a sum is a primary item, on
//! which the values have weights. Given the values, exactly one row of each table fits, so
//! solutions and assignments correspond.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use quadrille_base::{Entry, Item};
use quadrille_core::{BuildError, Model, ModelBuilder};

use super::network::{Domain, Variable};
use super::sum::Knapsack;

#[derive(Clone, Debug)]
pub(super) struct Table {
    pub name: String,
    /// A variable may be here more than once.
    pub scope: Vec<usize>,
    /// Positions in the variables' domains.
    pub rows: BTreeSet<Vec<usize>>,
}

/// `builder` has the variables' items, and nothing else.
pub(super) fn compile<V: Eq + Hash>(
    mut builder: ModelBuilder<Option<Variable>>,
    domains: &[Domain<V>],
    costs: &[i64],
    tables: &[Table],
    all_different: &[Vec<usize>],
    knapsacks: &[Knapsack],
) -> Result<Model<Option<Variable>>, BuildError> {
    let mut entries: Vec<Vec<Entry>> = Vec::with_capacity(costs.len());
    for domain in domains {
        let item = builder.name(domain.variable.0, &domain.name);
        entries.resize(entries.len() + domain.values.len(), vec![item.into()]);
    }
    let mut colors: Vec<Option<Item>> = vec![None; domains.len()];
    for variable in BTreeSet::from_iter(tables.iter().flat_map(|table| &table.scope).copied()) {
        let domain = &domains[variable];
        let item = builder.secondary();
        colors[variable] = Some(builder.name(item, format!("value of {}", domain.name)));
        for value in 0..domain.values.len() {
            entries[domain.first_option + value].push(item.colored(value));
        }
    }
    for scope in all_different {
        let mut items = HashMap::new();
        for domain in scope.iter().map(|&variable| &domains[variable]) {
            let options = &mut entries[domain.first_option..];
            for (value, option) in domain.values.iter().zip(options) {
                let item = *items.entry(value).or_insert_with(|| builder.secondary());
                option.push(item.into());
            }
        }
    }
    for knapsack in knapsacks {
        let item = match knapsack.most {
            Some(most) => builder.bounded(..=most),
            None => builder.primary(),
        };
        builder.name(item, &knapsack.name);
        for &(option, weight) in &knapsack.weights {
            entries[option].push(item.weighted(weight));
        }
    }
    for domain in domains {
        for option in domain.first_option..domain.first_option + domain.values.len() {
            builder.option_with_cost(Some(domain.variable), &entries[option], costs[option]);
        }
    }
    for table in tables {
        let item = builder.primary();
        builder.name(item, &table.name);
        for row in &table.rows {
            let mut given = Vec::from_iter(table.scope.iter().zip(row));
            given.sort_unstable();
            given.dedup();
            // A row that gives one variable two values can never apply.
            if given.windows(2).all(|pair| pair[0].0 != pair[1].0) {
                let colored = given
                    .into_iter()
                    .filter_map(|(&variable, &value)| Some(colors[variable]?.colored(value)));
                builder.option(None, colored.chain([item.into()]));
            }
        }
    }
    builder.build()
}
