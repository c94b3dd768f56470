//! The list of saved work, for people.

use gridwave_base::printable;
use gridwave_search::Summary;
use unicode_width::UnicodeWidthStr;

use crate::words;

const COLUMNS: [&str; 8] = ["garden", "size", "best", "at most", "decided", "time", "date (UTC)", "id"];

pub(super) fn title(garden: &Summary) -> String {
    let question = (!garden.question.is_empty()).then(|| format!(" {:#}", garden.question));
    let shard = garden.shard.map(|shard| format!(" (shard {shard})"));
    let check = garden.cross_check.map(|engine| format!(" (--engine {})", engine.name()));
    let name = printable(garden.name.as_deref().unwrap_or("(no name)")).into_owned();
    [name].into_iter().chain(question).chain(shard).chain(check).collect()
}

fn row(garden: &Summary) -> [String; 8] {
    let size = |[rows, cols, sites, green, red]: [usize; 5]| format!("{rows} x {cols}, {sites} sites, {green} + {red}");
    let is_proved = garden.best == garden.upper_bound && garden.shard.is_none();
    let decided = |share| if is_proved { "proved".into() } else { words::percent_or_all(share) };
    let cells = [
        Some(title(garden)),
        garden.size.map(size),
        Some(garden.best.to_string()),
        Some(garden.upper_bound.to_string()),
        garden.share_decided.map(decided),
        garden.time.map(|time| words::time(time.as_secs_f64())),
        garden.date_text().map(|date| date[..16].replace('T', " ")),
        garden.fingerprint.map(Summary::id_of),
    ];
    cells.map(|cell| cell.unwrap_or("-".into()))
}

pub(super) fn table(gardens: &[Summary]) -> String {
    let header = (!gardens.is_empty()).then(|| COLUMNS.map(String::from));
    let rows: Vec<_> = header.into_iter().chain(gardens.iter().map(row)).collect();
    let widths: [_; 8] = std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; 8]| {
        let padded =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.width())));
        format!("{}\n", padded.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}
