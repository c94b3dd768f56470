"use strict";

const PAGE_ROWS = 200;
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const isJudging = data.programs[0].name !== null;
const hasSeveral = data.programs.length > 1;

const cases = data.cases.map(([name, problem, size, expected], index) =>
  ({ index, name, problem, size, expected, cells: size && size[0] * size[1] }));
const runsByProgram = data.programs.map((program, number) =>
  program.runs.map(([rank, micros, answer, note, stderr], index) => ({
    case: cases[index], program: program.name, number, rank, micros, stderr,
    verdict: data.verdicts[rank][0], failed: data.verdicts[rank][1], answer: data.texts[answer], note: data.texts[note],
  })));
const runs = runsByProgram.flat();

// Strings among the children become text nodes, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(child => child !== null && child !== undefined));
  return made;
}

const count = number => number.toLocaleString("en");
const sizeOf = ({ size }) => size && `${size[0]} × ${size[1]}`;
const timeOf = ({ micros }) => micros === null ? null : (micros / 1000).toFixed(micros < 10000 ? 3 : 0);
const badgeClass = (verdict, failed) => `verdict ${failed ? "failed" : verdict === "AC" ? "passed" : ""}`;
const badge = (verdict, failed) => element("span", { className: badgeClass(verdict, failed) }, verdict);
const header = (text, className = "") => element("th", { scope: "col", className }, text);

function showTotals() {
  const failed = runs.filter(run => run.failed).length;
  const noun = (hasSeveral ? "run" : "case") + (runs.length === 1 ? "" : "s");
  const isAllAccepted = runs.every(run => run.verdict === "AC");
  document.title = byId("headline").textContent = failed ? `${count(failed)} of ${count(runs.length)} ${noun} failed`
    : `${count(runs.length)} ${noun}, ${isAllAccepted && runs.length ? "all accepted" : "none failed"}`;
  byId("title").textContent = data.title;

  const programRow = (own, number) => element("tr", {},
    element("th", { scope: "row", className: "code" }, (hasSeveral ? `${number + 1}. ` : "") + (data.programs[number].name ?? "gridwave")),
    ...data.verdicts.map((_, rank) => element("td", { className: "number" }, count(own.filter(run => run.rank === rank).length))));
  byId("totals").append(
    element("thead", {}, element("tr", {}, header("Program"), ...data.verdicts.map(verdict => header(badge(...verdict), "number")))),
    element("tbody", {}, ...runsByProgram.map(programRow)));
  for (const { name, mistakes } of data.programs) {
    byId("mistakes").append(...mistakes.map(mistake => element("li", {}, element("span", { className: "code" }, name), `: ${mistake}`)));
  }
}

function showGrades() {
  const columns = [["Language", ""], ["Passed", "number size"], ["Longest time", "number size"], ["Most memory", "number size"], ["First failure", "faint"]];
  const row = ({ name, grade: [verdict, failed, cells] }) => element("tr", {},
    element("th", { scope: "row", className: "code" }, name), element("td", {}, badge(verdict, failed)),
    ...cells.map((cell, at) => element("td", { className: columns[at][1] }, cell)));
  byId("grades").append(
    element("thead", {}, element("tr", {}, header("Program"), header("Verdict"), ...columns.map(([name, kind]) => header(name, kind.includes("number") ? "number" : "")))),
    element("tbody", {}, ...data.programs.map(row)));
  byId("grades-section").hidden = false;
}

// Both axes are logarithmic. All the points of a kind are one path, which stays quick for any number.
function showPlot() {
  const plot = byId("plot");
  const add = (tag, attributes, text = "") => {
    const shape = plot.appendChild(document.createElementNS(plot.namespaceURI, tag));
    Object.entries(attributes).forEach(([name, value]) => shape.setAttribute(name, value));
    shape.textContent = text;
  };
  const timed = runs.filter(run => run.micros !== null && run.case.cells);
  if (!timed.length) return add("text", { x: 0, y: 20 }, "No case was timed.");

  const axis = (valueOf, from, to) => {
    const powers = timed.map(run => Math.log10(Math.max(valueOf(run), 1)));
    const low = Math.floor(powers.reduce((a, b) => Math.min(a, b)));
    const high = Math.floor(powers.reduce((a, b) => Math.max(a, b))) + 1;
    const at = value => Math.round(from + (to - from) * (Math.log10(Math.max(value, 1)) - low) / (high - low));
    return { at, ticks: Array.from({ length: high - low + 1 }, (_, step) => 10 ** (low + step)) };
  };
  const [across, up] = [axis(run => run.case.cells, 64, 615), axis(run => run.micros, 205, 10)];
  const inUnits = (value, units) => {
    const thousands = Math.min(Math.floor(Math.round(Math.log10(value)) / 3), units.length - 1);
    return value / 1000 ** thousands + units[thousands];
  };
  for (const tick of across.ticks) {
    add("path", { class: "rule", d: `M${across.at(tick)} 10V205` });
    add("text", { x: across.at(tick), y: 222, "text-anchor": "middle" }, inUnits(tick, ["", "k", "M"]));
  }
  for (const tick of up.ticks) {
    add("path", { class: "rule", d: `M64 ${up.at(tick)}H615` });
    add("text", { x: 56, y: up.at(tick) + 4, "text-anchor": "end" }, inUnits(tick, [" µs", " ms", " s"]));
  }
  add("text", { x: 340, y: 244, "text-anchor": "middle" }, "cells (a cross is a failure)");
  for (const [kind, failed, shape] of [["passed", false, "h0"], ["failed", true, "m-4-4l8 8m0-8l-8 8"]]) {
    const points = timed.filter(run => run.failed === failed).map(run => `M${across.at(run.case.cells)} ${up.at(run.micros)}${shape}`);
    add("path", { class: kind, d: [...new Set(points)].join("") });
  }
}

function openDetail(run) {
  const code = text => text ? element("pre", {}, text) : null;
  const facts = [
    ["Program", code(run.program)], ["Verdict", badge(run.verdict, run.failed)],
    ["Expected", code(run.case.expected)], ["Answer", code(run.answer)],
    ["Case", run.case.size && `${run.case.problem}, ${sizeOf(run.case)}`], ["Time", timeOf(run) && `${timeOf(run)} ms`],
    ["Note", run.note], ["Standard error", code(run.stderr)],
  ];
  byId("detail-name").textContent = data.folder + run.case.name;
  byId("detail-facts").replaceChildren(
    ...facts.filter(([, value]) => value).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));

  const [png, caption] = data.pictures[run.case.index] ?? [];
  const words = png ? `The right answer. ${caption}.`
    : run.failed && run.case.size ? `Up to ${data.mostPictures} failing cases have a picture here. For this one, run gridwave show on its file.` : "";
  byId("detail-picture").replaceChildren(
    ...png ? [element("img", { src: `data:image/png;base64,${png}`, alt: caption })] : [],
    element("figcaption", { className: "faint" }, words));
  byId("detail").showModal();
}

function showGrid() {
  const gravest = ({ index }) => Math.min(...runsByProgram.map(own => own[index].rank));
  const waiting = cases.map(one => [gravest(one), one]).sort((a, b) => a[0] - b[0]).map(([, one]) => one);
  const cell = run => element("td", {}, element("button",
    { className: badgeClass(run.verdict, run.failed), ariaLabel: `${run.program} on ${run.case.name}: ${run.verdict}`, onclick: () => openDetail(run) }, run.verdict));
  const row = one => element("tr", {}, element("th", { scope: "row" }, one.name), ...runsByProgram.map(own => cell(own[one.index])));
  const body = element("tbody", {});
  const headers = data.programs.map(({ name }, number) => Object.assign(header(`${number + 1}.`), { title: name }));
  byId("grid").append(element("thead", {}, element("tr", {}, header("Case"), ...headers)), body);
  byId("grid-more").onclick = () => {
    body.append(...waiting.splice(0, PAGE_ROWS / 4).map(row));
    byId("grid-more").hidden = !waiting.length;
  };
  byId("grid-more").click();
  byId("grid-section").hidden = false;
}

function showCases() {
  const asNumber = text => text && Number.isFinite(+text) ? +text : -1;
  const columns = [
    { name: "Case", key: run => run.case.index, show: run => element("button", { className: "open", onclick: () => openDetail(run) }, run.case.name) },
    isJudging && hasSeveral && { name: "Program", className: "code", key: run => run.number, show: run => run.program },
    { name: "Verdict", key: run => run.rank, show: run => badge(run.verdict, run.failed) },
    { name: "Problem", key: run => ["garden", "lake"].indexOf(run.case.problem), show: run => run.case.problem },
    { name: "Size", className: "number size", key: run => run.case.cells ?? -1, show: run => sizeOf(run.case) },
    { name: "Answer", className: "number code", key: run => asNumber(run.answer), show: run => run.answer },
    { name: "Expected", className: "number code", key: run => asNumber(run.case.expected), show: run => run.case.expected },
    { name: "Time (ms)", className: "number", key: run => run.micros ?? -1, show: timeOf },
    { name: "Note", className: "faint", key: run => run.note, show: run => run.note },
  ].filter(Boolean);
  const body = byId("cases").tBodies[0];
  let sorted = { by: columns.find(column => column.name === "Verdict"), direction: 1 };
  let matching = [];

  function showMore() {
    const row = run => element("tr", {}, ...columns.map(column => element("td", { className: column.className ?? "" }, column.show(run))));
    body.append(...matching.slice(body.rows.length, body.rows.length + PAGE_ROWS).map(row));
    byId("more").hidden = body.rows.length === matching.length;
    byId("shown").textContent = `${count(body.rows.length)} of ${count(matching.length)} shown`;
  }

  function refresh() {
    const [words, verdict] = [byId("filter").value.toLowerCase(), byId("verdict").value];
    const hasVerdict = run => !verdict || run.verdict === verdict || verdict === "failures" && run.failed;
    const hasWords = run => !words || [run.case.name, run.case.problem, run.program, run.note].some(text => text?.toLowerCase().includes(words));
    const { by, direction } = sorted;
    const order = (a, b) => direction * ((by.key(a) > by.key(b)) - (by.key(a) < by.key(b))) || a.case.index - b.case.index;
    matching = runs.filter(run => hasVerdict(run) && hasWords(run)).sort(order);
    columns.forEach(column => column.header.ariaSort = column !== by ? "none" : direction > 0 ? "ascending" : "descending");
    body.replaceChildren();
    showMore();
  }

  for (const column of columns) {
    const onclick = () => {
      sorted = { by: column, direction: sorted.by === column ? -sorted.direction : 1 };
      refresh();
    };
    column.header = header(element("button", { onclick }, column.name), column.className?.includes("number") ? "number" : "");
  }
  byId("cases").tHead.append(element("tr", {}, ...columns.map(column => column.header)));
  byId("verdict").append(...data.verdicts.map(([verdict]) => element("option", {}, verdict)));
  byId("filter").oninput = byId("verdict").onchange = refresh;
  byId("more").onclick = showMore;
  refresh();
}

if (isJudging) showGrades();
showTotals();
showPlot();
if (hasSeveral) showGrid();
showCases();
