//! Explains a cache miss.

use alloc::string::String;
use core::fmt;
use core::ops::Range;

use super::builder::Request;
use super::message::{Turn, TurnKind, UserTurn};
use super::tool::Tool;
use crate::render::rendered::{Rendered, Tier};

/// The first difference between a request and an earlier one. Nothing after it is read from the
/// cache.
///
/// ```
/// use prompt_runtime::{CacheDiff, Request, Tier};
///
/// let monday = Request::default().system("You are a clerk.\nIt is Monday.").user("Hi.");
/// let tuesday = Request::default().system("You are a clerk.\nIt is Tuesday.").user("Hi.");
/// let diff = tuesday.cache_diff(&monday).unwrap();
/// assert_eq!(diff, CacheDiff::System { tier: Tier::Prefix, line: 2 });
/// assert_eq!(diff.to_string(), "the prefix differs at line 2");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CacheDiff {
    /// A setting that is part of the cache key: `tier`, `cache_key`, `json_schema`, `reasoning` or
    /// `tool_choice`.
    Setting(&'static str),
    /// The tool of this name was added, removed or changed.
    Tool(String),
    /// The system prompt differs.
    System {
        /// The first tier that differs.
        tier: Tier,
        /// The first line of that tier that differs, from 1.
        line: usize,
    },
    /// The turn at this index of the earlier request's `messages` was changed or removed.
    Turn(usize),
    /// From a [`CacheDigest`](crate::CacheDigest): a tool was added, removed or changed.
    Tools,
    /// From a digest: this tier of the system prompt differs.
    Tier(Tier),
    /// From a digest: a turn in this range of the earlier request's `messages` was changed or removed.
    Turns(Range<usize>),
    /// From a digest: nothing differs before this range of the earlier request's `messages`, but the
    /// requests are too far apart to compare the turns in it.
    Unverified(Range<usize>),
}

impl Request {
    /// Returns the first difference from `earlier`, or `None` if this request only appends to it.
    /// Patches from `extra` are not compared.
    pub fn cache_diff(&self, earlier: &Request) -> Option<CacheDiff> {
        let setting = |name, differs: bool| differs.then_some(CacheDiff::Setting(name));
        setting("tier", self.tier != earlier.tier)
            .or_else(|| setting("cache_key", self.cache_key != earlier.cache_key))
            .or_else(|| diff_tools(&self.tools, &earlier.tools))
            .or_else(|| setting("json_schema", self.json_schema != earlier.json_schema))
            .or_else(|| diff_system(&self.system, &earlier.system))
            .or_else(|| setting("reasoning", self.reasoning != earlier.reasoning))
            .or_else(|| setting("tool_choice", self.tool_choice != earlier.tool_choice))
            .or_else(|| diff_turns(&self.messages, &earlier.messages))
    }
}

fn diff_tools(current: &[Tool], earlier: &[Tool]) -> Option<CacheDiff> {
    let common_count = current.iter().zip(earlier).take_while(|(a, b)| a == b).count();
    // Both lists are sorted, so the lesser name is the one that the other list lacks.
    let name = current
        .get(common_count)
        .into_iter()
        .chain(earlier.get(common_count))
        .map(Tool::name)
        .min()?;
    Some(CacheDiff::Tool(name.into()))
}

fn diff_system(current: &Rendered, earlier: &Rendered) -> Option<CacheDiff> {
    let (tier, current, earlier) = [
        (Tier::Prefix, current.prefix(), earlier.prefix()),
        (Tier::Session, current.session(), earlier.session()),
        (Tier::Context, current.suffix(), earlier.suffix()),
    ]
    .into_iter()
    .find(|(_, current, earlier)| current != earlier)?;
    let common_count =
        current.split('\n').zip(earlier.split('\n')).take_while(|(a, b)| a == b).count();
    Some(CacheDiff::System { tier, line: common_count + 1 })
}

fn diff_turns(current: &[Turn], earlier: &[Turn]) -> Option<CacheDiff> {
    let common_count = current.iter().zip(earlier).take_while(|(a, b)| a == b).count();
    let is_last_extended =
        match (&earlier[common_count..], current.get(common_count).map(Turn::kind)) {
            ([], _) => return None,
            ([last], Some(TurnKind::User(current))) => {
                last.as_user().is_some_and(|last| is_extension(current, last))
            }
            _ => false,
        };
    (!is_last_extended).then_some(CacheDiff::Turn(common_count))
}

fn is_extension(current: &UserTurn, earlier: &UserTurn) -> bool {
    let mut parts = current.parts();
    // A context is appended to the last result.
    let has_same_results = current.results == earlier.results
        && (current.results.is_empty() || current.context == earlier.context);
    // An update can be a system message, which follows the content.
    let has_updates = current.update.is_some() || earlier.update.is_some();
    has_same_results && !has_updates && earlier.parts().all(|part| parts.next() == Some(part))
}

impl fmt::Display for CacheDiff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting(name) => write!(f, "`{name}` differs"),
            Self::Tool(name) => write!(f, "tool `{name}` was added, removed or changed"),
            Self::System { tier, line } => write!(f, "the {tier} differs at line {line}"),
            Self::Turn(index) => write!(f, "`messages[{index}]` was changed or removed"),
            Self::Tools => f.write_str("a tool was added, removed or changed"),
            Self::Tier(tier) => write!(f, "the {tier} differs"),
            Self::Turns(range) => write!(f, "one of `messages[{range:?}]` was changed or removed"),
            Self::Unverified(range) => {
                write!(f, "`messages[{range:?}]` cannot be compared; use consecutive requests")
            }
        }
    }
}
