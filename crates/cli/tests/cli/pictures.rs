//! What `show` draws.

use crate::support::Shell;

/// The letters of the grid that `show` drew.
fn grid(drawing: &str) -> Vec<Vec<char>> {
    let rows = drawing.lines().skip(1).take_while(|line| !line.contains("swan") && !line.contains("flower"));
    rows.map(|line| line.chars().filter(|&char| char != ' ').collect()).collect()
}

fn count(grid: &[Vec<char>], letter: char) -> usize {
    grid.iter().flatten().filter(|&&char| char == letter).count()
}

#[test]
fn the_route_is_water_on_the_answers_day_and_joins_the_swans() {
    let shell = Shell::new();
    for seed in 0..12 {
        let input =
            shell.out(0, &format!("gridwave gen lake --shape ponds --rows 20 --cols 30 --seed {seed} | tee l.in"));
        let day: usize = shell.out(0, "gridwave solve l.in --engine naive").trim().parse().unwrap();
        let (lake, mut drawn) = (grid(&input), grid(&shell.out(0, "gridwave show l.in")));
        let cells = || (0..20usize).flat_map(|row| (0..30usize).map(move |col| (row, col)));
        let steps = |one: (usize, usize), other: (usize, usize)| one.0.abs_diff(other.0) + one.1.abs_diff(other.1);
        for cell in cells() {
            let is_water = cells().any(|first| lake[first.0][first.1] != 'X' && steps(first, cell) <= day);
            assert_eq!(drawn[cell.0][cell.1] != 'X', is_water);
        }
        let mut at = (0, 0);
        while let Some(next) = cells().find(|&next| steps(at, next) == 1 && drawn[next.0][next.1] == 'o') {
            (drawn[next.0][next.1], at) = ('~', next);
        }
        assert_eq!((steps(at, (19, 29)), count(&drawn, 'o'), count(&drawn, 'L')), (1, 0, 2));
    }
}

#[test]
fn the_flowers_drawn_number_the_answer() {
    let shell = Shell::new();
    for seed in 0..12 {
        let answer =
            shell.out(0, &format!("gridwave gen garden --rows 30 --cols 40 --seed {seed} | tee g.in | gridwave solve"));
        assert_eq!(count(&grid(&shell.out(0, "gridwave show g.in")), '*').to_string(), answer.trim());
        assert_eq!(count(&grid(&shell.out(0, "gridwave show g.in --step 0")), '*'), 0);
    }
    shell.write("own.in", "2 3 1 1\n2 1 2\n2 1 1\n");
    shell.says(0, "gridwave show own.in --green r1c1 --red r2c1", "0 flowers");
    shell.says(2, "gridwave show own.in --green r1c1 --red r2c2", "r2c2 is not a site");
}

#[test]
fn a_large_grid_fits_the_window_and_keeps_its_marks() {
    let shell = Shell::new();
    for (case, marks) in [
        ("lake --shape zero", "LLo"),
        ("lake --shape row", "LLo"),
        ("garden --shape most-flowers --rows 300 --cols 300", "GGGGGRRRRR*"),
    ] {
        let drawing = shell.out(0, &format!("gridwave gen {case} | COLUMNS=80 LINES=24 gridwave show -"));
        assert!(
            drawing.lines().count() < 24
                && grid(&drawing).iter().all(|row| row.len() <= 80)
                && !drawing.contains('\x1b'),
            "{drawing}"
        );
        assert!(marks.chars().all(|mark| count(&grid(&drawing), mark) >= marks.matches(mark).count()), "{drawing}");
    }
}

#[test]
fn images_are_of_a_sensible_size() {
    let shell = Shell::new();
    for (rows, cols, frames) in [(1, 2, 1), (5, 5, 5), (1, 100_000, 60), (900, 900, 60)] {
        shell.out(0, &format!("gridwave gen lake --shape most-days --rows {rows} --cols {cols} > l.in; gridwave show l.in -o l.png && gridwave show l.in -o l.gif"));
        let (png, gif) = (shell.read("l.png"), shell.read("l.gif"));
        let (width, height) = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap().info().size();
        assert!((100..1600).contains(&width) && (80..1600).contains(&height) && gif.len() < 1 << 20);
        assert_eq!(gif::Decoder::new(&gif[..]).unwrap().into_iter().map(Result::unwrap).count(), frames);
    }
}

#[test]
fn a_shrunk_lake_looks_as_icy_as_it_is() {
    let shell = Shell::new();
    for shape in ["maze", "checkerboard", "spiral", "rescan"] {
        let input = shell.out(0, &format!("gridwave gen lake --shape {shape} --rows 1000 --cols 1000 | tee l.in"));
        let ice = input.matches('X').count() as f64 / 1e6;

        let drawing =
            shell.out(0, "gridwave show l.in --step 0 -o l.png; COLUMNS=80 LINES=24 gridwave show l.in --step 0");
        let letters = grid(&drawing).concat();
        let thirds =
            |letter| [(':', 0.17), ('%', 0.5), ('x', 0.83), ('X', 1.0)].into_iter().find(|&(own, _)| own == letter);
        let drawn = letters.iter().filter_map(|&letter| thirds(letter)).map(|(_, share)| share).sum::<f64>();
        assert!((drawn / letters.len() as f64 - ice).abs() < 0.05 && drawing.contains("shrunk"), "{drawing}");

        let mut decoder = png::Decoder::new(std::io::Cursor::new(shell.read("l.png")));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let line = reader.next_frame(&mut pixels).unwrap().line_size;
        // The grid is 1000 pixels each way. Water has 16 of red, and ice 228.
        let reds = pixels.chunks(line).skip(40).take(990).flat_map(|row| row.iter().step_by(3).skip(19).take(990));
        let drawn = reds.map(|&red| (f64::from(red) - 16.0) / 212.0).sum::<f64>() / (990.0 * 990.0);
        assert!((drawn - ice).abs() < 0.03, "{shape} is {ice} ice, and looks {drawn}");
    }
}
