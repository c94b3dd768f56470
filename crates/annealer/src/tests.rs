//! Regrowth against the literal engine, and the annealer against every placement.

use std::sync::Arc;

use gridwave_base::{Random, simd_level};
use gridwave_core::{Bloom, Garden, InstructionSet, Placement, Question, Soil, Stop};

use crate::annealer::grafted;
use crate::regrow::Growth;
use crate::{Annealer, Found, Team};

fn garden(random: &mut Random, [rows, cols]: [usize; 2], sites: usize, [green, red]: [usize; 2]) -> Garden {
    let lakes = random.below(5);
    let mut soil: Vec<_> =
        (0..rows * cols).map(|_| if random.chance(lakes, 10) { Soil::Lake } else { Soil::Land }).collect();
    soil[..sites].fill(Soil::Site);
    random.draw(&mut soil, rows * cols);
    Garden::new(rows, cols, green, red, soil).unwrap()
}

fn by_the_rules(garden: &Garden, sites: &[usize]) -> u32 {
    let mut green: Vec<_> = sites.iter().map(|&site| garden.sites()[site]).collect();
    let red = green.split_off(garden.green());
    Bloom::new(garden, &Placement::new(garden, green, red).unwrap()).flowers()
}

fn team(garden: &Garden) -> Arc<Team> {
    Team::new(garden, simd_level("baseline").unwrap()).into()
}

#[test]
fn every_move_regrows_what_the_rules_grow() {
    // On both sides of the edges of a block, a strip and a word of blocks.
    let sizes = [[1, 40], [7, 9], [8, 8], [17, 63], [9, 64], [5, 130], [520, 2]];
    for (seed, size) in (0..).zip(sizes.repeat(3)) {
        let (mut random, stop) = (Random::new(seed), Stop::default());
        let (amounts, count) = ([0; 2].map(|_| random.between(1, 6)), random.between(14, size[0] * size[1]));
        let garden = garden(&mut random, size, count, amounts);
        // Frames throughout, frames that soon give way to cells, and only cells.
        let ways = InstructionSet::available().flat_map(|set| [1 << 24, 20_000, 0].map(|bytes| (set, bytes)));
        let mut growths: Vec<_> =
            ways.map(|(set, bytes)| Growth::new(&garden, simd_level(set.name()).unwrap(), bytes)).collect();
        let (mut sites, fluids) = ((0..count).collect::<Vec<_>>(), amounts[0] + amounts[1]);
        random.draw(&mut sites, fluids);
        growths.iter_mut().for_each(|growth| growth.place(&sites[..fluids], &stop).unwrap());
        for _ in 0..40 {
            let mut next = sites.clone();
            (0..random.between(1, 2)).for_each(|_| next.swap(random.below(fluids), random.below(count)));
            let moved: Vec<_> =
                (0..fluids).filter(|&fluid| next[fluid] != sites[fluid]).map(|fluid| (fluid, next[fluid])).collect();
            let (flowers, is_kept) = (by_the_rules(&garden, &next[..fluids]), random.chance(1, 2));
            for growth in &mut growths {
                assert_eq!(growth.try_move(&moved, flowers + u32::from(!is_kept), &stop), Some(flowers), "seed {seed}");
            }
            sites = if is_kept { next } else { sites };
            assert!(growths.iter().all(|growth| growth.sites == sites[..fluids]));
        }
    }
}

#[test]
fn it_finds_the_optimum_of_small_gardens() {
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let sites = random.between(3, 9);
        let garden = garden(&mut random, [9, 10], sites, [1, 2]);
        let all = (0..sites.pow(3)).map(|at| [at % sites, at / sites % sites, at / sites / sites]);
        let optimum = all.filter(|&[a, b, c]| b < c && a != b && a != c).map(|all| by_the_rules(&garden, &all)).max();
        let mut annealer = Annealer::new(team(&garden), seed);
        (0..20_000).for_each(|_| _ = annealer.step(&Stop::default()));
        assert_eq!(Some(annealer.best().flowers), optimum, "seed {seed}");
    }
}

#[test]
fn annealers_that_share_their_best_only_gain_and_report_what_grows() {
    let garden = garden(&mut Random::new(1), [30, 70], 400, [30, 45]);
    let team = team(&garden);
    let (mut annealers, mut best) = ([1, 2].map(|seed| Annealer::new(team.clone(), seed)), Found::default());
    let mut gains = 0;
    for turn in 0..120 {
        let annealer = &mut annealers[turn % 2];
        annealer.offer(best.clone());
        (0..200).for_each(|_| _ = annealer.step(&Stop::default()));
        assert!(annealer.best().flowers >= best.flowers);
        gains += usize::from(annealer.best().flowers > best.flowers);
        best = annealer.best().clone();
        assert_eq!(best.flowers, by_the_rules(&garden, &best.sites));
    }
    assert!(gains > 10, "{gains}");
}

#[test]
fn fixed_fluids_stay_where_they_are() {
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let (sites, [green, red]) = (random.between(12, 40), [(); 2].map(|()| random.between(1, 6)));
        let garden = garden(&mut random, [12, 12], sites, [green, red]);
        let mut cells = garden.sites().to_vec();
        random.draw(&mut cells, green + red);
        let fixed = [&cells[..random.between(0, green)], &cells[green..green + random.between(0, red)]];
        let asked = garden.ask(&Question::default().green(fixed[0].to_vec()).red(fixed[1].to_vec())).unwrap();
        let mut annealer = Annealer::new(team(&asked), seed);
        for _ in 0..30 {
            (0..100).for_each(|_| _ = annealer.step(&Stop::default()));
            // That refuses a placement which does not obey the question.
            assert_eq!(by_the_rules(&asked, &annealer.best().sites), annealer.best().flowers, "seed {seed}");
        }
    }
}

#[test]
fn a_lattice_is_tried_by_one_annealer_of_a_team() {
    let team = team(&garden(&mut Random::new(1), [30, 70], 400, [30, 45]));
    let [mut first, mut second] = [1, 2].map(|seed| Annealer::new(team.clone(), seed));
    let lattices = team.notes().untried.len();
    (0..lattices).for_each(|_| _ = first.step(&Stop::default()));
    (0..lattices).for_each(|_| _ = second.step(&Stop::default()));
    assert!(first.tried() == 0 && second.tried() > 0);
}

#[test]
fn changes_to_different_fluids_are_grafted_together() {
    assert_eq!(grafted(&[7, 2, 3, 4], [&[1, 2, 3, 4], &[1, 2, 3, 8]], 2), Some(vec![2, 7, 3, 8]));
    assert_eq!(grafted(&[7, 2, 3, 4], [&[1, 2, 3, 4], &[1, 3, 2, 4]], 2), Some(vec![3, 7, 2, 4]));
    assert_eq!(grafted(&[7, 2, 3, 4], [&[1, 2, 3, 4], &[8, 2, 3, 4]], 2), None);
    assert_eq!(grafted(&[7, 2, 3, 4], [&[1, 2, 3, 4], &[1, 2, 3, 7]], 2), None);
}

#[test]
fn a_long_move_can_be_stopped() {
    let (garden, stop) = (garden(&mut Random::new(2), [300, 300], 2000, [9, 9]), Stop::default());
    let place =
        |bytes| Growth::new(&garden, simd_level("baseline").unwrap(), bytes).place(&Vec::from_iter(0..18), &stop);
    assert_eq!([0, 1 << 26].map(place), [Some(()); 2]);
    stop.cancel();
    assert_eq!([0, 1 << 26].map(place), [None; 2]);
}

#[test]
fn the_surplus_of_one_colour_is_put_out_of_the_way() {
    for (green, red) in [(1, 499), (499, 1)] {
        let garden = Garden::new(120, 120, green, red, vec![Soil::Site; 120 * 120]).unwrap();
        let mut annealer = Annealer::new(team(&garden), 1);
        (0..4).for_each(|_| _ = annealer.step(&Stop::default()));
        // One border right across the garden has as many.
        assert!(annealer.best().flowers >= 120, "{}", annealer.best().flowers);
        assert_eq!(by_the_rules(&garden, &annealer.best().sites), annealer.best().flowers);
    }
}
