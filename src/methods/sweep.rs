//! The frontier sweep as a method of counting and compiling. A model can be far harder to search
//! than to compile, so its cheapest solution is also sought in a diagram, and with rules any one.
//!
//! It does the whole job by itself, one cube of the origin after another. If its states outgrow the
//! memory budget it gives up, and the depth-first search has lost nothing.

use std::sync::Arc;

use quadrille_base::{Budget, Count, Cubes, Forecast, Question, StopReason, Verdict};
use quadrille_search::Context;
use quadrille_sweep::diagram::{Diagram, Edge, Family, NodeId, Subfamily};
use quadrille_sweep::{
    Pass, Prospect, Reader, Residue, Setting, Stride, Swept, Writer, can_carry, set_up_work,
};

use crate::schedule::{Answer, Entry, Method, Origin, Position, Standing, Threads, Turn};

/// It is set up once that is one part in this many of the best forecast, which is taken to be at
/// most the second number times the work so far: searches that do not need it, against those that
/// do.
const SET_UP_PARTS: (f64, f64) = (100.0, 400.0);
/// As a fallback, it waits for this many times the work of its set-up: models that only it finishes,
/// against the others.
const FALLBACK_WAIT: f64 = 16.0;
/// What its forecast is multiplied by while its front still widens: counts that it slows, against
/// those that it would have won.
const EARLY_CAUTION: f64 = 20.0;
/// States at one step, after which a forecast is believed: giving up too soon, against too late.
const EVIDENCE: usize = 20_000;
/// Until then, the most work that it expects for each unit so far: its chance, against a
/// search that would end.
const DOUBT: f64 = 2000.0;
/// It does not lead if it foresees this many times the memory budget, and gives up at the second
/// number: a forecast that is too high, against work in vain.
const EXCESS: (f64, f64) = (4.0, 1000.0);

/// Where a solution or two are wanted, its rivals count on luck, and forecast a small part of their
/// work so far. Theirs are then multiplied by this: quick searches, against those that never end.
const LUCK: f64 = 24.0;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::All,
    heeds_constraints: true,
    start: |context, position, _| {
        let resumed = position
            .origin
            .as_deref()
            .filter(|_| context.question.is_counting());
        let start = match context.question {
            Question::Count | Question::Compile { .. } => position,
            Question::Find if context.has_constraints() => &Position::start(),
            Question::Minimize(1) => &Position::start(),
            _ => return None,
        };
        let here = || Origin {
            found: start.found.clone(),
            cubes: start.cubes.clone(),
            ..Origin::default()
        };
        can_carry(&context.problem).then(|| {
            Box::new(Sweep {
                origin: resumed.cloned().unwrap_or_else(here),
                is_resumed: resumed.is_some(),
                progress: None,
            }) as _
        })
    },
};

#[derive(Debug)]
struct Sweep {
    origin: Origin,
    is_resumed: bool,
    /// Made in the first slice.
    progress: Option<Box<Progress>>,
}

#[derive(Debug)]
struct Progress {
    /// The origin's cubes after the present one, and how many came before it.
    cubes: Cubes,
    finished: usize,
    /// The solutions of those, and of the origin.
    total: Count,
    /// The present cube, and how many times it counts.
    pass: Option<(Pass, u64)>,
    prospect: Prospect,
}

fn setting(context: &Context) -> Setting<'_> {
    Setting {
        is_compiling: context.question != Question::Count,
        threads: context.settings.threads,
        memory: context.most_memory(),
        limits: &context.limits,
        patience: context.settings.pace.patience,
    }
}

/// Whether other methods mostly do better, as they do at minimizing without rules.
fn is_fallback(context: &Context) -> bool {
    context.question.is_minimizing() && !context.has_constraints()
}

/// Reports a cheapest of all the solutions, or else any one and the most unlike it.
fn report_best(diagram: &Diagram, root: NodeId, turn: &mut Turn) -> Result<Verdict, StopReason> {
    let context = turn.context;
    let budget = &mut Budget::new(&context.limits, usize::MAX, u64::MAX);
    let costs = &context.problem.costs;
    if context.question.is_minimizing() {
        let best = diagram.cheapest(root, &|option| costs[option as usize], budget)?;
        turn.report(best.into_iter());
        return Ok(Verdict::Exhausted);
    }
    let mut first = Vec::new();
    diagram.draw(
        root,
        &mut fastrand::Rng::with_seed(context.seed_for(0)),
        &mut first,
    );
    let mut likeness = vec![-1; costs.len()];
    first
        .iter()
        .for_each(|&option| likeness[option as usize] = 1);
    let second = diagram.cheapest(root, &|option| likeness[option as usize], budget)?;
    turn.report(first.into_iter());
    if diagram.count(root) == 1u64 {
        return Ok(Verdict::Exhausted);
    }
    turn.report(second.into_iter());
    Ok(Verdict::GaveUp)
}

impl Progress {
    fn new(origin: &Origin, turn: &mut Turn) -> Box<Progress> {
        let mut progress = Box::new(Progress {
            cubes: origin.cubes.clone(),
            finished: 0,
            total: origin.found.clone(),
            pass: None,
            prospect: Prospect::default(),
        });
        progress.load(&mut Reader(&origin.progress), turn);
        progress
    }

    /// Moves to the next cube. Gives its residue, unless that has no solution.
    fn next_cube(&mut self, turn: &mut Turn) -> Option<(Residue, u64)> {
        let (cube, portion) = self.cubes.pop()?;
        let choices = [&turn.context.assumptions, cube].concat();
        let residue = Residue::with_rules(&turn.context.problem, &choices, &mut turn.ledger);
        self.finished += usize::from(residue.is_none());
        Some((residue?, portion.times))
    }

    /// Goes on from what was saved. The present cube begins again if its part does not fit.
    fn load(&mut self, tape: &mut Reader, turn: &mut Turn) -> Option<()> {
        let finished = tape.size().filter(|&count| count <= self.cubes.len())?;
        self.total = tape.count()?;
        self.finished = finished;
        (0..finished).for_each(|_| _ = self.cubes.pop());
        let untouched = self.cubes.clone();
        self.pass = self.next_cube(turn).and_then(|(residue, times)| {
            Some((Pass::load(setting(turn.context), residue, tape)?, times))
        });
        if self.pass.is_none() {
            self.cubes = untouched;
            self.finished = finished;
        }
        Some(())
    }

    fn save(&self) -> Vec<u8> {
        let mut tape = Writer::default();
        tape.number(self.finished as u64);
        tape.count(&self.total);
        self.pass.iter().for_each(|(pass, _)| pass.save(&mut tape));
        tape.0
    }

    /// Takes in what a cube came to. A compiled one is the whole answer.
    fn conclude(&mut self, turn: &mut Turn, swept: Swept) -> Verdict {
        let (pass, times) = self.pass.take().expect("a pass has just ended");
        let question = turn.context.question;
        self.finished += 1;
        let count = match swept {
            Swept::Count(count) => count,
            Swept::Diagram(mut diagram, Some(child)) if question != Question::Count => {
                let label = diagram.label(pass.residue.taken);
                let root = diagram
                    .sum(&[Edge { label, child }])
                    .expect("there is an edge");
                turn.ledger.counters.sweeps += 1;
                if question.is_seeking() {
                    return report_best(&diagram, root, turn).unwrap_or(Verdict::GaveUp);
                }
                let family = Family::new(*diagram, Subfamily::Node(root));
                turn.answer = Some(Answer::Family(Box::new(family)));
                return Verdict::GaveUp;
            }
            Swept::Diagram(diagram, root) => root.map_or(Count::ZERO, |root| diagram.count(root)),
        };
        self.total += count * Count::from(times);
        Verdict::Undecided
    }

    /// The work that it expects on each thread, given memory enough.
    fn work_left(&self, context: &Context) -> f64 {
        let caution = match self.prospect.is_steady {
            true => 1.0,
            false => EARLY_CAUTION,
        };
        let work = self.prospect.work * (1 + self.cubes.len()) as f64;
        caution * work / context.settings.threads as f64
    }

    fn excess(&self, context: &Context) -> f64 {
        self.prospect.bytes / context.most_memory() as f64
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        let context = turn.context;
        let Some((pass, _)) = &mut self.pass else {
            if self.cubes.is_empty() {
                turn.ledger.counters.sweeps += 1;
                if context.question.is_seeking() {
                    return Verdict::Exhausted;
                }
                turn.answer = Some(Answer::Count(std::mem::take(&mut self.total)));
                return Verdict::GaveUp;
            }
            let next = self.next_cube(turn);
            self.pass = next.map(|(residue, times)| (Pass::new(residue, &mut turn.ledger), times));
            return Verdict::Undecided;
        };
        let stride = Stride {
            work: context.settings.pace.slice,
            states: context.nodes_left().try_into().unwrap_or(usize::MAX),
            threads: turn.threads,
            threaded_batch: context.settings.pace.threaded_batch,
        };
        if let Some(swept) = pass.advance(setting(context), stride, &mut turn.ledger) {
            return self.conclude(turn, swept);
        }
        if pass.is_too_wide() {
            return Verdict::GaveUp;
        }
        let bytes = pass.bytes();
        // No other method must be dropped for its sake.
        if is_fallback(context) && bytes > context.free_memory() {
            return Verdict::GaveUp;
        }
        self.prospect = pass.prospect();
        let fits = bytes <= turn.reserved()
            || turn.reserve(bytes.saturating_add(bytes / 8))
            || turn.reserve(bytes);
        turn.ledger.counters.sweep_overflows += u64::from(!fits);
        if fits && (self.prospect.evidence < EVIDENCE || self.excess(context) < EXCESS.1) {
            Verdict::Undecided
        } else if !fits && self.work_left(context) <= turn.standing.rival {
            Verdict::OutOfMemory
        } else {
            Verdict::GaveUp
        }
    }
}

impl Method for Sweep {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        let luck = if context.question == Question::Find {
            LUCK
        } else {
            1.0
        };
        let Some(progress) = &self.progress else {
            if self.is_resumed {
                // Very short runs must still get somewhere.
                return Some(if self.origin.is_leading {
                    0.0
                } else {
                    f64::INFINITY
                });
            }
            let each = context.settings.pace.wait(set_up_work(&context.problem));
            let set_up = each as f64 * self.origin.cubes.len() as f64;
            let length = (luck * luck * standing.rival).min(SET_UP_PARTS.1 * standing.all as f64);
            let is_early = is_fallback(context) && (standing.all as f64) < FALLBACK_WAIT * set_up;
            let is_due = standing.all > 0 && length >= SET_UP_PARTS.0 * set_up;
            return (is_due && !is_early).then_some(0.0);
        };
        let forecast = match progress.excess(context) <= EXCESS.0 {
            true => progress.work_left(context) / luck,
            false => f64::INFINITY,
        };
        // A forecast from few states may well be too high, so it has a fifth of the work
        // beside a search that is stuck.
        let is_doubtful = progress.prospect.evidence < EVIDENCE;
        if context.question == Question::Find && is_doubtful && 5 * standing.own < standing.all {
            return Some(0.0);
        }
        match is_doubtful && 4 * standing.own < standing.on_cubes {
            true => Some(forecast.min(DOUBT * standing.own as f64)),
            false => Some(forecast),
        }
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        let new = || Progress::new(&self.origin, turn);
        self.progress.get_or_insert_with(new).advance(turn)
    }

    fn origin(&self, context: &Context, standing: Standing) -> Option<Origin> {
        let mut origin = context
            .question
            .is_counting()
            .then(|| self.origin.clone())?;
        let Some(progress) = &self.progress else {
            let is_hopeless = standing.rival >= Forecast::STUCK * standing.on_cubes as f64 / 2.0;
            origin.is_leading |= is_hopeless && standing.all > 0;
            return (self.is_resumed || origin.is_leading).then_some(origin);
        };
        origin.is_leading = self.forecast(context, standing)? <= standing.rival;
        // Many states are a large file, and one that trails has had little work.
        let is_kept = origin.is_leading || progress.prospect.evidence < EVIDENCE;
        origin.progress = Arc::new(if is_kept { progress.save() } else { Vec::new() });
        Some(origin)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use quadrille_testing::{Instance, chain, check, settings, tiny};

    use super::*;
    use crate::linear_tests::assert_cheapest;
    use crate::schedule::testing::alone;

    #[test]
    fn the_sweep_alone_has_the_count_of_brute_force() {
        let cases = (prop_oneof![tiny(), chain()], settings(), any::<bool>());
        let reached = check(400, cases, |(case, settings, has_rules)| {
            let instance = match has_rules {
                true => Instance::constrained(&case),
                false => Instance::new(&case),
            };
            let run = alone(&ENTRY, &instance, Question::Count, settings, usize::MAX);
            if let Some(Answer::Count(count)) = run.answer {
                assert_eq!(count, instance.solutions().len() as u64);
            }
            run.counters
        });
        assert!(reached.sweeps > 200, "{reached:?}");
    }

    #[test]
    fn the_sweep_alone_finds_the_cheapest_without_rules() {
        let cases = (prop_oneof![tiny(), chain()], settings());
        let reached = check(400, cases, |(case, settings)| {
            let instance = Instance::new(&case);
            let run = alone(
                &ENTRY,
                &instance,
                Question::Minimize(1),
                settings,
                usize::MAX,
            );
            let all = instance.solutions();
            assert!(run.solutions.iter().all(|it| all.contains(it)));
            if run.verdict == Verdict::Exhausted {
                assert_cheapest(&instance, &run, 1);
            }
            run.counters
        });
        assert!(reached.sweeps > 200, "{reached:?}");
    }

    #[test]
    fn the_sweep_alone_finds_two_solutions_and_the_cheapest_under_rules() {
        let reached = check(
            800,
            (prop_oneof![tiny(), chain()], settings()),
            |(case, settings)| {
                let instance = Instance::constrained(&case);
                let all = instance.solutions();
                let [found, best] = [Question::Find, Question::Minimize(1)]
                    .map(|question| alone(&ENTRY, &instance, question, settings, usize::MAX));
                assert!(
                    found
                        .solutions
                        .iter()
                        .chain(&best.solutions)
                        .all(|it| all.contains(it))
                );
                if found.counters.sweeps > 0 {
                    assert_eq!(found.solutions.len(), all.len().min(2));
                    assert_eq!(found.verdict == Verdict::Exhausted, all.len() < 2);
                }
                if best.verdict == Verdict::Exhausted {
                    assert_cheapest(&instance, &best, 1);
                }
                if all.len() > 1 {
                    best.counters
                } else {
                    Default::default()
                }
            },
        );
        assert!(reached.sweeps > 30, "{reached:?}");
    }
}
