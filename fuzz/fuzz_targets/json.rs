//! Passes arbitrary JSON through the `json` filter, whose output must be equivalent and canonical.

#![no_main]

use prompt_runtime::prompt;
use serde_json::Value;
use serde_json::value::RawValue;

prompt! { struct Raw; context: { value: &RawValue } => "{{ value | json }}" }
prompt! { struct Parsed; context: { value: &Value } => "{{ value | json }}" }

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Ok(value) = serde_json::from_str(json) else { return };
    let output = Raw.render_to_string(&RawContext { value });
    let value = serde_json::from_str(&output).expect("the output is valid JSON");
    assert_eq!(Raw.render_to_string(&RawContext { value }), output, "the filter is idempotent");

    // `Value` rejects some valid JSON, such as `1e999`.
    let Ok(mut value) = serde_json::from_str::<Value>(json) else { return };
    assert_eq!(serde_json::from_str::<Value>(&output).expect("the output is valid JSON"), value);
    value.sort_all_objects();
    assert_eq!(Parsed.render_to_string(&ParsedContext { value: &value }), value.to_string());
});
