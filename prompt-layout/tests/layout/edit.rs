//! The edit rules.

use prompt_layout::ItemKind::*;
use prompt_layout::*;

type Section = EditableSection<&'static str>;

fn build_section(
    kind: SectionKind,
    name: &'static str,
    items: &[(ItemKind, &'static str)],
) -> Section {
    EditableSection { items: items.to_vec(), ..EditableSection::new(kind, name, "") }
}

fn split_document(text: &'static str) -> Vec<Section> {
    let document = build_section(SectionKind::Unsplit, "document", &[]);
    let convert = |outline: OutlineSection| Section {
        items: outline.item_ranges().map(|(kind, range)| (kind, &text[range])).collect(),
        ..Section::from_info(outline.into_info(&document.info))
    };
    parse_outline(&text).into_iter().map(convert).collect()
}

/// The text of `document` after each edit has added the paragraph `X`, or cleared its section.
fn apply_edits(document: &'static str, edits: &[(EditKind, &str)]) -> String {
    let mut sections = split_document(document);
    for &(edit, name) in edits {
        let index = find_section(&sections, name).unwrap();
        edit_section(
            &mut sections,
            index,
            edit,
            (edit != EditKind::Clear).then_some((Paragraph, "X")),
        );
    }
    drop_removed_sections(&mut sections);
    layout_to_string(
        &flatten_sections(&sections, |kind, text| LayoutItem::text(kind, text)),
        &mut [],
    )
    .0
}

#[test]
fn standard_sections_have_headings() {
    assert_eq!(["output", "tone"].map(get_standard_heading), [Some("## Output"), None]);
}

#[test]
fn section_and_item_kinds_are_classified() {
    use SectionKind::*;
    let kinds = [Headed, Document, Unsplit, Session, Context];
    assert_eq!(kinds.map(SectionKind::is_document), [false, true, true, false, false]);
    assert_eq!(kinds.map(SectionKind::is_field_section), [false, false, false, true, true]);
    assert_eq!([ItemKind::Heading, Body, TrailingWhitespace].map(ItemKind::is_verbatim), [true; 3]);
    assert_eq!(
        [Paragraph, Bullet, Example, User, Assistant].map(ItemKind::is_verbatim),
        [false; 5]
    );
}

#[test]
fn an_edit_converts_items_according_to_its_section() {
    for (name, last_kind, edit, expected) in [
        ("examples", Example, EditKind::Append, &[Example, Example, Example, User][..]),
        ("examples", Example, EditKind::Replace, &[Example, Example, User]),
        ("output", Bullet, EditKind::Append, &[Bullet, Bullet, Bullet, User]),
        ("output", Bullet, EditKind::AppendParagraph, &[Bullet, Paragraph, Bullet, User]),
        ("output", Bullet, EditKind::Replace, &[Paragraph, Bullet, User]),
        ("output", Paragraph, EditKind::Append, &[Paragraph, Paragraph, Bullet, User]),
    ] {
        let mut sections = [build_section(SectionKind::Headed, name, &[(last_kind, "x")])];
        edit_section(&mut sections, 0, edit, [(Paragraph, "a"), (Bullet, "b"), (User, "c")]);
        let kinds: Vec<_> = sections[0].items.iter().map(|(kind, _)| *kind).collect();
        assert_eq!(kinds, expected, "{name} {edit:?}");
    }
}

const NESTED: &str = "# T\n\nt\n\n## A\na\n### B\n\nb\n\n#### C\n\nc\n\n\n## D\n\nd\n\n### E\ne\n";

#[test]
fn replacing_or_clearing_covers_subsections_and_appending_precedes_them() {
    use EditKind::*;
    for (edits, old, new) in [
        (&[(Replace, "a")][..], "a\n### B\n\nb\n\n#### C\n\nc", "X"),
        (&[(Clear, "a")], "## A\na\n### B\n\nb\n\n#### C\n\nc\n\n\n", ""),
        (&[(Replace, "b")], "b\n\n#### C\n\nc", "X"),
        (&[(Replace, "d")], "d\n\n### E\ne", "X"),
        (&[(Append, "a")], "a\n", "a\n\nX\n"),
        (&[(Replace, "identity")], "t\n", "X\n"),
        (&[(Replace, "t")], "t\n", "X\n"),
        (&[(Clear, "t")], "# T\n\nt\n\n", ""),
        (&[(Replace, "d"), (Append, "e")], "d\n\n### E\ne", "X\n\n### E\nX"),
    ] {
        assert_eq!(NESTED.matches(old).count(), 1, "{old:?}");
        assert_eq!(apply_edits(NESTED, edits), NESTED.replace(old, new).trim_end(), "{edits:?}");
    }
}

#[test]
fn a_locked_subsection_prevents_replacement_of_its_ancestors_except_the_title() {
    let mut sections = split_document(NESTED);
    sections[3].info.locked = true;
    let results = [0, 1, 2, 3, 4].map(|index| check_replacement(&sections, index, ""));
    let locked = Err(EditError::Locked(3));
    assert_eq!(results, [Ok(()), locked, locked, locked, Ok(())]);
    assert_eq!(find_locked_section(&sections), Some(3));
}

#[test]
fn identity_cannot_be_replaced_if_it_is_the_whole_document() {
    for (text, name, expected) in [
        ("Role.", "identity", Err(EditError::WholeDocument)),
        ("# T\n\nRole.\n\nRule.", "identity", Err(EditError::WholeDocument)),
        ("# T\nRole.\n- Rule.", "identity", Err(EditError::WholeDocument)),
        ("# T\n\nRole.\n\nRule.", "t", Ok(())),
        ("# T\n\nRole,\nwrapped.", "identity", Ok(())),
        ("# Identity\n\nRole.\n\nMore.", "identity", Ok(())),
        ("Role.\n\nMore.\n\n# Rules", "identity", Ok(())),
    ] {
        assert_eq!(check_replacement(&split_document(text), 0, name), expected, "{text:?}");
    }
}

#[test]
fn a_section_is_inserted_in_the_standard_order() {
    let get_index = |kind, name| {
        let mut sections = ["instructions", "custom", "examples"]
            .map(|name| build_section(kind, name, &[]))
            .to_vec();
        sections.push(build_section(SectionKind::Context, "context", &[]));
        let index = add_section(&mut sections, build_section(SectionKind::Headed, name, &[]));
        assert_eq!((sections.len(), &*sections[index].info.name), (5, name));
        index
    };
    let indexes = ["identity", "output", "tone"].map(|name| get_index(SectionKind::Headed, name));
    assert_eq!(indexes, [0, 2, 3]);
    assert_eq!(get_index(SectionKind::Document, "identity"), 3);
    let mut sections = vec![build_section(SectionKind::Headed, "a", &[])];
    assert_eq!(add_section(&mut sections, build_section(SectionKind::Headed, "b", &[])), 1);
}

#[test]
fn sections_flatten_to_layout_items() {
    let sections = [
        build_section(SectionKind::Headed, "a", &[(Bullet, "1"), (Paragraph, "2")]),
        build_section(SectionKind::Session, "b", &[]),
    ];
    let dynamic =
        Dynamic { render_fn_index: 7, interpolation: "{{ x }}", field_names: "x", field_uses: "" };
    let items = flatten_sections(&sections, |kind, text| LayoutItem::dynamic(kind, text, dynamic));
    let summary = items.iter().map(|item| match item {
        LayoutItem::Section(section) => format!("{} {:?}", section.name, section.kind),
        LayoutItem::Text(text) => format!("{} {:?}", item.as_str(), text.kind),
    });
    assert_eq!(Vec::from_iter(summary), ["a Headed", "1 Bullet", "2 Paragraph", "b Session"]);
    assert_eq!(items[1].as_dynamic().map(|dynamic| dynamic.render_fn_index), Some(7));
    assert!(items[0].as_dynamic().is_none() && items[0].as_str().is_empty());
}
