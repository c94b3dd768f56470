//! Writing results without ever harming what is there.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use gridwave_base::path_name;
use same_file::Handle;

use crate::replacement::Replacement;

/// A place that was found fit to write to, before the work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// With links followed, so that a link stays one.
    target: PathBuf,
    is_stream: bool,
}

impl Output {
    /// Checks that `path` can be written. Nothing is changed yet.
    pub fn check(path: &Path) -> io::Result<Self> {
        // That is where `NUL` and `CON` lead, and they have no folder.
        if cfg!(windows) && std::path::absolute(path)?.as_os_str().as_encoded_bytes().starts_with(br"\\.\") {
            return Ok(Self { target: path.into(), is_stream: true });
        }
        let (target, is_descriptor) = follow_links(path)?;
        let mut is_stream = is_descriptor;
        match fs::metadata(&target) {
            Ok(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(found) if found.is_file() => _ = File::options().append(true).open(&target)?,
            Ok(_) => is_stream = true,
            Err(error) if error.kind() == io::ErrorKind::NotFound && !is_descriptor => {}
            Err(error) => return Err(error),
        }
        if !is_stream {
            Replacement::of_file(&target)?;
        }
        Ok(Self { target, is_stream })
    }

    /// Whether this is a pipe or a device, which cannot be replaced and may block.
    pub fn is_stream(&self) -> bool {
        self.is_stream
    }

    /// Where it really is.
    pub fn path(&self) -> &Path {
        &self.target
    }

    /// Whether there is content that writing would replace.
    pub fn would_replace(&self) -> bool {
        !self.is_stream && self.target.metadata().is_ok_and(|found| found.len() > 0)
    }

    /// Whether writing would change the file at one of `paths`, under any of its names.
    pub fn is_one_of<'p>(&self, paths: impl IntoIterator<Item = &'p Path>) -> bool {
        let size = |path: &Path| fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|found| found.len());
        let Some(own) = size(&self.target) else { return false };
        // Only a regular file is opened: a pipe would block.
        paths
            .into_iter()
            .any(|path| size(path) == Some(own) && same_file::is_same_file(path, &self.target).unwrap_or(false))
    }

    /// Whether it is the file that standard input comes from.
    pub fn is_standard_input(&self) -> bool {
        self.target.is_file()
            && Handle::stdin().is_ok_and(|input| Handle::from_path(&self.target).is_ok_and(|own| own == input))
    }

    /// Starts the file's new content.
    pub fn open(&self) -> io::Result<Replacement> {
        if !self.is_stream {
            return Replacement::of_file(&self.target);
        }
        let open = || File::options().write(true).append(cfg!(unix)).open(&self.target);
        standard_stream_at(&self.target).map_or_else(open, Ok).map(Replacement::of_stream)
    }

    /// Replaces the file with what `fill` writes: wholly, or on any failure not at all.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut file = BufWriter::new(self.open()?);
        fill(&mut file)?;
        file.into_inner()?.commit()
    }
}

/// Standard output or standard error, if `path` leads to where that goes. Opened anew, a file would have a second
/// position, and what is written at one would overwrite what is written at the other.
#[cfg(unix)]
fn standard_stream_at(path: &Path) -> Option<File> {
    use std::os::{fd::AsFd, unix::fs::MetadataExt};

    let identity = |found: io::Result<fs::Metadata>| found.ok().map(|found| (found.dev(), found.ino()));
    let wanted = identity(path.metadata())?;
    let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    streams.into_iter().flatten().map(File::from).find(|stream| identity(stream.metadata()) == Some(wanted))
}

#[cfg(not(unix))]
fn standard_stream_at(_: &Path) -> Option<File> {
    None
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

/// Writes a file that must not exist yet, and the folders above it. Not even a kill leaves a part of the file.
pub fn write_new(path: &Path, content: impl AsRef<[u8]>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Made as any other file is, and not for its owner alone.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(content.as_ref())?;
    // A shared folder of a virtual machine may have neither links nor a rename that spares what is there.
    file.persist_noclobber(path)
        .map(drop)
        .or_else(|_| File::create_new(path)?.write_all(content.as_ref()).inspect_err(|_| _ = fs::remove_file(path)))
}

/// Makes an error say that it came of writing `path`.
pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("cannot write to {}: {error}", path_name(path)))
}
