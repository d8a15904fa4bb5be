use prompt_runtime::prompt;

prompt! { struct BarePath; document: jinja("prompts/system.j2") }
prompt! { struct OptionValue; document: jinja("Help.", trim_blocks = true) }
prompt! { struct Constant; document: jinja(include_str!("wrappers.rs")) }
prompt! { struct Misspelled; document: jinja2("Help.") }
prompt! { struct Arguments; document: format("Help {name}.", name), session: { name: &str } }
prompt! { struct Optional; context: { name: Option<&str> } => format("Help {name}.") }

fn main() {}
