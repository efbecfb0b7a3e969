//! How many solutions there are and how long counting them will take, from random probes.

use std::f64::consts::LN_10;
use std::fmt;
use std::time::Duration;

use super::run::Run;
use super::{Error, Solver, Statistics, Stopped};
use crate::count::Count;
use crate::model::Choice;
use crate::runtime::{Counters, Cube, Cubes, Instant, Limits, StopReason, threads};
use crate::search::{Experience, Probe, Prober, Question, Settings};
use crate::strategy::Position;
use crate::tuning::{ESTIMATE_COUNTING_SHARE, ESTIMATE_PROBE_WORK, TELLING_HITS};

/// A positive number or zero that is known only roughly, and may be far beyond the range of a
/// float.
///
/// It prints with its standard error, as in `1.48e7 ± 2%`.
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

    /// The standard error as a part of the value. Near 1 it says that one probe outweighed all the
    /// others, and then the truth may be many times larger.
    pub fn relative_error(self) -> f64 {
        self.relative_error
    }

    /// The mean of some numbers, given by their logarithms.
    fn mean(logarithms: impl ExactSizeIterator<Item = f64> + Clone) -> Approximation {
        let count = logarithms.len() as f64;
        let largest = logarithms.clone().fold(f64::NEG_INFINITY, f64::max);
        if largest == f64::NEG_INFINITY {
            return Approximation {
                ln: largest,
                relative_error: 1.0,
            };
        }
        let scaled = logarithms.map(|ln| (ln - largest).exp());
        let mean = scaled.clone().sum::<f64>() / count;
        let variance = scaled.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
        Approximation {
            ln: largest + mean.ln(),
            relative_error: ((variance / count).sqrt() / mean).min(1.0),
        }
    }

    fn at_least(self, ln: f64) -> Approximation {
        Approximation {
            ln: self.ln.max(ln),
            ..self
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
        write!(f, " ± {:.0}%", (100.0 * self.relative_error).ceil())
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

    /// Whether the memo was seen to help. Probes cannot tell by how much, so `seconds` is then only
    /// an upper estimate, and may be too high by many orders of magnitude.
    pub fn memo_helps(&self) -> bool {
        self.memo_helps
    }

    /// Whether the frontier sweep will do the count. Then `seconds` is its own forecast, from the
    /// states that it has met so far, and is usually right within a factor of three.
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
    counters: Counters,
    work: u64,
    time: Duration,
}

impl Probing {
    /// Probes cubes, each written out in full, until `end`, and on until there are two probes,
    /// which an error bar needs.
    fn until(
        mut prober: Prober,
        cubes: &[Cube],
        seed: u64,
        end: Option<Instant>,
    ) -> Result<Probing, StopReason> {
        let started = Instant::now();
        let mut probes = Vec::new();
        let mut random = fastrand::Rng::with_seed(seed).fork();
        let ln_cubes = (cubes.len() as f64).ln();
        while probes.len() < 2 || end.is_none_or(|end| Instant::now() < end) {
            prober.check_limits()?;
            let Cube { added, portion, .. } = &cubes[random.usize(..cubes.len())];
            let probe = prober.probe(
                added,
                ESTIMATE_PROBE_WORK,
                end.filter(|_| probes.len() >= 2),
            )?;
            probes.extend(probe.map(|probe| Probe {
                ln_solutions: probe.ln_solutions + ln_cubes + (portion.times as f64).ln(),
                ln_work: probe.ln_work + ln_cubes,
            }));
        }
        Ok(Probing {
            probes,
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
        let assumptions = self.fresh_assumptions()?;
        let stop_counting = started.checked_add(time.mul_f64(ESTIMATE_COUNTING_SHARE));
        let mut run = Run::part_of_query(self, self.context(Question::Count, assumptions.clone()));
        run.schedule.go_to(Position::start(&[]));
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
        let forecast = run.schedule.lead().map(|lead| Approximation {
            ln: ln_elapsed + (1.0 + lead.work_left / run.schedule.work() as f64).ln(),
            relative_error: 0.5,
        });
        let experience = run.schedule.experience();
        drop(run);

        let memo_helps = forecast.is_none()
            && (counters.memo_hits + counters.products) * TELLING_HITS > counters.nodes;
        // Threads beyond the cores would not shorten a count.
        let threads = self.settings.threads.min(threads::cores());
        let probing = self.probe(
            threads,
            limits.after(counters.nodes),
            &assumptions,
            &experience,
            started.checked_add(time),
        );
        let Probing {
            probes,
            counters: probe_counters,
            work,
            time: busy,
        } = probing.map_err(Stopped::new)?;
        counters += probe_counters;
        self.statistics = Statistics::new(counters, started.elapsed());
        let ln_pace = (busy.as_secs_f64() / work.max(1) as f64 / threads as f64).ln();
        Ok(Estimate {
            exact: None,
            solutions: Approximation::mean(probes.iter().map(|probe| probe.ln_solutions))
                .at_least(ln_found),
            seconds: forecast.unwrap_or_else(|| {
                Approximation::mean(probes.iter().map(|probe| probe.ln_work + ln_pace))
                    .at_least(ln_elapsed)
            }),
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
        experience: &Experience,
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
            prober.inherit(experience.clone());
            *outcome = Probing::until(prober, &cubes, seed, end);
        };
        threads::run_each(&mut outcomes, probe, |_| {});
        let mut all = Probing::default();
        for outcome in outcomes {
            let one = outcome?;
            all.probes.extend(one.probes);
            all.counters += one.counters;
            all.work += one.work;
            all.time += one.time;
        }
        Ok(all)
    }
}
