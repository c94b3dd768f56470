//! One thread's engine.

use gridwave_base::dispatch;

use super::scorer::Scorer;
use super::tables::Tables;
use super::tree::Tree;
use super::trios::Counts;
use crate::best::Best;
use crate::pace::Pace;
use crate::prover::{Prover, Work};
use crate::task::{Mark, Task};

impl Tables {
    pub(crate) fn prover(&self) -> Box<dyn Prover + '_> {
        if self.wide_lane_bytes().is_some() { Box::new(Bits::<8>::new(self)) } else { Box::new(Bits::<2>::new(self)) }
    }
}

/// It has `W` words of lanes.
struct Bits<'t, const W: usize> {
    tables: &'t Tables,
    scorer: Scorer<'t, W>,
    tree: Option<Tree<'t>>,
    counts: Option<Counts<'t>>,
}

impl<'t, const W: usize> Bits<'t, W> {
    fn new(tables: &'t Tables) -> Self {
        Self { tables, scorer: Scorer::new(tables), tree: tables.tree(), counts: tables.counts() }
    }

    fn search_opening(&mut self, task: &Task, best: &mut Best, pace: &mut Pace) -> Vec<Task> {
        let (Tables { sizes, level, .. }, scorer) = (self.tables, &mut self.scorer);
        if !scorer.start(task) {
            pace.spend(1000);
            return Vec::new();
        }
        if let Some(tree) = &mut self.tree {
            return dispatch!(*level, simd => tree.search(simd, task, scorer, best, pace));
        }
        let lone = task.sites(if sizes.green == 1 { Mark::Green } else { Mark::Red }).next();
        let Some((counts, lone)) = self.counts.as_mut().zip(lone).filter(|_| task.wanted(sizes) > 0) else {
            return task.walk(sizes, |sites| scorer.decide(sites, None, None, best, pace));
        };
        let hopeful = dispatch!(*level, simd => counts.hopeful(simd, lone, best.cutoff()));
        pace.spend(100 * self.tables.land.cells());
        let (chosen, mut is_allowed) =
            (task.chosen().map(|(site, _)| site).collect::<Vec<_>>(), vec![false; sizes.sites]);
        task.sites(Mark::Candidate).chain(chosen.iter().copied()).for_each(|site| is_allowed[site] = true);
        let mut tried = 0;
        for ([one, other], bound) in hopeful {
            let sites = [lone, one, other];
            if bound >= best.cutoff()
                && is_allowed[one]
                && is_allowed[other]
                && chosen.iter().all(|site| sites.contains(site))
            {
                // It has one colouring, so nothing is left of it.
                let _ = scorer.decide(&sites, Some(&[if sizes.green == 1 { 0b001 } else { 0b110 }]), None, best, pace);
                tried += 1;
                if tried > self.tables.tuning.least_trios && pace.is_over() {
                    return task.after(
                        sizes,
                        &[one, other].into_iter().filter(|site| !chosen.contains(site)).collect::<Vec<_>>(),
                    );
                }
            }
        }
        Vec::new()
    }
}

impl<const W: usize> Prover for Bits<'_, W> {
    fn search(&mut self, task: &Task, best: &mut Best, pace: &mut Pace) -> Vec<Task> {
        let Tables { sizes, symmetries, .. } = self.tables;
        let is_folded = task.folds(sizes, symmetries.count());
        let task = task.clone().folded(is_folded);
        let mut left = match &self.counts {
            Some(_) => task.by_rare_colour(sizes),
            _ if is_folded || self.tree.is_some() => task.openings(sizes),
            _ => vec![task],
        };
        while let Some(task) = left.pop() {
            left.extend(self.search_opening(&task, best, pace).into_iter().map(|left| left.folded(is_folded)));
            if pace.is_over() {
                break;
            }
        }
        left
    }

    fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.scorer.work)
    }
}
