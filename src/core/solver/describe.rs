//! An explanation in the words of its model's author.

use std::fmt::Debug;

use quadrille_base::Item;

use super::explain::Explanation;
use crate::model::Model;

impl Explanation {
    /// Lines for a person to read: the items by their names or keys, each with its bounds, the
    /// required options by their labels, and the rules. The wording may change.
    ///
    /// ```
    /// let mut builder = quadrille::Model::builder().keyed();
    /// builder.declare("hours", 12..=16);
    /// builder.option("early").weighted("hours", 8);
    /// builder.option("late").weighted("hours", 8);
    /// let night = builder.option("night").weighted("hours", 10).id();
    /// let model = builder.build()?;
    ///
    /// let culprits = model.solver().require([night]).explain()?.expect("no other shift fits");
    /// let text = "these cannot all be met:\n  hours: 12 to 16\n  option \"night\": required";
    /// assert_eq!(culprits.describe(&model), text);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the model lacks one of the items, options or rules, as another model may.
    pub fn describe<L: Debug>(&self, model: &Model<L>) -> String {
        let items = self.items().iter().map(|&item| demand(model, item));
        let labels = model.labels(self.required());
        let options = labels.map(|label| format!("option {label:?}: required"));
        let constraints = &model.declared().constraints;
        let rules = self.rules().iter().map(|&rule| constraints.describe(rule));
        let lines = Vec::from_iter(items.chain(options).chain(rules));
        if lines.is_empty() {
            return "the constraints allow no solution".to_owned();
        }
        format!("these cannot all be met:\n  {}", lines.join("\n  "))
    }
}

fn demand<L>(model: &Model<L>, item: Item) -> String {
    let demand = match model.bounds(item).map(|bounds| bounds.into_inner()) {
        None => "in its required color".to_owned(),
        Some((lower, upper)) if lower == upper => format!("exactly {lower}"),
        Some((lower, usize::MAX)) => format!("at least {lower}"),
        Some((0, upper)) => format!("at most {upper}"),
        Some((lower, upper)) => format!("{lower} to {upper}"),
    };
    match model.name(item) {
        Some(name) => format!("{name}: {demand}"),
        None => format!("item {}: {demand}", item.index()),
    }
}
