//! Integers, with literals for their bounds, and linear inequalities on them.
//!
//! A *view* is an integer or its negation, so only lower bounds are ever raised. A *row* says that views
//! times positive factors come to at most a limit. An integer with options for its values has a literal
//! for each bound. Any other is *lazy*: it gets one only where that is needed.

use quadrille_base::{Addend, Integer, Integers, Lists};

use super::formula::Formula;
use super::literal::Literal;

/// A view and its factor.
pub(super) type Summand = (u32, i64);

#[derive(Debug, Default)]
pub(super) struct Inequalities {
    /// Per view: its least value, and then in order each value that has a literal for reaching it. A
    /// view's negation has the same number but for the last bit.
    pub steps: Vec<Vec<(i64, Literal)>>,
    /// Per view.
    pub is_lazy: Vec<bool>,
    pub rows: Lists<Summand>,
    pub limits: Vec<i64>,
    /// Views plus offsets that all differ. Each set stands again with their opposites.
    pub differents: Lists<(u32, i64)>,
}

/// A solution's cost: the constant and the total, which is also the sum of the parts.
#[derive(Debug)]
pub(super) struct Cost {
    pub constant: i64,
    pub total: Summand,
    pub parts: Vec<Summand>,
}

impl Inequalities {
    fn add_views(&mut self, values: &[i64], reaching: &[Literal]) -> u32 {
        let padded = || [Literal::default()].into_iter();
        let literals = padded().chain(reaching.iter().copied());
        self.steps
            .push(values.iter().copied().zip(literals).collect());
        let opposites = padded().chain(reaching.iter().rev().map(|&literal| !literal));
        self.steps.push(
            values
                .iter()
                .rev()
                .map(|value| -value)
                .zip(opposites)
                .collect(),
        );
        self.is_lazy.extend([reaching.is_empty(); 2]);
        self.steps.len() as u32 - 2
    }

    pub fn least(&self, view: u32) -> i64 {
        self.steps[view as usize][0].0
    }

    /// The weakest bound with a literal by which a view is at least a value.
    #[inline]
    pub fn step_from(&self, view: u32, value: i64) -> Option<(i64, Literal)> {
        let steps = &self.steps[view as usize];
        let place = steps.partition_point(|step| step.0 < value);
        steps.get(place).copied()
    }

    /// The same, if it says just that. The value is above the least, and up to the greatest.
    #[inline]
    pub fn exact_step(&self, view: u32, value: i64) -> Option<(i64, Literal)> {
        let is_exact = |step: &(i64, _)| step.0 == value || !self.is_lazy[view as usize];
        self.step_from(view, value).filter(is_exact)
    }

    /// The literal of that.
    #[inline]
    pub fn reaching(&self, view: u32, value: i64) -> Option<Literal> {
        Some(self.exact_step(view, value)?.1)
    }

    pub fn insert(&mut self, view: u32, value: i64, literal: Literal) {
        for (view, step) in [(view, (value, literal)), (view ^ 1, (1 - value, !literal))] {
            let steps = &mut self.steps[view as usize];
            steps.insert(steps.partition_point(|it| it.0 < step.0), step);
        }
    }

    /// The literal that raises a view which has just two values.
    pub fn flag(&self, view: u32) -> Option<Literal> {
        let steps = &self.steps[view as usize];
        (steps.len() == 2 && !self.is_lazy[view as usize]).then(|| steps[1].1)
    }

    /// Whether a row is stated by clauses.
    pub fn is_clausal(&self, row: &[Summand]) -> bool {
        row.len() == 2 && self.flag(row[0].0).is_some()
    }

    /// The place of a flag without which a row cannot be broken, and its literal.
    pub fn guard(&self, row: usize) -> Option<(u32, Literal)> {
        let range = |&(view, factor): &Summand| -factor * (self.least(view ^ 1) + self.least(view));
        let row_terms = &self.rows[row];
        let most: i64 = row_terms
            .iter()
            .map(|it| -it.1 * self.least(it.0 ^ 1))
            .sum();
        let guards = (0..)
            .zip(row_terms)
            .filter(|it| most - range(it.1) <= self.limits[row]);
        let flags = guards.filter_map(|(place, it)| Some((range(it), place, self.flag(it.0)?)));
        flags.max().map(|it| (it.1, it.2))
    }
}

impl Formula {
    /// The new variables each say "at most", from the lowest bound up, so that deciding them as they
    /// come gives the least values. The objective is left out unless it has a `sign`.
    pub fn add_integers(&mut self, integers: &Integers, sign: Option<i64>) {
        integers.integers.iter().for_each(|it| self.add_integer(it));
        let mut views = vec![None; self.options.len()];
        let mut row_of = |formula: &mut Formula, terms: &[(Addend, i64)], sign: i64| {
            let summand = |&(addend, factor): &(Addend, i64)| {
                let view = match addend {
                    Addend::Integer(integer) => 2 * integer,
                    Addend::Option(option) => *views[option as usize].get_or_insert_with(|| {
                        let taken = formula.options[option as usize];
                        formula.inequalities.add_views(&[0, 1], &[taken])
                    }),
                };
                (view ^ u32::from(sign * factor < 0), factor.abs())
            };
            Vec::from_iter(terms.iter().map(summand))
        };
        for inequality in &integers.inequalities {
            let row = row_of(self, &inequality.terms, 1);
            self.add_inequality(row, inequality.limit);
        }
        for (set, sign) in integers
            .differents
            .iter()
            .flat_map(|set| [(set, 1), (set, -1)])
        {
            let members = set
                .iter()
                .map(|it| (2 * it.0 + u32::from(sign * it.1 < 0), sign * it.2));
            self.inequalities.differents.push(members);
        }
        if let Some((objective, sign)) = integers.objective.as_ref().zip(sign) {
            let parts = row_of(self, &objective.terms, sign);
            self.cost = Some(Cost {
                constant: sign * objective.constant,
                total: self.total_of(&parts),
                parts,
            });
        }
    }

    fn total_of(&mut self, parts: &[Summand]) -> Summand {
        if let [only] = *parts {
            return only;
        }
        let all = &mut self.inequalities;
        let end = |side: u32| {
            parts
                .iter()
                .map(|it| it.1 * all.least(it.0 ^ side))
                .sum::<i64>()
        };
        let total = all.add_views(&[end(0), -end(1)], &[]);
        for side in [0, 1] {
            let row = parts.iter().map(|it| (it.0 ^ side, it.1));
            self.add_inequality(row.chain([(total ^ side ^ 1, 1)]).collect(), 0);
        }
        (total, 1)
    }

    fn add_integer(
        &mut self,
        Integer {
            values, options, ..
        }: &Integer,
    ) {
        if options.is_empty() {
            self.inequalities.add_views(values, &[]);
            return;
        }
        let variables = self.variables..self.variables + values.len() - 1;
        self.variables = variables.end;
        let reaching = Vec::from_iter(variables.map(|it| !Literal::positive(it)));
        for pair in reaching.windows(2) {
            self.clauses.push([pair[0], !pair[1]]);
        }
        for (place, options) in options.iter().enumerate() {
            let below = place.checked_sub(1).map(|before| !reaching[before]);
            let outside = below.into_iter().chain(reaching.get(place).copied());
            let taken = options.iter().map(|&it| self.options[it as usize]);
            for taken in taken.clone() {
                outside
                    .clone()
                    .for_each(|it| _ = self.clauses.push([!taken, !it]));
            }
            self.clauses.push(taken.chain(outside));
        }
        self.inequalities.add_views(values, &reaching);
    }

    /// One on a view and a flag is two clauses at most.
    fn add_inequality(&mut self, mut row: Vec<Summand>, limit: i64) {
        let all = &mut self.inequalities;
        if row.len() == 2 && all.flag(row[1].0).is_some() {
            row.swap(0, 1);
        }
        if all.is_clausal(&row) {
            let [(flag, weight), (view, factor)] = [row[0], row[1]];
            for place in 0..2 {
                let (value, raised) = all.steps[flag as usize][place];
                let barred = (limit - weight * value).div_euclid(factor) + 1;
                if barred > -all.least(view ^ 1) {
                    continue;
                }
                let reached = (barred > all.least(view)).then(|| {
                    all.reaching(view, barred).unwrap_or_else(|| {
                        let reached = Literal::positive(self.variables).signed(view & 1 == 1);
                        self.variables += 1;
                        all.insert(view, barred, reached);
                        reached
                    })
                });
                let causes = reached.into_iter().chain((place > 0).then_some(raised));
                self.clauses.push(causes.map(|cause| !cause));
            }
        }
        all.rows.push(row);
        all.limits.push(limit);
    }
}
