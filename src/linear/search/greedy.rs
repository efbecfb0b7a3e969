//! A solution from a relaxation that is far from solved, in about one pass over the program.

use quadrille_base::Sort;
use quadrille_base::task::Meter;

use crate::domain::State;
use crate::program::Program;
use crate::relaxation::Relaxation;

/// Work for each entry, past which a failure ends it: an early solution, against the time.
const GREEDY_WORK_PER_ENTRY: u64 = 200;

/// Takes the columns that some row needs, in order of reduced cost. Gives the options, unless that
/// comes to a dead end.
pub(super) async fn solution(relaxation: &Relaxation<'_>, meter: &Meter) -> Option<Vec<u32>> {
    let program = &relaxation.program;
    let deadline = meter.spent() + GREEDY_WORK_PER_ENTRY * program.size() as u64;
    let mut domain = relaxation.domain.clone();
    let mut columns = Vec::from_iter(domain.columns(State::Free));
    columns.arrange_by_key(|&column| relaxation.proof.reduced_cost(column));
    meter.spend(200 * columns.len()).await;
    for column in columns {
        let is_needy = |(row, _): (usize, u64)| {
            program.spans[row].upper - domain.room(row) < program.spans[row].lower
        };
        let is_wanted = program.costs[column] < 0 || program.columns.line(column).any(is_needy);
        if !is_wanted || !domain.is_free(column) {
            continue;
        }
        let length = domain.trail().len();
        domain.fix(program, column, State::Taken);
        if !domain.settle(program) {
            domain.undo(program, length);
            domain.fix(program, column, State::Dead);
            if !domain.settle(program) || meter.spent() > deadline {
                return None;
            }
        }
        meter.spend(domain.take_work()).await;
    }
    let chosen = without_spares(program, domain.columns(State::Taken).collect());
    meter.spend(10 * program.size()).await;
    program.accepts(&chosen).then(|| program.solution(&chosen))
}

/// Drops the columns that no row needs, dearest first.
fn without_spares(program: &Program, mut chosen: Vec<usize>) -> Vec<usize> {
    let mut surplus = Vec::from_iter(program.spans.iter().map(|span| -span.lower));
    for &column in &chosen {
        for (row, weight) in program.columns.line(column) {
            surplus[row] += i128::from(weight);
        }
    }
    chosen.arrange_by_key(|&column| std::cmp::Reverse(program.costs[column]));
    chosen.retain(|&column| {
        let terms = program.columns.line(column);
        let is_spare = terms
            .clone()
            .all(|(row, weight)| surplus[row] >= weight.into());
        let is_dropped = is_spare && program.costs[column] > 0;
        if is_dropped {
            terms.for_each(|(row, weight)| surplus[row] -= i128::from(weight));
        }
        !is_dropped
    });
    chosen
}
