//! How each site fares against all the others, which decides who goes first where several tie.

use fearless_simd::prelude::*;
use gridwave_base::dispatch;
use gridwave_core::Settings;

use super::Precedence;
use super::site_ties::{SiteTies, with_lanes};
use crate::bits::land::Land;
use crate::bits::lanes::Lanes;
use crate::bits::level_of;
use crate::bits::outcomes::Outcomes;
use crate::bits::territory::Distances;
use crate::parallel;

/// For each earlier site, the cells that the two tie for and colour on time, unless further sites tie.
type Unsure = Vec<Vec<u32>>;

#[derive(Debug)]
pub(super) struct Standings {
    pub(super) precedence: Precedence,
    /// For each site.
    pub(super) unsure: Vec<Unsure>,
}

impl Standings {
    /// About what they take.
    pub(super) fn bytes(land: &Land) -> usize {
        Precedence::bytes(land) + land.sites.len() * (land.cells() + land.sites.len() * size_of::<Vec<u32>>())
    }

    /// Those in which no site wins anything, so that the lowest goes first.
    pub(super) fn unranked(land: &Land, distances: &Distances, threads: usize) -> Self {
        let sites = land.sites.len();
        let precedence = Precedence::new(land, distances, &vec![Vec::new(); sites], threads);
        Self { precedence, unsure: vec![Vec::new(); sites] }
    }

    /// Nothing, if the work is stopped.
    pub(super) fn new(land: &Land, distances: &Distances, settings: &Settings, threads: usize) -> Option<Self> {
        let all = with_lanes!(land, W => {
            let rank = |site_ties: &mut SiteTies<W>, site| {
                settings.stop.check().ok()?;
                Some(dispatch!(level_of(settings), simd => standing(simd, land, distances, site_ties, site)))
            };
            parallel::map(threads, 0..land.sites.len(), || SiteTies::new(land), rank)?
        });
        let (wins, unsure): (Vec<_>, _) = all.into_iter().unzip();
        Some(Self { precedence: Precedence::new(land, distances, &wins, threads), unsure })
    }
}

/// For each cell, the number of rivals that cannot keep `site` from there. Then its unsure cells.
#[inline(always)]
fn standing<S: Simd, const W: usize>(
    simd: S,
    land: &Land,
    distances: &Distances,
    site_ties: &mut SiteTies<W>,
    site: usize,
) -> (Vec<u8>, Unsure) {
    site_ties.find(simd, land, distances, site, 0);
    let (mut wins, mut unsure) = (vec![0; land.cells()], vec![Vec::new(); site]);
    let earlier = Lanes::before(site);
    for tie in site_ties.ties() {
        // Sites that keep each other from a cell come by one way, and would claim each border twice.
        // With one of them first, the other's claims are stolen.
        let Outcomes { green, red, flower, always_green, .. } = tie.outcomes;
        wins[tie.cell as usize] = (tie.rivals & !red & !flower).count().min(u8::MAX.into()) as u8;
        if tie.rivals.count() > 1 {
            ((green | red) & !always_green & earlier).each().for_each(|rival| unsure[rival].push(tie.cell));
        }
    }
    (wins, unsure)
}
