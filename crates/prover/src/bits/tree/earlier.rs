//! Where only the first best placement is wanted, a node whose placements all come later must beat it.

use super::node::Node;
use crate::bits::territory::MOST_LOOKED_UP;
use crate::sizes::Sizes;
use crate::symmetry::Image;

impl Node<'_> {
    /// Whether the `image` of some placement that takes its other sites from the `live` lanes may have green sites that
    /// are no later than the `first`.
    pub(super) fn may_be_earlier(&self, live: &[usize], image: Image, sizes: &Sizes, first: &[usize]) -> bool {
        let (coloured, undecided) = self.chosen.split_at(self.palette.coloured);
        let mut free: Vec<usize> = live.iter().map(|&lane| image.of(self.candidates[lane])).collect();
        free.sort_unstable();
        free.truncate(self.wanted);
        free.extend(undecided.iter().map(|&site| image.of(site)));
        free.sort_unstable();
        let is_earlier = |greens: u16| {
            let known = coloured.iter().zip(0..).filter(|(_, position)| greens >> position & 1 == 1);
            let earliest = known.map(|(&site, _)| image.of(site)).chain(free.iter().copied());
            let sites = &mut [0; MOST_LOOKED_UP][..sizes.green];
            sites.iter_mut().zip(earliest).for_each(|(slot, site)| *slot = site);
            sites.sort_unstable();
            *sites <= *first
        };
        self.palette.greens.iter().any(|&greens| is_earlier(greens) || sizes.is_mirrored() && is_earlier(!greens))
    }
}
