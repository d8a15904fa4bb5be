//! Markdown tables of times and ratios.

/// Prints a heading and a table whose first column is a label and whose others are values.
pub fn print(title: &str, header: &[&str], rows: &[Vec<String>]) {
    println!("\n### {title}\n");
    println!("| {} |", header.join(" | "));
    println!("|---|{}", "--:|".repeat(header.len() - 1));
    for add_row in rows {
        println!("| {} |", add_row.join(" | "));
    }
}

/// Our duration against each baseline's, one row per workload.
pub struct Comparison {
    title: String,
    candidates: Vec<&'static str>,
    rows: Vec<(String, Vec<f64>)>,
}

impl Comparison {
    /// The first candidate is ours.
    pub fn new(title: impl Into<String>, candidates: &[&'static str]) -> Self {
        Self { title: title.into(), candidates: candidates.to_vec(), rows: Vec::new() }
    }

    /// Adds the durations for `workload`, in nanoseconds and in the order of the candidates.
    pub fn add_row(&mut self, workload: impl Into<String>, times: Vec<f64>) {
        assert_eq!(times.len(), self.candidates.len(), "one time for each candidate");
        self.rows.push((workload.into(), times));
    }

    /// A ratio is the baseline's time divided by ours, so above 1x we are faster.
    pub fn print(&self) {
        let mut rows = Vec::new();
        for (workload, times) in &self.rows {
            let baselines = times[1..]
                .iter()
                .map(|&t| format!("{} ({:.2}x)", format_duration(t), t / times[0]));
            rows.push(
                [workload.clone(), format_duration(times[0])]
                    .into_iter()
                    .chain(baselines)
                    .collect(),
            );
        }
        let means = (1..self.candidates.len())
            .map(|baseline| format!("**{:.2}x**", self.geometric_mean(baseline)));
        rows.push(["Geometric mean".into(), String::new()].into_iter().chain(means).collect());
        print(&self.title, &[&["Workload"], &self.candidates[..]].concat(), &rows);
    }

    fn geometric_mean(&self, baseline: usize) -> f64 {
        let logs: f64 = self.rows.iter().map(|(_, times)| (times[baseline] / times[0]).ln()).sum();
        (logs / self.rows.len() as f64).exp()
    }
}

/// Formats `nanos` in ns, µs, ms or s.
pub fn format_duration(nanos: f64) -> String {
    match nanos {
        ..1e3 => format!("{nanos:.0} ns"),
        ..1e6 => format!("{:.2} µs", nanos / 1e3),
        ..1e9 => format!("{:.2} ms", nanos / 1e6),
        _ => format!("{:.2} s", nanos / 1e9),
    }
}

/// Formats `bytes` in B, KB or MB.
pub fn format_size(bytes: usize) -> String {
    match bytes {
        ..1024 => format!("{bytes} B"),
        1024..1_048_576 => format!("{:.1} KB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MB", bytes as f64 / 1_048_576.0),
    }
}

/// The duration of each operation at 1, 10 and 100 times its base size.
pub struct Growth {
    title: &'static str,
    rows: Vec<Vec<String>>,
}

impl Growth {
    pub fn new(title: &'static str) -> Self {
        Self { title, rows: Vec::new() }
    }

    /// `operation` takes the scale factor, and returns nanoseconds.
    pub fn add_row(&mut self, label: &str, operation: impl FnMut(usize) -> f64) {
        self.rows.push(
            [label.to_owned()]
                .into_iter()
                .chain([1, 10, 100].map(operation).map(format_duration))
                .collect(),
        );
    }

    pub fn print(&self) {
        print(
            self.title,
            &["Operation", "Base size", "10 times the size", "100 times"],
            &self.rows,
        );
    }
}
