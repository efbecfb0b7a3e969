//! Colors: word squares. Each row and each column is a word, and words that cross must agree on a
//! letter.

use quadrille::Model;

const WORDS: &str = "\
    able ache also area aria bake bare belt bite care cart case cork dare dart else ends even \
    ever evil hare hero idea iron item knee lace lack lake lane late limb mere nest oral oven \
    over race rare rent rest same scab seen shoe slam swab swat tale tame tend tile were wine \
    wire anon tent wind sent stew tone aped rare";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut builder = Model::builder();
    // A cell is a secondary item. Options may share it as long as they give it the same color: its
    // letter.
    let cells: Vec<_> = (0..4).map(|_| builder.secondaries(4)).collect();
    let rows = builder.primaries(4);
    let columns = builder.primaries(4);
    for word in WORDS.split_whitespace() {
        // An uncolored secondary item cannot be shared, so no word is used twice.
        let once = builder.secondary();
        let letters = || word.bytes().map(usize::from).enumerate();
        for line in 0..4 {
            let across = letters().map(|(column, letter)| cells[line][column].colored(letter));
            builder.option(
                Some((line, word)),
                across.chain([rows[line].into(), once.into()]),
            );
            let down = letters().map(|(row, letter)| cells[row][line].colored(letter));
            builder.option(None, down.chain([columns[line].into(), once.into()]));
        }
    }
    let model = builder.build()?;

    let mut lines = vec![String::new(); 4];
    for square in model.solutions().take(6) {
        for &(row, word) in model.labels(&square).flatten() {
            for letter in word.to_uppercase().chars() {
                lines[row].extend([letter, ' ']);
            }
            lines[row] += "   ";
        }
    }
    for line in lines {
        println!("{}", line.trim_end());
    }
    println!("\n{} squares of eight different words", model.count());
    Ok(())
}
