//! A problem as constraints on literals.
//!
//! Each option is a variable. So is each color of an item, which holds when some option with that
//! color is taken. The options thus settle every variable, and a solution is one assignment.

use quadrille_base::{Choice, Lists, Problem, Sort, Sum, SumBounds, UNCOLORED};

use super::integers::{Cost, Inequalities};
use super::literal::Literal;

/// Primary items from each of which a color needs an option: early pruning, against clauses.
const MOST_DECIDERS: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Term {
    pub literal: Literal,
    pub coefficient: u64,
}

#[derive(Debug, Default)]
pub(super) struct Formula {
    pub variables: usize,
    /// How many of the last variables are in no constraint yet.
    pub spares: usize,
    /// Per option: the literal that takes it.
    pub options: Vec<Literal>,
    /// At least one literal of each holds.
    pub clauses: Lists<Literal>,
    /// At most one literal of each holds.
    pub groups: Lists<Literal>,
    /// In each, the coefficients of the literals that hold add up to at most its limit. The largest
    /// comes first.
    pub sums: Lists<Term>,
    pub limits: Vec<u128>,
    pub inequalities: Inequalities,
    /// If it is to be minimized, and is known as a sum of integers.
    pub cost: Option<Cost>,
    /// The variables from this one on are bounds of integers, or spares.
    pub first_bound: usize,
    /// Clauses that may follow from the rest, in whole or in part: that an item has some color, and
    /// that a color has an option.
    pub conjectures: Vec<Conjecture>,
}

/// That if `premise` holds, so does one of `literals`.
#[derive(Debug)]
pub(super) struct Conjecture {
    pub premise: Option<Literal>,
    pub literals: Vec<Literal>,
}

/// An option's entry in an item.
#[derive(Clone, Copy, Debug, Default)]
struct Use {
    option: u32,
    color: u32,
}

impl Use {
    fn literal(&self) -> Literal {
        Literal::positive(self.option as usize)
    }
}

impl Formula {
    pub fn new(problem: &Problem, assumptions: &[Choice], has_costs: bool) -> Formula {
        let mut formula = Formula {
            variables: problem.option_count(),
            options: (0..problem.option_count()).map(Literal::positive).collect(),
            ..Formula::default()
        };
        let entries = (0..problem.option_count() as u32).flat_map(|option| {
            problem.span(option).map(move |entry| {
                let color = problem.colors[entry];
                (problem.items[entry] as usize, Use { option, color })
            })
        });
        let uses = Lists::grouped(problem.item_count(), entries);
        let restated = problem.integers.as_ref().map_or(&[][..], |it| &it.restated);
        let is_wanted = |item: &u32| restated.binary_search(item).is_err();
        for item in (0..problem.primary_count() as u32).filter(is_wanted) {
            let term = |option: u32, coefficient| Term {
                literal: Literal::positive(option as usize),
                coefficient,
            };
            let terms = match problem.sum(item) {
                Some(sum) => sum
                    .terms
                    .iter()
                    .map(|of| term(of.option, of.weight))
                    .collect(),
                None => uses[item as usize]
                    .iter()
                    .map(|of| term(of.option, 1))
                    .collect(),
            };
            formula.add_count(terms, problem.limits(item));
        }
        let sums = problem.sums.iter().filter(|sum| is_wanted(&sum.item));
        sums.for_each(|sum| formula.add_grouped(sum));
        let mut tallies = vec![0; problem.primary_count()];
        for item in problem.primary_count()..problem.item_count() {
            let deciders = deciders(problem, &uses, item, &mut tallies);
            formula.add_secondary(problem, &uses[item], &deciders);
        }
        formula.first_bound = formula.variables;
        if let Some(integers) = &problem.integers {
            formula.add_integers(
                integers,
                integers.sign_of(&problem.costs).filter(|_| has_costs),
            );
        }
        for choice in assumptions {
            let taken = formula.options[choice.option() as usize];
            formula.clauses.push([taken.signed(!choice.is_skip())]);
        }
        formula
    }

    /// Says that the coefficients of the literals that hold add up to `lower..=upper`.
    fn add_count(&mut self, mut terms: Vec<Term>, SumBounds { lower, upper }: SumBounds) {
        terms.arrange_by_key(|term| std::cmp::Reverse(term.coefficient));
        let total: u128 = terms.iter().map(|term| u128::from(term.coefficient)).sum();
        let least = terms.last().map_or(0, |term| term.coefficient.into());
        let literals = terms.iter().map(|term| term.literal);
        if lower > total {
            self.clauses.push([]);
        } else if lower > least {
            self.sums.push(terms.iter().map(|&term| Term {
                literal: !term.literal,
                ..term
            }));
            self.limits.push(total - lower);
        } else if lower > 0 {
            self.clauses.push(literals.clone());
        }
        if upper >= total {
            return;
        }
        if u128::from(terms[0].coefficient) <= upper && upper / 2 < least {
            self.groups.push(literals);
        } else {
            self.sums.push(terms);
            self.limits.push(upper);
        }
    }

    /// Says a sum again, by how far each option is from the least and from the most of its group.
    /// That forces far more where the groups are large.
    fn add_grouped(&mut self, sum: &Sum) {
        if sum.groups.len() == sum.terms.len() {
            return;
        }
        let mut above = Vec::new();
        let mut below = Vec::new();
        for group in &sum.groups {
            for of in &group.terms {
                let literal = Literal::positive(of.option as usize);
                let term = |literal, coefficient| Term {
                    literal,
                    coefficient,
                };
                above.push(term(literal, of.weight - group.least()));
                below.push(match group.terms[..] {
                    [_] => term(!literal, of.weight),
                    _ => term(literal, group.most() - of.weight),
                });
            }
        }
        let least: u128 = sum
            .groups
            .iter()
            .map(|group| u128::from(group.least()))
            .sum();
        let most: u128 = sum
            .groups
            .iter()
            .map(|group| u128::from(group.most()))
            .sum();
        let room = sum.limits.upper.checked_sub(least).filter(|_| least > 0);
        let surplus = most.checked_sub(sum.limits.lower);
        for (mut terms, upper) in [(above, room), (below, surplus)] {
            terms.retain(|term| term.coefficient > 0);
            if let Some(upper) = upper {
                self.add_count(terms, SumBounds { lower: 0, upper });
            }
        }
    }

    /// Says that a secondary item has one color or one uncolored option, at most. A color needs an
    /// option of each of the `deciders`, so it is ruled out as soon as one of them has none left.
    fn add_secondary(&mut self, problem: &Problem, uses: &[Use], deciders: &[u32]) {
        let mut uses = uses.to_vec();
        uses.arrange_by_key(|entry| entry.color);
        let mut values = Vec::new();
        for alike in uses.chunk_by(|one, other| one.color == other.color && one.color != UNCOLORED)
        {
            let value = match alike {
                [only] => only.literal(),
                _ => self.add_color(alike),
            };
            values.push(value);
            let mut is_supported = alike.len() == 1;
            for decider in deciders {
                let supports = alike
                    .iter()
                    .filter(|entry| problem.primaries(entry.option).contains(decider));
                self.clauses
                    .push(supports.map(Use::literal).chain([!value]));
                is_supported = true;
            }
            if !is_supported {
                let supports = alike.iter().map(Use::literal);
                self.clauses.push(supports.clone().chain([!value]));
                self.conjectures.push(Conjecture {
                    premise: Some(value),
                    literals: supports.collect(),
                });
            }
        }
        if !deciders.is_empty() {
            self.clauses.push(values.iter().copied());
        } else if uses.iter().any(|entry| entry.color != UNCOLORED) {
            self.conjectures.push(Conjecture {
                premise: None,
                literals: values.clone(),
            });
        }
        self.groups.push(values);
    }

    fn add_color(&mut self, uses: &[Use]) -> Literal {
        let color = Literal::positive(self.variables);
        self.variables += 1;
        for entry in uses {
            self.clauses.push([!entry.literal(), color]);
        }
        color
    }

    /// The same formula with each variable replaced by its literal in `images`, of `variables`.
    pub fn renamed(mut self, images: &[Literal], variables: usize) -> Formula {
        let terms = self.sums.elements.iter_mut();
        let conjectured = self.conjectures.iter_mut().flat_map(|conjecture| {
            conjecture
                .literals
                .iter_mut()
                .chain(&mut conjecture.premise)
        });
        let literals = terms
            .map(|term| &mut term.literal)
            .chain(conjectured)
            .chain(&mut self.options)
            .chain(
                self.inequalities
                    .steps
                    .iter_mut()
                    .flatten()
                    .map(|step| &mut step.1),
            )
            .chain(&mut self.clauses.elements)
            .chain(&mut self.groups.elements);
        for literal in literals {
            *literal = images[literal.variable()].signed(literal.is_positive());
        }
        let mut clauses = Lists::default();
        let mut groups = Lists::default();
        let mut sorted = Vec::new();
        for clause in self.clauses.iter() {
            clause.clone_into(&mut sorted);
            sorted.arrange();
            sorted.dedup();
            if !sorted.windows(2).any(|pair| pair[0] == !pair[1]) {
                clauses.push(sorted.iter().copied());
            }
        }
        for group in self.groups.iter() {
            group.clone_into(&mut sorted);
            sorted.arrange();
            for pair in sorted.windows(2).filter(|pair| pair[0] == pair[1]) {
                clauses.push([!pair[0]]);
            }
            sorted.dedup();
            match sorted[..] {
                [] | [_] => {}
                [one, other] if one == !other => {}
                [one, other] => _ = clauses.push([!one, !other]),
                _ => _ = groups.push(sorted.iter().copied()),
            }
        }
        Formula {
            variables,
            first_bound: images[..self.first_bound]
                .iter()
                .map(|it| it.variable() + 1)
                .max()
                .unwrap_or(0),
            clauses,
            groups,
            ..self
        }
    }

    /// For each literal, those that a constraint on just two literals rules out when it holds.
    pub fn excluded_by_pairs(&self) -> Lists<Literal> {
        let pair = |literals: &[Literal]| <[Literal; 2]>::try_from(literals).ok();
        let of_clauses = self.clauses.iter().filter_map(pair);
        let pairs = of_clauses
            .map(|pair| pair.map(|literal| !literal))
            .chain(self.groups.iter().filter_map(pair))
            .flat_map(|[one, other]| [(one.index(), other), (other.index(), one)]);
        Lists::grouped(2 * self.variables, pairs)
    }
}

/// Some of the primary items that need an option, and all of whose options hold a secondary item.
/// `tallies` is zero before and after.
fn deciders(problem: &Problem, uses: &Lists<Use>, item: usize, tallies: &mut [usize]) -> Vec<u32> {
    let mut deciders = Vec::new();
    if problem.palette[item] == 0 {
        return deciders;
    }
    let primaries = uses[item].iter().flat_map(|entry| {
        let primaries = problem.primaries(entry.option).iter();
        primaries.take(MOST_DECIDERS)
    });
    for &primary in primaries.clone() {
        let index = primary as usize;
        tallies[index] += 1;
        if tallies[index] == uses[index].len() && problem.bounds[index].lower > 0 {
            deciders.push(primary);
        }
    }
    primaries.for_each(|&primary| tallies[primary as usize] = 0);
    deciders.truncate(MOST_DECIDERS);
    deciders
}
