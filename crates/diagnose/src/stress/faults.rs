//! Telling a program's faults apart, and saying what is known of each.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use gridwave_core::Stop;
use gridwave_judge::RunLimits;

use super::counterexample::Counterexample;
use crate::catalogue::Mistake;
use crate::explain::{
    Examiner, Explanation, FaultyLine, Fit, LEAST_SLOW_WORK, Located, Observation, Slowness, Symptom, in_traceback,
    locate, slowness, smallest_like, thinking, timed, under_the_sanitizers,
};

/// Besides the one that is shown first, and slowness.
const MOST_OTHERS: usize = 4;

/// One thing that is wrong with a program.
#[derive(Debug)]
pub struct Fault {
    /// The smallest input found that shows it.
    pub example: Counterexample,
    /// The mistake that explains that, in words that follow "a solver that".
    pub mistake: Option<&'static str>,
    /// The line at fault.
    pub line: Option<FaultyLine>,
    /// A line that the sanitizers report, and that does not seem to be the cause.
    pub other_line: Option<FaultyLine>,
    /// What was found out about its time or its memory.
    pub remark: Option<String>,
}

/// What tells one fault from another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Signature {
    symptom: Symptom,
    /// The mistake that explains it, or the line that it crashes at.
    detail: Option<String>,
}

fn signature(seen: &Observation, fit: Option<&Fit>, stop: &Stop) -> Option<Signature> {
    let detail = match (seen.symptom, fit) {
        (Symptom::Crash, _) => in_traceback(&seen.trial.stderr).map(|line| line.location),
        (Symptom::Wrong, Some(fit)) => fit.blame(seen, stop)?.map(Into::into),
        // A mistake that makes a solver lose its way is one fault, whether that ends in a wrong answer or in no answer.
        (Symptom::Stuck | Symptom::Memory, Some(fit))
            if fit.is_whole()
                && let Some(Some(id)) = fit.blame(seen, stop) =>
        {
            return Some(Signature { symptom: Symptom::Wrong, detail: Some(id.into()) });
        }
        _ => None,
    };
    Some(Signature { symptom: seen.symptom, detail })
}

/// Each distinct fault once, starting with that of the failure that is `shown` already, if any. The `explanation` may gain a pattern.
pub(super) fn distinct(
    examiner: &mut Examiner,
    shown: Option<Observation>,
    fit: Option<&Fit>,
    explanation: &mut Explanation,
) -> io::Result<Vec<Fault>> {
    let thinking = || thinking(&examiner.settings.stop);
    let (stop, mut smallest) = (thinking(), BTreeMap::<Signature, Observation>::new());
    let mut failures: Vec<&Observation> = examiner
        .evidence
        .iter()
        .filter(|seen| seen.symptom != Symptom::Stuck)
        .chain(examiner.hang.as_ref().or(examiner.slow_start.as_ref()))
        .filter(|seen| seen.fails() && seen.case.board.is_some())
        .collect();
    failures.sort_by_key(|seen| seen.case.work);
    for seen in failures {
        signature(seen, fit, &stop)
            .into_iter()
            .for_each(|signature| _ = smallest.entry(signature).or_insert_with(|| seen.clone()));
    }
    let mut faults = Vec::new();
    if let Some(shown) = shown {
        let own = signature(&shown, fit, &thinking());
        smallest.retain(|signature, _| own.as_ref().map_or(signature.symptom != shown.symptom, |own| own != signature));
        faults.push(describe(examiner, &shown, own, fit, explanation)?);
    }
    let others = (0..).zip(smallest).filter(|(at, (own, _))| *at < MOST_OTHERS || own.symptom == Symptom::Slow);
    for (_, (own, seen)) in others.take_while(|_| !examiner.settings.stop.is_cancelled()) {
        let stop = thinking();
        let seen = smallest_like(examiner, seen, |other| signature(other, fit, &stop).as_ref() == Some(&own))?;
        // An endless queue may run out of time on one run, and of memory on the next.
        if faults.iter().any(|other| Some(&other.example.problem) == seen.problem()) {
            continue;
        }
        let fault = describe(examiner, &seen, Some(own), fit, explanation)?;
        // One overrun array may crash on some cases and answer wrongly on others.
        let location = |fault: &Fault| fault.line.as_ref().map(|line| line.location.clone());
        let is_new = match fault.line {
            Some(_) => faults.iter().all(|other| location(other) != location(&fault)),
            None => !may_be_the_hang(examiner, &seen),
        };
        if is_new {
            faults.push(fault);
        }
    }
    Ok(faults)
}

/// Whether `seen` was stopped on a large case, by a program that is known not to end on some.
fn may_be_the_hang(examiner: &Examiner, seen: &Observation) -> bool {
    seen.symptom == Symptom::Slow && seen.trial.was_cut_off && examiner.hang.is_some()
}

impl Fault {
    pub(super) fn of(seen: &Observation) -> Self {
        Self { example: Counterexample::of(seen), mistake: None, line: None, other_line: None, remark: None }
    }
}

fn describe(
    examiner: &Examiner,
    seen: &Observation,
    signature: Option<Signature>,
    fit: Option<&Fit>,
    explanation: &mut Explanation,
) -> io::Result<Fault> {
    let is_certain = |id: &String| fit.is_some_and(|fit| fit.mistakes().contains(&&**id));
    let id = signature.and_then(|signature| signature.detail).filter(is_certain);
    let mistake = Mistake::all(examiner.kind).iter().find(|mistake| Some(mistake.id) == id.as_deref());
    let mut fault = Fault { mistake: mistake.map(|mistake| mistake.sentence), ..Fault::of(seen) };
    match locate(examiner, seen, mistake.is_some())? {
        Some(Located::Traced(line)) => fault.line = Some(line),
        Some(Located::Apart(line)) => fault.other_line = Some(line),
        Some(Located::Reported(line)) => {
            let is_new = !explanation.traits.iter().any(|known| known.contains(&format!("{} ", line.location)));
            if is_new
                && seen.case.comparable().is_some()
                && let Some(pattern) = under_the_sanitizers(examiner, seen, &line.location)?
            {
                // What an overrun does is chance, and so are the patterns in it.
                let is_chance = |known: &str| {
                    ["it crashes", "it passes", "it prints a wrong"].iter().any(|start| known.starts_with(start))
                };
                explanation.traits.retain(|known| !is_chance(known));
                explanation.traits.push(pattern);
                explanation.diagnosis.take_if(|_| explanation.mistakes.is_empty());
            }
            fault.line = Some(line);
        }
        None => {}
    }
    if fault.mistake.is_none() && seen.symptom >= Symptom::Flood {
        describe_excess(examiner, seen, &mut fault)?;
    }
    Ok(fault)
}

/// Adds what is known of a run that took too much time, memory or output.
fn describe_excess(examiner: &Examiner, seen: &Observation, fault: &mut Fault) -> io::Result<()> {
    let found = if fault.line.is_none() { slowness(examiner, seen)? } else { Slowness::Unknown };
    let is_needless = matches!(found, Slowness::Needless(_));
    let mut remarks = Vec::from_iter(match seen.symptom {
        Symptom::Flood if is_needless => Some("Apart from what it prints, it is slow too.".into()),
        Symptom::Memory if is_needless => Some("It needs too much memory on this input.".into()),
        Symptom::Memory if seen.case.is_tiny => memory_in_words(examiner, seen)?,
        Symptom::Stuck if !is_needless => Some(stuck_in_words(examiner, seen)),
        Symptom::Stuck | Symptom::Slow if is_needless || !may_be_the_hang(examiner, seen) => {
            Some("It is too slow on this input.".into())
        }
        _ => None,
    });
    let is_timed = seen.symptom == Symptom::Slow && !is_needless && !remarks.is_empty() && fault.line.is_none();
    match found {
        Slowness::Needless(mut lines) => {
            remarks.extend(lines.drain(1..).map(|line| format!("Also {line}.")));
            fault.line = lines.pop();
        }
        Slowness::Spinning(line) => fault.line = Some(line),
        Slowness::InOrder(line) if is_timed => remarks.push(format!("The counts are in order. {line}.")),
        _ => {}
    }
    remarks.extend(if is_timed { timed(examiner, seen)? } else { Vec::new() });
    fault.remark = (!remarks.is_empty()).then(|| remarks.join("\n"));
    Ok(())
}

fn stuck_in_words(examiner: &Examiner, seen: &Observation) -> String {
    match (seen.trial.was_cut_off, examiner.quickest) {
        (false, Some(quickest)) if 2 * quickest > seen.trial.time => {
            format!(
                "It ends, but takes {:.2} s even on the smallest inputs: it is slow to start.",
                quickest.as_secs_f64()
            )
        }
        (false, _) => "It ends, but too late, although the input is tiny.".into(),
        (true, None) => "It hangs, or takes longer than that to start: it has ended on no input, however tiny.".into(),
        _ if seen.case.work < LEAST_SLOW_WORK => {
            "It hangs: the input is tiny, and it ends on others. Look for a loop that never ends.".into()
        }
        _ => "It hangs, or is very slow: the input is small, and it ends on others.".into(),
    }
}

/// A tiny case needs no memory, but a program may take much before it reads one.
fn memory_in_words(examiner: &Examiner, seen: &Observation) -> io::Result<Option<String>> {
    let limit = examiner.limits.quota(examiner.kind, examiner.program).memory_kb;
    let (Some(ample), Some(board)) = (limit.map(|kb| (2 * kb).max(900 << 10)), &seen.case.board) else {
        return Ok(None);
    };
    let trial =
        examiner.ask(board, &RunLimits { memory_kb: Some(Some(ample)), ..examiner.within(Duration::from_secs(5)) })?;
    Ok(match trial.number() {
        Some(_) => Some(format!(
            "It needs {} MB even for a tiny input: look for arrays that are too large.",
            trial.memory_kb >> 10
        )),
        None if trial.verdict == gridwave_batch::Verdict::Skipped => None,
        None => Some(format!(
            "The input is tiny, and {} MB are not enough either: look for endless recursion or an endless queue.",
            ample >> 10
        )),
    })
}
