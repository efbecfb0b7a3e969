//! The flags of every searching command, and the solver that they describe.

use std::io::IsTerminal;
use std::time::Duration;

use clap::{ArgMatches, Args, ValueEnum};
use indicatif::HumanDuration;
use quadrille::{Engine, Progress, Solver, Statistics};

use crate::{args, console, output, stop};

/// How often output is flushed and the bar is drawn.
const TICK: Duration = Duration::from_millis(100);

/// Progress is first shown after this long.
const QUIET: Duration = Duration::from_secs(1);
/// Lines of progress for a log come at doubling gaps, up to this.
const LONGEST_GAP: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, ValueEnum)]
enum EngineName {
    Auto,
    Links,
    Bitset,
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Search")]
pub struct Session {
    /// Search on this many threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Force an engine
    #[arg(long, value_enum, default_value = "auto")]
    engine: EngineName,
    /// Search every one of a model's symmetric copies. The answers are the same
    #[arg(long)]
    no_symmetry: bool,
    /// Stop this long after starting, with exit status 3
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    time_limit: Option<Duration>,
    /// Memory for the search, and for building a tiling, such as 512M or 4G
    #[arg(long, value_name = "SIZE", value_parser = args::bytes, default_value = "1G")]
    pub memory: usize,
    /// Print lines of progress on standard error, for a log
    #[arg(long)]
    progress: bool,
    /// Print statistics on standard error at the end
    #[arg(long)]
    pub stats: bool,
    #[arg(skip)]
    is_protected: bool,
}

/// The time limit of any subcommand that has one.
pub fn time_limit(flags: &ArgMatches) -> Option<Duration> {
    flags.try_get_one("time_limit").ok()?.copied()
}

impl Session {
    /// For searches that have something to save or to show when they are stopped. From its first
    /// report of progress, each is left to stop by itself.
    pub fn protected(&self) -> Session {
        Session {
            is_protected: true,
            ..self.clone()
        }
    }

    pub fn threads(&self) -> usize {
        match self.threads {
            Some(threads) => threads.into(),
            None => std::thread::available_parallelism().map_or(1, usize::from),
        }
    }

    /// Gives a solver the engine, the memory and what is left of the time.
    pub fn limit<'a>(&self, solver: Solver<'a>) -> Solver<'a> {
        let engine = match self.engine {
            EngineName::Auto => Engine::Auto,
            EngineName::Links => Engine::Links,
            EngineName::Bitset => Engine::Bitset,
        };
        let solver = solver
            .engine(engine)
            .symmetry(!self.no_symmetry)
            .memory_limit(self.memory)
            .cancel_on(stop::flag());
        match self.time_limit {
            Some(limit) => solver.time_limit(limit.saturating_sub(stop::elapsed())),
            None => solver,
        }
    }

    /// Gives a solver the limits, the threads and the display of progress.
    pub fn configure<'a>(&self, solver: Solver<'a>) -> Solver<'a> {
        let is_protected = self.is_protected;
        let mut display = self.display();
        let mut has_told = false;
        let show = move |progress: &Progress| {
            if progress.statistics().lacked_memory() && !std::mem::replace(&mut has_told, true) {
                console::note("a method ran out of memory; more --memory may be far quicker");
            }
            if is_protected {
                stop::protect();
            }
            display.show(progress.fraction(), || describe(progress));
        };
        let solver = self.limit(solver).threads(self.threads());
        solver.on_progress(TICK, show)
    }

    pub fn display(&self) -> ProgressDisplay {
        ProgressDisplay {
            next_line: self.progress.then_some(QUIET),
            has_terminal: std::io::stderr().is_terminal(),
        }
    }

    pub fn report(&self, statistics: Statistics) {
        if self.stats {
            console::note(statistics);
        }
    }

    /// Asks a question of a solver, and reports what it took whether it finishes or not.
    pub fn ask<'a, T>(&self, solver: Solver<'a>, question: impl FnOnce(&mut Solver<'a>) -> T) -> T {
        let mut solver = self.configure(solver);
        let answer = question(&mut solver);
        stop::release();
        self.report(solver.statistics());
        answer
    }
}

/// Shows progress as lines if they were asked for, and otherwise as a bar on a terminal.
#[derive(Debug)]
pub struct ProgressDisplay {
    next_line: Option<Duration>,
    has_terminal: bool,
}

impl ProgressDisplay {
    pub fn show(&mut self, fraction: f64, describe: impl FnOnce() -> String) {
        // Solutions that come slowly should not wait in the buffer. A failure shows at the next
        // write.
        let _ = output::flush();
        let elapsed = stop::elapsed();
        match &mut self.next_line {
            Some(due) if elapsed >= *due => {
                console::note(describe());
                *due = elapsed + elapsed.min(LONGEST_GAP);
            }
            None if self.has_terminal && elapsed >= QUIET => {
                console::draw_bar(fraction, describe())
            }
            _ => {}
        }
    }
}

fn describe(progress: &Progress) -> String {
    let statistics = progress.statistics();
    let rate = statistics.nodes() as f64 / statistics.elapsed().as_secs_f64() / 1e6;
    let left = match progress.time_left() {
        Some(left) => HumanDuration(left).to_string(),
        None => "unknown time".into(),
    };
    let percent = 100.0 * progress.fraction();
    let found = progress.found();
    // The bar cuts off the end of the line, so what matters most comes first.
    let standing = match (progress.cost(), progress.bound(), progress.gap()) {
        (Some(cost), Some(bound), Some(gap)) => {
            format!("cost {cost}, bound {bound}, gap {:.2}%; ", 100.0 * gap)
        }
        (_, Some(bound), _) => format!("bound {bound}; "),
        _ => String::new(),
    };
    format!("{standing}{percent:.1}% done, {found} solutions, {rate:.2}M nodes/s, {left} left")
}
