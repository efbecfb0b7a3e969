//! FlatZinc's items, cut down to what a model of whole numbers needs.

use flatzinc::{
    AnnExpr, Annotation, ArrayOfBoolExpr, ArrayOfIntExpr, BoolExpr, Expr, IntExpr, ParDeclItem,
    SetLiteral, SetLiteralExpr, VarDeclItem,
};

use crate::format::error::{ReadError, quote};
use crate::format::source::Source;

/// The parser recurses this deep.
const MOST_DEPTH: usize = 64;

/// The first and the last of some consecutive numbers.
pub type Span = (i64, i64);

#[derive(Clone, Debug)]
pub enum Datum {
    Number(i64),
    Name(String),
    Set(Vec<Span>),
    List(Vec<Datum>),
    /// A float, or a set that is not of numbers.
    Other,
}

/// A variable, or an array of them.
pub struct Declaration {
    pub name: String,
    pub is_bool: bool,
    pub domain: Option<Vec<Span>>,
    pub value: Option<Datum>,
    pub is_array: bool,
    pub annotations: Vec<Annotation>,
}

/// The text of each item, without the comments before it.
pub fn items<'a>(source: &Source<'a>) -> Result<Vec<&'a str>, ReadError> {
    let text = source.text;
    let (mut items, mut start, mut depth) = (Vec::new(), None, 0usize);
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        if byte == b'%' {
            bytes.find(|it| it.1 == b'\n');
            continue;
        } else if byte.is_ascii_whitespace() {
            continue;
        }
        let first = *start.get_or_insert(at);
        match byte {
            b'"' => {
                while bytes
                    .find(|it| b"\"\\".contains(&it.1))
                    .is_some_and(|it| it.1 == b'\\')
                {
                    bytes.next();
                }
            }
            b'(' | b'[' if depth == MOST_DEPTH => {
                let message = format!("brackets are nested deeper than the limit of {MOST_DEPTH}");
                return Err(source.fault(&text[at..], message));
            }
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            b';' => {
                items.push(&text[first..=at]);
                (start, depth) = (None, 0);
            }
            _ => {}
        }
    }
    match start {
        Some(start) => Err(source.fault(&text[start..], "this item has no semicolon at its end")),
        None => Ok(items),
    }
}

fn whole(number: i128) -> Result<i64, String> {
    (number.try_into()).map_err(|_| format!("{number} is not a signed 64-bit integer"))
}

fn span(first: i128, last: i128) -> Result<Vec<Span>, String> {
    Ok(vec![(whole(first)?, whole(last)?)])
}

fn points(numbers: Vec<i128>) -> Result<Vec<Span>, String> {
    numbers
        .into_iter()
        .map(|it| Ok((whole(it)?, whole(it)?)))
        .collect()
}

pub fn of_int(expr: IntExpr) -> Result<Datum, String> {
    match expr {
        IntExpr::Int(number) => whole(number).map(Datum::Number),
        IntExpr::VarParIdentifier(name) => Ok(Datum::Name(name)),
    }
}

pub fn of_bool(expr: BoolExpr) -> Result<Datum, String> {
    Ok(match expr {
        BoolExpr::Bool(truth) => Datum::Number(truth.into()),
        BoolExpr::VarParIdentifier(name) => Datum::Name(name),
    })
}

fn list<T>(all: Vec<T>, each: fn(T) -> Result<Datum, String>) -> Result<Datum, String> {
    all.into_iter()
        .map(each)
        .collect::<Result<_, _>>()
        .map(Datum::List)
}

fn of_set(set: SetLiteralExpr) -> Result<Datum, String> {
    let number = |expr| match expr {
        IntExpr::Int(number) => Some(number),
        IntExpr::VarParIdentifier(_) => None,
    };
    let spans = match set {
        SetLiteralExpr::IntInRange(first, last) => {
            number(first).zip(number(last)).map(|it| span(it.0, it.1))
        }
        SetLiteralExpr::SetInts(all) => all
            .into_iter()
            .map(number)
            .collect::<Option<_>>()
            .map(points),
        SetLiteralExpr::SetFloats(all) if all.is_empty() => Some(Ok(Vec::new())),
        _ => None,
    };
    spans.map_or(Ok(Datum::Other), |spans| spans.map(Datum::Set))
}

pub fn of_expr(expr: Expr) -> Result<Datum, String> {
    match expr {
        Expr::VarParIdentifier(name) => Ok(Datum::Name(name)),
        Expr::Bool(truth) => Ok(Datum::Number(truth.into())),
        Expr::Int(number) => whole(number).map(Datum::Number),
        Expr::Set(set) => of_set(set),
        Expr::ArrayOfBool(all) => list(all, of_bool),
        Expr::ArrayOfInt(all) => list(all, of_int),
        _ => Ok(Datum::Other),
    }
}

pub fn parameter(item: ParDeclItem) -> Result<(String, Datum), String> {
    use ParDeclItem as Par;
    Ok(match item {
        Par::Bool { id, bool } => (id, Datum::Number(bool.into())),
        Par::Int { id, int } => (id, Datum::Number(whole(int)?)),
        Par::ArrayOfBool { id, v, .. } => (id, list(v, |it| Ok(Datum::Number(it.into())))?),
        Par::ArrayOfInt { id, v, .. } => (id, list(v, |it| whole(it).map(Datum::Number))?),
        Par::SetOfInt { id, set_literal } => match set_literal {
            SetLiteral::IntRange(first, last) => (id, Datum::Set(span(first, last)?)),
            SetLiteral::SetInts(all) => (id, Datum::Set(points(all)?)),
            SetLiteral::SetFloats(all) if all.is_empty() => (id, Datum::Set(Vec::new())),
            _ => (id, Datum::Other),
        },
        Par::Float { id, .. } | Par::ArrayOfFloat { id, .. } | Par::ArrayOfSet { id, .. } => {
            (id, Datum::Other)
        }
    })
}

pub fn declaration(item: VarDeclItem) -> Result<Declaration, String> {
    use VarDeclItem as Var;
    let ints = |array| match array {
        ArrayOfIntExpr::Array(all) => list(all, of_int),
        ArrayOfIntExpr::VarParIdentifier(name) => Ok(Datum::Name(name)),
    };
    let bools = |array| match array {
        ArrayOfBoolExpr::Array(all) => list(all, of_bool),
        ArrayOfBoolExpr::VarParIdentifier(name) => Ok(Datum::Name(name)),
    };
    let is_bool = matches!(item, Var::Bool { .. } | Var::ArrayOfBool { .. });
    let (name, annotations, domain, value, is_array) = match item {
        Var::Bool { id, expr, annos } => (id, annos, Some(span(0, 1)), expr.map(of_bool), false),
        Var::Int { id, expr, annos } => (id, annos, None, expr.map(of_int), false),
        Var::IntInRange {
            id,
            lb,
            ub,
            expr,
            annos,
        } => (id, annos, Some(span(lb, ub)), expr.map(of_int), false),
        Var::IntInSet {
            id,
            set,
            expr,
            annos,
        } => (id, annos, Some(points(set)), expr.map(of_int), false),
        Var::ArrayOfBool {
            id,
            annos,
            array_expr,
            ..
        } => (id, annos, None, array_expr.map(bools), true),
        Var::ArrayOfInt {
            id,
            annos,
            array_expr,
            ..
        } => (id, annos, None, array_expr.map(ints), true),
        Var::ArrayOfIntInRange {
            id,
            lb,
            ub,
            annos,
            array_expr,
            ..
        } => (id, annos, Some(span(lb, ub)), array_expr.map(ints), true),
        Var::ArrayOfIntInSet {
            id,
            set,
            annos,
            array_expr,
            ..
        } => (id, annos, Some(points(set)), array_expr.map(ints), true),
        Var::Float { id, .. }
        | Var::BoundedFloat { id, .. }
        | Var::ArrayOfFloat { id, .. }
        | Var::ArrayOfBoundedFloat { id, .. } => {
            return Err(format!(
                "variable {} is a float; only whole numbers are supported",
                quote(&id)
            ));
        }
        Var::SetOfInt { id, .. }
        | Var::SubSetOfIntSet { id, .. }
        | Var::SubSetOfIntRange { id, .. }
        | Var::ArrayOfSet { id, .. }
        | Var::ArrayOfSubSetOfIntRange { id, .. }
        | Var::ArrayOfSubSetOfIntSet { id, .. } => {
            return Err(format!(
                "variable {} is a set; flatten the model with `minizinc --solver quadrille`, \
                 which makes Booleans of sets",
                quote(&id)
            ));
        }
    };
    Ok(Declaration {
        name,
        is_bool,
        domain: domain.transpose()?,
        value: value.transpose()?,
        is_array,
        annotations,
    })
}

/// The first argument of the annotation that has a name.
pub fn argument<'a>(annotations: &'a [Annotation], name: &str) -> Option<&'a AnnExpr> {
    annotations
        .iter()
        .find(|it| it.id == name)?
        .expressions
        .first()
}

/// The name in an annotation, such as that of the variable which a constraint defines.
pub fn name_in<'a>(annotations: &'a [Annotation], name: &str) -> Option<&'a str> {
    name_of(argument(annotations, name)?)
}

pub fn name_of(argument: &AnnExpr) -> Option<&str> {
    match argument {
        AnnExpr::String(name) | AnnExpr::Expr(Expr::VarParIdentifier(name)) => Some(name),
        AnnExpr::Annotations(inner) => Some(&inner.first()?.id),
        AnnExpr::Expr(_) => None,
    }
}

/// A list of names may have been read as a list of annotations.
pub fn of_annotation(argument: &AnnExpr) -> Result<Datum, String> {
    match argument {
        AnnExpr::Expr(expr) => of_expr(expr.clone()),
        AnnExpr::Annotations(all) => list(all.clone(), |it| Ok(Datum::Name(it.id))),
        AnnExpr::String(_) => Ok(Datum::Other),
    }
}

/// The index sets of an `output_array`.
pub fn dimensions(argument: &AnnExpr) -> Option<Vec<Span>> {
    let AnnExpr::Expr(Expr::ArrayOfSet(sets)) = argument else {
        return None;
    };
    let dimension = |set: &flatzinc::SetExpr| match set {
        flatzinc::SetExpr::Set(set) => match of_set(set.clone()) {
            Ok(Datum::Set(spans)) if spans.len() < 2 => Some(*spans.first().unwrap_or(&(1, 0))),
            _ => None,
        },
        flatzinc::SetExpr::VarParIdentifier(_) => None,
    };
    sets.iter().map(dimension).collect()
}
