//! Each workload's template, written for each engine.

use std::fmt::Write;

use askama::Template;
use prompt_runtime::{ContextFields, Prompt, prompt};
use sailfish::Template as _;
use serde::Serialize;

use prompt_benches::workloads::{Document, LONG_PREFIX, Large, Medium, SHORT_PREFIX, Small};

pub trait Workload: Serialize {
    const PREFIX: &str;
    /// What follows the prefix, for minijinja.
    const JINJA: &str;
    type Escaped: ContextFields;
    type Raw: ContextFields;

    fn prompts() -> (Prompt<(), Self::Escaped>, Prompt<(), Self::Raw>);
    fn escaped(&self) -> <Self::Escaped as ContextFields>::At<'_>;
    fn raw(&self) -> <Self::Raw as ContextFields>::At<'_>;
    /// The values that auto-escaping must scan.
    fn strings(&self) -> impl Iterator<Item = &str>;
    fn sailfish(&self) -> String;
    fn askama(&self) -> String;
    fn format(&self) -> String;
}

/// Declares a workload's prompts and its baselines' templates, and implements [`Workload`] with them.
macro_rules! engines {
    (
        $module:ident: $workload:ident, $prefix:ident, $sailfish:literal, $jinja:literal, $escaped:literal, $raw:literal,
        { $($field:ident: $type:ty = $value:expr),* },
        |$this:ident| $strings:expr, $format:expr
    ) => {
        mod $module {
            use super::*;

            prompt! { pub struct Escaped; document: $prefix, context: { $($field: $type),* } => $escaped }
            prompt! { pub struct Raw; document: $prefix, context: { $($field: $type),* } => $raw }

            #[derive(sailfish::Template)]
            #[template(path = $sailfish)]
            struct Sailfish<'a> {
                prefix: &'static str,
                workload: &'a $workload,
            }

            #[derive(askama::Template)]
            #[template(source = $jinja, ext = "txt")]
            struct Askama<'a> {
                prefix: &'static str,
                workload: &'a $workload,
            }

            impl Workload for $workload {
                const PREFIX: &str = $prefix;
                const JINJA: &str = $jinja;
                type Escaped = EscapedContext<'static>;
                type Raw = RawContext<'static>;

                fn prompts() -> (Prompt<(), Self::Escaped>, Prompt<(), Self::Raw>) {
                    (Escaped.prompt(), Raw.prompt())
                }

                fn escaped(&self) -> EscapedContext<'_> {
                    let $this = self;
                    EscapedContext { $($field: $value),* }
                }

                fn raw(&self) -> RawContext<'_> {
                    let $this = self;
                    RawContext { $($field: $value),* }
                }

                fn strings(&self) -> impl Iterator<Item = &str> {
                    let $this = self;
                    $strings.map(String::as_str)
                }

                fn sailfish(&self) -> String {
                    Sailfish { prefix: $prefix, workload: self }.render().unwrap()
                }

                fn askama(&self) -> String {
                    Askama { prefix: $prefix, workload: self }.render().unwrap()
                }

                fn format(&self) -> String {
                    let $this = self;
                    $format
                }
            }
        }
    };
}

engines! {
    small: Small, SHORT_PREFIX, "text_small.stpl",
    "{{ prefix }}\n\n<env>\ntoday: {{ workload.today }}\ncustomer: {{ workload.customer }}\nwaiting: {{ workload.waiting }}\n</env>",
    "<env>\ntoday: {{ today }}\ncustomer: {{ customer }}\nwaiting: {{ waiting }}\n</env>",
    "<env>\ntoday: {{ today | raw }}\ncustomer: {{ customer | raw }}\nwaiting: {{ waiting | raw }}\n</env>",
    { today: &str = &workload.today, customer: &str = &workload.customer, waiting: u32 = workload.waiting },
    |workload| [&workload.today, &workload.customer].into_iter(),
    format!(
        "{SHORT_PREFIX}\n\n<env>\ntoday: {}\ncustomer: {}\nwaiting: {}\n</env>",
        workload.today, workload.customer, workload.waiting
    )
}

engines! {
    medium: Medium, LONG_PREFIX, "text_medium.stpl",
    "{{ prefix }}\n\n<env>\ntoday: {{ workload.today }}\ncustomer: {{ workload.customer }}\nwaiting: {{ workload.waiting }}\n\
     depot: {{ workload.depot }}\nlanguage: {{ workload.language }}\nparcels: {{ workload.parcels }}\n\
     insured: {% if workload.insured %}true{% else %}false{% endif %}\nnote: {{ workload.note }}\n\
     scans:{% for scan in workload.scans %}\n- {{ scan }}{% endfor %}\n</env>",
    "<env>\ntoday: {{ m.today }}\ncustomer: {{ m.customer }}\nwaiting: {{ m.waiting }}\n\
     depot: {{ m.depot }}\nlanguage: {{ m.language }}\nparcels: {{ m.parcels }}\n\
     insured: {{ m.insured }}\nnote: {{ m.note }}\n\
     scans:{% for scan in m.scans %}\n- {{ scan }}{% endfor %}\n</env>",
    "<env>\ntoday: {{ m.today | raw }}\ncustomer: {{ m.customer | raw }}\nwaiting: {{ m.waiting | raw }}\n\
     depot: {{ m.depot | raw }}\nlanguage: {{ m.language | raw }}\nparcels: {{ m.parcels | raw }}\n\
     insured: {{ m.insured | raw }}\nnote: {{ m.note | raw }}\n\
     scans:{% for scan in m.scans %}\n- {{ scan | raw }}{% endfor %}\n</env>",
    { m: &Medium = workload },
    |workload| [&workload.today, &workload.customer, &workload.depot, &workload.language, &workload.note].into_iter().chain(&workload.scans),
    {
        let Medium { today, customer, waiting, depot, language, parcels, insured, note, scans } = workload;
        let mut text = format!(
            "{LONG_PREFIX}\n\n<env>\ntoday: {today}\ncustomer: {customer}\nwaiting: {waiting}\n\
             depot: {depot}\nlanguage: {language}\nparcels: {parcels}\ninsured: {insured}\nnote: {note}\nscans:"
        );
        scans.iter().for_each(|scan| write!(text, "\n- {scan}").unwrap());
        text + "\n</env>"
    }
}

engines! {
    large: Large, LONG_PREFIX, "text_large.stpl",
    "{{ prefix }}\n\n<docs>{% for doc in workload.documents %}\n<doc id=\"{{ doc.id }}\">\n{{ doc.text }}\n</doc>{% endfor %}\n</docs>",
    "<docs>{% for doc in docs %}\n<doc id=\"{{ doc.id }}\">\n{{ doc.text }}\n</doc>{% endfor %}\n</docs>",
    "<docs>{% for doc in docs %}\n<doc id=\"{{ doc.id | raw }}\">\n{{ doc.text | raw }}\n</doc>{% endfor %}\n</docs>",
    { docs: &[Document] = &workload.documents },
    |workload| workload.documents.iter().map(|document| &document.text),
    {
        let mut text = format!("{LONG_PREFIX}\n\n<docs>");
        for Document { id, text: body } in &workload.documents {
            write!(text, "\n<doc id=\"{id}\">\n{body}\n</doc>").unwrap();
        }
        text + "\n</docs>"
    }
}
