//! Diving: fixing fractions and solving again, until a solution is left.

use quadrille_base::Sort;

use super::scope::Scope;
use crate::domain::State;
use crate::relaxation::{NEARLY_WHOLE, Relaxation};

/// Failures that a dive goes on from: solutions, against time.
const DIVE_RETREATS: usize = 10;

/// Takes the largest fraction and solves again, until there is none. Where that fails it skips the
/// column instead, a few times. It ends where it began, but unsolved.
pub(super) async fn dive(relaxation: &mut Relaxation<'_>, scope: &mut Scope<'_>, deadline: u64) {
    let origin = relaxation.snapshot();
    let outer_deadline = std::mem::replace(&mut relaxation.deadline, deadline);
    let mut retreats = 0;
    let is_open = !round_amounts(relaxation, scope) || relaxation.guess(scope.cutoff()).await;
    while is_open && scope.job.meter.spent() < deadline {
        let fractions = relaxation.fractions().into_iter();
        let largest = fractions.max_by(|one, other| one.1.total_cmp(&other.1));
        if largest.is_none()
            && let Some(solution) = relaxation.rounded_solution()
        {
            scope.report(solution).await;
            break;
        }
        // Whole values that are no solution have colors that clash.
        let whole = || {
            relaxation
                .domain
                .columns(State::Free)
                .find(|&column| relaxation.value(column) > 0.5)
        };
        let Some(column) = largest.map(|largest| largest.0).or_else(whole) else {
            break;
        };
        let before = relaxation.snapshot();
        relaxation.fix(column, State::Taken);
        if relaxation.guess(scope.cutoff()).await {
            continue;
        }
        retreats += 1;
        if retreats > DIVE_RETREATS
            || !relaxation.load(&before, &[(column, State::Dead)]).await
            || !relaxation.guess(scope.cutoff()).await
        {
            break;
        }
    }
    relaxation.deadline = outer_deadline;
    relaxation.load(&origin, &[]).await;
}

/// Columns that are multiples of each other, cost and all, say an *amount* together, as its binary
/// digits do. Which of them the relaxation uses is chance, so a large one must not be rounded up.
/// This takes a little less than each amount, and leaves only the least multiples to make up the rest.
/// Says whether it fixed anything.
fn round_amounts(relaxation: &mut Relaxation<'_>, scope: &Scope<'_>) -> bool {
    let (program, meter) = (&relaxation.program, &scope.job.meter);
    let is_roomy = |&column: &usize| {
        let mut rows = program.columns.line(column);
        rows.len() > 0 && rows.all(|(row, _)| !program.is_clique(row))
    };
    if !relaxation.fractions().iter().any(|it| is_roomy(&it.0)) {
        return false;
    }
    let direction = |column: usize| {
        let (weights, cost) = (program.columns.values(column), program.costs[column]);
        let times = quadrille_base::common_divisor(weights.iter().copied());
        let unit = Vec::from_iter(weights.iter().map(|weight| weight / times));
        let rate = (cost as f64 / times as f64).to_bits();
        ((program.columns.indexes(column), unit, rate), times, column)
    };
    let free = relaxation.domain.columns(State::Free).filter(is_roomy);
    let mut columns = Vec::from_iter(free.map(direction));
    columns.arrange();
    meter.book(1000 * columns.len());
    let mut random = fastrand::Rng::with_seed(meter.spent());
    let mut fixings = Vec::new();
    for multiples in columns.chunk_by(|one, other| one.0 == other.0) {
        let least = multiples[0].1;
        if multiples[multiples.len() - 1].1 > least {
            let amount: f64 = multiples
                .iter()
                .map(|it| it.1 as f64 * relaxation.value(it.2))
                .sum();
            let spared = least * u64::from(random.u8(..4) == 0);
            let mut left = ((amount + NEARLY_WHOLE) as u64).saturating_sub(spared);
            for &(_, times, column) in multiples.iter().rev().filter(|it| it.1 > least) {
                let state = if times <= left {
                    State::Taken
                } else {
                    State::Dead
                };
                left -= if times <= left { times } else { 0 };
                fixings.push((column, state));
            }
        }
    }
    fixings.iter().for_each(|it| relaxation.fix(it.0, it.1));
    !fixings.is_empty()
}
