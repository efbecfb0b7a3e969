//! Linear refutation: if not even fractions of options can satisfy the items, nothing can.
//!
//! That is every argument by counting or weighing. Cliques are added while the fractions violate
//! some, which is how colors come in. Where one solution is wanted, it then dives for one.

use quadrille_base::task::Task;
use quadrille_base::{Question, Verdict};

use super::root::{separate, with_cuts};
use super::scope::Scope;
use super::{Job, dive};
use crate::domain::Domain;
use crate::relaxation::{Outcome, Relaxation, Start};

/// Rounds of cuts before it gives up: models refuted, against time in vain.
const REFUTATION_CUT_ROUNDS: usize = 5;

pub fn refute_by_relaxation(job: Job) -> Task<Verdict> {
    job.into_task(|job| async move { refute(&job).await })
}

async fn refute(job: &Job) -> Result<(), Verdict> {
    let meter = &job.meter;
    let program = job.program(false).await?;
    let domain = Domain::new(&program);
    let relaxation = Relaxation::new(program, domain, &Start::default(), meter).await;
    let mut relaxation = relaxation.ok_or(Verdict::GaveUp)?;
    for round in 0..=REFUTATION_CUT_ROUNDS {
        match relaxation.bound(None).await {
            Outcome::Closed => {
                job.board().counters.refutations += 1;
                return Err(Verdict::Exhausted);
            }
            Outcome::Unsolved => return Ok(()),
            Outcome::Solved if round == REFUTATION_CUT_ROUNDS => break,
            Outcome::Solved => {}
        }
        let cuts = separate(&mut relaxation, job).await;
        if cuts.is_empty() {
            break;
        }
        relaxation = with_cuts(relaxation, u32::MAX, true, &cuts, meter)
            .await
            .ok_or(Verdict::GaveUp)?;
    }
    if job.question == Question::Find {
        relaxation.make_permanent();
        dive::dive(&mut relaxation, &mut Scope::whole(job), u64::MAX).await;
    }
    Ok(())
}
