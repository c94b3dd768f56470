//! Why a stored search is of no use.

use std::io;

use gridwave_base::missing_shards;
use gridwave_core::Garden;
use gridwave_host::Heading;
use gridwave_prover::Goal;

use crate::shard::Shard;

/// The first line of a stored search.
pub(super) const HEADING: Heading = Heading { kind: "search", version: 4 };

/// Why a stored search cannot be read, resumed or merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its case and its fields are")]
pub enum Unusable {
    #[error(transparent)]
    Unreadable(io::Error),
    #[error("it is not a checkpoint or a part: line 1 should be `{HEADING}`")]
    NotASearch,
    #[error("it has format {0}, which needs a newer gridwave")]
    NewerFormat(u32),
    #[error("it is damaged: line 2 does not match its checksum")]
    Checksum,
    #[error("it is damaged: line 2 contradicts itself")]
    Contradictory,
    #[error("it is damaged: line 2 claims {claimed} flowers, but its placement grows {grown}")]
    WrongFlowers { claimed: u32, grown: u32 },
    #[error("it is of another garden or question ({})", described(.0))]
    OtherGarden(Box<Garden>),
    #[error("it is of {}, not of {}", named(*own), named(*wanted))]
    OtherShard { own: Shard, wanted: Shard },
    #[error("its shards are cut otherwise than these would be: from other saved work, or for another goal")]
    OtherCut,
    /// It has this goal, and has passed over something that a greater one needs.
    #[error("{}", passed_over(*.0))]
    LesserGoal(Goal),
    #[error("there are no parts")]
    NoParts,
    /// It displays each fault on a line.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    Parts(Vec<PartFault>),
    #[error("the work that is left lies in too many pieces for one checkpoint")]
    TooScattered,
}

/// Why named parts do not make one whole search.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its case and its fields are")]
pub enum PartFault {
    #[error("{name} is foreign: its garden ({}) is not that of {first}", described(garden))]
    OtherGarden { name: String, garden: Box<Garden>, first: String },
    #[error("{name} is foreign: it is shard {shard}, but {first} is one of {count}")]
    OtherCount { name: String, shard: Shard, first: String, count: usize },
    #[error(
        "{name} is foreign: it comes from another checkpoint or release, which cuts the shards otherwise than in {other}"
    )]
    OtherCut { name: String, other: String },
    #[error("{name} repeats shard {shard}, which {other} holds")]
    Repeated { name: String, shard: Shard, other: String },
    #[error("{name} is unfinished: shard {shard} has decided {:.1}% of its placements", (share * 1000.0).floor().min(999.0) / 10.0)]
    Unfinished { name: String, shard: Shard, share: f64 },
    #[error("{}", missing_shards(present.iter().copied(), *count).unwrap_or_default())]
    Missing { present: Vec<usize>, count: usize },
}

fn described(garden: &Garden) -> String {
    let (rows, cols, sites) = (garden.rows(), garden.cols(), garden.sites().len());
    let asked = if garden.question().is_empty() { "no question".into() } else { format!("{:#}", garden.question()) };
    format!("{rows} x {cols}, {sites} sites, {} green, {} red, {asked}", garden.green(), garden.red())
}

fn named(shard: Shard) -> String {
    if shard == Shard::WHOLE { "the whole search".into() } else { format!("shard {shard}") }
}

fn passed_over(goal: Goal) -> String {
    match goal {
        Goal::Optima(kept) => format!("it keeps only the first {kept} of the best placements"),
        _ => "it has passed over placements that equal its best".into(),
    }
}
