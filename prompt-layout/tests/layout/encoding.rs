//! Encoding layout items as one string.

use prompt_layout::{Decoder, Dynamic, Encoder, ItemKind, LayoutItem, SectionInfo, SectionKind};

fn build_sample_items() -> Vec<LayoutItem<'static>> {
    use {ItemKind::*, SectionKind::*};
    let sections = [Headed, Document, Unsplit, Session, Context].map(|kind| {
        LayoutItem::Section(SectionInfo {
            name: "12:",
            alias: "title",
            heading: "## 荷物",
            closing_whitespace: "\n",
            origin: "",
            front_matter_paths: "prompts/a.md\n",
            kind,
            level: kind as u8,
            locked: kind == Document,
            is_whole_document: kind == Unsplit,
        })
    });
    let kinds = [Paragraph, Bullet, Example, User, Assistant, Heading, Body, TrailingWhitespace];
    let texts = kinds.map(|kind| LayoutItem::text(kind, "3:é"));
    let dynamic = Dynamic {
        render_fn_index: 1000,
        interpolation: "{{ a }}",
        field_names: "a b",
        field_uses: "5:",
    };
    let dynamic = LayoutItem::dynamic(Bullet, "Hi {{ a }} {{ b }}", dynamic);
    sections.into_iter().chain(texts).chain([dynamic]).collect()
}

#[test]
fn items_round_trip() {
    let items = build_sample_items();
    let mut encoder = Encoder::default();
    encoder.write_items(&items);
    encoder.write_number(7);
    let mut decoder = Decoder(&encoder.0);
    assert_eq!(format!("{:?}", decoder.read_items().unwrap()), format!("{items:?}"));
    assert_eq!((decoder.read_number(), decoder.read_number()), (Some(7), None));
}

#[test]
fn truncated_or_invalid_input_decodes_to_none() {
    let mut encoder = Encoder::default();
    encoder.write_items(&build_sample_items());
    for (offset, _) in encoder.0.char_indices() {
        assert!(Decoder(&encoder.0[..offset]).read_items().is_none(), "{offset}");
    }
    for text in
        ["x:", "99999999999999999999999:", "18446744073709551615:", "1:0:8:0:0:", "1:0:0:1:é0:"]
    {
        assert!(Decoder(text).read_items().is_none(), "{text}");
    }
}
