//! Refutations in small whole numbers, for a person to check.
//!
//! Each row gets a *multiplier*, and a column *scores* the sum of its multiplied weights. The rows'
//! bounds say what a solution must score, and the columns cannot score that.

use std::sync::Arc;

use quadrille_base::task::{Meter, Task};
use quadrille_base::{Choice, Sort};

use super::domain::{Domain, State};
use super::elimination::Echelon;
use super::program::Program;
use super::relaxation::{Relaxation, Start};
use crate::elimination::PRIMES;

/// Equations that are combined to shorten a certificate: a plainer one, against the time.
const MOST_THINNING_EQUATIONS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refutation {
    /// If there is one, scores count by their residues, and that of `available` differs from that
    /// of `needed`. Otherwise it is less.
    pub modulus: Option<u8>,
    /// Per row.
    pub multipliers: Vec<i64>,
    pub needed: i128,
    /// The taken columns that score anything and the free ones that score above zero, and what
    /// they score together.
    pub exceptions: Vec<usize>,
    pub available: i128,
}

impl Refutation {
    /// Checks some multipliers in exact arithmetic.
    fn check(
        program: &Program,
        states: &[State],
        multipliers: Vec<i64>,
        modulus: Option<u8>,
    ) -> Option<Refutation> {
        let reduce = |sum: i128| modulus.map_or(sum, |modulus| sum % i128::from(modulus));
        let mut needed = 0i128;
        for (&multiplier, span) in multipliers.iter().zip(&program.spans) {
            if modulus.is_some() && multiplier != 0 && !span.is_exact() {
                return None;
            }
            let fetched = span
                .binding(multiplier.into())
                .checked_mul(multiplier.into())?;
            needed = needed.checked_add(fetched)?;
        }
        let mut exceptions = Vec::new();
        let mut available = 0i128;
        for (column, &state) in states.iter().enumerate() {
            let score = score(program, &multipliers, column)?;
            match state {
                State::Free if reduce(score) != 0 && modulus.is_some() => return None,
                State::Free if reduce(score) > 0 => {}
                State::Taken if reduce(score) != 0 => {}
                _ => continue,
            }
            exceptions.push(column);
            available = available.checked_add(score)?;
        }
        let holds = match modulus {
            Some(_) => reduce(available) != reduce(needed),
            None => available < needed,
        };
        holds.then_some(Refutation {
            modulus,
            multipliers,
            needed,
            exceptions,
            available,
        })
    }

    /// Less is easier to follow: few kinds of multiplier, then few rows.
    fn intricacy(&self) -> (usize, usize) {
        let used = self
            .multipliers
            .iter()
            .filter(|&&multiplier| multiplier != 0);
        let mut sizes = Vec::from_iter(used.map(|multiplier| multiplier.unsigned_abs()));
        let row_count = sizes.len();
        sizes.arrange();
        sizes.dedup();
        (sizes.len(), row_count + self.exceptions.len())
    }
}

fn score(program: &Program, multipliers: &[i64], column: usize) -> Option<i128> {
    let mut terms = program.columns.line(column);
    terms.try_fold(0i128, |sum, (row, weight)| {
        sum.checked_add(i128::from(multipliers[row]) * i128::from(weight))
    })
}

/// The plainest refutation that it finds before the meter reads `deadline`. The domain is taken as
/// it is, unsettled, so that the argument has one step.
pub fn search(program: Program, given: Vec<Choice>, work: u64) -> Task<Option<Refutation>> {
    let meter = Arc::<Meter>::default();
    Task::new(Arc::clone(&meter), async move {
        find(&program, &Domain::assuming(&program, &given), work, &meter).await
    })
}

async fn find(
    program: &Program,
    domain: &Domain,
    deadline: u64,
    meter: &Meter,
) -> Option<Refutation> {
    let states = domain.states();
    let by_parity = modular(program, states, 2, meter).await;
    let by_counting = linear(program, domain, deadline, meter).await;
    let mut best = by_counting
        .into_iter()
        .chain(by_parity)
        .min_by_key(Refutation::intricacy);
    for &prime in &PRIMES[1..] {
        if best.is_none() && meter.spent() < deadline {
            best = modular(program, states, prime, meter).await;
        }
    }
    best
}

async fn modular(
    program: &Program,
    states: &[State],
    prime: u8,
    meter: &Meter,
) -> Option<Refutation> {
    let echelon = Echelon::new(program, states, prime, meter).await?;
    let mut equations = Vec::from_iter(echelon.empty_equations());
    equations.arrange_by_key(|&(_, side)| side == 0);
    equations.truncate(MOST_THINNING_EQUATIONS);
    let multipliers = |&(equation, side): &(usize, u8)| (echelon.multipliers(equation), side);
    let equations = Vec::from_iter(equations.iter().map(multipliers));
    let row_count = |multipliers: &[u8]| multipliers.iter().filter(|&&by| by != 0).count();
    let false_ones = equations.iter().filter(|equation| equation.1 != 0);
    let mut best = false_ones
        .min_by_key(|equation| row_count(&equation.0))?
        .clone();

    // Adding another empty equation gives a refutation too, unless the sides cancel.
    let mut has_thinned = true;
    while std::mem::take(&mut has_thinned) {
        for (other, side) in &equations {
            for times in 1..prime {
                let side = (best.1 + times * side) % prime;
                let pairs = best.0.iter().zip(other);
                let sum = Vec::from_iter(pairs.map(|(own, other)| (own + times * other) % prime));
                if side != 0 && row_count(&sum) < row_count(&best.0) {
                    best = (sum, side);
                    has_thinned = true;
                }
                meter.spend(8 * other.len()).await;
            }
        }
    }
    let multipliers = best.0.into_iter().map(i64::from).collect();
    Refutation::check(program, states, multipliers, Some(prime))
}

async fn linear(
    program: &Program,
    domain: &Domain,
    deadline: u64,
    meter: &Meter,
) -> Option<Refutation> {
    let start = Start::default();
    let mut relaxation = Relaxation::new(program.clone(), domain.clone(), &start, meter).await?;
    relaxation.deadline = deadline;
    let mut ray = relaxation.find_ray().await?;
    let largest = ray.iter().fold(0.0, |most, by| by.abs().max(most));
    for (row, multiplier) in ray.iter_mut().enumerate() {
        // An upper bound that cannot be reached adds nothing.
        let is_idle = *multiplier < 0.0 && program.spans[row].upper > program.totals[row];
        *multiplier = if is_idle { 0.0 } else { *multiplier / largest };
    }
    // The coarsest rounding that still refutes has the smallest multipliers.
    for scale in (1..=32).chain((6..62).map(|power| 1i64 << power)) {
        let rounded = ray.iter().map(|by| (by * scale as f64).round() as i64);
        let rounded = Refutation::check(program, domain.states(), rounded.collect(), None);
        meter.spend(10 * program.size()).await;
        if let Some(rounded) = rounded {
            return Some(without_exceptions(program, domain, rounded));
        }
    }
    None
}

/// Lowers a clique's multiplier by the score of each free exception in it. The need falls by no
/// more than what is available does.
fn without_exceptions(program: &Program, domain: &Domain, refutation: Refutation) -> Refutation {
    let mut multipliers = refutation.multipliers.clone();
    for &column in refutation
        .exceptions
        .iter()
        .filter(|&&column| domain.is_free(column))
    {
        let rows = program.columns.line(column).map(|term| term.0);
        let cliques = rows.filter(|&row| program.is_clique(row));
        let score = score(program, &multipliers, column).filter(|&score| score > 0);
        if let Some(row) = cliques.max_by_key(|&row| multipliers[row])
            && let Some(score) = score.and_then(|score| i64::try_from(score).ok())
        {
            multipliers[row] = multipliers[row].saturating_sub(score);
        }
    }
    Refutation::check(program, domain.states(), multipliers, None).unwrap_or(refutation)
}
