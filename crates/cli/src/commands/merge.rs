//! `gridwave merge`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use gridwave_base::path_name;
use gridwave_search::{Saved, SearchFile};

use crate::exit::Exit;
use crate::flags::Listing;
use crate::{console, findings};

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
        SearchFile::read(path)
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
            findings::print(&whole.findings(), &args.listing, false, "").map(|()| Exit::Success)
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
