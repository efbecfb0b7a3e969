//! Every kind of marking. `docs/sudoku.md` says in words what each means.

use super::Numbers::{self, Digits, One, Usually};
use super::Shape::{self, Area, Cells, Corner, Diagonal, Grid, Lane, Line, Pair, Twins, Walk};
use super::Usual::{HalfTheSide, Is};
use super::part::{END, Memory, Part};
use super::{Kind, Site};
use crate::sudoku::cells::{edges, named, neighbors};
use crate::sudoku::draw::Look;

const fn kind(
    name: &'static str,
    shape: Shape,
    look: Look,
    meaning: fn(Site<'_>) -> Vec<Part>,
) -> Kind {
    Kind {
        name,
        numbers: Numbers::None,
        shape,
        look,
        meaning,
        completes: &[],
    }
}

impl Kind {
    const fn with(self, numbers: Numbers) -> Kind {
        Kind { numbers, ..self }
    }

    const fn completing(self, completes: &'static [&'static str]) -> Kind {
        Kind { completes, ..self }
    }
}

const DOTS: &[&str] = &["white", "black"];
const LETTERS: &[&str] = &["x", "v"];

/// They are drawn in this order, so that small signs lie on lines, and lines on shades.
pub const KINDS: &[Kind] = &[
    kind(
        "falling-diagonal",
        Grid,
        Look::Stroke { is_rising: false },
        |it| it.diagonal(0),
    ),
    kind(
        "rising-diagonal",
        Grid,
        Look::Stroke { is_rising: true },
        |it| it.diagonal(1),
    ),
    kind("disjoint-groups", Grid, Look::Note, |it| {
        let regions = it.layout.region_cells();
        let group = |at| Part::Different(regions.iter().map(|cells| cells[at]).collect());
        (0..regions.len()).map(group).collect()
    }),
    kind("non-consecutive", Grid, Look::Note, |it| {
        it.unmarked(DOTS, |a, b| (a - b).abs() != 1)
    }),
    kind("non-ratio", Grid, Look::Note, |it| {
        it.unmarked(DOTS, move |a, b| !is_ratio(a, b, it.number))
    })
    .with(Usually(Is(2))),
    kind("negative-kropki", Grid, Look::Note, |it| {
        it.unmarked(DOTS, |a, b| (a - b).abs() != 1 && !is_ratio(a, b, 2))
    })
    .completing(DOTS),
    kind("negative-xv", Grid, Look::Note, |it| {
        it.unmarked(LETTERS, |a, b| a + b != 5 && a + b != 10)
    })
    .completing(LETTERS),
    kind("index-row", Cells, Look::Shade("#cfe8cf"), |it| {
        it.indexing(|cell| it.lane(cell % it.layout.side, it.layout.side))
    }),
    kind("index-column", Cells, Look::Shade("#f3d0d0"), |it| {
        it.indexing(|cell| it.lane(cell - cell % it.layout.side, 1))
    }),
    kind("index-box", Cells, Look::Shade("#d0daf3"), |it| {
        it.indexing(|cell| named(&it.layout.regions, &it.layout.regions[cell]))
    }),
    kind("clone", Twins, Look::Twins, |it| {
        let (ones, others) = it.cells.split_at(it.cells.len() / 2);
        let twins = ones.iter().zip(others).map(|(&one, &other)| [one, other]);
        pairs(twins, |a, b| a == b)
    }),
    kind("min", Cells, Look::Chevrons(-1), |it| {
        it.extremes("min", |a, b| a < b)
    }),
    kind("max", Cells, Look::Chevrons(1), |it| {
        it.extremes("max", |a, b| a > b)
    }),
    kind("odd", Cells, Look::Disk, |it| {
        it.apart(0, |a, _| a % 2 == 1)
    }),
    kind("even", Cells, Look::Square, |it| {
        it.apart(0, |a, _| a % 2 == 0)
    }),
    kind("thermo", Line, Look::Bulb("#c8c8c8"), |it| {
        it.apart(1, |a, b| a < b)
    }),
    kind("slow-thermo", Line, Look::Bulb("#b5cdf5"), |it| {
        it.apart(1, |a, b| a <= b)
    }),
    kind("palindrome", Line, Look::Line("#b4b4b4"), |it| {
        let last = it.cells.len() - 1;
        let twins = (0..it.cells.len() / 2).map(|at| [it.cells[at], it.cells[last - at]]);
        pairs(twins, |a, b| a == b)
    }),
    kind("renban", Walk, Look::Line("#e5a8ee"), |it| {
        let mut cells = it.cells.to_vec();
        cells.sort_unstable();
        cells.dedup();
        let (line, count) = (
            Site {
                cells: &cells,
                ..it
            },
            cells.len() as i64,
        );
        let near = |gap| line.apart(gap, move |a, b| (a - b).abs() < count);
        let mut parts = vec![Part::Different(cells.clone())];
        // A longer line has no digits to take, and needs no pairs to show it.
        parts.extend((1..cells.len()).filter(|_| count < it.side).flat_map(near));
        parts
    }),
    kind("whisper", Walk, Look::Line("#86dc8c"), |it| {
        it.apart(1, move |a, b| (a - b).abs() >= it.number)
    })
    .with(Usually(HalfTheSide)),
    kind("entropic", Walk, Look::Line("#ffc9a0"), |it| {
        let side = it.side;
        let differ = move |a: i64, b: i64| (a - 1) * 3 / side != (b - 1) * 3 / side;
        [1, 2]
            .into_iter()
            .flat_map(|gap| it.apart(gap, differ))
            .collect()
    }),
    kind("region-sum", Line, Look::Line("#8fd8f5"), |it| {
        let regions = &it.layout.regions;
        equal_sums(
            it.cells
                .chunk_by(|&one, &other| regions[one] == regions[other])
                .map(<[_]>::to_vec),
        )
    }),
    kind("zipper", Line, Look::Line("#b9a8e6"), |it| {
        let last = it.cells.len() - 1;
        let ends = |at: usize| match 2 * at == last {
            true => vec![it.cells[at]],
            false => vec![it.cells[at], it.cells[last - at]],
        };
        equal_sums((0..=last / 2).rev().map(ends))
    }),
    kind("between", Line, Look::Circles, |it| {
        let mut cells = it.cells.to_vec();
        cells.rotate_right(1);
        word(&cells, |[low, high], digit| match (low, high) {
            (0, _) => Some([digit, 0]),
            (_, 0) => Some([low.min(digit), low.max(digit)]),
            _ => (digit == END || low < digit && digit < high).then_some([low, high]),
        })
    }),
    kind("arrow", Line, Look::Arrow, |it| arrow(it.cells, 1)),
    kind("pill", Line, Look::Pill, |it| {
        arrow(it.cells, it.number as usize)
    })
    .with(Usually(Is(2))),
    kind("different", Area, Look::Cage, |it| {
        vec![Part::Different(it.cells.to_vec())]
    }),
    kind("sum", Diagonal, Look::Pointer, |it| {
        vec![Part::Sum(
            it.cells.iter().map(|&cell| (cell, 1)).collect(),
            it.number,
        )]
    })
    .with(One),
    kind("sandwich", Lane, Look::Outside(None), |it| {
        let (side, sum) = (it.side, it.number.min(it.side * it.side));
        word(it.cells, move |[crusts, filling], digit| match crusts {
            _ if digit == END => (crusts == 2).then_some([0; 2]),
            0 | 1 if digit == 1 || digit == side => {
                (filling == crusts * sum).then_some([crusts + 1, 0])
            }
            1 => (filling + digit <= sum).then_some([1, filling + digit]),
            _ => Some([crusts, 0]),
        })
    })
    .with(One),
    kind("x-sum", Lane, Look::Outside(Some(13)), |it| {
        let (side, sum) = (it.side, it.number);
        // One more than the digits that are still to add, and what they must come to.
        let state = move |count: i64, rest: i64| {
            let least = count * (count + 1) / 2;
            (least..=least + count * (side - count))
                .contains(&rest)
                .then_some([count + 1, rest])
        };
        word(it.cells, move |[count, rest], digit| match count {
            1 => Some([1, 0]),
            _ if digit == END => None,
            0 => state(digit - 1, sum - digit),
            _ => state(count - 2, rest - digit),
        })
    })
    .with(One),
    kind("skyscraper", Lane, Look::Outside(Some(0)), |it| {
        let wanted = it.number;
        word(it.cells, move |[tallest, seen], digit| match digit {
            END => (seen == wanted).then_some([0; 2]),
            _ if digit > tallest => (seen < wanted).then_some([digit, seen + 1]),
            _ => Some([tallest, seen]),
        })
    })
    .with(One),
    kind("white", Pair, Look::Dot("#fff"), |it| {
        it.apart(1, move |a, b| (a - b).abs() == it.number)
    })
    .with(Usually(Is(1))),
    kind("black", Pair, Look::Dot("#000"), |it| {
        it.apart(1, move |a, b| is_ratio(a, b, it.number))
    })
    .with(Usually(Is(2))),
    kind("x", Pair, Look::Letter("X"), |it| {
        it.apart(1, |a, b| a + b == 10)
    }),
    kind("v", Pair, Look::Letter("V"), |it| {
        it.apart(1, |a, b| a + b == 5)
    }),
    kind("greater", Pair, Look::Wedge, |it| it.apart(1, |a, b| a > b)),
    kind("quad", Corner, Look::Quad, |it| {
        let is_held = |&wanted: &usize| {
            let times = it.numbers.iter().filter(|&&other| other == wanted).count() as i64;
            word(it.cells, move |[seen, _], digit| match digit {
                END => (seen == times).then_some([0; 2]),
                _ => Some([times.min(seen + i64::from(digit == wanted as i64)), 0]),
            })
        };
        it.numbers.iter().flat_map(is_held).collect()
    })
    .with(Digits),
];

trait Test: Fn(i64, i64) -> bool + Copy + 'static {}

impl<T: Fn(i64, i64) -> bool + Copy + 'static> Test for T {}

fn is_ratio(one: i64, other: i64, ratio: i64) -> bool {
    one == ratio * other || other == ratio * one
}

fn pairs(pairs: impl Iterator<Item = [usize; 2]>, test: impl Test) -> Vec<Part> {
    pairs
        .map(|cells| Part::Pair(cells, Box::new(test)))
        .collect()
}

fn word(cells: &[usize], step: impl Fn(Memory, i64) -> Option<Memory> + 'static) -> Vec<Part> {
    vec![Part::Word(cells.to_vec(), Box::new(step))]
}

/// The first `length` cells spell the sum of the others.
fn arrow(cells: &[usize], length: usize) -> Vec<Part> {
    let factor = |at: usize| {
        length
            .checked_sub(at + 1)
            .map_or(1, |place| -10i64.pow(place as u32))
    };
    vec![Part::Sum(
        cells.iter().copied().zip((0..).map(factor)).collect(),
        0,
    )]
}

/// Each group has the sum of the first of the smallest.
fn equal_sums(groups: impl Iterator<Item = Vec<usize>>) -> Vec<Part> {
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(Vec::len);
    let equal = |group: &Vec<usize>| {
        let first = groups[0].iter().map(|&cell| (cell, -1));
        Part::Sum(
            group.iter().map(|&cell| (cell, 1)).chain(first).collect(),
            0,
        )
    };
    groups[1..].iter().map(equal).collect()
}

impl Site<'_> {
    /// Each two of its cells that are so many steps apart pass a test.
    fn apart(self, steps: usize, test: impl Test) -> Vec<Part> {
        pairs(
            self.cells
                .windows(steps + 1)
                .map(|run| [run[0], run[steps]]),
            test,
        )
    }

    fn is_marked(self, kinds: &[&str], cells: &[usize]) -> bool {
        let mut markings = self.layout.markings.iter();
        markings.any(|it| {
            cells.iter().all(|cell| it.cells.contains(cell)) && kinds.contains(&it.kind.name)
        })
    }

    /// Each two neighbors pass it, unless one of these kinds is between them.
    fn unmarked(self, kinds: &[&str], test: impl Test) -> Vec<Part> {
        let all = edges(self.layout.side).into_iter().map(<[usize; 2]>::from);
        pairs(
            all.filter(|edge| edge[0] < edge[1] && !self.is_marked(kinds, edge)),
            test,
        )
    }

    /// Each of its cells passes it with each neighbor that is not of this kind too.
    fn extremes(self, kind: &str, test: impl Test) -> Vec<Part> {
        let around =
            |&cell: &usize| neighbors(self.layout.side, cell).map(move |other| [cell, other]);
        let all = self.cells.iter().flat_map(around);
        pairs(
            all.filter(|edge| !self.is_marked(&[kind], &edge[1..])),
            test,
        )
    }

    fn lane(self, first: usize, step: usize) -> Vec<usize> {
        (first..).step_by(step).take(self.layout.side).collect()
    }

    /// The falling one is 0.
    fn diagonal(self, number: usize) -> Vec<Part> {
        let side = self.layout.side;
        vec![Part::Different(
            self.lane(number * (side - 1), side + 1 - 2 * number),
        )]
    }

    /// The digit of each of its cells is the place, in that cell's house, of the cell's own place.
    fn indexing(self, house: impl Fn(usize) -> Vec<usize>) -> Vec<Part> {
        let mut parts = Vec::new();
        for &cell in self.cells {
            let house = house(cell);
            let own = house.iter().take_while(|&&other| other != cell).count() as i64 + 1;
            for (place, other) in (1..).zip(house) {
                parts.push(Part::Pair(
                    [cell, other],
                    Box::new(move |a, b| (a == place) == (b == own)),
                ));
            }
        }
        parts
    }
}
