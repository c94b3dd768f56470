//! Sixteen 16-bit lanes, and the highest values that pass through each.

use fearless_simd::{prelude::*, u16x16};

pub(super) type Block = [u16; 16];

/// The places of the colours in a pair of blocks.
pub(super) const RED: usize = 0;
pub(super) const GREEN: usize = 1;

/// Runs `$body` with `$highest` as `$count` zero vectors. Where the count is known, they stay in registers.
macro_rules! with_zeros {
    ($simd:expr, $count:expr, $highest:ident => $body:expr) => {
        with_zeros!($simd, $count, $highest => $body; 0 1 2 3 4 5 6)
    };
    ($simd:expr, $count:expr, $highest:ident => $body:expr; $($known:literal)*) => {
        match $count {
            $($known => {
                let $highest = &mut [u16x16::splat($simd, 0); $known];
                $body
            })*
            count => {
                let $highest = &mut [u16x16::splat($simd, 0); $crate::bits::territory::MOST_LOOKED_UP][..count];
                $body
            }
        }
    };
}
pub(super) use with_zeros;

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, block: &Block) -> u16x16<S> {
    u16x16::load_array_ref(simd, block)
}

#[inline(always)]
pub(super) fn load_both<S: Simd>(simd: S, blocks: &[Block; 2]) -> [u16x16<S>; 2] {
    [load(simd, &blocks[RED]), load(simd, &blocks[GREEN])]
}

/// Passes `value` down each lane's list of its highest values.
#[inline(always)]
pub(super) fn keep_highest<S: Simd>(highest: &mut [u16x16<S>], mut value: u16x16<S>) {
    for kept in highest {
        (*kept, value) = (value.max(*kept), value.min(*kept));
    }
}

/// The first lane of each of the `rows`, then the second of each, and so on.
#[inline(always)]
pub(super) fn transposed<S: Simd>(mut rows: [u16x16<S>; 8]) -> [u16x16<S>; 8] {
    for _ in 0..3 {
        let before = rows;
        for at in 0..4 {
            (rows[2 * at], rows[2 * at + 1]) = before[at].interleave(before[at + 4]);
        }
    }
    rows
}
