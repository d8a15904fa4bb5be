//! Applies `extra` to a serialized body, without parsing the members that it does not modify.

use alloc::string::String;
use alloc::vec::Vec;

use serde_json::Value;

use crate::request::error::{Error, Result};
use crate::request::json::{WriteJson, merge_patch};

/// `members` contains the offset of each `,"name":value` in `out`, in order.
pub(super) fn apply(
    out: &mut Vec<u8>,
    members: &[(&str, usize)],
    patches: &[&Value],
) -> Result<()> {
    let mut names: Vec<&str> = Vec::new();
    for patch in patches {
        let changes = patch
            .as_object()
            .ok_or_else(|| Error::invalid("`extra` takes a JSON object to merge into the body"))?;
        names.extend(changes.keys().map(String::as_str));
    }
    names.sort_unstable();
    names.dedup();

    // In reverse order, so that the remaining offsets stay valid.
    let mut end = out.len();
    for &(name, start) in members.iter().rev() {
        if let Ok(index) = names.binary_search(&name) {
            names.remove(index);
            let value = &out[start + name.len() + r#","":"#.len()..end];
            let value = str::from_utf8(value).expect("a body is UTF-8");
            out.splice(start..end, patch_member(name, Some(value.into()), patches));
        }
        end = start;
    }
    for name in names {
        out.write_raw(patch_member(name, None, patches));
    }
    Ok(())
}

/// Empty if the patches remove the member.
fn patch_member(name: &str, value: Option<String>, patches: &[&Value]) -> Vec<u8> {
    let changes = patches.iter().filter_map(|patch| patch.get(name));
    let mut member = Vec::new();
    if let Some(value) = changes.fold(value, |value, change| merge_patch(value.as_deref(), change))
    {
        member.write_raw(",").write_string(name).write_raw(":").write_raw(value);
    }
    member
}
