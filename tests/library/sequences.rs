use quadrille::constraints::{Constraint, Sequence};
use quadrille::format::{ModelFile, Target};
use quadrille::{BuildError, Model, OptionId};
use quadrille_base::Objections;
use quadrille_testing::Spelled;

use crate::read;

type Line = Vec<Vec<(OptionId, char)>>;
type Make = fn(Line) -> Sequence;

/// A line with an option for each of these symbols at each position, and no other constraint.
fn model(
    length: usize,
    symbols: &str,
    rule: impl FnOnce(Line) -> Sequence,
) -> Result<Model<()>, BuildError> {
    let mut builder = Model::builder();
    let any = builder.bounded(..);
    let position = |_| Vec::from_iter(symbols.chars().map(|it| (builder.option((), [any]), it)));
    let line = (0..length).map(position).collect();
    builder.constraint(rule(line));
    builder.build()
}

#[test]
fn lines_have_as_many_words_as_formulas_say_at_every_width_of_automaton() {
    for run in [1, 30, 31, 62, 63, 100, 126, 300, 600] {
        // Three spare blanks go in three gaps.
        let length = 2 * run + 4;
        let as_runs = model(length, "#", |line| Sequence::runs(line, [(run, '#'); 2]));
        let regex = format!("_*#{{{run}}}_+#{{{run}}}_*");
        let as_regex = model(length, "#", |line| Sequence::regex(line, &regex));
        // The ones are counted modulo `run`, so the last state jumps back over every word.
        let steps =
            (0..run).flat_map(|state| [(state, '_', state), (state, '#', (state + 1) % run)]);
        let as_table = model(run + 1, "#", |line| Sequence::table(line, steps, [0]));
        assert_eq!(as_runs.unwrap().count(), 10);
        assert_eq!(as_regex.unwrap().count(), 10);
        if (2..300).contains(&run) {
            assert_eq!(as_table.unwrap().count(), run as u64 + 2);
        }
    }
}

#[test]
fn all_that_follows_is_drawn_and_no_reason_has_a_skipped_option_to_spare() {
    let mut random = fastrand::Rng::with_seed(0);
    let options = Vec::from_iter((0..7).map(OptionId::from_index));
    let mut implied = 0;
    for _ in 0..300 {
        let spelled = Spelled::random(&options, &mut random);
        let subset =
            |bits: u32| Vec::from_iter((0..7).filter(|it| bits >> it & 1 == 1).map(OptionId));
        let allowed = Vec::from_iter((0..128).filter(|&bits| spelled.allows(&subset(bits))));
        let is_possible =
            |known: u32, values: u32| allowed.iter().any(|it| (it ^ values) & known == 0);
        for _ in 0..10 {
            let (known, values) = (random.u32(..128) & random.u32(..128), random.u32(..128));
            let state =
                |option: u32| (known >> option & 1 == 1).then_some(values >> option & 1 == 1);
            let mut objections = Objections::default();
            objections.hear(&spelled.rule(), &state, true);
            assert_eq!(
                objections.rejection.is_none(),
                is_possible(known, values),
                "{spelled:?}"
            );
            if let Some(reason) = objections.rejection {
                let reason: u32 = reason.iter().map(|choice| 1 << choice.option()).sum();
                assert!(!is_possible(reason, values), "{spelled:?}");
                let skipped = (0..7).filter(|option| (reason & !values) >> option & 1 == 1);
                for option in skipped {
                    assert!(is_possible(reason ^ 1 << option, values), "{spelled:?}");
                }
                continue;
            }
            for bit in (0..7)
                .map(|option| 1 << option)
                .filter(|bit| known & bit == 0)
            {
                let is_free =
                    is_possible(known | bit, values) && is_possible(known | bit, values ^ bit);
                let mut choices = objections.implications.iter().flat_map(|it| &it.choices);
                assert_eq!(
                    choices.any(|it| 1 << it.option() == bit),
                    !is_free,
                    "{spelled:?}"
                );
                implied += usize::from(!is_free);
            }
        }
    }
    assert!(implied > 1000, "{implied}");
}

#[test]
fn a_faulty_or_oversized_sequence_is_an_error_that_says_why() {
    let nested = "(".repeat(65);
    for (regex, cause) in [
        ("a(b", "character 3 of its regex: a ( is not closed"),
        ("a)", "character 2 of its regex: this ) closes nothing"),
        ("[ab", "a [ is not closed"),
        ("[b-a]", "runs backward"),
        ("a+?", "nothing to repeat"),
        ("a{3,2}", "a count is written"),
        ("^a", "leave out ^"),
        (r"\d", "followed by a mark"),
        (&nested, "nested more than 64"),
        ("a{5000}", "4096 states"),
        ("a{0,2000}", "transitions"),
        ("((a{999}){999}){99999999999999999999}", "parts"),
    ] {
        let error = model(2, "ab", |line| Sequence::regex(line, regex)).unwrap_err();
        assert!(
            error.to_string().starts_with("rule 0 (sequence) "),
            "{error}"
        );
        assert!(error.to_string().contains(cause), "{error}");
    }
    let many = String::from_iter(('ā'..).take(64));
    let twice = |line: Line| Sequence::runs([[line[0][0]; 2]], []);
    for (model, cause) in [
        (
            model(1, &many, |line| Sequence::runs(line, [])),
            "63 symbols",
        ),
        (
            model(1, "a", |line| Sequence::runs(line, [(0, 'a')])),
            "empty or blank",
        ),
        (
            model(1, "a", |line| Sequence::runs(line, [(usize::MAX, 'a')])),
            "4096 states",
        ),
        (
            model(70_000, "", |line| Sequence::runs(line, [(2000, 'a')])),
            "70000 positions",
        ),
        (model(1, "a", twice), "option 0 twice at position 0"),
    ] {
        assert!(model.unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn each_kind_of_sequence_goes_through_a_file_and_has_its_own_identity() {
    let rules: [(Make, u64); 3] = [
        (|line| Sequence::runs(line, [(1, 'a'), (2, 'b')]), 3),
        (|line| Sequence::regex(line, "a*b*"), 5),
        (
            |line| Sequence::table(line, [(0, 'a', 0), (0, '_', 0)], [0]),
            16,
        ),
    ];
    let mut identities = std::collections::BTreeSet::new();
    for (rule, count) in rules {
        let file = ModelFile::from_model(&model(4, "ab", rule).unwrap(), |_| None);
        let text = file.export(Target::Json).unwrap();
        assert_eq!(read(&text).model().count(), count);
        assert_eq!(read(&text).export(Target::Json).unwrap(), text);
        let first = |symbol| rule(vec![vec![(OptionId::from_index(0), symbol)]]).identity();
        identities.extend([first('a'), first('b')]);
    }
    assert_eq!(identities.len(), 6);
}
