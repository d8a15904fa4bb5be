//! Applies updates and contexts as a model reads them, from their text alone. It shares no code with the
//! library, and supports only ATX headings and contexts whose parts start a line.

use std::collections::BTreeSet;

const PREAMBLE_LABEL: &str = "the text before the first heading";
const STUB_MARKER: &str = "<unchanged/>";

/// What a model believes after the text that it has read.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// The label and the text of each section.
    sections: Vec<(String, String)>,
    /// The latest context, without stubs.
    pub context: String,
    /// The tools that an update has removed and none has restored.
    pub removed_tools: BTreeSet<String>,
    /// The updates that change neither the prompt nor the tools.
    pub messages: Vec<String>,
}

impl Replay {
    pub fn new(system_prompt: &str) -> Self {
        Self { sections: split_sections(system_prompt), ..Self::default() }
    }

    /// The sections, separated by blank lines.
    pub fn get_system_prompt(&self) -> String {
        Vec::from_iter(self.sections.iter().map(|(_, text)| text.as_str())).join("\n\n")
    }

    /// Applies each update in `text`, and returns the text outside them.
    pub fn apply_updates(&mut self, text: &str) -> String {
        let mut outside = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once("<system_update>") {
            let (update, after) = after.split_once("</system_update>").expect("a closing tag");
            self.apply_update(update.trim_matches('\n'));
            outside.push_str(before);
            rest = after;
        }
        (outside + rest).trim_end().into()
    }

    fn apply_update(&mut self, update: &str) {
        let (instruction, text) = update.split_once(":\n\n").unwrap_or((update, ""));
        let split_names = |names: &str| {
            Vec::from_iter(names.split(", ").map(|name| name.trim_matches(['`', '.']).to_owned()))
        };
        if instruction == "This replaces the whole system prompt" {
            self.sections = split_sections(text);
        } else if let Some(target) = instruction.strip_prefix("This replaces ") {
            let index = self.find_section(target);
            self.sections[index].1 = text.into();
        } else if let Some(target) = instruction.strip_prefix("This removes ") {
            self.sections.remove(self.find_section(target));
        } else if let Some(target) = instruction.strip_prefix("This moves ") {
            let section = self.sections.remove(self.find_section(target));
            let (_, position) = target.split_once(": it is now ").unwrap();
            self.sections.insert(self.find_position(position.strip_suffix('.').unwrap()), section);
        } else if let Some(position) =
            instruction.strip_prefix("This is added to the system prompt, ")
        {
            let section = (format_label(text, &self.sections), text.into());
            self.sections.insert(self.find_position(position), section);
        } else if let Some(names) = update.strip_prefix("Do not call these tools any more: ") {
            self.removed_tools.extend(split_names(names));
        } else if let Some(names) = update.strip_prefix("You can now call these tools: ") {
            for name in split_names(names) {
                self.removed_tools.remove(&name);
            }
        } else {
            self.messages.push(update.into());
        }
    }

    fn find_section(&self, target: &str) -> usize {
        let (label, _) = target.split_once(" of the system prompt").unwrap();
        self.find_label(label)
    }

    fn find_position(&self, position: &str) -> usize {
        position.strip_prefix("after ").map_or(0, |label| self.find_label(label) + 1)
    }

    fn find_label(&self, label: &str) -> usize {
        let index = self.sections.iter().position(|(known, _)| known == label);
        index.unwrap_or_else(|| panic!("{label} is not in {:?}", self.sections))
    }

    /// Makes `context` the latest one, and replaces each stub with that part of the previous one.
    pub fn apply_context(&mut self, context: &str) {
        let expand_line = |line: &str| match line.split_once(STUB_MARKER) {
            None => line.to_owned(),
            Some((label, "")) => {
                let name = label.trim_end();
                let mut lines = self.context.lines().skip_while(|line| !line.starts_with(name));
                let first = lines.next().expect("the previous context has the field");
                let others = lines.take_while(|line| line.starts_with([' ', '-']));
                Vec::from_iter([first].into_iter().chain(others)).join("\n")
            }
            Some((open, close)) => {
                let start = self.context.find(open.trim_end_matches('>')).expect("an element");
                self.context[start..self.context.find(close).unwrap() + close.len()].to_owned()
            }
        };
        self.context = Vec::from_iter(context.lines().map(expand_line)).join("\n");
    }
}

fn split_sections(prompt: &str) -> Vec<(String, String)> {
    let starts = prompt.match_indices("\n#").map(|(offset, _)| offset + 1);
    let boundaries = Vec::from_iter([0].into_iter().chain(starts).chain([prompt.len()]));
    let mut sections = Vec::new();
    for &[start, end] in boundaries.array_windows() {
        let text = prompt[start..end].trim_end();
        if !text.is_empty() {
            sections.push((format_label(text, &sections), text.into()));
        }
    }
    sections
}

/// The label of a new section with `text`, in a prompt that has the `others`.
fn format_label(text: &str, others: &[(String, String)]) -> String {
    if !text.starts_with('#') {
        return PREAMBLE_LABEL.into();
    }
    let label = format!("the section \"{}\"", text.lines().next().unwrap());
    match others.iter().filter(|(other, _)| other.starts_with(&label)).count() {
        0 => label,
        count => format!("{label} (number {} with that heading)", count + 1),
    }
}
