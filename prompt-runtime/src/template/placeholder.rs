//! The functions that the placeholders of a `format(..)` template call.

use core::fmt;

/// A type that Python's `{value:.2f}` accepts.
#[diagnostic::on_unimplemented(
    message = "the format type `f` needs a number, and this value is `{Self}`",
    label = "in this template",
    note = "remove the `f`, or declare the field as an `f64`"
)]
pub trait FixedPoint {
    /// The nearest `f64`.
    fn to_f64(&self) -> f64;
}

macro_rules! impl_fixed_point {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl FixedPoint for $type {
            #[inline]
            fn to_f64(&self) -> f64 {
                *self as f64
            }
        }
    )*};
}

impl_fixed_point!(f32, f64, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

#[diagnostic::do_not_recommend]
impl<T: FixedPoint> FixedPoint for &T {
    #[inline]
    fn to_f64(&self) -> f64 {
        T::to_f64(self)
    }
}

/// Checks a width or a precision that a field gives. `write!` panics on one that is too large.
#[inline]
pub fn check_count(count: usize) -> Result<usize, fmt::Error> {
    if count < u16::MAX.into() { Ok(count) } else { Err(fmt::Error) }
}
