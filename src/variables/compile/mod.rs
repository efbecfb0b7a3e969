//! From expressions to items and options.
//!
//! | Module | Job |
//! |---|---|
//! | `bounds`, `define` | narrow the unknowns, and find those that others define |
//! | `lower`, `term`, `store` | turn each expression into a sum of functions of one unknown each |
//! | `logic`, `arithmetic`, `globals` | state every operation in the store's few kinds of constraint |
//! | `tidy`, `cliques` | fold and gather those |
//! | `emit`, `linear`, `draft` | make the items and options |

mod arithmetic;
mod bounds;
mod cliques;
mod define;
mod draft;
mod emit;
mod globals;
mod linear;
mod logic;
mod lower;
mod store;
mod term;
mod tidy;

use foldhash::HashMap;
use quadrille_base::{Budget, OptionId, Pick};
use quadrille_core::{Error, Model, ModelBuilder, Solver};

use crate::NetworkError;
use crate::expr::{Expr, Op, Span};
use emit::Emitter;
pub use emit::Reading;
use lower::Lowering;
use store::{Halt, Outcome};
pub use term::MOST;
use term::Term;

/// Compiling may take this much whatever the limit, so that a small network can be searched with no memo.
pub const LEAST_MEMORY: usize = 16 << 20;

/// A variable or an integer.
#[derive(Clone, Debug, Default)]
pub struct Unknown {
    pub name: String,
    /// A variable whose values are not all numbers has their positions in their place.
    pub domain: Vec<Span>,
    pub is_numeric: bool,
    /// Whether solutions differ by it.
    pub is_shown: bool,
    /// Of a variable's values.
    pub positions: HashMap<i128, usize>,
    /// Per value: a number that equal values of all variables share, if any are not numbers.
    pub codes: Vec<i128>,
}

impl Unknown {
    fn position(&self, value: i128) -> Option<usize> {
        self.positions.get(&value).copied()
    }
}

#[derive(Clone, Debug)]
pub struct Program {
    /// The variables come first, and then the integers.
    pub unknowns: Vec<Unknown>,
    pub variables: usize,
    /// Conditions that must hold, and their names.
    pub statements: Vec<(Option<String>, Expr)>,
    pub objective: Expr,
    pub hints: Vec<Hint>,
}

/// Integers to decide before those of the next hint, and whether from their greatest values down.
#[derive(Clone, Debug)]
pub struct Hint {
    pub integers: Vec<crate::Integer>,
    pub pick: Pick,
    pub is_descending: bool,
    /// Whether a wide one is tried by halves of its range.
    pub halves: bool,
}

#[derive(Debug)]
pub struct Compiled {
    /// An option is labeled with the first variable that it gives a value.
    pub model: Model<Option<crate::Variable>>,
    /// Per unknown: an integer's value, or the position of a variable's. It has every option that
    /// is taken for some value, and none for a helper.
    pub readings: Vec<Reading<OptionId>>,
}

impl Program {
    /// That of the unknown which a leaf speaks of.
    fn index(&self, op: &Op) -> Option<usize> {
        match op {
            Op::Variable(variable) | Op::Lookup(variable, _) => Some(variable.index()),
            Op::Integer(integer) => Some(self.variables + integer.index()),
            _ => None,
        }
    }

    fn unknowns_of(&self, expr: &Expr) -> Vec<usize> {
        let mut unknowns = Vec::new();
        expr.leaves(&mut |op| unknowns.extend(self.index(op)));
        unknowns.sort_unstable();
        unknowns.dedup();
        unknowns
    }

    /// A statement's name, or else its text.
    pub fn describe(&self, statement: usize) -> String {
        let (name, expr) = &self.statements[statement];
        let name_of = |op: &Op| {
            self.index(op)
                .map_or(String::new(), |it| self.unknowns[it].name.clone())
        };
        name.clone().unwrap_or_else(|| expr.spell(&name_of))
    }

    fn blame(&self, statement: usize, halt: Halt) -> Halt {
        match halt {
            Halt::Fault(fault) => Halt::Fault(format!("{}: {fault}", self.describe(statement))),
            _ => halt,
        }
    }

    /// `variables` are the handles for the labels.
    pub fn compile(
        &self,
        variables: &[crate::Variable],
        mut budget: Budget,
    ) -> Result<Compiled, NetworkError> {
        budget.allow(LEAST_MEMORY);
        let (builder, readings) = match self.translate(budget) {
            Ok(translated) => translated,
            Err(Halt::Fault(fault)) => return Err(NetworkError::new(fault)),
            Err(Halt::Stopped(reason)) => return Err(reason.into()),
            Err(Halt::Impossible) => {
                let mut builder = ModelBuilder::new();
                let item = builder.primary();
                builder.name(item, "the constraints");
                (builder, vec![Reading::default(); self.unknowns.len()])
            }
        };
        let mut labels = HashMap::default();
        for (reading, &variable) in readings.iter().zip(variables).rev() {
            labels.extend(reading.addends.iter().map(|it| (it.0.index(), variable)));
        }
        let mut options = 0..;
        let label = |()| labels.get(&options.next()?).copied();
        let model = builder.map_labels(label).build();
        Ok(Compiled {
            model: model.map_err(NetworkError::new)?,
            readings,
        })
    }

    /// Statements that leave no solution, none of which can be spared. All of them together must.
    pub fn culprits(
        mut self,
        configure: &mut dyn for<'a> FnMut(Solver<'a>) -> Solver<'a>,
    ) -> Result<Vec<String>, Error> {
        let empty = Model::<()>::builder().build().expect("it has no mistake");
        self.objective = Expr::number(0);
        (self.unknowns[self.variables..].iter_mut()).for_each(|it| it.is_shown = false);
        // Those before this position are needed.
        let (mut start, mut chunk) = (0, self.statements.len());
        while start < self.statements.len() {
            chunk = chunk.clamp(1, self.statements.len() - start);
            let suspects = Vec::from_iter(self.statements.drain(start..start + chunk));
            let rest = self.compile(&[], configure(empty.solver()).budget());
            if let Some(reason) = rest.as_ref().err().and_then(NetworkError::stop_reason) {
                return Err(reason.into());
            }
            // A statement without which an integer has no bounds is needed too.
            if let Ok(rest) = rest
                && configure(rest.model.solver()).first()?.is_none()
            {
                chunk *= 2;
                continue;
            }
            self.statements.splice(start..start, suspects);
            start += usize::from(chunk == 1);
            chunk /= 2;
        }
        Ok((0..start).map(|it| self.describe(it)).collect())
    }

    fn translate(&self, budget: Budget) -> Outcome<(ModelBuilder<()>, Vec<Reading<OptionId>>)> {
        let mut lowering = Lowering::new(self, budget);
        let are_all_settled = define::lower_all(&mut lowering)?;
        let objective = lowering.term(&self.objective).map_err(|halt| match halt {
            Halt::Fault(fault) => Halt::Fault(format!("the objective: {fault}")),
            _ => halt,
        })?;
        let Lowering {
            mut store, terms, ..
        } = lowering;
        let mut shown = Vec::new();
        for (index, (unknown, term)) in self.unknowns.iter().zip(&terms).enumerate() {
            let mut term = term
                .clone()
                .filter(|_| unknown.is_shown)
                .unwrap_or_default();
            if !are_all_settled {
                // Its options are to tell solutions apart, so no two may stand for one value.
                term = store.single(&term)?;
            }
            if index < self.variables {
                term = store.listed(&term)?;
                store.restrict(&term, &|value| unknown.position(value).is_some())?;
            }
            shown.push(term);
        }
        store.tidy(&Vec::from_iter(shown.iter().chain([&objective])))?;

        let mut emitter = Emitter::new(&mut store, &objective)?;
        let mut readings = Vec::new();
        let mut names = Vec::new();
        for (index, (unknown, term)) in self.unknowns.iter().zip(&shown).enumerate() {
            let mut reading = Reading::default();
            if index < self.variables {
                let position =
                    |value| unknown.position(value).expect("others are ruled out") as i128;
                let cases = emitter.cases(term).into_iter();
                reading
                    .addends
                    .extend(cases.map(|(option, value)| (option, position(value))));
            } else {
                reading = emitter.reading(term);
            }
            readings.push(reading);
            let item = Term::as_affine(term).and_then(|(base, _)| emitter.items[base]);
            names.extend(item.map(|item| (item, &unknown.name)));
        }
        for hint in &self.hints {
            let term = |it: &crate::Integer| terms[self.variables + it.index()].clone();
            let terms = Vec::from_iter(hint.integers.iter().filter_map(term));
            emitter.add_stage(hint, &terms);
        }
        let mut numbered = emitter.finish(&objective)?;
        for (item, name) in names.into_iter().rev() {
            numbered.items[item].map(|item| numbered.builder.name(item, name));
        }
        let readings = Vec::from_iter(readings.iter().map(|it| Reading {
            constant: it.constant,
            is_one_of: it.is_one_of,
            addends: numbered.cases(&it.addends),
        }));
        if !are_all_settled {
            let addends = readings.iter().flat_map(|reading| &reading.addends);
            numbered.builder.choose(addends.map(|addend| addend.0));
        }
        Ok((numbered.builder, readings))
    }
}
