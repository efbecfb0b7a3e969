//! Weights and costs: two weeks of shifts on a ward, with hours, rest, requests and fairness. Then
//! an explanation of why some leave cannot be granted.

use std::error::Error;
use std::ops::RangeInclusive;

use quadrille::{KeyedBuilder, Model, OptionId};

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

/// The keys of the items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Rule {
    Staff { day: usize, shift: &'static str },
    Hours { nurse: char, week: usize },
    Rest { nurse: char, hour: usize },
    Run { nurse: char, last_day: usize },
    Tally { nurse: char, kind: &'static str },
    Share { nurse: char, kind: &'static str },
}

fn roster() -> Result<Model<Decision>, Box<dyn Error>> {
    let mut builder = Model::builder().keyed();
    for (nurse, hours, days_off) in NURSES {
        let nights = share_fairly(&mut builder, nurse, "nights");
        let weekends = share_fairly(&mut builder, nurse, "weekends");
        let run = |last_day| Rule::Run { nurse, last_day };
        for day in 0..DAYS {
            let week = day / 7;
            builder.declare(Rule::Hours { nurse, week }, hours.clone());
            builder.declare(run(day), ..=LONGEST_RUN);
            for times in &SHIFTS {
                let shift = times.name;
                builder.declare(Rule::Staff { day, shift }, times.nurses..=times.nurses);
                builder
                    .option(Decision::Works(nurse, day, shift))
                    .primary(Rule::Staff { day, shift })
                    .weighted(Rule::Hours { nurse, week }, times.hours)
                    .secondaries(blocked(day, times).map(|hour| Rule::Rest { nurse, hour }))
                    .primaries((day..DAYS).take(LONGEST_RUN + 1).map(run))
                    .primaries((shift == "night").then_some(nights))
                    .primaries((day % 7 >= 5).then_some(weekends))
                    .cost(REFUSAL * i64::from(days_off.contains(&day)));
            }
        }
    }
    Ok(builder.build()?.into_model())
}

/// The hours at which a shift could start, but not for a nurse who works this one or rests after
/// it.
fn blocked(day: usize, shift: &Shift) -> impl Iterator<Item = usize> {
    let start = 24 * day + shift.start;
    let hours = start..start + shift.hours + REST;
    hours.filter(|hour| SHIFTS.iter().any(|other| other.start == hour % 24))
}

/// An item that counts a nurse's shifts of one kind. One more option fills it up, and costs the
/// square of that count, so that even shares are the cheapest.
fn share_fairly(
    builder: &mut KeyedBuilder<Rule, Decision>,
    nurse: char,
    kind: &'static str,
) -> Rule {
    let tally = Rule::Tally { nurse, kind };
    let full = MOST_UNPOPULAR + 1;
    builder.declare(tally, full..=full);
    for count in 0..full {
        builder
            .option(Decision::Bears(nurse, count))
            .primary(Rule::Share { nurse, kind })
            .weighted(tally, full - count)
            .cost((count * count) as i64);
    }
    tally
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
    let leave = model.options_where(|duty| matches!(duty, Decision::Works('A' | 'B', 0..=2, _)));
    match model.solver().forbid(leave).explain()? {
        None => println!("Yes."),
        Some(explanation) => println!("No, {}", explanation.describe(&model)),
    }
    Ok(())
}
