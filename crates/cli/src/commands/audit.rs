//! `gridwave audit`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use gridwave_base::{path_name, plural, printable};
use gridwave_batch::Suite;
use gridwave_render::{AuditPage, Medium};
use gridwave_testset::{Audit, AuditReport, Catch, Section};

use crate::destination::{Content, Force};
use crate::exit::Exit;
use crate::flags::{Paths, Reading, Solving};
use crate::programs::ProgramFlags;
use crate::progress::Bar;
use crate::session::Session;
use crate::{console, input, report};

/// Lines printed of a section that does not fail the audit.
const MOST_REMARKS: usize = 8;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,
    /// Add the cases that the tests lack, with their answers. No file is changed
    #[arg(long)]
    fix: bool,
    /// Decides the cases that are added
    #[arg(long, default_value_t = 1, value_name = "N", requires = "fix")]
    seed: u64,
    /// Print the findings as one JSON object
    #[arg(long)]
    json: bool,
    /// Write them as a page, with the grid of tests against mistakes
    #[arg(long, value_name = "FILE")]
    pub(super) html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let paths = &args.paths.paths;
    let (suite, found) = input::suite(session, paths);
    let class = args.programs.class(session, args.html.as_deref());
    // What a part of a set misses says nothing of the set.
    if found != Exit::Success {
        return Ok(found);
    }
    let keep = suite.files().chain(class.files.iter().map(PathBuf::as_path));
    let html =
        args.html.as_deref().map(|path| args.force.check(Content::Rendered(Medium::Audit), path, keep)).transpose()?;
    let batch = args.reading.batch(session, Some(&args.solving));
    let (workshop, solutions) = args.programs.prepare(session, class, suite.files(), batch.jobs)?;
    let audit = Audit { batch: &batch, workshop: &workshop, solutions: &solutions, limits: args.programs.limits() };

    let (mut bar, mut added) = (Bar::new(session), Vec::new());
    let mut findings = audit.run(&suite, |share| bar.set(share, || "auditing".into()))?;
    if args.fix && findings.has_gaps() && !session.is_interrupted() {
        bar.announce("looking for the cases to add");
        audit.fix(paths, &suite, &findings, args.seed, |path| added.push(path.to_owned()))?;
        findings =
            audit.run(&Suite::find(paths.iter().chain(&added)), |share| bar.set(share, || "auditing again".into()))?;
    }
    drop(bar);
    let added: Vec<String> = added.iter().map(path_name).collect();
    if session.is_interrupted() {
        added.iter().for_each(|name| session.say(format_args!("added {name}")));
        return Ok(Exit::Interrupted);
    }
    console::unless_unread(console::print(if args.json {
        findings.to_json(&added)
    } else {
        in_words(&findings, &added, args.fix)
    }))?;
    html.map_or(Ok(()), |html| html.write(session, |out| page(&findings, &added, args.fix).write(out)))?;
    Ok(Exit::FoundWrong.when(!findings.passes()))
}

fn section_of_added(added: &[String]) -> Option<Section> {
    (!added.is_empty()).then(|| Section { heading: "Added, with their answers", is_grave: true, lines: added.into() })
}

fn in_words(findings: &AuditReport, added: &[String], has_fixed: bool) -> String {
    let mut text = String::new();
    for Section { heading, is_grave, lines } in section_of_added(added).into_iter().chain(findings.sections()) {
        let shown = if is_grave { lines.len() } else { lines.len().min(MOST_REMARKS) };
        let _ = writeln!(text, "{heading}:");
        lines[..shown].iter().for_each(|line| _ = writeln!(text, "  {}", printable(line)));
        if shown < lines.len() {
            let _ = writeln!(text, "  and {}: --json and --html list them all", plural(lines.len() - shown, "other"));
        }
    }
    format!("{text}{}. {}\n", findings.headline(), verdict(findings, has_fixed))
}

fn verdict(findings: &AuditReport, has_fixed: bool) -> &'static str {
    match findings.passes() {
        true => "The audit passes.",
        false if findings.has_gaps() && !has_fixed => "The audit fails. `--fix` adds the cases that are lacking.",
        false => "The audit fails.",
    }
}

fn page(findings: &AuditReport, added: &[String], has_fixed: bool) -> AuditPage {
    let caught = |catch: Catch| (catch != Catch::NotRun).then_some(catch == Catch::Caught);
    let catches = |test: usize| findings.rows.iter().map(|row| caught(row.catches[test])).collect();
    let meanings = Section { heading: "What each mistake is", is_grave: false, lines: findings.meanings() };
    let sections = section_of_added(added).into_iter().chain(findings.sections()).chain([meanings]);
    AuditPage {
        heading: report::heading(verdict(findings, has_fixed).replace('`', "")),
        summary: findings.headline(),
        sections: sections.map(|section| (section.heading.into(), section.is_grave, section.lines)).collect(),
        columns: findings.rows.iter().map(|row| row.label()).collect(),
        tests: findings.tests.iter().enumerate().map(|(test, name)| (name.clone(), catches(test))).collect(),
    }
}
