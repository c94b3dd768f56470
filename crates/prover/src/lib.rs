//! The engines of the garden search, and the tasks that they work on. `docs/how-the-search-works.md` explains them.
//! This crate opens no file and starts no thread: it makes its tables on the rayon pool that it is called in.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.
//!
//! # Tighter claims
//!
//! A flower passes nothing on. So the fluids may come to a tied cell later than its distance says, and the cell is *late*. If
//! they never come, it is *sealed*.
//!
//! Sleeping claims can be made tighter in two ways. A *trial* grows a third site with a pair, to see which claims it really
//! wakes. A *pocket* is a region that a pair's flowers seal off, and opening it passes its claims to the sites that can get
//! in. Each leaf that is simulated earns some time for both.
//!
//! Each pair has a table of what every site steals and wakes. If those tables do not fit in memory, or there are over 512
//! sites, a pair keeps only a list of its cells, and has no trials or pockets.
//!
//! # What each mechanism gains
//!
//! Each was measured by turning it off, on the gardens of the atlas or of the benchmark that it helps most. A run was stopped
//! after 10 to 20 s.
//!
//! | Mechanism | What it does | Slower without it |
//! |---|---|---|
//! | `bits/tree/palette.rs` | It bounds each colouring of a node by itself. | 1.2 to 4.5 times |
//! | `bits/tree/favourite.rs` | It counts what each candidate steals. | 1.2 to 2.3 times |
//! | `bits/tree/mod.rs` | For the last two sites, it keeps only the pairs that can reach the cutoff. | 1.5 to 1.9 times |
//! | `symmetry.rs` | It searches only the leaders. | 4 to 5 times |
//! | `bits/claims/precedence.rs` | Of the sites that tie for a cell, it puts first those that the fewest can stop. | 1.2 to over 40 times |
//! | `bits/claims/trials.rs` | It makes the trials. | 2.5 to 3.6 times |
//! | `bits/claims/pocket.rs` | It opens the pockets. | 1.3 to over 10 times |
//! | `bits/trios` | With three fluids, it takes the site with the lone colour first, and needs no table of pairs. | 17 to over 40 times |
//! | `bits/max_cut.rs` | With many fluids, it colours a leaf's sites one by one, and drops what loses too many borders. | up to 7 times |
//! | `bits/patches.rs` | With millions of colourings, it bounds them by tables of what really grows in each *patch* of tied cells. | 3 to over 150 times |
//! | `bits/waves.rs` | Where few colourings are left, it grows each on rows of bits. | 1.3 to 4 times |
//! | `ceiling.rs` | The *ceiling* is the most flowers that the land's shape allows. A placement that reaches it is the best. | 2.5 to over 20 times |
//! | `task.rs` | Where one colour is much rarer, it places that colour first, because every flower borders it. | 14 times or more |

mod annealers;
mod best;
mod bits;
mod ceiling;
mod combination;
mod pace;
mod parallel;
mod plain;
mod plan;
mod prover;
mod sizes;
mod split;
mod subset;
mod symmetry;
mod task;

pub use annealers::Anneal;
pub use best::{Best, Coloured, Goal};
pub use ceiling::ceiling;
pub use pace::Pace;
pub use plan::{Plan, likely_time};
pub use prover::Work;
pub use sizes::Sizes;
pub use split::Split;
pub use task::{Mark, Task};
