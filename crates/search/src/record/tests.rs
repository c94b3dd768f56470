//! Records of searches that were stopped at any point, with any goal and engine, against one search by the rules.

use std::cmp::Reverse;

use gridwave_core::{Engine, Garden, Kind, Placement, Problem, Recipe, Settings, Shape};
use gridwave_prover::{Best, Goal, Plan, Sizes};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::job::Objective;
use crate::job::tests::{job, work};
use crate::{Findings, Saved, Search, Shard};

const LISTING: Goal = Goal::Optima(std::num::NonZeroUsize::new(4).unwrap());
const GOALS: [Goal; 4] = [Goal::Flowers, Goal::FirstPlacement, Goal::Optima(std::num::NonZeroUsize::MIN), LISTING];

/// A run that is stopped after so many pieces.
#[derive(Clone, Copy, Debug)]
struct Run {
    goal: Goal,
    engine: Engine,
    pieces: usize,
    /// Decides the order of its tasks, so that runs decide different placements.
    order: usize,
}

fn runs() -> impl Strategy<Value = Run> {
    let pieces = prop_oneof![0..6usize, 0..60usize, 0..600usize];
    (prop::sample::select(&GOALS), prop::sample::select(Engine::ALL), pieces, 0..97usize)
        .prop_map(|(goal, engine, pieces, order)| Run { goal, engine, pieces, order })
}

fn gardens() -> impl Strategy<Value = Garden> {
    (prop::sample::select(Shape::all(Kind::Garden)), any::<u64>(), 4..9usize, 1..4usize, 1..3usize, 2..6usize).prop_map(
        |(shape, seed, side, green, red, spare)| {
            let recipe = Recipe::new(shape, seed).size(side, side).amounts(green + red + spare, green, red);
            let Ok(Problem::Garden(garden)) = recipe.make() else { panic!("{recipe:?} makes no garden") };
            garden
        },
    )
}

impl Run {
    /// Its record, as it comes back from a file.
    fn on(self, garden: &Garden, from: Option<&Saved>) -> Saved {
        let (plan, search) = (Plan::new(garden, &Settings::default(), 0), Search::with_goal(garden, self.goal));
        let mut partial = from.cloned().into_iter().try_fold(search, Search::resume).unwrap().so_far().partial;
        partial.left = plan.parts(&partial.left, 12, 1, &Default::default()).unwrap();
        let turn = self.order % partial.left.len().max(1);
        partial.left.rotate_left(turn);

        // With a bound to lower, it makes probes.
        partial.upper_bound = partial.upper_bound.or(self.order.is_multiple_of(3).then(|| plan.ceiling()));
        let objective =
            Objective { goal: self.goal, may_pass_ties: self.order.is_multiple_of(2), ..Default::default() };
        let mut job = job(garden, self.engine, partial, objective);
        work(&mut job, self.pieces, |_| ());
        job.snapshot().findings(garden).save().to_string().parse().unwrap()
    }
}

/// What a record is worth. In each respect, more is better.
fn worth(saved: &Saved) -> ((u32, Reverse<Placement>), Reverse<u32>, [u128; 4]) {
    let (findings, sizes) = (saved.findings(), Sizes::of(saved.garden()));
    let decided_for = |goal| {
        let pass = saved.record.passes.iter().find(|pass| pass.best.goal >= goal);
        let left = pass.map(|pass| gridwave_prover::Task::count(&sizes, &pass.left));
        left.map_or(0, |left| (findings.assigned() - &left).to_u128().unwrap())
    };
    ((findings.flowers(), Reverse(findings.placement())), Reverse(findings.upper_bound()), GOALS.map(decided_for))
}

fn result(findings: &Findings) -> (u32, bool, Option<u128>, Option<Vec<Placement>>) {
    (findings.flowers(), findings.is_complete(), findings.optimal(), findings.optima())
}

fn by_the_rules(garden: &Garden) -> Findings<'_> {
    Search::with_goal(garden, LISTING).settings(Settings::default().with_engine(Engine::Naive)).run()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(18809), failure_persistence: None, ..Default::default() })]

    #[test]
    fn records_combine_in_any_order_and_twice_into_one_that_is_as_good_as_each(garden in gardens(), runs in [runs(), runs(), runs()]) {
        let records = runs.map(|run| run.on(&garden, None));
        let combined = |order: &[usize]| order.iter().map(|&at| records[at].clone()).reduce(|all, next| all.with(&next)).unwrap();
        let all = combined(&[0, 1, 2]);
        let (best, bound, decided) = worth(&all);
        for (own_best, own_bound, own_decided) in records.iter().map(worth) {
            prop_assert!(best >= own_best && bound >= own_bound && decided.iter().zip(own_decided).all(|(&all, own)| all >= own));
        }
        prop_assert_eq!(&all.clone().with(&all), &all);
        prop_assert_eq!(&all.to_string().parse::<Saved>().unwrap(), &all);

        let expected = by_the_rules(&garden);
        prop_assert!(bound.0 >= expected.flowers());
        for order in [&[0, 1, 2][..], &[2, 1, 0], &[1, 2, 0], &[2, 0, 2, 1, 0, 1]] {
            let other = combined(order);
            prop_assert_eq!(worth(&other), worth(&all));
            prop_assert_eq!(result(&Search::with_goal(&garden, LISTING).resume(other).unwrap().run()), result(&expected));
        }
    }

    #[test]
    fn no_run_sets_back_the_record_that_it_resumes_and_its_shards_finish_it(garden in gardens(), runs in prop::collection::vec(runs(), 1..5), count in 1..4usize) {
        let mut saved = Search::new(&garden).so_far().save().to_string().parse().unwrap();
        for run in runs {
            let next = run.on(&garden, Some(&saved));
            prop_assert_eq!(worth(&next.clone().with(&saved)), worth(&next));
            prop_assert!(next.record.history.trace.starts_with(&saved.record.history.trace));
            saved = next;
        }
        let expected = by_the_rules(&garden);
        let first = Search::with_goal(&garden, Goal::FirstPlacement).resume(saved.clone()).unwrap().run();
        prop_assert_eq!(first.placement(), expected.placement());

        let part = |index| {
            let shard = Shard::new(index, count).unwrap();
            let search = Search::with_goal(&garden, LISTING).shard(shard).resume(saved.clone().for_shard(Some(shard), LISTING));
            (index, search.unwrap().run().save().to_string().parse().unwrap())
        };
        prop_assert_eq!(result(&Saved::merge((1..=count).map(part)).unwrap().findings()), result(&expected));
        let some = Saved::gather((1..=count).step_by(2).map(part)).unwrap();
        prop_assert_eq!(result(&Search::with_goal(&garden, LISTING).resume(some).unwrap().run()), result(&expected));
    }
}

#[test]
fn a_proof_that_a_real_placement_beats_is_dropped() {
    let garden: Garden = "3 5 1 1\n2 1 1 1 2\n1 1 1 1 1\n2 0 1 1 2\n".parse().unwrap();
    let mut forged = (*Search::new(&garden).so_far().save().record).clone();
    (forged.passes[0].left, forged.passes[0].best, forged.upper_bound) = (Vec::new(), Best::default(), 0);
    let right = by_the_rules(&garden);
    let mut honest = (*right.save().record).clone();
    (honest.passes[0], honest.upper_bound) = (honest.new_pass(&garden, LISTING).unwrap(), 99);
    let both = Saved::new(garden.clone(), &forged).with(&Saved::new(garden.clone(), &honest));
    assert_eq!((both.findings().flowers(), both.findings().upper_bound()), (right.flowers(), 99));
    assert_eq!(result(&Search::with_goal(&garden, LISTING).resume(both).unwrap().run()), result(&right));
}
