//! A search's checkpoint and its part: which it resumes from, and what is said of them.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use gridwave_base::path_name;
use gridwave_search::{Findings, Search, SearchFile};

use crate::destination::{Destination, refusal};
use crate::session::Session;

pub(super) struct Stored<'a> {
    path: &'a Path,
    file: SearchFile,
}

impl<'a> Stored<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        SearchFile::open(path).map(|file| Self { path, file }).map_err(|error| refusal(path, error))
    }

    pub(super) fn save(&self, findings: &Findings) -> Result<()> {
        self.file.save(findings).with_context(|| format!("cannot write to {}", path_name(self.path)))
    }
}

pub(super) struct Files<'a> {
    pub(super) checkpoint: Option<Stored<'a>>,
    part: Option<Stored<'a>>,
    /// A part that goes to a pipe or to standard output.
    stream: Option<Destination>,
    /// The placements that the part has decided, where this search could not go on from it.
    part_has_decided: u128,
}

impl<'a> Files<'a> {
    pub(super) fn open(checkpoint: Option<&'a Path>, part: Option<&'a Path>, input: &Path) -> Result<Self> {
        let check = |path| Destination::check_for(Some("search"), path, [input]).map(|place| (path, place));
        let (checkpoint, part) = (checkpoint.map(check).transpose()?, part.map(check).transpose()?);
        if let Some((path, _)) = checkpoint.as_ref().filter(|(_, place)| !place.is_file()) {
            return Err(refusal(path, "it is not a regular file"));
        }
        let (part, stream) = match part {
            Some((_, place)) if checkpoint.as_ref().is_some_and(|(_, other)| other.clashes_with(&place)) => {
                (None, None)
            }
            Some((path, place)) if place.is_file() => (Some(Stored::open(path)?), None),
            other => (None, other.map(|(_, place)| place)),
        };
        Ok(Self {
            checkpoint: checkpoint.map(|(path, _)| Stored::open(path)).transpose()?,
            part,
            stream,
            part_has_decided: 0,
        })
    }

    /// `search`, going on from whichever file has come further, and that file.
    pub(super) fn resume<'g>(
        &mut self,
        session: &Session,
        search: Search<'g>,
    ) -> Result<(Search<'g>, Option<&'a Path>)> {
        let mut furthest = (search.clone(), None);
        if let Some(Stored { path, file }) = &self.checkpoint
            && let Some(stored) = file.stored()
        {
            let refuse = |cause| {
                anyhow!(
                    "cannot resume from {}: {cause}; it is untouched: delete it or name another to start afresh",
                    path_name(path)
                )
            };
            furthest = (stored.and_then(|saved| search.clone().resume(saved)).map_err(refuse)?, Some(*path));
        }
        if let Some(Stored { path, file }) = &self.part
            && let Some(stored) = file.stored()
        {
            let decided = stored
                .as_ref()
                .ok()
                .filter(|saved| search.matches(saved))
                .map_or(0, |saved| saved.findings().decided());
            match stored.and_then(|saved| search.resume(saved)) {
                Ok(resumed) if decided > furthest.0.so_far().decided() => furthest = (resumed, Some(*path)),
                Ok(_) => {}
                Err(cause) => {
                    self.part_has_decided = decided;
                    let when = if decided > 0 { " once this search has come as far" } else { "" };
                    session.warn(format_args!("{} will be replaced{when}: {cause}", path_name(path)));
                }
            }
        }
        Ok(furthest)
    }

    /// A failure of one file does not stop the other.
    pub(super) fn save(&self, session: &Session, findings: &Findings) -> Result<()> {
        let part = self.part.as_ref().filter(|_| findings.decided() >= self.part_has_decided);
        let mut saved: Vec<Result<()>> = self.checkpoint.iter().chain(part).map(|file| file.save(findings)).collect();
        saved
            .extend(self.stream.as_ref().map(|stream| stream.write(session, |out| write!(out, "{}", findings.save()))));
        saved.into_iter().collect()
    }
}
