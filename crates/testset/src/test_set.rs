//! Writing a suite of generated cases, small to large, with their answers.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use gridwave_base::{Random, path_name};
use gridwave_batch::Batch;
use gridwave_cases::Inputs;
use gridwave_core::{Reader, Recipe, Shape};
use gridwave_host::{cannot_write, fingerprint, write_new};

/// Other draws of a case that the folder has already.
const ATTEMPTS: usize = 50;

/// A suite to write.
#[derive(Debug)]
pub struct TestSet<'a> {
    /// Where. The cases that it has are not repeated, and no file in it is overwritten.
    pub folder: &'a Path,
    /// The seed, and the sizes that are not to vary.
    pub base: Recipe,
    /// The shapes that take turns.
    pub shapes: &'a [Shape],
    /// The number of cases.
    pub count: usize,
    /// How to solve them, for how long, and how to interrupt.
    pub batch: &'a Batch,
}

impl TestSet<'_> {
    /// The most cases in one suite.
    pub const MOST: usize = 100_000;

    /// Writes the cases in turn, and tells `each` of every input and whether it was solved in time. Where the sizes leave
    /// no new case, there are fewer.
    pub fn write(&self, mut each: impl FnMut(&Path, bool)) -> io::Result<()> {
        let cannot = |error| io::Error::other(format!("cannot write in {}: {error}", path_name(self.folder)));
        let make = |recipe: Recipe| {
            recipe.make().map_err(|cause| io::Error::other(format!("cannot make that case: {cause}; change the sizes")))
        };
        make(self.base.in_suite(self.shapes, 0, self.count))?;
        std::fs::create_dir_all(self.folder).and_then(|()| tempfile::tempfile_in(self.folder)).map_err(cannot)?;
        let inputs = Inputs::find([self.folder]).list;
        let cases = inputs.iter().flat_map(|input| input.cases(&Reader::default()));
        let mut known: HashSet<u128> = cases.flat_map(|case| case.problem).map(fingerprint).collect();
        // A first suite is exactly its seed's, even where that draws a case twice.
        let is_first = known.is_empty();
        let (mut number, digits) = self.last_number()?;
        for index in 0..self.count {
            let mut fresh = None;
            for recipe in self.draws(index) {
                let problem = make(recipe)?;
                if is_first || known.insert(fingerprint(&problem)) {
                    fresh = Some((recipe.shape, problem));
                    break;
                }
            }
            let Some((shape, problem)) = fresh else { continue };
            number += 1;
            let [input, output] = ["in", "out"]
                .map(|end| self.folder.join(format!("{}-{number:0digits$}-{}.{end}", shape.kind(), shape.name())));
            let answer = self.batch.solver(&path_name(&input), None).solve(&problem).answer();
            if self.batch.settings.stop.is_cancelled() {
                break;
            }
            write_new(&input, problem.to_string()).map_err(cannot_write(&input))?;
            answer.map_or(Ok(()), |answer| write_new(&output, format!("{answer}\n"))).map_err(cannot_write(&output))?;
            each(&input, answer.is_some());
        }
        Ok(())
    }

    /// The seed's own case at `index`, and then others. Some shapes have one case of each size, so the later ones vary that.
    fn draws(&self, index: usize) -> impl Iterator<Item = Recipe> {
        let (mut random, longest) =
            (Random::new(self.base.seed ^ index as u64), *self.base.shape.kind().contest_sides().end());
        let others = (0..ATTEMPTS).map(move |attempt| {
            let mut base = self.base;
            base.seed = random.seed();
            if attempt < 2 {
                base.in_suite(self.shapes, index, self.count)
            } else {
                base.variation(self.shapes, index, longest)
            }
        });
        [self.base.in_suite(self.shapes, index, self.count)].into_iter().chain(others)
    }

    /// The highest number in the folder's names for this problem, and the digits to write.
    fn last_number(&self) -> io::Result<(u64, usize)> {
        let prefix = format!("{}-", self.base.shape.kind());
        let mut last = (0, self.count.to_string().len());
        for entry in self.folder.read_dir()? {
            let name = entry?.file_name().to_string_lossy().to_lowercase();
            let digits = name.strip_prefix(&prefix).and_then(|rest| rest.split(['-', '.']).next()).unwrap_or_default();
            last = digits.parse::<u32>().map_or(last, |number| (last.0.max(number.into()), last.1.max(digits.len())));
        }
        Ok(last)
    }
}
