//! Weights and costs: two weeks of shifts on a ward, with hours, rest, requests and fairness. Then
//! an explanation of why some leave cannot be granted.

use std::error::Error;
use std::ops::RangeInclusive;

use quadrille::{Entry, Item, Model, ModelBuilder, OptionId};

const DAYS: usize = 14;
const WEEKDAYS: [&str; 7] = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"];

/// The least hours between two shifts of one nurse.
const REST: usize = 11;

/// The most days that a nurse works in a row.
const LONGEST_RUN: usize = 5;

/// The most nights that a nurse works, and the most weekend shifts.
const MOST_UNPOPULAR: usize = 4;

/// The cost of a shift on a day that was asked off.
const REFUSAL: i64 = 5;

#[derive(Debug, PartialEq, Eq, Hash)]
struct Shift {
    name: &'static str,
    /// The hour of the day.
    start: usize,
    hours: usize,
    nurses: usize,
}

#[rustfmt::skip]
const SHIFTS: [Shift; 3] = [
    Shift { name: "early", start: 7, hours: 8, nurses: 2 },
    Shift { name: "late", start: 14, hours: 8, nurses: 2 },
    Shift { name: "night", start: 21, hours: 10, nurses: 1 },
];

/// Each nurse, the hours of a week, and the days asked off, from 0.
const NURSES: [(char, RangeInclusive<usize>, &[usize]); 8] = [
    ('A', 36..=44, &[5, 6]),
    ('B', 36..=44, &[5, 6, 9]),
    ('C', 36..=44, &[0, 5]),
    ('D', 36..=44, &[2, 12, 13]),
    ('E', 36..=44, &[5, 11]),
    ('F', 36..=44, &[12, 13]),
    ('G', 24..=32, &[2, 3, 9]),
    ('H', 24..=32, &[4, 10, 13]),
];

/// What an option stands for.
#[derive(Debug, PartialEq)]
enum Decision {
    /// A nurse works on a day, in the shift of this name.
    Works(char, usize, &'static str),
    /// A nurse has this many shifts of an unpopular kind.
    Bears(char, usize),
}

fn roster() -> Result<Model<Decision>, Box<dyn Error>> {
    let mut builder = Model::builder();
    let mut posts = Vec::new();
    for day in 0..DAYS {
        posts.push(SHIFTS.map(|shift| {
            let post = builder.bounded(shift.nurses..=shift.nurses);
            builder.name(post, format!("day {day}, {}", shift.name))
        }));
    }
    for (nurse, hours, days_off) in NURSES {
        let weeks = [0, 1].map(|week| {
            let item = builder.bounded(hours.clone());
            builder.name(item, format!("hours of {nurse} in week {week}"))
        });
        let runs = Vec::from_iter((0..DAYS).map(|day| {
            let item = builder.bounded(..=LONGEST_RUN);
            builder.name(item, format!("run of {nurse} up to day {day}"))
        }));
        let busy = builder.secondaries(24 * (DAYS + 1));
        let nights = share_fairly(&mut builder, nurse, "nights");
        let weekends = share_fairly(&mut builder, nurse, "weekends");
        for day in 0..DAYS {
            for (shift, post) in SHIFTS.iter().zip(posts[day]) {
                let mut entries = vec![post.into(), weeks[day / 7].weighted(shift.hours)];
                entries.extend(runs[day..].iter().take(LONGEST_RUN + 1).map(Entry::from));
                entries.extend(blocked(day, shift).map(|hour| Entry::from(busy[hour])));
                entries.extend((shift.name == "night").then_some(Entry::from(nights)));
                entries.extend((day % 7 >= 5).then_some(Entry::from(weekends)));
                let cost = REFUSAL * i64::from(days_off.contains(&day));
                builder.option_with_cost(Decision::Works(nurse, day, shift.name), entries, cost);
            }
        }
    }
    Ok(builder.build()?)
}

/// The hours at which a shift could start, but not for a nurse who works this one or rests after it.
fn blocked(day: usize, shift: &Shift) -> impl Iterator<Item = usize> {
    let start = 24 * day + shift.start;
    let hours = start..start + shift.hours + REST;
    hours.filter(|hour| SHIFTS.iter().any(|other| other.start == hour % 24))
}

/// An item that counts a nurse's shifts of one kind. One more option fills it up, and costs the
/// square of that count, so that even shares are the cheapest.
fn share_fairly(builder: &mut ModelBuilder<Decision>, nurse: char, kind: &str) -> Item {
    let full = MOST_UNPOPULAR + 1;
    let tally = builder.bounded(full..=full);
    let share = builder.primary();
    builder.name(share, format!("share of {nurse} in the {kind}"));
    for count in 0..full {
        let entries = [share.into(), tally.weighted(full - count)];
        let cost = (count * count) as i64;
        builder.option_with_cost(Decision::Bears(nurse, count), entries, cost);
    }
    builder.name(tally, format!("{kind} of {nurse}"))
}

fn print_table(model: &Model<Decision>, solution: &[OptionId]) {
    let heading = String::from_iter((0..DAYS).map(|day| format!("{:3}", WEEKDAYS[day % 7])));
    println!("   {heading}  hours  nights  weekends");
    for (nurse, _, days_off) in NURSES {
        let mut row = String::new();
        let mut hours = [0; 2];
        let mut nights = 0;
        let mut weekends = 0;
        for day in 0..DAYS {
            let is_worked = |shift: &&Shift| {
                let works = Decision::Works(nurse, day, shift.name);
                model.labels(solution).any(|decision| *decision == works)
            };
            let shift = SHIFTS.iter().find(is_worked);
            let letter = shift.map_or(".", |shift| &shift.name[..1]).to_uppercase();
            let mark = if days_off.contains(&day) { '*' } else { ' ' };
            row += &format!("{letter}{mark} ");
            hours[day / 7] += shift.map_or(0, |shift| shift.hours);
            nights += usize::from(letter == "N");
            weekends += usize::from(shift.is_some() && day % 7 >= 5);
        }
        let [first, second] = hours;
        println!("{nurse}  {row}  {first} {second}  {nights:6}  {weekends:8}");
    }
    println!("\nE early, L late, N night, * asked off");
}

fn main() -> Result<(), Box<dyn Error>> {
    let model = roster()?;
    let best = model.solver().minimize()?;
    let best = best.ok_or("the ward cannot be staffed")?;
    println!("The best roster costs {}:\n", best.cost());
    print_table(&model, &best);

    println!("\nCan nurses A and B both have leave from the first Monday to Wednesday?");
    let is_on_leave =
        |&option: &_| matches!(model.label(option), Decision::Works('A' | 'B', 0..=2, _));
    let leave = model.options().filter(is_on_leave);
    match model.solver().forbid(leave).explain()? {
        None => println!("Yes."),
        Some(explanation) => {
            println!("No. These cannot all be met:");
            let items = explanation.items().iter();
            for name in items.filter_map(|&item| model.name(item)) {
                println!("  {name}");
            }
        }
    }
    Ok(())
}
