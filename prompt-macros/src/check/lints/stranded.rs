//! `stranded_text`: static text after the first session field, which conversations cannot share.

use crate::compose::{FieldUses, Model, StaticLayout};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::lint::STRANDED_TEXT;
use crate::template::find_first_dynamic;

const MAX_UNREPORTED_LEN: usize = 1024;

/// A diagnostic that applies if a prompt's prefix is shorter than `min_prefix_len`.
pub(crate) struct PrefixLint {
    pub(crate) resolved_index: usize,
    pub(crate) min_prefix_len: usize,
    pub(crate) diagnostic: Diagnostic,
}

/// `layout` is `None` if the prompt names a constant. The lint then goes to `deferred`.
pub(super) fn check_stranded_text(
    model: &Model,
    resolved_index: usize,
    layout: Option<&StaticLayout>,
    deferred: &mut Vec<PrefixLint>,
    diagnostics: &mut Diagnostics,
) {
    let sections = &model.resolved_prompts[resolved_index].sections;
    let templates = sections
        .iter()
        .filter(|section| !section.info.kind.is_field_section())
        .flat_map(|section| &section.items)
        .map(|(_, id)| &model.templates[*id]);
    let shared = model.session.as_ref().map_or(&[][..], |session| &session.shared);
    let mut first_use = None;
    let mut static_len = 0;
    // The offset of the first use of any field, which ends the constant prefix.
    let mut shared_start = None;
    for template in templates {
        // The nodes of an inherited template are text, so its parent has been checked instead.
        let is_inherited =
            template.dynamic.is_some() && find_first_dynamic(&template.nodes).is_none();
        if is_inherited && first_use.is_none() {
            return;
        }
        let uses = FieldUses::new(&template.nodes);
        for tag_use in &uses.uses {
            let offset = static_len + tag_use.static_offset;
            shared_start.get_or_insert(offset);
            if first_use.is_none() && !shared.contains(&tag_use.field) {
                first_use = Some((tag_use.tag, offset, &template.levels));
            }
        }
        static_len += uses.static_len;
    }
    let Some((first_tag, offset, Some(levels))) = first_use else { return };
    let stranded_len = static_len - offset;
    let shared_len = offset - shared_start.unwrap_or(offset);
    let prefix_len = layout.map(|layout| layout.prefix_len + shared_len);
    if stranded_len <= MAX_UNREPORTED_LEN.max(prefix_len.unwrap_or(shared_len)) {
        return;
    }
    let prefix_len = prefix_len.map_or("fewer".into(), |len| len.to_string());
    let message = format!(
        "{stranded_len} bytes of static text come after this session field, and {prefix_len} before it"
    );
    let diagnostic =
        Diagnostic::new(first_tag, message, "move the text that uses session fields to the end")
            .with_note("text after it is cached for one conversation, and text before it for all")
            .with_help("or mark the field `#[shared]`, if many conversations have the same value");
    let Some(diagnostic) = diagnostic.into_lint(STRANDED_TEXT, levels) else { return };
    if layout.is_some() {
        diagnostics.push(diagnostic);
    } else if deferred
        .iter()
        .all(|other| other.diagnostic.format_text() != diagnostic.format_text())
    {
        deferred.push(PrefixLint {
            resolved_index,
            min_prefix_len: stranded_len - shared_len,
            diagnostic,
        });
    }
}
