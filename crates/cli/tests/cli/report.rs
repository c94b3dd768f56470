//! The HTML report.

use serde_json::{Value, json};

use crate::support::{Shell, lacks};

/// What the JavaScript `steps` return, on `report.html`.
pub(crate) fn browse(shell: &Shell, steps: &str) -> Value {
    shell.write("steps.js", steps);
    serde_json::from_str(&shell.out(0, "node fixtures/browser.js report.html steps.js")).unwrap()
}

pub(crate) fn lacks_a_browser() -> bool {
    lacks("chromium") || lacks("node")
}

#[test]
fn it_sorts_filters_and_opens_a_failure_whose_name_is_markup() {
    if lacks_a_browser() {
        return;
    }
    let (shell, name) = (Shell::new(), "z<img src=x onerror=ran=1><!--<script>.in");
    let decomposed = "\u{1107}\u{1162}\u{11a8} large.in";
    shell.write("other.html", "");
    shell.write("t/a.in", "1 2\nLL\n");
    shell.write(&format!("t/{decomposed}"), "2 9\nLL.......\n.........\n");
    shell.write(&format!("t/{name}"), "1 4\nLXXL\n");
    shell.write("p.sh", "grep -q X && echo '</script><b>7' || echo 0");
    shell.out(1, "gridwave judge t --run 'sh p.sh' --time-limit 20s --html report.html");
    let steps = r##"
        const seen = { first: await see("texts('#cases .open')[0]"), filtered: [] };
        await see("one('#cases .open').click()");
        seen.opened = await see("texts('dialog[open] :is(h2, dt, dd)').slice(0, 9)");
        seen.image = await see("one('img').src.slice(0, 14)");
        await press("Escape");
        for (const click of [1, 2]) await see("all('#cases th button').find(button => button.textContent === 'Size').click()");
        seen.largest = await see("texts('#cases .open')[0]");
        for (const typed of ["백", "t/a.in:", "a.in ", "LAKE large", "large a.in"]) seen.filtered.push(await filter(typed));
        await filter("a.in");
        await open("other.html");
        await back();
        seen.afterBack = await see("[one('#filter').value, texts('#cases .open')]");
        seen.legend = await see("texts('#legend dd').map(meaning => meaning.split(':')[0])");
        return { ...seen, markupRan: await see("'ran' in window || all('b').length > 0") };"##;
    let facts = ["Program", "sh p.sh", "Verdict", "WA", "Expected answer", "1", "Program's answer", "</script><b>7"];
    assert_eq!(
        browse(&shell, steps),
        json!({
            "first": name, "opened": ([&[&*format!("t/{name}")], &facts[..]].concat()), "image": "data:image/png",
            "largest": decomposed, "filtered": [[decomposed], ["a.in"], ["a.in"], [decomposed], []],
            "afterBack": ["a.in", ["a.in"]], "legend": ["wrong answer", "accepted"], "markupRan": false,
        })
    );
}

#[test]
fn the_headline_says_what_was_not_read_run_or_checked() {
    if lacks_a_browser() {
        return;
    }
    let shell = Shell::new();
    shell.write("right.in", "1 4\nLXXL\n1\n".repeat(3));
    shell.write("bare.in", "1 4\nLXXL\n");
    shell.write("bad.in", "1 4\nLXXX\n");
    shell.write("cut.zip", "PK\x03\x04");
    shell.write("empty/notes.md", "");
    let runs = [
        (0, "verify right.in", "3 cases, all accepted"),
        (2, "verify right.in cut.zip", "4 cases: 1 not read, 3 accepted"),
        (1, "verify bare.in bad.in", "2 cases: 1 failed (1 invalid), 1 not checked"),
        (1, "judge right.in --run 'echo 0' --fail-fast", "3 cases: 1 failed, 2 not run"),
        (2, "verify empty", "Nothing was run"),
        (2, "judge right.in --run empty", "3 cases: 3 not run"),
    ];
    for (number, (code, command, _)) in runs.into_iter().enumerate() {
        shell.out(code, &format!("gridwave {command} --html {number}.html"));
    }
    shell.write("report.html", "");
    let steps = "const seen = [];
        for (const page of '012345') seen.push(await open(page + '.html').then(() => see('texts(\"h1\")[0]')));
        return seen;";
    assert_eq!(browse(&shell, steps), json!(runs.map(|(.., headline)| headline)));
}

#[test]
fn a_class_can_be_read_by_keyboard_and_on_a_phone() {
    if lacks_a_browser() {
        return;
    }
    let shell = Shell::new();
    shell.write("tests/with a long name.in", "1 4\nLXXL\n1\n".repeat(60));
    // Each run has a traceback of its own, and there is no room for all.
    shell.write(
        "p.sh",
        "yes \"$1 $$ <<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<\" | head -n 20 >&2; exit 1",
    );
    let class: String = (1..10).map(|student| format!(" --run 'sh p.sh student{student}'")).collect();
    shell.out(1, &format!("gridwave judge tests {class} --run 'echo 1' --time-limit 20s --html report.html"));
    let steps = r##"
        const isFocusSeen = () => see("isSeen(document.activeElement)");
        const seen = { lastHeading: await see("texts('#grid thead th').pop()"), tabs: 0, isFocusSeen: [] };
        // The ten grades are links, and the whole grid is one stop.
        await press("Tab", 11);
        await press("ArrowRight", 8);
        await press("Enter");
        seen.firstTraceback = await see("texts('dialog dd').pop().slice(0, 8)");
        await press("Escape");
        for (const key of ["Tab", "Enter"]) await press(key);
        seen.afterMore = await see("document.activeElement.closest('tr').sectionRowIndex");
        await press("ArrowDown", 9);
        await press("Enter");
        seen.lastRun = await see("[texts('dialog dd').pop(), texts('figcaption')[0]].map(words => words.slice(0, 24))");
        await press("Escape");
        for (let row = 0; row < 40; row++) await press("ArrowUp").then(async () => seen.isFocusSeen.push(await isFocusSeen()));
        while (seen.tabs < 9 && !await see("document.activeElement.id === 'filter'")) await press("Tab").then(() => seen.tabs++);
        await see("all('#cases .open')[90].focus()");
        for (let row = 0; row < 40; row++) await press("ArrowUp").then(async () => seen.isFocusSeen.push(await isFocusSeen()));
        seen.isHeaderSeen = await see("isSeen(one('#cases th'))");

        await resize(375);
        seen.phone = await see(`one('.frame').scrollLeft = 999; [
            document.documentElement.scrollWidth <= innerWidth,
            ...['#totals .passed', '#grid tbody tr:nth-child(30) th', '#cases .open'].map(one).map(part => (part.scrollIntoView({ block: 'center' }), isSeen(part))),
            all('#lake-plot text').length > 3 && all('#lake-plot text').every(label => label.getBoundingClientRect().height >= 12),
        ]`);
        return { ...seen, isFocusSeen: seen.isFocusSeen.every(Boolean) };"##;
    assert_eq!(
        browse(&shell, steps),
        json!({
            "lastHeading": "echo 1", "firstTraceback": "student9", "afterMore": 50, "tabs": 1,
            "lastRun": ["Left out, to keep this p", "No picture. Only 50 fail"],
            "isFocusSeen": true, "isHeaderSeen": true, "phone": [true, true, true, true, true],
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

#[test]
fn back_and_reload_keep_the_view_and_a_pasted_path_is_found() {
    if lacks_a_browser() {
        return;
    }
    let shell = Shell::new();
    shell.write("t/a-rather-short-name.in", "1 4\nLXXL\n1\n".repeat(450));
    shell.write("t/g.in", "2 2 1 1\n2 1\n1 2\n2\n");
    shell.write("e.csv", "case,answer\nt/g.in,2\nt/lost.in,1\n");
    shell.out(1, "gridwave verify t --expected e.csv --html report.html");
    let steps = r##"
        const seen = { headline: await see("texts('h1')[0]"), made: await see("/^Made on 2/.test(texts('#made')[0])") };
        seen.plots = await see("['lake', 'garden'].map(problem => all(`#${problem}-plot text`).pop().textContent.split(' ')[0])");
        await see("one('#more').click()");
        await loading(() => send("Page.reload"));
        seen.rows = await see("all('#cases .open').length");
        await see("one('#cases .open').click()");
        await see("new Promise(done => { addEventListener('popstate', done); history.back(); })");
        seen.afterBack = await see("[one('#detail').open, all('#cases .open').length]");
        await resize(1280);
        seen.isOnOneLine = await see("one('#cases .open').offsetHeight < 30");
        await resize(375);
        seen.fits = await see("document.documentElement.scrollWidth <= innerWidth");
        seen.found = [await filter("./t/g.in"), await filter("/home/me/t/g.in")];
        return seen;"##;
    assert_eq!(
        browse(&shell, steps),
        json!({
            "headline": "452 cases: 1 missing, 451 accepted", "made": true, "plots": ["cells", "placements"], "rows": 400,
            "afterBack": [false, 400], "isOnOneLine": true, "fits": true, "found": [["g.in"], ["g.in"]],
        })
    );
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_batch_shows_its_bounds_and_missing_cases_push_nothing_away() {
    if lacks_a_browser() {
        return;
    }
    let shell = Shell::new();
    shell.write("t/a-lake-with-a-rather-long-name.in", "1 4\nLXXL\n1499\n");
    shell.write("t/small.in", "2 2 1 1\n2 1\n1 2\n2\n");
    shell.write("t/small-too.in", "2 2 1 1\n2 1\n1 2\n");
    (0..3000).for_each(|number| shell.write(&format!("t/{number}.out"), "1"));
    shell.endless_garden("t/z.in");
    let batch = shell.start("exec gridwave batch t -q -o r.csv --html report.html 2> log");
    crate::support::wait_until(|| shell.text("r.csv.journal").contains("search"));
    assert_eq!(crate::support::interrupt(batch).code, 130);
    let steps = r##"
        const seen = { headline: await see("texts('h1')[0]"), isNear: await see("one('#cases').offsetTop < 2000") };
        // The widest verdict is then in the table too.
        await filter(".in");
        await resize(375);
        seen.expected = await see("const cell = all('#cases td').find(cell => cell.textContent === '1499'); cell.scrollIntoView({ block: 'center', inline: 'start' }); scrollTo(0, scrollY); isSeen(cell)");
        seen.fits = await see("document.documentElement.scrollWidth <= document.documentElement.clientWidth");
        await resize(1200);
        for (const column of ["Best", "Upper bound"]) {
            for (const click of [1, 2]) await see(`all('#cases th button').find(button => button.textContent === '${column}').click()`);
            seen[column] = await see("texts('#cases .open').slice(0, 1)");
        }
        return seen;"##;
    assert_eq!(
        browse(&shell, steps),
        json!({
            "headline": "Interrupted. 3,004 cases: 1 failed, 1 not proved, 3,000 missing, 1 not checked, 1 accepted",
            "isNear": true, "expected": true, "fits": true, "Best": ["z.in"], "Upper bound": ["z.in"],
        })
    );
}

#[test]
fn a_searchs_page_says_whether_it_is_proved_and_why_it_stopped() {
    let shell = Shell::new();
    shell.endless_garden("huge.in");
    let table = [
        (0, "fixtures/garden.in", ["<h1>15 flowers, proved</h1>", "The best placement found"]),
        (0, "fixtures/garden.in --shard 1/2 -o p", ["<h1>Not proved: at least 15,", "Shard 1/2 is finished"]),
        (0, "huge.in --target 5", ["<h1>Not proved", "It stopped at its target of 5"]),
        (3, "huge.in --time-limit 600ms", ["<h1>Not proved", "Its time limit stopped it, with 0.0% of it decided"]),
        (3, "huge.in --time-limit 50ms --heuristic", ["<h1>Not proved", "Only the local search ran"]),
    ];
    for (code, arguments, words) in table {
        shell.out(code, &format!("gridwave search {arguments} --fresh --html s.html"));
        let page = shell.text("s.html");
        assert!(words.iter().all(|words| page.contains(words)) && !page.contains("99.9%"), "{arguments}");
        assert_ne!(page.contains("<svg"), page.contains("too short for a plot"), "{arguments}");
    }
}

#[test]
fn a_classs_page_counts_students_and_leads_to_their_runs() {
    if lacks_a_browser() || lacks("python3") {
        return;
    }
    let shell = Shell::new();
    shell.write("t.in", "1 4\nLXXL\n1\n".repeat(59) + "1 2\nLL\n0\n");
    shell.write("class/broken.py", "print(");
    shell.write("class/essay.pdf", "");
    shell.write("class/wrong.py", "print(1)");
    shell.out(2, "gridwave judge t.in --run class --html report.html --time-limit 20s");
    let steps = r##"
        const seen = { headline: await see("texts('h1')[0]"), first: await see("texts('#cases .open')[0]") };
        await see("one('#cases .open').click()");
        seen.isDrawn = await see("all('dialog img').length");
        await press("Escape");
        seen.hidden = await see("/^3 of 3 programs and \\d+ of 60 cases/.test(texts('#grid-shown')[0])");
        await see("all('#grades .open')[1].click()");
        return { ...seen, shown: await see("[...new Set(texts('#cases .name'))]") };"##;
    assert_eq!(
        browse(&shell, steps),
        json!({ "headline": "3 students: 2 failed, 1 not judged", "first": "t.in#60", "isDrawn": 1, "hidden": true, "shown": ["essay.pdf"] })
    );
}

#[test]
fn the_audits_page_says_whether_it_passed_and_what_was_added() {
    let shell = Shell::new();
    shell.out(1, "mkdir t; cp datasets/examples/lake.* t; gridwave audit t --html a.html");
    let page = shell.text("a.html");
    assert!(page.contains("<h1>The audit fails. --fix adds") && page.contains("Faults that no test catches"), "{page}");
    shell.out(0, "gridwave audit t --fix --html a.html");
    let page = shell.text("a.html");
    assert!(
        ["The audit passes", "Added, with their answers", "moves-diagonally: it lets", "Made on"]
            .iter()
            .all(|words| page.contains(words))
    );
}
