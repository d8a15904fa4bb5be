//! Truthiness and definedness, and the value types that only wrap another value.

use alloc::borrow::Cow;

/// The result of any Jinja expression.
pub trait JinjaValue: Sized {
    /// The type without its `Option` and [`Undefinable`] layers.
    type Defined;
    /// The type without its `Option` layers.
    type NotNone;

    /// Jinja's truthiness.
    fn is_true(&self) -> bool;
    /// `is none`.
    #[inline]
    fn is_none(&self) -> bool {
        false
    }
    /// Returns `None` if the value is undefined or `None`.
    fn into_defined(self) -> Option<Self::Defined>;
    /// Returns `None` if the value is an `Option`'s `None`.
    fn into_not_none(self) -> Option<Self::NotNone>;
}

/// A user's type, such as a struct or an enum.
#[derive(Clone, Copy)]
pub struct UserValue<T>(pub T);

/// A value that may be undefined, such as `items[9]`. Unlike an `Option`, it prints as empty text.
#[derive(Clone, Copy)]
pub struct Undefinable<T>(pub Option<T>);

/// The result of `or`, `default` or an inline `if` whose operands have different types.
#[derive(Clone, Copy)]
pub enum Either<L, R> {
    /// The first operand.
    Left(L),
    /// The second operand.
    Right(R),
}

/// The content of the literal `none`.
#[derive(Clone, Copy)]
pub enum Nothing {}

/// Evaluates `$body` for whichever operand `$either` contains.
macro_rules! match_either {
    ($either:expr, $value:ident => $body:expr) => {
        match $either {
            Either::Left($value) => $body,
            Either::Right($value) => $body,
        }
    };
}
pub(super) use match_either;

/// Implements [`JinjaValue`] for types that are always defined.
macro_rules! impl_defined_value {
    ($([$($generics:tt)*] $type:ty => |$value:pat_param| $is_true:expr;)*) => {$(
        impl<$($generics)*> $crate::jinja::value::JinjaValue for $type {
            type Defined = Self;
            type NotNone = Self;

            #[inline]
            fn is_true(&self) -> bool {
                let $value = self;
                $is_true
            }

            #[inline]
            fn into_defined(self) -> Option<Self> {
                Some(self)
            }

            #[inline]
            fn into_not_none(self) -> Option<Self> {
                Some(self)
            }
        }
    )*};
}
pub(super) use impl_defined_value;

impl_defined_value! {
    [] bool => |flag| *flag;
    [] Cow<'_, str> => |text| !text.is_empty();
    [T] UserValue<T> => |_| true;
    [] Nothing => |_| false;
}

impl<T: JinjaValue> JinjaValue for Option<T> {
    type Defined = T::Defined;
    type NotNone = T::NotNone;

    #[inline]
    fn is_true(&self) -> bool {
        self.as_ref().is_some_and(T::is_true)
    }

    #[inline]
    fn is_none(&self) -> bool {
        self.as_ref().is_none_or(T::is_none)
    }

    #[inline]
    fn into_defined(self) -> Option<T::Defined> {
        self?.into_defined()
    }

    #[inline]
    fn into_not_none(self) -> Option<T::NotNone> {
        self?.into_not_none()
    }
}

impl<T: JinjaValue> JinjaValue for Undefinable<T> {
    type Defined = T::Defined;
    type NotNone = Undefinable<T::NotNone>;

    #[inline]
    fn is_true(&self) -> bool {
        self.0.is_true()
    }

    #[inline]
    fn is_none(&self) -> bool {
        self.0.as_ref().is_some_and(T::is_none)
    }

    #[inline]
    fn into_defined(self) -> Option<T::Defined> {
        self.0.into_defined()
    }

    #[inline]
    fn into_not_none(self) -> Option<Self::NotNone> {
        match self.0 {
            Some(value) => Some(Undefinable(Some(value.into_not_none()?))),
            None => Some(Undefinable(None)),
        }
    }
}

impl<L: JinjaValue, R: JinjaValue> JinjaValue for Either<L, R> {
    type Defined = Either<L::Defined, R::Defined>;
    type NotNone = Either<L::NotNone, R::NotNone>;

    #[inline]
    fn is_true(&self) -> bool {
        match_either!(self, value => value.is_true())
    }

    #[inline]
    fn is_none(&self) -> bool {
        match_either!(self, value => value.is_none())
    }

    #[inline]
    fn into_defined(self) -> Option<Self::Defined> {
        match self {
            Self::Left(value) => value.into_defined().map(Either::Left),
            Self::Right(value) => value.into_defined().map(Either::Right),
        }
    }

    #[inline]
    fn into_not_none(self) -> Option<Self::NotNone> {
        match self {
            Self::Left(value) => value.into_not_none().map(Either::Left),
            Self::Right(value) => value.into_not_none().map(Either::Right),
        }
    }
}

/// The literal `none`.
#[inline]
pub fn create_none() -> Option<Nothing> {
    None
}

/// The left operand of `or`, if it is true.
#[inline]
pub fn filter_true<T: JinjaValue>(value: T) -> Option<T::Defined> {
    if value.is_true() { value.into_defined() } else { None }
}

/// Unwraps a value that an enclosing condition has tested. Template expressions have no side
/// effects, so the second evaluation has the result of the first.
#[inline]
pub fn unwrap_tested<T>(value: Option<T>) -> T {
    value.expect("a custom filter or method returned different results for the same arguments")
}
