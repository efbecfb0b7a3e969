//! Pictures of any genre, as text and as SVG.

use std::borrow::Borrow;
use std::fmt::Write;

use super::genres::Paper;
use super::{Clue, Mark, Pencil, Place, WAYS, moved};
use crate::svg;

/// Half a cell, in pixels.
const HALF: usize = 16;
const INK: &str = "#1a56c4";

impl Pencil {
    /// The walls between regions, and around them.
    fn walls(&self) -> Vec<[Place; 2]> {
        let mut walls = Vec::new();
        for (cell, clue) in self
            .cells
            .iter()
            .enumerate()
            .filter(|it| matches!(it.1, Clue::Region(_)))
        {
            for (turn, way) in WAYS.into_iter().enumerate() {
                if self
                    .step(cell, way)
                    .is_none_or(|next| next > cell && self.cells[next] != *clue)
                {
                    let side = moved(self.place(cell), way, 1);
                    walls.push([-1, 1].map(|times| moved(side, WAYS[1 - turn % 2], times)));
                }
            }
        }
        walls
    }

    /// The puzzle with some marks, which may be none, as lines of text.
    ///
    /// # Panics
    ///
    /// If a mark is off the grid.
    pub fn draw(&self, marks: impl IntoIterator<Item = impl Borrow<Mark>>) -> String {
        let word = |clue: &Clue| match clue {
            Clue::Empty if self.genre.paper != Paper::Squares => String::new(),
            Clue::Empty | Clue::Region(_) => "·".into(),
            Clue::White => "○".into(),
            Clue::Black => "●".into(),
            clue => clue.word(),
        };
        let mut words = Vec::from_iter(self.cells.iter().map(word));
        let width = words
            .iter()
            .map(|it| it.chars().count())
            .fold(3, usize::max);
        // Per place: the ways that lines leave it, as bits, and then those in which they are double.
        let mut ways = vec![vec![0; 2 * self.columns + 1]; 2 * self.rows + 1];
        let mut lines = Vec::from_iter(self.walls().into_iter().map(|ends| (ends, 1)));
        for mark in marks {
            match *mark.borrow() {
                Mark::Lines(ends, count) => lines.push((ends, count)),
                Mark::Shade(cell) => words[cell] = "█".repeat(width),
                Mark::Star(cell) => words[cell] = "★".into(),
                Mark::Digit(cell, digit) => words[cell] = digit.to_string(),
            }
        }
        let is_spaced = !lines.is_empty() || self.genre.paper != Paper::Squares;
        for ([mut from, to], count) in lines {
            let axis = usize::from(from[0] == to[0]);
            while from != to {
                ways[from[0]][from[1]] |= (1 + 16 * (count - 1)) << axis;
                from = moved(from, WAYS[axis], 1);
                ways[from[0]][from[1]] |= (4 + 64 * (count - 1)) << axis;
            }
        }
        let mut text = String::new();
        for (y, row) in ways
            .iter()
            .enumerate()
            .filter(|it| is_spaced || it.0 % 2 == 1)
        {
            let mut line = String::new();
            for (x, &ways) in row.iter().enumerate() {
                let joint = match ways {
                    0 if y % 2 + x % 2 == 0 && self.genre.paper == Paper::Dots => '·',
                    16.. => {
                        if ways & 0b1010 == 0 {
                            '║'
                        } else {
                            '═'
                        }
                    }
                    _ => " ╷╶┌╵│└├╴┐─┬┘┤┴┼".chars().nth(ways).unwrap_or(' '),
                };
                let word =
                    (y % 2 + x % 2 == 2).then(|| words[y / 2 * self.columns + x / 2].clone());
                let word = word.filter(|word| ways == 0 || !matches!(&word[..], "" | "·"));
                let word = word.filter(|word| !word.is_empty()).unwrap_or(joint.into());
                let room = if x % 2 == 1 {
                    width - word.chars().count()
                } else {
                    0
                };
                let arm = |bit: usize| {
                    if ways & bit == 0 {
                        " "
                    } else if ways & bit << 4 == 0 {
                        "─"
                    } else {
                        "═"
                    }
                };
                line += &[
                    arm(8).repeat(room / 2),
                    word.clone(),
                    arm(2).repeat(room - room / 2),
                ]
                .concat();
            }
            text += line.trim_end();
            text.push('\n');
        }
        text.trim_matches('\n').to_owned() + "\n"
    }

    /// The same as an SVG document, with the clues in black and the marks in blue.
    pub fn svg(&self, marks: impl IntoIterator<Item = impl Borrow<Mark>>) -> String {
        let at = |place: Place| place.map(|it| (HALF * it) as i64);
        let [height, width] = at([2 * self.rows, 2 * self.columns]);
        let stroke = |[from, to]: [Place; 2], aside: i64| {
            let ([y, x], [end_y, end_x]) = (at(from), at(to));
            let (down, right) = if y == end_y { (aside, 0) } else { (0, aside) };
            format!("M{} {}l{} {}", x + right, y + down, end_x - x, end_y - y)
        };
        let square = |cell| {
            let [y, x] = at(self.place(cell).map(|it| it - 1));
            format!("M{x} {y}h{0}v{0}h-{0}z", 2 * HALF)
        };
        let write = |svg: &mut String,
                     cell,
                     [down, right]: [i64; 2],
                     size: usize,
                     fill: &str,
                     text: &str| {
            let [y, x] = at(self.place(cell));
            let (x, y) = (x + right, y + down + size as i64 * 7 / 20);
            svg::add_text(
                svg,
                &format!(
                    r#"x="{x}" y="{y}" font-size="{size}" text-anchor="middle" fill="{fill}""#
                ),
                text,
            );
        };
        let (mut body, mut front, mut lines, mut dark) =
            <(String, String, String, String)>::default();
        for mark in marks {
            match *mark.borrow() {
                Mark::Lines(ends, 1) => lines += &stroke(ends, 0),
                Mark::Lines(ends, _) => lines += &(stroke(ends, -3) + &stroke(ends, 3)),
                Mark::Shade(cell) => {
                    svg::add_path(&mut body, None, &square(cell), &format!(r#"fill="{INK}""#))
                }
                Mark::Star(cell) => write(&mut front, cell, [0, 0], 24, INK, "★"),
                Mark::Digit(cell, digit) if self.cells[cell] == Clue::Empty => {
                    write(&mut front, cell, [0, 0], 20, INK, &digit.to_string())
                }
                Mark::Digit(..) => {}
            }
        }
        let mut paper = String::new();
        for (cell, &clue) in self.cells.iter().enumerate() {
            let [y, x] = at(self.place(cell));
            match self.genre.paper {
                Paper::Squares => paper += &square(cell),
                Paper::Dots => paper.extend(
                    self.around(cell, super::CORNERS)
                        .map(|it| stroke([it, it], 0)),
                ),
                Paper::Blank => {}
            }
            let has_ring = self.genre.paper == Paper::Blank && clue != Clue::Empty;
            if has_ring || matches!(clue, Clue::White | Clue::Black) {
                let (fill, radius) = (
                    if clue == Clue::Black { "#000" } else { "#fff" },
                    if has_ring { 14 } else { 10 },
                );
                let _ = writeln!(
                    front,
                    r##"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="#000"/>"##
                );
            }
            match clue {
                Clue::Number(_) | Clue::Unknown => {
                    write(&mut front, cell, [0, 0], 20, "#000", &clue.word())
                }
                Clue::Block(sums) => {
                    dark += &square(cell);
                    if sums != [0, 0] {
                        paper += &stroke(
                            [-1, 1].map(|times| moved(self.place(cell), [1, 1], times)),
                            0,
                        );
                    }
                    for (sum, aside) in sums
                        .into_iter()
                        .zip([[8, -7], [-8, 7]])
                        .filter(|it| it.0 > 0)
                    {
                        write(&mut front, cell, aside, 11, "#fff", &sum.to_string());
                    }
                }
                _ => {}
            }
        }
        let pen = |color: &str, width: usize| {
            format!(r#"fill="none" stroke="{color}" stroke-width="{width}" stroke-linecap="round""#)
        };
        let walls = String::from_iter(self.walls().into_iter().map(|ends| stroke(ends, 0)));
        let ruling = if self.genre.paper == Paper::Dots {
            pen("#000", 4)
        } else {
            pen("#aaa", 1)
        };
        svg::add_path(&mut body, None, &dark, r##"fill="#333""##);
        svg::add_path(&mut body, None, &paper, &ruling);
        svg::add_path(&mut body, None, &walls, &pen("#000", 3));
        svg::add_path(&mut body, None, &lines, &pen(INK, 3));
        svg::document([-8, -8], [width + 16, height + 16], &(body + &front))
    }
}
