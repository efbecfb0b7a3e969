//! `//` comments, which Knuth's programs do not have. To them `//a` is a name, and here it stays
//! one if the file declares it.

use foldhash::{HashMap, HashSet};

use super::tokens::{is_space, item_of, lines, tokens};

pub(super) fn may_occur(text: &str) -> bool {
    tokens(text).any(|token| token.starts_with("//"))
}

/// The lines of `text` that are not blank, without their `//` comments.
pub(super) fn remove(text: &str) -> impl Iterator<Item = &str> {
    let code = lines(text)
        .map(before_slashes)
        .filter(|line| !line.is_empty());
    let names = item_line(code.clone()).map(names_on).unwrap_or_default();
    code.filter(move |line| !line.starts_with("//") || names.contains(item_of(first_token(line))))
}

/// A line up to its first word of slashes alone.
fn before_slashes(line: &str) -> &str {
    let mut end = 0;
    for word in line.split(is_space) {
        if word.starts_with("//") && word.bytes().all(|byte| byte == b'/') {
            return line[..end].trim_end_matches(is_space);
        }
        end += word.len() + 1;
    }
    line
}

fn first_token(line: &str) -> &str {
    tokens(line).next().unwrap_or_default()
}

/// The names on a line of items, without their bounds.
fn names_on(line: &str) -> HashSet<&str> {
    tokens(line)
        .filter_map(|token| token.rsplit('|').next())
        .collect()
}

/// The line that declares the items. One that starts with `//` is that line only if a later line is
/// an option of its items, and holds the first of them.
fn item_line<'a>(lines: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    // By first word: each line that starts with `//` and comes before all that do not.
    let mut candidates = HashMap::<&str, (&str, HashSet<&str>)>::default();
    let mut first_plain = None;
    for line in lines.filter(|line| !line.starts_with('|')) {
        let items = || {
            tokens(line)
                .filter(|token| !token.starts_with('|'))
                .map(item_of)
        };
        if let Some((candidate, names)) = items().find_map(|item| candidates.get(item))
            && items().all(|item| names.contains(item))
        {
            return Some(candidate);
        }
        if !line.starts_with("//") {
            first_plain.get_or_insert(line);
        } else if first_plain.is_none() {
            candidates
                .entry(first_token(line))
                .or_insert_with(|| (line, names_on(line)));
        }
    }
    first_plain
}
