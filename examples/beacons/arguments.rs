//! The command line.

use std::ffi::OsString;

use lexopt::prelude::*;
use lexopt::{Error, Parser};

pub const HELP: &str = "\
Sites N beacons on an N×N lattice, no two on one row, column or 45-degree line

Usage: beacons [OPTIONS] [N]

  N            The number of beacons: up to 27 to count, 64 to list, and 2000 with --first [default: 6]
  --count      Print the number of sitings alone
  --first      Stop at the first siting
  --json       Print a list of lists of strings
  --distinct   Take rotations and reflections of a siting to be the same
  --threads T  Search on this many threads [default: all cores for --count, and otherwise 1]
  -h, --help   Print this
";

#[derive(Debug, Default)]
pub struct Arguments {
    pub n: u16,
    pub count: bool,
    pub first: bool,
    pub json: bool,
    pub distinct: bool,
    pub threads: Option<u16>,
}

fn number(word: &str, name: &str, most: u16) -> Result<u16, Error> {
    let number = word.parse().ok().filter(|it| (1..=most).contains(it));
    Ok(number.ok_or(format!(
        "invalid value {word:?} for {name}: give 1 to {most}"
    ))?)
}

impl Arguments {
    /// Gives nothing if help is asked for.
    pub fn parse(words: impl Iterator<Item: Into<OsString>>) -> Result<Option<Arguments>, Error> {
        let mut parser = Parser::from_args(words);
        let mut arguments = Arguments::default();
        let mut n = None;
        while let Some(argument) = parser.next()? {
            match argument {
                Long("count") => arguments.count = true,
                Long("first") => arguments.first = true,
                Long("json") => arguments.json = true,
                Long("distinct") => arguments.distinct = true,
                Long("threads") => {
                    let word = parser.value()?.string()?;
                    arguments.threads = Some(number(&word, "--threads", 1024)?);
                }
                Short('h') | Long("help") => return Ok(None),
                Short('0'..='9') => return Err("invalid value for N: it is negative".into()),
                Value(word) if n.is_none() => n = Some(number(&word.string()?, "N", 2000)?),
                _ => return Err(argument.unexpected()),
            }
        }
        if arguments.count && (arguments.first || arguments.json) {
            return Err("--count cannot be used with --first or --json".into());
        }
        arguments.n = n.unwrap_or(6);
        Ok(Some(arguments))
    }
}
