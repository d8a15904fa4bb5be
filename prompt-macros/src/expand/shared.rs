//! Finds the nodes before which the text of `#[shared]` session fields ends.

use syn::ext::IdentExt;

use crate::compose::FieldUses;
use crate::template::{ArmHead, FilterKind, Node};

/// Whether the text from `node` on depends on one of `unshared` before any of the node is written.
/// A control block's own arms are checked when they are generated.
pub(super) fn starts_unshared_text(node: &Node, unshared: &[String]) -> bool {
    if unshared.is_empty() {
        return false;
    }
    let is_unshared = |field: &String| unshared.contains(field);
    match node {
        Node::FieldList(list) => {
            list.fields.iter().any(|name| is_unshared(&name.unraw().to_string()))
        }
        // With `fit`, the size of any value in the body decides whether an item is kept.
        Node::Block(block) if !has_budget(&block.arms[0].head) => {
            block.arms.iter().flat_map(|arm| &arm.tag.fields).any(is_unshared)
        }
        _ => FieldUses::new([node]).uses.iter().any(|tag_use| is_unshared(&tag_use.field)),
    }
}

fn has_budget(head: &ArmHead) -> bool {
    let ArmHead::For(each) = head else { return false };
    each.items.filters.iter().any(|filter| filter.kind == FilterKind::Fit)
}
