//! Sets of tests: generating one, finding what it misses, and writing it in a judge's layout. This crate prints nothing.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod audit;
mod export;
mod package;
mod test_set;

pub use audit::{Audit, AuditReport, Catch, Section, Suspect};
pub use export::{Export, Layout};
pub use test_set::TestSet;
