//! The HTML report.

use serde_json::{Value, json};

use crate::support::{Shell, lacks};

fn percent_decoded(text: &str) -> Vec<u8> {
    let (plain, escaped) = text.split_once('%').unwrap();
    let decoded = escaped
        .split('%')
        .flat_map(|part| [u8::from_str_radix(&part[..2], 16).unwrap()].into_iter().chain(part[2..].bytes()));
    plain.bytes().chain(decoded).collect()
}

#[test]
fn in_a_browser_it_sorts_filters_and_opens_a_failure_whose_name_is_markup() {
    if lacks("chromium") {
        return;
    }
    let (shell, name) = (Shell::new(), "z<img src=x onerror=ran=1><!--<script>.in");
    shell.write("t/a.in", "1 2\nLL\n");
    shell.write("t/large.in", "2 9\nLL.......\n.........\n");
    shell.write(&format!("t/{name}"), "1 4\nLXXL\n");
    shell.write("p.sh", "grep -q X && echo '</script><b>7' || echo 0");
    shell.out(1, "gridwave judge t --run 'sh p.sh' --run 'gridwave solve' --time-limit 20s --html report.html");
    let page = shell.out(
        0,
        r#"{ cat report.html; echo '<script>'; cat fixtures/drive-report.js; echo '</script>'; } > driven.html
        test "$(id -u)" = 0 && as_root=--no-sandbox
        chromium --headless $as_root --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --user-data-dir=profile --dump-dom "file://$PWD/driven.html""#,
    );
    let title = page.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0;
    assert_eq!(
        serde_json::from_slice::<Value>(&percent_decoded(title)).unwrap(),
        json!({
            "first": name, "largest": "large.in", "filtered": 2, "opened": format!("t/{name}"),
            "facts": ["WA", "1", "</script><b>7"], "images": ["data:image/png"], "gridCells": 6, "markupRan": false,
        })
    );
}

#[test]
fn ten_thousand_failures_make_a_small_page_that_loads_nothing() {
    let shell = Shell::new();
    shell.write("many.in", (0..10_000).map(|number| format!("1 4\nLXXL\n{}\n", number + 2)).collect::<String>());
    shell.out(1, "gridwave verify many.in --html report.html");
    let page = String::from_utf8(shell.read("report.html")).unwrap();
    assert!(page.len() < 5_000_000 && page.contains("many.in#10000") && !page.contains("://"));
}
