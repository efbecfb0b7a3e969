//! Tilings as text. Layers stand side by side.

use std::collections::HashSet;
use std::fmt::Write;

use super::Tiling;
use super::geometry::Point;
use crate::model::OptionId;

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// Colors of the 256 that terminals have, all light enough for black letters.
pub(super) const COLORS: [u8; 12] = [210, 117, 222, 114, 183, 215, 80, 218, 111, 186, 158, 180];

/// Which placement of a solution covers each cell.
pub(super) struct Layout<'a> {
    tiling: &'a Tiling,
    /// Per cell: a position in the solution.
    owners: Vec<Option<usize>>,
    solution: &'a [OptionId],
}

impl<'a> Layout<'a> {
    pub fn new(tiling: &'a Tiling, solution: &'a [OptionId]) -> Layout<'a> {
        let mut owners = vec![None; tiling.board.points.len()];
        for (owner, placement) in tiling.model.labels(solution).enumerate() {
            for &cell in &placement.cells {
                owners[cell] = Some(owner);
            }
        }
        Layout {
            tiling,
            owners,
            solution,
        }
    }

    /// The placement at a point, unless it is empty or off the board.
    pub fn owner(&self, point: Point) -> Option<usize> {
        self.owners[self.tiling.board.index(point)?]
    }

    /// Per placement: one of `count` marks, its piece's own unless a neighbor has that already.
    pub fn marks(&self, count: usize) -> Vec<usize> {
        let gap = self.step(count);
        let mut marks = Vec::new();
        for placement in self.tiling.model.labels(self.solution) {
            let cells = placement.cells.iter();
            let around = cells.flat_map(|&cell| neighbors(self.tiling.board.points[cell]));
            let mark_at = |point| marks.get(self.owner(point)?).copied();
            let taken = Vec::from_iter(around.filter_map(mark_at));
            let mut choices = (0..count).map(|step| (placement.piece + step * gap) % count);
            let free = choices.find(|mark| !taken.contains(mark));
            marks.push(free.unwrap_or(placement.piece % count));
        }
        marks
    }

    /// The gap between a piece's marks: past those of all the pieces, and coprime to `count` so
    /// that all are reached.
    fn step(&self, count: usize) -> usize {
        let is_coprime = |step: &usize| {
            (2..=count).all(|factor| !(count.is_multiple_of(factor) && step.is_multiple_of(factor)))
        };
        (self.tiling.pieces.len()..).find(is_coprime).unwrap_or(1)
    }

    /// Per placement: its piece's initial if that tells it from every other, or else a letter that
    /// no neighbor has.
    fn letters(&self) -> Vec<char> {
        let initial = |&id| {
            let piece = &self.tiling.pieces[self.tiling.model.label(id).piece];
            piece
                .name()
                .chars()
                .next()
                .filter(char::is_ascii_alphanumeric)
        };
        let initials: Option<Vec<char>> = self.solution.iter().map(initial).collect();
        if let Some(initials) = initials
            && HashSet::<&char>::from_iter(&initials).len() == initials.len()
        {
            return initials;
        }
        let marks = self.marks(LETTERS.len()).into_iter();
        marks.map(|mark| LETTERS.as_bytes()[mark].into()).collect()
    }
}

/// The six points beside one. Those before the origin wrap around to far off any board.
fn neighbors(point: Point) -> impl Iterator<Item = Point> {
    let steps = (0..3).flat_map(|axis| [(axis, 1), (axis, -1)]);
    steps.map(move |(axis, step)| {
        let mut neighbor = point;
        neighbor[axis] = point[axis].wrapping_add_signed(step);
        neighbor
    })
}

impl Tiling {
    /// A tiling in letters, with `.` for a cell left empty and a line feed after each line.
    pub fn draw(&self, solution: &[OptionId]) -> String {
        self.draw_text(solution, false)
    }

    /// The same with the pieces in color, for a terminal.
    pub fn draw_colored(&self, solution: &[OptionId]) -> String {
        self.draw_text(solution, true)
    }

    fn draw_text(&self, solution: &[OptionId], colored: bool) -> String {
        let layout = Layout::new(self, solution);
        let [rows, columns, layers] = self.board.extent;
        let letters = layout.letters();
        let colors = colored.then(|| layout.marks(COLORS.len()));
        let mut text = String::new();
        for row in 0..rows {
            for layer in 0..layers {
                for point in (0..columns).map(|column| [row, column, layer]) {
                    let _ = match (layout.owner(point), &colors) {
                        (Some(owner), Some(colors)) => {
                            let color = COLORS[colors[owner]];
                            write!(text, "\x1b[30;48;5;{color}m{} \x1b[0m", letters[owner])
                        }
                        (Some(owner), None) => write!(text, "{} ", letters[owner]),
                        (None, _) if self.board.index(point).is_some() => text.write_str(". "),
                        (None, _) => text.write_str("  "),
                    };
                }
                text.push_str("  ");
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text
    }
}
