//! Reading overrides from YAML, TOML and JSON.

use prompt_runtime::Overrides;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde::de::value::{self, MapDeserializer};
use serde_json::{Value, json};

use crate::overrides::Clerk;
use crate::support::*;

/// The result of deserializing `data` from each format. JSON is also YAML; TOML is left out if there is a null.
fn read_in_every_format<T: DeserializeOwned>(data: &Value) -> Vec<Result<T, String>> {
    let text = data.to_string();
    let mut results = vec![
        serde_json::from_str(&text).map_err(|error| error.to_string()),
        serde_json::from_value(data.clone()).map_err(|error| error.to_string()),
        serde_saphyr::from_str(&text).map_err(|error| error.to_string()),
    ];
    if data.is_object() && !text.contains("null") {
        results.push(toml::from_str(&toml::to_string(data).unwrap()).map_err(|e| e.to_string()));
    }
    results
}

#[derive(Deserialize)]
struct Embedded {
    prompt: Overrides,
}

#[derive(Deserialize)]
struct Flattened {
    model: String,
    #[serde(flatten)]
    prompt: Overrides,
}

/// `data` read alone, embedded and flattened, in each format.
fn read_in_every_position(data: &Value) -> Vec<Result<Overrides, String>> {
    let mut results = read_in_every_format(data);
    let embedded = read_in_every_format::<Embedded>(&json!({"model": "m", "prompt": data}));
    results.extend(embedded.into_iter().map(|config| Ok(config?.prompt)));
    if let Value::Object(mut keys) = data.clone() {
        keys.insert("model".into(), "m".into());
        results.extend(read_in_every_format::<Flattened>(&keys.into()).into_iter().map(|config| {
            let config = config?;
            assert_eq!(config.model, "m");
            Ok(config.prompt)
        }));
    }
    results
}

#[track_caller]
fn assert_reads(data: Value, expected: Overrides) {
    for result in read_in_every_position(&data) {
        assert_eq!(result.as_ref(), Ok(&expected), "{data}");
    }
}

#[test]
fn each_key_is_its_builder_method() {
    let new = Overrides::new;
    for (data, expected) in [
        (json!({"role": "X"}), new().role("X")),
        (json!({"system_role": "X"}), new().system_role("X")),
        (json!({"instructions": "X"}), new().instructions("X")),
        (json!({"guidelines": "X"}), new().guidelines("X")),
        (json!({"user_guidance": "X"}), new().user_guidance("X")),
        (json!({"response_style": "X"}), new().response_style("X")),
        (json!({"extra": "X"}), new().extra("X")),
        (json!({"system_prompt": "X"}), new().system_prompt("X")),
        (json!({"style": "plan"}), new().style("plan")),
        (json!({"replace": {"Tool use": "X"}}), new().replace("tool_use", "X")),
        (json!({"append": {"a": "X", "b": "Y"}}), new().append("a", "X").append("b", "Y")),
        (json!({"clear": "a"}), new().clear("a")),
        (json!({"clear": ["a", "b"]}), new().clear("a").clear("b")),
    ] {
        assert_reads(json!({"prompt_slots": data}), expected.clone());
        assert_reads(data, expected);
    }
}

#[test]
fn keys_ignore_case_and_dashes() {
    for key in ["Response-Style", "RESPONSE_STYLE", "responseStyle", "response style"] {
        assert_reads(json!({"Prompt-Slots": {key: "X"}}), Overrides::new().response_style("X"));
    }
}

#[test]
fn a_list_becomes_bullets() {
    assert_reads(
        json!({"instructions": ["One\r\nmore.", " ", "Two."]}),
        Overrides::new().instructions("- One\n  more.\n- Two."),
    );
}

#[test]
fn null_and_blank_are_unset() {
    for data in [
        json!({}),
        json!(null),
        json!(" "),
        json!({"role": "", "guidelines": [], "extra": [" "], "style": "", "clear": [], "prompt_slots": ""}),
        json!({"role": null, "style": null, "clear": null, "replace": {"a": null}, "append": null}),
        json!({"prompt_slots": null, "system_prompt": "\n"}),
    ] {
        assert_reads(data, Overrides::new());
    }
    for yaml in ["role: \"\"", "role:", "role: ~", "role: |\n\n", "", "# all commented out\n"] {
        let overrides: Overrides = serde_saphyr::from_str(yaml).unwrap();
        assert_same(&Clerk.with(&overrides).unwrap(), &Clerk.prompt());
    }
}

#[test]
fn one_config_gives_one_prompt_in_any_format_and_order() {
    let yaml = "user_guidance: Two.\nprompt_slots:\n  role: |\n    You audit.\n    Closely.\n  guidelines: >\n    One\n    line.\n";
    let toml = "user_guidance = 'Two.'\n[prompt_slots]\nguidelines = 'One line.'\nrole = '''\r\nYou audit.\r\nClosely.'''";
    let json =
        r#"{"guidelines": "One line.", "role": "You audit.\nClosely.", "user_guidance": "Two."}"#;
    let expected = Overrides::new().role("You audit.\nClosely.").guidelines("One line.\n\nTwo.");
    let read: [Overrides; 3] = [
        serde_saphyr::from_str(yaml).unwrap(),
        toml::from_str(toml).unwrap(),
        serde_json::from_str(json).unwrap(),
    ];
    for overrides in read {
        assert_same(&Clerk.with(&overrides).unwrap(), &Clerk.with(&expected).unwrap());
    }
}

#[test]
fn each_error_names_its_key() {
    for (data, message) in [
        (json!({"rol": "x"}), "unknown prompt key `rol`; did you mean `role`?"),
        (json!({"rol": null}), "unknown prompt key `rol`; did you mean `role`?"),
        (json!({"prompt_slots": {"guideline": "x"}}), "`guideline`; did you mean `guidelines`?"),
        (json!({"prompt_slot": {}}), "`prompt_slot`; did you mean `prompt_slots`?"),
        (
            json!({"prompt_slots": {"prompt_slots": {}}}),
            "unknown prompt key `prompt_slots`; use one of",
        ),
        (json!({"identity": "x"}), "unknown prompt key `identity`; did you mean `role`?"),
        (json!({"Output": "x"}), "unknown prompt key `Output`; did you mean `response_style`?"),
        (json!({"examples": "x"}), "`examples`; put it under `replace` or `append`"),
        (json!({"tone": "x"}), "unknown prompt key `tone`; use one of `role`, `system_role`,"),
        (json!({"role": 12}), "for `role` (put the text in quotes)"),
        (json!({"extra": true}), "for `extra` (put the text in quotes)"),
        (json!({"guidelines": [{"Note": "x"}]}), "for `guidelines` (put the text in quotes)"),
        (json!({"replace": {"tone": 1.5}}), "for `tone` (put the text in quotes)"),
        (json!({"guidelines": [["x"]]}), "`guidelines` takes a list of strings, not of lists"),
        (json!({"style": ["a"]}), "`style` takes one name, not a list"),
        (json!({"append": "x"}), "section names under `append`, each with its text"),
        (json!({"prompt_slots": ["x"]}), "keys such as `role` under `prompt_slots`"),
        (json!("You are a clerk."), "keys such as `role` or `system_prompt`"),
        (
            json!({"role": "x", "system_role": "y"}),
            "`role` and `system_role` set the same thing; keep one",
        ),
        (
            json!({"role": "x", "clear": "identity"}),
            "`clear` of `identity` and `role` set the same thing",
        ),
        (json!({"role": "x", "prompt_slots": {"role": "y"}}), "`role` is given twice; keep one"),
        (json!({"extra": "x", "Extra": "y"}), "`extra` is given twice; keep one"),
    ] {
        for result in read_in_every_position(&data) {
            let error = result.expect_err(message);
            assert!(error.contains(message), "{data}: {error}");
        }
    }
}

#[test]
fn a_repeated_json_key_is_rejected_unless_its_value_is_equal() {
    let error = serde_json::from_str::<Overrides>(r#"{"role": "x", "role": "y"}"#).unwrap_err();
    assert_eq!(error.to_string(), "`role` is given twice; keep one");
    assert!(serde_json::from_str::<Overrides>(r#"{"clear": ["a", "a"]}"#).is_ok());
}

#[test]
fn an_error_is_on_the_line_of_its_key() {
    let yaml = "model: m\nprompt:\n  prompt_slots:\n    extra: y z\n    rol: x\n";
    let error = serde_saphyr::from_str::<Embedded>(yaml).err().unwrap().to_string();
    assert!(error.starts_with("error: line 5 column 5: unknown prompt key `rol`"), "{error}");
    let error = toml::from_str::<Embedded>("[prompt]\nextra = 'y'\nrol = 'x'").err().unwrap();
    assert!(error.to_string().contains("line 3, column 1"), "{error}");
}

#[test]
fn a_key_that_is_not_a_string_is_rejected() {
    let map = MapDeserializer::<_, value::Error>::new([(1, "x")].into_iter());
    assert_eq!(
        Overrides::deserialize(map).unwrap_err().to_string(),
        "invalid type: integer `1`, expected a prompt key, such as `role`"
    );
}

#[test]
fn a_list_edits_a_section_as_it_does_in_a_child() {
    prompt_runtime::prompt! { struct Child: Clerk; instructions += ["A", "B"], examples: ["C", "D"] }
    let data = json!({"append": {"instructions": ["A", "B"]}, "replace": {"examples": ["C", "D"]}});
    for overrides in read_in_every_position(&data) {
        assert_same(&Clerk.with(&overrides.unwrap()).unwrap(), &Child.prompt());
    }
}
