//! Parses the tokens of one tag, with Jinja's operator precedence.

use super::syntax::{Call, CallArgument, Expression, ExpressionKind, LiteralValue, LoopTarget};
use super::token::{CodeToken, CodeTokenKind};
use crate::diagnostics::Diagnostic;
use crate::source::SourceSpan;

type ParseResult<T = Expression> = Result<T, Diagnostic>;

/// The left-associative operators above comparisons, from the lowest precedence to the highest.
const ARITHMETIC_LEVELS: [&[&str]; 4] = [&["+", "-"], &["~"], &["*", "/", "//", "%"], &["**"]];
const COMPARISONS: [&str; 7] = ["==", "!=", "<", "<=", ">", ">=", "in"];
const KEYWORDS: [&str; 7] = ["and", "or", "not", "if", "else", "in", "is"];

pub(super) struct TagParser<'a> {
    tag: &'a SourceSpan,
    tokens: &'a [CodeToken],
    index: usize,
}

impl<'a> TagParser<'a> {
    pub(super) fn new(tag: &'a SourceSpan, tokens: &'a [CodeToken]) -> Self {
        Self { tag, tokens, index: 0 }
    }

    /// The source text of the token `distance` ahead, or "" past the end.
    fn peek(&self, distance: usize) -> &'a str {
        self.tokens.get(self.index + distance).map_or("", |token| token.source.text())
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.index == self.tokens.len()
    }

    /// Advances if the next token is `text`.
    pub(super) fn accept(&mut self, text: &str) -> bool {
        let is_next = self.peek(0) == text;
        self.index += usize::from(is_next);
        is_next
    }

    fn accept_any(&mut self, texts: &[&'static str]) -> Option<&'static str> {
        texts.iter().copied().find(|text| self.accept(text))
    }

    pub(super) fn expect(&mut self, text: &str) -> ParseResult<()> {
        if self.accept(text) { Ok(()) } else { Err(self.create_error(&format!("`{text}`"))) }
    }

    pub(super) fn expect_end(&self) -> ParseResult<()> {
        if self.is_at_end() { Ok(()) } else { Err(self.create_error("the end of the tag")) }
    }

    pub(super) fn parse_name(&mut self) -> ParseResult<SourceSpan> {
        let Some(CodeToken { kind: CodeTokenKind::Word, source }) = self.tokens.get(self.index)
        else {
            return Err(self.create_error("a name"));
        };
        self.index += 1;
        Ok(source.clone())
    }

    fn create_error(&self, expected: &str) -> Diagnostic {
        let Some(token) = self.tokens.get(self.index) else {
            let message = format!("this tag ends where {expected} is expected");
            return Diagnostic::new(self.tag, message, format!("add {expected}"));
        };
        let found = token.source.text();
        let help = match found {
            "=" => "to compare, write `==`",
            "|" => "for a logical or, write `or`",
            ":" if self.peek(1) == ":" => "import the constant, and write its name alone",
            _ => {
                "correct the expression; to keep the tag as text, put it in `{% raw %} .. {% endraw %}`"
            }
        };
        Diagnostic::new(&token.source, format!("expected {expected}, found `{found}`"), help)
    }

    /// An expression that extends from the token at `start` to the last token that was read.
    fn finish(&self, start: usize, kind: ExpressionKind) -> Expression {
        let mut source = self.tokens[start].source.clone();
        source.range.end = self.tokens[self.index - 1].source.range.end;
        Expression { kind, source }
    }

    pub(super) fn parse_loop_target(&mut self) -> ParseResult<LoopTarget> {
        let mut targets = Vec::new();
        loop {
            if self.accept("(") {
                targets.push(self.parse_loop_target()?);
                self.expect(")")?;
            } else {
                targets.push(LoopTarget::Name(self.parse_name()?));
            }
            if !self.accept(",") {
                break;
            }
        }
        Ok(if targets.len() == 1 { targets.remove(0) } else { LoopTarget::Tuple(targets) })
    }

    pub(super) fn parse_expression(&mut self) -> ParseResult {
        let start = self.index;
        let mut value = self.parse_or()?;
        while self.accept("if") {
            let condition = Box::new(self.parse_or()?);
            let alternative = self.accept("else").then(|| self.parse_expression()).transpose()?;
            let alternative = alternative.map(Box::new);
            let kind =
                ExpressionKind::Conditional { value: Box::new(value), condition, alternative };
            value = self.finish(start, kind);
        }
        Ok(value)
    }

    /// An expression with no inline `if`.
    pub(super) fn parse_or(&mut self) -> ParseResult {
        self.parse_binary(&["or"], &|parser| parser.parse_binary(&["and"], &Self::parse_not))
    }

    fn parse_binary(
        &mut self,
        operators: &[&'static str],
        parse_operand: &dyn Fn(&mut Self) -> ParseResult,
    ) -> ParseResult {
        let start = self.index;
        let mut left = parse_operand(self)?;
        while let Some(operator) = self.accept_any(operators) {
            let operands = Box::new([left, parse_operand(self)?]);
            left = self.finish(start, ExpressionKind::Binary(operator, operands));
        }
        Ok(left)
    }

    fn parse_not(&mut self) -> ParseResult {
        let start = self.index;
        if !self.accept("not") {
            return self.parse_comparison();
        }
        let operand = Box::new(self.parse_not()?);
        Ok(self.finish(start, ExpressionKind::Not(operand)))
    }

    fn parse_comparison(&mut self) -> ParseResult {
        let start = self.index;
        let first = self.parse_arithmetic(0)?;
        let mut others = Vec::new();
        loop {
            let operator = if self.accept("not") {
                self.expect("in")?;
                "not in"
            } else if let Some(operator) = self.accept_any(&COMPARISONS) {
                operator
            } else {
                break;
            };
            others.push((operator, self.parse_arithmetic(0)?));
        }
        if others.is_empty() {
            return Ok(first);
        }
        Ok(self.finish(start, ExpressionKind::Comparison(Box::new(first), others)))
    }

    fn parse_arithmetic(&mut self, level: usize) -> ParseResult {
        match ARITHMETIC_LEVELS.get(level) {
            Some(operators) => {
                self.parse_binary(operators, &|parser| parser.parse_arithmetic(level + 1))
            }
            None => self.parse_filters(),
        }
    }

    fn parse_filters(&mut self) -> ParseResult {
        let start = self.index;
        let mut value = self.parse_unary()?;
        loop {
            if self.accept("|") {
                let name = self.parse_name()?;
                let call = Call { name, arguments: self.parse_arguments()? };
                value = self.finish(start, ExpressionKind::Filter(Box::new(value), call));
            } else if self.accept("is") {
                let is_negated = self.accept("not");
                let call = self.parse_test()?;
                value = self.finish(start, ExpressionKind::Test(Box::new(value), call));
                if is_negated {
                    value = self.finish(start, ExpressionKind::Not(Box::new(value)));
                }
            } else {
                return Ok(value);
            }
        }
    }

    /// A test's one argument needs no parentheses: `n is divisibleby 3`.
    fn parse_test(&mut self) -> ParseResult<Call> {
        let name = self.parse_name()?;
        let has_bare_argument = self.tokens.get(self.index).is_some_and(|token| match token.kind {
            CodeTokenKind::Operator => self.peek(0) == "[",
            _ => !KEYWORDS.contains(&self.peek(0)),
        });
        let arguments = if has_bare_argument {
            vec![CallArgument { keyword: None, value: self.parse_unary()? }]
        } else {
            self.parse_arguments()?
        };
        Ok(Call { name, arguments })
    }

    fn parse_unary(&mut self) -> ParseResult {
        let start = self.index;
        if self.accept("-") {
            let operand = Box::new(self.parse_unary()?);
            return Ok(self.finish(start, ExpressionKind::Negation(operand)));
        }
        let mut value = self.parse_primary()?;
        loop {
            let kind = if self.accept(".") {
                self.parse_member(value)?
            } else if self.accept("[") {
                self.parse_subscript(value)?
            } else if self.peek(0) == "(" && matches!(value.kind, ExpressionKind::Name) {
                ExpressionKind::Function(Call {
                    name: value.source,
                    arguments: self.parse_arguments()?,
                })
            } else {
                return Ok(value);
            };
            value = self.finish(start, kind);
        }
    }

    fn parse_member(&mut self, value: Expression) -> ParseResult<ExpressionKind> {
        if let Some(CodeToken { kind: CodeTokenKind::Integer(_), .. }) = self.tokens.get(self.index)
        {
            return Ok(ExpressionKind::Index(Box::new([value, self.parse_primary()?])));
        }
        let name = self.parse_name()?;
        if self.peek(0) != "(" {
            return Ok(ExpressionKind::Attribute(Box::new(value), name));
        }
        Ok(ExpressionKind::Method(
            Box::new(value),
            Call { name, arguments: self.parse_arguments()? },
        ))
    }

    fn parse_subscript(&mut self, value: Expression) -> ParseResult<ExpressionKind> {
        let mut bounds = [None, None, None];
        if self.peek(0) != ":" {
            let index = self.parse_expression()?;
            if self.accept("]") {
                return Ok(ExpressionKind::Index(Box::new([value, index])));
            }
            bounds[0] = Some(index);
        }
        for bound in &mut bounds[1..] {
            if self.accept(":") && ![":", "]"].contains(&self.peek(0)) {
                *bound = Some(self.parse_expression()?);
            }
        }
        self.expect("]")?;
        Ok(ExpressionKind::Slice(Box::new(value), Box::new(bounds)))
    }

    /// Returns no arguments unless a parenthesis is next.
    fn parse_arguments(&mut self) -> ParseResult<Vec<CallArgument>> {
        if !self.accept("(") {
            return Ok(Vec::new());
        }
        self.parse_separated(")", |parser| {
            let keyword = (parser.peek(1) == "=").then(|| parser.parse_name()).transpose()?;
            parser.index += usize::from(keyword.is_some());
            Ok(CallArgument { keyword, value: parser.parse_expression()? })
        })
    }

    fn parse_separated<T>(
        &mut self,
        closer: &str,
        parse_item: fn(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(closer) {
            items.push(parse_item(self)?);
            if self.peek(0) != closer {
                self.expect(",")?;
            }
        }
        Ok(items)
    }

    fn parse_primary(&mut self) -> ParseResult {
        let start = self.index;
        let is_operand = |token: &&CodeToken| match token.kind {
            CodeTokenKind::Operator => ["(", "[", "{"].contains(&token.source.text()),
            _ => !KEYWORDS.contains(&token.source.text()),
        };
        let Some(token) = self.tokens.get(start).filter(is_operand) else {
            return Err(self.create_error("a value"));
        };
        self.index += 1;
        let kind = match (&token.kind, token.source.text()) {
            (CodeTokenKind::Integer(number), _) => {
                ExpressionKind::Literal(LiteralValue::Integer(*number))
            }
            (CodeTokenKind::Float(number), _) => {
                ExpressionKind::Literal(LiteralValue::Float(*number))
            }
            (CodeTokenKind::String(first), _) => {
                let mut text = first.clone();
                while let Some(CodeToken { kind: CodeTokenKind::String(next), .. }) =
                    self.tokens.get(self.index)
                {
                    text.push_str(next);
                    self.index += 1;
                }
                ExpressionKind::Literal(LiteralValue::Text(text))
            }
            (_, "true" | "True") => ExpressionKind::Literal(LiteralValue::Bool(true)),
            (_, "false" | "False") => ExpressionKind::Literal(LiteralValue::Bool(false)),
            (_, "none" | "None") => ExpressionKind::Literal(LiteralValue::None),
            (_, "[") => ExpressionKind::List(self.parse_separated("]", Self::parse_expression)?),
            (_, "(") => {
                let mut items = self.parse_separated(")", Self::parse_expression)?;
                if items.len() == 1 && self.tokens[self.index - 2].source.text() != "," {
                    return Ok(items.remove(0));
                }
                ExpressionKind::Tuple(items)
            }
            (_, "{") => {
                let message = "a dictionary literal is not supported";
                let help =
                    "pass the map as a field, or select the text with `{% if %}` and `{% elif %}`";
                return Err(Diagnostic::new(&token.source, message, help));
            }
            _ => ExpressionKind::Name,
        };
        Ok(self.finish(start, kind))
    }
}
