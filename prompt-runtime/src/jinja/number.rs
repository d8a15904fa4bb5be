//! Jinja's numbers, which mix integers of every width with floats.

use alloc::borrow::Cow;
use alloc::format;
use core::cmp::Ordering;
use core::fmt::Write;

use super::value::{Either, Undefinable, impl_defined_value, match_either};
use crate::template::value::FastDisplay;

/// The text of an operation for which minijinja fails, so that data never causes a panic.
pub(super) const INVALID_OPERATION: &str = "[invalid operation]";

/// A number. After inlining, the variant of a field's value is a constant.
#[derive(Clone, Copy)]
pub enum NumberValue {
    /// An integer.
    Integer(i128),
    /// A `u128` above `i128::MAX`, on which arithmetic overflows.
    Large(u128),
    /// A float.
    Float(f64),
    /// The result of a division by zero, an overflow or a failed conversion.
    Invalid,
}

use NumberValue::{Float, Integer, Invalid, Large};

impl_defined_value! { [] NumberValue => |number| !matches!(number, Integer(0) | Float(0.0)); }

/// A value that arithmetic accepts.
#[diagnostic::on_unimplemented(
    message = "this operation needs a number, and the value is `{Self}`",
    label = "in this template",
    note = "convert a string with `| int` or `| float`, count a list with `| length`, and give an `Option` a `| default(0)`"
)]
pub trait Numeric {
    /// The number.
    fn into_number(self) -> NumberValue;
}

#[diagnostic::do_not_recommend]
impl Numeric for NumberValue {
    #[inline]
    fn into_number(self) -> NumberValue {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T: Numeric> Numeric for Undefinable<T> {
    #[inline]
    fn into_number(self) -> NumberValue {
        self.0.map_or(Invalid, T::into_number)
    }
}

#[diagnostic::do_not_recommend]
impl<L: Numeric, R: Numeric> Numeric for Either<L, R> {
    #[inline]
    fn into_number(self) -> NumberValue {
        match_either!(self, value => value.into_number())
    }
}

/// Checks that `value` is a number.
#[inline]
pub fn to_number(value: impl Numeric) -> NumberValue {
    value.into_number()
}

impl NumberValue {
    #[inline]
    pub(super) fn to_f64(self) -> f64 {
        match self {
            Integer(number) => number as f64,
            Large(number) => number as f64,
            Float(number) => number,
            Invalid => f64::NAN,
        }
    }

    /// The value of an index or a count, saturated. `None` unless it is integral.
    #[inline]
    pub(super) fn to_index(self) -> Option<isize> {
        match self {
            Integer(number) => Some(number.clamp(isize::MIN as i128, isize::MAX as i128) as isize),
            Large(_) => Some(isize::MAX),
            Float(number) => Some(number as isize).filter(|index| *index as f64 == number),
            Invalid => None,
        }
    }

    /// The value of a width or a budget. A negative number gives 0.
    #[inline]
    pub fn to_usize(self) -> usize {
        self.to_index().unwrap_or(0).try_into().unwrap_or(0)
    }

    #[inline]
    fn apply(
        self,
        other: Self,
        on_integers: impl FnOnce(i128, i128) -> Option<i128>,
        on_floats: impl FnOnce(f64, f64) -> Option<f64>,
    ) -> Self {
        match (self, other) {
            (Integer(left), Integer(right)) => on_integers(left, right).map_or(Invalid, Integer),
            (Invalid, _) | (_, Invalid) => Invalid,
            (Float(_), _) | (_, Float(_)) => {
                on_floats(self.to_f64(), other.to_f64()).map_or(Invalid, Float)
            }
            _ => Invalid,
        }
    }

    #[inline]
    pub(super) fn add_number(self, other: Self) -> Self {
        self.apply(other, i128::checked_add, |left, right| Some(left + right))
    }

    #[inline]
    pub(super) fn multiply_number(self, other: Self) -> Self {
        self.apply(other, i128::checked_mul, |left, right| Some(left * right))
    }

    /// `-`.
    #[inline]
    pub fn subtract(self, other: Self) -> Self {
        self.apply(other, i128::checked_sub, |left, right| Some(left - right))
    }

    /// `/`, whose result is always a float.
    #[inline]
    pub fn divide(self, other: Self) -> Self {
        let dividend = if let Invalid = self { Invalid } else { Float(self.to_f64()) };
        dividend.apply(other, |_, _| None, |left, right| (right != 0.0).then(|| left / right))
    }

    /// `//`.
    #[inline]
    pub fn floor_divide(self, other: Self) -> Self {
        self.apply(
            other,
            |a, b| Some(divide_integers(a, b)?.0),
            |a, b| Some(divide_floats(a, b)?.0),
        )
    }

    /// `%`, whose result has the divisor's sign.
    #[inline]
    pub fn get_remainder(self, other: Self) -> Self {
        self.apply(
            other,
            |a, b| Some(divide_integers(a, b)?.1),
            |a, b| Some(divide_floats(a, b)?.1),
        )
    }

    /// `**`. `core` has no `powf`.
    #[cfg(feature = "std")]
    pub fn raise_to_power(self, exponent: Self) -> Self {
        let exponent =
            if let Integer(..0) = exponent { Float(exponent.to_f64()) } else { exponent };
        self.apply(
            exponent,
            |base, exponent| base.checked_pow(exponent.try_into().ok()?),
            |base, exponent| (base != 0.0 || exponent >= 0.0).then(|| base.powf(exponent)),
        )
    }

    /// Unary `-`.
    #[inline]
    pub fn negate(self) -> Self {
        if let Float(number) = self { Float(-number) } else { Integer(0).subtract(self) }
    }

    /// The `abs` filter.
    #[inline]
    pub fn abs(self) -> Self {
        match self {
            Integer(number) => number.checked_abs().map_or(Large(number.unsigned_abs()), Integer),
            Float(number) => Float(number.abs()),
            _ => self,
        }
    }

    /// The `round` filter.
    pub fn round(self, precision: usize) -> Self {
        let Float(number) = self else { return self };
        format!("{number:.precision$}").parse().map_or(Invalid, Float)
    }

    /// `%.2f` in the `format` filter.
    pub fn format_fixed(self, precision: usize) -> Cow<'static, str> {
        match self {
            Invalid => INVALID_OPERATION.into(),
            Float(number) if number.is_nan() => "nan".into(),
            _ => format!("{:.precision$}", self.to_f64()).into(),
        }
    }

    /// A total order, in which `0.0` equals `-0.0`.
    #[inline]
    pub(super) fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Integer(left), Integer(right)) => left.cmp(&right),
            _ => self.compare_mixed(other),
        }
    }

    fn compare_mixed(self, other: Self) -> Ordering {
        let left = self.to_f64();
        let right = other.to_f64();
        if left != right {
            return left.total_cmp(&right);
        }
        // Different integers can round to the same float.
        let to_exact = |number| match number {
            Integer(number) => (number, 0),
            Large(number) => (i128::MAX, number),
            _ if left >= i128::MAX as f64 => (i128::MAX, left as u128),
            _ => (left as i128, 0),
        };
        to_exact(self).cmp(&to_exact(other))
    }
}

/// The floored quotient and its remainder.
#[inline]
fn divide_integers(dividend: i128, divisor: i128) -> Option<(i128, i128)> {
    let quotient = dividend.checked_div(divisor)?;
    let remainder = dividend % divisor;
    if remainder != 0 && remainder.signum() != divisor.signum() {
        return Some((quotient - 1, remainder + divisor));
    }
    Some((quotient, remainder))
}

/// Python's `divmod`.
fn divide_floats(dividend: f64, divisor: f64) -> Option<(f64, f64)> {
    /// Every float of at least this magnitude is integral.
    const MIN_INTEGRAL: f64 = (1_u64 << 52) as f64;
    if divisor == 0.0 {
        return None;
    }
    let mut remainder = dividend % divisor;
    let mut quotient = (dividend - remainder) / divisor;
    if remainder == 0.0 {
        remainder = remainder.copysign(divisor);
    } else if (remainder < 0.0) != (divisor < 0.0) {
        remainder += divisor;
        quotient -= 1.0;
    }
    // The quotient is integral except for a rounding error, and `core` has no `round`.
    if quotient.abs() < MIN_INTEGRAL {
        let magnitude = (quotient.abs() + 0.5) as u64 as f64;
        quotient = magnitude.copysign(dividend / divisor);
    }
    Some((quotient, remainder))
}

impl FastDisplay for NumberValue {
    #[inline(always)]
    fn write_fast(&self, out: &mut impl Write) -> Option<&str> {
        match *self {
            // Formatting 128 bits is several times slower.
            Integer(number) if let Ok(small) = u32::try_from(number) => _ = small.write_fast(out),
            Integer(number) if let Ok(small) = i64::try_from(number) => _ = small.write_fast(out),
            _ => write_rare_number(*self, out),
        }
        Some("")
    }
}

fn write_rare_number(number: NumberValue, out: &mut impl Write) {
    _ = match number {
        Integer(number) => write!(out, "{number}"),
        Large(number) => write!(out, "{number}"),
        Float(number) if number % 1.0 == 0.0 => write!(out, "{number}.0"),
        Float(number) => write!(out, "{number}"),
        Invalid => out.write_str(INVALID_OPERATION),
    };
}
