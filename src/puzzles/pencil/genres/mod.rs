//! What a genre gives, and the list of them. Each is one file.

mod hashi;
mod kakuro;
mod loops;
mod masyu;
mod nurikabe;
mod slitherlink;
mod star_battle;

use super::generate::Draft;
use super::link::Link;
use super::{Builder, Clue, Pencil};
use crate::text::quoted;

static GENRES: &[Genre] = &[
    slitherlink::GENRE,
    masyu::GENRE,
    nurikabe::GENRE,
    hashi::GENRE,
    kakuro::GENRE,
    star_battle::GENRE,
];

#[derive(Debug)]
pub(super) struct Genre {
    /// Its own first, and then those that addresses use.
    pub names: &'static [&'static str],
    /// What the number after its name counts, if it takes one.
    pub parameter: Option<&'static str>,
    /// What a cell may be, as a test and in words. If that is a region, each word names one.
    pub allows: fn(Clue) -> bool,
    pub cells: &'static str,
    /// Fills in the cells from an address's data.
    pub link: fn(&mut Link<'_>, &mut Pencil) -> Option<()>,
    /// Solutions must differ in their marks, so the marks must decide any other options.
    pub model: fn(&Pencil, &mut Builder),
    /// Refuses a size for which no puzzle would ever be found.
    pub can_be_made: fn(&Pencil) -> Result<(), String>,
    /// Writes clues that should have a solution. If they have none, it is called again.
    pub draft: fn(&mut Draft),
    /// Changes them a little, near a cell where two solutions differ.
    pub vary: fn(&mut Draft, usize),
    /// What is left of a clue that the puzzle can spare. The change must only ever add solutions.
    pub without: fn(Clue) -> Clue,
    pub paper: Paper,
}

/// What its pictures are drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Paper {
    Squares,
    /// At the corners.
    Dots,
    /// With a ring around each number.
    Blank,
}

/// What a genre has unless it says otherwise.
const USUAL: Genre = Genre {
    names: &[],
    parameter: None,
    allows: |clue| matches!(clue, Clue::Empty | Clue::Unknown | Clue::Number(1..)),
    cells: "a dot, a number from 1, or ?",
    link: |link, puzzle| link.numbers(puzzle),
    model: |_, _| {},
    can_be_made: |_| Ok(()),
    draft: |_| {},
    vary: |_, _| {},
    without: |clue| clue,
    paper: Paper::Squares,
};

impl Genre {
    /// Case, spaces and dashes do not matter.
    pub fn named(name: &str) -> Result<&'static Genre, String> {
        let plain = |name: &str| name.replace([' ', '-', '_'], "").to_lowercase();
        let genre = GENRES
            .iter()
            .find(|it| it.names.iter().any(|own| plain(own) == plain(name)));
        genre.ok_or_else(|| {
            let known = Vec::from_iter(GENRES.iter().map(|genre| genre.names[0])).join(", ");
            format!("{} is none of the genres, which are {known}", quoted(name))
        })
    }
}
