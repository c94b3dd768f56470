//! Small changes to a failing case that make the program pass it.

use std::io;

use gridwave_core::{Cell, Garden, Kind, Lake, Problem, Soil};

use super::examiner::{Examiner, Ration};
use super::observation::{Observation, Symptom};
use crate::samples::{Sample, Samples};

/// The other failing cases that a change is tried on, and the fewest that a statement rests on.
const TRIED: usize = 8;
const ENOUGH: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Variation {
    WithoutSpareSites,
    SwappedColours,
    Padded,
    Mirrored,
    UpsideDown,
    Transposed,
    WithOneMoreSite,
    WithOneCellChanged(Cell),
}

impl Variation {
    /// A case counts for a group if any of its variations helps. The more telling come first.
    const GENERAL: [&[Self]; 5] = [
        &[Self::WithoutSpareSites],
        &[Self::SwappedColours],
        &[Self::Padded],
        &[Self::Mirrored, Self::UpsideDown, Self::Transposed],
        &[Self::WithOneMoreSite],
    ];

    /// What it does, and what follows if that makes a failure go away.
    fn words(self, kind: Kind) -> (&'static str, &'static str) {
        let at_the_edges = ". That changes no answer, so the fault depends on the edges, or on where things are";
        match self {
            Self::WithoutSpareSites => ("only the first G+R sites are left", ""),
            Self::SwappedColours => {
                ("G and R are swapped", ". That changes no answer, so it treats the colours differently")
            }
            Self::Padded if kind == Kind::Lake => ("a border of ice is added", at_the_edges),
            Self::Padded => ("a border of lake is added", at_the_edges),
            Self::Mirrored | Self::UpsideDown | Self::Transposed => (
                "they are mirrored or transposed",
                ". That changes no answer, so the fault depends on a direction, or on where things are",
            ),
            Self::WithOneMoreSite | Self::WithOneCellChanged(_) => ("one more site is added at the end", ""),
        }
    }

    fn apply(self, problem: &Problem) -> Option<Problem> {
        let (rows, cols) = problem.size();
        let size = match self {
            Self::Padded => (rows + 2, cols + 2),
            Self::Transposed => (cols, rows),
            _ => (rows, cols),
        };
        let moved = |Cell { row, col }| match self {
            Self::Padded => Cell::new(row + 1, col + 1),
            Self::Mirrored => Cell::new(row, cols - 1 - col),
            Self::UpsideDown => Cell::new(rows - 1 - row, col),
            Self::Transposed => Cell::new(col, row),
            _ => Cell::new(row, col),
        };
        let (index, is_changed) =
            (|cell: Cell| cell.row * size.1 + cell.col, |cell| self == Self::WithOneCellChanged(cell));
        let changed = match problem {
            Problem::Lake(lake) => {
                let mut water = vec![false; size.0 * size.1];
                Cell::all(rows, cols)
                    .for_each(|cell| water[index(moved(cell))] = lake.is_water(cell) != is_changed(cell));
                Problem::Lake(Lake::new(size.0, size.1, lake.swans().map(moved), |cell| water[index(cell)]).ok()?)
            }
            Problem::Garden(garden) => {
                let (mut soil, mut fluids) = (vec![Soil::Lake; size.0 * size.1], [garden.green(), garden.red()]);
                Cell::all(rows, cols).for_each(|cell| soil[index(moved(cell))] = garden.soil(cell));
                match self {
                    Self::SwappedColours => fluids.reverse(),
                    Self::WithoutSpareSites => {
                        garden.sites()[fluids[0] + fluids[1]..].iter().for_each(|&site| soil[index(site)] = Soil::Land)
                    }
                    Self::WithOneMoreSite => *soil.last_mut().filter(|last| **last != Soil::Site)? = Soil::Site,
                    Self::WithOneCellChanged(cell) => {
                        soil[index(cell)] = match garden.soil(cell) {
                            Soil::Land => Soil::Lake,
                            Soil::Lake => Soil::Land,
                            Soil::Site => Soil::Site,
                        }
                    }
                    _ => {}
                }
                Problem::Garden(Garden::new(size.0, size.1, fluids[0], fluids[1], soil).ok()?)
            }
        };
        (changed != *problem && changed.beyond_contest().is_empty()).then_some(changed)
    }

    /// What the program does on the case of `seen`, once that is changed.
    fn attempt(self, examiner: &mut Examiner, seen: &Observation) -> io::Result<Option<Observation>> {
        let changed = seen.problem().and_then(|problem| self.apply(problem));
        Ok(examiner.try_until(changed.map(Sample::from).into_iter().collect(), None, |_| false)?.pop())
    }
}

/// What makes the failure `shown` go away, if it does so for other failures too.
pub(super) fn statements(examiner: &mut Examiner, shown: &Observation, ration: Ration) -> io::Result<Vec<String>> {
    let is_alike =
        |seen: &&Observation| seen.symptom == shown.symptom && seen.case.is_tiny && seen.case.recipe.is_some();
    let (kind, seed) = (examiner.kind, examiner.random.seed());
    if examiner.evidence.iter().filter(is_alike).count() < TRIED {
        examiner.try_some(Samples::small(kind, seed), 600, ration)?;
    }
    let others: Vec<Observation> = examiner.evidence.iter().filter(is_alike).cloned().collect();
    let mut statements = Vec::from_iter(ignores_spare_sites(examiner, &others)?);
    let mut best = None::<(usize, String)>;
    for group in Variation::GENERAL.into_iter().take_while(|_| statements.is_empty()) {
        let (mut passed, mut tried) = (0, 0);
        for seen in &others {
            if tried == TRIED || tried - passed > TRIED / 4 || examiner.settings.stop.is_cancelled() {
                break;
            }
            let mut verdicts = Vec::new();
            for variation in group {
                verdicts.extend(variation.attempt(examiner, seen)?.map(|changed| !changed.fails()));
            }
            (passed, tried) =
                (passed + usize::from(verdicts.contains(&true)), tried + usize::from(!verdicts.is_empty()));
        }
        if passed >= ENOUGH && 4 * passed >= 3 * tried && best.as_ref().is_none_or(|(most, _)| passed > *most) {
            let (change, meaning) = group[0].words(kind);
            best =
                Some((passed, format!("it passes {passed} of {tried} {kind}s that it failed once {change}{meaning}")));
        }
    }
    statements.extend(best.map(|(_, statement)| statement));
    if statements.is_empty() {
        statements.extend(one_cell(examiner, shown)?);
    }
    Ok(statements)
}

/// Whether the sites after the first G+R never change its answer, although they change the right one.
fn ignores_spare_sites(examiner: &mut Examiner, failures: &[Observation]) -> io::Result<Option<String>> {
    let mut count = 0;
    for seen in failures.iter().filter(|seen| seen.symptom == Symptom::Wrong).take(5 * TRIED) {
        match Variation::WithoutSpareSites.attempt(examiner, seen)? {
            Some(changed) if changed.trial.output != seen.trial.output => return Ok(None),
            Some(changed) => {
                count += usize::from(changed.case.right != seen.case.right && changed.trial.number() > Some(0))
            }
            None => {}
        }
    }
    Ok((count >= ENOUGH).then(|| format!("it seems to use only the first G+R sites: on {count} gardens, turning the others into land changed the right answer, and never its own")))
}

/// The one or two cells of a small case whose change keeps the answer and makes the program pass.
fn one_cell(examiner: &mut Examiner, shown: &Observation) -> io::Result<Option<String>> {
    let Some((rows, cols)) =
        shown.problem().map(Problem::size).filter(|(rows, cols)| (6..=25).contains(&(rows * cols)))
    else {
        return Ok(None);
    };
    let mut cells = Vec::new();
    for cell in Cell::all(rows, cols) {
        let changed = Variation::WithOneCellChanged(cell).attempt(examiner, shown)?;
        if changed.is_some_and(|changed| !changed.fails() && changed.case.right == shown.case.right) {
            cells.push(cell.to_string());
        }
    }
    Ok((1..=2).contains(&cells.len()).then(|| {
        format!(
            "it passes the first input shown once {} is changed, although the answer stays the same",
            cells.join(" or ")
        )
    }))
}
