//! Reads Knuth's DLX text: a line of items, then a line for each option.

use super::ReadError;
use super::error::quote;
use super::sheet::{Caption, Sheet};
use super::text::offset_in;

pub(super) fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | '\r' | '\x0b' | '\x0c')
}

fn tokens(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_space).filter(|token| !token.is_empty())
}

pub(super) fn read(text: &str) -> Result<Sheet, ReadError> {
    let mut sheet = Sheet::default();
    let mut item_line = None;
    for (number, line) in (1..).zip(text.split('\n')) {
        let locate = |(token, message): (&str, String)| {
            let column = line[..offset_in(line, token)].chars().count() + 1;
            ReadError::at(number, message + hint(item_line.unwrap_or(line))).in_column(column)
        };
        match line.trim_matches(is_space) {
            "" => {}
            comment if comment.starts_with('|') => {
                if looks_like_option(&sheet, comment) {
                    sheet.warn(
                        number,
                        "this is a comment; if it is an option, put its cost after its items"
                            .into(),
                    );
                }
            }
            items if item_line.is_none() => {
                read_items(&mut sheet, items).map_err(locate)?;
                item_line = Some(items);
            }
            option => {
                let cost = read_option(&mut sheet, option).map_err(locate)?;
                sheet.end_row(number, cost, Caption::Line(option));
            }
        }
    }
    if item_line.is_none() {
        return Err(ReadError::at(
            text.lines().count().max(1),
            "the file ends before its line of items",
        ));
    }
    if sheet.rows.is_empty() {
        sheet.warn(
            text.lines().count(),
            "read as DLX text, the file has items but no options".into(),
        );
    }
    Ok(sheet)
}

/// The likely cause of an error, going by the line that was taken for the items.
fn hint(item_line: &str) -> &'static str {
    match tokens(item_line).next() {
        Some("#" | "//" | "%") => {
            " (comments start with \"|\", so the file's first remark was read as its items)"
        }
        Some("c" | "p") if tokens(item_line).any(|token| token.eq_ignore_ascii_case("cnf")) => {
            " (CNF cannot be read)"
        }
        _ => "",
    }
}

/// Whether a comment is a cost followed by items.
fn looks_like_option(sheet: &Sheet, comment: &str) -> bool {
    let is_entry = |token: &str| {
        sheet
            .find(token.split_once(':').map_or(token, |(name, _)| name))
            .is_ok()
    };
    let mut tokens = tokens(comment).peekable();
    tokens
        .next()
        .is_some_and(|first| first[1..].parse::<i64>().is_ok())
        && tokens.peek().is_some()
        && tokens.all(is_entry)
}

/// On failure, gives the token at fault and the reason.
fn read_items<'a>(sheet: &mut Sheet, line: &'a str) -> Result<(), (&'a str, String)> {
    let mut secondary = false;
    for token in tokens(line) {
        let mut declare = || {
            let (name, bounds) = match token.split_once('|') {
                Some(("", _)) if secondary => return Err("a second \"|\" separator".to_owned()),
                Some(("", name)) => {
                    secondary = true;
                    if name.is_empty() {
                        return Ok(());
                    }
                    (name, None)
                }
                Some(_) if secondary => {
                    return Err(format!("{}: secondary items have no bounds", quote(token)));
                }
                Some((bounds, name)) => (name, Some(read_bounds(bounds)?)),
                None => (token, (!secondary).then_some((1, 1))),
            };
            if name.is_empty() || name.contains([':', '|']) {
                return Err(format!(
                    "{}: an item needs a name, with no \":\" or \"|\" in it",
                    quote(token)
                ));
            }
            sheet.declare(name, bounds)
        };
        declare().map_err(|message| (token, message))?;
    }
    Ok(())
}

fn read_bounds(text: &str) -> Result<(usize, usize), String> {
    let number = |digits: &str| {
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(format!(
                "{} before \"|\" is not a bound such as 2 or 1:3 (a separator needs a space)",
                quote(text)
            ));
        }
        digits
            .parse()
            .map_err(|_| format!("the bound {} is too large", quote(digits)))
    };
    match text.split_once(':') {
        Some(("", upper)) => Ok((0, number(upper)?)),
        Some((lower, upper)) => Ok((number(lower)?, number(upper)?)),
        None => number(text).map(|times| (times, times)),
    }
}

/// Adds the entries of an option, and returns its cost.
fn read_option<'a>(sheet: &mut Sheet, line: &'a str) -> Result<i64, (&'a str, String)> {
    let mut cost = 0i64;
    for token in tokens(line) {
        let outcome = match (token.strip_prefix('|'), token.split_once(':')) {
            (Some(amount), _) => add_cost(cost, amount).map(|sum| cost = sum),
            (None, Some((_, ""))) => Err(format!("{} has no color after its \":\"", quote(token))),
            (None, Some((name, color))) => sheet
                .find(name)
                .and_then(|item| sheet.add(item, Some(color))),
            (None, None) => sheet.find(token).and_then(|item| sheet.add(item, None)),
        };
        outcome.map_err(|message| (token, message))?;
    }
    Ok(cost)
}

fn add_cost(cost: i64, amount: &str) -> Result<i64, String> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    let overflow = || "the option's cost overflows a signed 64-bit integer".to_owned();
    match amount.parse::<i64>() {
        Ok(amount) => cost.checked_add(amount).ok_or_else(overflow),
        Err(error) if matches!(error.kind(), PosOverflow | NegOverflow) => Err(overflow()),
        Err(_) => Err(
            "in an option, \"|\" must be followed at once by a whole number, its cost".to_owned(),
        ),
    }
}
