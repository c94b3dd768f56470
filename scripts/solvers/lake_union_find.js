// Swan Lake: ponds are joined as the ice between them melts.
const [size, ...lines] = require("fs").readFileSync(0, "utf8").trim().split("\n");
const [rows, cols] = size.split(" ").map(Number);
const text = lines.join(""), ice = new Uint8Array(rows * cols), pond = new Int32Array(rows * cols);
let water = [];
for (let at = 0; at < rows * cols; at++) {
  pond[at] = at;
  ice[at] = text[at] === "X";
  if (!ice[at]) water.push(at);
}
const find = at => { while (pond[at] !== at) at = pond[at] = pond[pond[at]]; return at; };
function around(at, visit) {
  if (at >= cols) visit(at - cols);
  if (at + cols < rows * cols) visit(at + cols);
  if (at % cols > 0) visit(at - 1);
  if (at % cols < cols - 1) visit(at + 1);
}
let day = 0;
for (;; day++) {
  for (const at of water) around(at, to => { if (!ice[to]) pond[find(at)] = find(to); });
  if (find(text.indexOf("L")) === find(text.lastIndexOf("L"))) break;
  const melted = [];
  for (const at of water) around(at, to => { if (ice[to]) { ice[to] = 0; melted.push(to); } });
  water = melted;
}
console.log(day);
