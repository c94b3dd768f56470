//! Folders as people keep them.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use gridwave_batch::{AnswerWriter, Batch, Suite};
use tempfile::TempDir;

use crate::support::{folder, lake, verdicts};

/// An input's path and its answer's, with `#` for the case's number.
const LAYOUTS: &[(&str, &str)] = &[
    ("#.in", "#.out"),
    ("data/secret/#.in", "data/secret/#.ans"),
    ("in#", "out#"),
    ("input/input#.txt", "output/output#.txt"),
    ("task.in.#", "task.out.#"),
    ("task.in#", "task.ou#"),
    ("input_#.txt", "output_#.txt"),
    ("testcases/#/input.txt", "testcases/#/output.txt"),
    ("i0#.txt", "o0#.txt"),
    ("tests/0#", "tests/0#.a"),
    ("input#.txt", "input#.txt.a"),
    ("#.in.txt", "#.in.a.txt"),
    ("in/#.txt", "out/#.txt"),
    ("TEST00#/task.INP", "TEST00#/task.OUT"),
    ("Inputs/#.txt", "Answers/#.txt"),
    ("case#_input.txt", "case#_expected.txt"),
    ("sampleInput#.txt", "sampleOutput#.txt"),
    ("test_in/#.in", "test_out/#.out"),
    ("입력#.txt", "출력#.txt"),
    ("a#.txt", "a#.ans"),
    ("no-answer-#.in", "no-answer-#.out"),
    ("C++/백준 [3197]/a,b#.in", "C++/백준 [3197]/a,b#.out"),
];

fn two_cases(&(input, answer): &(&str, &str)) -> Vec<(String, String)> {
    let named = |pattern: &str, number: usize| pattern.replace('#', &number.to_string());
    (1..=2)
        .flat_map(|number| [(named(input, number), lake(number)), (named(answer, number), format!(" {number}\r\n"))])
        .collect()
}

fn write_answers(root: &TempDir) -> Vec<PathBuf> {
    let suite = Suite::find([root.path()]);
    let mut writer = AnswerWriter::new(&suite);
    Batch::default().run(&suite).unwrap().iter().filter_map(|record| writer.add(record)).map(Result::unwrap).collect()
}

#[test]
fn every_layout_pairs_in_a_folder_in_a_zip_and_from_a_named_input() {
    for layout in LAYOUTS {
        let files = two_cases(layout);
        let root = folder(files.clone());
        let expected = [format!("{} AC", files[0].0), format!("{} AC", files[2].0)];
        assert_eq!(verdicts(&root, &[""]), expected);
        assert_eq!(verdicts(&root, &[&files[0].0]), expected[..1]);

        let mut zip = zip::ZipWriter::new(fs::File::create(root.path().join("all.zip")).unwrap());
        for (name, content) in files.iter().chain([&("__MACOSX/._1.in".into(), "junk".into())]) {
            zip.start_file(name.as_str(), zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
        assert_eq!(verdicts(&root, &["all.zip"]), expected.map(|line| format!("all.zip/{line}")));
    }
}

#[test]
fn missing_answers_are_written_as_the_layout_would_have_them() {
    for layout in LAYOUTS {
        let mut files = two_cases(layout);
        let (missing, _) = files.pop().unwrap();
        let root = folder(files.clone());
        assert_eq!(write_answers(&root), [root.path().join(&missing)]);
        assert_eq!(fs::read_to_string(root.path().join(missing)).unwrap(), "2\n");
        assert_eq!(fs::read_to_string(root.path().join(&files[1].0)).unwrap(), files[1].1);
    }
}

#[test]
fn answers_written_with_no_example_are_found_again() {
    for layout in LAYOUTS {
        let root = folder(two_cases(layout).into_iter().step_by(2));
        assert_eq!(write_answers(&root).len(), 2, "{layout:?}");
        assert!(verdicts(&root, &[""]).iter().all(|line| line.ends_with(" AC")), "{layout:?}");
    }
}

#[test]
fn clutter_is_passed_over_and_doubts_are_told() {
    let (one, two) = (lake(1), lake(2));
    let inline = format!("{one}7\n");
    let root = folder([
        ("10.in", &*inline),
        ("10.ans", "1"),
        ("10.out", "7"),
        ("2.in", "oops"),
        ("3.in", &*one),
        ("3.out", "one"),
        ("4.out", "4"),
        ("mine.txt", &*two),
        ("notes.md", &*two),
        ("todo.txt", "try 2 swans"),
        ("2.in.bak", &*two),
        (".hidden/1.in", &*two),
        ("input.cpp", "int main() {}"),
        ("a.out", "\x7fELF\0\0\0"),
    ]);
    assert_eq!(
        verdicts(&root, &[""]),
        ["2.in INVALID", "3.in INVALID", "10.in AC", "mine.txt UNCHECKED", "4.out MISSING"]
    );
    assert_eq!(verdicts(&root, &["notes.md"]), ["notes.md UNCHECKED"]);
    let suite = Suite::find([root.path()]);
    assert_eq!(suite.passed_over(), 7);
}

#[test]
fn an_answer_with_no_input_counts_if_it_is_named_as_its_neighbours_are() {
    let table = [
        ("1.in", "1.out", "big.OUT", true),
        ("1.in", "1.out", "other/2.out", true),
        ("1.in", "1.out", "output.txt", false),
        ("1.in", "1.out", "slurm-8812.out", false),
        ("1.in", "1.ans", "2.out", false),
        ("1.in", "notes", "2.out", true),
        ("input1.txt", "output1.txt", "output2.txt", true),
        ("input1.txt", "output1.txt", "output.txt", false),
        ("input/1.txt", "output/1.txt", "output/2.txt", true),
        ("1/input.txt", "1/output.txt", "2/output.txt", true),
        ("01", "01.a", "02.a", true),
    ];
    for (input, answer, lone, counts) in table {
        for (text, is_an_answer) in [("7\n", true), ("try 7 swans\n", false)] {
            let root = folder([(input, &*lake(1)), (answer, "1"), (lone, text)]);
            let suite = Suite::find([root.path()]);
            let found = [suite.gaps().count(), suite.warnings().len()];
            assert_eq!(
                found,
                [is_an_answer && counts, is_an_answer && !counts].map(usize::from),
                "{lone} beside {answer}"
            );
        }
    }
}

#[test]
fn the_answers_of_a_folder_that_has_no_input_left_are_each_others_neighbours() {
    let root = folder([("1.in", &*lake(1)), ("1.out", "1"), ("secret/1.ans", "1"), ("secret/2.ans", "2")]);
    assert_eq!(verdicts(&root, &[""]), ["1.in AC", "secret/1.ans MISSING", "secret/2.ans MISSING"]);
}

#[test]
fn what_windows_attaches_to_a_file_is_no_case_even_if_it_is_named() {
    let streams = ["1.in\u{f03a}Zone.Identifier", "1.outZone.Identifier", "1.in\u{f03a}com.dropbox.attrs"];
    let files = [("1.in", lake(3)), ("1.out", "3.0".into()), ("2.in", lake(2) + "2.00\n")];
    let root = folder(files.into_iter().chain(streams.map(|name| (name, "[ZoneTransfer]\r\n".into()))));
    assert_eq!(verdicts(&root, &[""]), ["1.in AC", "2.in AC"]);
    assert_eq!(verdicts(&root, &[&["1.in"][..], &streams].concat()), ["1.in AC"]);
}

#[test]
fn names_that_look_alike_keep_their_own_answers() {
    let stems = ["1-2", "1_2", "a", "i", "o", "ok", "ans", "out", "sample/1", "secret/1", "01", "1"];
    let files = stems
        .iter()
        .zip(1..)
        .flat_map(|(stem, number)| [(format!("{stem}.in"), lake(number)), (format!("{stem}.out"), number.to_string())]);
    let found = verdicts(&folder(files), &[""]);
    assert!(found.len() == stems.len() && found.iter().all(|line| line.ends_with(" AC")), "{found:?}");
}

#[test]
fn layouts_that_share_a_folder_keep_their_own_answers() {
    let pairs = [
        ("1.in", "1.out"),
        ("input1.txt", "output1.txt"),
        ("in1.txt", "out1.txt"),
        ("i1.txt", "o1.txt"),
        ("input/1.txt", "output/1.txt"),
        ("task.in.c", "task.out.c"),
        ("readme.in", "readme.out"),
    ];
    let files = pairs
        .iter()
        .zip(1..)
        .flat_map(|(&(input, answer), number)| [(input, lake(number)), (answer, number.to_string())]);
    let found = verdicts(&folder(files), &[""]);
    assert!(found.len() == pairs.len() && found.iter().all(|line| line.ends_with(" AC")), "{found:?}");
}

#[test]
fn appended_and_decomposed_names_pair_and_long_notes_hide_no_case() {
    let (input, output) = (
        "\u{110b}\u{1175}\u{11b8}\u{1105}\u{1167}\u{11a8}3.txt",
        "\u{110e}\u{116e}\u{11af}\u{1105}\u{1167}\u{11a8}3.txt",
    );
    let late = "a long note\n".repeat(5000) + &lake(1) + "1\n";
    let root = folder([
        ("1.in", lake(1)),
        ("1.in.a", "1".into()),
        ("2.in", lake(2)),
        ("2.in.a", lake(2) + "2"),
        (input, lake(3)),
        (output, "3".into()),
        ("mine.txt", late),
    ]);
    assert_eq!(
        verdicts(&root, &[""]),
        ["1.in AC".into(), "2.in UNCHECKED".into(), "2.in.a AC".into(), "mine.txt AC".into(), format!("{input} AC")]
    );
}

#[test]
fn overlapping_arguments_give_each_case_once() {
    let root = folder(two_cases(&("t/#.in", "t/#.out")));
    assert_eq!(verdicts(&root, &["t/1.in", "t", "t/../t", "", "t/1.out"]), ["t/1.in AC", "t/2.in AC"]);
}

#[cfg(target_os = "linux")]
#[test]
fn odd_files_neither_stop_nor_hang_a_run() {
    use std::os::unix::{ffi::OsStrExt, fs::symlink};
    let root = folder([(std::ffi::OsStr::from_bytes(b"t/\xff.in"), lake(1))]);
    symlink("..", root.path().join("t/up")).unwrap();
    symlink("self.in", root.path().join("t/self.in")).unwrap();
    symlink("t", root.path().join("alias")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(root.path().join("t/pipe.in")).status().unwrap().success());
    assert_eq!(verdicts(&root, &[""]), ["t/\\xFF.in UNCHECKED", "t/self.in INVALID"]);
    assert_eq!(verdicts(&root, &["t/pipe.in"]), ["t/pipe.in INVALID"]);
}

#[test]
fn a_broken_case_in_a_file_of_any_name_is_invalid() {
    let root = folder([("mine.txt", "1 4\nLX?L\n"), ("scores.txt", "2 4\nLuck\n")]);
    assert_eq!(verdicts(&root, &[""]), ["mine.txt INVALID"]);
}
