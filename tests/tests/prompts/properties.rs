//! Seeded properties of escaping and budgets. Each reads the result back without the library's help.

use prompt_runtime::{Cut, prompt};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

const NEWLINES: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Three values that are parts of one hostile string, so that they often form a tag together.
fn generate_hostile_values() -> impl Strategy<Value = [String; 3]> {
    let fragments = vec![
        "<", "</", "/", ">", " ", "doc", "DoC", "</doc>", "<doc>", "</all>", "< / ALL", "</env>",
        "<session", "s", "\"", "'", "=", "`", "```", "~", "~~~", "\n```\n", "\n~~~~\n", "\n", "\r",
        "\r\n", "\u{85}", "\u{2028}", "荷", "&",
    ];
    let fragment =
        prop_oneof![20 => select(fragments).prop_map(String::from), 1 => Just("x".repeat(70))];
    (vec(fragment, 0..14), any::<[Index; 2]>()).prop_map(|(fragments, cuts)| {
        let text = fragments.concat();
        let mut cuts = cuts.map(|cut| text.floor_char_boundary(cut.index(text.len() + 1)));
        cuts.sort_unstable();
        [&text[..cuts[0]], &text[cuts[0]..cuts[1]], &text[cuts[1]..]].map(String::from)
    })
}

/// Counts the tags called `name` in any case or spacing, other than generic arguments such as `a<DOC>`.
fn count_tags(text: &str, name: &str) -> usize {
    let is_tag = |offset: &usize| {
        let after_bracket = &text[offset + 1..];
        let closing = after_bracket.trim_start().strip_prefix('/');
        let rest = closing.unwrap_or(after_bracket).trim_start();
        let Some((found, rest)) = rest.split_at_checked(name.len()) else { return false };
        let is_generic =
            closing.is_none() && found != name && text[..*offset].ends_with(char::is_alphabetic);
        let has_attribute = rest.starts_with(char::is_whitespace)
            && rest.trim_start().starts_with(char::is_alphabetic)
            && (closing.is_some() || !after_bracket.starts_with(char::is_whitespace));
        let is_complete = rest.trim_start().starts_with('>') || rest.trim_start().starts_with("/>");
        found.eq_ignore_ascii_case(name) && !is_generic && (is_complete || has_attribute)
    };
    text.match_indices('<').map(|(offset, _)| offset).filter(is_tag).count()
}

/// The lines after the CommonMark fence that `text` starts with.
fn get_lines_after_fence(text: &str, delimiter: char) -> Vec<&str> {
    let run = |line: &str| line.chars().take_while(|c| *c == delimiter).count();
    let mut lines = text.split(['\n', '\r']);
    let opening = lines.next().unwrap();
    let len = run(opening);
    assert!(len >= 3 && !(delimiter == '`' && opening[len..].contains('`')), "no fence: {text:?}");
    lines.find(|line| run(line.trim()) >= len && run(line.trim()) == line.trim().len());
    lines.collect()
}

fn unescape(text: &str) -> String {
    let text = text.replace("&lt;", "<").replace("&quot;", "\"");
    let by_number =
        |text: String, c: char| text.replace(&format!("&#{};", c as u32), &c.to_string());
    NEWLINES.into_iter().chain(['\'']).fold(text, by_number)
}

/// Renders a template whose fields are `a`, `b` and `c`.
macro_rules! with {
    ($template:expr, $values:expr) => {
        text!($template, a: &str = &$values[0], b: &str = &$values[1], c: &str = &$values[2])
    };
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn no_values_open_or_close_an_enclosing_tag(values in generate_hostile_values()) {
        let text = with!("<all><doc>{{ a }}{{ b }}{{ c }}</doc></all>", values);
        prop_assert_eq!((count_tags(&text, "doc"), count_tags(&text, "all")), (2, 2), "{}", text);
        prop_assert_eq!(unescape(&text), format!("<all><doc>{}</doc></all>", values.concat()));
        for after_entity in text.split("&lt;").skip(1) {
            let name = after_entity.trim_start().trim_start_matches('/').trim_start().to_lowercase();
            prop_assert!(name.starts_with("doc") || name.starts_with("all"), "{}", text);
        }

        let text = with!("<doc>1 < {{ a }}/{{ b }} doc {{ c | trim | truncate(17) }}</doc>", values);
        prop_assert_eq!(count_tags(&text, "doc"), 2, "{}", text);
    }

    #[test]
    fn no_values_leave_an_attribute(values in generate_hostile_values()) {
        let text = with!(r#"<doc x="{{ a }}{{ b }}" y='{{ c }}'>"#, values);
        let (x, rest) = text.strip_prefix("<doc x=\"").unwrap().split_once('"').unwrap();
        let (y, rest) = rest.strip_prefix(" y='").unwrap().split_once('\'').unwrap();
        prop_assert_eq!((unescape(x), unescape(y), rest), (values[..2].concat(), values[2].clone(), ">"));
        prop_assert!(!text[1..].contains('<') && !text.contains(NEWLINES), "{}", text);
    }

    #[test]
    fn no_values_close_a_fence(values in generate_hostile_values()) {
        let text = with!("```\n{{ a }}{{ b }}{{ c }}\n```\nEnd", values);
        prop_assert_eq!(get_lines_after_fence(&text, '`'), ["End"]);
        let fence = text.lines().next().unwrap();
        prop_assert_eq!(&text, &format!("{fence}\n{}\n{fence}\nEnd", values.concat()));
        prop_assert!(fence.len() == 3 || values.concat().contains(&fence[1..]));

        let text = with!("```{{ a }}\n{{ b }}`{{ c }}\n```\nEnd", values);
        prop_assert_eq!(get_lines_after_fence(&text, '`'), ["End"], "{:?}", text);
        let text = with!("~~~{{ a }}\n{{ b }}{{ c }}\n~~~\nEnd", values);
        prop_assert_eq!(get_lines_after_fence(&text, '~'), ["End"], "{:?}", text);
    }

    #[test]
    fn no_values_close_backticks_on_one_line(values in generate_hostile_values()) {
        prop_assume!(!values.concat().is_empty());
        let text = with!("Text: ```{{ a }}{{ b }}{{ c }}``` End", values);
        let runs: Vec<usize> = text.split(|c| c != '`').map(str::len).filter(|len| *len > 0).collect();
        let [first, inner @ .., last] = &runs[..] else { panic!("no fence: {text:?}") };
        prop_assert!(first == last && inner.iter().all(|run| run < first), "{:?}", text);
        prop_assert!(text.contains(&values.concat()), "{:?}", text);
    }

    #[test]
    fn all_escapers_work_together_in_either_tier(values in generate_hostile_values(), budget in 0..400_usize) {
        macro_rules! in_both_tiers {
            ($template:literal) => {{
                prompt! { document: $template, session: { items: &[String], budget: usize } }
                let started = SystemPrompt.start(&SystemPromptSession { items: &values, budget });
                let text = text!($template, items: &[String] = &values, budget: usize = budget);
                prop_assert_eq!(started.render_to_string(), &*text);
                text
            }};
        }
        let text = in_both_tiers!(
            "<all>\n\n~~~\n{% for item in items | fit(budget) %}\n\
             <doc id=\"{{ item }}\">{{ item }}</doc>\n{% endfor %}\n~~~\n</all>"
        );
        let kept = text.matches("\n<doc id=\"").count();
        prop_assert_eq!((count_tags(&text, "all"), count_tags(&text, "doc")), (2, 2 * kept), "{}", text);
        prop_assert_eq!(get_lines_after_fence(&text["<all>\n\n".len()..], '~'), ["</all>"]);
    }

    #[test]
    fn no_listed_values_add_a_line_or_a_tag(values in generate_hostile_values()) {
        prompt! { document: "A.", context: { a: &str, env: &[String] } }
        let rendered = SystemPrompt.render(&SystemPromptContext { a: &values[0], env: &values[1..] });
        let text = rendered.suffix();
        prop_assert_eq!((count_tags(text, "env"), count_tags(text, "session")), (2, 0), "{}", text);
        let unindented = text.split(NEWLINES).filter(|line| !line.is_empty() && !line.starts_with("  "));
        let starts: Vec<&str> = unindented.map(|line| &line[..2]).collect();
        prop_assert_eq!(starts, ["##", "<e", "a:", "en", "- ", "- ", "</"]);
    }

    #[test]
    fn a_value_with_nothing_to_escape_passes(value in "(\\PC|[<>/&\"'`~\n\r\t ]){0,80}") {
        let values = [value.clone(), value.replace(['"', '<'], "").replace(NEWLINES, ""), value.replace("``", "")];
        prop_assume!(!value.to_lowercase().contains("document"));
        let [a, b, c] = &values;
        prop_assert_eq!(
            with!("<document id=\"{{ b }}\">{{ a }}</document>\n```\n{{ c }}\n```\n{{ a }}.", values),
            format!("<document id=\"{b}\">{a}</document>\n```\n{c}\n```\n{a}.")
        );
    }

    #[test]
    fn truncate_keeps_its_budget_and_is_reported(parts in vec("\\PC{0,8}", 0..5), budget in 0..50_usize) {
        let value = parts.concat();
        let in_parts = std::fmt::from_fn(|f| parts.iter().try_for_each(|part| f.write_str(part)));
        let rendered = rendered!("[{{ a | truncate(n) }}]", a: &dyn std::fmt::Display = &in_parts, n: usize = budget);
        let joined = rendered!(r#"[{{ a | join("") | truncate(n) }}]"#, a: &[String] = &parts, n: usize = budget);
        prop_assert_eq!((rendered.suffix(), rendered.truncations()), (joined.suffix(), joined.truncations()));

        let text = &rendered.suffix()[1..rendered.suffix().len() - 1];
        let cuts: Vec<Cut> = rendered.truncations().iter().map(|cut| cut.cut).collect();
        prop_assert!(text.len() <= budget);
        if value.len() <= budget {
            prop_assert_eq!((text, cuts), (value.as_str(), vec![]));
        } else {
            let kept = if budget < 11 { text } else { text.strip_suffix("[truncated]").unwrap() };
            let next = value.strip_prefix(kept).unwrap().chars().next().unwrap();
            prop_assert!(kept.len() + next.len_utf8() + 11 > budget && (budget >= 11 || kept.is_empty()));
            prop_assert_eq!(cuts, [Cut::Text { original_bytes: value.len(), kept_bytes: kept.len() }]);
        }
    }

    #[test]
    fn fit_keeps_its_budget_and_is_reported(items in vec("\\PC{0,8}", 0..8), budget in 0..80_usize) {
        let rendered = rendered!(
            "[{% for item in items | fit(n) %}{{ item }};{% endfor %}]",
            items: &[String] = &items,
            n: usize = budget,
        );
        let text = &rendered.suffix()[1..rendered.suffix().len() - 1];
        let first = |count: usize| items[..count].iter().map(|item| format!("{item};")).collect::<String>();
        let cuts: Vec<Cut> = rendered.truncations().iter().map(|cut| cut.cut).collect();
        prop_assert!(text.len() <= budget);
        if first(items.len()).len() <= budget {
            prop_assert_eq!((text.to_owned(), cuts), (first(items.len()), vec![]));
        } else {
            let kept = (0..items.len()).rfind(|count| first(*count).len() + 11 <= budget);
            prop_assert_eq!(text, kept.map(|kept| first(kept) + "[truncated]").unwrap_or_default());
            prop_assert_eq!(cuts, [Cut::Items { kept: kept.unwrap_or(0) }]);
        }
    }
}
