//! A compiled network, and the way between its values and its model's options.

use std::borrow::Borrow;
use std::fmt;
use std::hash::Hash;
use std::ops::Index;

use quadrille_base::{Item, Lists, OptionId};
use quadrille_core::{Error, Model, Solver};

use crate::NetworkBuilder;
use crate::compile::{Compiled, Reading};

/// A variable. It means something only to the builder that made it, to later clones of that
/// builder, and to the networks built from them. Any other builder refuses it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(
    /// In a model that is compiled directly, its primary item. Those are the model's first.
    pub(super) Item,
);

/// An unknown whole number, which unlike a [`Variable`] need not have an option for each value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Integer(pub(super) Item);

impl Variable {
    /// Its position among the variables, in order of creation from 0.
    pub fn index(self) -> usize {
        self.0.index()
    }
}

impl Integer {
    /// Its position among the integers and helpers, in order of creation from 0.
    pub fn index(self) -> usize {
        self.0.index()
    }
}

impl fmt::Debug for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Variable").field(&self.index()).finish()
    }
}

impl fmt::Debug for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Integer").field(&self.index()).finish()
    }
}

/// Variables over values of type `V` and their constraints, compiled to a model.
///
/// Methods that take a [`Variable`] panic, like indexing, if the network has no such variable.
#[derive(Clone, Debug)]
pub struct Network<V> {
    source: NetworkBuilder<V>,
    model: Model<Option<Variable>>,
    /// Per variable, and then per integer.
    readings: Vec<Reading<OptionId>>,
    /// Per option: the readings that have it, and what it adds to each.
    effects: Lists<(usize, i128)>,
}

impl<V: Clone + Eq + Hash> Network<V> {
    pub(super) fn new(source: NetworkBuilder<V>, Compiled { model, readings }: Compiled) -> Self {
        let effects = readings.iter().enumerate().flat_map(|(unknown, reading)| {
            (reading.addends.iter())
                .map(move |&(option, addend)| (option.index(), (unknown, addend)))
        });
        Network {
            effects: Lists::grouped(model.options().len(), effects),
            source,
            model,
            readings,
        }
    }

    /// Starts a network.
    pub fn builder() -> NetworkBuilder<V> {
        NetworkBuilder::new()
    }

    /// A builder that starts with all that this network has, to extend it.
    pub fn to_builder(&self) -> NetworkBuilder<V> {
        self.source.clone()
    }

    /// The model. An option that gives a variable a value is labeled with the variable, or with the
    /// first if it gives several theirs. To add items and rules, use [`Model::to_builder`] and
    /// [`options_where`](Self::options_where); [`values`](Self::values) reads those solutions too.
    ///
    /// If the network has no expressions or integers, each variable, each table and each bound of a
    /// sum is a primary item with a name, so [`Solver::explain`] says which of them clash. So is
    /// each value of an `all_different` that must use them all. Otherwise the items are the
    /// compiler's own affair, and [`explain`](Self::explain) is the one to ask.
    pub fn model(&self) -> &Model<Option<Variable>> {
        &self.model
    }

    /// A solver for the assignments in which these variables have these values. A value outside its
    /// variable's domain leaves none.
    pub fn given(&self, clues: impl IntoIterator<Item = (Variable, V)>) -> Solver<'_> {
        let mut solver = self.model.solver();
        for (variable, value) in clues {
            solver = match self.options_where(variable, |it| *it == value)[..] {
                [only] => solver.require([only]),
                _ => solver.forbid(self.options_where(variable, |it| *it != value)),
            };
        }
        solver
    }

    /// A solver for which assignments that agree on these variables are one and the same. See
    /// [`Solver::over`].
    ///
    /// ```
    /// # use quadrille::variables::{Network, Operand};
    /// let mut builder = Network::builder();
    /// let [a, b, square] = ["a", "b", "square"].map(|name| builder.variable(name, 1..=50));
    /// builder.require(square.equals(a * a + b * b));
    /// let network = builder.build()?;
    /// assert_eq!(network.model().count(), 33);
    /// assert_eq!(network.over([square]).count()?, 18);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn over(&self, variables: impl IntoIterator<Item = impl Borrow<Variable>>) -> Solver<'_> {
        let mut options = Vec::new();
        for variable in variables {
            let variable = *variable.borrow();
            options.extend(self.options_where(variable, |_| true));
        }
        self.model.solver().over(options)
    }

    /// The options that give a variable a value which passes `test`, to [`forbid`](Solver::forbid)
    /// those values. A solution has one of a variable's options. With expressions, a value may
    /// have several, or none if it is ruled out.
    pub fn options_where(
        &self,
        variable: Variable,
        mut test: impl FnMut(&V) -> bool,
    ) -> Vec<OptionId> {
        let passing = self.cases(variable).filter(|case| test(case.1));
        passing.map(|case| case.0).collect()
    }

    /// A variable's options, each with the value that it gives.
    pub fn cases(&self, variable: Variable) -> impl Iterator<Item = (OptionId, &V)> {
        let is_own = self.source.model.has_made(variable.0);
        assert!(is_own, "{variable:?} is of another network");
        let values = &self.source.domains[variable.index()].values;
        let cases = self.readings[variable.index()].addends.iter();
        cases.map(|case| (case.0, &values[case.1 as usize]))
    }

    /// The values that a solution of the model gives to the variables and the integers.
    ///
    /// # Panics
    ///
    /// If the options do not give each variable one value, as every solution does.
    pub fn values(&self, solution: &[OptionId]) -> Assignment<'_, V> {
        let domains = &self.source.domains;
        let mut values = vec![None; domains.len()];
        let integers = self.readings[domains.len()..].iter();
        let mut integers = Vec::from_iter(integers.map(|reading| reading.constant));
        for option in solution.iter().filter(|it| it.index() < self.effects.len()) {
            for &(unknown, addend) in &self.effects[option.index()] {
                match domains.get(unknown) {
                    Some(domain) => values[unknown] = Some(&domain.values[addend as usize]),
                    None => integers[unknown - domains.len()] += addend,
                }
            }
        }
        let values: Option<_> = values.into_iter().collect();
        let integers = integers.into_iter().zip(&self.source.integers);
        Assignment {
            values: values.expect("a solution gives each variable a value"),
            integers: integers
                .map(|(value, it)| it.is_shown.then_some(value as i64))
                .collect(),
        }
    }

    /// Constraints that cannot all hold, none of which can be spared, or `None` if there is a
    /// solution. Each is given by its [name](NetworkBuilder::require_named), or else spelled out.
    ///
    /// It compiles and searches many times. `configure` gives each search its threads and limits.
    ///
    /// ```
    /// # use quadrille::variables::{Network, Operand};
    /// let mut builder = Network::builder();
    /// let [lunch, talk] = ["lunch", "talk"].map(|name| builder.variable(name, 9..=17));
    /// builder.require_named("lunch is at noon or later", lunch.at_least(12));
    /// builder.require(talk.differs_from(15));
    /// builder.require(talk.at_least(lunch + 6));
    /// let culprits = builder.build()?.explain(|solver| solver)?.expect("the day is too short");
    /// assert_eq!(culprits, ["lunch is at noon or later", "lunch + 6 <= talk"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of any of the searches.
    pub fn explain(
        &self,
        mut configure: impl for<'a> FnMut(Solver<'a>) -> Solver<'a>,
    ) -> Result<Option<Vec<String>>, Error> {
        if configure(self.model.solver()).first()?.is_some() {
            return Ok(None);
        }
        self.source.program().culprits(&mut configure).map(Some)
    }

    /// As [`cases`](Self::cases), if the integer happens to have such options.
    #[doc(hidden)]
    pub fn cases_of_integer(&self, integer: Integer) -> impl Iterator<Item = (OptionId, i64)> {
        let reading = &self.readings[self.source.domains.len() + integer.index()];
        let cases = reading.addends.iter().filter(|_| reading.is_one_of);
        cases.map(|case| (case.0, (reading.constant + case.1) as i64))
    }

    /// Whether it has no expressions, so that each variable and constraint is an item.
    #[doc(hidden)]
    pub fn is_direct(&self) -> bool {
        self.source.is_direct()
    }
}

/// A value for each variable and integer, to be indexed by [`Variable`] or [`Integer`]. A helper has
/// none, and indexing by one panics.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Assignment<'a, V> {
    values: Vec<&'a V>,
    integers: Vec<Option<i64>>,
}

impl<'a, V> Assignment<'a, V> {
    /// The values of the variables, in the order of their creation.
    pub fn as_slice(&self) -> &[&'a V] {
        &self.values
    }
}

impl<V> Index<Variable> for Assignment<'_, V> {
    type Output = V;

    fn index(&self, variable: Variable) -> &V {
        self.values[variable.index()]
    }
}

impl<V> Index<Integer> for Assignment<'_, V> {
    type Output = i64;

    fn index(&self, integer: Integer) -> &i64 {
        let value = self.integers[integer.index()].as_ref();
        value.expect("a helper is no part of an assignment")
    }
}
