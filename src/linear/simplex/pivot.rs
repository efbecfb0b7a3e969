//! One pivot of the dual simplex method, with steepest-edge pricing (Forrest and Goldfarb, 1992).

use super::factor::TINY;
use super::ratio::Breakpoint;
use super::{NONBASIC, PRIMAL_TOLERANCE, Simplex, Stop};

/// The pivot is computed twice, by its row and by its column. They may differ by this part.
const AGREEMENT: f64 = 1e-6;
/// The least weight of a row, below which rounding errors would make it every pivot's choice.
const LEAST_WEIGHT: f64 = 1e-4;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// Per row: the leaving variable's row of the inverse, signed as the prices move.
    pub inverse_row: Vec<f64>,
    /// Per position: the inverse times that, and the inverse times the entering column.
    products: Vec<f64>,
    column: Vec<f64>,
    /// Where the last of these vectors to be examined is not zero.
    support: Vec<u32>,
    /// Per column: zero, but while the pivot row is being summed.
    sums: Vec<f64>,
    /// The pivot row's entries of the variables that can move, as far as `row_length`.
    row: Vec<(u32, f64)>,
    row_length: usize,
}

impl Scratch {
    pub fn new(width: usize, height: usize) -> Scratch {
        Scratch {
            inverse_row: vec![0.0; height],
            products: vec![0.0; height],
            column: vec![0.0; height],
            support: Vec::new(),
            sums: vec![0.0; width],
            row: vec![(0, 0.0); width + height + 1],
            row_length: 0,
        }
    }
}

/// Lists where a vector is not zero, with no branch to mispredict.
fn find_support(vector: &[f64], support: &mut Vec<u32>) {
    support.resize(vector.len(), 0);
    let mut length = 0;
    for (index, value) in vector.iter().enumerate() {
        support[length] = index as u32;
        length += usize::from(value.abs() > TINY);
    }
    support.truncate(length);
}

impl Simplex {
    /// Makes one pivot, or says why not. Also returns the work.
    pub(super) fn pivot(&mut self) -> (Option<Stop>, usize) {
        let Some(position) = self.choose_leaving() else {
            return (Some(Stop::Optimal), 3 * self.height);
        };
        let leaving = self.point.basics[position];
        let is_low = leaving.value < leaving.lower;
        let sign = if is_low { -1.0 } else { 1.0 };
        let target = if is_low { leaving.lower } else { leaving.upper };
        let infeasibility = (leaving.value - target).abs();

        let mut work = 300 + 10 * self.height + self.compute_row(position, sign);
        let row = &self.scratch.row[..self.scratch.row_length];
        let entering = self.ratio_test.run(row, &self.point, infeasibility);
        work += self.ratio_test.work() + 6 * row.len();
        let Some(entering) = entering else {
            return (Some(Stop::Infeasible), work);
        };

        let column = &mut self.scratch.column;
        column.fill(0.0);
        for (row, entry) in self.columns.line(entering.variable) {
            column[row] = entry;
        }
        work += self.factor.solve(column);
        let side = f64::from(self.point.sides[entering.variable]);
        let error = column[position] * sign * side - entering.entry;
        if error.is_nan() || error.abs() > AGREEMENT * entering.entry {
            return (Some(Stop::Unfinished), work);
        }
        work += self.move_prices(entering, infeasibility);
        work += self.exchange(position, entering.variable, sign, target);
        self.point.reduced[leaving.variable] = -sign * entering.step;
        if leaving.lower < leaving.upper {
            self.point.sides[leaving.variable] = if is_low { 1 } else { -1 };
        }
        (None, work)
    }

    /// The position whose infeasibility is greatest for the length of its edge.
    fn choose_leaving(&self) -> Option<usize> {
        let mut best = None;
        let mut best_score = 0.0;
        for (position, basic) in self.point.basics.iter().enumerate() {
            let below = basic.lower - basic.value;
            let above = basic.value - basic.upper;
            let excess = if below > above { below } else { above };
            if (excess > PRIMAL_TOLERANCE) & (excess * excess > best_score * basic.weight) {
                best_score = excess * excess / basic.weight;
                best = Some(position);
            }
        }
        best
    }

    /// Computes how fast each reduced cost falls as the prices move. Returns the work.
    fn compute_row(&mut self, position: usize, sign: f64) -> usize {
        let scratch = &mut self.scratch;
        scratch.inverse_row.fill(0.0);
        scratch.inverse_row[position] = sign;
        let work = self.factor.solve_transposed(&mut scratch.inverse_row);
        find_support(&scratch.inverse_row, &mut scratch.support);

        let sums = &mut scratch.sums[..];
        let sides = &self.point.sides[..];
        let packed = &mut scratch.row[..];
        let mut length = 0;
        let mut pack = |variable: usize, entry: f64| {
            packed[length] = (variable as u32, entry);
            length += usize::from((entry.abs() > TINY) & (sides[variable] != 0));
        };
        let mut entries = 0;
        let support = scratch.support.iter().map(|&row| row as usize);
        for row in support.clone() {
            let factor = scratch.inverse_row[row];
            let columns = self.rows.indexes(row);
            entries += columns.len();
            if self.is_plain[row] {
                columns
                    .iter()
                    .for_each(|&column| sums[column as usize] += factor);
            } else {
                let line = self.rows.line(row);
                line.for_each(|(column, entry)| sums[column] += factor * entry);
            }
            pack(self.width + row, factor);
        }
        let gather = |&column: &u32| {
            pack(column as usize, std::mem::take(&mut sums[column as usize]));
        };
        if 2 * entries < self.active.len() {
            support
                .flat_map(|row| self.rows.indexes(row))
                .for_each(gather);
        } else {
            self.active.iter().for_each(gather);
        }
        scratch.row_length = length;
        work + 25 * scratch.support.len() + 3 * entries / 2 + 3 * self.active.len().min(2 * entries)
    }

    /// Takes the dual step, and flips the variables that it passes. Returns the work.
    fn move_prices(&mut self, entering: Breakpoint, infeasibility: f64) -> usize {
        for &(variable, entry) in &self.scratch.row[..self.scratch.row_length] {
            self.point.reduced[variable as usize] -= entering.step * entry;
        }
        self.point.objective += entering.step * infeasibility;
        for index in 0..self.ratio_test.flips().len() {
            let flip = self.ratio_test.flips()[index];
            let point = &mut self.point;
            let range = point.upper[flip.variable] - point.lower[flip.variable];
            let side = point.sides[flip.variable];
            point.objective -= (entering.step - flip.step) * flip.mends;
            point.sides[flip.variable] = -side;
            self.shift(flip.variable, range * f64::from(side));
        }
        50 * self.ratio_test.flips().len() + self.absorb_drift()
    }

    /// Moves the leaving variable to `target`, and gives its position to the entering one. Returns
    /// the work.
    fn exchange(&mut self, position: usize, entering: usize, sign: f64, target: f64) -> usize {
        let scratch = &mut self.scratch;
        let entries = scratch
            .support
            .iter()
            .map(|&row| scratch.inverse_row[row as usize]);
        let weight: f64 = entries.map(|entry| entry * entry).sum();
        scratch.products.copy_from_slice(&scratch.inverse_row);
        let work = self.factor.solve(&mut scratch.products);
        find_support(&scratch.column, &mut scratch.support);

        let point = &mut self.point;
        let leaving = point.basics[position];
        let inverse_pivot = scratch.column[position].recip();
        let step = (leaving.value - target) * inverse_pivot;
        for other in scratch.support.iter().map(|&other| other as usize) {
            let basic = &mut point.basics[other];
            let ratio = scratch.column[other] * inverse_pivot;
            let change = ratio * (ratio * weight - 2.0 * sign * scratch.products[other]);
            basic.value -= step * scratch.column[other];
            basic.weight = LEAST_WEIGHT.max(basic.weight + change);
        }
        let value = point.nonbasic_value(entering) + step;
        let weight = LEAST_WEIGHT.max(weight * inverse_pivot * inverse_pivot);
        point.positions[leaving.variable] = NONBASIC;
        point.basics[position] = point.make_basic(entering, position, value, weight);
        self.factor
            .update(position, &scratch.column, &scratch.support);
        work + 10 * scratch.support.len()
    }
}
