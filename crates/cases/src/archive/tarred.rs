//! Reading a tar. It has no index, so each of its files is copied to the stash, lightly compressed.

use std::collections::HashMap;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use flate2::CrcReader;
use lz4_flex::frame::{BlockSize, FrameEncoder, FrameInfo};
use tar::{EntryType, Header};

use super::members::{Payload, RawEntry};
use crate::error::LoadError;
use crate::source::{MOST_BYTES, Source, Stash, skip_zeros};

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

pub(super) fn list(source: &Source, stash: &Stash) -> Result<Vec<RawEntry>, LoadError> {
    source.with_reader(&mut |reader, _| {
        let (mut rest, mut start, mut listed) = (BufReader::with_capacity(1 << 16, reader), Vec::new(), Vec::new());
        // Tars may have been joined with `cat`. Anything else that follows the end of one is padding.
        loop {
            listed.extend(list_one(tar::Archive::new(start.as_slice().chain(&mut rest)), source, stash)?);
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

fn list_one(mut tar: tar::Archive<impl Read>, source: &Source, stash: &Stash) -> io::Result<Vec<RawEntry>> {
    let file: Option<Arc<Path>> = source.path().map(Into::into);
    let (mut listed, mut places) = (Vec::<RawEntry>::new(), HashMap::<Vec<u8>, usize>::new());
    for entry in tar.entries()? {
        let entry = entry?;
        let (mut name, target) = (entry.path_bytes().to_vec(), entry.link_name_bytes().unwrap_or_default().to_vec());
        let content = match entry.header().entry_type() {
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse if entry.size() > MOST_BYTES => {
                Payload::File(Source::Kept(Err(LoadError::TooLarge(MOST_BYTES))), 0)
            }
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                copy(entry.size(), entry, stash, file.clone())?
            }
            EntryType::Symlink => Payload::Link(target),
            // A hard link names an earlier entry, from the top.
            EntryType::Link => match places.get(&target).map(|&place| &listed[place].content) {
                Some(Payload::File(source, sum)) => Payload::File(source.clone(), *sum),
                _ => {
                    let depth = name.split(|&byte| byte == b'/').filter(|part| *part != b".").skip(1).count();
                    Payload::Link([b"../".repeat(depth), target].concat())
                }
            },
            EntryType::Directory => {
                name.extend((!name.ends_with(b"/")).then_some(b'/'));
                Payload::Link(Vec::new())
            }
            _ => continue,
        };
        places.insert(name.clone(), listed.len());
        listed.push(RawEntry { name, is_flagged: false, content });
    }
    Ok(listed)
}

/// Copies the `size` bytes of an entry of the archive `file`.
pub(super) fn copy(
    size: u64,
    entry: impl Read,
    stash: &Stash,
    file: Option<Arc<Path>>,
) -> io::Result<Payload<Vec<u8>>> {
    let mut entry = CrcReader::new(entry);
    let stretch = stash.add(|out| {
        let mut encoder = FrameEncoder::with_frame_info(FrameInfo::new().block_size(BlockSize::Max64KB), out);
        if io::copy(&mut entry, &mut encoder)? < size {
            return Err(io::Error::other("it is cut short"));
        }
        Ok(encoder.try_finish()?)
    })?;
    Ok(Payload::File(Source::Stashed(file, stretch), entry.crc().sum()))
}
