//! Splits a model's name into the parts that the table matches.

use alloc::string::String;
use alloc::vec::Vec;

/// A name without its vendor, region, ARN or fine-tuning prefix.
pub(super) struct ModelName {
    /// In lower case.
    base: String,
    /// Whether the name has the form `vendor/model`, which gateways and other hosts use.
    pub(super) has_vendor_path: bool,
}

impl ModelName {
    pub(super) fn parse(name: &str) -> Self {
        let name = name.trim().to_ascii_lowercase();
        let has_vendor_path = name.contains('/') && !name.starts_with("arn:");
        let mut base = name.rsplit('/').next().unwrap_or_default().trim_start_matches("ft:");
        // Removes prefixes such as `us.` and `anthropic.`. The dot of a version follows a digit.
        while let Some((prefix, rest)) = base.split_once('.')
            && !prefix.contains(|c: char| c.is_ascii_digit())
            && prefix != "deepseek"
        {
            base = rest;
        }
        Self { base: base.into(), has_vendor_path }
    }

    pub(super) fn starts_with_any(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.base.starts_with(prefix))
    }

    pub(super) fn contains_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.base.contains(word))
    }

    /// The first number and the one directly after it: `(4, 5)` for `claude-haiku-4-5-20251001`,
    /// `claude-4.5-haiku` and `gpt-4.5`. It is `(0, 0)` if there is none.
    pub(super) fn get_version(&self) -> (u8, u8) {
        let words: Vec<&str> = self.base.split(['-', '.', ':', '@', '_']).collect();
        // Longer numbers are dates.
        let parse = |word: &str| word.parse::<u8>().ok().filter(|_| word.len() <= 2);
        let parse_major = |word: &str| parse(word.trim_end_matches('o'));
        let Some(index) = words.iter().position(|word| parse_major(word).is_some()) else {
            return (0, 0);
        };
        let minor = words.get(index + 1).and_then(|word| parse(word));
        (parse_major(words[index]).unwrap_or(0), minor.unwrap_or(0))
    }
}
