//! Compiles a template tree to Rust statements that write to `out` and read from `fields`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, Lifetime};

use super::interpolation::{expand_interpolation, expand_iterator, expand_tag_names};
use super::names::format_constant_name;
use super::shared::starts_unshared_text;
use crate::check::{EscapePlan, EscapePoint};
use crate::locate::Locator;
use crate::source::SourceSpan;
use crate::template::{
    Arm, ArmHead, ControlBlock, FieldList, Filter, FilterKind, Loop, Node, to_generated_span,
    visit_nodes,
};

/// Optimisation time grows faster than a function's size, so longer templates are split.
const MAX_NODES_PER_FUNCTION: usize = 64;

pub(super) struct TemplateGenerator<'a> {
    pub(super) escaping: &'a EscapePlan,
    /// The session fields whose first use ends the text of the `#[shared]` fields.
    pub(super) unshared: &'a [String],
    pub(super) locator: &'a mut Locator,
}

impl TemplateGenerator<'_> {
    /// Runs `generate` with errors located in the source of `tag`, and returns a block.
    pub(super) fn with_source(
        &mut self,
        tag: Option<&SourceSpan>,
        generate: impl FnOnce(&mut TemplateGenerator<'_>) -> TokenStream,
    ) -> TokenStream {
        let Self { escaping, unshared, .. } = *self;
        self.locator.with_source(tag, |locator| {
            let code = generate(&mut TemplateGenerator { escaping, unshared, locator });
            quote!({ #code })
        })
    }

    pub(super) fn expand_nodes(&mut self, mut nodes: &[Node]) -> TokenStream {
        let mut output = TokenStream::new();
        // An include changes the source, so each run of nodes from one source gets its own scope.
        while !nodes.is_empty() {
            let get_new_source =
                |node| get_located_tag(node).filter(|tag| self.locator.needs_scope(tag));
            let Some(source) = nodes.iter().find_map(get_new_source) else {
                output.extend(self.expand_outlined(nodes));
                break;
            };
            let starts_other_run =
                |node| get_new_source(node).is_some_and(|tag| !tag.has_same_source(source));
            let (run, rest) =
                nodes.split_at(nodes.iter().position(starts_other_run).unwrap_or(nodes.len()));
            output
                .extend(self.with_source(Some(source), |generator| generator.expand_outlined(run)));
            nodes = rest;
        }
        output
    }

    fn expand_outlined(&mut self, nodes: &[Node]) -> TokenStream {
        if nodes.len() == 1 || count_nodes(nodes) <= MAX_NODES_PER_FUNCTION {
            return self.expand_sequence(nodes);
        }
        let mut node_count = 0;
        let chunks = nodes.split_inclusive(|node| {
            node_count += count_nodes(std::slice::from_ref(node));
            let is_full = node_count >= MAX_NODES_PER_FUNCTION;
            if is_full {
                node_count = 0;
            }
            is_full
        });
        let mut output = TokenStream::new();
        for chunk in chunks {
            let code = self.expand_sequence(chunk);
            output.extend(
                quote_spanned!(Span::mixed_site()=> out.call_outlined(&mut |out| { #code });),
            );
        }
        output
    }

    fn expand_sequence(&mut self, nodes: &[Node]) -> TokenStream {
        let mut statements = StatementList::default();
        for node in nodes {
            if starts_unshared_text(node, self.unshared) {
                statements.push(quote_spanned!(Span::mixed_site()=> out.record_unshared();));
            }
            match node {
                Node::Text(text) => statements.push_text(&text.source, self.escaping),
                Node::RawTag(_) => {}
                Node::Constant(id, _) => {
                    let name = format_constant_name(*id);
                    statements.push(quote_spanned!(Span::mixed_site()=> out.write_static(#name);));
                }
                Node::Interpolation(interpolation) => {
                    let tag = &interpolation.tag.source;
                    let mut code =
                        expand_interpolation(interpolation, self.escaping.get_escapers(tag));
                    if !interpolation.is_primitive {
                        code = self.locator.locate_tag(&interpolation.tag, code);
                    }
                    statements.push(quote!({ #code }));
                }
                Node::Block(block) => statements.push(self.expand_block(block)),
                Node::FieldList(list) => statements.push(expand_field_list(list)),
            }
        }
        statements.push(TokenStream::new());
        statements.output
    }

    fn expand_block(&mut self, block: &ControlBlock) -> TokenStream {
        let mut tags = block.arms.iter().map(|arm| &arm.tag.source);
        // An arm may start in another file than its block.
        if let Some(tag) = tags.find(|tag| self.locator.needs_scope(tag)) {
            return self.with_source(Some(tag), |generator| generator.expand_block(block));
        }
        let (first, others) = (&block.arms[0], &block.arms[1..]);
        match &first.head {
            ArmHead::For(each) => self.expand_loop(each, first, others.first()),
            ArmHead::Match(scrutinee) => self.expand_match(scrutinee, first, others),
            _ if others.is_empty() => self.expand_if_arm(first, TokenStream::new()),
            // A labelled block stays flat, where a chain of `else if` would nest once for each arm.
            _ => {
                let span = to_generated_span(first.tag.source.span());
                // A label must not shadow another, and an inner block has fewer nodes.
                let node_count: usize = block.arms.iter().map(|arm| count_nodes(&arm.body)).sum();
                let label = Lifetime::new(&format!("'block_{node_count}"), span);
                let exit = quote_spanned!(span=> break #label;);
                let arms = block.arms.iter().map(|arm| self.expand_if_arm(arm, exit.clone()));
                quote_spanned!(span=> #label: { #(#arms)* })
            }
        }
    }

    fn expand_match(&mut self, scrutinee: &Expr, first: &Arm, others: &[Arm]) -> TokenStream {
        let scrutinee = self.locator.locate(&first.tag.source, scrutinee.to_token_stream());
        let arms = others.iter().map(|arm| {
            let pattern = match &arm.head {
                ArmHead::When(pattern) => {
                    self.locator.locate(&arm.tag.source, pattern.to_token_stream())
                }
                _ => quote!(_),
            };
            let body = self.expand_nodes(&arm.body);
            quote!(#pattern => { #body })
        });
        quote_spanned!(to_generated_span(first.tag.source.span())=> match #scrutinee { #(#arms)* })
    }

    fn expand_if_arm(&mut self, arm: &Arm, exit: TokenStream) -> TokenStream {
        let span = to_generated_span(arm.tag.source.span());
        let body = self.expand_nodes(&arm.body);
        let condition = match &arm.head {
            ArmHead::If(condition) if contains_let(condition) => {
                self.locator.locate(&arm.tag.source, condition.to_token_stream())
            }
            ArmHead::If(condition) => {
                let code = quote_spanned!(span=> __prompt::evaluate_condition(&(#condition)));
                self.locator.locate_tag(&arm.tag, code)
            }
            ArmHead::IfConstant(id) => format_constant_name(*id).into_token_stream(),
            _ => return body,
        };
        quote_spanned!(span=> if #condition { #body #exit })
    }

    fn expand_loop(&mut self, each: &Loop, arm: &Arm, else_arm: Option<&Arm>) -> TokenStream {
        let Loop { pattern, items, uses_last } = each;
        let tag = &arm.tag.source;
        let span = to_generated_span(tag.span());
        let mut setup = quote_spanned!(span=> __prompt::Order(&items).check(););
        let mut bindings = TokenStream::new();
        let mut budget_check = TokenStream::new();
        if let [Filter { kind: FilterKind::Fit, argument: budget }] = &items.filters[..] {
            let suffix_end = if ends_with_newline(&arm.body) { "\n" } else { "" };
            let label = &items.label;
            setup.extend(
                quote_spanned!(span=> let mut fit = out.fit(#budget, #suffix_end, #label);),
            );
            budget_check = quote_spanned!(span=> if !fit.accept_item(out) { break; });
        }
        if *uses_last {
            setup.extend(quote_spanned!(span=> let mut items = items.peekable();));
            bindings = quote_spanned!(span=> let loop_last = items.peek().is_none(););
        } else {
            setup.extend(quote_spanned!(span=> let mut items = items;));
        }
        bindings.extend(quote_spanned!(span=> let #pattern = item;));

        let next_item = quote_spanned!(span=> items.next());
        let [iterator, setup, next_item, bindings] =
            [expand_iterator(items, span), setup, next_item, bindings]
                .map(|code| self.locator.locate_tag(&arm.tag, code));
        let body = self.expand_nodes(&arm.body);
        let else_body = else_arm.map(|arm| self.expand_nodes(&arm.body));
        // The `match` keeps the iterator's temporaries alive.
        quote_spanned! {span=>{
            let item_count = match #iterator {
                items => {
                    #setup
                    let mut loop_index = 0_usize;
                    while let ::core::option::Option::Some(item) = #next_item {
                        loop_index += 1;
                        { #bindings #body }
                        #budget_check
                    }
                    loop_index
                }
            };
            if item_count == 0 { #else_body }
        }}
    }
}

/// The first tag of `node`, if rustc can report an error in its code.
pub(super) fn get_located_tag(node: &Node) -> Option<&SourceSpan> {
    match node {
        Node::Interpolation(node) if !node.is_primitive => Some(&node.tag.source),
        Node::Block(block) => Some(&block.arms[0].tag.source),
        _ => None,
    }
}

fn count_nodes(nodes: &[Node]) -> usize {
    let mut count = 0;
    visit_nodes(nodes, &mut |_| count += 1);
    count
}

/// Joins adjacent static text into one write.
#[derive(Default)]
struct StatementList {
    output: TokenStream,
    pending_text: String,
}

impl StatementList {
    fn push(&mut self, statement: TokenStream) {
        if !self.pending_text.is_empty() {
            let text = std::mem::take(&mut self.pending_text);
            self.output.extend(quote_spanned!(Span::mixed_site()=> out.write_static(#text);));
        }
        self.output.extend(statement);
    }

    fn push_text(&mut self, source: &SourceSpan, escaping: &EscapePlan) {
        let text = source.text();
        let mut pushed_len = 0;
        for (offset, point) in escaping.get_points(source) {
            self.pending_text.push_str(&text[pushed_len..offset]);
            pushed_len = offset;
            self.push(match point {
                EscapePoint::Bracket(names) => {
                    let names = expand_tag_names(names);
                    quote_spanned!(Span::mixed_site()=> out.record_bracket(#names);)
                }
                EscapePoint::FenceDelimiter { may_close } => {
                    let byte = text.as_bytes()[offset];
                    let len = text[offset..].bytes().take_while(|other| *other == byte).count();
                    quote_spanned!(Span::mixed_site()=> out.record_fence_delimiter(#byte, #len, #may_close);)
                }
            });
        }
        self.pending_text.push_str(&text[pushed_len..]);
    }
}

fn expand_field_list(FieldList { open, close, fields, .. }: &FieldList) -> TokenStream {
    let lines = fields.iter().map(|name| {
        let label = format!("\n{}:", name.unraw());
        quote_spanned!(to_generated_span(name.span())=> __prompt::Field(&fields.#name).list_as(#label, out);)
    });
    quote_spanned!(Span::mixed_site()=> out.write_field_list(#open, #close, |out| { #(#lines)* });)
}

fn contains_let(condition: &Expr) -> bool {
    match condition {
        Expr::Binary(binary) => contains_let(&binary.left) || contains_let(&binary.right),
        _ => matches!(condition, Expr::Let(_)),
    }
}

fn ends_with_newline(nodes: &[Node]) -> bool {
    match nodes.iter().rfind(|node| !matches!(node, Node::RawTag(_))) {
        Some(Node::Text(text)) => text.source.text().ends_with('\n'),
        Some(Node::Block(block)) => block.arms.iter().any(|arm| ends_with_newline(&arm.body)),
        _ => false,
    }
}
