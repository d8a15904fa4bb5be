//! Each workload's template for md-tmpl. Its parameters own their text, so they are built once.

use prompt_benches::workloads::{LONG_PREFIX, Large, Medium, SHORT_PREFIX, Small};

md_tmpl::template!("---
params:
  - prefix = str
  - today = str
  - customer = str
  - waiting = int
---
{{ prefix }}

<env>
today: {{ today }}
customer: {{ customer }}
waiting: {{ waiting }}
</env>" => small);

md_tmpl::template!("---
params:
  - prefix = str
  - today = str
  - customer = str
  - waiting = int
  - depot = str
  - language = str
  - parcels = int
  - insured = bool
  - note = str
  - scans = list(str)
---
{{ prefix }}

<env>
today: {{ today }}
customer: {{ customer }}
waiting: {{ waiting }}
depot: {{ depot }}
language: {{ language }}
parcels: {{ parcels }}
insured: {{ insured }}
note: {{ note }}
scans:

> {% for scan in scans %}

- {{ scan }}

> {% /for %}

</env>" => medium);

md_tmpl::template!("---
params:
  - prefix = str
  - documents = list(id = int, text = str)
---
{{ prefix }}

<docs>

> {% for document in documents %}

<doc id=\"{{ document.id }}\">
{{ document.text }}
</doc>

> {% /for %}

</docs>" => large);

/// Appends a workload's text to a buffer.
pub type MdRenderer = Box<dyn Fn(&mut String)>;

pub fn create_small(Small { today, customer, waiting }: Small) -> MdRenderer {
    let parameters =
        small::Params { prefix: SHORT_PREFIX.into(), today, customer, waiting: waiting.into() };
    Box::new(move |text| parameters.render_into(text).unwrap())
}

pub fn create_medium(workload: Medium) -> MdRenderer {
    let Medium { today, customer, waiting, depot, language, parcels, insured, note, scans } =
        workload;
    let parameters = medium::Params {
        prefix: LONG_PREFIX.into(),
        today,
        customer,
        waiting: waiting.into(),
        depot,
        language,
        parcels: parcels.cast_signed(),
        insured,
        note,
        scans,
    };
    Box::new(move |text| parameters.render_into(text).unwrap())
}

pub fn create_large(workload: Large) -> MdRenderer {
    let documents = workload
        .documents
        .into_iter()
        .map(|document| large::ParamsDocumentsItem { id: document.id.into(), text: document.text });
    let parameters = large::Params { prefix: LONG_PREFIX.into(), documents: documents.collect() };
    Box::new(move |text| parameters.render_into(text).unwrap())
}
