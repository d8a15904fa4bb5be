//! `with`, `choose`, `detect`, and the other override operations.

use std::hint::black_box;

use prompt_runtime::{Overrides, prompt};

use crate::table::Growth;
use crate::timing::measure;
use prompt_benches::workloads::{LONG_PREFIX, SHORT_PREFIX, generate_text};

prompt! {
    struct Short;
    identity: SHORT_PREFIX,
    instructions: ["Look a parcel up before you answer.", "Never guess a delivery date."],
}

prompt! { struct Long; document: LONG_PREFIX }

prompt! {
    enum Desk {
        #[default]
        General,
        #[keywords("refund", "money back", "compensation", "reimburse")]
        Refunds { instructions += ["Offer no more than the parcel's insured value."] },
        #[keywords("customs", "duty", "import tax", "declaration")]
        Customs { instructions += ["Name the form that is needed."] },
        #[keywords("lost", "missing", "never came", "stolen")]
        Search { identity: "You trace lost parcels." },
        #[keywords("complaint", "manager", "unacceptable", "damaged")]
        Complaints { output: "Apologise once." },
    }
    identity: LONG_PREFIX,
    #[locked]
    instructions: ["Look a parcel up before you answer.", "Never guess a delivery date."],
}

pub fn run() {
    let mut table = Growth::new("Overrides and variants");
    let guidance =
        |scale: usize| Overrides::new().guidelines(generate_text(1, 200 * scale)).extra("Be kind.");
    table.add_row("`with`: 200 B on a prompt of 1 KB", |scale| {
        let overrides = guidance(scale);
        measure(|| Short.with(black_box(&overrides)).unwrap())
    });
    table.add_row("`with`: 200 B on a document of 16 KB", |scale| {
        let overrides = guidance(scale);
        measure(|| Long.with(black_box(&overrides)).unwrap())
    });
    table.add_row("`with`: 10 appends", |scale| {
        let overrides = (0..10 * scale).fold(Overrides::new(), |all, _| all.guidelines("Be kind."));
        measure(|| Short.with(black_box(&overrides)).unwrap())
    });
    table.add_row("`detect`: 16 keywords, a message of 200 B", |scale| {
        let message = generate_text(2, 200 * scale);
        measure(|| Desk::detect(black_box(&message)))
    });
    table.add_row("`choose`: the same, and 200 B on 5 variants of 16 KB", |scale| {
        let message = generate_text(2, 200 * scale);
        let overrides = guidance(scale);
        measure(|| Desk::choose(&overrides, black_box(&message)).unwrap())
    });
    table.add_row("`report`: 200 B on a prompt of 1 KB", |scale| {
        let prompt = Short.with(&guidance(scale)).unwrap();
        measure(|| black_box(&prompt).report().to_string())
    });
    table.add_row("Reading `Overrides` from 200 B of JSON", |scale| {
        let json = serde_json::json!({"prompt_slots": {"role": generate_text(1, 200 * scale)}})
            .to_string();
        measure(|| serde_json::from_str::<Overrides>(black_box(&json)).unwrap())
    });
    table.print();
}
