//! The native form of the block tags and filters of other template languages.

/// What to write for another language's block tag.
pub(super) fn suggest_for_tag(name: &str) -> Option<&'static str> {
    Some(match name {
        "set" | "let" | "with" | "assign" => {
            "compute the value in Rust and pass it as a field, or bind it with `{% if let x = value %}`"
        }
        "extends" | "block" => {
            "extend a prompt in Rust, with `struct Child: Parent;`, and replace its sections there"
        }
        "macro" | "call" | "import" | "from" => {
            r#"put the shared text in a file, and write `{% include "prompts/part.md" %}`"#
        }
        "elseif" | "elsif" => "write `{% elif condition %}`",
        "unless" => "write `{% if !condition %}`",
        "each" | "foreach" => "write `{% for item in items %}`",
        "end" => "name the block that it ends: `{% endif %}`, `{% endfor %}` or `{% endmatch %}`",
        "break" | "continue" => {
            "filter the loop instead: `{% for x in items.iter().filter(..) %}` or `.take(n)`"
        }
        "case" | "switch" => "write `{% match value %}` and `{% when pattern %}`",
        "filter" | "autoescape" => "put filters on each interpolation: `{{ value | trim }}`",
        "comment" => "write `{# .. #}`",
        "verbatim" => "write `{% raw %} .. {% endraw %}`",
        _ => return None,
    })
}

/// What to write for another language's filter on `value`.
pub(super) fn suggest_for_filter(name: &str, arguments: &str, value: &str) -> Option<String> {
    let arguments = if arguments.starts_with('(') && arguments.ends_with(')') {
        arguments.replace('\'', "\"")
    } else {
        "(..)".into()
    };
    let rust = match name {
        "length" | "count" | "len" | "size" => ".len()",
        "upper" | "uppercase" | "upcase" => ".to_uppercase()",
        "lower" | "lowercase" | "downcase" => ".to_lowercase()",
        "default" | "d" => {
            return Some(format!("make it an `Option`, and write `{value}.unwrap_or{arguments}`"));
        }
        "replace" => return Some(format!("write `{value}.replace{arguments}`")),
        "first" => "[0]",
        "last" => ".last()",
        "reverse" => ".iter().rev()",
        "map" => ".iter().map(..)",
        "select" | "selectattr" | "reject" | "rejectattr" => ".iter().filter(..)",
        "sum" => ".iter().sum::<u64>()",
        "abs" => ".abs()",
        "round" => ".round()",
        "safe" => " | raw",
        "tojson" | "to_json" => " | json",
        "sort" | "dictsort" => " | sorted",
        "strip" => " | trim",
        "list" | "items" => {
            return Some("remove the filter: a loop takes any list, map or iterator".into());
        }
        "escape" | "e" | "string" => {
            return Some(
                "remove the filter: values are formatted and escaped automatically".into(),
            );
        }
        _ => return None,
    };
    Some(format!("write `{value}{rust}`"))
}
