//! Keeping a page small, however much the programs printed.

use std::collections::HashMap;

use gridwave_base::printable;

/// Past this many bytes of notes and answers, each further one is cut very short.
const MOST_TEXT_BYTES: usize = 1_000_000;
const MOST_TRACEBACK_BYTES: usize = 1_000_000;

/// Answers and notes, which repeat a great deal, each kept once.
#[derive(Default)]
pub(super) struct Texts {
    pub(super) list: Vec<String>,
    indices: HashMap<String, usize>,
    bytes: usize,
}

impl Texts {
    pub(super) fn add(&mut self, text: &str) -> usize {
        let (text, room) = (printable(text), if self.bytes < MOST_TEXT_BYTES { 400 } else { 12 });
        if let Some(&index) = self.indices.get(&*text) {
            return index;
        }
        let text = text.char_indices().nth(room).map_or(text.to_string(), |(end, _)| format!("{}…", &text[..end]));
        *self.indices.entry(text).or_insert_with_key(|text| {
            self.bytes += bytes_in_page(text);
            self.list.push(text.clone());
            self.list.len() - 1
        })
    }
}

/// What one program printed on standard error, each text once.
pub(super) struct Tracebacks {
    pub(super) list: Vec<String>,
    indices: HashMap<String, usize>,
    room: usize,
}

impl Tracebacks {
    /// Every program has an equal share of the room, and its first text whatever that takes.
    pub(super) fn for_one_of(programs: usize) -> Self {
        Self { list: Vec::new(), indices: HashMap::new(), room: MOST_TRACEBACK_BYTES.div_ceil(programs) }
    }

    /// Its index, unless it is left out.
    pub(super) fn add(&mut self, stderr: &str) -> Option<usize> {
        if self.room > 0 && !self.indices.contains_key(stderr) {
            let text = stderr.lines().map(printable).collect::<Vec<_>>().join("\n");
            self.room = self.room.saturating_sub(bytes_in_page(&text));
            self.indices.insert(stderr.into(), self.list.len());
            self.list.push(text);
        }
        self.indices.get(stderr).copied()
    }
}

fn bytes_in_page(text: &str) -> usize {
    text.len() + 5 * text.matches(['<', '"', '\\']).count()
}
