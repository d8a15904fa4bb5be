//! Declares a prompt, renders it, and prints its fingerprint and its report.

use prompt_runtime::prompt;

prompt! {
    /// Answers questions at the front desk.
    pub struct Clerk;

    identity: "You are the clerk of a parcel depot.",
    instructions: [
        "Look a parcel up before you answer.",
        "Never guess a delivery date.",
    ],
    output: "Answer in two sentences at most.",
    examples: [
        ("Where is 12?", "Parcel 12 left the depot today."),
        ("Is 40 late?", "No, it is due on Friday."),
    ],
    context: {
        today: &str,
        waiting: u32,
    },
}

fn main() {
    let rendered = Clerk.render(&ClerkContext { today: "2027-01-04", waiting: 3 });
    println!("{rendered}\n");
    println!("Prefix fingerprint: {:#018x}\n", Clerk::FINGERPRINT);
    println!("{}", Clerk.report());
}
