//! Markings, held to definitions that share no code with the kit.

use fastrand::Rng;
use quadrille::Uniqueness;
use quadrille::format::{self, Format};
use quadrille::puzzles::sudoku::{Alphabet, Grid, Reader, Sudoku};

const NAMES: &str = "falling-diagonal, rising-diagonal, disjoint-groups, non-consecutive, non-ratio, \
    negative-kropki, negative-xv, index-row, index-column, index-box, clone, min, max, odd, even, \
    thermo, slow-thermo, palindrome, renban, whisper, entropic, region-sum, zipper, between, arrow, \
    pill, different, sum, sandwich, x-sum, skyscraper, white, black, x, v, greater, quad";

/// Its cells are numbered row after row.
#[derive(Clone, Debug)]
struct Marking {
    name: String,
    numbers: Vec<usize>,
    cells: Vec<usize>,
}

/// The side is 4 or 6, so a box has two rows.
fn box_of(side: usize, cell: usize) -> usize {
    cell / side / 2 * 2 + cell % side / (side / 2)
}

fn place_in_box(side: usize, cell: usize) -> usize {
    cell / side % 2 * (side / 2) + cell % (side / 2)
}

fn differ(values: impl Iterator<Item = usize>) -> bool {
    let values = Vec::from_iter(values);
    (0..values.len()).all(|at| !values[..at].contains(&values[at]))
}

impl Marking {
    fn holds(&self, all: &[Marking], grid: &Grid) -> bool {
        let side = grid.side();
        let at = |cell: usize| usize::from(grid.cells()[cell]);
        let d = Vec::from_iter(self.cells.iter().map(|&cell| at(cell)));
        let (count, number) = (d.len(), self.numbers.first().copied());
        let total = |digits: &[usize]| digits.iter().sum::<usize>();
        let cells = || 0..side * side;
        let around = |a: usize| {
            cells().filter(move |&b| {
                (a / side).abs_diff(b / side) + (a % side).abs_diff(b % side) == 1
            })
        };
        let has = |name: &str, a, b| {
            all.iter()
                .any(|it| it.name == name && it.cells.contains(&a) && it.cells.contains(&b))
        };
        let never = |names: [&str; 2], is: &dyn Fn(usize, usize) -> bool| {
            cells().all(|a| {
                around(a).all(|b| !is(at(a), at(b)) || names.iter().any(|name| has(name, a, b)))
            })
        };
        let each = |test: &dyn Fn(usize) -> bool| self.cells.iter().all(|&cell| test(cell));
        let dots = ["white", "black"];
        match &*self.name {
            "falling-diagonal" => differ(cells().filter(|it| it / side == it % side).map(at)),
            "rising-diagonal" => differ(
                cells()
                    .filter(|it| it / side + it % side == side - 1)
                    .map(at),
            ),
            "disjoint-groups" => differ(cells().map(|it| 10 * place_in_box(side, it) + at(it))),
            "non-consecutive" => never(dots, &|a, b| a + 1 == b),
            "non-ratio" => never(dots, &|a, b| a * number.unwrap_or(2) == b),
            "negative-kropki" => never(dots, &|a, b| a + 1 == b || a + a == b),
            "negative-xv" => never(["x", "v"], &|a, b| [5, 10].contains(&(a + b))),
            "index-row" => each(&|it| at((at(it) - 1) * side + it % side) == it / side + 1),
            "index-column" => each(&|it| at(it / side * side + at(it) - 1) == it % side + 1),
            "index-box" => each(&|it| {
                let mut house = cells().filter(|&other| box_of(side, other) == box_of(side, it));
                house.nth(at(it) - 1).map(at) == Some(place_in_box(side, it) + 1)
            }),
            "clone" => d[..count / 2] == d[count / 2..],
            "min" => each(&|a| around(a).all(|b| at(a) < at(b) || has("min", b, b))),
            "max" => each(&|a| around(a).all(|b| at(a) > at(b) || has("max", b, b))),
            "odd" => d.iter().all(|digit| digit % 2 == 1),
            "even" => d.iter().all(|digit| digit % 2 == 0),
            "thermo" => d.is_sorted() && differ(d.iter().copied()),
            "slow-thermo" => d.is_sorted(),
            "palindrome" => d.iter().eq(d.iter().rev()),
            "renban" => (1..=side).any(|low| (low..low + count).all(|digit| d.contains(&digit))),
            "whisper" => d
                .windows(2)
                .all(|it| it[0].abs_diff(it[1]) >= number.unwrap_or(side / 2)),
            "entropic" => d
                .windows(count.min(3))
                .all(|it| differ(it.iter().map(|digit| (digit - 1) * 3 / side))),
            "region-sum" => {
                let mut sums = vec![0];
                for (place, &cell) in self.cells.iter().enumerate() {
                    if place > 0 && box_of(side, cell) != box_of(side, self.cells[place - 1]) {
                        sums.push(0);
                    }
                    *sums.last_mut().unwrap() += at(cell);
                }
                sums.iter().all(|&sum| sum == sums[0])
            }
            "zipper" => {
                let middle = total(&d[(count - 1) / 2..=count / 2]);
                (0..count / 2).all(|place| d[place] + d[count - 1 - place] == middle)
            }
            "between" => {
                let ends = [d[0], d[count - 1]];
                d[1..count - 1]
                    .iter()
                    .all(|it| ends.iter().any(|end| end < it) && ends.iter().any(|end| end > it))
            }
            "arrow" => d[0] == total(&d[1..]),
            "pill" => 10 * d[0] + d[1] == total(&d[2..]),
            "different" => differ(d.into_iter()),
            "sum" => Some(total(&d)) == number,
            "sandwich" => d.split(|&it| it == 1 || it == side).nth(1).map(total) == number,
            "x-sum" => Some(total(&d[..d[0]])) == number,
            "skyscraper" => {
                Some(
                    (0..count)
                        .filter(|&it| d[..it].iter().all(|&near| near < d[it]))
                        .count(),
                ) == number
            }
            "white" => d[0].abs_diff(d[1]) == number.unwrap_or(1),
            "black" => d[0].max(d[1]) == d[0].min(d[1]) * number.unwrap_or(2),
            "x" => total(&d) == 10,
            "v" => total(&d) == 5,
            "greater" => d[0] > d[1],
            "quad" => (1..=side).all(|digit| {
                let times = |digits: &[usize]| digits.iter().filter(|&&it| it == digit).count();
                times(&d) >= times(&self.numbers)
            }),
            other => panic!("{other} has no definition"),
        }
    }

    /// Any that is well formed.
    fn random(name: &str, side: usize, random: &mut Rng) -> Marking {
        let mut cells = Vec::from_iter(0..side * side);
        random.shuffle(&mut cells);
        let (line, corner) = (
            random.usize(..side),
            random.usize(..side - 1) * side + random.usize(..side - 1),
        );
        cells = match name {
            _ if NAMES.split(", ").take(7).any(|it| it == name) => Vec::new(),
            "white" | "black" | "x" | "v" | "greater" => vec![corner, corner + [1, side][line % 2]],
            "sandwich" | "x-sum" | "skyscraper" if random.bool() => {
                (line * side..).take(side).collect()
            }
            "sandwich" | "x-sum" | "skyscraper" => {
                (0..side).rev().map(|row| row * side + line).collect()
            }
            "quad" => vec![corner, corner + 1, corner + side, corner + side + 1],
            "clone" => cells[..2 * random.usize(1..3)].to_vec(),
            "pill" => cells[..random.usize(5..9)].to_vec(),
            _ => cells[..random.usize(2..6)].to_vec(),
        };
        let numbers = match name {
            "sum" | "sandwich" | "x-sum" => vec![random.usize(..3 * side)],
            "skyscraper" => vec![random.usize(..=side)],
            "quad" => (0..random.usize(1..=4))
                .map(|_| random.usize(1..=side))
                .collect(),
            "white" | "black" | "whisper" | "non-ratio" if random.bool() => {
                vec![random.usize(1..side)]
            }
            _ => Vec::new(),
        };
        let name = name.into();
        Marking {
            name,
            numbers,
            cells,
        }
    }

    /// Those of a generated puzzle's file.
    fn all_of(file: &str, side: usize) -> Vec<Marking> {
        let cell = |word: &str| {
            word[1..2].parse::<usize>().unwrap() * side + word[3..].parse::<usize>().unwrap()
                - side
                - 1
        };
        let cells = |word: &str| match word.split_once('-').map(|ends| [ends.0, ends.1].map(cell)) {
            None => vec![cell(word)],
            Some([first, last]) => {
                let steps = (first / side)
                    .abs_diff(last / side)
                    .max((first % side).abs_diff(last % side));
                (0..=steps)
                    .map(|step| (first * (steps - step) + last * step) / steps)
                    .collect()
            }
        };
        let marking = |line: &str| {
            let mut words = line.split(' ');
            Marking {
                name: words.next().unwrap().into(),
                numbers: words.clone().filter_map(|word| word.parse().ok()).collect(),
                cells: words
                    .filter(|word| word.starts_with('r'))
                    .flat_map(cells)
                    .collect(),
            }
        };
        file.lines()
            .skip(2)
            .take_while(|&line| line != "givens")
            .map(marking)
            .collect()
    }
}

fn grids(sudoku: &Sudoku, puzzle: &Grid) -> Vec<Grid> {
    let solutions = sudoku.solver(puzzle).solutions();
    let mut grids = Vec::from_iter(solutions.map(|solution| sudoku.grid(&solution.unwrap())));
    grids.sort();
    grids
}

fn obeying(markings: &[Marking], grids: &[Grid]) -> Vec<Grid> {
    let obeys = |grid: &&Grid| markings.iter().all(|it| it.holds(markings, grid));
    grids.iter().filter(obeys).cloned().collect()
}

#[test]
fn every_kind_has_the_grids_of_its_definition_in_each_form() {
    let unknown = Sudoku::builder(4)
        .mark("nabner", [], [])
        .build()
        .unwrap_err();
    assert_eq!(
        unknown.to_string(),
        format!("\"nabner\" is none of the rules: {NAMES}")
    );
    let names = Vec::from_iter(NAMES.split(", "));
    let mut random = Rng::with_seed(1);
    let puzzles = ["................", "12.4.64.6.2.2..5...........2........"]
        .map(|it| it.parse::<Grid>().unwrap());
    let plain = puzzles
        .each_ref()
        .map(|puzzle| grids(&Sudoku::new(puzzle.side()).unwrap(), puzzle));
    assert!(
        plain[0].len() == 288 && plain[1].len() > 50,
        "{}",
        plain[1].len()
    );
    for name in &names {
        let mut telling = 0;
        for round in 0..10 {
            let (puzzle, plain) = (&puzzles[round % 2], &plain[round % 2]);
            let side = puzzle.side();
            let planted = &plain[random.usize(..plain.len())];
            // Most are kept only if a planted grid obeys them.
            let mut draw = |name: &str, tries: usize| {
                let drawn =
                    Vec::from_iter((0..tries).map(|_| Marking::random(name, side, &mut random)));
                let obeyed = drawn.iter().find(|it| it.holds(&[], planted));
                obeyed.unwrap_or(&drawn[0]).clone()
            };
            let mut markings = vec![draw(name, if round < 2 { 1 } else { 60 })];
            if name.starts_with("n") {
                let edges =
                    (0..side * side).flat_map(|cell| [[cell, cell + 1], [cell, cell + side]]);
                let edges =
                    edges.filter(|&[a, b]| b < side * side && (b == a + side || b % side > 0));
                let signs = edges.flat_map(|edge| {
                    ["white", "black", "x", "v"].map(|name| Marking {
                        name: name.into(),
                        numbers: Vec::new(),
                        cells: edge.into(),
                    })
                });
                markings.extend(
                    signs.filter(|it| it.holds(&[], planted) && (round > 3 || it.cells[0] > 0)),
                );
            } else if round > 6 {
                markings.extend([
                    draw(name, 60),
                    draw(names[7 + (round * name.len()) % 30], 60),
                ]);
            }
            let mut rules = Sudoku::builder(side);
            for it in &markings {
                rules = rules.mark(
                    &it.name,
                    it.numbers.clone(),
                    it.cells.iter().map(|at| (at / side, at % side)),
                );
            }
            let sudoku = rules.build().unwrap();
            let expected = obeying(&markings, plain);
            telling += usize::from((1..plain.len()).contains(&expected.len()));
            assert_eq!(grids(&sudoku, puzzle), expected, "{markings:?}");
            let file = sudoku.to_file(puzzle, &Alphabet::default());
            assert_eq!(file.parse().as_ref(), Ok(sudoku.rules()), "{file}");
            if round % 4 == 2 {
                let model = format::Reader::new().read(file.as_bytes()).unwrap();
                assert_eq!(model.model().count(), expected.len() as u64, "{file}");
                let network = sudoku.variables(puzzle).0.build().unwrap();
                assert_eq!(network.model().count(), expected.len() as u64, "{file}");
            }
        }
        assert!(telling > 0, "{name}");
    }
}

#[test]
fn every_kind_is_generated_and_drawn() {
    for (seed, name) in (0..).zip(NAMES.split(", ")) {
        let plain = Sudoku::new(6).unwrap();
        let wanted = [(name, 2)];
        let (sudoku, puzzle) = plain
            .designer()
            .markings(&wanted)
            .unwrap()
            .generate(seed)
            .unwrap();
        let file = sudoku.to_file(&puzzle, &Alphabet::default());
        let markings = Marking::all_of(&file, 6);
        assert!(markings.iter().any(|it| it.name == name), "{name}: {file}");
        let found = grids(&sudoku, &puzzle);
        assert_eq!(
            (found.len(), obeying(&markings, &found).len()),
            (1, 1),
            "{file}"
        );
        for clue in (0..36).filter(|&cell| puzzle.cells()[cell] > 0) {
            let mut cells = puzzle.cells().to_vec();
            cells[clue] = 0;
            let looser = sudoku.solver(&Grid::from_cells(cells).unwrap()).unique();
            assert!(matches!(looser, Ok(Uniqueness::Multiple(..))), "{file}");
        }
        let svg = sudoku.svg(&puzzle, None, &Alphabet::default());
        let class = format!("class=\"{}\"", name.replace("different", "cages"));
        let is_named = markings
            .iter()
            .any(|it| it.name == name && it.cells.is_empty())
            && svg.contains(&format!(">{name}<"));
        assert!(svg.contains(&class) || is_named, "{name}");
        assert!(
            sudoku
                .draw_with_rules(&puzzle, &Alphabet::default())
                .contains(&format!("\n{name}"))
        );
    }
}

#[test]
fn symmetric_clues_look_the_same_upside_down() {
    let plain = Sudoku::new(9).unwrap();
    let (_, puzzle) = plain.designer().symmetric().generate(1).unwrap();
    let filled = puzzle.cells().iter().map(|&digit| digit > 0);
    assert!(filled.clone().eq(filled.clone().rev()) && filled.filter(|&it| it).count() < 40);
    assert_eq!(plain.solver(&puzzle).count().unwrap(), 1);
}

#[test]
fn the_fixture_has_its_grids() {
    let file = include_str!("../fixtures/markings-v1.sudoku");
    let sudoku = file
        .parse::<quadrille::puzzles::sudoku::SudokuBuilder>()
        .unwrap()
        .build()
        .unwrap();
    let found = grids(&sudoku, &Grid::empty(6).unwrap());
    assert_eq!(obeying(&Marking::all_of(file, 6), &found), found);
    assert_eq!(found.len(), 25);
}

fn refusal(file: &str) -> String {
    let records = Vec::from_iter(Reader::new(file.as_bytes()));
    let [Err(error)] = &records[..] else {
        panic!("{file}: {records:?}");
    };
    error.to_string()
}

#[test]
fn mistakes_in_markings_are_named_with_their_lines() {
    for (line, expected) in [
        ("thermo r1c1", "`thermo` takes two cells or more"),
        ("thermo 3 r1c1 r1c2", "`thermo` takes no number"),
        ("thermo r1c1 r1c2 r1c1", "`thermo` has r1c1 twice"),
        (
            "thermo r1c1-r2c3",
            "`thermo` has \"r1c1-r2c3\", which is no cell",
        ),
        (
            "arrow r1c1-r1c99999999999",
            "`arrow` has r1c10, which is off",
        ),
        ("sum r1c1 r2c2", "`sum` takes one number"),
        (
            "sum 99999999999 r1c1",
            "`sum` has the number 99999999999, which",
        ),
        (
            "quad 10 r1c1 r1c2 r2c1 r2c2",
            "`quad` has the number 10, which is not from 1 to 9",
        ),
        ("quad 1 r1c1-r1c4", "`quad` takes the four cells"),
        ("pill 3 r1c1-r1c3", "`pill` has the number 3"),
        (
            "sandwich 5 r1c1-r9c9",
            "`sandwich` takes a whole row or column",
        ),
        ("clone r1c1 r2c2 r3c3", "`clone` takes as many cells"),
        ("negative-xv r1c1", "`negative-xv` takes no cells"),
        ("nabner r1c1 r1c2", "\"nabner\" is none of the keywords"),
    ] {
        let error = refusal(&format!("quadrille-sudoku 1\n{line}\n"));
        assert!(error.starts_with(&format!("line 2: {expected}")), "{error}");
    }
    let lanes = "renban r1c1-r1c24\n".repeat(2500);
    let rules = format!("quadrille-sudoku 1\nsize 25\n{lanes}")
        .parse::<quadrille::puzzles::sudoku::SudokuBuilder>();
    assert!(
        rules
            .unwrap()
            .build()
            .unwrap_err()
            .to_string()
            .contains("past the limit")
    );
}

#[test]
fn a_drawn_cage_may_have_the_name_of_a_marking() {
    let file = "quadrille-sudoku 1\ncages\nx x . .\nv v . .\n. . . .\n. . . .\nsums\nx=3\nv=7\nv r3c1 r3c2\n";
    let rules = Sudoku::builder(4)
        .cage(3, [(0, 0), (0, 1)])
        .cage(7, [(1, 0), (1, 1)]);
    assert_eq!(file.parse(), Ok(rules.mark("v", [], [(2, 0), (2, 1)])));
}

const GRID: &str = r#""size":4,"grid":[[{"value":1,"given":true},{"value":3},{},{}],[{},{},{},{"givenPencilMarks":[1,2]}],[{},{},{},{}],[{},{},{},{"c":3}]]"#;

#[test]
fn the_json_of_fpuzzles_is_the_variant_that_it_shows() {
    for (json, lines) in [
        (
            r#""diagonal+":true,"antiking":false,"title":"T","fog":[]"#,
            "rising-diagonal",
        ),
        (
            r#""killercage":[{"cells":["R1C1","R1C2"],"value":"4"},{"cells":["R3C3","R4C2"]}]"#,
            "cage 4 r1c1 r1c2\ndifferent r3c3 r4c2",
        ),
        (
            r#""littlekillersum":[{"cell":"R0C4","cells":["R1C3","R2C2","R3C1"],"direction":"DL","value":"7"}]"#,
            "sum 7 r1c3-r3c1",
        ),
        (
            r#""sandwichsum":[{"cell":"R5C2","value":"0"},{"cell":"R0C1"}],"xsum":[{"cell":"R2C0","value":6}]"#,
            "sandwich 0 r4c2-r1c2\nx-sum 6 r2c1-r2c4",
        ),
        (
            r#""arrow":[{"cells":["R2C2"],"lines":[["R2C2","R3C3"],["R2C2","R2C3","R2C4"]]},{"cells":["R4C2","R4C1"],"lines":[["R4C2","R4C3"]]}]"#,
            "arrow r2c2 r3c3\narrow r2c2-r2c4\npill 2 r4c1-r4c3",
        ),
        (
            r#""negative":["ratio","xv"],"ratio":[{"cells":["R1C1","R1C2"],"value":"3"}],"xv":[{"cells":["R2C1","R2C2"],"value":"V"}]"#,
            "non-ratio 3\nnegative-xv\nblack 3 r1c1 r1c2\nv r2c1 r2c2",
        ),
        (
            r#""clone":[{"cells":["R1C1"],"cloneCells":["R3C3"]}],"odd":[{"cell":"R2C3"}]"#,
            "clone r1c1 r3c3\nodd r2c3",
        ),
        (
            r#""line":[{"lines":[["R1C1","R1C2"]],"fromConstraint":"Renban"}],"renban":[{"lines":[["R1C1","R1C2"]]}]"#,
            "renban r1c1 r1c2",
        ),
    ] {
        let json = format!("{{{GRID},{json}}}");
        let pretty = format!("{:#}", json.parse::<serde_json::Value>().unwrap());
        for bytes in crate::as_saved(&json)
            .into_iter()
            .chain(crate::as_saved(&pretty))
        {
            let records = Vec::from_iter(Reader::new(&bytes[..]).map(Result::unwrap));
            let rules = format!("quadrille-sudoku 1\nsize 4\n{lines}")
                .parse()
                .unwrap();
            assert_eq!((records.len(), records[0].rules()), (1, Some(&rules)));
            assert_eq!(records[0].puzzle().to_string(), "1...............");
            assert!(records[0].puzzle().candidates((1, 3)).eq([1, 2]));
        }
    }
}

#[test]
fn a_rule_of_fpuzzles_that_is_not_known_is_refused_by_name() {
    let drawing = r#""text":[{"cells":["R1C1"],"value":">"}]"#;
    for (json, expected) in [
        (
            r#""nabner":[{"lines":[["R1C1","R1C2"]]}]"#,
            r#""nabner" is a rule that is not known"#,
        ),
        (
            r#""negative":["foglight"]"#,
            r#""negative": "foglight" is a rule"#,
        ),
        (
            r#""killercage":[{"cells":["R1C1"],"unique":false}]"#,
            r#""killercage": "unique" is a rule"#,
        ),
        (
            r#""killercage":[{"cells":["R1C1"],"value":"<3"}]"#,
            r#""killercage": the sum of the cage"#,
        ),
        (
            r#""thermometer":[{"lines":[["R1C1","R1C5"]]}]"#,
            r#""thermometer": `thermo` has r1c5"#,
        ),
        (
            r#""xsum":[{"cell":"R2C2","value":"3"}]"#,
            r#""xsum": "R2C2" is no place outside"#,
        ),
        (drawing, r#""text": a drawing may stand for a rule"#),
        (r#""odd":["#, "the JSON of f-puzzles is damaged"),
    ] {
        let error = refusal(&format!("{{{GRID},{json}}}"));
        assert!(error.starts_with(&format!("line 1: {expected}")), "{error}");
    }
    let json = format!("{{{GRID},{drawing}}}");
    assert!(
        Reader::new(json.as_bytes())
            .skip_drawings(true)
            .next()
            .unwrap()
            .is_ok()
    );
}

#[test]
fn a_link_is_read_however_it_is_passed_on_and_not_past_its_limit() {
    const PACKED: &str = "N4IgzglgXgpiBcAWANCALhNAbO8QEm0BLgAkAAyEVAcwCcIATBAbSeAF9l3OP2BdZVjyHd+g7uL4Cu0ob37oAFjBoBbAPYqYaZc1BYIAOxhhmTEACUAjAGFLlCwCZrD++YDM1tyDltebIA==";
    let escaped = PACKED.replace('+', "%2B").replace('/', "%2F");
    for link in [
        format!("https://www.f-puzzles.com/?load={PACKED}"),
        format!("Été: <https://f-puzzles.com/?load={escaped}&setting=1>"),
        format!("https://sudokupad.app/fpuzzles{PACKED}"),
        PACKED.into(),
    ] {
        let record = Reader::new(link.as_bytes()).next().unwrap().unwrap();
        let rules = Sudoku::builder(4).mark("thermo", [], [(0, 0), (1, 1), (2, 2)]);
        assert_eq!(record.rules(), Some(&rules));
        assert!(record.label().is_some_and(|label| label.starts_with("Été")));
    }
    assert!(refusal(&PACKED[..PACKED.len() - 9]).ends_with("damaged or cut short"));

    // After `{"` and one letter, each code is the newest phrase, which is one letter longer each time.
    let mut codes = vec![(0, 2), (123, 8), (0, 3), (34, 8), (0, 3), (97, 8)];
    codes.extend((8..20_000u32).map(|code| (code, code.ilog2() + 1)));
    let bits = Vec::from_iter(
        codes
            .iter()
            .flat_map(|&(code, width)| (0..width).map(move |place| code >> place & 1)),
    );
    let symbols = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let symbol =
        |bits: &[u32]| char::from(symbols[bits.iter().fold(0, |all, bit| 2 * all + bit) as usize]);
    let swelling = String::from_iter(bits.chunks(6).map(symbol));
    assert!(refusal(&swelling).ends_with("more than the limit of 1048576 characters"));
}

#[test]
fn a_link_neither_ends_a_variant_nor_passes_a_stray_rule() {
    let killer = format!("3x3::k:{}", "9:".repeat(81));
    let plain = ".".repeat(81);
    assert!(
        refusal(&format!(
            "quadrille-sudoku 1\ndiagonals\n{killer}\ngivens\n{plain}"
        ))
        .starts_with("line 3")
    );
    assert!(refusal(&format!("anti-knight\n{killer}")).starts_with("line 1"));
    assert!(refusal(&format!("{killer}\nanti-knight")).starts_with("line 2"));
    let remarked = format!("{plain} # after {killer}");
    assert_eq!(
        Reader::new(remarked.as_bytes())
            .next()
            .unwrap()
            .unwrap()
            .rules(),
        None
    );
}

#[test]
fn a_killer_on_one_line_has_its_cages_or_is_refused() {
    let line = |kind: &str, start: &str| format!("3x3:{kind}:{start}{}", "9:".repeat(78));
    let record = Reader::new(line("d:k", "769:769:1282:").as_bytes())
        .next()
        .unwrap()
        .unwrap();
    let rules = Sudoku::builder(9)
        .diagonals()
        .cage(3, [(0, 0), (0, 1)])
        .cage(5, [(0, 2)]);
    assert_eq!(record.rules(), Some(&rules));
    for (line, expected) in [
        (
            line(":k", "769:1025:9:"),
            "r1c1 and r1c2 give one cage two sums",
        ),
        (line(":k", "769:769:"), "the killer has 80 cells"),
        (line(":k", "769:769:x:"), "the killer has \"x\" for a cell"),
        (
            line(":k", "513:513:9:"),
            "the killer: the cage at r1c1 has the sum 2",
        ),
        (
            line("w:k", "769:769:9:"),
            "\"3x3:w:k\" names a rule that is not known",
        ),
        (
            line(":k", "769:769:9:") + " anti-knight",
            "`antiknight` is no part",
        ),
    ] {
        assert!(
            refusal(&line).starts_with(&format!("line 1: {expected}")),
            "{}",
            refusal(&line)
        );
    }
}

#[test]
fn a_file_with_one_puzzle_is_a_model() {
    let read = |text: &str| {
        format::Reader::new()
            .format(Format::Sudoku)
            .read(text.as_bytes())
    };
    let file = read("1...\n....\n....\n....\n").unwrap();
    assert_eq!(file.model().count(), 72);
    assert!(file.item("given-r1c1=1").is_some());
    let marked = format::Reader::new().read(format!("{{{GRID}}}").as_bytes());
    assert_eq!(marked.unwrap().model().count(), 48);
    let error = read("quadrille-sudoku 1\nquadrille-sudoku 1\n").unwrap_err();
    assert!(
        error.to_string().starts_with("line 2: a second Sudoku"),
        "{error}"
    );
}
