//! A coding agent's run: its prompt, tools, context and messages at each turn.

use prompt_benches::workloads::{generate_line, generate_text};
use prompt_runtime::{Completion, Rendered, Tool, prompt};
use serde_json::json;

prompt! {
    enum Coder {
        #[default]
        Build { section "Mode": "Edit files and run commands. {{ guide }}" },
        Plan { section "Mode": "Only read files, and write a plan. {{ guide }}" },
    }
    identity: "You are coding agent {{ seed }}.",
    instructions: "{{ instructions }}",
    section "Project rules": "{{ rules }}",
    session: { #[shared] seed: u64, #[shared] instructions: &str, rules: &str, guide: &str },
    context: { time: &str, branch: &str, tasks: &[String] },
}

const MODE_SWITCH_TURNS: [usize; 5] = [3, 6, 24, 38, 50];
const RULES_RELOAD_TURN: usize = 30;
const NEW_TOOL_TURN: usize = 44;
const TURNS_PER_TASK: usize = 10;
const TURNS_PER_USER_MESSAGE: usize = 6;
const READ_TOOLS: [&str; 4] = ["glob", "grep", "list_files", "read_file"];
const WRITE_TOOLS: [&str; 3] = ["edit_file", "run_command", "write_file"];

#[derive(Clone, Copy)]
pub struct Script {
    pub turn_count: usize,
    /// The mean size of a tool result.
    pub result_bytes: usize,
    /// Whether a tool that was never declared appears, as when an MCP server connects.
    pub has_new_tool: bool,
    /// Makes the prompt unique, so that a server has not cached it.
    pub seed: u64,
}

/// The agent's state before one request, and the response.
pub struct Step {
    pub prompt: Rendered,
    pub tools: Vec<Tool>,
    /// The sections and the context fields that can change, which the prompt contains.
    pub variable_texts: Vec<String>,
    /// The result of the previous response's call, or the user's message if it had none.
    pub input: String,
    pub response: Completion,
}

impl Script {
    pub fn iter_steps(self) -> impl Iterator<Item = Step> {
        (0..self.turn_count).map(move |turn| self.build_step(turn))
    }

    fn build_step(self, turn: usize) -> Step {
        let is_planning = MODE_SWITCH_TURNS.iter().filter(|&&start| start <= turn).count() % 2 == 1;
        let instructions = generate_text(1, 3000);
        let rules = generate_text(2 + u64::from(turn >= RULES_RELOAD_TURN), 800);
        let guide = generate_text(4 + u64::from(is_planning), 400);
        let session = CoderSession {
            seed: self.seed,
            instructions: &instructions,
            rules: &rules,
            guide: &guide,
        };
        let time = format!("2027-01-04 {:02}:{:02}", 9 + turn / 60, turn % 60);
        let tasks = build_tasks(turn / TURNS_PER_TASK);
        let context = CoderContext { time: &time, branch: "main", tasks: &tasks };
        let variant = if is_planning { Coder::Plan } else { Coder::Build };

        let mut tool_names = READ_TOOLS.to_vec();
        if !is_planning {
            tool_names.extend(WRITE_TOOLS);
        }
        if self.has_new_tool && turn >= NEW_TOOL_TURN {
            tool_names.push("search_issues");
        }
        Step {
            prompt: variant.start(&session).render(&context),
            tools: tool_names.into_iter().map(build_tool).collect(),
            variable_texts: vec![
                guide,
                rules,
                format!("time: {time}"),
                format!("tasks:\n- {}", tasks.join("\n- ")),
            ],
            input: self.build_input(turn),
            response: build_response(turn),
        }
    }

    fn build_input(self, turn: usize) -> String {
        let seed = 100 + turn as u64;
        if turn.is_multiple_of(TURNS_PER_USER_MESSAGE) {
            return generate_text(seed, 200);
        }
        let sizes = self.result_bytes / 5..=self.result_bytes * 9 / 5;
        generate_text(seed, fastrand::Rng::with_seed(seed).usize(sizes))
    }
}

/// About 1.5 KB.
fn build_tasks(done_count: usize) -> Vec<String> {
    let build_task = |index: usize| {
        let mark = if index < done_count { 'x' } else { ' ' };
        format!("[{mark}] {}", generate_line(10 + index as u64, 90))
    };
    (0..15).map(build_task).collect()
}

fn build_tool(name: &str) -> Tool {
    let path = json!({"type": "string", "description": "Relative to the project's root."});
    let schema = json!({"type": "object", "properties": {"path": path}, "required": ["path"]});
    Tool::new(name, generate_line(name.len() as u64, 200), schema)
}

fn build_response(turn: usize) -> Completion {
    let seed = 1000 + turn as u64;
    if (turn + 1).is_multiple_of(TURNS_PER_USER_MESSAGE) {
        return Completion::new(generate_text(seed, 400));
    }
    let arguments = json!({"path": format!("src/module_{turn}.rs")});
    Completion::new(generate_text(seed, 120)).tool_call(
        format!("call_{turn}"),
        "read_file",
        arguments,
    )
}
