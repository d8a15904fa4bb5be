//! A mock model: lists the directory, submits a plan in plan mode, reads one file and quotes it. The tools are not mocked.

use prompt_runtime::{Completion, Request, Turn};
use serde_json::json;

use crate::directory::{LIST_FILES, READ_FILE};
use crate::modes::SUBMIT_PLAN;

pub fn generate_completion(request: &Request, on_text: &mut dyn FnMut(&str)) -> Completion {
    let id = format!("call_{}", request.messages.len());
    let completion = match request.messages.last().and_then(|turn| turn.tool_results().last()) {
        None => {
            Completion::new("I will see which files there are.").tool_call(id, LIST_FILES, "{}")
        }
        Some(result) if result.call().name == LIST_FILES && is_planning(request) => {
            Completion::new("").tool_call(id, SUBMIT_PLAN, json!({"plan": "Read the first file."}))
        }
        Some(result) if result.call().name != READ_FILE => match select_file(request) {
            Some(path) => Completion::new("").tool_call(id, READ_FILE, json!({ "path": path })),
            None => Completion::new("The directory has no top-level file."),
        },
        Some(read) => {
            let text = read.text();
            let line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
            Completion::new(format!(
                "A script cannot answer your question, but reading gave: {line}"
            ))
        }
    };
    on_text(&completion.text);
    completion
}

/// Whether the latest text about the mode asks for a plan.
fn is_planning(request: &Request) -> bool {
    let mut updates = request.messages.iter().rev().filter_map(Turn::system_updates);
    let text = updates.find(|text| text.contains("## Mode"));
    text.unwrap_or_else(|| request.system.to_string()).contains("Do not answer yet.")
}

fn select_file(request: &Request) -> Option<String> {
    let mut results = request.messages.iter().flat_map(Turn::tool_results);
    let file_names = results.rfind(|result| result.call().name == LIST_FILES)?.text();
    let files = file_names.lines().filter(|name| !name.ends_with(['/', ']']));
    files.min_by_key(|name| !name.starts_with("README")).map(String::from)
}
