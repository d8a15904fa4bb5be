//! Slices. A string is sliced by character, and a bound that is out of range is clamped.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::iter::{Empty, empty};
use core::ops::Range;

use super::access::Container;
use super::compare::Scalar;
use super::list::{ComputedList, Items, ListValue};
use super::number::NumberValue;
use super::text::select_substring;
use super::value::{Either, Nothing, Undefinable};

/// The `start` and `stop` of a slice. A negative bound counts from the end.
pub type Bounds = [Option<NumberValue>; 2];

/// A value that has `[start:stop]`.
#[diagnostic::on_unimplemented(
    message = "this operation needs a string or a list, and the value is `{Self}`",
    label = "in this template",
    note = "convert a number with `| string`, and the keys of a map with `| list`"
)]
pub trait Sliceable: Container {
    /// The result.
    type Sliced;

    /// Slices it.
    fn slice(self, bounds: Bounds) -> Self::Sliced;
}

/// A value that has `[start:stop:step]` and `reverse`.
#[diagnostic::on_unimplemented(
    message = "`reverse` and a slice with a step need a string or a list that is always defined, and the value is `{Self}`",
    label = "in this template",
    note = "convert it with `| string` or `| list`"
)]
pub trait Steppable {
    /// The result.
    type Stepped;

    /// Slices it. `step` is not 0.
    fn slice_by_step(self, bounds: Bounds, step: isize) -> Self::Stepped;
}

#[inline]
fn resolve_bounds([start, stop]: Bounds, len: usize) -> Range<usize> {
    let resolve = |bound: Option<NumberValue>| match bound?.to_index()? {
        index @ 0.. => Some(index.unsigned_abs().min(len)),
        index => Some(len.saturating_sub(index.unsigned_abs())),
    };
    let start = resolve(start).unwrap_or(0);
    start..resolve(stop).unwrap_or(len).max(start)
}

/// The byte offset of the character at `bound`. It reads only as far as that character.
fn find_offset(text: &str, bound: Option<NumberValue>) -> Option<usize> {
    let mut offsets = text.char_indices().map(|(offset, _)| offset);
    Some(match bound?.to_index()? {
        index @ 0.. if index.unsigned_abs() >= text.len() => text.len(),
        index @ 0.. => offsets.nth(index.unsigned_abs()).unwrap_or(text.len()),
        index => offsets.nth_back(index.unsigned_abs() - 1).unwrap_or(0),
    })
}

#[diagnostic::do_not_recommend]
impl Sliceable for Cow<'_, str> {
    type Sliced = Self;

    fn slice(self, [start, stop]: Bounds) -> Self {
        select_substring(self, |text| {
            let start = find_offset(text, start).unwrap_or(0);
            &text[start..find_offset(text, stop).unwrap_or(text.len()).max(start)]
        })
    }
}

#[diagnostic::do_not_recommend]
impl<I: Items> Sliceable for ListValue<I> {
    type Sliced = Self;

    #[inline]
    fn slice(mut self, bounds: Bounds) -> Self {
        let range = resolve_bounds(bounds, self.0.len());
        if let Some(index) = (self.0.len() - range.end).checked_sub(1) {
            self.0.nth_back(index);
        }
        if let Some(index) = range.start.checked_sub(1) {
            self.0.nth(index);
        }
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T: Sliceable> Sliceable for Option<T> {
    type Sliced = Option<T::Sliced>;

    #[inline]
    fn slice(self, bounds: Bounds) -> Self::Sliced {
        self.map(|value| value.slice(bounds))
    }
}

/// In minijinja, a slice of an undefined value is an empty list.
#[diagnostic::do_not_recommend]
impl<'a> Sliceable for Undefinable<Cow<'a, str>> {
    type Sliced = Either<Cow<'a, str>, ListValue<Empty<Nothing>>>;

    fn slice(self, bounds: Bounds) -> Self::Sliced {
        self.0.slice(bounds).map_or(Either::Right(ListValue(empty())), Either::Left)
    }
}

#[diagnostic::do_not_recommend]
impl<I: Items> Sliceable for Undefinable<ListValue<I>> {
    type Sliced = ListValue<I>;

    fn slice(self, bounds: Bounds) -> ListValue<I> {
        self.0.slice(bounds).unwrap_or(ListValue(I::default()))
    }
}

#[diagnostic::do_not_recommend]
impl<I: Items> Steppable for ListValue<I> {
    type Stepped = ComputedList<I::Item>;

    fn slice_by_step(self, bounds: Bounds, step: isize) -> Self::Stepped {
        if step > 0 {
            return self.slice(bounds).0.step_by(step.unsigned_abs()).collect();
        }
        // Index `i` of a list is index `-1 - i` of its reverse.
        let mirrored =
            bounds.map(|bound| bound.map(|index| NumberValue::Integer(-1).subtract(index)));
        ListValue(self.0.rev()).slice(mirrored).0.step_by(step.unsigned_abs()).collect()
    }
}

#[diagnostic::do_not_recommend]
impl Steppable for Cow<'_, str> {
    type Stepped = Cow<'static, str>;

    fn slice_by_step(self, bounds: Bounds, step: isize) -> Cow<'static, str> {
        ListValue(Vec::from_iter(self.chars()).into_iter()).slice_by_step(bounds, step).0.collect()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Steppable> Steppable for Option<T> {
    type Stepped = Option<T::Stepped>;

    fn slice_by_step(self, bounds: Bounds, step: isize) -> Self::Stepped {
        self.map(|value| value.slice_by_step(bounds, step))
    }
}

/// The `first` and `last` filters. A map is rejected, because `index` would be a key.
#[inline]
pub fn get_end_item<T: Sliceable, E>(
    container: T,
    index: i8,
    convert: impl FnOnce(T::Item) -> E,
) -> T::Output<E> {
    container.get(Scalar::Number(NumberValue::Integer(index.into())), convert)
}
