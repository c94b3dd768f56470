// The dialog that shows one run.

function openDetail(run) {
  const code = text => text ? element("pre", {}, text) : null;
  const facts = [
    ["Program", code(run.program)], ["Verdict", badge(run.verdict, run.failed)],
    ["Expected answer", code(run.case.expected)], [whoseAnswer, code(run.answer)],
    ["Best", code(run.case.best?.toString())], ["Upper bound", code(run.case.upperBound?.toString())],
    ["Case", run.case.size && `${run.case.problem}, ${sizeOf(run.case)}`], ["Time", timeOf(run) && `${timeOf(run)} ms`],
    ["Note", run.note],
    ["Standard error", run.isStderrLeftOut ? "Left out, to keep this page small. Judge this case alone to see it." : code(run.stderr)],
  ];
  byId("detail-name").textContent = data.folder + run.case.name;
  byId("detail-facts").replaceChildren(
    ...facts.filter(([, value]) => value).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));

  const [png, caption] = data.pictures[run.case.index] ?? [null, `Only ${data.mostPictures} failing cases are drawn.`];
  const words = png ? `${caption}.` : run.failed && run.case.size ? `No picture. ${caption} Try gridwave show on its file.` : "";
  byId("detail-picture").replaceChildren(
    ...png ? [element("img", { src: `data:image/png;base64,${png}`, alt: caption })] : [],
    element("figcaption", { className: "faint" }, words));
  byId("detail").showModal();
  history.pushState({ ...history.state, isDetail: true }, "");
}

// The dialog has a step of its own in the history, so that Back closes it and stays on the page.
if (history.state?.isDetail) history.back();
addEventListener("popstate", () => byId("detail").close());
byId("detail").onclose = () => history.state?.isDetail && history.back();
