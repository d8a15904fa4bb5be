//! Builds the template tree from a file's segments, and expands its includes.

use std::path::{Path, PathBuf};

use prompt_layout::find_nearest;

use super::lexer::{JinjaLexer, Segment};
use super::lower::{Branch, Lowerer};
use super::parser::TagParser;
use super::syntax::{ExpressionKind, LiteralValue};
use super::token::CodeToken;
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::frontend::usage::{IncludeStack, ResourceUsage};
use crate::limits::{self, MAX_BLOCK_DEPTH};
use crate::load;
use crate::source::SourceSpan;
use crate::template::{
    Arm, ArmHead, ControlBlock, FieldScope, JinjaOptions, Node, ParsedTemplate, Tag,
};

const OPENING_KEYWORDS: [&str; 6] = ["if", "for", "set", "with", "include", "raw"];
const CLOSING_KEYWORDS: [&str; 6] = ["elif", "else", "endif", "endfor", "endwith", "endraw"];

/// `path` is the canonical path of `source`, if that is a file.
pub(crate) fn parse_template(
    source: &SourceSpan,
    path: Option<PathBuf>,
    options: JinjaOptions,
    fields: FieldScope<'_>,
    usage: &mut ResourceUsage,
    diagnostics: &mut Diagnostics,
) -> ParsedTemplate {
    let mut builder = TreeBuilder {
        root: source,
        options,
        lowerer: Lowerer::new(fields),
        includes: IncludeStack::new(source, path),
        block_depth: 0,
        usage,
        diagnostics,
    };
    match builder.parse_file(source) {
        Ok(nodes) => ParsedTemplate { nodes, is_complete: true },
        Err(Abort(error)) => {
            error.into_iter().for_each(|error| diagnostics.push(error));
            ParsedTemplate { nodes: Vec::new(), is_complete: false }
        }
    }
}

/// An error in a block tag ends parsing, because it could cause others. `None` if it was reported.
struct Abort(Option<Diagnostic>);

impl From<Diagnostic> for Abort {
    fn from(error: Diagnostic) -> Self {
        Self(Some(error))
    }
}

struct TreeBuilder<'a> {
    root: &'a SourceSpan,
    options: JinjaOptions,
    lowerer: Lowerer<'a>,
    includes: IncludeStack,
    block_depth: usize,
    usage: &'a mut ResourceUsage,
    diagnostics: &'a mut Diagnostics,
}

/// A block tag.
struct Statement {
    tag: Tag,
    tokens: Vec<CodeToken>,
}

impl Statement {
    fn get_keyword(&self) -> &str {
        self.tokens.first().map_or("", |token| token.source.text())
    }

    /// A parser for the code after the keyword.
    fn create_parser(&self) -> TagParser<'_> {
        TagParser::new(&self.tag.source, self.tokens.get(1..).unwrap_or_default())
    }
}

impl TreeBuilder<'_> {
    fn parse_file(&mut self, source: &SourceSpan) -> Result<Vec<Node>, Abort> {
        let (nodes, closer) = self.parse_nodes(&mut JinjaLexer::new(source, self.options))?;
        let Some(closer) = closer else { return Ok(nodes) };
        let message = format!("this `{}` belongs to no block", closer.get_keyword());
        let help = "remove it, or open the block before it in the same file";
        Err(Diagnostic::new(&closer.tag.source, message, help).into())
    }

    /// Reads to the end of the file, or to a block tag that continues or closes a block.
    fn parse_nodes(
        &mut self,
        lexer: &mut JinjaLexer,
    ) -> Result<(Vec<Node>, Option<Statement>), Abort> {
        let mut nodes = Vec::new();
        while let Some(segment) = lexer.read_segment()? {
            let location = match &segment {
                Segment::Text(_) => None,
                Segment::Interpolation(tag, _) | Segment::Statement(tag, _) => Some(&tag.source),
                Segment::Raw { content: source, .. } | Segment::Comment(source) => Some(source),
            };
            if location.is_some_and(|location| !self.usage.add_tag(location, self.diagnostics)) {
                return Err(Abort(None));
            }
            match segment {
                Segment::Comment(_) => {}
                // Single braces are ordinary text in Jinja, so no lint applies to them.
                Segment::Text(text) => nodes.push(Node::text(text, true)),
                Segment::Raw { open, content, close } => {
                    nodes.push(Node::RawTag(open));
                    nodes.extend((!content.range.is_empty()).then(|| Node::text(content, true)));
                    nodes.push(Node::RawTag(close));
                }
                Segment::Interpolation(tag, tokens) => match self.parse_interpolation(tag, &tokens)
                {
                    Ok(node) => nodes.push(node),
                    Err(error) if self.lowerer.size.exceeds_template_limit() => {
                        return Err(error.into());
                    }
                    Err(error) => self.diagnostics.push(error),
                },
                Segment::Statement(tag, tokens) => {
                    let statement = Statement { tag, tokens };
                    if CLOSING_KEYWORDS.contains(&statement.get_keyword()) {
                        return Ok((nodes, Some(statement)));
                    }
                    nodes.extend(self.parse_statement(statement, lexer)?);
                }
            }
        }
        Ok((nodes, None))
    }

    fn parse_interpolation(&mut self, tag: Tag, tokens: &[CodeToken]) -> Result<Node, Diagnostic> {
        let mut parser = TagParser::new(&tag.source, tokens);
        let value = parser.parse_expression()?;
        parser.expect_end()?;
        self.lowerer.lower_interpolation(tag, &value)
    }

    fn parse_statement(
        &mut self,
        statement: Statement,
        lexer: &mut JinjaLexer,
    ) -> Result<Vec<Node>, Abort> {
        Ok(match statement.get_keyword() {
            "if" => vec![self.parse_if(statement, lexer)?],
            "for" => vec![self.parse_for(statement, lexer)?],
            "with" => self.parse_with(statement, lexer)?,
            "include" => self.parse_include(&statement)?,
            "set" => {
                let mut parser = statement.create_parser();
                self.parse_assignment(&statement.tag.source, &mut parser)?;
                parser.expect_end()?;
                vec![Node::RawTag(statement.tag.source_text)]
            }
            _ => return Err(explain_unknown_statement(&statement).into()),
        })
    }

    /// Reads one arm of the block `keyword`, and the block tag after it, which must be in `closers`.
    fn parse_body(
        &mut self,
        opener: &SourceSpan,
        keyword: &str,
        closers: &[&str],
        lexer: &mut JinjaLexer,
    ) -> Result<(Vec<Node>, Statement), Abort> {
        self.block_depth += 1;
        if self.block_depth > MAX_BLOCK_DEPTH {
            let help = "join conditions with `and`, or use `{% elif %}`";
            return Err(Diagnostic::new(opener, limits::format_block_limit(), help).into());
        }
        let (body, closer) = self.parse_nodes(lexer)?;
        self.block_depth -= 1;
        let help = format!("close the `{keyword}` with `{{% end{keyword} %}}`");
        let Some(closer) = closer else {
            return Err(
                Diagnostic::new(opener, format!("this `{keyword}` is never closed"), help).into()
            );
        };
        let found = closer.get_keyword();
        if !closers.contains(&found) {
            let message = format!("this `{found}` does not belong to the open `{keyword}`");
            return Err(Diagnostic::new(&closer.tag.source, message, help).into());
        }
        if let ("else", Some(token)) = (found, closer.tokens.get(1)) {
            let message = "`else` takes no condition";
            return Err(
                Diagnostic::new(&token.source, message, "write `{% elif condition %}`").into()
            );
        }
        if found != "elif" {
            closer.create_parser().expect_end()?;
        }
        Ok((body, closer))
    }

    fn parse_if(
        &mut self,
        mut statement: Statement,
        lexer: &mut JinjaLexer,
    ) -> Result<Node, Abort> {
        let opener = statement.tag.source.clone();
        let outer = self.lowerer.save_scope();
        let mut arms = Vec::new();
        let mut branches: Vec<Branch> = Vec::new();
        while statement.get_keyword() != "endif" {
            let mut head = ArmHead::Else;
            let mut condition = None;
            let mut closers = &["endif"][..];
            if statement.get_keyword() != "else" {
                let mut parser = statement.create_parser();
                let expression = parser.parse_expression()?;
                parser.expect_end()?;
                let (expr, code) = self.lowerer.lower_if_head(&mut statement.tag, &expression)?;
                head = ArmHead::If(Box::new(expr));
                condition = Some(code);
                closers = &["elif", "else", "endif"];
            }
            let entry = self.lowerer.enter_branch(condition.as_ref());
            let (body, closer) = self.parse_body(&opener, "if", closers, lexer)?;
            branches.push(self.lowerer.leave_branch(entry, condition));
            arms.push(Arm::new(statement.tag, head, body));
            statement = closer;
        }
        self.lowerer.merge_branches(outer, branches, &opener)?;
        Ok(Node::Block(ControlBlock { arms, end: statement.tag }))
    }

    fn parse_for(
        &mut self,
        mut statement: Statement,
        lexer: &mut JinjaLexer,
    ) -> Result<Node, Abort> {
        let opener = statement.tag.source.clone();
        let mut parser = statement.create_parser();
        let target = parser.parse_loop_target()?;
        parser.expect("in")?;
        let items = parser.parse_or()?;
        let condition = parser.accept("if").then(|| parser.parse_expression()).transpose()?;
        if parser.accept("recursive") {
            let help = "flatten the tree in Rust, and pass each item's depth as a field";
            let location = &opener.find_word("recursive");
            return Err(Diagnostic::new(location, "a recursive loop is not supported", help).into());
        }
        parser.expect_end()?;

        let outer = self.lowerer.save_scope();
        let each =
            self.lowerer.enter_loop(&mut statement.tag, &target, &items, condition.as_ref())?;
        let (body, mut closer) = self.parse_body(&opener, "for", &["else", "endfor"], lexer)?;
        let list = self.lowerer.leave_loop(outer.clone());
        let mut arms = vec![Arm::new(statement.tag, ArmHead::For(Box::new(each)), body)];
        if closer.get_keyword() == "else" {
            // A `set` in this arm outlives the loop, as in an `{% if not items %}`.
            let is_empty = list.negate();
            let entry = self.lowerer.enter_branch(Some(&is_empty));
            let (body, end) = self.parse_body(&opener, "for", &["endfor"], lexer)?;
            let branch = self.lowerer.leave_branch(entry, Some(is_empty));
            self.lowerer.merge_branches(outer, vec![branch], &opener)?;
            arms.push(Arm::new(closer.tag, ArmHead::Else, body));
            closer = end;
        }
        Ok(Node::Block(ControlBlock { arms, end: closer.tag }))
    }

    fn parse_with(
        &mut self,
        statement: Statement,
        lexer: &mut JinjaLexer,
    ) -> Result<Vec<Node>, Abort> {
        let outer = self.lowerer.save_scope();
        let mut parser = statement.create_parser();
        while !parser.is_at_end() {
            self.parse_assignment(&statement.tag.source, &mut parser)?;
            if !parser.is_at_end() {
                parser.expect(",")?;
            }
        }
        let (mut nodes, closer) =
            self.parse_body(&statement.tag.source, "with", &["endwith"], lexer)?;
        self.lowerer.restore_scope(outer);
        nodes.insert(0, Node::RawTag(statement.tag.source_text));
        nodes.push(Node::RawTag(closer.tag.source_text));
        Ok(nodes)
    }

    fn parse_assignment(
        &mut self,
        tag: &SourceSpan,
        parser: &mut TagParser<'_>,
    ) -> Result<(), Diagnostic> {
        let name = parser.parse_name()?;
        let (construct, help) = if parser.accept("=") {
            return self.lowerer.define_variable(tag, &name, &parser.parse_expression()?);
        } else if parser.accept(".") {
            ("assigning to an attribute", limits::COMPUTE_IN_RUST_HELP)
        } else if parser.accept(",") {
            ("assigning to several names", "write one `{% set name = value %}` for each")
        } else {
            (
                "a `set` block",
                "write `{% set name = value %}`, or put the text in a file and include it",
            )
        };
        Err(Diagnostic::new(tag, format!("{construct} is not supported"), help))
    }

    fn parse_include(&mut self, statement: &Statement) -> Result<Vec<Node>, Abort> {
        let mut parser = statement.create_parser();
        let argument = parser.parse_expression()?;
        if parser.accept("with") {
            parser.expect("context")?;
        }
        let (ExpressionKind::Literal(LiteralValue::Text(name)), true) =
            (&argument.kind, parser.is_at_end())
        else {
            let message = "`include` supports only one path in quotes, because the file is read while compiling";
            let help =
                r#"write `{% include "part.j2" %}`, inside an `{% if %}` to select among files"#;
            return Err(Diagnostic::new(&statement.tag.source, message, help).into());
        };
        let name = self.find_include(name, &argument.source)?;
        let source = self.includes.push(name, &argument.source, self.usage)?;
        if !self.usage.add_text(&source, self.diagnostics) {
            return Err(Abort(None));
        }
        let nodes = self.parse_file(&source)?;
        self.includes.pop();
        Ok(nodes)
    }

    /// Searches the including file's directory, then the outermost file's and each of its parents,
    /// since any of those can be the root of the original program's loader.
    fn find_include(&self, name: &str, argument: &SourceSpan) -> Result<String, Diagnostic> {
        let including_directory = Path::new(argument.file().unwrap_or_default()).parent();
        let root_directories = Path::new(self.root.file().unwrap_or_default()).ancestors().skip(1);
        let mut candidates = Vec::new();
        for directory in
            including_directory.into_iter().chain(root_directories).chain([Path::new("")])
        {
            let candidate = directory.join(name).to_string_lossy().into_owned();
            if load::resolve_path(&candidate).exists() {
                return Ok(candidate);
            }
            if !candidates.contains(&candidate) {
                candidates.push(candidate);
            }
        }
        let help =
            format!("create one of these, from the crate's root: `{}`", candidates.join("`, `"));
        Err(Diagnostic::new(argument, format!("there is no file `{name}`"), help))
    }
}

fn explain_unknown_statement(statement: &Statement) -> Diagnostic {
    let keyword = statement.get_keyword();
    let location = statement.tokens.first().map_or(&statement.tag.source, |token| &token.source);
    let help = match keyword {
        "macro" | "call" | "import" | "from" => {
            r#"put the shared text in a file, and write `{% with name = value %}{% include "part.j2" %}{% endwith %}`"#
        }
        "extends" | "block" => {
            "include the shared parts, or extend the prompt in Rust with `struct Child: Parent;`"
        }
        "break" | "continue" => {
            "filter or slice the list: `{% for x in items if x.is_open %}`, `items[:3]`"
        }
        "filter" => "put the filter on each interpolation, as in `{{ value | upper }}`",
        "autoescape" => "remove it, and write `{{ value | escape }}` where HTML escaping is needed",
        "do" => limits::COMPUTE_IN_RUST_HELP,
        _ => {
            let nearest =
                find_nearest(keyword, OPENING_KEYWORDS.into_iter().chain(CLOSING_KEYWORDS));
            let help = match nearest.filter(|nearest| *nearest != keyword) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!(
                    "the block tags are `{}`, and a value goes in `{{{{ .. }}}}`",
                    OPENING_KEYWORDS.join("`, `")
                ),
            };
            return Diagnostic::new(location, format!("there is no block tag `{keyword}`"), help);
        }
    };
    Diagnostic::new(location, format!("`{{% {keyword} %}}` is not supported"), help)
}
