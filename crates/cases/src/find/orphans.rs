//! Telling an answer whose input is gone from a stray file that happens to hold a number.

use std::collections::{HashMap, HashSet};

use crate::input::Input;
use crate::naming::{answer_form, usual_answer_form};
use crate::paths::{folder_of, last_part};

/// Divides the `lone` answers, which have no input, into those that are named as their neighbours are and the others.
pub(super) fn orphans_and_strays(lone: Vec<String>, inputs: &[Input]) -> (Vec<String>, Vec<String>) {
    if lone.is_empty() {
        return Default::default();
    }
    let form = |input: &Input| input.answer_file().map(answer_form).or_else(|| usual_answer_form(&input.name));
    let forms: HashSet<String> = inputs.iter().filter_map(form).collect();
    // In a folder that has lost all its inputs, they are each other's neighbours.
    let in_use: HashSet<&str> = inputs.iter().map(|input| folder_of(&input.name)).collect();
    let mut alike = HashMap::<_, Vec<&str>>::new();
    lone.iter().for_each(|name| alike.entry((folder_of(name), answer_form(name))).or_default().push(name));
    alike.retain(|(folder, form), names| forms.contains(form) || !in_use.contains(folder) && names.len() > 1);
    let is_a_log = |name: &str| name == "nohup.out" || name.starts_with("slurm-");
    let orphans: HashSet<&str> = alike.into_values().flatten().filter(|name| !is_a_log(last_part(name))).collect();
    lone.iter().cloned().partition(|name| orphans.contains(&**name))
}
