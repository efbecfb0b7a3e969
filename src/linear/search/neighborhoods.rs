//! Branch and bound for a small part of a problem, which is soon given up: no cuts, and no
//! heuristics but the first dive.

use quadrille_base::Verdict;
use quadrille_base::task::Task;

use super::Job;
use super::scope::{Effort, Scope};
use crate::relaxation::Start;

pub fn search_neighborhood(job: Job) -> Task<Verdict> {
    job.into_task(|job| async move {
        let program = job.program(true).await?;
        let mut scope = Scope::whole(&job);
        let effort = Effort::Until(u64::MAX / 2);
        match super::minimize(program, Start::default(), &mut scope, effort).await {
            true => Err(Verdict::Exhausted),
            false => Ok(()),
        }
    })
}
