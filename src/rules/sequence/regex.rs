//! Regular expressions, with counted repeats written out.

use std::iter::Peekable;
use std::str::Chars;

use super::automaton::{Draft, MOST_STATES};

const DEEPEST_NESTING: usize = 64;
/// A symbol needs a few nodes around it at most.
const MOST_NODES: usize = 8 * MOST_STATES;

#[derive(Clone, Debug)]
pub(super) enum Node {
    /// One symbol of the line, of those whose bits are set.
    Symbol(u64),
    Series(Vec<Node>),
    Either(Vec<Node>),
    /// Once or more.
    Repeated(Box<Node>),
}

/// `alphabet` has the symbols of the line, by number.
pub(super) fn parse(text: &str, alphabet: &[char]) -> Result<Node, String> {
    let mut parser = Parser {
        rest: text.chars().peekable(),
        read: 0,
        nodes: 0,
        alphabet,
    };
    let node = parser.either(0).and_then(|node| match parser.next() {
        Some(_) => Err("this ) closes nothing".to_owned()),
        None => Ok(node),
    });
    node.map_err(|cause| {
        format!(
            "has a fault at character {} of its regex: {cause}",
            parser.read
        )
    })
}

struct Parser<'a> {
    rest: Peekable<Chars<'a>>,
    read: usize,
    nodes: usize,
    alphabet: &'a [char],
}

impl Parser<'_> {
    fn next(&mut self) -> Option<char> {
        self.rest.next().inspect(|_| self.read += 1)
    }

    fn skip(&mut self, wanted: char) -> bool {
        self.rest.peek() == Some(&wanted) && self.next().is_some()
    }

    fn grow(&mut self, nodes: usize) -> Result<(), String> {
        self.nodes = self.nodes.saturating_add(nodes);
        match self.nodes <= MOST_NODES {
            true => Ok(()),
            false => Err(format!("written out, it has more than {MOST_NODES} parts")),
        }
    }

    fn either(&mut self, depth: usize) -> Result<Node, String> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.skip('|') {
            self.grow(1)?;
            let mut series = Vec::new();
            while self.rest.peek().is_some_and(|next| !"|)".contains(*next)) {
                series.push(self.repeat(depth)?);
            }
            branches.push(Node::Series(series));
        }
        Ok(Node::Either(branches))
    }

    fn repeat(&mut self, depth: usize) -> Result<Node, String> {
        let nodes_before = self.nodes;
        let atom = self.atom(depth)?;
        let (least, most) = match () {
            () if self.skip('*') => (0, None),
            () if self.skip('+') => (1, None),
            () if self.skip('?') => (0, Some(1)),
            () if self.skip('{') => self.counts()?,
            () => return Ok(atom),
        };
        let copies = most.unwrap_or(least.max(1));
        let size = self.nodes - nodes_before;
        self.grow(
            size.saturating_mul(copies.saturating_sub(1))
                .saturating_add(copies),
        )?;
        let copy = |place: usize| {
            let mut node = atom.clone();
            if most.is_none() && place + 1 == copies {
                node = Node::Repeated(Box::new(node));
            }
            match place < least {
                true => node,
                false => Node::Either(vec![node, Node::Series(Vec::new())]),
            }
        };
        Ok(Node::Series((0..copies).map(copy).collect()))
    }

    fn counts(&mut self) -> Result<(usize, Option<usize>), String> {
        let least = self.number();
        let most = if self.skip(',') { self.number() } else { least };
        match (least, self.skip('}')) {
            (Some(least), true) if most.is_none_or(|most| least <= most) => Ok((least, most)),
            _ => Err("a count is written {2}, {2,} or {2,5}".to_owned()),
        }
    }

    fn number(&mut self) -> Option<usize> {
        let mut number = None::<usize>;
        while let Some(digit) = self.rest.peek().and_then(|next| next.to_digit(10)) {
            self.next();
            number = Some(
                number
                    .unwrap_or(0)
                    .saturating_mul(10)
                    .saturating_add(digit as usize),
            );
        }
        number
    }

    fn atom(&mut self, depth: usize) -> Result<Node, String> {
        self.grow(1)?;
        let symbols = match self.next().expect("a character has been seen") {
            '(' if depth == DEEPEST_NESTING => {
                return Err(format!(
                    "groups are nested more than {DEEPEST_NESTING} deep"
                ));
            }
            '(' => {
                let group = self.either(depth + 1)?;
                return self
                    .skip(')')
                    .then_some(group)
                    .ok_or("a ( is not closed".to_owned());
            }
            '.' => u64::MAX,
            '[' => self.class()?,
            mark @ ('*' | '+' | '?' | '{') => {
                return Err(format!("this {mark} has nothing to repeat"));
            }
            mark @ ('^' | '$') => {
                return Err(format!("the whole line is matched, so leave out {mark}"));
            }
            first => {
                let symbol = self.symbol(first)?;
                self.between(symbol, symbol)
            }
        };
        Ok(Node::Symbol(symbols))
    }

    fn class(&mut self) -> Result<u64, String> {
        const OPEN: &str = "a [ is not closed";
        let is_negated = self.skip('^');
        let mut symbols = 0;
        loop {
            let first = self.next().ok_or(OPEN)?;
            if "[]".contains(first) {
                return Err(format!("write \\{first} for this symbol of a class"));
            }
            let low = self.symbol(first)?;
            let mut high = low;
            if self.rest.clone().nth(1) != Some(']') && self.skip('-') {
                let first = self.next().ok_or(OPEN)?;
                high = self.symbol(first)?;
            }
            if high < low {
                return Err("this range runs backward".to_owned());
            }
            symbols |= self.between(low, high);
            if self.skip(']') {
                return Ok(if is_negated { !symbols } else { symbols });
            }
        }
    }

    fn symbol(&mut self, first: char) -> Result<char, String> {
        match first {
            '\\' => (self.next().filter(|next| !next.is_ascii_alphanumeric()))
                .ok_or("a \\ must be followed by a mark, such as \\*".to_owned()),
            _ => Ok(first),
        }
    }

    fn between(&self, low: char, high: char) -> u64 {
        let bit = |(number, symbol)| u64::from((low..=high).contains(symbol)) << number;
        self.alphabet.iter().enumerate().map(bit).sum()
    }
}

/// The states in which a part of an expression can begin and end.
#[derive(Default)]
struct Ends {
    first: Vec<u32>,
    last: Vec<u32>,
    can_be_empty: bool,
}

impl Node {
    /// Glushkov's construction, with a state for each symbol. Returns those that accept.
    pub fn compile(&self, draft: &mut Draft) -> Result<Vec<u32>, String> {
        let mut ends = self.add_to(draft)?;
        draft.link(&[0], &ends.first)?;
        ends.last.extend(ends.can_be_empty.then_some(0));
        Ok(ends.last)
    }

    fn add_to(&self, draft: &mut Draft) -> Result<Ends, String> {
        let mut ends = Ends::default();
        match self {
            Node::Symbol(symbols) => {
                ends.first.push(draft.state(*symbols)?);
                ends.last.clone_from(&ends.first);
            }
            Node::Series(parts) => {
                ends.can_be_empty = true;
                for part in parts {
                    let part = part.add_to(draft)?;
                    draft.link(&ends.last, &part.first)?;
                    if ends.can_be_empty {
                        ends.first.extend(part.first);
                    }
                    if !part.can_be_empty {
                        ends.last.clear();
                    }
                    ends.last.extend(part.last);
                    ends.can_be_empty &= part.can_be_empty;
                }
            }
            Node::Either(branches) => {
                for branch in branches {
                    let branch = branch.add_to(draft)?;
                    ends.first.extend(branch.first);
                    ends.last.extend(branch.last);
                    ends.can_be_empty |= branch.can_be_empty;
                }
            }
            Node::Repeated(body) => {
                ends = body.add_to(draft)?;
                draft.link(&ends.last, &ends.first)?;
            }
        }
        Ok(ends)
    }

    /// Whether it matches a word, by the numbers of its symbols. This uses no automaton.
    pub fn matches(&self, word: &[u8]) -> bool {
        let mut begun = foldhash::HashSet::default();
        let ends = self.ends(word, vec![0], &mut 0, &mut begun);
        ends.contains(&word.len())
    }

    /// Where a match can end that begins at one of `starts`. Nodes are numbered as they are met,
    /// and none is `begun` twice at one place, since nothing new could come of that.
    fn ends(
        &self,
        word: &[u8],
        mut starts: Vec<usize>,
        number: &mut usize,
        begun: &mut foldhash::HashSet<(usize, usize)>,
    ) -> Vec<usize> {
        starts.retain(|&start| begun.insert((*number, start)));
        *number += 1;
        match self {
            Node::Symbol(symbols) => {
                starts.retain(|&at| {
                    word.get(at)
                        .is_some_and(|symbol| symbols >> symbol & 1 == 1)
                });
                starts.iter().map(|at| at + 1).collect()
            }
            Node::Series(parts) => (parts.iter()).fold(starts, |starts, part| {
                part.ends(word, starts, number, begun)
            }),
            Node::Either(branches) => {
                let of = |branch: &Node| branch.ends(word, starts.clone(), number, begun);
                branches.iter().flat_map(of).collect()
            }
            Node::Repeated(body) => {
                let first = *number;
                let mut ends = Vec::new();
                loop {
                    starts = body.ends(word, starts, number, begun);
                    if starts.is_empty() {
                        return ends;
                    }
                    ends.extend(&starts);
                    *number = first;
                }
            }
        }
    }
}
