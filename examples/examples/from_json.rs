//! Reads a context as JSON and prints the prompt, for evaluation tools that run a command.
//!
//! ```text
//! echo '{"today": "2027-01-04", "parcels": [12, 40]}' | cargo run --example from_json
//! ```

use std::io;

use anyhow::Context as _;
use prompt_runtime::prompt;

prompt! {
    struct Clerk;

    identity: "You are the clerk of a parcel depot.",
    instructions: ["Never guess a delivery date."],
    // A misspelled key in a test case should fail, and not drop a value silently.
    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    context: {
        // serde_json can borrow a `&str` only if the JSON string has no escape, so these own their text.
        today: String,
        customer: Option<String>,
        parcels: Vec<u32>,
    },
}

fn render_from_json(json: &str) -> anyhow::Result<String> {
    let context = serde_json::from_str(json).context("the input is not a context for `Clerk`")?;
    Ok(Clerk.render(&context).to_string())
}

fn main() -> anyhow::Result<()> {
    let json = io::read_to_string(io::stdin()).context("the input is not UTF-8 text")?;
    println!("{}", render_from_json(json.trim_start_matches('\u{feff}'))?);
    Ok(())
}

#[test]
fn the_prompt_contains_the_values() {
    let prompt =
        render_from_json(r#"{"today": "Monday", "customer": "Zo\u00eb", "parcels": [12]}"#)
            .unwrap();
    assert!(
        prompt.ends_with("<env>\ntoday: Monday\ncustomer: Zoë\nparcels:\n- 12\n</env>"),
        "{prompt}"
    );
}

#[test]
fn the_error_names_a_misspelled_key() {
    let error =
        render_from_json(r#"{"today": "Monday", "custmer": "Ada", "parcels": []}"#).unwrap_err();
    assert!(format!("{error:#}").contains("unknown field `custmer`"), "{error:#}");
}
