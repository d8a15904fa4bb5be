//! Draws the running total of uncached tokens, one line for each layout.

use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::run::{Run, format_thousands};

const TEXT_COLOR: RGBColor = RGBColor(0x24, 0x29, 0x2f);
const GRID_COLOR: RGBColor = RGBColor(0xe4, 0xe7, 0xeb);
/// Vermilion, blue and gray are distinguishable with color blindness.
const LINE_COLORS: [RGBColor; 3] =
    [RGBColor(0xd5, 0x5e, 0x00), RGBColor(0x00, 0x72, 0xb2), RGBColor(0x6e, 0x77, 0x81)];

pub fn draw(path: &Path, runs: &[Run; 3]) -> anyhow::Result<()> {
    let canvas = SVGBackend::new(path, (820, 420)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let font = |size: u32, color| ("sans-serif", size).into_font().color(color);
    let title = "Prompt tokens not read from the cache, running total (lower is better)";
    canvas.draw_text(title, &font(22, &TEXT_COLOR), (20, 18))?;

    let max_tokens = runs.iter().map(Run::count_uncached_tokens).max().unwrap_or(0);
    let turn_count = runs[0].usage.len();
    let mut chart = ChartBuilder::on(&canvas)
        .margin_top(60)
        .margin_right(235)
        .margin_bottom(8)
        .x_label_area_size(48)
        .y_label_area_size(78)
        .build_cartesian_2d(0..turn_count, 0..max_tokens * 21 / 20)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID_COLOR)
        .axis_style(GRID_COLOR)
        .label_style(font(17, &TEXT_COLOR))
        .x_labels(7)
        .y_labels(8)
        .y_label_formatter(&|&tokens| format_thousands(tokens))
        .x_desc("Turn (five mode switches, a reload of the rules, a new tool)")
        .draw()?;

    let mut min_label_y = 0;
    for (run, color) in runs.iter().zip(&LINE_COLORS) {
        chart.draw_series(LineSeries::new(
            (1..).zip(run.accumulate_uncached_tokens()),
            color.stroke_width(3),
        ))?;
        let (x, y) = chart.backend_coord(&(turn_count, run.count_uncached_tokens()));
        // The lines are in descending order, and two of them end too close for their labels.
        let y = y.max(min_label_y);
        min_label_y = y + 42;
        let label = font(18, color).pos(Pos::new(HPos::Left, VPos::Center));
        canvas.draw_text(run.layout.get_name(), &label, (x + 10, y - 9))?;
        canvas.draw_text(
            &format_thousands(run.count_uncached_tokens()),
            &label,
            (x + 10, y + 9),
        )?;
    }
    Ok(canvas.present()?)
}
