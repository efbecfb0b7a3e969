//! The rule that the options taken along a line spell a word of a regular language.

mod automaton;
mod language;
mod layers;
mod line;
mod regex;

use std::sync::Arc;

use quadrille_base::{
    Constraint, Fate, Form, Lists, Machine, OptionId, Partial, Propagate, Rule, Sketch, Sort,
    Sweepable, Tie, Value,
};

use crate::form::{self, Fields};
use automaton::Draft;
use language::Language;
use line::Line;

/// The symbols of a line, with the blank, are bits of a word.
const MOST_SYMBOLS: usize = 64;
/// Of words that one pass along a line goes through. It bounds the memory of a pass, and the time
/// in which limits are not looked at.
const MOST_PASS_SIZE: usize = 1 << 22;

/// The options taken along a line spell an allowed word.
///
/// A *line* is a list of positions, and a position lists options, each with a symbol. It spells the
/// symbol of the one that is taken, or [`_`](Self::BLANK) if none is. Two taken at one position break
/// the rule. An option may stand at several positions, and may spell `_` itself.
///
/// A line has at most 63 symbols beside `_`. Its automaton has at most 4096 states, with the start: one for each cell
/// and gap of the runs, each symbol of a regular expression with its counts written out, or each
/// pair of a state and a symbol that leads to it. Building the model reports a rule that is larger,
/// or has any other fault.
///
/// ```
/// use quadrille::Model;
/// use quadrille::constraints::Sequence;
///
/// // A week of days, nights and rest. Nights come in twos or threes, and then rest.
/// let mut builder = Model::builder();
/// let days = builder.primaries(7);
/// let shifts = |day| ['d', 'n', '_'].map(|shift| (builder.option(shift, [day]), shift));
/// let week = Sequence::regex(days.into_iter().map(shifts), "([d_]|n{2,3}_)*");
/// builder.constraint(week);
/// assert_eq!(builder.build()?.count(), 248);
/// # Ok::<(), quadrille::BuildError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sequence(Spelling);

impl Sequence {
    /// What a position spells if none of its options is taken.
    pub const BLANK: char = '_';

    /// The word is these runs, each a length and a symbol, in order and with any blanks around them.
    /// Two runs of one symbol have a blank between them, as in a nonogram.
    pub fn runs(
        line: impl IntoIterator<Item = impl IntoIterator<Item = (OptionId, char)>>,
        runs: impl IntoIterator<Item = (usize, char)>,
    ) -> Sequence {
        Sequence::new(line, Language::Runs(runs.into_iter().collect()))
    }

    /// The whole word matches a regular expression.
    ///
    /// It may have `.`, `[a-c]`, `[^a]`, `(…)`, `|`, `*`, `+`, `?`, `{2}`, `{2,}` and `{2,5}`. A `\`
    /// makes a mark a symbol. Any other character is a symbol, even a space.
    pub fn regex(
        line: impl IntoIterator<Item = impl IntoIterator<Item = (OptionId, char)>>,
        regex: &str,
    ) -> Sequence {
        Sequence::new(line, Language::Regex(regex.to_owned()))
    }

    /// The word leads from state 0 to an accepting state, by transitions that are each a state, a
    /// symbol and the next state. A state may have several for one symbol, or none.
    pub fn table(
        line: impl IntoIterator<Item = impl IntoIterator<Item = (OptionId, char)>>,
        transitions: impl IntoIterator<Item = (usize, char, usize)>,
        accepting: impl IntoIterator<Item = usize>,
    ) -> Sequence {
        let transitions = transitions.into_iter().collect();
        let table = Language::Table(transitions, accepting.into_iter().collect());
        Sequence::new(line, table)
    }

    fn new(
        line: impl IntoIterator<Item = impl IntoIterator<Item = (OptionId, char)>>,
        language: Language,
    ) -> Sequence {
        let mut options = Vec::new();
        let mut symbols = Lists::default();
        for position in line {
            symbols.push(position.into_iter().map(|(option, symbol)| {
                options.push(option);
                symbol
            }));
        }
        Sequence(Spelling {
            compiled: compile(&options, &symbols, &language),
            options,
            symbols,
            language,
        })
    }
}

constraint_of_field!(Sequence);

pub(super) fn read(fields: &mut Fields) -> Result<Arc<dyn Constraint>, String> {
    let entry = |value: &Value| {
        let shape =
            r#"a position of a sequence lists options with symbols, as in [[0, "a"], [1, "b"]]"#;
        let [option, symbol] = language::parts(value, shape)?;
        Ok((form::option(option)?, language::symbol(symbol)?))
    };
    let position = |value: &Value| match value {
        Value::List(entries) => entries.iter().map(entry).collect(),
        _ => Err(format!(
            "a position of a sequence is a list, and not {value}"
        )),
    };
    let line: Result<Vec<Vec<_>>, String> = fields.list("sequence")?.iter().map(position).collect();
    Ok(Arc::new(Sequence::new(line?, Language::read(fields)?)))
}

#[derive(Clone, Debug)]
struct Spelling {
    options: Vec<OptionId>,
    /// Per position, and in the order of `options`.
    symbols: Lists<char>,
    language: Language,
    /// The symbols by number, from the blank, and the line in those terms. Or else its fault.
    compiled: Result<(Vec<char>, Line), String>,
}

fn compile(
    options: &[OptionId],
    spelled: &Lists<char>,
    language: &Language,
) -> Result<(Vec<char>, Line), String> {
    let mut alphabet = vec![Sequence::BLANK];
    let mut symbols = Lists::default();
    let mut last_positions = foldhash::HashMap::default();
    for position in 0..spelled.len() {
        let entries = spelled.span(position);
        for entry in entries.clone() {
            let (option, symbol) = (options[entry], spelled.elements[entry]);
            if entries.len() > 1 && last_positions.insert(option, position) == Some(position) {
                return Err(format!("has option {option} twice at position {position}"));
            }
            let number = alphabet.iter().position(|&known| known == symbol);
            let number = number.unwrap_or(alphabet.len());
            if number == MOST_SYMBOLS {
                return Err(format!(
                    "has more than the limit of {} symbols",
                    MOST_SYMBOLS - 1
                ));
            } else if number == alphabet.len() {
                alphabet.push(symbol);
            }
            symbols.elements.push(number as u8);
        }
        symbols.push([]);
    }
    let mut draft = Draft::new();
    let accepting = language.compile(&alphabet, &mut draft)?;
    let automaton = draft.finish(&accepting, alphabet.len());
    let longest = MOST_PASS_SIZE / automaton.step_size();
    if symbols.len() > longest {
        let length = symbols.len();
        return Err(format!(
            "has {length} positions; the limit for so large an automaton is {longest}"
        ));
    }
    Ok((alphabet, Line { automaton, symbols }))
}

impl Constraint for Spelling {
    fn check(&self, partial: &mut Partial<'_>) {
        match &self.compiled {
            Ok((_, line)) => partial.propagate(&self.options, line),
            Err(fault) => panic!("a sequence {fault}"),
        }
    }

    fn identity(&self) -> Option<Vec<u8>> {
        Some(form::identity(&self.form()))
    }

    fn rule(&self) -> Option<&dyn Rule> {
        Some(self)
    }
}

impl Rule for Spelling {
    fn name(&self) -> &'static str {
        "sequence"
    }

    fn options(&self) -> &[OptionId] {
        &self.options
    }

    fn fault(&self) -> Option<String> {
        self.compiled.as_ref().err().cloned()
    }

    fn form(&self) -> Form {
        let entry = |entry: usize| {
            let option = Value::Number(self.options[entry].index() as i64);
            Value::List(vec![
                option,
                Value::Text(self.symbols.elements[entry].into()),
            ])
        };
        let position = |position| Value::List(self.symbols.span(position).map(entry).collect());
        let line = Value::List((0..self.symbols.len()).map(position).collect());
        let mut form = vec![(self.name().to_owned(), line)];
        form.extend(self.language.form());
        form
    }

    fn holds(&self, is_taken: &dyn Fn(OptionId) -> bool) -> bool {
        let Ok((alphabet, line)) = &self.compiled else {
            return false;
        };
        let mut word = Vec::new();
        for position in 0..line.symbols.len() {
            let mut taken =
                (line.symbols.span(position)).filter(|&entry| is_taken(self.options[entry]));
            word.push(taken.next().map_or(0, |entry| line.symbols.elements[entry]));
            if taken.next().is_some() {
                return false;
            }
        }
        self.language.has(&word, alphabet)
    }

    fn propagator(&self) -> Option<&dyn Propagate> {
        self.compiled.as_ref().ok().map(|(_, line)| line as _)
    }

    /// A chain of the positions, with the language at its start. Runs are a chain too, from its
    /// start to its end, so that a line can be like another that is read backward.
    fn sketch(&self) -> Option<Sketch> {
        let mut sketch = Sketch::default();
        for &symbol in &self.symbols.elements {
            sketch.add(Value::Text(symbol.into()), []);
        }
        let start = sketch.add(Value::Number(0), []);
        let mut end = start;
        for position in 0..self.symbols.len() {
            end = sketch.add(Value::Number(1), self.symbols.span(position).chain([end]));
            end = sketch.add(Value::Number(0), [end]);
        }
        if let Language::Runs(runs) = &self.language {
            let mut gap = sketch.add(Value::Number(2), [start]);
            for &(length, symbol) in runs {
                let run = vec![Value::Number(length as i64), Value::Text(symbol.into())];
                gap = sketch.add(Value::List(run), [gap]);
                gap = sketch.add(Value::Number(2), [gap]);
            }
            sketch.edges.push((gap as u32, end as u32));
        } else {
            let fields = self.language.form().into_iter().map(|field| field.1);
            sketch.add(Value::List(fields.collect()), [start]);
        }
        (!self.symbols.is_empty()).then_some(sketch)
    }

    /// Each two positions in a row.
    fn ties(&self) -> Vec<Tie> {
        let spans = (0..self.symbols.len()).map(|position| self.symbols.span(position));
        let spans = Vec::from_iter(spans.filter(|span| !span.is_empty()));
        let tie = |pair: &[std::ops::Range<usize>]| {
            let options = self.options[pair[0].start..pair[1].end].iter();
            let mut options = Vec::from_iter(options.map(|it| it.index() as u32));
            options.arrange();
            options.dedup();
            let most = options.len().min(2) as u32;
            Tie {
                options,
                least: 0,
                most,
            }
        };
        spans.windows(2).map(tie).collect()
    }

    fn sweepable(&self) -> Option<&dyn Sweepable> {
        Some(self)
    }
}

impl Sweepable for Spelling {
    fn machine(&self, fates: &[Fate], _: &[bool]) -> Option<Box<dyn Machine>> {
        layers::machine(&self.compiled.as_ref().ok()?.1, &self.options, fates)
    }
}
