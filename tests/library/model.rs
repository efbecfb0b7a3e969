use quadrille::puzzles::{sudoku, tiling};
use quadrille::*;

fn refusal(add: impl FnOnce(&mut ModelBuilder<()>, Item, Item)) -> String {
    let mut builder = Model::builder();
    let primary = builder.primary();
    let secondary = builder.secondary();
    builder.name(primary, "desk");
    builder.option((), [primary]);
    add(&mut builder, primary, secondary);
    builder.build().unwrap_err().to_string()
}

#[test]
fn the_builder_names_each_kind_of_mistake() {
    let foreign = ModelBuilder::<()>::new().primaries(9)[8];
    assert_eq!(
        refusal(|b, desk, _| _ = b.option((), [desk, desk])),
        r#"option 1 holds item "desk" twice"#
    );
    assert!(
        refusal(|b, desk, _| _ = b.option((), [desk.colored(1)]))
            .contains("only secondary items take colors")
    );
    assert_eq!(
        refusal(|b, _, other| _ = b.option((), [other])),
        "option 1 holds no primary item"
    );
    assert!(refusal(|b, _, _| _ = b.option((), [foreign])).contains("did not make"));
    assert!(refusal(|b, _, _| _ = b.bounded(0..0)).contains("lower bound above"));
}

#[test]
fn an_item_of_another_builder_is_refused_though_its_index_is_in_range() {
    let foreign = ModelBuilder::<()>::new().primary();
    assert_eq!(
        refusal(|b, _, _| _ = b.option((), [foreign])),
        "option 1 holds item 0, which this builder did not make"
    );
    assert_eq!(
        refusal(|b, _, _| _ = b.name(foreign, "chair")),
        "a name was given to item 0, which this builder did not make"
    );
}

#[test]
fn a_clone_shares_only_the_items_that_were_made_before_it() {
    let mut original = ModelBuilder::<()>::new();
    let early = original.primary();
    let mut clone = original.clone();
    let of_original = original.primary();
    let of_clone = clone.primary();
    let accepts = |builder: &ModelBuilder<()>, item: Item| {
        let mut with_option = builder.clone();
        with_option.option((), [item]);
        let mut with_name = builder.clone();
        with_name.name(item, "desk");
        [with_option, with_name].map(|builder| builder.build().is_ok())
    };
    for (builder, own, other) in [
        (&original, of_original, of_clone),
        (&clone, of_clone, of_original),
    ] {
        assert_eq!(accepts(builder, early), [true; 2]);
        assert_eq!(accepts(builder, own), [true; 2]);
        assert_eq!(accepts(builder, other), [false; 2]);
    }
    for item in clone.clone().build().unwrap().items() {
        assert_eq!(accepts(&clone, item), [true; 2]);
    }
}

#[test]
fn a_variable_of_another_builder_is_refused_though_its_index_is_in_range() {
    let mut original = variables::Network::builder();
    let early = original.variable("early", 0..3);
    let mut clone = original.clone();
    let foreign = original.variable("late", 0..3);
    let own = clone.variable("late", 0..3);
    let constraints: [fn(&mut variables::NetworkBuilder<u8>, _); 3] = [
        |builder, pair: [variables::Variable; 2]| builder.all_different(pair),
        |builder, pair| builder.allowed(pair, [[0, 1]]),
        |builder, pair| builder.predicate(pair, |[a, b]| a < b),
    ];
    for (constrain, count) in constraints.into_iter().zip([6, 1, 3]) {
        let build = |late| {
            let mut builder = clone.clone();
            constrain(&mut builder, [early, late]);
            builder.build()
        };
        assert_eq!(build(own).unwrap().model().count(), count);
        let refusal = build(foreign).unwrap_err().to_string();
        assert!(refusal.ends_with("a variable that this builder did not make"));
    }
    assert_eq!(format!("{own:?}"), "Variable(1)");
}

#[test]
fn no_items_have_the_empty_solution_and_an_item_in_no_option_has_none() {
    let mut builder = ModelBuilder::<()>::new();
    assert_eq!(
        Vec::from_iter(builder.clone().build().unwrap().solutions()),
        [Solution::from(vec![])]
    );
    builder.primary();
    assert_eq!(builder.build().unwrap().first(), None);
}

#[test]
fn a_count_converts_to_the_integers_that_hold_it() {
    let large = Count::from(u128::MAX);
    assert_eq!(
        (
            u128::try_from(large.clone()),
            usize::try_from(Count::from(7u64))
        ),
        (Ok(u128::MAX), Ok(7))
    );
    assert!(
        u64::try_from(large.clone()).is_err() && u128::try_from(large.clone() + large).is_err()
    );
}

#[test]
fn what_may_cross_threads_stays_so() {
    fn shared<T: Send + Sync + std::fmt::Debug>() {}
    fn sent<T: Send + std::fmt::Debug>() {}
    fn error<T: std::error::Error + Send + Sync + 'static>() {}
    shared::<(
        Model<String>,
        ModelBuilder<String>,
        KeyedModel<String, String>,
        KeyedBuilder<String, String>,
        Solution,
        Count,
        Checkpoint,
        Estimate,
        Progress,
        Statistics,
    )>();
    shared::<(
        format::ModelFile,
        format::Reader,
        store::Plan,
        variables::Network<u8>,
        Uniqueness,
        CostedSolution,
    )>();
    shared::<(
        sudoku::Sudoku,
        sudoku::Grid,
        sudoku::Reader<&[u8]>,
        sudoku::Record,
        tiling::Tiling,
    )>();
    sent::<(Solver<'_>, Solutions<'_>, TrySolutions<'_>, Samples<'_>)>();
    error::<Error>();
    error::<BuildError>();
    error::<VerifyError>();
    error::<ParseCountError>();
    error::<format::ReadError>();
    error::<format::ExportError>();
    error::<store::StoreError>();
    error::<puzzles::PuzzleError>();
    error::<variables::NetworkError>();
}

#[test]
fn names_may_come_in_any_order_and_outlast_a_change_of_labels() {
    let mut builder = Model::builder();
    builder.reserve(usize::MAX, 2, 4);
    let items = builder.primaries(4);
    for (item, name) in [(2, "first"), (0, ""), (2, "second")] {
        builder.name(items[item], name);
    }
    let option = builder.option(7, &items);
    let model = builder.build().unwrap().map_labels(|label| label + 1);
    let names = Vec::from_iter(items.iter().map(|&item| model.name(item)));
    assert_eq!(names, [Some(""), None, Some("second"), None]);
    assert_eq!((*model.label(option), model.count()), (8, 1u64.into()));
}
