//! The little that is read from a source's text before it is built.

use crate::language::{Language, Style};

/// How programs read their standard input.
const READING: &str = "input stdin STDIN open(0 read(0 readFileSync readline scanf cin getc gets fread mmap System.in";
/// What tests and checkers use, and a solution does not.
const TESTING: &str = "unittest pytest subprocess org.junit ProcessBuilder gtest catch2 doctest popen child_process \
    node:test setuptools testlib.h";

/// The words and marks of a source with C's comments and strings, without those.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let is_word = |char: char| char.is_alphanumeric() || matches!(char, '_' | '$');
            let first = rest.chars().next()?;
            let through =
                |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
            let (length, is_token) = match rest.as_bytes() {
                [b'/', b'/', ..] => (through("\n", 2), false),
                [b'/', b'*', ..] => (through("*/", 2), false),
                [b'\'', b'\\', _, b'\'', ..] => (4, false),
                [b'\'', _, b'\'', ..] => (3, false),
                [b'\\', b'"', ..] => (2, false),
                [b'"', inside @ ..] => {
                    let mut is_escaped = false;
                    let ends = |&byte: &u8| {
                        !std::mem::replace(&mut is_escaped, false) && {
                            is_escaped = byte == b'\\';
                            matches!(byte, b'"' | b'\n')
                        }
                    };
                    (inside.iter().position(ends).map_or(rest.len(), |end| end + 2), false)
                }
                _ if is_word(first) => (rest.find(|char| !is_word(char)).unwrap_or(rest.len()), true),
                _ => (first.len_utf8(), true),
            };
            let token;
            (token, rest) = rest.split_at(length);
            if is_token {
                return Some(token);
            }
        }
    })
}

pub(super) fn has_main(text: &str) -> bool {
    tokens(text).zip(tokens(text).skip(1)).any(|pair| pair == ("main", "("))
}

/// Whether a Java source starts at a `main()` without arguments.
pub(crate) fn has_bare_main(text: &str) -> bool {
    let tokens: Vec<&str> = tokens(text).collect();
    tokens.windows(4).any(|four| four == ["void", "main", "(", ")"])
}

pub(super) fn reads_input(text: &str) -> bool {
    READING.split(' ').any(|sign| text.contains(sign))
}

pub(super) fn is_for_testing(text: &str) -> bool {
    TESTING.split(' ').any(|sign| text.contains(sign))
}

/// The words by which `text` names the files and folders that it draws on.
pub(super) fn names_used<'t>(language: &Language, text: &'t str) -> Vec<&'t str> {
    if language.style == Style::Classes {
        let declared: Vec<&str> =
            tokens(text).zip(tokens(text).skip(1)).filter(|(word, _)| *word == "class").map(|(_, name)| name).collect();
        return tokens(text).filter(|token| !declared.contains(token)).collect();
    }
    let words = |line: &'t str| line.split(|char: char| !char.is_alphanumeric() && !matches!(char, '_' | '-'));
    let is_import = |line: &&'t str| {
        let is_comment = line.trim_start().starts_with(if language.is_python() { "#" } else { "//" });
        !is_comment && words(line).any(|word| matches!(word, "import" | "from" | "require" | "include" | "mod"))
    };
    text.lines().filter(is_import).flat_map(words).collect()
}

/// The names, without their folders, of the files that a C or C++ source includes.
pub(super) fn included(text: &str) -> impl Iterator<Item = &str> {
    let directives =
        text.lines().filter_map(|line| line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include"));
    directives.filter_map(|rest| rest.split(['"', '<', '>']).nth(1)?.rsplit(['/', '\\']).next())
}

/// The public class of a Java source, after which its file must be named.
pub(super) fn public_class(text: &str) -> Option<&str> {
    let (mut depth, mut is_public, mut is_name) = (0, false, false);
    tokens(text).find(|&token| {
        let was_name = std::mem::take(&mut is_name);
        match token {
            "{" => (depth, is_public) = (depth + 1, false),
            "}" => depth -= 1,
            "public" => is_public = depth == 0,
            "class" | "enum" | "interface" | "record" => is_name = is_public,
            _ => {}
        }
        was_name && token.starts_with(|char: char| char.is_alphabetic() || char == '_')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_strings_and_inner_classes_do_not_mislead() {
        let source = r#"// public class A {
            /* public class B */ class C { String s = "\" } public class D"; char c = '}'; public class E {} }
            public final class 백조 { public static void main (String[] a) {} }"#;
        assert_eq!((public_class(source), has_main(source)), (Some("백조"), true));
        assert_eq!(
            (public_class("class A { public class B {} }"), has_main("// main()\nint domain();")),
            (None, false)
        );
    }
}
