//! `CacheDigest` agrees with `cache_diff`.

use prompt_runtime::{
    CacheDiff, CacheDigest, ModelTier, ReasoningEffort, Rendered, Request, Tier, ToolChoice, Turn,
};
use serde_json::json;

use prompt_tests::mock_api::*;

fn build_request(turn_count: usize) -> Request {
    let request = Request::default().system(Rendered::from_parts("P", "S", "C"));
    (0..turn_count).fold(request, |request, index| request.user(format!("SECRET {index}")))
}

fn diff_digests(later: &Request, earlier: &Request) -> Option<CacheDiff> {
    later.cache_digest().diff(&earlier.cache_digest().to_string().parse().unwrap())
}

#[test]
fn each_setting_tool_and_tier_is_named() {
    let base = || build_request(3);
    for later in [
        base().tier(ModelTier::Fast),
        base().cache_key("k"),
        base().json_schema(json!({"type": "object"})),
        base().reasoning(ReasoningEffort::Off),
        base().tool_choice(ToolChoice::None),
    ] {
        assert!(matches!(later.cache_diff(&base()), Some(CacheDiff::Setting(_))));
        assert_eq!(diff_digests(&later, &base()), later.cache_diff(&base()));
    }
    assert_eq!(diff_digests(&base().tools([build_tool("find")]), &base()), Some(CacheDiff::Tools));
    for (tier, [prefix, session, suffix]) in [
        (Tier::Prefix, ["X", "S", "C"]),
        (Tier::Session, ["P", "X", "C"]),
        (Tier::Context, ["P", "S", "X"]),
    ] {
        let later = base().system(Rendered::from_parts(prefix, session, suffix));
        assert_eq!(diff_digests(&later, &base()), Some(CacheDiff::Tier(tier)));
    }
    assert_eq!(diff_digests(&base().max_tokens(9).stream(), &base()), None);
}

#[test]
fn every_result_contains_the_turn_that_cache_diff_names() {
    for earlier_count in 0..20 {
        let earlier = build_request(earlier_count);
        for later_count in 0..20 {
            for changed_index in 0..=later_count {
                let mut later = build_request(later_count);
                if let Some(turn) = later.messages.get_mut(changed_index) {
                    *turn = Turn::user("Changed.");
                }
                let actual = diff_digests(&later, &earlier);
                let is_consistent = match (later.cache_diff(&earlier), &actual) {
                    (_, Some(CacheDiff::Unverified(_))) => later_count > earlier_count + 6,
                    (Some(CacheDiff::Turn(index)), Some(CacheDiff::Turns(range))) => {
                        range.contains(&index)
                    }
                    (expected, actual) => expected == *actual,
                };
                assert!(is_consistent, "{earlier_count} {later_count} {changed_index}: {actual:?}");
            }
        }
    }
}

#[test]
fn a_digest_is_short_and_round_trips() {
    let digest = build_request(1000).cache_digest();
    let text = digest.to_string();
    assert!(text.len() < 220 && !text.contains("SECRET"), "{text}");
    assert_eq!(format!(" {text}\r\n").parse::<CacheDigest>().unwrap(), digest);
    assert_eq!(serde_json::to_value(&digest).unwrap(), json!(text));
    assert_eq!(
        postcard::from_bytes::<CacheDigest>(&postcard::to_vec(&digest).unwrap()).unwrap(),
        digest
    );
    for invalid in
        ["", &text[..100], "d1-18446744073709551615-", &format!("d1-0-a{}aa", "荷".repeat(23))]
    {
        assert!(
            expect_invalid(invalid.parse::<CacheDigest>()).contains("not a complete cache digest")
        );
    }
}
