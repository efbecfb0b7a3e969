use crate::Shell;

#[test]
fn an_address_is_the_same_puzzle_as_its_text() {
    let shell = Shell::new();
    for (address, text) in [
        ("slither/3/3/dg2.i", "slitherlink\n3..\n.2?\n..."),
        (
            "mashu/4/4/i00300",
            "Masyu\n* . . .\n. . . .\n. . o .\n. . . .",
        ),
        (
            "nurikabe_edit/5/4/-10w.g",
            "nurikabe\n16,,,,\n,,,,\n,,,,\n,,,?,",
        ),
        (
            "hashi/3/3/2g3k1",
            "quadrille-puzzle 1\r\n# islands\r\nhashi\r\n2\t.\t3\r\n. . .\r\n. . 1\r\n",
        ),
        ("kakuro/2/2/n4334", "kakuro\n# 4\\ 3\\\n\\3 . .\n\\4 . ."),
        (
            "starbattle/4/4/1/94g1s0",
            "star battle 1\naabb\naabb\nccdd\nccdd",
        ),
    ] {
        let (linked, typed) = (format!("https://puzz.link/p?{address}"), text);
        let [linked, typed] = [&linked, typed].map(|it| shell.feed("puzzle --show", it));
        assert_eq!(linked.ok(), typed.ok(), "{address}");
    }
}

#[test]
fn a_puzzle_is_solved_and_drawn() {
    let shell = Shell::new();
    let solved = shell.feed(
        "puzzle --svg a.svg",
        "quadrille-puzzle 1\nhashi\n2 . 3\n. . .\n. . 1\n",
    );
    assert!(solved.ok().starts_with("unique\n  2═══════3\n"));
    assert_eq!(shell.read("a.svg").matches("<circle").count(), 3);
    let several = &shell.feed("puzzle --json", "slitherlink\n..").json()[0];
    assert_eq!(several["status"], "multiple");
    let none = shell.feed("puzzle", "nurikabe\n1 1");
    assert_eq!((none.status, &*none.out), (1, "none\n"));
    let made = shell.run("puzzle --generate kakuro --size 6x7 --seed 1");
    assert!(
        shell
            .feed("puzzle", &made.ok())
            .ok()
            .starts_with("unique\n")
    );
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let shell = Shell::new();
    for (text, message) in [
        ("yajilin\n..", "line 1: \"yajilin\" is none of the genres"),
        ("masyu\n\n.o\n.7", "line 4: cell 2 is \"7\""),
        ("hashi\n1.1\n1.", "line 3: this row has 2 cells"),
        ("star-battle\nab\nab", "line 1: give the number of stars"),
        ("quadrille-puzzle 2\nhashi\n1.1", "reads version 1"),
        (
            "https://puzz.link/p?slither/f/3/3/dg2.h",
            "the variant \"f\"",
        ),
        ("https://puzz.link/p?slither/3/3/dg2", "cut short"),
        (
            "https://puzz.link/p?slither/3/3/dg2.hh0",
            "after the last cell",
        ),
        ("https://puzz.link/p?hashi/999/3/z", "from 1 to 100"),
    ] {
        let run = shell.feed("puzzle", text);
        assert!(
            run.status == 2 && run.err.contains(message),
            "{text}: {}",
            run.err
        );
    }
}

#[test]
fn clues_are_generated_for_a_model_file() {
    let shell = Shell::new();
    shell.write("two.dlx", "a b x y\na x\na y\nb x\nb y\n");
    let made = &shell
        .run("generate two.dlx --seed 1 --place b --json")
        .json()[0];
    assert_eq!(made["clues"][0], made["solution"][1]);
    assert_eq!(shell.run("generate two.dlx").ok().lines().count(), 1);
    assert!(
        shell
            .run("unique two.dlx --distinct")
            .ok()
            .starts_with("unique\n")
    );
    assert_eq!(
        shell
            .run("forced two.dlx --distinct")
            .ok()
            .matches("always")
            .count(),
        2
    );
}

#[test]
fn a_grid_from_a_spreadsheet_keeps_its_blank_cells() {
    let shell = Shell::new();
    let clean = shell.feed("puzzle --show", "hashi\n1..\n...\n..1").ok();
    for text in [
        "hashi\t\t\n1\t\t\n\t\t\n\t\t1\n",
        "sep=;\r\n;;\r\n\"hashi\";\"\";\"\"\r\n\"1\";;\r\n;;\r\n;;1\r\n",
        "hashi\n1,.,.,\n.,.,.,\n.,.,1,\n,,,\n",
        "hashi\n1..\t\n... // water\n..1\n# the end",
    ] {
        assert_eq!(shell.feed("puzzle --show", text).ok(), clean, "{text:?}");
    }
    assert_eq!(shell.feed("puzzle", "star-battle,1\na,a\nb,").status, 2);
    assert_eq!(shell.feed("puzzle", "star-battle 1\na#\n##").out, "none\n");
}
