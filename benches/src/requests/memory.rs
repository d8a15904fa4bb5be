//! The peak memory of a body and of a conversation, in bytes requested from the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

use prompt_runtime::{Conversation, Rendered, Request};
use serde_json::json;

use super::inputs::{self, QUESTION};
use crate::table;
use prompt_benches::workloads;
use prompt_tests::mock_api::Api;

/// Counts only inside [`measure_peak`], so it adds only one atomic load to the timed groups.
struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;
static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static ALLOCATED_BYTES: AtomicIsize = AtomicIsize::new(0);
static PEAK_BYTES: AtomicIsize = AtomicIsize::new(0);

fn record_allocation(change: isize) {
    if IS_COUNTING.load(Relaxed) {
        PEAK_BYTES.fetch_max(ALLOCATED_BYTES.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

// SAFETY: each method passes its arguments, and so its caller's safety guarantees, to `System` unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record_allocation(layout.size().cast_signed());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        record_allocation(-layout.size().cast_signed());
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record_allocation(size.cast_signed() - layout.size().cast_signed());
        unsafe { System.realloc(pointer, layout, size) }
    }
}

/// Returns the peak allocated bytes during `operation`, and its result.
fn measure_peak<T>(operation: impl FnOnce() -> T) -> (usize, T) {
    ALLOCATED_BYTES.store(0, Relaxed);
    PEAK_BYTES.store(0, Relaxed);
    IS_COUNTING.store(true, Relaxed);
    let result = operation();
    IS_COUNTING.store(false, Relaxed);
    (PEAK_BYTES.load(Relaxed).cast_unsigned(), result)
}

fn format_row(label: &str, size: usize, peak: usize) -> Vec<String> {
    vec![
        label.into(),
        table::format_size(size),
        table::format_size(peak),
        format!("{:.2}x", peak as f64 / size as f64),
    ]
}

pub fn run() {
    let create_request = |prefix: &str, context: String| {
        Request::default()
            .system(Rendered::from_parts(prefix, "", context))
            .tools(inputs::create_tools())
            .user(QUESTION)
    };
    let history =
        |format, turns| inputs::build_agent_conversation(format, turns).request().unwrap();
    let bodies: [(&str, &dyn Fn(Api) -> Request); 7] = [
        ("S", &|_| create_request(workloads::SHORT_PREFIX, workloads::generate_text(1, 100))),
        ("L", &|_| create_request(workloads::LONG_PREFIX, workloads::generate_text(1, 80 << 10))),
        ("A context of 8 MB", &|_| {
            create_request(workloads::LONG_PREFIX, workloads::generate_text(1, 8 << 20))
        }),
        ("A context of 1 MB, all quotes", &|_| {
            create_request(workloads::LONG_PREFIX, "\"".repeat(1 << 20))
        }),
        ("40 turns", &|format| history(format, 40)),
        ("400 turns", &|format| history(format, 400)),
        ("400 turns and `extra`", &|format| {
            history(format, 400).extra(json!({"model": "a-name-that-is-longer", "seed": 1}))
        }),
    ];
    let rows = bodies.map(|(label, request)| {
        let measured = Api::ALL.map(|format| {
            let provider = format.provider();
            let request = request(format);
            // The first body caches the escaped prefix and tools in the request.
            provider.body(&request).unwrap();
            measure_peak(|| provider.body(&request).unwrap().len())
        });
        let (peak, size) =
            measured.into_iter().max_by_key(|(peak, size)| peak * 1000 / size).unwrap();
        format_row(label, size, peak)
    });
    table::print(
        "Peak memory of `body`, on the API format with the highest peak",
        &["Request", "Body", "Peak", "Ratio"],
        &rows,
    );

    let mut rows = Vec::new();
    for (turn_count, bytes) in [(40, 1024), (400, 1024), (4000, 1024), (400, 200), (2, 4 << 20)] {
        let turns =
            Vec::from_iter((0..turn_count).map(|turn| workloads::generate_text(turn, bytes)));
        let tools = serde_json::to_string(&inputs::generate_tool_definitions(10)).unwrap();
        let text = workloads::SHORT_PREFIX.len()
            + tools.len()
            + turns.iter().map(String::len).sum::<usize>();
        let label = format!("{turn_count} turns of {}", table::format_size(bytes));
        let (built, conversation) =
            measure_peak(|| inputs::build_conversation(workloads::SHORT_PREFIX, &turns));
        let saved = serde_json::to_vec(&conversation).unwrap();
        let (loaded, _) = measure_peak(|| serde_json::from_slice::<Conversation>(&saved).unwrap());
        rows.extend([
            format_row(&label, text, built),
            format_row("The same, loaded", text, loaded),
        ]);
    }
    table::print("Peak memory of a conversation", &["History", "Text", "Peak", "Ratio"], &rows);
}
