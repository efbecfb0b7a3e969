//! Multiplicities and costs: the cheapest shift roster, and an explanation when a week cannot be
//! staffed.

use quadrille::Model;

const DAYS: [&str; 5] = ["Mon", "Tue", "Wed", "Thu", "Fri"];

/// Each shift, and how many nurses it needs.
const SHIFTS: [(&str, usize); 2] = [("day", 2), ("night", 1)];

/// Each nurse, with the cost of a day and of a night.
const NURSES: [(&str, [i64; 2]); 5] = [
    ("A", [10, 18]),
    ("B", [11, 14]),
    ("C", [12, 20]),
    ("D", [13, 15]),
    ("E", [16, 17]),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut builder = Model::builder();
    let posts = DAYS.map(|day| {
        SHIFTS.map(|(shift, nurses)| {
            let post = builder.bounded(nurses..=nurses);
            builder.name(post, format!("{day} {shift} needs {nurses}"))
        })
    });
    for (nurse, costs) in NURSES {
        let week = builder.bounded(2..=4);
        builder.name(week, format!("nurse {nurse} works 2 to 4 shifts"));
        // A nurse works at most one shift a day, and a night takes the next day too.
        let busy = builder.secondaries(DAYS.len() + 1);
        for day in 0..DAYS.len() {
            for shift in 0..SHIFTS.len() {
                let items = [posts[day][shift], week]
                    .into_iter()
                    .chain(busy[day..=day + shift].iter().copied());
                builder.option_with_cost((nurse, day, shift), items, costs[shift]);
            }
        }
    }
    let model = builder.build()?;

    let best = model
        .solver()
        .minimize()?
        .ok_or("the week cannot be staffed")?;
    println!(
        "The cheapest of {} rosters costs {}:\n\n       {}",
        model.count(),
        best.cost(),
        DAYS.join("  ")
    );
    for (shift, (name, _)) in SHIFTS.iter().enumerate() {
        let on = |day| {
            model
                .labels(&best)
                .filter(move |duty| (duty.1, duty.2) == (day, shift))
                .map(|duty| duty.0)
        };
        let days = (0..DAYS.len()).map(|day| format!("{:5}", String::from_iter(on(day))));
        println!("{name:7}{}", String::from_iter(days).trim_end());
    }

    println!("\nWith nurses A and B away on Tuesday and Wednesday:");
    let leave = model
        .options()
        .filter(|&option| matches!(model.label(option), ("A" | "B", 1 | 2, _)));
    match model.solver().forbid(leave).explain()? {
        None => println!("  it can still be staffed"),
        Some(explanation) => {
            println!("  these cannot all be met:");
            let items = explanation.items().iter();
            for name in items.filter_map(|&item| model.name(item)) {
                println!("  - {name}");
            }
        }
    }
    Ok(())
}
