//! Searches a garden for a minute at most, and shows each new best: `cargo run --example watch_search GARDEN`.

use std::error::Error;
use std::time::Duration;

use gridwave_core::{Garden, Settings};
use gridwave_search::Search;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the file of a garden")?;
    let garden: Garden = std::fs::read_to_string(path)?.parse()?;

    let mut best = 0;
    let search = Search::new(&garden).settings(Settings::default().within(Some(Duration::from_secs(60))));
    let findings = search.run_watched(|so_far| {
        if so_far.flowers() > best {
            best = so_far.flowers();
            println!("{best} flowers, with {:.1}% of the placements decided", 100.0 * so_far.share_decided());
        }
    });

    match findings.optimal_count() {
        Some(count) => println!("{} flowers at most, which {count} placements grow", findings.flowers()),
        None => println!("at least {} flowers, and at most {}", findings.flowers(), findings.upper_bound()),
    }
    Ok(())
}
