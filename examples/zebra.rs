//! Variables and constraints: who owns the zebra? Each attribute is a variable, whose value is the
//! number of a house.

use std::collections::HashMap;

use quadrille::Uniqueness;
use quadrille::variables::Network;

const GROUPS: [[&str; 5]; 5] = [
    ["red", "green", "ivory", "yellow", "blue"],
    ["English", "Spanish", "Ukrainian", "Norwegian", "Japanese"],
    ["coffee", "tea", "milk", "juice", "water"],
    ["chess", "tennis", "rowing", "pottery", "singing"],
    ["dog", "snails", "fox", "horse", "zebra"],
];

const SAME_HOUSE: [[&str; 2]; 8] = [
    ["English", "red"],
    ["Spanish", "dog"],
    ["coffee", "green"],
    ["Ukrainian", "tea"],
    ["chess", "snails"],
    ["tennis", "yellow"],
    ["pottery", "juice"],
    ["Japanese", "singing"],
];

const NEXT_DOOR: [[&str; 2]; 3] = [
    ["rowing", "fox"],
    ["tennis", "horse"],
    ["Norwegian", "blue"],
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut builder = Network::builder();
    let house: HashMap<_, _> = GROUPS
        .as_flattened()
        .iter()
        .map(|&name| (name, builder.variable(name, 1..=5u8)))
        .collect();
    for group in GROUPS {
        builder.all_different(group.map(|name| house[name]));
    }
    for pair in SAME_HOUSE {
        builder.predicate(pair.map(|name| house[name]), |[a, b]| a == b);
    }
    for pair in NEXT_DOOR {
        builder.predicate(pair.map(|name| house[name]), |[a, b]| a.abs_diff(*b) == 1);
    }
    builder.predicate([house["ivory"], house["green"]], |[ivory, green]| {
        ivory + 1 == *green
    });
    builder.allowed([house["Norwegian"], house["milk"]], [[1, 3]]);
    let network = builder.build()?;

    let Uniqueness::Unique(solution) = network.model().solver().unique()? else {
        return Err("the clues should leave exactly one answer".into());
    };
    let values = network.values(&solution);
    for number in 1..=5 {
        let inside = GROUPS
            .as_flattened()
            .iter()
            .filter(|&name| values[house[name]] == number);
        let line = String::from_iter(inside.map(|name| format!("{name:11}")));
        println!("house {number}:  {}", line.trim_end());
    }
    Ok(())
}
