//! `gridwave saved --remove`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use gridwave_base::{listed, path_name, plural};
use gridwave_cases::{Case, Input};
use gridwave_core::Reader;
use gridwave_host::fingerprint;
use gridwave_search::Summary;

use super::table::title;
use crate::input;
use crate::session::Session;

/// `garden` is a file of gardens, or else what the list of the `stored` ones calls one.
pub(super) fn forget(session: &Session, garden: &Path, stored: &[Summary]) -> Result<()> {
    let (name, in_its_file) = (path_name(garden), gardens_in(garden));
    let those = |is_one: &dyn Fn(&Summary) -> bool| -> BTreeSet<u128> {
        stored.iter().filter(|saved| is_one(saved)).flat_map(|saved| saved.fingerprint).collect()
    };
    let ids = |cases: &BTreeSet<u128>| listed(&Vec::from_iter(cases.iter().copied().map(Summary::id_of)));
    let namesakes = those(&|saved| saved.name.as_ref() == Some(&name) || title(saved) == name);
    let mut of_its_file = those(&|saved| in_its_file.iter().any(|own| own.was_asked(saved)));
    of_its_file.extend(in_its_file.iter().map(|own| own.fingerprint));
    let is_meant = |case: u128| match in_its_file.is_empty() {
        true => Summary::id_of(case) == name || namesakes.len() == 1 && namesakes.contains(&case),
        false => of_its_file.contains(&case),
    };
    let has_forgotten = session.store.forget(is_meant).with_context(|| format!("cannot forget {name}"))?;
    let kept = &those(&|saved| in_its_file.iter().any(|own| own.has_cells_of(saved))) - &of_its_file;
    let kept = (!kept.is_empty())
        .then(|| format!("its grid is saved with other fluids under another name: give the id, {}", ids(&kept)));
    match (has_forgotten, kept) {
        (true, kept) => {
            session.say(format_args!("forgot {name}{}", kept.map(|kept| format!("; {kept}")).unwrap_or_default()))
        }
        (false, Some(kept)) => bail!("{name}: {kept}"),
        _ if namesakes.is_empty() => bail!("nothing is saved of {name}: `gridwave saved` lists what is"),
        _ if in_its_file.is_empty() => {
            bail!(
                "{} were called {name}: give the file of one, or its id: {}",
                plural(namesakes.len(), "garden"),
                ids(&namesakes)
            )
        }
        _ => bail!("{name} now holds another garden than was saved under its name: give the id, {}", ids(&namesakes)),
    }
    Ok(())
}

/// A garden that a file holds.
struct InFile {
    file: PathBuf,
    fingerprint: u128,
    /// The fingerprint of its cells, unless it has a question.
    cells: Option<u128>,
    fluids: [usize; 2],
}

impl InFile {
    fn has_cells_of(&self, saved: &Summary) -> bool {
        self.cells.is_some() && self.cells == saved.cells
    }

    /// Whether `saved` is of a question that this garden was asked. With other fluids, it may be of an edited copy.
    fn was_asked(&self, saved: &Summary) -> bool {
        let is_its_file =
            |name: &String| input::file_of(name.as_ref()).0.canonicalize().is_ok_and(|file| file == self.file);
        self.has_cells_of(saved)
            && (saved.size.is_some_and(|size| size[3..] == self.fluids) || saved.name.as_ref().is_some_and(is_its_file))
    }
}

fn gardens_in(path: &Path) -> Vec<InFile> {
    let (path, number) = input::file_of(path);
    let (input, file) = (path.is_file().then(|| Input::at(path)), path.canonicalize().ok());
    let cases = input.iter().flat_map(|input| input.cases(&Reader::default()));
    let in_file = |case: Case| {
        let garden = case.garden()?;
        Some(InFile {
            file: file.clone()?,
            fingerprint: fingerprint(garden),
            cells: garden.question().is_empty().then(|| Summary::cells_of(garden)),
            fluids: [garden.green(), garden.red()],
        })
    };
    cases.filter(|case| number.is_none_or(|number| case.number + 1 == number)).filter_map(in_file).collect()
}
