//! Generated cases are valid for the contest, and never change.

use gridwave_core::{Kind, Reader};
use gridwave_core::{Recipe, Shape};

#[test]
fn every_shape_is_valid_at_full_size_and_in_a_suite() {
    for kind in [Kind::Lake, Kind::Garden] {
        let shapes = Shape::all(kind);
        let full = shapes.iter().map(|&shape| Recipe::new(shape, 1));
        let suite = (0..600).map(|index| Recipe::new(shapes[0], 2).variation(shapes, index, 50));
        for recipe in full.chain(suite) {
            let text = recipe.make().unwrap_or_else(|error| panic!("{recipe:?}: {error}")).to_string();
            assert_eq!(Reader::default().departures(&text), [""; 0], "{recipe:?}");
        }
    }
}

#[test]
fn a_seed_gives_the_same_case_everywhere() {
    let case = |kind| {
        let mut recipe = Recipe::new(Shape::all(kind)[0], 7);
        (recipe.rows, recipe.cols) = (Some(3), Some(6));
        recipe.make().unwrap().to_string()
    };
    assert_eq!(case(Kind::Lake), "3 6\nXL.XX.\nXXL.XX\n.....X\n");
    assert_eq!(case(Kind::Garden), "3 6 4 2\n1 2 2 0 2 1\n0 0 2 1 0 1\n1 1 2 1 1 2\n");
}

#[test]
fn impossible_sizes_are_refused() {
    for &shape in [Kind::Lake, Kind::Garden].iter().flat_map(|&kind| Shape::all(kind)) {
        for (rows, cols) in [(0, 5), (1, 1), (usize::MAX, 2)] {
            let mut recipe = Recipe::new(shape, 1);
            (recipe.rows, recipe.cols) = (Some(rows), Some(cols));
            assert!(recipe.make().is_err(), "{recipe:?}");
        }
    }
}
