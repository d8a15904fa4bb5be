//! Walks a template's steps along every path through its branches.
//!
//! A lookahead pass finds which tags are closed later. The final pass then writes the plan.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::{replace, take};
use std::ops::Range;

use prompt_layout::{DEFAULT_RENDERING_TAGS, FenceEvent, FenceTracker};

use super::inline_fence::InlineFenceTracker;
use super::markup::{EscapeRequirement, MarkupState, TagEvent};
use super::open_tags::OpenTags;
use super::plan::{EscapePlan, EscapePoint, TagName};
use super::steps::{Step, StepList, StepPosition};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::limits::{MAX_ENCLOSING_TAGS, MAX_OPEN_TAGS, MAX_PATHS};
use crate::source::SourceSpan;
use crate::template::Interpolation;

pub(super) fn analyze_steps(
    list: &StepList<'_>,
    is_context: bool,
    plan: &mut EscapePlan,
    diagnostics: &mut Diagnostics,
) {
    let mut analysis = Analysis {
        steps: &list.steps,
        code_spans: list.find_static_code_spans(),
        counted_mentions: BTreeSet::new(),
        is_context,
        is_final: false,
        lookahead: Lookahead::default(),
        findings: Findings::default(),
        plan,
    };
    match analysis.run_passes() {
        Ok(()) => analysis.finish(diagnostics),
        Err(diagnostic) => diagnostics.push(diagnostic),
    }
}

struct Analysis<'a> {
    steps: &'a [Step<'a>],
    code_spans: Vec<Range<StepPosition>>,
    /// The names whose mentions in code spans count as tags, because a real tag has no other partner.
    counted_mentions: BTreeSet<TagName>,
    is_context: bool,
    is_final: bool,
    lookahead: Lookahead,
    findings: Findings,
    plan: &'a mut EscapePlan,
}

/// The results of the lookahead pass. Each key is a [`TagName::to_key`].
#[derive(Default)]
struct Lookahead {
    /// The names of the opening tags as written, because an escaper compares their case.
    opened_names: BTreeMap<TagName, BTreeSet<TagName>>,
    mentioned: BTreeSet<TagName>,
    /// The step of the last closing tag.
    last_close: BTreeMap<TagName, usize>,
    /// The step of the last unmatched closing tag. An earlier closing tag may then be a mention.
    last_unmatched_close: BTreeMap<TagName, usize>,
    /// The opening tags that are never closed, and so are prose.
    unclosed: OpenTags,
    /// The paths at the end of each loop's body, by the loop's step.
    loop_exits: BTreeMap<usize, Vec<PathState>>,
}

#[derive(Default)]
struct Findings {
    /// Whether each fence delimiter may close a fence.
    fence_delimiters: BTreeMap<StepPosition, bool>,
    has_fenced_interpolation: bool,
    /// The steps of the interpolations that are inside a tag but outside its quotes.
    unquoted: BTreeSet<usize>,
    has_unenclosed_value: bool,
    /// The first step of each arm that has static text outside every element.
    arms_with_bare_text: BTreeSet<usize>,
    /// The first step of each arm that opens an outermost element, which its bare text introduces.
    arms_with_element: BTreeSet<usize>,
}

/// The state at the end of one path through the branches.
#[derive(Clone, Default)]
struct PathState {
    markup: MarkupState,
    fences: FenceTracker,
    inline_fence: InlineFenceTracker,
    /// The start of the current line's fence delimiter.
    delimiter: Option<StepPosition>,
    open: OpenTags,
}

struct OpenBlock {
    fork_step: usize,
    arm_step: usize,
    is_loop: bool,
    entry_paths: Vec<PathState>,
    exit_paths: Vec<PathState>,
}

/// The current step, and the control blocks that enclose it.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    step: usize,
    /// The first step that can run after this one: the start of the outermost loop, if any.
    loop_start: usize,
    blocks: &'a [OpenBlock],
}

fn merge_paths(merged: &mut Vec<PathState>, paths: impl IntoIterator<Item = PathState>) {
    for path in paths {
        let is_equivalent = |other: &&mut PathState| {
            other.markup == path.markup
                && other.fences == path.fences
                && other.inline_fence == path.inline_fence
                && other.delimiter == path.delimiter
        };
        match merged.iter_mut().find(is_equivalent) {
            Some(other) => other.open.merge(path.open),
            None => merged.push(path),
        }
    }
}

impl Analysis<'_> {
    fn run_passes(&mut self) -> Result<(), Diagnostic> {
        self.run_pass()?;
        let Lookahead { opened_names, mentioned, last_close, .. } = &self.lookahead;
        let is_unpaired =
            |key: &&TagName| opened_names.contains_key(key) != last_close.contains_key(key);
        self.counted_mentions.extend(mentioned.iter().filter(is_unpaired).cloned());
        if !self.counted_mentions.is_empty() {
            self.lookahead = Lookahead::default();
            self.run_pass()?;
        }
        self.is_final = true;
        self.run_pass()
    }

    fn finish(self, diagnostics: &mut Diagnostics) {
        let Self { steps, findings, plan, .. } = self;
        for (&(step, offset), &may_close) in &findings.fence_delimiters {
            if let (Step::Text(text), true) = (&steps[step], findings.has_fenced_interpolation) {
                plan.points
                    .insert(text.position(offset), EscapePoint::FenceDelimiter { may_close });
            }
        }
        if self.is_context {
            plan.is_context_enclosed = !plan.context_tags.is_empty()
                && !findings.has_unenclosed_value
                && findings.arms_with_bare_text.is_subset(&findings.arms_with_element);
        }
        for step in findings.unquoted {
            let Step::Interpolation(Interpolation { tag, value, .. }) = steps[step] else {
                continue;
            };
            let help = format!(
                r#"put it in a quoted attribute, as in `id="{}"`; if the value is trusted, write `{}`"#,
                tag.syntax.format_interpolation(&value.label),
                tag.syntax.format_interpolation(&format!("{} | raw", value.label))
            );
            let message =
                "a value in an XML tag's name, or outside its quotes, could rewrite the tag";
            diagnostics.error(&tag.source, message, help);
        }
    }

    fn run_pass(&mut self) -> Result<(), Diagnostic> {
        let mut paths = vec![PathState::default()];
        let mut blocks: Vec<OpenBlock> = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let outermost_loop = blocks.iter().find(|block| block.is_loop);
            let loop_start = outermost_loop.map_or(index, |block| block.fork_step);
            for mut path in take(&mut paths) {
                self.advance(&mut path, Cursor { step: index, loop_start, blocks: &blocks })?;
                merge_paths(&mut paths, [path]);
            }
            match *step {
                Step::Fork { is_loop } => {
                    blocks.push(OpenBlock {
                        fork_step: index,
                        arm_step: index,
                        is_loop,
                        entry_paths: paths.clone(),
                        exit_paths: Vec::new(),
                    });
                    let repeated = self.lookahead.loop_exits.remove(&index);
                    merge_paths(&mut paths, repeated.unwrap_or_default());
                }
                Step::NextArm { tag } => {
                    let Some(block) = blocks.last_mut() else { continue };
                    self.end_arm(block, &mut paths, tag)?;
                    block.arm_step = index;
                }
                Step::Join { may_skip, tag } => {
                    let Some(mut block) = blocks.pop() else { continue };
                    self.end_arm(&mut block, &mut paths, tag)?;
                    paths.retain(|_| may_skip);
                    merge_paths(&mut paths, block.exit_paths);
                    if paths.len() > MAX_PATHS {
                        let message = format!(
                            "the branches up to here exceed the limit of {MAX_PATHS} ways to leave an XML tag or a fence unfinished"
                        );
                        let help =
                            "finish each `<..>` and each fence line in the branch that starts it";
                        return Err(Diagnostic::new(tag, message, help));
                    }
                }
                _ => {}
            }
        }
        // The last step is an item boundary, which merges all paths into one.
        self.lookahead.unclosed = paths.pop().unwrap_or_default().open;
        Ok(())
    }

    /// Moves `paths` to the block's exits, and resets them to its entry.
    fn end_arm(
        &mut self,
        block: &mut OpenBlock,
        paths: &mut Vec<PathState>,
        tag: &SourceSpan,
    ) -> Result<(), Diagnostic> {
        if paths.iter().chain(&block.entry_paths).any(|path| path.open.0.len() > MAX_OPEN_TAGS) {
            let message = format!(
                "the text up to here exceeds the limit of {MAX_OPEN_TAGS} different open XML tags"
            );
            return Err(Diagnostic::new(tag, message, "close them, or pass that text as a field"));
        }
        if block.is_loop {
            self.lookahead.loop_exits.entry(block.fork_step).or_insert_with(|| paths.clone());
        }
        merge_paths(&mut block.exit_paths, replace(paths, block.entry_paths.clone()));
        Ok(())
    }

    fn advance(&mut self, path: &mut PathState, cursor: Cursor<'_>) -> Result<(), Diagnostic> {
        match self.steps[cursor.step] {
            Step::ItemBoundary => {
                self.track_fences(path, b'\n', (cursor.step, 0));
                path.markup = MarkupState::Prose;
                path.fences = FenceTracker::new();
            }
            Step::Text(text) => self.scan_text(path, text.text(), cursor),
            Step::Constant(id) => {
                path.markup.feed_constant(id);
                self.end_delimiter_runs(path);
            }
            Step::Interpolation(node) => self.plan_interpolation(node, path, cursor)?,
            Step::FieldList if self.is_context => {
                let [tag, _] = DEFAULT_RENDERING_TAGS;
                self.plan.context_tags.insert(TagName::Literal(tag.into()));
            }
            Step::FieldList | Step::Fork { .. } | Step::NextArm { .. } | Step::Join { .. } => {}
        }
        Ok(())
    }

    fn scan_text(&mut self, path: &mut PathState, text: &str, cursor: Cursor<'_>) {
        let arm = cursor.blocks.last().filter(|_| self.is_context && self.is_final);
        let mut is_bare = arm.is_some() && !self.is_enclosed(&path.open, cursor);
        for (offset, c) in text.char_indices() {
            self.track_fences(path, text.as_bytes()[offset], (cursor.step, offset));
            if c == '<' || !matches!(path.markup, MarkupState::Prose) {
                let PathState { markup, open, .. } = path;
                markup.feed_char(c, (cursor.step, offset), &mut |event| {
                    self.handle_tag_event(event, open, cursor);
                    is_bare = arm.is_some() && !self.is_enclosed(open, cursor);
                });
            } else if is_bare && !c.is_whitespace() {
                self.findings.arms_with_bare_text.extend(arm.map(|block| block.arm_step));
                is_bare = false;
            }
        }
    }

    fn track_fences(&mut self, path: &mut PathState, byte: u8, position: StepPosition) {
        if !path.fences.is_open()
            && let Some(delimiters) = path.inline_fence.feed_byte(byte, position)
        {
            self.record_inline_fence(delimiters);
        }
        let delimiters = &mut self.findings.fence_delimiters;
        match (path.fences.feed_byte(byte), path.delimiter) {
            (FenceEvent::RunStarted, _) => path.delimiter = Some(position),
            (FenceEvent::Opened, Some(start)) => _ = delimiters.entry(start).or_default(),
            (FenceEvent::Closed, Some(start)) => _ = delimiters.insert(start, true),
            _ => {}
        }
        if !path.fences.is_on_fence_line() {
            path.delimiter = None;
        }
    }

    fn end_delimiter_runs(&mut self, path: &mut PathState) {
        path.fences.end_run();
        if let Some(delimiters) = path.inline_fence.end_run() {
            self.record_inline_fence(delimiters);
        }
    }

    fn record_inline_fence(&mut self, delimiters: [StepPosition; 2]) {
        self.findings.fence_delimiters.extend(delimiters.map(|start| (start, true)));
    }

    fn handle_tag_event(&mut self, event: TagEvent, open: &mut OpenTags, cursor: Cursor<'_>) {
        let (name, bracket, is_closing) = match event {
            TagEvent::Tag { name, bracket, is_closing } => (name, bracket, is_closing),
            TagEvent::UnquotedValue(step) => {
                self.findings.unquoted.insert(step);
                return;
            }
        };
        let key = name.to_key();
        if self.is_in_code_span(bracket) && !self.counted_mentions.contains(&key) {
            self.lookahead.mentioned.insert(key);
        } else if is_closing {
            let unmatched = &mut self.lookahead.last_unmatched_close;
            let may_be_mention = unmatched.get(&key).is_some_and(|last| cursor.step < *last);
            if !open.close(&key, may_be_mention) && !self.is_final {
                unmatched.insert(key.clone(), cursor.step);
            }
            let last_close = self.lookahead.last_close.entry(key).or_default();
            *last_close = cursor.step.max(*last_close);
        } else if !self.is_final {
            self.lookahead.opened_names.entry(key.clone()).or_default().insert(name);
            open.open(key);
        } else if self.lookahead.last_close.contains_key(&key) {
            if self.is_context && self.closes_later(&key, cursor) && !self.is_enclosed(open, cursor)
            {
                self.plan.context_tags.insert(name);
                let arm_steps = cursor.blocks.iter().map(|block| block.arm_step);
                self.findings.arms_with_element.extend(arm_steps);
            }
            open.open(key);
        }
    }

    fn is_in_code_span(&self, position: StepPosition) -> bool {
        let index = self.code_spans.partition_point(|span| span.end <= position);
        self.code_spans.get(index).is_some_and(|span| span.start <= position)
    }

    fn closes_later(&self, key: &TagName, cursor: Cursor<'_>) -> bool {
        self.lookahead.last_close.get(key).is_some_and(|close| *close >= cursor.loop_start)
    }

    /// Whether an element is open on every path that `open` describes.
    fn is_enclosed(&self, open: &OpenTags, cursor: Cursor<'_>) -> bool {
        open.0.iter().any(|(key, depth)| {
            let prose_count = self.lookahead.unclosed.0.get(key).map_or(0, |depth| depth.min);
            depth.min > prose_count && self.closes_later(key, cursor)
        })
    }

    fn plan_interpolation(
        &mut self,
        Interpolation { tag, value, .. }: &Interpolation,
        path: &mut PathState,
        cursor: Cursor<'_>,
    ) -> Result<(), Diagnostic> {
        let requirement = path.markup.feed_interpolation(cursor.step, value.is_raw);
        self.end_delimiter_runs(path);
        if !self.is_final {
            return Ok(());
        }
        if self.is_context && !self.is_enclosed(&path.open, cursor) {
            self.findings.has_unenclosed_value = true;
        }
        if value.is_raw {
            return Ok(());
        }
        let keys = Vec::from_iter(path.open.0.keys().filter(|key| self.closes_later(key, cursor)));
        if keys.len() > MAX_ENCLOSING_TAGS {
            let message = format!(
                "this interpolation exceeds the limit of {MAX_ENCLOSING_TAGS} different enclosing XML tags"
            );
            return Err(Diagnostic::new(&tag.source, message, "close some of them before it"));
        }
        let names = keys.iter().filter_map(|key| self.lookahead.opened_names.get(key)).flatten();

        let escapers = self.plan.escapers.entry(tag.source.position(0)).or_default();
        escapers.is_fenced |=
            path.fences.is_open() || path.fences.is_on_fence_line() || path.inline_fence.is_open();
        self.findings.has_fenced_interpolation |= escapers.is_fenced;
        match requirement {
            // The attribute escaper replaces every `<`, so it needs no tag names.
            EscapeRequirement::Attribute(quote) => {
                if !escapers.quotes.contains(&quote) {
                    escapers.quotes.push(quote);
                }
                return Ok(());
            }
            EscapeRequirement::Bracket((step, offset)) if !keys.is_empty() => {
                if let Step::Text(text) = self.steps[step] {
                    let point = self.plan.points.entry(text.position(offset));
                    if let EscapePoint::Bracket(watched) =
                        point.or_insert(EscapePoint::Bracket(BTreeSet::new()))
                    {
                        watched.extend(names.clone().cloned());
                    }
                }
            }
            EscapeRequirement::Bracket(_) | EscapeRequirement::None => {}
        }
        escapers.tags.extend(names.cloned());
        Ok(())
    }
}
