//! Printing the end of a search.

use std::fmt::Write;

use anyhow::Result;
use gridwave_base::listed;
use gridwave_batch::search_json;
use gridwave_render::{Scene, draw};
use gridwave_search::Findings;

use crate::console;
use crate::flags::Listing;
use crate::words;

/// `doubt` says why the search is not complete, unless it is.
pub(crate) fn print(findings: &Findings, listing: &Listing, with_picture: bool, doubt: Option<&str>) -> Result<()> {
    if listing.json {
        return console::unless_unread(console::print(search_json(findings, listing.optima, doubt.is_none())));
    }
    let text = in_words(findings, listing.optima, doubt);
    let picture = with_picture.then(|| {
        let (scene, mut window) = (Scene::of_garden(findings.garden(), &findings.placement()), console::window());
        window.height = window.height.saturating_sub(text.lines().count() + 1).max(12);
        draw(&scene, scene.last_step(), window) + "\n"
    });
    console::unless_unread(console::print(picture.unwrap_or_default() + &text))
}

fn in_words(findings: &Findings, optima: Option<usize>, doubt: Option<&str>) -> String {
    let (placement, placements) = (findings.placement(), words::placements(&findings.garden().placements()));
    let (green, red, flowers) = (listed(placement.green()), listed(placement.red()), findings.flowers());
    let (flowers, proved) = match doubt {
        None if findings.is_first() => (flowers.to_string(), "yes".into()),
        None => (flowers.to_string(), "yes, but an earlier placement may grow as many".into()),
        Some(doubt) if findings.is_complete() => {
            (flowers.to_string(), format!("only the flowers, and not that this placement is the first: {doubt}"))
        }
        Some(doubt) => (bounds(findings) + ": not proved", format!("no: {doubt}")),
    };
    let optimal = match (findings.optimal_count(), findings.share_counted()) {
        (Some(count), _) => format!("{} of {placements}", words::count(&count)),
        (None, Some(share)) => {
            format!("unknown: stopped counting at {}; --count-optima finishes it", words::percent(share))
        }
        (None, None) => "unknown".into(),
    };
    let question = match findings.garden() {
        garden if garden.question().is_empty() => String::new(),
        garden if garden.is_placed() => "question your own placement\n".into(),
        garden => format!("question {:#}\n", garden.question()),
    };
    let mut text = format!(
        "flowers  {flowers}\ngreen    {green}\nred      {red}\n{question}optimal  {optimal}\nproved   {proved}\n"
    );
    for (number, best) in (1..=optima.unwrap_or(0)).zip(optima.and_then(|_| findings.optima()).unwrap_or_default()) {
        let _ = writeln!(text, "{:<9}green {}, red {}", format!("#{number}"), listed(best.green()), listed(best.red()));
    }
    text
}

pub(crate) fn bounds(findings: &Findings) -> String {
    format!("at least {}, at most {}", findings.flowers(), findings.upper_bound())
}
