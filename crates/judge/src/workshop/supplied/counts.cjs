// gridwave puts the number of counters, and of steps, in place of the two round numbers.
const [counts, first, last, moved] = [0, 1, 2, 3].map(() => new Float64Array(1111));
const shift = Array.prototype.shift;
let steps = 0, latest = 0;
const line = (count, at) => `${count} ${first[at]} ${last[at]} ${moved[at]} ${at}\n`;
process.on("exit", () => require("fs").writeFileSync("counts", Array.from(counts, line).join("")));
Array.prototype.shift = function () {
  moved[latest] += this.length;
  return shift.call(this);
};
globalThis.gridwaveHit = at => {
  if (!counts[at]++) first[at] = steps;
  last[latest = at] = steps;
  if (++steps === 999999999999) process.exit(0);
};
