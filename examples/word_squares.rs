//! Colors: word squares. Each row and each column is a word, and words that cross must agree on a letter.

use quadrille::Model;

const WORDS: &str = "able acid ache aged ajar also area aria bare belt bite care cart case dare dart dent else ends \
    earn east even ever evil hare idea iron lace lade lane last late lend lest mane mice nest note oral oven over \
    pare pest race rare read real rear rent rest ride sale seal send sent slam step tale tall team tend test tile \
    tree twin were wise swat tame";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut builder = Model::builder();
    // A cell is a secondary item. Options may share it as long as they give it the same color: its letter.
    let cells: Vec<_> = (0..4).map(|_| builder.secondaries(4)).collect();
    let (rows, columns) = (builder.primaries(4), builder.primaries(4));
    for word in WORDS.split_whitespace() {
        // An uncolored secondary item cannot be shared, so no word is used twice.
        let once = builder.secondary();
        let letters = || word.bytes().map(usize::from).enumerate();
        for line in 0..4 {
            let across = letters().map(|(column, letter)| cells[line][column].colored(letter));
            builder.option(Some((line, word)), across.chain([rows[line].into(), once.into()]));
            let down = letters().map(|(row, letter)| cells[row][line].colored(letter));
            builder.option(None, down.chain([columns[line].into(), once.into()]));
        }
    }
    let model = builder.build()?;

    let mut lines = vec![String::new(); 4];
    for square in model.solutions().take(6) {
        for &(row, word) in model.labels(&square).flatten() {
            lines[row] +=
                &word.to_uppercase().chars().flat_map(|letter| [letter, ' ']).chain("   ".chars()).collect::<String>();
        }
    }
    lines.iter().for_each(|line| println!("{}", line.trim_end()));
    println!("\n{} squares of eight different words", model.count());
    Ok(())
}
