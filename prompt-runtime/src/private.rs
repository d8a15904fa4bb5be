//! The items that generated code uses. None is a stable interface.

pub use prompt_layout::{
    ConstString, ItemKind, LayoutItem, LayoutResult, MAX_CONSTANT_BYTES, RecordPart, SectionKind,
    TextTable, compute_text_offsets, contains_fence_marker, estimated_tokens, is_blank,
    needs_normalizing, str_eq, write_layout, write_record,
};
use prompt_layout::{Dynamic, SectionInfo, TextItem};
pub use prompt_macros::locate;
pub use xxhash_rust::const_xxh3::xxh3_64;

pub use crate::__prompt_if_request as if_request;
pub use crate::__prompt_if_schema as if_schema;
pub use crate::__prompt_json as json;
pub use crate::escape::context_tags::ContextTags;
pub use crate::overrides::find_style;
pub use crate::prompt::variants::{choose, detect};
pub use crate::render::metadata::{LayoutItems, PromptMetadata, SessionCode, Style};
pub use crate::template::Writer;
pub use crate::template::constant::ConstValue;
pub use crate::template::default_rendering::Field;
pub use crate::template::hash_order::Order;
pub use crate::template::placeholder::{FixedPoint, check_count};
pub use crate::template::sequence::unsorted;
pub use crate::template::value::{Value, evaluate_condition};
pub use alloc::string::String;
#[cfg(feature = "request")]
pub use {crate::function::*, serde::de::DeserializeOwned, std::sync::OnceLock};

/// The functions that the code of a `jinja(..)` template calls.
#[cfg(feature = "jinja")]
pub mod jinja {
    pub use crate::jinja::*;
}

/// The methods that generated code calls, also in a module with no prelude.
pub mod methods {
    pub use core::iter::{IntoIterator as _, Iterator as _};

    #[cfg(feature = "jinja")]
    pub use crate::jinja::{
        ConvertObject as _, ConvertOption as _, KeepOperand as _, MergeLists as _,
    };
    pub use crate::template::constant::RejectConstant as _;
    pub use crate::template::default_rendering::{ListByDisplay as _, ListDirectly as _};
    pub use crate::template::hash_order::{
        AcceptOrder as _, RejectHashDependence as _, RejectHashOrder as _,
    };
    pub use crate::template::sequence::{
        RejectSingleValue as _, RejectUnsortable as _, SortByKey as _,
    };
    pub use crate::template::value::{ByDisplay as _, RejectOption as _};
}

/// Has no implementations, so that its message is the error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has a session, so it renders only after `start`",
    label = "`start` must come first",
    note = "call `let started = {Self}.start(&{Self}Session {{ .. }})` once for a conversation, and `started.render(..)` for each request"
)]
pub trait WithoutSession {}

/// Lets a child name its parent's structs, which it may not have imported.
pub trait Parent {
    /// The session struct, or `()`.
    type Session<'a>;
    /// The context struct, or `()`.
    type Context<'a>;
}

/// The start of a section, with only the metadata that affects the layout.
pub const fn create_section_item(
    kind: SectionKind,
    heading: &'static str,
    closing_whitespace: &'static str,
) -> LayoutItem<'static> {
    LayoutItem::Section(SectionInfo { heading, closing_whitespace, ..SectionInfo::unnamed(kind) })
}

/// A text item, with only the metadata that affects the layout.
pub const fn create_text_item(kind: ItemKind, text: &str, is_dynamic: bool) -> LayoutItem<'_> {
    let dynamic =
        Dynamic { render_fn_index: 0, interpolation: "", field_names: "", field_uses: "" };
    if is_dynamic { LayoutItem::dynamic(kind, text, dynamic) } else { LayoutItem::text(kind, text) }
}

/// Writes a record for `cargo prompt` in constant evaluation.
pub const fn record_to_array<const LEN: usize>(fields: &[RecordPart]) -> [u8; LEN] {
    let mut bytes = [0; LEN];
    write_record(fields, &mut bytes);
    bytes
}

/// The total length of the bullets in `items`, which the layout scans for newlines.
pub const fn sum_bullet_len(mut items: &[LayoutItem<'_>]) -> usize {
    let mut len = 0;
    while let [item, rest @ ..] = items {
        if let LayoutItem::Text(TextItem { kind: ItemKind::Bullet, text, .. }) = item {
            len += text.len();
        }
        items = rest;
    }
    len
}

/// Passes the code of a `json` filter through.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __prompt_json {
    ($($code:tt)*) => { $($code)* };
}

/// The macro cannot see this crate's features, so this macro reports the error.
#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __prompt_json {
    ($($code:tt)*) => {
        ::core::compile_error!(
            "the `json` filter needs a feature: cargo add prompt-runtime --features serde"
        )
    };
}

/// Expands to the first block if the feature `request` is enabled, and otherwise to the second.
#[cfg(feature = "request")]
#[doc(hidden)]
#[macro_export]
macro_rules! __prompt_if_request {
    ({ $($enabled:tt)* } $disabled:tt) => { $($enabled)* };
}

#[cfg(not(feature = "request"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __prompt_if_request {
    ($enabled:tt { $($disabled:tt)* }) => { $($disabled)* };
}

/// Expands to the first block if the feature `schema` is enabled, and otherwise to the second.
#[cfg(feature = "schema")]
#[doc(hidden)]
#[macro_export]
macro_rules! __prompt_if_schema {
    ({ $($enabled:tt)* } $disabled:tt) => { $($enabled)* };
}

#[cfg(not(feature = "schema"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __prompt_if_schema {
    ($enabled:tt { $($disabled:tt)* }) => { $($disabled)* };
}
