//! A compiled network, and the way between its values and its model's options.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::ops::Index;

use quadrille_base::{Item, OptionId};
use quadrille_core::{Model, Solver};

/// A variable. It means something only to the builder that made it, to later clones of that
/// builder, and to the networks built from them. Any other builder refuses it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(
    /// Its primary item. Those of the variables are the model's first.
    pub(super) Item,
);

impl Variable {
    /// Its position among the variables, in order of creation from 0.
    pub fn index(self) -> usize {
        self.0.index()
    }
}

impl fmt::Debug for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Variable").field(&self.index()).finish()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Domain<V> {
    pub variable: Variable,
    pub name: String,
    pub values: Vec<V>,
    pub positions: HashMap<V, usize>,
    /// The option that gives the variable its first value. The others follow it.
    pub first_option: usize,
}

/// Variables over values of type `V` and their constraints, compiled to a model.
///
/// Methods that take a [`Variable`] panic, like indexing, if the network has no such variable.
#[derive(Clone, Debug)]
pub struct Network<V> {
    pub(super) domains: Vec<Domain<V>>,
    pub(super) model: Model<Option<Variable>>,
}

impl<V: Clone + Eq + Hash> Network<V> {
    /// The model. An option that gives a variable a value is labeled with the variable.
    ///
    /// Each variable, each table and each bound of a sum is a primary item with a name, so
    /// [`explain`](quadrille_core::Solver::explain) says which of them clash. An `all_different` makes
    /// secondary items only, and always applies.
    pub fn model(&self) -> &Model<Option<Variable>> {
        &self.model
    }

    /// A solver for the assignments in which these variables have these values. A value outside its
    /// variable's domain leaves none.
    pub fn given(&self, clues: impl IntoIterator<Item = (Variable, V)>) -> Solver<'_> {
        let mut solver = self.model.solver();
        for (variable, value) in clues {
            let domain = self.domain(variable);
            solver = match domain.positions.get(&value) {
                Some(position) => {
                    solver.require([OptionId::from_index(domain.first_option + position)])
                }
                None => solver.forbid(self.options_where(variable, |_| true)),
            };
        }
        solver
    }

    /// The options that give a variable a value which passes `test`, to [`forbid`](Solver::forbid)
    /// those values.
    pub fn options_where(
        &self,
        variable: Variable,
        mut test: impl FnMut(&V) -> bool,
    ) -> Vec<OptionId> {
        let domain = self.domain(variable);
        let passing = (domain.first_option..)
            .zip(&domain.values)
            .filter(|(_, value)| test(value));
        passing
            .map(|(option, _)| OptionId::from_index(option))
            .collect()
    }

    /// The values that a solution of the model gives to the variables.
    ///
    /// # Panics
    ///
    /// If the options do not give each variable one value, as every solution does.
    pub fn values(&self, solution: &[OptionId]) -> Assignment<'_, V> {
        let mut values = vec![None; self.domains.len()];
        for (option, label) in solution.iter().zip(self.model.labels(solution)) {
            if let Some(variable) = label.map(Variable::index) {
                let domain = &self.domains[variable];
                values[variable] = Some(&domain.values[option.index() - domain.first_option]);
            }
        }
        let values: Option<_> = values.into_iter().collect();
        Assignment(values.expect("a solution gives each variable a value"))
    }

    fn domain(&self, variable: Variable) -> &Domain<V> {
        let is_own = self.model.declared().has_made(variable.0);
        assert!(is_own, "{variable:?} is of another network");
        &self.domains[variable.index()]
    }
}

/// A value for each variable, to be indexed by [`Variable`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Assignment<'a, V>(Vec<&'a V>);

impl<'a, V> Assignment<'a, V> {
    /// The values, in the order of the variables' creation.
    pub fn as_slice(&self) -> &[&'a V] {
        &self.0
    }
}

impl<V> Index<Variable> for Assignment<'_, V> {
    type Output = V;

    fn index(&self, variable: Variable) -> &V {
        self.0[variable.index()]
    }
}
