//! Algebraic refutation: the items that occur a fixed number of times, modulo small primes.
//!
//! Each such item is an equation. If they contradict each other modulo a prime, there is no
//! solution; that is every coloring argument by parity. An equation that elimination leaves with
//! one option fixes that option, which may make more items exact, so the elimination is repeated.

use quadrille_base::task::Task;
use quadrille_base::{Choice, Verdict};

use super::Job;
use crate::domain::{Domain, State};
use crate::elimination::{Echelon, PRIMES};
use crate::presolve;
use crate::program::Program;

pub fn refute_by_parity(job: Job) -> Task<Verdict> {
    job.into_task(|job| async move { refute(&job).await })
}

async fn refute(job: &Job) -> Result<(), Verdict> {
    let mut program = job.program(false).await?;
    let _memory = job.hold(program.size())?;
    for prime in PRIMES {
        loop {
            let domain = eliminate(job, &program, prime).await?;
            if domain.trail().is_empty() {
                break;
            }
            let rest = presolve::restrict(&program, domain, &job.meter).await;
            program = rest.ok_or(Verdict::Exhausted)?;
        }
    }
    Ok(())
}

/// Reports the options that the equations fix, and gives a domain that has them fixed.
async fn eliminate(job: &Job, program: &Program, prime: u8) -> Result<Domain, Verdict> {
    let mut domain = Domain::new(program);
    let echelon = Echelon::new(program, domain.states(), prime, &job.meter).await;
    let echelon = echelon.ok_or(Verdict::GaveUp)?;
    let mut board = job.board();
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
