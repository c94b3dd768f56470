//! Choosing some of the first numbers, in lexicographic order.

/// Some of the numbers below `of`, in increasing order.
#[derive(Clone, Debug)]
pub(crate) struct Combination {
    of: usize,
    pub(crate) members: Vec<usize>,
}

impl Combination {
    pub(crate) fn first(of: usize, size: usize) -> Self {
        Self { of, members: (0..size).collect() }
    }

    /// The members of every combination, in order.
    pub(crate) fn all(of: usize, size: usize) -> impl Iterator<Item = Vec<usize>> {
        let mut next = Some(Self::first(of, size));
        std::iter::from_fn(move || {
            let members = next.as_ref()?.members.clone();
            next.take_if(|next| !next.advance());
            Some(members)
        })
    }

    /// Moves on to the next combination, and says whether there is one.
    #[inline]
    pub(crate) fn advance(&mut self) -> bool {
        let spare = self.of - self.members.len();
        let Some(at) = (0..self.members.len()).rfind(|&at| self.members[at] < spare + at) else { return false };
        let from = self.members[at] + 1;
        self.members[at..].iter_mut().zip(from..).for_each(|(member, next)| *member = next);
        true
    }
}

/// Whether `all` has each of `some`. Both are in increasing order.
pub(crate) fn is_within(some: &[usize], all: impl IntoIterator<Item = usize>) -> bool {
    let mut all = all.into_iter();
    some.iter().all(|&member| all.any(|other| other == member))
}

/// Whether there are more than `most` ways to choose `size` of `of`.
#[inline]
pub(crate) fn has_more_ways(of: usize, size: usize, most: usize) -> bool {
    let (fewer, mut ways) = (size.min(of - size), 1);
    (1..=fewer).any(|taken| {
        ways = ways * (of - fewer + taken) / taken;
        ways > most
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn combinations_come_in_lexicographic_order() {
        for (of, size) in (0..=9).flat_map(|of| (0..=of).map(move |size| (of, size))) {
            let members = |bits: u32| (0..of).filter(|at| bits >> at & 1 == 1).collect::<Vec<_>>();
            let mut all: Vec<_> = (0..1 << of).map(members).filter(|members| members.len() == size).collect();
            all.sort();
            assert_eq!(Combination::all(of, size).collect::<Vec<_>>(), all);
            assert!(!has_more_ways(of, size, all.len()) && (all.len() == 1 || has_more_ways(of, size, all.len() - 1)));
        }
    }
}
