//! Which cells can bloom, judged two sites at a time.
//!
//! What has happened to a cell by second t depends only on the chosen sites within t of it. So let
//! each pair of sites grow alone, in opposite colours, and see what becomes of the cells that it ties for:
//!
//! | Alone, the cell | The pair's *claim* on it is |
//! |---|---|
//! | blooms, on time or late | *sure* |
//! | takes a colour late, at second T | *asleep*, until a third site within T is chosen |
//! | is never reached | asleep, until a site can disturb a flower that seals it off, or two lie inside the seal |
//! | takes a colour on time | none, if no further ties can change that ([`outcomes`](super::outcomes)); else asleep until one comes |
//!
//! A chosen site that goes before the pair ([`precedence`]) *steals* the claim. Every flower of a
//! placement then has a claim that is awake, is not stolen, and whose pair has opposite colours.
//!
//! ```text
//!     A . 1 . B      A and B claim 1, 2 and 3, all sure.
//!     . . 2 . .      C is nearer to 3, and steals it.
//!     . . 3 . C      With C chosen, A and B grow at most two flowers between them.
//! ```
//!
//! A corridor is entered only at its ends, so a late stretch of one holds at most one flower, and
//! its sleeping cells are one claim.
//!
//! [`trials`] thin out the sites that wake claims. Where a pair still has a whole region asleep, a
//! [`pocket`] takes it apart. The [`table`] says when each is worth its time. Claims are kept in [`words`], with a table
//! of what each site does to them, or else [`listed`].

mod allowance;
mod build;
mod context;
mod listed;
mod pocket;
mod precedence;
mod site_ties;
mod standing;
mod table;
mod trials;
mod words;

pub(super) use allowance::Allowance;
use allowance::Form;
pub(super) use build::building_bytes;
pub(super) use context::Context;
pub(super) use pocket::{Claims, Pocket};
pub(super) use precedence::MOST_TABLED;
use precedence::{Precedence, Sites};
pub(super) use site_ties::MOST_SITES;
pub(super) use table::ClaimsTable;
pub(super) use words::{Newcomer, Word};
