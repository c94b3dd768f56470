//! Solves every case in some folders, and prints the CSV: `cargo run --example solve_folder datasets`.

use std::error::Error;
use std::time::Duration;

use gridwave_batch::{Batch, Suite, write_csv};

fn main() -> Result<(), Box<dyn Error>> {
    let suite = Suite::find(std::env::args_os().skip(1));
    let records = Batch::default().time_limit(Duration::from_secs(10)).run(&suite)?;
    write_csv(std::io::stdout(), &records)?;

    let failures = records.iter().filter(|record| record.verdict.is_failure()).count();
    if failures > 0 { Err(format!("{failures} of {} cases failed", records.len()).into()) } else { Ok(()) }
}
