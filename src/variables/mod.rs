//! Variables and constraints, for problems that are not naturally covers.
//!
//! Say what the unknowns are and which values go together. That compiles to a [`Model`] with
//! exactly one solution for each assignment, so every question can be asked of it.
//!
//! ```
//! use quadrille::variables::Network;
//!
//! let mut builder = Network::builder();
//! let [a, b, c] = ["a", "b", "c"].map(|name| builder.variable(name, 1..=20));
//! builder.predicate([a, b], |[a, b]| a < b);
//! builder.predicate([a, b, c], |[a, b, c]| a * a + b * b == c * c);
//! let network = builder.build()?;
//! assert_eq!(network.model().count(), 6);
//!
//! let with_13 = network.given([(c, 13)]).first()?.expect("there is one");
//! let values = network.values(&with_13);
//! assert_eq!((values[a], values[b]), (5, 12));
//! assert_eq!(network.given([(c, 25)]).count()?, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod compile;

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::ops::Index;

pub use builder::{MAX_EXPANSION, NetworkBuilder};

use crate::{Model, OptionId, Solver};

/// A variable. It means something only to the builder that made it, and to the network built from
/// that builder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(usize);

impl Variable {
    /// Its position among the variables, in order of creation from 0.
    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Clone, Debug)]
struct Domain<V> {
    name: String,
    values: Vec<V>,
    positions: HashMap<V, usize>,
    /// The option that gives the variable its first value. The others follow it.
    first_option: usize,
}

/// Variables over values of type `V` and their constraints, compiled to a model.
///
/// Methods that take a [`Variable`] panic, like indexing, if the network has no such variable.
#[derive(Clone, Debug)]
pub struct Network<V> {
    domains: Vec<Domain<V>>,
    model: Model<Option<Variable>>,
}

impl<V: Clone + Eq + Hash> Network<V> {
    /// Starts a network.
    pub fn builder() -> NetworkBuilder<V> {
        NetworkBuilder::new()
    }

    /// The model. An option that gives a variable a value is labeled with the variable.
    ///
    /// Each variable, and each constraint, is a primary item with a name, so
    /// [`explain`](crate::Solver::explain) says which of them clash. An `all_different` makes
    /// secondary items only, and always applies.
    pub fn model(&self) -> &Model<Option<Variable>> {
        &self.model
    }

    /// A solver for the assignments in which these variables have these values. A value outside its
    /// variable's domain leaves none.
    pub fn given(&self, clues: impl IntoIterator<Item = (Variable, V)>) -> Solver<'_> {
        clues
            .into_iter()
            .fold(self.model.solver(), |solver, (variable, value)| {
                let domain = &self.domains[variable.0];
                match domain.positions.get(&value) {
                    Some(position) => {
                        solver.require([OptionId::from_index(domain.first_option + position)])
                    }
                    None => solver.forbid(self.options_where(variable, |_| true)),
                }
            })
    }

    /// The options that give a variable a value which passes `test`, to [`forbid`](Solver::forbid)
    /// those values.
    pub fn options_where(
        &self,
        variable: Variable,
        mut test: impl FnMut(&V) -> bool,
    ) -> Vec<OptionId> {
        let domain = &self.domains[variable.0];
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
            if let &Some(Variable(variable)) = label {
                let domain = &self.domains[variable];
                values[variable] = Some(&domain.values[option.index() - domain.first_option]);
            }
        }
        Assignment(
            values
                .into_iter()
                .map(|value| value.expect("a solution gives each variable a value"))
                .collect(),
        )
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
        self.0[variable.0]
    }
}

/// Why [`NetworkBuilder::build`] refused a network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetworkError(String);

impl fmt::Display for NetworkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NetworkError {}
