//! The two charts of `eval --plot`.

use plotters::coord::Shift;
use plotters::prelude::*;
use termbridge::Ranking;
use termbridge::eval::{Evaluation, Group};

use crate::outcome::Outcome;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(230, 159, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];
const GREY: RGBColor = RGBColor(170, 170, 170);
const MOST_POINTS: usize = 150;
/// About the share of each axis that a legend covers.
const LEGEND: f64 = 0.3;

struct Curve {
    label: String,
    colour: RGBColor,
    points: Vec<(f64, f64)>,
}

/// Precision against recall for each ranking, beside the calibration of `chosen`.
pub fn svg(rankings: &[(Ranking, Evaluation)], chosen: &Evaluation) -> Outcome<String> {
    let absent = chosen.trust().absent;
    let curve = |((ranking, evaluation), colour): (&(Ranking, Evaluation), _)| {
        let mut all = evaluation.precision_by_recall();
        if absent > 0 {
            // Most points would be wrong hits in the tail, and thinning would spare only those.
            all.dedup_by_key(|point| point.0);
        }
        let thinned = all.iter().rev().step_by(all.len() / MOST_POINTS + 1);
        Curve { label: ranking.to_string(), colour, points: thinned.copied().collect() }
    };
    let precision: Vec<Curve> =
        rankings.iter().zip(COLOURS.into_iter().cycle()).map(curve).collect();
    let lowest =
        precision.iter().flat_map(|curve| &curve.points).fold(0.9, |low, at| at.1.min(low));
    let floor = (lowest * 10.0).floor() / 10.0;
    let calibration = [
        Curve { label: "ideal".to_owned(), colour: GREY, points: vec![(0.0, 0.0), (1.0, 1.0)] },
        Curve { label: "measured".to_owned(), colour: COLOURS[0], points: chosen.calibration() },
    ];
    let mut title = "Calibration".to_owned();
    if absent > 0 {
        let all = absent + chosen.metrics(Group::All).queries();
        title += &format!(", {:.0}% unanswerable", 100.0 * absent as f64 / all as f64);
    }

    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (900, 420)).into_drawing_area();
        page.fill(&WHITE)?;
        let (left, right) = page.split_horizontally(450);
        chart(&left, ["First hits, by score", "recall", "precision"], floor, &precision)?;
        chart(&right, [&title, "confidence", "share right"], 0.0, &calibration)?;
        page.present()?;
    }
    Ok(svg)
}

/// Where a legend hides the fewest points.
fn clearest_corner(curves: &[Curve], floor: f64) -> SeriesLabelPosition {
    let hidden = |(x, y): (f64, f64)| {
        let is_near = |at: &&(f64, f64)| {
            (at.0 - x).abs() < LEGEND && ((at.1 - floor) / (1.0 - floor) - y).abs() < LEGEND
        };
        curves.iter().flat_map(|curve| &curve.points).filter(is_near).count()
    };
    let corners = [
        (SeriesLabelPosition::UpperLeft, (0.0, 1.0)),
        (SeriesLabelPosition::LowerLeft, (0.0, 0.0)),
        (SeriesLabelPosition::UpperRight, (1.0, 1.0)),
        (SeriesLabelPosition::LowerRight, (1.0, 0.0)),
    ];
    let clearest = corners.into_iter().min_by_key(|&(_, at)| hidden(at));
    clearest.map_or(SeriesLabelPosition::LowerMiddle, |(corner, _)| corner)
}

fn chart(
    area: &DrawingArea<SVGBackend<'_>, Shift>,
    [title, x, y]: [&str; 3],
    floor: f64,
    curves: &[Curve],
) -> Outcome {
    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 20))
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(52)
        .build_cartesian_2d(0.0..1.0, floor..1.0)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style(("sans-serif", 15))
        .x_desc(x)
        .y_desc(y)
        .draw()?;
    for Curve { label, colour, points } in curves {
        let stroke = colour.stroke_width(2);
        chart
            .draw_series(LineSeries::new(points.iter().copied(), stroke))?
            .label(label)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], stroke));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(clearest_corner(curves, floor)).label_font(("sans-serif", 15));
    Ok(legend.background_style(WHITE).draw()?)
}
