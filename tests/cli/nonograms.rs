use crate::Shell;

#[test]
fn a_nonogram_is_drawn_and_is_a_model_for_other_commands() {
    let shell = Shell::new();
    let flag = "color r #ff0000\nwidth 3\nheight 2\nrows\n2r,1b\n1b\ncolumns\n1r\n1r\n2b\n";
    shell.write("flag.non", flag);
    assert_eq!(
        shell.run("nonogram flag.non --svg flag.svg").ok(),
        "unique\nrrb\n..b\n\n"
    );
    assert!(
        shell
            .read("flag.svg")
            .contains(r##"<path fill="#ff0000" d="M0 0h2v1h-2z"/>"##)
    );
    assert_eq!(
        shell.run("solve flag.non").ok(),
        "r1c1=r\nr1c2=r\nr1c3=b\nr2c3=b\n\n"
    );

    let diagonal = "width 2\nheight 2\nrows\n1\n1\ncolumns\n1\n1\n";
    let answer = &shell.feed("nonogram --json", diagonal).json()[0];
    assert_eq!(answer["status"], "multiple");
    let pictures = answer["pictures"].as_array().unwrap();
    assert!(
        [["#.", ".#"], [".#", "#."]]
            .iter()
            .all(|it| pictures.contains(&it[..].into()))
    );
    assert_eq!(shell.feed("count", diagonal).ok(), "2\n");
    assert_eq!(
        shell
            .feed("count --format nonogram --require r1c1", diagonal)
            .ok(),
        "1\n"
    );

    let none = shell.feed("nonogram", "width 2\nheight 2\nrows\n2\n0\ncolumns\n2\n0\n");
    assert_eq!((none.status, &*none.out), (1, "none\n"));
    shell
        .feed("nonogram", "a b\na\nb\n")
        .fails(2, "needs a line `width`");
}
