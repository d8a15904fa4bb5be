//! Functions that several lints use.

use prompt_layout::ItemKind;

use crate::source::SourceSpan;
use crate::template::{Node, visit_nodes};

pub(super) fn is_example(kind: ItemKind, section_name: &str) -> bool {
    matches!(kind, ItemKind::Example | ItemKind::User | ItemKind::Assistant)
        || section_name.contains("example")
}

/// The static text of `nodes`, in all branches.
pub(super) fn collect_static_text(nodes: &[Node]) -> Vec<&SourceSpan> {
    let mut texts = Vec::new();
    visit_nodes(nodes, &mut |node| {
        if let Node::Text(text) = node {
            texts.push(&text.source);
        }
    });
    texts
}

/// Whether `len` consecutive bytes satisfy `predicate`. It skips most bytes, which matters because
/// a macro is built without optimisation.
pub(super) fn has_run(text: &str, len: usize, predicate: fn(u8) -> bool) -> bool {
    let bytes = text.as_bytes();
    let mut end = len;
    while end <= bytes.len() {
        let mut start = end;
        while predicate(bytes[start - 1]) {
            start -= 1;
            if end - start == len {
                return true;
            }
        }
        end = start + len;
    }
    false
}
