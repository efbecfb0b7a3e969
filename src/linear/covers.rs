//! Cuts from single rows with weights.
//!
//! An upper bound makes a row a *knapsack*. So does a lower bound, for the columns that are left
//! out. Three cuts are tried on each. A *cover* is a set of columns that do not all fit, into which
//! the others are *lifted* one at a time, each with the largest coefficient that keeps the cut true
//! (Gu, Nemhauser and Savelsbergh, 1998). A *rounding* divides the row by one of its weights
//! (Marchand and Wolsey, 2001). A *facet* of the columns that are fractions is lifted like a cover.
//! All of it is in integers.

use std::ops::Range;

use quadrille_base::Sort;
use quadrille_base::task::Meter;

use super::facets;
use super::program::{Cut, Span};
use super::relaxation::{NEARLY_WHOLE, Relaxation};

/// The largest bound of a lifted cut: cuts found, against the table that lifting needs.
const MOST_CUT_SCORE: i128 = 400;
/// The divisors that are tried on a row: stronger roundings, against the time.
const ROUNDING_DIVISORS: usize = 6;
/// The most fractions of a row whose facet is looked for: stronger cuts, against the time.
const MOST_FACET_TERMS: usize = 24;
/// The distance by which a cut must miss the values: a tighter bound, against slower pivots.
const LEAST_EFFICACY: f64 = 0.002;

#[derive(Clone, Copy, Debug)]
struct Term {
    column: usize,
    weight: i128,
    /// How far it is in the knapsack.
    value: f64,
}

/// The terms are by falling value, and none is heavier than the room.
#[derive(Debug)]
struct Knapsack {
    terms: Vec<Term>,
    room: i128,
}

/// The terms in the knapsack score no more than `most`.
#[derive(Debug)]
struct Limit {
    scores: Vec<i128>,
    most: i128,
}

/// The violated cuts that it finds. The domain must be settled.
pub async fn separate(relaxation: &Relaxation<'_>, meter: &Meter) -> Vec<Cut> {
    let program = &relaxation.program;
    let mut cuts = Vec::new();
    for row in (0..program.row_count()).filter(|&row| program.heaviest[row] > 1) {
        for is_lower in [false, true] {
            let knapsack = Knapsack::of(relaxation, row, is_lower);
            let mut work = 400 * knapsack.terms.len();
            let facet = knapsack.lifted_facet(&mut work);
            let cover = facet.or_else(|| knapsack.lifted_cover());
            work += cover
                .as_ref()
                .map_or(0, |limit| 6 * knapsack.terms.len() * limit.most as usize);
            for limit in cover.into_iter().chain(knapsack.best_rounding()) {
                if knapsack.efficacy(&limit) > LEAST_EFFICACY {
                    cuts.push(knapsack.cut(&limit, is_lower));
                }
            }
            meter.spend(work).await;
        }
    }
    cuts
}

impl Knapsack {
    fn of(relaxation: &Relaxation<'_>, row: usize, is_lower: bool) -> Knapsack {
        let domain = &relaxation.domain;
        let line = relaxation.program.rows.line(row);
        let free = line.filter(|term| domain.is_free(term.0));
        let mut terms = Vec::from_iter(free.map(|(column, weight)| {
            let value = relaxation.value(column);
            Term {
                column,
                weight: weight.into(),
                value: if is_lower { 1.0 - value } else { value },
            }
        }));
        // Of equal values, those that the costs are least sure of come first.
        terms.arrange_by_key(|term| {
            let sureness = relaxation.proof.reduced_cost(term.column).abs();
            (-(term.value / NEARLY_WHOLE).round() as i64, sureness)
        });
        let room = if is_lower {
            domain.surplus(row)
        } else {
            domain.room(row)
        };
        Knapsack { terms, room }
    }

    /// How far the values are from obeying a limit.
    fn efficacy(&self, limit: &Limit) -> f64 {
        let scores = limit.scores.iter().map(|&score| score as f64);
        let reached = scores
            .clone()
            .zip(&self.terms)
            .map(|(score, term)| score * term.value);
        let length = scores.map(|score| score * score).sum::<f64>().sqrt();
        (reached.sum::<f64>() - limit.most as f64) / length.max(1.0)
    }

    fn cut(&self, limit: &Limit, is_lower: bool) -> Cut {
        let scored = self
            .terms
            .iter()
            .zip(&limit.scores)
            .filter(|pair| *pair.1 > 0);
        let total = limit.scores.iter().sum();
        let span = match is_lower {
            true => Span {
                lower: total - limit.most,
                upper: total,
            },
            false => Span::at_most(limit.most),
        };
        Cut {
            terms: scored
                .map(|(term, &score)| (term.column, score as u64))
                .collect(),
            span,
        }
    }

    /// Begins with the whole terms in the knapsack for good, and a cover among the fractions.
    fn lifted_cover(&self) -> Option<Limit> {
        let terms = &self.terms;
        let (
            Range {
                start: wholes,
                end: zeros,
            },
            room,
        ) = self.fractions();
        let mut excess = -room;
        let last = (wholes..zeros).find(|&index| {
            excess += terms[index].weight;
            excess > 0
        });
        let mut lifter = Lifter::new(terms.len(), room)?;
        let mut waiting = Vec::from_iter(last? + 1..terms.len());
        for index in (wholes..=last?).rev() {
            if terms[index].weight < excess {
                excess -= terms[index].weight;
                waiting.insert(0, index);
            } else {
                lifter.limit.most += 1;
                lifter.add(index, terms[index].weight, 1)?;
            }
        }
        self.lift(lifter, waiting)
    }

    /// Where the fractions are among the terms, and the room that the whole terms leave them.
    fn fractions(&self) -> (Range<usize>, i128) {
        let wholes = self
            .terms
            .partition_point(|term| term.value > 1.0 - NEARLY_WHOLE);
        let zeros = self.terms.partition_point(|term| term.value > NEARLY_WHOLE);
        let taken: i128 = self.terms[..wholes].iter().map(|term| term.weight).sum();
        (wholes..zeros, self.room - taken)
    }

    /// Lifts in the `waiting` fractions, lets the whole terms out, and lifts in the rest.
    fn lift(&self, mut lifter: Lifter, waiting: Vec<usize>) -> Option<Limit> {
        let terms = &self.terms;
        let fractions = self.fractions().0;
        let mut later = Vec::new();
        for index in waiting {
            match index < fractions.end && terms[index].weight <= lifter.room {
                true => lifter.lift_in(index, terms[index].weight)?,
                false => later.push(index),
            }
        }
        for (index, term) in terms[..fractions.start].iter().enumerate() {
            lifter.let_out(index, term.weight)?;
        }
        for index in later {
            lifter.lift_in(index, terms[index].weight)?;
        }
        Some(lifter.limit)
    }

    /// Begins with the whole terms in the knapsack for good, and a facet of the fractions that fit
    /// beside them.
    fn lifted_facet(&self, work: &mut usize) -> Option<Limit> {
        let (fractions, room) = self.fractions();
        let fitting = fractions
            .clone()
            .filter(|&index| self.terms[index].weight <= room);
        let chosen = Vec::from_iter(fitting.take(MOST_FACET_TERMS));
        let terms = chosen
            .iter()
            .map(|&index| (self.terms[index].weight, self.terms[index].value));
        let scores = facets::scores(&Vec::from_iter(terms), room, work)?;
        let mut lifter = Lifter::new(self.terms.len(), room)?;
        for (&index, score) in chosen.iter().zip(scores) {
            lifter.add(index, self.terms[index].weight, score)?;
        }
        lifter.limit.most = lifter.best_within(room);
        let others = (fractions.start..self.terms.len()).filter(|index| !chosen.contains(index));
        self.lift(lifter, others.collect())
    }

    /// The most violated rounding by the weight of a term that is partly or wholly in.
    fn best_rounding(&self) -> Option<Limit> {
        let present = self.terms.iter().filter(|term| term.value > NEARLY_WHOLE);
        let mut divisors = Vec::new();
        for term in present.rev() {
            if divisors.len() < ROUNDING_DIVISORS && !divisors.contains(&term.weight) {
                divisors.push(term.weight);
            }
        }
        let choices = divisors.into_iter().flat_map(|divisor| {
            [NEARLY_WHOLE, 0.5, 1.0 - NEARLY_WHOLE, 2.0].map(|threshold| (divisor, threshold))
        });
        let limits = choices.filter_map(|(divisor, threshold)| self.rounding(divisor, threshold));
        let rated = limits.map(|limit| (self.efficacy(&limit), limit));
        let best = rated.max_by(|one, other| one.0.total_cmp(&other.0));
        best.map(|best| best.1)
    }

    /// The mixed-integer rounding, with the terms above `threshold` counted from 1 downward.
    fn rounding(&self, divisor: i128, threshold: f64) -> Option<Limit> {
        let is_in = |term: &&Term| term.value > threshold;
        let taken = self.terms.iter().filter(is_in).map(|term| term.weight);
        let room = self.room - taken.sum::<i128>();
        let remainder = room.rem_euclid(divisor);
        let round = |weight| rounded(weight, divisor, remainder);
        let mut most = round(room);
        let scores = self.terms.iter().map(|term| match is_in(&term) {
            true => {
                most -= round(-term.weight);
                -round(-term.weight)
            }
            false => round(term.weight),
        });
        let scores = scores.collect();
        (remainder > 0).then_some(Limit { scores, most })
    }
}

/// A weight in the mixed-integer rounding of a row whose room leaves this `remainder`. The cut is
/// scaled by `divisor - remainder`, which leaves no score above its weight.
pub(super) fn rounded(weight: i128, divisor: i128, remainder: i128) -> i128 {
    let whole = weight.div_euclid(divisor) * (divisor - remainder);
    whole + (weight.rem_euclid(divisor) - remainder).max(0)
}

/// A limit that holds for the terms so far, in a knapsack of this room.
struct Lifter {
    limit: Limit,
    room: i128,
    /// Per score: the least weight that reaches it.
    lightest: Vec<i128>,
}

impl Lifter {
    /// Its limit is -1, so that a cover raises it by 1 for each term.
    fn new(length: usize, room: i128) -> Option<Lifter> {
        (room >= 0).then(|| Lifter {
            limit: Limit {
                scores: vec![0; length],
                most: -1,
            },
            room,
            lightest: vec![0],
        })
    }

    fn best_within(&self, room: i128) -> i128 {
        self.lightest.partition_point(|&weight| weight <= room) as i128 - 1
    }

    /// Gives nothing if the scores have grown too large.
    fn add(&mut self, index: usize, weight: i128, score: i128) -> Option<()> {
        self.limit.scores[index] = score;
        let score = score as usize;
        if self.limit.most > MOST_CUT_SCORE {
            return None;
        }
        // A score above the cap ends it, however far above it is.
        let length = (self.lightest.len() + score).min(MOST_CUT_SCORE as usize + 2);
        self.lightest.resize(length, i128::MAX);
        for total in (1..length).rev().filter(|_| score > 0) {
            let with_it = self.lightest[total.saturating_sub(score)].saturating_add(weight);
            self.lightest[total] = self.lightest[total].min(with_it);
        }
        Some(())
    }

    fn lift_in(&mut self, index: usize, weight: i128) -> Option<()> {
        let beside = self.best_within(self.room - weight).max(0);
        self.add(index, weight, self.limit.most - beside)
    }

    fn let_out(&mut self, index: usize, weight: i128) -> Option<()> {
        self.room += weight;
        let score = (self.best_within(self.room) - self.limit.most).max(0);
        self.limit.most += score;
        self.add(index, weight, score)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use quadrille_base::Counters;
    use quadrille_testing::check;

    use super::{Knapsack, Term};

    #[test]
    fn a_cut_keeps_every_set_that_fits() {
        let values = prop_oneof![Just(0.0), Just(1.0), 0.0..1.0];
        let rows = (
            prop::collection::vec((1..40i128, values), 1..9),
            40..120i128,
        );
        let reached = check(2000, rows, |(terms, room)| {
            let term = |(column, (weight, value))| Term {
                column,
                weight,
                value,
            };
            let mut terms = Vec::from_iter(terms.into_iter().enumerate().map(term));
            terms.sort_by(|one, other| other.value.total_cmp(&one.value));
            let knapsack = Knapsack { terms, room };
            let limits = [
                knapsack.lifted_cover(),
                knapsack.best_rounding(),
                knapsack.lifted_facet(&mut 0),
            ];
            for limit in limits.iter().flatten() {
                for set in 0..1u32 << knapsack.terms.len() {
                    let chosen = (0..knapsack.terms.len()).filter(|index| set >> index & 1 == 1);
                    let weight: i128 = chosen
                        .clone()
                        .map(|index| knapsack.terms[index].weight)
                        .sum();
                    let score: i128 = chosen.map(|index| limit.scores[index]).sum();
                    assert!(weight > room || score <= limit.most);
                }
            }
            Counters {
                cuts: limits[0].is_some().into(),
                relaxations: limits[2].is_some().into(),
                ..Counters::default()
            }
        });
        assert!(
            reached.cuts > 100 && reached.relaxations > 100,
            "{reached:?}"
        );
    }
}
