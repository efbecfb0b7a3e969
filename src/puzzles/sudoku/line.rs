//! What one line of a Sudoku file is, as far as the line itself can tell.

use super::alphabet::EMPTY_MARKS;
use super::grid::side_of;
use super::rules::box_height;
use super::symbols::Token;

#[derive(Debug)]
pub(super) enum Line {
    Blank,
    /// A comment, or a rule between boxes.
    Ignored,
    /// `[Puzzle]`, or the start of some other section.
    Section {
        is_puzzle: bool,
    },
    /// A whole puzzle, which may have the wrong number of cells, and the rest of its line.
    Puzzle {
        tokens: Vec<Token>,
        label: String,
    },
    /// A full grid, after a field that is empty or looks like what is left of its puzzle.
    OnlySolution,
    /// A row of a grid, which may be damaged. One of dashes alone may be a rule instead.
    Row(Vec<Token>),
    /// A row of nine lists of candidates.
    Candidates,
    /// A title, a header, or nothing that belongs here.
    Text(String),
}

/// Whether a grid with boxes can have this side.
pub(super) fn is_side(side: usize) -> bool {
    side <= 25 && box_height(side).is_some()
}

pub(super) fn is_puzzle(tokens: &[Token]) -> bool {
    side_of(tokens.len()).is_some_and(is_side)
}

fn is_digit_or_mark(symbol: char) -> bool {
    symbol.is_ascii_digit() || matches!(symbol, '.' | '_' | '-' | '*' | 'x' | 'X')
}

/// Classifies lines. Given an alphabet, it takes that alphabet's symbols for cells in grids of any
/// size.
#[derive(Clone, Debug, Default)]
pub(super) struct Classifier {
    pub symbols: String,
}

impl Classifier {
    pub fn classify(&self, text: &str) -> Line {
        let trimmed = text.trim();
        if trimmed.len() == 81
            && trimmed
                .bytes()
                .all(|byte| byte == b'.' || byte.is_ascii_digit())
        {
            return Line::Puzzle {
                tokens: packed(trimmed),
                label: String::new(),
            };
        } else if trimmed.trim_matches([',', ';']).is_empty()
            && text.matches([',', ';', '\t']).count() < 3
        {
            return Line::Blank;
        } else if trimmed.starts_with(['#', '%']) || trimmed.starts_with("//") {
            return Line::Ignored;
        } else if let Some(name) = trimmed
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
            && name
                .chars()
                .all(|letter| letter.is_ascii_alphabetic() || letter == ' ')
        {
            return Line::Section {
                is_puzzle: name.trim().eq_ignore_ascii_case("puzzle"),
            };
        }
        let plain: String = text.chars().map(simplify).collect();
        let line = if is_rule(&plain) {
            self.row(&plain)
        } else {
            self.puzzle(text, &plain).or_else(|| self.row(&plain))
        };
        match line {
            Some(Line::Row(_)) | None if is_date_or_version(trimmed) => {
                Line::Text(trimmed.to_owned())
            }
            None if trimmed.len() < 6
                || has_word(trimmed)
                || !trimmed.contains(char::is_alphanumeric) =>
            {
                Line::Text(trimmed.to_owned())
            }
            // It is no title, so it is a record, however wrong.
            None => Line::Row(packed(&plain.replace([' ', '\t', '|'], ""))),
            Some(line) => line,
        }
    }

    fn is_cell(&self, symbol: char) -> bool {
        is_digit_or_mark(symbol)
            || self
                .symbols
                .chars()
                .any(|own| own.eq_ignore_ascii_case(&symbol))
    }

    /// Whether a field is meant as cells, even if some are wrong. Long ones may be all letters.
    fn is_cells(&self, field: &str) -> bool {
        let is_cell = |&symbol: &char| {
            self.is_cell(symbol) || field.len() > 90 && symbol.is_ascii_alphabetic()
        };
        3 * field.chars().filter(is_cell).count() >= 2 * field.chars().count()
            && !field.contains(['/', '+', '='])
    }

    fn fits(&self, tokens: &[Token], side: usize) -> bool {
        let is_own = |token: &Token| matches!(token, Token::Symbol(symbol) if !symbol.is_ascii_digit() && self.is_cell(*symbol));
        tokens
            .iter()
            .all(|token| token.is_plausible(side) || is_own(token))
    }

    /// A line that holds a whole puzzle: in its first long field of cells, or a cell to each field.
    fn puzzle(&self, text: &str, plain: &str) -> Option<Line> {
        let is_separator = |symbol: char| {
            symbol.is_whitespace() || matches!(symbol, ',' | ';' | ':' | '"' | '|' | '#')
        };
        let candidates = || {
            text.split(is_separator)
                .filter(|field| field.len() >= 16 && self.is_cells(field))
        };
        let Some(longest) = candidates()
            .map(str::len)
            .max()
            .filter(|&longest| longest > 25 || self.is_labeled_4x4(text))
        else {
            let spaced = self
                .separated(plain)
                .filter(|tokens| tokens.len() > 26 && is_puzzle(tokens));
            let joined = || {
                Some(packed(&plain.replace([' ', '|'], "")))
                    .filter(|tokens| tokens.len() == 81 && !is_candidates(plain))
            };
            let with_gaps = || {
                Some(packed(plain)).filter(|tokens| tokens.len() == 81 && !self.is_whole_row(plain))
            };
            let tokens = spaced.or_else(|| {
                joined()
                    .or_else(with_gaps)
                    .filter(|tokens| self.fits(tokens, 9))
            })?;
            return Some(Line::Puzzle {
                tokens,
                label: String::new(),
            });
        };
        // A little shorter still counts, so that a damaged puzzle is reported and the solution
        // beside it is not taken.
        let is_long = |field: &&str| {
            20 * field.len() >= 17 * longest || side_of(field.len()).is_some_and(|side| side > 8)
        };
        let field = candidates().find(is_long).filter(|field| !is_rule(field))?;
        let (before, after) = text.split_once(field)?;
        let is_remnant = |field: &str| {
            field.len() > 12 && 3 * field.matches(['.', '0', '_']).count() > field.len()
                || field.contains("E+")
        };
        let follows_nothing = before
            .trim_end_matches('"')
            .strip_suffix([',', ';'])
            .is_some_and(|rest| {
                rest.rsplit([',', ';'])
                    .next()
                    .is_some_and(|last| last.trim_matches('"').is_empty())
            });
        if !field.contains(['.', '0', '_', '-', '*'])
            && (follows_nothing || before.split(is_separator).any(is_remnant))
        {
            return Some(Line::OnlySolution);
        }
        let label = [before, after]
            .map(|part| part.trim_matches(is_separator))
            .join(" ")
            .trim()
            .to_owned();
        Some(Line::Puzzle {
            tokens: packed(field),
            label,
        })
    }

    /// Sixteen cells alone may be a row of a 16×16 grid, but with other fields they are a puzzle.
    fn is_labeled_4x4(&self, text: &str) -> bool {
        let fields = || {
            text.split([' ', '\t', ',', ';', ':', '"'])
                .filter(|field| !field.is_empty())
        };
        fields().count() > 1
            && fields().any(|field| field.len() == 16 && self.fits(&packed(field), 4))
    }

    fn is_whole_row(&self, plain: &str) -> bool {
        self.cells(plain).is_some_and(|tokens| {
            is_side(tokens.len())
                && self.fits(&tokens, tokens.len())
                && tokens.iter().any(|token| {
                    token.is_surely_empty()
                        || matches!(token, Token::Number(_) | Token::Symbol('0'))
                })
        })
    }

    fn row(&self, plain: &str) -> Option<Line> {
        let is_whole =
            |tokens: &Vec<Token>| is_side(tokens.len()) && self.fits(tokens, tokens.len());
        let whole = self.cells(plain);
        if is_candidates(plain) {
            return Some(Line::Candidates);
        } else if let Some(tokens) = whole.clone().filter(is_whole) {
            return Some(Line::Row(tokens));
        }
        let words = plain
            .split([' ', '\t'])
            .take(80)
            .filter(|word| !word.is_empty())
            .skip(1);
        let starts_comment = |word: &&str| {
            word.starts_with(['#', '%', '/', '(', '<'])
                || *word == "--"
                || word.starts_with(|letter: char| letter.is_alphabetic() && !self.is_cell(letter))
        };
        let mut before_comments = words
            .filter(starts_comment)
            .map(|word| plain.split_at(word.as_ptr() as usize - plain.as_ptr() as usize))
            .filter(|(_, comment)| comment.starts_with(['#', '%', '/']) || has_word(comment));
        let before_comment = before_comments
            .next()
            .map_or(plain, |(before, _)| before.trim_end());
        if let Some(tokens) = self.cells(before_comment).filter(is_whole) {
            return Some(Line::Row(tokens));
        } else if is_rule(before_comment) {
            return Some(Line::Ignored);
        }
        let is_cell = |token: &&Token, side| {
            self.fits(&[**token], side)
                || matches!(token, Token::Number(_) | Token::Symbol('0'..='9'))
        };
        let is_damaged = |tokens: &Vec<Token>| {
            let has_gap = tokens
                .iter()
                .any(|token| token.is_surely_empty() || *token == Token::Symbol('0'));
            let side = if has_gap { tokens.len() } else { 9 };
            tokens.len() >= 4
                && 5 * tokens.iter().filter(|token| is_cell(token, side)).count()
                    >= 4 * tokens.len() - 1
        };
        whole.filter(is_damaged).map(Line::Row)
    }

    /// The cells of a row: by position in a frame, or set apart, or packed in groups.
    fn cells(&self, plain: &str) -> Option<Vec<Token>> {
        let groups = Vec::from_iter(
            plain
                .split([' ', '\t', '|'])
                .filter(|group| !group.is_empty()),
        );
        let as_packed = || {
            let has_words = groups.iter().any(|group| {
                group.len() != groups[0].len()
                    && group
                        .contains(|letter: char| letter.is_alphabetic() && !self.is_cell(letter))
            });
            (!has_words && !plain.contains([',', ';'])).then(|| packed(&groups.concat()))
        };
        // Pairs of digits between bars are packed cells unless each is small enough to be one cell.
        let is_numbers = |tokens: &Vec<Token>| {
            tokens.len() > 9 || !tokens.iter().all(|token| matches!(token, Token::Number(_)))
        };
        by_position(plain)
            .or_else(|| self.separated(plain).filter(is_numbers))
            .or_else(as_packed)
    }

    /// Cells set apart by commas, semicolons or tabs, where an empty field is an empty cell, or
    /// else by spaces.
    fn separated(&self, plain: &str) -> Option<Vec<Token>> {
        let plain = plain.trim_matches([' ', '[', ']', '(', ')']);
        let Some(delimiter) = [',', ';', '\t']
            .into_iter()
            .find(|&delimiter| plain.matches(delimiter).count() >= 3)
        else {
            return plain
                .split([' ', '\t', '|'])
                .filter(|field| !field.is_empty())
                .map(Token::parse)
                .collect();
        };
        let fields = plain.split(delimiter).filter(|field| field.trim() != "|");
        let cells =
            Vec::from_iter(fields.map(|field| {
                Token::parse(field.trim_matches([' ', '\t', '"', '\'', '|', '[', ']']))
            }));
        // One or two cells of nonsense leave it a row, to be refused as such. A title among empty
        // cells is none.
        let (bad, good) = (
            cells.iter().filter(|cell| cell.is_none()).count(),
            cells
                .iter()
                .flatten()
                .filter(|&&cell| cell != Token::Blank)
                .count(),
        );
        if bad > 2 || bad > good {
            return None;
        }
        let mut tokens = Vec::from_iter(
            cells
                .into_iter()
                .map(|cell| cell.unwrap_or(Token::Symbol('?'))),
        );
        let ends_in_delimiter = plain.ends_with(delimiter)
            && (!plain.contains([delimiter; 2].iter().collect::<String>().as_str())
                && !plain.starts_with(delimiter));
        if ends_in_delimiter
            && ([4, 6, 9, 12, 16, 25].contains(&(tokens.len() - 1)) || is_puzzle(&tokens[1..]))
        {
            tokens.pop();
        }
        Some(tokens)
    }
}

/// Maps the walls of frames to `|`, their other parts to `+`, and dots and spaces of all kinds to
/// plain ones.
fn simplify(symbol: char) -> char {
    match symbol {
        '!' | '│' | '┃' | '║' | '┊' | '╎' => '|',
        '\u{2500}'..='\u{257f}' => '+',
        '·' | '•' => '.',
        '\u{a0}' => ' ',
        other => other,
    }
}

fn packed(text: &str) -> Vec<Token> {
    text.chars()
        .map(|symbol| {
            if symbol == ' ' {
                Token::Blank
            } else {
                Token::Symbol(symbol)
            }
        })
        .collect()
}

fn is_rule(plain: &str) -> bool {
    plain.chars().all(|symbol| "-+=|*:.'_ \t".contains(symbol))
        && (plain.contains(['+', '='])
            || plain.contains("---")
            || plain.trim().starts_with("--") && plain.len() < 4)
}

/// Whether there are letters in a row that differ, as there are in a title and not in a row with
/// odd empty cells.
fn has_word(text: &str) -> bool {
    text.chars()
        .zip(text.chars().skip(1))
        .any(|(one, next)| one != next && one.is_alphabetic() && next.is_alphabetic())
}

fn is_date_or_version(text: &str) -> bool {
    let is_version = text.strip_prefix(['v', 'V']).is_some_and(|rest| {
        rest.len() < 12 && rest.starts_with(|digit: char| digit.is_ascii_digit())
    });
    let parts = text
        .split(['-', '/', '.'])
        .map(|part| part.parse::<u16>().ok().map(|_| part.len()));
    is_version
        || matches!(
            parts.collect::<Option<Vec<_>>>().as_deref(),
            Some([4, 2, 2] | [2, 2, 4])
        )
}

fn is_candidates(plain: &str) -> bool {
    let lists = Vec::from_iter(
        plain
            .split([' ', '|'])
            .filter(|list| !list.is_empty())
            .map(|list| list.trim_start_matches('u')),
    );
    let is_list = |list: &&str| {
        list.bytes().all(|digit| matches!(digit, b'1'..=b'9'))
            && list.as_bytes().is_sorted_by(|a, b| a < b)
    };
    lists.len() == 9
        && lists.iter().all(is_list)
        && lists.iter().filter(|list| list.len() > 1).count() + plain.matches('u').count() > 1
}

/// A framed row whose empty cells are spaces. Its compartments hold a cell each, or a box's row
/// each.
fn by_position(plain: &str) -> Option<Vec<Token>> {
    let inside = plain.trim().strip_prefix('|')?.strip_suffix('|')?;
    let parts = Vec::from_iter(inside.split('|').filter(|part| !part.is_empty()));
    let (count, length) = (parts.len(), parts.first()?.len());
    if inside
        .bytes()
        .any(|byte| !byte.is_ascii() || EMPTY_MARKS[..5].contains(&byte) && byte != b'0')
        || parts.iter().any(|part| part.len() != length)
    {
        return None;
    } else if count > 5 || count == 4 && length < 4 {
        return parts.iter().map(|part| Token::parse(part.trim())).collect();
    }
    let layouts = |cells: usize| {
        [
            (cells, 0, 1),
            (2 * cells + 1, 1, 2),
            (2 * cells - 1, 0, 2),
            (3 * cells, 1, 3),
        ]
    };
    (count..count + 3)
        .flat_map(layouts)
        .filter(|layout| layout.0 == length)
        .find_map(|(_, start, step)| {
            let cells: String = parts
                .iter()
                .flat_map(|part| part.chars().skip(start).step_by(step))
                .collect();
            (cells.replace(' ', "") == inside.replace([' ', '|'], "")).then(|| packed(&cells))
        })
}
