//! An editor completes from the items that unfinished input still declares.

use prompt_runtime::prompt;

prompt! {
    struct NoValue;
    identity: "You are a clerk.",
    instructions:
}

prompt! {
    struct HalfAKey;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    outp
}

prompt! {
    struct OpenHole;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: { name: &str } => "Hello {{ na",
}

prompt! {
    struct OpenPath;
    identity: "You serve {{ name. }}",
    instructions: ["Be brief."],
    session: { name: &str },
}

prompt! {
    struct HalfAField;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: { today: &str, waiting: },
}

prompt! {
    struct NoText;
    identity: "You are a clerk.",
    instructions: ["Be brief."],
    context: { today: &str } =>
}

prompt! {
    struct NoParent:
}

prompt! {
    enum HalfAVariant { General, Plan { instructions += } }
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

prompt! {
    struct
}

fn main() {
    let _: (&str, u64) = (NoValue::PREFIX, NoValue::FINGERPRINT);
    HalfAKey.render().to_string();
    OpenHole.render(&OpenHoleContext { name: "Ada" }).suffix();
    OpenPath.start(&OpenPathSession { name: "Ada" }).render();
    HalfAField.render(&HalfAFieldContext { today: "Monday", waiting: 3 });
    NoText.render(&NoTextContext { today: "Monday" });
    NoParent.report();
    let _ = (HalfAVariant::Plan.prefix(), HalfAVariant::detect("plan"));
    SystemPrompt.render();
}
