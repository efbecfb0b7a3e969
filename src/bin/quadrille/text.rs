//! Users' text, and lists of numbers, as messages and output show them.

use std::borrow::Cow;

/// Users' text on one line, with nothing in it that a terminal would obey.
pub fn plain(text: &str) -> Cow<'_, str> {
    let is_unsafe = |character: char| character.is_control() && character != '\t';
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_unsafe(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// Increasing numbers in the form `0-3,7,9-10`, which `sbatch --array` takes.
pub fn ranges(numbers: impl IntoIterator<Item = usize>) -> String {
    let numbers = Vec::from_iter(numbers);
    let runs = numbers.chunk_by(|before, after| before + 1 == *after);
    let spell = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(runs.map(spell)).join(",")
}
