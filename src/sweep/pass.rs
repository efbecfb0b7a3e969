//! The sweep of one cube: planning its route, carrying the front along it, and foreseeing the rest.

use quadrille_base::{Ledger, Limits, Sort};

use super::counting::CountingFront;
use super::front::{Front, Stride, Swept};
use super::planner::Planner;
use super::program::Program;
use super::residue::Residue;
use super::route::Route;
use super::tape::{Reader, Writer};
use super::tracing::TracingFront;
use crate::planner::FIRST_SLOPE;

/// The most threads of a sweep: more cores, against a list for each pair of them.
const MOST_SHARDS: usize = 64;

/// What a pass is for, and what it may take.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    /// Whether a diagram is wanted, and not only a count.
    pub is_compiling: bool,
    pub threads: usize,
    pub memory: usize,
    pub limits: &'a Limits,
    /// Scales how long a line has to be for its numbers alone to call for a tree. If it is infinite,
    /// no tree is tried at all.
    pub patience: f64,
}

#[derive(Debug)]
enum Stage {
    Planning(Box<Planner>),
    Running(Box<Run>),
    /// No route has a front that fits in a state.
    TooWide,
}

#[derive(Debug)]
pub struct Pass {
    pub residue: Residue,
    stage: Stage,
}

/// What the rest of a pass is likely to take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prospect {
    pub work: f64,
    pub bytes: f64,
    /// The states that this goes by. With few, it is only a guess.
    pub evidence: usize,
    /// Whether the widest front has been reached. Until then, forecasts are far too low.
    pub is_steady: bool,
}

#[derive(Debug)]
struct Run {
    route: Route,
    front: Box<dyn Front>,
    /// The bits' worth of states to each bit of entropy, as last seen at the widest front so far.
    slope: f64,
    widest: f32,
    /// The work since the step of the last prospect, over what was foreseen for it.
    pace: f64,
    last_step: usize,
    work_since: u64,
    work: u64,
    prospect: Prospect,
}

impl Pass {
    pub fn new(residue: Residue, ledger: &mut Ledger) -> Pass {
        let (planner, work) = Planner::new(&residue);
        ledger.work += work;
        Pass {
            residue,
            stage: Stage::Planning(Box::new(planner)),
        }
    }

    /// Goes on from what `save` wrote, if that was of this residue.
    pub fn load(setting: Setting, residue: Residue, tape: &mut Reader<'_>) -> Option<Pass> {
        let items = tape.list::<u32>()?;
        let parents = tape.list::<u32>()?;
        let mut sorted = items.clone();
        sorted.arrange();
        let is_forest = (0..)
            .zip(&parents)
            .all(|(position, &parent)| parent <= position);
        (sorted.into_iter().eq(0..residue.primary_count() as u32)
            && is_forest
            && parents.len() == items.len())
        .then_some(())?;
        let forest = items
            .into_iter()
            .zip(parents.into_iter().map(|parent| parent.checked_sub(1)));
        let mut run = Run::new(setting, &residue, Route::new(&residue, forest.collect()))?;
        run.front.load(tape)?;
        run.last_step = run.front.step();
        run.foresee();
        Some(Pass {
            residue,
            stage: Stage::Running(Box::new(run)),
        })
    }

    /// Writes nothing while it is planning.
    pub fn save(&self, tape: &mut Writer) {
        if let Stage::Running(run) = &self.stage {
            tape.list(run.route.forest.iter().map(|&(item, _)| item.into()));
            tape.list(
                run.route
                    .forest
                    .iter()
                    .map(|&(_, parent)| parent.map_or(0, |parent| u64::from(parent) + 1)),
            );
            run.front.save(tape);
        }
    }

    pub fn is_too_wide(&self) -> bool {
        matches!(self.stage, Stage::TooWide)
    }

    pub fn bytes(&self) -> usize {
        if let Stage::Running(run) = &self.stage {
            run.front.bytes()
        } else {
            0
        }
    }

    pub fn prospect(&self) -> Prospect {
        match &self.stage {
            Stage::Running(run) => run.prospect,
            Stage::Planning(planner) => Prospect {
                work: planner.promise,
                ..Prospect::default()
            },
            Stage::TooWide => Prospect::default(),
        }
    }

    /// Works for about one stride.
    pub fn advance(
        &mut self,
        setting: Setting,
        stride: Stride,
        ledger: &mut Ledger,
    ) -> Option<Swept> {
        // A front can pass through all of the memory about once for each option.
        let most_work = setting.memory as f64 * self.residue.live_count as f64;
        match &mut self.stage {
            Stage::Running(run) => return run.advance(stride, ledger),
            Stage::Planning(planner) if planner.wants_more(most_work) => {
                ledger.work += planner.try_line(&self.residue)
            }
            _ => {
                if let Stage::Planning(planner) = std::mem::replace(&mut self.stage, Stage::TooWide)
                {
                    let (route, work) =
                        planner.finish(&self.residue, setting.limits, setting.patience);
                    ledger.work += work + 100 * self.residue.problem.items.len() as u64;
                    self.stage = Run::new(setting, &self.residue, route)
                        .map_or(Stage::TooWide, |run| Stage::Running(Box::new(run)));
                }
            }
        }
        None
    }
}

fn front<const W: usize>(
    setting: Setting,
    residue: &Residue,
    program: Program<W>,
) -> Box<dyn Front> {
    if !setting.is_compiling && program.is_lines() {
        Box::new(CountingFront::new(
            program,
            setting.threads.min(MOST_SHARDS),
        ))
    } else {
        Box::new(TracingFront::new(program, residue.problem.option_count()))
    }
}

impl Run {
    fn new(setting: Setting, residue: &Residue, route: Route) -> Option<Run> {
        let front = match Program::new(residue, &route)? {
            (program, 1) => front(setting, residue, program.narrow::<1>()),
            (program, 2) => front(setting, residue, program.narrow::<2>()),
            (program, _) => front(setting, residue, program),
        };
        let prospect = Prospect {
            work: route.work_from(0, FIRST_SLOPE),
            ..Prospect::default()
        };
        Some(Run {
            route,
            front,
            slope: FIRST_SLOPE,
            widest: 0.0,
            pace: 1.0,
            last_step: 0,
            work_since: 0,
            work: 0,
            prospect,
        })
    }

    fn advance(&mut self, mut stride: Stride, ledger: &mut Ledger) -> Option<Swept> {
        let before = *ledger;
        let states = stride.states;
        while ledger.work - before.work < stride.work && stride.states > 0 {
            let step = self.front.step();
            if let Some(swept) = self.front.advance(stride, ledger) {
                return Some(swept);
            }
            stride.states = states.saturating_sub((ledger.nodes - before.nodes) as usize);
            // Foreseeing takes a pass over the steps, which must stay small beside the sweep.
            let spent = self.work_since + ledger.work - before.work;
            if self.front.step() > step
                && spent > (self.work / 16).max(400 * self.route.len() as u64)
            {
                self.work_since = spent;
                self.work += spent;
                self.foresee();
                self.work_since = 0;
                return None;
            }
        }
        self.work_since += ledger.work - before.work;
        None
    }

    /// Fits the route's entropies to the states and the work that have been seen.
    fn foresee(&mut self) {
        let step = self.front.step();
        let size = self.front.size().max(1);
        let Some(&entropy) = self.route.entropies.get(step) else {
            self.prospect = Prospect {
                work: self.work as f64 / 4.0,
                bytes: 0.0,
                evidence: size,
                is_steady: true,
            };
            return;
        };
        if entropy > 4.0 && entropy >= 0.9 * self.widest {
            self.slope = ((size as f64).log2() / f64::from(entropy)).min(1.5);
            self.widest = self.widest.max(entropy);
        }
        let left = self.route.work_from(step, self.slope);
        if self.work_since > 0 {
            self.pace =
                self.work_since as f64 / self.route.work_between(self.last_step, step, self.slope);
        }
        self.last_step = step;
        let work = self.pace * left;
        let peak = self.route.entropies[step..]
            .iter()
            .copied()
            .fold(0.0, f32::max);
        let bytes = if self.front.accumulates() {
            work / 20.0
        } else {
            48.0 * (self.slope * f64::from(peak)).exp2()
        };
        self.prospect = Prospect {
            work,
            bytes,
            evidence: size,
            is_steady: peak <= 1.05 * self.widest
                && left < 8.0 * self.route.work_between(0, step, self.slope),
        };
    }
}
