//! The lines of a table, and the values in their cells.

use std::path::PathBuf;

use csv::StringRecord;
use gridwave_base::whole_number;
use gridwave_core::Cell;

use super::names::plain;

/// Whether `cell` is empty, or what R, pandas, Excel or a database writes for that.
fn is_nothing(cell: &str) -> bool {
    ["", "NA", "N/A", "#N/A", "<NA>", "NaN", "NULL", "None", "/N"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// A table's text, below its header.
pub(super) struct SheetLines<'t> {
    text: &'t str,
    delimiter: u8,
    header_line: u64,
    header: Vec<String>,
}

/// One line's cells.
pub(super) struct SheetLine<'l> {
    pub(super) number: u64,
    header: &'l [String],
    cells: StringRecord,
}

impl<'t> SheetLines<'t> {
    /// Nothing, if no line near the top has the columns `case` and `answer`. A title may come first.
    pub(super) fn of(text: &'t str) -> Option<Self> {
        // Spreadsheets separate cells as their country does.
        b",;\t".iter().find_map(|&delimiter| {
            records(text, delimiter).take(10).find_map(|(header_line, _, cells)| {
                let header = cells.iter().map(|cell| plain(cell).to_lowercase().replace(' ', "_")).collect();
                Some(Self { text, delimiter, header_line, header })
                    .filter(|lines| lines.has("case") && lines.has("answer"))
            })
        })
    }

    pub(super) fn has(&self, column: &str) -> bool {
        self.header.iter().any(|name| name == column)
    }

    /// Each line, or its number if it opens a quote and does not close it. The lines that this swallowed are read too.
    pub(super) fn all(&self) -> impl Iterator<Item = Result<SheetLine<'_>, u64>> {
        let line = |number, cells| SheetLine { number, header: &self.header, cells };
        let from_header = records(self.text, self.delimiter).filter(|&(number, ..)| number >= self.header_line);
        let lines = from_header.flat_map(move |(number, text, cells)| {
            let alone = |(number, text): (u64, &str)| Some(line(number, records(text, self.delimiter).next()?.2));
            let later: Vec<SheetLine> = (number..).zip(text.lines()).skip(1).filter_map(alone).collect();
            let whole = line(number, cells);
            if !whole.has_swallowed(&later, text) {
                return vec![Ok(whole)];
            }
            let first = alone((number, &text.lines().next().unwrap_or_default().replace('"', "")));
            [Err(number)].into_iter().chain(first.into_iter().chain(later).map(Ok)).collect()
        });
        lines.filter(|line| !line.as_ref().is_ok_and(|line| line.number == self.header_line))
    }
}

/// Each with the number of its first line, and its text.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (u64, &str, StringRecord)> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    std::iter::from_fn(move || {
        let (start, mut cells) = (reader.position().clone(), StringRecord::new());
        reader.read_record(&mut cells).expect("text in memory may have rows of any length").then_some(())?;
        let own = &text[start.byte() as usize..reader.position().byte() as usize];
        let blank_lines = own.len() - own.trim_start_matches('\n').len();
        Some((start.line() + blank_lines as u64, own.trim_matches('\n'), cells))
    })
}

impl SheetLine<'_> {
    fn cell(&self, column: &str) -> Option<&str> {
        self.cells.get(self.header.iter().position(|name| name == column)?)
    }

    pub(super) fn text(&self, column: &str) -> String {
        plain(self.cell(column).unwrap_or_default())
    }

    /// Whether the `later` lines of its `text` are in it by mistake. A note may well have several lines, but then it is
    /// quoted in full, and none of them names a case as this line does.
    fn has_swallowed(&self, later: &[Self], text: &str) -> bool {
        let is_quoted = |cell: &str| text.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        let names_a_case = |line: &Self| {
            let names = [self, line].map(|line| PathBuf::from(line.text("case")));
            names[1].is_file() || names[1].extension().is_some_and(|ending| names[0].extension() == Some(ending))
        };
        !later.is_empty() && self.cells.iter().any(|cell| cell.contains('\n') && !is_quoted(cell))
            || later.iter().any(names_a_case)
    }

    /// Whether it is of no case: an empty row, a second header where tables were joined, or an earlier run's gap.
    pub(super) fn is_of_no_case(&self) -> bool {
        let is_a_gap = matches!(&*self.text("verdict"), "MISSING" | "UNREAD");
        (is_a_gap || is_nothing(&self.text("case"))) && is_nothing(&self.text("answer"))
            || ["case", "answer"].iter().all(|column| self.text(column).eq_ignore_ascii_case(column))
    }

    /// What `parse` makes of a cell that is not empty. The error says that the cell is not `what` it should be.
    fn value<T>(&self, column: &str, what: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, String> {
        let cell = self.text(column);
        if is_nothing(&cell) {
            return Ok(None);
        }
        parse(&cell).map(Some).ok_or_else(|| format!("line {} has `{cell:.24}`, not {what}", self.number))
    }

    /// It may be formatted as `1,234` or `12,00`.
    pub(super) fn count(&self, column: &str) -> Result<Option<u64>, String> {
        self.value(column, "a count", |cell| {
            let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(cell);
            whole_number(&whole.replace(',', "")).filter(|_| whole.split(',').skip(1).all(|group| group.len() == 3))
        })
    }

    pub(super) fn sites(&self, column: &str) -> Result<Vec<Cell>, String> {
        self.value(column, "sites such as r2c5 r10c9", Cell::parse_list).map(Option::unwrap_or_default)
    }

    /// Its green and red fluids, if it gives both.
    pub(super) fn fluids(&self) -> Option<[usize; 2]> {
        let [green, red] = ["green_fluids", "red_fluids"].map(|column| usize::try_from(self.count(column).ok()??).ok());
        Some([green?, red?])
    }

    /// One that a spreadsheet has spoilt is as good as none.
    pub(super) fn fingerprint(&self) -> Option<u128> {
        let digits = self.text("fingerprint");
        u128::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 32)
    }
}
