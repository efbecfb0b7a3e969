//! How time, peak heap and nodes grow when a model grows tenfold. Linear growth is a ratio of ten.
//!
//! `cargo bench --bench scaling -- WORD` runs only the cases with that word in their names.

mod cases;

use std::time::Duration;

use cases::{CASES, SIZES};

const TIME_LIMIT: Duration = Duration::from_secs(10);

/// A figure at both sizes, and their ratio.
fn growth([small, large]: [f64; 2], decimals: usize) -> String {
    let ratio = large / small;
    format!("{small:.decimals$} → {large:.decimals$} ({ratio:.1}×)")
}

fn main() {
    let word = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let word = word.unwrap_or_default();
    println!(
        "| {} → {} | Milliseconds | Peak MB | Nodes |",
        SIZES[0], SIZES[1]
    );
    println!("|---|---|---|---|");
    for case in CASES.iter().filter(|case| case.name.contains(&word)) {
        let outcomes = SIZES.map(|size| case.measure(size, TIME_LIMIT));
        let costs = match &outcomes {
            [Ok(small), Ok(large)] => [small, large],
            [Err(error), _] | [_, Err(error)] => {
                println!("| {} | {error} | | |", case.name);
                continue;
            }
        };
        let time = growth(costs.map(|cost| cost.time.as_secs_f64() * 1e3), 1);
        let memory = growth(costs.map(|cost| cost.peak_bytes as f64 / 1e6), 1);
        let nodes = growth(costs.map(|cost| cost.nodes as f64), 0);
        println!("| {} | {time} | {memory} | {nodes} |", case.name);
    }
}
