//! Reading model files.

use quadrille::format::{Format, ModelFile, Reader, Target};
use quadrille::puzzles::tiling::TilingBuilder;

use crate::{as_saved, read};

/// Each solution as positions in the file, with its cost.
pub fn solutions(file: &ModelFile) -> Vec<(Vec<usize>, i64)> {
    let model = file.model();
    let cost = |solution: &[_]| solution.iter().map(|&option| model.cost(option)).sum();
    let describe = |solution: &[_]| (model.labels(solution).copied().collect(), cost(solution));
    let mut all = Vec::from_iter(model.solutions().map(|solution| describe(&solution)));
    all.sort();
    all
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Reader::new().read(bytes.as_ref()).unwrap_err().to_string()
}

fn warnings(text: &str) -> Vec<String> {
    read(text)
        .warnings()
        .iter()
        .map(ToString::to_string)
        .collect()
}

/// One model, whose solutions are options 0 and 1, or 2 and 3.
pub const SAMPLES: [&str; 17] = [
    "| a remark\na b c\na b\nc\na\nb c\n",
    "{\"version\": 1,\n\"primary\": [\"a\", 2, \"c\"],\n\
     \"options\": [[\"a\", 2], [\"c\"], [\"a\"], {\"items\": [2, \"c\"]}]}\n",
    "1,1,0\n0,0,1\n1,0,0\n0,1,1\n",
    "1 1 0\n0 0 1\n1 0 0\n0 1 1\n",
    ",0,1,2\n0,1,1,0\n1,0,0,1\n2,1,0,0\n3,0,1,1\n",
    "a,b,c\nTrue,True,False\nFalse,False,True\nTrue,False,False\nFalse,True,True\n",
    "piece\ta\tb\tc\np\t1.0\t1.0\t0.0\nq\t0.0\t0.0\t1.0\n\
     r\t1.0\t0.0\t0.0\ns\t0.0\t1.0\t1.0\n",
    "\"\",\"a\",\"b\",\"c\"\n\"1\",1,1,0\n\"2\",0,0,1\n\"3\",1,0,0\n\"4\",0,1,1\n",
    "# a,b,c\n1,1,0\n0,0,1\n1,0,0\n0,1,1\n",
    "// a remark\na b c\na b\nc\n// another\na\nb c\n",
    "< a b:1;1 c >\n[ x ]\na b x:red;\nc;\na $0;\nb c;\n",
    "110\n001\n100\n011\n",
    "4 3\n1 1 0\n0 0 1\n1 0 0\n0 1 1\n",
    "\"a\" \"b\" \"c\"\n\"1\" 1 1 0\n\"2\" 0 0 1\n\"3\" 1 0 0\n\"4\" 0 1 1\n",
    "%%MatrixMarket matrix coordinate pattern general\n%\n4 3 6\n1 1\n3 1\n1 2\n4 2\n2 3\n4 3\n",
    "[[1, 1, 0],\n[0, 0, 1],\n[1, 0, 0],\n[0, 1, 1]]\n",
    "[[\"a\", \"b\"], [\"c\"], [\"a\"], [\"b\", \"c\"]]\n",
];

#[test]
fn every_form_is_told_by_its_content_however_it_was_saved() {
    for bytes in SAMPLES.into_iter().flat_map(as_saved) {
        assert_eq!(
            solutions(&read(&bytes)),
            [(vec![0, 1], 0), (vec![2, 3], 0)],
            "{}",
            bytes.escape_ascii()
        );
    }
}

#[test]
fn a_wrong_cell_is_blamed_even_where_the_format_must_be_told() {
    assert_eq!(
        Reader::new()
            .read("a,b\n1,0\n0,2\n".as_bytes())
            .unwrap_err()
            .line(),
        Some(3)
    );
}

#[test]
fn named_columns_are_secondary() {
    let count = |name| {
        Reader::new()
            .secondary([name])
            .read("a,b,c\n1,0,1\n0,1,1\n1,0,0\n0,1,0\n".as_bytes())
            .map(|file| file.model().count())
    };
    assert_eq!(count("c").unwrap(), 3);
    assert!(
        count("d")
            .unwrap_err()
            .to_string()
            .contains("no column \"d\"")
    );
}

#[test]
fn json_faults_name_their_line_and_cause() {
    let deep = format!("{{\"version\": 1,\n\"options\": {}", "[".repeat(100_000));
    for (text, cause) in [
        (
            "{\"version\": 1, \"primary\": [],\n\"option\": []}",
            "unknown field `option`",
        ),
        (
            "{\"version\": 1, \"primary\": [\"a\"], \"options\":\n\
             [{\"items\": [\"a\"], \"price\": 1}]}",
            "unknown field `price`",
        ),
        (
            "{\"version\": 1, \"primary\": [\"a\"], \"options\":\n[[\"b\"]]}",
            "unknown item \"b\"",
        ),
        ("\n{\"version\": 2, \"new\": 0}", "version 2"),
        (
            "{\"version\": 1, \"variables\": [], \"constraints\":\n[{\"all_different\": [\"x\"]}]}",
            "unknown variable \"x\"",
        ),
        (
            "{\"version\": 1, \"variables\":\n[{\"name\": \"x\", \"values\": [1], \"costs\": []}]}",
            "one cost for each value",
        ),
        (&deep, "nested deeper"),
    ] {
        let error = Reader::new().read(text.as_bytes()).unwrap_err();
        assert!(
            error.line() == Some(2) && error.to_string().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file()
        .set_len(quadrille::format::MAX_FILE_BYTES as u64 + 1)
        .unwrap();
    assert!(
        Reader::new()
            .read_path(file.path())
            .unwrap_err()
            .to_string()
            .contains("limit of 512 MiB")
    );
}

#[test]
fn a_nan_is_called_one() {
    let costed = |cost| {
        let option = format!(r#"{{"items": ["a"], "cost": {cost}}}"#);
        format!(r#"{{"version": 1, "primary": ["a"], "options": [{option}]}}"#)
    };
    for text in [
        &costed("NaN"),
        &costed("null"),
        "[[1, NaN], [0, 1]]",
        "[[1, null], [0, 1]]",
        "1,0\nnan,1\n",
        "a,b\nNA,1\nNA,0\n1,1\n",
        "1,NA\n0,1\n",
        "None,0\n0,1\n",
        "#N/A,,\n1,1,0\n0,0,1\n",
        "a,b\n1,0\n,1\n",
        ",a,b\n0,1.0,0.0\n1,,\n",
        "a\tb\nTrue\t\nFalse\tTrue\n",
        "a\n1\n\"\"\n0\n",
        "1.0 nan\n",
        "nan\n1.0\n1.0\n",
        "%%MatrixMarket matrix array real general\n1 1\nnan\n",
    ] {
        assert!(refusal(text).contains("NaN"), "{text}: {}", refusal(text));
    }
}

#[test]
fn a_plain_file_gets_no_warning() {
    for text in [
        "a | x\na x:a\na x:A\n",
        "a,b\n1,0\n0,1\n",
        "a,b\n1,\n,1\n",
        "110\n001\n",
        "piece,a\np,1\n",
        "2 3\n1 1 0\n0 0 1\n",
    ] {
        assert_eq!(warnings(text), [""; 0], "{text}");
    }
}

#[test]
fn a_likely_slip_in_dlx_text_is_refused_unless_the_format_is_given() {
    for (text, cause) in [
        ("// a b\na b\n", "line 1: \"//\" is read as an item"),
        ("a b\na b\n|5 a\n", "line 3: this is a comment"),
        (
            "a | x\na x:red\na x:Red\n",
            "line 3: \"Red\" and \"red\" are different colors",
        ),
    ] {
        assert!(refusal(text).starts_with(cause), "{}", refusal(text));
        let file = Reader::new()
            .format(Format::Dlx)
            .read(text.as_bytes())
            .unwrap();
        assert!(file.warnings()[0].to_string().starts_with(cause));
        let written = read(file.export(Target::Dlx).unwrap());
        assert_eq!(solutions(&written), solutions(&file));
    }
}

#[test]
fn a_margin_that_may_be_data_is_refused() {
    for (text, flag) in [
        ("cost,a,b\n5,1,0\n7,0,1\n", "--row-labels"),
        ("a,b\nyes,1\nno,1\n", "--row-labels"),
        ("a,b\nNA,1\nNA,0\n", "--row-labels"),
        ("a,b\n1,0\n2,1\n", "--row-labels"),
        ("a\n1,0\n0,0\n0,0\n", "--row-labels"),
        (";1\np;0\nq;1\n", "--header"),
        ("1,l\n0,1\n", "--header"),
        ("[[1,0],[0,1],[2,1]]", "--format matrix"),
    ] {
        assert!(refusal(text).contains(flag), "{text}: {}", refusal(text));
    }
}

#[test]
fn a_file_that_is_no_model_is_refused_as_what_it_seems_to_be() {
    use crate::sudoku_files::{SOLVED, forms, join};
    let solved = Vec::from_iter(join(SOLVED, 9, " ").split(' ').map(|row| join(row, 1, " ")));
    let sudokus = forms().into_iter().chain([solved.join("\n")]);
    let others = [
        ("c two\np cnf 2 1\n1 -2 0\n", "CNF"),
        ("p cnf 0 0\n", "CNF"),
        ("h 1 2 0\n3 -1 0\n", "WCNF"),
        ("+1 x1 +1 x2 = 1 ;\n", "OPB"),
        ("var 1..3: x;\nsolve satisfy;\n", "FlatZinc"),
        ("int: n = 3;\nconstraint n > 2;\n", "MiniZinc"),
        ("Minimize\n x\nSubject To\n c: x >= 1\nEnd\n", "LP"),
        ("NAME a\nROWS\n N c\nCOLUMNS\n x c 1\nENDATA\n", "MPS"),
        ("width 1\nrows\n1\ncolumns\n1\n", "nonogram"),
        ("board\n##\npiece D\n##\n", "--format tiling"),
        ("<html><body>Not found</body></html>", "HTML"),
        ("PK\x03\x04\0", "compressed"),
    ];
    let others = others.map(|(text, what)| (text.to_owned(), what));
    let folder = tempfile::tempdir().unwrap();
    for (text, what) in sudokus.map(|text| (text, "")).chain(others) {
        for name in ["model", "model.dlx", "model.csv"] {
            let path = folder.path().join(name);
            std::fs::write(&path, &text).unwrap();
            match Reader::new().read_path(path) {
                Err(error) => assert!(error.to_string().contains(what), "{text}: {error}"),
                // Each row of a solved grid is an option of the first row's items.
                Ok(_) => assert_eq!((name, &text), ("model.dlx", &solved.join("\n"))),
            }
        }
    }
    assert!(
        refusal(SOLVED).contains("a Sudoku") && refusal(solved.join("\n")).contains("a Sudoku")
    );
    let numbered = String::from_iter((0..9).map(|row| format!("{row},1,0,nan\n")));
    assert!(!refusal(numbered).contains("Sudoku"));
    let given = Reader::new()
        .format(Format::Dlx)
        .read(&b"p cnf 2\np cnf 2\n"[..]);
    assert_eq!(given.unwrap().model().count(), 1);
}

#[test]
fn an_allowed_row_outside_its_domain_is_named_and_never_applies() {
    let text = r#"{"version": 1, "variables": [{"name": "x", "values": [1, 2]}],
        "constraints": [{"variables": ["x"], "allowed": [[1],
        [3]]}]}"#;
    assert_eq!(read(text).model().count(), 1);
    let warning = r#"line 3: allowed tuple 1 never applies: "3" is not a value of variable "x""#;
    assert_eq!(warnings(text), [warning]);
    let misspelled = text
        .replace("[1, 2]", r#"[1, "red"]"#)
        .replace("[3]", r#"["Red"]"#);
    assert!(refusal(misspelled).contains(r#""Red" and "red" are different values"#));
}

#[test]
fn elements_of_sets_that_look_alike_are_refused_unless_the_format_is_given() {
    for other in ["Café", "café ", "café.", "cafe\u{301}", "ｃａｆé"] {
        let text = format!(r#"[["café"], ["{other}"]]"#);
        assert!(refusal(&text).contains("are different items"), "{other}");
        let file = Reader::new().format(Format::Sets).read(text.as_bytes());
        assert_eq!(solutions(&file.unwrap()), [(vec![0, 1], 0)]);
    }
}

#[test]
fn an_empty_line_of_a_spreadsheet_is_no_option() {
    assert_eq!(solutions(&read("a,b\n1,0\n,\n0,1\n")), [(vec![0, 1], 0)]);
}

#[test]
fn numeric_labels_come_back_as_they_were_written() {
    for label in [
        "7",
        "1.50",
        "1e3",
        "-0",
        "123456789012345678901234567890",
        "[1.50,\"a\"]",
    ] {
        let option = format!(r#"{{"items": ["a"], "cost": 3.0, "label": {label}}}"#);
        let file = read(format!(
            r#"{{"version": 1, "primary": ["a"], "options": [{option}]}}"#
        ));
        let exported = file.export(Target::Json).unwrap();
        assert!(label.starts_with('[') || exported.contains(&format!("\"label\": {label}}}")));
        for file in [file, read(exported)] {
            assert_eq!(file.text(file.option_at(0).unwrap()), label);
            assert_eq!(solutions(&file), [(vec![0], 3)]);
        }
    }
}

#[test]
fn every_reader_refuses_bytes_that_are_not_utf8() {
    let cause = "line 2: this is not valid UTF-8; save the file as UTF-8";
    let xml = b"<opensudoku>\n<name>\xe9</name></opensudoku>";
    let sudoku = |bytes| {
        quadrille::puzzles::sudoku::Reader::new(bytes)
            .next()
            .unwrap()
    };
    for error in [
        refusal(b"a\n\xe9\n"),
        refusal(b"\xef\xbb\xbfa\n\xe9\n"),
        read("a\na")
            .read_generators(&b"0\n#\xe9"[..])
            .unwrap_err()
            .to_string(),
        TilingBuilder::read(&b"board 1x1\n// \xe9\n"[..])
            .unwrap_err()
            .to_string(),
        sudoku(&b"\n# \xe9\n"[..]).unwrap_err().to_string(),
        sudoku(&xml[..]).unwrap_err().to_string(),
    ] {
        assert!(error.starts_with(cause), "{error}");
    }
}

/// A `.npy` file, with a header as NumPy spells it.
pub fn npy(version: u8, descr: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}  \n");
    let length = (header.len() as u32).to_le_bytes();
    let length = &length[..if version == 1 { 2 } else { 4 }];
    [
        b"\x93NUMPY",
        &[version, 0][..],
        length,
        header.as_bytes(),
        data,
    ]
    .concat()
}

#[test]
fn npy_files_are_read_in_every_type_and_order() {
    // The type, and its 0 and 1 with the least significant byte first.
    let long_double = |low: u128| (0xabcd << 112 | low).to_le_bytes();
    let types: [(&str, &[u8], &[u8]); 9] = [
        ("b1", &[0], &[1]),
        ("u1", &[0], &[1]),
        ("i2", &[0; 2], &1i16.to_le_bytes()),
        ("i8", &[0; 8], &1i64.to_le_bytes()),
        ("f2", &[0; 2], &[0, 0x3c]),
        ("f4", &(-0f32).to_le_bytes(), &1f32.to_le_bytes()),
        ("f8", &[0; 8], &1f64.to_le_bytes()),
        ("f16", &[0; 16], &(0x3fffu128 << 112).to_le_bytes()),
        ("f16", &long_double(0), &long_double(0x3fff << 64 | 1 << 63)),
    ];
    for (code, zero, one) in types {
        for (version, order, fortran_order, cells) in [
            (1, '<', "False", "110001100011"),
            (2, '>', "False", "110001100011"),
            (3, '<', "True", "101010010101"),
        ] {
            let mut data = Vec::new();
            for cell in cells.chars() {
                let mut bytes = if cell == '1' { one } else { zero }.to_vec();
                if order == '>' {
                    bytes.reverse();
                }
                data.extend(bytes);
            }
            let file = read(npy(
                version,
                &format!("{order}{code}"),
                fortran_order,
                "(4, 3)",
                &data,
            ));
            assert_eq!(
                solutions(&file),
                [(vec![0, 1], 0), (vec![2, 3], 0)],
                "{order}{code}"
            );
        }
    }
}

#[test]
fn npy_faults_name_their_cause() {
    let complex = [1f32, 1f32].map(f32::to_le_bytes).concat();
    for (descr, shape, data, cause) in [
        (
            "<f8",
            "(1, 1)",
            &f64::NAN.to_le_bytes()[..],
            "[0, 0] is NaN",
        ),
        ("|i1", "(1, 2)", &[1, 2], "[0, 1] is not 0 or 1"),
        ("<c8", "(1, 1)", &complex, "[0, 0] is not 0 or 1"),
        ("|b1", "(2, 2)", &[1; 3], "takes 4 bytes"),
        ("|b1", "(1, 1)", &[1; 2], "takes 1 bytes"),
        ("|b1", "(2,)", &[1; 2], "a row or a column"),
        ("|b1", "(1, 1, 1)", &[1], "3 dimensions"),
        ("|b1", "(4000000000, 0)", &[], "past the limit"),
        ("|O", "(1, 1)", &[], "not numbers"),
    ] {
        let refusal = refusal(npy(1, descr, "False", shape, data));
        assert!(refusal.contains(cause), "{refusal}");
    }
}
