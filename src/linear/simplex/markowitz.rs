//! Sparse Gaussian elimination, with the pivots chosen by Markowitz's rule to keep it sparse.

use quadrille_base::task::Meter;

use crate::sparse::Sparse;

/// Bytes that must be free for each entry that factoring adds.
const FILL_BYTES: usize = 100;

/// A pivot is at least this part of its column's largest entry: accuracy, against sparsity.
const THRESHOLD: f64 = 0.1;
/// A smaller entry is never a pivot.
const LEAST_PIVOT: f64 = 1e-9;
/// Entries below this are rounding errors.
const NEGLIGIBLE: f64 = 1e-13;
/// The shortest columns that are compared for a pivot.
const COMPARED: usize = 3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pivot {
    pub row: usize,
    pub column: usize,
    pub value: f64,
}

#[derive(Debug, Default)]
pub(super) struct Markowitz {
    /// The result. Per pivot: the multiples of its row that were taken from the others, and the
    /// rest of its row.
    pub pivots: Vec<Pivot>,
    pub lower: Sparse<f64>,
    pub upper: Sparse<f64>,
    /// What is left to eliminate: by columns, and the pattern of it by rows.
    columns: Vec<Vec<(u32, f64)>>,
    rows: Vec<Vec<u32>>,
    /// Per length: the columns that have it, and some that once did.
    by_length: Vec<Vec<u32>>,
    shortest: usize,
    /// The rows of one entry, and some that once were.
    singletons: Vec<u32>,
    /// Per row: its multiple in the present step, and the last update that met it.
    multiples: Vec<f64>,
    met: Vec<u64>,
    updates: u64,
    /// The entries that it has added.
    fill: usize,
}

impl Markowitz {
    /// Eliminates as many of the columns as are independent. Says false if there is not the
    /// memory.
    pub async fn run(&mut self, matrix: &Sparse<f64>, height: usize, meter: &Meter) -> bool {
        self.load(matrix, height);
        let mut work = 30 * height + 25 * matrix.entry_count();
        while let Some(pivot) = self.choose_singleton().or_else(|| self.choose()) {
            work += self.eliminate(pivot);
            if work > 1 << 16 {
                meter.spend(std::mem::take(&mut work)).await;
                if meter.hold(FILL_BYTES * self.fill).is_none() {
                    return false;
                }
            }
        }
        meter.book(work);
        true
    }

    fn load(&mut self, matrix: &Sparse<f64>, height: usize) {
        self.pivots.clear();
        self.lower.truncate(0);
        self.upper.truncate(0);
        let width = self.columns.len().max(matrix.len());
        self.columns.resize_with(width, Vec::new);
        self.rows.resize_with(height, Vec::new);
        self.by_length.resize_with(height + 1, Vec::new);
        self.columns.iter_mut().for_each(Vec::clear);
        self.rows.iter_mut().for_each(Vec::clear);
        self.by_length.iter_mut().for_each(Vec::clear);
        self.multiples.resize(height, 0.0);
        self.met.resize(height, 0);
        self.fill = 0;
        self.shortest = 1;
        for column in 0..matrix.len() {
            for (row, value) in matrix.line(column) {
                self.columns[column].push((row as u32, value));
                self.rows[row].push(column as u32);
            }
            self.file(column);
        }
        let singletons = (0..height as u32).filter(|&row| self.rows[row as usize].len() == 1);
        self.singletons.clear();
        self.singletons.extend(singletons);
    }

    fn file(&mut self, column: usize) {
        let length = self.columns[column].len();
        if length > 0 {
            self.by_length[length].push(column as u32);
            self.shortest = self.shortest.min(length);
        }
    }

    /// The entries of a column that are large enough to be pivots.
    fn eligible(&self, column: usize) -> impl Iterator<Item = Pivot> {
        let entries = self.columns[column].iter();
        let largest = entries
            .clone()
            .fold(0.0, |most, entry| entry.1.abs().max(most));
        let least = LEAST_PIVOT.max(THRESHOLD * largest);
        entries
            .filter(move |entry| entry.1.abs() >= least)
            .map(move |&(row, value)| Pivot {
                row: row as usize,
                column,
                value,
            })
    }

    fn choose_singleton(&mut self) -> Option<Pivot> {
        while let Some(row) = self.singletons.pop() {
            if let [column] = self.rows[row as usize][..] {
                let mut eligible = self.eligible(column as usize);
                if let Some(pivot) = eligible.find(|pivot| pivot.row == row as usize) {
                    return Some(pivot);
                }
            }
        }
        None
    }

    fn choose(&mut self) -> Option<Pivot> {
        let mut best: Option<(usize, Pivot)> = None;
        let mut compared = smallvec::SmallVec::<[usize; COMPARED]>::new();
        let mut last_length = self.by_length.len();
        while compared.len() < COMPARED && self.shortest < last_length {
            let length = self.shortest;
            let Some(column) = self.by_length[length].pop().map(|column| column as usize) else {
                self.shortest += 1;
                continue;
            };
            if self.columns[column].len() != length || compared.contains(&column) {
                continue;
            }
            let fill = |pivot: Pivot| ((self.rows[pivot.row].len() - 1) * (length - 1), pivot);
            let Some(least) = self.eligible(column).map(fill).min_by_key(|pair| pair.0) else {
                continue;
            };
            best = best.filter(|best| best.0 <= least.0).or(Some(least));
            compared.push(column);
            last_length = last_length.min(length + 2);
            if least.0 == 0 {
                break;
            }
        }
        compared.into_iter().for_each(|column| self.file(column));
        best.map(|best| best.1)
    }

    /// Returns the work.
    fn eliminate(&mut self, pivot: Pivot) -> usize {
        let mut multiples = std::mem::take(&mut self.columns[pivot.column]);
        let mut work = 250;
        for &(row, _) in &multiples {
            work += 20 + self.rows[row as usize].len() / 2;
            self.remove_from_row(row, pivot.column);
        }
        multiples.retain(|entry| entry.0 as usize != pivot.row);
        for (row, value) in &mut multiples {
            *value /= pivot.value;
            self.multiples[*row as usize] = *value;
            self.lower.push(*row as usize, *value);
        }
        let mut others = std::mem::take(&mut self.rows[pivot.row]);
        for column in others.drain(..).map(|column| column as usize) {
            let entries = &mut self.columns[column];
            work += 50 + 6 * (entries.len() + multiples.len());
            let place = entries
                .iter()
                .position(|entry| entry.0 as usize == pivot.row);
            let (_, value) = entries.swap_remove(place.expect("rows and columns agree"));
            self.upper.push(column, value);
            if !multiples.is_empty() {
                self.subtract(column, value, &multiples);
            }
            self.file(column);
        }
        for (row, _) in multiples.drain(..) {
            self.multiples[row as usize] = 0.0;
        }
        self.rows[pivot.row] = others;
        self.columns[pivot.column] = multiples;
        self.lower.end_line();
        self.upper.end_line();
        self.pivots.push(pivot);
        work
    }

    /// Takes `factor` times the multiples from a column.
    fn subtract(&mut self, column: usize, factor: f64, multiples: &[(u32, f64)]) {
        let mut entries = std::mem::take(&mut self.columns[column]);
        self.updates += 1;
        let mut has_zero = false;
        for (row, value) in &mut entries {
            *value -= factor * self.multiples[*row as usize];
            self.met[*row as usize] = self.updates;
            has_zero |= value.abs() < NEGLIGIBLE;
        }
        for &(row, multiple) in multiples {
            if self.met[row as usize] != self.updates {
                entries.push((row, -factor * multiple));
                self.rows[row as usize].push(column as u32);
                self.fill += 1;
            }
        }
        if has_zero {
            for (row, _) in entries.extract_if(.., |entry| entry.1.abs() < NEGLIGIBLE) {
                self.remove_from_row(row, column);
            }
        }
        self.columns[column] = entries;
    }

    fn remove_from_row(&mut self, row: u32, column: usize) {
        let columns = &mut self.rows[row as usize];
        let place = columns.iter().position(|&other| other as usize == column);
        columns.swap_remove(place.expect("rows and columns agree"));
        if columns.len() == 1 {
            self.singletons.push(row);
        }
    }
}
