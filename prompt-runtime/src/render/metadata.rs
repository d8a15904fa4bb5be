//! The static data that the macro emits for one prompt or variant.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use prompt_layout::{Decoder, LayoutItem, TextTable};

use super::fields::SessionFields;
use super::fingerprint::LazyFingerprint;
use super::shared_text::CachedText;
use crate::template::Writer;

/// A prompt as the compiler laid it out.
pub struct PromptMetadata {
    /// The type's name, with the variant's if any.
    pub(crate) name: &'static str,
    pub(crate) prefix: CachedText,
    pub(crate) template: &'static str,
    template_fingerprint: LazyFingerprint,
    items: LayoutItems,
    /// A [`SessionCode`] if there is a session. It is untyped so that `Prompt<S, C>` needs no bounds.
    pub(crate) session_code: &'static UntypedSessionCode,
    /// An enum's variants; empty for a struct.
    pub(crate) styles: &'static [Style],
    /// The index of this variant in `styles`.
    pub(crate) variant: usize,
    pub(crate) size_hint: SizeHint,
    function_getter: Option<FunctionGetter>,
}

/// Returns the output schema and the examples of the variant that has a given index.
#[cfg(feature = "request")]
type FunctionGetter = fn(usize) -> &'static crate::function::Function;
#[cfg(not(feature = "request"))]
type FunctionGetter = ();

type UntypedSessionCode = dyn Any + Send + Sync + core::panic::RefUnwindSafe;

/// A prompt's sections, session and context.
pub enum LayoutItems {
    /// The output of an `Encoder`.
    Encoded(&'static str),
    /// The same without the texts, and then each text's index in a table, if a text names a constant.
    Indexed(&'static str, TextTable),
}

impl PromptMetadata {
    /// The metadata of a struct with no session. A fingerprint of 0 is computed on first use.
    pub const fn new(
        name: &'static str,
        prefix: &'static str,
        fingerprint: u64,
        template: &'static str,
        template_fingerprint: u64,
        items: LayoutItems,
    ) -> Self {
        Self {
            name,
            prefix: CachedText::new(prefix, fingerprint),
            template,
            template_fingerprint: LazyFingerprint::new(template_fingerprint),
            items,
            session_code: &(),
            styles: &[],
            variant: 0,
            size_hint: SizeHint(AtomicUsize::new(0)),
            function_getter: None,
        }
    }

    /// Adds a [`SessionCode`].
    pub const fn with_session(mut self, code: &'static UntypedSessionCode) -> Self {
        self.session_code = code;
        self
    }

    /// Adds the code of `returns` and `few_shot`.
    pub const fn with_function(mut self, getter: FunctionGetter) -> Self {
        self.function_getter = Some(getter);
        self
    }

    #[cfg(feature = "request")]
    pub(crate) fn get_function(&self) -> Option<&'static crate::function::Function> {
        self.function_getter.map(|get_function| get_function(self.variant))
    }

    /// Sets the whitespace between the prefix and a document's tail, if it is not one blank line.
    pub const fn with_context_separator(mut self, separator: Option<&'static str>) -> Self {
        if let Some(separator) = separator {
            self.prefix.set_context_separator(Cow::Borrowed(separator));
        }
        self
    }

    /// Marks it as the metadata of `styles[variant]`.
    pub const fn of_variant(mut self, styles: &'static [Style], variant: usize) -> Self {
        self.styles = styles;
        self.variant = variant;
        self
    }

    #[inline]
    pub(crate) fn template_fingerprint(&self) -> u64 {
        self.template_fingerprint.get(self.template, 0)
    }

    pub(crate) fn items<'a>(&self) -> Vec<LayoutItem<'a>> {
        self.items.decode().expect("the macro encoded the items")
    }
}

impl LayoutItems {
    fn decode<'a>(&self) -> Option<Vec<LayoutItem<'a>>> {
        let (Self::Encoded(encoded) | Self::Indexed(encoded, _)) = self;
        let mut decoder = Decoder(encoded);
        let mut items = decoder.read_items()?;
        if let Self::Indexed(_, table) = self {
            for item in &mut items {
                if let LayoutItem::Text(item) = item {
                    let index = decoder.read_number()?;
                    item.text = table.get(index, index);
                }
            }
        }
        Some(items)
    }
}

/// The generated code of a prompt's session.
pub struct SessionCode<S: SessionFields> {
    /// Renders the dynamic text that has a given `render_fn_index`.
    pub render_item: fn(usize, &S::At<'_>, &mut Writer),
    /// Whether any field is `#[shared]`.
    pub has_shared_fields: bool,
}

/// One variant of an enum.
pub struct Style {
    /// Its name in snake case.
    pub name: &'static str,
    /// Its keywords, case-folded.
    pub keywords: &'static [&'static str],
}

/// A recent suffix's size, so that the next one is allocated once.
pub(crate) struct SizeHint(AtomicUsize);

impl SizeHint {
    #[inline]
    pub(crate) fn get(&self) -> usize {
        self.0.load(Relaxed)
    }

    /// Updates the hint from the suffix at `text[start..]`. It rarely stores, to avoid contention.
    #[inline]
    pub(crate) fn update(&self, text: &mut String, start: usize) {
        let len = text.len() - start;
        let hint = self.get();
        if len > hint || hint / 4 > len + 256 {
            self.store(text, len);
        }
    }

    #[cold]
    fn store(&self, text: &mut String, len: usize) {
        self.0.store(len + len / 8, Relaxed);
        text.shrink_to_fit();
    }
}
