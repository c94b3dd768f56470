//! What `--trace` and `--html` keep of a search.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridwave_base::{listed, plural};
use gridwave_render::{Medium, Moment, Scene, Trace};
use gridwave_search::Findings;

use crate::destination::{Content, Destination, Force, check_apart};
use crate::session::Session;
use crate::{findings, question, report};

/// How often the trace is put in place while the search runs.
const WRITE_EVERY: Duration = Duration::from_secs(1);

#[derive(Debug, clap::Args)]
pub(crate) struct HistoryFlags {
    /// Write the best, the upper bound and the share decided to a CSV, as they change
    #[arg(long, value_name = "FILE")]
    pub(crate) trace: Option<PathBuf>,
    /// Write a page that draws them closing in, beside the best placement
    #[arg(long, value_name = "FILE")]
    pub(crate) html: Option<PathBuf>,
}

pub(super) struct History {
    csv: Option<Destination>,
    page: Option<Destination>,
    /// When the CSV was last written.
    written: Instant,
}

impl HistoryFlags {
    /// Neither may be one of the files that the search `uses`.
    pub(super) fn check(&self, force: &Force, uses: &[&std::path::Path]) -> Result<History> {
        let check = |medium, path: &Option<PathBuf>| {
            path.as_deref().map(|path| force.check(Content::Rendered(medium), path, uses.iter().copied())).transpose()
        };
        let (csv, page) = (check(Medium::Trace, &self.trace)?, check(Medium::Search, &self.html)?);
        check_apart(&[("--trace", csv.as_ref()), ("--html", page.as_ref())])?;
        let is_used = |path: &&std::path::Path| csv.iter().chain(&page).any(|place| place.is_at(path));
        anyhow::ensure!(!uses.iter().any(is_used), "--trace and --html each need a file of their own");
        Ok(History { csv, page, written: Instant::now() })
    }
}

fn trace_of(findings: &Findings) -> Trace {
    let drawn = |gridwave_search::Moment { millis, best, upper_bound, millionths }| Moment {
        seconds: millis as f64 / 1e3,
        best,
        upper_bound,
        share_decided: f64::from(millionths) / 1e6,
    };
    Trace(findings.trace().into_iter().map(drawn).collect())
}

impl History {
    /// A failure to write shows at the end.
    pub(super) fn see(&mut self, session: &Session, so_far: &Findings) {
        if let Some(csv) = self.csv.as_ref().filter(|csv| csv.is_file() && self.written.elapsed() >= WRITE_EVERY) {
            let _ = csv.write(session, |out| trace_of(so_far).write_csv(out));
            self.written = Instant::now();
        }
    }

    pub(super) fn finish(self, session: &Session, findings: &Findings, why_it_stopped: Option<String>) -> Result<()> {
        if self.csv.is_none() && self.page.is_none() {
            return Ok(());
        }
        let trace = trace_of(findings);
        let page = |out: &mut dyn Write| {
            let (flowers, with) = (plural(findings.flowers() as usize, "flower"), question::with(findings.garden()));
            let result = match findings.is_complete() {
                true if findings.garden().is_placed() => format!("Your placement grows {flowers}"),
                true => format!("{flowers}{with}, proved"),
                false => format!("Not proved: {} flowers{with}", findings::bounds(findings)),
            };
            let (best, headline) =
                (findings.placement(), why_it_stopped.iter().fold(result, |result, why| format!("{result}. {why}")));
            let caption = format!("Green is on {}, and red on {}.", listed(best.green()), listed(best.red()));
            let scene = Scene::of_garden(findings.garden(), &best);
            let scene = if findings.is_complete() { scene } else { scene.unproved() };
            trace.write_page(out, &report::heading(headline), &scene, &caption)
        };
        // Ctrl-C is a usual way to end a search, and these files then hold all that it did.
        let csv = self
            .csv
            .as_ref()
            .map_or(Ok(()), |csv| csv.even_if_interrupted().write(session, |out| trace.write_csv(out)));
        self.page.as_ref().map_or(Ok(()), |place| place.even_if_interrupted().write(session, page)).and(csv)
    }
}
