//! Reading a tar. It has no index, so each of its files is copied to the spool, lightly compressed.

use std::collections::HashMap;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use flate2::CrcReader;
use lz4_flex::frame::{BlockSize, FrameEncoder, FrameInfo};
use tar::{EntryType, Header};

use super::gzip::skip_zeros;
use super::{Content, Listed, MOST_BYTES, Spool};
use crate::error::LoadError;
use crate::source::Source;

pub(super) const HEADER_BYTES: usize = 512;

/// Whether a file with this `start` is a tar. The oldest kind has no mark but the checksum of each header.
pub(super) fn is_header(start: &[u8]) -> bool {
    let has_checksum = |header: &Header| {
        let mut summed = header.clone();
        summed.set_cksum();
        header.cksum().is_ok_and(|stated| summed.cksum().ok() == Some(stated))
    };
    start.len() == HEADER_BYTES && (start[257..].starts_with(b"ustar") || has_checksum(Header::from_byte_slice(start)))
}

pub(super) fn list(source: &Source, spool: &Spool) -> Result<Vec<Listed>, LoadError> {
    source.with_reader(|reader, _| {
        let (mut rest, mut start, mut listed) = (BufReader::with_capacity(1 << 16, reader), Vec::new(), Vec::new());
        // Tars may have been joined with `cat`. Anything else that follows the end of one is padding.
        loop {
            listed.extend(list_one(tar::Archive::new(start.as_slice().chain(&mut rest)), source, spool)?);
            start.clear();
            skip_zeros(&mut rest)?;
            rest.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut start)?;
            if !is_header(&start) {
                break;
            }
        }
        // The checksum of a compressed one comes last.
        io::copy(&mut rest.take(MOST_BYTES), &mut io::sink())?;
        Ok(listed)
    })
}

fn list_one(mut tar: tar::Archive<impl Read>, source: &Source, spool: &Spool) -> io::Result<Vec<Listed>> {
    let file: Option<Arc<Path>> = source.path().map(Into::into);
    let (mut listed, mut places) = (Vec::<Listed>::new(), HashMap::<Vec<u8>, usize>::new());
    for entry in tar.entries()? {
        let entry = entry?;
        let (mut name, target) = (entry.path_bytes().to_vec(), entry.link_name_bytes().unwrap_or_default().to_vec());
        let content = match entry.header().entry_type() {
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse if entry.size() > MOST_BYTES => {
                Content::File(Source::Kept(Err(LoadError::TooLarge(MOST_BYTES))), 0)
            }
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                copy(entry.size(), entry, spool, file.clone())?
            }
            EntryType::Symlink => Content::Link(target),
            // A hard link names an earlier entry, from the top.
            EntryType::Link => match places.get(&target).map(|&place| &listed[place].content) {
                Some(Content::File(source, sum)) => Content::File(source.clone(), *sum),
                _ => {
                    let depth = name.split(|&byte| byte == b'/').filter(|part| *part != b".").skip(1).count();
                    Content::Link([b"../".repeat(depth), target].concat())
                }
            },
            EntryType::Directory => {
                name.extend((!name.ends_with(b"/")).then_some(b'/'));
                Content::Link(Vec::new())
            }
            _ => continue,
        };
        places.insert(name.clone(), listed.len());
        listed.push(Listed { name, is_flagged: false, content });
    }
    Ok(listed)
}

/// Copies the `size` bytes of an entry of the archive `file`.
pub(super) fn copy(
    size: u64,
    entry: impl Read,
    spool: &Spool,
    file: Option<Arc<Path>>,
) -> io::Result<Content<Vec<u8>>> {
    let mut entry = CrcReader::new(entry);
    let stretch = spool.add(|out| {
        let mut encoder = FrameEncoder::with_frame_info(FrameInfo::new().block_size(BlockSize::Max64KB), out);
        if io::copy(&mut entry, &mut encoder)? < size {
            return Err(io::Error::other("it is cut short"));
        }
        Ok(encoder.try_finish()?)
    })?;
    Ok(Content::File(Source::Spooled(file, stretch), entry.crc().sum()))
}
