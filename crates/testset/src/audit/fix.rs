//! Adding the few cases that a test set lacks.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gridwave_batch::Suite;
use gridwave_cases::{Input, Inputs, sequel};
use gridwave_core::{Kind, Problem, Recipe, Shape, Stop};
use gridwave_diagnose::{Board, Mistake, Model, Prediction, Sample, Samples, Stress, work};
use gridwave_host::{cannot_write, write_new};

use super::extremes::Extreme;
use super::{Audit, AuditReport, LARGE, Test};

/// The small cases that the most telling are chosen from.
const CANDIDATES: usize = 1500;
/// How long a solution that survives is hunted.
const HUNTING_TIME: Duration = Duration::from_secs(20);
/// Rows and columns of plain random cases. They are for the mistakes that no catalogue knows.
const PLAIN_LAKES: [(usize, usize); 5] = [(7, 12), (23, 14), (40, 65), (210, 130), (700, 1100)];
const PLAIN_GARDENS: [(usize, usize); 6] = [(6, 9), (11, 7), (14, 20), (27, 16), (33, 50), (50, 41)];

impl Audit<'_> {
    /// Writes the cases that close the gaps in `findings` beside the tests under `paths`, and tells `added` of each input.
    pub fn fix(
        &self,
        paths: &[PathBuf],
        suite: &Suite,
        findings: &AuditReport,
        seed: u64,
        mut added: impl FnMut(&Path),
    ) -> io::Result<()> {
        let (inputs, tests) = (Inputs::find(paths), self.solve(suite, &mut AuditReport::default())?);
        for kind in [Kind::Lake, Kind::Garden] {
            let own: Vec<&Test> = tests.iter().filter(|test| test.problem.kind() == kind).collect();
            let mut new = if own.is_empty() { Vec::new() } else { self.for_the_catalogue(kind, &own, findings, seed) };
            if own.len() == tests.len() {
                self.add_for_solutions(kind, findings, seed, &mut new)?;
            }
            new.retain(|board| {
                own.iter().all(|test| test.problem != board.problem) && !self.batch.settings.stop.is_cancelled()
            });
            new.sort_by_key(|board| work(&board.problem));
            if new.is_empty() {
                continue;
            }
            let neighbours: Vec<&Input> =
                own.iter().filter_map(|test| inputs.list.get(test.record.position().0)).collect();
            let names = sequel(&inputs.list, &neighbours)
                .ok_or_else(|| io::Error::other("--fix adds files to a folder: unpack or save the tests first"))?;
            for (board, [input, answer]) in new.iter().zip(names) {
                for (path, text) in [(&input, board.problem.to_string()), (&answer, format!("{}\n", board.right))] {
                    write_new(path, text).map_err(cannot_write(path))?;
                }
                added(&input);
            }
        }
        Ok(())
    }

    fn for_the_catalogue(&self, kind: Kind, own: &[&Test], findings: &AuditReport, seed: u64) -> Vec<Board> {
        let (settings, stop) = (&self.batch.settings, &self.batch.settings.stop);
        let survives = |mistake: &&Mistake| findings.caught(0).any(|row| row.mistake == Some((kind, mistake.sentence)));
        let survivors: Vec<&'static Mistake> = Mistake::all(kind).iter().filter(survives).collect();
        let mut new: Vec<Board> = Vec::new();
        for extreme in Extreme::all(kind) {
            if findings.missed.contains(&(kind, extreme.id, extreme.words)) && !new.iter().any(extreme.is_reached) {
                let mut boards = extreme.candidates(kind, seed).filter_map(|problem| Board::solved(problem, settings));
                new.extend(boards.find(extreme.is_reached));
            }
        }
        if new.is_empty() && survivors.is_empty() {
            return new;
        }
        let sizes: &[_] = if kind == Kind::Lake { &PLAIN_LAKES } else { &PLAIN_GARDENS };
        let sizeable = own.iter().filter(|test| test.problem.size().0 * test.problem.size().1 > 50).count();
        for (&(rows, cols), turn) in sizes.iter().zip(0..).skip(sizeable) {
            let plain = |more: u64| {
                let seed = seed.wrapping_mul(1000).wrapping_add(100 * turn + more);
                let mut recipe = Recipe::new(Shape::all(kind)[0], seed).size(rows, cols);
                recipe.sites = (kind == Kind::Garden).then_some(6 + turn as usize % 3);
                Board::solved(Sample::of(recipe)?.problem, settings)
            };
            new.extend((0..100).filter_map(plain).find(|board| board.right > 2));
        }

        // Each survivor is to be caught in every way and method that it can be made in, and by a wrong answer if possible.
        let is_small = |problem: &Problem| work(problem) <= LARGE;
        let small: Vec<Board> =
            own.iter().filter(|test| is_small(&test.problem)).take(200).map(|test| test.board()).collect();
        let mut left: Vec<Model> = survivors.iter().flat_map(|&mistake| Model::every_way(kind, mistake)).collect();
        for board in small.iter().chain(new.iter().filter(|board| is_small(&board.problem))) {
            left.retain(|model| !is_answered_wrongly(model, board, stop));
        }
        // Each candidate goes with the models that it catches and that are still left.
        let caught =
            |board: &Board| (0..left.len()).filter(|&at| is_answered_wrongly(&left[at], board, stop)).collect();
        let boards = Samples::small(kind, seed).take(CANDIDATES).map(|sample| sample.solved());
        let mut candidates: Vec<(BTreeSet<usize>, Board)> = boards.map(|board| (caught(&board), board)).collect();
        let merit = |(caught, board): &&(BTreeSet<usize>, Board)| (caught.len(), Reverse(work(&board.problem)));
        while let Some((caught, board)) =
            candidates.iter().filter(|(own, _)| !own.is_empty()).max_by_key(merit).cloned()
        {
            candidates.iter_mut().for_each(|(own, _)| *own = &*own - &caught);
            new.push(board);
        }
        for model in survivors.into_iter().map(Model::of) {
            if !new.iter().any(|board| is_small(&board.problem) && model.fails(board, stop) == Ok(true)) {
                new.extend(Samples::telling(kind, !seed, &model, 100_000, stop).map(|sample| sample.solved()));
            }
        }
        new
    }

    /// A counterexample for each solution that survives, unless the `new` cases have one.
    fn add_for_solutions(&self, kind: Kind, findings: &AuditReport, seed: u64, new: &mut Vec<Board>) -> io::Result<()> {
        let (workshop, limits, settings, jobs) =
            (self.workshop, self.limits, self.batch.settings.clone(), self.batch.jobs);
        let stress = Stress { kind, workshop, limits, settings, jobs, seed, budget: Some(HUNTING_TIME) };
        for (solution, row) in self.solutions.iter().zip(findings.rows.iter().filter(|row| row.mistake.is_none())) {
            let Some(program) = solution.program.as_ref().ok().filter(|_| row.catchers().next().is_none()) else {
                continue;
            };
            let mut is_caught = false;
            for Board { problem, right, .. } in new.iter() {
                is_caught = is_caught || workshop.try_on(program, problem, *right, &limits)?.verdict.is_failure();
            }
            if !is_caught {
                new.extend(stress.first_failure(program)?.map(|example| Board::new(example.problem, example.answer)));
            }
        }
        Ok(())
    }
}

fn is_answered_wrongly(model: &Model, board: &Board, stop: &Stop) -> bool {
    model
        .predict(board, stop)
        .is_ok_and(|prediction| prediction != Prediction::Lost && prediction != Prediction::Count(board.right))
}
