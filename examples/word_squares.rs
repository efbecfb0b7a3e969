//! Colors: word squares. Each row and each column is a word, and words that cross must agree on a
//! letter.

use quadrille::Model;

const WORDS: &str = "\
    able ache also area aria bake bare belt bite care cart case cork dare dart else ends even \
    ever evil hare hero idea iron item knee lace lack lake lane late limb mere nest oral oven \
    over race rare rent rest same scab seen shoe slam swab swat tale tame tend tile were wine \
    wire anon tent wind sent stew tone aped rare";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Key {
    Line(usize, bool),
    Word(&'static str),
    Cell(usize, usize),
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut builder = Model::builder().keyed();
    for word in WORDS.split_whitespace() {
        for (line, is_row) in (0..4).flat_map(|line| [(line, true), (line, false)]) {
            let mut option = builder.option(is_row.then_some((line, word)));
            option.primary(Key::Line(line, is_row));
            // An uncolored secondary item cannot be shared, so no word is used twice.
            option.secondary(Key::Word(word));
            // Options may share a cell as long as they give it the same color: its letter.
            for (at, letter) in word.bytes().enumerate() {
                let (row, column) = if is_row { (line, at) } else { (at, line) };
                option.colored(Key::Cell(row, column), letter.into());
            }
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
