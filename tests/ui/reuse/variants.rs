use prompt_runtime::prompt;

prompt! {
    enum Mode {
        #[default]
        General,
        #[default]
        Plan,
        #[keywords(review)]
        Review,
        #[keyword("fix")]
        Fix
        Test { context: { today: &str } },
        Deploy("Ship it."),
        PLAN,
        move,
    }
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

prompt! {
    enum Empty {}
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

prompt! {
    enum Incomplete {
        General,
        Plan,
    }
    identity: "You are a clerk.",
}

prompt! {
    enum SectionInside {
        General,
        output: "One line.",
    }
    identity: "You are a clerk.",
    instructions: ["Be brief."],
}

fn main() {
    let _ = [Mode::Plan, Mode::Review, Mode::Fix, Mode::Test, Mode::Deploy].map(Mode::render);
    Empty::detect("hello");
    Incomplete::Plan.render();
    SectionInside::General.render();
}
