//! The operators and methods that make expressions.

use std::ops::{self, Bound, RangeBounds};

use crate::expr::{Expr, Op, Span, merged};
use crate::{Integer, Variable, all, any};

/// What a variable's values must be for it to be in an expression. For a type of your own whose
/// values are no numbers, an empty `impl` will do.
pub trait Value {
    /// The number that it stands for, if any.
    fn number(&self) -> Option<i64> {
        None
    }
}

impl Value for char {}
impl Value for str {}
impl Value for String {}
impl<T: Value + ?Sized> Value for &T {
    fn number(&self) -> Option<i64> {
        T::number(self)
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Value for $number {
            fn number(&self) -> Option<i64> {
                i128::try_from(*self).ok()?.try_into().ok()
            }
        }

        impl From<$number> for Expr {
            fn from(number: $number) -> Expr {
                match Value::number(&number) {
                    Some(number) => Expr::number(number.into()),
                    None => Expr::fault(format!("{number} is not a signed 64-bit integer")),
                }
            }
        }
    )*};
}

numbers!(
    bool, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize
);

impl From<Variable> for Expr {
    fn from(variable: Variable) -> Expr {
        Expr::new(Op::Variable(variable), Vec::new())
    }
}

impl From<Integer> for Expr {
    fn from(integer: Integer) -> Expr {
        Expr::new(Op::Integer(integer), Vec::new())
    }
}

impl<T: Clone + Into<Expr>> From<&T> for Expr {
    fn from(operand: &T) -> Expr {
        operand.clone().into()
    }
}

pub(crate) fn apply<const N: usize>(op: Op, args: [Expr; N]) -> Expr {
    Expr::new(op, args.into())
}

/// It means `meaning`, and is spelled as a call.
pub(crate) fn defined(name: &'static str, meaning: Expr, mut operands: Vec<Expr>) -> Expr {
    operands.insert(0, meaning);
    Expr::new(Op::Defined(name), operands)
}

fn minus(one: Expr, other: Expr) -> Expr {
    match one.0.op {
        Op::Sum => one + -other,
        Op::Defined("-") => &one.0.args[0] + -other,
        _ => defined(
            "-",
            apply(Op::Sum, [one.clone(), -&other]),
            vec![one, other],
        ),
    }
}

fn or(one: Expr, other: Expr) -> Expr {
    match one.0.op {
        Op::Defined("or") => any(one.0.args[1..].iter().chain([&other])),
        _ => any([one, other]),
    }
}

pub(crate) fn span(range: &impl RangeBounds<i64>) -> Span {
    let end = |bound, inward: i128| match bound {
        Bound::Included(&end) => i128::from(end),
        Bound::Excluded(&end) => i128::from(end) + inward,
        Bound::Unbounded => -inward << 63,
    };
    (end(range.start_bound(), 1), end(range.end_bound(), -1))
}

/// Comparisons and the other operations that Rust has no operator for.
pub trait Operand: Clone + Into<Expr> {
    /// That the two are equal. Two variables can be compared whatever their values are.
    fn equals(&self, other: impl Into<Expr>) -> Expr {
        apply(Op::Equal, [self.into(), other.into()])
    }

    /// That the two are not [equal](Self::equals).
    fn differs_from(&self, other: impl Into<Expr>) -> Expr {
        !self.equals(other)
    }

    /// That `self <= other`.
    fn at_most(&self, other: impl Into<Expr>) -> Expr {
        apply(Op::AtMost, [self.into(), other.into()])
    }

    /// That `self >= other`.
    fn at_least(&self, other: impl Into<Expr>) -> Expr {
        other.into().at_most(self)
    }

    /// That `self < other`.
    fn less_than(&self, other: impl Into<Expr>) -> Expr {
        !self.at_least(other)
    }

    /// That `self > other`.
    fn greater_than(&self, other: impl Into<Expr>) -> Expr {
        !self.at_most(other)
    }

    /// That it is in a range, such as `2..=4` or `..10`.
    fn within(&self, range: impl RangeBounds<i64>) -> Expr {
        apply(Op::Within(merged([span(&range)])), [self.into()])
    }

    /// That it is one of these.
    fn among(&self, values: impl IntoIterator<Item = i64>) -> Expr {
        let spans = values.into_iter().map(|it| (it.into(), it.into()));
        apply(Op::Within(merged(spans)), [self.into()])
    }

    /// That this holds only if the other does.
    fn implies(&self, other: impl Into<Expr>) -> Expr {
        let (one, other): (Expr, Expr) = (self.into(), other.into());
        defined("implies", !all([one.clone(), !&other]), vec![one, other])
    }

    /// Its size, whatever its sign.
    fn abs(&self) -> Expr {
        apply(Op::Abs, [self.into()])
    }

    /// It to a power, which must not be negative.
    fn pow(&self, exponent: impl Into<Expr>) -> Expr {
        apply(Op::Power, [self.into(), exponent.into()])
    }
}

impl Operand for Expr {}
impl Operand for Variable {}
impl Operand for Integer {}

macro_rules! binary {
    ($operand:ty: $($name:ident $method:ident $make:expr;)*) => {$(
        impl<T: Into<Expr>> ops::$name<T> for $operand {
            type Output = Expr;

            fn $method(self, other: T) -> Expr {
                let make: fn(Expr, Expr) -> Expr = $make;
                make(self.into(), other.into())
            }
        }
    )*};
}

macro_rules! after_a_number {
    ($operand:ty: $($name:ident $method:ident),*) => {$(
        impl ops::$name<$operand> for i64 {
            type Output = Expr;

            fn $method(self, other: $operand) -> Expr {
                Expr::from(self).$method(other)
            }
        }
    )*};
}

macro_rules! operators {
    ($($operand:ty),*) => {$(
        binary! { $operand:
            Add add |one, other| one.chained(Op::Sum, other);
            Sub sub minus;
            Mul mul |one, other| apply(Op::Product, [one, other]);
            Div div |one, other| apply(Op::Quotient, [one, other]);
            Rem rem |one, other| apply(Op::Remainder, [one, other]);
            BitAnd bitand |one, other| one.chained(Op::And, other);
            BitOr bitor or;
            BitXor bitxor |one, other| (!one).differs_from(!other);
        }
        after_a_number!($operand: Add add, Sub sub, Mul mul, Div div, Rem rem);

        impl ops::Neg for $operand {
            type Output = Expr;

            fn neg(self) -> Expr {
                apply(Op::Product, [Expr::number(-1), self.into()])
            }
        }

        impl ops::Not for $operand {
            type Output = Expr;

            fn not(self) -> Expr {
                apply(Op::Not, [self.into()])
            }
        }
    )*};
}

operators!(Expr, &Expr, Variable, Integer);
