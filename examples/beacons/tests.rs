use super::{Arguments, beacon_layouts, draw, run};

fn permutations(n: usize) -> Vec<Vec<usize>> {
    let grow = |shorter: Vec<usize>| {
        (0..n).map(move |at| [&shorter[..at], &[n - 1], &shorter[at..]].concat())
    };
    if n == 0 {
        vec![vec![]]
    } else {
        permutations(n - 1).into_iter().flat_map(grow).collect()
    }
}

fn is_clean(columns: &[usize]) -> bool {
    (0..columns.len())
        .all(|a| (0..a).all(|b| ![0, a - b].contains(&columns[a].abs_diff(columns[b]))))
}

fn output(arguments: &str) -> Result<String, String> {
    let arguments = Arguments::parse(arguments.split_whitespace());
    let arguments = arguments.map_err(|error| error.to_string())?.unwrap();
    let mut out = Vec::new();
    run(&arguments, &mut out).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(out).unwrap())
}

#[test]
fn layouts_are_the_clean_permutations() {
    for (n, count) in (1..).zip([1, 0, 0, 2, 10, 4, 40, 92, 352]) {
        let mut expected = Vec::from_iter(
            permutations(n)
                .iter()
                .filter(|p| is_clean(p))
                .map(|p| draw(p)),
        );
        let mut layouts = beacon_layouts(n);
        expected.sort();
        layouts.sort();
        assert_eq!((layouts.len(), &layouts), (count, &expected));
        assert_eq!(
            output(&format!("{n} --count")).unwrap(),
            format!("{count}\n")
        );
    }
    assert!(
        beacon_layouts(6)
            .iter()
            .any(|rows| *rows == [".B....", "...B..", ".....B", "B.....", "..B...", "....B."])
    );
}

#[test]
fn distinct_sitings_have_the_published_counts() {
    for (n, count) in (1..).zip([1, 0, 0, 1, 2, 1, 6, 12, 46, 92]) {
        assert_eq!(
            output(&format!("{n} --count --distinct --threads 2")).unwrap(),
            format!("{count}\n")
        );
    }
}

#[test]
fn with_no_argument_it_draws_four_sitings_side_by_side() {
    let text = output("").unwrap();
    assert!(
        text.lines()
            .take(6)
            .all(|line| line.matches('B').count() == 4)
    );
    assert_eq!(text.lines().last(), Some("4 sitings for n = 6"));
}

#[test]
fn json_is_the_list_of_layouts() {
    for n in [1, 3, 6] {
        let json = output(&format!("{n} --json")).unwrap();
        let squeezed = |text: &str| text.replace(char::is_whitespace, "");
        assert_eq!(
            squeezed(&json),
            squeezed(&format!("{:?}", beacon_layouts(n)))
        );
    }
}

#[test]
fn the_first_of_many_beacons_is_clean() {
    let text = output("150 --first").unwrap();
    let columns = Vec::from_iter(text.lines().filter_map(|row| row.find('B')));
    assert!(columns.len() == 150 && is_clean(&columns));
}

#[test]
fn a_bad_or_absurd_n_is_refused() {
    for n in ["0", "-4", "eight", "99999999999", "2001 --first"] {
        assert!(output(n).unwrap_err().contains("invalid value"), "{n}");
    }
    assert!(output("100 --count").unwrap_err().contains("--first"));
}
