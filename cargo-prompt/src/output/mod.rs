//! Formats results as terminal text, Markdown or JSON.

mod escape;
mod formatter;
mod json;
mod lines;
mod markdown;
mod summary;
mod terminal;

pub(crate) use terminal::format_error;

use self::formatter::Formatter;
use crate::arguments::Format;

pub(crate) fn create_formatter(format: Format) -> Box<dyn Formatter> {
    match format {
        Format::Text => Box::new(terminal::Terminal::detect()),
        Format::Markdown => Box::new(markdown::Markdown),
        Format::Json => Box::new(json::Json),
    }
}
