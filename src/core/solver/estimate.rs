//! How many solutions there are and how long counting them will take, from random probes.

use std::f64::consts::LN_10;
use std::fmt;
use std::time::Duration;

use quadrille_base::{
    Choice, Count, Counters, Cube, Cubes, Instant, Limits, Question, StopReason, threads,
};
use quadrille_methods::schedule::Position;
use quadrille_search::{Probe, Prober, Settings, Tuning};

use super::run::Run;
use super::{Error, Solver, Statistics};

/// The part of an estimate's time that goes to a real count: exact answers, against more probes.
const ESTIMATE_COUNTING_SHARE: f64 = 0.3;
/// Memo hits at one node in this many mean that probes overrate the time: warnings, against none.
const TELLING_HITS: u64 = 200;

/// The fewest probes of equal weight whose spread says anything of their error.
const TELLING_PROBES: f64 = 20.0;

/// A positive number or zero that is known only roughly, and may be far beyond the range of a
/// float.
///
/// It prints with its standard error, as in `1.48e7 ± 2%`, or `1.48e7 ± 100% or more`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Approximation {
    ln: f64,
    relative_error: f64,
}

impl Approximation {
    /// The number, which is infinite past 10³⁰⁸.
    pub fn value(self) -> f64 {
        self.ln.exp()
    }

    /// Its logarithm to base ten, which is finite unless it is zero.
    pub fn log10(self) -> f64 {
        self.ln / LN_10
    }

    /// The standard error as a part of the value, with an allowance for what no probe has met. It
    /// is 1 where the probes cannot bound it: they are too few, a few outweigh all the others, or
    /// the count has already passed them. The truth may then be orders of magnitude away.
    pub fn relative_error(self) -> f64 {
        self.relative_error
    }

    fn unbounded(ln: f64) -> Approximation {
        Approximation {
            ln,
            relative_error: 1.0,
        }
    }

    /// The mean of some probes, given by their logarithms. Others were `abandoned` as too long, and
    /// the truth is known to be at least `ln_least`.
    fn mean(
        logarithms: impl ExactSizeIterator<Item = f64> + Clone,
        abandoned: usize,
        ln_least: f64,
    ) -> Approximation {
        let count = logarithms.len() as f64;
        let largest = logarithms.clone().fold(f64::MIN, f64::max);
        let scaled = logarithms.map(|ln| (ln - largest).exp());
        let sum: f64 = scaled.clone().sum();
        let ln = largest + (sum / count).ln();
        // So many probes of equal weight would say as much.
        let effective = sum * sum / scaled.map(|value| value * value).sum::<f64>();
        if !(effective >= TELLING_PROBES && ln >= ln_least) {
            return Approximation::unbounded(ln.max(ln_least));
        }
        let spread = ((count / effective - 1.0).max(0.0) / (count - 1.0)).sqrt();
        let unmet = (abandoned + 3) as f64 / count;
        Approximation {
            ln,
            relative_error: (spread + unmet).min(1.0),
        }
    }
}

impl fmt::Display for Approximation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value() {
            0.0 => return f.write_str("0"),
            value if value < 100.0 => write!(f, "{value:.2}")?,
            value if value < 1e6 => write!(f, "{value:.0}")?,
            _ => {
                // Nudged, so that 9.999 prints as 1.00 of the next power.
                let exponent = (self.log10() + 2.2e-4).floor();
                write!(f, "{:.2}e{exponent}", 10f64.powf(self.log10() - exponent))?;
            }
        }
        let more = if self.relative_error < 1.0 {
            ""
        } else {
            " or more"
        };
        write!(f, " ± {:.0}%{more}", (100.0 * self.relative_error).ceil())
    }
}

/// What to expect from a count, from [`Solver::estimate`].
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    exact: Option<Count>,
    solutions: Approximation,
    seconds: Approximation,
    probes: usize,
    memo_helps: bool,
    sweeps: bool,
}

impl Estimate {
    /// The true count, if there was time to find it.
    pub fn exact(&self) -> Option<&Count> {
        self.exact.as_ref()
    }

    /// The number of solutions. Where they are rare, every probe may miss them, so zero proves
    /// nothing.
    pub fn solutions(&self) -> Approximation {
        self.solutions
    }

    /// The seconds that counting takes with this solver's threads, on this machine. The error is
    /// that of the probes alone: a real count also tunes itself as it runs.
    pub fn seconds(&self) -> Approximation {
        self.seconds
    }

    /// Whether the memo was seen to help. Probes cannot tell by how much, so `seconds` then
    /// leaves most of that out, and may be too high by many orders of magnitude.
    pub fn memo_helps(&self) -> bool {
        self.memo_helps
    }

    /// Whether the frontier sweep will do the count. Then `seconds` is its own forecast, from the
    /// states that it has met so far, and no probes bound its error.
    pub fn sweeps(&self) -> bool {
        self.sweeps
    }

    /// How many probes were made.
    pub fn probes(&self) -> usize {
        self.probes
    }
}

/// One thread's probes, and what they took.
#[derive(Default)]
struct Probing {
    probes: Vec<Probe>,
    abandoned: usize,
    counters: Counters,
    work: u64,
    time: Duration,
}

impl Probing {
    /// Probes cubes, each written out in full, until `end`, and on until there are two probes.
    fn until(
        mut prober: Prober,
        cubes: &[Cube],
        seed: u64,
        end: Option<Instant>,
    ) -> Result<Probing, StopReason> {
        let started = Instant::now();
        let mut probes = Vec::new();
        let mut abandoned = 0;
        let mut random = fastrand::Rng::with_seed(seed).fork();
        let ln_cubes = (cubes.len() as f64).ln();
        while probes.len() < 2 || end.is_none_or(|end| Instant::now() < end) {
            prober.check_limits()?;
            let Cube { added, portion, .. } = &cubes[random.usize(..cubes.len())];
            let probe = prober.probe(added, end.filter(|_| probes.len() >= 2))?;
            abandoned += usize::from(probe.is_none());
            probes.extend(probe.map(|probe| Probe {
                ln_solutions: probe.ln_solutions + ln_cubes + (portion.times as f64).ln(),
                ln_work: probe.ln_work + ln_cubes,
            }));
        }
        Ok(Probing {
            probes,
            abandoned,
            counters: prober.counters(),
            work: prober.work(),
            time: started.elapsed(),
        })
    }
}

impl Solver<'_> {
    /// Estimates the number of solutions and the time to count them, in about `time`. A second is
    /// usually enough.
    ///
    /// Unlike other queries it goes by the clock, so it is not repeatable.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # let model = quadrille::Model::<()>::builder().build()?;
    /// let estimate = model.solver().estimate(Duration::from_secs(1))?;
    /// println!("{} solutions, in {} seconds", estimate.solutions(), estimate.seconds());
    /// # assert_eq!(estimate.solutions().value(), 1.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count).
    pub fn estimate(&mut self, time: Duration) -> Result<Estimate, Error> {
        let started = Instant::now();
        let limits = self.limits();
        self.refuse_chosen("an estimate")?;
        let assumptions = self.fresh_assumptions()?;
        let stop_counting = started.checked_add(time.mul_f64(ESTIMATE_COUNTING_SHARE));
        let mut run = Run::part_of_query(
            self,
            self.context(Question::Count, assumptions.clone()),
            Position::start(),
        );
        while stop_counting.is_none_or(|end| Instant::now() < end)
            && run.advance(self, stop_counting)?
        {}
        run.end(self);
        let found = run.schedule.found();
        let ln_elapsed = started.elapsed().as_secs_f64().ln();
        let ln_found = found.ln();
        if run.schedule.is_finished() {
            let [solutions, seconds] = [ln_found, ln_elapsed].map(|ln| Approximation {
                ln,
                relative_error: 0.0,
            });
            return Ok(Estimate {
                exact: Some(found),
                solutions,
                seconds,
                probes: 0,
                memo_helps: false,
                sweeps: false,
            });
        }
        let mut counters = run.schedule.counters();
        // The sweep goes on at the pace of the search so far, which was mostly its own.
        let forecast = run.schedule.lead().map(|lead| {
            let ln_times = (1.0 + lead.work_left / run.schedule.work() as f64).ln();
            Approximation::unbounded(ln_elapsed + ln_times)
        });
        let tuning = run.schedule.tuning();
        drop(run);

        let memo_helps = forecast.is_none()
            && (counters.memo_hits + counters.products) * TELLING_HITS > counters.nodes;
        // Threads beyond the cores would not shorten a count.
        let threads = self.settings.threads.min(threads::cores());
        let limits = limits.after(counters.nodes);
        let end = started.checked_add(time);
        let probing = self.probe(threads, limits, &assumptions, tuning.as_ref(), end)?;
        counters += probing.counters;
        self.statistics = Statistics::new(counters, started.elapsed());
        let pace = probing.time.as_secs_f64() / probing.work.max(1) as f64 / threads as f64;
        let Probing {
            probes, abandoned, ..
        } = probing;
        let solutions = probes.iter().map(|probe| probe.ln_solutions);
        let seconds = probes.iter().map(|probe| probe.ln_work + pace.ln());
        Ok(Estimate {
            exact: None,
            solutions: Approximation::mean(solutions, abandoned, ln_found),
            seconds: forecast.unwrap_or(Approximation::mean(seconds, abandoned, ln_elapsed)),
            sweeps: forecast.is_some(),
            probes: probes.len(),
            memo_helps,
        })
    }

    /// The probes of some threads together, until `end`.
    fn probe(
        &self,
        threads: usize,
        mut limits: Limits,
        assumptions: &[Choice],
        tuning: Option<&Tuning>,
        end: Option<Instant>,
    ) -> Result<Probing, StopReason> {
        limits.nodes = limits.nodes.map(|nodes| nodes / threads as u64);
        let cubes = Vec::from_iter(self.reduced_by_symmetry(Cubes::of(&[]), assumptions).iter());
        let settings = Settings {
            threads: 1,
            memory: self.settings.memory / threads,
            ..self.settings
        };
        let problem = &self.frozen.problem;
        let mut outcomes = Vec::from_iter((0..threads).map(|_| Ok(Probing::default())));
        let probe = |thread: usize, outcome: &mut _| {
            let seed = settings
                .seed
                .unwrap_or(0)
                .wrapping_add((thread as u64) << 32);
            let mut prober = Prober::new(
                problem,
                settings,
                limits.clone(),
                assumptions.to_vec(),
                seed,
            );
            tuning.inspect(|tuning| prober.adopt(tuning));
            *outcome = Probing::until(prober, &cubes, seed, end);
        };
        threads::run_each(&mut outcomes, probe, |_| {});
        let mut all = Probing::default();
        for outcome in outcomes {
            let one = outcome?;
            all.probes.extend(one.probes);
            all.abandoned += one.abandoned;
            all.counters += one.counters;
            all.work += one.work;
            all.time += one.time;
        }
        Ok(all)
    }
}

#[test]
fn an_error_is_claimed_only_where_the_probes_bound_it() {
    let mean = |values: &[f64], abandoned, least: f64| {
        let logarithms = values.iter().map(|value| value.ln());
        Approximation::mean(logarithms, abandoned, least.ln()).to_string()
    };
    assert_eq!(mean(&[5.0; 2], 0, 0.0), "5.00 ± 100% or more");
    assert_eq!(mean(&[5.0; 64], 0, 0.0), "5.00 ± 5%");
    assert_eq!(mean(&[5.0; 64], 29, 0.0), "5.00 ± 50%");
    assert_eq!(mean(&[5.0; 64], 0, 7.0), "7.00 ± 100% or more");
    assert_eq!(mean(&[0.0; 64], 0, 0.0), "0");
    assert_eq!(mean(&[1.0, 3.0].repeat(50), 0, 0.0), "2.00 ± 9%");
    assert_eq!(
        mean(&[&[1.0; 99][..], &[101.0]].concat(), 0, 0.0),
        "2.00 ± 100% or more"
    );
}
