//! Reading a tar, compressed or not. It has no index, so its files are kept in memory.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use tar::EntryType;

use super::MOST_BYTES;
use crate::error::LoadError;

/// Each file's name, and its bytes.
pub(super) type Entries = Vec<(Vec<u8>, Result<Vec<u8>, LoadError>)>;

pub(super) fn read(path: &Path, is_compressed: bool) -> Result<Entries, LoadError> {
    let file = BufReader::new(File::open(path)?);
    let source: Box<dyn Read> = if is_compressed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let (mut tar, mut entries, mut room) = (tar::Archive::new(source.take(2 * MOST_BYTES)), Entries::new(), MOST_BYTES);
    let mut take = |bytes: u64| {
        room = room
            .checked_sub(bytes)
            .ok_or_else(|| LoadError::too_large("a tar's content, unless it is unpacked first,", MOST_BYTES))?;
        Ok::<_, LoadError>(())
    };
    for entry in tar.entries()? {
        let mut entry = entry?;
        take(entry.size())?;
        let content = match entry.header().entry_type() {
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                let mut bytes = Vec::new();
                if (entry.read_to_end(&mut bytes)? as u64) < entry.size() {
                    return Err(LoadError::Unreadable("it is cut short".into()));
                }
                Ok(bytes)
            }
            EntryType::Link | EntryType::Symlink => {
                let is_hard = entry.header().entry_type() == EntryType::Link;
                let target =
                    entries.iter().rfind(|(name, _)| is_hard && entry.link_name_bytes().as_deref() == Some(name));
                let content = target
                    .map_or(Err(LoadError::Unreadable("it is a link; unpack the tar first".into())), |(_, content)| {
                        content.clone()
                    });
                take(content.as_ref().map_or(0, Vec::len) as u64)?;
                content
            }
            _ => continue,
        };
        entries.push((entry.path_bytes().into(), content));
    }
    // The checksum of a compressed one comes last.
    std::io::copy(&mut tar.into_inner(), &mut std::io::sink())?;
    Ok(entries)
}
