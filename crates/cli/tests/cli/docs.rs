//! The `console` examples in the README and the manual, run as they are written. A command that does
//! not exit with 0 says so, as in `# exits with 1`.

use crate::support::{Shell, checkout};

/// Whether `text` is `pattern`, in which `…` stands for anything.
fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once('…') {
        Some((start, rest)) => text
            .strip_prefix(start)
            .is_some_and(|text| (0..=text.len()).any(|at| text.get(at..).is_some_and(|text| matches(rest, text)))),
        None => pattern == text,
    }
}

/// Without the times, which vary, and the spaces at the ends of lines.
fn steady(text: &str) -> String {
    let line = |line: &str| {
        let words: Vec<&str> = line.trim_end().split(' ').collect();
        let is_unit = |word: &&str| matches!(word.trim_end_matches([':', ')', '.']), "ms" | "s");
        let kept = (0..words.len()).filter(|&at| !words[at..].iter().take(2).any(is_unit));
        kept.map(|at| words[at]).collect::<Vec<_>>().join(" ")
    };
    text.trim_end().lines().map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_examples_print_what_they_show() {
    let pages = std::fs::read_dir(checkout().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut examples = 0;
    for page in pages
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain(["README.md", "README.ko.md"].map(|name| checkout().join(name)))
    {
        let (shell, text) = (Shell::new(), std::fs::read_to_string(&page).unwrap());
        for block in text.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0) {
            for (command, shown) in
                block.split("\n$ ").skip(1).map(|example| example.split_once('\n').unwrap_or((example, "")))
            {
                let code = command.split_once("# exits with ").map_or(0, |(_, code)| code.parse().unwrap());
                shell.write(
                    ".example",
                    format!("set -eo pipefail\n{}", command.replace("cargo run --release --", "gridwave")),
                );
                let printed = shell.out(code, "bash .example 2>&1");
                assert!(
                    matches(&steady(shown), &steady(&printed)),
                    "{}: `{command}` printed:\n{printed}",
                    page.display()
                );
                examples += 1;
            }
        }
    }
    assert!(examples > 10);
}

#[test]
fn the_help_of_each_command_starts_with_its_summary() {
    let shell = Shell::new();
    let help = shell.out(0, "COLUMNS=999 gridwave --help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed.filter_map(|line| line.trim().split_once(' ')).collect();
    assert!(commands.len() > 10);
    for (command, summary) in commands.into_iter().filter(|(command, _)| *command != "help") {
        let own = shell.out(0, &format!("gridwave {command} --help"));
        assert!(own.starts_with(&summary.trim()[..12]), "{own}");
    }
}
