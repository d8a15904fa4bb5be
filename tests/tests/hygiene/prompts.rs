//! Every kind of prompt and template, under the strictest settings that a user's crate might have.
//! `main.rs` compiles this file as a library, since `missing_docs` is silent in a test.

#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(missing_docs, warnings, unused, nonstandard_style, rust_2018_idioms, future_incompatible)]
#![deny(missing_debug_implementations, unreachable_pub, unused_qualifications, unused_results)]
#![deny(trivial_casts, trivial_numeric_casts, unused_lifetimes, let_underscore_drop)]
#![deny(clippy::all, clippy::pedantic, rustdoc::all)]

use ::prompt_runtime::prompt;

const TOOL: &str = "find_parcel";
const MAX_CALLS: u32 = 3;
const IS_STRICT: bool = true;

/// A value that templates take apart.
#[derive(Debug)]
pub enum Mode {
    /// Only reads.
    Plan,
    /// Edits this many files.
    Edit(u32),
}

prompt! { identity: "You have no name.", instructions: ["Help."] }

prompt! {
    pub struct Clerk;
    identity: "You are the clerk of a parcel_depot. See https://example.com or [the map].",
    #[locked]
    instructions: [
        "Call {{ TOOL }} at most {{ MAX_CALLS }} times.",
        "{% if IS_STRICT && MAX_CALLS > 1 %}Never guess.{% else %}Try.{% endif %}",
        TOOL,
    ],
    section "Tool use": verbatim("Write {{ braces }} as they are."),
    output: "Answer {{ name }} in two sentences.",
    examples: [("Where is 12?", "It left.")],
    #[derive(Debug)]
    session: { name: &str },
    #[derive(Debug)]
    context: {
        /// With a doc of its own.
        today: &str,
        r#type: u32,
        note: ::core::option::Option<&str>,
        parcels: &[u32],
        directory: &::std::path::Path,
        stock: ::std::collections::BTreeMap<&str, ::std::vec::Vec<u32>>,
    },
}

prompt! {
    pub struct NightClerk: Clerk;
    instructions += ["Lock the door, {{ name }}."],
}

prompt! {
    pub struct Trainee: NightClerk;
    #[derive(Debug)]
    context: { week: u8 },
}

prompt! {
    pub enum Coder {
        General,
        #[keywords("plan")]
        Plan { instructions += ["Change no file."] },
        /// With a doc of its own.
        Review { identity: "You review with {{ TOOL }}." },
    }
    identity: "You write code.",
    instructions: "Read first.",
    #[derive(Debug)]
    session: { repository: ::std::string::String },
}

prompt! {
    pub enum Shift: Clerk { Day }
}

prompt! {
    #[prompt(token_budget = 200, min_prefix_tokens = 1)]
    pub struct Page;
    document: file("page.md"),
    #[derive(Debug)]
    session: { name: &str, parcels: &[u32] },
}

prompt! {
    pub struct SamePage;
    document: file("page.md"),
    #[derive(Debug)]
    session: { #[shared] name: &str, parcels: &[u32] },
}

prompt! {
    /// A fence in a prompt must never become a doctest.
    pub struct Fenced;
    document: r#"
        Show code like this:

        ```rust
        compile_error!("three backticks");
        ```

        `````
        compile_error!("five backticks");
        `````

        ~~~
        compile_error!("tildes");
        ~~~

            compile_error!("indented");

        - A list <b>with markup and a [broken link].
        That goes on.
    "#,
}

prompt! {
    pub struct Message;
    #[derive(Debug)]
    context: {
        name: &str,
        count: usize,
        ratio: f64,
        is_new: bool,
        mode: Mode,
        note: ::core::option::Option<&str>,
        files: &[(&str, &str)],
        labels: ::std::collections::HashSet<u32>,
        words: ::std::vec::Vec<&str>,
    } => r#"
        {# A comment. #}
        {{ name }} {{ count + 1 }} {{ ratio }} {{ name.len() }} {{ "{{" }} {{ TOOL }}
        {{ name | trim | indent(2) | truncate(40) }} {{ name | truncate(count) }} {{ name | raw }}
        {{ words | join(", ") }} {{ labels | sorted | join(" ") }}
        {{ words | json }} {{ labels | sorted | json }}
        {% if is_new %}New.{% endif %}
        {% if !is_new && count > 3 %}Many.
        {% elif let ::core::option::Option::Some(note) = note %}{{ note }}
        {% else %}None.
        {% endif %}
        {% if is_new %}{% if count == 0 %}Empty.{% endif %}{% endif %}
        {% match mode %}
        {% when Mode::Plan %}Plan.
        {% when Mode::Edit(0) %}
        {% when Mode::Edit(files) %}{{ files }}
        {% endmatch %}
        {% match name %}{% when "Ada" %}Hello.{% when _ %}{% endmatch %}
        {% for word in words %}{{ word }}{% endfor %}
        {% for _ in 0..count %}.{% endfor %}
        {% for (path, text) in files | fit(400) -%}
        <file path="{{ path }}" number="{{ loop.index }}">
        ```
        {{ text }}
        ```
        </file>{% if loop.first %} First.{% endif %}{% if !loop.last %},{% endif %}
        {% else %}
        No file.
        {% endfor %}
        {% raw %}{{ as written }}{% endraw %}
    "#,
}

prompt! {
    struct Private;
    identity: "Only `PREFIX` is used.",
    instructions: "Help.",
    context: { day: u8 },
}

/// Uses one constant of a private prompt, and declares another in a function.
#[must_use]
pub fn prefixes() -> [&'static str; 2] {
    prompt! { enum Local { One, Two } document: "In a function." }
    [Private::PREFIX, Local::One.prefix()]
}
