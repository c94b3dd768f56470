//! Reading a journal's file. Each line stands alone, so damage costs only the lines that it touches.

use std::io::{self, Read};

use gridwave_host::{Heading, lines_of, unseal};

use super::error::{Damage, JournalError};
use super::line::{self, HEADING, Life};
use crate::attempt::Attempt;

/// What a file has besides its attempts.
#[derive(Debug, Default)]
pub(super) struct Scan {
    /// Absent if its first lines are cut short or damaged.
    pub(super) life: Option<Life>,
    pub(super) damage: Option<Damage>,
    /// Whether it is of today's format and ends with a line end, so that lines can be added.
    pub(super) can_grow: bool,
}

/// Gives `each` every sound attempt, with its grid's fingerprint and its line. A last line that is cut short is no
/// damage: a run is writing it, or was killed while it did.
pub(super) fn scan(
    source: impl Read,
    mut each: impl FnMut(u128, Attempt, &str) -> io::Result<()>,
) -> Result<Scan, JournalError> {
    let (heading, mut scan) = (HEADING.to_string(), Scan::default());
    let (mut bad_heading, mut has_sound_line, mut has_text) = (None, false, false);
    for (number, bytes) in (1..).zip(lines_of(source)) {
        let bytes = bytes?;
        let (text, is_cut_short) = (String::from_utf8_lossy(&bytes), !bytes.ends_with(b"\n"));
        if number == 1 {
            if is_cut_short && heading.starts_with(text.trim_end_matches(|char: char| char.is_ascii_digit())) {
                break;
            }
            match HEADING.check(&text, "a journal") {
                Ok(version) => {
                    (scan.life, scan.can_grow) = (Some(Life::Kept), version == HEADING.version);
                    continue;
                }
                Err(newer) if Heading::of(&text).is_some_and(|found| found.kind == HEADING.kind) => {
                    return Err(JournalError::Foreign(newer));
                }
                Err(cause) => bad_heading = Some(cause),
            }
        }
        scan.can_grow &= !is_cut_short;
        // After a power cut, zeros stand in for whole blocks, and a sound line may touch them.
        let has_zeros = bytes.contains(&0);
        let (mut unsound, mut sound_bytes) = (0, 0);
        for piece in text.split('\0').filter(|piece| !piece.trim().is_empty()) {
            has_text = true;
            if let Some((case, attempt)) = line::read(piece) {
                each(case, attempt, piece.trim())?;
            } else if let Some(life) = unseal(piece) {
                scan.life = Some(life);
            } else if piece.trim() != heading {
                unsound += 1;
                continue;
            }
            (has_sound_line, sound_bytes) = (true, sound_bytes + piece.len());
        }
        if has_zeros || unsound > 0 && !is_cut_short {
            let damage = scan.damage.get_or_insert(Damage { first_line: number, lines: 0, bytes: 0 });
            damage.lines += unsound.max(1);
            damage.bytes += bytes.len().saturating_sub(sound_bytes);
        }
    }
    bad_heading.filter(|_| has_text && !has_sound_line).map_or(Ok(scan), |cause| Err(JournalError::Foreign(cause)))
}
