//! How a node divides.
//!
//! Skipping one column of a partition changes little, so where it can, it asks whether two items
//! are covered together or apart (Ryan and Foster, 1981). Each split's effect on the bound is tried
//! with a few pivots until it has a record to go by (reliability branching: Achterberg, Koch and
//! Martin, 2005).

use std::collections::HashMap;

use foldhash::fast::FixedState;
use quadrille_base::Sort;
use quadrille_base::task::Meter;

use super::scope::Effort;
use crate::domain::State;
use crate::program::Program;
use crate::relaxation::{Outcome, Relaxation};

/// The most splits that are tried at a node: a smaller tree, against dearer nodes.
const TRIALS: usize = 12;
/// The pivots of one trial: a true measure of the split, against dearer nodes.
const TRIAL_PIVOTS: usize = 25;
/// The most splits that are tried at a node of a heuristic's search, which needs no small tree.
const HEURISTIC_TRIALS: usize = 2;
/// The longest column whose rows are paired: even splits, against quadratic time.
const MOST_PAIRED_ROWS: usize = 32;

type Fixings = Vec<(usize, State)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Split {
    /// Whether this column is taken.
    Column(u32),
    /// Whether one column covers both of these rows, each of which takes exactly one.
    Pair(u32, u32),
}

impl Split {
    fn fixings(self, answer: bool, relaxation: &Relaxation<'_>) -> Fixings {
        let (one, other) = match self {
            Split::Column(column) if answer => return vec![(column as usize, State::Taken)],
            Split::Column(column) => return vec![(column as usize, State::Dead)],
            Split::Pair(one, other) => (one, other),
        };
        let program = &relaxation.program;
        let free = |row: u32| {
            let columns = program.rows.line(row as usize).map(|term| term.0);
            columns.filter(|&column| relaxation.domain.is_free(column))
        };
        let has = |column: usize, row: u32| program.columns.indexes(column).contains(&row);
        let mut dead = Vec::from_iter(free(one).filter(|&column| has(column, other) != answer));
        if answer {
            dead.extend(free(other).filter(|&column| !has(column, one)));
        }
        Vec::from_iter(dead.into_iter().map(|column| (column, State::Dead)))
    }
}

#[derive(Debug)]
pub(super) struct Child {
    pub fixings: Fixings,
    /// What its relaxation is expected to cost.
    pub objective: f64,
    /// The split that made it, the answer, how far that moves the values, and the parent's
    /// objective.
    origin: Option<(Split, bool, f64, f64)>,
}

#[derive(Debug)]
pub(super) enum Decision {
    /// The one to try first comes first.
    Divide([Child; 2]),
    /// One side of a split is closed, and these are the other's fixings.
    Narrow(Fixings),
}

/// Per answer: the rise in the objective for each unit that the values were moved.
#[derive(Clone, Copy, Debug, Default)]
struct Record {
    sums: [f64; 2],
    counts: [u32; 2],
}

impl Record {
    fn add(&mut self, answer: bool, rate: f64) {
        self.sums[usize::from(answer)] += rate;
        self.counts[usize::from(answer)] = self.counts[usize::from(answer)].saturating_add(1);
    }

    fn mean(&self, answer: bool) -> Option<f64> {
        let count = self.counts[usize::from(answer)];
        (count > 0).then(|| self.sums[usize::from(answer)] / f64::from(count))
    }
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    split: Split,
    /// How far the fractional solution says yes.
    value: f64,
    /// Per answer: the expected rise in the objective.
    rises: [f64; 2],
    is_reliable: bool,
}

impl Candidate {
    fn distance(&self, answer: bool) -> f64 {
        if answer { 1.0 - self.value } else { self.value }
    }

    fn score(&self) -> f64 {
        self.rises[0].max(1e-6) * self.rises[1].max(1e-6)
    }
}

#[derive(Debug)]
pub(super) struct Brancher {
    records: HashMap<Split, Record, FixedState>,
    /// Of all columns, and of all pairs.
    overall: [Record; 2],
    most_trials: usize,
}

impl Brancher {
    pub fn new(effort: Effort) -> Brancher {
        Brancher {
            records: HashMap::default(),
            overall: Default::default(),
            most_trials: if effort == Effort::Proof {
                TRIALS
            } else {
                HEURISTIC_TRIALS
            },
        }
    }

    fn kind(split: Split) -> usize {
        usize::from(matches!(split, Split::Pair(..)))
    }

    fn record(&mut self, split: Split, answer: bool, rate: f64) {
        self.records.entry(split).or_default().add(answer, rate);
        self.overall[Brancher::kind(split)].add(answer, rate);
    }

    /// Notes how a child's relaxation came out.
    pub fn learn(
        &mut self,
        child: &Child,
        outcome: Outcome,
        relaxation: &Relaxation<'_>,
        cutoff: Option<i128>,
    ) {
        let objective = match outcome {
            Outcome::Solved => relaxation.objective(),
            Outcome::Closed if cutoff.is_some() => relaxation.program.allowance(cutoff) as f64,
            _ => return,
        };
        if let Some((split, answer, distance, before)) = child.origin {
            self.record(split, answer, (objective - before).max(0.0) / distance);
        }
    }

    /// The splits that cut off the fractional solution, the most promising first.
    fn candidates(&self, relaxation: &Relaxation<'_>, meter: &Meter) -> Vec<Candidate> {
        let fractions = relaxation.fractions();
        let mut splits = pairs(&relaxation.program, &fractions, meter);
        if splits.is_empty() {
            let columns = fractions.iter();
            splits.extend(columns.map(|&(column, value)| (Split::Column(column as u32), value)));
        }
        meter.book(150 * splits.len());
        let mut candidates = Vec::from_iter(
            splits
                .into_iter()
                .map(|(split, value)| self.rate(split, value)),
        );
        candidates.arrange_by(|one, other| other.score().total_cmp(&one.score()));
        candidates
    }

    fn rate(&self, split: Split, value: f64) -> Candidate {
        let record = self.records.get(&split).copied().unwrap_or_default();
        let overall = self.overall[Brancher::kind(split)];
        let rate = |answer| record.mean(answer).or(overall.mean(answer)).unwrap_or(1.0);
        Candidate {
            split,
            value,
            rises: [rate(false) * value, rate(true) * (1.0 - value)],
            is_reliable: record.counts.iter().all(|&count| count > 0),
        }
    }

    /// Divides a settled node that has a free column.
    pub async fn decide(
        &mut self,
        relaxation: &mut Relaxation<'_>,
        is_solved: bool,
        cutoff: Option<i128>,
        meter: &Meter,
    ) -> Decision {
        let candidates = match is_solved {
            true => self.candidates(relaxation, meter),
            false => Vec::new(),
        };
        let Some(&(mut best)) = candidates.first() else {
            return Decision::Divide(on_any_column(relaxation));
        };
        let objective = relaxation.objective();
        let mut best_score = f64::NEG_INFINITY;
        let mut trials = 0;
        let mut in_vain = 0;
        let mut tried: Vec<f64> = Vec::new();
        for mut candidate in candidates {
            if !candidate.is_reliable {
                // Pairs with the same value mostly have the same fractional columns.
                let is_pair = matches!(candidate.split, Split::Pair(..));
                if is_pair
                    && tried
                        .iter()
                        .any(|value| (value - candidate.value).abs() < 1e-9)
                {
                    continue;
                }
                if trials == self.most_trials {
                    break;
                }
                if trials == 0 {
                    relaxation.begin_trials().await;
                }
                trials += 1;
                tried.push(candidate.value);
                for answer in [true, false] {
                    let fixings = candidate.split.fixings(answer, relaxation);
                    let Some(reached) = relaxation.try_fixing(&fixings, cutoff, TRIAL_PIVOTS).await
                    else {
                        return Decision::Narrow(candidate.split.fixings(!answer, relaxation));
                    };
                    let rise = (reached - objective).max(0.0);
                    candidate.rises[usize::from(answer)] = rise;
                    self.record(candidate.split, answer, rise / candidate.distance(answer));
                }
            }
            in_vain += 1;
            if candidate.score() > best_score {
                best_score = candidate.score();
                best = candidate;
                in_vain = 0;
            }
            if in_vain == TRIALS / 2 {
                break;
            }
        }
        let child = |answer: bool| Child {
            fixings: best.split.fixings(answer, relaxation),
            objective: objective + best.rises[usize::from(answer)],
            origin: Some((best.split, answer, best.distance(answer), objective)),
        };
        // Saying yes leads to a solution sooner, so it goes first unless it is much dearer.
        let first = match best.split {
            Split::Column(_) => true,
            Split::Pair(..) => best.rises[1] <= best.rises[0] * 2.0,
        };
        Decision::Divide([child(first), child(!first)])
    }
}

/// The pairs of rows that the fractions cover partly together, each with how far. There are none if
/// a column is too long to pair.
fn pairs(program: &Program, fractions: &[(usize, f64)], meter: &Meter) -> Vec<(Split, f64)> {
    let mut shares = Vec::new();
    for &(column, value) in fractions {
        let rows = program.columns.indexes(column).iter().copied();
        let rows = Vec::from_iter(rows.filter(|&row| program.is_partition(row as usize)));
        if rows.len() > MOST_PAIRED_ROWS {
            return Vec::new();
        }
        for (index, &one) in rows.iter().enumerate() {
            shares.extend(rows[..index].iter().map(|&other| ((one, other), value)));
        }
    }
    meter.book(60 * shares.len() + 300 * fractions.len());
    shares.sort_unstable_by_key(|&((one, other), _)| u64::from(one) << 32 | u64::from(other));
    let total = |run: &[((u32, u32), f64)]| {
        let (one, other) = run[0].0;
        (
            Split::Pair(one, other),
            run.iter().map(|share| share.1).sum(),
        )
    };
    let totals = shares.chunk_by(|one, other| one.0 == other.0).map(total);
    totals
        .filter(|pair| (0.05..0.95).contains(&pair.1))
        .collect()
}

/// Divides on the free column of greatest value.
fn on_any_column(relaxation: &Relaxation<'_>) -> [Child; 2] {
    let by_value =
        |&one: &usize, &other: &usize| relaxation.value(one).total_cmp(&relaxation.value(other));
    let column = relaxation.domain.columns(State::Free).max_by(by_value);
    let column = column.expect("the node has a free column");
    [State::Taken, State::Dead].map(|state| Child {
        fixings: vec![(column, state)],
        objective: relaxation.objective(),
        origin: None,
    })
}
