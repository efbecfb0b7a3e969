//! Minimizing. The cost is a sum of literals, whose limit falls with each better solution. Turns of
//! that search alternate with turns that raise the bound by cores (Morgado, Dodaro and
//! Marques-Silva, 2014).
//!
//! A *core* is a set of dear literals of which one must hold. The least of their weights moves into
//! the bound, and comes back on a spare variable that holds if two of them do. Once that is in a
//! core, another stands for three, and so on. Throughout, a solution costs at least the bound and
//! the weights of the literals that hold in it.
//!
//! A cost that is a sum of integers is an integer too, whose upper bound is the limit. The bounds of its
//! parts are the dear literals. If it has one part, or a lazy one, turns of cores give way to *probes*,
//! which assume a cost between the bound and the limit.

use quadrille_base::{Bounds, Lists, Pace, Problem, Sort};

use super::formula::{Formula, Term};
use super::integers::{Cost, Inequalities};
use super::literal::Literal;
use super::propagate::Propagator;
use super::trail::{Reason, Trail};

/// Work of the first turn of each kind: trying both soon, against letting each get somewhere.
const TURN_WORK: u64 = 3_000_000;
/// With integers, turns of cores are as long as the others while each closes this part of the gap, and never
/// shorter than this part of them: the bound, against a proof that only the limit will give.
const CLOSING: (f64, f64) = (1.0 / 3.0, 0.03);
/// Each stratum takes in weights this many times lighter: large steps of the bound, against rounds.
const STRATUM_RATIO: u128 = 2;

/// At least `least` of some literals hold, which costs `weight`.
#[derive(Debug)]
struct Excess {
    literals: Vec<Literal>,
    least: usize,
    weight: u128,
}

#[derive(Debug)]
pub(super) struct Objective {
    /// The cost is `base` and the load of this sum.
    sum: u32,
    base: i128,
    /// What a solution must cost less than, and whether the sum has been told.
    cutoff: Option<i128>,
    is_stale: bool,
    /// Whether any one cheapest solution will do, which cores take for granted.
    pub wants_one: bool,
    bound: i128,
    /// The cost as an integer, and its least value at the root.
    cost: Option<Cost>,
    least: i128,
    /// In a turn of probes: that the cost is above the one that is tried, and how many have had no outcome.
    probe: Option<Literal>,
    misses: u32,
    /// Per literal.
    weights: Vec<u128>,
    /// The literals that have had a weight.
    dear: Vec<Literal>,
    /// The least weight that is assumed away.
    stratum: u128,
    /// From `first_spare` on: what each variable stands for, until it is in a core.
    excesses: Vec<Option<Excess>>,
    first_spare: usize,
    /// Those that get a variable once no more cores are found without them.
    waiting: Vec<Excess>,
    is_satisfied: bool,
    /// In a turn of cores: the literals to deny before any other decision, and how many are.
    denied: Vec<Literal>,
    next_denied: usize,
    /// The level of the last of those decisions.
    pub level: u32,
    /// The gap when this turn began, and the length of a turn of cores against one of the others.
    gap: f64,
    effort: f64,
    has_integers: bool,
    turn_work: u64,
    turns: u64,
    turn_end: u64,
}

/// The weights of the bounds of a cost's parts, if it is to have cores, and its least value.
fn terms_of_bounds(cost: &Cost, inequalities: &Inequalities) -> (Vec<Term>, i128) {
    let is_lazy = cost
        .parts
        .iter()
        .any(|it| inequalities.is_lazy[it.0 as usize]);
    let (mut terms, mut base) = (Vec::new(), cost.constant);
    for &(view, factor) in &cost.parts {
        base += factor * inequalities.least(view);
        terms.extend(
            inequalities.steps[view as usize]
                .windows(2)
                .map(|pair| Term {
                    literal: pair[1].1,
                    coefficient: (factor * (pair[1].0 - pair[0].0)) as u64,
                }),
        );
    }
    terms.retain(|_| !is_lazy && cost.parts.len() > 1);
    (terms, base.into())
}

/// The costs of the options, less what each item that occurs once costs at least, and the least cost.
fn terms_of_options(problem: &Problem, options: &[Literal]) -> (Vec<Term>, i128) {
    let entries = (0..problem.option_count()).flat_map(|option| {
        let items = problem.primaries(option as u32).iter();
        items.map(move |&item| (item as usize, option))
    });
    let holders = Lists::grouped(problem.primary_count(), entries);
    let mut costs = problem.costs.clone();
    let mut base = 0;
    for (options, &bounds) in holders.iter().zip(&problem.bounds) {
        let own = options.iter().map(|&option| costs[option]);
        let least = own.clone().min().unwrap_or(0);
        if bounds == Bounds::ONCE && own.max().unwrap_or(0).checked_sub(least).is_some() {
            options.iter().for_each(|&option| costs[option] -= least);
            base += i128::from(least);
        }
    }
    let mut terms = Vec::new();
    for (&cost, taken) in costs.iter().zip(options) {
        base += i128::from(cost.min(0));
        terms.extend((cost != 0).then_some(Term {
            literal: taken.signed(cost > 0),
            coefficient: cost.unsigned_abs(),
        }));
    }
    (terms, base)
}

impl Objective {
    /// Adds its sum and its spare variables to the formula.
    pub fn new(problem: &Problem, formula: &mut Formula, wants_one: bool, pace: Pace) -> Objective {
        let (mut terms, base) = match &formula.cost {
            Some(cost) => terms_of_bounds(cost, &formula.inequalities),
            None => terms_of_options(problem, &formula.options),
        };
        terms.arrange_by_key(|term| std::cmp::Reverse(term.coefficient));
        let first_spare = formula.variables;
        formula.spares = if wants_one { 2 * terms.len() } else { 0 };
        formula.variables += formula.spares;
        let mut weights = vec![0; 2 * formula.variables];
        let mut dear = Vec::new();
        for term in &terms {
            dear.extend((weights[term.literal.index()] == 0).then_some(term.literal));
            weights[term.literal.index()] += u128::from(term.coefficient);
        }
        formula
            .sums
            .push(terms.into_iter().filter(|_| formula.cost.is_none()));
        formula.limits.push(u128::MAX);
        Objective {
            sum: formula.limits.len() as u32 - 1,
            base,
            cutoff: None,
            is_stale: false,
            wants_one,
            bound: base,
            cost: formula.cost.take(),
            least: base,
            probe: None,
            misses: 0,
            weights,
            dear,
            stratum: u128::MAX,
            excesses: Vec::new(),
            first_spare,
            waiting: Vec::new(),
            is_satisfied: true,
            denied: Vec::new(),
            next_denied: 0,
            level: 0,
            turn_work: pace.wait(TURN_WORK).max(3000),
            gap: 1.0,
            effort: 1.0,
            has_integers: problem.integers.is_some(),
            turns: 0,
            turn_end: 0,
        }
    }

    /// No solution under the cutoff costs less than this.
    pub fn bound(&self) -> i128 {
        self.bound.max(self.least)
    }

    /// The least that the cost can be now, if it is an integer.
    fn least_now(&self, propagator: &Propagator) -> Option<i128> {
        let Cost {
            constant, total, ..
        } = self.cost.as_ref()?;
        Some((constant + total.1 * propagator.range(total.0).0).into())
    }

    pub fn cut_off(&mut self, cutoff: i128) {
        if self.cutoff.is_none_or(|known| cutoff < known) {
            self.cutoff = Some(cutoff);
            self.is_stale = true;
        }
    }

    /// Takes in the solution on the trail, which it will not come to again if it `wants_one`.
    pub fn note_solution(&mut self, propagator: &Propagator) {
        self.is_satisfied |= self.seeks_cores();
        if self.wants_one {
            let load = propagator.loads[self.sum as usize] as i128;
            self.cut_off(self.least_now(propagator).unwrap_or(self.base + load));
            self.is_stale = true;
            self.misses -= self.probe.take().map_or(0, |_| self.misses.min(2));
        }
    }

    fn seeks_cores(&self) -> bool {
        self.turns % 2 == 1
    }

    fn is_turn_over(&self, work: u64) -> bool {
        self.wants_one && self.cutoff.is_some() && work >= self.turn_end
    }

    /// Whether it has something to do at the root, after this much `work` in all.
    pub fn is_due(&self, work: u64) -> bool {
        self.is_stale || self.is_turn_over(work)
    }

    /// Does that, to a propagated root. Says whether there may still be a cheaper solution.
    pub fn update(&mut self, propagator: &mut Propagator, work: u64) -> bool {
        let cutoff = self.cutoff.expect("nothing is due without one");
        self.is_stale = false;
        self.least = self.least_now(propagator).unwrap_or(self.least);
        if self.is_turn_over(work) {
            self.switch((cutoff - self.bound()) as f64, work);
        }
        if cutoff <= self.bound() || !propagator.limit(self.sum, (cutoff - 1 - self.base) as u128) {
            return false;
        }
        self.next_denied = 0;
        self.denied.clear();
        self.misses = match self.probe.take() {
            Some(probe) if propagator.trail.is_open(probe) => self.misses + 1,
            Some(_) => self.misses.saturating_sub(2),
            None => self.misses,
        };
        if let Some(Cost {
            constant,
            total: (view, factor),
            ..
        }) = self.cost
        {
            let (low, high) = propagator.range(view);
            let most = (cutoff - 1 - i128::from(constant)).div_euclid(factor.into());
            if most < high.into() {
                let within = propagator.at_most(view, most as i64);
                propagator.trail.assign(within, Reason::None);
                // It goes on once that has been propagated.
                self.is_stale = true;
                return true;
            }
            if self.dear.is_empty() && self.seeks_cores() && low < high {
                // Those that have no outcome are tried nearer to each end in turn.
                let distance = (high - low) >> (1 + self.misses.div_ceil(2)).min(62);
                let tried = if self.misses.is_multiple_of(2) {
                    low + distance
                } else {
                    high - distance.max(1)
                };
                self.probe = Some(!propagator.at_most(view, tried));
                self.denied.extend(self.probe);
                return true;
            }
        }
        if self.seeks_cores() && std::mem::take(&mut self.is_satisfied) {
            self.widen(propagator);
        }
        propagator.work += 20 * self.dear.len() as u64;
        for &literal in &self.dear {
            let weight = self.weights[literal.index()];
            if weight >= (cutoff - self.bound) as u128 && propagator.trail.is_open(literal) {
                propagator.trail.assign(!literal, Reason::None);
            } else if weight >= self.stratum && self.seeks_cores() {
                self.denied.push(literal);
            }
        }
        true
    }

    fn switch(&mut self, gap: f64, work: u64) {
        if self.seeks_cores() && self.has_integers {
            let closed = 1.0 - gap / self.gap;
            self.effort = (self.effort + closed / CLOSING.0).min(2.0) / 2.0;
        }
        self.gap = gap;
        self.turns += 1;
        let share = if self.seeks_cores() {
            self.effort.max(CLOSING.1)
        } else {
            1.0
        };
        self.turn_end = work + (share * (self.turn_work * self.turns.div_ceil(2)) as f64) as u64;
    }

    /// Finds more to deny: the excesses that wait, or else lighter literals.
    fn widen(&mut self, propagator: &mut Propagator) {
        self.waiting.truncate(propagator.trail.spares.len());
        if self.waiting.is_empty() {
            let weights = self.dear.iter().map(|it| self.weights[it.index()]);
            let heaviest = weights.filter(|&weight| weight < self.stratum).max();
            self.stratum = heaviest.unwrap_or(0) / STRATUM_RATIO + 1;
            return;
        }
        let mut sums = Vec::new();
        for excess in self.waiting.drain(..) {
            let literal = Literal::positive(self.first_spare + self.excesses.len());
            let count = excess.literals.len();
            let term = |literal, coefficient| Term {
                literal,
                coefficient,
            };
            let mut terms = vec![term(!literal, (count + 1 - excess.least) as u64)];
            terms.extend(excess.literals.iter().map(|&member| term(member, 1)));
            sums.push((terms, count as u128));
            self.weights[literal.index()] = excess.weight;
            self.dear.push(literal);
            self.excesses.push(Some(excess));
        }
        propagator.trail.spares.start += sums.len();
        propagator.add_sums(sums);
    }

    /// The next literal to deny, which may hold already.
    pub fn next_denial(&mut self, trail: &Trail, work: &mut u64) -> Option<Literal> {
        while let Some(&literal) = self.denied.get(self.next_denied) {
            *work += 4;
            self.next_denied += 1;
            self.level = trail.level();
            if self.probe.is_some() && !trail.is_open(literal) {
                self.is_stale = true;
            } else if self.probe.is_some()
                || !trail.fails(literal) && self.weights[literal.index()] >= self.stratum
            {
                self.level += 1;
                return Some(literal);
            }
        }
        None
    }

    pub fn note_retreat(&mut self, level: u32) {
        if level < self.level {
            self.next_denied = 0;
            self.level = 0;
        }
    }

    /// Raises the bound by a core.
    pub fn relax(&mut self, core: &[Literal]) {
        let weights = core.iter().map(|literal| self.weights[literal.index()]);
        let weight = weights.min().expect("a core is not empty");
        self.bound += weight as i128;
        self.is_stale |= self.cutoff <= Some(self.bound);
        let mut next = vec![Excess {
            literals: core.to_vec(),
            least: 1,
            weight,
        }];
        for literal in core {
            self.weights[literal.index()] -= weight;
            let spare = literal.variable().checked_sub(self.first_spare);
            next.extend(spare.and_then(|spare| self.excesses[spare].take()));
        }
        next.retain_mut(|excess| {
            excess.least += 1;
            excess.least <= excess.literals.len()
        });
        self.waiting.append(&mut next);
    }

    /// The memory of its cores, here and as sums.
    pub fn bytes(&self, propagator: &Propagator) -> usize {
        let waiting = self.waiting.iter().map(|it| size_of_val(&it.literals[..]));
        waiting.sum::<usize>() + 64 * propagator.terms_after(self.sum)
    }
}
