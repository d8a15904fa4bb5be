//! Runs random sequences of every operation against a reference model of a conversation.

mod bodies;
mod checks;
mod simulation;
mod steps;

use prompt_tests::mock_api::*;
use proptest::collection::vec;
use proptest::prelude::*;

use self::simulation::Simulation;
use self::steps::arbitrary_step;

proptest! {
    #![proptest_config(seeded_config(64))]

    #[test]
    fn every_sequence_of_steps_keeps_the_invariants(steps in vec(arbitrary_step(), 1..60)) {
        let mut simulation = Simulation::new();
        for step in steps {
            let before = simulation.chat.clone();
            let (should_fail, has_failed) = simulation.apply_step(step);
            prop_assert_eq!(should_fail, has_failed);
            prop_assert!(!has_failed || simulation.chat == before);
            simulation.check();
        }
        for target in simulation.targets.iter().filter(|_| simulation.is_assistant_next()) {
            let body = build_body_text(&target.provider, &simulation.chat.request().unwrap());
            if target.api.sdk_supports_thinking() || !body.contains("THOUGHT") {
                let name = format!("random_{}_turns{}", simulation.turns.len(), target.suffix);
                save_for_sdk_check(target.api, &name, &body);
            }
        }
    }
}
