//! Reading formats 1 and 2, which numbered the work in *steps*. Nothing else knows of those.
//!
//! A task's subsets were in lexicographic order of the candidates that they take, and so were each subset's
//! colourings, by their green sites. Step `s` was colouring `s % colourings` of subset `s / colourings`, with its
//! mirror if it had one. For N shards, the garden's steps were cut into 1024 * N blocks. Block `b` started at step
//! `steps * b / (1024 * N)`, rounded down, and belonged to shard `b % N + 1`.

use std::ops::Range;

use gridwave_base::scale;
use gridwave_core::{Count, Garden};
use gridwave_host::unseal;
use gridwave_prover::{Best, Coloured, Goal, Mark, Sizes, Task};
use serde::Deserialize;

use super::error::Unusable;
use crate::shard::Shard;

/// More would not fit in a checkpoint.
const MOST_TASKS: usize = 4_000_000;

type Steps = Range<u128>;

#[derive(Deserialize)]
struct Format2 {
    shard: [usize; 2],
    best: Best,
    upper_bound: Option<u32>,
    /// The marks of the first sites, and the first and the end of its steps. Later sites are candidates.
    left: Vec<(String, u128, u128)>,
    garden: String,
}

#[derive(Deserialize)]
struct Format1 {
    shard: [usize; 2],
    best: Format1Best,
    done: Vec<[u128; 2]>,
    garden: String,
}

#[derive(Deserialize)]
struct Format1Best {
    flowers: u32,
    count: u128,
    green: Vec<usize>,
    red: Vec<usize>,
}

/// What those formats hold, in today's terms.
pub(super) struct Migrated {
    pub(super) shard: [usize; 2],
    pub(super) best: Best,
    pub(super) upper_bound: Option<u32>,
    pub(super) left: Vec<Task>,
    pub(super) garden: String,
}

/// Reads line 2 of a file of this `version`.
pub(super) fn migrated(version: u32, line: &str) -> Result<Migrated, Unusable> {
    let read_garden = |text: &str| text.parse::<Garden>().map_err(|_| Unusable::Contradictory);
    let (garden, old) = if version == 1 {
        let old: Format1 = unseal(line).ok_or(Unusable::Checksum)?;
        let garden = read_garden(&old.garden)?;
        let old = old.in_format_2(&garden).ok_or(Unusable::Contradictory)?;
        (garden, old)
    } else {
        let old: Format2 = unseal(line).ok_or(Unusable::Checksum)?;
        (read_garden(&old.garden)?, old)
    };
    let Format2 { shard, best, upper_bound, left: mut ranges, garden: text } = old;
    let (sizes, mut left) = (Sizes::of(&garden), Vec::new());
    ranges.sort();
    for alike in ranges.chunk_by(|one, next| one.0 == next.0) {
        let task = task_of(&alike[0].0, &garden, &sizes).ok_or(Unusable::Contradictory)?;
        unpack(&sizes, task, alike.iter().map(|&(_, start, end)| start..end).collect(), &mut left)?;
    }
    left.reverse();
    Ok(Migrated { shard, best, upper_bound, left, garden: text })
}

impl Format1 {
    fn in_format_2(mut self, garden: &Garden) -> Option<Format2> {
        let shard = Shard::new(self.shard[0], self.shard[1])?;
        self.done.sort_unstable();
        let (mut done, mut left) = (self.done.into_iter().peekable(), Vec::new());
        for Range { mut start, end } in blocks(garden, shard.count, shard.index..=shard.index)? {
            while let Some([from, to]) = done.next_if(|&[from, to]| start <= from && from < to && to <= end) {
                left.push((String::new(), start, from));
                start = to;
            }
            left.push((String::new(), start, end));
        }
        left.retain(|(_, start, end)| start < end);
        let Format1Best { flowers, count, green, red } = self.best;
        let firsts = [Coloured { green, red }].into_iter().filter(|first| *first != Coloured::default()).collect();
        let best = Best { goal: Goal::default(), flowers, count, firsts };
        done.peek().is_none().then_some(Format2 {
            shard: self.shard,
            best,
            upper_bound: None,
            left,
            garden: self.garden,
        })
    }
}

fn task_of(marks: &str, garden: &Garden, sizes: &Sizes) -> Option<Task> {
    let mark = |symbol| {
        [(b'+', Mark::Chosen), (b'-', Mark::Barred), (b'.', Mark::Candidate)]
            .into_iter()
            .find(|known| known.0 == symbol)
    };
    let later = std::iter::repeat_n(b'.', garden.sites().len().checked_sub(marks.len())?);
    let marks: Option<Vec<_>> =
        marks.bytes().chain(later).enumerate().map(|(site, symbol)| Some((site, mark(symbol)?.1))).collect();
    Task::new(sizes, marks?)
}

fn steps_in(sizes: &Sizes, task: &Task) -> Option<u128> {
    Some(Task::count(sizes, [task]).to_u128()? / sizes.placements_per_colouring())
}

/// The steps of the shards with these `indices` of `count`, in order, with neighbours joined.
fn blocks(garden: &Garden, count: usize, indices: impl Iterator<Item = usize> + Clone) -> Option<Vec<Steps>> {
    let (sizes, mut joined) = (Sizes::of(garden), Vec::<Steps>::new());
    let steps = steps_in(&sizes, &Task::whole(&sizes))?;
    for block in (0..1024).flat_map(|round| indices.clone().map(move |index| round * count + index - 1)) {
        let [start, end] = [scale(steps, block, 1024 * count)?, scale(steps, block + 1, 1024 * count)?];
        match joined.last_mut() {
            Some(last) if last.end == start => last.end = end,
            _ => joined.extend((start < end).then_some(start..end)),
        }
        (joined.len() <= MOST_TASKS).then_some(())?;
    }
    Some(joined)
}

/// The placements that `shard` had.
pub(crate) fn placements_of(garden: &Garden, shard: Shard) -> Option<Count> {
    let steps: u128 =
        blocks(garden, shard.count, shard.index..=shard.index)?.iter().map(|steps| steps.end - steps.start).sum();
    Some((steps * Sizes::of(garden).placements_per_colouring()).into())
}

/// All the work of those of `count` shards that are wanted.
pub(crate) fn tasks_of_shards(
    garden: &Garden,
    count: usize,
    is_wanted: impl Fn(usize) -> bool,
) -> Result<Vec<Task>, Unusable> {
    let (indices, sizes, mut tasks) =
        ((1..=count).filter(|&index| is_wanted(index)).collect::<Vec<_>>(), Sizes::of(garden), Vec::new());
    let steps = blocks(garden, count, indices.iter().copied()).ok_or(Unusable::TooScattered)?;
    unpack(&sizes, Task::whole(&sizes), steps, &mut tasks).map(|()| tasks)
}

/// Adds to `tasks` those that make up these sorted `ranges` of the steps of `whole`.
fn unpack(sizes: &Sizes, whole: Task, ranges: Vec<Steps>, tasks: &mut Vec<Task>) -> Result<(), Unusable> {
    let all = steps_in(sizes, &whole).ok_or(Unusable::Contradictory)?;
    let are_apart = ranges.is_sorted_by(|one, next| one.end <= next.start);
    if !are_apart || ranges.iter().any(|steps| steps.is_empty() || steps.end > all) {
        return Err(Unusable::Contradictory);
    }
    let mut waiting = vec![(whole, 0..all)];
    while let Some((task, own)) = waiting.pop() {
        match ranges[ranges.partition_point(|steps| steps.end <= own.start)..].first() {
            Some(steps) if steps.start <= own.start && own.end <= steps.end => tasks.push(task),
            Some(steps) if steps.start < own.end => {
                let mut end = own.end;
                for half in halves_in_order(sizes, &task).into_iter().rev() {
                    let start = end - steps_in(sizes, &half).expect("a half has fewer steps than the whole");
                    waiting.push((half, start..end));
                    end = start;
                }
            }
            _ => {}
        }
        if tasks.len() > MOST_TASKS {
            return Err(Unusable::TooScattered);
        }
    }
    Ok(())
}

/// A task of more than one step, as its earlier steps and its later ones.
fn halves_in_order(sizes: &Sizes, task: &Task) -> Vec<Task> {
    if task.wanted(sizes) == 1 {
        // To take the candidates one by one would give a task for each.
        let candidates: Vec<_> = task.sites(Mark::Candidate).map(|site| (site, Mark::Candidate)).collect();
        let with = |some: &[(usize, Mark)]| Task::new(sizes, task.chosen().chain(some.iter().copied()));
        return candidates.chunks(candidates.len().div_ceil(2)).filter_map(with).collect();
    }
    let halves = task.first_undecided(sizes).and_then(|site| task.halves(sizes, site));
    halves.into_iter().flatten().map(|(half, _)| half).collect()
}

#[cfg(test)]
mod tests {
    use gridwave_base::Random;
    use gridwave_core::Soil;

    use super::*;

    /// Whether `task` holds `placement` itself, or else its mirror.
    fn holds(task: &Task, Coloured { green, red }: &Coloured, is_mirrored: bool) -> bool {
        let has_fluid = |site: usize| green.contains(&site) || red.contains(&site);
        let has_colours = |green: &[usize], red: &[usize]| {
            task.sites(Mark::Green).all(|site| green.contains(&site))
                && task.sites(Mark::Red).all(|site| red.contains(&site))
        };
        task.sites(Mark::Chosen).all(has_fluid)
            && !task.sites(Mark::Barred).any(has_fluid)
            && (has_colours(green, red) || is_mirrored && has_colours(red, green))
    }

    #[test]
    fn the_tasks_of_some_steps_hold_each_of_their_placements_once_and_no_other() {
        let mut random = Random::new(1);
        for [sites, green, red] in [[7, 2, 2], [7, 1, 2], [6, 3, 3], [9, 1, 1], [7, 3, 2]].repeat(8) {
            let sizes = Sizes::of(&Garden::new(1, sites, green, red, vec![Soil::Site; sites]).unwrap());
            let mut steps: Vec<_> =
                Coloured::all(&sizes).filter(|sites| green != red || sites.green[0] < sites.red[0]).collect();
            steps.sort_by_key(|sites| {
                sites.green.iter().chain(&sites.red).copied().collect::<std::collections::BTreeSet<_>>()
            });
            let mut ends: Vec<u128> = (0..=steps.len() as u128).collect();
            random.draw(&mut ends, 6);
            ends[..6].sort_unstable();
            let (ranges, mut tasks) =
                (ends[..6].chunks(2).map(|ends| ends[0]..ends[1]).collect::<Vec<_>>(), Vec::new());
            unpack(&sizes, Task::whole(&sizes), ranges.clone(), &mut tasks).unwrap();
            for (step, placement) in (0..).zip(&steps) {
                let times = tasks.iter().filter(|task| holds(task, placement, green == red)).count();
                assert_eq!(times, usize::from(ranges.iter().any(|steps| steps.contains(&step))), "{placement:?}");
            }
        }
    }
}
