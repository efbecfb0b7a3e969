//! The smallest model: Langford pairs. Arrange 1, 1, 2, 2, …, n, n so that k numbers lie between
//! the two k's.

use quadrille::Model;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for n in 1..=12 {
        // Each number is placed once, and each slot is filled once. An option places both copies of
        // a number.
        let mut builder = Model::builder().keyed();
        for k in 1..=n {
            // It must be placed even if it fits nowhere, and so is in no option.
            builder.declare(("number", k), 1..=1);
            for (left, right) in (0..).zip(k + 1..2 * n) {
                let items = [("number", k), ("slot", left), ("slot", right)];
                builder.option((k, left, right)).primaries(items);
            }
        }
        let model = builder.build()?;

        let mut row = vec![String::new(); 2 * n];
        for &(k, left, right) in model.labels(model.first().as_deref().unwrap_or_default()) {
            row[left] = k.to_string();
            row[right] = k.to_string();
        }
        let row = row.join(" ");
        println!("n = {n:2}: {:6} ways   {}", model.count(), row.trim());
    }
    Ok(())
}
