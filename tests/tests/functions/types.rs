//! The prompt and the output types that the tests share.

#![allow(dead_code, reason = "some types are only described")]

use std::collections::BTreeMap;

use prompt_runtime::prompt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

prompt! {
    pub struct Triage;
    identity: "You sort support mail.",
    instructions: ["Choose the most urgent category that applies."],
    context: { email: &str } => "<email>{{ email }}</email>",
    returns: Ticket,
    few_shot: [
        (TriageContext { email: "Charged twice." }, Ticket { urgency: 2, category: Category::Billing }),
        (TriageContext { email: &format!("Error {}.", 500) }, Ticket { urgency: 5, category: Category::Bug }),
    ],
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ticket {
    /// 5 is an outage.
    #[schemars(range(min = 1, max = 5))]
    pub urgency: u8,
    pub category: Category,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Billing,
    Bug,
}

/// A supplier's invoice.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Invoice {
    #[schemars(regex(pattern = r"^INV-\d{4}$"))]
    number: String,
    seller: Party,
    buyer: Party,
    #[schemars(length(min = 1, max = 50))]
    lines: Vec<Line>,
    is_paid: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Party {
    #[schemars(length(min = 1))]
    name: String,
    #[schemars(email)]
    email: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Line {
    item: String,
    quantity: u32,
    /// Before tax.
    #[schemars(range(min = 0.0))]
    unit_price: f64,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Review {
    /// Think here before the verdict.
    reasoning: String,
    findings: Vec<Finding>,
    verdict: Verdict,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Finding {
    /// Relative to the repository's root.
    path: String,
    lines: (u32, u32),
    #[schemars(range(min = 0, max = 1))]
    confidence: f32,
    fix: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    /// Ready to merge.
    Approve,
    /// A finding must be fixed first.
    RequestChanges,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Plan {
    goal: String,
    #[schemars(length(max = 3))]
    steps: Vec<Step>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
enum Step {
    /// Query the index.
    Search {
        query: String,
        #[schemars(range(min = 1, max = 20))]
        limit: u8,
    },
    Open {
        #[schemars(url)]
        url: String,
    },
    Finish {
        /// Shown to the user.
        answer: String,
    },
}

/// A section of a document.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Outline {
    #[schemars(length(max = 80))]
    heading: String,
    pages: Option<PageRange>,
    children: Vec<Outline>,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct PageRange {
    first: u16,
    /// Inclusive.
    last: u16,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Resume {
    name: String,
    jobs: Vec<Job>,
    /// Years of use, by skill.
    skills: BTreeMap<String, u8>,
    degree: Option<Degree>,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Job {
    employer: String,
    #[schemars(range(min = 1950))]
    start_year: i32,
    /// Null for the current job.
    end_year: Option<i32>,
}

#[derive(Debug, Deserialize, JsonSchema)]
enum Degree {
    Bachelor,
    Master,
    Doctorate,
}
