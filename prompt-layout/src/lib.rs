//! The logic that the `prompt!` macro, constant evaluation and run-time overrides share.
//!
//! A prompt is a flat list of [`LayoutItem`]s, and [`write_layout`] converts that list to bytes. The
//! macro calls it when all text is literal, the compiler calls it when the text refers to
//! constants, and the runtime calls it for sessions and overrides.
//!
//! This crate has no stable interface. Depend on `prompt-runtime`.

#![no_std]

extern crate alloc;

mod const_buffer;
mod const_string;
mod constant;
mod edit;
mod encoding;
mod field_use;
mod item;
mod markdown;
mod names;
mod record;
mod tags;
mod whitespace;
mod words;
mod write;

pub use const_string::{ConstString, TextTable, compute_text_offsets};
pub use constant::{contains_fence_marker, needs_normalizing, normalize_newlines, str_eq};
pub use edit::{
    EditError, EditKind, EditableSection, STANDARD_SECTIONS, add_section, check_replacement,
    drop_removed_sections, edit_section, find_locked_section, find_section, flatten_sections,
    get_standard_heading, get_subtree_range, group_sections, replace_all_sections,
};
pub use encoding::{Decoder, Encoder};
pub use field_use::{FieldUse, decode_field_uses, encode_field_uses};
pub use item::{Dynamic, ItemKind, LayoutItem, SectionInfo, SectionKind, TextItem};
pub use markdown::fence::{
    BlankLineFinder, FenceEvent, FenceTracker, find_last_blank_line, measure_longest_run,
};
pub use markdown::front_matter::measure_front_matter;
pub use markdown::headings::{Heading, find_headings};
pub use markdown::line::{BLOCK_TAG_PLACEHOLDER, VALUE_PLACEHOLDER, parse_atx_heading};
pub use markdown::outline::{DocumentText, OutlineSection, parse_outline};
pub use names::{find_nearest, format_suggestion, normalize_name, to_section_name};
pub use record::{
    RECORD_FORMAT, RECORD_MARKER, RECORD_VARIABLE, RecordField, RecordPart, read_record,
    write_record,
};
pub use tags::{find_outermost_elements, find_outermost_elements_at, is_tag_name_char};
pub use whitespace::{
    SEPARATOR, TrimLimits, ends_with_newline, find_next_indent, is_blank, may_end_newline,
    newline_len_at, trim_block,
};
pub use words::{case_fold, is_same_word, is_spaceless};
pub use write::{LayoutResult, layout_to_string, write_layout};

/// The XML tags of the default field rendering, which are escaped in its values.
pub const DEFAULT_RENDERING_TAGS: [&str; 2] = ["env", "session"];

/// The maximum size, in bytes, of a prompt's constants, and of text that constant evaluation scans.
pub const MAX_CONSTANT_BYTES: usize = 1 << 20;

/// The estimated token count for text of `bytes` bytes.
pub const fn estimated_tokens(bytes: usize) -> usize {
    bytes.div_ceil(4)
}
