//! The tree of one Jinja expression.

use crate::source::SourceSpan;

pub(super) struct Expression {
    pub(super) kind: ExpressionKind,
    pub(super) source: SourceSpan,
}

pub(super) enum ExpressionKind {
    Literal(LiteralValue),
    /// The name is the expression's source text.
    Name,
    List(Vec<Expression>),
    Tuple(Vec<Expression>),
    Attribute(Box<Expression>, SourceSpan),
    Index(Box<[Expression; 2]>),
    /// The value, and its start, stop and step.
    Slice(Box<Expression>, Box<[Option<Expression>; 3]>),
    Function(Call),
    Method(Box<Expression>, Call),
    Filter(Box<Expression>, Call),
    Test(Box<Expression>, Call),
    Not(Box<Expression>),
    Negation(Box<Expression>),
    /// An arithmetic operator, `~`, `and` or `or`.
    Binary(&'static str, Box<[Expression; 2]>),
    /// `a < b <= c`. An operator may also be `in` or `not in`.
    Comparison(Box<Expression>, Vec<(&'static str, Expression)>),
    Conditional {
        value: Box<Expression>,
        condition: Box<Expression>,
        alternative: Option<Box<Expression>>,
    },
}

#[derive(Clone)]
pub(super) enum LiteralValue {
    None,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
}

/// The name and the arguments of a function, a method, a filter or a test.
pub(super) struct Call {
    pub(super) name: SourceSpan,
    pub(super) arguments: Vec<CallArgument>,
}

pub(super) struct CallArgument {
    pub(super) keyword: Option<SourceSpan>,
    pub(super) value: Expression,
}

/// The variables of a `{% for %}`.
pub(super) enum LoopTarget {
    Name(SourceSpan),
    Tuple(Vec<LoopTarget>),
}
