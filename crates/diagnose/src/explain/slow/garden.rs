//! Work that a solver of the garden does again on each second, or for a placement that it has had.

use std::io;

use gridwave_core::{Bloom, Problem};

use super::measure::{A_FEW, Lead, Measure};
use crate::catalogue::Board;
use crate::drawn;
use crate::explain::examiner::Examiner;

/// How much a count for each placement must grow, to be taken for following what was varied.
const GROWTH: f64 = 3.0;

pub(super) fn leads(examiner: &Examiner) -> io::Result<Vec<Lead>> {
    let spread_out = |sites: usize, fluids| drawn::garden(8, false, (0..sites).map(|site| 3 * site), fluids);
    let by_sites = Measure::series(examiner, (3..=10).map(|sites| spread_out(sites, [1, 1])))?;
    let by_fluids = Measure::series(examiner, (1..=5).map(|fluids| spread_out(2 * fluids, [fluids; 2])))?;
    // The last step of each series gives a placement so many times as many orderings: of its spare sites, or of the sites
    // of one colour, or of both.
    let (spare, fluids) = (by_sites.len(), by_fluids.len());
    let of_sites = outgrowing_the_placements(&by_sites, &[spare]);
    let of_fluids = outgrowing_the_placements(&by_fluids, &[fluids, fluids * fluids]);
    let repeats = of_fluids.into_iter().chain(of_sites).max_by_key(|lead| lead.has_cause);
    Ok(repeats.into_iter().chain(each_second(examiner)?).collect())
}

/// The busiest line, if its count outgrows the placements. In the last step, the `orderings` grow by one of these factors.
fn outgrowing_the_placements(series: &[Measure], orderings: &[usize]) -> Option<Lead> {
    let ([first, ..], [.., before, last]) = (series, series) else { return None };
    let line = last.busiest(first, |_| true).filter(|line| last.each(line) > A_FEW.max(GROWTH * first.each(line)))?;
    let follows = |line: &str, factor: usize, slack: f64| {
        (last.each(line) / before.each(line) / factor as f64 - 1.0).abs() < slack
    };
    // Some line runs exactly once for each ordering, and the busiest keeps step with that.
    let is_shown = |&factor: &usize| {
        factor > 2 && follows(line, factor, 0.15) && last.lines().any(|own| follows(own, factor, 0.002))
    };
    let cause = "It runs for every ordering of the sites, where each placement is needed once: choose combinations";
    let [few, many] = [first, last].map(|measure| measure.times_on_its_case(line));
    Some(Lead::new(line, format!("it ran {few}, and {many}"), orderings.iter().any(is_shown).then_some(cause)))
}

/// A line whose count follows the seconds of the spread.
fn each_second(examiner: &Examiner) -> io::Result<Option<Lead>> {
    let gardens = [false, true].map(|winds| drawn::garden(25, winds, [0, usize::MAX], [1, 1]));
    let [open, winding] = &Measure::series(examiner, gardens.into_iter())?[..] else { return Ok(None) };
    let seconds = |measure: &Measure| match Board::solved(measure.problem.clone(), examiner.settings)? {
        Board { problem: Problem::Garden(garden), best: Some(best), .. } => Some(Bloom::new(&garden, &best).seconds()),
        _ => None,
    };
    let line = winding
        .busiest(open, |line| winding.each(line) > A_FEW.max(GROWTH * open.each(line)) && !winding.may_print(line));
    Ok(line.zip(seconds(open).zip(seconds(winding))).map(|(line, (short, long))| {
        // A scan takes in the same cells each second, however long the spread goes on.
        let [brief, lasting] = [open.each(line) / short as f64, winding.each(line) / long as f64];
        let cause = (lasting > 0.45 && (0.4..2.5).contains(&(lasting / brief)))
            .then_some("It is scanning the grid each second: keep the cells that spread next in a queue");
        let (often, fewer) = (winding.times(line), open.times(line));
        Lead::new(
            line,
            format!("it ran {often} when the spread takes {long} seconds, and {fewer} when it takes {short}"),
            cause,
        )
    }))
}
