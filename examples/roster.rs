//! Weights, penalties and priorities: two weeks of shifts on a ward, with hours, rest, requests and
//! fairness. Then a nurse falls ill and the roster is mended, and some leave cannot be granted.

use std::error::Error;
use std::ops::RangeInclusive;

use quadrille::{KeyedBuilder, Model, OptionId, Penalty};

const DAYS: usize = 14;
const WEEKDAYS: [&str; 7] = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"];

/// The least hours between two shifts of one nurse.
const REST: usize = 11;

/// The most days that a nurse works in a row.
const LONGEST_RUN: usize = 5;

/// The most nights that a nurse works, and the most weekend shifts.
const MOST_UNPOPULAR: usize = 4;

/// The hours by which a nurse's week may be short or long. The fewest such hours come first.
const LEEWAY: usize = 4;

/// The objective that comes second, and its costs: of a shift on a day that was asked off, and of
/// each shift that is added to a published roster or dropped from it.
const COMFORT: usize = 1;
const REFUSAL: i64 = 5;
const CHANGE: u32 = 3;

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

/// What an option stands for: a nurse works on a day, in the shift of this name.
#[derive(Debug, PartialEq)]
struct Duty(char, usize, &'static str);

/// The keys of the items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Rule {
    Staff { day: usize, shift: &'static str },
    Hours { nurse: char, week: usize },
    Rest { nurse: char, hour: usize },
    Run { nurse: char, last_day: usize },
    Tally { nurse: char, kind: &'static str },
}

fn roster() -> Result<Model<Duty>, Box<dyn Error>> {
    let mut builder = Model::builder().keyed();
    for (nurse, hours, days_off) in NURSES {
        let nights = share_fairly(&mut builder, nurse, "nights");
        let weekends = share_fairly(&mut builder, nurse, "weekends");
        for week in (0..DAYS / 7).map(|week| Rule::Hours { nurse, week }) {
            builder.declare(week, hours.start() - LEEWAY..=hours.end() + LEEWAY);
            builder.penalize(week, Penalty::under(*hours.start(), 1));
            builder.penalize(week, Penalty::over(*hours.end(), 1));
        }
        let run = |last_day| Rule::Run { nurse, last_day };
        for day in 0..DAYS {
            let week = day / 7;
            builder.declare(run(day), ..=LONGEST_RUN);
            for times in &SHIFTS {
                let shift = times.name;
                builder.declare(Rule::Staff { day, shift }, times.nurses..=times.nurses);
                builder
                    .option(Duty(nurse, day, shift))
                    .primary(Rule::Staff { day, shift })
                    .weighted(Rule::Hours { nurse, week }, times.hours)
                    .secondaries(blocked(day, times).map(|hour| Rule::Rest { nurse, hour }))
                    .primaries((day..DAYS).take(LONGEST_RUN + 1).map(run))
                    .primaries((shift == "night").then_some(nights))
                    .primaries((day % 7 >= 5).then_some(weekends))
                    .costs(&[0, REFUSAL * i64::from(days_off.contains(&day))]);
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

/// An item that counts a nurse's shifts of one kind. Its penalties add up to the square of that
/// count, so that even shares are the cheapest.
fn share_fairly(builder: &mut KeyedBuilder<Rule, Duty>, nurse: char, kind: &'static str) -> Rule {
    let tally = Rule::Tally { nurse, kind };
    builder.declare(tally, ..=MOST_UNPOPULAR);
    for count in 0..MOST_UNPOPULAR {
        let penalty = Penalty::over(count, if count == 0 { 1 } else { 2 });
        builder.penalize(tally, penalty.in_objective(COMFORT));
    }
    tally
}

fn print_table(model: &Model<Duty>, solution: &[OptionId]) {
    let heading = String::from_iter((0..DAYS).map(|day| format!("{:3}", WEEKDAYS[day % 7])));
    println!("   {heading}  hours  nights  weekends");
    for (nurse, _, days_off) in NURSES {
        let mut row = String::new();
        let mut hours = [0; 2];
        let mut nights = 0;
        let mut weekends = 0;
        for day in 0..DAYS {
            let is_worked = |shift: &&Shift| {
                let works = Duty(nurse, day, shift.name);
                model.labels(solution).any(|duty| *duty == works)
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
    let [hours, discomfort] = best.costs()[..] else {
        unreachable!("there are two objectives")
    };
    println!(
        "The best roster is {hours} hours off the contracts, at a discomfort of {discomfort}:\n"
    );
    print_table(&model, &best);

    let duty = best.iter().copied().find(|&duty| model.label(duty).1 == 2);
    let Duty(ill, day, _) = *model.label(duty.ok_or("no one works that day")?);
    println!("\nNurse {ill} is ill on the first Wednesday, so:");
    let absence = model.options_where(|duty| (duty.0, duty.1) == (ill, day));
    let solver = model.solver().forbid(absence).start(best.iter());
    let mended = solver.change_cost(CHANGE).minimize()?;
    let mended = mended.ok_or("no one can step in")?;
    for (verb, from, to) in [("drops", &best, &mended), ("takes", &mended, &best)] {
        for &duty in from.iter().filter(|duty| !to.contains(duty)) {
            let Duty(nurse, day, shift) = model.label(duty);
            println!("  {nurse} {verb} the {shift} shift of day {}", day + 1);
        }
    }

    println!("\nCan nurses A and B both have leave from the first Monday to Thursday?");
    let leave = model.options_where(|duty| matches!(duty, Duty('A' | 'B', 0..=3, _)));
    match model.solver().forbid(leave).explain()? {
        None => println!("Yes."),
        Some(explanation) => println!("No, {}", explanation.describe(&model)),
    }
    Ok(())
}
