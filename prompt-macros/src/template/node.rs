//! The nodes of a template tree.

use std::collections::BTreeMap;

use syn::{Expr, Pat};

use super::filter::FilterKind;
use super::syntax::Syntax;
use crate::source::SourceSpan;

/// `marker!(index, code)` in a tag's expression is code that was inlined from another tag.
pub(crate) const DEFINITION_MARKER: &str = "__prompt_definition";

/// The output of a front end.
pub(crate) struct ParsedTemplate {
    pub(crate) nodes: Vec<Node>,
    /// False after an error that may have removed a tag that binds a name.
    pub(crate) is_complete: bool,
}

pub(crate) enum Node {
    Text(StaticText),
    /// The index of a constant string, and the source text of its interpolation.
    Constant(usize, String),
    /// The source text of a block tag that generates no code, such as `{% raw %}` or `{% set %}`.
    RawTag(String),
    Interpolation(Box<Interpolation>),
    Block(ControlBlock),
    /// Default field rendering.
    FieldList(FieldList),
}

pub(crate) struct StaticText {
    pub(crate) source: SourceSpan,
    /// Whether the lints about the native syntax skip it.
    pub(crate) is_verbatim: bool,
}

/// An interpolation or a block tag, with its delimiters.
pub(crate) struct Tag {
    pub(crate) source: SourceSpan,
    /// Its text in `TEMPLATE`, which includes the whitespace that it removes.
    pub(crate) source_text: String,
    /// The fields that its expression uses, after name resolution.
    pub(crate) fields: Vec<String>,
    pub(crate) syntax: Syntax,
    /// The tags whose code its expression inlines, by the index in each [`DEFINITION_MARKER`].
    pub(crate) definitions: BTreeMap<usize, SourceSpan>,
}

pub(crate) struct Interpolation {
    pub(crate) tag: Tag,
    pub(crate) value: FilteredExpr,
    /// Whether it only names a string or number field, and so cannot cause a type error.
    pub(crate) is_primitive: bool,
}

/// An expression and its filters.
pub(crate) struct FilteredExpr {
    pub(crate) expr: Expr,
    /// The source text of the expression.
    pub(crate) label: String,
    pub(crate) is_raw: bool,
    pub(crate) is_sorted: bool,
    /// The filters other than `raw` and `sorted`.
    pub(crate) filters: Vec<Filter>,
}

pub(crate) struct Filter {
    pub(crate) kind: FilterKind,
    pub(crate) argument: Option<Expr>,
}

/// An `if`, `for` or `match`, as the head of the first arm determines.
pub(crate) struct ControlBlock {
    pub(crate) arms: Vec<Arm>,
    pub(crate) end: Tag,
}

pub(crate) struct Arm {
    pub(crate) tag: Tag,
    pub(crate) head: ArmHead,
    /// The names that `head` binds, after name resolution.
    pub(crate) variables: Vec<String>,
    pub(crate) body: Vec<Node>,
}

pub(crate) enum ArmHead {
    If(Box<Expr>),
    /// The index of a constant condition.
    IfConstant(usize),
    Else,
    For(Box<Loop>),
    Match(Box<Expr>),
    When(Box<Pat>),
    /// A head whose error has been reported.
    Invalid,
}

pub(crate) struct Loop {
    pub(crate) pattern: Pat,
    pub(crate) items: FilteredExpr,
    pub(crate) uses_last: bool,
}

pub(crate) struct FieldList {
    pub(crate) open: String,
    pub(crate) close: String,
    pub(crate) fields: Vec<syn::Ident>,
    /// An equivalent template, for `TEMPLATE`.
    pub(crate) source: SourceSpan,
}

impl Tag {
    pub(crate) fn new(source: SourceSpan, syntax: Syntax) -> Self {
        let source_text = source.text().to_owned();
        Self { source, source_text, fields: Vec::new(), syntax, definitions: BTreeMap::new() }
    }

    /// The first occurrence of `word` in this tag, or else in a tag that it inlines.
    pub(crate) fn find_word(&self, word: &str) -> SourceSpan {
        let sources = [&self.source].into_iter().chain(self.definitions.values());
        let found = sources.map(|source| source.find_word(word)).find(|found| found.text() == word);
        found.unwrap_or_else(|| self.source.clone())
    }
}

impl FilteredExpr {
    /// An expression with no filters.
    pub(crate) fn new(expr: Expr, label: &str) -> Self {
        Self { expr, label: label.to_owned(), is_raw: false, is_sorted: false, filters: Vec::new() }
    }
}

impl Arm {
    pub(crate) fn new(tag: Tag, head: ArmHead, body: Vec<Node>) -> Self {
        Self { tag, head, variables: Vec::new(), body }
    }
}

impl Node {
    pub(crate) fn text(source: SourceSpan, is_verbatim: bool) -> Self {
        Self::Text(StaticText { source, is_verbatim })
    }

    /// Its first tag that is evaluated at run time.
    pub(crate) fn find_first_dynamic(&self) -> Option<&SourceSpan> {
        match self {
            Self::Text(_) | Self::Constant(..) | Self::RawTag(_) => None,
            Self::Interpolation(interpolation) => Some(&interpolation.tag.source),
            Self::FieldList(list) => Some(&list.source),
            Self::Block(block) => block.arms.iter().find_map(|arm| match arm.head {
                ArmHead::IfConstant(_) | ArmHead::Else => find_first_dynamic(&arm.body),
                _ => Some(&arm.tag.source),
            }),
        }
    }
}

impl ControlBlock {
    /// Whether constant evaluation selects its arm.
    pub(crate) fn is_constant(&self) -> bool {
        self.arms.iter().all(|arm| matches!(arm.head, ArmHead::IfConstant(_) | ArmHead::Else))
    }
}

pub(crate) fn find_first_dynamic(nodes: &[Node]) -> Option<&SourceSpan> {
    nodes.iter().find_map(Node::find_first_dynamic)
}

/// `nodes` for display, with constants by name and without comments and `raw` tags.
pub(crate) fn format_nodes(nodes: &[Node]) -> String {
    let mut text = String::new();
    for node in nodes {
        match node {
            Node::Text(StaticText { source, .. }) | Node::FieldList(FieldList { source, .. }) => {
                text.push_str(source.text());
            }
            Node::Constant(_, source_text) => text.push_str(source_text),
            Node::RawTag(_) => {}
            Node::Interpolation(interpolation) => text.push_str(&interpolation.tag.source_text),
            Node::Block(block) => {
                for arm in &block.arms {
                    text.push_str(&arm.tag.source_text);
                    text.push_str(&format_nodes(&arm.body));
                }
                text.push_str(&block.end.source_text);
            }
        }
    }
    text
}

/// Visits every node, in source order.
pub(crate) fn visit_nodes<'a>(nodes: &'a [Node], visit: &mut impl FnMut(&'a Node)) {
    for node in nodes {
        visit(node);
        if let Node::Block(block) = node {
            block.arms.iter().for_each(|arm| visit_nodes(&arm.body, visit));
        }
    }
}
