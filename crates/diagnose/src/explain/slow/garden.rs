//! Work that a solver of the garden does again on each second, or for a placement that it has had.

use std::io;

use gridwave_core::{Bloom, Problem};

use super::{A_FEW, Measure};
use crate::catalogue::Board;
use crate::drawn;
use crate::explain::examiner::Examiner;
use crate::explain::line::Line;

/// How much a count for each placement must grow, to be taken for following what was varied.
const GROWTH: f64 = 3.0;

pub(super) fn needless_work(examiner: &Examiner) -> io::Result<Vec<Line>> {
    let spread_out = |sites: usize, fluids| drawn::garden(8, false, (0..sites).map(|site| 3 * site), fluids);
    let by_sites = Measure::series(examiner, (3..=10).map(|sites| spread_out(sites, [1, 1])))?;
    let by_fluids = Measure::series(examiner, (1..=5).map(|fluids| spread_out(2 * fluids, [fluids; 2])))?;
    let repeats = tried_many_times(&by_sites, "sites", "trying every ordering of the sites, or every way to mark them")
        .or_else(|| tried_many_times(&by_fluids, "fluids", "trying every ordering of the sites that get one colour"));
    Ok(repeats.into_iter().chain(each_second(examiner)?).collect())
}

/// The busiest line, if its count outgrows the placements as `what` gets more.
fn tried_many_times(series: &[Measure], what: &str, usual_cause: &str) -> Option<Line> {
    let [first, .., last] = series else { return None };
    let location =
        last.busiest(first, |_| true).filter(|line| last.each(line) > A_FEW.max(GROWTH * first.each(line)))?;
    let amount = |measure: &Measure| match &measure.problem {
        Problem::Garden(garden) => garden.sites().len(),
        Problem::Lake(_) => 0,
    };
    Some(Line::saying(
        location,
        format!(
            "it ran {} with {} {what}, and {} with {}. So the cost grows faster than the placements as the {what} get more, where a right \
         solution tries each placement once. The usual cause is {usual_cause}: choose combinations",
            first.times(location),
            amount(first),
            last.times(location),
            amount(last),
        ),
    ))
}

/// A line whose count follows the seconds of the spread.
fn each_second(examiner: &Examiner) -> io::Result<Option<Line>> {
    let take = |winds| Measure::take(examiner, drawn::garden(25, winds, [0, usize::MAX], [1, 1]));
    let (Some(open), Some(winding)) = (take(false)?, take(true)?) else { return Ok(None) };
    let seconds = |measure: &Measure| match Board::solved(measure.problem.clone(), examiner.settings)? {
        Board { problem: Problem::Garden(garden), best: Some(best), .. } => Some(Bloom::new(&garden, &best).seconds()),
        _ => None,
    };
    let location = winding.busiest(&open, |line| winding.each(line) > A_FEW.max(GROWTH * open.each(line)));
    Ok(location.zip(seconds(&open).zip(seconds(&winding))).map(|(location, (short, long))| {
        Line::saying(location, format!(
            "it ran {} when the spread takes {long} seconds, and {} when it takes {short}. So the cost follows the seconds, where a right \
             solution visits each cell a few times. The usual cause is scanning the grid each second: keep the cells that spread next in a queue",
            winding.times(location), open.times(location),
        ))
    }))
}
