//! From expressions to terms, and from conditions that must hold to constraints.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use quadrille_base::Budget;

use super::Program;
use super::logic::FAR;
use super::store::{Halt, Outcome, Store};
use super::term::{Term, outside};
use crate::expr::{Expr, Op};

pub struct Lowering<'a> {
    pub program: &'a Program,
    pub store: Store,
    /// Per unknown, once it has been given a base or a definition.
    pub terms: Vec<Option<Term>>,
    /// By the addresses of the program's nodes.
    lowered: HashMap<usize, Term>,
    required: HashSet<(usize, bool)>,
}

impl<'a> Lowering<'a> {
    pub fn new(program: &'a Program, budget: Budget) -> Lowering<'a> {
        let mut store = Store::default();
        store.budget = budget;
        Lowering {
            program,
            store,
            terms: vec![None; program.unknowns.len()],
            lowered: HashMap::default(),
            required: HashSet::default(),
        }
    }

    /// The function of a variable that has a number for each of its values.
    pub fn lookup(&mut self, unknown: usize, numbers: &[i128]) -> Outcome<Term> {
        let term = self.terms[unknown].as_ref().expect("it is ready");
        let term = self.store.listed(term)?;
        let unknown = &self.program.unknowns[unknown];
        (self.store).apply(&[term], &|it| Some(numbers[unknown.position(it[0])?]))
    }

    /// Variables whose values are not all numbers are compared by their codes.
    fn compared(&mut self, args: &'a [Expr]) -> Outcome<Vec<Term>> {
        let program = self.program;
        let variable = |arg: &Expr| match arg.0.op {
            Op::Variable(variable) => Some(variable.index()),
            _ => None,
        };
        let all: Option<Vec<_>> = args.iter().map(variable).collect();
        match all.filter(|all| all.iter().any(|&it| !program.unknowns[it].is_numeric)) {
            Some(all) => (all.into_iter())
                .map(|it| self.lookup(it, &program.unknowns[it].codes))
                .collect(),
            None => self.each(args),
        }
    }

    fn each(&mut self, args: &'a [Expr]) -> Outcome<Vec<Term>> {
        args.iter().map(|arg| self.term(arg)).collect()
    }

    fn truths(&mut self, args: &'a [Expr]) -> Outcome<Vec<Term>> {
        let terms = self.each(args)?;
        terms.iter().map(|term| self.store.truth(term)).collect()
    }

    pub fn term(&mut self, expr: &'a Expr) -> Outcome<Term> {
        if let Some(term) = self.lowered.get(&expr.address()) {
            return self.store.checked(term.clone());
        }
        let args = &expr.0.args[..];
        self.store.budget.spend(50)?;
        let terms = match expr.0.op {
            Op::Defined(_) => self.each(&args[..1])?,
            Op::Equal | Op::AllDifferent => self.compared(args)?,
            Op::Not | Op::And => self.truths(args)?,
            _ => self.each(args)?,
        };
        let term = self.operate(&expr.0.op, terms)?;
        let term = self.store.checked(term)?;
        self.store.grow(term.atoms.len() / 4)?;
        let is_cheap = matches!(expr.0.op, Op::Number(_) | Op::Variable(_) | Op::Integer(_));
        if !is_cheap && (Arc::strong_count(&expr.0) > 1 || !matches!(expr.0.op, Op::Sum | Op::Not))
        {
            self.lowered.insert(expr.address(), term.clone());
        }
        Ok(term)
    }

    #[inline(never)]
    fn operate(&mut self, op: &Op, terms: Vec<Term>) -> Outcome<Term> {
        let store = &mut self.store;
        match op {
            Op::Number(number) => Ok(Term::number(*number)),
            Op::Variable(_) | Op::Integer(_) => {
                let index = self.program.index(op).expect("it is an unknown");
                let unknown = &self.program.unknowns[index];
                let term = self.terms[index].clone().filter(|_| unknown.is_numeric);
                term.ok_or_else(|| {
                    Halt::Fault(format!(
                        "variable {:?} is used as a number, but has a value that is not \
                         a whole number up to 2^62 in size",
                        unknown.name
                    ))
                })
            }
            Op::Lookup(variable, numbers) => self.lookup(variable.index(), numbers),
            Op::Sum | Op::Defined(_) => Ok(Term::sum(&terms)),
            Op::Product => store.product(&terms[0], &terms[1]),
            Op::Quotient => store.division(&terms[0], &terms[1], false),
            Op::Remainder => store.division(&terms[0], &terms[1], true),
            Op::Power => store.power(&terms[0], &terms[1]),
            Op::Abs => store.abs(&terms[0]),
            Op::Max => store.max(terms),
            Op::Element => store.element(&terms[0], &terms[1..], None),
            Op::Equal => store.equal(&terms[0], &terms[1]),
            Op::AtMost => store.at_most(&terms[0], &terms[1]),
            Op::Within(spans) => store.within(&terms[0], spans),
            Op::Not => Ok(terms[0].not()),
            Op::And => store.all(terms),
            Op::Lex { is_strict } => store.lex(&terms, *is_strict),
            Op::AllDifferent => store.are_different(&terms),
            Op::Table(rows) => {
                let rows = rows.iter().map(|row| {
                    let matches = store.matches(&terms, row)?;
                    store.all(matches)
                });
                let rows = rows.collect::<Outcome<Vec<_>>>()?;
                store.any(&rows)
            }
            Op::Automaton(transitions, accepting) => store.is_word(&terms, transitions, accepting),
            Op::Circuit => store.is_circuit(&terms),
            Op::Cumulative => store.is_cumulative(&terms[0], &terms[1..]),
            Op::Fault(fault) => Err(Halt::Fault(fault.clone())),
        }
    }

    /// Requires a condition to hold, or else to fail.
    pub fn require(&mut self, expr: &'a Expr, holds: bool) -> Outcome {
        if Arc::strong_count(&expr.0) > 1 && !self.required.insert((expr.address(), holds)) {
            return Ok(());
        }
        let args = &expr.0.args[..];
        let (term, spans) = match (&expr.0.op, holds) {
            (Op::Defined(_), _) => return self.require(&args[0], holds),
            (Op::Not, _) => return self.require(&args[0], !holds),
            (Op::And, true) => return args.iter().try_for_each(|arg| self.require(arg, true)),
            (Op::Equal, _) => {
                for (side, other) in [(&args[0], &args[1]), (&args[1], &args[0])] {
                    if is_condition(other)
                        && !is_condition(side)
                        && let Some(truth @ (0 | 1)) = self.term(side)?.as_number()
                    {
                        return self.require(other, holds == (truth == 1));
                    } else if holds
                        && matches!(other.0.op, Op::Element)
                        && !self.lowered.contains_key(&other.address())
                    {
                        let (result, terms) = (self.term(side)?, self.each(&other.0.args)?);
                        let element = self.store.element(&terms[0], &terms[1..], Some(&result))?;
                        return self.store.confine(&element.minus(&result), &[(0, 0)]);
                    }
                }
                let terms = self.compared(args)?;
                (terms[0].minus(&terms[1]), vec![(0, 0)])
            }
            (Op::AtMost, _) => (
                self.term(&args[0])?.minus(&self.term(&args[1])?),
                vec![(-FAR, 0)],
            ),
            (Op::Within(spans), _) => (self.term(&args[0])?, spans.clone()),
            _ if self.require_global(expr, holds)? => return Ok(()),
            _ => (self.term(expr)?, vec![(-FAR, -1), (1, FAR)]),
        };
        match holds {
            true => self.store.confine(&term, &spans),
            false => self.store.confine(&term, &outside(&spans, (-FAR, FAR))),
        }
    }

    /// Says whether it is one that has a better form than that of a condition.
    #[inline(never)]
    fn require_global(&mut self, expr: &'a Expr, holds: bool) -> Outcome<bool> {
        let args = &expr.0.args[..];
        let terms = match (&expr.0.op, holds) {
            (Op::And, false) => self.truths(args)?,
            (Op::AllDifferent, true) => self.compared(args)?,
            (Op::Table(_), _) | (Op::Automaton(..) | Op::Circuit | Op::Cumulative, true) => {
                self.each(args)?
            }
            _ => return Ok(false),
        };
        let store = &mut self.store;
        let not_all =
            |store: &mut Store, all: &[Term]| store.clause(all.iter().map(Term::not).collect());
        match &expr.0.op {
            Op::And => not_all(store, &terms),
            Op::AllDifferent => store.require_different(&terms),
            Op::Table(rows) if holds => {
                let widened = |row: &Vec<i64>| row.iter().map(|&cell| cell.into()).collect();
                store.require_row(&terms, rows.iter().map(widened).collect())
            }
            Op::Table(rows) => rows.iter().try_for_each(|row| {
                let matches = store.matches(&terms, row)?;
                not_all(store, &matches)
            }),
            Op::Automaton(transitions, accepting) => {
                store.require_word(&terms, transitions, accepting)
            }
            Op::Circuit => store.require_circuit(&terms),
            _ => store.require_cumulative(&terms[0], &terms[1..]),
        }?;
        Ok(true)
    }
}

fn is_condition(expr: &Expr) -> bool {
    match expr.0.op {
        Op::Defined(_) => is_condition(&expr.0.args[0]),
        Op::Equal | Op::AtMost | Op::Within(_) | Op::Not | Op::And => true,
        _ => false,
    }
}
