//! The inverse of a basis: sparse triangular factors, then an elementary matrix for each pivot
//! since. Those are undone by dropping them, which makes a trial of a few pivots cheap.
//!
//! A basic variable's position is the row of its pivot, so every solve works in place.

use quadrille_base::task::Meter;

use super::markowitz::Markowitz;
use crate::sparse::Sparse;

/// Values below this are rounding errors.
pub(super) const TINY: f64 = 1e-12;

/// A triangular solve. Each step scales one value, and takes multiples of it from later ones.
#[derive(Debug, Default)]
struct Sweep {
    steps: Vec<(usize, f64)>,
    lines: Sparse<f64>,
}

impl Sweep {
    /// Takes the lines of these rows in turn, each with its scale.
    fn load(&mut self, lines: &Sparse<f64>, steps: impl Iterator<Item = (usize, f64)>) {
        self.steps.clear();
        self.lines.truncate(0);
        for (row, scale) in steps {
            if scale != 1.0 || !lines.indexes(row).is_empty() {
                self.steps.push((row, scale));
                self.lines.push_line(lines.line(row));
            }
        }
    }

    fn apply(&self, vector: &mut [f64]) -> usize {
        let mut work = 2 * self.steps.len();
        for (step, &(row, scale)) in self.steps.iter().enumerate() {
            if vector[row].abs() > TINY {
                let value = vector[row] * scale;
                vector[row] = value;
                let line = self.lines.line(step);
                work += 25 + 2 * line.len();
                line.for_each(|(other, factor)| vector[other] -= factor * value);
            }
        }
        work
    }
}

#[derive(Clone, Copy, Debug)]
struct Update {
    position: usize,
    inverse_pivot: f64,
    /// Where its column starts in `Factor::dense`, if it is there and not in `Factor::sparse`.
    dense_start: Option<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Factor {
    markowitz: Markowitz,
    /// For solving with the basis, and with its transpose.
    forward: [Sweep; 2],
    backward: [Sweep; 2],
    updates: Vec<Update>,
    /// The updates' columns, without their pivots.
    sparse: Sparse<f64>,
    dense: Vec<f64>,
    /// The work of the last factoring, and that which the updates have added to solves since.
    factoring_work: usize,
    update_work: usize,
}

/// A state of a [`Factor`] that it can go back to, unless it is built anew.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    updates: usize,
    dense: usize,
    update_work: usize,
}

impl Factor {
    /// Factors a basis of the unit vectors of the rows that are `is_unit`, as many of the `chosen`
    /// columns as are independent, and more unit vectors as needed. Gives, per position, the place
    /// in `chosen` of its column. Gives nothing if there is not the memory.
    pub async fn build(
        &mut self,
        matrix: &Sparse<f64>,
        chosen: &[usize],
        is_unit: &[bool],
        meter: &Meter,
    ) -> Option<Vec<Option<usize>>> {
        let spent = meter.spent();
        let height = is_unit.len();
        let mut kernel = Sparse::default();
        for &column in chosen {
            kernel.push_line(matrix.line(column).filter(|entry| !is_unit[entry.0]));
        }
        if !self.markowitz.run(&kernel, height, meter).await {
            return None;
        }
        let markowitz = &self.markowitz;
        let mut places = vec![None; height];
        let mut steps = vec![None; height];
        let mut positions = vec![None; chosen.len()];
        for (step, pivot) in markowitz.pivots.iter().enumerate() {
            places[pivot.row] = Some(pivot.column);
            steps[pivot.row] = Some(step);
            positions[pivot.column] = Some(pivot.row);
        }
        // A row that found no pivot gets its unit vector, which the elimination leaves as it is.
        let mut lower = Sparse::default();
        let mut upper = Sparse::default();
        let mut border = Sparse::default();
        for &column in chosen {
            border.push_line(matrix.line(column).filter(|entry| is_unit[entry.0]));
        }
        let border = border.transposed(height);
        let placed = |(place, value): (usize, f64)| Some((positions[place]?, value));
        for (row, step) in steps.iter().enumerate() {
            if let Some(step) = *step {
                lower.push_line(markowitz.lower.line(step));
                upper.push_line(markowitz.upper.line(step).filter_map(placed));
            } else {
                lower.end_line();
                upper.push_line(border.line(row).filter_map(placed));
            }
        }
        let unpivoted = (0..height).filter(|&row| steps[row].is_none());
        let pivoted = markowitz.pivots.iter();
        let pivoted = pivoted.map(|pivot| (pivot.row, pivot.value.recip()));
        let scaled = Vec::from_iter(unpivoted.clone().map(|row| (row, 1.0)).chain(pivoted));
        let plain = markowitz.pivots.iter().map(|pivot| pivot.row);
        let plain = plain.chain(unpivoted).map(|row| (row, 1.0));
        self.forward[0].load(&lower, plain.clone());
        self.forward[1].load(&upper.transposed(height), scaled.iter().rev().copied());
        self.backward[0].load(&upper, scaled.iter().copied());
        self.backward[1].load(&lower.transposed(height), plain.rev());
        meter.book(120 * height + 25 * (lower.entry_count() + upper.entry_count()));
        self.go_back(Mark::default());
        self.factoring_work = (meter.spent() - spent) as usize;
        Some(places)
    }

    /// Whether the updates have cost more than starting afresh would, with `other_work` besides.
    pub fn is_stale(&self, other_work: usize) -> bool {
        self.update_work > self.factoring_work + other_work || self.updates.len() >= 200
    }

    pub fn update_count(&self) -> usize {
        self.updates.len()
    }

    pub fn mark(&self) -> Mark {
        Mark {
            updates: self.updates.len(),
            dense: self.dense.len(),
            update_work: self.update_work,
        }
    }

    pub fn go_back(&mut self, mark: Mark) {
        self.updates.truncate(mark.updates);
        self.sparse.truncate(mark.updates);
        self.dense.truncate(mark.dense);
        self.update_work = mark.update_work;
    }

    /// Replaces the column at a position by one that has been through `solve`, and that has
    /// entries at `support`.
    pub fn update(&mut self, position: usize, column: &[f64], support: &[u32]) {
        let dense_start = (4 * support.len() > column.len()).then_some(self.dense.len());
        if let Some(start) = dense_start {
            self.dense.extend_from_slice(column);
            self.dense[start + position] = 0.0;
            self.sparse.end_line();
        } else {
            let others = support.iter().map(|&row| row as usize);
            let others = others.filter(|&row| row != position);
            self.sparse.push_line(others.map(|row| (row, column[row])));
        }
        self.updates.push(Update {
            position,
            inverse_pivot: column[position].recip(),
            dense_start,
        });
    }

    /// Multiplies by the inverse. Returns the work.
    pub fn solve(&mut self, vector: &mut [f64]) -> usize {
        let factor_work = self.forward[0].apply(vector) + self.forward[1].apply(vector);
        let mut work = 0;
        for (index, update) in self.updates.iter().enumerate() {
            work += 4;
            if vector[update.position].abs() <= TINY {
                continue;
            }
            let value = vector[update.position] * update.inverse_pivot;
            vector[update.position] = value;
            if let Some(start) = update.dense_start {
                work += 20 + vector.len() / 2;
                let pairs = vector.iter_mut().zip(&self.dense[start..]);
                pairs.for_each(|(entry, factor)| *entry -= factor * value);
            } else {
                let line = self.sparse.line(index);
                work += 20 + 2 * line.len();
                line.for_each(|(row, factor)| vector[row] -= factor * value);
            }
        }
        self.update_work += work;
        work + factor_work
    }

    /// Multiplies by the inverse's transpose. Returns the work.
    pub fn solve_transposed(&mut self, vector: &mut [f64]) -> usize {
        let mut work = 0;
        for (index, update) in self.updates.iter().enumerate().rev() {
            let product = if let Some(start) = update.dense_start {
                work += 30 + vector.len() / 2;
                dot(vector, &self.dense[start..start + vector.len()])
            } else {
                let line = self.sparse.line(index);
                work += 20 + 3 * line.len();
                line.map(|(row, factor)| vector[row] * factor).sum()
            };
            vector[update.position] = (vector[update.position] - product) * update.inverse_pivot;
        }
        self.update_work += work;
        work + self.backward[0].apply(vector) + self.backward[1].apply(vector)
    }
}

/// In several running sums, which the compiler can keep in vector registers.
fn dot(one: &[f64], other: &[f64]) -> f64 {
    let (one_chunks, one_rest) = one.as_chunks::<8>();
    let (other_chunks, other_rest) = other.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for (one, other) in one_chunks.iter().zip(other_chunks) {
        for lane in 0..8 {
            sums[lane] += one[lane] * other[lane];
        }
    }
    let rest = one_rest
        .iter()
        .zip(other_rest)
        .map(|(one, other)| one * other);
    rest.chain(sums).sum()
}
