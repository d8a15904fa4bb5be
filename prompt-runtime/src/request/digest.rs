//! A request's cache-relevant content as hashes, to compare requests from a log.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::builder::Request;
use super::diff::CacheDiff;
use super::error::Error;
use super::message::{AssistantBlock, ContentPart, Turn, TurnKind};
use super::tool::{Tool, ToolChoice};
use crate::render::rendered::Tier;

const FORMAT_NAME: &str = "d1";
const HEX_DIGITS: usize = 8;

/// The history is hashed at each of this many of its last lengths, which include the length of the
/// previous few requests.
const RECENT_CHECKPOINT_COUNT: usize = 7;

/// What a difference in each of `CacheDigest::hashes` means, in the order of `cache_diff`.
const COMPONENTS: [CacheDiff; 9] = [
    CacheDiff::Setting("tier"),
    CacheDiff::Setting("cache_key"),
    CacheDiff::Tools,
    CacheDiff::Setting("json_schema"),
    CacheDiff::Tier(Tier::Prefix),
    CacheDiff::Tier(Tier::Session),
    CacheDiff::Tier(Tier::Context),
    CacheDiff::Setting("reasoning"),
    CacheDiff::Setting("tool_choice"),
];

/// The hashes of a request, which explain a cache miss when the earlier request is gone.
///
/// It has no content, and its text is about 200 characters for any history. The hashes are not
/// cryptographic: they can confirm a guess of a short value.
///
/// ```
/// use prompt_runtime::{CacheDigest, Request};
///
/// let logged = Request::default().system("It is Monday.").user("Hi.").cache_digest().to_string();
///
/// let earlier: CacheDigest = logged.parse()?;
/// let later = Request::default().system("It is Tuesday.").user("Hi.").cache_digest();
/// assert_eq!(later.diff(&earlier).unwrap().to_string(), "the prefix differs");
/// # Ok::<(), prompt_runtime::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CacheDigest {
    hashes: [u32; COMPONENTS.len()],
    turn_count: usize,
    /// The hash of the first turns, for each length in `list_checkpoints(turn_count)`.
    history_hashes: Vec<u32>,
}

/// The history lengths that have a hash, in ascending order: the powers of two, which any two
/// digests share, and the last few.
fn list_checkpoints(turn_count: usize) -> Vec<usize> {
    let first_recent = turn_count.saturating_sub(RECENT_CHECKPOINT_COUNT) + 1;
    let powers = (0..usize::BITS).map(|exponent| 1 << exponent);
    powers.take_while(|&length| length < first_recent).chain(first_recent..=turn_count).collect()
}

impl Request {
    /// Returns the hashes of everything that [`cache_diff`](Self::cache_diff) compares.
    pub fn cache_digest(&self) -> CacheDigest {
        let hash_text = |text: &str| xxh3_64(text.as_bytes());
        let hashes = [
            self.tier as u64,
            self.cache_key.as_deref().map_or(0, hash_text),
            self.tools.get_fingerprint(),
            self.json_schema.as_ref().map_or(0, |schema| hash_text(&schema.as_value().to_string())),
            self.system.prefix_fingerprint(),
            hash_text(self.system.session()),
            hash_text(self.system.suffix()),
            self.reasoning.map_or(0, |effort| effort as u64 + 1),
            match &self.tool_choice {
                ToolChoice::Auto => 0,
                ToolChoice::Required => 1,
                ToolChoice::None => 2,
                ToolChoice::Tool(name) => hash_text(name),
            },
        ];
        let mut hasher = HistoryHasher(0);
        let mut history_hashes = Vec::new();
        let mut hashed_count = 0;
        for length in list_checkpoints(self.messages.len()) {
            self.messages[hashed_count..length].iter().for_each(|turn| hasher.add_turn(turn));
            history_hashes.push(hasher.0 as u32);
            hashed_count = length;
        }
        CacheDigest {
            hashes: hashes.map(|hash| hash as u32),
            turn_count: self.messages.len(),
            history_hashes,
        }
    }
}

impl CacheDigest {
    /// Returns the first difference from `earlier`, or `None` if this request only appends turns to it.
    ///
    /// A turn among the last few is identified exactly, and an older one by a range. If this request
    /// has over six more turns than `earlier`, the result may be [`CacheDiff::Unverified`].
    pub fn diff(&self, earlier: &CacheDigest) -> Option<CacheDiff> {
        let differs = |&index: &usize| self.hashes[index] != earlier.hashes[index];
        if let Some(index) = (0..COMPONENTS.len()).find(differs) {
            return Some(COMPONENTS[index].clone());
        }
        let describe_change = |start: usize, end: usize| match end - start {
            1 => CacheDiff::Turn(start),
            _ => CacheDiff::Turns(start..end),
        };
        let own_lengths = list_checkpoints(self.turn_count);
        let earlier_lengths = list_checkpoints(earlier.turn_count);
        let mut equal_count = 0;
        for (&length, &hash) in earlier_lengths.iter().zip(&earlier.history_hashes) {
            let Ok(index) = own_lengths.binary_search(&length) else { continue };
            if self.history_hashes[index] != hash {
                return Some(describe_change(equal_count, length));
            }
            equal_count = length;
        }
        if self.turn_count < earlier.turn_count {
            return Some(describe_change(equal_count, self.turn_count + 1));
        }
        let unverified = equal_count..earlier.turn_count;
        (!unverified.is_empty()).then_some(CacheDiff::Unverified(unverified))
    }
}

/// Each field seeds the hash of the next, so a boundary between fields cannot move unnoticed.
struct HistoryHasher(u64);

impl HistoryHasher {
    fn add(&mut self, bytes: impl AsRef<[u8]>) {
        self.0 = xxh3_64_with_seed(bytes.as_ref(), self.0);
    }

    fn add_turn(&mut self, turn: &Turn) {
        self.add([turn.role() as u8]);
        match turn.kind() {
            TurnKind::User(user_turn) => {
                for result in user_turn.results.iter() {
                    self.add(&result.call().id);
                    result.content.iter().for_each(|part| self.add_part(part));
                    self.add([u8::from(result.is_error)]);
                }
                user_turn.parts().for_each(|part| self.add_part(part));
                self.0 = turn.added_tools().iter().fold(self.0, Tool::hash_with_seed);
            }
            TurnKind::Assistant(turn) => turn.blocks.iter().for_each(|block| self.add_block(block)),
        }
    }

    fn add_part(&mut self, part: &ContentPart) {
        match part {
            ContentPart::Text(text) | ContentPart::Verbatim(text) => self.add(text.quoted()),
            ContentPart::ImageUrl(url) => self.add(url.escaped()),
            ContentPart::Image(media) | ContentPart::Document(media) => {
                self.add(&media.media_type);
                self.add(media.base64.quoted());
            }
            ContentPart::Raw(json) => self.add(&**json),
        }
    }

    fn add_block(&mut self, block: &AssistantBlock) {
        let metadata = match block {
            AssistantBlock::Text(text, metadata) => {
                self.add(text.quoted());
                metadata
            }
            AssistantBlock::Call(stored, metadata) => {
                for field in [&stored.call.id, &stored.call.name, &stored.call.arguments] {
                    self.add(field);
                }
                metadata
            }
            AssistantBlock::Thinking(json) | AssistantBlock::Opaque(json) => {
                return self.add(&**json);
            }
        };
        metadata.objects().for_each(|json| self.add(json));
    }
}

/// Writes `d1-`, the number of turns, `-` and the hashes in hexadecimal.
impl fmt::Display for CacheDigest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{FORMAT_NAME}-{}-", self.turn_count)?;
        let mut hashes = self.hashes.iter().chain(&self.history_hashes);
        hashes.try_for_each(|hash| write!(f, "{hash:0HEX_DIGITS$x}"))
    }
}

impl fmt::Debug for CacheDigest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CacheDigest({self})")
    }
}

/// Parses the output of `Display`, ignoring surrounding whitespace.
impl FromStr for CacheDigest {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse_digest(text.trim()).ok_or_else(|| {
            Error::invalid(format!(
                "the text is not a complete cache digest, which has the form `{FORMAT_NAME}-TURNS-HASHES`"
            ))
        })
    }
}

fn parse_digest(text: &str) -> Option<CacheDigest> {
    let (turn_count, digits) =
        text.strip_prefix(FORMAT_NAME)?.strip_prefix('-')?.split_once('-')?;
    let turn_count: usize = turn_count.parse().ok()?;
    let hash_count = COMPONENTS.len() + list_checkpoints(turn_count).len();
    if digits.len() != hash_count * HEX_DIGITS {
        return None;
    }
    let parse_hash = |index: usize| {
        u32::from_str_radix(digits.get(index * HEX_DIGITS..(index + 1) * HEX_DIGITS)?, 16).ok()
    };
    let mut hashes: Vec<u32> = (0..hash_count).map(parse_hash).collect::<Option<_>>()?;
    let history_hashes = hashes.split_off(COMPONENTS.len());
    Some(CacheDigest { hashes: hashes.try_into().ok()?, turn_count, history_hashes })
}

/// Serializes as the string of `Display`.
impl Serialize for CacheDigest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for CacheDigest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
