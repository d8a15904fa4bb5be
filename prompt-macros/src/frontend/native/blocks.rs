//! Nests block tags into control blocks.

use prompt_layout::{find_nearest, is_blank};

use super::code::Code;
use super::expression::{check_code_size, parse_expression, parse_pattern};
use super::filters::{explain_misplaced_filter, parse_filtered_expr};
use super::suggestions::suggest_for_tag;
use super::token::{ControlKind, Token};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::limits::{self, MAX_BLOCK_DEPTH};
use crate::source::SourceSpan;
use crate::template::{
    Arm, ArmHead, ControlBlock, FilterSite, Interpolation, JINJA_HELP, Loop, Node, ParsedTemplate,
    RAW_HELP, Tag,
};

const KEYWORDS: [&str; 12] = [
    "if", "elif", "else", "endif", "for", "endfor", "match", "when", "endmatch", "include", "raw",
    "endraw",
];

/// `is_complete` is false if the lexer stopped early.
pub(super) fn parse_blocks(
    tokens: Vec<Token>,
    is_complete: bool,
    diagnostics: &mut Diagnostics,
) -> ParsedTemplate {
    let mut parser = BlockParser { root: Vec::new(), open: Vec::new(), is_complete, diagnostics };
    for token in tokens {
        match token {
            Token::Text { source, is_verbatim } => parser.push(Node::text(source, is_verbatim)),
            Token::Interpolation(tag, code) => parser.parse_interpolation(tag, &code),
            Token::Control(control) => match control.kind {
                ControlKind::Comment | ControlKind::IncludeBoundary => {}
                ControlKind::Raw => parser.push(Node::RawTag(control.tag.source_text)),
                ControlKind::Statement(code) => parser.parse_statement(control.tag, &code),
            },
        }
        if let Some(too_deep) = parser.open.get(MAX_BLOCK_DEPTH) {
            parser.diagnostics.error(
                &too_deep.arms[0].tag.source,
                limits::format_block_limit(),
                "join conditions with `&&`, or use `{% elif %}`",
            );
            return ParsedTemplate { nodes: parser.root, is_complete: false };
        }
    }
    while let Some(UnclosedBlock { keyword, arms }) = parser.open.pop() {
        parser.report_syntax_error(Diagnostic::new(
            &arms[0].tag.source,
            format!("this `{keyword}` is never closed"),
            format!("close it with `{{% end{keyword} %}}`"),
        ));
    }
    ParsedTemplate { nodes: parser.root, is_complete: parser.is_complete }
}

struct BlockParser<'a> {
    root: Vec<Node>,
    open: Vec<UnclosedBlock>,
    is_complete: bool,
    diagnostics: &'a mut Diagnostics,
}

struct UnclosedBlock {
    keyword: &'static str,
    arms: Vec<Arm>,
}

impl BlockParser<'_> {
    fn push(&mut self, node: Node) {
        let Some(arm) = self.open.last_mut().and_then(|open| open.arms.last_mut()) else {
            self.root.push(node);
            return;
        };
        let is_whitespace = matches!(&node, Node::Text(text) if is_blank(text.source.text()));
        if is_whitespace || !matches!(arm.head, ArmHead::Match(_)) {
            arm.body.push(node);
            return;
        }
        let error = Diagnostic::new(
            &arm.tag.source,
            "text between `match` and its first `when` would never be written",
            "move it into a `{% when %}` arm",
        );
        self.report_syntax_error(error);
    }

    /// Reports only the first error in the block structure, because it may cause the others.
    fn report_syntax_error(&mut self, error: Diagnostic) {
        if self.is_complete {
            self.diagnostics.push(error);
        }
        self.is_complete = false;
    }

    fn parse_interpolation(&mut self, tag: Tag, code: &Code) {
        let (keyword, rest) = code.split_keyword();
        // Rust's own `if` and `match` expressions have braces.
        let is_block_tag = match keyword {
            "if" | "for" | "match" => !rest.is_empty() && !rest.source.text().contains('{'),
            _ => ["else", "endif", "endfor"].contains(&keyword),
        };
        if is_block_tag {
            self.report_syntax_error(Diagnostic::new(
                &tag.source,
                format!("`{keyword}` needs a block tag, and `{{{{ .. }}}}` only formats a value"),
                format!(
                    "write `{{% {} %}}`, and the block's other tags alike",
                    code.source.text().trim()
                ),
            ));
            return;
        }
        let value = check_code_size(&code.source)
            .and_then(|()| parse_filtered_expr(code, FilterSite::Interpolation));
        match value {
            Ok(value) => {
                let interpolation = Interpolation { tag, value, is_primitive: false };
                self.push(Node::Interpolation(Box::new(interpolation)));
            }
            Err(error) => self.diagnostics.push(error),
        }
    }

    fn parse_statement(&mut self, tag: Tag, code: &Code) {
        let (mut keyword, mut rest) = code.split_keyword();
        if let ("else", ("if", condition)) = (keyword, rest.split_keyword()) {
            keyword = "elif";
            rest = condition;
        }
        let head = match keyword {
            "if" | "elif" | "for" | "match" | "when" => parse_head(&tag.source, keyword, &rest)
                .unwrap_or_else(|error| {
                    self.diagnostics.push(error);
                    ArmHead::Invalid
                }),
            "else" | "endif" | "endfor" | "endmatch" => {
                if !rest.is_empty() {
                    let message = format!("`{keyword}` takes no argument");
                    self.diagnostics.error(
                        &rest.source,
                        message,
                        format!("write `{{% {keyword} %}}`"),
                    );
                }
                ArmHead::Else
            }
            _ => {
                // `endset` is part of the same error as its `set`.
                self.is_complete |= !keyword.starts_with("end");
                self.report_syntax_error(explain_unknown_tag(&tag.source, keyword));
                return;
            }
        };
        let arm = Arm::new(tag, head, Vec::new());
        if let Some(keyword) = ["if", "for", "match"].into_iter().find(|opener| *opener == keyword)
        {
            self.open.push(UnclosedBlock { keyword, arms: vec![arm] });
        } else if let Err(error) = self.continue_block(keyword, arm) {
            self.report_syntax_error(error);
        }
    }

    /// Adds an arm to the innermost block, or closes it.
    fn continue_block(&mut self, keyword: &str, arm: Arm) -> Result<(), Diagnostic> {
        let tag = &arm.tag.source;
        let Some(open) = self.open.last_mut() else {
            let message = format!("this `{keyword}` belongs to no block");
            return Err(Diagnostic::new(tag, message, "remove it, or open the block before it"));
        };
        let is_after_else = matches!(open.arms.last(), Some(Arm { head: ArmHead::Else, .. }));
        let block = open.keyword;
        let close_help = format!("close the `{block}` with `{{% end{block} %}}`");
        match (block, keyword) {
            (_, "elif" | "else" | "when") if is_after_else => {
                let message = format!("this `{keyword}` follows the block's `else`");
                let help = format!("keep one `else`, as the last arm, or first {close_help}");
                return Err(Diagnostic::new(tag, message, help));
            }
            ("if", "elif" | "else") | ("for", "else") | ("match", "when" | "else") => {
                open.arms.push(arm)
            }
            ("if", "endif") | ("for", "endfor") | ("match", "endmatch") => {
                let arms = std::mem::take(&mut open.arms);
                self.open.pop();
                if let ("match", [only]) = (block, &arms[..]) {
                    let help = "add `{% when pattern %}` after it";
                    return Err(Diagnostic::new(
                        &only.tag.source,
                        "this `match` has no arms",
                        help,
                    ));
                }
                self.push(Node::Block(ControlBlock { arms, end: arm.tag }));
            }
            _ => {
                let message = format!("this `{keyword}` does not belong to the open `{block}`");
                return Err(Diagnostic::new(tag, message, close_help));
            }
        }
        Ok(())
    }
}

fn explain_unknown_tag(tag: &SourceSpan, keyword: &str) -> Diagnostic {
    if keyword == "endraw" {
        let help = "remove it, or put `{% raw %}` before the text";
        return Diagnostic::new(tag, "this `endraw` closes nothing", help);
    }
    let (location, message) = match keyword {
        "" => (tag.clone(), "this block tag starts with no keyword".into()),
        _ => (tag.find_word(keyword), format!("there is no block tag `{keyword}`")),
    };
    match (suggest_for_tag(keyword), find_nearest(keyword, KEYWORDS)) {
        (Some(help), _) if ["set", "with"].contains(&keyword) => {
            Diagnostic::new(&location, message, help).with_help(JINJA_HELP)
        }
        (Some(help), _) => Diagnostic::new(&location, message, help),
        (None, Some(nearest)) if nearest != keyword => {
            Diagnostic::new(&location, message, format!("did you mean `{nearest}`?"))
        }
        _ => {
            let help = "the block tags are `if`, `for`, `match`, `include` and `raw`, and a value goes in `{{ .. }}`";
            Diagnostic::new(&location, message, help).with_help(RAW_HELP)
        }
    }
}

fn parse_head(tag: &SourceSpan, keyword: &str, code: &Code) -> Result<ArmHead, Diagnostic> {
    let loop_parts = code.split_at_word("in").filter(|_| keyword == "for");
    let is_unfinished = match &loop_parts {
        Some((pattern, items)) => pattern.is_empty() || items.is_empty(),
        None => keyword == "for" || code.is_empty(),
    };
    if is_unfinished {
        let (expected, example) = match keyword {
            "for" => ("a name, `in` and a list", "item in items"),
            "match" => ("a value", "mode"),
            "when" => ("a pattern", "Mode::Plan"),
            _ => ("a condition", "!items.is_empty()"),
        };
        let help = format!("write, for example, `{{% {keyword} {example} %}}`");
        return Err(Diagnostic::new(tag, format!("`{keyword}` needs {expected}"), help));
    }
    check_code_size(&code.source)?;
    if keyword == "when" {
        return Ok(ArmHead::When(Box::new(parse_pattern(&code.source)?)));
    }
    if let Some((pattern, items)) = loop_parts {
        let names = pattern.source.text();
        if names.contains(',') && !names.contains(['(', '[', '{']) {
            let message = "a pair of names needs parentheses";
            let error = Diagnostic::new(&pattern.source, message, format!("write `({names})`"));
            return Err(error.with_help(JINJA_HELP));
        }
        let pattern = parse_pattern(&pattern.source)?;
        let items = parse_filtered_expr(&items, FilterSite::Loop)?;
        return Ok(ArmHead::For(Box::new(Loop { pattern, items, uses_last: false })));
    }
    if let [value, filter, ..] = &code.split_at_pipes()[..]
        && code.split_at_word("let").is_none()
    {
        return Err(explain_misplaced_filter(filter, value.text()));
    }
    let expr = Box::new(parse_expression(&code.source)?);
    if let syn::Expr::Assign(_) = *expr {
        let message = "`=` assigns, and a condition compares";
        return Err(Diagnostic::new(&code.source.find_word("="), message, "write `==`"));
    }
    Ok(if keyword == "match" { ArmHead::Match(expr) } else { ArmHead::If(expr) })
}
