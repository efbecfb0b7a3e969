//! The `quadrille` program. Each subcommand has a file, and uses only the library's public API.

mod args;
mod argument;
mod assumptions;
mod commands;
mod console;
mod distinct;
mod ending;
mod exit;
mod input;
mod listing;
mod ordered;
mod output;
mod picture;
mod printer;
mod saving;
mod session;
mod signals;
mod slurm;
mod start;
mod stop;
mod text;
mod tiling_input;

use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use commands::{
    convert, count, estimate, explain, forced, generate, merge, minimize, minizinc, nonogram,
    puzzle, sample, solve, split, sudoku, tile, unique, work,
};
use exit::{Outcome, Status};

/// A fast exact-cover solver.
#[derive(Debug, Parser)]
#[command(name = "quadrille", version, propagate_version = true, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Example:
  printf 'a b\\na\\nb\\na b\\n' | quadrille count

Exit status:
  0  finished
  1  a solution was asked for and there is none
  2  bad input or usage
  3  stopped by a limit or a signal, or parts are missing";

#[derive(Debug, Subcommand)]
enum Command {
    Count(count::Count),
    Solve(solve::Solve),
    Unique(unique::Unique),
    Forced(forced::Forced),
    /// Print the solution of least total cost
    ///
    /// If it is stopped, it prints the best so far, marked as unproven, and says how much cheaper a
    /// solution could be.
    #[command(after_help = "Example:\n  quadrille minimize model.dlx --top 3 --json")]
    Minimize(minimize::Minimize),
    /// Print the solution of greatest value: its costs, less its penalties
    ///
    /// It is like `minimize` in all else.
    #[command(after_help = "Example:\n  quadrille maximize model.dlx --improving")]
    Maximize(minimize::Minimize),
    Generate(generate::Generate),
    Sample(sample::Sample),
    Estimate(estimate::Estimate),
    Explain(explain::Explain),
    Sudoku(sudoku::Sudoku),
    Tile(tile::Tile),
    Nonogram(nonogram::Nonogram),
    Minizinc(minizinc::Minizinc),
    Puzzle(puzzle::Puzzle),
    Convert(convert::Convert),
    Split(split::Split),
    Work(work::Work),
    Merge(merge::Merge),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(quadrille completions bash)")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

/// A panic on another thread is passed on when that is joined, so its poison needs no handling.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "quadrille", &mut script);
    console::print(&script)?;
    Ok(Status::Finished)
}

fn main() {
    let matches = Arguments::command().get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let (_, flags) = matches.subcommand().expect("a subcommand is required");
    stop::start(match &arguments.command {
        Command::Minizinc(command) => command.time_limit(),
        _ => session::time_limit(flags),
    });
    ending::start_watchdog();
    let outcome = match arguments.command {
        Command::Count(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Unique(command) => command.run(),
        Command::Forced(command) => command.run(),
        Command::Minimize(command) => command.run(false),
        Command::Maximize(command) => command.run(true),
        Command::Generate(command) => command.run(),
        Command::Sample(command) => command.run(),
        Command::Estimate(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Sudoku(command) => command.run(),
        Command::Tile(command) => command.run(),
        Command::Nonogram(command) => command.run(),
        Command::Minizinc(command) => command.run(),
        Command::Puzzle(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Split(command) => command.run(),
        Command::Work(command) => command.run(flags),
        Command::Merge(command) => command.run(),
        Command::Completions { shell } => completions(shell),
    };
    ending::conclude(outcome)
}
