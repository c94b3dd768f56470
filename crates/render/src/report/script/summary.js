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

function headline() {
  const outcomes = { INVALID: "not read", SKIPPED: "not run", UNCHECKED: "not checked", AC: "accepted" };
  const having = outcome => runs.filter(run => (outcomes[run.verdict] ?? "failed") === outcome).length;
  const all = plural(runs.length, hasSeveral ? "run" : "case");
  const parts = ["failed", ...Object.values(outcomes)].filter(having).map(outcome => `${count(having(outcome))} ${outcome}`);
  const ofRuns = runs.length ? `${all}: ${parts.join(", ")}` : "Nothing was run";
  if (data.unread.length) return `${ofRuns}; ${plural(data.unread.length, "path")} not read`;
  return runs.length && having("accepted") === runs.length ? `${all}, all accepted` : ofRuns;
}

function showTotals() {
  const tally = own => data.verdicts.flatMap((verdict, rank) => {
    const number = own.filter(run => run.rank === rank).length;
    return number ? [element("span", { className: "tally" }, `${count(number)} `, badge(...verdict)), " "] : [];
  });
  const row = (own, number) => element("tr", {},
    element("th", { scope: "row", className: "code" }, data.programs[number].name ?? "gridwave"), element("td", {}, ...tally(own)));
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
    ["First failure", "words"],
  ];
  const row = ({ name, grade: [verdict, failed, cells] }) => element("tr", {},
    element("th", { scope: "row", className: "code" }, name), element("td", {}, badge(verdict, failed)),
    ...cells.map((cell, at) => element("td", { className: columns[at][1] }, cell)));
  byId("grades").append(
    element("thead", {}, element("tr", {}, header("Program"), header("Verdict"), ...columns.map(column => header(...column)))),
    element("tbody", {}, ...data.programs.map(row)));
  byId("grades-section").hidden = false;
}

document.title = byId("headline").textContent = headline();
byId("title").textContent = data.title;
byId("unread").append(...data.unread.map(cause => element("li", {}, cause)));
byId("results").hidden = !runs.length;
showTotals();
showMistakes();
if (isJudging) showGrades();
