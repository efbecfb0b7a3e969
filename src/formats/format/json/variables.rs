//! The JSON form of variables and constraints, which is compiled to items and options as it is
//! read.

use std::collections::{HashMap, HashSet};
use std::ops::Bound;

use quadrille_base::Budget;
use quadrille_variables::{Expr, Integer, NetworkBuilder, Variable, from_form};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::parse::{RULES_VERSION, parse, present};
use super::rules::read_value;
use super::scalars::{Name, Whole};
use crate::format::error::{ReadError, Warning, quote};
use crate::format::lookalikes::Lookalikes;
use crate::format::sheet::Sheet;
use crate::format::source::Source;
use crate::format::stated::{Cell, Goal, Output, Token, Variables};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document<'a> {
    version: Whole<u64>,
    #[serde(borrow)]
    variables: Vec<&'a RawValue>,
    #[serde(borrow, default)]
    constraints: Vec<&'a RawValue>,
    #[serde(borrow, default)]
    integers: Vec<&'a RawValue>,
    #[serde(borrow)]
    minimize: Option<&'a RawValue>,
    #[serde(borrow)]
    maximize: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"name\" and bounds")]
struct Range {
    name: Name,
    lower: Option<Whole<i64>>,
    upper: Option<Whole<i64>>,
    #[serde(default)]
    helper: bool,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an object with \"name\" and \"values\""
)]
struct Declaration {
    name: Name,
    values: Vec<Name>,
    costs: Option<Vec<Whole<i64>>>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an object with \"require\", \"all_different\" or \"sum\", or with \"variables\" and \"allowed\""
)]
struct Constraint<'a> {
    #[serde(borrow)]
    require: Option<&'a RawValue>,
    name: Option<Name>,
    all_different: Option<Vec<Name>>,
    variables: Option<Vec<Name>>,
    #[serde(borrow)]
    allowed: Option<Vec<&'a RawValue>>,
    sum: Option<Vec<Name>>,
    #[serde(default, deserialize_with = "present")]
    coefficients: Option<Vec<Whole<i64>>>,
    lower: Option<Whole<i64>>,
    upper: Option<Whole<i64>>,
}

/// The network so far.
struct Draft<'a> {
    source: &'a Source<'a>,
    builder: NetworkBuilder<Token>,
    /// By name, each variable and its values.
    variables: HashMap<String, (Variable, HashSet<String>)>,
    integers: HashMap<String, Integer>,
    outputs: Vec<Output>,
    /// Per option that gives a variable a value.
    labels: Vec<String>,
    warnings: Vec<Warning>,
    lookalikes: Lookalikes,
    doubts: Vec<Warning>,
}

pub(super) fn read<'a>(
    source: &'a Source<'a>,
    document: Document<'a>,
    budget: &Budget,
) -> Result<Sheet, ReadError> {
    let mut draft = Draft {
        source,
        builder: NetworkBuilder::new(),
        variables: HashMap::new(),
        integers: HashMap::new(),
        outputs: Vec::new(),
        labels: Vec::new(),
        warnings: Vec::new(),
        lookalikes: Lookalikes::default(),
        doubts: Vec::new(),
    };
    for raw in document.variables {
        draft.variable(raw.get())?;
        draft.check(raw.get())?;
    }
    for raw in document.integers {
        draft.integer(raw.get())?;
    }
    for raw in document.constraints {
        draft.constraint(raw.get())?;
        draft.check(raw.get())?;
    }
    let mut goal = Goal::Satisfy;
    for (raw, stated) in [
        (document.minimize, Goal::Minimize),
        (document.maximize, Goal::Maximize),
    ] {
        let Some(json) = raw.map(RawValue::get) else {
            continue;
        };
        if std::mem::replace(&mut goal, stated) != Goal::Satisfy {
            return Err(source.fault(
                json,
                "a file has \"minimize\" or \"maximize\", and not both",
            ));
        }
        let objective = draft.expression(json)?;
        draft.builder.minimize(if goal == Goal::Maximize {
            -objective
        } else {
            objective
        });
        draft.check(json)?;
    }
    if document.version.0 < RULES_VERSION && !draft.builder.is_direct() {
        let message = format!("expressions and integers need version {RULES_VERSION}");
        return Err(source.fault(source.text.trim_start(), message));
    }
    let variables = Variables {
        network: draft.builder.build_on(budget.clone())?,
        outputs: draft.outputs,
        goal,
    };
    let mut sheet = if variables.network.is_direct() {
        let model = variables.model();
        // The options of the values come first. Each of the others is labeled with its constraint,
        // its last item.
        let table_rows = model.options().skip(draft.labels.len());
        let tables =
            table_rows.filter_map(|row| model.name(model.entries(row).next_back()?.item()));
        let mut labels = draft.labels.into_iter().chain(tables.map(str::to_owned));
        let mut sheet = Sheet::of_model(model, |_| labels.next());
        sheet.variables = Some(variables.into());
        sheet
    } else {
        variables.into_sheet()
    };
    sheet.warnings = draft.warnings;
    sheet.doubts = draft.doubts;
    Ok(sheet)
}

impl<'a> Draft<'a> {
    fn variable(&mut self, json: &'a str) -> Result<(), ReadError> {
        let declaration: Declaration = parse(self.source, json)?;
        let name = declaration.name.0;
        let values = Vec::from_iter(declaration.values.into_iter().map(|value| value.0));
        let costs = declaration
            .costs
            .unwrap_or_else(|| vec![Whole(0); values.len()]);
        let domain = HashSet::from_iter(values.iter().cloned());
        let fault = |what| {
            Err(self
                .source
                .fault(json, format!("variable {} {what}", quote(&name))))
        };
        if costs.len() != values.len() {
            return fault("does not have one cost for each value");
        }
        if domain.len() < values.len() {
            return fault("has a value twice");
        }
        if self.variables.contains_key(&name) {
            return fault("is declared twice");
        }
        values
            .iter()
            .for_each(|value| self.check_spelling(json, value));
        self.labels
            .extend(values.iter().map(|value| format!("{name} = {value}")));
        let costed = values
            .into_iter()
            .map(Token)
            .zip(costs.iter().map(|cost| cost.0));
        let variable = self.builder.variable_with_costs(&name, costed);
        self.output(&name, Cell::Variable(variable));
        self.variables.insert(name, (variable, domain));
        Ok(())
    }

    fn integer(&mut self, json: &'a str) -> Result<(), ReadError> {
        let Range {
            name: Name(name),
            lower,
            upper,
            helper,
        } = parse(self.source, json)?;
        if self.variables.contains_key(&name) || self.integers.contains_key(&name) {
            return Err(self
                .source
                .fault(json, format!("variable {} is declared twice", quote(&name))));
        }
        let integer = match helper {
            true => self.builder.helper(&name, (bound(lower), bound(upper))),
            false => self.builder.integer(&name, (bound(lower), bound(upper))),
        };
        if !helper {
            self.output(&name, Cell::Integer(integer));
        }
        self.integers.insert(name, integer);
        Ok(())
    }

    fn output(&mut self, name: &str, cell: Cell) {
        self.outputs.push(Output {
            name: name.to_owned(),
            dimensions: None,
            is_bool: false,
            cells: vec![cell],
        });
    }

    fn expression(&self, json: &'a str) -> Result<Expr, ReadError> {
        let resolve = |name: &str, numbers: Option<&[i64]>| match (
            self.variables.get(name),
            self.integers.get(name),
            numbers,
        ) {
            (Some((variable, _)), _, None) => Ok(variable.into()),
            (_, Some(integer), None) => Ok(integer.into()),
            (Some((variable, values)), _, Some(numbers)) if numbers.len() == values.len() => {
                let mut numbers = numbers.iter().copied();
                Ok(self
                    .builder
                    .lookup(*variable, |_| numbers.next().unwrap_or(0)))
            }
            (None, None, _) => Err(format!("unknown variable {}", quote(name))),
            _ => Err(format!(
                "a lookup needs a number for each listed value of {}",
                quote(name)
            )),
        };
        let form = read_value(self.source, json)?;
        from_form(&form, &resolve).map_err(|message| self.source.fault(json, message))
    }

    fn constraint(&mut self, json: &'a str) -> Result<(), ReadError> {
        let constraint: Constraint<'_> = parse(self.source, json)?;
        let has_bounds = constraint.lower.is_some() || constraint.upper.is_some();
        if constraint.sum.is_none() && (has_bounds || constraint.coefficients.is_some()) {
            let message = "\"coefficients\", \"lower\" and \"upper\" go with \"sum\"";
            return Err(self.source.fault(json, message));
        }
        let Constraint {
            all_different,
            variables,
            allowed,
            sum,
            ..
        } = &constraint;
        let is_plain =
            all_different.is_some() || variables.is_some() || allowed.is_some() || sum.is_some();
        if let Some(raw) = constraint.require.filter(|_| !is_plain) {
            let condition = self.expression(raw.get())?;
            match constraint.name {
                Some(Name(name)) => self.builder.require_named(name, condition),
                None => self.builder.require(condition),
            }
            return Ok(());
        } else if constraint.require.is_some() || constraint.name.is_some() {
            return Err(self.source.fault(
                json,
                "\"name\" goes with \"require\", and nothing else does",
            ));
        }
        match (
            &constraint.all_different,
            &constraint.variables,
            &constraint.allowed,
            &constraint.sum,
        ) {
            (None, None, None, Some(_)) if !has_bounds => {
                let message = "a sum needs \"lower\" or \"upper\", or both";
                return Err(self.source.fault(json, message));
            }
            (None, None, None, Some(names)) => self.sum(json, names, &constraint)?,
            (Some(names), None, None, None) => {
                let scope = self.scope(json, names)?;
                self.builder.all_different(scope);
            }
            (None, Some(names), Some(raw_tuples), None) => {
                let scope = self.scope(json, names)?;
                let mut tuples = Vec::new();
                for (number, raw) in raw_tuples.iter().enumerate() {
                    tuples.push(self.tuple(raw.get(), number, names)?);
                }
                self.builder.allowed(scope, tuples);
            }
            _ => {
                let forms = "a constraint has \"require\", \"all_different\" or \"sum\", \
                             or else \"variables\" and \"allowed\"";
                return Err(self.source.fault(json, forms));
            }
        }
        Ok(())
    }

    fn sum(
        &mut self,
        json: &str,
        names: &[Name],
        constraint: &Constraint<'_>,
    ) -> Result<(), ReadError> {
        let scope = self.scope(json, names)?;
        let ones = vec![Whole(1); scope.len()];
        let coefficients = constraint.coefficients.as_ref().unwrap_or(&ones);
        if coefficients.len() != scope.len() {
            let message = "the sum does not have one coefficient for each variable";
            return Err(self.source.fault(json, message));
        }
        let terms = scope
            .into_iter()
            .zip(coefficients.iter().map(|whole| whole.0));
        let bounds = (bound(constraint.lower), bound(constraint.upper));
        self.builder
            .sum_by(terms, bounds, |value| value.0.parse().ok());
        Ok(())
    }

    fn check_spelling(&mut self, json: &str, value: &str) {
        if let Some(message) = self.lookalikes.check(value, "values") {
            let line = self.source.line_of(json);
            self.doubts.push(Warning { line, message });
        }
    }

    /// Blames the part that was read last for any mistake that the builder has seen.
    fn check(&self, json: &str) -> Result<(), ReadError> {
        match self.builder.mistake() {
            Some(mistake) => Err(self.source.fault(json, mistake.to_string())),
            None => Ok(()),
        }
    }

    fn scope(&self, constraint: &str, names: &[Name]) -> Result<Vec<Variable>, ReadError> {
        let find = |Name(name): &Name| match self.variables.get(name) {
            Some(&(variable, _)) => Ok(variable),
            None if self.integers.contains_key(name) => Err(self.source.fault(
                constraint,
                format!(
                    "{} is an integer, which only \"require\" takes",
                    quote(name)
                ),
            )),
            None => Err(self
                .source
                .fault(constraint, format!("unknown variable {}", quote(name)))),
        };
        names.iter().map(find).collect()
    }

    /// An allowed tuple of the variables with these `names`, which have all been declared.
    fn tuple(
        &mut self,
        json: &'a str,
        number: usize,
        names: &[Name],
    ) -> Result<Vec<Token>, ReadError> {
        let values: Vec<Name> = parse(self.source, json)?;
        if values.len() != names.len() {
            let message = format!("tuple {number} does not have one value for each variable");
            return Err(self.source.fault(json, message));
        }
        let is_stray =
            |(name, value): &(&Name, &Name)| !self.variables[&name.0].1.contains(&value.0);
        if let Some((name, value)) = names.iter().zip(&values).find(is_stray) {
            self.check_spelling(json, &value.0);
            let line = self.source.line_of(json);
            let message = format!(
                "allowed tuple {number} never applies: {} is not a value of variable {}",
                quote(&value.0),
                quote(&name.0)
            );
            self.warnings.push(Warning { line, message });
        }
        Ok(values.into_iter().map(|value| Token(value.0)).collect())
    }
}

fn bound(whole: Option<Whole<i64>>) -> Bound<i64> {
    whole.map_or(Bound::Unbounded, |whole| Bound::Included(whole.0))
}
