//! A program's linear relaxation under some fixings: a domain, a simplex and a proof, kept in step.

use std::collections::HashMap;

use quadrille_base::task::{Hold, Meter};

use super::domain::{Domain, State};
use super::program::{Cut, Program};
use super::proof::Proof;
use super::simplex::{Basis, Reach, Simplex, Stop};

/// Bytes that are set aside for each entry of a relaxation, with its factors.
const RELAXATION_BYTES: usize = 96;
/// Pivots for each row before the simplex method is taken to cycle: hard solves, against a stall.
const PIVOTS_PER_ROW: usize = 100;

/// A value this near to 0 or 1 counts as that.
pub const NEARLY_WHOLE: f64 = 1e-6;

pub fn is_fraction(value: f64) -> bool {
    (NEARLY_WHOLE..1.0 - NEARLY_WHOLE).contains(&value)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It is proven that no solution here is under the cutoff.
    Closed,
    /// The values are a best fractional solution.
    Solved,
    /// The values mean nothing.
    Unsolved,
}

/// What came of adding cuts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tightening {
    /// There were none, or there was not the memory.
    Unchanged,
    /// It must be solved again.
    Tighter,
    /// There is no solution with the present fixings, and it is good only for loading.
    Closed,
    /// There is none with the permanent ones, and it is good for nothing.
    Exhausted,
}

/// Fixings and a basis to come back to.
#[derive(Clone, Debug)]
pub struct Snapshot {
    states: Vec<State>,
    basis: Basis,
    rows: usize,
}

impl Snapshot {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.states[..]) + size_of_val(&self.basis[..])
    }
}

/// A basis in terms that hold for the programs made from this one.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// The basic options, with their weights.
    options: Vec<(u32, f32)>,
    /// By name, the prices of the rows that are exact or whose slacks are not basic.
    prices: HashMap<u32, f64>,
}

impl Start {
    /// Notes that one row stands for another from now on.
    pub(super) fn merge(&mut self, kept: u32, dropped: u32) {
        if let Some(price) = self.prices.remove(&dropped) {
            *self.prices.entry(kept).or_default() += price;
        }
    }
}

#[derive(Debug)]
pub struct Relaxation<'a> {
    pub program: Program,
    pub domain: Domain,
    /// That of the last `bound`, if this did not close the node.
    pub proof: Proof,
    /// The meter's reading at which solving stops.
    pub deadline: u64,
    simplex: Simplex,
    /// How much of the domain's trail the simplex knows, and how much holds for good.
    known: usize,
    permanent: usize,
    meter: &'a Meter,
    _memory: Hold<'a>,
}

impl<'a> Relaxation<'a> {
    /// Gives nothing if there is not the memory.
    pub async fn new(
        program: Program,
        domain: Domain,
        start: &Start,
        meter: &'a Meter,
    ) -> Option<Relaxation<'a>> {
        let lines = program.row_count() + program.column_count() / 4;
        let memory = meter.hold(RELAXATION_BYTES.saturating_mul(program.size() + 8 * lines))?;
        let price = |row: usize| start.prices.get(&program.names[row]).copied();
        let mut simplex = Simplex::new(&program, |row| price(row).unwrap_or(0.0));
        meter.spend(20 * program.size()).await;
        let options = start.options.iter();
        let columns = options
            .filter_map(|&(option, weight)| Some((program.column_of(option)? as u32, weight)));
        let slacks = (0..program.row_count())
            .filter(|&row| price(row).is_none())
            .map(|row| ((program.column_count() + row) as u32, 1.0));
        let basis = columns.chain(slacks).collect();
        simplex.load(domain.states(), &basis, meter).await;
        Some(Relaxation {
            known: domain.trail().len(),
            permanent: domain.trail().len(),
            program,
            domain,
            proof: Proof::default(),
            deadline: u64::MAX,
            simplex,
            meter,
            _memory: memory,
        })
    }

    pub fn start(&mut self) -> Start {
        let prices = self.prices();
        self.meter.book(100 * prices.len());
        let options = &self.program.options;
        let named =
            |(variable, weight): (u32, f32)| Some((*options.get(variable as usize)?, weight));
        let is_priced = |&row: &usize| self.is_tight(row) || self.program.spans[row].is_exact();
        let priced = (0..prices.len()).filter(is_priced);
        Start {
            options: self.simplex.basis().into_iter().filter_map(named).collect(),
            prices: priced
                .map(|row| (self.program.names[row], prices[row]))
                .collect(),
        }
    }

    pub fn is_tight(&self, row: usize) -> bool {
        !self.simplex.is_slack_basic(row)
    }

    pub fn fix(&mut self, column: usize, state: State) {
        self.domain.fix(&self.program, column, state);
    }

    /// Makes the fixings that are forced. Says false if there is no solution.
    pub fn settle(&mut self) -> bool {
        let is_possible = self.domain.settle(&self.program);
        self.meter.book(self.domain.take_work());
        is_possible
    }

    pub fn snapshot(&self) -> Snapshot {
        self.meter
            .book(self.program.column_count() / 4 + 4 * self.program.row_count());
        Snapshot {
            states: self.domain.states().to_vec(),
            basis: self.simplex.basis(),
            rows: self.program.row_count(),
        }
    }

    /// Returns to a snapshot, and makes more fixings. If it says false there is no solution, and
    /// it is good only for loading again.
    pub async fn load(&mut self, snapshot: &Snapshot, fixings: &[(usize, State)]) -> bool {
        self.domain.undo(&self.program, self.permanent);
        for (column, &state) in snapshot.states.iter().enumerate() {
            if state != State::Free {
                self.fix(column, state);
            }
        }
        for &(column, state) in fixings {
            self.fix(column, state);
        }
        if !self.settle() {
            return false;
        }
        self.known = self.domain.trail().len();
        let states = self.domain.states();
        // Rows that have been added since begin with their slacks.
        let first = self.program.column_count();
        let added = first + snapshot.rows..first + self.program.row_count();
        let mut basis = snapshot.basis.clone();
        basis.extend(added.map(|slack| (slack as u32, 1.0)));
        self.simplex.load(states, &basis, self.meter).await;
        true
    }

    /// Adds rows that every solution obeys. Snapshots stay good.
    pub async fn tighten(&mut self, cuts: &[Cut]) -> Tightening {
        if cuts.is_empty() {
            return Tightening::Unchanged;
        }
        let present = self.snapshot();
        let program = self.program.clone().with_rows(|_| true, cuts);
        let mut domain = Domain::new(&program);
        for column in self.domain.trail()[..self.permanent]
            .iter()
            .map(|&it| it as usize)
        {
            domain.fix(&program, column, self.domain.states()[column]);
        }
        self.meter.spend(20 * program.size()).await;
        if !domain.settle(&program) {
            return Tightening::Exhausted;
        }
        let Some(tighter) = Relaxation::new(program, domain, &self.start(), self.meter).await
        else {
            return Tightening::Unchanged;
        };
        *self = Relaxation {
            deadline: self.deadline,
            ..tighter
        };
        match self.load(&present, &[]).await {
            true => Tightening::Tighter,
            false => Tightening::Closed,
        }
    }

    /// Drops the fixings that are not permanent, and adds for good those that a proof from that
    /// state decides. Says false if there is no solution. Either way it is good only for loading.
    pub fn fix_for_good(&mut self, proof: &Proof, cutoff: Option<i128>) -> bool {
        self.domain.undo(&self.program, self.permanent);
        self.proof.clone_from(proof);
        self.fix_by_cost(cutoff);
        let is_possible = self.settle();
        self.make_permanent();
        is_possible
    }

    /// Whether a fixing since the last solve disagrees with the values.
    pub fn is_outdated(&self) -> bool {
        self.domain.trail()[self.known..].iter().any(|&column| {
            let is_taken = self.domain.states()[column as usize] == State::Taken;
            (self.value(column as usize) - f64::from(is_taken)).abs() > NEARLY_WHOLE
        })
    }

    pub fn into_parts(self) -> (Program, Domain) {
        (self.program, self.domain)
    }

    /// Says that the present fixings, which are settled, will never be undone.
    pub fn make_permanent(&mut self) {
        self.permanent = self.domain.trail().len();
    }

    fn tell_simplex(&mut self) {
        let fresh = &self.domain.trail()[self.known..];
        for column in fresh.iter().map(|&column| column as usize) {
            let is_taken = self.domain.states()[column] == State::Taken;
            self.simplex.fix(column, is_taken);
        }
        self.meter.book(12 * fresh.len());
        self.known = self.domain.trail().len();
    }

    fn reach(&self, cutoff: Option<i128>) -> Reach {
        // The margin is more than the perturbation adds.
        let ceiling = self.program.allowance(cutoff) as f64 + 0.2 * self.program.granule as f64;
        Reach {
            ceiling,
            pivots: PIVOTS_PER_ROW * (self.program.row_count() + 100),
            deadline: self.deadline,
            is_trial: false,
        }
    }

    async fn run(&mut self, reach: Reach) -> Stop {
        self.tell_simplex();
        if !reach.is_trial {
            self.simplex.narrow(self.domain.free_count(), self.meter);
        }
        self.simplex.run(reach, self.meter).await
    }

    /// Solves with nothing proven. Says whether it found a fractional solution under the cutoff.
    pub async fn guess(&mut self, cutoff: Option<i128>) -> bool {
        self.settle() && self.run(self.reach(cutoff)).await == Stop::Optimal
    }

    /// The same with no cutoff, and with nothing fixed but what the domain has.
    pub async fn solve_unsettled(&mut self) -> bool {
        self.run(self.reach(None)).await == Stop::Optimal
    }

    /// Solves, and proves what it finds.
    pub async fn bound(&mut self, cutoff: Option<i128>) -> Outcome {
        if !self.settle() {
            return Outcome::Closed;
        }
        let mut reach = self.reach(cutoff);
        loop {
            let stop = self.run(reach).await;
            if self.proves_closed(stop, cutoff) {
                return Outcome::Closed;
            }
            match stop {
                Stop::Optimal => return Outcome::Solved,
                Stop::TooDear => reach.ceiling = f64::INFINITY,
                Stop::Infeasible | Stop::Unfinished => return Outcome::Unsolved,
            }
        }
    }

    /// Solves with nothing fixed but what the domain has. Gives the multipliers of the rows that
    /// should show it to be infeasible, if it seems so.
    pub(super) async fn find_ray(&mut self) -> Option<Vec<f64>> {
        let reach = Reach {
            ceiling: f64::INFINITY,
            ..self.reach(None)
        };
        (self.run(reach).await == Stop::Infeasible).then(|| self.simplex.ray())
    }

    fn proves_closed(&mut self, stop: Stop, cutoff: Option<i128>) -> bool {
        let program = &self.program;
        let states = self.domain.states();
        if stop == Stop::Infeasible {
            let (is_refuted, work) = self.proof.refute(program, states, &self.simplex.ray());
            self.meter.book(work);
            if is_refuted {
                return true;
            }
        }
        let multipliers = self.simplex.multipliers(self.meter);
        self.meter
            .book(self.proof.bound_cost(program, states, &multipliers));
        self.floor() - program.base_cost > program.allowance(cutoff)
    }

    /// No solution here costs less, by the last proof.
    pub fn floor(&self) -> i128 {
        self.proof.floor(&self.program)
    }

    /// Fixes the columns that the last proof decides. That leaves the values as they are, but what
    /// it forces may not.
    pub fn fix_by_cost(&mut self, cutoff: Option<i128>) {
        let allowance = self.program.allowance(cutoff);
        for column in 0..self.program.column_count() {
            if self.domain.is_free(column)
                && let Some(state) = self.proof.verdict(column, allowance)
            {
                self.fix(column, state);
            }
        }
        self.meter
            .book(2 * self.program.column_count() + 10 * self.domain.free_count());
    }

    /// Prepares for `try_fixing`. The domain must be settled.
    pub async fn begin_trials(&mut self) {
        self.tell_simplex();
        self.simplex.narrow(self.domain.free_count(), self.meter);
        self.simplex.save(self.meter).await;
    }

    /// Makes some fixings and pivots, and undoes them. Gives the objective that they reached, or
    /// nothing if it is proven that no solution with those fixings is under the cutoff.
    pub async fn try_fixing(
        &mut self,
        fixings: &[(usize, State)],
        cutoff: Option<i128>,
        pivots: usize,
    ) -> Option<f64> {
        let length = self.domain.trail().len();
        for &(column, state) in fixings {
            self.fix(column, state);
        }
        let mut objective = None;
        if self.settle() {
            let reach = Reach {
                pivots,
                is_trial: true,
                ..self.reach(cutoff)
            };
            let stop = self.run(reach).await;
            let seems_closed = matches!(stop, Stop::Infeasible | Stop::TooDear);
            if !(seems_closed && self.proves_closed(stop, cutoff)) {
                objective = Some(self.objective());
            }
            self.simplex.restore(self.meter);
        }
        self.domain.undo(&self.program, length);
        self.known = length;
        objective
    }

    /// Per row: its price by the present basis.
    pub fn prices(&mut self) -> Vec<f64> {
        self.simplex.multipliers(self.meter)
    }

    /// Per row: its multiplier in the sum that has a basic column once, and no other.
    pub fn inverse_row(&mut self, column: usize) -> Vec<f64> {
        self.simplex.inverse_row(column, self.meter)
    }

    /// About the least that the columns can cost.
    pub fn objective(&self) -> f64 {
        self.simplex.objective()
    }

    pub fn value(&self, column: usize) -> f64 {
        self.simplex.value(column)
    }

    /// The free columns that are neither 0 nor 1, with their values.
    pub fn fractions(&self) -> Vec<(usize, f64)> {
        self.meter.book(6 * self.program.row_count());
        let is_split =
            |&(column, value): &(usize, f64)| is_fraction(value) && self.domain.is_free(column);
        self.simplex.basic_columns().filter(is_split).collect()
    }

    /// The options that the values round to, if those are a solution.
    pub fn rounded_solution(&self) -> Option<Vec<u32>> {
        let columns = 0..self.program.column_count();
        self.meter
            .book(5 * columns.len() + 20 * self.program.row_count());
        let chosen = Vec::from_iter(columns.filter(|&column| self.value(column) > 0.5));
        let is_solution = self.program.accepts(&chosen);
        is_solution.then(|| self.program.solution(&chosen))
    }
}
