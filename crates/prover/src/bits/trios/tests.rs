//! The counts against what placements really grow.

use std::collections::BTreeMap;

use gridwave_base::{Random, dispatch};
use gridwave_core::internal::QueueEngine;
use gridwave_core::{Garden, Settings, Soil};
use proptest::prelude::*;

use crate::best::Coloured;
use crate::bits::Tuning;
use crate::bits::tests::{EVERY_TABLE, gardens, grown, seeded, tables};

fn check_trios(garden: &Garden, placements: impl Iterator<Item = (Coloured, u32)>) {
    let tables = tables(garden, &Settings::default(), Tuning { has_trios: true, ..EVERY_TABLE });
    let (mut counts, mut hopeful) = (tables.counts().unwrap(), BTreeMap::new());
    for (Coloured { green, red }, flowers) in placements.filter(|&(_, flowers)| flowers > 0) {
        let (lone, pair) = if green.len() == 1 { (green[0], &red) } else { (red[0], &green) };
        let pair = [pair[0].min(pair[1]), pair[0].max(pair[1])];
        let hopeful = hopeful
            .entry((lone, flowers))
            .or_insert_with(|| dispatch!(tables.level, simd => counts.hopeful(simd, lone, flowers)));
        assert!(hopeful.binary_search_by_key(&pair, |&(pair, _)| pair).is_ok(), "{green:?} {red:?}\n{garden}");
    }
}

/// Random gardens hardly ever need the count of a cell that a site wins against each of two rivals, but not both.
#[test]
fn a_cell_that_is_green_against_each_rival_may_bloom_with_both() {
    let text = "11 14 1 2
        11111111111111
        01111011111011
        01001110102021
        11110102111111
        01011020011121
        11111210111001
        11110111111100
        11111201001100
        10111101110111
        10001101111100
        10101111011101";
    let garden: Garden = text.parse().unwrap();
    check_trios(&garden, grown(&garden));
}

#[test]
fn trios_are_bounded_among_more_rivals_than_narrow_lanes_hold() {
    for [rows, cols] in [[15, 19], [33, 33]] {
        let mut random = Random::new(1);
        let mut soil = |at| {
            if at % 2 == 0 {
                Soil::Site
            } else if random.chance(1, 5) {
                Soil::Lake
            } else {
                Soil::Land
            }
        };
        let garden = Garden::new(rows, cols, 2, 1, (0..rows * cols).map(&mut soil).collect()).unwrap();
        let (mut queue, mut sites) = (QueueEngine::new(&garden), (0..garden.sites().len()).collect::<Vec<_>>());
        let placements = (0..20_000).map(|placement| {
            // The lone site stays for a while, since each new one is costly.
            random.draw(&mut sites[usize::from(placement % 5000 > 0)..], 3);
            let (red, green) = sites[..3].split_at(1);
            (Coloured { green: green.into(), red: red.into() }, queue.flowers(green, red))
        });
        check_trios(&garden, placements);
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_trio_grows_more_than_its_bound(garden in gardens(prop_oneof![Just((1, 2)), Just((2, 1))])) {
        check_trios(&garden, grown(&garden));
    }
}
