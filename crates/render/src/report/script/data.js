// The page's data as objects, and the elements that every part makes.
"use strict";

const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const isJudging = data.programs.some(program => program.name !== null);
const hasSeveral = data.programs.length > 1;
const whoseAnswer = isJudging ? "Program's answer" : "gridwave's answer";

const cases = data.cases.map(([name, problem, size, expected, work, bounds], index) =>
  ({ index, name, problem, size, expected, best: bounds?.[0], upperBound: bounds?.[1], workPower: work / 100, cells: size && size[0] * size[1] }));
const runsByProgram = data.programs.map((program, number) =>
  program.runs.map(([rank, micros, answer, note, traceback], index) => ({
    case: cases[index], program: program.name, number, rank, micros,
    stderr: program.tracebacks[traceback], isStderrLeftOut: traceback === null,
    verdict: data.verdicts[rank][0], failed: data.verdicts[rank][1], answer: data.texts[answer], note: data.texts[note],
  })));
const runs = runsByProgram.flat();
// A garden that gridwave searched, and neither proved nor found to have a wrong expected answer.
const isUnproved = run => run.case.best < run.case.upperBound && ["TLE", "SKIPPED"].includes(run.verdict);

// Strings among the children become text nodes, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(child => child !== null && child !== undefined));
  return made;
}

const count = number => number.toLocaleString("en");
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const sizeOf = ({ size }) => size && `${size[0]} × ${size[1]}`;
const timeOf = ({ micros }) => micros === null ? null : (micros / 1000).toFixed(micros < 10000 ? 3 : 0);
const badgeClass = (verdict, failed) => `verdict ${failed ? "failed" : verdict === "AC" ? "passed" : ""}`;
const badge = (verdict, failed) => element("span", { className: badgeClass(verdict, failed) }, verdict);
const header = (text, className = "") => element("th", { scope: "col", className }, text);
// It breaks only where it is too long for any column.
const named = text => element("span", { className: "name" }, text);
