//! Local search from a set of columns that breaks some rows, to one that breaks none.
//!
//! Each step picks a broken row, and takes or drops whichever of its columns does most good or
//! least harm. A row that cannot be mended for free gets a higher *penalty*, so the search does not
//! stay at one place (Morris, 1993). Costs come in as the reduced costs and the prices of a
//! relaxation, which keep it near to that. It knows nothing of colors, and its result is checked.
//!
//! Where rows must be met exactly, single changes mostly break those. A *chain* makes one change, mends the
//! exact rows that this breaks, and is undone unless it has done no harm in all.

use quadrille_base::task::Meter;

use super::domain::State;
use super::program::Program;

/// The columns of a row that are compared: better steps, against more of them.
const REPAIR_CANDIDATES: usize = 50;
/// The most steps for which a changed column stays so: leaving a place, against good steps back.
const REPAIR_TENURE: u64 = 8;

/// The most changes in a chain: exchanges among several rows, against chains in vain.
const CHAIN_LENGTH: usize = 8;
/// With chains, an exact row starts with the first of these penalties and another with the second, in rises:
/// staying among the exact rows' solutions, against leaving a place.
const CHAIN_PENALTIES: (f64, f64) = (100.0, 10.0);
/// After this many chains have failed, penalties keep this part of what they have gained.
const CHAIN_FADING: (u64, f64) = (1000, 0.95);

#[derive(Clone, Copy, Debug)]
struct Row {
    sum: f64,
    lower: f64,
    upper: f64,
    price: f64,
    /// For each unit of weight beyond the bounds, and by how much that rises at a time.
    penalty: f64,
    rise: f64,
    /// Where it is among the broken rows, if it is.
    place: Option<u32>,
}

impl Row {
    fn first_chain_penalty(&self) -> f64 {
        self.rise
            * if self.lower == self.upper {
                CHAIN_PENALTIES.0
            } else {
                CHAIN_PENALTIES.1
            }
    }

    #[inline]
    fn charge(&self, sum: f64) -> f64 {
        let within = if sum < self.lower { self.lower } else { sum };
        let within = if within > self.upper {
            self.upper
        } else {
            within
        };
        self.price * within + self.penalty * (sum - within).abs()
    }
}

#[derive(Clone, Copy, Debug)]
struct Column {
    is_taken: bool,
    reduced_cost: f64,
    /// The step before which it may not change.
    frozen_until: u64,
}

#[derive(Debug)]
pub struct Repair<'a> {
    program: &'a Program,
    rows: Vec<Row>,
    columns: Vec<Column>,
    broken: Vec<u32>,
    steps: u64,
    /// The fewest rows that have been broken.
    pub fewest: usize,
    /// If it goes by chains: how many have failed.
    failures: Option<u64>,
    random: fastrand::Rng,
}

impl<'a> Repair<'a> {
    /// Begins with the columns that are taken, and the free ones that `is_chosen` picks. `prices`
    /// are per row, and `unit` is a cost that is small for one column.
    pub fn new(
        program: &'a Program,
        states: &[State],
        is_chosen: impl Fn(usize) -> bool,
        (prices, unit): (&[f64], f64),
        seed: u64,
    ) -> Repair<'a> {
        let row = |row: usize| {
            let length = program.rows.indexes(row).len() as f64;
            let rise = unit * length / program.totals[row].max(1) as f64;
            Row {
                sum: 0.0,
                lower: program.spans[row].lower as f64,
                upper: program.spans[row].upper as f64,
                price: prices[row],
                penalty: rise,
                rise,
                place: None,
            }
        };
        let column = |(column, &state): (usize, &State)| {
            let paid = program.columns.line(column);
            let paid: f64 = paid.map(|(row, weight)| prices[row] * weight as f64).sum();
            Column {
                is_taken: false,
                reduced_cost: program.costs[column] as f64 - paid,
                frozen_until: if state == State::Free { 0 } else { u64::MAX },
            }
        };
        let mut repair = Repair {
            program,
            rows: (0..program.row_count()).map(row).collect(),
            columns: states.iter().enumerate().map(column).collect(),
            broken: Vec::new(),
            steps: 0,
            fewest: usize::MAX,
            failures: None,
            random: fastrand::Rng::with_seed(seed),
        };
        (0..program.row_count()).for_each(|row| repair.shift(row, 0.0));
        for (column, &state) in states.iter().enumerate() {
            if state == State::Taken || state == State::Free && is_chosen(column) {
                repair.flip(column);
            }
        }
        repair
    }

    pub fn by_chains(mut self) -> Repair<'a> {
        self.rows
            .iter_mut()
            .for_each(|row| row.penalty = row.first_chain_penalty());
        Repair {
            failures: Some(0),
            ..self
        }
    }

    /// The options of a solution, if it comes to one before the meter reads `deadline`.
    pub async fn run(&mut self, deadline: u64, meter: &Meter) -> Option<Vec<u32>> {
        meter.spend(30 * self.program.size()).await;
        while let Some(&row) = self.random.choice(&self.broken) {
            self.steps += 1;
            self.fewest = self.fewest.min(self.broken.len());
            let work = match self.failures {
                None => self.mend(row as usize),
                Some(_) => self.chain(row as usize),
            };
            meter.spend(work).await;
            if meter.spent() > deadline {
                return None;
            }
        }
        let columns = 0..self.columns.len();
        let chosen = Vec::from_iter(columns.filter(|&column| self.columns[column].is_taken));
        meter.spend(10 * self.program.size()).await;
        self.program
            .accepts(&chosen)
            .then(|| self.program.solution(&chosen))
    }

    /// Makes the best change in a broken row. Returns the work.
    fn mend(&mut self, row: usize) -> usize {
        let (change, column, work) = self.best_in(row, REPAIR_CANDIDATES);
        if change >= 0.0 {
            self.rows[row].penalty += self.rows[row].rise;
        }
        if let Some(column) = column {
            self.flip(column);
            self.columns[column].frozen_until = self.steps + 1 + self.random.u64(1..=REPAIR_TENURE);
        }
        work
    }

    /// Makes any change in a broken row, and the best ones after it. Returns the work.
    fn chain(&mut self, first: usize) -> usize {
        let (mut changed, mut exact) = (Vec::new(), vec![first as u32]);
        let (mut work, mut total, mut least, mut kept) = (0, 0.0, 1e-9, 0);
        while total >= 0.0
            && changed.len() < CHAIN_LENGTH
            && let Some(&row) = self.random.choice(&exact)
        {
            let candidates = if changed.is_empty() {
                1
            } else {
                REPAIR_CANDIDATES
            };
            let (change, column, effort) = self.best_in(row as usize, candidates);
            work += effort + 200;
            let Some(column) = column else { break };
            self.flip(column);
            self.columns[column].frozen_until = self.steps + 1;
            changed.push(column);
            total += change;
            if total <= least {
                (least, kept) = (total, changed.len());
            }
            exact.extend(self.program.columns.indexes(column));
            exact.retain(|&row| {
                let row = &self.rows[row as usize];
                row.lower == row.upper && row.place.is_some()
            });
        }
        changed[kept..].iter().for_each(|&column| self.flip(column));
        if let Some(failures) = self.failures.as_mut().filter(|_| kept == 0) {
            self.rows[first].penalty += self.rows[first].rise;
            *failures += 1;
            let fading = if failures.is_multiple_of(CHAIN_FADING.0) {
                self.rows.len()
            } else {
                0
            };
            work += 4 * fading;
            for row in &mut self.rows[..fading] {
                row.penalty -= (row.penalty - row.first_chain_penalty()) * (1.0 - CHAIN_FADING.1);
            }
        }
        work
    }

    /// The least harm that one of so many columns of a broken row does, that column, and the work.
    fn best_in(&mut self, row: usize, most_candidates: usize) -> (f64, Option<usize>, usize) {
        let is_over = self.rows[row].sum > self.rows[row].upper;
        let members = self.program.rows.indexes(row);
        let (before, after) = members.split_at(self.random.usize(..=members.len()));
        let mut work = 100;
        let mut candidates = 0;
        let mut best = (f64::INFINITY, None);
        for column in after.iter().chain(before).map(|&column| column as usize) {
            work += 4;
            let Column {
                is_taken,
                frozen_until,
                ..
            } = self.columns[column];
            if is_taken != is_over || frozen_until > self.steps {
                continue;
            }
            work += 20 + 12 * self.program.columns.indexes(column).len();
            let change = self.change(column);
            if change < best.0 {
                best = (change, Some(column));
            }
            candidates += 1;
            if candidates == most_candidates {
                break;
            }
        }
        (best.0, best.1, work)
    }

    /// What taking or dropping a column would add to the costs and the penalties.
    #[inline]
    fn change(&self, column: usize) -> f64 {
        let sign = if self.columns[column].is_taken {
            -1.0
        } else {
            1.0
        };
        let charges = self.program.columns.line(column).map(|(row, weight)| {
            let row = &self.rows[row];
            row.charge(row.sum + sign * weight as f64) - row.charge(row.sum)
        });
        sign * self.columns[column].reduced_cost + charges.sum::<f64>()
    }

    fn flip(&mut self, column: usize) {
        self.columns[column].is_taken ^= true;
        let sign = if self.columns[column].is_taken {
            1.0
        } else {
            -1.0
        };
        for (row, weight) in self.program.columns.line(column) {
            self.shift(row, sign * weight as f64);
        }
    }

    /// Changes a row's sum, and keeps the list of broken rows in step.
    fn shift(&mut self, index: usize, change: f64) {
        let row = &mut self.rows[index];
        row.sum += change;
        match (row.sum < row.lower || row.sum > row.upper, row.place) {
            (true, None) => {
                row.place = Some(self.broken.len() as u32);
                self.broken.push(index as u32);
            }
            (false, Some(place)) => {
                row.place = None;
                self.broken.swap_remove(place as usize);
                if let Some(&moved) = self.broken.get(place as usize) {
                    self.rows[moved as usize].place = Some(place);
                }
            }
            _ => {}
        }
    }
}
