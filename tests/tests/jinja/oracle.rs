//! minijinja, configured as `jinja(..)` documents it.

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment};

/// `options` is the text of the options of `jinja(..)`.
pub fn create_environment(options: &str) -> Environment<'static> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder()
        .trim_blocks(options.contains("trim_blocks"))
        .lstrip_blocks(options.contains("lstrip_blocks"))
        .build();
    environment.set_syntax(syntax.unwrap());
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    environment.set_loader(|path| Ok(std::fs::read_to_string(path).ok()));
    environment
}

/// Asserts that `$template` renders minijinja's text for these fields.
macro_rules! assert_same_text {
    ($template:literal $(, $name:ident: $type:ty = $value:expr)* $(,)?) => {{
        prompt_runtime::prompt! {
            #[prompt(allow(unused_field))]
            struct Template;
            context: { unused: bool, $($name: $type),* } => jinja($template)
        }
        $(let $name: $type = $value;)*
        let context = minijinja::context! { $($name => minijinja::value::Serde(&$name)),* };
        let expected = $crate::oracle::create_environment("").render_str($template, context).unwrap();
        assert_eq!(Template.render_to_string(&TemplateContext { unused: false, $($name),* }), expected);
    }};
}
pub(crate) use assert_same_text;
