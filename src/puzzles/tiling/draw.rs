//! Tilings as text. Layers stand side by side.

use std::fmt::Write;

use super::Tiling;
use super::geometry::Point;
use crate::OptionId;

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
            placement
                .cells
                .iter()
                .for_each(|&cell| owners[cell] = Some(owner));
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
        let (mut marks, gap) = (Vec::new(), self.step(count));
        for placement in self.tiling.model.labels(self.solution) {
            let around = placement.cells.iter().flat_map(|&cell| {
                (0..6).map(move |way| {
                    let mut point = self.tiling.board.points[cell];
                    point[way / 2] =
                        point[way / 2].wrapping_add_signed(if way % 2 == 0 { 1 } else { -1 });
                    point
                })
            });
            let taken =
                Vec::from_iter(around.filter_map(|point| marks.get(self.owner(point)?).copied()));
            let mut choices = (0..count).map(|step| (placement.piece + step * gap) % count);
            marks.push(
                choices
                    .find(|mark| !taken.contains(mark))
                    .unwrap_or(placement.piece % count),
            );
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
            self.tiling.pieces[self.tiling.model.label(id).piece]
                .name()
                .chars()
                .next()
                .filter(char::is_ascii_alphanumeric)
        };
        let initials: Option<Vec<char>> = self.solution.iter().map(initial).collect();
        let distinct = initials.filter(|initials| {
            std::collections::HashSet::<&char>::from_iter(initials).len() == initials.len()
        });
        distinct.unwrap_or_else(|| {
            self.marks(LETTERS.len())
                .into_iter()
                .map(|mark| LETTERS.as_bytes()[mark].into())
                .collect()
        })
    }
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
        let (layout, [rows, columns, layers]) = (Layout::new(self, solution), self.board.extent);
        let (letters, colors) = (
            layout.letters(),
            if colored {
                layout.marks(COLORS.len())
            } else {
                Vec::new()
            },
        );
        let mut text = String::new();
        for row in 0..rows {
            for layer in 0..layers {
                for point in (0..columns).map(|column| [row, column, layer]) {
                    let _ = match layout.owner(point) {
                        Some(owner) if colored => {
                            write!(
                                text,
                                "\x1b[30;48;5;{}m{} \x1b[0m",
                                COLORS[colors[owner]], letters[owner]
                            )
                        }
                        Some(owner) => write!(text, "{} ", letters[owner]),
                        None => text.write_str(if self.board.index(point).is_some() {
                            ". "
                        } else {
                            "  "
                        }),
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
