use super::*;

const SAMPLE: &str = include_str!("agents.yaml");

/// Returns the standard output and the warnings.
fn run_example(arguments: &[&str]) -> Result<(String, String)> {
    let arguments = Arguments::try_parse_from(["configurable"].iter().chain(arguments))?;
    let mut stdout = Vec::new();
    let mut warnings = Vec::new();
    run(&arguments, &mut stdout, &mut warnings)?;
    Ok((String::from_utf8(stdout)?, String::from_utf8(warnings)?))
}

fn capture_stdout(arguments: &[&str]) -> String {
    run_example(arguments).unwrap().0
}

fn run_with_config(bytes: impl AsRef<[u8]>, arguments: &[&str]) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let arguments = [&["hello", "--config", file.path().to_str().unwrap()], arguments].concat();
    run_example(&arguments).map(|(stdout, _)| stdout).map_err(|error| format!("{error:#}"))
}

fn expected_prompt(prefix: &str) -> String {
    format!("{prefix}\n\n## Context\n\n<env>\nos: {}\n</env>\n", std::env::consts::OS)
}

#[test]
fn the_style_comes_from_the_flag_then_the_file_then_the_message() {
    for (arguments, style) in [
        (&["hello"][..], Assistant::General),
        (&["Walk me through it"], Assistant::StepByStep),
        (&["Delegate this"], Assistant::Supervisor),
        (&["Delegate this", "--style", "step-by-step"], Assistant::StepByStep),
    ] {
        assert_eq!(
            run_example(arguments).unwrap(),
            (expected_prompt(style.prefix()), String::new())
        );
    }
    assert!(
        capture_stdout(&["Review it", "--agent", "lead"])
            .starts_with(Assistant::Supervisor.prefix())
    );
    let flagged = capture_stdout(&["hello", "--agent", "lead", "--style", "review"]);
    assert!(flagged.starts_with(Assistant::Review.prefix()));
}

#[test]
fn flags_override_the_config_slots() {
    let flags =
        ["--role", "You test.", "--instruction", "Be kind.", "--instruction", "- Be quick."];
    let (stdout, warnings) =
        run_example(&[&["hello", "--agent", "auditor"], &flags[..]].concat()).unwrap();
    assert_eq!(
        stdout,
        expected_prompt(
            "## Identity\n\nYou test.\n\n## Instructions\n\n\
             - Read a file before you speak of it.\n- Say so when you do not know.\n\n\
             - Name the file and line of each finding.\n- Rate each one: low, medium or high.\n\n\
             Be kind.\n\n- Be quick.\n\n\
             ## Output\n\nWrite one paragraph for each finding.\nPut the worst first."
        )
    );
    assert!(warnings.ends_with("is overridden by a later `role` (\"You test.\")\n"), "{warnings}");
}

#[test]
fn system_prompt_keeps_the_context_and_reports_the_overridden_flag() {
    let arguments = ["hello", "--agent", "translator", "--instruction", "Use Welsh."];
    let reason = "`guidelines` (\"Use Welsh.\") is overridden by `system_prompt`, which replaces every section";
    assert_eq!(
        run_example(&arguments).unwrap(),
        (
            expected_prompt("Translate each message into French, and say nothing else."),
            format!("note: {reason}\n")
        )
    );
    let report = capture_stdout(&[&arguments[..], &["--explain"]].concat());
    assert!(
        report.starts_with("Model: small\nAssistant::General: a prefix of 57 bytes"),
        "{report}"
    );
    assert!(report.contains(reason), "{report}");
}

#[test]
fn the_sample_loads_with_crlf_a_bom_or_utf16() {
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [SAMPLE.as_bytes(), windows.as_bytes(), &utf16] {
        let arguments = ["hello", "--agent", "auditor"];
        assert_eq!(run_with_config(bytes, &arguments[1..]), Ok(capture_stdout(&arguments)));
    }
}

#[test]
fn a_files_only_agent_needs_no_name() {
    assert_eq!(
        run_with_config("agents: {solo: {prompt: {system_prompt: Hi.}}}", &[]),
        Ok(expected_prompt("Hi."))
    );
}

#[test]
fn an_empty_file_changes_nothing() {
    for file in ["", "# agents:\n", "agents:\n", "agents:\n  solo:\n"] {
        assert_eq!(run_with_config(file, &[]), Ok(capture_stdout(&["hello"])));
    }
}

#[test]
fn errors_name_the_invalid_input() {
    for (file, arguments, message) in [
        (SAMPLE, &["--agent", "audit"][..], r#"["auditor", "default", "lead", "translator"]"#),
        (SAMPLE, &["--style", "supervizor"], "did you mean `supervisor`?"),
        (&SAMPLE.replace("role:", "rol:"), &[], "unknown prompt key `rol`; did you mean `role`?"),
        (&SAMPLE.replace("model: ", "model:\u{a0}"), &[], "line 8 has a no-break space after `:`"),
        ("agents: {a: {promt: {role: x}}}", &[], "unknown field `promt`"),
        ("agent: {a: {prompt: {role: x}}}", &[], "missing field `agents`"),
    ] {
        let error = run_with_config(file, arguments).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
    let error = run_example(&["hello", "--config", "nowhere.yaml"]).unwrap_err();
    assert_eq!(error.to_string(), "cannot read nowhere.yaml");
}
