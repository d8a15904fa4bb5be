//! Gives each prompt a unique name, and finds a prompt by name.

use std::collections::HashMap;

use anyhow::{Result, bail};
use prompt_layout::{find_nearest, format_suggestion};

use super::model::Prompt;

/// Sorts `prompts` by source location, and makes each `path` and `name` unique.
pub(crate) fn assign_names(mut prompts: Vec<Prompt>) -> Vec<Prompt> {
    prompts.sort_by(|a, b| to_identity(a).cmp(&to_identity(b)));
    // A library and a binary of one name can both declare a module.
    prompts.dedup_by(|a, b| to_identity(a) == to_identity(b));

    // A module path does not include the function that declares a prompt.
    let mut prompts_by_path: HashMap<String, Vec<&mut Prompt>> = HashMap::new();
    for prompt in &mut prompts {
        prompts_by_path.entry(prompt.path.clone()).or_default().push(prompt);
    }
    for group in prompts_by_path.into_values().filter(|group| group.len() > 1) {
        for (prompt, number) in group.into_iter().zip(1..) {
            prompt.path += &format!("#{number}");
        }
    }

    let mut suffix_counts: HashMap<String, usize> = HashMap::new();
    for suffix in prompts.iter().flat_map(|prompt| iter_suffixes(&prompt.path)) {
        *suffix_counts.entry(suffix.to_owned()).or_default() += 1;
    }
    for prompt in &mut prompts {
        let name = iter_suffixes(&prompt.path)
            .find(|suffix| suffix.contains(&prompt.type_name) && suffix_counts[*suffix] == 1);
        prompt.name = name.unwrap_or(&prompt.path).to_owned();
    }
    prompts
}

fn to_identity(prompt: &Prompt) -> (&str, usize, &str, &str) {
    (&prompt.file, prompt.line, &prompt.path, &prompt.template)
}

/// `c`, `b::c` and `a::b::c` for the path `a::b::c`.
fn iter_suffixes(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices("::").map(|(offset, _)| &path[offset + 2..]).chain([path])
}

/// The one prompt that `name` identifies. An enum's name matches each of its variants.
pub(crate) fn find_prompt<'a>(prompts: &'a [Prompt], name: &str) -> Result<&'a Prompt> {
    if let Some(prompt) = prompts.iter().find(|prompt| prompt.name == name || prompt.path == name) {
        return Ok(prompt);
    }
    let is_match = |prompt: &&Prompt| {
        let type_path = prompt.path.split('#').next().unwrap_or_default();
        let enum_path = type_path.rsplit_once("::").filter(|_| prompt.type_name.contains("::"));
        let paths = [&prompt.path, type_path].into_iter().chain(enum_path.map(|(path, _)| path));
        paths.flat_map(iter_suffixes).any(|suffix| suffix == name)
    };
    let matches: Vec<&Prompt> = prompts.iter().filter(is_match).collect();
    match matches[..] {
        [prompt] => Ok(prompt),
        [] => {
            let names = prompts.iter().map(|prompt| prompt.name.as_str());
            let suffixes = prompts.iter().flat_map(|prompt| iter_suffixes(&prompt.path));
            let help = match find_nearest(name, suffixes) {
                Some(nearest) => format_suggestion(name, [nearest]),
                None => format_suggestion(name, names),
            };
            bail!("no prompt is named `{name}`\nhelp: {help}")
        }
        _ => {
            let format_match =
                |prompt: &&Prompt| format!("\n  {}  ({})", prompt.name, prompt.format_location());
            let list: String = matches.iter().map(format_match).collect();
            bail!("`{name}` is ambiguous\nhelp: use one of these names:{list}")
        }
    }
}
