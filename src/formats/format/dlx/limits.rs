//! The limits of Knuth's programs, which are constants in their sources.

use std::collections::HashMap;
use std::fmt::{Display, Write};

use crate::format::error::{ExportError, quote};
use crate::format::sheet::{Column, Row, Sheet};

const NAME_BYTES: usize = 8;

/// A bound has at most seven digits.
const GREATEST_BOUND: usize = 9_999_999;

/// The length of the programs' array of nodes. It has one for each item, option and entry, and one
/// to begin with.
const NODES: usize = 10_000_000;

/// The limits that are smaller in the programs that take multiplicities.
struct Capacity {
    items: usize,
    line_bytes: usize,
    /// The depth of the search.
    solution_options: usize,
}

const WITHOUT_BOUNDS: Capacity = Capacity {
    items: 100_000,
    line_bytes: 900_001,
    solution_options: 5_000,
};

const WITH_BOUNDS: Capacity = Capacity {
    items: 10_000,
    line_bytes: 90_001,
    solution_options: 499,
};

fn refuse<T>(what: impl Display) -> Result<T, ExportError> {
    Err(ExportError(format!("Knuth's programs cannot read {what}")))
}

pub(super) fn allow_name(name: &str) -> bool {
    name.len() <= NAME_BYTES && name.bytes().all(|byte| byte.is_ascii_graphic())
}

/// An item's bounds. In a model with no weights, which his programs may be given, an upper bound
/// that is too long for them and cannot bind is cut down to the item's number of options.
pub(super) fn written_bounds(sheet: &Sheet, column: &Column) -> Option<(usize, usize)> {
    let (lower, upper) = column.bounds?;
    if upper <= GREATEST_BOUND || sheet.has_weights() {
        return Some((lower, upper));
    }
    let reachable = (column.degree as usize).max(lower).max(1);
    Some((lower, upper.min(reachable)))
}

/// Colors of one printable byte. Each item has its own 94.
#[derive(Default)]
pub(super) struct Palette {
    bytes: HashMap<(u32, u32), char>,
    /// Per item: the bytes in use, as a set.
    used: HashMap<u32, u128>,
}

impl Palette {
    /// The byte for an item's color: the color itself if it can be. Any other is explained in a
    /// comment in `text`.
    pub fn byte_for(
        &mut self,
        sheet: &Sheet,
        (item, color): (u32, u32),
        name: &str,
        text: &mut String,
    ) -> Result<char, ExportError> {
        if let Some(&byte) = self.bytes.get(&(item, color)) {
            return Ok(byte);
        }
        let used = self.used.entry(item).or_default();
        let original = sheet.colors.get(color);
        let mut candidates = original
            .bytes()
            .take(1)
            .filter(u8::is_ascii_graphic)
            .chain(b'0'..=b'~')
            .chain(b'!'..b'0');
        let Some(byte) = candidates.find(|byte| *used >> byte & 1 == 0) else {
            return refuse(format_args!(
                "item {}, which has more than 94 colors",
                quote(sheet.names.get(item))
            ));
        };
        *used |= 1 << byte;
        if original.as_bytes() != [byte] {
            let _ = writeln!(text, "| color {name}:{} is {original:?}", byte as char);
        }
        Ok(*self.bytes.entry((item, color)).or_insert(byte as char))
    }
}

/// The options that strict text has.
fn written_rows(sheet: &Sheet) -> impl Iterator<Item = &Row> {
    sheet.rows.iter().filter(|row| row.has_primary)
}

pub(super) fn check_weights(sheet: &Sheet) -> Result<(), ExportError> {
    sheet.first_weight().map_or(Ok(()), refuse)
}

/// Checks a model, and the `text` that was written for it.
pub(super) fn check(sheet: &Sheet, text: &str) -> Result<(), ExportError> {
    let mut has_bounds = false;
    for column in &sheet.columns {
        let Some((lower, upper)) = written_bounds(sheet, column) else {
            continue;
        };
        if !(1..=GREATEST_BOUND).contains(&upper) {
            let name = quote(sheet.name(column));
            return refuse(format_args!("the upper bound of {upper} on item {name}"));
        }
        has_bounds |= (lower, upper) != (1, 1);
    }
    check_costs(sheet, has_bounds)?;

    let most = if has_bounds {
        WITH_BOUNDS
    } else {
        WITHOUT_BOUNDS
    };
    if sheet.columns.len() > most.items {
        return refuse(format_args!("more than {} items", most.items));
    }
    if text.lines().any(|line| line.len() > most.line_bytes) {
        return refuse(format_args!(
            "a line of more than {} bytes",
            most.line_bytes
        ));
    }
    let option_nodes: usize = written_rows(sheet)
        .map(|row| sheet.cells(row).len() + 1)
        .sum();
    if 1 + sheet.columns.len() + option_nodes >= NODES {
        return refuse(format_args!(
            "{NODES} entries or more, counting items and options"
        ));
    }
    let needed = fewest_options(sheet);
    if needed > most.solution_options as u128 {
        return Err(ExportError(format!(
            "Knuth's programs search to a depth of {} options, \
             and a solution has at least {needed}",
            most.solution_options
        )));
    }
    Ok(())
}

fn check_costs(sheet: &Sheet, has_bounds: bool) -> Result<(), ExportError> {
    if written_rows(sheet).any(|row| row.cost < 0) {
        return refuse("negative costs");
    }
    if has_bounds && written_rows(sheet).any(|row| row.cost != 0) {
        return refuse("multiplicities and costs together");
    }
    // Charge each option to its first primary item. A solution has at most one option for each.
    let mut dearest = vec![0u128; sheet.columns.len()];
    for row in written_rows(sheet) {
        for item in primary_items(sheet, row).take(1) {
            dearest[item] = dearest[item].max(row.cost as u128);
        }
    }
    if dearest.iter().sum::<u128>() >= u128::from(u64::MAX) {
        return refuse("costs whose total may overflow 64 bits");
    }
    Ok(())
}

fn primary_items(sheet: &Sheet, row: &Row) -> impl Iterator<Item = usize> {
    let items = sheet.cells(row).map(|cell| cell.item as usize);
    items.filter(|&item| sheet.columns[item].bounds.is_some())
}

/// A lower bound on the number of options in a solution, found without a search.
///
/// If the widest option of an item has w primary items, each use of that item takes at least 1/w of
/// an option.
fn fewest_options(sheet: &Sheet) -> u128 {
    const WHOLE: u128 = 1 << 64;
    let mut widest = vec![1; sheet.columns.len()];
    for row in written_rows(sheet) {
        let width = primary_items(sheet, row).count() as u128;
        for item in primary_items(sheet, row) {
            widest[item] = widest[item].max(width);
        }
    }
    let mut shares = 0;
    let mut greatest_lower = 0;
    for (column, width) in sheet.columns.iter().zip(widest) {
        let lower = column.bounds.map_or(0, |(lower, _)| lower);
        if lower > column.degree as usize {
            // There is no solution, and the search sees that at once.
            return 0;
        }
        shares += lower as u128 * WHOLE / width;
        greatest_lower = greatest_lower.max(lower as u128);
    }
    shares.div_ceil(WHOLE).max(greatest_lower)
}

#[cfg(test)]
mod tests {
    use super::{NODES, check};
    use crate::format::sheet::{Caption, Sheet};

    #[test]
    fn the_nodes_fit_in_knuths_array() {
        const ITEMS: u32 = 999;
        let mut sheet = Sheet::default();
        for item in 0..ITEMS {
            sheet.declare(&item.to_string(), Some((1, 1))).unwrap();
        }
        // The items take a thousand nodes, and so does each option.
        let add_option = |sheet: &mut Sheet| {
            (0..ITEMS).for_each(|item| sheet.add(item, None).unwrap());
            sheet.end_row(0, 0, Caption::Line(""));
        };
        for _ in 0..NODES / 1000 - 2 {
            add_option(&mut sheet);
        }
        assert_eq!(check(&sheet, ""), Ok(()));
        add_option(&mut sheet);
        assert!(
            check(&sheet, "")
                .unwrap_err()
                .to_string()
                .contains("entries")
        );
    }
}
