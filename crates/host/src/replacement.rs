//! An output's new content, and putting that in place.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

/// An output's new content. A file keeps its old one until [`commit`](Self::commit).
#[derive(Debug)]
pub struct Replacement {
    file: File,
    placing: Placing,
}

#[derive(Debug)]
enum Placing {
    /// A stream has each byte as it is written.
    Done,
    Rename(AtomicWriteFile, PathBuf),
    Copy(PathBuf),
}

impl Replacement {
    pub(crate) fn of_stream(file: File) -> Self {
        Self { file, placing: Placing::Done }
    }

    pub(crate) fn of_file(target: &Path) -> io::Result<Self> {
        match AtomicWriteFile::options().read(true).open(target) {
            Ok(new) => Ok(Self { file: new.as_file().try_clone()?, placing: Placing::Rename(new, target.into()) }),
            // A file that is mounted into a container may lie in a folder that takes no other.
            Err(error) if target.is_file() && is_forbidden(&error) => {
                Ok(Self { file: tempfile::tempfile()?, placing: Placing::Copy(target.into()) })
            }
            Err(error) => Err(error),
        }
    }

    /// Puts it on the disk, so that the commit takes only a moment.
    pub fn sync(&self) -> io::Result<()> {
        if let Placing::Rename(..) = self.placing { self.file.sync_all() } else { Ok(()) }
    }

    /// Puts it in place: by renaming, or where that fails by writing into the file that is there.
    pub fn commit(self) -> io::Result<()> {
        self.sync()?;
        match self.placing {
            Placing::Done => Ok(()),
            Placing::Copy(target) => copy_into(&self.file, &target),
            // If only the folder's sync failed, the file is copied onto itself, which harms nothing.
            Placing::Rename(new, target) => new.commit().or_else(|_| {
                remove_temporary_name(&self.file, &target);
                copy_into(&self.file, &target)
            }),
        }
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether `error` says that a folder takes no new file.
pub fn is_forbidden(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem)
}

/// What lies past the old end is written first, so that a full disk leaves the old content whole.
fn copy_into(new: &File, target: &Path) -> io::Result<()> {
    let old = File::options().write(true).create(true).truncate(false).open(target)?;
    let (old_len, new_len) = (old.metadata()?.len(), new.metadata()?.len());
    let copy = |start: u64, end: u64| {
        [new, &old].into_iter().try_for_each(|mut file| file.seek(SeekFrom::Start(start)).map(drop))?;
        io::copy(&mut new.take(end - start), &mut &old)
    };
    let shared = old_len.min(new_len);
    copy(shared, new_len).inspect_err(|_| _ = old.set_len(old_len))?;
    copy(0, shared)?;
    old.set_len(new_len).and_then(|()| old.sync_all())
}

/// After a failure, the library leaves the new `file` beside its `target`, under a name that it does not tell.
fn remove_temporary_name(file: &File, target: &Path) {
    let start = format!(".{}.", target.file_name().unwrap_or_default().display());
    let own = file.try_clone().and_then(Handle::from_file).ok();
    let neighbours = target.parent().into_iter().flat_map(fs::read_dir).flatten().flatten();
    for entry in neighbours.filter(|entry| entry.file_name().to_string_lossy().starts_with(&start)) {
        if entry.path().is_file() && Handle::from_path(entry.path()).is_ok_and(|found| Some(found) == own) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_gives_the_new_content_whatever_was_there_even_if_that_is_the_file_itself() {
        let folder = tempfile::tempdir().unwrap();
        let (source, target) = (folder.path().join("new"), folder.path().join("old"));
        let content = "0123456789".repeat(30_000);
        fs::write(&source, &content).unwrap();
        for old in [0, 7, content.len(), content.len() + 7] {
            fs::write(&target, "x".repeat(old)).unwrap();
            copy_into(&File::open(&source).unwrap(), &target).unwrap();
            assert!(fs::read_to_string(&target).unwrap() == content, "over {old} bytes");
        }
        copy_into(&File::open(&source).unwrap(), &source).unwrap();
        assert!(fs::read_to_string(&source).unwrap() == content);
    }
}
