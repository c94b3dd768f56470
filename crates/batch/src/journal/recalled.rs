//! The cases that a journal held solved, at 32 bytes each: there may be millions.

use crate::attempt::Attempt;

#[derive(Debug, Default)]
pub(super) struct Recalled {
    cases: Vec<Solved>,
    /// Each placement's number of sites, and then those.
    sites: Vec<u32>,
}

#[derive(Debug)]
struct Solved {
    case: u128,
    micros: u64,
    answer: u32,
    /// Where its placement starts, if it has one.
    sites: Option<std::num::NonZeroU32>,
}

impl Recalled {
    pub(super) fn add(&mut self, case: u128, Attempt { micros, answer, sites, .. }: Attempt) {
        let Some(answer) = answer else { return };
        let start = (!sites.is_empty()).then(|| {
            self.sites.push(sites.len() as u32);
            self.sites.extend(&sites);
            self.sites.len() - sites.len()
        });
        self.cases.push(Solved {
            case,
            micros,
            answer,
            sites: start.and_then(|start| u32::try_from(start).ok()?.try_into().ok()),
        });
    }

    pub(super) fn sort(&mut self) {
        self.cases.sort_unstable_by_key(|solved| solved.case);
        self.cases.dedup_by_key(|solved| solved.case);
    }

    pub(super) fn len(&self) -> usize {
        self.cases.len()
    }

    pub(super) fn get(&self, case: u128) -> Option<Attempt> {
        let Solved { micros, answer, sites, .. } =
            self.cases[self.cases.binary_search_by_key(&case, |solved| solved.case).ok()?];
        let sites = sites
            .map(|start| start.get() as usize)
            .map(|start| self.sites[start..][..self.sites[start - 1] as usize].to_vec());
        Some(Attempt { micros, answer: Some(answer), sites: sites.unwrap_or_default(), ..Attempt::default() })
    }
}
