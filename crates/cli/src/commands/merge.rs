//! `gridwave merge`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use gridwave_batch::internal::path_name;
use gridwave_render::internal::{Scene, draw};
use gridwave_search::{Findings, Saved};

use crate::exit::Exit;
use crate::flags::Listing;
use crate::{console, json, words};

/// Far more than the largest garden's search needs.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// What `gridwave search --shard I/N -o PART` wrote, for every I
    #[arg(required = true, value_name = "PART")]
    parts: Vec<PathBuf>,
    #[command(flatten)]
    listing: Listing,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let mut faults = Vec::new();
    let read = |path| {
        read_saved(path)
            .map_err(|cause| faults.push(format!("{}: {cause}", path_name(path))))
            .ok()
            .map(|part| (path_name(path), part))
    };
    let merged = Saved::merge(args.parts.iter().map(PathBuf::as_path).filter_map(read));
    match merged {
        Ok(mut whole) if faults.is_empty() => {
            let refuse =
                |cause| anyhow!("the search cannot give this: {cause}; run every shard with the same --optima");
            whole.raise_goal(args.listing.goal()).map_err(refuse)?;
            print_findings(&whole.findings(), &args.listing, false, "").map(|()| Exit::Success)
        }
        merged => {
            faults.extend(
                merged
                    .err()
                    .iter()
                    .flat_map(|unusable| unusable.to_string().lines().map(str::to_owned).collect::<Vec<_>>()),
            );
            faults.iter().for_each(console::error);
            bail!(
                "the parts do not make one whole search: run the shards that are missing or unfinished, and leave out any others"
            )
        }
    }
}

pub(super) fn read_saved(path: &Path) -> Result<Saved> {
    ensure!(!path.exists() || path.is_file(), "it is not a regular file");
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).parse()?)
}

/// Prints the end of a search. `doubt` says why its maximum is not proved, if it is not.
pub(super) fn print_findings(findings: &Findings, listing: &Listing, with_picture: bool, doubt: &str) -> Result<()> {
    if listing.json {
        return console::unless_unread(console::print(json::garden(findings, listing.optima)));
    }
    let text = words::findings(findings, listing.optima, doubt);
    let picture = with_picture.then(|| {
        let (scene, mut window) = (Scene::of_garden(findings.garden(), &findings.placement()), console::window());
        window.height = window.height.saturating_sub(text.lines().count() + 1).max(12);
        draw(&scene, scene.last_step(), window) + "\n"
    });
    console::unless_unread(console::print(picture.unwrap_or_default() + &text))
}
