//! OR-Library's files of set partitioning and set covering.

use quadrille::OptionId;
use quadrille::format::{Format, Reader};

use crate::as_saved;
use crate::formats::solutions;

/// Both have three rows, and columns of rows 1 and 2, of row 3, and of rows 2 and 3.
pub const PARTITIONING: &str = " 3 3\n 5 2 1 2\n -1 1 3\n 7 2\n 3 2\n";
pub const COVERING: &str = " 3 3\n 5 -1 7\n 1\n 1\n 2\n 3 1\n 2\n 2\t3\n";

#[test]
fn all_forms_are_read_however_they_were_saved() {
    let covers = vec![(vec![0, 1], 4), (vec![0, 1, 2], 11), (vec![0, 2], 12)];
    for (format, text, expected) in [
        (Format::Spp, PARTITIONING, vec![(vec![0, 1], 4)]),
        (Format::Rail, PARTITIONING, covers.clone()),
        (Format::Scp, COVERING, covers),
    ] {
        let one_line = text.replace('\n', " ").into_bytes();
        for bytes in as_saved(text).into_iter().chain([one_line]) {
            let file = Reader::new().format(format).read(&bytes[..]).unwrap();
            assert_eq!(solutions(&file), expected);
            assert_eq!(file.text(OptionId::from_index(2)), "column 3");
            assert_eq!(file.warnings(), []);
        }
    }
}

#[test]
fn without_its_format_a_file_is_refused_with_the_flag_that_reads_it() {
    for (text, flag) in [
        (PARTITIONING, "--format spp"),
        (PARTITIONING, "--format rail"),
        (COVERING, "--format scp"),
    ] {
        let error = Reader::new().read(text.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(flag), "{error}");
    }
}

#[test]
fn a_fault_is_placed_and_named() {
    use Format::{Scp, Spp};
    for (format, text, line, cause) in [
        (Spp, "", 1, "ends before the number of rows"),
        (Spp, "2 -1", 1, "the number of columns is -1"),
        (Spp, "4000000000 1", 1, "past the limit"),
        (Spp, "2 2\n1 1 1\n", 2, "ends before the cost of column 2"),
        (
            Spp,
            "2 1\n1.5 1 1",
            2,
            "the cost of column 1, is not a whole",
        ),
        (Spp, "2 1\n9223372036854775808 1 1", 2, "overflows"),
        (Spp, "2 1\n1 3 1 2 1", 2, "rows of column 1 is 3"),
        (Spp, "2 1\n1 2\n0 1", 3, "column 1 is 0, not from 1 to 2"),
        (Spp, "2 1\n1 2\n2\n2", 4, "column 1 has row 2 twice"),
        (Spp, "1 1\n1 1 1\n\n4", 4, "goes on after the 1 columns"),
        (Scp, "1 2\n1 1\n1 3", 3, "row 1 is 3, not from 1 to 2"),
        (Scp, "1 2\n1 1\n2 2 2", 3, "row 1 has column 2 twice"),
        (Scp, "2 1\n1\n1 1\n1", 4, "ends before a column of row 2"),
        (Scp, "1 1\n1\n1 1\n1 1", 4, "goes on after the 1 rows"),
    ] {
        let reader = Reader::new().format(format);
        let error = reader.read(text.as_bytes()).unwrap_err();
        assert_eq!(error.line(), Some(line), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}
