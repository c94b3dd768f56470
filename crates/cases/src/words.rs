//! The words in a path that say whether a file is an input or an answer.
//!
//! One rule covers every layout: an input's path becomes its answer's by swapping such words. So a
//! path without them, its *key*, is the same for both.
//!
//! ```text
//!     cms/input/input1.txt    task.in.1    i01.txt    01
//!     cms/output/output1.txt  task.out.1   o01.txt    01.a
//!     cms/1                   task 1       1          1        <- keys
//! ```

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Input,
    /// The lowest rank wins: an `.out` beside an `.ans` may be a contestant's output.
    Answer {
        rank: u8,
    },
}

const ANSWER: Role = Role::Answer { rank: 0 };
const OUTPUT: Role = Role::Answer { rank: 1 };
const RESULT: Role = Role::Answer { rank: 2 };

/// Words that are also found inside longer ones, as in `sampleinput`. Plurals come first.
const LONG_WORDS: [(&str, Role); 10] = [
    ("inputs", Role::Input),
    ("input", Role::Input),
    ("입력", Role::Input),
    ("answers", ANSWER),
    ("answer", ANSWER),
    ("expected", ANSWER),
    ("정답", ANSWER),
    ("outputs", OUTPUT),
    ("output", OUTPUT),
    ("출력", OUTPUT),
];
/// What a short word can be joined to, as in `stdin` and `outfile`.
const JOINED_TO: [&str; 6] = ["test", "sample", "std", "file", "data", "case"];
/// Extensions that say nothing of a file's role.
const NEUTRAL_EXTENSIONS: [&str; 9] = ["txt", "text", "dat", "data", "csv", "tsv", "test", "tst", "zip"];

fn short_word(word: &str) -> Option<Role> {
    match word {
        "in" | "ins" | "inp" => Some(Role::Input),
        "ans" | "expect" | "답" => Some(ANSWER),
        "out" | "outs" | "outp" | "ou" => Some(OUTPUT),
        "result" | "results" | "결과" => Some(RESULT),
        _ => None,
    }
}

/// Words that may well be mere names, as the `a` of `a.in` is.
fn weak_word(word: &str) -> Option<Role> {
    match word {
        "i" => Some(Role::Input),
        "a" | "ok" | "exp" | "correct" => Some(ANSWER),
        "o" => Some(OUTPUT),
        "res" | "sol" | "solution" | "solutions" => Some(RESULT),
        _ => None,
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub(crate) role: Role,
    pub(crate) is_weak: bool,
    /// A weak word beside a stronger or a later one. It cannot be swapped.
    pub(crate) is_mere_name: bool,
    /// Where it is in its part of the path.
    pub(crate) span: Range<usize>,
    /// The key up to where it was taken out.
    pub(crate) gap: Digest,
}

/// Stands for a text that is only added to and compared: its 64-bit FNV-1a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    fn add(&mut self, text: &str) {
        self.0 = text.bytes().fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }
}

/// A path, taken apart into its key and its words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spelling {
    /// Without letter case, punctuation or leading zeros.
    pub(crate) key: Digest,
    /// Whether that ends in a digit.
    pub(crate) is_numbered: bool,
    /// What the key was made from, to tell `1-2.in` from `1_2.in`.
    pub(crate) rest: Digest,
    /// The path with each word replaced by its style, to tell `1.in` from `input1.txt`.
    pub(crate) style: Digest,
    pub(crate) words: Vec<Word>,
    /// Whether its last part has a word, and whether the one before it has.
    has_words: [bool; 2],
}

impl Spelling {
    /// This folder's spelling, with the file or folder `name` added.
    pub(crate) fn join(&self, name: &str) -> Self {
        // macOS stores Korean names decomposed.
        let composed: Cow<str> = if name.is_ascii() { name.into() } else { name.nfc().collect() };
        let (name, extension) = composed.split_at(without_neutral_extension(&composed).len());
        let (mut joined, mut words, mut at) = (self.clone(), all_words_of(&composed).into_iter().peekable(), 0);
        loop {
            let plain = &name[at..words.peek().map_or(name.len(), |word| word.span.start)];
            joined.rest.add(plain.trim_matches(|char: char| !char.is_alphanumeric()));
            joined.style.add(plain);
            // The answer to `input3.txt` may be `input3.txt.a`.
            for run in runs(plain).filter(|run| !plain[..run.end].ends_with(".txt")) {
                for char in plain[run].trim_start_matches('0').chars().flat_map(char::to_lowercase) {
                    joined.key.add(char.encode_utf8(&mut [0; 4]));
                    joined.is_numbered = char.is_ascii_digit();
                }
                joined.key.add(" ");
            }
            let Some(word) = words.next() else { break };
            at = word.span.end;
            joined.style.add(match word.span.len() {
                _ if word.is_weak => "1",
                ..5 => "3",
                _ => "5",
            });
            if words.peek().is_some() {
                joined.rest.add(&name[word.span.clone()]);
            }
            joined.words.push(Word { gap: joined.key, ..word });
        }
        joined.style.add(extension);
        joined.style.add("/");
        if joined.key != self.key {
            joined.key.add("/");
        }
        joined.has_words = [joined.words.len() > self.words.len(), self.has_words[0]];
        joined
    }

    /// What a file is named like: by the last word of its name, or else of its folder's.
    pub(crate) fn role(&self) -> Option<&Word> {
        self.words.iter().rfind(|word| !word.is_mere_name).filter(|_| self.has_words.contains(&true))
    }

    /// Whether its own name has a word, not only its folder's.
    pub(crate) fn ends_in_words(&self) -> bool {
        self.has_words[0]
    }
}

/// The words in one part of a path that can be swapped.
pub(crate) fn words_of(name: &str) -> Vec<Word> {
    all_words_of(name).into_iter().filter(|word| !word.is_mere_name).collect()
}

fn all_words_of(name: &str) -> Vec<Word> {
    let name = without_neutral_extension(name);
    let mut words = Vec::new();
    for run in runs(name).filter(|run| !name.as_bytes()[run.start].is_ascii_digit()) {
        let text = name[run.clone()].to_ascii_lowercase();
        let word = |span: Range<usize>, role, is_weak| Word {
            role,
            is_weak,
            is_mere_name: is_weak,
            span: run.start + span.start..run.start + span.end,
            gap: Digest::default(),
        };
        let whole = |role, is_weak| word(0..text.len(), role, is_weak);
        let inside = || {
            LONG_WORDS
                .iter()
                .filter(|(long, _)| long.len() <= text.len())
                .find_map(|&(long, role)| text.find(long).map(|at| word(at..at + long.len(), role, false)))
        };
        let after = |other: &&str| Some(word(other.len()..text.len(), short_word(text.strip_prefix(other)?)?, false));
        let before = |other: &&str| {
            text.strip_suffix(other).and_then(|short| Some(word(0..short.len(), short_word(short)?, false)))
        };
        words.extend(
            (short_word(&text).map(|role| whole(role, false)))
                .or_else(inside)
                .or_else(|| JOINED_TO.iter().find_map(|other| after(other).or_else(|| before(other))))
                .or_else(|| weak_word(&text).map(|role| whole(role, true))),
        );
    }
    if words.iter().all(|word| word.is_weak) {
        words.last_mut().into_iter().for_each(|last| last.is_mere_name = false);
    }
    words
}

pub(crate) fn without_neutral_extension(name: &str) -> &str {
    let is_neutral = |extension: &str| NEUTRAL_EXTENSIONS.iter().any(|neutral| neutral.eq_ignore_ascii_case(extension));
    name.rsplit_once('.').filter(|(_, extension)| is_neutral(extension)).map_or(name, |(stem, _)| stem)
}

/// The runs of digits and the words of `text`, with `camelCase` taken apart.
fn runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut chars = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, mut last) = chars.find(|(_, char)| char.is_alphanumeric())?;
        let goes_on = |last: char, next: char| {
            next.is_alphanumeric()
                && last.is_ascii_digit() == next.is_ascii_digit()
                && !(last.is_lowercase() && next.is_uppercase())
        };
        while let Some((_, next)) = chars.next_if(|&(_, next)| goes_on(last, next)) {
            last = next;
        }
        Some(start..chars.peek().map_or(text.len(), |&(end, _)| end))
    })
}
