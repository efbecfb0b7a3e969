//! LP text, read back by a reader of just what is written.

use std::collections::HashMap;

use quadrille::format::Target;

use crate::read;

/// The variables by their numbers, with their coefficients.
type Sum = Vec<(usize, i128)>;

struct Row<'a> {
    sum: Sum,
    relation: &'a str,
    bound: i128,
}

fn parse_sum(words: &[&str], numbers: &HashMap<&str, usize>) -> Sum {
    let mut sum = Sum::new();
    let mut coefficient = 1;
    for &word in words {
        match (word, numbers.get(word)) {
            ("+", _) => {}
            ("-", _) => coefficient = -1,
            (_, None) => coefficient *= word.parse::<i128>().unwrap(),
            (_, Some(&number)) => sum.push((number, std::mem::replace(&mut coefficient, 1))),
        }
    }
    sum
}

/// The value of a sum where the variables in the set `ones` are 1.
fn value(sum: &Sum, ones: usize) -> i128 {
    let taken = sum.iter().filter(|term| ones >> term.0 & 1 == 1);
    taken.map(|term| term.1).sum()
}

/// Each feasible point, as the positions of its options and its cost.
pub fn feasible(text: &str, options: usize) -> Vec<(Vec<usize>, i64)> {
    assert!(text.lines().all(|line| line.len() <= 100));
    let code = text.lines().filter(|line| !line.starts_with('\\'));
    let code = Vec::from_iter(code).join("\n");
    let (objective, rest) = code.split_once("\nSubject To\n").unwrap();
    let (rows, variables) = rest.split_once("\nBinary\n").unwrap();
    let variables = variables.strip_suffix("\nEnd").unwrap().split_whitespace();
    let numbers = HashMap::from_iter(variables.zip(0..));
    let objective = objective.strip_prefix("Minimize\n cost:").unwrap();
    let cost = parse_sum(&Vec::from_iter(objective.split_whitespace()), &numbers);
    let words = Vec::from_iter(rows.split_whitespace());
    let rows = words.split(|word| word.ends_with(':')).skip(1);
    let rows = Vec::from_iter(rows.map(|words| Row {
        sum: parse_sum(&words[..words.len() - 2], &numbers),
        relation: words[words.len() - 2],
        bound: words[words.len() - 1].parse().unwrap(),
    }));
    let holds = |row: &Row<'_>, ones| match row.relation {
        "<=" => value(&row.sum, ones) <= row.bound,
        ">=" => value(&row.sum, ones) >= row.bound,
        "=" => value(&row.sum, ones) == row.bound,
        other => panic!("{other}"),
    };
    let points = (0..1 << numbers.len()).filter(|&ones| rows.iter().all(|row| holds(row, ones)));
    let mut all = Vec::from_iter(points.map(|ones| {
        let taken = (0..options).filter(|option| ones >> option & 1 == 1);
        (taken.collect(), value(&cost, ones) as i64)
    }));
    all.sort();
    all
}

#[test]
fn each_kind_of_item_has_its_rows() {
    let file = read("a 4:6|t 0:9|u | x\na 2|t x:r |1\n3|t x:r |-2\n2|t u x:g\nx\n");
    let expected = r#"\ Exact cover as an integer program. Variable xP is the option at position P.
Minimize
 cost: + x0 - 2 x1 + 0 x2 + 0 x3
Subject To
 out3: + x3 = 0
\ i0 is "a"
 i0: + x0 = 1
\ i1 is "t"
 i1_lower: + 2 x0 + 3 x1 + 2 x2 >= 4
 i1_upper: + 2 x0 + 3 x1 + 2 x2 <= 6
\ i2 is "u"
\ i3 is "x"
\ i3_c0 is the color "r"
 i3_c0_x0: + i3_c0 - x0 >= 0
 i3_c0_x1: + i3_c0 - x1 >= 0
 i3_c0_used: + i3_c0 - x0 - x1 <= 0
 i3: + x3 + i3_c0 + x2 <= 1
Binary
 x0 x1 x2 x3 i3_c0
End
"#;
    assert_eq!(file.export(Target::Lp).unwrap(), expected);
}

#[test]
fn a_long_name_stays_whole_inside_comments() {
    let name = "é\nEnd\r".repeat(50);
    let model = serde_json::json!({"version": 1, "primary": [name], "options": [[name]]});
    let text = read(model.to_string()).export(Target::Lp).unwrap();
    assert_eq!(feasible(&text, 1), [(vec![0], 0)]);
    let comments = text.lines().filter_map(|line| line.strip_prefix("\\ "));
    assert!(String::from_iter(comments).ends_with(&format!("i0 is {name:?}")));
}

#[test]
fn a_number_that_a_solver_would_round_is_refused() {
    for (text, what) in [
        ("a\na |-1000000000000000\n", "the cost of option 0"),
        ("1|a\n1000000000000000|a\n", r#"of item "a""#),
        ("1000000000000000|a\na\n", r#"of item "a""#),
    ] {
        let message = read(text).export(Target::Lp).unwrap_err().to_string();
        assert!(message.contains(what), "{message}");
        let shorter = text.replace("1000000000000000", "999999999999999");
        assert!(read(shorter).export(Target::Lp).is_ok());
    }
}
