//! The JSON form of variables and constraints, which is compiled to items and options as it is
//! read.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::ReadError;
use super::error::quote;
use super::json::{Name, Source};
use super::sheet::Sheet;
use crate::variables::Network;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<'a> {
    #[serde(rename = "version")]
    _version: u64,
    #[serde(borrow)]
    variables: Vec<&'a RawValue>,
    #[serde(borrow, default)]
    constraints: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an object with \"name\" and \"values\""
)]
struct Declaration {
    name: Name,
    values: Vec<Name>,
    costs: Option<Vec<i64>>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an object with \"all_different\", or with \"variables\" and \"allowed\""
)]
struct Constraint {
    all_different: Option<Vec<Name>>,
    variables: Option<Vec<Name>>,
    allowed: Option<Vec<Vec<Name>>>,
}

pub(super) fn read(source: Source<'_>) -> Result<Sheet, ReadError> {
    let document: Document<'_> = source.parse(source.0)?;
    let (mut builder, mut variables, mut labels) = (Network::builder(), HashMap::new(), Vec::new());
    for raw in document.variables {
        let Declaration {
            name: Name(name),
            values,
            costs,
        } = source.parse(raw.get())?;
        let (costs, values) = (
            costs.unwrap_or(vec![0; values.len()]),
            Vec::from_iter(values.into_iter().map(|value| value.0)),
        );
        let fault =
            |what: &str| Err(source.fault(raw.get(), format!("variable {} {what}", quote(&name))));
        if costs.len() != values.len() {
            return fault("does not have one cost for each value");
        } else if std::collections::HashSet::<&String>::from_iter(&values).len() < values.len() {
            return fault("has a value twice");
        }
        labels.extend(values.iter().map(|value| format!("{name} = {value}")));
        if variables
            .insert(
                name.clone(),
                builder.variable_with_costs(&name, values.into_iter().zip(costs)),
            )
            .is_some()
        {
            return fault("is declared twice");
        }
    }
    for raw in document.constraints {
        let fault = |message: String| source.fault(raw.get(), message);
        let find = |Name(name): &Name| {
            variables
                .get(name)
                .copied()
                .ok_or_else(|| fault(format!("unknown variable {}", quote(name))))
        };
        let scope = |names: &[Name]| names.iter().map(find).collect::<Result<Vec<_>, _>>();
        match source.parse(raw.get())? {
            Constraint {
                all_different: Some(names),
                variables: None,
                allowed: None,
            } => builder.all_different(scope(&names)?),
            Constraint {
                all_different: None,
                variables: Some(names),
                allowed: Some(tuples),
            } => {
                if let Some(number) = tuples.iter().position(|tuple| tuple.len() != names.len()) {
                    return Err(fault(format!(
                        "tuple {number} does not have one value for each variable"
                    )));
                }
                builder.allowed(
                    scope(&names)?,
                    tuples
                        .into_iter()
                        .map(|tuple| Vec::from_iter(tuple.into_iter().map(|value| value.0))),
                );
            }
            _ => {
                return Err(fault(
                    "a constraint has \"all_different\", or else \"variables\" and \"allowed\""
                        .into(),
                ));
            }
        }
    }
    let network = builder
        .build()
        .map_err(|error| ReadError::new(error.to_string()))?;
    let model = network.model();
    // The options of the values come first. Each of the others is labeled with its constraint, its
    // last item.
    let constraints = model
        .options()
        .skip(labels.len())
        .filter_map(|option| model.name(model.entries(option).next_back()?.item()));
    let mut labels = labels.into_iter().chain(constraints.map(str::to_owned));
    Ok(Sheet::of_model(model, |_| labels.next()))
}
