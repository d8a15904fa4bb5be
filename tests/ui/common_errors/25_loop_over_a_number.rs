use prompt_runtime::prompt;

prompt! {
    struct Steps;
    context: { steps: u32 } => "{% for step in steps %}Step {{ step }}.{% endfor %}",
}

fn main() {
    Steps.render(&StepsContext { steps: 3 });
}
