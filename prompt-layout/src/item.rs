//! The data that describes a prompt.

use crate::whitespace::TrimLimits;

/// The start of a section, or one of the text items that follow it.
#[derive(Clone, Copy, Debug)]
pub enum LayoutItem<'a> {
    /// Starts a section.
    Section(SectionInfo<&'a str>),
    /// Belongs to the preceding section.
    Text(TextItem<'a>),
}

impl<'a> LayoutItem<'a> {
    /// An item of static text.
    pub const fn text(kind: ItemKind, text: &'a str) -> Self {
        Self::Text(TextItem { kind, text, trim_limits: TrimLimits::ALL, dynamic: None })
    }

    /// An item whose template uses session fields.
    pub const fn dynamic(kind: ItemKind, template: &'a str, dynamic: Dynamic<&'a str>) -> Self {
        let dynamic = Some(dynamic);
        Self::Text(TextItem { kind, text: template, trim_limits: TrimLimits::ALL, dynamic })
    }

    /// The item's text, which is empty for the start of a section.
    pub const fn as_str(&self) -> &'a str {
        match self {
            Self::Text(text) => text.text,
            Self::Section(_) => "",
        }
    }

    /// The item's dependency on the session, if it has one.
    pub const fn as_dynamic(&self) -> Option<Dynamic<&'a str>> {
        match self {
            Self::Text(text) => text.dynamic,
            Self::Section(_) => None,
        }
    }

    /// For an item of the context section, whether it is the tail of a document.
    pub const fn is_document_tail(&self) -> bool {
        matches!(self, Self::Text(TextItem { kind: ItemKind::Body, .. }))
    }

    /// The section's metadata, if the item starts a section.
    pub const fn as_section(&self) -> Option<&SectionInfo<&'a str>> {
        match self {
            Self::Section(info) => Some(info),
            Self::Text(_) => None,
        }
    }
}

/// A section's metadata. `S` is the string type.
#[derive(Clone, Copy, Debug)]
pub struct SectionInfo<S> {
    /// The name that edits and reports use.
    pub name: S,
    /// For a document's title, whose `name` is `identity`, the name derived from its heading.
    pub alias: S,
    /// The heading line, if any. A document's heading is an [`ItemKind::Heading`] item instead,
    /// unless it is inside a control block: then this is written after the block is replaced.
    pub heading: S,
    /// In a document, the whitespace that a final block tag consumed. It follows any added text.
    pub closing_whitespace: S,
    /// The prompts and files that contributed to the section, for reports.
    pub origin: S,
    /// The paths of the files whose front matter was removed, one per line, for reports. A
    /// document's paths are stored in its first section only.
    pub front_matter_paths: S,
    /// How the section is laid out.
    pub kind: SectionKind,
    /// The level of a document's heading. It is 0 for a section that cannot have subsections: a
    /// title, the text before the first heading, or a section outside a document.
    pub level: u8,
    /// Whether edits can only append to the section.
    pub locked: bool,
    /// Whether this is an `identity` that contains the entire document, and not only a role.
    pub is_whole_document: bool,
}

impl SectionInfo<&str> {
    /// A section with no name and no heading.
    pub const fn unnamed(kind: SectionKind) -> Self {
        Self {
            name: "",
            alias: "",
            heading: "",
            closing_whitespace: "",
            origin: "",
            front_matter_paths: "",
            kind,
            level: 0,
            locked: false,
            is_whole_document: false,
        }
    }
}

impl<S> SectionInfo<S> {
    /// The same metadata with another string type.
    pub fn map<'a, T>(&'a self, convert: impl Fn(&'a S) -> T) -> SectionInfo<T> {
        SectionInfo {
            name: convert(&self.name),
            alias: convert(&self.alias),
            heading: convert(&self.heading),
            closing_whitespace: convert(&self.closing_whitespace),
            origin: convert(&self.origin),
            front_matter_paths: convert(&self.front_matter_paths),
            kind: self.kind,
            level: self.level,
            locked: self.locked,
            is_whole_document: self.is_whole_document,
        }
    }
}

/// How a section is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionKind {
    /// Trimmed, under its heading, after a blank line.
    Headed,
    /// One section of a document, written verbatim.
    Document,
    /// A document that has not been split at its headings yet.
    Unsplit,
    /// The rendering of the session fields.
    Session,
    /// The rendering of the context fields.
    Context,
}

impl SectionKind {
    /// Whether the text keeps its own layout.
    pub const fn is_document(self) -> bool {
        matches!(self, Self::Document | Self::Unsplit)
    }

    /// Whether this is the session or the context section, which edits cannot target.
    pub const fn is_field_section(self) -> bool {
        matches!(self, Self::Session | Self::Context)
    }
}

/// One text item of a section.
#[derive(Clone, Copy, Debug)]
pub struct TextItem<'a> {
    /// How the item is laid out.
    pub kind: ItemKind,
    /// The text. For a dynamic item, this is the template source until a session is rendered.
    pub text: &'a str,
    /// How many bytes at each end are static text, and can therefore be trimmed.
    pub trim_limits: TrimLimits,
    /// `Some` if the item uses session fields, or is a document's tail and uses context fields.
    pub dynamic: Option<Dynamic<&'a str>>,
}

/// An item's dependency on the session. `S` is the string type.
#[derive(Clone, Copy, Debug)]
pub struct Dynamic<S> {
    /// The index of the generated function that renders the item.
    pub render_fn_index: usize,
    /// The source text of the first interpolation or block tag that uses a session field.
    pub interpolation: S,
    /// The session fields that the item uses, separated by spaces.
    pub field_names: S,
    /// The output of [`encode_field_uses`](crate::encode_field_uses), for reports.
    pub field_uses: S,
}

impl<S> Dynamic<S> {
    /// The same dependency with another string type.
    pub fn map<'a, T>(&'a self, convert: impl Fn(&'a S) -> T) -> Dynamic<T> {
        Dynamic {
            render_fn_index: self.render_fn_index,
            interpolation: convert(&self.interpolation),
            field_names: convert(&self.field_names),
            field_uses: convert(&self.field_uses),
        }
    }
}

/// How a text item is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// Separated from adjacent items by a blank line.
    Paragraph,
    /// An item of a list.
    Bullet,
    /// An example that is a single string.
    Example,
    /// The user message of an example. An [`Assistant`](Self::Assistant) item follows it.
    User,
    /// The assistant message of an example.
    Assistant,
    /// A document's heading and the blank lines after it.
    Heading,
    /// The text of a document's section.
    Body,
    /// The whitespace that ends a document's section.
    TrailingWhitespace,
}

impl ItemKind {
    /// Whether the item is part of a document, and is therefore written unchanged.
    pub const fn is_verbatim(self) -> bool {
        matches!(self, Self::Heading | Self::Body | Self::TrailingWhitespace)
    }
}
