//! The simplest statement that separates the cases that a program fails in one way from the others.

use std::io;

use gridwave_core::{Kind, Problem, Recipe, Shape};

use super::examiner::{Examiner, Ration};
use super::facts::{Condition, Facts};
use super::observation::{Observation, Symptom};
use crate::samples::{Sample, Samples};

const VERBS: [(Symptom, &str); 5] = [
    (Symptom::Wrong, "prints a wrong answer"),
    (Symptom::Silent, "prints nothing"),
    (Symptom::Crash, "crashes"),
    (Symptom::Memory, "runs out of memory"),
    (Symptom::Stuck, "had to be stopped"),
];
/// The fewest failures, and the fewest other cases, that a statement rests on.
const ENOUGH: [usize; 2] = [5, 12];
/// Fresh cases on each side of a guess, in one round.
const FRESH: [usize; 2] = [6, 12];

/// A guess that the cases with a symptom are those that meet all of some conditions.
#[derive(Clone, Debug)]
pub(super) struct Guess {
    symptom: Symptom,
    conditions: Vec<Condition>,
}

/// The cases that meet a guess's conditions, and the others: each as those with its symptom, and all.
#[derive(Clone, Copy, Debug, Default)]
struct Separation {
    inside: [usize; 2],
    outside: [usize; 2],
}

impl Separation {
    fn is_exact(self) -> bool {
        self.inside[0] == self.inside[1] && self.outside[0] == 0
    }

    /// The logarithm of the chance that a condition which had nothing to do with it would do as well.
    fn chance(self) -> f64 {
        let Self { inside, outside } = self;
        let all = (inside[1] + outside[1]) as f64;
        match outside[0] {
            0 => inside[0] as f64 * (inside[1] as f64 / all).ln(),
            _ => inside[1] as f64 * ((inside[0] + outside[0]) as f64 / all).ln(),
        }
    }
}

impl Guess {
    fn covers(&self, facts: &Facts) -> bool {
        self.conditions.iter().all(|condition| condition.holds(facts))
    }

    fn counts(&self, evidence: &[Observation]) -> Separation {
        let mut counts = Separation::default();
        // A run that was cut off may have been about to fail in this way too.
        let has_ended = |seen: &&Observation| {
            seen.symptom == self.symptom || !matches!(seen.symptom, Symptom::Slow | Symptom::Stuck)
        };
        for seen in evidence.iter().filter(has_ended) {
            let side = if self.covers(&seen.case.facts) { &mut counts.inside } else { &mut counts.outside };
            *side = [side[0] + usize::from(seen.symptom == self.symptom), side[1] + 1];
        }
        counts
    }

    fn is_like(&self, other: &Self) -> bool {
        self.conditions.len() == other.conditions.len()
            && self.conditions.iter().zip(&other.conditions).all(|(one, other)| one.is_like(*other))
    }

    /// One that is exact, with none, one or two conditions. Failing that, the one that is least likely to hold by chance.
    fn best(symptom: Symptom, evidence: &[Observation]) -> Option<Self> {
        let failing: Vec<&Facts> =
            evidence.iter().filter(|seen| seen.symptom == symptom).map(|seen| &seen.case.facts).collect();
        let first = failing.first()?;
        let flags = (0..first.flags.len()).map(Condition::Flag);
        let amounts = |index: usize| failing.iter().map(move |facts| facts.amounts[index].1);
        let least = (0..first.amounts.len()).filter_map(|index| Some(Condition::AtLeast(index, amounts(index).min()?)));
        let most = (0..first.amounts.len()).filter_map(|index| Some(Condition::AtMost(index, amounts(index).max()?)));
        let needed: Vec<Condition> = flags
            .clone()
            .filter(|flag| failing.iter().all(|facts| flag.holds(facts)))
            .chain(least)
            .chain(most)
            .collect();

        let guess = |conditions: &[Condition]| Self { symptom, conditions: conditions.into() };
        let pairs = (0..needed.len()).flat_map(|one| (one + 1..needed.len()).map(move |other| (one, other)));
        let pairs =
            pairs.filter(|_| failing.len() >= 2 * ENOUGH[0]).map(|(one, other)| guess(&[needed[one], needed[other]]));
        let mut exact = [guess(&[])].into_iter().chain(needed.iter().map(|&one| guess(&[one]))).chain(pairs);
        exact.find(|guess| guess.counts(evidence).is_exact()).or_else(|| {
            // That only small cases fail may be only that few large ones were tried.
            let loose = needed
                .iter()
                .copied()
                .filter(|one| matches!(one, Condition::AtLeast(..)))
                .chain(flags)
                .map(|one| guess(&[one]));
            let scored =
                loose.map(|guess| (guess.counts(evidence), guess)).filter(|(counts, guess)| guess.is_telling(*counts));
            // A size is less of a clue than a shape, so it must do much better.
            let weight = |guess: &Self| if matches!(guess.conditions[0], Condition::Flag(_)) { 2.0 } else { 1.0 };
            let weighted = scored.map(|(counts, guess)| (counts.chance() * weight(&guess), guess));
            weighted.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, guess)| guess)
        })
    }

    fn is_telling(&self, counts @ Separation { inside, outside }: Separation) -> bool {
        let is_needed = outside[0] == 0
            && 4 * outside[1] >= inside[1]
            && (matches!(self.conditions[..], [Condition::Flag(_)]) || 2 * inside[0] >= inside[1]);
        let is_enough = inside[0] == inside[1] && 2 * outside[0] <= outside[1];
        counts.is_exact() || (is_needed || is_enough) && counts.chance() < -9.0
    }

    /// Fresh cases that are `inside` its conditions or are not: small ones, and some of about the size of a failure.
    fn tests(&self, kind: Kind, size: (usize, usize), seed: u64, inside: bool) -> impl Iterator<Item = Sample> {
        let mut random = gridwave_base::Random::new(seed);
        let alike = move |_| {
            let (shapes, sides) = (Shape::all(kind), kind.contest_sides());
            let recipe = Recipe::new(shapes[random.below(shapes.len())], random.seed() % 1_000_000_000);
            let mut near =
                |side: usize| random.between(side * 3 / 4, side * 5 / 4 + 1).clamp(*sides.start(), *sides.end());
            Sample::of(recipe.size(near(size.0), near(size.1)))
        };
        let both = Samples::small(kind, seed)
            .zip((0..600).map(alike))
            .flat_map(|(small, alike)| alike.into_iter().chain([small]));
        both.filter(move |sample| self.covers(&Facts::of(&sample.solved())) == inside)
    }
}

/// For each symptom, a guess that has withstood fresh cases on both its sides, if one is found within the `ration`.
pub(super) fn test(examiner: &mut Examiner, ration: Ration) -> io::Result<Vec<Guess>> {
    let mut tested = Vec::new();
    // A run that was cut short is a hang only once one has been waited for.
    let has_hang = examiner.hang.is_some() && examiner.quickest.is_some();
    for (symptom, _) in VERBS.into_iter().filter(|&(symptom, _)| symptom != Symptom::Stuck || has_hang) {
        let smallest = examiner.smallest_failure(|seen| seen.symptom == symptom);
        let size = smallest.and_then(Observation::problem).map_or((4, 4), Problem::size);
        for _ in 0..6 {
            let Some(guess) = Guess::best(symptom, &examiner.evidence) else { break };
            let mut is_tested = true;
            for (inside, count) in
                [true, false].into_iter().zip(FRESH).take(1 + usize::from(!guess.conditions.is_empty()))
            {
                let tests = guess.tests(examiner.kind, size, examiner.random.seed(), inside);
                is_tested &=
                    examiner.try_some(tests, if guess.conditions.is_empty() { 2 * FRESH[1] } else { count }, ration)?
                        >= 3;
            }
            if is_tested && Guess::best(symptom, &examiner.evidence).is_some_and(|again| again.is_like(&guess)) {
                tested.push(guess);
                break;
            }
        }
    }
    Ok(tested)
}

/// Those of the `tested` guesses that are still the best, with their counts. Beside a model, only an exact one is news.
pub(super) fn statements(tested: &[Guess], examiner: &Examiner, must_be_exact: bool) -> Vec<String> {
    let (evidence, kind) = (&examiner.evidence, examiner.kind);
    let statement = |tested: &Guess| {
        let guess = Guess::best(tested.symptom, evidence).filter(|guess| guess.is_like(tested))?;
        let (counts @ Separation { inside, outside }, facts) = (guess.counts(evidence), &evidence[0].case.facts);
        (counts.is_exact() || !must_be_exact).then_some(())?;
        let verb = VERBS.iter().find(|(symptom, _)| *symptom == guess.symptom)?.1;
        if guess.conditions.is_empty() {
            return Some(format!("it {verb} on all {} {kind}s tried", inside[1]));
        }
        let which = guess.conditions.iter().map(|condition| condition.words(facts)).collect::<Vec<_>>().join(" and ");
        let these = if inside[0] == inside[1] { "all".into() } else { format!("{} of", inside[0]) };
        let those = if outside[0] == 0 { "none".into() } else { outside[0].to_string() };
        (inside[0] >= ENOUGH[0] && outside[1] >= ENOUGH[1]).then(|| {
            format!("it {verb} on {these} {} {kind}s {which}, and on {those} of {} others", inside[1], outside[1])
        })
    };
    tested.iter().filter_map(statement).collect()
}
