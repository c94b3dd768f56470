//! How much memory and care the claims of one garden may take.

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::Level;
use gridwave_core::{Garden, Settings, Stop};

use super::Word;
use crate::bits::{Budget, level_of};
use crate::ceiling;
use crate::order::Order;

#[derive(Debug)]
pub(in crate::bits) struct Means {
    pub(super) level: Level,
    pub(in crate::bits) stop: Stop,
    pub(super) sites: usize,
    pub(super) fluids: usize,
    /// No placement grows more.
    pub(in crate::bits) ceiling: u32,
    bytes_left: AtomicUsize,
    /// What one word is charged at least, for its copies in a thread's walk of the tree.
    least_word_bytes: usize,
    /// Whether sites that tie for a cell line up by who beats whom. Else the lowest goes first, and has
    /// only the higher ones to fight, which is a quarter of the work.
    pub(super) ranks_ties: bool,
    /// The fewest sleeping claims of one pair that make a pocket.
    pub(super) least_pocket: usize,
    /// The subsets that a pocket lets through before it is opened.
    pub(super) least_blame: usize,
    /// The fewest claims that a site must wake to be put to a trial.
    pub(super) least_tried: usize,
    /// The most trials for one pair, and for all the pairs of the garden or of one pocket.
    pub(super) most_trials: [usize; 2],
}

impl Means {
    pub(in crate::bits) fn new(
        garden: &Garden,
        order: &Order,
        settings: &Settings,
        bytes: usize,
        budget: &Budget,
    ) -> Self {
        // A tree has some tens of nodes for each of these, and a trial costs as much as a few nodes.
        let size = order.subsets.isqrt().min(1 << 20) as usize;
        let least_tried = (256 * order.sites.pow(2) / size).isqrt().clamp(4, 32);
        Self {
            level: level_of(settings),
            stop: settings.stop.clone(),
            sites: order.sites,
            fluids: order.fluids,
            ceiling: if order.is_small() && budget.must_pay { u32::MAX } else { ceiling::of_shape(garden) },
            bytes_left: bytes.into(),
            least_word_bytes: bytes / (budget.thread / (size_of::<Word>() * order.fluids)),
            ranks_ties: !order.is_small() || !budget.must_pay,
            least_pocket: if budget.must_pay { 24 } else { 3 },
            least_blame: if budget.must_pay { 2 * order.sites.pow(2) } else { 0 },
            least_tried: if budget.must_pay { least_tried } else { 2 },
            most_trials: [(size / 100).clamp(30, 3000), if budget.must_pay { size.min(100_000) } else { usize::MAX }],
        }
    }

    pub(super) fn take(&self, bytes: usize) -> Option<()> {
        self.bytes_left.try_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(bytes)).ok().map(drop)
    }

    /// Takes what a word costs, whose effects have so many `bytes`.
    pub(super) fn take_for_word(&self, bytes: usize) -> Option<()> {
        self.take((bytes + 3 * size_of::<Word>()).max(self.least_word_bytes))
    }

    pub(super) fn give_back(&self, bytes: usize) {
        self.bytes_left.fetch_add(bytes, Ordering::Relaxed);
    }
}
