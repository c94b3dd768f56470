//! The files of a Kattis problem package besides its cases.

use std::collections::HashSet;

use gridwave_core::Kind;

/// Each with its path in the package.
pub(crate) fn files(kind: Kind) -> [(&'static str, String); 4] {
    let (name, megabytes, statement, solution) = match kind {
        Kind::Lake => ("Swan Lake", 256, include_str!("lake.tex"), include_str!("lake.cpp")),
        Kind::Garden => ("The Garden", 512, include_str!("garden.tex"), include_str!("garden.cpp")),
    };
    [
        ("problem.yaml", format!("name: {name}\nlimits:\n  memory: {megabytes}\n")),
        ("problem_statement/problem.en.tex", statement.into()),
        ("input_validators/validate.py", format!("{}\n\nmain({kind})\n", include_str!("validate.py"))),
        ("submissions/accepted/solution.cpp", solution.into()),
    ]
}

/// The name of `case` without its folder and extension, in the characters that a package allows, and unlike those `taken`.
pub(crate) fn stem(case: &str, taken: &mut HashSet<String>) -> String {
    let (file, number) =
        case.rsplit_once('#').filter(|(_, number)| number.parse::<u32>().is_ok()).unwrap_or((case, ""));
    let file = file.rsplit('/').next().unwrap_or(file).trim_end_matches(".gz");
    let own = format!("{}-{number}", file.strip_suffix(".in").or(file.strip_suffix(".txt")).unwrap_or(file));
    let plain: String = own
        .chars()
        .take(100)
        .map(|char| if char.is_ascii_alphanumeric() || char == '_' { char } else { '-' })
        .collect();
    let plain = Some(plain.trim_matches(['-', '_'])).filter(|plain| !plain.is_empty()).unwrap_or("case");
    let mut names = (1..).map(|count| if count == 1 { plain.into() } else { format!("{plain}-{count}") });
    names.find(|name: &String| taken.insert(name.to_lowercase())).expect("some number is free")
}
