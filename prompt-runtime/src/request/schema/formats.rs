//! The values of the `format` keyword that are enforced. Any other is an annotation.

use core::net::{Ipv4Addr, Ipv6Addr};
use core::ops::RangeInclusive;

/// The range of an integer format, as schemars names Rust's types.
pub(super) fn get_integer_range(format: &str) -> Option<RangeInclusive<i128>> {
    let bits = match format.trim_start_matches('u').strip_prefix("int")? {
        "8" => 8,
        "16" => 16,
        "32" => 32,
        "64" | "" => 64,
        _ => return None,
    };
    let half = 1_i128 << (bits - 1);
    Some(if format.starts_with('u') { 0..=2 * half - 1 } else { -half..=half - 1 })
}

/// Returns an example of `format`, if `text` does not have that format.
pub(super) fn find_format_violation(format: &str, text: &str) -> Option<&'static str> {
    let (is_valid, example) = match format {
        "date" => (is_date(text), "2030-12-31"),
        "time" => (is_time(text), "23:59:00Z"),
        "date-time" => {
            let parts = text.split_once(['T', 't']);
            (
                parts.is_some_and(|(date, time)| is_date(date) && is_time(time)),
                "2030-12-31T23:59:00Z",
            )
        }
        "duration" => (is_duration(text), "P1DT12H"),
        "email" => (is_email(text), "name@example.com"),
        "hostname" => (is_hostname(text), "example.com"),
        "ipv4" => (text.parse::<Ipv4Addr>().is_ok(), "192.0.2.1"),
        "ipv6" => (text.parse::<Ipv6Addr>().is_ok(), "2001:db8::1"),
        "uri" => (is_uri(text), "https://example.com/page"),
        "uuid" => (is_uuid(text), "123e4567-e89b-12d3-a456-426614174000"),
        _ => return None,
    };
    (!is_valid).then_some(example)
}

/// Parses decimal fields that have the given widths.
fn parse_fields<const N: usize>(
    text: &str,
    separator: char,
    widths: [usize; N],
) -> Option<[u32; N]> {
    let mut fields = text.split(separator);
    let mut numbers = [0; N];
    for (number, width) in numbers.iter_mut().zip(widths) {
        let field = fields.next().filter(|field| field.len() == width && is_digits(field))?;
        *number = field.parse().ok()?;
    }
    fields.next().is_none().then_some(numbers)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_date(text: &str) -> bool {
    let Some([year, month, day]) = parse_fields(text, '-', [4, 2, 2]) else { return false };
    let day_count = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    (1..=day_count).contains(&day)
}

fn is_time(text: &str) -> bool {
    let Some(index) = text.find(['Z', 'z', '+', '-']) else { return false };
    let (time, offset) = text.split_at(index);
    let (time, fraction) = time.split_once('.').unwrap_or((time, "0"));
    let is_valid_offset = match offset.strip_prefix(['+', '-']) {
        Some(offset) => matches!(parse_fields(offset, ':', [2, 2]), Some([0..24, 0..60])),
        None => offset.len() == 1,
    };
    is_valid_offset
        && is_digits(fraction)
        && matches!(parse_fields(time, ':', [2, 2, 2]), Some([0..24, 0..60, 0..=60]))
}

fn is_duration(text: &str) -> bool {
    let has_units = |part: &str, units: &str| {
        let mut units = units.chars();
        part.split_inclusive(char::is_alphabetic).all(|field| {
            let number = units.find_map(|unit| field.strip_suffix(unit));
            number.is_some_and(|number| number.splitn(2, '.').all(is_digits))
        })
    };
    let Some(fields) = text.strip_prefix('P') else { return false };
    let (date, time) = fields.split_once('T').unwrap_or((fields, ""));
    !text.ends_with(['P', 'T']) && has_units(date, "YMWD") && has_units(time, "HMS")
}

fn is_email(text: &str) -> bool {
    let is_atom = |atom: &str| {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-/=?^_`{|}~".contains(c);
        !atom.is_empty() && atom.chars().all(is_allowed)
    };
    let Some((local, domain)) = text.rsplit_once('@') else { return false };
    let is_quoted = local.len() >= 2 && local.starts_with('"') && local.ends_with('"');
    let is_address = domain.starts_with('[') && domain.ends_with(']');
    (is_quoted || local.split('.').all(is_atom)) && (is_address || is_hostname(domain))
}

fn is_hostname(text: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
            && label.trim_matches('-') == label
    };
    text.len() <= 253 && text.split('.').all(is_label)
}

fn is_uri(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else { return false };
    scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        && !rest.contains(|c: char| c.is_whitespace() || c.is_control() || "\"<>\\".contains(c))
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}
