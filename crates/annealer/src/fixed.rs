//! The fluids that a garden's question holds in place.

use std::collections::HashMap;

use gridwave_core::Garden;

use crate::lattice::apart;

/// A fixed site takes the nearest of so many fluids, which bounds the work where thousands are fixed.
const MOST_COMPARED: usize = 64;

/// The sites that must be green, and those that must be red, in order.
#[derive(Debug)]
pub(crate) struct Fixed([Vec<usize>; 2]);

impl Fixed {
    pub(crate) fn of(garden: &Garden) -> Self {
        Self(garden.fixed_sites())
    }

    pub(crate) fn has(&self, site: usize) -> bool {
        self.0.iter().any(|sites| sites.binary_search(&site).is_ok())
    }

    /// `sites`, which have the green ones first, with as few fluids moved as it takes to obey the question.
    pub(crate) fn imposed_on(&self, garden: &Garden, mut sites: Vec<usize>) -> Vec<usize> {
        if self.0.iter().all(Vec::is_empty) {
            return sites;
        }
        let mut fluid_on: HashMap<usize, usize> = sites.iter().copied().zip(0..).collect();
        for (fixed, fluids) in self.0.iter().zip([0..garden.green(), garden.green()..sites.len()]) {
            let mut spare: Vec<usize> =
                fluids.clone().filter(|&fluid| fixed.binary_search(&sites[fluid]).is_err()).collect();
            for &site in fixed {
                let there = fluid_on.get(&site).copied();
                if there.is_some_and(|there| fluids.contains(&there)) {
                    continue;
                }
                let distance = |&at: &usize| apart(garden.sites()[sites[spare[at]]], garden.sites()[site]);
                let nearest = (0..spare.len().min(MOST_COMPARED)).min_by_key(distance);
                let fluid = spare.swap_remove(nearest.expect("no more sites are fixed than there are fluids"));
                let from = std::mem::replace(&mut sites[fluid], site);
                fluid_on.remove(&from);
                fluid_on.insert(site, fluid);
                // One of the other colour changes places with it.
                if let Some(there) = there {
                    sites[there] = from;
                    fluid_on.insert(from, there);
                }
            }
        }
        sites
    }
}
