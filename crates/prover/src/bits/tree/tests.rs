//! The claims and the bound, each against what placements really grow.

use gridwave_base::{Random, dispatch};
use gridwave_core::{Garden, Settings, Soil};
use proptest::prelude::*;

use super::{Level, Mark, Orbits, Simd, Task, Tree};
use crate::best::Coloured;
use crate::bits::Tuning;
use crate::bits::tests::{ALL_TRIALS, EVERY_TABLE, LISTED, gardens, grown, seeded, symmetric_gardens, tables};

/// Starts at a random node above `placement`, and follows it down. No step may lose it.
fn follow<S: Simd>(simd: S, tree: &mut Tree, placement: &Coloured, flowers: u32, random: &mut Random) {
    let (sizes, mut sites) = (tree.sizes, [&*placement.green, &placement.red].concat());
    random.draw(&mut sites, sizes.fluids);
    let chosen = &sites[..random.below(sizes.fluids)];
    let candidates: Vec<usize> = (0..sizes.sites)
        .filter(|site| !chosen.contains(site) && (sites.contains(site) || random.chance(2, 3)))
        .collect();
    let marks =
        chosen.iter().map(|&site| (site, Mark::Chosen)).chain(candidates.iter().map(|&site| (site, Mark::Candidate)));
    let start = tree.start(simd, &Task::new(sizes, marks).unwrap(), &Orbits::default(), flowers);

    for (depth, &site) in sites.iter().enumerate().skip(start) {
        let Level { node, bound, .. } = &mut tree.path[depth];
        assert!(bound.narrow(simd, flowers), "the bound at depth {depth} of {placement:?}");
        let at = bound.live.iter().position(|&lane| node.candidates[lane] == site);
        node.tidy(&bound.live);
        let lane = bound.live.remove(at.unwrap_or_else(|| panic!("depth {depth} dropped a site of {placement:?}")));
        assert!(tree.choose(simd, depth, lane, flowers, flowers), "the child of depth {depth} of {placement:?}");
    }
    let leaf = &tree.path[sizes.fluids].node;
    let is_flipped = sizes.is_mirrored() && placement.red.contains(&leaf.chosen[0]);
    let is_green = |&position: &usize| placement.green.contains(&leaf.chosen[position]) != is_flipped;
    let greens: u16 = (0..leaf.palette.coloured).filter(is_green).map(|position| 1 << position).sum();
    assert!(leaf.palette.greens.contains(&greens), "the colouring of {placement:?}");
}

/// For every placement, the claims that it holds awake under `tuning`. Each is checked against its flowers.
pub(in crate::bits) fn claimed(garden: &Garden, tuning: Tuning) -> Vec<u32> {
    let tables = tables(garden, &Settings::default(), tuning);
    let (Tree { claims, context, .. }, mut node) = (tables.tree().unwrap(), super::Node::default());
    let count = |(Coloured { green, red }, flowers)| {
        node.chosen = [&*green, &red].concat();
        node.start(claims, context);
        let opposed = node
            .held
            .iter()
            .filter(|word| word.rivals.iter().filter(|&&site| green.contains(&site.into())).count() == 1);
        let claimed = opposed.map(|word| word.awake().count_ones()).sum();
        assert!(flowers <= claimed, "{green:?} {red:?}\n{garden}");
        claimed
    };
    grown(garden).map(count).collect()
}

/// With more sites than a narrow set of rivals holds, than have tables, or than a wide set holds.
fn crowded() -> impl Strategy<Value = Garden> {
    (any::<u64>(), prop::sample::select(vec![18, 18, 38, 46])).prop_map(|(seed, side)| {
        let mut random = Random::new(seed);
        let soil =
            (0..side * side).map(|_| [Soil::Lake, Soil::Land, Soil::Land, Soil::Site, Soil::Site][random.below(5)]);
        Garden::new(side, side, 2, 2 + seed as usize % 2, soil.collect()).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
        fn every_flower_has_a_claim(garden in prop_oneof![3 => gardens((1..=4usize, 1..=3usize)), 1 => symmetric_gardens(3)]) {
        let no_pocket = Tuning { least_let_through: usize::MAX, ..EVERY_TABLE };
        let unranked = Tuning { ranks_ties: false, ..EVERY_TABLE };
        for tuning in [EVERY_TABLE, no_pocket, Tuning { grades: [ALL_TRIALS; 3], ..no_pocket }, LISTED, unranked] {
            prop_assert_eq!(garden.placements(), claimed(&garden, tuning).len() as u128);
        }
    }

    #[test]
    fn no_node_falls_below_a_completion(garden in prop_oneof![3 => gardens((1..=3usize, 1..=3usize)), 1 => symmetric_gardens(2)], seed: u64) {
        let mut random = Random::new(seed);
        let tables = tables(&garden, &Settings::default(), if random.chance(1, 3) { LISTED } else { EVERY_TABLE });
        let mut tree = tables.tree().unwrap();
        for (placement, flowers) in grown(&garden) {
            dispatch!(tables.level, simd => follow(simd, &mut tree, &placement, flowers, &mut random));
        }
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn nor_does_one_with_many_fluids_or_sites(garden in prop_oneof![gardens((5..=12usize, 6..=12usize)), crowded()], seed: u64) {
        let (tables, mut random) = (tables(&garden, &Settings::default(), EVERY_TABLE), Random::new(seed));
        let (mut tree, mut queue) = (tables.tree().unwrap(), gridwave_core::internal::QueueEngine::new(&garden));
        let mut sites: Vec<usize> = (0..tables.sizes.sites).collect();
        for _ in 0..(10_000 / sites.len()).min(100) {
            random.draw(&mut sites, tables.sizes.fluids);
            let (green, red) = sites[..tables.sizes.fluids].split_at(tables.sizes.green);
            let (placement, flowers) = (Coloured { green: green.into(), red: red.into() }, queue.flowers(green, red));
            dispatch!(tables.level, simd => follow(simd, &mut tree, &placement, flowers, &mut random));
        }
    }
}
