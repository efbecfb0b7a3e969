//! Items named by keys, and models that extend others.

use quadrille::constraints::Connected;
use quadrille::format::{ModelFile, Target};
use quadrille::{Entry, KeyedBuilder, Model, ModelBuilder, OptionId};

use crate::beacons;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Key {
    Desk,
    Hours(char),
    Van,
}

fn as_text<L>(model: &Model<L>) -> String {
    let file = ModelFile::from_model(model, |_| None);
    let text = file.export(Target::Dlx).unwrap();
    text.split_once('\n').unwrap().1.to_owned()
}

#[test]
fn each_key_is_one_item_of_the_kind_that_it_is_used_as() {
    let mut builder = Model::builder().keyed();
    builder.declare(Key::Hours('A'), 4..7);
    let mut early = builder.option("early");
    early.primary(Key::Desk).colored(Key::Van, 7).cost(-2);
    let early = early.id();
    let mut late = builder.option("late");
    late.weighted(Key::Hours('B'), 8).secondary(Key::Van);
    builder.amend(early).weighted(Key::Hours('A'), 6);
    builder.declare(Key::Hours('B'), ..=9);
    let hours = builder.declare(Key::Hours('A'), 4..=6);
    let model = builder.build().unwrap();

    let expected = "4:6|Hours('A') Desk 0:9|Hours('B') | Van\n\
                    Desk Van:7 6|Hours('A') |-2\n\
                    8|Hours('B') Van\n";
    assert_eq!(as_text(&model), expected);
    assert_eq!(model.item(&Key::Hours('A')), Some(hours));
    assert_eq!(model.item(&Key::Hours('C')), None);
    assert_eq!(model.key(hours), Some(&Key::Hours('A')));
    assert_eq!(model.options_where(|&label| label == "early"), [early]);
}

#[test]
fn a_string_is_its_own_name_and_a_declared_item_needs_no_option() {
    let mut builder = Model::builder().keyed();
    builder.option(()).primary(String::from("café"));
    assert_eq!(builder.clone().build().unwrap().count(), 1);
    builder.declare(String::from("desk"), 1..=1);
    let model = builder.build().unwrap();
    assert_eq!(model.count(), 0);
    assert_eq!(model.name(model.item("café").unwrap()), Some("café"));
}

#[test]
fn mistakes_are_told_by_key_and_label() {
    type Builder = KeyedBuilder<Key, (u8, u8)>;
    let refusal = |add: fn(&mut Builder)| {
        let mut builder = Model::builder().keyed();
        builder
            .option((0, 0))
            .primary(Key::Desk)
            .secondary(Key::Van);
        add(&mut builder);
        builder.build().unwrap_err().to_string()
    };
    assert_eq!(
        refusal(|b| _ = b.option((3, 4)).primaries([Key::Hours('A'); 2])),
        "option 1, (3, 4), holds item Hours('A') twice"
    );
    assert_eq!(
        refusal(|b| _ = b.option((3, 4)).primary(Key::Van)),
        "option 1, (3, 4), holds item Van as primary, but it is secondary"
    );
    assert_eq!(
        refusal(|b| _ = b.option((3, 4)).colored(Key::Desk, 1)),
        "option 1, (3, 4), holds item Desk as secondary, but it is primary"
    );
    assert_eq!(
        refusal(|b| _ = b.option((3, 4))),
        "option 1, (3, 4), holds no primary item"
    );
    assert_eq!(
        refusal(|b| _ = b.declare(Key::Van, 1..)),
        "item Van is given bounds, but it is secondary"
    );
    assert_eq!(
        refusal(|b| _ = b.declare(Key::Desk, 1..1)),
        "item Desk has a lower bound above its upper bound"
    );
    assert_eq!(
        refusal(|b| _ = b.amend(OptionId::from_index(9)).primary(Key::Van).cost(1)),
        "option 9 was changed, but there is no such option"
    );
}

#[test]
fn verifying_and_explaining_speak_in_keys_and_labels() {
    let mut builder = Model::builder().keyed();
    builder.declare(Key::Hours('A'), 2..);
    let mut add = |label, key| builder.option(label).primary(key).secondary(Key::Van).id();
    let desk = add("desk", Key::Desk);
    let drive = add("drive", Key::Hours('A'));
    builder.option("file").primary(Key::Hours('A'));
    let model = builder.build().unwrap();

    assert_eq!(
        model.verify(&[desk, drive]).unwrap_err().to_string(),
        r#"option 1, "drive", clashes with another on item Van"#
    );
    let mut solver = model.solver().require([desk]);
    let text = solver.explain().unwrap().unwrap().describe(&model);
    let lines = Vec::from_iter(text.lines().skip(1));
    assert_eq!(lines[0], "  Hours('A'): at least 2");
    assert!(["  Desk: exactly 1", r#"  option "desk": required"#].contains(&lines[1]));
    assert_eq!(lines.len(), 2);
}

#[test]
fn an_extension_keeps_all_that_the_model_has_and_leaves_it_alone() {
    let mut builder = Model::builder().keyed();
    builder.declare("t", 0..=5);
    let first = builder.option(0).weighted("t", 2).cost(4).id();
    let second = builder.option(1).primary("t").colored("x", 3).id();
    let model = builder.build().unwrap();
    let before = "0:5|t | x\n2|t |4\nt x:3\n";
    assert_eq!(as_text(&model.to_builder().build().unwrap()), before);

    let mut builder = model.to_builder();
    builder.amend(second).secondary("y");
    builder.option(2).weighted("t", 5);
    builder.amend(second).weighted("u", 2);
    builder.amend(first).colored("x", 3).primary("u").cost(1);
    builder.declare("u", 1..=3);
    let extended = builder.build().unwrap();
    let after = "0:5|t 1:3|u | x y\n2|t x:3 u |1\nt x:3 y 2|u\n5|t\n";
    assert_eq!(as_text(&extended), after);
    assert_eq!(extended.item("x"), model.item("x"));
    assert_eq!(as_text(&model), before);
}

#[test]
fn an_extension_keeps_the_constraints() {
    let mut builder = Model::builder();
    let two = builder.bounded(2..=2);
    let links = [0, 1, 2].map(|at| (builder.option(at, [two]), [at, at + 1]));
    builder.constraint(Connected::new(links));
    let model = builder.build().unwrap();
    assert_eq!(model.to_builder().build().unwrap().count(), 2);
}

#[test]
fn keys_and_handles_go_together_under_new_labels() {
    let model = beacons(3);
    let lines = Vec::from_iter(model.items().take(6));
    let mut builder = model.to_builder().map_labels(Some).keyed();
    builder.declare("gaps", 1..=1);
    let mut gap = builder.option(None);
    gap.primary("gaps").entries([lines[1], lines[5]]);
    let extended = builder.build().unwrap();
    // Rows 0 and 2 take columns 0 and 1, in either order.
    assert_eq!(extended.count(), 2);
    assert_eq!(extended.key(lines[0]), None);
    assert_eq!(*extended.label(OptionId::from_index(1)), Some((0, 1)));
}

#[test]
fn a_change_to_what_the_builder_did_not_make_is_refused() {
    let model = beacons(2);
    let own = model.items().next().unwrap();
    let foreign = ModelBuilder::<()>::new().primary();
    let refusal = |change: &dyn Fn(&mut ModelBuilder<_>)| {
        let mut builder = model.to_builder();
        change(&mut builder);
        builder.build().unwrap_err().to_string()
    };
    let [first, unknown] = [0, 4].map(OptionId::from_index);
    assert!(refusal(&|b| b.set_bounds(foreign, ..)).contains("did not make"));
    assert!(refusal(&|b| b.extend_option(first, [foreign])).contains("did not make"));
    assert!(refusal(&|b| b.extend_option(first, [Entry::from(own)])).contains("twice"));
    assert!(refusal(&|b| b.extend_option(unknown, [own])).contains("no such option"));
    assert!(refusal(&|b| b.set_cost(unknown, 1)).contains("no such option"));
}

#[test]
fn only_an_extension_changes_declared_bounds() {
    let mut builder = Model::builder().keyed();
    builder.declare("nurse", ..=1);
    builder.option(1).primary("nurse");
    builder.option(2).primary("nurse");
    let mut extension = builder.clone().build().unwrap().to_builder();
    extension.declare("nurse", ..=2);
    assert_eq!(extension.clone().build().unwrap().count(), 4);
    for mut builder in [builder, extension] {
        builder.declare("nurse", ..=3);
        assert_eq!(
            builder.build().unwrap_err().to_string(),
            r#"item "nurse" is declared twice, with different bounds"#
        );
    }
}

#[test]
fn a_weight_needs_bounds_even_in_an_extension() {
    let mut builder = Model::builder().keyed();
    let light = builder.option("light").weighted("kg", 1).id();
    let mut builder = builder.build().unwrap().to_builder();
    let heavy = builder.option("heavy").weighted("kg", 600).id();
    let error = builder.clone().build().unwrap_err();
    let fault = "with a weight, but the item was given no bounds";
    assert_eq!(
        error.to_string(),
        format!(r#"option 1, "heavy", holds item "kg" {fault}"#)
    );
    assert_eq!(
        (error.option(), error.entry_fault()),
        (Some(heavy), Some(fault))
    );

    assert_eq!(error.item(), Some(builder.declare("kg", 1..=1)));
    let model = builder.build().unwrap().to_builder().build().unwrap();
    assert!(model.solutions().eq([vec![light].into()]));
}

#[test]
fn a_key_that_is_meant_for_another_item_is_refused() {
    let mut base = Model::builder().keyed();
    base.option(()).primary("night nurse");
    let count = |builder: &KeyedBuilder<_, ()>, keys: &[&'static str]| {
        let mut builder = builder.clone();
        keys.iter().for_each(|&key| _ = builder.declare(key, ..=2));
        builder
            .build()
            .map(|model| model.count())
            .map_err(|error| error.to_string())
    };
    let mut bounded = base.clone();
    bounded.declare("night nurse", 1..=3);
    let extension = bounded.build().unwrap().to_builder();
    let keyless = base
        .clone()
        .build()
        .unwrap()
        .into_model()
        .to_builder()
        .keyed();
    for slip in [
        "Night Nurse",
        "nightnurse",
        " night nurse\r\n",
        "night\u{a0}nurse",
    ] {
        let fault = r#"is declared, but no option holds it; is it meant for item "night nurse"?"#;
        for builder in [&base, &extension, &keyless] {
            assert_eq!(
                count(builder, &[slip]),
                Err(format!("item {slip:?} {fault}"))
            );
        }
        assert_eq!(count(&base, &[slip, "night nurse"]), Ok(2u64.into()));
    }
    assert_eq!(count(&base, &["day nurse"]), Ok(1u64.into()));
    assert!(
        count(&keyless, &["night nurse"])
            .unwrap_err()
            .contains("use its handle")
    );
}
