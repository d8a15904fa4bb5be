//! `returns` and `few_shot` in children and variants.

use prompt_runtime::{Completion, Schema, prompt};

use crate::requests::list_texts;
use crate::types::{Category, Ticket, Triage, TriageContext};

const CONTEXT: TriageContext<'_> = TriageContext { email: "Hi." };
const ANSWER: &str = r#"{"urgency": 1, "category": "bug"}"#;

fn build_example(email: &str) -> (TriageContext<'_>, Ticket) {
    (TriageContext { email }, Ticket { urgency: 1, category: Category::Bug })
}

/// Imports neither the parent's output type nor its context.
mod descendants {
    prompt_runtime::prompt! { pub struct Child: crate::types::Triage; instructions += ["Be brief."] }
    prompt_runtime::prompt! { pub struct Grandchild: Child; }
}

#[test]
fn a_descendant_inherits_both_entries() {
    let request = descendants::Grandchild.build_request(&CONTEXT);
    assert!(request.system.prefix().ends_with("Be brief."));
    assert_eq!(request.messages, Triage.build_request(&CONTEXT).messages);
    assert_eq!(request.json_schema, Some(Schema::of::<Ticket>()));
    assert_eq!(descendants::Grandchild.parse_output(&Completion::new(ANSWER)).unwrap().urgency, 1);
    assert!(
        descendants::Grandchild.parse_output(&Completion::new(ANSWER.replace('1', "9"))).is_err()
    );
}

#[test]
fn a_variant_inherits_extends_or_replaces_the_examples() {
    prompt! {
        enum Desk: Triage {
            Inheriting,
            Extending { few_shot += [build_example("Own.")] },
            Replacing { few_shot: [build_example("Own.")] },
            Empty { few_shot: [] },
        }
        few_shot += [build_example("Shared.")],
    }
    let list_inputs = |desk: Desk| -> String {
        let texts = list_texts(&desk.prompt().build_request(&CONTEXT));
        texts
            .into_iter()
            .step_by(2)
            .collect::<String>()
            .replace("<email>", "")
            .replace("</email>", "")
    };
    assert_eq!(
        Desk::ALL.map(list_inputs),
        [
            "Charged twice.Error 500.Shared.Hi.",
            "Charged twice.Error 500.Shared.Own.Hi.",
            "Own.Hi.",
            "Hi.",
        ]
    );
    assert_eq!(Desk::Empty.build_request(&CONTEXT).get_cache_breakpoints(), [0; 0]);
    assert_eq!(Desk::Empty.parse_output(&Completion::new(ANSWER)).unwrap().category, Category::Bug);
}

#[test]
fn a_child_can_change_the_output_type_or_the_context() {
    prompt! { struct Label: Triage; returns: Category, few_shot: [(LabelContext { email: "Crash." }, Category::Bug)] }
    prompt! { struct Call: Triage; context: { transcript: &str } => "{{ transcript }}", few_shot: [] }

    assert_eq!(list_texts(&Label.build_request(&CONTEXT))[1], r#""bug""#);
    assert_eq!(Label.parse_output(&Completion::new(r#""billing""#)).unwrap(), Category::Billing);
    let request = Call.build_request(&CallContext { transcript: "Hello?" });
    assert_eq!(list_texts(&request), ["Hello?"]);
    assert_eq!(request.json_schema, Some(Schema::of::<Ticket>()));
}

pub mod private_output {
    prompt_runtime::prompt! { pub struct Judge; identity: "You judge.", instructions: ["Be fair."], returns: Grade }
    prompt_runtime::prompt! { pub struct EssayJudge: Judge; context: { essay: &str } }

    /// It is not `Serialize`, which only examples need.
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Grade {
        points: u8,
    }

    #[test]
    fn a_public_parent_can_have_a_private_output_and_no_context() {
        assert!(EssayJudge.build_request(&EssayJudgeContext { essay: "a" }).json_schema.is_some());
        let completion = prompt_runtime::Completion::new("{points: 3}");
        assert_eq!(EssayJudge.parse_output(&completion).unwrap().points, 3);
    }
}
