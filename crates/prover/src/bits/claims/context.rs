//! What claims are made from.

use super::allowance::Allowance;
use super::precedence::Precedence;
use crate::bits::land::Land;
use crate::bits::territory::Distances;

#[derive(Clone, Copy, Debug)]
pub(in crate::bits) struct Context<'t> {
    pub(in crate::bits) land: &'t Land,
    pub(in crate::bits) distances: &'t Distances,
    pub(in crate::bits) precedence: &'t Precedence,
    pub(in crate::bits) allowance: &'t Allowance,
}
