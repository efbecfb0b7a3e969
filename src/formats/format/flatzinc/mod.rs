//! FlatZinc, which MiniZinc flattens its models to.
//!
//! Every variable becomes an integer of a network, and a helper unless it is output. Annotations on
//! how to search become hints, as far as they are understood.

mod constraints;
mod syntax;

use flatzinc::constraints::constraint_item;
use flatzinc::variables::declarations::var_decl_item;
use flatzinc::{AnnExpr, Annotation, ConstraintItem, OptimizationType, Stmt};
use foldhash::{HashMap, HashSet};
use quadrille_base::{Budget, Pick};
use quadrille_variables::NetworkBuilder;
use winnow::Parser;

use super::error::{ReadError, quote};
use super::source::Source;
use super::stated::{Cell, Goal, Output, Token, Variables};
use constraints::{Argument, expr, is_in};
use syntax::{Datum, Declaration};

/// A constraint that has no name is called by this many characters of its text.
const MOST_QUOTED: usize = 80;

enum Item {
    Parameter(String, Datum),
    Variable(Declaration),
    Constraint(ConstraintItem),
    Solve(Goal, Datum, Vec<Annotation>),
}

#[derive(Default)]
struct Draft {
    builder: NetworkBuilder<Token>,
    names: HashMap<String, Argument>,
    /// The names of all that is output, or is part of what is.
    shown: HashSet<String>,
    outputs: Vec<Output>,
    goal: Option<Goal>,
}

/// Whether it ends as FlatZinc must, and has an output as MiniZinc before flattening does not.
pub(super) fn is_likely(text: &str) -> bool {
    let mut lines = text.lines().rev().map(str::trim);
    let last = lines.find(|line| !line.is_empty() && !line.starts_with('%'));
    last.is_some_and(|line| line.starts_with("solve ") && line.ends_with(';'))
        && (text.contains("output_var") || text.contains("output_array"))
}

pub(super) fn read(text: &str, budget: &Budget) -> Result<Variables, ReadError> {
    let source = Source::new(text);
    let parsed = |text| parse(text).map_err(|message| source.fault(text, message));
    // Constraints are most of a file, so each is parsed only when it is added.
    let mut items = Vec::new();
    for text in syntax::items(&source)? {
        let item = (!text.starts_with("constraint")).then(|| parsed(text).map(Box::new));
        items.push((text, item.transpose()?));
    }
    let mut draft = Draft::default();
    for item in items.iter().rev().filter_map(|it| it.1.as_deref()) {
        if let Some(Item::Variable(declaration)) = item {
            draft.note_shown(declaration);
        }
    }
    for (text, item) in items {
        let Some(item) = item.map_or_else(|| parsed(text), |item| Ok(*item))? else {
            continue;
        };
        let added = draft.add(item, &|| {
            let call = text["constraint".len()..]
                .split([':', ';'])
                .next()
                .unwrap_or_default();
            let call = call.trim();
            let end = call
                .char_indices()
                .nth(MOST_QUOTED)
                .map_or(call.len(), |it| it.0);
            [
                "line ",
                &source.line_of(text).to_string(),
                ": ",
                &call[..end],
            ]
            .concat()
        });
        let added = added.and_then(|()| {
            draft
                .builder
                .mistake()
                .map_or(Ok(()), |it| Err(it.to_string()))
        });
        added.map_err(|message| source.fault(text, message))?;
    }
    let goal = draft
        .goal
        .ok_or_else(|| ReadError::new("the file has no solve item at its end"))?;
    Ok(Variables {
        network: draft.builder.build_on(budget.clone())?,
        outputs: draft.outputs,
        goal,
    })
}

fn parse(text: &str) -> Result<Option<Item>, String> {
    if text.starts_with("predicate ") {
        return Ok(None);
    }
    // The parser for any item keeps a tree of all that it has tried, which takes most of its time.
    let statement = match text.split_once(' ') {
        Some(("constraint", _)) => constraint_item::<()>.parse(text).ok().map(Stmt::Constraint),
        Some(("var", _)) => var_decl_item::<()>.parse(text).ok().map(Stmt::Variable),
        _ => text.parse().ok(),
    };
    let unread = || format!("this is not an item of FlatZinc: {}", quote(text));
    Ok(Some(match statement.ok_or_else(unread)? {
        Stmt::Comment(_) | Stmt::Predicate(_) => return Ok(None),
        Stmt::Parameter(item) => syntax::parameter(item).map(|it| Item::Parameter(it.0, it.1))?,
        Stmt::Variable(item) => Item::Variable(syntax::declaration(item)?),
        Stmt::Constraint(item) => Item::Constraint(item),
        Stmt::SolveItem(item) => {
            let sense = |sense| match sense {
                OptimizationType::Minimize => Goal::Minimize,
                OptimizationType::Maximize => Goal::Maximize,
            };
            let (goal, objective) = match item.goal {
                flatzinc::Goal::Satisfy => (Goal::Satisfy, Datum::Number(0)),
                flatzinc::Goal::OptimizeBool(way, it) => (sense(way), syntax::of_bool(it)?),
                flatzinc::Goal::OptimizeInt(way, it) => (sense(way), syntax::of_int(it)?),
                _ => return Err("the objective must be a whole number".into()),
            };
            Item::Solve(goal, objective, item.annotations)
        }
    }))
}

fn is_output(declaration: &Declaration) -> bool {
    let mut annotations = declaration.annotations.iter();
    annotations.any(|it| matches!(&*it.id, "output_var" | "output_array"))
}

impl Draft {
    /// Is shown the declarations from last to first.
    fn note_shown(&mut self, declaration: &Declaration) {
        if is_output(declaration) || self.shown.contains(&declaration.name) {
            self.shown.insert(declaration.name.clone());
            let parts = match &declaration.value {
                Some(Datum::List(parts)) => parts,
                value => value.as_slice(),
            };
            for part in parts {
                if let Datum::Name(name) = part {
                    self.shown.insert(name.clone());
                }
            }
        }
    }

    fn resolve(&self, datum: Datum) -> Result<Argument, String> {
        Ok(match datum {
            Datum::Number(number) => Argument::One(Cell::Number(number)),
            Datum::Name(name) => {
                let known = self.names.get(&name).cloned();
                known.ok_or_else(|| format!("{} has not been declared", quote(&name)))?
            }
            Datum::Set(spans) => Argument::Set(spans.into()),
            Datum::List(parts) => {
                let mut cells = Vec::new();
                for part in parts {
                    match self.resolve(part)? {
                        Argument::One(cell) => cells.push(cell),
                        _ => return Ok(Argument::Other),
                    }
                }
                Argument::Many(cells.into())
            }
            Datum::Other => Argument::Other,
        })
    }

    /// `describe` gives the name of a constraint that has none.
    fn add(&mut self, item: Item, describe: &dyn Fn() -> String) -> Result<(), String> {
        let (name, meaning) = match item {
            _ if self.goal.is_some() => return Err("nothing may follow the solve item".into()),
            Item::Parameter(name, datum) => (name, self.resolve(datum)?),
            Item::Variable(declaration) => (declaration.name.clone(), self.declare(declaration)?),
            Item::Constraint(ConstraintItem { id, exprs, annos }) => {
                let args = exprs
                    .into_iter()
                    .map(|it| self.resolve(syntax::of_expr(it)?));
                let args = args.collect::<Result<Vec<_>, _>>()?;
                let defined = match syntax::name_in(&annos, "defines_var")
                    .and_then(|it| self.names.get(it))
                {
                    Some(Argument::One(Cell::Integer(integer))) => Some(*integer),
                    _ => None,
                };
                let name = syntax::name_in(&annos, "mzn_constraint_name")
                    .map_or_else(describe, String::from);
                self.builder
                    .require_named(name, constraints::condition(&id, &args, defined)?);
                return Ok(());
            }
            Item::Solve(goal, objective, annotations) => {
                annotations.iter().for_each(|it| self.hint(it));
                let Argument::One(objective) = self.resolve(objective)? else {
                    return Err("the objective must be a whole number".into());
                };
                match *self.goal.insert(goal) {
                    Goal::Maximize => self.builder.maximize(expr(objective)),
                    _ => self.builder.minimize(expr(objective)),
                }
                return Ok(());
            }
        };
        match self.names.insert(name.clone(), meaning) {
            Some(_) => Err(format!("{} is declared twice", quote(&name))),
            None => Ok(()),
        }
    }

    fn hint(&mut self, search: &Annotation) {
        let (unknowns, pick, value) = match (&*search.id, &search.expressions[..]) {
            ("seq_search", [AnnExpr::Annotations(all)]) => {
                return all.iter().for_each(|it| self.hint(it));
            }
            ("int_search" | "bool_search", [unknowns, pick, value, ..]) => (unknowns, pick, value),
            _ => return,
        };
        let cells = match syntax::of_annotation(unknowns).and_then(|it| self.resolve(it)) {
            Ok(Argument::Many(cells)) => cells,
            Ok(Argument::One(cell)) => [cell].into(),
            _ => return,
        };
        let integers = cells.iter().filter_map(|cell| match cell {
            Cell::Integer(integer) => Some(*integer),
            _ => None,
        });
        let pick = match syntax::name_of(pick) {
            Some("first_fail" | "most_constrained" | "dom_w_deg") => Pick::FewestValues,
            Some("smallest") => Pick::Smallest,
            Some("largest") => Pick::Largest,
            _ => Pick::First,
        };
        let is_descending = matches!(
            syntax::name_of(value),
            Some("indomain_max" | "indomain_reverse_split")
        );
        let halves = syntax::name_of(value).is_some_and(|it| it.ends_with("split"));
        self.builder
            .hint(integers.collect(), pick, is_descending, halves);
    }

    fn declare(&mut self, mut declaration: Declaration) -> Result<Argument, String> {
        let value = declaration
            .value
            .take()
            .map(|it| self.resolve(it))
            .transpose()?;
        let Declaration {
            name,
            domain,
            is_array,
            ..
        } = &declaration;
        let is_range = value.is_none() && domain.as_ref().is_some_and(|it| it.len() == 1);
        let cells = match (value, is_array) {
            (Some(Argument::One(cell)), false) => [cell].into(),
            (Some(Argument::Many(cells)), true) => cells,
            (None, false) => {
                let ends = domain.iter().flatten();
                let least = ends.clone().map(|span| span.0).min().unwrap_or(i64::MIN);
                let most = ends.map(|span| span.1).max().unwrap_or(i64::MAX);
                [Cell::Integer(match self.shown.contains(name) {
                    true => self.builder.integer(name, least..=most),
                    false => self.builder.helper(name, least..=most),
                })]
                .into()
            }
            _ => return Err(format!("{} is not given a value of its type", quote(name))),
        };
        for domain in domain.iter().filter(|_| !is_range) {
            let conditions = cells.iter().map(|&cell| is_in(expr(cell), domain));
            let condition = quadrille_variables::all(conditions);
            self.builder
                .require_named(format!("the domain of {name}"), condition);
        }
        if is_output(&declaration) {
            let dimensions = syntax::argument(&declaration.annotations, "output_array")
                .and_then(syntax::dimensions);
            let length = |it: &syntax::Span| {
                usize::try_from(i128::from(it.1) - i128::from(it.0) + 1).unwrap_or(0)
            };
            let size = dimensions
                .iter()
                .flatten()
                .map(length)
                .fold(1, usize::saturating_mul);
            if size != cells.len() || dimensions.is_some() != *is_array {
                return Err(format!(
                    "the output annotation of {} does not fit it",
                    quote(name)
                ));
            }
            self.outputs.push(Output {
                name: name.clone(),
                dimensions,
                is_bool: declaration.is_bool,
                cells: cells.to_vec(),
            });
        }
        Ok(if *is_array {
            Argument::Many(cells)
        } else {
            Argument::One(cells[0])
        })
    }
}
