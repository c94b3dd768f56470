//! Listing a zip.

use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use zip::ZipArchive;
use zip::read::{ZipReadOptions, read_zipfile_from_stream_with_options};

use super::members::{Payload, RawEntry};
use super::tarred;
use crate::error::LoadError;
use crate::source::{MOST_BYTES, Reopening, Source, Stash, Zip, ZipBytes};

/// The longest path that Linux takes.
const MOST_LINK_BYTES: u64 = 4096;
/// The flag of an entry whose name is in UTF-8.
const IN_UTF_8: u16 = 1 << 11;

pub(super) fn list(source: &Source, stash: &Stash) -> Result<Vec<RawEntry>, LoadError> {
    let copy = |reader: &mut dyn Read| stash.add(|out| io::copy(&mut reader.take(MOST_BYTES), out).map(drop));
    let place = match source {
        Source::Disk(path) => ZipBytes::Disk(path.as_path().into()),
        _ => ZipBytes::Stashed(source.with_reader(&mut |reader, _| Ok(copy(reader)?))?),
    };
    let opened = ZipArchive::new(Reopening::new(place.clone())).map_err(io::Error::from)?;
    // The clone holds no open file, so a folder of zips cannot use them all up.
    let zip = Arc::new(Zip { file: source.path().map(Into::into), zip: opened.clone() });

    let (mut listed, (names, mut shadowed)) = (Vec::new(), shadowed(place, opened.central_directory_start()));
    // The library reads as many entries as the zip's end counts, and some archivers let that count wrap at 65,536.
    if names > opened.len() {
        let cause = format!("it has {names} entries, but counts {}; unpack it, or make it a .tar.gz", opened.len());
        return Err(LoadError::unsupported(cause));
    }
    if opened.offset() > 0 && source.start(4)? == b"PK\x03\x04" {
        return Err(LoadError::unsupported(
            "its list of entries does not cover all of it; unpack it, or make it again",
        ));
    }
    // DOS and the West's Windows write code page 437, which is the format's own, and which no detector knows.
    // Most of the names must fit it.
    let unflagged = (0..opened.len())
        .flat_map(|index| opened.by_index_data(index))
        .filter(|entry| entry.flags().as_u16() & IN_UTF_8 == 0);
    let vote = |name: &[u8]| {
        if name.iter().all(|&byte| byte <= 0xa5 || byte == 0xe1) { i64::from(!name.is_ascii()) } else { -1 }
    };
    let is_western = unflagged.map(|entry| vote(entry.name_raw())).sum::<i64>() > 0;
    for index in 0..opened.len() {
        let (entry, source) =
            (opened.by_index_data(index).map_err(io::Error::from)?, Source::Zipped(zip.clone(), index));
        let content = match entry.is_symlink() {
            true => Payload::Link(source.start(MOST_LINK_BYTES)?),
            false => Payload::File(source, entry.crc32()),
        };
        let is_flagged = is_western || entry.flags().as_u16() & IN_UTF_8 != 0;
        let name = if is_flagged {
            entry.name().map_err(io::Error::from)?.as_bytes().to_vec()
        } else {
            entry.name_raw().to_vec()
        };
        for earlier in shadowed.remove(entry.name_raw()).unwrap_or_default() {
            let copied = earlier.copy(opened.offset(), stash, zip.file.clone());
            let content = copied.unwrap_or_else(|error| Payload::File(Source::Kept(Err(error.into())), earlier.sum));
            listed.push(RawEntry { name: name.clone(), is_flagged, content });
        }
        listed.push(RawEntry { name, is_flagged, content });
    }
    Ok(listed)
}

/// An entry that the library does not list, since a later one has its name.
struct Shadowed {
    file: Reopening,
    sum: u32,
    packed_size: u64,
    size: u64,
    start: u64,
}

/// The number of different names in the central directory, and those entries by their names. Each header there is 46
/// bytes, and then a name, extras and a comment.
fn shadowed(place: ZipBytes, directory: u64) -> (usize, HashMap<Vec<u8>, Vec<Shadowed>>) {
    let mut file = Reopening::new(place);
    let is_there = file.seek(SeekFrom::Start(directory)).is_ok();
    let headers = std::iter::from_fn(|| {
        let mut header = [0; 46];
        file.read_exact(&mut header).ok().filter(|()| is_there && header.starts_with(b"PK\x01\x02"))?;
        let length = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
        let [sum, packed_size, size, start] =
            [16, 20, 24, 42].map(|at| length(at) as u64 | (length(at + 2) as u64) << 16);
        let mut name = vec![0; length(28) + length(30) + length(32)];
        file.read_exact(&mut name).ok()?;
        name.truncate(length(28));
        Some((name, Shadowed { file: file.clone(), sum: sum as u32, packed_size, size, start }))
    });
    let (mut latest, mut shadowed) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
    for (name, entry) in headers {
        if let Some(earlier) = latest.insert(name.clone(), entry) {
            shadowed.entry(name).or_default().push(earlier);
        }
    }
    (latest.len(), shadowed)
}

impl Shadowed {
    /// Unpacks it from a zip that starts at `offset` of its file.
    fn copy(&self, offset: u64, stash: &Stash, path: Option<Arc<Path>>) -> io::Result<Payload<Vec<u8>>> {
        let mut file = self.file.clone();
        file.seek(SeekFrom::Start(offset + self.start))?;
        let options = ZipReadOptions::default()
            .override_compressed_size(self.packed_size)
            .override_uncompressed_size(self.size)
            .override_crc(self.sum);
        let entry = read_zipfile_from_stream_with_options(&mut file, options)?.ok_or(io::ErrorKind::InvalidData)?;
        tarred::copy(self.size, entry.take(self.size.min(MOST_BYTES)), stash, path)
    }
}
