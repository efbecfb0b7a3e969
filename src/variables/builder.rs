//! Collects variables, and turns each constraint into a table, knapsacks, or variables that differ.

use std::borrow::Borrow;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::ops::RangeBounds;
use std::panic::RefUnwindSafe;

use quadrille_base::Budget;
use quadrille_core::ModelBuilder;

use super::compile::{Hint, Unknown};
use super::direct::{self, Table};
use super::error::NetworkError;
use super::expr::Expr;
use super::network::{Network, Variable};
use super::sum::{self, Addend, Knapsack};

/// The most values of a variable, tuples of a table, combinations that a predicate is tried on, or
/// values of all the variables of an `all_different` or a sum. A later release may raise it.
pub const MAX_EXPANSION: usize = 1 << 20;

/// Builds a [`Network`]. Mistakes are reported by [`build`](Self::build), so the other calls need
/// no checking. A constraint past [`MAX_EXPANSION`] is never expanded, nor is any after it.
#[derive(Clone, Debug)]
pub struct NetworkBuilder<V> {
    /// It has an item for each variable, and gets the rest if the network is compiled directly.
    pub(super) model: ModelBuilder<Option<Variable>>,
    pub(super) domains: Vec<Domain<V>>,
    /// Per value of each variable in turn.
    pub(super) costs: Vec<i64>,
    pub(super) tables: Vec<Table>,
    /// With their names.
    pub(super) all_different: Vec<(String, Vec<usize>)>,
    pub(super) knapsacks: Vec<Knapsack>,
    /// It has an item for each integer.
    pub(super) integer_handles: ModelBuilder<()>,
    pub(super) integers: Vec<Unknown>,
    pub(super) statements: Vec<(Option<String>, Expr)>,
    pub(super) objective: Option<Expr>,
    pub(super) hints: Vec<Hint>,
    /// What a value stands for, once there are expressions.
    pub(super) number: fn(&V) -> Option<i64>,
    mistake: Option<NetworkError>,
}

#[derive(Clone, Debug)]
pub(super) struct Domain<V> {
    pub variable: Variable,
    pub name: String,
    pub values: Vec<V>,
    pub positions: HashMap<V, usize>,
    /// The number of its first value among those of all variables. The others follow it.
    pub first_option: usize,
}

impl<V: Clone + Eq + Hash> Default for NetworkBuilder<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Clone + Eq + Hash> NetworkBuilder<V> {
    /// A builder with no variables.
    pub fn new() -> Self {
        NetworkBuilder {
            model: ModelBuilder::new(),
            domains: Vec::new(),
            costs: Vec::new(),
            tables: Vec::new(),
            all_different: Vec::new(),
            knapsacks: Vec::new(),
            integer_handles: ModelBuilder::new(),
            integers: Vec::new(),
            statements: Vec::new(),
            objective: None,
            hints: Vec::new(),
            number: |_| None,
            mistake: None,
        }
    }

    /// Adds a variable that takes one of these values. A value that is given twice counts once.
    pub fn variable(
        &mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = V>,
    ) -> Variable {
        self.variable_with_costs(name, values.into_iter().map(|value| (value, 0)))
    }

    /// Adds a variable with a cost for each value, for minimizing. A value that is given twice
    /// must have the same cost.
    pub fn variable_with_costs(
        &mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = (V, i64)>,
    ) -> Variable {
        let variable = Variable(self.model.primary());
        let mut domain = Domain {
            variable,
            name: name.into(),
            values: Vec::new(),
            positions: HashMap::new(),
            first_option: self.costs.len(),
        };
        let what = || format!("the values of variable {:?}", domain.name);
        for (value, cost) in self.limited(values.into_iter(), what) {
            if let Some(position) = domain.positions.get(&value) {
                if self.costs[domain.first_option + position] != cost {
                    let name = &domain.name;
                    self.refuse(format!(
                        "variable {name:?} has a value twice, with different costs"
                    ));
                }
            } else {
                domain.positions.insert(value.clone(), domain.values.len());
                domain.values.push(value);
                self.costs.push(cost);
            }
        }
        self.domains.push(domain);
        variable
    }

    /// Makes these variables take different values. One that is named twice leaves no solution.
    pub fn all_different(&mut self, variables: impl IntoIterator<Item = impl Borrow<Variable>>) {
        let Some((scope, name)) = self.scope("all_different", variables) else {
            return;
        };
        if BTreeSet::from_iter(&scope).len() < scope.len() {
            self.tables.push(Table {
                name,
                scope: Vec::new(),
                rows: BTreeSet::new(),
            });
            return;
        }
        let values = self.domain_sizes(&scope).sum();
        if self.fits(values, || format!("the values of {name}")) {
            self.all_different.push((name, scope));
        }
    }

    /// Allows these variables only the given tuples of values. A tuple with a value outside its
    /// variable's domain can never apply, and one that is given twice counts once.
    ///
    /// ```
    /// # use quadrille::variables::Network;
    /// let mut builder = Network::builder();
    /// let dish = builder.variable("dish", ["fish", "beef"]);
    /// let wine = builder.variable("wine", ["red", "white"]);
    /// builder.allowed([dish, wine], [["fish", "white"], ["beef", "red"]]);
    /// assert_eq!(builder.build()?.model().count(), 2);
    /// # Ok::<(), quadrille::variables::NetworkError>(())
    /// ```
    pub fn allowed(
        &mut self,
        variables: impl IntoIterator<Item = impl Borrow<Variable>>,
        tuples: impl IntoIterator<Item = impl AsRef<[V]>>,
    ) {
        let Some((scope, name)) = self.scope("allowed", variables) else {
            return;
        };
        let mut rows = BTreeSet::new();
        let tuples = self.limited(tuples.into_iter(), || format!("the tuples of {name}"));
        for (number, tuple) in tuples.iter().enumerate() {
            let tuple = tuple.as_ref();
            if tuple.len() != scope.len() {
                return self.refuse(format!(
                    "tuple {number} of {name} has {} values, not {}",
                    tuple.len(),
                    scope.len()
                ));
            }
            let positions = scope
                .iter()
                .zip(tuple)
                .map(|(&variable, value)| self.domains[variable].positions.get(value).copied());
            rows.extend(positions.collect::<Option<Vec<usize>>>());
        }
        self.tables.push(Table { name, scope, rows });
    }

    /// Allows these variables only the values for which `holds` is true. It is tried on every
    /// combination, now.
    pub fn predicate<const N: usize>(
        &mut self,
        variables: [Variable; N],
        mut holds: impl FnMut([&V; N]) -> bool,
    ) {
        self.predicate_over(variables, |values| {
            holds(std::array::from_fn(|index| values[index]))
        });
    }

    /// Like [`predicate`](Self::predicate), for a number of variables that is known only at run
    /// time.
    pub fn predicate_over(
        &mut self,
        variables: impl IntoIterator<Item = impl Borrow<Variable>>,
        mut holds: impl FnMut(&[&V]) -> bool,
    ) {
        let Some((scope, name)) = self.scope("predicate", variables) else {
            return;
        };
        let combinations = self.domain_sizes(&scope).fold(1, usize::saturating_mul);
        if !self.fits(combinations, || format!("the combinations of {name}")) {
            return;
        }
        let domains = Vec::from_iter(scope.iter().map(|&variable| &self.domains[variable].values));
        let mut rows = BTreeSet::new();
        let mut row = Vec::new();
        let mut values = Vec::new();
        for mut rest in 0..combinations {
            row.clear();
            values.clear();
            for domain in &domains {
                row.push(rest % domain.len());
                values.push(&domain[rest % domain.len()]);
                rest /= domain.len();
            }
            if holds(&values) {
                rows.insert(row.clone());
            }
        }
        self.tables.push(Table { name, scope, rows });
    }

    /// Keeps the sum of these variables within `bounds`, for example `23..=23`, `..10` or `-5..`.
    /// One that is named twice counts twice. It takes room for each value, and not for each
    /// combination as a predicate does.
    ///
    /// ```
    /// # use quadrille::variables::Network;
    /// let mut builder = Network::builder();
    /// let dice = ["red", "green", "blue"].map(|die| builder.variable(die, 1..=6));
    /// builder.sum(dice, 17..);
    /// assert_eq!(builder.build()?.model().count(), 4);
    /// # Ok::<(), quadrille::variables::NetworkError>(())
    /// ```
    pub fn sum(
        &mut self,
        variables: impl IntoIterator<Item = impl Borrow<Variable>>,
        bounds: impl RangeBounds<i64>,
    ) where
        V: TryInto<i64>,
    {
        let terms = variables
            .into_iter()
            .map(|variable| (*variable.borrow(), 1));
        self.sum_with_coefficients(terms, bounds);
    }

    /// Like [`sum`](Self::sum), with each variable multiplied by a coefficient of any sign.
    ///
    /// Each value must fit an `i64`. The least and the greatest that the sum can be must differ by
    /// less than `usize::MAX`.
    ///
    /// ```
    /// # use quadrille::variables::Network;
    /// let mut builder = Network::builder();
    /// let [x, y] = ["x", "y"].map(|name| builder.variable(name, -5..=5));
    /// builder.sum_with_coefficients([(x, 3), (y, -2)], 1..=1); // 3x − 2y = 1
    /// assert_eq!(builder.build()?.model().count(), 4);
    /// # Ok::<(), quadrille::variables::NetworkError>(())
    /// ```
    pub fn sum_with_coefficients(
        &mut self,
        terms: impl IntoIterator<Item = (Variable, i64)>,
        bounds: impl RangeBounds<i64>,
    ) where
        V: TryInto<i64>,
    {
        self.sum_by(terms, bounds, |value| value.clone().try_into().ok());
    }

    /// A sum of the numbers that the values stand for.
    #[doc(hidden)]
    pub fn sum_by(
        &mut self,
        terms: impl IntoIterator<Item = (Variable, i64)>,
        bounds: impl RangeBounds<i64>,
        number: impl Fn(&V) -> Option<i64>,
    ) {
        let terms = self.limited(terms.into_iter(), || "the variables of one sum".into());
        let Some((scope, name)) = self.scope("sum", terms.iter().map(|term| term.0)) else {
            return;
        };
        let values = self.domain_sizes(&scope).fold(0, usize::saturating_add);
        if !self.fits(values, || format!("the values of {name}")) {
            return;
        }
        let addend = |(variable, coefficient): (usize, i128)| {
            let domain = &self.domains[variable];
            let values: Option<_> = domain.values.iter().map(&number).collect();
            let not_a_number = || {
                format!(
                    "variable {:?} is in a sum, but has a value that is not \
                     a signed 64-bit integer",
                    domain.name
                )
            };
            Ok(Addend {
                name: &domain.name,
                coefficient,
                values: values.ok_or_else(not_a_number)?,
                first_option: domain.first_option,
            })
        };
        let coefficients = sum::merge(terms.iter().map(|term| (term.0.index(), term.1)));
        let addends: Result<Vec<_>, String> = coefficients.into_iter().map(addend).collect();
        match addends.and_then(|addends| sum::knapsacks(&addends, &bounds)) {
            Ok(knapsacks) => self.knapsacks.extend(knapsacks),
            Err(message) => self.refuse(message),
        }
    }

    /// The first mistake so far.
    #[doc(hidden)]
    pub fn mistake(&self) -> Option<&NetworkError> {
        self.mistake.as_ref()
    }

    /// Compiles the network.
    ///
    /// # Errors
    ///
    /// Names the first variable or constraint past [`MAX_EXPANSION`], value with two costs, tuple
    /// of the wrong length, variable that this builder did not make, sum with an empty range,
    /// integer with no bounds, or expression that is misused or whose numbers are too large.
    pub fn build(self) -> Result<Network<V>, NetworkError> {
        self.build_on(Budget::default())
    }

    /// Like [`build`](Self::build), but takes about `memory` bytes at most, and ends soon after `stop`
    /// is true.
    ///
    /// ```
    /// # use quadrille::{StopReason, variables::{Network, Operand}};
    /// # use std::time::{Duration, Instant};
    /// let mut builder = Network::builder();
    /// let [x, y] = ["x", "y"].map(|name| builder.variable(name, 0..500_000));
    /// builder.require(x.less_than(y));
    /// let deadline = Instant::now() + Duration::from_secs(60);
    /// let built = builder.build_within(20 << 20, move || Instant::now() > deadline);
    /// assert_eq!(built.unwrap_err().stop_reason(), Some(StopReason::MemoryLimit));
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `build`, and one with a [`stop_reason`](NetworkError::stop_reason).
    pub fn build_within(
        self,
        memory: usize,
        stop: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Result<Network<V>, NetworkError> {
        self.build_on(Budget::until(memory, stop))
    }

    #[doc(hidden)]
    pub fn build_on(self, budget: Budget) -> Result<Network<V>, NetworkError> {
        if let Some(mistake) = self.mistake {
            return Err(mistake);
        }
        let compiled = if self.is_direct() {
            direct::compile(&self, budget)?
        } else {
            let variables = Vec::from_iter(self.domains.iter().map(|domain| domain.variable));
            self.program().compile(&variables, budget)?
        };
        Ok(Network::new(self, compiled))
    }

    /// Whether it has no expressions, so that each variable and constraint is an item.
    #[doc(hidden)]
    pub fn is_direct(&self) -> bool {
        self.integers.is_empty() && self.statements.is_empty() && self.objective.is_none()
    }

    fn domain_sizes(&self, scope: &[usize]) -> impl Iterator<Item = usize> {
        scope
            .iter()
            .map(|&variable| self.domains[variable].values.len())
    }

    /// A constraint's variables and its name, unless there has been a mistake.
    fn scope(
        &mut self,
        kind: &str,
        variables: impl IntoIterator<Item = impl Borrow<Variable>>,
    ) -> Option<(Vec<usize>, String)> {
        let variables = variables.into_iter().map(|variable| *variable.borrow());
        let variables = self.limited(variables, || format!("the variables of one {kind}"));
        let is_own = |variable: &Variable| self.model.has_made(variable.0);
        if !variables.iter().all(is_own) {
            self.refuse(format!(
                "{kind} was given a variable that this builder did not make"
            ));
        }
        if self.mistake.is_some() {
            return None;
        }
        let scope = Vec::from_iter(variables.into_iter().map(Variable::index));
        let names = Vec::from_iter(scope.iter().map(|&variable| &*self.domains[variable].name));
        let name = format!("{kind}({})", names.join(", "));
        Some((scope, name))
    }

    /// All that an iterator gives, or nothing if that is too much.
    fn limited<T>(&mut self, items: impl Iterator<Item = T>, what: impl Fn() -> String) -> Vec<T> {
        if !self.fits(items.size_hint().0, &what) {
            return Vec::new();
        }
        let all = Vec::from_iter(items.take(MAX_EXPANSION + 1));
        if self.fits(all.len(), what) {
            all
        } else {
            Vec::new()
        }
    }

    fn fits(&mut self, size: usize, what: impl Fn() -> String) -> bool {
        if size > MAX_EXPANSION {
            let what = what();
            self.refuse(format!("{what} are more than the limit of {MAX_EXPANSION}"));
        }
        self.mistake.is_none()
    }

    pub(super) fn refuse(&mut self, message: String) {
        self.mistake.get_or_insert(NetworkError::new(message));
    }
}
