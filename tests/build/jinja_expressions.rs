//! Generates well-typed Jinja expressions over the fields in `tests/jinja/values.rs`.

use fastrand::Rng;

/// Each rule is a kind of value and its forms. `$kind` in a form is an expression of that kind. The
/// forms before the empty string are the leaves, which are all that is used at the depth limit.
#[rustfmt::skip]
const GRAMMAR: &[(&str, &[&str])] = &[
    ("text", &[
        "name", "note", "user.name", "user['name']", "'a'", "\"B c\"", "''", "'荷\\n\\u00e9\\x41'", "' <a> '", "",
        "($text | upper)", "($text | lower)", "($text | title)", "($text | capitalize)", "($text | trim)",
        "($text | trim('a '))", "($text | replace('a', $text))", "($text | replace($text, '-', 1))",
        "($text | indent)", "($text | indent(2, true))", "($text | indent(width=1, blank=true))",
        "($text | reverse)", "($any | string)", "($any ~ $any ~ $text)", "($text + $text)", "($text * (small % 3))",
        "$text[:$int]", "$text[$int:]", "$text[$int:$int]", "$text[::-1]", "$text[$int:$int:2]", "$text[$int:$int:-2]",
        "$text.upper()", "$text.lower()", "$text.title()", "$text.capitalize()", "$text.strip()",
        "$text.lstrip('a')", "$text.rstrip()", "$text.replace('a', 'bb')", "$text.join($texts)",
        "($texts | join)", "($texts | join(', '))", "($ints | join($text))", "($users | join('/', attribute='name'))",
        "($text if $bool else $text)", "($text or $text)", "($text and $text)", "(absent_text | default($text))",
        "(absent_text or $text)", "($text | default('d', true))", "(absent_user.name if absent_user else $text)",
        "($any | tojson)", "($users | tojson)", "(user | tojson(indent=2))", "(scores | tojson(1))", "($texts | tojson(true))",
        "('%s: %d%% %.2f' | format($text, $int, $float))", "(note | escape)", "($text | safe)", "labels.get($int, 'none')",
    ]),
    ("int", &[
        "small", "signed", "count", "user.age", "0", "2", "-1", "0x10", "",
        "($int + $int)", "($int - $int)", "($int * $int)", "($int // $int)", "($int % $int)", "($int ** 2)", "(-$int)",
        "($int | abs)", "($text | length)", "($texts | count)", "(scores | length)", "($ints | sum)",
        "($users | sum(attribute='age'))", "($float | int)", "($int | string | int)", "$text.count('a')", "$text.find('b')",
        "($int if $bool else $int)", "($int or $int)", "(absent_number | default($int))", "scores.get($text, $int)",
        "($ints | max | default(0))", "($ints | first | default(7))",
    ]),
    ("float", &[
        "ratio", "1.5", "2.0", "1e3", "",
        "($int / $int)", "($float + $int)", "($int - $float)", "($float * $float)", "($float // $int)", "($float % $float)",
        "($float | round(1))", "($float | round)", "($float | abs)", "($int | float)", "(-$float)",
    ]),
    ("bool", &[
        "flag", "user.is_admin", "true", "False", "",
        "(not $condition)", "($bool and $bool)", "($bool or $bool)", "($any == $any)", "($int != $float)", "($text < $text)",
        "($int <= $int < $float)", "($int > $int)", "($float >= $int)", "($text in $text)", "($text in $texts)",
        "($int not in $ints)", "($text in scores)", "($text in ('a', ''))", "($int is odd)", "($int is not even)",
        "($int is divisibleby 3)", "($text is startingwith('a'))", "($text is endingwith $text)", "($bool is true)",
        "($int is gt($int))", "$text.startswith(('a', 'B'))", "$text.endswith($text)", "($any is defined)",
        "(absent_text is undefined)", "(null_text is none)", "(null_text != none)", "($texts == [])", "($condition | bool)",
        "($text is string)", "($int is string)", "($bool is number)", "($float is integer)", "($float is float)",
        "(($int or $bool) is boolean)", "(scores is mapping)", "($texts is mapping)", "(absent_text is string)",
    ]),
    ("texts", &[
        "words", "user.tags", "",
        "($texts | sort)", "($texts | sort(reverse=true, case_sensitive=true))", "($texts | unique)", "($texts | reverse | list)",
        "$texts[$int:]", "$texts[:$int]", "$texts[$int:$int:-1]", "$texts[::2]", "$text.split()", "$text.split('a')",
        "$text.split(none, 1)", "($text | split(' ', 1))", "$text.splitlines()", "($text | lines)", "[$text, $text]",
        "($users | map(attribute='name'))", "($texts | map('upper'))", "($texts | map('replace', 'a', $text))", "($texts | select)",
        "($texts | reject('eq', $text))", "(scores | list)", "scores.keys()", "(absent_words | default([]))", "(words + words)",
    ]),
    ("ints", &[
        "numbers", "[1, 2]", "",
        "range(small % 4)", "range(signed, small % 5, 2)", "range(3, signed, -1)", "($ints | sort)", "($ints | select('odd'))",
        "$ints[1:]", "scores.values()", "($users | map(attribute='age'))", "($texts | map('length'))", "(labels | list)",
    ]),
    ("users", &[
        "users", "",
        "($users | selectattr('is_admin'))", "($users | rejectattr('age', 'lt', $int))", "($users | sort(attribute='name'))",
        "($users | unique(attribute='age'))", "$users[-2:]", "($users if $bool else $users)",
    ]),
    ("any", &[
        "name", "small", "flag", "ratio", "mode", "large", "letter", "",
        "$text", "$text", "$int", "$float", "$bool", "$text[$int]", "$texts[$int]", "$ints[$int]", "($texts | first)", "($text | last)",
        "($texts | last)", "($texts | min)", "($ints | max)", "scores[$text]", "scores.a", "labels[$int]", "($any if $condition)",
        "($text if $condition else $int)", "($int or $text)", "($bool and $text)", "(absent_number | default('many'))",
        "(users[0].name if users)", "(user.email | d('-'))", "(null_text if null_text is not none else $int)",
    ]),
    ("condition", &[
        "flag", "name", "words", "scores", "user", "absent_text", "null_text", "absent_number", "user.email", "",
        "$bool", "$bool", "$any", "$texts", "($condition and $condition)", "($condition or $condition)",
        "(absent_user and absent_user.age > $int)", "(not absent_text or absent_text | length > 1)",
    ]),
    ("printed", &["$any", "$any", "$any", "$any", "$texts", "$ints", "scores", "labels", ""]),
];

/// A variable that a loop or a `set` has defined, and its kind.
pub type Variable = (&'static str, &'static str);

/// Replaces each `$kind` in `form` with an expression whose depth is at most `depth`.
pub fn expand_form(form: &str, depth: usize, variables: &[Variable], rng: &mut Rng) -> String {
    let mut parts = form.split('$');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_lowercase());
        let kind = &part[..part.len() - rest.len()];
        let expression = generate_expression(kind, depth, variables, rng);
        // In `-1 | abs` and `2[0]`, a literal would bind differently.
        let is_operand = rest.starts_with(['.', '[']) || expression.starts_with('-');
        text += &if is_operand { format!("({expression}){rest}") } else { expression + rest };
    }
    text
}

fn generate_expression(kind: &str, depth: usize, variables: &[Variable], rng: &mut Rng) -> String {
    let matches_kind = |variable: &&Variable| variable.1 == kind;
    if let Some((name, _)) = rng.choice(Vec::from_iter(variables.iter().filter(matches_kind)))
        && rng.bool()
    {
        return name.to_string();
    }
    let forms = GRAMMAR.iter().find(|(name, _)| *name == kind).expect("the kind has a rule").1;
    let leaves = forms.split(|form| form.is_empty()).next().unwrap_or_default();
    let forms = if depth == 0 { leaves } else { forms };
    let form = rng.choice(Vec::from_iter(forms.iter().filter(|form| !form.is_empty())));
    let depth = if kind == "printed" { depth } else { depth.saturating_sub(1) };
    expand_form(form.expect("a rule has a form"), depth, variables, rng)
}

/// One interpolation for each form in the grammar, so that no seed can miss a construct.
pub fn generate_each_form(rng: &mut Rng) -> Vec<String> {
    let mut tags = Vec::new();
    for (kind, forms) in GRAMMAR {
        for form in forms.iter().filter(|form| !form.is_empty()) {
            let expression = expand_form(form, 0, &[], rng);
            tags.push(match *kind {
                "users" => format!("{{{{ {expression} | tojson }}}}"),
                "condition" => format!("{{{{ not {expression} }}}}"),
                _ => format!("{{{{ {expression} }}}}"),
            });
        }
    }
    tags
}
