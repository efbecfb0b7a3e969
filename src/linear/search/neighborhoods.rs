//! Large-neighborhood search: keep most of the best solution, and solve for the rest.
//!
//! It needs no relaxation of the whole, so it also improves solutions of models that are too large
//! for one. The part that is given up is grown from one option, through options that could take
//! its place. It is made larger while its searches come to an end, and smaller while they do not.

use quadrille_base::Verdict;
use quadrille_base::task::Task;

use super::scope::{Effort, Scope};
use super::{Job, root};
use crate::domain::{Domain, State};
use crate::presolve;
use crate::program::Program;
use crate::relaxation::Start;

/// Work on a neighborhood for each entry of the program: large ones, against many.
const NEIGHBORHOOD_WORK_PER_ENTRY: u64 = 1000;

/// The most that this comes to, however large the program is.
pub const NEIGHBORHOOD_WORK: u64 = 20_000_000;

pub fn search_neighborhoods(job: Job) -> Task<Verdict> {
    job.into_task(|job| async move { improve(&job).await })
}

async fn improve(job: &Job) -> Result<(), Verdict> {
    let meter = &job.meter;
    let program = job.program(true).await?;
    let _memory = job.hold(2 * program.size())?;
    let mut random = fastrand::Rng::with_seed(job.seed);
    let mut scope = Scope::whole(job);
    let mut size: f64 = 4.0;
    while let Some((_, best)) = scope.best() {
        let chosen = best
            .into_iter()
            .filter_map(|option| program.column_of(option));
        let chosen = Vec::from_iter(chosen);
        let (kept, work) = keep_most(&program, &chosen, size as usize, &mut random);
        meter.spend(work).await;
        let mut domain = Domain::new(&program);
        kept.iter()
            .for_each(|&column| domain.fix(&program, column, State::Taken));
        job.board().counters.neighborhoods += 1;
        let Some(rest) = presolve::restrict(&program, domain, meter).await else {
            break;
        };
        let began = meter.spent();
        let entries = program.size() as u64 + 1000;
        let work = NEIGHBORHOOD_WORK.min(NEIGHBORHOOD_WORK_PER_ENTRY * entries) + 50 * entries;
        let effort = Effort::Until(began + work);
        let is_finished = root::minimize(rest, Start::default(), &mut scope, effort).await;
        if is_finished && kept.is_empty() {
            return Err(Verdict::Exhausted);
        }
        size *= match is_finished {
            true if meter.spent() - began < work / 16 => 1.5,
            true => 1.1,
            false => 0.8,
        };
        size = size.max(2.0);
    }
    Ok(())
}

/// The chosen columns but for `size` that lie close together. Also returns the work.
fn keep_most(
    program: &Program,
    chosen: &[usize],
    size: usize,
    random: &mut fastrand::Rng,
) -> (Vec<usize>, usize) {
    if size >= chosen.len() {
        return (Vec::new(), 0);
    }
    let holders = program.rows_of(chosen);
    let mut is_released = vec![false; chosen.len()];
    let mut released = Vec::new();
    let mut steps = 0;
    while released.len() < size {
        steps += 1;
        // Now and then it starts elsewhere, since the part at hand may be used up.
        let from = random.choice(&released).filter(|_| steps % 32 != 0);
        let next = match from {
            Some(&from) => rival(program, chosen[from], random)
                .and_then(|rival| random.choice(program.columns.indexes(rival)))
                .and_then(|&row| random.choice(holders.indexes(row as usize)))
                .map(|&place| place as usize),
            None => Some(random.usize(..chosen.len())),
        };
        if let Some(next) = next.filter(|&next| !is_released[next]) {
            is_released[next] = true;
            released.push(next);
        }
    }
    let kept = (0..chosen.len()).filter(|&place| !is_released[place]);
    let work = 300 * steps + 30 * holders.entry_count();
    (kept.map(|place| chosen[place]).collect(), work)
}

/// A column that shares a row with this one, and is cheap for its length.
fn rival(program: &Program, column: usize, random: &mut fastrand::Rng) -> Option<usize> {
    let row = *random.choice(program.columns.indexes(column))?;
    let sample = (0..4).filter_map(|_| random.choice(program.rows.indexes(row as usize)));
    let price = |&other: &usize| program.costs[other] / program.columns.indexes(other).len() as i64;
    sample.map(|&other| other as usize).min_by_key(price)
}
