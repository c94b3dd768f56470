//! Saving a counterexample, and losing no earlier one.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use gridwave_base::path_name;
use gridwave_host::write_new;

use super::Counterexample;

impl Counterexample {
    /// Writes `counterexample.in` and `.out` in `folder`, and gives the first. Earlier ones move to the first free number.
    pub fn save(&self, folder: &Path) -> io::Result<PathBuf> {
        let pair = |stem: &str| ["in", "out"].map(|extension| folder.join(format!("{stem}.{extension}")));
        let exists = |path: &PathBuf| path.symlink_metadata().is_ok();
        let (newest, texts) = (pair("counterexample"), [self.problem.to_string(), format!("{}\n", self.answer)]);
        let save = || {
            if newest
                .iter()
                .zip(&texts)
                .all(|(path, text)| path.is_file() && fs::read(path).is_ok_and(|old| old == text.as_bytes()))
            {
                return Ok(());
            }
            let aside =
                (1..).map(|number| pair(&format!("counterexample-{number}"))).find(|pair| !pair.iter().any(exists));
            for (old, new) in newest.iter().zip(aside.expect("some number is free")).filter(|(old, _)| exists(old)) {
                fs::rename(old, new)?;
            }
            newest.iter().zip(&texts).try_for_each(|(path, text)| write_new(path, text))
        };
        save().map_err(|error| io::Error::other(format!("cannot write to {}: {error}", path_name(&newest[0]))))?;
        Ok(newest[0].clone())
    }
}
