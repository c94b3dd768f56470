//! What all of gridwave's crates need: exact counts, seeded choices, and users' text made safe.
//! This crate opens no file and starts no thread.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod counting;
mod random;
mod simd;
mod text;

pub use counting::{binomial, scale};
pub use random::Random;
pub use simd::simd_level;
pub use text::{as_cell, is_filler, is_invisible, listed, missing_shards, path_name, plural, printable};
