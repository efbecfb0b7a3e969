//! Writes the JSON form of items and options, with an option to a line.
//!
//! The layout is part of the stored form, and must not change.

use std::fmt::Write;

use super::parse::{FIRST_VERSION, RULES_VERSION, WEIGHTS_VERSION};
use super::rules;
use crate::format::sheet::{Row, Sheet};

pub(crate) fn write(sheet: &Sheet) -> String {
    let names = Vec::from_iter(sheet.names.iter().map(string));
    let mut primary = Vec::new();
    let mut secondary = Vec::new();
    for (column, name) in sheet.columns.iter().zip(&names) {
        match column.bounds {
            None => secondary.push(name.clone()),
            Some((1, 1)) if !column.is_weighted => primary.push(name.clone()),
            Some((lower, usize::MAX)) => {
                primary.push(format!(r#"{{"name": {name}, "lower": {lower}}}"#));
            }
            Some((lower, upper)) => {
                primary.push(format!(
                    r#"{{"name": {name}, "lower": {lower}, "upper": {upper}}}"#
                ));
            }
        }
    }
    let forms = sheet.constraints.rules().flatten().map(|rule| rule.form());
    let rules = Vec::from_iter(forms.map(|form| rules::write(&form)));
    let version = if !rules.is_empty() || !sheet.has_plain_costs() || sheet.chosen.is_some() {
        RULES_VERSION
    } else if sheet.has_weights() {
        WEIGHTS_VERSION
    } else {
        FIRST_VERSION
    };
    let mut text = format!("{{\n  \"version\": {version},\n");
    let _ = writeln!(text, r#"  "primary": [{}],"#, primary.join(", "));
    let _ = writeln!(text, r#"  "secondary": [{}],"#, secondary.join(", "));
    text += r#"  "options": ["#;
    for (position, row) in sheet.rows.iter().enumerate() {
        text += if position == 0 { "\n    " } else { ",\n    " };
        write_option(sheet, row, &names, &mut text);
    }
    if !rules.is_empty() {
        text += "\n  ],\n  \"rules\": [\n    ";
        text += &rules.join(",\n    ");
    }
    for (index, (item, penalty)) in sheet.penalties.iter().enumerate() {
        text += if index == 0 {
            "\n  ],\n  \"penalties\": [\n    "
        } else {
            ",\n    "
        };
        let name = &names[*item as usize];
        let side = if penalty.is_over { "over" } else { "under" };
        let _ = write!(
            text,
            r#"{{"item": {name}, "{side}": {}, "price": {}"#,
            penalty.target, penalty.price
        );
        if penalty.objective > 0 {
            let _ = write!(text, r#", "objective": {}"#, penalty.objective);
        }
        text += "}";
    }
    if let Some(chosen) = &sheet.chosen {
        text += "\n  ],\n  \"chosen\": [\n    ";
        text += &Vec::from_iter(chosen.iter().map(ToString::to_string)).join(", ");
    }
    text + "\n  ]\n}\n"
}

fn write_option(sheet: &Sheet, row: &Row, names: &[String], text: &mut String) {
    let later_costs = sheet.later_costs(row);
    let is_object = row.cost != 0 || !later_costs.is_empty() || row.is_labeled;
    *text += if is_object { r#"{"items": ["# } else { "[" };
    for (index, cell) in sheet.cells(row).enumerate() {
        *text += if index == 0 { "" } else { ", " };
        let name = &names[cell.item as usize];
        let _ = match cell.color.map(|color| string(sheet.colors.get(color))) {
            Some(color) => write!(text, r#"{{"item": {name}, "color": {color}}}"#),
            None if cell.weight == 1 => text.write_str(name),
            None => write!(text, r#"{{"item": {name}, "weight": {}}}"#, cell.weight),
        };
    }
    *text += "]";
    if !later_costs.is_empty() {
        let _ = write!(
            text,
            r#", "cost": {:?}"#,
            [&[row.cost], later_costs].concat()
        );
    } else if row.cost != 0 {
        let _ = write!(text, r#", "cost": {}"#, row.cost);
    }
    if let Some(label) = label(sheet, row) {
        let _ = write!(text, r#", "label": {label}"#);
    }
    *text += if is_object { "}" } else { "" };
}

pub(crate) fn label(sheet: &Sheet, row: &Row) -> Option<String> {
    let spell = if row.is_numbered {
        str::to_owned
    } else {
        string
    };
    row.is_labeled.then(|| spell(sheet.text(row)))
}

pub(super) fn string(text: &str) -> String {
    serde_json::to_string(text).expect("any text is a JSON string")
}
