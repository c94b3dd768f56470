// The top of the page: the headline, the grades, the totals and the explanations.

// A student passes if every program of theirs does.
function ofStudents() {
  const students = new Map();
  for (const { name, grade } of data.programs) students.set(grade[3] ?? name, [...students.get(grade[3] ?? name) ?? [], grade]);
  const outcome = grades => grades.some(([, failed]) => failed) ? "failed" : grades.every(([verdict]) => verdict === "AC") ? "accepted" : "not judged";
  const outcomes = [...students.values()].map(outcome);
  return [students.size, "student", ["failed", "not judged", "accepted"].map(words => [outcomes.filter(own => own === words).length, words])];
}

// Each row counts once, under the first of these that fits it.
const OUTCOMES = [
  ["not proved", isUnproved],
  ["out of time", run => run.verdict === "TLE" && !isJudging],
  ["not read", run => run.verdict === "UNREAD"],
  ["missing", run => run.verdict === "MISSING"],
  ["failed", run => run.failed],
  ["not run", run => run.verdict === "SKIPPED"],
  ["not checked", run => run.verdict === "UNCHECKED"],
  ["impossible", run => run.verdict === "IMPOSSIBLE"],
  ["accepted", () => true],
];

function ofRuns() {
  const counts = new Map(["failed", ...OUTCOMES.map(([words]) => words)].map(words => [words, 0]));
  for (const [words] of runs.map(run => OUTCOMES.find(([, fits]) => fits(run)))) counts.set(words, counts.get(words) + 1);
  const invalid = runs.filter(run => run.verdict === "INVALID").length;
  const told = words => words === "failed" && invalid ? `failed (${count(invalid)} invalid)` : words;
  return [runs.length, hasSeveral ? "run" : "case", [...counts].map(([words, number]) => [number, told(words)])];
}

// What is wrong with the tests is no student's fault, and is counted once.
function faultsOfTests() {
  const having = verdict => runsByProgram[0].filter(run => run.verdict === verdict).length;
  const faults = [["INVALID", "invalid case"], ["UNREAD", "unread path"], ["MISSING", "missing case"]];
  return faults.filter(([verdict]) => having(verdict)).map(([verdict, noun]) => plural(having(verdict), noun));
}

function headline() {
  const isClass = data.programs.some(program => program.grade?.[3]);
  const [number, noun, counts] = isClass ? ofStudents() : ofRuns();
  const [all, outcomes] = [plural(number, noun), counts.filter(([number]) => number).map(([number, outcome]) => `${count(number)} ${outcome}`)];
  if (runs.length && runs.every(run => run.verdict === "AC") && !data.isInterrupted) return `${all}, all accepted`;
  const words = [runs.length ? `${all}: ${outcomes.join(", ")}` : "Nothing was run", ...isClass ? faultsOfTests() : []].join("; ");
  return data.isInterrupted ? `Interrupted. ${words}` : words;
}

// A row's note starts a part with the word for how it differs from the table of answers.
function changes() {
  const having = word => runsByProgram[0].filter(run => run.note.split("; ").some(part => part.startsWith(`${word}: `))).length;
  const counts = ["added", "removed", "renamed", "changed"].map(word => [having(word), word]).filter(([number]) => number);
  return counts.map(([number, word]) => `${count(number)} ${word}`).join(", ");
}

function showTotals() {
  const tally = own => data.verdicts.flatMap((verdict, rank) => {
    const number = own.filter(run => run.rank === rank).length;
    return number ? [element("span", { className: "tally" }, `${count(number)} `, badge(...verdict)), " "] : [];
  });
  const row = (own, number) => element("tr", {},
    element("th", { scope: "row", className: "code" }, named(data.programs[number].name ?? "gridwave")), element("td", {}, ...tally(own)));
  byId("totals").append(element("tbody", {}, ...runsByProgram.map(row)));
  byId("legend").append(...data.verdicts.flatMap((verdict, rank) => [element("dt", {}, badge(...verdict)), element("dd", {}, data.meanings[rank])]));
}

function showMistakes() {
  for (const { name, mistakes } of data.programs.filter(program => program.mistakes.length)) {
    byId("mistakes").append(element("h3", { className: "code" }, name), element("ul", {}, ...mistakes.map(mistake => element("li", {}, mistake))));
    byId("mistakes").hidden = false;
  }
}

function showGrades() {
  const columns = [
    ["Language", "minor"], ["Passed", "number size"], ["Longest time", "number size minor"], ["Most memory", "number size minor"],
    ["First failure, or note", "words"],
  ];
  const link = (name, number) => hasSeveral ? element("button", { className: "open", title: "Show its runs", onclick: () => showRunsOf(number) }, name) : named(name);
  const row = ({ name, grade: [verdict, failed, cells] }, number) => element("tr", {},
    element("th", { scope: "row", className: "code" }, link(name, number)), element("td", {}, badge(verdict, failed)),
    ...cells.map((cell, at) => element("td", { className: columns[at][1] }, cell)));
  byId("grades").append(
    element("thead", {}, element("tr", {}, header("Program"), header("Verdict"), ...columns.map(column => header(...column)))),
    element("tbody", {}, ...data.programs.map(row)));
  byId("grades-section").hidden = false;
}

document.title = byId("headline").textContent = headline();
byId("title").textContent = data.title;
byId("made").textContent = `Made on ${data.made}.`;
if (!isJudging && changes()) byId("made").append(` Since the table of answers was made: ${changes()}.`);
byId("results").hidden = !runs.length;
showTotals();
showMistakes();
if (isJudging) showGrades();
