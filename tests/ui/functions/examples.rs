use prompt_runtime::prompt;

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Ticket {
    category: Category,
}

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
enum Category {
    Billing,
}

prompt! {
    struct Triage;
    context: { email: &str } => "{{ email }}",
    returns: Ticket,
    few_shot: [
        (TriageContext { emial: "a" }, Ticket { category: Category::Billing }),
        (TriageContext { email: "b" }, Ticket { categroy: Category::Billing }),
        (TriageContext { email: "c" }, Ticket { category: Category::Biling }),
        (TriageContext { email: "d" }, Category::Billing),
        ("e", Ticket { category: Category::Billing }),
    ],
}

prompt! {
    struct Child: Triage;
    few_shot += [(TriageContext { email: "f" }, Category::Billing)],
}

prompt! {
    struct Listed: Triage;
    few_shot: vec!["g"],
}

prompt! {
    struct Text;
    context: { number: u32 } => "{{ number }}",
    few_shot: [(TextContext { number: 1 }, 2)],
}

fn main() {}
