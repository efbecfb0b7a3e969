//! The flags of every searching command, and the solver that they describe.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use indicatif::HumanDuration;
use quadrille::{Engine, Progress, Solver, Statistics};

use crate::{args, console};

/// How often output is flushed and the bar is drawn.
const TICK: Duration = Duration::from_millis(100);

/// Progress is first shown after this long. Lines for a log then come at doubling gaps, up to the
/// second time.
const QUIET: Duration = Duration::from_secs(1);
const LONGEST_GAP: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, ValueEnum)]
enum EngineName {
    Auto,
    Links,
    Bitset,
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Search")]
pub struct Search {
    /// Search on this many threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Force an engine
    #[arg(long, value_enum, default_value = "auto")]
    engine: EngineName,
    /// Stop after this long, with exit status 3
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    time_limit: Option<Duration>,
    /// Memory for the memo and the bitsets, such as 512M or 4G
    #[arg(long, value_name = "SIZE", value_parser = args::bytes, default_value = "1G")]
    memory: usize,
    /// Print lines of progress on standard error, for a log
    #[arg(long)]
    progress: bool,
    /// Print statistics on standard error at the end
    #[arg(long)]
    stats: bool,
}

/// A command's searching, from the moment that its input has been read.
#[derive(Debug)]
pub struct Session {
    flags: Search,
    started: Instant,
    interrupted: Arc<AtomicBool>,
}

impl Search {
    /// Starts the clock, and makes SIGINT and SIGTERM stop the search cleanly.
    pub fn begin(self) -> Session {
        let session = self.begin_unguarded();
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
            // If a handler cannot be set, the signal still ends the program, and the last
            // checkpoint stands.
            let _ = signal_hook::flag::register(signal, Arc::clone(&session.interrupted));
        }
        session
    }

    /// Starts the clock, and leaves signals alone.
    pub fn begin_unguarded(self) -> Session {
        Session {
            flags: self,
            started: Instant::now(),
            interrupted: Arc::default(),
        }
    }
}

impl Session {
    /// The flag that stops every search.
    pub fn interrupt_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.interrupted)
    }

    pub fn threads(&self) -> usize {
        self.flags.threads.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }

    /// Gives a solver the engine, the memory and what is left of the time.
    pub fn limit<'a>(&self, solver: Solver<'a>) -> Solver<'a> {
        let engine = match self.flags.engine {
            EngineName::Auto => Engine::Auto,
            EngineName::Links => Engine::Links,
            EngineName::Bitset => Engine::Bitset,
        };
        let solver = solver
            .engine(engine)
            .memory_limit(self.flags.memory)
            .cancel_on(self.interrupt_flag());
        match self.flags.time_limit {
            Some(limit) => solver.time_limit(limit.saturating_sub(self.started.elapsed())),
            None => solver,
        }
    }

    /// Gives a solver the limits, the threads and the display of progress.
    pub fn configure<'a>(&self, solver: Solver<'a>) -> Solver<'a> {
        let mut meter = self.meter();
        self.limit(solver)
            .threads(self.threads())
            .on_progress(TICK, move |progress| {
                meter.show(progress.fraction(), || describe(progress))
            })
    }

    pub fn meter(&self) -> Meter {
        Meter {
            started: self.started,
            next_line: self.flags.progress.then_some(QUIET),
            has_terminal: std::io::stderr().is_terminal(),
        }
    }

    pub fn wants_statistics(&self) -> bool {
        self.flags.stats
    }

    pub fn report(&self, statistics: Statistics) {
        if self.flags.stats {
            console::note(statistics);
        }
    }

    /// Asks a question of a solver, and reports what it took whether it finishes or not.
    pub fn ask<'a, T>(&self, solver: Solver<'a>, question: impl FnOnce(&mut Solver<'a>) -> T) -> T {
        let mut solver = self.configure(solver);
        let answer = question(&mut solver);
        self.report(solver.statistics());
        answer
    }
}

/// Shows progress as lines if they were asked for, and otherwise as a bar on a terminal.
#[derive(Debug)]
pub struct Meter {
    started: Instant,
    next_line: Option<Duration>,
    has_terminal: bool,
}

impl Meter {
    pub fn show(&mut self, fraction: f64, describe: impl FnOnce() -> String) {
        // Solutions that come slowly should not wait in the buffer. A failure shows at the next
        // write.
        let _ = console::flush();
        let elapsed = self.started.elapsed();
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
    let left = progress.time_left().map_or("unknown time".into(), |left| {
        HumanDuration(left).to_string()
    });
    format!(
        "{:.1}% done, {} solutions, {rate:.2}M nodes/s, {left} left",
        100.0 * progress.fraction(),
        progress.found()
    )
}
