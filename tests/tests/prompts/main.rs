//! What `prompt!` generates, and the bytes that it renders.

/// Renders one context template: `rendered!("{{ a }}", a: u8 = 1)`.
macro_rules! rendered {
    ($template:expr, $($name:ident: $type:ty = $value:expr),+ $(,)?) => {{
        prompt_runtime::prompt! {
            struct Template;
            context: { $($name: $type),+ } => $template,
        }
        Template.render(&TemplateContext { $($name: $value),+ })
    }};
}

/// The text of [`rendered!`].
macro_rules! text {
    ($($input:tt)+) => { rendered!($($input)+).to_string() };
}

mod budgets;
mod clerk;
mod constants;
mod default_rendering;
mod documents;
mod escaping;
mod escaping_analysis;
mod filters;
mod generated;
mod json;
mod methods;
mod properties;
mod rebuild;
mod scopes;
mod sections;
mod syntax;
mod texts;
mod tiers;
mod white_space;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
