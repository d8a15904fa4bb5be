use prompt_runtime::prompt;

fn now() -> u64 {
    0
}

prompt! {
    struct Call;
    identity: "It is {{ now() }}.",
    instructions: ["Be brief."],
}

prompt! {
    struct Condition;
    identity: "You are a clerk.",
    instructions: ["{% if urgent %}Hurry.{% endif %}"],
    context: { urgent: bool },
}

prompt! {
    struct InSessionBlock;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    session: { depot: &str } => "{{ depot }} on {{ today }}",
    context: { today: &str },
}

prompt! {
    struct SessionInContext;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    session: { depot: &str },
    context: { today: &str } => "{{ depot }} on {{ today }}",
}

fn main() {
    Call.render();
    Condition.render(&ConditionContext { urgent: true });
    InSessionBlock
        .start(&InSessionBlockSession { depot: "Oslo" })
        .render(&InSessionBlockContext { today: "Monday" });
    SessionInContext
        .start(&SessionInContextSession { depot: "Oslo" })
        .render(&SessionInContextContext { today: "Monday" });
}
