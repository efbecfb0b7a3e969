//! OpenSudoku's XML. Its exports are one line of any length, so a file is read whole.
//!
//! Each `game` has the attribute `data`: 81 digits, or a saved game. The first version of the file
//! has a `name` for all games, and later ones put them in named folders.

use std::io::{self, Read};

use quadrille_text as text;
use xmlparser::{ElementEnd, Tokenizer};

use super::line::Line;
use super::split;
use super::symbols::Token;
use crate::error::PuzzleError;
use crate::text::unescape;

/// The longest file that is read.
const MOST_BYTES: usize = 32 << 20;

/// The root's tag starts within this many bytes.
const PROLOG_BYTES: u64 = 4096;

/// Reads enough into `bytes` to tell whether the input is such a file, and if so all of it.
pub(super) fn sniff(input: &mut impl Read, bytes: &mut Vec<u8>) -> io::Result<bool> {
    // No puzzle is shorter, so this never keeps one waiting.
    input.take(16).read_to_end(bytes)?;
    if bytes.contains(&b'<') {
        input.take(PROLOG_BYTES).read_to_end(bytes)?;
    }
    // The bytes may end within a character, which is no fault here.
    let mut start = Vec::new();
    text::stream(&bytes[..]).read_to_end(&mut start)?;
    let start = String::from_utf8_lossy(&start);
    let is_xml = start.trim_start().starts_with('<') && start.contains("<opensudoku");
    if is_xml {
        input.take(MOST_BYTES as u64).read_to_end(bytes)?;
    }
    Ok(is_xml)
}

/// Gives each game to `take` with the number of its line, up to the first fault in the XML.
pub(super) fn read(bytes: &[u8], mut take: impl FnMut(usize, Line)) -> Result<(), PuzzleError> {
    if bytes.len() > MOST_BYTES {
        let why = format!("an XML file may have up to {} MiB", MOST_BYTES >> 20);
        return Err(PuzzleError::at(1, why));
    }
    let text = text::decode(bytes).map_err(|it| PuzzleError::at(it.line, it.to_string()))?;
    let xml = text.trim_start();
    let first_line = 1 + text[..text.len() - xml.len()].matches('\n').count();
    let mut line = first_line;
    let mut counted = 0;
    let mut open = Vec::new();
    let mut label = String::new();
    let mut data = None;
    for token in Tokenizer::from(xml) {
        let token = token.map_err(|error| {
            let line = first_line + error.pos().row as usize - 1;
            PuzzleError::at(line, format!("this is not valid XML: {error}"))
        })?;
        match (token, open.last().copied()) {
            (xmlparser::Token::ElementStart { local, .. }, _) => {
                line += xml[counted..local.start()].matches('\n').count();
                counted = local.start();
                open.push(local.as_str());
            }
            (xmlparser::Token::Attribute { local, value, .. }, Some(element)) => {
                match (element, local.as_str()) {
                    ("folder", "name") => label = unescape(&value),
                    ("game", "data") => data = cells(&unescape(&value)),
                    _ => {}
                }
            }
            (xmlparser::Token::Text { text }, Some("name")) => label = unescape(&text),
            (xmlparser::Token::ElementEnd { end, .. }, element) if end != ElementEnd::Open => {
                open.pop();
                if element == Some("game") {
                    take(line, game(data.take(), &label));
                }
            }
            _ => {}
        }
    }
    match open.last() {
        Some(element) => Err(PuzzleError::at(
            line,
            format!("the file ends in <{element}>"),
        )),
        None => Ok(()),
    }
}

fn game(cells: Option<Vec<Token>>, label: &str) -> Line {
    let label = label.trim().chars().take(200).collect();
    match cells.filter(|cells| cells.len() == 81) {
        Some(cells) => Line::Puzzle { cells, label },
        None => Line::Refused("the game's data is not that of 81 cells"),
    }
}

/// A saved game is `version: N`, a line feed, and for each cell some fields that end with bars. The
/// first is its digit, and the last is 1 if the player may change it, as is so of all but clues.
fn cells(data: &str) -> Option<Vec<Token>> {
    let Some(saved) = data.strip_prefix("version: ") else {
        return Some(split::packed(data.trim()));
    };
    let (version, fields) = saved.split_once(char::is_whitespace)?;
    let per_cell = match version {
        "1" | "2" | "3" => 3,
        "4" => 4,
        "5" => 5,
        _ => return None,
    };
    let fields = Vec::from_iter(split::groups(fields.trim()));
    let clue = |cell: &[&str]| match *cell.get(per_cell - 1)? {
        "0" => Some(Token::parse(cell[0])),
        "1" => Some(Token::Blank),
        _ => None,
    };
    fields.chunks(per_cell).map(clue).collect()
}
