//! Encodes a prompt's metadata as one string, which compiles much faster than a constant table.
//!
//! A number is its decimal digits and a colon. A string is its length, as a number, and its bytes.

use alloc::string::String;
use alloc::vec::Vec;

use crate::item::{Dynamic, ItemKind, LayoutItem, SectionInfo, SectionKind, TextItem};
use crate::whitespace::TrimLimits;

const SECTION_KINDS: [SectionKind; 5] = [
    SectionKind::Headed,
    SectionKind::Document,
    SectionKind::Unsplit,
    SectionKind::Session,
    SectionKind::Context,
];
const ITEM_KINDS: [ItemKind; 8] = [
    ItemKind::Paragraph,
    ItemKind::Bullet,
    ItemKind::Example,
    ItemKind::User,
    ItemKind::Assistant,
    ItemKind::Heading,
    ItemKind::Body,
    ItemKind::TrailingWhitespace,
];

/// Writes values for a [`Decoder`] to read in the same order.
#[derive(Default)]
pub struct Encoder(pub String);

impl Encoder {
    /// Appends a number.
    pub fn write_number(&mut self, number: usize) {
        self.0.push_str(&alloc::format!("{number}:"));
    }

    /// Appends a Boolean.
    pub fn write_flag(&mut self, flag: bool) {
        self.0.push_str(if flag { "1:" } else { "0:" });
    }

    /// Appends a string.
    pub fn write_text(&mut self, text: &str) {
        self.write_number(text.len());
        self.0.push_str(text);
    }

    /// Appends unrendered items. They contain no values, so their trim limits are not encoded.
    pub fn write_items(&mut self, items: &[LayoutItem<'_>]) {
        self.write_number(items.len());
        for item in items {
            self.write_flag(item.as_section().is_some());
            match item {
                LayoutItem::Section(info) => self.write_section(info),
                LayoutItem::Text(text) => self.write_text_item(text),
            }
        }
    }

    fn write_section(&mut self, info: &SectionInfo<&str>) {
        self.write_text(info.name);
        self.write_text(info.alias);
        self.write_text(info.heading);
        self.write_text(info.closing_whitespace);
        self.write_text(info.origin);
        self.write_text(info.front_matter_paths);
        self.write_number(info.kind as usize);
        self.write_number(info.level.into());
        self.write_flag(info.locked);
        self.write_flag(info.is_whole_document);
    }

    fn write_text_item(&mut self, item: &TextItem<'_>) {
        self.write_number(item.kind as usize);
        self.write_text(item.text);
        self.write_flag(item.dynamic.is_some());
        if let Some(dynamic) = item.dynamic {
            self.write_number(dynamic.render_fn_index);
            self.write_text(dynamic.interpolation);
            self.write_text(dynamic.field_names);
            self.write_text(dynamic.field_uses);
        }
    }
}

/// Reads the output of an [`Encoder`]. Each method returns `None` for invalid input.
pub struct Decoder<'a>(pub &'a str);

impl<'a> Decoder<'a> {
    /// Reads a number.
    #[inline]
    pub fn read_number(&mut self) -> Option<usize> {
        // Most numbers are flags, kinds and the lengths of empty strings.
        if let [digit @ b'0'..=b'9', b':', ..] = self.0.as_bytes() {
            self.0 = &self.0[2..];
            return Some(usize::from(digit - b'0'));
        }
        let (digits, rest) = self.0.split_at(self.0.bytes().position(|byte| byte == b':')?);
        self.0 = &rest[1..];
        digits.parse().ok()
    }

    /// Reads a Boolean.
    #[inline]
    pub fn read_flag(&mut self) -> Option<bool> {
        Some(self.read_number()? == 1)
    }

    /// Reads a string.
    #[inline]
    pub fn read_text(&mut self) -> Option<&'a str> {
        let len = self.read_number()?;
        let (text, rest) = self.0.split_at_checked(len)?;
        self.0 = rest;
        Some(text)
    }

    /// Reads a list of items.
    pub fn read_items(&mut self) -> Option<Vec<LayoutItem<'a>>> {
        let item_count = self.read_number()?;
        let mut items = Vec::with_capacity(item_count.min(self.0.len()));
        for _ in 0..item_count {
            if self.read_flag()? {
                items.push(LayoutItem::Section(self.read_section()?));
            } else {
                items.push(LayoutItem::Text(self.read_text_item()?));
            }
        }
        Some(items)
    }

    fn read_section(&mut self) -> Option<SectionInfo<&'a str>> {
        Some(SectionInfo {
            name: self.read_text()?,
            alias: self.read_text()?,
            heading: self.read_text()?,
            closing_whitespace: self.read_text()?,
            origin: self.read_text()?,
            front_matter_paths: self.read_text()?,
            kind: *SECTION_KINDS.get(self.read_number()?)?,
            level: self.read_number()?.try_into().ok()?,
            locked: self.read_flag()?,
            is_whole_document: self.read_flag()?,
        })
    }

    fn read_text_item(&mut self) -> Option<TextItem<'a>> {
        let kind = *ITEM_KINDS.get(self.read_number()?)?;
        let text = self.read_text()?;
        let mut dynamic = None;
        if self.read_flag()? {
            dynamic = Some(Dynamic {
                render_fn_index: self.read_number()?,
                interpolation: self.read_text()?,
                field_names: self.read_text()?,
                field_uses: self.read_text()?,
            });
        }
        Some(TextItem { kind, text, trim_limits: TrimLimits::ALL, dynamic })
    }
}
