//! Default field rendering: one `name: value` line for each field.
//!
//! `Listed` has an inferred `Shape`, which lets one trait cover both `Display` and collections of
//! any depth. Its `Leaf` selects how the innermost values are written.

use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, LinkedList, VecDeque};
use alloc::rc::Rc;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::iter::repeat_n;
use core::marker::PhantomData;

use prompt_layout::{DEFAULT_RENDERING_TAGS, ends_with_newline, may_end_newline};

use super::value::{FastDisplay, TemplateDisplay};
use super::writer::{ValueSource, Writer, get_value_bytes};
use crate::escape::search::{any_match, may_contain};

/// A type that default field rendering supports.
#[diagnostic::on_unimplemented(
    message = "default field rendering does not support the type `{Self}`",
    label = "this field",
    note = "it supports any `Display` type or path, and any `Option`, `Vec`, slice, `BTreeSet` or `BTreeMap` of those",
    note = "a `HashMap` or `HashSet` has a different order in each run: use `BTreeMap` or `BTreeSet`, or `| sorted` in a template",
    note = "to use a template instead, put `=> \"..\"` after the fields"
)]
pub trait Listed<Shape, Leaf> {
    /// Writes the text after a label at `depth`. Returns false if there is none.
    fn list(&self, out: &mut Writer, depth: usize) -> bool;
}

/// The shape of a single value.
pub struct Plain;
/// The shape of anything else. It differs from [`Plain`] so that `&str` has just one.
pub struct Nested<Inner>(PhantomData<Inner>);

/// A way to write single values of type `T`.
pub trait LeafOf<T: ?Sized> {
    /// Writes `value` to `out`.
    fn write<'a>(value: &'a T, out: &mut String) -> ValueSource<'a>;
}

/// Writes strings and integers directly.
pub struct Direct;
/// Writes through `Display`.
pub struct Displayed;

impl<T: FastDisplay + ?Sized> LeafOf<T> for Direct {
    #[inline]
    fn write<'a>(value: &'a T, out: &mut String) -> ValueSource<'a> {
        value.write_fast(out)
    }
}

impl<T: TemplateDisplay + ?Sized> LeafOf<T> for Displayed {
    fn write<'a>(value: &'a T, out: &mut String) -> ValueSource<'a> {
        value.write_display(out);
        None
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized, L: LeafOf<T>> Listed<Plain, L> for T {
    #[inline(always)]
    fn list(&self, out: &mut Writer, depth: usize) -> bool {
        out.text.push(' ');
        let start = out.text.len();
        let source = L::write(self, &mut out.text);
        out.confine_to_line(start, source, depth);
        true
    }
}

/// Implements `Listed` for each `$type` with the body `$list`.
macro_rules! impl_listed {
    ($([$($generics:tt)*] $type:ty => $shape:ty),*; |$value:ident, $out:ident, $depth:ident| $list:expr) => {$(
        #[diagnostic::do_not_recommend]
        impl<L, $($generics)*> Listed<Nested<$shape>, L> for $type {
            #[inline]
            fn list(&self, $out: &mut Writer, $depth: usize) -> bool {
                let $value = self;
                $list
            }
        }
    )*};
}

impl_listed!(
    [S, T: Listed<Nested<S>, L> + ?Sized] &T => Nested<S>,
    [S, T: Listed<Nested<S>, L> + ?Sized] Box<T> => Nested<S>,
    [S, T: Listed<Nested<S>, L> + ?Sized] Rc<T> => Nested<S>,
    [S, T: Listed<Nested<S>, L> + ?Sized] Arc<T> => Nested<S>,
    [S, T: Listed<Nested<S>, L> + ?Sized + ToOwned] Cow<'_, T> => Nested<S>;
    |pointer, out, depth| T::list(pointer, out, depth)
);

impl_listed!(
    [S, T: Listed<S, L>] Option<T> => S;
    |option, out, depth| option.as_ref().is_some_and(|value| value.list(out, depth))
);

impl_listed!(
    [S, T: Listed<S, L>] [T] => S,
    [S, T: Listed<S, L>, const N: usize] [T; N] => S,
    [S, T: Listed<S, L>] Vec<T> => S,
    [S, T: Listed<S, L>] VecDeque<T> => S,
    [S, T: Listed<S, L>] LinkedList<T> => S,
    [S, T: Listed<S, L>] BTreeSet<T> => S;
    |items, out, depth| out.list_items(items, depth, |item, out| item.list(out, depth + 1))
);

impl_listed!(
    [KeyShape, S, K: Listed<KeyShape, L>, V: Listed<S, L>] BTreeMap<K, V> => (KeyShape, S);
    |map, out, depth| out.list_items(map, depth, |(key, value), out| {
        key.list(out, depth + 1);
        // The colon would start a line of its own after a key that ends with a newline.
        if let Some(&byte) = out.text.as_bytes().last() && may_end_newline(byte) {
            let start = out.text.floor_char_boundary(out.text.len() - 1);
            out.text.push(':');
            out.indent(start, 2 * depth + 2);
        } else {
            out.text.push(':');
        }
        value.list(out, depth + 1)
    })
);

#[cfg(feature = "std")]
impl_listed!(
    [] std::path::Path => (),
    [] std::path::PathBuf => ();
    |path, out, depth| Listed::<Plain, Direct>::list(&*path.to_string_lossy(), out, depth)
);

impl Writer {
    /// Writes `open`, the output of `fields` and `close`, or nothing if that output is empty.
    #[inline]
    pub fn write_field_list(&mut self, open: &str, close: &str, fields: impl FnOnce(&mut Self)) {
        let start = self.text.len();
        self.text.push_str(open);
        fields(self);
        if self.text.len() == start + open.len() {
            self.text.truncate(start);
        } else {
            self.text.push_str(close);
        }
    }

    #[inline]
    fn list_field(&mut self, label: &str, value: impl FnOnce(&mut Self) -> bool) {
        let start = self.text.len();
        self.text.push_str(label);
        if !value(self) {
            self.text.truncate(start);
        }
    }

    #[inline]
    fn list_items<I: IntoIterator>(
        &mut self,
        items: I,
        depth: usize,
        mut list: impl FnMut(I::Item, &mut Self) -> bool,
    ) -> bool {
        let start = self.text.len();
        for item in items {
            let text_len = self.text.len();
            let edit_count = self.edits.len();
            if depth == 0 {
                self.text.push_str("\n-");
            } else {
                self.text.extend(["\n"].into_iter().chain(repeat_n("  ", depth)).chain(["-"]));
            }
            if !list(item, self) {
                self.text.truncate(text_len);
                self.edits.truncate(edit_count);
            }
        }
        self.text.len() > start
    }

    /// Keeps a value from imitating another field or the closing tag.
    #[inline(always)]
    fn confine_to_line(&mut self, start: usize, source: ValueSource<'_>, depth: usize) {
        if may_contain(get_value_bytes(&self.text, start, source), needs_confinement) {
            self.indent_and_escape(start, source, depth);
        }
    }

    #[inline(never)]
    fn indent_and_escape(&mut self, start: usize, source: ValueSource<'_>, depth: usize) {
        let bytes = get_value_bytes(&self.text, start, source);
        let mut has_bracket = false;
        let has_lines = any_match(bytes, needs_confinement, |last_index| {
            has_bracket |= bytes[last_index] == b'<';
            ends_with_newline(&bytes[..=last_index])
        });
        if has_lines {
            self.indent(start, 2 * depth.max(1));
        }
        if has_bracket || has_lines {
            self.escape_tags(start, source.filter(|_| !has_lines), &DEFAULT_RENDERING_TAGS);
        }
    }
}

#[inline(always)]
fn needs_confinement(byte: u8) -> bool {
    (byte == b'<') | may_end_newline(byte)
}

/// A field, to be listed by `Field(&value).list_as(label, out)`.
pub struct Field<'a, T>(pub &'a T);

/// Matches fields that contain only strings and integers.
pub trait ListDirectly<Shape> {
    /// Lists the field.
    fn list_as(self, label: &str, out: &mut Writer);
}

impl<Shape, T: Listed<Shape, Direct>> ListDirectly<Shape> for Field<'_, T> {
    #[inline]
    fn list_as(self, label: &str, out: &mut Writer) {
        out.list_field(label, |out| self.0.list(out, 0));
    }
}

/// The fallback for every other field.
pub trait ListByDisplay<T> {
    /// Lists the field.
    fn list_as<Shape>(self, label: &str, out: &mut Writer)
    where
        T: Listed<Shape, Displayed>;
}

impl<T> ListByDisplay<T> for &Field<'_, T> {
    fn list_as<Shape>(self, label: &str, out: &mut Writer)
    where
        T: Listed<Shape, Displayed>,
    {
        out.list_field(label, |out| self.0.list(out, 0));
    }
}
