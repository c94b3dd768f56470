//! Telling an answer whose input is gone from a stray file that happens to hold a number.

use std::collections::{HashMap, HashSet};

use crate::input::Input;
use crate::naming::{answer_form, usual_answer_form};

/// Divides the `lone` answers, which have no input, into those that are named as their neighbours are and the others.
pub(super) fn orphans_and_strays<'n>(lone: Vec<&'n str>, inputs: &[Input]) -> (Vec<&'n str>, Vec<&'n str>) {
    if lone.is_empty() {
        return Default::default();
    }
    let form = |input: &Input| input.answer_file().map(answer_form).or_else(|| usual_answer_form(&input.name));
    let forms: HashSet<String> = inputs.iter().filter_map(form).collect();
    // In a folder that has lost all its inputs, they are each other's neighbours.
    let in_use: HashSet<&str> = inputs.iter().map(|input| split(&input.name).0).collect();
    let mut alike = HashMap::<_, usize>::new();
    lone.iter().for_each(|name| *alike.entry((split(name).0, answer_form(name))).or_default() += 1);
    lone.into_iter().partition(|name| {
        let ((folder, own_name), form) = (split(name), answer_form(name));
        let is_a_log = own_name == "nohup.out" || own_name.starts_with("slurm-");
        !is_a_log && (forms.contains(&form) || !in_use.contains(folder) && alike[&(folder, form)] > 1)
    })
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}
