// The top of the page: the headline, the grades, the totals and the explanations.

const MEANINGS = {
  CE: "the source does not build",
  WA: "wrong answer: it is not the expected one",
  RE: "runtime error: the program crashed",
  TLE: "the time limit was exceeded",
  MLE: "the memory limit was exceeded",
  OLE: "the program printed too much",
  INVALID: "the input or its answer file could not be read as a case",
  SKIPPED: "not run",
  UNCHECKED: "solved, with no answer to check it against",
  AC: "accepted: the answer is the expected one",
};

// A student passes if every program of theirs does.
function ofStudents() {
  const students = new Map();
  for (const { name, grade } of data.programs) students.set(grade[3] ?? name, [...students.get(grade[3] ?? name) ?? [], grade]);
  const outcome = grades => grades.some(([, failed]) => failed) ? "failed" : grades.every(([verdict]) => verdict === "AC") ? "accepted" : "not judged";
  const outcomes = [...students.values()].map(outcome);
  return [students.size, "student", ["failed", "not judged", "accepted"].map(words => [outcomes.filter(own => own === words).length, words])];
}

function headline() {
  const having = verdict => runs.filter(run => run.verdict === verdict).length;
  const [failed, invalid] = [runs.filter(run => run.failed).length, having("INVALID")];
  const isClass = data.programs.some(program => program.grade?.[3]);
  const [number, noun, counts] = isClass ? ofStudents() : [runs.length, hasSeveral ? "run" : "case", [
    [failed, invalid ? `failed (${count(invalid)} invalid)` : "failed"],
    [having("SKIPPED"), "not run"], [having("UNCHECKED"), "not checked"], [having("AC"), "accepted"],
  ]];
  const [all, outcomes] = [plural(number, noun), counts.filter(([number]) => number).map(([number, outcome]) => `${count(number)} ${outcome}`)];
  const besides = [
    isClass && invalid && plural(invalid / data.programs.length, "invalid case"),
    data.unread.length && `${plural(data.unread.length, "path")} not read`,
    data.missing.length && `${plural(data.missing.length, "expected case")} missing`,
    data.warnings.length && plural(data.warnings.length, "warning"),
  ].filter(Boolean);
  if (runs.length && having("AC") === runs.length && !besides.length && !data.isInterrupted) return `${all}, all accepted`;
  const words = [runs.length ? `${all}: ${outcomes.join(", ")}` : "Nothing was run", ...besides].join("; ");
  return data.isInterrupted ? `Interrupted. ${words}` : words;
}

function showTotals() {
  const tally = own => data.verdicts.flatMap((verdict, rank) => {
    const number = own.filter(run => run.rank === rank).length;
    return number ? [element("span", { className: "tally" }, `${count(number)} `, badge(...verdict)), " "] : [];
  });
  const row = (own, number) => element("tr", {},
    element("th", { scope: "row", className: "code" }, named(data.programs[number].name ?? "gridwave")), element("td", {}, ...tally(own)));
  byId("totals").append(element("tbody", {}, ...runsByProgram.map(row)));
  byId("legend").append(...data.verdicts.flatMap(verdict => [element("dt", {}, badge(...verdict)), element("dd", {}, MEANINGS[verdict[0]])]));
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
const missing = data.missing.map(name => `${name} is in the table of answers, but is not among the cases`);
byId("unread").append(...[...data.unread, ...missing].map(cause => element("li", {}, cause)));
byId("warnings").append(...data.warnings.map(warning => element("li", {}, warning)));
byId("results").hidden = !runs.length;
showTotals();
showMistakes();
if (isJudging) showGrades();
