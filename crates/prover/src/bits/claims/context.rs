//! What claims are made from.

use super::allowance::{Allowance, Form};
use super::precedence::Precedence;
use super::words::Newcomer;
use crate::bits::land::Land;
use crate::bits::territory::Distances;

#[derive(Clone, Copy, Debug)]
pub(in crate::bits) struct Context<'t> {
    pub(in crate::bits) land: &'t Land,
    pub(in crate::bits) distances: &'t Distances,
    pub(super) precedence: &'t Precedence,
    pub(in crate::bits) allowance: &'t Allowance,
}

impl<'t> Context<'t> {
    #[inline(always)]
    pub(in crate::bits) fn is_tabled(&self) -> bool {
        self.allowance.form == Form::Tabled
    }

    #[inline(always)]
    pub(in crate::bits) fn newcomer(&self, site: usize) -> Newcomer<'t> {
        let seconds = (!self.is_tabled()).then(|| (self.distances.of(site).as_flattened(), self.precedence));
        Newcomer { site, from_end: self.allowance.sites - site, seconds }
    }
}
