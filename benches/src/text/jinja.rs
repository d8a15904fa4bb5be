//! `jinja(..)`, against the same template in the native syntax and in minijinja.

use std::hint::black_box;

use minijinja::value::Serde;
use minijinja::{Environment, context};
use prompt_runtime::prompt;
use serde::Serialize;

use crate::table::Comparison;
use crate::timing::Benchmark;
use prompt_benches::workloads::{self, Large, Medium, Small};

#[derive(Serialize)]
struct Agent {
    repository: Option<String>,
    max_turns: u32,
    tools: Vec<Tool>,
}

#[derive(Serialize)]
struct Tool {
    name: String,
    description: Option<String>,
    arguments: Vec<String>,
}

fn create_agent(tool_count: usize) -> Agent {
    let create_tool = |index: usize| Tool {
        name: format!("tool_{index}"),
        description: (!index.is_multiple_of(3))
            .then(|| " Reads a parcel's \"scan\" records.\n".into()),
        arguments: (0..index % 4).map(|index| format!("argument_{index}")).collect(),
    };
    Agent {
        repository: Some("depot".into()),
        max_turns: 20,
        tools: (0..tool_count).map(create_tool).collect(),
    }
}

/// Adds a row for `$value`, which both templates call `v`. All three must give the same text.
macro_rules! compare {
    ($table:ident, $name:expr, $type:ty = $value:expr, $jinja:literal, $native:literal) => {{
        prompt! { struct Jinja; context: { v: &$type } => jinja($jinja) }
        prompt! { struct Native; context: { v: &$type } => $native }
        let value = $value;
        let environment = Environment::new();
        let template = environment.template_from_str($jinja).unwrap();
        let converted = context!(v => Serde(&value));

        let jinja = || Jinja.render_to_string(&JinjaContext { v: black_box(&value) });
        let native = || Native.render_to_string(&NativeContext { v: black_box(&value) });
        let minijinja = || template.render(context!(v => Serde(black_box(&value)))).unwrap();
        let minijinja_converted = || template.render(black_box(&converted).clone()).unwrap();
        assert_eq!([native(), minijinja()], [jinja(), jinja()], "all engines give the same text");
        let benchmark = Benchmark::new().candidate(jinja).candidate(native);
        $table.add_row($name, benchmark.candidate(minijinja).candidate(minijinja_converted).run());
    }};
}

pub fn run() {
    let mut table = Comparison::new(
        "`jinja(..)`, the context's text with auto-escaping",
        &["`jinja(..)`", "native syntax", "minijinja", "minijinja, values converted beforehand"],
    );
    compare!(
        table,
        "S",
        Small = workloads::create_small(),
        "<env>\ntoday: {{ v.today }}\ncustomer: {{ v.customer }}\nwaiting: {{ v.waiting }}\n</env>",
        "<env>\ntoday: {{ v.today }}\ncustomer: {{ v.customer }}\nwaiting: {{ v.waiting }}\n</env>"
    );
    compare!(
        table,
        "M",
        Medium = workloads::create_medium(),
        "<env>\n{{ v.today }} {{ v.customer }} {{ v.waiting }} {{ v.depot }} {{ v.language }} {{ v.parcels }}\
         {% if v.insured %} insured{% endif %}\n{{ v.note }}{% for scan in v.scans %}\n{{ loop.index }}. {{ scan }}{% endfor %}\n</env>",
        "<env>\n{{ v.today }} {{ v.customer }} {{ v.waiting }} {{ v.depot }} {{ v.language }} {{ v.parcels }}\
         {% if v.insured %} insured{% endif %}\n{{ v.note }}{% for scan in v.scans %}\n{{ loop.index }}. {{ scan }}{% endfor %}\n</env>"
    );
    compare!(
        table,
        "L",
        Large = workloads::create_large(),
        "<docs>{% for doc in v.documents %}\n<doc id=\"{{ doc.id }}\">\n{{ doc.text }}\n</doc>{% endfor %}\n</docs>",
        "<docs>{% for doc in v.documents %}\n<doc id=\"{{ doc.id }}\">\n{{ doc.text }}\n</doc>{% endfor %}\n</docs>"
    );
    for tool_count in [12, 120] {
        compare!(
            table,
            format!("{tool_count} tools, with conditions and filters"),
            Agent = create_agent(tool_count),
            "{% if v.repository %}You work in {{ v.repository }}. {% endif %}Stop after {{ v.max_turns - 1 }} turns.\
             {% if v.tools and v.max_turns > 1 %} You have {{ v.tools | length }} tools:{% for tool in v.tools %}\n\
             - {{ tool.name }}({{ tool.arguments | join(', ') }}): {{ tool.description | default('none', true) | trim }}\
             {% if tool.name == 'tool_3' %} (slow){% endif %}{% if not loop.last %};{% endif %}{% endfor %}{% endif %}.",
            "{% if let Some(repository) = v.repository %}You work in {{ repository }}. {% endif %}Stop after {{ v.max_turns - 1 }} turns.\
             {% if !v.tools.is_empty() && v.max_turns > 1 %} You have {{ v.tools.len() }} tools:{% for tool in v.tools %}\n\
             - {{ tool.name }}({{ tool.arguments | join(\", \") }}): {{ tool.description.as_deref().unwrap_or(\"none\") | trim }}\
             {% if tool.name == \"tool_3\" %} (slow){% endif %}{% if !loop.last %};{% endif %}{% endfor %}{% endif %}."
        );
    }
    table.print();
}
