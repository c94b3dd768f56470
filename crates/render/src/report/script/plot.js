// Time against size.

// Both axes are logarithmic. All the points of a kind are one path, which stays quick for any number.
function showPlot() {
  // A unit is a pixel, so the labels keep their size on any screen.
  const plot = byId("plot");
  const right = plot.clientWidth - 20;
  plot.replaceChildren();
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
  const [across, up] = [axis(run => run.case.cells, 64, right), axis(run => run.micros, 205, 10)];
  const inUnits = (value, units) => {
    const thousands = Math.min(Math.floor(Math.round(Math.log10(value)) / 3), units.length - 1);
    return value / 1000 ** thousands + units[thousands];
  };
  for (const tick of across.ticks) {
    add("path", { class: "rule", d: `M${across.at(tick)} 10V205` });
    add("text", { x: across.at(tick), y: 222, "text-anchor": "middle" }, inUnits(tick, ["", "k", "M"]));
  }
  for (const tick of up.ticks) {
    add("path", { class: "rule", d: `M64 ${up.at(tick)}H${right}` });
    add("text", { x: 56, y: up.at(tick) + 4, "text-anchor": "end" }, inUnits(tick, [" µs", " ms", " s"]));
  }
  add("text", { x: (64 + right) / 2, y: 244, "text-anchor": "middle" }, "cells (a cross is a failure)");
  for (const [kind, failed, shape] of [["passed", false, "h0"], ["failed", true, "m-4-4l8 8m0-8l-8 8"]]) {
    const points = timed.filter(run => run.failed === failed).map(run => `M${across.at(run.case.cells)} ${up.at(run.micros)}${shape}`);
    add("path", { class: kind, d: [...new Set(points)].join("") });
  }
}

new ResizeObserver(showPlot).observe(byId("plot"));
