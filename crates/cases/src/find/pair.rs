//! Deciding which files are inputs, and which answer them. Names decide where they are clear;
//! a file is opened only where they are not.

use gridwave_core::Reader;

use super::clutter::is_named_like_a_note;
use super::walk::{Candidate, Reached};
use crate::error::LoadError;
use crate::input::Input;
use crate::paths::{compressed_name, last_part};
use crate::words::{Role, Spelling, Word, without_neutral_extension};
use crate::{COLUMNS, answers};

/// What a listed file turned out to be.
#[derive(Debug)]
pub(super) enum Casting {
    /// With the index of its answer.
    Input(Option<usize>),
    Answer,
    AnswerWithoutInput,
    Unreadable(LoadError),
    Other,
}

/// A candidate, with its spelling.
struct Spelt<'c> {
    file: &'c Input,
    spelling: Spelling,
}

/// What each of the `candidates` is. They all have the same key.
pub(super) fn cast(candidates: &[Candidate]) -> Vec<Casting> {
    let files: Vec<Spelt> = candidates.iter().map(|own| Spelt { file: &own.input, spelling: own.spelling() }).collect();
    let mut answers: Vec<Option<(u8, usize)>> = vec![None; files.len()];
    let mut is_claimed = vec![false; files.len()];
    for (index, answer) in files.iter().enumerate() {
        // An answer belongs to the input that it is most like, even if that has a better one.
        let mut swaps: Vec<(Swap, usize)> =
            files.iter().zip(0..).filter_map(|(input, at)| Some((Swap::between(input, answer)?, at))).collect();
        swaps.sort();
        if let Some((swap, input)) = swaps.into_iter().find(|(swap, input)| swap.is_borne_out(&files[*input], answer)) {
            answers[input] = answers[input].into_iter().chain([(swap.rank, index)]).min();
            is_claimed[index] = true;
        }
    }
    let casting = |index: usize| match answers[index] {
        _ if answers.iter().flatten().any(|&(_, answer)| answer == index) => Casting::Answer,
        _ if is_claimed[index] || candidates[index].reached == Reached::Beside => Casting::Other,
        Some((_, answer)) => Casting::Input(Some(answer)),
        None if candidates[index].reached == Reached::Named => Casting::Input(None),
        None => unpaired(&files[index]),
    };
    (0..files.len()).map(casting).collect()
}

/// How an input's path becomes an answer's. The likelier sorts first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Swap {
    is_inexact: bool,
    changes_style: bool,
    only_adds: bool,
    words_changed: usize,
    is_weak: bool,
    rank: u8,
}

impl Swap {
    fn between(input: &Spelt, answer: &Spelt) -> Option<Self> {
        let (taken, given) =
            (words_only_in(&input.spelling, &answer.spelling), words_only_in(&answer.spelling, &input.spelling));
        let rank = |word: &&Word| if let Role::Answer { rank } = word.role { Some(rank) } else { None };
        let ranks: Vec<u8> = given.iter().map(rank).collect::<Option<_>>()?;
        // As `1.in` becomes `1.in.a`.
        let [own, other] = [&input.file.name, &answer.file.name].map(|name| compressed_name(name).unwrap_or(name));
        let stem = without_neutral_extension(other).rsplit_once('.').map(|(stem, _)| stem);
        let is_appended = stem.is_some_and(|stem| stem == own || stem == without_neutral_extension(own));
        let can_swap = taken.iter().all(|word| word.role == Role::Input)
            && (is_appended || !taken.iter().chain(&given).any(|word| word.is_mere_name));
        can_swap.then_some(Self {
            is_inexact: input.spelling.rest != answer.spelling.rest,
            changes_style: input.spelling.style != answer.spelling.style,
            only_adds: taken.is_empty(),
            words_changed: taken.len() + given.len(),
            is_weak: taken.iter().chain(&given).any(|word| word.is_weak),
            rank: ranks.into_iter().min()?,
        })
    }

    fn is_borne_out(&self, input: &Spelt, answer: &Spelt) -> bool {
        if is_our_table(answer.file) {
            return false;
        }
        if !self.is_weak && !self.only_adds {
            return true;
        }
        let answer = content(answer.file);
        match input.spelling.role().map(|word| (word.role, word.is_weak)) {
            _ if answer == Nature::Case => false,
            Some((Role::Input, false)) => !self.is_weak || answer == Nature::Numbers || !self.only_adds,
            Some((Role::Answer { .. }, false)) => content(input.file) == Nature::Case,
            _ => answer == Nature::Numbers || content(input.file) == Nature::Case,
        }
    }
}

/// The words of `one` that `other` does not have, with the same role at the same place.
fn words_only_in<'s>(one: &'s Spelling, other: &Spelling) -> Vec<&'s Word> {
    let mut left: Vec<&Word> = one.words.iter().collect();
    for word in &other.words {
        let kind = |word: &Word| (word.gap, word.role == Role::Input, word.is_weak.then_some(word.role));
        let is_same = |own: &&Word| kind(own) == kind(word);
        if let Some(at) = left.iter().position(is_same) {
            left.remove(at);
        }
    }
    left
}

fn unpaired(Spelt { file, spelling }: &Spelt) -> Casting {
    let word = spelling.role();
    let is_note = is_named_like_a_note(last_part(&file.name));
    // `i01.txt` is named like an input, but `what-i-tried.txt` is not.
    let is_input = word.is_some_and(|word| word.role == Role::Input && (!word.is_weak || spelling.is_numbered));
    if is_input && !is_note && !is_our_table(file) {
        return Casting::Input(None);
    }
    match content(file) {
        Nature::Case => Casting::Input(None),
        Nature::Numbers if word.is_some() => Casting::AnswerWithoutInput,
        Nature::Unreadable => file.source().text().err().map_or(Casting::Other, Casting::Unreadable),
        Nature::Numbers | Nature::Other => Casting::Other,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Nature {
    Case,
    Numbers,
    Unreadable,
    Other,
}

fn content(file: &Input) -> Nature {
    let of_text = |text: &str| match answers::parse(text) {
        _ if Reader::default().finds_a_case(text) => Nature::Case,
        Ok(numbers) if !numbers.is_empty() => Nature::Numbers,
        _ => Nature::Other,
    };
    let of = |text| match text {
        Ok::<String, _>(text) => of_text(&text),
        // It is to be refused by name, not passed over, if its ASCII shows what it was meant to be.
        Err(LoadError::NotText { .. }) => {
            let start = file.source().start(1 << 16).unwrap_or_default().into_iter();
            of_text(&start.filter(|byte| matches!(byte, 1..=127)).map(char::from).collect::<String>())
        }
        Err(LoadError::Unreadable(_) | LoadError::LfsPointer) => Nature::Unreadable,
        Err(_) => Nature::Other,
    };
    let opening = file.source().opening();
    match (opening.is_ok(), of(opening)) {
        // Its notes may be long.
        (true, Nature::Other) if file.source().is_long() => of(file.source().text()),
        (_, content) => content,
    }
}

/// The CSV of an earlier run, which may well be called `output.csv`.
fn is_our_table(file: &Input) -> bool {
    file.name.ends_with(".csv")
        && file.source().opening().is_ok_and(|text| text.trim_start_matches('\u{feff}').starts_with(COLUMNS))
}
