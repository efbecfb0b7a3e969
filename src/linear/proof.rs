//! The exact bound that some multipliers of the rows give (Neumaier and Shcherbina, 2004).
//!
//! Call a column's cost less its rows' multiplied weights its *reduced cost*. Whatever the
//! multipliers, a solution costs at least what the rows' bounds fetch, plus the reduced costs of
//! the taken columns and the negative ones of the free columns. With the costs left out, a bound
//! above zero shows that there is no solution. The multipliers are rounded to fixed point first,
//! so their errors can weaken a bound and cannot falsify it.

use super::domain::State;
use super::program::Program;

/// The magnitudes of all the terms of a proof add up to about two to this power at most, which
/// leaves its sums a hundredfold margin in 128 bits.
const MOST_BITS: f64 = 120.0;

#[derive(Clone, Debug, Default)]
pub struct Proof {
    /// The other fields are in multiples of two to the minus this.
    shift: u32,
    bound: i128,
    /// Per column that was not dead.
    reduced: Vec<i128>,
    multipliers: Vec<i128>,
}

impl Proof {
    /// Works out the bound on the columns' cost. Returns the work.
    pub fn bound_cost(&mut self, program: &Program, states: &[State], rough: &[f64]) -> usize {
        self.evaluate(program, states, rough, |column| program.costs[column])
    }

    /// Works out whether the multipliers show that there is no solution, and the work of that.
    pub fn refute(&mut self, program: &Program, states: &[State], rough: &[f64]) -> (bool, usize) {
        let work = self.evaluate(program, states, rough, |_| 0);
        (self.bound > 0, work)
    }

    fn evaluate(
        &mut self,
        program: &Program,
        states: &[State],
        rough: &[f64],
        cost: impl Fn(usize) -> i64,
    ) -> usize {
        self.round(program, rough);
        let fetched = self.multipliers.iter().zip(&program.spans);
        self.bound = fetched.map(|(&by, span)| by * span.binding(by)).sum();
        self.reduced.resize(states.len(), 0);
        let mut work = 60 * rough.len() + 3 * states.len();
        for (column, &state) in states.iter().enumerate() {
            if state == State::Dead {
                continue;
            }
            let terms = program.columns.line(column);
            work += 25 + 4 * terms.len();
            let prices = terms.map(|(row, weight)| self.multipliers[row] * i128::from(weight));
            let reduced = (i128::from(cost(column)) << self.shift) - prices.sum::<i128>();
            self.reduced[column] = reduced;
            if state == State::Taken || reduced < 0 {
                self.bound += reduced;
            }
        }
        work
    }

    /// Takes the multipliers in as fine a fixed point as cannot overflow, or else takes zeros.
    fn round(&mut self, program: &Program, rough: &[f64]) {
        let mut magnitude = (program.total_cost + program.granule) as f64;
        for (row, multiplier) in rough.iter().enumerate() {
            if *multiplier != 0.0 {
                let span = program.spans[row];
                let most = program.totals[row] + span.lower.max(span.upper) + 1;
                magnitude += multiplier.abs() * most as f64;
            }
        }
        let spare_bits = MOST_BITS - magnitude.log2();
        self.multipliers.clear();
        if spare_bits >= 0.0 {
            self.shift = spare_bits as u32;
            let unit = (1u128 << self.shift) as f64;
            let rounded = rough.iter().map(|rough| (rough * unit) as i128);
            self.multipliers.extend(rounded);
        } else {
            self.shift = 0;
            self.multipliers.resize(rough.len(), 0);
        }
    }

    /// No solution costs less, with the options that have no column.
    pub fn floor(&self, program: &Program) -> i128 {
        let whole = -(-self.bound >> self.shift);
        program.base_cost + whole + (-whole).rem_euclid(program.granule)
    }

    /// The state that a free column has in every solution within the program's `allowance`, if the
    /// other would cost too much.
    #[inline]
    pub fn verdict(&self, column: usize, allowance: i128) -> Option<State> {
        let reduced = self.reduced[column];
        let state = if reduced > 0 {
            State::Dead
        } else {
            State::Taken
        };
        (self.bound + reduced.abs() > allowance << self.shift).then_some(state)
    }

    /// Takes some columns' part out of the bound, for a better one to be [added](Self::add). Returns
    /// the shift that brings the sum of their reduced costs' magnitudes under `most`.
    pub fn set_aside(&mut self, columns: &[u32], states: &[State], most: i64) -> u32 {
        let mut magnitude = 1;
        for column in columns.iter().map(|&it| it as usize) {
            let (reduced, state) = (self.reduced[column], states[column]);
            magnitude += if state == State::Dead {
                0
            } else {
                reduced.abs()
            };
            if state == State::Taken || state == State::Free && reduced < 0 {
                self.bound -= reduced;
            }
        }
        (magnitude.ilog2() + 1).saturating_sub(most.ilog2())
    }

    pub fn add(&mut self, part: i128) {
        self.bound += part;
    }

    /// How far the bound is below an allowance, in the units of the reduced costs.
    pub fn slack(&self, allowance: i128) -> i128 {
        (allowance << self.shift) - self.bound
    }

    /// About the bound on the columns' cost.
    pub fn rough(&self) -> f64 {
        self.bound as f64 / (1u128 << self.shift) as f64
    }

    /// A number that orders the free columns by reduced cost.
    pub fn reduced_cost(&self, column: usize) -> i128 {
        self.reduced[column]
    }
}
