//! Markings as SVG.

use super::svg::{CELL, DIAGONAL, Picture};
use crate::sudoku::cells::{is_straight, neighbors, stray};
use crate::sudoku::marking::{Marking, Shape};

/// How a kind of marking is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::sudoku) enum Look {
    /// It is named beneath the grid.
    Note,
    /// A line along a long diagonal.
    Stroke {
        is_rising: bool,
    },
    Shade(&'static str),
    /// Both shapes have a shade of their own.
    Twins,
    /// They point out of the cell, or into it if this is negative.
    Chevrons(isize),
    Disk,
    Square,
    Line(&'static str),
    Bulb(&'static str),
    /// A line with a circle at each end.
    Circles,
    Arrow,
    Pill,
    Cage,
    /// A number outside the grid, with an arrow along its diagonal.
    Pointer,
    /// A number outside the grid, in a frame whose corners have this radius.
    Outside(Option<isize>),
    Dot(&'static str),
    Letter(&'static str),
    Wedge,
    Quad,
}

const GRAY: &str = "#c8c8c8";
const THIN: &str = r##"fill="none" stroke="#777" stroke-width="2" stroke-linejoin="round""##;
const TWIN_SHADES: [&str; 6] = [
    "#fbeeb4", "#c9ece6", "#f6d7ea", "#dfe9bd", "#d9d6f5", "#fbdcc0",
];

type Point = [isize; 2];

impl Look {
    /// Whether it goes over the grid's lines.
    pub fn is_on_top(self) -> bool {
        matches!(
            self,
            Look::Dot(_) | Look::Letter(_) | Look::Wedge | Look::Quad
        )
    }

    /// The color that tells it from other kinds, which a key then names.
    pub fn color(self) -> Option<&'static str> {
        match self {
            Look::Shade(color) | Look::Line(color) | Look::Bulb(color) => {
                Some(color).filter(|&it| it != GRAY)
            }
            _ => None,
        }
    }
}

impl Marking {
    /// Whether its look says all that there is to say. Otherwise it is written beneath the grid.
    pub(super) fn can_be_drawn(&self, side: usize) -> bool {
        let cells = &self.cells[..];
        let touch = |pair: &[usize]| {
            (pair[0] / side).abs_diff(pair[1] / side) < 2
                && (pair[0] % side).abs_diff(pair[1] % side) < 2
        };
        match (self.kind.shape, self.kind.look) {
            (_, Look::Note | Look::Cage) => false,
            (_, Look::Pointer) => entry(side, cells).is_some(),
            (_, Look::Line(_)) if !self.numbers.is_empty() => false,
            (Shape::Pair, _) => {
                stray(side, cells).is_none() && self.numbers.iter().all(|&it| it < 100)
            }
            (Shape::Line | Shape::Walk, _) => cells.windows(2).all(touch),
            (Shape::Twins, _) => {
                let (ones, others) = cells.split_at(cells.len() / 2);
                let shift = |(one, other): (&usize, &usize)| {
                    [
                        side + one / side - other / side,
                        side + one % side - other % side,
                    ]
                };
                ones.iter()
                    .zip(others)
                    .all(|pair| shift(pair) == shift((&ones[0], &others[0])))
            }
            _ => true,
        }
    }
}

/// The step, right and down, by which a diagonal from edge to edge comes into the grid.
fn entry(side: usize, cells: &[usize]) -> Option<Point> {
    let place = |cell: usize| [cell % side, cell / side].map(|at| at as isize);
    let (first, last) = (place(cells[0]), place(cells[cells.len() - 1]));
    let is_off = |[x, y]: Point, [right, down]: Point| {
        [x + right, y + down]
            .iter()
            .any(|at| !(0..side as isize).contains(at))
    };
    let fits = |&[right, down]: &Point| {
        let steps = cells.len() as isize - 1;
        [first[0] + steps * right, first[1] + steps * down] == last
            && is_off(first, [-right, -down])
            && is_off(last, [right, down])
    };
    [[1, 1], [-1, 1], [1, -1], [-1, -1]]
        .into_iter()
        .find(fits)
        .filter(|_| is_straight(side, cells))
}

/// The point so far from one, toward another that is in a cell nearby.
fn toward(from: Point, to: Point, length: isize) -> Point {
    let step = [0, 1].map(|axis| (to[axis] - from[axis]).signum());
    let length = if step.contains(&0) {
        length
    } else {
        length * 7 / 10
    };
    [0, 1].map(|axis| from[axis] + step[axis] * length)
}

fn polyline(points: &[Point]) -> String {
    let points = Vec::from_iter(points.iter().map(|[x, y]| format!("{x} {y}")));
    format!("M{}", points.join("L"))
}

/// The two barbs of an arrow that comes from one point to its `tip`.
fn barbs(from: Point, tip: Point, length: isize) -> String {
    let back = toward(tip, from, length);
    let [x, y] = [back[0] - tip[0], back[1] - tip[1]];
    polyline(&[[back[0] - y, back[1] + x], tip, [back[0] + y, back[1] - x]])
}

impl Picture<'_> {
    /// A line with round ends, so that one of no length is a disk.
    fn add_band(&mut self, class: &str, points: &[Point], width: isize, color: &str) {
        let style = format!(
            r#"fill="none" stroke="{color}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round""#
        );
        self.add_path(class, &(polyline(points) + "h0"), &style);
    }

    fn add_ring(&mut self, class: &str, points: &[Point], width: isize, [rim, inside]: [&str; 2]) {
        self.add_band(class, points, width, rim);
        self.add_band(class, points, width - 3, inside);
    }

    fn add_label(&mut self, class: &str, [x, y]: Point, size: isize, color: &str, text: &str) {
        let style = format!(r#"font-size="{size}" text-anchor="middle" fill="{color}""#);
        self.add_text(class, [x, y + size * 3 / 8], &style, text);
    }

    /// `number` is its place among those of its kind.
    pub(super) fn add_marking(&mut self, marking: &Marking, number: usize) {
        let (side, class) = (self.layout.side, marking.kind.name);
        let points = Vec::from_iter(marking.cells.iter().map(|&cell| self.middle(cell)));
        let numbers = Vec::from_iter(marking.numbers.iter().map(usize::to_string));
        let mean = |axis: usize| {
            points.iter().map(|point| point[axis]).sum::<isize>() / points.len().max(1) as isize
        };
        let center = [mean(0), mean(1)];
        let shade = |picture: &mut Picture<'_>, color: &str| {
            let squares = picture.squares(marking.cells.iter().copied());
            picture.add_path(class, &squares, &format!(r#"fill="{color}""#));
        };
        match marking.kind.look {
            Look::Note | Look::Cage => {}
            Look::Stroke { is_rising } => self.add_path(class, &self.diagonal(is_rising), DIAGONAL),
            Look::Shade(color) => shade(self, color),
            Look::Twins => shade(self, TWIN_SHADES[number % TWIN_SHADES.len()]),
            Look::Chevrons(way) => {
                shade(self, "#e4e4e4");
                for (&cell, &middle) in marking.cells.iter().zip(&points) {
                    for other in neighbors(side, cell) {
                        let [from, tip] = [0, 19 + 2 * way]
                            .map(|length| toward(middle, self.middle(other), length));
                        let from = if way > 0 { from } else { self.middle(other) };
                        self.add_path(class, &barbs(from, tip, 4), THIN);
                    }
                }
            }
            Look::Disk => points
                .iter()
                .for_each(|&point| self.add_band(class, &[point], 36, GRAY)),
            Look::Square => {
                let square = |[x, y]: &Point| format!("M{} {}h34v34h-34z", x - 17, y - 17);
                let squares = String::from_iter(points.iter().map(square));
                self.add_path(class, &squares, &format!(r#"fill="{GRAY}""#));
            }
            Look::Line(color) => self.add_band(class, &points, 10, color),
            Look::Bulb(color) => {
                self.add_band(class, &points, 14, color);
                self.add_band(class, &points[..1], 36, color);
            }
            Look::Circles => {
                self.add_path(class, &polyline(&points), THIN);
                for end in [points[0], points[points.len() - 1]] {
                    self.add_ring(class, &[end], 38, ["#777", "#eee"]);
                }
            }
            Look::Arrow | Look::Pill => {
                let length = if marking.kind.look == Look::Pill {
                    *marking.numbers.first().unwrap_or(&2)
                } else {
                    1
                };
                let mut shaft = points[length - 1..].to_vec();
                let [from, last] = [shaft[shaft.len() - 2], shaft[shaft.len() - 1]];
                shaft.push(toward(last, from, -16));
                self.add_path(
                    class,
                    &(polyline(&shaft) + &barbs(last, shaft[shaft.len() - 1], 6)),
                    THIN,
                );
                self.add_ring(class, &points[..length], 38, ["#777", "#fff"]);
            }
            Look::Pointer => {
                let [right, down] = entry(side, &marking.cells).expect("it can be drawn");
                let back =
                    |length: isize| [points[0][0] - right * length, points[0][1] - down * length];
                let arrow = polyline(&[back(35), back(27)]) + &barbs(back(35), back(27), 5);
                self.add_path(class, &arrow, THIN);
                self.add_label(class, back(43), 14, "#000", &numbers[0]);
            }
            Look::Outside(frame) => {
                let [x, y] = toward(points[0], points[1], 4 - CELL);
                if let Some(radius) = frame {
                    let place = format!(r#"x="{}" y="{}" width="26" height="26""#, x - 13, y - 13);
                    self.body +=
                        &format!("<rect class=\"{class}\" {place} rx=\"{radius}\" {THIN}/>\n");
                }
                self.add_label(class, [x, y], 16, "#000", &numbers[0]);
            }
            Look::Dot(color) => {
                self.add_ring(
                    class,
                    &[center],
                    13 + 4 * numbers.len() as isize,
                    ["#000", color],
                );
                for number in &numbers {
                    self.add_label(
                        class,
                        center,
                        10,
                        if color == "#000" { "#fff" } else { "#000" },
                        number,
                    );
                }
            }
            Look::Letter(letter) => {
                self.add_band(class, &[center], 16, "#fff");
                self.add_label(class, center, 15, "#000", letter);
            }
            Look::Wedge => {
                self.add_band(class, &[center], 16, "#fff");
                let wedge = barbs(points[0], toward(center, points[1], 3), 6);
                self.add_path(class, &wedge, &THIN.replace("#777", "#000"));
            }
            Look::Quad => {
                self.add_ring(class, &[center], 29, ["#000", "#fff"]);
                let rows = numbers.len().div_ceil(2) as isize;
                for (row, digits) in (0..).zip(numbers.chunks(2)) {
                    self.add_label(
                        class,
                        [center[0], center[1] + 10 * row - 5 * (rows - 1)],
                        10,
                        "#000",
                        &digits.join(" "),
                    );
                }
            }
        }
    }
}
