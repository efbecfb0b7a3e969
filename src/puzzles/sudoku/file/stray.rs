//! Finds a rule that stands where no rule is read. Without it a grid would be another puzzle, so it
//! must not pass for a title or a label.

/// Words that name a rule wherever they stand. Two words in a row are tried as one, too.
const NAMES: &str = "diagonals antiknight antiking knightsmove kingsmove cages killer jigsaw \
    windoku hypersudoku sudokux xsudoku diagonalsudoku thermo thermometer thermometers kropki \
    renban nonconsecutive samurai gattai twodoku kenken str8ts disjointgroups \
    negativexv nonratio risingdiagonal fallingdiagonal";

/// Everyday words, which name a rule only among `FILLERS`, numbers and cells.
const HINTS: &str = "diagonal window windows hyper knight king region regions irregular cage sum \
    sums box boxes arrow arrows sandwich consecutive disjoint even odd pieces overlap overlapping";

const FILLERS: &str = "sudoku puzzle grid rule rules constraint constraints variant type extra \
    allow size with and both main plus on yes true no easy medium hard";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Whether a link has a rule's name anywhere in it.
#[cfg(feature = "files")]
pub fn names_a_variant(link: &str) -> bool {
    let link = link.to_lowercase().replace(['-', '_'], "");
    let mut names = NAMES.split(' ').chain(["colour", "diagonal"]);
    names.any(|name| link.contains(name))
}

/// Whether a word is like `r1c2` or `r1c2-r1c5`.
fn is_cell(word: &str) -> bool {
    let word = word.split('-').next().unwrap_or(word);
    let place = word.strip_prefix('r').and_then(|rest| rest.split_once('c'));
    place.is_some_and(|(row, column)| row.parse::<u8>().is_ok() && column.parse::<u8>().is_ok())
}

/// The word by which a line states a rule, before any comment.
pub fn stray_rule(line: &str) -> Option<String> {
    if !line.contains(char::is_alphabetic) {
        return None;
    }
    let line = line.to_lowercase().replace("'s", "s");
    // In a title, `#3` is a number.
    let is_comment = |field: &str| {
        field.starts_with(['#', '%']) && field[1..].parse::<u32>().is_err()
            || field.starts_with("//")
    };
    let is_text = |field: &&str| 2 * field.matches(char::is_alphabetic).count() > field.len();
    let fields = line
        .split(super::words::is_gap)
        .take_while(|it| !is_comment(it));
    let has_cells = fields.clone().any(is_cell);
    let words = fields
        .filter(is_text)
        .flat_map(|it| it.split(|it: char| !it.is_alphanumeric()));
    let words = Vec::from_iter(words.filter(|word| word.starts_with(char::is_alphabetic)));
    let pairs = words.windows(2).map(<[_]>::concat);
    let mut all = words.iter().map(|&word| word.to_owned()).chain(pairs);
    if let Some(name) = all.find(|word| is_in(NAMES, word)) {
        return Some(name);
    }
    let is_telling = |word: &&str| word.len() > 1 && !is_in(FILLERS, word) && !is_cell(word);
    match Vec::from_iter(words.into_iter().filter(is_telling))[..] {
        [word] if has_cells => Some(word.to_owned()),
        [word, ..] if has_cells && is_in(HINTS, word) => Some(word.to_owned()),
        ref telling @ [word, ..] if telling.iter().all(|it| is_in(HINTS, it)) => Some(word.into()),
        _ => None,
    }
}
