//! A bounded dual simplex method, which goes on from any basis.
//!
//! The variables are the program's columns, then a slack for each row, which is minus its sum.
//! Every variable has two finite bounds, so any basis is made dual feasible by putting each
//! nonbasic variable at the bound that its reduced cost favors, and there is no first phase. The
//! costs are perturbed against stalling. Nothing here is exact, and nothing here is trusted.

mod factor;
mod markowitz;
mod pivot;
mod ratio;

use quadrille_base::task::Meter;

use super::domain::State;
use super::program::Program;
use super::sparse::Sparse;
use factor::{Factor, Mark};
use ratio::RatioTest;

/// About the most that perturbing adds to a cost, in its units: no stalling, against the bound.
const PERTURBATION: f64 = 0.05;

/// A value this far outside its bounds counts as within them.
const PRIMAL_TOLERANCE: f64 = 1e-7;
/// A reduced cost this far on the wrong side of zero counts as zero.
const DUAL_TOLERANCE: f64 = 1e-8;
/// Costs are scaled down to this, so that their rounding errors stay within the tolerance.
const LARGEST_COST: f64 = 1e7;
const NONBASIC: u32 = u32::MAX;

/// The basic variables, each with its steepest-edge weight. It may have too few or too many.
pub type Basis = Vec<(u32, f32)>;

/// Why the method stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Optimal,
    /// A row cannot be mended, as [`Simplex::ray`] should show.
    Infeasible,
    /// The objective has passed the ceiling.
    TooDear,
    /// The pivots allowed are used up, or rounding errors or the factors have got out of hand.
    Unfinished,
}

/// How far one run may go.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    pub ceiling: f64,
    pub pivots: usize,
    /// The meter's reading at which to stop.
    pub deadline: u64,
    /// Whether it will be undone, and so must keep its factors.
    pub is_trial: bool,
}

/// All that pivots and fixings change, but for the factors.
#[derive(Debug, Default)]
struct Point {
    /// Per variable.
    lower: Vec<f64>,
    upper: Vec<f64>,
    /// 1 at its lower bound, -1 at its upper bound, and 0 if it is basic or fixed.
    sides: Vec<i8>,
    /// Kept up only where the side is not 0.
    reduced: Vec<f64>,
    positions: Vec<u32>,
    /// Per position in the basis.
    basics: Vec<Basic>,
    objective: f64,
}

#[derive(Clone, Copy, Debug)]
struct Basic {
    variable: usize,
    value: f64,
    lower: f64,
    upper: f64,
    /// The squared length of its row of the inverse.
    weight: f64,
}

impl Point {
    fn copy_from(&mut self, other: &Point) {
        self.lower.clone_from(&other.lower);
        self.upper.clone_from(&other.upper);
        self.sides.clone_from(&other.sides);
        self.reduced.clone_from(&other.reduced);
        self.positions.clone_from(&other.positions);
        self.basics.clone_from(&other.basics);
        self.objective = other.objective;
    }

    fn nonbasic_value(&self, variable: usize) -> f64 {
        if self.sides[variable] < 0 {
            self.upper[variable]
        } else {
            self.lower[variable]
        }
    }

    fn make_basic(&mut self, variable: usize, position: usize, value: f64, weight: f64) -> Basic {
        self.positions[variable] = position as u32;
        self.sides[variable] = 0;
        Basic {
            variable,
            value,
            lower: self.lower[variable],
            upper: self.upper[variable],
            weight,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Simplex {
    width: usize,
    height: usize,
    /// Per variable, with each row scaled to a largest entry of 1.
    columns: Sparse<f64>,
    costs: Vec<f64>,
    /// Per row: what it was multiplied by, and whether its entries are all 1.
    row_scales: Vec<f64>,
    is_plain: Vec<bool>,
    /// What the costs were divided by.
    cost_unit: f64,
    /// What the slacks add to every solution.
    slack_cost: f64,
    /// The columns that pivots look at, which include all the free ones, and those by rows.
    active: Vec<u32>,
    rows: Sparse<f64>,
    point: Point,
    factor: Factor,
    /// Whether the factors are those of the basis.
    is_factored: bool,
    saved: Point,
    saved_factor: Mark,
    /// Per row: the change in its sum that the basic values do not yet allow for.
    drift: Vec<f64>,
    has_drift: bool,
    scratch: pivot::Scratch,
    ratio_test: RatioTest,
}

impl Simplex {
    /// It is good for nothing until it is loaded.
    ///
    /// The slack of an exact row cannot move, so it may have any cost. It gets that which gives the
    /// row its price in `prices` while the slack is basic, so that a basis with holes in it is
    /// still near to the one that it came from.
    pub fn new(program: &Program, prices: impl Fn(usize) -> f64) -> Simplex {
        let width = program.column_count();
        let height = program.row_count();
        let heaviest = program.heaviest.iter();
        let row_scales = Vec::from_iter(heaviest.map(|&most| (most.max(1) as f64).recip()));
        let mut columns = Sparse::default();
        for column in 0..width {
            let terms = program.columns.line(column);
            columns.push_line(terms.map(|(row, weight)| (row, weight as f64 * row_scales[row])));
        }
        let mut point = Point {
            lower: vec![0.0; width],
            upper: vec![1.0; width],
            sides: vec![1; width + height],
            reduced: vec![0.0; width + height],
            positions: vec![NONBASIC; width + height],
            ..Point::default()
        };
        for (row, span) in program.spans.iter().enumerate() {
            columns.push_line([(row, 1.0)]);
            point.lower.push(-(span.upper as f64) * row_scales[row]);
            point.upper.push(-(span.lower as f64) * row_scales[row]);
        }
        let (mut costs, cost_unit) = perturbed_costs(program);
        let mut slack_cost = 0.0;
        for row in (0..height).filter(|&row| program.spans[row].is_exact()) {
            costs[width + row] = prices(row) / (row_scales[row] * cost_unit);
            slack_cost += costs[width + row] * point.lower[width + row];
        }
        Simplex {
            width,
            height,
            columns,
            costs,
            row_scales,
            is_plain: program.heaviest.iter().map(|&most| most == 1).collect(),
            cost_unit,
            slack_cost,
            point,
            drift: vec![0.0; height],
            scratch: pivot::Scratch::new(width, height),
            ..Simplex::default()
        }
    }

    /// Starts from a basis, with the columns in these states.
    pub async fn load(&mut self, states: &[State], basis: &Basis, meter: &Meter) {
        self.active.clear();
        for (column, &state) in states.iter().enumerate() {
            self.point.lower[column] = f64::from(state == State::Taken);
            self.point.upper[column] = f64::from(state != State::Dead);
            self.point.sides[column] *= i8::from(state == State::Free);
            if state == State::Free {
                self.active.push(column as u32);
            }
        }
        meter.book(8 * self.width);
        self.index_active(meter);
        self.install(basis, meter).await;
    }

    pub fn basis(&self) -> Basis {
        let basics = self.point.basics.iter();
        Vec::from_iter(basics.map(|basic| (basic.variable as u32, basic.weight as f32)))
    }

    fn index_active(&mut self, meter: &Meter) {
        let active = self.active.iter().map(|&column| column as usize);
        self.rows.transpose_from(&self.columns, active, self.height);
        meter.book(40 * self.active.len() + 7 * self.rows.entry_count());
    }

    /// Stops looking at the columns that have been fixed, if they are many.
    pub fn narrow(&mut self, free_count: usize, meter: &Meter) {
        if 4 * free_count < 3 * self.active.len() {
            let point = &self.point;
            let is_free = |column: usize| point.lower[column] < point.upper[column];
            self.active.retain(|&column| is_free(column as usize));
            self.index_active(meter);
        }
    }

    /// Factors a basis, mending it if it is singular, and computes all else from it.
    async fn install(&mut self, basis: &Basis, meter: &Meter) {
        let mut slack_weights = vec![None; self.height];
        let mut chosen = Vec::new();
        let mut weights = Vec::new();
        for &(variable, weight) in basis {
            if let Some(row) = (variable as usize).checked_sub(self.width) {
                slack_weights[row] = Some(weight);
            } else {
                chosen.push(variable as usize);
                weights.push(weight);
            }
        }
        let is_unit = Vec::from_iter(slack_weights.iter().map(Option::is_some));
        let factor = &mut self.factor;
        let places = factor.build(&self.columns, &chosen, &is_unit, meter);
        let places = places.await;
        self.is_factored = places.is_some();
        let Some(places) = places else { return };
        for basic in self.point.basics.drain(..) {
            self.point.positions[basic.variable] = NONBASIC;
        }
        for (row, place) in places.into_iter().enumerate() {
            let (variable, weight) = match place {
                Some(place) => (chosen[place], weights[place]),
                None => (self.width + row, slack_weights[row].unwrap_or(1.0)),
            };
            let basic = self.point.make_basic(variable, row, 0.0, weight.into());
            self.point.basics.push(basic);
        }
        let work = self.compute_reduced_costs() + self.compute_values();
        meter.spend(work).await;
    }

    fn prices(&mut self) -> (Vec<f64>, usize) {
        let basics = self.point.basics.iter();
        let mut prices = Vec::from_iter(basics.map(|basic| self.costs[basic.variable]));
        let work = self.factor.solve_transposed(&mut prices);
        (prices, work + 5 * self.height)
    }

    /// Also puts each nonbasic variable at the bound that its reduced cost favors.
    fn compute_reduced_costs(&mut self) -> usize {
        let (prices, work) = self.prices();
        let point = &mut self.point;
        let active = self.active.iter().map(|&column| column as usize);
        for variable in active.chain(self.width..self.width + self.height) {
            let is_fixed = point.lower[variable] >= point.upper[variable];
            if is_fixed || point.positions[variable] != NONBASIC {
                point.sides[variable] = 0;
                continue;
            }
            let paid = self
                .columns
                .line(variable)
                .map(|(row, entry)| prices[row] * entry);
            let reduced = self.costs[variable] - paid.sum::<f64>();
            point.reduced[variable] = reduced;
            if reduced.abs() > 10.0 * DUAL_TOLERANCE || point.sides[variable] == 0 {
                point.sides[variable] = if reduced < 0.0 { -1 } else { 1 };
            }
        }
        work + 25 * (self.active.len() + self.height) + 3 * self.rows.entry_count()
    }

    fn compute_values(&mut self) -> usize {
        self.drift.fill(0.0);
        let mut objective = -self.slack_cost;
        for variable in 0..self.width + self.height {
            let value = self.point.nonbasic_value(variable);
            if value != 0.0 && self.point.positions[variable] == NONBASIC {
                objective += value * self.costs[variable];
                self.shift(variable, value);
            }
        }
        self.point
            .basics
            .iter_mut()
            .for_each(|basic| basic.value = 0.0);
        let work = self.absorb_drift();
        let basics = self.point.basics.iter();
        let basic_costs = basics.map(|basic| basic.value * self.costs[basic.variable]);
        self.point.objective = objective + basic_costs.sum::<f64>();
        work + 4 * self.width + 20 * self.height
    }

    /// Notes that a nonbasic variable has moved.
    fn shift(&mut self, variable: usize, change: f64) {
        for (row, entry) in self.columns.line(variable) {
            self.drift[row] += entry * change;
        }
        self.has_drift = true;
    }

    fn absorb_drift(&mut self) -> usize {
        if !std::mem::take(&mut self.has_drift) {
            return 0;
        }
        let work = self.factor.solve(&mut self.drift);
        for (basic, drift) in self.point.basics.iter_mut().zip(&mut self.drift) {
            basic.value -= std::mem::take(drift);
        }
        work + 2 * self.height
    }

    /// Fixes a free column.
    pub fn fix(&mut self, column: usize, is_taken: bool) {
        let value = f64::from(is_taken);
        let change = value - self.point.nonbasic_value(column);
        let point = &mut self.point;
        point.lower[column] = value;
        point.upper[column] = value;
        point.sides[column] = 0;
        if let Some(basic) = point.basics.get_mut(point.positions[column] as usize) {
            basic.lower = value;
            basic.upper = value;
        } else if change != 0.0 {
            point.objective += change * point.reduced[column];
            self.shift(column, change);
        }
    }

    /// Remembers the present state, to come back to after each of some trials.
    pub async fn save(&mut self, meter: &Meter) {
        if self.factor.update_count() > 8 {
            self.install(&self.basis(), meter).await;
        }
        meter.book(self.absorb_drift() + 3 * self.width + 6 * self.height);
        self.saved.copy_from(&self.point);
        self.saved_factor = self.factor.mark();
    }

    pub fn restore(&mut self, meter: &Meter) {
        self.point.copy_from(&self.saved);
        self.factor.go_back(self.saved_factor);
        self.drift.fill(0.0);
        self.has_drift = false;
        meter.book(3 * self.width + 6 * self.height);
    }

    pub async fn run(&mut self, reach: Reach, meter: &Meter) -> Stop {
        let refresh_work = 25 * self.active.len() + 3 * self.rows.entry_count();
        let mut is_suspect = false;
        for _ in 0..reach.pivots {
            if !reach.is_trial && (is_suspect || self.factor.is_stale(refresh_work)) {
                self.install(&self.basis(), meter).await;
            }
            if !self.is_factored || meter.spent() > reach.deadline {
                break;
            }
            meter.book(self.absorb_drift());
            if self.objective() > reach.ceiling {
                return Stop::TooDear;
            }
            let (stop, work) = self.pivot();
            meter.spend(work).await;
            is_suspect = stop == Some(Stop::Unfinished);
            let can_mend = is_suspect && !reach.is_trial && self.factor.update_count() > 0;
            if let Some(stop) = stop.filter(|_| !can_mend) {
                return stop;
            }
        }
        Stop::Unfinished
    }

    /// About the least that the columns can cost, by the present basis.
    pub fn objective(&self) -> f64 {
        self.point.objective * self.cost_unit
    }

    pub fn value(&self, column: usize) -> f64 {
        let position = self.point.positions[column] as usize;
        match self.point.basics.get(position) {
            Some(basic) => basic.value,
            None => self.point.nonbasic_value(column),
        }
    }

    /// The basic columns, with their values. The others are at 0 or 1.
    pub fn basic_columns(&self) -> impl Iterator<Item = (usize, f64)> {
        let basics = self.point.basics.iter();
        basics
            .filter(|basic| basic.variable < self.width)
            .map(|basic| (basic.variable, basic.value))
    }

    pub fn is_slack_basic(&self, row: usize) -> bool {
        self.point.positions[self.width + row] != NONBASIC
    }

    /// Per row of the program: the multiplier that the basis gives it.
    pub fn multipliers(&mut self, meter: &Meter) -> Vec<f64> {
        if !self.is_factored {
            return vec![0.0; self.height];
        }
        let (mut prices, work) = self.prices();
        meter.book(work);
        for (price, scale) in prices.iter_mut().zip(&self.row_scales) {
            *price *= scale * self.cost_unit;
        }
        prices
    }

    /// Per row of the program: its entry in a basic column's row of the inverse.
    pub fn inverse_row(&mut self, column: usize, meter: &Meter) -> Vec<f64> {
        let mut row = vec![0.0; self.height];
        row[self.point.positions[column] as usize] = 1.0;
        meter.book(self.factor.solve_transposed(&mut row) + 5 * self.height);
        row.iter()
            .zip(&self.row_scales)
            .map(|(entry, scale)| entry * scale)
            .collect()
    }

    /// Per row of the program: its multiplier in the refutation that the last run found.
    pub fn ray(&self) -> Vec<f64> {
        let pairs = self.scratch.inverse_row.iter().zip(&self.row_scales);
        pairs.map(|(entry, scale)| entry * scale).collect()
    }
}

/// Per variable: its cost, raised a little at random. Also gives the unit that they are in.
fn perturbed_costs(program: &Program) -> (Vec<f64>, f64) {
    let granule = program.granule as f64;
    let largest = program.costs.iter().map(|cost| cost.unsigned_abs()).max();
    let unit = granule.max(largest.unwrap_or(0) as f64 / LARGEST_COST);
    let even_share = PERTURBATION * granule / unit / (program.row_count() + 100) as f64;
    let size = even_share.max(30.0 * DUAL_TOLERANCE);
    let perturb = |(&cost, &option): (&i64, &u32)| {
        let random = fastrand::Rng::with_seed(option.into()).fork().f64();
        cost as f64 / unit + size * (0.5 + 0.5 * random)
    };
    let mut costs = Vec::from_iter(program.costs.iter().zip(&program.options).map(perturb));
    costs.resize(program.column_count() + program.row_count(), 0.0);
    (costs, unit)
}
