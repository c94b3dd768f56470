// Each problem's time, against what that follows.

// Both axes are logarithmic. All the points of a kind are one path, which stays quick for any number.
function showPlot(plot, timed, unit) {
  // A unit is a pixel, so the labels keep their size on any screen.
  const right = plot.clientWidth - 20;
  plot.replaceChildren();
  const add = (tag, attributes, text = "") => {
    const shape = plot.appendChild(document.createElementNS(plot.namespaceURI, tag));
    Object.entries(attributes).forEach(([name, value]) => shape.setAttribute(name, value));
    shape.textContent = text;
  };

  // An axis takes powers of ten, since a garden's placements may not fit in a number.
  const axis = (powerOf, from, to, mostTicks) => {
    const powers = timed.map(powerOf);
    const low = Math.floor(powers.reduce((a, b) => Math.min(a, b)));
    const span = Math.floor(powers.reduce((a, b) => Math.max(a, b))) + 1 - low;
    const step = Math.ceil(span / mostTicks);
    const ticks = Array.from({ length: Math.ceil(span / step) + 1 }, (_, tick) => low + tick * step);
    return { at: power => Math.round(from + (to - from) * (power - low) / (ticks.at(-1) - low)), ticks };
  };
  const timePower = run => Math.log10(Math.max(run.micros, 1));
  const [across, up] = [axis(run => run.case.workPower, 64, right, 6), axis(timePower, 205, 10, 10)];
  const inUnits = (power, units) => {
    const thousands = Math.min(Math.floor(power / 3), units.length - 1);
    return 10 ** (power - 3 * thousands) + units[thousands];
  };
  for (const tick of across.ticks) {
    add("path", { class: "rule", d: `M${across.at(tick)} 10V205` });
    add("text", { x: across.at(tick), y: 222, "text-anchor": "middle" }, tick < 9 ? inUnits(tick, ["", "k", "M"]) : `1e${tick}`);
  }
  for (const tick of up.ticks) {
    add("path", { class: "rule", d: `M64 ${up.at(tick)}H${right}` });
    add("text", { x: 56, y: up.at(tick) + 4, "text-anchor": "end" }, inUnits(tick, [" µs", " ms", " s"]));
  }
  const kindOf = run => isUnproved(run) ? "unproved" : run.failed ? "failed" : "passed";
  const key = timed.some(isUnproved) ? "cross: failed; square: not proved" : "a cross is a failure";
  add("text", { x: (20 + right) / 2, y: 244, "text-anchor": "middle" }, `${unit} (${key})`);
  for (const [kind, shape] of [["passed", "h0"], ["unproved", "m-3-3h6v6h-6z"], ["failed", "m-4-4l8 8m0-8l-8 8"]]) {
    const points = timed.filter(run => kindOf(run) === kind).map(run => `M${across.at(run.case.workPower)} ${up.at(timePower(run))}${shape}`);
    add("path", { class: kind, d: [...new Set(points)].join("") });
  }
}

for (const [problem, unit] of [["lake", "cells"], ["garden", "placements"]]) {
  const [plot, timed] = [byId(`${problem}-plot`), runs.filter(run => run.micros !== null && run.case.problem === problem)];
  byId(`${problem}-section`).hidden = !timed.length;
  if (timed.length) new ResizeObserver(() => showPlot(plot, timed, unit)).observe(plot);
}
