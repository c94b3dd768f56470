//! One file, saved or pasted in an ordinary way.

use gridwave_batch::{Batch, Suite};
use gridwave_cases::Input;
use gridwave_core::{Kind, Problem, Reader};
use gridwave_core::{Recipe, Shape};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const GARDEN: &str = "4 5 1 2\n2 1 1 0 2\n1 1 1 1 1\n1 0 2 1 1\n1 1 1 1 2\n";
const LAKE: &str = "3 6\nLXXX..\nXXXXXX\n..XXXL\n";

fn input(bytes: impl Into<Vec<u8>>) -> Input {
    Input::in_memory("case".into(), bytes.into())
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// Each case's answer, verdict and note.
fn outcome(bytes: impl AsRef<[u8]>) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let records = Batch::default().run(&Suite::find([file.path()])).unwrap();
    let line = |record: &gridwave_batch::Record| {
        format!("{} {} {}", record.answer.as_deref().unwrap_or(""), record.verdict, record.note())
    };
    records.iter().map(|record| line(record).trim().to_owned()).collect::<Vec<_>>().join(" / ")
}

#[test]
fn ordinary_forms_are_read() {
    let lakes = [
        format!("\u{feff}{}", LAKE.trim_end().replace('\n', "\r\n")),
        format!("\n  {}", LAKE.replace('\n', " \n\n  ")),
        LAKE.to_lowercase(),
        "3 6\nL X X X . .\nX X X X X X\n. . X X X L\n".into(),
        "## 5\n```\n1 6\nLXXXXL\n```\n".into(),
    ];
    lakes.iter().for_each(|text| assert_eq!(outcome(text), "2 UNCHECKED", "{text:?}"));
    assert_eq!(outcome(b"Gr\xf6\xdfe\n1 6\nLXXXXL\n"), "2 UNCHECKED");
    let ambiguous: [&[u8]; 3] = [b"1 9\n\x93LX\x85XXXL\x94\n", b"1 6\n\xa0\xa0LXXXXL\n", b"2 2 1 1\n2\xa01\n1\xa02\n"];
    for result in ambiguous.map(outcome) {
        assert!(result.starts_with("INVALID line 2") && result.ends_with("save the file as UTF-8"), "{result}");
    }
    assert_eq!(outcome([LAKE.as_bytes(), b"\xb4\xe4: 2"].concat()), "2 AC", "one Korean syllable is a label");
    let gardens: [Vec<u8>; 8] = [
        utf16(&format!("\u{feff}{GARDEN}"), u16::to_be_bytes),
        utf16(&format!("\u{feff}{}", GARDEN.replace('\n', "\r\n")), u16::to_le_bytes),
        [b"\xb9\xdd\xb7\xca\n", GARDEN.as_bytes()].concat(),
        GARDEN.replace(' ', "\u{a0}").into(),
        GARDEN.replace(' ', "\t").into(),
        GARDEN.replace(' ', ",").replacen('\n', ",\n", 1).into(),
        "4 5 1 2\n21102\n11111\n10211\n11112\n".into(),
        GARDEN.replace('\n', " ").into(),
    ];
    gardens.iter().for_each(|bytes| assert_eq!(outcome(bytes), "5 UNCHECKED", "{bytes:?}"));
}

#[test]
fn answers_and_further_cases_are_found_by_structure() {
    assert_eq!(
        outcome(format!("예제 입력 1 \n{LAKE}예제 출력 1 \n2\n\n예제 입력 2 \n1 6\nLXXXXL\n예제 출력 2 \n2\n")),
        "2 AC / 2 AC"
    );
    assert_eq!(outcome(format!("[Input]\n{GARDEN}\n[Output]\n5\n")), "5 AC");
    assert_eq!(outcome(format!("-----\n{LAKE}\n2\n-----\n1 6\nLXXXXL\n3\n")), "2 AC / 2 WA");
    assert_eq!(
        outcome(format!("{LAKE}\n2 4\nLXX\nXXXL\n\n{GARDEN}")),
        "2 UNCHECKED / INVALID line 7 has 3 columns, not 4 / 5 UNCHECKED"
    );
}

#[test]
fn no_case_is_lost_to_a_broken_neighbour_and_no_row_or_label_is_mistaken() {
    let table = [
        ("@\n1x4\nL##L\n\n@", "UNCHECKED INVALID UNCHECKED"),
        ("@\n1 4 LOOOOL\n\n@", "UNCHECKED INVALID UNCHECKED"),
        ("@\n2 4 1\nL**X\n***L\n@", "UNCHECKED INVALID UNCHECKED"),
        ("@Case 2: 1 4 LXXL\n1\n", "UNCHECKED AC"),
        ("2 4 1 1\n2 1 1 2\n1 1 1 1\n\n2 2 1 1\n2 1\n1 1\n", "UNCHECKED INVALID"),
        ("3 4 1 1\n2 1 1 2\n1 1 1 1\n\n2 2 1 1\n2 1\n1 2\n", "INVALID UNCHECKED"),
        ("3 2 1 1\n2 1\n1 2\n\n1 2\nLL\n", "INVALID UNCHECKED"),
        ("2 3 1 1\n212\n111\n002\n", "INVALID"),
        ("2 3 1 1\n2 1 1\n1 2 1\n1 3 1\n", "INVALID"),
        ("2 4\nLXXX\nXXXL\nXX0X\n", "INVALID"),
        ("3 3\nLXX\nXXX\nXXL\nXX\n", "INVALID"),
        ("@My output: 2\nExpected output: 1\n", "AC"),
        ("@출력\n2\n정답\n1\n", "AC"),
        ("@My output\n2\n", "UNCHECKED"),
        ("@means: 7\n", "UNCHECKED"),
        ("@예제 출력 1\n복사\n1\n", "AC"),
        ("@Output\n~~~text\n**1**\n~~~\n", "AC"),
    ];
    for (text, expected) in table {
        let found = outcome(text.replace('@', "1 4\nLXXL\n"));
        let verdicts: Vec<_> =
            found.split(' ').filter(|word| ["AC", "WA", "UNCHECKED", "INVALID"].contains(word)).collect();
        assert_eq!(verdicts.join(" "), expected, "{text:?}: {found}");
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    let table = [
        ("2 4\nLXXXX\nXXXL\n", "2 UNCHECKED line 2 was cut to 4 columns"),
        ("3 3\nL...\nXXX.\nL...\n", "INVALID line 3 has 4 columns, not 3"),
        ("2 4\nLXXXX.\nXXXL\n", "INVALID line 2 has 6 columns, not 4"),
        ("2 4\nLXXX\nXXXXL\n", "INVALID line 3 has 5 columns, not 4, and a swan lies beyond them"),
        ("2 4\nLXX\nXXXL\n", "INVALID line 2 has 3 columns, not 4"),
        ("2 4\nLXXX\nXXXL\nXXXX\n", "INVALID line 4 is a third row, of 2 declared"),
        ("4 2\nLXXX\nXXXL\n", "INVALID line 1: the size looks swapped: the grid has 2 rows of 4 columns"),
        ("2 4\nLXXL\nXXXL\n", "INVALID line 1: the lake has 3 swans, not 2: at r1c1, r1c4 and r2c4"),
        ("LXXX\nXXXL\n", "INVALID line 1: the size line is missing"),
        ("2 2 2 1\n2 1\n1 2\n", "INVALID line 1: 3 fluids but 2 sites"),
        ("30000 30000\nLL\n", "INVALID line 1: 30000 x 30000 is over the limit of 400 million cells for a lake"),
        ("", "INVALID line 1: the input is empty"),
        (
            "\0\x01\x02",
            "INVALID line 1 is binary, or text in an encoding that cannot be told; save the whole file as UTF-8",
        ),
    ];
    table.iter().for_each(|(text, expected)| assert_eq!(outcome(text), *expected));
    let drenched = format!("200 200 15000 15000\n{}", format!("{}\n", "2 ".repeat(200)).repeat(200));
    assert!(outcome(drenched).ends_with("30000 fluids are over the limit of 20000"));
}

#[test]
fn numbers_notes_and_drawings_are_not_taken_for_answers_or_cases() {
    let table = [
        ("1\n@2\n@", "1 UNCHECKED / 1 UNCHECKED"),
        ("0\n@1\n\nInput\n@2\n-----\n@1\n", "1 UNCHECKED / 1 UNCHECKED / 1 AC"),
        ("1\n@1\n2\n@1\n", "1 AC / 1 AC"),
        ("1\n@Output\n2\n@", "1 WA / 1 UNCHECKED"),
        ("2\n@1\n@1\n", "1 AC / 1 AC"),
        (
            "7\n@8\n@9\n@",
            "1 UNCHECKED line 4 may be the next case's number, so it was not taken as the answer / 1 UNCHECKED / 1 UNCHECKED",
        ),
        ("2026 12\n\n@", "1 UNCHECKED line 1 has no grid below it, so it was taken for a note"),
        ("@1\n\n2026 12 25 9\nthanks\n2026 12\n", "1 AC line 5 has no grid below it, so it was taken for a note"),
        ("@1\n60 60 5 5\n", "1 AC / INVALID line 4: 60 rows declared, but after 0 the input ends"),
        ("1\n# a\n# b\n@2\n# a\n# b\n@", "1 UNCHECKED / 1 UNCHECKED"),
        ("1\n@2\nsome\nmore\nlines\n@3\n@", "1 UNCHECKED / 1 UNCHECKED / 1 UNCHECKED"),
        (
            "1\n@2\n@3\n",
            "1 UNCHECKED / 1 UNCHECKED line 7 may be the next case's number, so it was not taken as the answer",
        ),
        ("1\n@2\n", "1 WA"),
        ("2\n@3\n@1\n", "1 WA / 1 AC"),
        ("3\n@4\n@2\n@3\n", "1 WA / 1 WA / 1 WA"),
        ("L X X L   L . . L\nX X X X   . X X .\n\n2 2 1   2 1 0\n1 2 2   1 1 2\n\n@", "1 UNCHECKED"),
        ("@\nXX\n", "INVALID line 4 is a second row, of 1 declared"),
        ("@\n...\n", "1 UNCHECKED"),
        ("2 4 1 1\n2 1 1 2\n1 1 1 1\n101\n", "INVALID line 4 is a third row, of 2 declared"),
        ("@\n3 3\n", "1 UNCHECKED / INVALID line 4: 3 rows declared, but after 0 the input ends"),
        ("3 3\nto do\n", "INVALID line 1: 3 rows declared, but after 0 line 2 is not a row"),
        ("Day 1 and day 2:\nLXXX L.XX\nXXXL XX.L\n\nSample input 1\n@Sample output 1\n1\n", "1 AC"),
        ("2 5\nLXXXL\nXXXXX\n...\n", "INVALID line 4 is a third row, of 2 declared"),
    ];
    table
        .iter()
        .for_each(|(text, expected)| assert_eq!(outcome(text.replace('@', "1 4\nLXXL\n")), *expected, "{text:?}"));
    let (short, broken, whole) = ("2 2 1\n2 1\n1 2\n", "2 2 1 1\n2 1\n1 1\n", "2 2 1 1\n2 1\n1 2\n");
    for cases in [[short, broken, short], [broken, short, whole], [whole, short, short]] {
        assert_eq!(outcome(cases.concat()).split(" / ").count(), 3, "{cases:?}: {}", outcome(cases.concat()));
    }
}

#[test]
fn text_that_cannot_be_decoded_is_refused_by_its_line() {
    let (long, wide) = (format!("{}{LAKE}", "a note\n".repeat(1000)), utf16(&GARDEN.repeat(9), u16::to_le_bytes));
    for (bytes, line) in [
        ([LAKE.as_bytes(), &wide].concat(), 5),
        ([long.as_bytes(), &wide].concat(), 1005),
        ([b"\xff\xfe", &wide[..], LAKE.as_bytes()].concat(), 46),
        (wide.clone(), 1),
    ] {
        assert!(
            outcome(&bytes).starts_with(&format!("INVALID line {line} is binary, or text in an encoding")),
            "{}",
            outcome(&bytes)
        );
    }
}

#[test]
fn validation_reports_what_reading_forgives() {
    let found = |text: &str| input(text).departures(&Reader::default()).join("; ");
    assert_eq!([found(LAKE), found(GARDEN)], ["", ""]);
    let table = [
        (format!("\u{feff}{LAKE}"), "byte-order mark"),
        (LAKE.replace('\n', "\r\n"), "line 1 ends with a carriage return"),
        (LAKE.trim_end().into(), "line 4 has no final newline"),
        (LAKE.to_lowercase(), "line 2 has lower-case cells"),
        (format!("{LAKE}2\n"), "line 5 is not part of the case"),
        (format!("{LAKE}{LAKE}"), "line 5 starts another case"),
        ("2 4\nLXXXX\nXXXL\n".into(), "line 2 is longer than the size line declares"),
        (GARDEN.replace(' ', "\t"), "line 1 is not numbers with single spaces"),
        ("1 2 1 1\n2 2\n".into(), "the contest allows 2 to 50 rows, not 1"),
    ];
    table.iter().for_each(|(text, expected)| assert!(found(text).contains(expected), "{text:?}: {}", found(text)));
}

fn problems() -> impl Strategy<Value = Problem> {
    (prop::sample::select(&[Kind::Lake, Kind::Garden][..]), any::<u64>(), 0..100usize).prop_map(
        |(kind, seed, index)| {
            Recipe::new(Shape::all(kind)[0], seed).variation(Shape::all(kind), index, 9).make().unwrap()
        },
    )
}

fn one_of(texts: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    prop::sample::select(texts)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn saving_a_case_again_in_any_ordinary_way_changes_nothing(
        problem in problems(),
        space in one_of(&[" ", "\t", ",", ", ", ";", "\u{a0}", "  ", "\u{3000}"]),
        ending in one_of(&["\n", "\r\n", "\r", " \n", "\n\n", "\u{200b}\n", "\n    ", "\r\r\n"]),
        before in one_of(&["", "\u{feff}", "Input\n", "예제 입력 1\n", "```\n", "# case 3\n", "-----\n"]),
        after in one_of(&["", "\n", "\n```\n", "\n\nthanks!"]),
        lower_case: bool,
        encoding in 0..3,
    ) {
        let text = format!("{before}{}{after}", problem.to_string().trim_end().replace(' ', space).replace('\n', ending));
        let text = if lower_case { text.to_lowercase() } else { text };
        let bytes = match encoding {
            0 => text.clone().into_bytes(),
            1 => utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
            _ => utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        };
        let cases = input(bytes).cases(&Reader::default()).collect::<Vec<_>>();
        prop_assert_eq!(cases.len(), 1, "{:?}", text);
        prop_assert_eq!(cases[0].problem.as_ref().ok(), Some(&problem), "{:?}", text);
    }

    #[test]
    fn no_damage_makes_the_reader_panic(
        problem in problems(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), prop::sample::select(&b"0129 \n\r.XL#:-"[..])], 0..3usize), 1..8),
    ) {
        let mut bytes = problem.to_string().into_bytes();
        for (place, byte, replaced) in edits {
            let at = place.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + replaced), [byte]);
        }
        let (input, reader) = (input(bytes), Reader::default());
        let is_read = input.cases(&reader).all(|case| case.problem.is_ok());
        prop_assert!(is_read || !input.departures(&reader).is_empty());
    }
}
