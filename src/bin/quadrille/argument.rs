//! A certificate that there is no solution, in words and as JSON.

use std::collections::BTreeMap;

use quadrille::format::ModelFile;
use quadrille::{Certificate, Item};
use serde::Serialize;

use crate::{printer, text};

#[derive(Debug, Serialize)]
pub struct Json<'a> {
    available: i128,
    exceptions: Vec<usize>,
    modulus: Option<u32>,
    needed: i128,
    points: BTreeMap<&'a str, i64>,
}

impl<'a> Json<'a> {
    pub fn new(file: &'a ModelFile, certificate: &Certificate) -> Json<'a> {
        let points = certificate.points().iter();
        Json {
            available: certificate.available(),
            exceptions: printer::positions(file, certificate.exceptions()),
            modulus: certificate.modulus(),
            needed: certificate.needed(),
            points: points
                .map(|&(item, points)| (name(file, item), points))
                .collect(),
        }
    }
}

fn name(file: &ModelFile, item: Item) -> &str {
    file.model().name(item).unwrap_or_default()
}

/// The argument, and then a line for each group of items or options that it speaks of.
pub fn lines(file: &ModelFile, certificate: &Certificate) -> Vec<String> {
    let mut groups = BTreeMap::<i64, Vec<Item>>::new();
    for &(item, points) in certificate.points() {
        groups.entry(points).or_default().push(item);
    }
    let is_plain =
        certificate.exceptions().is_empty() && groups.keys().all(|points| points.abs() == 1);
    let mut lines = vec![match is_plain {
        true => by_counting(file, certificate, &groups),
        false => by_points(certificate),
    }];
    for (&points, items) in groups.iter().rev() {
        let label = match points {
            1 if is_plain => "these".into(),
            _ if is_plain => "those".into(),
            _ => format!("worth {points}"),
        };
        let names = Vec::from_iter(items.iter().map(|&item| text::plain(name(file, item))));
        lines.push(format!("{label}: {}", names.join(" ")));
    }
    if has_weights(file, certificate) {
        lines.push("an item counts in an option as many times as its weight".into());
    }
    if !certificate.exceptions().is_empty() {
        let positions = printer::positions(file, certificate.exceptions());
        lines.push(format!("exceptions: options {}", text::ranges(positions)));
    }
    lines
}

/// Whether some option gives a weight to an item that has points.
fn has_weights(file: &ModelFile, certificate: &Certificate) -> bool {
    let model = file.model();
    let points = certificate.points();
    let has_points = |item| points.binary_search_by_key(&item, |pair| pair.0).is_ok();
    let mut entries = model.options().flat_map(|option| model.entries(option));
    entries.any(|entry| entry.weight() != 1 && has_points(entry.item()))
}

fn times(count: i128) -> String {
    match count {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{count} times"),
    }
}

/// For a certificate with no exceptions, whose items are each worth 1 or -1.
fn by_counting(
    file: &ModelFile,
    certificate: &Certificate,
    groups: &BTreeMap<i64, Vec<Item>>,
) -> String {
    let needed = certificate.needed();
    let most = |&item: &Item| {
        file.model()
            .bounds(item)
            .map_or(1, |bounds| *bounds.end() as i128)
    };
    match (certificate.modulus(), groups.get(&-1)) {
        (Some(2), _) => format!(
            "every option covers an even number of these items, but in all they must be covered {}",
            times(needed)
        ),
        (Some(modulus), _) => format!(
            "every option covers a multiple of {modulus} of these items, but in all they must be \
             covered {}",
            times(needed)
        ),
        (None, None) => "these items must be covered, but no option that is allowed does".into(),
        (None, Some(those)) => {
            let allowed: i128 = those.iter().map(most).sum();
            format!(
                "every option covers at least as many of those items as of these, but in all these \
                 must be covered {} and those at most {}",
                times(needed + allowed),
                times(allowed)
            )
        }
    }
}

fn by_points(certificate: &Certificate) -> String {
    let needed = certificate.needed();
    let available = certificate.available();
    let (demand, rule) = match certificate.modulus() {
        Some(modulus) => (
            "exactly",
            format!("every option scores a multiple of {modulus}"),
        ),
        None => ("at least", "no option scores above 0".into()),
    };
    let exceptions = match certificate.exceptions() {
        [] => String::new(),
        _ => format!(", other than the exceptions, which score {available} together"),
    };
    format!(
        "let an option score the worth of its items; a solution must score {demand} {needed}, but \
         {rule}{exceptions}"
    )
}
