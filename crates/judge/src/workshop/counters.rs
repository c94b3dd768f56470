//! Putting counters into a source in C, C++, Java or JavaScript, without moving any of its lines.
//!
//! One goes before each statement of a block, and one into each condition of an `if`, a `while` or a `for`:
//!
//! ```text
//! while (a < b) { step(); }   becomes   while (hit(0), a < b) { hit(1); step(); }
//! ```
//!
//! The source is not parsed, so a rare one no longer builds, and then has no counts.

use crate::submission::code::tokens;

/// No statement can go before these.
const NO_STARTS: [&str; 11] =
    ["else", "while", "catch", "finally", "case", "default", "super", "this", "instanceof", "in", "of"];

/// An open bracket.
#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    /// A block of statements.
    Block,
    /// The head of a `for`, before its first semicolon.
    For,
    /// The arguments of a `new`, after which a brace starts a class.
    New,
    Other,
}

fn is_word(token: &str) -> bool {
    token.starts_with(|char: char| char.is_alphabetic() || char == '_')
}

/// `text` with counters. `hit` gives the call that counts for a line, and `and` joins that to a condition.
pub(super) fn with_counters(text: &str, and: &str, mut hit: impl FnMut(usize) -> String) -> String {
    let offset = |token: &str| token.as_ptr() as usize - text.as_ptr() as usize;
    let is_directive = |token: &&str| {
        text[..offset(token)].rsplit('\n').next().is_some_and(|start| start.trim_start().starts_with('#'))
            || *token == "#"
    };
    let tokens: Vec<&str> = tokens(text).filter(|token| !is_directive(token)).collect();
    let token = |at: usize, shift: isize| {
        at.checked_add_signed(shift).and_then(|at| tokens.get(at)).copied().unwrap_or_default()
    };
    let (mut counted, mut copied, mut line) = (String::new(), 0, 1);
    let (mut open, mut closed, mut is_condition) = (Vec::new(), Bracket::Other, false);
    for (at, &own) in tokens.iter().enumerate() {
        let before = token(at, -1);
        let follows_a_statement = matches!(before, ";" | "{") || before == "}" && closed == Bracket::Block;
        let is_statement = open.last() == Some(&Bracket::Block)
            && follows_a_statement
            && is_word(own)
            && (!NO_STARTS.contains(&own) || own == "this" && token(at, 1) == ".");
        // A declaration cannot follow a counter, and Java tells by `true` that a loop does not end.
        let is_declaration =
            matches!(own, "auto" | "const") || is_word(own) && is_word(token(at, 1)) && token(at, 2) == "=";
        let can_count = is_condition
            && !is_declaration
            && (and == "," || !matches!(own, ";" | "true"))
            && text[..offset(own)].trim_end().ends_with(before);
        if is_statement || can_count {
            let skipped = &text[copied..offset(own)];
            line += skipped.matches('\n').count();
            counted.extend([
                skipped,
                &hit(line),
                if is_statement { ";" } else { and },
                if own == ";" { "1" } else { "" },
            ]);
            copied = offset(own);
        }
        is_condition = own == "(" && matches!(before, "if" | "while");
        match own {
            "(" if before == "for" => open.push(Bracket::For),
            "(" if tokens[..at]
                .iter()
                .rev()
                .take_while(|token| is_word(token) || matches!(**token, "<" | ">" | "." | "[" | "]"))
                .any(|&token| token == "new") =>
            {
                open.push(Bracket::New)
            }
            "(" | "[" => open.push(Bracket::Other),
            "{" => {
                let is_block = match before {
                    ")" => closed != Bracket::New,
                    ">" => matches!(token(at, -2), "=" | "-"),
                    _ => {
                        matches!(before, "else" | "do" | "try" | "finally" | "const")
                            || before.ends_with("Exception") && token(at, -2) != "extends"
                    }
                };
                open.push(if is_block { Bracket::Block } else { Bracket::Other });
            }
            ")" | "]" | "}" => closed = open.pop().unwrap_or(Bracket::Other),
            ";" if open.pop_if(|bracket| *bracket == Bracket::For).is_some() => {
                open.push(Bracket::Other);
                is_condition = true;
            }
            _ => {}
        }
    }
    counted + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statements_and_conditions_get_counters_and_nothing_else_does() {
        let table = [
            (
                "int d[] = {a, b}; struct P { int x; P() { x = 1; } };",
                "int d[] = {a, b}; struct P { int x; P() { <1>;x = 1; } };",
            ),
            (
                "f() {\nfor (i = 0; i < n; i++) if (a) b(); else c();\nd(); }",
                "f() {\n<2>;for (i = 0; <2>,i < n; i++) if (<2>,a) b(); else c();\n<3>;d(); }",
            ),
            (
                "f() { do { a(); } while (b); while (true) {} for (;;); }",
                "f() { <1>;do { <1>;a(); } while (<1>,b); while (<1>,true) {} <1>;for (;<1>,1;); }",
            ),
            (
                "#define F(i) for (;i;) { a; }\nf() { switch (a) { case 1: b; } }",
                "#define F(i) for (;i;) { a; }\nf() { <2>;switch (a) { case 1: b; } }",
            ),
            (
                "f() { g(new C<P>() { int h() { if (auto x = y) z; } }); }",
                "f() { <1>;g(new C<P>() { int h() { <1>;if (auto x = y) z; } }); }",
            ),
        ];
        for (text, counted) in table {
            assert_eq!(with_counters(text, ",", |line| format!("<{line}>")), counted);
        }
    }
}
