//! The options of reading.

use crate::{InstructionSet, Kind};

/// Reads cases from text.
///
/// ```
/// use gridwave_core::Reader;
///
/// let cases = Reader::default().read("Input\n1 4\nl x x l\nOutput\n1\n\n2 2\nLX\n");
/// assert_eq!(cases[0].problem.as_ref().unwrap().to_string(), "1 4\nLXXL\n");
/// assert_eq!(cases[0].expected, Some(1));
/// assert_eq!(cases[1].problem.as_ref().unwrap_err().line(), 7);
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Reader {
    pub(super) kind: Option<Kind>,
    pub(super) instructions: InstructionSet,
    pub(super) takes_any_fluids: bool,
}

impl Reader {
    /// Sets the problem that every case must be of. By default its size line decides.
    pub fn kind(self, kind: impl Into<Option<Kind>>) -> Self {
        Self { kind: kind.into(), ..self }
    }

    /// Makes it accept a garden whose fluids cannot be placed, for a caller who replaces them.
    #[doc(hidden)]
    pub fn any_fluids(self, takes_any_fluids: bool) -> Self {
        Self { takes_any_fluids, ..self }
    }

    /// Sets the vector instructions that check and pack a lake's rows.
    pub fn instructions(self, instructions: InstructionSet) -> Self {
        Self { instructions, ..self }
    }
}
