//! The names of generated items and of variants.

use proc_macro2::Ident;
use quote::format_ident;
use syn::ext::IdentExt;

pub(super) fn format_constant_name(id: usize) -> Ident {
    format_ident!("__PROMPT_CONSTANT_{id}")
}

/// A variant's `Display` text. `heck` would give `gpt4o` for `GPT4O`, where this gives `gpt4_o`.
pub(super) fn to_snake_case(name: &Ident) -> String {
    let letters: Vec<char> = name.unraw().to_string().chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let previous = letters[..index].last().filter(|previous| **previous != '_');
        let is_next_lowercase = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase()
            && previous.is_some_and(|previous| !previous.is_uppercase() || is_next_lowercase)
        {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}
