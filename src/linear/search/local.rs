//! Local search for a first solution of a model with multiplicities or weights.
//!
//! Such items force little until they are nearly full, so a search by propagation finds its
//! mistakes late. Rosters and packings with some slack are mended far sooner than they are built.

use quadrille_base::Verdict;
use quadrille_base::task::Task;

use super::Job;
use crate::domain::State;
use crate::reflections::Reflections;
use crate::repair::Repair;

/// Work of its first run from nothing, for each entry: runs that get somewhere, against fresh ones.
const LOCAL_RUN_PER_ENTRY: u64 = 5000;
/// Chains that have left at most so many rows broken are near a solution, and get this many more runs.
const NEAR_ROWS: usize = 2;
const NEAR_TURNS: u64 = 12;

pub fn search_locally(job: Job) -> Task<Verdict> {
    job.into_task(|job| async move { search(&job).await })
}

/// Three ways take turns, each time for twice as long. All but reflections start again in each turn.
async fn search(job: &Job) -> Result<(), Verdict> {
    let meter = &job.meter;
    let program = job.program(false).await?;
    let _memory = job.hold(3 * program.size())?;
    let states = vec![State::Free; program.column_count()];
    let prices = vec![0.0; program.row_count()];
    let repair = |seed| Repair::new(&program, &states, |_| false, (&prices, 1.0), seed);
    let mut reflections = Reflections::new(&program, job.seed);
    let mut work = job.pace.wait(LOCAL_RUN_PER_ENTRY).max(100) * (program.size() as u64 + 1);
    for seed in job.seed.wrapping_mul(64).. {
        job.board().counters.repairs += 1;
        let deadline = |turns: u64| meter.spent().saturating_add(work.saturating_mul(turns));
        let mut found = repair(seed).run(deadline(1), meter).await;
        if let Some(reflections) = reflections.as_mut().filter(|_| found.is_none()) {
            found = reflections.run(deadline(2), meter).await;
            job.board().counters.reflections += u64::from(found.is_some());
        }
        if found.is_none() {
            let mut chains = repair(seed).by_chains();
            found = chains.run(deadline(3), meter).await;
            if found.is_none() && chains.fewest <= NEAR_ROWS {
                job.board().is_near = true;
                found = chains.run(deadline(NEAR_TURNS), meter).await;
            }
            job.board().counters.chains += u64::from(found.is_some());
        }
        if let Some(solution) = found {
            job.report(solution).await;
            break;
        }
        work = work.saturating_mul(2);
    }
    Ok(())
}
