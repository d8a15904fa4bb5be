//! Finds and decodes the records that `prompt-macros/src/expand/record.rs` emits.

use std::cell::OnceCell;

use anyhow::Result;
use prompt_layout::{RECORD_FORMAT, RECORD_MARKER, RecordField, read_record};

use super::details::{Details, RecordedItems};
use super::model::{Prompt, create_version_error};

/// The prompts that a crate declares, from the bytes of its `.rmeta` file.
pub(crate) fn read_records(rmeta: &[u8]) -> Result<Vec<Prompt>> {
    let mut prompts = Vec::new();
    for offset in memchr::memmem::find_iter(rmeta, RECORD_MARKER) {
        let fields = read_record(&rmeta[offset + RECORD_MARKER.len()..]).unwrap_or_default();
        // A crate can also contain the marker alone, as `prompt-layout` does.
        let [format, library_version, fields @ ..] = &fields[..] else { continue };
        let prompt =
            decode_prompt(&library_version.text, fields).filter(|_| format.text == RECORD_FORMAT);
        prompts.push(prompt.ok_or_else(|| create_version_error(&library_version.text))?);
    }
    Ok(prompts)
}

/// The package's own library computed the template and its tiers, so they are exact for any version.
fn decode_prompt(library_version: &str, fields: &[RecordField]) -> Option<Prompt> {
    let (header, item_fields) = fields.split_first_chunk()?;
    let [module, name, file, line, template, prefix_len, cached_len, shared_count, encoded_items] =
        header.each_ref().map(|field| field.text.as_str());
    let cached_text = template.get(..cached_len.parse().ok()?)?;
    let prefix = cached_text.get(..prefix_len.parse().ok()?)?;
    let items = RecordedItems {
        encoded_items,
        fields: item_fields,
        has_shared_fields: shared_count != "0",
    };
    Some(Prompt {
        name: name.to_owned(),
        path: format!("{module}::{name}"),
        type_name: name.to_owned(),
        file: file.to_owned(),
        line: line.parse().ok()?,
        template: template.to_owned(),
        prefix_len: prefix.len(),
        cached_len: cached_text.len(),
        library_version: library_version.to_owned(),
        details: Details::decode(name, template, prefix, &items),
        tokens: OnceCell::new(),
    })
}

#[cfg(test)]
mod tests {
    use prompt_layout::{RecordPart, write_record};

    use super::*;

    fn create_record(format: &'static str) -> Vec<u8> {
        let texts = [
            format,
            "9.0.0",
            "app",
            "Clerk",
            "lib.rs",
            "3",
            "A\n\nB",
            "1",
            "1",
            "0",
            "new encoding",
        ];
        let fields = texts.map(|text| RecordPart::Field(vec![RecordPart::Text(text)].leak()));
        let mut bytes = vec![0; write_record(&fields, &mut [])];
        write_record(&fields, &mut bytes);
        bytes
    }

    #[test]
    fn another_item_encoding_prevents_only_show() {
        let prompts = read_records(&create_record(RECORD_FORMAT)).unwrap();
        assert_eq!(prompts[0].get_tiers().map(|(_, range)| range), [0..1, 1..1, 3..4]);
        let error = prompts[0].get_details().err().unwrap();
        assert!(error.to_string().contains("cargo install cargo-prompt@9.0.0"), "{error}");
    }

    #[test]
    fn another_record_format_is_an_error_that_names_the_version() {
        let error = read_records(&create_record("999")).err().unwrap();
        assert!(error.to_string().contains("cargo install cargo-prompt@9.0.0"), "{error}");
    }
}
