//! Writing results without ever harming what is there.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// A place that was found fit to write to, before the work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// With links followed, so that a link stays one.
    target: PathBuf,
    is_stream: bool,
}

impl Output {
    /// Checks that `path` can be written and is none of `keep`. Nothing is changed yet.
    pub fn check<'k>(path: &Path, keep: impl IntoIterator<Item = &'k Path>) -> io::Result<Self> {
        let (target, is_descriptor) = follow_links(path)?;
        let mut is_stream = is_descriptor;
        match fs::metadata(&target) {
            Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(found) if found.is_file() => {
                let real = fs::canonicalize(&target).ok();
                let is_target = |kept: &Path| {
                    fs::metadata(kept).is_ok_and(|kept| kept.len() == found.len())
                        && fs::canonicalize(kept).ok() == real
                };
                if keep.into_iter().any(is_target) {
                    return Err(io::Error::other("it is one of this run's inputs or answers"));
                }
                File::options().append(true).open(&target)?;
            }
            Ok(_) => is_stream = true,
            Err(error) if error.kind() == io::ErrorKind::NotFound && !is_descriptor => {}
            Err(error) => return Err(error),
        }
        if !is_stream {
            AtomicWriteFile::open(&target)?.discard()?;
        }
        Ok(Self { target, is_stream })
    }

    /// Whether this is a pipe or a device, which cannot be replaced and may block.
    pub fn is_stream(&self) -> bool {
        self.is_stream
    }

    /// Whether there is a file that writing would replace.
    pub fn would_replace(&self) -> bool {
        !self.is_stream && self.target.exists()
    }

    /// Replaces the file with what `fill` writes: wholly, or on any failure not at all.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        if self.is_stream {
            let mut stream = BufWriter::new(File::options().append(true).open(&self.target)?);
            fill(&mut stream)?;
            return stream.flush();
        }
        let mut file = BufWriter::new(AtomicWriteFile::open(&self.target)?);
        fill(&mut file)?;
        file.into_inner()?.commit()
    }
}

/// Where `path` leads, and whether that is an open descriptor such as `/dev/stdout`. The file behind
/// one must not be replaced: its owner would go on writing to the old one.
fn follow_links(path: &Path) -> io::Result<(PathBuf, bool)> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..40 {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return Ok((path, false)) };
        if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(io::Error::other("it names a folder"));
        }
        let folder = fs::canonicalize(folder)?;
        path = folder.join(name);
        let is_descriptor = folder.ends_with("fd") && (folder.starts_with("/dev") || folder.starts_with("/proc"));
        match fs::read_link(&path) {
            Ok(next) if !is_descriptor => path = folder.join(next),
            _ => return Ok((path, is_descriptor)),
        }
    }
    Err(io::Error::other("it is a loop of links"))
}

/// Writes a file that must not exist yet, and the folders above it. A failure leaves no part of the file.
pub fn write_new(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| _ = fs::remove_file(path))
}
