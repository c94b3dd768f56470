//! Writing a suite of generated cases, small to large, with their answers.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gridwave_base::path_name;
use gridwave_batch::Solver;
use gridwave_core::{Recipe, Settings, Shape};
use gridwave_host::write_new;

/// A suite to write.
#[derive(Debug)]
pub struct TestSet<'a> {
    /// Where. No file in it is overwritten.
    pub folder: &'a Path,
    /// The seed, and the sizes that are not to vary.
    pub base: Recipe,
    /// The shapes that take turns.
    pub shapes: &'a [Shape],
    /// The number of cases.
    pub count: usize,
    /// How to solve them, and how to interrupt.
    pub settings: Settings,
    /// The time for solving each.
    pub time_limit: Option<Duration>,
}

/// A case that has been written.
#[derive(Debug)]
pub struct Written {
    /// Its input file.
    pub input: PathBuf,
    /// Whether it was solved in time.
    pub has_answer: bool,
}

impl TestSet<'_> {
    /// Writes the cases in turn, and tells `each` of them.
    pub fn write(&self, mut each: impl FnMut(Written)) -> io::Result<()> {
        if let Some(path) =
            (0..self.count).flat_map(|index| self.case(index).1).find(|path| path.symlink_metadata().is_ok())
        {
            return Err(io::Error::other(format!(
                "{} exists, so nothing was written: choose another folder",
                path_name(path)
            )));
        }
        for (recipe, [input, output]) in (0..self.count).map(|index| self.case(index)) {
            let problem = recipe
                .make()
                .map_err(|cause| io::Error::other(format!("cannot make that case: {cause}; change the sizes")))?;
            let answer = Solver::new(self.settings.within(self.time_limit)).solve(&problem).answer();
            if self.settings.stop.is_cancelled() {
                break;
            }
            write(&input, &problem.to_string())?;
            answer.map_or(Ok(()), |answer| write(&output, &format!("{answer}\n")))?;
            each(Written { input, has_answer: answer.is_some() });
        }
        Ok(())
    }

    fn case(&self, index: usize) -> (Recipe, [PathBuf; 2]) {
        let recipe = self.base.in_suite(self.shapes, index, self.count);
        let (shape, digits) = (recipe.shape, self.count.to_string().len());
        let stem = format!("{}-{:0digits$}-{}", shape.kind(), index + 1, shape.name());
        (recipe, ["in", "out"].map(|extension| self.folder.join(format!("{stem}.{extension}"))))
    }
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    write_new(path, text).map_err(|error| io::Error::other(format!("cannot write {}: {error}", path_name(path))))
}
