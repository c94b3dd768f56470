// gridwave puts the number of counters, and of steps, in place of the two round numbers.
const counts = new Float64Array(1111);
let steps = 0;
process.on("exit", () => require("fs").writeFileSync("counts", Array.from(counts, (count, at) => `${count} ${at}\n`).join("")));
globalThis.gridwaveHit = at => {
  counts[at]++;
  if (++steps === 999999999999) process.exit(0);
};
