//! The three ways to say which words are allowed.

use foldhash::HashMap;
use quadrille_base::{Form, Sort, Value};

use super::automaton::Draft;
use super::{Sequence, regex};
use crate::form::Fields;

#[derive(Clone, Debug)]
pub(super) enum Language {
    Runs(Vec<(usize, char)>),
    Regex(String),
    /// The transitions and the accepting states. The start is 0.
    Table(Vec<(usize, char, usize)>, Vec<usize>),
}

impl Language {
    /// Returns the states that accept. `alphabet` has the symbols of the line, by number.
    pub fn compile(&self, alphabet: &[char], draft: &mut Draft) -> Result<Vec<u32>, String> {
        let bit = |symbol| {
            alphabet
                .iter()
                .position(|&it| it == symbol)
                .map_or(0, |at| 1 << at)
        };
        match self {
            Language::Regex(text) => regex::parse(text, alphabet)?.compile(draft),
            Language::Runs(runs) => compile_runs(runs, &bit, draft),
            Language::Table(transitions, accepting) => {
                // A state is split by the symbol that enters it.
                let mut states = HashMap::default();
                let mut copies = HashMap::default();
                copies.insert(0, vec![0]);
                for &(_, symbol, to) in transitions {
                    if let std::collections::hash_map::Entry::Vacant(new) =
                        states.entry((to, symbol))
                    {
                        let state = *new.insert(draft.state(bit(symbol))?);
                        copies.entry(to).or_default().push(state);
                    }
                }
                let copies_of = |state: &usize| copies.get(state).map_or(&[][..], |it| &it[..]);
                for (from, symbol, to) in transitions {
                    draft.link(copies_of(from), &[states[&(*to, *symbol)]])?;
                }
                let mut accepting = accepting.clone();
                accepting.arrange();
                accepting.dedup();
                Ok(accepting.iter().flat_map(copies_of).copied().collect())
            }
        }
    }

    /// The definition, which uses no automaton of ours. The word is by numbers in `alphabet`.
    pub fn has(&self, word: &[u8], alphabet: &[char]) -> bool {
        match self {
            Language::Regex(text) => regex::parse(text, alphabet).is_ok_and(|it| it.matches(word)),
            Language::Runs(runs) => {
                let found = word.chunk_by(|one, other| one == other);
                let found = found.map(|run| (run.len(), alphabet[usize::from(run[0])]));
                found
                    .filter(|run| run.1 != Sequence::BLANK)
                    .eq(runs.iter().copied())
            }
            Language::Table(transitions, accepting) => {
                let mut states = vec![0];
                for &number in word {
                    let steps = transitions.iter().filter(|(from, symbol, _)| {
                        *symbol == alphabet[usize::from(number)]
                            && states.binary_search(from).is_ok()
                    });
                    states = steps.map(|step| step.2).collect();
                    states.arrange();
                    states.dedup();
                }
                accepting
                    .iter()
                    .any(|state| states.binary_search(state).is_ok())
            }
        }
    }

    pub fn form(&self) -> Form {
        let number = |&number: &usize| Value::Number(number as i64);
        let text = |symbol: &char| Value::Text(symbol.to_string());
        let field = |key: &str, list| (key.to_owned(), Value::List(list));
        match self {
            Language::Regex(regex) => vec![("regex".to_owned(), Value::Text(regex.clone()))],
            Language::Runs(runs) => {
                let run = |(length, symbol): &_| Value::List(vec![number(length), text(symbol)]);
                vec![field("runs", runs.iter().map(run).collect())]
            }
            Language::Table(transitions, accepting) => {
                let step = |(from, symbol, to): &_| {
                    Value::List(vec![number(from), text(symbol), number(to)])
                };
                vec![
                    field("table", transitions.iter().map(step).collect()),
                    field("accept", accepting.iter().map(number).collect()),
                ]
            }
        }
    }

    pub fn read(fields: &mut Fields) -> Result<Language, String> {
        if fields.has("runs") {
            let run = |value: &Value| {
                let [length, ink] =
                    parts(value, r##"a run is a length and a symbol, as in [3, "#"]"##)?;
                Ok((number(length)?, symbol(ink)?))
            };
            let runs: Result<_, String> = fields.list("runs")?.iter().map(run).collect();
            Ok(Language::Runs(runs?))
        } else if fields.has("table") {
            let step = |value: &Value| {
                let shape = r#"a transition is a state, a symbol and a state, as in [0, "a", 1]"#;
                let [from, read, to] = parts(value, shape)?;
                Ok((number(from)?, symbol(read)?, number(to)?))
            };
            let steps: Result<_, String> = fields.list("table")?.iter().map(step).collect();
            let accepting: Result<_, _> = fields.list("accept")?.iter().map(number).collect();
            Ok(Language::Table(steps?, accepting?))
        } else {
            match fields.take("regex") {
                Some(Value::Text(text)) => Ok(Language::Regex(text)),
                Some(other) => Err(format!(r#""regex" must be a string, and not {other}"#)),
                None => Err(r#"a sequence rule needs "runs", "regex" or "table""#.to_owned()),
            }
        }
    }
}

/// A state for each cell of a run, and one for each gap, all in order.
fn compile_runs(
    runs: &[(usize, char)],
    bit: &dyn Fn(char) -> u64,
    draft: &mut Draft,
) -> Result<Vec<u32>, String> {
    let gap_after = |draft: &mut Draft, end: u32| {
        let gap = draft.state(bit(Sequence::BLANK))?;
        draft.link(&[end, gap], &[gap]).map(|()| gap)
    };
    let (mut end, mut last_symbol) = (0, Sequence::BLANK);
    for &(length, symbol) in runs {
        if length == 0 || symbol == Sequence::BLANK {
            return Err("has a run that is empty or blank".to_owned());
        }
        let gap = gap_after(draft, end)?;
        if symbol != last_symbol {
            draft.link(&[end], &[gap + 1])?;
        }
        for _ in 0..length {
            end = draft.state(bit(symbol))?;
            draft.link(&[end - 1], &[end])?;
        }
        last_symbol = symbol;
    }
    Ok(vec![end, gap_after(draft, end)?])
}

/// The parts of a list that must have this `shape`.
pub(super) fn parts<'a, const N: usize>(
    value: &'a Value,
    shape: &str,
) -> Result<&'a [Value; N], String> {
    let parts = match value {
        Value::List(list) => list[..].try_into().ok(),
        _ => None,
    };
    parts.ok_or_else(|| format!("{shape}, and not {value}"))
}

pub(super) fn symbol(value: &Value) -> Result<char, String> {
    let symbol = match value {
        Value::Text(text) => text.parse().ok(),
        _ => None,
    };
    symbol.ok_or_else(|| format!("a symbol is a string of one character, and not {value}"))
}

fn number(value: &Value) -> Result<usize, String> {
    let number = match *value {
        Value::Number(number) => number.try_into().ok(),
        _ => None,
    };
    number.ok_or_else(|| format!("a length or a state is a number from 0, and not {value}"))
}
