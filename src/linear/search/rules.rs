//! The cuts of the model's rules, as rows of a relaxation.

use quadrille_base::{Demand, Problem, Separable, Sort};

use super::Job;
use crate::program::{Cut, Span};
use crate::relaxation::{Relaxation, Tightening};

/// Whether all of a problem's constraints give cuts. Others would be left to branching alone.
pub fn has_cuts_for_all(problem: &Problem) -> bool {
    let mut rules = problem.constraints.rules();
    rules.all(|rule| rule.is_some_and(|it| it.separable().is_some()))
}

/// The rules that give cuts, each with its ties that are needed.
#[derive(Default)]
pub(super) struct Separators<'a>(Vec<(&'a dyn Separable, Vec<bool>)>);

impl std::fmt::Debug for Separators<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} separators", self.0.len())
    }
}

impl<'a> Separators<'a> {
    pub fn new(problem: &'a Problem) -> Separators<'a> {
        let tied = problem.tied().into_iter();
        Separators(
            tied.filter_map(|it| Some((it.rule.separable()?, it.is_needed)))
                .collect(),
        )
    }

    /// Adds the cuts that a solved relaxation violates.
    pub async fn tighten(&self, relaxation: &mut Relaxation<'_>, job: &Job) -> Tightening {
        if self.0.is_empty() {
            return Tightening::Unchanged;
        }
        let program = &relaxation.program;
        let mut is_taken = vec![false; job.problem.option_count()];
        program
            .taken
            .iter()
            .for_each(|&it| is_taken[it as usize] = true);
        let mut values = Vec::from_iter(is_taken.iter().map(|&it| f64::from(it)));
        for (column, &option) in program.options.iter().enumerate() {
            values[option as usize] = relaxation.value(column);
        }
        job.meter.spend(10 * values.len()).await;
        let mut cuts = Vec::new();
        for (rule, is_needed) in &self.0 {
            for (demand, work) in rule.separate(&values, is_needed) {
                job.meter.spend(work).await;
                let Some(Demand {
                    options,
                    taken: range,
                }) = demand
                else {
                    continue;
                };
                let taken = options.iter().filter(|it| is_taken[it.index()]).count();
                let mut columns =
                    Vec::from_iter(options.iter().filter_map(|it| program.column_of(it.0)));
                columns.arrange();
                job.meter.book(40 * options.len());
                let span = Span {
                    lower: (*range.start() as i128 - taken as i128).max(0),
                    upper: (*range.end() as i128 - taken as i128).min(columns.len() as i128),
                };
                if span.lower > span.upper {
                    return Tightening::Exhausted;
                }
                let terms = columns
                    .chunk_by(usize::eq)
                    .map(|run| (run[0], run.len() as u64));
                cuts.push(Cut {
                    terms: terms.collect(),
                    span,
                });
            }
        }
        job.board().counters.rule_cuts += cuts.len() as u64;
        relaxation.tighten(&cuts).await
    }
}
