//! Expressions: trees of operations on variables, which say nothing until a builder is given them.

use std::fmt;
use std::sync::Arc;

use crate::{Integer, Variable};

/// The compiler recurses this deep.
const MOST_DEPTH: u32 = 256;
/// An expression that stands in for a constraint's name is cut off after about this many bytes.
const MOST_SPELLED: usize = 100;

/// A whole number that depends on variables. A condition is one that is 1 if it holds and 0 if not,
/// and any number but 0 counts as true.
///
/// Make one with the operators `+ - * / %` and `& | ^ !`, the methods of [`Operand`](crate::Operand)
/// and this module's functions. `/` and `%` round toward zero, as Rust's do. It is cheap to clone.
///
/// Nothing wraps: building refuses an expression that could be beyond 2⁶² in size. An assignment at
/// which any part of any expression is undefined, such as a division by zero, is no solution.
#[derive(Clone)]
pub struct Expr(pub(crate) Arc<Node>);

#[derive(Clone)]
pub(crate) struct Node {
    pub op: Op,
    pub args: Vec<Expr>,
    depth: u32,
}

/// The first and the last of some consecutive numbers.
pub(crate) type Span = (i128, i128);

#[derive(Clone)]
pub(crate) enum Op {
    Number(i128),
    Variable(Variable),
    Integer(Integer),
    /// A number for each of a variable's values.
    Lookup(Variable, Vec<i128>),
    /// A mistake, which building reports.
    Fault(String),
    /// It means its first argument, and is spelled as this call on the others.
    Defined(&'static str),
    Sum,
    Product,
    Quotient,
    Remainder,
    Power,
    Abs,
    Max,
    /// The first argument picks one of the others, from 0.
    Element,
    Equal,
    AtMost,
    /// In order and apart.
    Within(Vec<Span>),
    Not,
    And,
    /// The first half of the arguments comes before the second, or also may equal it.
    Lex {
        is_strict: bool,
    },
    AllDifferent,
    Table(Vec<Vec<i64>>),
    /// The transitions and the accepting states.
    Automaton(Vec<(usize, i64, usize)>, Vec<usize>),
    Circuit,
    /// The capacity, and then each task's start, duration and demand.
    Cumulative,
}

impl Expr {
    pub(crate) fn new(op: Op, args: Vec<Expr>) -> Expr {
        let depth = 1 + args.iter().map(|arg| arg.0.depth).max().unwrap_or(0);
        if depth > MOST_DEPTH {
            return Expr::fault(format!(
                "an expression is nested deeper than the limit of {MOST_DEPTH}"
            ));
        }
        Expr(Arc::new(Node { op, args, depth }))
    }

    pub(crate) fn number(number: i128) -> Expr {
        Expr::new(Op::Number(number), Vec::new())
    }

    pub(crate) fn fault(message: impl Into<String>) -> Expr {
        Expr::new(Op::Fault(message.into()), Vec::new())
    }

    /// A sum or a conjunction with one more argument, so that a long chain is not a deep tree.
    pub(crate) fn chained(mut self, op: Op, other: Expr) -> Expr {
        let is_same = std::mem::discriminant(&self.0.op) == std::mem::discriminant(&op);
        if !is_same || other.0.depth >= MOST_DEPTH {
            return Expr::new(op, vec![self, other]);
        }
        let node = Arc::make_mut(&mut self.0);
        node.depth = node.depth.max(other.0.depth + 1);
        node.args.push(other);
        self
    }

    /// The same for all that share this node, as long as it lives.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Calls `visit` with each of its nodes that has no arguments. A shared part is visited once.
    pub(crate) fn leaves(&self, visit: &mut dyn FnMut(&Op)) {
        self.visit_leaves(visit, &mut foldhash::HashSet::default());
    }

    fn visit_leaves(&self, visit: &mut dyn FnMut(&Op), seen: &mut foldhash::HashSet<usize>) {
        let args = &self.0.args;
        if args.is_empty() {
            visit(&self.0.op);
        } else if Arc::strong_count(&self.0) == 1 || seen.insert(self.address()) {
            args.iter().for_each(|arg| arg.visit_leaves(visit, seen));
        }
    }

    /// As a person would write it, given the name of each variable and integer.
    pub(crate) fn spell(&self, name: &dyn Fn(&Op) -> String) -> String {
        let mut text = String::new();
        self.write(name, 0, &mut text);
        if text.len() > MOST_SPELLED {
            text = text.chars().take(MOST_SPELLED).collect::<String>() + "...";
        }
        text
    }

    /// `context` is how tightly the operator around it binds.
    fn write(&self, name: &dyn Fn(&Op) -> String, context: u8, text: &mut String) {
        let (op, args) = (&self.0.op, &self.0.args[..]);
        let inner = args.first().map(|arg| (&arg.0.op, &arg.0.args[..]));
        let (call, between, binding, args) = match (op, inner) {
            (Op::Number(number), _) => return *text += &number.to_string(),
            (Op::Variable(_) | Op::Integer(_), _) => return *text += &name(op),
            (Op::Lookup(..), _) => return *text += &format!("lookup({})", name(op)),
            (Op::Fault(_), _) => return *text += "?",
            (Op::Defined("or"), _) => ("", " or ", 1, &args[1..]),
            (Op::Defined("-"), _) => ("", " - ", 4, &args[1..]),
            (Op::Defined(call), _) => (*call, ", ", 0, &args[1..]),
            (Op::And, _) => ("", " and ", 2, args),
            (Op::Equal, _) => ("", " == ", 3, args),
            (Op::AtMost, _) => ("", " <= ", 3, args),
            (Op::Not, Some((Op::Equal, args))) => ("", " != ", 3, args),
            (Op::Not, Some((Op::AtMost, args))) => ("", " > ", 3, args),
            (Op::Sum, _) => ("", " + ", 4, args),
            (Op::Product, _) => ("", " * ", 5, args),
            (Op::Quotient, _) => ("", " / ", 5, args),
            (Op::Remainder, _) => ("", " % ", 5, args),
            (op, _) => (op.name(), ", ", 0, args),
        };
        let is_enclosed = binding <= context || !call.is_empty();
        *text += call;
        *text += if is_enclosed { "(" } else { "" };
        for (place, arg) in args.iter().enumerate() {
            if text.len() > 4 * MOST_SPELLED {
                return;
            }
            *text += if place == 0 { "" } else { between };
            arg.write(name, binding - u8::from(place == 0 && binding > 3), text);
        }
        if let Op::Within(spans) = op {
            for (first, last) in spans.iter().take(MOST_SPELLED) {
                *text += &format!(", {first}..{last}");
            }
        }
        *text += if is_enclosed { ")" } else { "" };
    }
}

impl Op {
    /// Of one that is spelled as a call.
    pub fn name(&self) -> &'static str {
        match self {
            Op::Power => "pow",
            Op::Abs => "abs",
            Op::Max => "max",
            Op::Element => "element",
            Op::Within(_) => "within",
            Op::Not => "not",
            Op::Lex { is_strict: true } => "lex_less",
            Op::Lex { .. } => "lex_at_most",
            Op::AllDifferent => "all_different",
            Op::Table(_) => "table",
            Op::Automaton(..) => "automaton",
            Op::Circuit => "circuit",
            Op::Cumulative => "cumulative",
            _ => "",
        }
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell(&|op| match op {
            Op::Variable(variable) | Op::Lookup(variable, _) => format!("{variable:?}"),
            Op::Integer(integer) => format!("{integer:?}"),
            _ => String::new(),
        }))
    }
}

/// The same numbers, as spans in order and apart.
pub(crate) fn merged(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut spans = Vec::from_iter(spans.into_iter().filter(|span| span.0 <= span.1));
    spans.sort_unstable();
    spans.dedup_by(|next, last| {
        let touches = next.0 <= last.1 + 1;
        if touches {
            last.1 = last.1.max(next.1);
        }
        touches
    });
    spans
}
