//! Choosing vector instructions at run time.

use fearless_simd::Level;

/// A set of vector instructions that this CPU has. The default is the widest.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet {
    name: &'static str,
    pub(crate) level: Level,
}

impl InstructionSet {
    /// The sets that gridwave knows on any CPU, widest first.
    pub const NAMES: &[&str] = &["avx512", "avx2", "neon", "baseline"];

    /// The set called `name`, if there is one and this CPU has it.
    pub fn named(name: &str) -> Option<Self> {
        let name = *Self::NAMES.iter().find(|known| known.eq_ignore_ascii_case(name))?;
        Some(Self { name, level: gridwave_base::simd_level(name)? })
    }

    /// The sets that this CPU has, widest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::NAMES.iter().filter_map(|name| Self::named(name))
    }

    /// One of [`NAMES`](Self::NAMES).
    pub fn name(self) -> &'static str {
        self.name
    }
}

impl Default for InstructionSet {
    fn default() -> Self {
        Self::available().next().expect("every CPU has the baseline")
    }
}
