//! Parses XML tags one character at a time, so that each branch of a template can resume from one state.

use prompt_layout::is_tag_name_char;

use super::plan::TagName;
use super::steps::StepPosition;

#[derive(Clone, Default, PartialEq)]
pub(super) enum MarkupState {
    #[default]
    Prose,
    /// After `<` and whitespace. That is not a tag of the template, but a value could complete one.
    SpacedBracket {
        bracket: StepPosition,
        is_in_name: bool,
    },
    Tag(Box<PartialTag>),
}

/// A tag whose `>` has not been read. Until then, it may still be prose.
#[derive(Clone, PartialEq)]
pub(super) struct PartialTag {
    bracket: StepPosition,
    is_closing: bool,
    /// `None` if it depends on a value.
    name: Option<TagName>,
    state: TagState,
    previous: char,
    /// The step of its first interpolation that is outside quotes.
    unquoted_step: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum TagState {
    BeforeName,
    Name,
    BetweenAttributes,
    BeforeValue,
    UnquotedValue,
    QuotedValue(u8),
}

pub(super) enum TagEvent {
    /// An opening tag is emitted when its name ends, so that a malformed one still counts. A
    /// closing tag is emitted at its `>`, and so is the end of a self-closing tag.
    Tag { name: TagName, bracket: StepPosition, is_closing: bool },
    /// The interpolation at this step is in a complete tag, outside quotes.
    UnquotedValue(usize),
}

/// The escaping that an interpolation needs because of an unfinished tag before it.
pub(super) enum EscapeRequirement {
    None,
    /// It is in an attribute with this quote.
    Attribute(u8),
    /// It could complete the `<` at this position into a tag.
    Bracket(StepPosition),
}

impl MarkupState {
    pub(super) fn feed_char(
        &mut self,
        c: char,
        position: StepPosition,
        emit: &mut impl FnMut(TagEvent),
    ) {
        let is_continuation = match self {
            Self::Prose => false,
            Self::SpacedBracket { is_in_name, .. } => {
                let is_before_name = !*is_in_name && (c.is_whitespace() || c == '/');
                *is_in_name = !is_before_name;
                is_before_name || is_tag_name_char(c)
            }
            Self::Tag(tag) if tag.state == TagState::BeforeName && c.is_whitespace() => {
                *self = Self::SpacedBracket { bracket: tag.bracket, is_in_name: false };
                true
            }
            Self::Tag(tag) => tag.feed_char(c, emit),
        };
        if !is_continuation {
            *self =
                if c == '<' { Self::Tag(Box::new(PartialTag::new(position))) } else { Self::Prose };
        }
    }

    pub(super) fn feed_constant(&mut self, id: usize) {
        if let Self::Tag(tag) = self {
            tag.feed_value(Some(TagName::Constant(id)));
        }
    }

    pub(super) fn feed_interpolation(&mut self, step: usize, is_raw: bool) -> EscapeRequirement {
        let tag = match self {
            Self::Prose => return EscapeRequirement::None,
            Self::SpacedBracket { bracket, .. } => return EscapeRequirement::Bracket(*bracket),
            Self::Tag(tag) => tag,
        };
        tag.feed_value(None);
        if let TagState::QuotedValue(quote) = tag.state {
            return EscapeRequirement::Attribute(quote);
        }
        if !is_raw {
            tag.unquoted_step.get_or_insert(step);
        }
        match tag.state {
            TagState::Name => EscapeRequirement::Bracket(tag.bracket),
            _ => EscapeRequirement::None,
        }
    }
}

impl PartialTag {
    fn new(bracket: StepPosition) -> Self {
        Self {
            bracket,
            is_closing: false,
            name: Some(TagName::Literal(String::new())),
            state: TagState::BeforeName,
            previous: '<',
            unquoted_step: None,
        }
    }

    /// Reads a constant or an interpolation. `name` is its name if it starts the tag's name.
    fn feed_value(&mut self, name: Option<TagName>) {
        match self.state {
            TagState::BeforeName => {
                self.name = name;
                self.state = TagState::Name;
            }
            TagState::Name => self.name = None,
            TagState::BeforeValue => self.state = TagState::UnquotedValue,
            TagState::BetweenAttributes | TagState::UnquotedValue | TagState::QuotedValue(_) => {}
        }
        self.previous = '_';
    }

    /// Returns whether the tag continues.
    fn feed_char(&mut self, c: char, emit: &mut impl FnMut(TagEvent)) -> bool {
        let previous = std::mem::replace(&mut self.previous, c);
        match self.state {
            TagState::BeforeName if c == '/' && !self.is_closing => self.is_closing = true,
            TagState::BeforeName if !c.is_alphabetic() && c != '_' => return false,
            TagState::BeforeName | TagState::Name if is_tag_name_char(c) => {
                self.state = TagState::Name;
                match &mut self.name {
                    Some(TagName::Literal(name)) => name.push(c),
                    name => *name = None,
                }
            }
            TagState::BeforeName | TagState::Name => {
                self.state = TagState::BetweenAttributes;
                if !self.is_closing {
                    self.emit_tag(false, emit);
                }
                return self.feed_attribute_char(c, previous, emit);
            }
            _ => return self.feed_attribute_char(c, previous, emit),
        }
        true
    }

    fn emit_tag(&self, is_closing: bool, emit: &mut impl FnMut(TagEvent)) {
        if let Some(name) = self.name.clone() {
            emit(TagEvent::Tag { name, bracket: self.bracket, is_closing });
        }
    }

    fn feed_attribute_char(
        &mut self,
        c: char,
        previous: char,
        emit: &mut impl FnMut(TagEvent),
    ) -> bool {
        use TagState::{BeforeValue, BetweenAttributes, QuotedValue, UnquotedValue};
        self.state = match (self.state, c) {
            (_, '\n') if previous == '\n' => return false,
            (QuotedValue(quote), _) if c == char::from(quote) => BetweenAttributes,
            (QuotedValue(quote), _) => QuotedValue(quote),
            (_, '<') => return false,
            (_, '>') => {
                if let Some(step) = self.unquoted_step {
                    emit(TagEvent::UnquotedValue(step));
                }
                if self.is_closing || previous == '/' {
                    self.emit_tag(true, emit);
                }
                return false;
            }
            (BeforeValue, '"' | '\'') => QuotedValue(c as u8),
            (BeforeValue, _) if c.is_whitespace() => BeforeValue,
            (_, _) if c.is_whitespace() => BetweenAttributes,
            (BeforeValue | UnquotedValue, _) => UnquotedValue,
            (_, '=') => BeforeValue,
            (_, ',' | ';') if matches!(previous, '"' | '\'') => BetweenAttributes,
            (_, _) if is_tag_name_char(c) || c == '/' => BetweenAttributes,
            _ => return false,
        };
        true
    }
}
