// The grid of programs by cases, and the table of all runs.

const PAGE_ROWS = 200;

const opener = (run, properties, text) => element("button", { ...properties, tabIndex: -1, onclick: () => openDetail(run) }, text);

// The view lives in the history, so that Back and a reload restore the controls and the tables together.
const remember = change => history.replaceState({ ...history.state, ...change }, "");

// Makes the buttons in `body` one stop for Tab, with the arrow keys to move among them.
function moveByArrows(body) {
  body.addEventListener("focusin", ({ target }) => {
    body.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    target.tabIndex = 0;
  });
  body.onkeydown = event => {
    const [down, across] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
    if (down === undefined || event.altKey || event.metaKey) return;
    const cell = event.target.closest("td");
    body.rows[cell.parentElement.sectionRowIndex + down]?.cells[cell.cellIndex + across]?.querySelector("button")?.focus();
    event.preventDefault();
  };
}

// Fills `body` with rows for `items`, a page at a time. The button `more` hands the focus to the first new row.
function fill(body, more, items, [firstRows, pageRows], row, onPage) {
  const addPage = number => {
    const rows = items.slice(body.rows.length, body.rows.length + number).map(row);
    body.append(...rows);
    more.hidden = body.rows.length === items.length;
    onPage(body.rows.length);
    return rows[0]?.querySelector("button");
  };
  body.replaceChildren();
  addPage(Math.max(firstRows, pageRows))?.setAttribute("tabindex", 0);
  more.onclick = () => addPage(pageRows).focus();
}

// Keeps what has the focus clear of the headings that stick to the edges of `scroller`.
function keepFocusClear(table, scroller) {
  table.tBodies[0].addEventListener("focusin", ({ target }) => {
    scroller.style.scrollPaddingTop = `${table.tHead.offsetHeight + 8}px`;
    scroller.style.scrollPaddingLeft = `${table.querySelector("tbody th")?.offsetWidth ?? 0}px`;
    if (target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}

function showGrid() {
  const grid = byId("grid");
  const gravest = ({ index }) => Math.min(...runsByProgram.map(own => own[index].rank));
  const inOrder = cases.map(one => [gravest(one), one]).sort((a, b) => a[0] - b[0]).map(([, one]) => one);
  const cell = run => element("td", {},
    opener(run, { className: badgeClass(run.verdict, run.failed), ariaLabel: `${run.program} on ${run.case.name}: ${run.verdict}` }, run.verdict));
  const row = one => element("tr", {}, element("th", { scope: "row" }, one.name), ...runsByProgram.map(own => cell(own[one.index])));
  const heading = ({ name }) => header(element("span", { className: data.programs.length > 8 ? "upright" : "level" }, name));
  grid.tHead.append(element("tr", {}, header("Case"), ...data.programs.map(heading)));
  const sayWhatIsHidden = () => {
    const frame = grid.parentElement.getBoundingClientRect();
    const [corner, ...headings] = [...grid.tHead.rows[0].cells].map(cell => cell.getBoundingClientRect());
    const across = headings.filter(box => box.left >= corner.right - 1 && box.right <= frame.right + 1).length;
    const down = [...grid.tBodies[0].rows].map(row => row.getBoundingClientRect()).filter(box => box.top >= corner.bottom - 1 && box.bottom <= frame.bottom + 1).length;
    const isWhole = across === headings.length && down === cases.length;
    byId("grid-shown").textContent = isWhole ? "" : `${count(across)} of ${plural(headings.length, "program")} and ${count(down)} of ${plural(cases.length, "case")} are in view. Scroll the grid for the rest.`;
  };
  fill(grid.tBodies[0], byId("grid-more"), inOrder, [history.state?.gridRows ?? 0, PAGE_ROWS / 4], row, gridRows => remember({ gridRows }));
  grid.parentElement.onscroll = sayWhatIsHidden;
  new ResizeObserver(sayWhatIsHidden).observe(grid.parentElement);
  moveByArrows(grid.tBodies[0]);
  keepFocusClear(grid, grid.parentElement);
  byId("grid-section").hidden = false;
}

// macOS stores Korean names letter by letter, and a keyboard types whole syllables.
const searchable = text => text.normalize("NFC").toLowerCase();

function matches(typed, verdict, program) {
  // The terminal puts a colon after a name.
  const bare = path => searchable(path).replaceAll("\\", "/").replace(/(^|\s)(\.\.?\/)+/g, "$1");
  const words = bare(typed).split(/:?(?:\s+|$)/);
  const isPathOf = (run, word) => word.includes("/") && word.endsWith(`/${bare(data.folder + run.case.name)}`);
  const textOf = run => run.text ??= searchable([data.folder + run.case.name, run.case.problem, run.program, run.verdict, run.note].join(" "));
  const hasVerdict = run => !verdict || run.verdict === verdict || verdict === "failures" && run.failed;
  return (runsByProgram[program] ?? runs).filter(run => hasVerdict(run) && words.every(word => !word || textOf(run).includes(word) || isPathOf(run, word)));
}

function showCases() {
  const asNumber = text => text && Number.isFinite(+text) ? +text : -1;
  const answerClass = `number code${hasSeveral ? " minor" : ""}`;
  const hasBounds = cases.some(one => one.best !== undefined);
  const columns = [
    { name: "Case", key: run => run.case.index, show: run => opener(run, { className: "open" }, run.case.name) },
    hasSeveral && { name: "Program", className: "code", key: run => run.number, show: run => named(run.program) },
    { name: "Verdict", key: run => run.rank, show: run => badge(run.verdict, run.failed) },
    { name: "Problem", className: "slight", key: run => ["garden", "lake"].indexOf(run.case.problem), show: run => run.case.problem },
    { name: "Size", className: "number size slight", key: run => run.case.cells ?? -1, show: run => sizeOf(run.case) },
    { name: whoseAnswer, className: isJudging ? answerClass : `${answerClass} count`, key: run => asNumber(run.answer), show: run => run.answer },
    { name: "Expected answer", className: `${answerClass} count`, key: run => asNumber(run.case.expected), show: run => run.case.expected },
    hasBounds && { name: "Best", className: "number code count minor", key: run => run.case.best ?? -1, show: run => run.case.best },
    hasBounds && { name: "Upper bound", className: "number code count minor", key: run => run.case.upperBound ?? -1, show: run => run.case.upperBound },
    { name: "Time (ms)", className: "number minor", key: run => run.micros ?? -1, show: timeOf },
    { name: "Note", className: "words minor", key: run => run.note, show: run => run.note },
  ].filter(Boolean);
  const table = byId("cases");
  const body = table.tBodies[0];
  const view = { filter: "", verdict: "", program: "", by: "Verdict", direction: 1, rows: 0, ...history.state };

  function show(change) {
    const { filter, verdict, program, by, direction, rows } = Object.assign(view, { rows: 0 }, change);
    const { key } = columns.find(column => column.name === by) ?? columns[0];
    const matching = matches(filter, verdict, program).sort((a, b) => direction * ((key(a) > key(b)) - (key(a) < key(b))) || a.case.index - b.case.index);
    columns.forEach(column => column.header.ariaSort = column.name !== by ? "none" : direction > 0 ? "ascending" : "descending");
    const row = run => element("tr", {}, ...columns.map(column => element("td", { className: column.className ?? "" }, column.show(run))));
    fill(body, byId("more"), matching, [rows, PAGE_ROWS], row, rows => {
      byId("shown").textContent = `${count(rows)} of ${count(matching.length)} shown`;
      remember({ filter, verdict, program, by, direction, rows });
    });
  }

  for (const column of columns) {
    const onclick = () => show({ by: column.name, direction: view.by === column.name ? -view.direction : 1 });
    column.header = header(element("button", { onclick }, column.name), column.className?.replace("code", ""));
  }
  table.tHead.append(element("tr", {}, ...columns.map(column => column.header)));
  byId("verdict").append(...data.verdicts.map(([verdict]) => element("option", {}, verdict)));
  byId("program").append(...data.programs.map(({ name }, value) => element("option", { value }, name)));
  byId("program").parentElement.hidden = !hasSeveral;
  for (const id of ["filter", "verdict", "program"]) {
    byId(id).value = view[id];
    byId(id).oninput = () => show({ [id]: byId(id).value });
  }
  byId("expected").textContent = isJudging
    ? "The expected answer is the one that came with the case or, where none did, gridwave's own."
    : "The expected answer is the one that was given for the case, not one that gridwave found.";
  moveByArrows(body);
  keepFocusClear(table, document.documentElement);
  // A page that was written again may no longer have the verdict that was chosen.
  byId("verdict").value ||= "";
  show({ verdict: byId("verdict").value, rows: view.rows });
}

function showRunsOf(program) {
  for (const [id, value] of [["filter", ""], ["verdict", ""], ["program", program]]) {
    byId(id).value = value;
    byId(id).oninput();
  }
  byId("cases-heading").scrollIntoView();
  byId("program").focus({ preventScroll: true });
}

if (hasSeveral) showGrid();
showCases();
