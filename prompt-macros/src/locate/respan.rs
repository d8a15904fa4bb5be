//! The `locate!` macro, which moves generated code to the location of a shadow file's tokens.

use std::collections::BTreeMap;

use proc_macro2::token_stream::IntoIter;
use proc_macro2::{Group, Span, TokenStream, TokenTree};

/// Generated code from one tag is written as `__prompt_region(depth offset code)`.
pub(super) const REGION_MARKER: &str = "__prompt_region";

/// Takes `[shadow tokens] depth [tag offsets] code`, and returns `code` with each region of that
/// depth replaced by its relocated content. The shadow tokens have one group for each offset.
pub(crate) fn respan_regions(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter();
    let header = (input.next(), input.next(), input.next());
    let (Some(TokenTree::Group(shadow)), Some(depth), Some(TokenTree::Group(offsets))) = header
    else {
        return TokenStream::new();
    };
    let groups = shadow.stream().into_iter().filter(|token| matches!(token, TokenTree::Group(_)));
    let mut tags = BTreeMap::new();
    tags.extend(offsets.stream().into_iter().map(|offset| offset.to_string()).zip(groups));
    Respanner { depth: depth.to_string(), tags }.replace_regions(input)
}

struct Respanner {
    depth: String,
    /// Each tag's group in the shadow file, by the tag's offset.
    tags: BTreeMap<String, TokenTree>,
}

impl Respanner {
    fn replace_regions(&self, tokens: IntoIter) -> TokenStream {
        let mut output = Vec::new();
        for token in tokens {
            let TokenTree::Group(group) = token else {
                output.push(token);
                continue;
            };
            let mut content = group.stream().into_iter();
            if !matches!(output.last(), Some(TokenTree::Ident(name)) if name == REGION_MARKER) {
                let replaced = self.replace_regions(content);
                output.push(replace_content(&group, replaced, group.span()));
            } else if content.next().is_some_and(|depth| depth.to_string() == self.depth) {
                output.pop();
                match content.next().and_then(|offset| self.tags.get(&offset.to_string())) {
                    Some(tag) => output.extend(TagLocation::new(tag).relocate(content, self)),
                    None => output.extend(self.replace_regions(content)),
                }
            } else {
                // A region of another source can contain one of this source.
                let replaced = self.replace_regions(group.stream().into_iter());
                output.push(replace_content(&group, replaced, group.span()));
            }
        }
        TokenStream::from_iter(output)
    }
}

/// The span of a tag in a shadow file, and of each name and literal in it.
struct TagLocation {
    span: Span,
    words: Vec<(String, Span)>,
    /// The index in `words` after the last match, so that a repeated name matches in order.
    next_word: usize,
}

impl TagLocation {
    fn new(tag: &TokenTree) -> Self {
        let mut location = Self { span: tag.span(), words: Vec::new(), next_word: 0 };
        location.collect_words(tag);
        location
    }

    fn collect_words(&mut self, token: &TokenTree) {
        match token {
            TokenTree::Group(group) => {
                for token in group.stream() {
                    self.collect_words(&token);
                }
            }
            TokenTree::Punct(_) => {}
            word => self.words.push((word.to_string(), word.span())),
        }
    }

    fn find_word_span(&mut self, word: &str) -> Span {
        let mut indexes = (self.next_word..self.words.len()).chain(0..self.next_word);
        let Some(index) = indexes.find(|index| self.words[*index].0 == word) else {
            return self.span;
        };
        self.next_word = index + 1;
        self.words[index].1
    }

    fn relocate(&mut self, mut tokens: IntoIter, respanner: &Respanner) -> Vec<TokenTree> {
        let mut output = Vec::new();
        while let Some(mut token) = tokens.next() {
            match &token {
                TokenTree::Ident(name) if name == REGION_MARKER => {
                    let region = TokenStream::from_iter([token].into_iter().chain(tokens.next()));
                    output.extend(respanner.replace_regions(region.into_iter()));
                    continue;
                }
                TokenTree::Group(group) => {
                    let content = TokenStream::from_iter(
                        self.relocate(group.stream().into_iter(), respanner),
                    );
                    token = replace_content(group, content, group.span().located_at(self.span));
                }
                TokenTree::Punct(_) => token.set_span(token.span().located_at(self.span)),
                word => {
                    let location = self.find_word_span(&word.to_string());
                    token.set_span(token.span().located_at(location));
                }
            }
            output.push(token);
        }
        output
    }
}

pub(super) fn replace_content(group: &Group, content: TokenStream, span: Span) -> TokenTree {
    let mut replaced = Group::new(group.delimiter(), content);
    replaced.set_span(span);
    replaced.into()
}
