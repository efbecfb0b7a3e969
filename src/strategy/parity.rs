//! Algebraic refutation: the items that occur a fixed number of times, modulo small primes.
//!
//! Each such item is an equation. If they contradict each other modulo a prime, there is no
//! solution; that is every coloring argument by parity. An equation that elimination leaves with
//! one option fixes that option, which may make more items exact, so the elimination is repeated.

use super::background::{self, Link, Terms, has_waited};
use super::{Method, Placement, Verdict};
use crate::linear::domain::{Domain, State};
use crate::linear::elimination::Echelon;
use crate::linear::presolve;
use crate::linear::program::Program;
use crate::model::Choice;
use crate::search::Question;
use crate::tuning::{PRIMES, PROGRAM_BYTES, REFUTATION_PATIENCE, REFUTATION_PATIENCE_PER_ENTRY};

pub(super) const METHOD: Method = Method {
    placement: Placement::OneThread,
    heeds_constraints: true,
    saves_up: true,
    accepts: |_| true,
    is_due: |context, search| {
        // Minimizing mostly finds a solution soon, with the relaxation.
        let delay = if matches!(context.question, Question::Minimize(_)) {
            4
        } else {
            1
        };
        has_waited(
            context,
            search,
            delay * REFUTATION_PATIENCE,
            delay * REFUTATION_PATIENCE_PER_ENTRY,
        )
    },
    start: |context, thread| {
        background::start(context, thread, Terms::REFUTATION, |link| async move {
            refute(&link).await.err().unwrap_or(Verdict::GaveUp)
        })
    },
};

async fn refute(link: &Link) -> Result<(), Verdict> {
    let mut program = link.program(false).await?;
    let _memory = link
        .meter
        .hold(PROGRAM_BYTES * program.size())
        .ok_or(Verdict::GaveUp)?;
    for prime in PRIMES {
        loop {
            let domain = eliminate(link, &program, prime).await?;
            if domain.trail().is_empty() {
                break;
            }
            let rest = presolve::restrict(&program, domain, &link.meter).await;
            program = rest.ok_or(Verdict::Exhausted)?;
        }
    }
    Ok(())
}

/// Reports the options that the equations fix, and gives a domain that has them fixed.
async fn eliminate(link: &Link, program: &Program, prime: u8) -> Result<Domain, Verdict> {
    let mut domain = Domain::new(program);
    let echelon = Echelon::new(program, domain.states(), prime, &link.meter).await;
    let echelon = echelon.ok_or(Verdict::GaveUp)?;
    let mut board = link.board();
    if echelon.empty_equations().any(|(_, side)| side != 0)
        || echelon.fixed_columns().any(|(_, residue)| residue > 1)
    {
        board.counters.refutations += 1;
        return Err(Verdict::Exhausted);
    }
    for (column, residue) in echelon.fixed_columns() {
        let option = program.options[column];
        let (state, choice) = match residue {
            0 => (State::Dead, Choice::skip(option)),
            _ => (State::Taken, Choice::take(option)),
        };
        domain.fix(program, column, state);
        board.fixed.push(choice);
        board.counters.fixed_options += 1;
    }
    Ok(domain)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::model::{OptionId, Solution};
    use crate::search::Question;
    use crate::strategy::Verdict;
    use crate::strategy::testing::alone;
    use crate::testing::{Instance, chain, check, settings, tight};

    #[test]
    fn elimination_alone_refutes_and_fixes_only_what_brute_force_does() {
        let reached = check(
            1500,
            (prop_oneof![chain(), tight()], settings()),
            |(case, settings)| {
                let instance = Instance::new(&case);
                let all = instance.solutions();
                let run = alone(
                    &super::METHOD,
                    &instance,
                    Question::Count,
                    settings,
                    usize::MAX,
                );
                assert!(run.verdict == Verdict::GaveUp || all.is_empty());
                for choice in run.fixed {
                    let has_it =
                        |solution: &Solution| solution.contains(&OptionId(choice.option()));
                    assert!(
                        all.iter()
                            .all(|solution| has_it(solution) != choice.is_skip())
                    );
                }
                run.counters
            },
        );
        assert!(
            reached.refutations > 50 && reached.fixed_options > 100,
            "{reached:?}"
        );
    }
}
