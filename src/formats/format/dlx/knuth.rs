//! Reads Knuth's DLX text: a line of items, then a line for each option.

use super::tokens::{add_cost, bound, item_of, lines, split_color, split_weight, tokens, weight};
use crate::format::error::{ReadError, quote};
use crate::format::sheet::{Caption, Sheet};
use crate::format::source::Source;

/// The token at fault, and the reason.
type Fault<'a> = (&'a str, String);

pub(super) fn read(text: &str) -> Result<Sheet, ReadError> {
    read_lines(&Source::new(text), lines(text))
}

/// Reads `lines`, which are trimmed parts of the source, and not empty.
pub(super) fn read_lines<'a>(
    source: &Source<'a>,
    lines: impl Iterator<Item = &'a str>,
) -> Result<Sheet, ReadError> {
    let mut sheet = Sheet::default();
    let mut item_line = None;
    for line in lines {
        let number = source.line_of(line);
        let locate = |(token, message): Fault<'_>| {
            let items = item_line.map_or(line, |(_, items)| items);
            source.fault(token, message + hint(items))
        };
        if line.starts_with('|') {
            if looks_like_option(&sheet, line) {
                let advice = "this is a comment; if it is an option, put its cost after its items";
                sheet.doubt(number, advice);
            }
        } else if item_line.is_none() {
            read_items(&mut sheet, line).map_err(locate)?;
            item_line = Some((number, line));
        } else {
            let cost = read_option(&mut sheet, line).map_err(locate)?;
            sheet.end_row(number, cost, Caption::Line(line));
        }
    }
    let last_line = || source.text.lines().count().max(1);
    let Some((number, _)) = item_line else {
        return Err(ReadError::at(
            last_line(),
            "the file ends before its line of items",
        ));
    };
    if sheet.rows.is_empty() {
        sheet.warn(last_line(), "the file has items but no options");
    }
    doubt_remark_among_items(&mut sheet, number);
    Ok(sheet)
}

/// A remark that names every item is a valid line of items, but no option holds its slashes.
fn doubt_remark_among_items(sheet: &mut Sheet, item_line: usize) {
    let mut unused = sheet.columns.iter().filter(|column| column.degree == 0);
    if let Some(column) = unused.find(|column| sheet.name(column).starts_with("//")) {
        let name = quote(sheet.name(column));
        let message = format!(
            "{name} is read as an item, which no option holds; \
             if it starts a comment, move that to a line that starts with \"|\""
        );
        sheet.doubt(item_line, message);
    }
}

/// The likely cause of an error, going by the line that was taken for the items.
fn hint(item_line: &str) -> &'static str {
    match tokens(item_line).next() {
        Some("#" | "%") => " (comments start with \"|\", so a remark was read as the items)",
        _ => "",
    }
}

/// Whether a comment is a cost followed by items.
fn looks_like_option(sheet: &Sheet, comment: &str) -> bool {
    let mut tokens = tokens(comment).peekable();
    let has_cost = tokens
        .next()
        .is_some_and(|first| first[1..].parse::<i64>().is_ok());
    has_cost && tokens.peek().is_some() && tokens.all(|token| sheet.find(item_of(token)).is_ok())
}

fn read_items<'a>(sheet: &mut Sheet, line: &'a str) -> Result<(), Fault<'a>> {
    let mut is_secondary = false;
    for token in tokens(line) {
        read_item(sheet, token, &mut is_secondary).map_err(|message| (token, message))?;
    }
    Ok(())
}

fn read_item(sheet: &mut Sheet, token: &str, is_secondary: &mut bool) -> Result<(), String> {
    let (name, bounds) = match token.split_once('|') {
        Some(("", _)) if *is_secondary => return Err("a second \"|\" separator".to_owned()),
        Some(("", name)) => {
            *is_secondary = true;
            if name.is_empty() {
                return Ok(());
            }
            (name, None)
        }
        Some(_) if *is_secondary => {
            return Err(format!("{}: secondary items have no bounds", quote(token)));
        }
        Some((bounds, name)) => (name, Some(read_bounds(bounds)?)),
        None if !*is_secondary && !token.contains(':') => return sheet.declare_primary(token),
        None => (token, None),
    };
    if name.is_empty() || name.contains([':', '|']) {
        let token = quote(token);
        return Err(format!(
            "{token}: an item needs a name, with no \":\" or \"|\" in it"
        ));
    }
    sheet.declare(name, bounds)
}

fn read_bounds(text: &str) -> Result<(usize, usize), String> {
    let not_a_bound = || {
        Err(format!(
            "{} before \"|\" is not a bound such as 2 or 1:3 (a separator needs a space)",
            quote(text)
        ))
    };
    let number = |digits| bound(digits).unwrap_or_else(not_a_bound);
    match text.split_once(':') {
        Some(("", upper)) => Ok((0, number(upper)?)),
        Some((lower, upper)) => Ok((number(lower)?, number(upper)?)),
        None => number(text).map(|times| (times, times)),
    }
}

/// Adds the entries of an option, and returns its cost.
fn read_option<'a>(sheet: &mut Sheet, line: &'a str) -> Result<i64, Fault<'a>> {
    let mut cost = 0;
    for token in tokens(line) {
        let outcome = match token.strip_prefix('|') {
            Some(amount) => add_cost(cost, '|', amount).map(|sum| cost = sum),
            None => read_entry(sheet, token),
        };
        outcome.map_err(|message| (token, message))?;
    }
    Ok(cost)
}

fn read_entry(sheet: &mut Sheet, token: &str) -> Result<(), String> {
    let (digits, entry) = split_weight(token);
    let weight = digits.map(weight).transpose()?;
    match split_color(entry) {
        None if entry.is_empty() => Err(format!("{} has no item after its \"|\"", quote(token))),
        None => sheet.add_named(entry, None),
        Some((_, "")) => Err(format!("{} has no color after its \":\"", quote(token))),
        Some((name, color)) => sheet.add_named(name, Some(color)),
    }?;
    weight.map_or(Ok(()), |weight| sheet.weigh(weight))
}
