//! Assumptions about a model file, and the texts by which flags name them.

use std::collections::HashMap;

use quadrille::format::ModelFile;
use quadrille::{Item, OptionId, Solver};

#[derive(Debug, Default)]
pub struct Assumptions {
    pub required: Vec<OptionId>,
    pub forbidden: Vec<OptionId>,
    pub required_colors: Vec<(Item, usize)>,
    pub forbidden_colors: Vec<(Item, usize)>,
}

impl Assumptions {
    pub fn solver<'a>(&self, file: &'a ModelFile) -> Solver<'a> {
        let solver = file.model().solver();
        solver
            .require(&self.required)
            .forbid(&self.forbidden)
            .require_colors(self.required_colors.iter().copied())
            .forbid_colors(self.forbidden_colors.iter().copied())
    }

    /// A plan keeps only assumptions about options, and a required color is not always one of
    /// those. So this gives a file with an item that asks for each such color, and becomes the same
    /// assumptions about that file.
    pub fn build_into(&mut self, file: ModelFile) -> ModelFile {
        if self.required_colors.is_empty() {
            return file;
        }
        let model = file.model();
        let mut builder = model.to_builder();
        let mut askers = HashMap::new();
        for &color in &self.required_colors {
            askers.entry(color).or_insert_with(|| builder.bounded(1..));
        }
        for option in model.options() {
            for entry in model.entries(option) {
                let Some(color) = entry.color().map(|color| (entry.item(), color)) else {
                    continue;
                };
                builder.extend_option(option, askers.get(&color));
                if self.forbidden_colors.contains(&color) {
                    self.forbidden.push(option);
                }
            }
        }
        self.required_colors.clear();
        self.forbidden_colors.clear();
        let extended = builder.build().expect("the new items are well formed");
        ModelFile::from_model(&extended, |&position| {
            Some(file.text(file.option_at(position)?).to_owned())
        })
    }
}

/// The item and the color that an argument such as `van:north` names.
pub fn color(file: &ModelFile, text: &str) -> Result<(Item, usize), String> {
    // Outside DLX text, both may have colons of their own.
    let splits = text.match_indices(':');
    let splits = splits.map(|(colon, _)| (&text[..colon], &text[colon + 1..]));
    let mut fault = None;
    for (name, color) in splits.clone() {
        let Some(item) = file.item(name) else {
            continue;
        };
        fault = Some(match (file.model().bounds(item), file.color(color)) {
            (None, Some(color)) => return Ok((item, color)),
            (None, None) => format!("no option has the color {color:?}"),
            (Some(_), _) => {
                format!("item {name:?} is primary, and only secondary items have colors")
            }
        });
    }
    Err(fault.unwrap_or_else(|| match splits.clone().next() {
        Some((name, _)) => format!("there is no item {name:?}"),
        None => format!("{text:?} is not an item and a color, such as van:north"),
    }))
}

/// The positions of the options that an argument names. After an `@`, numbers are never labels.
pub fn positions(file: &ModelFile, text: &str) -> Result<Vec<usize>, String> {
    let model = file.model();
    let numbers = Vec::from_iter(
        text.strip_prefix('@')
            .unwrap_or(text)
            .split(',')
            .map(str::trim),
    );
    let positions: Result<Vec<usize>, _> = numbers.iter().map(|number| number.parse()).collect();
    let reads = |option: &OptionId| {
        let words = file.text(*option).split_whitespace();
        // A cost in DLX text may be left out.
        let without_cost = words.clone().filter(|word| !word.starts_with('|'));
        words.eq(text.split_whitespace()) || without_cost.eq(text.split_whitespace())
    };
    let reading = || Vec::from_iter(model.options().filter(reads).map(|id| *model.label(id)));
    let is_marked = text.starts_with('@');
    let positions = match positions {
        Ok(positions) if !is_marked || reading().is_empty() => positions,
        _ => {
            return match reading()[..] {
                [] => Err(format!("no option reads {text:?}")),
                [position] => Ok(vec![position]),
                [first, second, ..] => Err(format!(
                    "options {first} and {second} both read {text:?}; give a position"
                )),
            };
        }
    };
    let given = HashMap::<_, _>::from_iter(numbers.into_iter().zip(positions.iter().copied()));
    for option in model.options().filter(|_| !is_marked) {
        let (label, own) = (file.text(option), *model.label(option));
        let is_its_item = || {
            model
                .entries(option)
                .all(|it| model.name(it.item()) == Some(label))
        };
        if given.get(label).is_some_and(|&position| position != own) && !is_its_item() {
            return Err(format!(
                "{label} is read as a position, but is also the label of option {own}; \
                 write @{own} for that option, or @{text} for positions"
            ));
        }
    }
    let count = file.position_count();
    match positions.iter().find(|&&position| position >= count) {
        Some(position) => Err(format!(
            "there is no option {position}: the file has {count}, from 0"
        )),
        None => Ok(positions),
    }
}
