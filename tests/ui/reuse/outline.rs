use prompt_runtime::prompt;

prompt! {
    struct Manual;
    document: "# Clerk\n\nRole.\n\n## Tool usage\n\nScan.\n\n### Scanner\n\nWand.",
}

prompt! {
    struct RenamedHeading: Manual;
    section "Tool use": "Weigh.",
}

prompt! {
    struct UnknownHeading: Manual;
    section "Voice": "Warm.",
}

prompt! {
    struct Locks: Manual;
    #[locked]
    section "Scanner" += "Always.",
}

prompt! {
    struct ReplacesLockedSubsection: Locks;
    section "Tool usage": "Weigh.",
}

prompt! {
    struct DiscardsEarlierEntry: Manual;
    section "Scanner": "Camera.",
    section "Tool usage": "Weigh.",
}

prompt! {
    struct OutsideCrate;
    document: file("../../shared-prompts/clerk.md"),
}

fn main() {}
