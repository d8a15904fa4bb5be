//! Finds fences that open and close on one line, which prompts often put around a value.

use super::steps::StepPosition;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct InlineFenceTracker {
    current_run: Option<BacktickRun>,
    opening_run: Option<BacktickRun>,
}

#[derive(Clone, Copy, PartialEq)]
struct BacktickRun {
    start: StepPosition,
    len: usize,
}

impl InlineFenceTracker {
    pub(super) fn is_open(&self) -> bool {
        self.opening_run.is_some()
    }

    /// Reads one byte. If that completes a fence, returns the starts of its two delimiters.
    pub(super) fn feed_byte(
        &mut self,
        byte: u8,
        position: StepPosition,
    ) -> Option<[StepPosition; 2]> {
        if byte == b'`' {
            self.current_run.get_or_insert(BacktickRun { start: position, len: 0 }).len += 1;
            return None;
        }
        let fence = self.end_run();
        if byte == b'\n' {
            self.opening_run = None;
        }
        fence
    }

    /// Like `feed_byte`, for an interpolation, which is never part of a delimiter.
    pub(super) fn end_run(&mut self) -> Option<[StepPosition; 2]> {
        let run = self.current_run.take().filter(|run| run.len >= 3)?;
        let Some(opening) = self.opening_run.take_if(|opening| opening.len == run.len) else {
            self.opening_run.get_or_insert(run);
            return None;
        };
        Some([opening.start, run.start])
    }
}
