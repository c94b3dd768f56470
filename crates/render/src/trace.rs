//! How a search's best and its upper bound closed in: as a CSV, and as a page with no script.

use std::fmt::Write as _;
use std::io::{self, Write};

use crate::image::png_in_base64;
use crate::page::{self, Text};
use crate::scene::Scene;

pub(crate) const COLUMNS: &str = "seconds,best,upper_bound,share_decided";

const PICTURE_SIDE: usize = 520;
/// A search notes where it stands 20 times a second, so a shorter one has too few moments for a plot.
const LEAST_SECONDS_DRAWN: f64 = 0.25;
/// The frame of the plot, in the units of its picture: left, top, right and bottom.
const FRAME: [f64; 4] = [52.0, 12.0, 468.0, 290.0];

/// Where a search stood at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// The time that all its runs had taken.
    pub seconds: f64,
    /// The most flowers found.
    pub best: u32,
    /// What no placement exceeds.
    pub upper_bound: u32,
    /// From 0 to 1.
    pub share_decided: f64,
}

/// The moments of a search at which something changed.
#[derive(Debug)]
pub struct Trace(pub Vec<Moment>);

impl Trace {
    /// Writes a header, and a row for each moment.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{COLUMNS}")?;
        self.0.iter().try_for_each(|Moment { seconds, best, upper_bound, share_decided }| {
            writeln!(out, "{seconds:.3},{best},{upper_bound},{share_decided:.6}")
        })
    }

    /// Writes a page with the plot, and the `scene` of the best placement with its `caption`.
    pub fn write_page(
        &self,
        mut out: impl Write,
        heading: &page::PageTop,
        scene: &Scene,
        caption: &str,
    ) -> io::Result<()> {
        heading.write(&mut out, "gridwave search")?;
        writeln!(out, r#"<section><h2 id="plot">The best and the upper bound</h2>{}</section>"#, self.plot())?;
        let (png, words) = (png_in_base64(scene, PICTURE_SIDE)?, scene.caption(scene.last_step()));
        writeln!(
            out,
            r#"<section><h2>The best placement found</h2><figure><img src="data:image/png;base64,{png}" alt="{}">"#,
            Text(&words)
        )?;
        writeln!(out, r#"<figcaption class="faint">{}</figcaption></figure></section></main></html>"#, Text(caption))
    }

    /// Both axes are logarithmic, since the bound starts far off and most happens in the first seconds.
    fn plot(&self) -> String {
        let moments: Vec<_> = self.0.iter().filter(|moment| moment.best > 0 || moment.upper_bound == 0).collect();
        let (Some(first), Some(last)) = (moments.first(), moments.last()) else {
            return "<p>Nothing has bloomed.</p>".into();
        };
        if last.seconds < LEAST_SECONDS_DRAWN {
            return format!("<p>The search took {:.0} ms, which is too short for a plot.</p>", last.seconds * 1e3);
        }
        let [left, top, right, bottom] = FRAME;
        let across = Axis::new(first.seconds.min(last.seconds / 10.0) * 1e3, last.seconds * 1e3, [left, right]);
        let up = Axis::new(0.8 * f64::from(first.best), 1.25 * f64::from(first.upper_bound), [bottom, top]);
        let mut svg = String::from(r#"<svg class="trace" viewBox="0 0 480 335" role="img" aria-labelledby="plot">"#);
        for (millis, x) in across.ticks() {
            let seconds = millis / 1e3;
            let _ = write!(
                svg,
                r#"<path class="rule" d="M{x:.1} {top}V{bottom}"/><text x="{x:.1}" y="307" text-anchor="middle">{seconds}</text>"#
            );
        }
        for (flowers, y) in up.ticks() {
            let _ = write!(
                svg,
                r#"<path class="rule" d="M{left} {y:.1}H{right}"/><text x="46" y="{:.1}" text-anchor="end">{flowers}</text>"#,
                y + 4.0
            );
        }
        for (class, label, offset, is_best) in [("bound", "at most", -7.0, false), ("best", "best found:", 17.0, true)]
        {
            let flowers = |moment: &Moment| if is_best { moment.best } else { moment.upper_bound };
            let height = |moment: &Moment| up.at(flowers(moment).into());
            let _ =
                write!(svg, r#"<path class="{class}" d="M{:.1} {:.1}"#, across.at(first.seconds * 1e3), height(first));
            moments
                .iter()
                .for_each(|moment| _ = write!(svg, "H{:.1}V{:.1}", across.at(moment.seconds * 1e3), height(moment)));
            let _ = write!(
                svg,
                r#""/><text class="{class}" x="{right}" y="{:.1}" text-anchor="end">{label} {}</text>"#,
                height(last) + offset,
                flowers(last)
            );
        }
        svg + r#"<text x="260" y="329" text-anchor="middle">seconds of search, against flowers</text></svg>"#
    }
}

/// It runs from one round number to another, so that every value lies between two labels.
struct Axis {
    ticks: Vec<f64>,
    ends: [f64; 2],
}

impl Axis {
    /// Its labels are whole numbers, from 1 on, and as many as there is room for.
    fn new(low: f64, high: f64, ends: [f64; 2]) -> Self {
        let (low, high) = (low.max(1.0), high.max(2.0));
        let tenths: &[f64] = match high / low {
            ..4.0 => &[10.0, 12.0, 15.0, 20.0, 25.0, 30.0, 40.0, 50.0, 60.0, 80.0],
            ..300.0 => &[10.0, 20.0, 50.0],
            _ => &[10.0],
        };
        let round = (0..21).flat_map(|power| tenths.iter().map(move |tenths| tenths * 10f64.powi(power) / 10.0));
        let round: Vec<f64> = round.filter(|value| value.fract() == 0.0).collect();
        let (first, last) =
            (round.partition_point(|&value| value <= low) - 1, round.partition_point(|&value| value < high));
        Self { ticks: round[first..=last].into(), ends }
    }

    fn at(&self, value: f64) -> f64 {
        let (low, high) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        self.ends[0] + (self.ends[1] - self.ends[0]) * (value.clamp(low, high) / low).ln() / (high / low).ln()
    }

    /// Each with its place.
    fn ticks(&self) -> impl Iterator<Item = (f64, f64)> {
        self.ticks.iter().map(|&value| (value, self.at(value)))
    }
}

#[cfg(test)]
mod tests {
    use super::Axis;

    #[test]
    fn an_axis_has_a_label_on_each_side_of_every_value() {
        let values = [0.0, 1.0, 2.0, 7.0, 60.0, 61.0, 99.0, 1499.0, 4e6];
        for (low, high) in
            values.iter().flat_map(|&low| values.map(|high| (low, high))).filter(|(low, high)| low <= high)
        {
            let ticks = Axis::new(0.8 * low, 1.25 * high, [0.0, 1.0]).ticks;
            assert!((2..=11).contains(&ticks.len()), "{ticks:?}");
            assert!(ticks[0] <= low.max(1.0) && ticks[ticks.len() - 1] >= high, "{ticks:?} for {low} to {high}");
        }
    }
}
