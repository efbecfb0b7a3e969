//! A network with no expressions, item for item and in the order that files promise.
//!
//! A variable is a primary item with an option for each value, and a secondary item whose color is
//! the value. A table is a primary item with an option for each row, which colors its variables. An
//! `all_different` is an item for each value, which is primary if all must be used. Each bound of a sum is a primary item, on
//! which the values have weights. Given the values, exactly one row of each table fits, so
//! solutions and assignments correspond.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use quadrille_base::{Budget, Entry, Item, OptionId};
use quadrille_core::Model;

use crate::compile::{Compiled, LEAST_MEMORY, Reading};
use crate::{NetworkBuilder, NetworkError};

/// About the memory that the option of a value takes on its way to the model, and each entry.
const OPTION_BYTES: usize = 128;
const ENTRY_BYTES: usize = 48;

#[derive(Clone, Debug)]
pub(super) struct Table {
    pub name: String,
    /// A variable may be here more than once.
    pub scope: Vec<usize>,
    /// Positions in the variables' domains.
    pub rows: BTreeSet<Vec<usize>>,
}

pub(super) fn compile<V: Eq + Hash>(
    network: &NetworkBuilder<V>,
    mut budget: Budget,
) -> Result<Compiled, NetworkError> {
    let NetworkBuilder {
        domains,
        costs,
        tables,
        all_different,
        knapsacks,
        ..
    } = network;
    budget.allow(LEAST_MEMORY);
    let mut builder = network.model.clone();
    let mut entries: Vec<Vec<Entry>> = Vec::with_capacity(costs.len());
    for domain in domains {
        budget.hold(OPTION_BYTES * domain.values.len())?;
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
    let mut permuted = Vec::new();
    for (name, scope) in all_different {
        let mut items = HashMap::new();
        for domain in scope.iter().map(|&variable| &domains[variable]) {
            budget.hold(ENTRY_BYTES * domain.values.len())?;
            let options = &mut entries[domain.first_option..];
            for (value, option) in domain.values.iter().zip(options) {
                let item = *items.entry(value).or_insert_with(|| builder.secondary());
                option.push(item.into());
            }
        }
        if items.len() == scope.len() {
            for (item, place) in BTreeSet::from_iter(items.into_values())
                .into_iter()
                .zip(0..)
            {
                builder.set_bounds(item, 1..=1);
                permuted.push(builder.name(item, format!("{name}, value {place}")).index());
            }
        }
    }
    for knapsack in knapsacks {
        budget.hold(ENTRY_BYTES * knapsack.weights.len())?;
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
            budget.hold(ENTRY_BYTES * row.len())?;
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
    let reading = |domain: &crate::builder::Domain<V>| {
        let options = (domain.first_option..).map(OptionId::from_index);
        let addends = options.zip(0..domain.values.len() as i128).collect();
        Reading {
            addends,
            ..Reading::default()
        }
    };
    let mut model = builder.build().map_err(NetworkError::new)?;
    if !permuted.is_empty() {
        // Stored checkpoints may be of the model in which those items are secondary.
        model = model.with_predecessor(move |model: &Model<()>| {
            let mut builder = model.to_builder();
            permuted
                .iter()
                .for_each(|&item| builder.declared().bounds[item] = None);
            builder.build().expect("each option still has its variable")
        });
    }
    let readings = domains.iter().map(reading).collect();
    Ok(Compiled { model, readings })
}
